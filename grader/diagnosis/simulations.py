"""Simulations of buggy programs, and predicates for the problems that expose them."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import permutations

from msgspec.structs import replace

from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.cases.model import UNREACHABLE, Answer, Case
from grader.generation.transforms import iter_cells, replace_cells
from grader.mazes.graph import MazeGraph
from grader.mazes.grid import Cell
from grader.mazes.moves import OPPOSITE_MOVE_TABLE, STRAIGHT_MOVES, encode_move
from grader.mazes.parsing.legend import OPEN
from grader.mazes.rules import GoalRule, PathRule, Rules

MOVE_ORDERS = tuple(map("".join, permutations(STRAIGHT_MOVES)))

_MAX_SIMULATED_CELLS = 2_500  # the limit for searches that are simulated in Python instead of by the engine
_MAX_COUNTED_BFS_LEVELS = 200
_MIN_NON_TRIVIAL_MOVES = 3


def is_small_enough_to_simulate(problem: Problem) -> bool:
    return len(problem.maze.cells) <= _MAX_SIMULATED_CELLS


def is_plain_bfs(rules: Rules) -> bool:
    """Return whether `rules` have four or eight moves, no costs and no corner rule."""
    return rules.move_set.is_plain and not rules.is_weighted


def has_unequal_costs(rules: Rules) -> bool:
    """Return whether two moves can differ in cost, so that a BFS is not sufficient."""
    return bool(rules.costs) or rules.move_set.has_unequal_costs


def get_solution_distance(problem: Problem) -> float:
    """Return the distance to the goal, or -1 if it is unreachable."""
    return problem.solution.distance if problem.solution else -1


def get_move_count(problem: Problem) -> int:
    """Return the number of moves in the reference path, or -1 if the goal is unreachable."""
    return problem.solution.move_count if problem.solution else -1


def is_trivial(problem: Problem) -> bool:
    """Return whether the answer can be guessed: the goal is unreachable or very close to the start."""
    return get_move_count(problem) < _MIN_NON_TRIVIAL_MOVES


def compute_off_by_one_shift(base: int) -> int:
    """Return the offset that converts `base`-based coordinates to the other convention (0-based or 1-based)."""
    return -1 if base else 1


def shift_coordinates(sign: int, notation: Notation, cells: Iterable[Cell]) -> tuple[Cell, ...]:
    """Return the cells whose coordinates are those of `cells` plus `sign` times the off-by-one shift."""
    shift = sign * compute_off_by_one_shift(notation.base)
    return notation.decode_cells((first + shift, second + shift) for first, second in map(notation.encode_cell, cells))


def swap_coordinates(notation: Notation, cells: Iterable[Cell]) -> tuple[Cell, ...]:
    return notation.decode_cells(notation.encode_cell(cell)[::-1] for cell in cells)


def flip_rows(notation: Notation, cells: Iterable[Cell]) -> tuple[Cell, ...]:
    """Return `cells` mirrored vertically. `notation` must number the rows from the bottom."""
    return tuple((notation.encode_row(row) - notation.base, col) for row, col in cells)


def replace_rules(problem: Problem, **rules: object) -> Problem:
    """Return `problem` solved again with the given fields of its `Rules` replaced."""
    return Problem.from_case(Case(problem.maze, problem.start, problem.goals), replace(problem.rules, **rules))


def replace_endpoints(problem: Problem, start: Cell, *goals: Cell) -> Problem | None:
    """Return `problem` with `start` and `goals`, or None if one is not open. Border goals may be omitted."""
    if not all(map(problem.maze.is_open, (start, *goals))):
        return None
    rules = replace(problem.rules, goals=GoalRule.SEVERAL) if goals else problem.rules
    new_problem = Problem.from_case(Case(problem.maze, start, goals), rules)
    return problem if (new_problem.start, new_problem.goals) == (problem.start, problem.goals) else new_problem


def swap_endpoint_coordinates(problem: Problem) -> Problem | None:
    return replace_endpoints(problem, *((col, row) for row, col in (problem.start, *problem.explicit_goals)))


def remove_walls(problem: Problem, *cells: Cell) -> Problem:
    if all(map(problem.maze.is_open, cells)):
        return problem
    return Problem.from_case(
        Case(replace_cells(problem.maze, cells, OPEN), problem.start, problem.goals), problem.rules
    )


def solve_with_move_order(order: str, problem: Problem) -> Answer:
    return replace_rules(problem, order=order).get_expected_answer()


def list_extreme_answers(problem: Problem) -> list[Answer]:
    """Return the expected answer and, if any path is accepted, the answer for the reversed move order."""
    if not problem.rules.is_any_path_accepted:
        return [problem.get_expected_answer()]
    return [problem.get_expected_answer(), solve_with_move_order(problem.rules.order[::-1], problem)]


def list_bfs_answers(problem: Problem) -> list[Answer]:
    """Return the accepted answers that a BFS can produce, one for each allowed move order."""
    return (
        [solve_with_move_order(order, problem) for order in MOVE_ORDERS]
        if problem.rules.is_any_path_accepted
        else [problem.get_expected_answer()]
    )


def solve_from_goal(problem: Problem) -> Answer:
    """Return the answer of a BFS that runs from the goal to the start and then inverts its path."""
    reversed_problem = replace_endpoints(problem, problem.goal, problem.start)
    return invert_path((reversed_problem or problem).get_expected_answer())


def invert_path(answer: Answer) -> Answer:
    return replace(answer, path=answer.path and answer.path[::-1].translate(OPPOSITE_MOVE_TABLE))


def solve_without_moves(excluded_moves: str, problem: Problem) -> Answer:
    """Return the answer of a correct search that never makes `excluded_moves`."""
    if problem.solution is None or set(excluded_moves).isdisjoint(problem.solution.path):
        return problem.get_expected_answer()
    moves = tuple(move for move in problem.rules.move_set.listed_moves if encode_move(*move[:2]) not in excluded_moves)
    return replace_rules(problem, moves=moves).get_expected_answer() if moves else UNREACHABLE


def requires_any_move(moves: str, problem: Problem) -> bool:
    """Return whether every accepted path contains at least one of `moves`."""
    if problem.solution is None:
        return False
    if (distance := solve_without_moves(moves, problem).distance) is None:
        return True
    is_optimal = problem.graph.is_same_distance(distance, problem.solution.distance)
    return problem.rules.paths != PathRule.VALID and not is_optimal


def solve_depth_first(problem: Problem) -> Answer | None:
    """Return the first path that a depth-first search finds, or None if the maze is too large to simulate."""
    if problem.solution is None:
        return problem.get_expected_answer()
    if not is_small_enough_to_simulate(problem):
        return None
    visited: set[Cell] = set()
    stack, graph = [(problem.start, "")], problem.graph
    while True:
        cell, path = stack.pop()
        if graph.is_goal(cell):
            return _make_path_answer(graph, path)
        if cell not in visited:
            visited.add(cell)
            stack += reversed([(neighbor, path + move) for move, neighbor, _ in graph.iter_transitions(cell)])


def solve_with_overwritten_parents(problem: Problem) -> Answer | None:
    """Return the answer of a BFS that marks cells when dequeued, or None if the maze is too large to simulate."""
    if problem.solution is None:
        return problem.get_expected_answer()
    if not is_small_enough_to_simulate(problem):
        return None
    previous_level: dict[Cell, str] = {}
    frontier, graph = {problem.start: ""}, problem.graph
    for _ in range(problem.solution.move_count):
        next_level = {
            neighbor: path + move
            for cell, path in frontier.items()
            for move, neighbor, _ in graph.iter_transitions(cell)
            if neighbor not in previous_level
        }
        previous_level, frontier = frontier, next_level
    return _make_path_answer(graph, next(path for cell, path in frontier.items() if graph.is_goal(cell)))


def solve_with_unvisited_start(problem: Problem) -> Answer:
    """Return the answer of a BFS that does not mark its start as visited, and so finds it again as a border exit."""
    graph = problem.graph
    first_move = next((move for move, _, _ in graph.iter_transitions(problem.start)), None)
    if first_move and problem.maze.is_on_border(problem.start) and get_move_count(problem) not in (1, 2):
        return _make_path_answer(graph, first_move + first_move.translate(OPPOSITE_MOVE_TABLE))
    return problem.get_expected_answer()


def reaches_route_count(min_route_count: int, problem: Problem) -> bool:
    """Return whether one BFS level has `min_route_count` queue entries if a cell is enqueued once per shortest route.

    Only the first `_MAX_COUNTED_BFS_LEVELS` levels are counted.
    """
    graph, frontier, visited = problem.graph, Counter([problem.start]), {problem.start}
    level_count = problem.solution.move_count if problem.solution else _MAX_COUNTED_BFS_LEVELS
    for _ in range(min(level_count, _MAX_COUNTED_BFS_LEVELS)):
        next_level: Counter[Cell] = Counter()
        for cell, route_count in frontier.items():
            for _, neighbor, _ in graph.iter_transitions(cell):
                if neighbor not in visited:
                    next_level[neighbor] += route_count
        frontier = next_level
        visited.update(next_level)
        if frontier.total() >= min_route_count:
            return True
    return False


def reaches_enqueue_count(min_enqueue_count: int, problem: Problem) -> bool:
    """Return whether a BFS that marks cells when dequeued, and skips no duplicate, enqueues `min_enqueue_count`."""
    graph = problem.graph
    list_neighbors = cache(lambda cell: [neighbor for _, neighbor, _ in graph.iter_transitions(cell)])
    queue, visited, goals = [problem.start], set(), set(problem.goals)
    for cell in queue:
        if cell in goals or len(queue) >= min_enqueue_count:
            break
        visited.add(cell)
        queue += [neighbor for neighbor in list_neighbors(cell) if neighbor not in visited]
    return len(queue) >= min_enqueue_count


def count_cycles(problem: Problem) -> int:
    """Return the number of independent cycles among the cells reachable from the start, ignoring edge directions."""
    graph, queue, visited, edges = problem.graph, [problem.start], {problem.start}, set()
    for cell in queue:
        for _, neighbor, _ in graph.iter_transitions(cell):
            edges.add(frozenset((cell, neighbor)))
            if neighbor not in visited:
                visited.add(neighbor)
                queue.append(neighbor)
    return len(edges) - len(visited) + 1


def has_branch_on_path(problem: Problem) -> bool:
    """Return whether a BFS visits a cell outside the path before it reaches the goal."""
    if problem.solution is None:
        return False
    graph, route = problem.graph, problem.solution.route
    return any(
        sum(neighbor != previous_cell for _, neighbor, _ in graph.iter_transitions(cell)) > 1
        for previous_cell, cell in zip([None, *route], route[:-2], strict=False)
    )


def has_dead_end(problem: Problem) -> bool:
    """Return whether an open cell other than an endpoint has exactly one legal move."""
    graph, maze, endpoints = problem.graph, problem.maze, {problem.start, *problem.goals}
    cells = iter_cells(maze, OPEN)
    return any(len(list(graph.iter_transitions(cell))) == 1 for cell in cells if cell not in endpoints)


def _make_path_answer(graph: MazeGraph, path: str) -> Answer:
    return Answer(distance=graph.convert_cost_to_distance(graph.compute_path_cost(path)), path=path)
