"""Tracing of a sandboxed process, its threads and its children with ptrace.

Unlike wait4 alone, tracing provides the exact peak memory, read just before exit; a thread limit that also applies to
root; termination of all traced tasks if the grader dies; and the arguments of the system calls that seccomp traps.
Those show which files a program opened, and distinguish self-sent signals from external ones.
"""

import os
import signal
from array import array
from contextlib import suppress

from grader.sandbox import allocations, launcher, procfs
from grader.sandbox.libseccomp import resolve_syscall_number
from grader.sandbox.outputs import CapturedOutput
from grader.sandbox.process import MAX_THREADS, FileOpenAttempt, ProcessResult, ResourceLimits, TerminationReason
from grader.sandbox.rlimits import find_insufficient_stack_limit
from grader.sandbox.syscalls import (
    DIRECTORY_WRITE_SYSCALLS,
    OPEN_SYSCALLS,
    OPEN_WRITE_FLAGS,
    SIGNAL_SYSCALLS,
    get_traced_syscall_name,
)
from grader.sandbox.watchdog import LimitMonitor

PTRACE_CONT = 7
PTRACE_SETOPTIONS = 0x4200
PTRACE_GETEVENTMSG = 0x4201
PTRACE_GET_SYSCALL_INFO = 0x420E
PTRACE_O_TRACEFORK = 0x2
PTRACE_O_TRACEVFORK = 0x4
PTRACE_O_TRACECLONE = 0x8
PTRACE_O_TRACEEXEC = 0x10
PTRACE_O_TRACEEXIT = 0x40
PTRACE_O_TRACESECCOMP = 0x80
PTRACE_O_EXITKILL = 0x100000
PTRACE_EVENT_FORK = 1
PTRACE_EVENT_VFORK = 2
PTRACE_EVENT_EXIT = 6
PTRACE_EVENT_SECCOMP = 7
WAIT_ALL = 0x40000000  # __WALL: wait for threads too

_PTRACE_OPTIONS = (
    PTRACE_O_TRACEFORK
    | PTRACE_O_TRACEVFORK
    | PTRACE_O_TRACECLONE
    | PTRACE_O_TRACEEXEC
    | PTRACE_O_TRACEEXIT
    | PTRACE_O_TRACESECCOMP
    | PTRACE_O_EXITKILL
)
# In struct ptrace_syscall_info, the system call number is followed by six arguments.
_SYSCALL_INFO_STACK_POINTER_INDEX = 2
_SYSCALL_INFO_NUMBER_INDEX = 3
_SYSCALL_INFO_WORDS = 10
# The kernel never raises these in response to a program's own faults.
_TERMINATION_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)
_MAX_OPEN_ATTEMPTS = 2000
_STACK_EXHAUSTION_RATIO = 0.75  # of the stack limit; runtimes report an overflow before they reach it


class ProcessTracer:
    """Traces one process from exec to exit. Only the thread that started the process may resume or close it."""

    def __init__(self, pid: int, resource_limits: ResourceLimits, process_group: int | None = None) -> None:
        self.pid = pid
        self.process_group = process_group or pid
        self.resource_limits = resource_limits
        self.monitor = LimitMonitor(self.process_group, resource_limits, self)
        self.pid_by_task = {pid: pid}  # maps each task id to its process id
        self.peak_memory_at_exit = 0
        self.paused_task: int | None = None  # a task that a subclass keeps stopped
        self.exit_code: int | None = None
        self._total_cpu_seconds = 0.0
        self._exited_cpu_seconds = 0.0
        self._has_started = False
        self.open_attempts: dict[FileOpenAttempt, None] = {}
        self._self_sent_signals: set[int] = set()
        self._insufficient_stack_limit = find_insufficient_stack_limit(resource_limits.memory_bytes)
        self._has_exhausted_stack = False
        self._has_failed_allocation = False

    def run_until_exit_or_pause(self) -> None:
        """Resume the process and handle its events until it exits or a subclass sets `paused_task`."""
        if self.paused_task is not None:
            _call_ptrace(PTRACE_CONT, self.paused_task)
            self.paused_task = None
        while self.exit_code is None and self.paused_task is None:
            task_id, status, usage = os.wait4(-self.process_group, WAIT_ALL)
            if os.WIFSTOPPED(status):
                forwarded_signal = self._on_stop(task_id, status >> 16, os.WSTOPSIG(status))
                if self.paused_task is None:
                    _call_ptrace(PTRACE_CONT, task_id, data=forwarded_signal)
            else:
                self._on_task_terminated(task_id, os.waitstatus_to_exitcode(status))
                self._total_cpu_seconds = usage.ru_utime + usage.ru_stime

    def close(self) -> None:
        """Kill and reap all remaining tasks."""
        with suppress(ChildProcessError):
            while True:
                reported_task_id, _ = os.waitpid(-self.process_group, WAIT_ALL | os.WNOHANG)  # raises if none remain
                self.monitor.kill_process_group()
                # SIGKILL does not end an exit stop, and `reported_task_id` may not be in `pid_by_task` yet.
                for task_id in (*self.pid_by_task, reported_task_id):
                    _call_ptrace(PTRACE_CONT, task_id)
                _call_ptrace(PTRACE_CONT, os.waitpid(-self.process_group, WAIT_ALL)[0])

    def collect_result(self, stdin_descriptor: int, stdout_descriptor: int, stderr_descriptor: int) -> ProcessResult:
        termination_reason = self.monitor.termination_reason
        if termination_reason is None and self.exit_code and self._has_exhausted_stack:
            termination_reason = TerminationReason.SYSTEM_STACK_LIMIT
        outputs = CapturedOutput(stdout_descriptor, stderr_descriptor, termination_reason, self.resource_limits)
        return ProcessResult(
            exit_code=self.exit_code or 0,
            termination_reason=outputs.termination_reason,
            cpu_seconds=self._total_cpu_seconds,
            peak_memory_bytes=max(self.peak_memory_at_exit, self.monitor.peak_memory_bytes),
            stdout=outputs.stdout,
            stderr=outputs.stderr,
            open_attempts=tuple(self.open_attempts),
            has_read_stdin=os.lseek(stdin_descriptor, 0, os.SEEK_CUR) > 0,
            may_have_written=self.monitor.may_have_written,
            was_suspended=self.monitor.was_suspended,
            has_failed_allocation=self._has_failed_allocation,
        )

    def measure_cpu_seconds(self) -> float:
        return self._exited_cpu_seconds + sum(map(procfs.read_cpu_seconds, set(self.pid_by_task.copy().values())))

    def measure_memory_bytes(self) -> int:
        """Return the peak memory of the largest process. All its threads report it, except those that have exited."""
        bytes_by_pid: dict[int, int] = {}
        for task_id, pid in self.pid_by_task.copy().items():
            bytes_by_pid[pid] = bytes_by_pid.get(pid) or procfs.read_peak_memory(task_id)
        return max(bytes_by_pid.values(), default=0)

    def list_task_ids(self) -> list[int]:
        return list(self.pid_by_task)

    def is_runnable(self) -> bool:
        return any(map(procfs.is_runnable, self.pid_by_task.copy()))

    def _on_stop(self, task_id: int, event: int, signal_number: int) -> int:
        """Handle a ptrace stop, and return the signal to deliver to the task, or 0 for none."""
        if not self._has_started:
            self._on_start(signal_number)
            return 0
        if task_id not in self.pid_by_task:
            self._on_new_task(task_id)
        if event == PTRACE_EVENT_SECCOMP:
            self._on_syscall(task_id)
        elif event == PTRACE_EVENT_EXIT:
            self._on_exit_event(task_id)
        elif signal_number == signal.SIGXFSZ:
            self.monitor.terminate(TerminationReason.OUTPUT_LIMIT)
        elif signal_number == signal.SIGSEGV:
            self._on_segmentation_fault(task_id)
        elif self._is_external_signal(signal_number):
            self.monitor.terminate(TerminationReason.EXTERNAL_SIGNAL)
        return 0 if event or signal_number == signal.SIGSTOP else signal_number

    def _on_start(self, signal_number: int) -> None:
        self._has_started = True
        _call_ptrace(PTRACE_SETOPTIONS, self.pid, data=_PTRACE_OPTIONS)
        if signal_number == signal.SIGSEGV:  # exec could not map the program's static data
            self.monitor.terminate(TerminationReason.MEMORY_LIMIT)

    def _on_new_task(self, task_id: int) -> None:
        self.pid_by_task[task_id] = procfs.read_process_id(task_id)
        if len(self.pid_by_task) > MAX_THREADS:
            self.monitor.terminate(TerminationReason.THREAD_LIMIT)

    def _on_syscall(self, task_id: int) -> None:
        if not (syscall_info := _read_syscall_info(task_id)):
            return
        syscall_number, *arguments = syscall_info[_SYSCALL_INFO_NUMBER_INDEX:]
        name = get_traced_syscall_name(syscall_number)
        if name in OPEN_SYSCALLS:
            path_index, flags_index = OPEN_SYSCALLS[name]
            is_write = flags_index is None or bool(arguments[flags_index] & OPEN_WRITE_FLAGS)
            self.monitor.may_have_written |= is_write
            path = procfs.read_path_from_memory(task_id, arguments[path_index])
            self._on_open(task_id, FileOpenAttempt(path, is_write))
        elif name == "mmap":
            self._has_failed_allocation |= allocations.is_mapping_refused(*arguments[1:4])
        elif name in DIRECTORY_WRITE_SYSCALLS:
            self.monitor.may_have_written = True
        elif name in SIGNAL_SYSCALLS:
            self._on_signal_syscall(arguments[0], arguments[SIGNAL_SYSCALLS[name]])

    def _on_segmentation_fault(self, task_id: int) -> None:
        if not (syscall_info := _read_syscall_info(task_id)):
            return
        if allocations.is_stack_frame_refused(task_id, syscall_info[_SYSCALL_INFO_STACK_POINTER_INDEX]):
            self._has_failed_allocation = True
            self._has_exhausted_stack = bool(self._insufficient_stack_limit)

    def _on_open(self, task_id: int, attempt: FileOpenAttempt) -> None:
        if len(self.open_attempts) < _MAX_OPEN_ATTEMPTS:
            self.open_attempts[attempt] = None

    def _on_signal_syscall(self, target: int, signal_number: int) -> None:
        if target in self.pid_by_task or signal_number == 0:
            self._self_sent_signals.add(signal_number % signal.NSIG)
        else:
            # The kernel skips the system call of a killed task.
            self.monitor.terminate(TerminationReason.FORBIDDEN_SYSCALL)

    def _on_exit_event(self, task_id: int) -> None:
        self.peak_memory_at_exit = max(self.peak_memory_at_exit, procfs.read_peak_memory(task_id))
        if (
            self._insufficient_stack_limit
            and procfs.read_stack_size(task_id) > _STACK_EXHAUSTION_RATIO * self._insufficient_stack_limit
        ):
            self._has_exhausted_stack = True
        if task_id == self.pid_by_task[task_id] != self.pid:
            self._exited_cpu_seconds += procfs.read_cpu_seconds(task_id)

    def _on_task_terminated(self, task_id: int, exit_code: int) -> None:
        self.pid_by_task.pop(task_id, None)
        if self._is_external_signal(-exit_code):
            # If the monitor sent the signal, it keeps its original termination reason.
            self.monitor.terminate(TerminationReason.EXTERNAL_SIGNAL)
        if task_id == self.pid:
            self.exit_code = exit_code

    def _get_event_message(self, task_id: int) -> int:
        """Return the message of the event at which `task_id` is stopped; for a fork, the child's pid."""
        message = array("l", [0])
        _call_ptrace(PTRACE_GETEVENTMSG, task_id, data=message.buffer_info()[0])
        return message[0]

    def _is_external_signal(self, signal_number: int) -> bool:
        return signal_number in _TERMINATION_SIGNALS and signal_number not in self._self_sent_signals


def _read_syscall_info(task_id: int) -> array[int] | None:
    """Return the struct ptrace_syscall_info of a stopped task as words, or None if it has just been killed."""
    words = array("l", [0] * _SYSCALL_INFO_WORDS)
    size = _call_ptrace(PTRACE_GET_SYSCALL_INFO, task_id, len(words) * words.itemsize, words.buffer_info()[0])
    return words if size >= 0 else None


def _call_ptrace(request: int, task_id: int, address: int = 0, data: int = 0) -> int:
    """Call ptrace and return its result, or the negated errno. It fails only if the task has just been killed."""
    return launcher.invoke_syscall(resolve_syscall_number("ptrace"), request, task_id, address, data)
