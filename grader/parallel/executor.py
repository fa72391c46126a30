"""The `Executor` interface and its local implementation."""

import logging
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Protocol, Self

from msgspec import Struct

from grader.errors import MachineError

log = logging.getLogger("grader")


class TaskFailure(Struct, frozen=True):
    """The result of a task that raised an exception or whose worker died."""

    reason: str
    is_machine_fault: bool = False  # if true, retrying with a smaller task does not help


type TaskResults[Task, Value] = Generator[tuple[Task, Value | TaskFailure]]


class TaskQueue[Task]:
    """An iterator that removes and returns the next task. After it is exhausted, it resumes if tasks are added."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Task]] = []
        self._sequence_numbers = count()

    def add_tasks(self, tasks: Iterable[Task], priority: float = inf) -> None:
        """Add `tasks`. Those with the highest `priority` are returned first, in order of addition."""
        for task in tasks:
            heappush(self._heap, (-priority, next(self._sequence_numbers), task))

    def __len__(self) -> int:
        return len(self._heap)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Task:
        if not self._heap:
            raise StopIteration
        return heappop(self._heap)[-1]


class Executor(Protocol):
    """Runs up to `jobs` tasks concurrently."""

    jobs: int
    is_remote: bool

    def map[Context, Task, Value](
        self,
        task_function: Callable[[Context, Task], Value],
        context: Context,
        tasks: Iterable[Task],
        *,
        run_in_process: bool = False,
        run_serially: bool = False,
    ) -> TaskResults[Task, Value]:
        """Yield `(task, task_function(context, task))` for each of `tasks`, in order of completion.

        `context` is sent to each worker once. `run_in_process` marks work that is too small to justify starting local
        workers. `run_serially` runs one task at a time. If `tasks` is a `TaskQueue`, the tasks that the caller adds
        while it handles a result run too.
        """
        ...

    def run_on_all_workers(self, action: Callable[[], object]) -> None:
        """Call `action` on each machine."""

    def close(self) -> None: ...


def try_run_task[Context, Task, Value](
    task_function: Callable[[Context, Task], Value], context: Context, task: Task
) -> Value | TaskFailure:
    """Return `task_function(context, task)`, or a `TaskFailure` if it raises an exception."""
    try:
        return task_function(context, task)
    except MachineError as error:
        return TaskFailure(str(error), is_machine_fault=True)
    except OSError as error:
        return TaskFailure(f"the grader failed: {error}", is_machine_fault=True)
    except Exception as error:
        log.exception("a task failed")
        return TaskFailure(f"the grader failed with {error!r}; grader.log has the details")


class LocalExecutor:
    """An `Executor` that uses a process pool on this machine, or the current process if `run_in_process` is set."""

    is_remote = False

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs

    def map[Context, Task, Value](
        self,
        task_function: Callable[[Context, Task], Value],
        context: Context,
        tasks: Iterable[Task],
        *,
        run_in_process: bool = False,
        run_serially: bool = False,
    ) -> TaskResults[Task, Value]:
        if run_in_process:
            return ((task, try_run_task(task_function, context, task)) for task in tasks)
        return _map_in_pool(partial(try_run_task, task_function, context), tasks, 1 if run_serially else self.jobs)

    def run_on_all_workers(self, action: Callable[[], object]) -> None:
        action()

    def close(self) -> None:
        """Do nothing: each `map` call shuts down its own pool."""


def _map_in_pool[Task, Value](
    task_function: Callable[[Task], Value | TaskFailure], tasks: Iterable[Task], jobs: int
) -> TaskResults[Task, Value]:
    from grader.parallel.pool import WorkerCrash, run_in_pool  # lazy: small runs do not import multiprocessing

    with closing(run_in_pool(task_function, tasks, jobs)) as results:
        for task, value in results:
            yield (
                task,
                TaskFailure(f"the grader's worker died of {value.cause}") if isinstance(value, WorkerCrash) else value,
            )
