"""Executes a `judge` run: loads cached outcomes, builds and runs the rest, and reruns borderline results serially.

Builds, executions and counterexample searches share one task queue. A search joins it when the last result of its
submission is final. The serial reruns start after the queue is empty, so that nothing else runs beside them.
"""

import logging
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import batched, filterfalse
from math import ceil

from grader.answers.verdict import Verdict
from grader.build.environment import JudgeEnvironment
from grader.build.prebuild import plan_prebuild_steps
from grader.errors import GraderError
from grader.grading.outcome import Outcome
from grader.grading.testcases.factory import create_test_cases
from grader.languages.base import Language
from grader.languages.toolchains import Toolchain
from grader.parallel.executor import Executor, TaskFailure, TaskQueue
from grader.results.run import ProgressCallback, Run
from grader.runners.judge import worker
from grader.runners.judge.cache_keys import BatchKeyFactory
from grader.runners.judge.collector import ResultCollector
from grader.runners.judge.counterexamples import CounterexampleFinder
from grader.runners.judge.outcome_cache import OutcomeCache
from grader.runners.judge.search_task import SearchResult, SearchTask
from grader.runners.judge.sharding import compute_shard_fingerprint, compute_shard_range
from grader.runners.judge.skipping import TimeoutSkipper, find_skippable_groups
from grader.runners.judge.worker import MAX_TASK_SECONDS, JudgeContext, JudgeReply, JudgeTask, ProgramTask
from grader.submissions.model import Submission
from grader.suites.contest import JudgedCase, group_into_batches

log = logging.getLogger("grader")

_MAX_ANSWERS_PER_TASK = 2000
_MAX_IN_PROCESS_ANSWERS = 2000
_MAX_IN_PROCESS_TOOLCHAINS = 2
_BUILD_NOTE_KEY = b"build"  # a reserved batch key under which the build note is cached

type PendingBatches = dict[str, list[int]]  # batch indexes by submission id


class JudgeRunner:
    """Grades submissions and stores the results in `run`. The cases and submissions must already be registered."""

    def __init__(
        self,
        run: Run,
        cases: Sequence[JudgedCase],
        submissions: list[Submission],
        environment: JudgeEnvironment,
        executor: Executor,
    ) -> None:
        self.run = run
        self.cases = cases
        self.environment = environment
        self.executor = executor
        self.submissions = sorted(submissions, key=lambda submission: submission.id)
        self.batches = [
            batch for batch in group_into_batches(cases) if any(run.selection.matches(case.id) for case in batch)
        ]
        self.test_cases = create_test_cases(self.batches)
        key_factory = BatchKeyFactory()
        self.batch_keys = [
            key_factory.compute_key(test_case, batch[0].suite.limits)
            for batch, test_case in zip(self.batches, self.test_cases, strict=True)
        ]
        groups = find_skippable_groups(run, self.batches)
        # An expected verdict constrains every case, so such a submission skips none.
        skippable_groups = {submission.id: {} if submission.expected_verdict else groups for submission in submissions}
        self.batch_ranges = {
            submission.id: compute_shard_range(run.selection, row, len(submissions), len(self.batches), groups)
            for row, submission in enumerate(self.submissions)
        }
        self.skippers = {
            submission_id: TimeoutSkipper(skippable_groups[submission_id], batch_range)
            for submission_id, batch_range in self.batch_ranges.items()
        }
        shard_submissions = [submission for submission in self.submissions if self.batch_ranges[submission.id]]
        sources = {submission.id: submission.source for submission in shard_submissions if submission.source}
        self.languages = list(dict.fromkeys(source.language for source in sources.values()))
        self.collector = ResultCollector(run, self.batches, self.test_cases, sources)
        self.outcome_cache = OutcomeCache(environment.is_cache_enabled)
        self.program_keys: dict[str, str] = {}
        self.counterexample_finder = CounterexampleFinder(
            run, cases, self.program_keys, self.outcome_cache, self.collector.evidence_collector
        )
        self.unrecorded_counts = {submission_id: len(self.batch_ranges[submission_id]) for submission_id in sources}
        self.task_queue: TaskQueue[ProgramTask] = TaskQueue()
        self.report_progress: ProgressCallback = lambda completed_count, added_count: None
        self.context = JudgeContext(
            environment=environment,
            batches=self.batches,
            test_cases=self.test_cases,
            sources=sources,
            answers={
                submission.id: submission.answers for submission in shard_submissions if submission.answers is not None
            },
            skippable_groups=skippable_groups,
            hidden_mazes=self.counterexample_finder.hidden_mazes,
        )

    def build_checkers(self) -> None:
        """Build the checker programs. Raise `GraderError` if one fails, so that no submission runs in vain."""
        programs = (test_case.checker_program for test_case in self.test_cases)
        checkers = list({checker.settings.source_path: checker for checker in programs if checker}.values())
        with closing(
            self.executor.map(worker.build_checker, self.environment, checkers, run_in_process=True)
        ) as replies:
            for checker, reply in replies:
                if isinstance(reply, TaskFailure):
                    raise GraderError(reply.reason, checker.settings.source_path)

    def judge_submissions(self, report_progress: ProgressCallback | None = None) -> None:
        """Grade this shard's batches and search for counterexamples. An interrupted run retains its partial results."""
        self.report_progress = report_progress or self.report_progress
        self.report_progress(0, sum(map(len, self.batch_ranges.values())))
        if self.run.selection.shard_count > 1:
            self.run.fingerprint = compute_shard_fingerprint(self.run, self.submissions, self.batch_keys)
        try:
            self._record_invalid_submissions()
            self._grade_answer_submissions()
            pending = self._load_cached_outcomes()
            self.task_queue.add_tasks(self._create_initial_tasks(pending))
            retry_tasks = self._run_tasks(self.task_queue)
            rerun_queue: TaskQueue[ProgramTask] = TaskQueue()
            rerun_queue.add_tasks(
                JudgeTask(task.submission, [index]) for task in retry_tasks for index in task.batch_indexes
            )
            self._run_tasks(rerun_queue, is_final_attempt=True)
            self._run_tasks(self.task_queue)  # the searches that waited for a rerun
        finally:
            self.outcome_cache.close()
            if self.executor.is_remote:
                self.executor.run_on_all_workers(self.environment.clean_up)
            self.collector.finalize_run(
                [
                    submission_id
                    for submission_id, batch_range in self.batch_ranges.items()
                    if 0 < len(batch_range) < len(self.batches)
                ]
            )

    def _record_invalid_submissions(self) -> None:
        for submission in self.submissions:
            if submission.source is None and submission.answers is None:
                self._record_same_outcome(
                    submission.id, self.batch_ranges[submission.id], Outcome(Verdict.CE, submission.error)
                )

    def _grade_answer_submissions(self) -> None:
        tasks = [
            JudgeTask(submission_id, list(chunk))
            for submission_id in self.context.answers
            for chunk in batched(self.batch_ranges[submission_id], _MAX_ANSWERS_PER_TASK, strict=False)
        ]
        run_in_process = sum(len(task.batch_indexes) for task in tasks) <= _MAX_IN_PROCESS_ANSWERS
        with closing(
            self.executor.map(worker.grade_answers, self.context, tasks, run_in_process=run_in_process)
        ) as replies:
            for task, reply in replies:
                if isinstance(reply, TaskFailure):
                    self._record_same_outcome(task.submission, task.batch_indexes, Outcome(Verdict.ERROR, reply.reason))
                else:
                    self._record_outcomes(task.submission, zip(task.batch_indexes, reply.outcomes, strict=True))

    def _load_cached_outcomes(self) -> PendingBatches:
        """Record the cached outcomes, and return the batches that still have to run."""
        toolchains = self._find_toolchains()
        pending: PendingBatches = {}
        for submission_id, source in self.context.sources.items():
            toolchain, batch_range = toolchains[source.language], self.batch_ranges[submission_id]
            if isinstance(toolchain, TaskFailure):
                self._record_same_outcome(submission_id, batch_range, Outcome(Verdict.ERROR, toolchain.reason))
                continue
            self.program_keys[submission_id] = worker.compute_outcome_cache_key(source, toolchain, self.environment)
            cached_outcomes = self.outcome_cache.load_outcomes(self.program_keys[submission_id])
            if note := cached_outcomes.get(_BUILD_NOTE_KEY):
                self.collector.add_build_note(submission_id, note.message)
            cache_hits = {
                index: cached_outcomes[self.batch_keys[index]]
                for index in batch_range
                if self.batch_keys[index] in cached_outcomes
            }
            self._record_outcomes(submission_id, cache_hits.items())
            self.run.cached_result_count += sum(
                len(self.batches[index]) for index in self._remove_skipped(submission_id, cache_hits)
            )
            if indexes := self._remove_skipped(
                submission_id, (index for index in batch_range if index not in cache_hits)
            ):
                pending[submission_id] = indexes
        log.info("%d runs to do; the rest are known", sum(map(len, pending.values())))
        return pending

    def _find_toolchains(self) -> dict[Language, Toolchain | TaskFailure]:
        undetected_count = sum(language not in self.environment.toolchains for language in self.languages)
        run_in_process = undetected_count <= _MAX_IN_PROCESS_TOOLCHAINS
        toolchains = dict(
            self.executor.map(worker.find_toolchain, self.context, self.languages, run_in_process=run_in_process)
        )
        if not self.executor.is_remote:
            self.environment.toolchains |= {
                language: toolchain
                for language, toolchain in toolchains.items()
                if not isinstance(toolchain, TaskFailure)
            }
        return toolchains

    def _create_initial_tasks(self, pending: PendingBatches) -> list[ProgramTask]:
        """Return the prebuild steps, then the fewest tasks that occupy all workers: each may start a runtime."""
        sources = self.context.sources
        prebuild_steps = []
        if not self.executor.is_remote:  # on a cluster, a prebuild step would benefit only one machine
            prebuild_steps = plan_prebuild_steps(
                self.environment, [sources[submission_id] for submission_id in pending], self.executor.jobs
            )
        # Grade the other languages first, while the prebuild steps are running.
        prebuilt_languages = {step.language for step in prebuild_steps}
        task_size = ceil(sum(map(len, pending.values())) / self.executor.jobs)
        tasks: list[ProgramTask] = [*prebuild_steps]
        for submission_id in sorted(pending, key=lambda key: sources[key].language in prebuilt_languages):
            tasks += self._split_into_tasks(submission_id, pending[submission_id], task_size)
        return tasks

    def _remove_skipped(self, submission: str, batch_indexes: Iterable[int]) -> list[int]:
        return list(filterfalse(self.skippers[submission].is_skipped, batch_indexes))

    def _split_into_tasks(self, submission: str, batch_indexes: list[int], task_size: int) -> list[JudgeTask]:
        """Distribute `batch_indexes` round-robin, since large cases tend to be adjacent. Hidden batches come last."""
        sorted_indexes = sorted(batch_indexes, key=lambda index: self.batches[index][0].suite.is_hidden)
        task_count = ceil(len(sorted_indexes) / max(1, task_size))
        return [JudgeTask(submission, sorted_indexes[offset::task_count]) for offset in range(task_count)]

    def _run_tasks(self, queue: TaskQueue[ProgramTask], is_final_attempt: bool = False) -> list[JudgeTask]:
        """Run the tasks of `queue` until it is empty, serially if `is_final_attempt`.

        Otherwise return retry tasks for borderline outcomes and failed tasks.
        """
        if not queue:
            return []
        retry_tasks = []
        replies = self.executor.map(
            worker.run_program_task, self.context, filter(self._is_required, queue), run_serially=is_final_attempt
        )
        with closing(replies):
            for task, reply in replies:
                match task, reply:
                    case SearchTask(), SearchResult() | TaskFailure():
                        self.counterexample_finder.finish_search(task, reply)
                    case JudgeTask(), JudgeReply():
                        retry_tasks.append(
                            JudgeTask(task.submission, self._record_reply(task, reply, is_final_attempt))
                        )
                        queue.add_tasks(self._create_remaining_tasks(task, reply))
                    case JudgeTask(), TaskFailure() if is_final_attempt or reply.is_machine_fault:
                        self._record_same_outcome(
                            task.submission, task.batch_indexes, Outcome(Verdict.ERROR, reply.reason)
                        )
                    case JudgeTask(), _:
                        retry_tasks.append(task)
                    case _:
                        pass  # a prebuild step is optional, so its failure is ignored
        return retry_tasks

    def _is_required(self, task: ProgramTask) -> bool:
        """Return False if an earlier reply has made `task` unnecessary."""
        return not isinstance(task, JudgeTask) or bool(self._remove_skipped(task.submission, task.batch_indexes))

    def _create_remaining_tasks(self, task: JudgeTask, reply: JudgeReply) -> list[JudgeTask]:
        """Split the batches that `reply` did not cover into tasks of about `MAX_TASK_SECONDS` each."""
        remaining_indexes = self._remove_skipped(task.submission, task.batch_indexes[len(reply.outcomes) :])
        return (
            self._split_into_tasks(task.submission, remaining_indexes, int(MAX_TASK_SECONDS / reply.seconds_per_run))
            if remaining_indexes
            else []
        )

    def _record_reply(self, task: JudgeTask, reply: JudgeReply, is_final_attempt: bool) -> list[int]:
        """Cache and record the outcomes of `reply`. Return the indexes of the batches that need a rerun."""
        if reply.build_note:
            self.collector.add_build_note(task.submission, reply.build_note)
            self.outcome_cache.save_outcomes(
                reply.program_key, [(_BUILD_NOTE_KEY, Outcome(Verdict.AC, reply.build_note))]
            )
        outcomes = dict(zip(task.batch_indexes, reply.outcomes, strict=False))
        self.outcome_cache.save_outcomes(
            reply.program_key, ((self.batch_keys[index], outcome) for index, outcome in outcomes.items())
        )
        retry_indexes = (
            [] if is_final_attempt else [index for index, outcome in outcomes.items() if outcome.needs_rerun]
        )
        for index in retry_indexes:
            del outcomes[index]
        self._record_outcomes(task.submission, outcomes.items())
        return retry_indexes

    def _record_same_outcome(self, submission: str, batch_indexes: Sequence[int], outcome: Outcome) -> None:
        self._record_outcomes(submission, ((index, outcome) for index in batch_indexes))

    def _record_outcomes(self, submission: str, outcomes: Iterable[tuple[int, Outcome]]) -> None:
        count = 0
        for index, outcome in outcomes:
            for released_index, released_outcome in self.skippers[submission].add_outcome(index, outcome):
                self.collector.add_outcome(submission, released_index, released_outcome)
                count += 1
        self.report_progress(count, 0)
        if count and (source := self.context.sources.get(submission)):
            self.unrecorded_counts[submission] -= count
            if not self.unrecorded_counts[submission]:
                results = self.collector.program_results.pop(submission)
                if task := self.counterexample_finder.start_search(submission, source, results):
                    # Searches are short, so they fill the idle time at the end. The slowest program starts first.
                    self.task_queue.add_tasks([task], priority=min(result.time for result in results))
