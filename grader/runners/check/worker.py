"""The worker side of `check`: reads the files of a task and checks the selected cases."""

import logging
from contextlib import ExitStack
from time import thread_time
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.cases import reader
from grader.cases.maze_files import MazeFileCache
from grader.errors import GraderError
from grader.results.failure_detail import FailureDetail
from grader.results.run import Result, ResultKey, Selection
from grader.runners.check.case import (
    CheckResult,
    CheckSettings,
    check_expected_answer,
    convert_call_result,
    create_error_result,
    load_solver_problem,
)
from grader.util.filesystem import read_bytes
from grader.util.memory import get_peak_memory_bytes

if TYPE_CHECKING:
    from grader.solvers.process import SolverProcess, SolverProcessPool

log = logging.getLogger("grader")

# Cost is measured in cells searched. A file above this cost is returned to be split across the workers.
MAX_FILE_COST = 20_000_000
_MIN_SECONDS_TO_MEASURE_MEMORY = 0.001  # skips the system call after faster cases
_MAX_BATCH_CASES, _MAX_BATCH_CELLS = 32, 100_000  # how much is read before the solvers are called


class FilePart(Struct, frozen=True):
    """A case file, or only the cases at `case_indexes` in it."""

    file_index: int  # the file's index in id order
    id: str
    path: str
    settings_index: int  # an index into `CheckContext.settings`
    case_indexes: range | None = None
    content: bytes | None = None  # for a worker that cannot read `path`


class CheckTask(Struct, frozen=True):
    """The files for one worker to check. A file whose cost exceeds `max_cost` is returned unchecked."""

    file_parts: list[FilePart]
    max_cost: int
    max_details: int


class CheckReply(Struct):
    """The results of a task, the failure details of its lowest case ids, and the files that exceeded `max_cost`."""

    results: list[Result] = []
    details: dict[str, dict[str, FailureDetail]] = {}  # by submission and case id
    oversized_parts: list[FilePart] = []


class CheckContext(Struct):
    """The state shared by all tasks of a run."""

    settings: list[CheckSettings]
    selection: Selection
    verbose: bool
    case_overhead_cost: int  # the cost of a case, excluding its search
    submissions: list[str]  # the `Result.submission` of each solver, or one empty string
    solvers: list[SolverProcessPool] = []
    rerun_keys: frozenset[ResultKey] | None = None  # if set, only these results are measured again
    transferred_files: dict[str, bytes | GraderError] | None = None  # for workers without a shared filesystem
    maze_files: MazeFileCache | None = None
    cached_file: tuple[str, list[reader.CaseEntry]] | None = None  # the last parsed file; its parts are consecutive

    def read_file(self, path: str) -> bytes:
        if self.transferred_files is None:
            return read_bytes(path)
        if isinstance(data := self.transferred_files[path], GraderError):
            raise data
        return data

    def load_entries(self, part: FilePart) -> list[reader.CaseEntry]:
        path, entries = self.cached_file or ("", [])
        if path != part.path:
            data = self.read_file(part.path) if part.content is None else part.content
            self.maze_files = self.maze_files or MazeFileCache(self.read_file)
            entries = self.settings[part.settings_index].parse_entries(part.path, data, self.maze_files)
            self.cached_file = part.path, entries
        return entries


def check_files(context: CheckContext, task: CheckTask) -> CheckReply:
    """Check the selected cases of `task`. This is the worker's entry point."""
    with ExitStack() as stack:
        should_warm_up = context.rerun_keys is not None
        solvers = [stack.enter_context(pool.acquire_process(should_warm_up)) for pool in context.solvers]
        checker = _TaskChecker(context, task, solvers)
        for part in task.file_parts:
            checker.check_part(part)
        checker.call_solvers()
    log.info("checked %d cases from %d files", len(checker.reply.results), len(task.file_parts))
    return checker.reply


class _PendingCase(Struct, frozen=True):
    """A solved case that has not yet been passed to the solvers named in `submissions`."""

    id: str
    path: str
    line: int
    problem: Problem
    settings: CheckSettings
    submissions: list[str]


class _TaskChecker:
    """Builds the reply to one task."""

    def __init__(self, context: CheckContext, task: CheckTask, solvers: list[SolverProcess]) -> None:
        self.context = context
        self.task = task
        self.solvers = dict(zip(context.submissions, solvers, strict=False))
        self.reply = CheckReply()
        self.last_cpu_time = thread_time()
        self.peak_memory_bytes = 0
        self.pending_cases: list[_PendingCase] = []
        self.pending_cell_count = 0

    def check_part(self, part: FilePart) -> None:
        selection = self.context.selection
        try:
            entries = self.context.load_entries(part)
        except GraderError as error:
            if selection.should_report_unreadable_file(part.id, part.file_index):
                self._record_error(part.id, part.path, error)
            return
        case_indexes = part.case_indexes
        if case_indexes is None:
            case_indexes = selection.select_case_indexes(part.file_index, len(entries))
            if self._exceeds_max_cost(entries, case_indexes):
                self.reply.oversized_parts.append(replace(part, case_indexes=case_indexes))
                return
        settings = self.context.settings[part.settings_index]
        for case_index in case_indexes:
            entry = entries[case_index]
            if selection.matches(case_id := part.id + entry.id_suffix):
                self._check_entry(case_id, part.path, entry, settings)

    def _exceeds_max_cost(self, entries: list[reader.CaseEntry], case_indexes: range) -> bool:
        if not case_indexes:
            return False
        if len(case_indexes) == 1 and self.task.max_cost >= MAX_FILE_COST:
            return False  # already in a worker, and a single case cannot be split
        try:
            cell_count = len(entries[case_indexes[0]].document.load_maze().cells)
        except GraderError:
            cell_count = 0
        return len(case_indexes) * (cell_count + self.context.case_overhead_cost) > self.task.max_cost

    def _check_entry(self, case_id: str, path: str, entry: reader.CaseEntry, settings: CheckSettings) -> None:
        submissions = self.context.submissions
        if (rerun_keys := self.context.rerun_keys) is not None:
            submissions = [submission for submission in submissions if (submission, case_id) in rerun_keys]
            if not submissions:
                return
        try:
            if not self.solvers:
                self._record_check_result("", case_id, path, check_expected_answer(entry, settings), settings)
                return
            problem = load_solver_problem(entry, settings)
        except GraderError as error:
            self._record_error(case_id, path, error)
            return
        if self.pending_cases and (self.pending_cases[0].settings is not settings or self._is_batch_full()):
            self.call_solvers()
        self.pending_cases.append(_PendingCase(case_id, path, entry.node.line, problem, settings, submissions))
        self.pending_cell_count += len(problem.maze.cells)

    def _is_batch_full(self) -> bool:
        return len(self.pending_cases) >= _MAX_BATCH_CASES or self.pending_cell_count >= _MAX_BATCH_CELLS

    def call_solvers(self) -> None:
        """Record the result of each solver on the pending cases, which have the same settings."""
        for submission, solver in self.solvers.items():
            if cases := [case for case in self.pending_cases if submission in case.submissions]:
                call_results = solver.call_all([case.problem for case in cases], cases[0].settings.time_limit_seconds)
                for case, call_result in zip(cases, call_results, strict=True):
                    check_result = convert_call_result(call_result, case.problem, case.line)
                    self._record_check_result(submission, case.id, case.path, check_result, case.settings)
        self.pending_cases, self.pending_cell_count = [], 0

    def _record_check_result(
        self, submission: str, case_id: str, path: str, check_result: CheckResult, settings: CheckSettings
    ) -> None:
        now = thread_time()
        cpu_seconds, self.last_cpu_time = now - self.last_cpu_time, now
        if not self.peak_memory_bytes or cpu_seconds > _MIN_SECONDS_TO_MEASURE_MEMORY:
            self.peak_memory_bytes = get_peak_memory_bytes()
        if check_result.fault:
            self._record_failure_detail(submission, case_id, check_result)
        known_failure = settings.known_failures.find_explanation(case_id)
        self._record_result(
            check_result.to_result(case_id, path, cpu_seconds, self.peak_memory_bytes, submission, known_failure)
        )

    def _record_error(self, case_id: str, path: str, error: GraderError) -> None:
        for submission in self.context.submissions:
            self._record_result(create_error_result(submission, case_id, path, error))

    def _record_result(self, result: Result) -> None:
        self.reply.results.append(result)
        if self.context.verbose:
            log.debug("%s: %s", " on ".join(filter(None, result.key)), result.verdict)

    def _record_failure_detail(self, submission: str, case_id: str, check_result: CheckResult) -> None:
        """Add the detail of `case_id`, retaining only the `max_details` lowest case ids of `submission`."""
        details = self.reply.details.setdefault(submission, {})
        if len(details) < self.task.max_details:
            details[case_id] = check_result.create_failure_detail()
        elif details and case_id < (last_case_id := max(details)):
            del details[last_case_id]
            details[case_id] = check_result.create_failure_detail()
