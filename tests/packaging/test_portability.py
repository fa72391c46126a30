"""`check`, `solve` and the API with Unix-only features removed from every process, to simulate Windows."""

import subprocess
import sys

import pytest
from helpers.workspace import OPEN_CASE

REMOVE_UNIX_FEATURES_SCRIPT = """
import os, signal, sys
import psutil  # import first: its Linux backend needs the features that are removed below
for name in ("fork", "register_at_fork", "O_NONBLOCK", "wait4", "killpg", "getuid", "uname", "chown", "fchown"):
    delattr(os, name)
del signal.pthread_sigmask
sys.modules["resource"] = sys.modules["fcntl"] = sys.modules["termios"] = None
"""


@pytest.fixture(autouse=True)
def remove_unix_features(workspace):
    workspace.write("site/sitecustomize.py", REMOVE_UNIX_FEATURES_SCRIPT)
    workspace.env["PYTHONPATH"] = str(workspace.path / "site")
    workspace.write("cases/a.yaml", OPEN_CASE)


def run_python(workspace, script):
    return subprocess.run(
        [sys.executable, workspace.write("script.py", script)],
        cwd=workspace.path,
        env=workspace.env,
        capture_output=True,
        text=True,
    )


def test_fixture_removes_fork(workspace):
    assert "no attribute 'fork'" in run_python(workspace, "import os; os.fork").stderr


def test_solve_prints_answer_without_unix_features(workspace):
    assert workspace.run("solve", "cases/a.yaml", status=0).stdout == "distance: 3\npath: DRR\n"


def test_parallel_check_reports_all_cases_without_unix_features(workspace):
    for number in range(300):
        workspace.write(f"cases/{number}.yaml", OPEN_CASE if number else OPEN_CASE.replace("DRR", "RRD"))
    log = workspace.run("check", "-j", 2, "-v", status=1).stderr
    assert workspace.read_report()["summary"] == {"total": 301, "passed": 300, "failed": 1, "errors": 0}
    assert log.count(": PASS") == 300


def test_check_times_out_hanging_solver_without_unix_features(workspace):
    workspace.write("cases/suite.yaml", "limits: {time: 300ms}")
    workspace.write("cases/b.yaml", "maze: '0'")
    workspace.write("solver.py", "def solve(grid, start, goal):\n    while start == goal: pass\n    return 'DRR'")
    workspace.run("check", "--solver", "solver:solve", status=1)
    assert [result["reason"] for result in workspace.read_report()["results"]] == [None, "timed-out"]


def test_api_checks_solver_function_without_unix_features(workspace):
    script = """
        import grader

        def solve(grid, start, goal):
            return "DRR"

        if __name__ == "__main__":
            print(grader.check(solver=solve).passed, grader.load_cases()[0].verify("DRR"))
    """
    assert run_python(workspace, script).stdout == "True None\n"


def test_api_rejects_lambda_solver_with_remedy(workspace):
    assert "top of a module" in run_python(workspace, "import grader; grader.check(solver=lambda *_: 3)").stderr
