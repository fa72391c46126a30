"""The engine under costs and move sets, against an independent Dijkstra.

GRADER_PROBLEM_COUNT sets the number of the smallest random problems. The number of larger ones is in proportion.
"""

import heapq
import os
from fractions import Fraction
from itertools import pairwise
from math import isqrt
from random import Random
from typing import NamedTuple

import numpy
import pytest
from msgspec.structs import replace

import grader
from grader.answers.checker import check_answer
from grader.answers.problem import Problem
from grader.cases.model import Answer, Case
from grader.mazes.costs import CellCosts
from grader.mazes.families import generate_corridor_maze
from grader.mazes.grid import Grid
from grader.mazes.move_sets import CornerRule
from grader.mazes.rules import GoalRule, PathRule, Rules
from grader.mazes.search import delta_kernel
from grader.mazes.search.arguments import parse_cell_costs

STRAIGHT_OFFSETS = [(1, 0), (0, -1), (0, 1), (-1, 0)]
DIAGONAL_OFFSETS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
KNIGHT_OFFSETS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
OCTILE = {"moves": 8, "diagonal_cost": "sqrt2", "corner_cutting": "never"}
# The reference counts in units of 1 / SCALE. Cell costs have at most two decimal places.
MOVE_SCALE, CELL_SCALE = 10**30, 100
SCALE = MOVE_SCALE * CELL_SCALE
COST_CHOICES = [None, None, [1], [0, 1], range(10), range(1, 300), [1, 70_000], [0.25, 1, 2.5], [1] * 9 + [5]]


class RandomProblem(NamedTuple):
    grid: list
    costs: list | None
    rules: dict


def list_weights_by_offset(rules):
    moves = rules["moves"]
    if moves == "knight":
        moves = KNIGHT_OFFSETS
    elif moves in (4, 8):
        diagonals = [(*offset, rules.get("diagonal_cost", 1)) for offset in DIAGONAL_OFFSETS]
        moves = STRAIGHT_OFFSETS + (diagonals if moves == 8 else [])
    costs = {move[:2]: (*move, 1)[2] for move in moves}
    return {
        offset: isqrt(2 * MOVE_SCALE**2) if cost == "sqrt2" else int(Fraction(str(cost)) * MOVE_SCALE)
        for offset, cost in costs.items()
    }


def build_edges(problem):
    """Return {cell: {target: cost}} for the open cells."""
    edges = {(row, col): {} for row, line in enumerate(problem.grid) for col, wall in enumerate(line) if not wall}
    max_walls = {"always": 2, "one_wall": 1, "never": 0}[problem.rules.get("corner_cutting", "always")]
    for (row_offset, col_offset), weight in list_weights_by_offset(problem.rules).items():
        for row, col in edges:
            target = row + row_offset, col + col_offset
            wall_count = ((target[0], col) not in edges) + ((row, target[1]) not in edges)
            if target in edges and not (abs(row_offset * col_offset) == 1 and wall_count > max_walls):
                edges[row, col][target] = weight * get_cell_weight(problem, target)
    return edges


def get_cell_weight(problem, cell):
    return round(problem.costs[cell[0]][cell[1]] * CELL_SCALE) if problem.costs else CELL_SCALE


def run_dijkstra(edges, start):
    costs, heap = {}, [(0, start)] if start in edges else []
    while heap:
        cost, cell = heapq.heappop(heap)
        if cell not in costs:
            costs[cell] = cost
            for target, weight in edges[cell].items():
                heapq.heappush(heap, (cost + weight, target))
    return costs


def compute_route_cost(edges, route):
    return sum(edges[cell][target] for cell, target in pairwise(route))


def generate_rules(random):
    moves = random.choice([4, 8, 8, "knight", "list"])
    move_costs = [0, 1, 1, 2, 7, 1.5, "sqrt2", "sqrt2"]
    if moves == "list":
        offsets = [(row, col) for row in range(-3, 4) for col in range(-3, 4) if row or col]
        offsets = random.choice([offsets, STRAIGHT_OFFSETS + DIAGONAL_OFFSETS])
        move_costs = random.choice([[1], move_costs])
        moves = tuple((*offset, random.choice(move_costs)) for offset in random.sample(offsets, random.randint(1, 8)))
    rules = {"moves": moves}
    if moves == 8:
        rules["diagonal_cost"] = random.choice(move_costs)
    if not set(list_weights_by_offset(rules)).isdisjoint(DIAGONAL_OFFSETS):
        rules["corner_cutting"] = random.choice(["always", "one_wall", "never"])
    return rules


def generate_grid(random, rows, cols, density):
    return [[int(random.random() < density) for _ in range(cols)] for _ in range(rows)]


def generate_problem(random, max_rows, max_cols):
    rows, cols = random.randint(1, max_rows), random.randint(1, max_cols)
    choices = random.choice(COST_CHOICES)
    costs = choices and [random.choices(choices, k=cols) for _ in range(rows)]
    return RandomProblem(
        generate_grid(random, rows, cols, random.choice([0, 0.15, 0.3])), costs, generate_rules(random)
    )


def sample_cells(random, grid, count):
    return [(random.randrange(len(grid)), random.randrange(len(grid[0]))) for _ in range(count)]


def assert_solution_is_optimal(solution, edges, start, goals, costs, start_cost=0):
    optimal_cost = min((costs[goal] for goal in goals if goal in costs), default=None)
    assert (solution is None) == (optimal_cost is None)
    if solution:
        assert (solution.route[0], solution.route[-1] in goals) == (start, True)
        assert compute_route_cost(edges, solution.route) == optimal_cost
        assert abs(solution.distance - (start_cost + optimal_cost) / SCALE) <= 1e-12 * solution.distance


def assert_checker_agrees_on_detour(random, problem, edges, start_cost):
    """Check a route that takes a few random moves and then an optimal path, found by the reference."""
    route = [problem.start]
    for _ in range(random.randint(0, 3)):
        route += random.sample(sorted(edges[route[-1]]), min(1, len(edges[route[-1]])))
    reversed_edges = {cell: {} for cell in edges} | {(): dict.fromkeys(set(problem.goals) & set(edges), 0)}
    for cell, targets in edges.items():
        for target, weight in targets.items():
            reversed_edges[target][cell] = weight
    remaining_costs = run_dijkstra(reversed_edges, ())
    if route[-1] not in remaining_costs:
        return
    route += Problem.from_case(
        Case(problem.maze, route[-1], problem.goals), replace(problem.rules, goals=GoalRule.SEVERAL)
    ).solution.route[1:]
    totals = [compute_route_cost(edges, route[: index + 1]) + remaining_costs[cell] for index, cell in enumerate(route)]
    fault = check_answer(problem, Answer(distance=(start_cost + totals[-1]) / SCALE, route=tuple(route)))
    expected = next((("not-shortest", step) for step, total in enumerate(totals[1:]) if total > totals[0]), None)
    assert (fault and (fault.reason, fault.step)) == expected


def check_random_problem(random, max_rows, max_cols):
    problem = grid, cell_costs, rules = generate_problem(random, max_rows, max_cols)
    edges = build_edges(problem)
    start, *goals = sample_cells(random, grid, random.choice([2, 2, 4]))
    if is_border := random.random() < 0.2:
        goals = [
            cell
            for cell in edges
            if cell != start and (cell[0] in (0, len(grid) - 1) or cell[1] in (0, len(grid[0]) - 1))
        ]
    costs = run_dijkstra(edges, start)
    solution = grader.solve(grid, start, "border" if is_border else goals, costs=cell_costs, **rules)
    assert_solution_is_optimal(solution, edges, start, goals, costs)
    for row, distances in enumerate(grader.distances(grid, start, costs=cell_costs, **rules)):
        for col, distance in enumerate(distances):
            assert abs(distance - costs.get((row, col), -SCALE) / SCALE) <= 1e-12 * abs(distance)

    # Only a suite has `count_start_cost`.
    maze, count_start_cost = grader.Maze(grid), random.random() < 0.5
    maze = maze.with_costs(cell_costs and parse_cell_costs(maze, cell_costs))
    suite_rules = Rules(
        paths=PathRule.ANY,
        goals=GoalRule.BORDER if is_border else GoalRule.SEVERAL,
        count_start_cost=count_start_cost,
        **rules | {"corner_cutting": CornerRule(rules.get("corner_cutting", "always"))},
    )
    solved = Problem.from_case(Case(maze, start, tuple(goals)), suite_rules)
    start_cost = count_start_cost * MOVE_SCALE * get_cell_weight(problem, start)
    assert_solution_is_optimal(solved.solution, edges, start, goals, costs, start_cost)
    if solved.solution:
        assert {cell for _, cell, _ in solved.graph.iter_transitions(start)} == set(edges[start])
        assert_checker_agrees_on_detour(random, solved, edges, start_cost)


@pytest.mark.parametrize(
    ("max_rows", "max_cols", "divisor"), [(8, 8, 1), (50, 50, 25), (20, 200, 75), (700, 3, 75), (3, 700, 75)]
)
def test_engine_and_checker_match_dijkstra_on_random_problems(max_rows, max_cols, divisor):
    for seed in range(int(os.environ.get("GRADER_PROBLEM_COUNT", 1500)) // divisor):
        try:
            check_random_problem(Random(seed), max_rows, max_cols)
        except Exception as error:
            error.add_note(f"seed: {seed}")
            raise


def assert_distances_match_dijkstra(problem):
    """Check the distance of every cell from the top left cell, and the route to the farthest."""
    edges = build_edges(problem)
    costs = run_dijkstra(edges, (0, 0))
    distances = grader.distances(problem.grid, costs=problem.costs, **problem.rules)
    assert {(row, col): distances[row][col] * SCALE for row, col in costs} == costs
    goal = max(costs, key=costs.get)
    solution = grader.solve(problem.grid, (0, 0), goal, costs=problem.costs, **problem.rules)
    assert_solution_is_optimal(solution, edges, (0, 0), [goal], costs)


@pytest.mark.parametrize("moves", [4, 8])
def test_search_matches_dijkstra_when_costs_span_orders_of_magnitude(moves):
    random = Random(moves)
    costs = [[int(10 ** random.uniform(0, 7)) for _ in range(120)] for _ in range(120)]
    assert_distances_match_dijkstra(RandomProblem([[0] * 120] * 120, costs, {"moves": moves}))


@pytest.mark.parametrize("max_cost", [2**28, 10**12])
def test_search_matches_dijkstra_when_key_and_cost_exceed_one_word(max_cost):
    random = Random(max_cost)
    costs = [[random.randint(max_cost // 2, max_cost - 1) for _ in range(200)] for _ in range(6)]
    grid = [[0] * 200, *generate_grid(random, 5, 200, 0.2)]
    assert_distances_match_dijkstra(RandomProblem(grid, costs, {"moves": 8, "corner_cutting": "never"}))


def test_search_matches_dijkstra_when_moves_cross_several_strips():
    random = Random(1)
    moves = [(0, 1), (1, 0), (-70, 21), (3, -127), (127, 127), (-9, -8)]
    costs = [random.choices(range(1, 10), k=140) for _ in range(130)]
    assert_distances_match_dijkstra(RandomProblem([[0] * 140] * 130, costs, {"moves": moves}))


def test_search_matches_dijkstra_along_corridor():
    random = Random(1)
    grid = [list(map(int, row)) for row in generate_corridor_maze(41, 70, random).format_rows()]
    grid[1][30] = grid[20][69] = 0
    costs = [random.choices(range(10), k=70) for _ in range(41)]
    assert_distances_match_dijkstra(RandomProblem(grid, costs, {"moves": 4}))


@pytest.mark.parametrize("rules", [{"moves": 4}, {"moves": 8}, {"moves": "knight"}, {"moves": 8, "diagonal_cost": 1.5}])
def test_solve_matches_dijkstra_when_most_cells_have_least_cost(rules):
    random = Random(1)
    grid, costs = generate_grid(random, 30, 30, 0.1), [random.choices([2] * 9 + [3], k=30) for _ in range(30)]
    grid[0][0] = 0
    edges = build_edges(RandomProblem(grid, costs, rules))
    expected_costs = run_dijkstra(edges, (0, 0))
    for goal in sample_cells(random, grid, 60):
        solution = grader.solve(grid, (0, 0), goal, costs=costs, **rules)
        assert_solution_is_optimal(solution, edges, (0, 0), [goal], expected_costs)


def test_solve_crosses_free_cells_in_fewest_moves():
    assert grader.solve(numpy.zeros((30, 40)), costs=numpy.zeros((30, 40))).move_count == 29 + 39


@pytest.fixture
def searches(monkeypatch):
    """The `DeltaSearch` objects that the test creates."""
    created_searches, search_type = [], delta_kernel.DeltaSearch

    def create_search(*arguments):
        created_searches.append(search_type(*arguments))
        return created_searches[-1]

    monkeypatch.setattr(delta_kernel, "DeltaSearch", create_search)
    return created_searches


def test_search_repeats_few_expansions_when_one_cell_is_very_expensive(searches):
    costs = numpy.random.default_rng(1).integers(1, 1000, (300, 300))
    costs[-1, -1] = 10**7
    grader.distances(numpy.zeros(costs.shape), costs=costs)
    assert searches[0].expansion_count < 1.3 * costs.size


def test_solve_expands_few_cells_when_most_cells_have_least_cost(searches):
    costs = numpy.where(numpy.random.default_rng(1).random((300, 300)) < 0.05, 5, 1)
    assert grader.solve(numpy.zeros(costs.shape), costs=costs).distance == 2 * 299
    assert searches[0].expansion_count < 0.02 * costs.size


@pytest.mark.parametrize(("rows", "cols", "maze_count"), [(20, 20, 20), (3, 600, 3), (600, 3, 3)])
def test_solve_matches_dijkstra_when_octile_maze_is_reused(rows, cols, maze_count):
    random = Random(rows)
    for _ in range(maze_count):
        grid = generate_grid(random, rows, cols, random.uniform(0, 8 / max(rows, cols)) / min(rows, cols) ** 0.2)
        maze, edges = grader.Maze(grid), build_edges(RandomProblem(grid, None, OCTILE))
        start, *goals = sample_cells(random, grid, 40)
        costs = run_dijkstra(edges, start)
        for goal in goals:
            assert_solution_is_optimal(grader.solve(maze, start, goal, **OCTILE), edges, start, [goal], costs)


def test_solve_ignores_stale_octile_state_after_query_id_wraps():
    maze = grader.Maze([[0, 0, 0, 1, 0]])
    assert grader.solve(maze, (0, 1), (0, 2), **OCTILE) == (1, "R")
    for _ in range(4094):
        grader.solve(maze, (0, 4), (0, 4), **OCTILE)
    assert grader.solve(maze, (0, 0), (0, 2), **OCTILE) == (2, "RR")


@pytest.mark.parametrize(("max_cost", "outlier_cost"), [(9, 9), (10**5, 10**5), (1000, 10**10)])
def test_solve_matches_dijkstra_when_arrays_are_memory_mapped(max_cost, outlier_cost):
    walls, costs = numpy.ones((1100, 1100), bool), numpy.random.default_rng(1).integers(max_cost + 1, size=(1100, 1100))
    walls[:60, :60], costs[0, 59] = False, outlier_cost
    edges = build_edges(RandomProblem(walls[:60, :60].tolist(), costs[:60, :60].tolist(), {"moves": 4}))
    solution = grader.solve(walls, (0, 0), (59, 59), costs=costs)
    assert_solution_is_optimal(solution, edges, (0, 0), [(59, 59)], run_dijkstra(edges, (0, 0)))


@pytest.mark.parametrize(
    ("whole", "sqrt2", "expected_path"), [(768_398_401, 543_339_720, "3L"), (318_281_039, 225_058_681, "D")]
)
def test_solve_selects_cheaper_path_when_difference_is_below_float_precision(whole, sqrt2, expected_path):
    moves = [(1, 0), (1, 1, "sqrt2"), (0, -1, 0)]
    assert grader.solve(["00", "00"], (0, 0), (1, 0), moves=moves, costs=[[1, 1], [whole, sqrt2]]).path == expected_path


def test_distances_succeeds_when_only_suboptimal_paths_exceed_limit():
    # A diagonal move into an expensive cell exceeds the limit, and a straight move does not.
    random = Random(1)
    for _ in range(100):
        costs = [[random.randint(1, 50) for _ in range(600)] for _ in range(3)]
        costs[1] = [random.choice([1, 1, 1, cost, 800_000_000]) for cost in costs[1]]
        distances = grader.distances([[0] * 600] * 3, costs=costs, moves=8, diagonal_cost="sqrt2")
        assert 800_000_000 < max(distances[1]) < 801_000_000


def test_solve_raises_only_when_distance_exceeds_limit():
    arguments = {"costs": [[1, 10**9, 10**9]], **OCTILE}
    assert grader.solve(["000"], (0, 0), (0, 1), **arguments).distance == 10**9
    with pytest.raises(grader.GraderError, match="exceeds the limit of 1,000,000,000"):
        grader.solve(["000"], **arguments)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int64", "float32", "float64", "object"])
def test_solve_accepts_cost_array_of_any_type_and_layout(dtype):
    costs = numpy.array([[1, 2, 1], [9, 7, 1]], dtype).T
    assert grader.solve(["00", "01", "00"], costs=costs) == (4, "DDR")


@pytest.mark.parametrize("wall_cost", [-1, float("inf"), float("nan")])
def test_solve_ignores_cost_at_wall(wall_cost):
    costs = [[1, wall_cost], [2, 3]]
    assert grader.solve(["01", "00"], costs=costs) == grader.solve(["01", "00"], costs=numpy.array(costs)) == (5, "DR")


def test_solve_rounds_arbitrary_float_costs_with_sqrt2():
    costs = numpy.random.default_rng(0).uniform(1000, 1001, (20, 20))
    solution = grader.solve(numpy.zeros((20, 20)), costs=costs, **OCTILE)
    assert solution.distance == pytest.approx(2**0.5 * costs.diagonal()[1:].sum(), rel=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"moves": []}, "`moves` must be 4, 8"),
        ({"moves": "queen"}, "`moves` must be 4, 8"),
        ({"moves": [(0.5, 1)]}, "`moves` must be 4, 8"),
        ({"moves": [(0, 0)]}, "does not move"),
        ({"moves": [(0, 1), (0, 1, 2)]}, "twice"),
        ({"moves": [(10**30, 0)]}, "from -127 to 127"),
        ({"moves": [(0, 1, -1)]}, "the cost of a move must be"),
        ({"moves": [(0, 1, 10**12), (1, 0, 1e-6)], "costs": [[19, 19], [19, 19]]}, "most expensive cell exceeds"),
        ({"moves": 8, "diagonal_cost": float("nan")}, "`diagonal_cost` must be"),
        ({"diagonal_cost": 2}, "applies only to diagonal moves"),
        ({"moves": 8, "corner_cutting": False}, "`corner_cutting` must be"),
        ({"costs": [[1e-8, 9e-8], [2e-8, 1e6]]}, "values such as 1e-08, which are too small"),
        ({"costs": [[1, 1]]}, "2 rows of 2 numbers"),
        ({"costs": numpy.ones(4)}, "2 rows of 2 numbers"),
        ({"costs": [[1, -1], [1, 1]]}, r"`costs\[0\]\[1\]`"),
        ({"costs": numpy.array([[1, 1], [-1, 1]])}, r"`costs\[1\]\[0\]`"),
        ({"costs": numpy.array([[1, 1], [1, numpy.inf]])}, r"`costs\[1\]\[1\]`"),
        ({"costs": [[1, 1], ["x", 1]]}, r"`costs\[1\]\[0\]`"),
        ({"costs": [[1, 1], [1, 2**63]]}, r"`costs\[1\]\[1\]`"),
    ],
)
def test_solve_rejects_invalid_argument(arguments, message):
    with pytest.raises(grader.GraderError, match=message):
        grader.solve(["00", "00"], **arguments)


@pytest.mark.parametrize("grid", [Grid(b"\0\2", 1, 2), Grid(bytes(2), 1, 2, costs=CellCosts(b"\1"))])
def test_solve_rejects_inconsistent_maze_before_kernel(grid):
    with pytest.raises(grader.GraderError, match="the maze's"):
        grader.solve(grader.Maze.from_grid(grid), (0, 0), (0, 0), moves="knight")


@pytest.mark.parametrize(("costs", "expected_distance"), [([1e-6] * 20, 19e-6), ([0.5] * 19 + [1e-9], 9)])
def test_solve_accepts_small_costs_whose_rounding_is_negligible(costs, expected_distance):
    assert grader.solve(["0" * 20], costs=[costs]).distance == expected_distance
