"""`update`, `check --solver`, `solve` and the pytest plugin on suites with costs, with the `pathfinding` library."""

from random import Random

import pytest

SOLVER = """
    from pathfinding.core.diagonal_movement import DiagonalMovement
    from pathfinding.core.grid import Grid
    from pathfinding.finder.a_star import AStarFinder

    def solve(grid, start, goal, costs=None):
        nodes = Grid(matrix=costs or [[1 - wall for wall in row] for row in grid])
        finder = AStarFinder(diagonal_movement=DiagonalMovement.{mode})
        path, _ = finder.find_path(nodes.node(*start[::-1]), nodes.node(*goal[::-1]), nodes)
        return [(node.y, node.x) for node in path]
"""
DIAGONAL_RULES = "moves: 8\ndiagonal_cost: sqrt2\ncorner_cutting: "
RULES_BY_MODE = {
    "never": "paths: any",
    "always": DIAGONAL_RULES + "always",
    "if_at_most_one_obstacle": DIAGONAL_RULES + "one_wall",
    "only_when_no_obstacle": DIAGONAL_RULES + "never",
}


def write_suite(workspace, rules, symbols):
    random = Random(0)
    mazes = [["".join(random.choices(symbols, k=12)) for _ in range(12)] for _ in range(30)]
    cases = [f"maze: {['S' + rows[0][1:], *rows[1:-1], rows[-1][:-1] + 'G']}\n" for rows in mazes]
    workspace.write("cases/suite.yaml", rules)
    workspace.write("cases/random.yaml", "---\n".join(cases))


@pytest.mark.parametrize("has_costs", [False, True])
@pytest.mark.parametrize("mode", RULES_BY_MODE)
def test_check_passes_pathfinding_under_matching_rules(workspace, mode, has_costs):
    write_suite(workspace, RULES_BY_MODE[mode] + "\ncosts: numbers" * has_costs, "##1123579" if has_costs else "#...")
    workspace.write("solver.py", SOLVER.format(mode=mode))
    assert "30 passed" in workspace.run("check", "cases", "--solver", "solver:solve", status=0).stdout


def test_pytest_plugin_fails_solver_that_cuts_corners(workspace):
    write_suite(workspace, "protocol: octile", "#....")
    workspace.write("solver.py", SOLVER.format(mode="always"))
    result = workspace.run_pytest("-qx", "--maze-cases", "cases", "--maze-solver", "solver:solve")
    assert (result.returncode, "cuts the corner of the wall" in result.stdout) == (1, True), result.stdout


def test_check_passes_costs_to_prepare_and_accepts_fractional_distance(workspace):
    workspace.write("cases/suite.yaml", "protocol: octile\ncosts: numbers")
    workspace.write("cases/a.yaml", "maze: [[1, 9], [9, 3]]")
    solver = (
        "def solve(cost, start, goal, costs): return cost * 2**0.5\nsolve.prepare = lambda grid, costs: costs[1][1]"
    )
    workspace.write("solver.py", solver)
    assert "1 passed" in workspace.run("check", "cases", "--solver", "solver:solve", status=0).stdout


def test_update_corrects_fractional_distances_and_route(workspace):
    workspace.write("cases/suite.yaml", "protocol: octile\ncosts: {'~': 3}")
    workspace.write("cases/a.yaml", "maze: ['.~', '~.']\nexpected: {distance: 2, path: RD, distances: [[0]]}")
    workspace.run("check", "cases", status=1)
    workspace.run("update", "cases", "--all", status=0)
    expected = "{distance: 1.41421356, path: [[0, 0], [1, 1]], distances: [[0, 3], [3, 1.41421356]]}"
    assert workspace.read("cases/a.yaml").endswith(expected)
    workspace.run("check", "cases", status=0)


@pytest.mark.parametrize(
    ("options", "maze", "expected_output"),
    [
        (["--costs", "numbers"], "19\n23", "distance: 5\npath: DR\n"),
        (["--costs", "{~: 2.5}"], ".~.", "distance: 3.5\npath: RR\n"),
        (["--moves", "knight"], "...\n...", "distance: 1\npath: [[0, 0], [1, 2]]\n"),
        (["--moves", "8", "--diagonal-cost", "sqrt2"], "..\n..", "distance: 1.41421356\npath: [[0, 0], [1, 1]]\n"),
    ],
)
def test_solve_applies_rule_options(workspace, options, maze, expected_output):
    assert workspace.run("solve", "-", *options, stdin=maze, status=0).stdout == expected_output
