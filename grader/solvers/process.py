"""The parent side of a solver's child process.

The child serves calls sequentially. If it hangs or crashes, that call fails and the next call starts a new child. The
solver's code therefore never runs in a grader worker, a Dask worker or a host process such as pytest.
"""

import multiprocessing
import os
import pickle
import tempfile
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.process import BaseProcess

from msgspec.structs import replace

from grader.answers.checker import Fault
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.errors import GraderError, MachineError
from grader.mazes.maze import Maze
from grader.parallel import processes
from grader.solvers.arguments import SolverFunction
from grader.solvers.host import SolverAction, SolverCallResult, SolverLoadResult, serialize_batch, serve_solver_calls
from grader.solvers.solver import Solver
from grader.solvers.watchdog import POLL_INTERVAL_SECONDS, create_poll_function, monitor_call
from grader.util.digest import hash_values

_SHUTDOWN_TIMEOUT_SECONDS = 0.2  # time for the child to print its traceback
_PREPARE_TIME_FACTOR = 10  # a multiple of the time limit
_MAX_CAPTURED_OUTPUT_BYTES = 3000


class SolverProcess:
    """A solver's child process. Not thread-safe.

    The constructor calls `wait_for_import`. With `import_in_background`, the caller must do so before the first call.
    With `calibrate`, each result has `calibration_seconds`.
    """

    def __init__(
        self,
        solver: Solver,
        *,
        collect_sources: bool = False,
        calibrate: bool = False,
        import_in_background: bool = False,
    ) -> None:
        self.solver = solver
        self.should_collect_sources = collect_sources
        self.should_calibrate = calibrate
        self.should_warm_up = False  # if true, the first call of each child is repeated
        self.batch_size = 2
        self.batch_start_time = 0.0
        self.early_problem: Problem | None = None  # the argument of an unfinished `start_call`
        self._start_child()
        if not import_in_background:
            self.wait_for_import()

    def _start_child(self) -> None:
        self.pipe, child_pipe = multiprocessing.Pipe()
        self.batch_end_pipe, child_batch_end_pipe = multiprocessing.Pipe(duplex=False)
        self.poll_reply, self.poll_batch_end = map(create_poll_function, (self.pipe, self.batch_end_pipe))
        descriptor, self.output_path = tempfile.mkstemp(prefix="maze-solver-")
        self.output_file = open(descriptor, "rb+", buffering=0)  # noqa: SIM115 (closed when the child exits)
        self.cleanup_stack = ExitStack()
        self.cleanup_stack.callback(_try_remove_file, self.output_path)
        self.cleanup_stack.enter_context(self.output_file)
        solver = self.solver
        if solver.sources:
            solver = solver.extract_sources(
                self.cleanup_stack.enter_context(tempfile.TemporaryDirectory(prefix="maze-solver-"))
            )
        try:
            with child_pipe, child_batch_end_pipe, processes.defer_interrupts():
                self.child = processes.start_process(
                    serve_solver_calls,
                    solver,
                    child_pipe,
                    child_batch_end_pipe,
                    self.output_path,
                    self.should_collect_sources,
                    self.should_calibrate,
                )
                self.close = weakref.finalize(self, _clean_up_child, os.getpid(), self.child, self.cleanup_stack)
        except (pickle.PicklingError, AttributeError) as error:
            self.cleanup_stack.close()
            raise self._make_import_error(
                f"on this platform, the solver must be a function defined at the top of a module ({error})"
            ) from None

    def wait_for_import(self) -> None:
        """Wait until the child has imported the solver. Raise GraderError if the import fails."""
        try:
            load_result: SolverLoadResult = self.pipe.recv()
        except EOFError, OSError:
            load_result = SolverLoadResult(error=f"importing it ended its process with {self._stop_child()}")
        except BaseException:
            self.close()
            raise
        if load_result.error:
            self.close()
            raise self._make_import_error(load_result.error)
        self.load_result, self.process_cpu_seconds = load_result, load_result.process_cpu_seconds
        self.last_maze: Maze | None = None
        self.has_been_called = False
        _try_remove_file(self.output_path)  # both processes have it open, and a killed run must not leave it behind

    def _make_import_error(self, reason: str) -> GraderError:
        return GraderError(f"cannot import the solver {self.solver.name}: {reason}")

    def call(self, problem: Problem, time_limit: float, action: SolverAction = SolverAction.CHECK) -> SolverCallResult:
        """Call the solver on `problem`, with `time_limit` in seconds. Start a new child if the last one has exited."""
        if early_result := self._finish_early_call(problem, time_limit):
            return early_result
        if not self.close.alive:
            self._start_child()
            self.wait_for_import()
        if self.load_result.can_prepare and problem.maze != self.last_maze:
            self.last_maze = None
            (prepare_result,) = self._run_batch(SolverAction.PREPARE, [problem], _PREPARE_TIME_FACTOR * time_limit)
            if fault := prepare_result.fault:
                return replace(prepare_result, fault=replace(fault, message=f"in `prepare`, {fault.message}"))
        is_first_call, self.has_been_called, self.last_maze = not self.has_been_called, True, problem.maze
        (call_result,) = self._run_batch(action, [problem], time_limit)
        if self.should_warm_up and is_first_call and not call_result.fault:
            (call_result,) = self._run_batch(action, [problem], time_limit)
        return call_result

    def call_all(self, problems: Sequence[Problem], time_limit: float) -> list[SolverCallResult]:
        """Return the result of `call` for each of `problems`. Batching them avoids most context switches."""
        call_results: list[SolverCallResult] = []
        while batch := problems[len(call_results) : len(call_results) + self.batch_size]:
            if self._needs_single_calls():
                call_results.append(self.call(batch[0], time_limit))
            else:
                call_results += (batch_results := self._run_batch(SolverAction.CHECK, batch, time_limit))
                self.batch_size = 2 * len(batch_results)  # the child may end a batch early, and the rest is sent again
        return call_results

    def start_call(self, problem: Problem) -> None:
        """Let the child work on `problem` while the caller does something else. The next `call` must pass `problem`."""
        if not self._needs_single_calls():
            self._send_batch(SolverAction.CHECK, [problem])
            self.early_problem = problem

    def _needs_single_calls(self) -> bool:
        return not self.close.alive or self.load_result.can_prepare or self.should_warm_up

    def _finish_early_call(self, problem: Problem, time_limit: float) -> SolverCallResult | None:
        """Return the result of `start_call`. Return None if there is none, or if it may have missed a timeout."""
        early_problem, self.early_problem = self.early_problem, None
        if early_problem is None:
            return None
        assert early_problem == problem
        was_unmonitored = time.monotonic() - self.batch_start_time > POLL_INTERVAL_SECONDS
        (call_result,) = self._receive_results(1, time_limit)
        may_be_late = was_unmonitored and self.close.alive and time.monotonic() - self.batch_start_time > time_limit
        return None if may_be_late else call_result

    def _run_batch(self, action: SolverAction, batch: Sequence[Problem], time_limit: float) -> list[SolverCallResult]:
        self._send_batch(action, batch)
        return self._receive_results(len(batch), time_limit)

    def _send_batch(self, action: SolverAction, batch: Sequence[Problem]) -> None:
        try:
            self.pipe.send_bytes(serialize_batch(action, batch))
        except OSError:
            pass  # the child has exited, which `_receive_results` reports
        except BaseException:
            self.close()
            raise
        self.batch_start_time = time.monotonic()

    def _receive_results(self, batch_size: int, time_limit: float) -> list[SolverCallResult]:
        """Return the results of the first calls of the batch, at least one. Only the last one can have a fault."""
        call_results: list[SolverCallResult] = []
        first_poll_deadline = self.batch_start_time + min(POLL_INTERVAL_SECONDS, time_limit)
        try:
            if batch_size > 1:
                self.poll_batch_end(max(0, first_poll_deadline - time.monotonic()))
            while self.poll_reply(max(0, first_poll_deadline - time.monotonic())) or monitor_call(
                self.child.pid, self.poll_reply, self.process_cpu_seconds, time_limit
            ):
                call_result, is_last = self.pipe.recv()
                self.process_cpu_seconds = call_result.process_cpu_seconds
                call_results.append(self._add_captured_output(call_result) if call_result.fault else call_result)
                if is_last:
                    if batch_size > 1:
                        self.batch_end_pipe.recv_bytes()
                    return call_results
            self.child.terminate()
            self._stop_child()
            message = f"the solver was stopped at the time limit of {time_limit:g} s"
            call_result = SolverCallResult(fault=Fault(Reason.TIMED_OUT, message), cpu_seconds=time_limit)
        except EOFError, OSError:
            call_result = SolverCallResult(
                fault=Fault(Reason.CRASHED, f"the solver ended its process with {self._stop_child()}")
            )
        except BaseException:
            self.close()
            raise
        call_results.append(self._add_captured_output(call_result))
        self.close()
        return call_results

    def _add_captured_output(self, call_result: SolverCallResult) -> SolverCallResult:
        captured_output = self._read_captured_output() + call_result.captured_output
        return replace(call_result, captured_output=captured_output[-_MAX_CAPTURED_OUTPUT_BYTES:])

    def _stop_child(self) -> str:
        """Wait for the child or kill it, and return a description of its exit status."""
        processes.join_or_kill_process(self.child, _SHUTDOWN_TIMEOUT_SECONDS)
        return processes.describe_exit_status(self.child)

    def _read_captured_output(self) -> str:
        size = self.output_file.seek(0, os.SEEK_END)
        if not size:
            return ""
        self.output_file.seek(max(0, size - _MAX_CAPTURED_OUTPUT_BYTES))
        lines = self.output_file.read(_MAX_CAPTURED_OUTPUT_BYTES).decode(errors="replace").splitlines(keepends=True)
        # A faulthandler traceback continues with the grader's frames; truncate it there.
        grader_frame_index = next(
            (index for index, line in enumerate(lines) if f'"{serve_solver_calls.__code__.co_filename}"' in line), None
        )
        return "".join(lines[:grader_frame_index])


def _clean_up_child(owner_pid: int, child: BaseProcess, cleanup_stack: ExitStack) -> None:
    if os.getpid() == owner_pid:  # a forked process must not kill its parent's child
        processes.join_or_kill_process(child, 0)
        cleanup_stack.close()


def _try_remove_file(path: str) -> None:
    with suppress(OSError):  # Windows cannot delete an open file
        os.unlink(path)


class SolverProcessPool:
    """One `SolverProcess` per calling thread, reused between tasks. An unpickled copy starts its own processes."""

    def __init__(self, solver: Solver, digest: str = "", version: str = "") -> None:
        self.solver = solver
        self.digest = digest  # of the solver's name and source files
        self.version = version
        self.idle_processes: list[SolverProcess] = []

    @classmethod
    def from_reference(cls, reference: str | SolverFunction, is_remote: bool) -> SolverProcessPool:
        """Create a pool after a trial import of the solver. If `is_remote`, the pool includes its source files."""
        solver = Solver.from_reference(reference)
        trial_process = SolverProcess(solver, collect_sources=True)
        trial_process.close()
        sources = {name: data.replace(b"\r\n", b"\n") for name, data in trial_process.load_result.sources.items()}
        digest = hash_values(solver.name, sources).hexdigest()
        return cls(replace(solver, sources=sources) if is_remote else solver, digest, trial_process.load_result.version)

    def __reduce__(self) -> tuple[object, ...]:
        return SolverProcessPool, (self.solver, self.digest)

    @contextmanager
    def acquire_process(self, should_warm_up: bool) -> Iterator[SolverProcess]:
        """Yield an idle or new process, and return it to the pool unless the caller raises an exception."""
        process = None
        with suppress(IndexError):  # checking for emptiness first would race with other threads
            process = self.idle_processes.pop()
        try:
            process = process or SolverProcess(self.solver, calibrate=True)
        except GraderError as error:  # the import succeeded at the start of the run
            raise MachineError(str(error)) from None
        process.should_warm_up = should_warm_up
        yield process
        self.idle_processes.append(process)
