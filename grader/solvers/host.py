"""The solver's child process: imports the function, then calls it on each problem that it receives.

Problems arrive in batches. Each result is sent at once, so that a crash or timeout affects only its own call. To avoid
a context switch for each result, the parent sleeps until a second pipe signals the end of the batch. A batch ends early
at its first fault, and after `_MAX_BATCH_SECONDS`.
"""

import faulthandler
import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from multiprocessing.connection import Connection
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.checker import Fault, check_answer
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.cases.model import Answer
from grader.errors import GraderError
from grader.parallel.processes import close_in_children
from grader.protocols.function.answers import convert_to_answer
from grader.solvers.arguments import SolverFunction, build_cost_arguments, build_goal_argument, build_grid_argument
from grader.solvers.calibration import Calibration
from grader.solvers.code_version import describe_code_version
from grader.solvers.solver import Solver
from grader.util.memory import get_peak_memory_bytes

_MAX_MESSAGE_CHARACTERS = 300
_MAX_BATCH_SECONDS = 0.03  # less than the parent's poll interval
_PACKAGE_DIRECTORY = str(Path(__file__).parent.parent)


class SolverLoadResult(Struct, frozen=True):
    """The child's first message: the solver's source files and version if they were requested, or the import error."""

    sources: dict[str, bytes] = {}
    version: str = ""
    can_prepare: bool = False
    error: str = ""
    process_cpu_seconds: float = 0.0


class SolverAction(Enum):
    """What the child does with the problem of a request."""

    PREPARE = auto()  # call the solver's `prepare` attribute on the maze
    CHECK = auto()  # call the solver and check its answer
    ANSWER = auto()  # call the solver and return its answer unchecked


class SolverCallResult(Struct, frozen=True):
    """The result of one solver call. `fault` and `answer` are None if the answer was correct."""

    answer: Answer | None = None
    fault: Fault | None = None
    cpu_seconds: float = 0.0  # spent in the solver
    calibration_seconds: float = 0.0  # the CPU time of the calibration workload; 0 without calibration
    peak_memory_bytes: int = 0
    captured_output: str = ""  # the tail of the solver's output, and its traceback
    process_cpu_seconds: float = 0.0  # the process's total so far; the next call is measured from it


# Consecutive problems have the same rules, whose enums take longer to pickle than the rest of a problem.
_pickle_with_cache, _unpickle_with_cache = lru_cache(pickle.dumps), lru_cache(pickle.loads)


def serialize_batch(action: SolverAction, problems: Sequence[Problem]) -> bytes:
    fields = [
        (problem.maze, problem.start, problem.goals, _pickle_with_cache(problem.rules), problem.solution)
        for problem in problems
    ]
    return pickle.dumps((action.value, fields))


def _deserialize_batch(data: bytes) -> tuple[SolverAction, list[Problem]]:
    action, fields = pickle.loads(data)
    return SolverAction(action), [
        Problem(maze, start, goals, _unpickle_with_cache(rules), solution)
        for maze, start, goals, rules, solution in fields
    ]


def serve_solver_calls(
    solver: Solver,
    pipe: Connection,
    batch_end_pipe: Connection,
    output_path: str,
    collect_sources: bool,
    calibrate: bool,
) -> None:
    """Send a `SolverLoadResult` on `pipe`, then serve the batches that arrive on it. Never returns.

    stdout and stderr are redirected to `output_path`, which holds only the output of the latest call.
    """
    close_in_children(pipe.close)
    close_in_children(batch_end_pipe.close)
    output_descriptor = _redirect_output(output_path)
    try:
        function, module = solver.load_function()
        caller = _SolverCaller(function, Calibration() if calibrate else None)
        load_result = SolverLoadResult(
            sources=solver.collect_source_files() if collect_sources else {},
            version=describe_code_version(module) if collect_sources and module else "",
            can_prepare=caller.prepare is not None,
            process_cpu_seconds=time.process_time(),
        )
    except GraderError as error:
        load_result = SolverLoadResult(error=str(error))
    except BaseException as error:
        load_result = SolverLoadResult(error=_format_solver_traceback(error).strip())
    try:
        pipe.send(load_result)
        while not load_result.error:
            _serve_batch(caller, pipe, batch_end_pipe, output_descriptor)
    except EOFError, OSError:
        pass
    os._exit(0)  # do not wait for threads that the solver started


def _serve_batch(caller: _SolverCaller, pipe: Connection, batch_end_pipe: Connection, output_descriptor: int) -> None:
    """Receive a batch, and send a `SolverCallResult` and whether it is the last one for each call."""
    action, problems = _deserialize_batch(pipe.recv_bytes())
    deadline = time.monotonic() + _MAX_BATCH_SECONDS
    for problem in problems:
        if os.lseek(output_descriptor, 0, os.SEEK_END):
            os.ftruncate(output_descriptor, 0)
        call_result = caller.handle_request(action, problem)
        is_last = problem is problems[-1] or call_result.fault is not None or time.monotonic() > deadline
        if is_last and len(problems) > 1:
            batch_end_pipe.send_bytes(b"")  # first, because a large result blocks until the parent reads it
        pipe.send_bytes(pickle.dumps((call_result, is_last)))
        if is_last:
            return


def _redirect_output(path: str) -> int:
    """Redirect stdout and stderr, including C-level output, to `path`, and return its file descriptor.

    A crash or SIGTERM appends a traceback.
    """
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    sys.stdout = sys.stderr = open(descriptor, "w", 1, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
    faulthandler.enable(descriptor, all_threads=False, c_stack=False)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGTERM, descriptor, all_threads=False, chain=True)
    return descriptor


class _SolverCaller:
    """Calls `function`. If it has a `prepare` attribute, the latest value of that replaces the grid argument."""

    def __init__(self, function: SolverFunction, calibration: Calibration | None) -> None:
        self.function = function
        self.prepare: Callable[..., object] | None = getattr(function, "prepare", None)
        self.prepared_grid: object = None
        self.calibration = calibration

    def handle_request(self, action: SolverAction, problem: Problem) -> SolverCallResult:
        grid = self.prepared_grid if self.prepare and action != SolverAction.PREPARE else build_grid_argument(problem)
        goal, costs = build_goal_argument(problem), build_cost_arguments(problem)
        start_time = time.process_time()
        try:
            if self.prepare and action == SolverAction.PREPARE:
                self.prepared_grid = None  # release the previous maze first
                self.prepared_grid, call_result = self.prepare(grid, *costs), SolverCallResult()
            else:
                value = self.function(grid, problem.start, goal, *costs)
                call_result = _check_return_value(value, problem, start_time, action)
        except BaseException as error:
            cpu_seconds = time.process_time() - start_time
            last_line = traceback.format_exception_only(error)[-1].strip().partition("\n")[0]
            call_result = SolverCallResult(
                fault=Fault(Reason.RAISED, f"the solver raised {last_line[:_MAX_MESSAGE_CHARACTERS]}"),
                cpu_seconds=cpu_seconds,
                captured_output=_format_solver_traceback(error),
            )
        if not sys.stdout.closed:
            sys.stdout.flush()
        calibration = self.calibration
        return replace(
            call_result,
            calibration_seconds=calibration.measure_workload_seconds(call_result.cpu_seconds) if calibration else 0.0,
            peak_memory_bytes=get_peak_memory_bytes(),
            process_cpu_seconds=time.process_time(),
        )


def _check_return_value(value: object, problem: Problem, start_time: float, action: SolverAction) -> SolverCallResult:
    end_time = time.process_time()
    try:
        answer, fault = convert_to_answer(value, problem), None
    except GraderError as error:
        answer, fault = None, Fault(Reason.MALFORMED, error.message)
    if isinstance(value, Iterator):  # a generator executes while it is consumed
        end_time = time.process_time()
    if action == SolverAction.ANSWER:
        return SolverCallResult(answer=answer, fault=fault)
    fault = check_answer(problem, answer) if answer else fault
    return SolverCallResult(answer=answer if fault else None, fault=fault, cpu_seconds=end_time - start_time)


def _format_solver_traceback(error: BaseException) -> str:
    """Format the traceback of `error`, omitting the frames of the grader and of importlib."""
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [
        frame
        for frame in summary.stack
        if not frame.filename.startswith((_PACKAGE_DIRECTORY + os.sep, "<frozen importlib"))
        and frame.name != "import_module"
    ]
    return "".join(summary.format())
