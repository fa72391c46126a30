"""The `stress` command, for programs and for Python solvers."""

import shutil

import pytest
from helpers.buggy_programs import SUITES, WRONG_SUBMISSIONS, make_program
from helpers.suites import load_problems
from helpers.toolchains import require_toolchain
from helpers.workspace import ACCEPTED_SUBMISSIONS, EXAMPLE_CONTEST, OPEN_CASE

SHORT_DURATION_OPTIONS = ("--seconds", 0.5)


@pytest.mark.parametrize("example", WRONG_SUBMISSIONS, ids=lambda path: path.stem)
def test_stress_finds_small_maze_for_wrong_example(workspace, example):
    stdout = workspace.run(
        "stress", example, "--cases", EXAMPLE_CONTEST / "cases", "--save", "saved/case.yaml", status=1
    ).stdout
    assert "Input:" in stdout and "Expected output:" in stdout
    assert len(load_problems(workspace.path / "saved")["case"].maze.cells) <= 16
    workspace.run("judge", example, "--cases", "saved", status=1)


@pytest.mark.parametrize("example", sorted(ACCEPTED_SUBMISSIONS.iterdir()), ids=lambda path: path.name)
def test_stress_finds_no_failure_for_accepted_example(workspace, example):
    require_toolchain(example.name)
    assert "No failure" in workspace.run("stress", example, *SHORT_DURATION_OPTIONS, status=0).stdout


@pytest.fixture
def constrained_workspace(workspace):
    shutil.copytree(EXAMPLE_CONTEST / "cases/samples", workspace.path / "cases")
    workspace.write("cases/suite.yaml", "protocol: {extends: default, promises: {reachable: true, rows: 2..50}}")
    return workspace


def test_stress_generates_only_mazes_within_constraints(constrained_workspace):
    constrained_workspace.run(
        "stress", EXAMPLE_CONTEST / "submissions/run_time_error/no_path.py", *SHORT_DURATION_OPTIONS, status=0
    )


def test_stress_shrinks_only_within_constraints(constrained_workspace):
    constrained_workspace.write("a.py", (ACCEPTED_SUBMISSIONS / "bfs.py").read_text() + "assert cols < 7\n")
    assert "on a 2x7 maze" in constrained_workspace.run("stress", "a.py", status=1).stdout


@pytest.mark.parametrize(
    ("files", "options", "expected_text"),
    [
        ({}, ["--protocol", "atcoder"], "Protocol: atcoder\n"),
        ({"problem.yaml": "protocol: atcoder"}, ["--protocol", "problem.yaml"], "Protocol: atcoder, from problem.yaml"),
        ({"problem.yaml": "protocol: atcoder"}, ["--cases", "problem.yaml"], "Protocol: atcoder, from problem.yaml"),
        ({"cases/suite.yaml": "protocol: cses"}, ["--protocol", "atcoder"], "Protocol: atcoder\n"),
        ({"s/suite.yaml": "protocol: atcoder", "s/a.yaml": OPEN_CASE}, ["--cases", "s/a.yaml"], "Protocol: atcoder"),
        ({"cases/s/suite.yaml": "protocol: atcoder", "cases/s/a.yaml": OPEN_CASE}, [], "Protocol: atcoder, from cases"),
    ],
)
def test_stress_resolves_protocol_and_prints_its_source(workspace, files, options, expected_text):
    for name, text in files.items():
        workspace.write(name, text)
    workspace.write("correct.py", make_program("atcoder"))
    assert expected_text in workspace.run("stress", "correct.py", *options, "--seconds", 0.1, status=0).stdout


def test_stress_reports_fallback_to_default_protocol(workspace):
    workspace.write("correct.py", make_program("atcoder"))
    assert "Protocol: default, since no suite names one" in workspace.run("stress", "correct.py", status=1).stdout


def test_stress_rejects_cases_with_two_protocols(workspace):
    for name in ("cses", "poj"):
        workspace.write(f"cases/{name}/suite.yaml", f"protocol: {name}")
        workspace.write(f"cases/{name}/a.yaml", OPEN_CASE)
    assert "several protocols" in workspace.run("stress", ACCEPTED_SUBMISSIONS / "bfs.py", status=2).stderr


def test_stress_save_does_not_overwrite_existing_file(workspace):
    workspace.write("saved.yaml", "user data")
    assert "--force" in workspace.run("stress", WRONG_SUBMISSIONS[0], "--save", "saved.yaml", status=2).stderr
    assert workspace.read("saved.yaml") == "user data"


@pytest.mark.parametrize(
    ("problem", "bug", "max_cells"),
    [
        ("dante", "paints_visited", 6),
        ("compass", "reverse_order", 4),
        ("several", "first_goal", 6),
        ("leetcode-1091", "four_directions", 4),
        ("leetcode-1091", "blocked_start", 4),
        ("leetcode-1926", "entrance_as_exit", 2),
        ("lanqiao-2019", "stale_index", 1500),
    ],
)
def test_stress_finds_and_shrinks_failure_under_each_protocol_and_rule(workspace, problem, bug, max_cells):
    workspace.write("cases/suite.yaml", SUITES.get(problem, f"protocol: {problem}"))
    workspace.run("stress", workspace.write("correct.py", make_program(problem)), *SHORT_DURATION_OPTIONS, status=0)
    workspace.run(
        "stress", workspace.write("wrong.py", make_program(problem, bug)), "--save", "cases/saved.yaml", status=1
    )
    assert len(load_problems(workspace.path / "cases")["saved"].maze.cells) <= max_cells
    workspace.run("judge", "wrong.py", status=1)


SOLVER_MODULE_SOURCE = """
    import os, time
    import grader

    def solve(grid, start, goal, order="DLRU"):
        solution = grader.solve(grid, start, goal, order)
        return solution and solution.route

    def solve_in_other_order(grid, start, goal):
        return solve(grid, start, goal, "URLD")

    def make_failing_solver(failure):
        return lambda grid, start, goal: failure() if len(grid[0]) > 4 else solve(grid, start, goal)

    raises = make_failing_solver(lambda: 1 / 0)
    crashes = make_failing_solver(lambda: os._exit(3))
    hangs = make_failing_solver(lambda: time.sleep(60))
"""


@pytest.fixture
def solver_workspace(workspace):
    workspace.write("solvers.py", SOLVER_MODULE_SOURCE)
    workspace.write("cases/suite.yaml", "limits: {time: 0.2s}")
    return workspace


def test_stress_finds_no_failure_for_correct_solver(solver_workspace):
    assert (
        "No failure"
        in solver_workspace.run("stress", "--solver", "solvers:solve", *SHORT_DURATION_OPTIONS, status=0).stdout
    )


def test_stress_shrinks_solver_failure_and_saves_case(solver_workspace):
    stdout = solver_workspace.run(
        "stress", "--solver", "solvers:solve_in_other_order", "--save", "cases/saved.yaml", status=1
    ).stdout
    assert "FAIL [not-smallest] on a 2x2 maze" in stdout
    solver_workspace.run("check", "--solver", "solvers:solve_in_other_order", status=1)
    solver_workspace.run("check", "--solver", "solvers:solve", status=0)


def test_stress_paths_option_overrides_suite_for_solver(solver_workspace):
    assert (
        "paths any"
        in solver_workspace.run(
            "stress", "--solver", "solvers:solve_in_other_order", "--paths", "any", *SHORT_DURATION_OPTIONS, status=0
        ).stdout
    )


@pytest.mark.parametrize(
    ("name", "expected_text"), [("raises", "ZeroDivisionError"), ("crashes", "[crashed]"), ("hangs", "[timed-out]")]
)
def test_stress_shrinks_solver_exception_crash_and_timeout(solver_workspace, name, expected_text):
    stdout = solver_workspace.run("stress", "--solver", f"solvers.py:{name}", status=1).stdout
    assert expected_text in stdout and "on a 1x5 maze" in stdout


def test_stress_rejects_unknown_solver_with_suggestion(solver_workspace):
    assert "did you mean `solve`" in solver_workspace.run("stress", "--solver", "solvers:sovle", status=2).stderr
