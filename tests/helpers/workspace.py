"""A temporary directory in which tests run the real command, and related helpers."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from resource import RLIMIT_FSIZE, setrlimit
from textwrap import dedent
from typing import NamedTuple

import psutil
import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE_CONTEST = ROOT / "examples" / "contest"
ACCEPTED_SUBMISSIONS = EXAMPLE_CONTEST / "submissions" / "accepted"
RECIPES_DIRECTORY = ROOT / "examples" / "recipes"
GRADER_COMMAND = [sys.executable, "-m", "grader"]
OPEN_CASE = "maze: |\n  000\n  000\nexpected: {distance: 3, path: DRR}\n"
FAILING_CASE = "maze: |\n  010\n  000\nexpected:\n  path: RRD\n"  # the path hits a wall
# Variables that change what commands print or do, by prefix. They come from CI, a shell or the make that runs the tests.
INHERITED_VARIABLE_PREFIXES = (
    "CI",
    "GITHUB_",
    "GITLAB_",
    "FORCE_COLOR",
    "PY_COLORS",
    "PYTHON_COLORS",
    "MAKEFLAGS",
    "ARGS",
)
NOBODY_ID = 65534
REQUIRES_ROOT = pytest.mark.skipif(os.geteuid() != 0, reason="only the superuser can make a file of another owner")


def skip_or_fail(reason):
    """Skip the test, or fail it if GRADER_NO_SKIPS is set."""
    if os.environ.get("GRADER_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


def require_commands(*commands):
    for command in commands:
        if not (shutil.which(command) or shutil.which(command, path=os.path.dirname(sys.executable))):
            skip_or_fail(f"`{command}` is not on PATH")


class CommandResult(NamedTuple):
    status: int
    stdout: str
    stderr: str


class Workspace:
    """A temporary working directory in which tests run the `grader` command."""

    def __init__(self, path):
        self.path = path
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(INHERITED_VARIABLE_PREFIXES)
        }
        self.env |= {"XDG_CACHE_HOME": str(path / "cache"), "TMPDIR": str(path)}

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        return file

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def run(self, *arguments, status=None, stdin="", **options):
        process_result = subprocess.run(
            [*GRADER_COMMAND, *map(str, arguments)],
            cwd=self.path,
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=240,
            **options,
        )
        assert "Traceback" not in process_result.stderr, process_result.stderr
        assert status in (None, process_result.returncode), process_result.stdout + process_result.stderr
        return CommandResult(process_result.returncode, process_result.stdout, process_result.stderr)

    def run_with_file_size_limit(self, size, *arguments, status):
        """Run with files limited to `size` bytes, to simulate a full disk. Bytecode and coverage files are disabled."""
        self.env["PYTHONDONTWRITEBYTECODE"] = "1"
        self.env.pop("COVERAGE_PROCESS_CONFIG", None)
        return self.run(*arguments, status=status, preexec_fn=lambda: setrlimit(RLIMIT_FSIZE, (size, size)))

    def run_pytest(self, *arguments):
        command = [sys.executable, "-m", "pytest", *arguments]
        return subprocess.run(command, cwd=self.path, env=self.env, capture_output=True, text=True, timeout=120)

    def start(self, *arguments):
        command = [*GRADER_COMMAND, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.path, env=self.env, stdout=subprocess.DEVNULL, process_group=0)

    def read_report(self, directory="reports"):
        return json.loads(self.read(f"{directory}/report.json"))

    def read_verdicts(self, directory="reports"):
        return {result["case"]: result["verdict"] for result in self.read_report(directory)["results"]}

    def read_scores(self, directory="reports"):
        return {score["submission"]: score for score in self.read_report(directory)["scores"]}

    def judge_program(self, name, source, *options):
        """Judge one program and return its first result. If there are no cases, add OPEN_CASE first."""
        if not list(self.path.glob("cases/[!s]*")):
            self.write("cases/open.yaml", OPEN_CASE)
        self.run("judge", self.write(f"submissions/{name}", source), *options)
        return self.read_report()["results"][0]


def read_files(directory):
    """Return the content of each file below `directory`, by its relative path."""
    return {str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def strip_volatile_fields(report):
    """Return `report` without the fields that differ between identical runs."""
    results = [
        {
            key: value
            for key, value in result.items()
            if key not in ("time", "memory", "calibration_time", "reference_time")
        }
        for result in report["results"]
    ]
    return report | {"results": results, "fingerprint": None, "started": None, "reused": None}


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"the condition was still false after {timeout} s"
        time.sleep(0.02)
    return value


def ignore_missing_process(action):
    try:
        return action()
    except psutil.NoSuchProcess:
        return None
