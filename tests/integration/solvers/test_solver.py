"""`check --solver`: tests a user's function against the cases."""

import os
import shutil
import subprocess
import sys

import psutil
import pytest
from helpers.workspace import OPEN_CASE, ROOT, strip_volatile_fields, wait_until

EXAMPLE_DIRECTORY = ROOT / "examples/solver"
BFS_SOURCE = (EXAMPLE_DIRECTORY / "pathfinder.py").read_text()
UNREACHABLE_CASE = "maze: '010'"
FAULTY_SOLVER_TEMPLATE = """
import ctypes, os, sys, time
from pathfinder import shortest_path

def solve(grid, start, goal):
    if len(grid[0]) == 5:
        print("before the fault")
        {action}
    return shortest_path(grid, start, goal)
"""


def check_solver_expression(workspace, expression, case=OPEN_CASE, options=()):
    workspace.write("cases/a.yaml", case)
    workspace.write("solver.py", f"import numpy as np\ndef solve(grid, start, goal):\n    return {expression}")
    workspace.run("check", "--solver", "solver:solve", *options)
    return workspace.read_report()["results"][0]


def write_corridor_cases(workspace, count=8):
    workspace.write("pathfinder.py", BFS_SOURCE)
    for length in range(1, count + 1):
        workspace.write(f"cases/{length}.yaml", f"maze: '{'0' * length}'")


@pytest.mark.parametrize(
    "expression",
    [
        "3",
        "np.int64(3)",
        "'DRR'",
        "[(0, 0), (1, 0), (1, 1), (1, 2)]",
        "np.array([(0, 0), (1, 0), (1, 1), (1, 2)])",
        "(cell for cell in [(0, 0), (1, 0), (1, 1), (1, 2)])",
    ],
)
def test_solver_passes_with_each_supported_return_type(workspace, expression):
    assert check_solver_expression(workspace, expression)["verdict"] == "PASS"


@pytest.mark.parametrize("expression", ["None", "-1", "[]"])
def test_solver_passes_with_each_unreachable_value(workspace, expression):
    assert check_solver_expression(workspace, expression, UNREACHABLE_CASE)["verdict"] == "PASS"


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("4", "counts-cells"),
        ("'RRD'", "not-smallest"),
        ("None", "false-unreachable"),
        ("{'a': 1}", "malformed"),
        ("True", "malformed"),
        ("iter(lambda: (0, 0), None)", "malformed"),
        ("(1 / 0 for _ in 'x')", "raised"),
    ],
)
def test_solver_fails_with_reason_for_wrong_return_value(workspace, expression, reason):
    result = check_solver_expression(workspace, expression)
    assert (result["verdict"], result["reason"]) == ("FAIL", reason)


def test_solver_receives_nested_list_and_two_tuples(workspace):
    expression = "3 if repr((grid, start, goal)) == '([[0, 0, 0], [0, 0, 0]], (0, 0), (1, 2))' else None"
    assert check_solver_expression(workspace, expression)["verdict"] == "PASS"


@pytest.mark.parametrize(
    ("rule", "path", "verdict"),
    [("any", "RRD", "PASS"), ("any", "RLRRD", "FAIL"), ("valid", "RLRRD", "PASS"), ("smallest", "RRD", "FAIL")],
)
def test_paths_option_overrides_suite_rule(workspace, rule, path, verdict):
    workspace.write("cases/suite.yaml", "paths: any")
    case = OPEN_CASE.replace("DRR", "RDR")
    assert check_solver_expression(workspace, repr(path), case, ("--paths", rule))["verdict"] == verdict


def test_wrong_expected_value_gives_error_instead_of_solver_failure(workspace):
    result = check_solver_expression(workspace, "3", OPEN_CASE.replace("3", "5"))
    assert (result["verdict"], "`expected` is wrong" in result["message"]) == ("ERROR", True)


def test_solver_receives_new_grid_for_each_query(workspace):
    workspace.write("cases/a.yaml", "maze: '00'\nqueries: [{}, {}, {}]")
    workspace.write("solver.py", "def solve(grid, start, goal):\n    grid[0][1] += 1\n    return grid[0][1]")
    workspace.run("check", "--solver", "solver:solve", "-j", 1, status=0)


@pytest.mark.parametrize(
    ("action", "reason", "expected_text"),
    [
        ("raise KeyError('lost')", "raised", "KeyError: 'lost'"),
        ("sys.exit(0)", "raised", "SystemExit"),
        ("while True: pass", "timed-out", "time limit of 0.3 s"),
        ("time.sleep(600)", "timed-out", "time limit of 0.3 s"),
        ("sum(range(10**14))", "timed-out", "time limit of 0.3 s"),
        ("os._exit(3)", "crashed", "exit code 3"),
        ("os.kill(os.getpid(), 9)", "crashed", "signal 9"),
        ("ctypes.string_at(0)", "crashed", "signal 11"),
    ],
)
def test_solver_exception_timeout_or_crash_fails_only_its_case(workspace, action, reason, expected_text):
    write_corridor_cases(workspace)
    workspace.write("cases/suite.yaml", "limits: {time: 300ms}")
    workspace.write("solver.py", FAULTY_SOLVER_TEMPLATE.format(action=action))
    stdout = workspace.run("check", "--solver", "solver:solve", "-j", 1, status=1).stdout
    (failure,) = [result for result in workspace.read_report()["results"] if result["verdict"] != "PASS"]
    assert (failure["case"], failure["reason"], expected_text in failure["message"]) == ("5", reason, True)
    assert workspace.read_report()["summary"]["passed"] == 7
    assert "before the fault" in stdout


@pytest.mark.parametrize("action", ["1 / 0", "while True: pass", "ctypes.string_at(0)"])
def test_traceback_includes_solver_frames_and_omits_grader_frames(workspace, action):
    write_corridor_cases(workspace)
    workspace.write("cases/suite.yaml", "limits: {time: 300ms}")
    workspace.write("solver.py", FAULTY_SOLVER_TEMPLATE.format(action=action))
    stdout = workspace.run("check", "--solver", "solver:solve", status=1).stdout
    assert 'solver.py", line 7' in stdout and "grader/" not in stdout


def test_solver_output_is_not_printed_to_console(workspace):
    write_corridor_cases(workspace)
    print_statements = "import os; print('NOISE'); os.write(2, b'NOISE')"
    workspace.write(
        "solver.py",
        f"{print_statements}\n" + FAULTY_SOLVER_TEMPLATE.format(action=print_statements.removeprefix("import os; ")),
    )
    result = workspace.run("check", "--solver", "solver:solve", status=0)
    assert "NOISE" not in result.stdout + result.stderr


def test_result_time_measures_only_solver_call(workspace):
    write_corridor_cases(workspace)
    busy_loop = "end = time.process_time() + 0.3\n        while time.process_time() < end: pass"
    workspace.write("solver.py", FAULTY_SOLVER_TEMPLATE.format(action=busy_loop))
    workspace.run("check", "--solver", "solver:solve", status=0)
    times = {result["case"]: result["time"] for result in workspace.read_report()["results"]}
    assert 0.3 <= times.pop("5") < 0.4 and max(times.values()) < 0.05


def test_fail_slower_option_fails_run_on_slowdown(workspace):
    write_corridor_cases(workspace)
    workspace.write("solver.py", FAULTY_SOLVER_TEMPLATE.format(action="pass"))
    workspace.run("check", "--solver", "solver:solve", "--report", "before", status=0)
    workspace.write(
        "solver.py",
        FAULTY_SOLVER_TEMPLATE.format(
            action="end = time.process_time() + 0.2\n        while time.process_time() < end: pass"
        ),
    )
    workspace.run("check", "--solver", "solver:solve", "--baseline", "before", status=0)
    assert (
        "Significantly slower (1)"
        in workspace.run("check", "--solver", "solver:solve", "--baseline", "before", "--fail-slower", status=1).stdout
    )


@pytest.mark.parametrize("name", ["lib.search:Finder.find", "lib/search.py:Finder.find", "lib/script.py:find"])
def test_solver_is_imported_relative_to_working_directory(workspace, name):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("lib/search.py", "class Finder:\n    find = staticmethod(lambda *_: 3)")
    workspace.write("lib/script.py", "from search import Finder\nfind = Finder.find")
    workspace.run("check", "--solver", name, status=0)


@pytest.mark.parametrize(
    ("name", "expected_text"),
    [
        ("nowhere:solve", "No module named 'nowhere'"),
        ("nowhere.py:solve", "no such file"),
        ("pathfinder:shortest_pth", "did you mean `shortest_path`?"),
        ("pathfinder:MOVE_OFFSETS", "not a function"),
        ("pathfinder", "MODULE:FUNCTION"),
        ("broken:solve", "SyntaxError"),
        ("exits:solve", "exit code 4"),
    ],
)
def test_solver_import_failure_exits_2_without_reports(workspace, name, expected_text):
    write_corridor_cases(workspace, 1)
    workspace.write("broken.py", "def solve(")
    workspace.write("exits.py", "import os; os._exit(4)")
    assert expected_text in workspace.run("check", "--solver", name, status=2).stderr
    assert not (workspace.path / "reports").exists()


def test_merged_solver_shards_equal_unsharded_run(workspace):
    write_corridor_cases(workspace)
    workspace.write("solver.py", FAULTY_SOLVER_TEMPLATE.format(action="return 99"))
    workspace.run("check", "--solver", "solver:solve", "--report", "unsharded", status=1)
    for shard in (1, 2):
        workspace.run("check", "--solver", "solver:solve", "--shard", f"{shard}/2", "--report", shard)
    workspace.run("merge", 1, 2, status=1)
    assert strip_volatile_fields(workspace.read_report()) == strip_volatile_fields(workspace.read_report("unsharded"))


def test_merge_rejects_shards_with_different_solver_code(workspace):
    write_corridor_cases(workspace)
    for shard in (1, 2):
        workspace.write("pathfinder.py", f"{BFS_SOURCE}# version {shard}")
        workspace.run("check", "--solver", "pathfinder:shortest_path", "--shard", f"{shard}/2", "--report", shard)
    assert "not a shard of the same run" in workspace.run("merge", 1, 2, status=2).stderr


def test_interrupt_terminates_solver_process(workspace):
    write_corridor_cases(workspace)
    workspace.write("cases/suite.yaml", "limits: {time: 60s}")
    workspace.write("solver.py", FAULTY_SOLVER_TEMPLATE.format(action="open('started', 'w'); sum(range(10**14))"))
    process = workspace.start("check", "--solver", "solver:solve")
    wait_until((workspace.path / "started").exists)
    descendants = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    assert process.wait(10) == 130
    wait_until(lambda: not any(descendant.is_running() for descendant in descendants), 10)


@pytest.fixture
def example_workspace(workspace):
    shutil.copytree(
        EXAMPLE_DIRECTORY, workspace.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".venv", "cases")
    )
    return workspace


@pytest.mark.parametrize("adapter", ["with_networkx", "with_pathfinding"])
def test_library_adapter_passes_generated_suite(example_workspace, adapter):
    example_workspace.run("generate", "cases", "--seed", 3, "--max-size", 60, status=0)
    example_workspace.write("cases/suite.yaml", example_workspace.read("cases/suite.yaml") + "limits: {time: 60s}")
    example_workspace.run("check", "--solver", f"{adapter}:solve", "--paths", "any", status=0)


@pytest.mark.parametrize(
    ("adapter", "original", "replacement"),
    [
        ("with_networkx", "len(grid[0]))", "len(grid[0]), periodic=True)"),
        ("with_pathfinding", "BreadthFirstFinder()", "BreadthFirstFinder(diagonal_movement=1)"),
    ],
)
def test_library_adapter_with_bug_fails_generated_suite(example_workspace, adapter, original, replacement):
    example_workspace.run("generate", "cases", "--seed", 3, "--max-size", 60, status=0)
    example_workspace.write(f"{adapter}.py", example_workspace.read(f"{adapter}.py").replace(original, replacement))
    example_workspace.run("check", "--solver", f"{adapter}:solve", "--paths", "any", status=1)
    assert "raised" not in {result["reason"] for result in example_workspace.read_report()["results"]}


def run_make(workspace, *targets):
    venv = os.path.dirname(os.path.dirname(sys.executable))
    return subprocess.run(["make", *targets, f"VENV={venv}"], cwd=workspace.path, env=workspace.env).returncode


def test_example_project_passes_make_check_and_test(example_workspace):
    assert run_make(example_workspace, "check", "test") == 0


def test_example_nightly_target_fails_until_regression_is_fixed(example_workspace):
    nightly_passes = []
    for source in (
        BFS_SOURCE,
        BFS_SOURCE.replace("path[::-1]", "path"),
        BFS_SOURCE.replace("path[::-1]", "path"),
        BFS_SOURCE,
    ):
        example_workspace.write("pathfinder.py", source)
        nightly_passes.append(run_make(example_workspace, "nightly") == 0)
    assert nightly_passes == [True, False, False, True]


def test_example_nightly_target_passes_args_to_check(example_workspace):
    assert run_make(example_workspace, "nightly", "ARGS=-k edges/") == 0
    assert example_workspace.read_report()["selection"]["pattern"] == "edges/"


def test_example_stress_target_saves_a_new_case_each_time(example_workspace):
    example_workspace.write("pathfinder.py", "def shortest_path(grid, start, goal): return None")
    for _ in range(2):
        run_make(example_workspace, "stress")
    assert len(list(example_workspace.path.glob("cases/found/*.yaml"))) == 2
