"""The maze size that contestants may learn, in the statement and in their feedback."""

from collections.abc import Iterable
from itertools import count

from grader.suites.contest import JudgedCase


def compute_public_size_bound(cases: Iterable[JudgedCase]) -> int:
    """Return the first of 10, 20, 50, 100 and so on that covers the rows and the columns of every maze in `cases`."""
    sides = (max(problem.maze.rows, problem.maze.cols) for case in cases for problem in case.problems)
    max_side = max(sides, default=0)
    bounds: Iterable[int] = (step * 10**power for power in count(1) for step in (1, 2, 5))
    return next(bound for bound in bounds if bound >= max_side)
