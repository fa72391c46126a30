"""Search for a problem that a program fails, and shrinking of that problem while the failure persists."""

import math
import time
import typing
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from grader.answers.problem import Problem
from grader.answers.verdict import PASSING_VERDICTS, Verdict
from grader.cases.model import Case
from grader.generation.generator import ProblemGenerator
from grader.generation.transforms import iter_cells, replace_cells, replace_costs, select_rows_and_columns
from grader.mazes.parsing.legend import OPEN, WALL
from grader.protocols.model import IOProtocol

_MAX_CELLS_TO_SIMPLIFY = 200
_MAX_CACHED_RESULTS = 20_000


class HasVerdict(typing.Protocol):
    """The result of grading one problem."""

    @property
    def verdict(self) -> Verdict: ...


class FailingProblem[Result: HasVerdict](Struct, frozen=True):
    """A problem that the program fails, with the grading result."""

    problem: Problem
    result: Result


class SearchBudget:
    """The remaining number of runs and the deadline of a search."""

    def __init__(self, *, max_runs: float = math.inf, timeout_seconds: float = math.inf) -> None:
        self.remaining_runs = max_runs
        self.deadline = time.monotonic() + timeout_seconds

    @property
    def remaining_seconds(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def is_exhausted(self) -> bool:
        return self.remaining_runs <= 0 or self.remaining_seconds < 0


class FailureSearch[Result: HasVerdict]:
    """Searches for failures of one program. `grade` runs the program, and its results are cached by problem."""

    def __init__(self, grade: Callable[[Problem], Result], generator: ProblemGenerator) -> None:
        self.grade, self.generator = grade, generator
        self.cached_results: dict[Problem, Result] = {}
        self.run_count = 0

    def grade_with_cache(self, problem: Problem, budget: SearchBudget) -> Result:
        if problem not in self.cached_results:
            if len(self.cached_results) > _MAX_CACHED_RESULTS:
                self.cached_results.clear()
            self.cached_results[problem] = self.grade(problem)
            self.run_count += 1
            budget.remaining_runs -= 1
        return self.cached_results[problem]

    def iter_failures(self, candidates: Iterable[Problem], budget: SearchBudget) -> Iterator[FailingProblem[Result]]:
        """Yield each of `candidates` that the program fails, until `budget` is exhausted."""
        for problem in candidates:
            if (result := self.grade_with_cache(problem, budget)).verdict not in PASSING_VERDICTS:
                yield FailingProblem(problem, result)
            if budget.is_exhausted:
                return

    def shrink(
        self, failure: FailingProblem[Result], budget: SearchBudget, target_cell_count: int = 0
    ) -> FailingProblem[Result]:
        """Return the simplest problem found that fails with the same verdict as `failure`.

        Shrinking stops when the maze has at most `target_cell_count` cells or `budget` is exhausted.
        """
        while len(failure.problem.maze.cells) > target_cell_count and not budget.is_exhausted:
            problems = map(self.generator.validate_case, _iter_shrink_candidates(failure.problem, self.generator))
            # Validation restores the cost of a marker, which can undo the change.
            candidates = (problem for problem in problems if problem and problem != failure.problem)
            same_verdict_failures = (
                candidate
                for candidate in self.iter_failures(candidates, budget)
                if candidate.result.verdict == failure.result.verdict
            )
            if (smaller_failure := next(same_verdict_failures, None)) is None:
                break
            failure = smaller_failure
        return failure


def build_probe_batch(protocol: IOProtocol, problem: Problem) -> list[Problem]:
    """Return the input of one run: `problem` twice if batches are allowed, to expose state leaked between mazes."""
    return [problem] * min(2, protocol.batch.size)


def _iter_shrink_candidates(problem: Problem, generator: ProblemGenerator) -> Iterator[Case]:
    """Yield subgrids of `problem`, smallest first, then variants with one goal, one wall or one cost removed."""
    maze, start, goals = problem.maze, problem.start, problem.goals
    case = Case(maze, start, goals)
    for rows, cols in _iter_subgrid_indexes(maze.rows, maze.cols):
        if generator.clamp_size(len(rows), len(cols)) == (len(rows), len(cols)):
            yield select_rows_and_columns(case, rows, cols)
    if len(problem.explicit_goals) > 1:
        yield from (
            Case(maze, start, tuple(other_goal for other_goal in goals if other_goal != goal)) for goal in goals
        )
    if maze.cells.count(WALL) <= _MAX_CELLS_TO_SIMPLIFY:
        yield from (Case(replace_cells(maze, [wall], OPEN), start, goals) for wall in iter_cells(maze, WALL))
    if maze.costs:
        base_cost = generator.cost_generator.base_cost
        cells = (divmod(index, maze.cols) for index, cost in enumerate(maze.costs.values) if cost != base_cost)
        if len(open_cells := list(filter(maze.is_open, cells))) <= _MAX_CELLS_TO_SIMPLIFY:
            yield from (Case(replace_costs(maze, [cell], base_cost), start, goals) for cell in open_cells)


def _iter_subgrid_indexes(rows: int, cols: int) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    """Yield the row indexes and column indexes of each subgrid to try."""
    span_length = max(rows, cols)
    while span_length := span_length // 2:
        yield from ((indexes, range(cols)) for indexes in _iter_indexes_without_span(rows, span_length))
        yield from ((range(rows), indexes) for indexes in _iter_indexes_without_span(cols, span_length))
        if rows == cols:  # the constraints may require a square maze
            yield from ((indexes, indexes) for indexes in _iter_indexes_without_span(rows, span_length))


def _iter_indexes_without_span(line_count: int, span_length: int) -> Iterator[list[int]]:
    """Yield `range(line_count)` with each aligned span of `span_length` indexes removed in turn."""
    if span_length < line_count:
        for span_start in range(0, line_count - span_length + 1, span_length):
            yield [*range(span_start), *range(span_start + span_length, line_count)]
