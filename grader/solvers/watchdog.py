"""Enforces the time limit of a solver call."""

import select
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

POLL_INTERVAL_SECONDS = 0.05
_MAX_WALL_TIME_FACTOR = 10  # a multiple of the time limit

type PollFunction = Callable[[float], object]  # waits up to that many seconds; the result is true if there is a reply


def create_poll_function(pipe: Connection) -> PollFunction:
    """Return an equivalent of `pipe.poll`, which builds a new selector on each call."""
    if not hasattr(select, "poll"):  # Windows
        return pipe.poll
    poller = select.poll()
    poller.register(pipe, select.POLLIN)
    return lambda timeout_seconds: poller.poll(timeout_seconds * 1000)


def monitor_call(pid: int | None, poll_reply: PollFunction, start_cpu_seconds: float, time_limit: float) -> bool:
    """Wait for the reply to a call that has outlasted its first poll. Return False if it exceeds `time_limit`.

    CPU time since `start_cpu_seconds` and sleep time count; suspension and CPU contention do not.
    """
    import psutil

    wall_seconds, sleep_seconds = min(POLL_INTERVAL_SECONDS, time_limit), 0.0
    with suppress(psutil.Error):  # the child exited; the caller detects that when it reads the pipe
        child = psutil.Process(pid)
        while True:
            cpu_times = child.cpu_times()
            charged_seconds = cpu_times.user + cpu_times.system - start_cpu_seconds + sleep_seconds
            if min(charged_seconds, wall_seconds) > time_limit or wall_seconds > _MAX_WALL_TIME_FACTOR * (
                time_limit + 1
            ):
                return bool(poll_reply(0))  # after a reply, the CPU time may be that of the batch's next call
            poll_start_time = time.monotonic()
            if poll_reply(POLL_INTERVAL_SECONDS):
                return True
            poll_seconds = min(time.monotonic() - poll_start_time, POLL_INTERVAL_SECONDS)
            wall_seconds += poll_seconds
            if child.status() != psutil.STATUS_RUNNING:
                sleep_seconds += poll_seconds
    return True
