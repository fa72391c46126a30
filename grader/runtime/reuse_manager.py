"""Policy for running a Java program's cases in a host: one JVM, with a new class loader for each case.

Only a program that cannot observe earlier runs in the JVM is hosted; see `reuse.java`. The host starts after a cold run
(a run in a new process), and must reproduce that output exactly, twice. Its total resource usage must fit in half the
limits of one run, so a program gains nothing by sharing work among cases. The output of a completed run is final,
whether correct or not. An incomplete run terminates the host, and the case is rerun in a new process.
"""

import os
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from grader.runtime.executable import Executable
from grader.runtime.file_access_errors import find_invalid_open_attempts
from grader.runtime.reuse.host import HostedProgram, create_host_command
from grader.sandbox.process import Command, ProcessResult, RunRequest

if TYPE_CHECKING:
    from grader.sandbox.persistent_process import PersistentProcess

_HOST_LIMIT_RATIO = 0.5
_MAX_SAMPLE_TIME_RATIO = 0.25  # of the time limit; a slower program would exhaust a host's limits in a case or two
_MIN_TIME_SAVING_RATIO = 0.25  # of a cold run's CPU time
_MIN_REMAINING_RUNS = 3  # fewer runs do not amortize the host's startup
# A failed attempt to use a host costs about as much time as two hosted cases save.
_MISS_PENALTY = 2
_INITIAL_CREDIT = 4


class _SampleRun(Struct, frozen=True):
    """A cold run that exited with code 0."""

    request: RunRequest
    cold_result: ProcessResult


class _HostSession(Struct, frozen=True):
    """A running host, and its result for `sample` after warm-up."""

    process: PersistentProcess
    sample: _SampleRun
    warm_result: ProcessResult


class RuntimeReuseManager:
    """Decides whether to run each of a program's `expected_run_count` cases in a host."""

    def __init__(self, executable: Executable, expected_run_count: int) -> None:
        self._executable = executable
        self._remaining_runs = expected_run_count
        has_host = executable.environment.is_sandboxed and executable.language.name == "java"
        self._credit = _INITIAL_CREDIT if has_host else 0
        self._ready_path = f"/ready-{os.urandom(8).hex()}"
        self._sample: _SampleRun | None = None
        self._session: _HostSession | None = None

    def try_run(self, request: RunRequest) -> ProcessResult | None:
        """Run `request` in the host, and return the result with the estimated time and memory of a cold run.

        Return None if the case must run in a new process.
        """
        self._remaining_runs -= 1
        if self._sample and self._credit > 0 and self._remaining_runs >= _MIN_REMAINING_RUNS:
            self._start_session(self._sample)
        self._sample = None
        session = self._session
        if session is None:
            return None
        process_result = (
            self._run_in_host(session.process, request) if request.has_same_io_layout(session.sample.request) else None
        )
        if process_result is None:
            self._credit -= _MISS_PENALTY
            self.close()
            return None
        self._credit += 1
        cold_result, warm_result = session.sample.cold_result, session.warm_result
        cpu_seconds = process_result.cpu_seconds + max(cold_result.cpu_seconds - warm_result.cpu_seconds, 0)
        memory_bytes = cold_result.peak_memory_bytes + max(
            process_result.peak_memory_bytes - warm_result.peak_memory_bytes, 0
        )
        return replace(process_result, cpu_seconds=cpu_seconds, peak_memory_bytes=memory_bytes)

    def record_sample(self, request: RunRequest, cold_result: ProcessResult) -> None:
        """Store `cold_result` as the sample that a host must reproduce, if it exited with code 0 and was fast."""
        if (
            not cold_result.exit_code
            and not cold_result.termination_reason
            and cold_result.cpu_seconds <= _MAX_SAMPLE_TIME_RATIO * self._executable.limits.time
        ):
            self._sample = _SampleRun(request, cold_result)

    def close(self) -> None:
        if self._session:
            self._session.process.close()
            self._session = None

    def _start_session(self, sample: _SampleRun) -> None:
        from grader.sandbox.persistent_process import PersistentProcess

        command = self._create_host_command(sample.request)
        if command is None:
            self._credit = 0
            return
        host_process = PersistentProcess(command, self._executable.environment.protected_paths, self._ready_path)
        try:
            warm_result = self._replay_sample(host_process, sample) and self._replay_sample(host_process, sample)
            if warm_result and warm_result.cpu_seconds <= (1 - _MIN_TIME_SAVING_RATIO) * sample.cold_result.cpu_seconds:
                self._session = _HostSession(host_process, sample, warm_result)
            else:
                self._credit -= _MISS_PENALTY
        finally:
            if self._session is None:
                host_process.close()

    def _replay_sample(self, host_process: PersistentProcess, sample: _SampleRun) -> ProcessResult | None:
        process_result = self._run_in_host(host_process, sample.request)
        return (
            process_result
            if process_result and process_result.answer_output == sample.cold_result.answer_output
            else None
        )

    def _run_in_host(self, host_process: PersistentProcess, request: RunRequest) -> ProcessResult | None:
        from grader.runtime.reuse import java

        working_directory = self._executable.get_or_create_setup(request).working_directory
        working_directory.prepare_files(request)
        process_result = host_process.run(request.stdin)
        # The host cannot move to a recreated working directory, and must not outlive the reset.
        if process_result is None or (process_result.may_have_written and working_directory.is_modified()):
            host_process.close()
            working_directory.reset()
            return None
        process_result = working_directory.finish_run(replace(process_result, may_have_written=False))  # checked above
        if process_result.termination_reason or java.has_host_specific_output(process_result):
            return None
        # `describe_file_access_error` needs `has_read_stdin`, which only a cold run reports.
        invalid_attempts = find_invalid_open_attempts(
            process_result.open_attempts, request, working_directory.path, self._executable.language
        )
        return None if invalid_attempts else replace(process_result, open_attempts=())

    def _create_host_command(self, request: RunRequest) -> Command | None:
        from grader.runtime.reuse import java  # lazy import: speeds up runs without a Java program

        executable, limits = self._executable, self._executable.limits
        command = executable.get_or_create_setup(request).command
        host_limits = replace(
            command.resource_limits,
            cpu_seconds=_HOST_LIMIT_RATIO * limits.time,
            wall_seconds=limits.time,
            memory_bytes=int(_HOST_LIMIT_RATIO * limits.memory),
        )
        command = replace(command, resource_limits=host_limits)
        program = HostedProgram(
            executable.environment, executable.language, executable.build, command, request.arguments
        )
        return create_host_command(program, java.create_invocation, self._ready_path)
