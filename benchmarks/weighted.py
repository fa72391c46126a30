"""`grader.solve` with costs against C++, pyastar2d, tcod and SciPy. Each gets its own input form and returns a route.

The octile rows need the Moving AI files in $GRADER_REFERENCE_DATA/movingai. Our times include the preparation.
"""

import ctypes
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random
from statistics import geometric_mean

import numpy as np
import pyastar2d
import tcod.path
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from timing import BENCHMARK_DIRECTORY, print_row, run_timed, time_call
from workloads import generate_solvable_maze

import grader
from grader.mazes.search.weighted import prepare_grid

REPEAT_COUNT = 3
STRAIGHT_OFFSETS = [(1, 0), (0, -1), (0, 1), (-1, 0)]
DIAGONAL_OFFSETS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def draw_uniform_costs(max_cost):
    return lambda random, side: random.integers(1, max_cost + 1, (side, side))


def draw_mud(random, side):
    return np.where(random.random((side, side)) < 0.05, 5, 1)


def draw_patches(random, side):
    return random.choice([1, 1, 1, 3, 5], (side // 25 + 1,) * 2).repeat(25, 0).repeat(25, 1)[:side, :side]


def draw_log_uniform_costs(random, side):
    return 10 ** random.uniform(0, 6, (side, side))


# The name of the costs, their generator, the maze family, and the costs of a straight and a diagonal move (0 for none).
WORKLOADS = [
    *(("1 to 9", draw_uniform_costs(9), family, 1, 0) for family in ("open", "random", "perfect", "corridor")),
    ("1 to 100,000", draw_uniform_costs(100_000), "open", 1, 0),
    ("1 to 9", draw_uniform_costs(9), "random", 2, 3),
]
TERRAIN_WORKLOADS = [
    ("1 to 9", draw_uniform_costs(9), "braided", 1, 0),
    ("1, and 5 in 5% of the cells", draw_mud, "open", 1, 0),
    ("1, 3 and 5 in patches", draw_patches, "open", 1, 0),
    ("1 to 10⁶, log-uniform", draw_log_uniform_costs, "open", 1, 0),
]
MEMORY_SCRIPT = """
import sys, numpy, grader, psutil
from pathlib import Path
from grader.mazes.search.arguments import parse_cell_costs
side, max_cost, moves = map(int, sys.argv[1:])
maze = grader.Maze(numpy.zeros((side, side), bool))
maze = maze.with_costs(parse_cell_costs(maze, numpy.random.default_rng(0).integers(1, max_cost + 1, (side, side))))
grader.solve(["00"], costs=[[1, 2]])  # load the kernels
initial_size = psutil.Process().memory_info().rss - len(maze.cells) - len(maze.costs.data)
Path("/proc/self/clear_refs").write_text("5")  # reset the peak
grader.solve(maze, moves=moves)
print((int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 - initial_size) / side**2)
"""


def run_benchmarks():
    run_timed(
        "g++", "-O2", "-shared", "-fPIC", BENCHMARK_DIRECTORY / "textbook_weighted.cpp", "-o", "textbook_weighted.so"
    )
    textbook = ctypes.CDLL("./textbook_weighted.so")
    textbook.run_dijkstra.restype, textbook.run_octile_astar.restype = ctypes.c_int64, ctypes.c_double
    ratios = [compare_costs(textbook, side, 0, *workload) for side in (501, 2001) for workload in WORKLOADS]
    print_row("Geometric mean of the rows above", f"{geometric_mean(ratios):.1f}x")
    for workload in TERRAIN_WORKLOADS:
        for margin in (0, 300):
            compare_costs(textbook, 1001, margin, *workload)
    for max_cost, moves in (9, 4), (100_000, 8), (10**12, 4):
        output = subprocess.check_output([sys.executable, "-c", MEMORY_SCRIPT, "3001", str(max_cost), str(moves)])
        print_row(f"Memory, costs 1 to {max_cost:,}, {moves} moves, 3001 square", f"{float(output):.1f} bytes a cell")
    if directory := os.environ.get("GRADER_REFERENCE_DATA"):
        for path in sorted(Path(directory).glob("movingai/*.scen")):
            compare_octile(textbook, path)


def compare_costs(textbook, side, margin, cost_name, draw_costs, family, straight_cost, diagonal_cost):
    """Time a search between the two cells of the diagonal that are `margin` rows from its ends."""
    maze = generate_solvable_maze(family, side, side, Random(side))
    cells = maze.cells
    walls = np.frombuffer(cells, np.uint8).reshape(side, side)
    costs = draw_costs(np.random.default_rng(side), side).astype(np.uint32)
    moves = [(*offset, straight_cost) for offset in STRAIGHT_OFFSETS]
    moves += [(*offset, diagonal_cost) for offset in DIAGONAL_OFFSETS if diagonal_cost]
    packed_costs = costs.astype(np.uint8) if costs.max() < 256 else costs
    start, goal, route = (margin, margin), (side - 1 - margin,) * 2, ctypes.create_string_buffer(side * side)
    indexes = start[0] * (side + 1), goal[0] * (side + 1)

    def find_route():
        prepare_grid.cache_clear()
        return grader.solve(maze, start, goal, moves=moves, costs=packed_costs)

    arguments = cells, costs.tobytes(), side, side, *indexes, straight_cost, diagonal_cost, route
    tcod_costs = np.where(walls, 0, costs).astype(np.int32)
    peers = {
        "C++": partial(textbook.run_dijkstra, *arguments),
        "tcod": partial(solve_with_tcod, tcod_costs, start, goal, straight_cost, diagonal_cost),
        "SciPy": partial(solve_with_scipy, walls, costs, moves, *indexes),
    }
    expected = find_route().distance
    peer_times = {name: time_peer(call, expected) for name, call in peers.items()}
    # pyastar2d has no move costs, and its float32 sums are inexact, so only its time is used.
    if not diagonal_cost:
        weights = np.where(walls, np.inf, costs).astype(np.float32)
        peer_times["pyastar2d"] = time_call(REPEAT_COUNT, partial(pyastar2d.astar_path, weights, start, goal))
    fastest, elapsed = min(peer_times, key=peer_times.get), time_call(REPEAT_COUNT, find_route)
    name = f"Costs {cost_name}, {len(moves)} moves, {family}, {side} square{', inner endpoints' if margin else ''}"
    print_row(name, elapsed, fastest, peer_times[fastest])
    return peer_times[fastest] / elapsed


def time_peer(call, expected_cost):
    costs = []
    elapsed = time_call(REPEAT_COUNT, lambda: costs.append(call()))
    assert costs == [expected_cost] * REPEAT_COUNT
    return elapsed


def solve_with_tcod(costs, start, goal, straight_cost, diagonal_cost):
    finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=costs, cardinal=straight_cost, diagonal=diagonal_cost))
    finder.add_root(start)
    finder.path_to(goal)
    return finder.distance[goal]


def solve_with_scipy(walls, costs, moves, start_index, goal_index):
    side, is_open = len(walls), np.pad(walls == 0, 1)
    edges = []
    for row_offset, col_offset, cost in moves:
        is_target_open = is_open[1 + row_offset :, 1 + col_offset :][:side, :side]
        sources = np.flatnonzero((walls == 0) & is_target_open).astype(np.int32)
        targets = sources + row_offset * side + col_offset
        edges.append((costs.ravel()[targets] * float(cost), sources, targets))
    weights, sources, targets = map(np.concatenate, zip(*edges, strict=True))
    graph = csr_array((weights, (sources, targets)), shape=(walls.size, walls.size))
    return dijkstra(graph, indices=start_index, return_predecessors=True)[0][goal_index]


def compare_octile(textbook, scenario_path):
    """Time at most 600 evenly spaced scenarios."""
    maze = grader.Maze.parse(scenario_path.with_suffix("").read_text())
    cells, rows, cols = maze.cells, maze.rows, maze.cols
    scenarios = [tuple(map(int, line.split()[4:8])) for line in scenario_path.read_text().strip().splitlines()[1:]]
    scenarios = scenarios[:: len(scenarios) // 600 + 1]
    route = ctypes.create_string_buffer(len(cells))

    def run_grader():
        prepare_grid.cache_clear()
        solve = partial(grader.solve, maze, moves=8, diagonal_cost="sqrt2", corner_cutting="never")
        return [solve((y, x), (goal_y, goal_x)).distance for x, y, goal_x, goal_y in scenarios]

    def run_astar():
        search = partial(textbook.run_octile_astar, cells, rows, cols)
        return [search(y * cols + x, goal_y * cols + goal_x, route) for x, y, goal_x, goal_y in scenarios]

    assert np.allclose(run_grader(), run_astar())
    name = f"Octile, {len(scenarios)} scenarios of {scenario_path.stem}"
    print_row(name, time_call(REPEAT_COUNT, run_grader), "A* in C++", time_call(REPEAT_COUNT, run_astar))
