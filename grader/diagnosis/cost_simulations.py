"""Simulations of searches that find legal but suboptimal paths.

Programs with the same bug break ties differently, so each simulation returns the ranges of the path costs that they
can find, in the units of `MazeGraph`. It returns None if the maze is too large. The problem must have a solution.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from heapq import heappop, heappush
from itertools import count, product

from grader.answers.problem import Problem
from grader.diagnosis.simulations import is_small_enough_to_simulate
from grader.mazes.graph import MazeGraph
from grader.mazes.grid import Cell
from grader.mazes.search import engine

type CostRange = tuple[int, int]  # inclusive
type Heuristic = Callable[[int, int], int]  # the estimated distance for a row offset and a column offset
type _TieBreak = Callable[[int, int], int]  # the secondary priority, given the cost so far and the insertion index

# Remaining ties go to the smallest cell.
_TIE_BREAKS: tuple[_TieBreak, ...] = (
    lambda cost, index: 0,
    lambda cost, index: cost,
    lambda cost, index: -cost,
    lambda cost, index: index,
)


class _Closing(Enum):
    """When a search stops updating the cost of a cell."""

    WHEN_ENQUEUED = auto()
    WHEN_DEQUEUED = auto()
    NEVER = auto()


def predict_bfs_costs(problem: Problem) -> list[CostRange] | None:
    """Return the cost range of the paths with the fewest moves, one of which a BFS finds."""
    if not is_small_enough_to_simulate(problem):
        return None
    graph = problem.graph
    frontier, visited = {graph.start: (graph.start_cost, graph.start_cost)}, {graph.start}
    while not (goal_ranges := [cost_range for cell, cost_range in frontier.items() if graph.is_goal(cell)]):
        next_level: dict[Cell, CostRange] = {}
        for cell, (min_cost, max_cost) in frontier.items():
            for _, neighbor, move_cost in graph.iter_transitions(cell):
                if neighbor not in visited:
                    low, high = min_cost + move_cost, max_cost + move_cost
                    previous_low, previous_high = next_level.get(neighbor, (low, high))
                    next_level[neighbor] = min(low, previous_low), max(high, previous_high)
        frontier = next_level
        visited.update(next_level)
    return goal_ranges


def predict_first_enqueued_costs(problem: Problem) -> list[CostRange]:
    """Return the costs at which Dijkstra's algorithm can first enqueue a goal: from its cheapest predecessors."""
    graph, maze = problem.graph, problem.maze
    if graph.is_goal(graph.start):
        return [(graph.start_cost, graph.start_cost)]
    cost_map = engine.compute_cost_map(graph, [graph.start])
    final_moves = [
        (cost, move_cost)
        for cell in filter(maze.is_open, graph.find_origins(graph.goals))
        if (cost := cost_map[cell[0] * maze.cols + cell[1]]) >= 0
        for _, neighbor, move_cost in graph.iter_transitions(cell)
        if graph.is_goal(neighbor)
    ]
    min_cost = min(final_moves)[0]
    totals = {graph.start_cost + cost + move_cost for cost, move_cost in final_moves if cost == min_cost}
    return [(total, total) for total in totals]


def predict_a_star_costs(heuristic: Heuristic, problem: Problem) -> Iterator[CostRange] | None:
    """Return the costs that common implementations of A* find with `heuristic`. The problem must have one goal."""
    return _predict_best_first_costs(problem, heuristic, (_Closing.WHEN_DEQUEUED, _Closing.NEVER))


def predict_unrelaxed_costs(problem: Problem) -> Iterator[CostRange] | None:
    """Return the costs that Dijkstra's algorithm finds if it marks a cell as visited when it is enqueued."""
    return _predict_best_first_costs(problem, lambda rows, cols: 0, (_Closing.WHEN_ENQUEUED,))


def _predict_best_first_costs(
    problem: Problem, heuristic: Heuristic, closings: tuple[_Closing, ...]
) -> Iterator[CostRange] | None:
    """Return the cost for each tie-break and each of `closings`. Each search runs only when its cost is needed."""
    if not is_small_enough_to_simulate(problem):
        return None
    graph = problem.graph
    costs = (_search_best_first(graph, heuristic, *variant) for variant in product(_TIE_BREAKS, closings))
    return ((cost, cost) for cost in costs)


def _search_best_first(graph: MazeGraph, heuristic: Heuristic, tie_break: _TieBreak, closing: _Closing) -> int:
    """Return the cost at which a goal is dequeued. `heuristic` gets the offsets from the first goal."""
    (goal_row, goal_col), scale = graph.goals[0], graph.scale
    best_costs, closed_cells = {graph.start: 0}, set()
    queue, indexes = [(0, 0, graph.start, 0)], count()
    while True:
        _, _, cell, cost = heappop(queue)
        if graph.is_goal(cell):
            return graph.start_cost + cost
        if cost > best_costs[cell]:
            continue
        if closing is _Closing.WHEN_DEQUEUED:
            closed_cells.add(cell)
        for _, neighbor, move_cost in graph.iter_transitions(cell):
            new_cost = cost + move_cost
            if neighbor not in closed_cells and new_cost < best_costs.get(neighbor, new_cost + 1):
                best_costs[neighbor] = new_cost
                if closing is _Closing.WHEN_ENQUEUED:
                    closed_cells.add(neighbor)
                priority = new_cost + scale * heuristic(neighbor[0] - goal_row, neighbor[1] - goal_col)
                heappush(queue, (priority, tie_break(new_cost, next(indexes)), neighbor, new_cost))
