"""A process pool in which a worker crash fails only the task that the worker was running."""

import logging
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any

from msgspec import Struct

from grader.parallel import processes
from grader.parallel.log_forwarding import FORK_LOCK, LogForwarder

_SHUTDOWN_TIMEOUT_SECONDS = 0.3  # time for a worker to terminate the program that it is running


class WorkerCrash(Struct, frozen=True):
    """The result of a task whose worker died."""

    cause: str


def run_in_pool[Task, Value](
    task_function: Callable[[Task], Value], tasks: Iterable[Task], jobs: int
) -> Generator[tuple[Task, Value | WorkerCrash]]:
    """Yield `(task, result)` pairs in order of completion. `tasks` is consumed lazily, as workers become idle."""
    pending_tasks = iter(tasks)
    workers: list[_Worker] = []
    idle_workers: list[_Worker] = []
    busy_workers: dict[Any, tuple[_Worker, Task]] = {}

    def assign_tasks() -> None:
        for task in islice(pending_tasks, jobs - len(busy_workers)):
            if not idle_workers:
                with processes.defer_interrupts():
                    workers.append(_Worker(task_function))
                idle_workers.append(workers[-1])
            worker = idle_workers.pop()
            busy_workers[worker.pipe] = worker, task
            with suppress(OSError):  # a dead worker is detected when its result is read
                worker.pipe.send(task)

    try:
        assign_tasks()
        while busy_workers:
            for pipe in wait(list(busy_workers)):
                worker, task = busy_workers.pop(pipe)
                try:
                    value = worker.pipe.recv()
                except EOFError, OSError:
                    worker.stop(_SHUTDOWN_TIMEOUT_SECONDS)
                    value = WorkerCrash(processes.describe_exit_status(worker.process))
                else:
                    idle_workers.append(worker)
                assign_tasks()
                yield task, value
                assign_tasks()  # the caller may have added tasks
    finally:
        for worker in workers:
            worker.process.terminate()
        deadline = time.monotonic() + _SHUTDOWN_TIMEOUT_SECONDS
        for worker in workers:
            worker.stop(deadline - time.monotonic())


class _Worker:
    """The parent's handle to one worker: its process, task pipe and log receiver thread."""

    def __init__(self, task_function: Callable[[Any], object]) -> None:
        self.pipe, child_pipe = multiprocessing.Pipe()
        log_reader, log_writer = multiprocessing.Pipe(duplex=False)
        log_level = logging.getLogger("grader").getEffectiveLevel()
        with child_pipe, log_writer, FORK_LOCK:
            self.process = processes.start_process(_run_worker_loop, task_function, child_pipe, log_writer, log_level)
        self.log_thread = LogForwarder(log_reader).start_receiver_thread()

    def stop(self, timeout_seconds: float) -> None:
        processes.join_or_kill_process(self.process, timeout_seconds)
        self.pipe.close()
        self.log_thread.join()


def _run_worker_loop(
    task_function: Callable[[Any], object], pipe: Connection, log_writer: Connection, log_level: int
) -> None:
    try:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # stack unwinding terminates the running program
        processes.close_in_children(pipe.close)
        processes.close_in_children(log_writer.close)
        LogForwarder(log_writer).install_in_worker(log_level)
        while True:
            pipe.send(task_function(pipe.recv()))
    except SystemExit, EOFError, OSError:
        os._exit(1)
