"""The execution of one counterexample search: in a worker, or as a replay of known outcomes."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.answers.verdict import Verdict
from grader.build.builder import build_source
from grader.build.environment import JudgeEnvironment
from grader.diagnosis.counterexample_search import (
    LIMIT_EXCEEDED_VERDICTS,
    MAX_COUNTEREXAMPLE_RUNS,
    find_counterexample,
    select_distinguishing_probes,
    select_supporting_probes,
)
from grader.generation.shrinking import FailingProblem, build_probe_batch
from grader.grading.grader import open_program_grader
from grader.grading.outcome import Outcome
from grader.grading.testcases.maze import MazeTestCase
from grader.languages.base import Source
from grader.mazes.costs import CellCosts
from grader.protocols.model import IOProtocol
from grader.runners.judge.cache_keys import BatchKeyFactory
from grader.suites.settings import Limits
from grader.suites.testfiles.stored_file import StoredFile

_MAX_CELLS_FOR_EARLY_TIMEOUT = 1000  # a timeout under a reduced limit proves nothing on a larger maze

type MazeKey = tuple[bytes, int, CellCosts | None]  # (cells, column count, costs)
type _GradeFunction = Callable[[bytes, MazeTestCase], Outcome]  # takes the batch key and the test case


class SearchTask(Struct, frozen=True):
    """The search for one submission."""

    submission: str
    protocol: IOProtocol
    limits: Limits
    has_reduced_time_limit: bool  # `limits.time` is lower than the suite's time limit
    large_side: int | None  # of the last probes, if the submission fails only large cases
    extra_files: dict[str, StoredFile]  # by path in the working directory
    proven_pattern: str | None  # the bug pattern that the graded cases prove without further evidence
    known_outcomes: dict[bytes, Outcome] = {}  # by batch key

    def create_test_case(self, probe: Problem) -> MazeTestCase:
        return MazeTestCase(self.protocol, build_probe_batch(self.protocol, probe), extra_files=self.extra_files)

    def is_inconclusive(self, run: FailingProblem[Outcome]) -> bool:
        is_early_timeout = self.has_reduced_time_limit and run.result.verdict == Verdict.TLE
        return run.result.needs_rerun or (
            is_early_timeout and len(run.problem.maze.cells) > _MAX_CELLS_FOR_EARLY_TIMEOUT
        )


class SearchResult(Struct, frozen=True):
    """The executions of a search by batch key, and the counterexample if one was found."""

    runs: dict[bytes, FailingProblem[Outcome]]
    counterexample: FailingProblem[Outcome] | None


class _InconclusiveRunError(Exception):
    """An execution's outcome is too unreliable for the search to continue."""


class _UnknownOutcomeError(Exception):
    """A replayed search needs an outcome that is not known."""


def get_maze_key(problem: Problem) -> MazeKey:
    return problem.maze.cells, problem.maze.cols, problem.maze.costs


def run_search(
    environment: JudgeEnvironment, source: Source, hidden_mazes: frozenset[MazeKey], task: SearchTask
) -> SearchResult:
    """Build `source` and search for a counterexample, running the program where the outcome is not known."""
    if (build := build_source(environment, source)).error:
        return SearchResult({}, None)
    with open_program_grader(
        environment, source.language, build, task.limits, expected_run_count=MAX_COUNTEREXAMPLE_RUNS
    ) as program_grader:
        return _search_counterexample(
            hidden_mazes, task, lambda key, test_case: task.known_outcomes.get(key) or program_grader.grade(test_case)
        )


def replay_search(
    hidden_mazes: frozenset[MazeKey], task: SearchTask, cached_outcomes: Mapping[bytes, Outcome]
) -> SearchResult | SearchTask:
    """Return the result of `task` if it needs no execution, or else `task` with the `cached_outcomes` that it used."""
    known_outcomes = dict(task.known_outcomes)

    def get_known_outcome(key: bytes, test_case: MazeTestCase) -> Outcome:
        if (outcome := known_outcomes.get(key) or cached_outcomes.get(key)) is None:
            raise _UnknownOutcomeError
        known_outcomes[key] = outcome
        return outcome

    try:
        return _search_counterexample(hidden_mazes, task, get_known_outcome)
    except _UnknownOutcomeError:
        return replace(task, known_outcomes=known_outcomes)


def _search_counterexample(
    hidden_mazes: frozenset[MazeKey], task: SearchTask, grade_batch: _GradeFunction
) -> SearchResult:
    runs: dict[bytes, FailingProblem[Outcome]] = {}
    key_factory = BatchKeyFactory()

    def grade_problem(problem: Problem) -> Outcome:
        test_case = task.create_test_case(problem)
        key = key_factory.compute_key(test_case, task.limits)
        outcome = runs[key].result if key in runs else grade_batch(key, test_case)
        runs[key] = FailingProblem(problem, outcome)
        if not task.is_inconclusive(runs[key]):
            return outcome
        if outcome.verdict == Verdict.TLE and not task.has_reduced_time_limit:
            return Outcome(Verdict.AC)  # borderline timeout; a larger maze will be conclusive
        raise _InconclusiveRunError

    counterexample = None
    with suppress(_InconclusiveRunError):
        counterexample = find_counterexample(
            task.protocol, grade_problem, lambda problem: get_maze_key(problem) in hidden_mazes, task.large_side
        )
        if counterexample and counterexample.result.verdict not in LIMIT_EXCEEDED_VERDICTS:
            matched_patterns = counterexample.result.matching_bugs
            probes = select_distinguishing_probes(task.protocol, matched_patterns)
            if task.proven_pattern not in matched_patterns:
                probes += select_supporting_probes(task.protocol)
            for probe in probes:
                grade_problem(probe)
    return SearchResult(runs, counterexample)
