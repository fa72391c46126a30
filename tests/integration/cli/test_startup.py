"""The modules that a command imports, which determine most of its startup time."""

import subprocess
import sys

from helpers.workspace import OPEN_CASE

LIST_MODULES_SCRIPT = """
import sys
from grader.cli.main import main
status = main()
print(*sys.modules, sep="\\n", file=open("modules.txt", "w"), flush=True)
sys.exit(status)
"""
UNUSED_BY_CHECK = (
    *("hashlib", "multiprocessing", "shutil", "subprocess", "tempfile", "tomllib", "tqdm"),
    *("grader.diagnosis", "grader.protocols", "grader.sandbox", "grader.suites.pairing"),
)


def list_imported_modules(workspace, *arguments):
    workspace.env.pop("COVERAGE_PROCESS_CONFIG", None)
    command = [sys.executable, "-c", LIST_MODULES_SCRIPT, *arguments]
    subprocess.run(command, cwd=workspace.path, env=workspace.env, check=True, capture_output=True, timeout=60)
    return set(workspace.read("modules.txt").split())


def test_check_of_one_case_imports_no_unused_module(workspace):
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.write("cases/suite.yaml", "paths: any")
    modules = list_imported_modules(workspace, "check")
    assert "grader.runners.check.runner" in modules
    assert modules.intersection(UNUSED_BY_CHECK) == set()
