"""Computation of the verdict for a program run or an output."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec.structs import replace

from grader.answers.excerpt import make_excerpt
from grader.answers.verdict import Reason, Verdict
from grader.build.builder import Build
from grader.build.environment import JudgeEnvironment
from grader.build.redaction import redact_paths
from grader.build.system_failures import describe_system_failure
from grader.grading.checkers.program import CheckerRunner
from grader.grading.outcome import Outcome
from grader.grading.testcases.base import TestCase
from grader.languages.base import Language
from grader.languages.crash_messages import describe_crash
from grader.runtime.executable import Executable
from grader.runtime.file_access_errors import describe_file_access_error
from grader.runtime.reuse_manager import RuntimeReuseManager
from grader.runtime.self_test import require_working_toolchain
from grader.sandbox.disk_quota import MAX_CREATED_FILES
from grader.sandbox.process import MAX_THREADS, ProcessResult, RunRequest, TerminationReason
from grader.suites.quantities import format_byte_size
from grader.suites.settings import Limits

_BORDERLINE_TIME_RATIO = 0.8  # a CPU time above this fraction of the limit is borderline


class ProgramGrader:
    """Runs one build on test cases, under fixed limits, and grades the results."""

    def __init__(
        self, executable: Executable, reuse_manager: RuntimeReuseManager, checker_runner: CheckerRunner
    ) -> None:
        self._executable = executable
        self._reuse_manager = reuse_manager
        self._checker_runner = checker_runner

    def grade(self, test_case: TestCase) -> Outcome:
        """Run the program once on `test_case`, in a reused runtime if possible, and return the outcome."""
        request = test_case.create_run_request()
        if hosted_result := self._reuse_manager.try_run(request):
            return replace(self._grade_run(test_case, request, hosted_result), is_from_reused_runtime=True)
        process_result = self._executable.run(request)
        self._reuse_manager.record_sample(request, process_result)
        return self._grade_run(test_case, request, process_result)

    def grade_with_full_output(self, test_case: TestCase) -> tuple[Outcome, str]:
        """Return the outcome with untruncated output and stderr, and the stdout if the answer is read from a file."""
        request = test_case.create_run_request()
        process_result = self._executable.run(request)
        outcome = self._grade_run(test_case, request, process_result)
        full_outcome = replace(
            outcome,
            output=process_result.answer_output.decode(errors="replace"),
            stderr=self._format_stderr(request, process_result),
        )
        stdout = b"" if process_result.output_file_content is None else process_result.stdout
        return full_outcome, stdout.decode(errors="replace")

    def _grade_run(self, test_case: TestCase, request: RunRequest, process_result: ProcessResult) -> Outcome:
        if outcome := self._classify_abnormal_exit(
            request, process_result, test_case.allows_exit_code(process_result.exit_code)
        ):
            matching_bugs = test_case.diagnose_abnormal_exit(
                outcome.verdict,
                process_result.answer_output,
                self._format_stderr(request, process_result),
                outcome.message,
            )
            outcome = replace(
                outcome,
                matching_bugs=matching_bugs,
                output=make_excerpt(process_result.answer_output.decode(errors="replace")),
            )
        else:
            outcome = test_case.grade_output(process_result.answer_output, self._checker_runner)
        if outcome.verdict not in (Verdict.AC, Verdict.ERROR):
            outcome = self._attach_diagnostics(test_case, outcome, request, process_result)
        is_borderline = (
            process_result.termination_reason != TerminationReason.CPU_LIMIT
            and process_result.cpu_seconds > _BORDERLINE_TIME_RATIO * self._executable.limits.time
        )
        is_deterministic = not (is_borderline or process_result.was_suspended or outcome.verdict == Verdict.ERROR)
        return replace(
            outcome,
            time=process_result.cpu_seconds,
            memory=process_result.peak_memory_bytes,
            is_deterministic=is_deterministic,
        )

    def _classify_abnormal_exit(
        self, request: RunRequest, process_result: ProcessResult, is_exit_code_allowed: bool
    ) -> Outcome | None:
        """Return the outcome of a run that exceeded a limit, crashed or had a system failure, or else None."""
        executable = self._executable
        limits = executable.limits
        if (
            process_result.termination_reason == TerminationReason.MEMORY_LIMIT
            or process_result.peak_memory_bytes > limits.memory
        ):
            return _create_memory_limit_outcome(limits)
        if system_failure := describe_system_failure(process_result):
            return Outcome(Verdict.ERROR, f"the program {system_failure}")
        out_of_memory_pattern = executable.language.out_of_memory
        if process_result.exit_code and (
            process_result.has_failed_allocation
            or (out_of_memory_pattern and re.search(out_of_memory_pattern.encode(), process_result.stderr))
        ):
            return _create_memory_limit_outcome(limits)
        if process_result.termination_reason == TerminationReason.DISK_LIMIT:
            quota = f"{format_byte_size(limits.output)} or {MAX_CREATED_FILES} files"
            return Outcome(Verdict.OLE, f"wrote more than the {quota} allowed in its directories")
        if process_result.termination_reason == TerminationReason.OUTPUT_LIMIT:
            return Outcome(Verdict.OLE, f"printed more than the {format_byte_size(limits.output)} allowed")
        if process_result.termination_reason == TerminationReason.CPU_LIMIT or process_result.cpu_seconds > limits.time:
            return Outcome(Verdict.TLE, f"used more than the {limits.time:g} s of CPU time allowed")
        if process_result.termination_reason == TerminationReason.WALL_LIMIT:
            return Outcome(
                Verdict.TLE, f"slept or waited until the wall limit of {executable.resource_limits.wall_seconds:g} s"
            )
        if process_result.termination_reason == TerminationReason.THREAD_LIMIT:
            return Outcome(Verdict.RE, f"started more than the {MAX_THREADS} threads allowed")
        if not is_exit_code_allowed:
            return Outcome(
                Verdict.RE, describe_crash(process_result.exit_code, self._format_stderr(request, process_result))
            )
        return None

    def _attach_diagnostics(
        self,
        test_case: TestCase,
        failure: Outcome,
        request: RunRequest,
        process_result: ProcessResult,
    ) -> Outcome:
        executable = self._executable
        if failure.reason in (None, Reason.MALFORMED, Reason.WRONG_TOKEN, Reason.REJECTED_BY_CHECKER):
            require_working_toolchain(executable.environment, executable.language)
        note = describe_file_access_error(process_result, request)
        message = f"{failure.message}; {note}" if note else failure.message
        if note and (failure.verdict == Verdict.RE or failure.reason == Reason.MALFORMED):
            file_bugs = test_case.diagnose_file_access_error(failure.verdict)
            failure = replace(failure, matching_bugs=failure.matching_bugs + file_bugs)
        stderr = self._format_stderr(request, process_result)
        return replace(failure, message=message, stderr=make_excerpt(stderr, focus_offset=len(stderr)))

    def _format_stderr(self, request: RunRequest, process_result: ProcessResult) -> str:
        """Return the stderr text, with paths relative to the submission and system directories redacted."""
        working_directory = self._executable.get_or_create_setup(request).working_directory.path
        text = process_result.stderr.decode(errors="replace").strip()
        text = text.replace(f"{working_directory}/./", "").replace(f"{working_directory}/", "")
        return redact_paths(text, self._executable.environment, self._executable.language)


def _create_memory_limit_outcome(limits: Limits) -> Outcome:
    return Outcome(Verdict.MLE, f"needs more than the {format_byte_size(limits.memory)} of memory allowed")


@contextmanager
def open_program_grader(
    environment: JudgeEnvironment,
    language: Language,
    build: Build,
    limits: Limits,
    *,
    expected_run_count: int = 1,
    keep_full_output: bool = False,
) -> Iterator[ProgramGrader]:
    """Yield a `ProgramGrader` for about `expected_run_count` runs in the calling thread.

    The runs may share a process, so never grade a visible case after a hidden one.
    """
    limits = replace(limits, time=limits.time * language.time_multiplier)
    with (
        Executable(environment, language, build, limits, keep_full_output) as executable,
        closing(RuntimeReuseManager(executable, expected_run_count)) as reuse_manager,
        closing(CheckerRunner(environment)) as checker_runner,
    ):
        yield ProgramGrader(executable, reuse_manager, checker_runner)
