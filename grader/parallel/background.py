"""Function calls that run in child processes while the parent continues."""

import multiprocessing
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import batched
from math import ceil
from multiprocessing.connection import Connection

from grader.parallel import processes


class BackgroundCall[Value]:
    """Calls `function` in a new process. It suits optional work: a failure is not reported, and yields no result."""

    def __init__(self, function: Callable[[], Value]) -> None:
        self._reader, writer = multiprocessing.Pipe(duplex=False)
        with writer, processes.defer_interrupts():
            self._process = processes.start_process(_send_result, function, writer)

    def wait_for_result(self) -> Value | None:
        """Return the function's result, or None if it raised an exception or its process died."""
        try:
            return self._reader.recv()  # type: ignore[no-any-return]
        except EOFError, OSError:
            return None

    def close(self) -> None:
        processes.join_or_kill_process(self._process, timeout_seconds=0)
        self._reader.close()


def map_slices[Item, Value](function: Callable[[list[Item]], list[Value]], items: list[Item], jobs: int) -> list[Value]:
    """Split `items` into `jobs` slices, call `function` on them concurrently, and concatenate the results.

    This process takes the first slice. It repeats any call that fails in the background, so exceptions propagate.
    Without fork, it takes all `items`: starting an interpreter costs too much, and they might not be picklable.
    """
    if not processes.can_fork():
        return function(items)
    first_slice, *other_slices = map(list, batched(items, ceil(len(items) / jobs), strict=False))
    with ExitStack() as resources:
        calls = [resources.enter_context(closing(BackgroundCall(partial(function, part)))) for part in other_slices]
        values = function(first_slice)
        for call, part in zip(calls, other_slices, strict=True):
            result = call.wait_for_result()
            values += function(part) if result is None else result
    return values


def _send_result(function: Callable[[], object], writer: Connection) -> None:
    with suppress(Exception):
        writer.send(function())
