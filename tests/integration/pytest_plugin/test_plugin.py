import pytest
from helpers.workspace import OPEN_CASE

PLUGIN_OPTIONS = ("-v", "--maze-cases", "cases", "--maze-solver", "solver:solve")


@pytest.fixture(autouse=True)
def write_project(workspace):
    workspace.write("pytest.ini", "")
    workspace.write("cases/deep/open.yaml", OPEN_CASE)
    workspace.write("cases/lines.yaml", "maze: '000'\nqueries: [{name: near, goal: [0, 1]}, {name: far}]")
    workspace.write("solver.py", "def solve(grid, start, goal):\n    return 'R' * goal[1] + 'D' * goal[0]")


def test_plugin_collects_one_item_per_case_id(workspace):
    stdout = workspace.run_pytest(*PLUGIN_OPTIONS).stdout
    for line in ("cases::deep/open FAILED", "cases::lines#near PASSED", "cases::lines#far PASSED"):
        assert line in stdout


def test_plugin_failure_shows_explanation_and_diagram(workspace):
    process_result = workspace.run_pytest(*PLUGIN_OPTIONS)
    assert process_result.returncode == 1
    assert "move 1 (R) could be D" in process_result.stdout and "S X v" in process_result.stdout


def test_maze_paths_option_overrides_suite_rule(workspace):
    assert "3 passed" in workspace.run_pytest(*PLUGIN_OPTIONS, "--maze-paths", "any").stdout


def test_k_option_selects_cases_by_id(workspace):
    assert "1 passed, 2 deselected" in workspace.run_pytest(*PLUGIN_OPTIONS, "-k", "near").stdout


def test_last_failed_option_reruns_only_failed_cases(workspace):
    workspace.run_pytest(*PLUGIN_OPTIONS)
    stdout = workspace.run_pytest(*PLUGIN_OPTIONS, "--lf").stdout
    assert "1 failed" in stdout and "PASSED" not in stdout


def test_plugin_gives_same_results_under_xdist(workspace):
    assert "1 failed, 2 passed" in workspace.run_pytest(*PLUGIN_OPTIONS, "-n", "2").stdout


def test_plugin_also_runs_project_tests(workspace):
    workspace.write("test_own.py", "def test_own():\n    assert True")
    assert "1 failed, 3 passed" in workspace.run_pytest(*PLUGIN_OPTIONS).stdout


def test_solver_crash_fails_only_its_case(workspace):
    workspace.write(
        "solver.py", "import os\ndef solve(grid, start, goal):\n    return os._exit(5) if goal[0] else goal[1]"
    )
    stdout = workspace.run_pytest(*PLUGIN_OPTIONS).stdout
    assert "exit code 5" in stdout and "1 failed, 2 passed" in stdout


def test_plugin_checks_expected_values_without_solver(workspace):
    workspace.write("cases/lines.yaml", "maze: '000'\nexpected: {distance: 7}")
    workspace.write("cases/broken.yaml", "maze: [")
    stdout = workspace.run_pytest("--maze-cases", "cases").stdout
    assert "says 7 moves" in stdout and "not valid YAML" in stdout and "2 failed, 1 passed" in stdout


def test_solver_import_failure_is_usage_error(workspace):
    process_result = workspace.run_pytest("--maze-cases", "cases", "--maze-solver", "nowhere:solve")
    assert (process_result.returncode, "No module named 'nowhere'" in process_result.stderr) == (4, True)


def test_plugin_collects_and_imports_nothing_without_options(workspace):
    loaded_modules_expression = "sorted(name for name in sys.modules if name.startswith(('grader', 'yaml', 'msgspec')))"
    workspace.write(
        "test_own.py",
        f"import sys\ndef test_own():\n    assert {loaded_modules_expression} == ['grader', 'grader.pytest_plugin', 'grader.version']",
    )
    assert "1 passed in" in workspace.run_pytest().stdout
