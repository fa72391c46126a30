import copy
import importlib.util
import pickle
from itertools import pairwise, permutations, product
from random import Random

import numpy as np
import pytest
from helpers.workspace import ROOT

import grader
from grader import GraderError, Maze
from grader.mazes.families import GENERATOR_BY_FAMILY
from grader.mazes.graph import MazeGraph
from grader.mazes.rules import Rules
from grader.mazes.search import engine

DELTA_BY_STRAIGHT_MOVE = {"D": (1, 0), "L": (0, -1), "R": (0, 1), "U": (-1, 0)}
DELTA_BY_MOVE = DELTA_BY_STRAIGHT_MOVE | {"1": (1, -1), "3": (1, 1), "7": (-1, -1), "9": (-1, 1)}
ORDERS = ["".join(order) for order in permutations("DLRU")]
SMALL_SIZES = [(height, width) for height in range(1, 5) for width in range(1, 5) if height * width <= 12]


def solve_by_brute_force(rows, start, goals, order):
    """Return the first simple path to a goal, by length and then by `order`. This shares no logic with a BFS."""

    def generate_paths(cell, visited, length):
        if length == 0:
            yield "", cell
            return
        for letter in order:
            row, col = neighbor = cell[0] + DELTA_BY_MOVE[letter][0], cell[1] + DELTA_BY_MOVE[letter][1]
            if 0 <= row < len(rows) and 0 <= col < len(rows[0]) and not rows[row][col] and neighbor not in visited:
                yield from (
                    (letter + suffix, end) for suffix, end in generate_paths(neighbor, visited | {neighbor}, length - 1)
                )

    if rows[start[0]][start[1]] or all(rows[row][col] for row, col in goals):
        return None
    for length in range(len(rows) * len(rows[0])):
        paths = list(generate_paths(start, {start}, length))
        for path, end in paths:
            if end in goals:
                return length, path
        if not paths:
            break
    return None


def compute_reference_paths(maze, start, order):
    """Return the smallest shortest path to each reachable cell, ordered by length and then by `order`."""
    paths, queue = {start: ""}, [start]
    for cell in queue:
        for letter in order:
            if (
                maze.is_open(neighbor := (cell[0] + DELTA_BY_MOVE[letter][0], cell[1] + DELTA_BY_MOVE[letter][1]))
                and neighbor not in paths
            ):
                paths[neighbor] = paths[cell] + letter
                queue.append(neighbor)
    return paths


def select_nearest_solution(paths, goals):
    return next(((len(path), path) for cell, path in paths.items() if cell in goals), None)


def list_move_codes(order, moves):
    return order + "1379" if moves == 8 else order


def generate_all_mazes(height, width):
    for walls in product((0, 1), repeat=height * width):
        yield [list(walls[offset : offset + width]) for offset in range(0, len(walls), width)]


def list_border_cells(height, width, start):
    cells = product(range(height), range(width))
    return {(row, col) for row, col in cells if row in (0, height - 1) or col in (0, width - 1)} - {start}


def force_tile_kernel(monkeypatch):
    monkeypatch.setattr(engine, "_MIN_CELLS_FOR_TILE_KERNEL", 0)
    monkeypatch.setattr(engine, "_compute_max_detours", lambda maze: len(maze.cells))


@pytest.mark.parametrize(("height", "width"), SMALL_SIZES)
@pytest.mark.parametrize("kernel", ["cells", "tiles"])
def test_solve_matches_brute_force_on_all_small_mazes(height, width, kernel, monkeypatch):
    if kernel == "tiles":
        force_tile_kernel(monkeypatch)
    random = Random(0)
    cells = list(product(range(height), range(width)))
    pairs = list(product(cells, cells))
    for rows in generate_all_mazes(height, width):
        maze = Maze(rows)
        for start, goal in pairs if len(cells) <= 9 else random.sample(pairs, 6):
            order = random.choice(ORDERS)
            assert grader.solve(maze, start, goal, order) == solve_by_brute_force(rows, start, [goal], order)


@pytest.mark.parametrize(("height", "width"), SMALL_SIZES)
@pytest.mark.parametrize("moves", [4, 8])
def test_solve_matches_brute_force_on_all_small_mazes_with_multiple_and_border_goals(height, width, moves):
    random = Random(0)
    cells = list(product(range(height), range(width)))
    for rows in generate_all_mazes(height, width):
        maze = Maze(rows)
        for start in cells if len(cells) <= 9 else random.sample(cells, 1):
            order = random.choice(ORDERS)
            move_codes = list_move_codes(order, moves)
            goals = random.choices(cells, k=random.randint(1, 3))
            border = list_border_cells(height, width, start)
            assert grader.solve(maze, start, goals, order, moves) == solve_by_brute_force(
                rows, start, goals, move_codes
            )
            assert grader.solve(maze, start, "border", order, moves) == solve_by_brute_force(
                rows, start, border, move_codes
            )


def load_interpreted_kernel(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / f"grader/mazes/search/{name}.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


@pytest.fixture(params=["compiled", "interpreted"])
def maze_count(request, monkeypatch):
    """Select the compiled or interpreted kernels, and return the number of mazes to test with them."""
    if request.param == "compiled":
        assert engine.IS_COMPILED
        return 60
    for name in ("cell_kernel", "tile_kernel"):
        monkeypatch.setattr(engine, name, load_interpreted_kernel(name))
    return 8


def generate_random_queries(family, count):
    random = Random(family)
    for _ in range(count):
        maze = GENERATOR_BY_FAMILY[family](random.randint(1, 61), random.randint(1, 61), random)
        cells = [cell for cell in product(range(maze.rows), range(maze.cols)) if maze.is_open(cell)]
        yield maze, random.choice(cells), random.choices(cells, k=6), random.choice(ORDERS)


@pytest.mark.parametrize("kernel", ["default", "tiles"])
@pytest.mark.parametrize("family", GENERATOR_BY_FAMILY)
def test_solve_matches_reference_bfs_on_generated_mazes(family, kernel, maze_count, monkeypatch):
    if kernel == "tiles":
        force_tile_kernel(monkeypatch)
    for maze, start, goals, order in generate_random_queries(family, maze_count):
        paths = compute_reference_paths(maze, start, order)
        for goal in goals:
            assert grader.solve(maze, start, goal, order) == select_nearest_solution(paths, [goal])


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("family", GENERATOR_BY_FAMILY)
def test_solve_and_distances_match_reference_bfs_for_all_goal_and_move_rules(family, moves, maze_count):
    for maze, start, goals, order in generate_random_queries(family, maze_count):
        paths = compute_reference_paths(maze, start, list_move_codes(order, moves))
        border = list_border_cells(maze.rows, maze.cols, start)
        assert grader.solve(maze, start, goals[0], order, moves) == select_nearest_solution(paths, goals[:1])
        assert grader.solve(maze, start, goals, order, moves) == select_nearest_solution(paths, goals)
        assert grader.solve(maze, start, "border", order, moves) == select_nearest_solution(paths, border)
        assert grader.distances(maze, start, moves=moves) == [
            [len(paths[row, col]) if (row, col) in paths else -1 for col in range(maze.cols)]
            for row in range(maze.rows)
        ]


@pytest.mark.usefixtures("maze_count")
def test_cost_map_with_multiple_sources_measures_from_nearest_source():
    maze = GENERATOR_BY_FAMILY["open"](90, 90, None)
    graph = MazeGraph(maze, Rules(moves=8), (45, 45), ())
    cost_map = engine.compute_cost_map(graph, engine.find_border_goals(maze, graph.start))
    assert cost_map.tolist() == [min(row, col, 89 - row, 89 - col) for row in range(90) for col in range(90)]


def test_solve_with_eight_moves_passes_diagonally_between_two_walls():
    assert grader.solve(Maze.parse("01\n10"), moves=8).route == [(0, 0), (1, 1)]


def test_solution_route_matches_path_moves():
    maze = GENERATOR_BY_FAMILY["braided"](21, 21, Random(0))
    solution = grader.solve(maze, (2, 4), moves=8)
    steps = [
        (row - previous_row, col - previous_col)
        for (previous_row, previous_col), (row, col) in pairwise(solution.route)
    ]
    assert (solution.route[0], steps) == ((2, 4), [DELTA_BY_MOVE[code] for code in solution.path])


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda solution: pickle.loads(pickle.dumps(solution))])
def test_solution_keeps_tuple_equality_and_route_when_copied(clone):
    distance, path = solution = clone(grader.solve(Maze.parse("000"), (0, 1)))
    assert (distance, path) == solution == (1, "R")
    assert solution.route == [(0, 1), (0, 2)]


@pytest.mark.parametrize("goal", [[0, 2], np.array([0, 2]), [(0, 2)], [[0, 3], [0, 2]], {(0, 2)}, np.array([[0, 2]])])
def test_solve_accepts_cell_or_cell_collection_as_goal(goal):
    assert grader.solve(Maze.parse("0000"), goal=goal) == (2, "RR")


def test_solve_with_border_goal_excludes_start():
    assert grader.solve(Maze.parse("01"), goal="border") is None


def test_solve_without_goal_uses_all_goal_markers():
    assert grader.solve(Maze.parse("G..S.G", goals="several")) == (2, "RR")


@pytest.mark.parametrize("goal", ["edge", b"border", [(0, 0), (0, 9)], [(0, 0), 1], [["a", "b"]], [None], object()])
def test_solve_rejects_invalid_goal(goal):
    with pytest.raises(GraderError):
        grader.solve(Maze.parse("00"), goal=goal)


@pytest.mark.parametrize("moves", [0, 6, "8", None, 8.5, [8], np.array([4, 8])])
@pytest.mark.parametrize("function", [grader.solve, grader.distances])
def test_solve_and_distances_reject_invalid_moves(function, moves):
    with pytest.raises(GraderError, match="`moves`"):
        function(Maze.parse("00"), moves=moves)


@pytest.mark.parametrize("family", ["open", "perfect", "braided", "corridor"])
def test_generators_connect_corners_at_every_size(family):
    assert all(grader.solve(GENERATOR_BY_FAMILY[family](*size, Random(1))) for size in product(range(1, 10), repeat=2))


def test_solve_returns_truthy_empty_path_when_start_is_goal():
    solution = grader.solve(Maze.parse("0"))
    assert solution and (solution.distance, solution.path) == (0, "")


def test_solve_without_endpoints_uses_markers():
    assert grader.solve(Maze.parse("G#S\n...")) == (4, "DLLU")


@pytest.mark.parametrize("cell", [(-1, 0), (0, 3), (2, 0), (2**70, 0), (0.5, 0), (0,), "ab", 3])
def test_solve_and_distances_reject_invalid_endpoints(cell):
    maze = Maze.parse("000\n000")
    for call in (
        lambda: grader.solve(maze, cell),
        lambda: grader.solve(maze, None, cell),
        lambda: grader.distances(maze, cell),
    ):
        with pytest.raises(GraderError):
            call()


@pytest.mark.parametrize("order", ["", "DLR", "DDLR", "DLRUU", "dlr\u00fc", None, ["D"]])
def test_solve_rejects_invalid_order(order):
    with pytest.raises(GraderError):
        grader.solve(Maze.parse("00"), order=order)


def test_solve_uses_new_cells_of_reinitialized_maze():
    maze = Maze.parse("000\n000")
    assert grader.solve(maze).distance == 3
    maze.__init__(["0" * 100] * 100)
    assert grader.solve(maze).distance == 198


def test_solve_rejects_maze_whose_size_was_overwritten():
    maze = Maze(["0" * 100] * 100)
    assert grader.solve(maze).distance == 198
    object.__setattr__(maze, "rows", 1000)
    with pytest.raises(GraderError, match="do not match its size"):
        grader.solve(maze)
