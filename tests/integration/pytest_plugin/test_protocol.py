"""The plugin's short run protocol, and its early solver calls."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

CASE_COUNT = 6
PHASE_EVENTS = ["start", "setup", "call", "teardown", "finish"]
# Case N has its goal in column N. The solver logs each call.
SOLVER_TEMPLATE = """
import os, time
def solve(grid, start, goal):
    with open("calls.txt", "a") as file:
        print(goal[1], file=file)
    if goal[1] == 3:
        {statement}
    return goal[1]
"""
# The plugin exempts the hooks of pytest's own modules, so this listener does not disable the short protocol.
LISTENER = """
import pytest
__name__ = "_pytest.listener"
events = []
def pytest_runtest_logstart(nodeid):
    events.append(f"{nodeid} start")
def pytest_runtest_logreport(report):
    events.append(f"{report.nodeid} {report.when}")
def pytest_runtest_logfinish(nodeid):
    events.append(f"{nodeid} finish")
@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    with open("setups.txt", "a") as file:
        print(item.name, file=file)
def pytest_unconfigure(config):
    if not hasattr(config, "workerinput"):
        with open("events.txt", "w") as file:
            print(*events, sep="\\n", file=file)
"""


def run_pytest(workspace, *arguments, statement="pass"):
    workspace.write("pytest.ini", "")
    workspace.write("solver.py", SOLVER_TEMPLATE.format(statement=statement))
    for number in range(1, CASE_COUNT + 1):
        workspace.write(f"cases/{number}.yaml", f"maze: '{'0' * (number + 1)}'")
    command = [sys.executable, "-m", "pytest", "--maze-cases", "cases", "--maze-solver", "solver:solve", *arguments]
    return subprocess.run(command, cwd=workspace.path, env=workspace.env, capture_output=True, text=True, timeout=120)


def read_calls(workspace):
    return "".join(workspace.read("calls.txt").split())


@pytest.mark.parametrize("options", [(), ("-n", "1")], ids=["serial", "xdist"])
def test_short_protocol_reports_every_phase_without_running_setup(workspace, options):
    workspace.write("conftest.py", LISTENER)
    stdout = run_pytest(workspace, "--junitxml", "junit.xml", *options, statement="return 99").stdout
    assert "1 failed, 5 passed" in stdout
    assert workspace.read("setups.txt").split() == [str(CASE_COUNT)]
    assert workspace.read("events.txt").splitlines() == [
        f"cases::{number} {event}" for number in range(1, CASE_COUNT + 1) for event in PHASE_EVENTS
    ]
    test_cases = ElementTree.parse(workspace.path / "junit.xml").iter("testcase")
    assert [(case.get("name"), [child.tag for child in case]) for case in test_cases] == [
        (str(number), ["failure"] if number == 3 else []) for number in range(1, CASE_COUNT + 1)
    ]


def test_exitfirst_calls_solver_on_no_case_after_failure(workspace):
    assert "1 failed, 2 passed" in run_pytest(workspace, "-x", statement="return 99").stdout
    assert read_calls(workspace) == "123"


def test_deselected_case_is_not_passed_to_solver(workspace):
    run_pytest(workspace, "--deselect", "cases::3")
    assert read_calls(workspace) == "12456"


@pytest.mark.parametrize(
    "conftest",
    [
        "def pytest_collection_modifyitems(items):\n    items[2].add_marker('skip')",
        "import pytest\ndef pytest_runtest_setup(item):\n    if item.name == '3':\n        pytest.skip()",
    ],
    ids=["marker", "hook"],
)
def test_skipped_case_is_not_passed_to_solver(workspace, conftest):
    workspace.write("conftest.py", conftest)
    assert "5 passed, 1 skipped" in run_pytest(workspace).stdout
    assert read_calls(workspace) == "12456"


@pytest.mark.parametrize(("statement", "message"), [("os._exit(5)", "exit code 5"), ("time.sleep(60)", "time limit")])
def test_crash_or_timeout_of_early_call_fails_only_its_case(workspace, statement, message):
    workspace.write("cases/suite.yaml", "limits: {time: 0.3s}")
    stdout = run_pytest(workspace, statement=statement).stdout
    assert message in stdout and "FAILED cases::3" in stdout and "1 failed, 5 passed" in stdout
    assert read_calls(workspace) == "123456"


def test_early_call_that_exceeds_limit_while_pytest_is_blocked_times_out(workspace):
    workspace.write("cases/suite.yaml", "limits: {time: 0.2s}")
    workspace.write(
        "conftest.py",
        "import time\ndef pytest_report_teststatus(report):\n"
        "    time.sleep(1.5 * (report.nodeid == 'cases::2' and report.when == 'teardown'))",
    )
    stdout = run_pytest(workspace, statement="time.sleep(1)").stdout
    assert "time limit" in stdout and "1 failed, 5 passed" in stdout


def test_solver_import_failure_under_xdist_is_usage_error(workspace):
    process_result = run_pytest(workspace, "-n", "1", "--maze-solver", "nowhere:solve")
    assert (process_result.returncode, "No module named 'nowhere'" in process_result.stderr) == (4, True)
