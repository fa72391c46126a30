"""Distributes the case files of a `check` run to workers, and collects their results.

Workers read the files themselves, in chunks. An expensive file is returned unchecked and split across all workers. A
chunk whose worker crashed is split until the crashing case is isolated. Both are queued for the next round.
"""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import batched
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.answers.verdict import Verdict
from grader.mazes.rules import PathRule
from grader.parallel.executor import Executor, TaskFailure
from grader.results.run import ProgressCallback, Result, ResultKey, Run
from grader.runners.check.case import CheckSettings
from grader.runners.check.lookup import list_possible_file_ids
from grader.runners.check.worker import MAX_FILE_COST, CheckContext, CheckReply, CheckTask, FilePart, check_files
from grader.suites.discovery import CaseFile
from grader.util.filesystem import read_bytes

if TYPE_CHECKING:
    from grader.solvers.process import SolverProcessPool

# Within these limits, running in this process is faster than starting workers.
_MAX_IN_PROCESS_FILES, _MAX_IN_PROCESS_BYTES, _MAX_IN_PROCESS_COST = 200, 200_000, 2_000_000
_CASE_OVERHEAD_COST = 20_000
_MAX_FILES_PER_CHUNK, _MAX_FILES_PER_SOLVER_CHUNK = 250, 64  # other workers are idle during the last chunk
_CHUNKS_PER_JOB = 8
_SPLIT_COUNT_AFTER_CRASH = 8


class CheckRunner:
    """Executes one `check` run and stores the results in `run`. `rerun_keys` restricts it to those results."""

    def __init__(
        self,
        run: Run,
        files: list[CaseFile],
        executor: Executor,
        path_rule: PathRule | None = None,
        solvers: Sequence[SolverProcessPool] = (),
        verbose: bool = False,
        exit_first: bool = False,
        rerun_keys: frozenset[ResultKey] | None = None,
    ) -> None:
        self.run = run
        self.executor = executor
        self.exit_first = exit_first
        # A run can stop only between tasks, so `exit_first` makes them as small as possible.
        self.target_chunk_count = sys.maxsize if exit_first else executor.jobs * _CHUNKS_PER_JOB
        suites = {id(file.suite): file.suite for file in files}
        settings_indexes = {suite_id: index for index, suite_id in enumerate(suites)}
        self.file_parts = [
            FilePart(file_index, file.id, file.path, settings_indexes[id(file.suite)])
            for file_index, file in enumerate(files)
        ]
        if rerun_keys is not None:
            file_ids = list_possible_file_ids(case for _, case in rerun_keys)
            self.file_parts = [part for part in self.file_parts if part.id in file_ids]
        self.context = CheckContext(
            settings=[CheckSettings.from_suite(suite, path_rule) for suite in suites.values()],
            selection=run.selection,
            verbose=verbose,
            case_overhead_cost=self._estimate_case_overhead(has_solver=bool(solvers)),
            submissions=list(run.submissions_by_solver.values()),
            solvers=list(solvers),
            rerun_keys=rerun_keys,
        )
        self.pending_tasks: list[CheckTask] = []

    def check_cases(self, report_progress: ProgressCallback) -> None:
        """Check all selected cases, calling `report_progress` as files complete."""
        if self.executor.is_remote or self.run.selection.shard_count > 1:
            self._prescan_files()
        report_progress(0, len(self.file_parts))
        run_in_process = not self.exit_first and self._should_run_in_process()
        self._enqueue_chunks(run_in_process)
        while self.pending_tasks:
            tasks, self.pending_tasks = self.pending_tasks, []
            with closing(
                self.executor.map(check_files, self.context, self._prepare_tasks(tasks), run_in_process=run_in_process)
            ) as replies:
                for task, reply in replies:
                    if isinstance(reply, TaskFailure):
                        self._split_failed_task(task, reply)
                    else:
                        report_progress(len(task.file_parts), self._record_reply(reply))
            run_in_process = False
        self.run.flag_duplicate_ids()

    def _estimate_case_overhead(self, has_solver: bool) -> int:
        if has_solver:
            return MAX_FILE_COST  # a solver's run time is unknown, so split every file that has several cases
        # Every worker that gets part of a file parses the whole file. If there are enough files for all workers,
        # splitting one is worthwhile only for expensive searches.
        return _CASE_OVERHEAD_COST if len(self.file_parts) < self.target_chunk_count else 1

    def _prescan_files(self) -> None:
        from grader.runners.check.prescan import prescan_files  # lazy import: speeds up small runs

        prescan = prescan_files(self.context, self.file_parts, keep_contents=self.executor.is_remote)
        self.file_parts, self.run.fingerprint = prescan.file_parts, prescan.fingerprint
        if self.executor.is_remote:
            self.context.transferred_files = prescan.shared_files

    def _should_run_in_process(self) -> bool:
        if self.executor.is_remote or self.context.solvers or len(self.file_parts) > _MAX_IN_PROCESS_FILES:
            return False
        with suppress(OSError):
            return sum(os.path.getsize(part.path) for part in self.file_parts) <= _MAX_IN_PROCESS_BYTES
        return False

    def _enqueue_chunks(self, run_in_process: bool) -> None:
        if run_in_process:
            chunk_size, max_cost = _MAX_IN_PROCESS_FILES, _MAX_IN_PROCESS_COST
        else:
            max_chunk_size = _MAX_FILES_PER_SOLVER_CHUNK if self.context.solvers else _MAX_FILES_PER_CHUNK
            chunk_size, max_cost = (
                max(1, min(max_chunk_size, len(self.file_parts) // self.target_chunk_count)),
                MAX_FILE_COST,
            )
        for chunk in batched(self.file_parts, chunk_size, strict=False):
            self._enqueue_task(list(chunk), max_cost)

    def _enqueue_task(self, parts: list[FilePart], max_cost: int = MAX_FILE_COST) -> None:
        self.pending_tasks.append(CheckTask(parts, max_cost, self.run.max_details_per_submission))

    def _prepare_tasks(self, tasks: list[CheckTask]) -> Iterator[CheckTask]:
        """Yield each task lazily, so that it reflects the results received before a worker is free for it."""
        for task in tasks:
            # Only the details of the lowest case ids are retained, so skip details once there are enough of those.
            earlier_counts = Counter(name for name, case in self.run.details if case < task.file_parts[0].id)
            if min(earlier_counts[name] for name in self.context.submissions) >= self.run.max_details_per_submission:
                task = replace(task, max_details=0)
            if self.context.transferred_files is not None:
                task = replace(task, file_parts=[self._attach_file_content(part) for part in task.file_parts])
            yield task

    def _attach_file_content(self, part: FilePart) -> FilePart:
        return (
            part
            if part.path in (self.context.transferred_files or ())
            else replace(part, content=read_bytes(part.path))
        )

    def _record_reply(self, reply: CheckReply) -> int:
        """Store the results of `reply`, split its oversized files into tasks, and return the number of new tasks."""
        run = self.run
        run.results += reply.results
        run.details |= {
            (name, case): detail for name, details in reply.details.items() for case, detail in details.items()
        }
        if len(run.details) > 2 * run.max_details_per_submission * len(self.context.submissions):
            run.trim_details()
        return sum(self._split_into_tasks(part, self.target_chunk_count) for part in reply.oversized_parts)

    def _split_into_tasks(self, part: FilePart, max_task_count: int) -> int:
        assert part.case_indexes
        task_count = min(max_task_count, len(part.case_indexes))
        for offset in range(task_count):
            self._enqueue_task([replace(part, case_indexes=part.case_indexes[offset::task_count])])
        return task_count

    def _split_failed_task(self, task: CheckTask, failure: TaskFailure) -> None:
        """Requeue `task` as smaller tasks. Record ERROR if it cannot be split or `failure` is a machine fault."""
        first_part = task.file_parts[0]
        if failure.is_machine_fault:
            self._record_task_failure(task, failure)
        elif len(task.file_parts) > 1:
            for part in task.file_parts:
                self._enqueue_task([part], task.max_cost)
        elif first_part.case_indexes is None and task.max_cost:
            self._enqueue_task([first_part], max_cost=0)  # the worker then only counts the file's cases
        elif first_part.case_indexes and len(first_part.case_indexes) > 1:
            self._split_into_tasks(first_part, _SPLIT_COUNT_AFTER_CRASH)
        else:
            self._record_task_failure(task, failure)

    def _record_task_failure(self, task: CheckTask, failure: TaskFailure) -> None:
        for part in task.file_parts:
            suffixes = (
                [self.context.load_entries(part)[index].id_suffix for index in part.case_indexes]
                if part.case_indexes
                else [""]
            )
            for case_id in filter(self.run.selection.matches, (part.id + suffix for suffix in suffixes)):
                self.run.results += [
                    Result(submission, case_id, Verdict.ERROR, message=failure.reason, file=part.path, line=1)
                    for submission in self.context.submissions
                ]
