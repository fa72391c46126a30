"""A solver's signature, and the conversion of a problem to its arguments."""

from collections.abc import Callable

from grader.answers.problem import Problem
from grader.mazes.grid import Cell

type SolverFunction = Callable[..., object]


def build_grid_argument(problem: Problem) -> list[list[int]]:
    cells, cols = problem.maze.cells, problem.maze.cols
    return [list(cells[offset : offset + cols]) for offset in range(0, len(cells), cols)]


def build_cost_arguments(problem: Problem) -> list[list[list[float]]]:
    """Return the arguments that follow the others: the cost of each cell if the suite has `costs`, otherwise none."""
    return [problem.maze.list_cost_rows()] if problem.rules.costs else []


def build_goal_argument(problem: Problem) -> Cell | list[Cell]:
    return list(problem.goals) if problem.rules.allows_multiple_goals else problem.goal
