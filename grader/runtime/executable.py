"""Execution of a built program, with one process per request."""

from contextlib import ExitStack, closing
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from grader.build.builder import Build, expand_run_command
from grader.build.environment import JudgeEnvironment
from grader.build.tool_command import bind_command_to_tool
from grader.errors import MachineError
from grader.languages.base import Language
from grader.runtime.file_access_errors import find_invalid_open_attempts
from grader.runtime.reuse.forking import create_fork_server
from grader.runtime.reuse.host import HostedProgram
from grader.sandbox.process import (
    Command,
    Permissions,
    ProcessResult,
    ProcessRunner,
    ResourceLimits,
    RunRequest,
    TerminationReason,
)
from grader.sandbox.working_directory import WorkingDirectory
from grader.suites.settings import Limits

MAX_OPEN_SETUPS = 4  # each has a copy of the build, and may have a fork server
_CPU_LIMIT_FACTOR = 1.25  # a run may exceed its limit by this factor, to distinguish borderline from clear timeouts
_CPU_MARGIN_SECONDS = 0.05
_MAX_RUN_ATTEMPTS = 3
_REDUCED_HEAP_RATIO = 0.3  # scales the default heap size, which is twice the memory limit


class RunSetup(Struct, frozen=True):
    """The directory, command and runner shared by all requests with the I/O layout of `template_request`."""

    template_request: RunRequest
    working_directory: WorkingDirectory
    command: Command
    runner: ProcessRunner
    resources: ExitStack  # closes `runner` and `working_directory`


class Executable:
    """A build that is ready to run. `limits` must already include the language's time multiplier."""

    def __init__(
        self,
        environment: JudgeEnvironment,
        language: Language,
        build: Build,
        limits: Limits,
        keep_full_output: bool = False,
    ) -> None:
        self.environment = environment
        self.language = language
        self.build = build
        self.limits = limits
        self.resource_limits = ResourceLimits(
            cpu_seconds=limits.time * _CPU_LIMIT_FACTOR + _CPU_MARGIN_SECONDS,
            wall_seconds=2 * limits.time + 1,
            memory_bytes=limits.memory,
            output_bytes=limits.output,
        )
        if keep_full_output:
            self.resource_limits = replace(self.resource_limits, excerpt_bytes=limits.output)
        self._should_trace_opens = True
        self._setups: list[RunSetup] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with ExitStack() as resources:  # closes every setup, even if one fails
            for setup in self._setups:
                resources.push(setup.resources)

    def run(self, request: RunRequest) -> ProcessResult:
        """Run the program on `request` and return the result.

        The result's `open_attempts` lists only files that `request` does not define.
        """
        setup = self.get_or_create_setup(request)
        process_result = self._run_with_retries(setup.runner, setup.working_directory, request)
        if process_result.peak_memory_bytes > self.limits.memory and self.language.uses_placeholder("{heap}"):
            process_result = self._run_with_reduced_heap(setup, request) or process_result
        # Tracing slows runtime startup, and a program that opens an invalid path does so in every case.
        invalid_attempts = find_invalid_open_attempts(
            process_result.open_attempts, request, setup.working_directory.path, self.language
        )
        self._should_trace_opens = bool(invalid_attempts)
        return (
            replace(process_result, open_attempts=invalid_attempts) if process_result.open_attempts else process_result
        )

    def get_or_create_setup(self, request: RunRequest) -> RunSetup:
        """Return the setup for the I/O layout of `request`. Creating one may close the oldest of the others."""
        for setup in self._setups:
            if request.has_same_io_layout(setup.template_request):
                return setup
        if len(self._setups) == MAX_OPEN_SETUPS:
            self._setups.pop(0).resources.close()
        with ExitStack() as resources:
            working_directory = resources.enter_context(
                closing(WorkingDirectory(self.build.directory, request, self.resource_limits))
            )
            command = self._create_command(working_directory, request, self.limits.memory)
            runner = resources.enter_context(closing(self.environment.create_runner(command)))
            program = HostedProgram(self.environment, self.language, self.build, command, request.arguments)
            if server := create_fork_server(program, runner, working_directory.reset):
                runner = resources.enter_context(closing(server))
            self._setups.append(RunSetup(request, working_directory, command, runner, resources.pop_all()))
        return self._setups[-1]

    def _create_command(self, working_directory: WorkingDirectory, request: RunRequest, memory_bytes: int) -> Command:
        language = self.language
        argv = [*expand_run_command(language, self.build, memory_bytes), *request.arguments]
        command = Command(
            argv,
            {},
            working_directory.path,
            Permissions(language.readable, working_directory.root),
            replace(self.resource_limits, disk_quota=working_directory.disk_quota),
        )
        return bind_command_to_tool(command, self.environment.get_toolchain(language).run_tool, working_directory.home)

    def _run_with_retries(
        self, runner: ProcessRunner, working_directory: WorkingDirectory, request: RunRequest
    ) -> ProcessResult:
        for _ in range(_MAX_RUN_ATTEMPTS):
            working_directory.prepare_files(request)
            try:
                process_result = runner.run(request.stdin, self._should_trace_opens)
            except OSError as error:
                raise MachineError(f"the program did not start: {error.strerror}") from None
            process_result = working_directory.finish_run(process_result)
            if (
                process_result.termination_reason != TerminationReason.EXTERNAL_SIGNAL
                and not process_result.was_suspended
            ):
                break
        return process_result

    def _run_with_reduced_heap(self, setup: RunSetup, request: RunRequest) -> ProcessResult | None:
        """Rerun with a smaller heap, and return the result if the run succeeds.

        With a large heap, uncollected garbage can exceed the memory limit. A small heap forces garbage collection.
        """
        command = self._create_command(setup.working_directory, request, int(self.limits.memory * _REDUCED_HEAP_RATIO))
        with closing(self.environment.create_runner(command)) as runner:
            process_result = self._run_with_retries(runner, setup.working_directory, request)
        return None if process_result.exit_code or process_result.termination_reason else process_result
