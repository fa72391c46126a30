"""The command that starts the fork server for Python."""

import re
from pathlib import Path

from grader.drivers.hosts import read_host_source
from grader.runtime.reuse.host import HostedProgram, HostInvocation

_IMPORT_PATTERN = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w \t,.]+))", re.MULTILINE)
# Importing these before the fork is equivalent to importing them after it. The child gives `random` a fixed seed.
_PRELOADABLE_MODULES = """
    argparse array bisect collections copy csv dataclasses datetime decimal enum fileinput fractions functools
    heapq itertools json math numpy operator pathlib queue random re statistics string threading time typing
"""


def create_invocation(program: HostedProgram, ready_path: str) -> HostInvocation | None:
    directory = Path(program.build.directory)
    if any(directory.glob("linecache*")):  # `python -c` imports this module, and would run the submission's version
        return None
    sources = (path.read_bytes() for path in directory.rglob("*.py") if path.is_file())
    imports = (b" ".join(groups) for source in sources for groups in _IMPORT_PATTERN.findall(source))
    imported_names = set(re.findall(r"\w+", b" ".join(imports).decode()))
    modules = " ".join(name for name in _PRELOADABLE_MODULES.split() if name in imported_names)
    entry_kind = "driver" if program.build.is_entry_point_trusted else "submission"
    return HostInvocation((*program.runtime_argv, "-c", read_host_source("host.py"), ready_path, modules, entry_kind))
