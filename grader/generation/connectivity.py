"""Selection of endpoints that a path connects under the move set of the rules.

The maze families connect their corners with the four straight moves. Other move sets need a search.
"""

from itertools import product
from random import Random

from grader.generation.transforms import replace_cells
from grader.mazes.graph import MazeGraph
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze
from grader.mazes.moves import STRAIGHT_MOVES
from grader.mazes.parsing.legend import OPEN
from grader.mazes.rules import Rules
from grader.mazes.search import engine
from grader.mazes.search.solution import Solution

_MIN_CELLS_FOR_EARLY_EXIT = 10_000  # from this size, searching from all four corners is slow


def has_all_straight_moves(rules: Rules) -> bool:
    return set(STRAIGHT_MOVES) <= set(rules.move_set.codes)


def find_long_path(maze: Maze, rules: Rules, is_start_fixed: bool, is_goal_fixed: bool) -> Solution | None:
    """Return a path that is legal under `rules` and crosses much of `maze`, or None.

    A fixed start is the top left cell, and a fixed goal is the bottom right cell.
    """
    if has_all_straight_moves(rules):
        return _solve_corner_to_corner(maze, rules)
    move_rules = _select_move_rules(rules)
    solutions = []
    for start in [(0, 0)] if is_start_fixed else product((0, maze.rows - 1), (0, maze.cols - 1)):
        goal_index = len(maze.cells) - 1
        if not is_goal_fixed:
            costs = engine.compute_cost_map(MazeGraph(maze, move_rules, start, ()), [start]).tolist()
            goal_index = costs.index(max(costs))
        goal = divmod(goal_index, maze.cols)
        solutions.append(engine.find_shortest_path(MazeGraph(maze, move_rules, start, (goal,))))
        has_distant_goal = abs(goal[0] - start[0]) + abs(goal[1] - start[1]) > (maze.rows + maze.cols) // 2
        if has_distant_goal and len(maze.cells) >= _MIN_CELLS_FOR_EARLY_EXIT:
            break
    return max(filter(None, solutions), key=lambda solution: solution.move_count, default=None)


def choose_reachable_cell(maze: Maze, rules: Rules, start: Cell, random: Random) -> Cell:
    """Return a random cell that the open cell `start` can reach."""
    costs = engine.compute_cost_map(MazeGraph(maze, _select_move_rules(rules), start, ()), [start]).tolist()
    return divmod(random.choice([index for index, cost in enumerate(costs) if cost >= 0]), maze.cols)


def connect_corners(maze: Maze, rules: Rules, random: Random) -> Maze:
    """Return `maze` with its corners connected, if a path of down and right moves suffices under `rules`.

    Random walls often enclose a corner, so this opens both ends of a random down-and-right path, doubling the number of
    opened cells until the maze is solvable or a whole path is open.
    """
    opened_count = 2
    while opened_count < 2 * (maze.rows + maze.cols) and not _solve_corner_to_corner(maze, rules):
        is_down_by_step = random.sample((True, False), maze.rows + maze.cols - 2, counts=(maze.rows - 1, maze.cols - 1))
        route = [(0, 0)]
        for is_down in is_down_by_step:
            row, col = route[-1]
            route.append((row + 1, col) if is_down else (row, col + 1))
        maze = replace_cells(maze, route[:opened_count] + route[-opened_count:], OPEN)
        opened_count *= 2
    return maze


def _solve_corner_to_corner(maze: Maze, rules: Rules) -> Solution | None:
    return engine.find_shortest_path(MazeGraph(maze, _select_move_rules(rules), (0, 0), maze.default_goals))


def _select_move_rules(rules: Rules) -> Rules:
    """Return rules with one goal and unit costs, whose paths are legal under `rules`."""
    if has_all_straight_moves(rules):
        return Rules()
    return Rules(moves=rules.move_set.list_unit_moves(), corner_cutting=rules.corner_cutting)
