"""Plans and records the search for a counterexample: a small maze, from no hidden case, that a submission fails.

A search needs all results of its submission. They determine its limits, and they replace executions: a probe that the
submission passed as a case does not run again, and neither do the probes for a hint that the cases already prove.

Each execution in a search is cached like any other. A search is first replayed from the cache, and is sent to a worker
only after a cache miss. It changes no result; its executions only add evidence for hints.
"""

import logging
from collections.abc import Collection, Iterable, Mapping
from functools import cache

from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.answers.verdict import Verdict
from grader.diagnosis.counterexample_search import generate_probes
from grader.diagnosis.hints import FAILURE_VERDICTS
from grader.grading.outcome import Outcome
from grader.grading.testcases.base import get_file_digests
from grader.languages.base import Source
from grader.parallel.executor import TaskFailure
from grader.protocols.model import IOProtocol
from grader.protocols.writer import format_input
from grader.results.evidence import EvidenceCollector
from grader.results.failure_detail import Counterexample, create_judge_detail
from grader.results.run import Result, Run
from grader.runners.judge.cache_keys import BatchKeyFactory
from grader.runners.judge.outcome_cache import OutcomeCache
from grader.runners.judge.search_task import MazeKey, SearchResult, SearchTask, get_maze_key, replay_search
from grader.suites.contest import JudgedCase, SuiteCase
from grader.suites.settings import Limits, Suite
from grader.suites.size_bound import compute_public_size_bound
from grader.suites.testfiles.model import FileCase
from grader.suites.testfiles.stored_file import StoredFile

log = logging.getLogger("grader")

_MAX_UNTRUNCATED_CELLS = 40_000
_MIN_LARGE_MAZE_CELLS, _MAX_DOWNLOADABLE_SIDE = 2_500, 1000

# One more full timeout would double the cost of a submission that timed out once. Unless it timed out often, the
# search uses a reduced time limit, and trusts a timeout under that limit only on a very small maze.
_MIN_TIMEOUTS_FOR_FULL_LIMIT = 3
_REDUCED_LIMIT_RATIO, _MIN_TIME_LIMIT_SECONDS = 0.3, 0.4
_MAX_STARTUP_RATIO = 0.25  # of the reduced limit; a program that always takes longer gets the full limit


class CounterexampleFinder:
    """Creates the search tasks of `run`, and stores their results in it.

    `cases` must contain all cases of the suite, including unselected ones, so that no hidden maze is revealed.
    `program_keys` has the key in `outcome_cache` of each submission.
    """

    def __init__(
        self,
        run: Run,
        cases: Iterable[JudgedCase],
        program_keys: Mapping[str, str],
        outcome_cache: OutcomeCache,
        evidence_collector: EvidenceCollector,
    ) -> None:
        self._run = run
        self._cases = {case.id: case for case in cases}
        self._program_keys = program_keys
        self._outcome_cache = outcome_cache
        self._evidence_collector = evidence_collector
        self._find_probe_cases = cache(self._match_cases_to_probes)
        self._key_factory = BatchKeyFactory()
        self._extra_files = _find_shared_extra_files(self._cases.values())
        self.hidden_mazes = _collect_hidden_mazes(self._cases.values())

    def start_search(self, submission: str, source: Source, results: list[Result]) -> SearchTask | None:
        """Return the task that a worker must run, or None if there is no search or its replay has completed it."""
        if not (task := self._create_task(submission, source, results)):
            return None
        cached_outcomes = self._outcome_cache.load_outcomes(self._program_keys[submission])
        replay = replay_search(self.hidden_mazes, task, cached_outcomes)
        if isinstance(replay, SearchTask):
            return replay
        self._record_result(task, replay)
        return None

    def finish_search(self, task: SearchTask, reply: SearchResult | TaskFailure) -> None:
        if isinstance(reply, TaskFailure):
            log.warning("no counterexample for %s: %s", task.submission, reply.reason)
            return
        self._outcome_cache.save_outcomes(
            self._program_keys[task.submission],
            ((key, run.result) for key, run in reply.runs.items() if key not in task.known_outcomes),
        )
        self._record_result(task, reply)

    def _create_task(self, submission: str, source: Source, results: list[Result]) -> SearchTask | None:
        if not (failed_ids := [result.case for result in results if result.verdict in FAILURE_VERDICTS]):
            return None
        suite = self._cases[min(failed_ids)].suite
        if not suite.is_counterexample_search_enabled or self._extra_files is None:
            return None
        results = [result for result in results if result.verdict is not Verdict.SKIPPED]
        limits = _choose_search_limits(suite, results, source.language.time_multiplier)
        large_side = None
        if all(_has_large_maze(self._cases[case_id]) for case_id in failed_ids):
            large_side = min(compute_public_size_bound(self._cases.values()), _MAX_DOWNLOADABLE_SIDE)
            limits = suite.limits  # a timeout under a reduced limit proves nothing on a large maze
        proven_pattern = self._evidence_collector.find_proven_pattern(submission, suite.protocol)
        task = SearchTask(
            submission, suite.protocol, limits, limits != suite.limits, large_side, self._extra_files, proven_pattern
        )
        return replace(task, known_outcomes=self._collect_passed_probes(task, suite, results))

    def _collect_passed_probes(self, task: SearchTask, suite: Suite, results: list[Result]) -> dict[bytes, Outcome]:
        """Return the outcomes, by batch key, of the probes that passed as cases, well within the limits of `task`."""
        probe_by_case = self._find_probe_cases(suite.protocol, suite.limits)
        return {
            self._key_factory.compute_key(task.create_test_case(probe), task.limits): Outcome(Verdict.AC)
            for result in results
            if (probe := probe_by_case.get(result.case))
            and result.verdict is Verdict.AC
            and result.time <= _MAX_STARTUP_RATIO * task.limits.time
        }

    def _match_cases_to_probes(self, protocol: IOProtocol, limits: Limits) -> dict[str, Problem]:
        """Return, by case id, the problem of each case whose run has exactly the input of a probe."""
        probes = set(generate_probes(protocol))
        return {
            case.id: case.problem
            for case in self._cases.values()
            if isinstance(case, SuiteCase)
            and case.max_batch_size == 1
            and case.problem in probes
            and (case.suite.protocol, case.suite.limits) == (protocol, limits)
        }

    def _record_result(self, task: SearchTask, search_result: SearchResult) -> None:
        for key, run in search_result.runs.items():
            if not task.is_inconclusive(run):
                self._evidence_collector.add_probe(
                    task.submission, f"/{key.hex()}", task.protocol, run.problem, run.result
                )
        if failure := search_result.counterexample:
            infos = self._run.submission_infos
            infos[task.submission] = replace(
                infos[task.submission], counterexample=_create_counterexample(task, failure.problem, failure.result)
            )


def _find_shared_extra_files(cases: Collection[JudgedCase]) -> dict[str, StoredFile] | None:
    """Return the files that a probe needs in its working directory to resemble `cases`, or None if they are unknown.

    They are unknown if they differ among `cases`. Hidden files are not used, because a program can print them.
    """
    files, *other_files = (case.extra_files if isinstance(case, FileCase) else {} for case in cases)
    digests = get_file_digests(files)
    if any(get_file_digests(other) != digests for other in other_files):
        return None
    return None if files and all(case.suite.is_hidden for case in cases) else files


def _has_large_maze(case: JudgedCase) -> bool:
    return any(len(problem.maze.cells) >= _MIN_LARGE_MAZE_CELLS for problem in case.problems)


def _choose_search_limits(suite: Suite, results: list[Result], time_multiplier: float) -> Limits:
    reduced_limit = max(_REDUCED_LIMIT_RATIO * suite.limits.time, _MIN_TIME_LIMIT_SECONDS)
    timeout_count = sum(result.verdict == Verdict.TLE for result in results) / suite.protocol.batch.size
    has_slow_startup = min(result.time for result in results) > _MAX_STARTUP_RATIO * reduced_limit * time_multiplier
    if timeout_count >= _MIN_TIMEOUTS_FOR_FULL_LIMIT or has_slow_startup:
        return suite.limits
    return replace(suite.limits, time=min(reduced_limit, suite.limits.time))


def _collect_hidden_mazes(cases: Collection[JudgedCase]) -> frozenset[MazeKey]:
    """Return the mazes that occur only in hidden cases. Endpoints are ignored: changing them does not hide a maze."""
    hidden_mazes = frozenset(
        get_maze_key(problem) for case in cases if case.suite.is_hidden for problem in case.problems
    )
    visible_mazes = (get_maze_key(problem) for case in cases if not case.suite.is_hidden for problem in case.problems)
    return hidden_mazes and hidden_mazes.difference(visible_mazes)


def _create_counterexample(task: SearchTask, problem: Problem, outcome: Outcome) -> Counterexample:
    message = outcome.message
    if task.has_reduced_time_limit and outcome.verdict == Verdict.TLE:
        message = "was still running, on a maze that needs hardly any time, so it was stopped before the time limit"
    test_case, cell_count = task.create_test_case(problem), len(problem.maze.cells)
    detail = create_judge_detail(test_case, outcome, keep_full_text=cell_count <= _MAX_UNTRUNCATED_CELLS)
    downloadable_input = format_input(task.protocol, test_case.problems) if cell_count >= _MIN_LARGE_MAZE_CELLS else ""
    return Counterexample(outcome.verdict, outcome.reason, message, detail, downloadable_input)
