"""Selection of the fork server for a Python, JavaScript or TypeScript program.

In the sandbox, every run of such a program goes through its fork server, including a single run by `show`. A verdict
therefore cannot depend on how many cases one worker runs, or in which order.
"""

from collections.abc import Callable

from grader.runtime.reuse import javascript, python
from grader.runtime.reuse.host import HostedProgram, HostFactory, create_host_command
from grader.sandbox.process import ProcessRunner

_SERVER_FACTORIES: dict[str, HostFactory] = {
    "python": python.create_invocation,
    "javascript": javascript.create_invocation,
    "typescript": javascript.create_invocation,
}


def create_fork_server(
    program: HostedProgram, fallback: ProcessRunner, reset_files: Callable[[], None]
) -> ProcessRunner | None:
    """Return a fork server for `program`, or None if there is no sandbox or `program` cannot run in one."""
    if not program.environment.is_sandboxed or program.language.name not in _SERVER_FACTORIES:
        return None
    from grader.sandbox.fork_server import READY_PATH, ForkServer

    command = create_host_command(program, _SERVER_FACTORIES[program.language.name], READY_PATH)
    return ForkServer(command, program.environment.protected_paths, fallback, reset_files) if command else None
