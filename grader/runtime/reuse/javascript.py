"""The command that starts the fork server for JavaScript."""

import json
import tempfile
from pathlib import Path

from grader.drivers.hosts import read_host_source
from grader.runtime.reuse.host import HostedProgram, HostInvocation

# A fork has none of the server's threads, so V8 must not depend on them. An older Node.js rejects these options and
# exits, and its runs then use new processes.
_OPTIONS = ("--experimental-ffi", "--single-threaded", "--v8-pool-size=1", "--disable-sigusr1")


def create_invocation(program: HostedProgram, ready_path: str) -> HostInvocation:
    settings = {
        "readyPath": ready_path,
        "hasDriver": program.build.is_entry_point_trusted,
        "mayHaveTopLevelAwait": any(
            b"await" in path.read_bytes() for path in Path(program.build.directory).rglob("*") if path.is_file()
        ),
    }
    server_directory = tempfile.mkdtemp(prefix="server-", dir=program.environment.get_temp_path(""))
    preload_path = Path(server_directory, "host.cjs")
    preload_path.write_text(f"const settings = {json.dumps(settings)};\n{read_host_source('host.cjs')}", "utf-8")
    return HostInvocation(
        (*program.runtime_argv, *_OPTIONS, "--require", str(preload_path)), readable_paths=(server_directory,)
    )
