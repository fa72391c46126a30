"""The command that starts a host: a fork server, or a JVM that runs many cases."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from grader.build.builder import Build
from grader.build.environment import JudgeEnvironment
from grader.languages.base import Language
from grader.sandbox.process import Command


class HostedProgram(Struct, frozen=True):
    """A built program for a host to run. `command` would run it in a new process, and ends in `arguments`."""

    environment: JudgeEnvironment
    language: Language
    build: Build
    command: Command
    arguments: tuple[str, ...]

    @property
    def runtime_argv(self) -> tuple[str, ...]:
        """The runtime and its options, which normally are followed only by the entry point and `arguments`."""
        return tuple(self.command.argv[: -len(self.arguments) - 1])


class HostInvocation(Struct, frozen=True):
    """The start of a host's argv, before the program's entry point, and the additional paths that the host reads."""

    argv: tuple[str, ...]
    readable_paths: tuple[str, ...] = ()


# The second parameter is the path that the host must open when it is ready for input.
type HostFactory = Callable[[HostedProgram, str], HostInvocation | None]


def create_host_command(program: HostedProgram, create_invocation: HostFactory, ready_path: str) -> Command | None:
    """Return `program.command` changed to start a host, or None if `program` cannot be hosted."""
    command = program.command
    entry_point, *arguments = command.argv[len(program.runtime_argv) :]
    if entry_point != program.build.entry_point or not (invocation := create_invocation(program, ready_path)):
        return None
    readable_paths = (*command.permissions.readable_paths, *invocation.readable_paths)
    return replace(
        command,
        argv=(*invocation.argv, entry_point, *arguments),
        permissions=replace(command.permissions, readable_paths=readable_paths),
    )
