"""`generate`, `audit` and `stress` under costs."""

import pytest
from helpers.buggy_programs import SEED
from helpers.suites import load_problems
from helpers.weighted_programs import WEIGHTED_SUITES, make_weighted_program

SIZE_CONSTRAINTS = "  promises: {rows: 1..20, cols: 1..20}"
SOLVER_SOURCE = """
    import grader

    def ignore_costs(grid, start, goal, costs):
        solution = grader.solve(grid, start, goal)
        return solution and solution.route
"""


@pytest.mark.parametrize("suite_name", ["terrain-route", "several", "one-way"])
def test_generated_suite_passes_check_and_audit(workspace, suite_name):
    suite_file = workspace.write("problem.yaml", WEIGHTED_SUITES[suite_name] + SIZE_CONSTRAINTS)
    workspace.run("generate", "cases", "--protocol", suite_file, "--seed", SEED, status=0)
    workspace.run("check", status=0)
    workspace.run("audit", status=0)


def test_audit_fix_adds_cases_that_reject_bfs(workspace):
    workspace.write("cases/suite.yaml", WEIGHTED_SUITES["terrain"] + SIZE_CONSTRAINTS)
    workspace.write("cases/plain.yaml", "maze: |\n  ...\n  ...\n")
    workspace.write("cases/costly.yaml", "maze: |\n  ...\n  ~..\n")
    stdout = workspace.run("audit", status=1).stdout
    assert "finds a path with BFS" in stdout and "costly" not in stdout  # other costs make another case
    workspace.run("audit", "--fix")
    workspace.run("audit", status=0)
    workspace.write("all/bfs.py", make_weighted_program("terrain", "bfs_sum"))
    workspace.run("judge", "all")
    assert workspace.read_scores()["bfs.py"]["score"] < 100


def test_stress_saves_shrunk_case_with_costs_for_program(workspace):
    workspace.write("cases/suite.yaml", WEIGHTED_SUITES["terrain"])
    program = workspace.write("bfs.py", make_weighted_program("terrain", "bfs"))
    workspace.run("stress", program, "--save", "cases/saved.yaml", status=1)
    assert load_problems(workspace.path / "cases")["saved"].maze.list_cost_rows() == [[1, 5]]


def test_stress_saves_shrunk_case_with_costs_for_solver(workspace):
    workspace.write("cases/suite.yaml", "costs: numbers")
    workspace.write("solvers.py", SOLVER_SOURCE)
    stdout = workspace.run("stress", "--solver", "solvers:ignore_costs", "--save", "cases/saved.yaml", status=1).stdout
    assert "not-shortest" in stdout and len(load_problems(workspace.path / "cases")["saved"].maze.cells) <= 6
    workspace.run("check", "--solver", "solvers:ignore_costs", status=1)
