"""Timing, several solvers, adapter hints and rerun commands of `check --solver`."""

import re
import shlex
import subprocess

import pytest
import yaml
from helpers.solver_project import MAZES, SOLVER_OPTION, write_solver_project

BOTH_SOLVERS = (*SOLVER_OPTION, "--solver", "pathfinder:shortest_path")
BUSY_LOOP_SOURCE = """
def spin(seconds):
    end_time = time.process_time() + seconds
    while time.process_time() < end_time:
        pass
"""


def append_to_adapter(workspace, source):
    workspace.write("adapter.py", workspace.read("adapter.py") + source)


@pytest.mark.parametrize(
    ("condition", "expected_status"),
    [
        pytest.param("len(grid[0]) == 5 and not os.path.exists('done') and open('done', 'w')", 0, id="one outlier"),
        pytest.param("not hasattr(os, 'is_warm') and not setattr(os, 'is_warm', True)", 0, id="slow first call"),
        pytest.param("len(grid[0]) == 5", 1, id="slow case"),
    ],
)
def test_fail_slower_fails_only_if_the_slowdown_repeats(workspace, condition, expected_status):
    write_solver_project(workspace)
    workspace.run("check", *SOLVER_OPTION, "--report", "baseline", status=0)
    write_solver_project(workspace, f"({condition}) and spin(0.15) or path")
    append_to_adapter(workspace, BUSY_LOOP_SOURCE)
    workspace.run("check", *SOLVER_OPTION, "--baseline", "baseline", "--fail-slower", status=expected_status)


@pytest.mark.parametrize(("clocks", "expected_status"), [(["process_time", "thread_time"], 0), (["process_time"], 1)])
def test_fail_slower_passes_only_if_the_calibration_slows_down_too(workspace, clocks, expected_status):
    write_solver_project(workspace, "sum(range(200_000)) and path")
    workspace.run("check", *SOLVER_OPTION, "--report", "baseline", status=0)
    for clock in clocks:  # a clock that runs five times as fast simulates a slower machine
        append_to_adapter(workspace, f"time.{clock} = lambda read_clock=time.{clock}: 5 * read_clock()\n")
    workspace.run("check", *SOLVER_OPTION, "--baseline", "baseline", "--fail-slower", status=expected_status)


def test_reference_time_is_kept_across_baselines_until_reset(workspace):
    options = (*SOLVER_OPTION, "--baseline", "reports")
    write_solver_project(workspace)
    workspace.run("check", *SOLVER_OPTION, status=0)
    write_solver_project(workspace, "spin(0.01) or path")
    append_to_adapter(workspace, BUSY_LOOP_SOURCE)
    workspace.run("check", *options, status=0)
    assert "(total): " in workspace.run("check", *options, "--fail-slower", status=1).stdout
    workspace.run("check", *options, "--fail-slower", "--reset-times", status=0)
    assert not any("reference_time" in result for result in workspace.read_report()["results"])


def test_prepare_runs_once_per_maze_and_is_not_timed(workspace):
    write_solver_project(workspace)
    workspace.write("queries/a.yaml", "maze: '0000'\nqueries: [{goal: [0, 1]}, {goal: [0, 2]}, {goal: [0, 3]}]")
    workspace.write("queries/b.yaml", "maze: '010'")
    workspace.write("queries/suite.yaml", "limits: {time: 150ms}")
    append_to_adapter(
        workspace,
        BUSY_LOOP_SOURCE + "def search(prepared, start, goal): return solve(prepared['grid'], start, goal)\n"
        "search.prepare = lambda grid: spin(0.25) or print(grid, file=open('calls', 'a')) or {'grid': grid}\n",
    )
    workspace.run("check", "queries", "--solver", "adapter:search", "-j", 1, status=0)
    assert len(workspace.read("calls").splitlines()) == 2
    assert max(result["time"] for result in workspace.read_report()["results"]) < 0.1


def test_exception_in_prepare_fails_the_case(workspace):
    write_solver_project(workspace)
    append_to_adapter(workspace, "solve.prepare = lambda grid: grid[2] and grid")
    assert "in `prepare`, the solver raised IndexError" in workspace.run("check", *SOLVER_OPTION, status=1).stdout
    assert [case for case, verdict in workspace.read_verdicts().items() if verdict == "PASS"] == ["wide", "winding"]


def test_report_records_library_version_and_commit(workspace):
    write_solver_project(workspace)
    append_to_adapter(workspace, "from yaml import safe_load")
    git = ["git", "-C", workspace.path, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "adapter.py"], ["commit", "-qm", "Add the adapter"]):
        subprocess.run([*git, *arguments], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "--short", "HEAD"], text=True).strip()
    workspace.run("check", *SOLVER_OPTION, status=0)
    assert workspace.read_report()["solver_versions"] == {"adapter:solve": f"yaml {yaml.__version__}, commit {commit}"}


def test_several_solvers_have_separate_results_and_table_rows(workspace):
    write_solver_project(workspace, "None if start == goal else path")
    stdout = workspace.run("check", *BOTH_SOLVERS, status=1).stdout
    assert re.findall(r"(?m)^(\w+:\w+) +(\d/\d)", stdout) == [
        ("adapter:solve", "5/6"),
        ("pathfinder:shortest_path", "6/6"),
    ]
    report = workspace.read_report()
    assert [(detail["submission"], detail["case"]) for detail in report["details"]] == [
        ("adapter:solve", "edges/one-cell")
    ]
    assert report["summary"]["total"] == 2 * len(MAZES)
    assert '<td class="number">5/6' in workspace.read("reports/index.html")


def test_baseline_of_one_solver_applies_after_another_is_added(workspace):
    write_solver_project(workspace, "None if start == goal else path")
    workspace.run("check", *SOLVER_OPTION, status=1)
    workspace.run("check", *BOTH_SOLVERS, "--baseline", "reports", status=0)
    workspace.run("check", *SOLVER_OPTION, "--baseline", "reports", status=0)


def test_check_rejects_the_same_solver_twice(workspace):
    write_solver_project(workspace)
    assert "two solvers have the name" in workspace.run("check", *SOLVER_OPTION, *SOLVER_OPTION, status=2).stderr


def test_rerun_command_selects_one_solver_and_one_case(workspace):
    write_solver_project(workspace, "None")
    workspace.run("check", *BOTH_SOLVERS, status=1)
    command = re.search(r"alone: grader (.*edges/up\W*)</", workspace.read("reports/junit.xml"))[1]
    workspace.run(*shlex.split(command.replace("&#x27;", "'")), status=1)
    assert [result["case"] for result in workspace.read_report("reports-one-case")["results"]] == ["edges/up"]


def test_check_suggests_judge_for_solver_in_another_language(workspace):
    write_solver_project(workspace)
    workspace.write("bridge.js", "export function run() {}")
    workspace.write("bridge.py", "")
    assert "`grader judge bridge.js`" in workspace.run("check", "--solver", "bridge.js:run", status=2).stderr


@pytest.mark.parametrize(
    ("expression", "expected_hint"),
    [
        ("path and [cell[::-1] for cell in path]", "seems to return cells as (x, y)"),
        ("path and path[1:]", "seems to omit the start"),
        ("path and path[:-1]", "seems to omit the goal"),
        ("path and path[::-1]", "seems to return its path from the goal"),
        ("shortest_path([[1 - cell for cell in row] for row in grid], start, goal)", "seems to invert the walls"),
        ("shortest_path(grid, start[::-1], goal[::-1])", "seems to read `start` and `goal` as (x, y)"),
        ("shortest_path(list(zip(*grid)), start, goal)", "seems to use (x, y) cells"),
        (
            "[cell[::-1] for cell in shortest_path(list(zip(*grid)), start[::-1], goal[::-1]) or ()]",
            "pass `--paths any`",
        ),
    ],
)
def test_check_names_the_adapter_bug_once(workspace, expression, expected_hint):
    write_solver_project(workspace, expression)
    if "shortest_path" in expression:
        workspace.write("adapter.py", f"from pathfinder import *\nsolve = lambda grid, start, goal: {expression}")
    notes = re.findall("(?m)^Note: .*", workspace.run("check", *SOLVER_OPTION, status=1).stdout)
    assert len(notes) == 1 and expected_hint in notes[0]


def test_console_groups_repeated_failures_and_gives_no_hint_for_other_bugs(workspace):
    write_solver_project(workspace, "None")
    stdout = workspace.run("check", *SOLVER_OPTION, status=1).stdout
    assert re.findall(r"(?m)^FAIL (\S+)", stdout) == ["edges/one-cell"]
    assert "4 more with [false-unreachable]: edges/up, " in stdout and "Note" not in stdout


def test_stress_shrinks_the_named_case_without_switching_to_another_bug(workspace):
    write_solver_project(workspace, "1 / 0 if len(grid[0]) < 3 else None if len(grid[0]) < 9 else path")
    stdout = workspace.run("stress", *SOLVER_OPTION, "--case", "wide", status=1).stdout
    assert "[false-unreachable] on a 1x3 maze" in stdout


def test_stress_reports_that_named_case_passes(workspace):
    write_solver_project(workspace, "None")
    assert "passes" in workspace.run("stress", *SOLVER_OPTION, "--case", "split", status=0).stdout


def test_stress_rejects_unknown_case_id(workspace):
    write_solver_project(workspace)
    assert "no case with the id" in workspace.run("stress", *SOLVER_OPTION, "--case", "wid", status=2).stderr
