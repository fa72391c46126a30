"""The input and result types shared by all process runners."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Protocol

from msgspec import Struct

from grader.sandbox.disk_quota import DiskQuota

MAX_THREADS = 256


class TerminationReason(Enum):
    """The reason why a process was terminated."""

    CPU_LIMIT = auto()
    WALL_LIMIT = auto()
    MEMORY_LIMIT = auto()
    OUTPUT_LIMIT = auto()
    DISK_LIMIT = auto()
    THREAD_LIMIT = auto()
    FORBIDDEN_SYSCALL = auto()  # a system call that cannot be denied with an error code
    # The remaining reasons are system failures, not the program's fault.
    CPU_STARVATION = auto()  # runnable, but not scheduled
    EXTERNAL_SIGNAL = auto()  # a signal from another process
    SYSTEM_STACK_LIMIT = auto()  # stack overflow under a system hard limit that is below the memory limit


class ResourceLimits(Struct, frozen=True):
    """The limits of one process and its children, in seconds and bytes."""

    cpu_seconds: float
    wall_seconds: float  # time spent waiting for a CPU does not count
    memory_bytes: int
    output_bytes: int
    poll_interval_seconds: float = 0.005
    excerpt_bytes: int = 16_384  # retained from each end of stderr, and from the output of a terminated process
    disk_quota: DiskQuota | None = None


class Permissions(Struct, frozen=True):
    """The permissions of a process, in addition to reading its working directory and the system libraries."""

    readable_paths: tuple[str, ...] = ()
    writable_directory: str = ""
    is_build: bool = False  # a build has more file system calls than a run, and its writes are not traced
    can_start_processes: bool = False


class Command(Struct, frozen=True):
    """A command line with its environment, working directory, permissions and resource limits."""

    argv: Sequence[str]
    env: Mapping[str, str]
    working_directory: str
    permissions: Permissions
    resource_limits: ResourceLimits


class RunRequest(Struct, frozen=True):
    """The input of one program run. File paths are relative to the working directory."""

    stdin: bytes = b""
    input_files: Mapping[str, bytes] = {}
    output_file: str = ""  # if set, the answer is read from this file instead of stdout
    arguments: tuple[str, ...] = ()
    returned_files: tuple[str, ...] = ()  # the `input_files` that the program may overwrite with further results

    def has_same_io_layout(self, other: RunRequest) -> bool:
        """Return whether `other` has the same file names and arguments as this request."""
        has_same_files = self.input_files.keys() == other.input_files.keys() and self.output_file == other.output_file
        return has_same_files and self.arguments == other.arguments


class FileOpenAttempt(Struct, frozen=True):
    """An attempt to open a file. `path` is exactly as the program passed it."""

    path: str
    is_write: bool


class ProcessResult(Struct, frozen=True):
    """The exit status, resource usage and output of a process."""

    exit_code: int  # the negated signal number if a signal killed the process
    termination_reason: TerminationReason | None
    cpu_seconds: float
    peak_memory_bytes: int
    stdout: bytes
    stderr: bytes
    output_file_content: bytes | None = None  # None if the request has no `output_file`
    returned_contents: tuple[bytes, ...] = ()  # of the request's `returned_files`
    open_attempts: tuple[FileOpenAttempt, ...] = ()  # empty unless traced, which requires the sandbox
    has_read_stdin: bool = False  # known only in the sandbox
    may_have_written: bool = True  # False only if tracing shows that no file was created or modified
    was_suspended: bool = False  # the grader was suspended during the run, so limits were not enforced
    has_failed_allocation: bool = False  # the kernel refused a request for memory; known only in the sandbox

    @property
    def answer_output(self) -> bytes:
        return self.stdout if self.output_file_content is None else self.output_file_content


class ProcessRunner(Protocol):
    """Runs one command on any number of inputs."""

    def run(self, stdin: bytes, trace_opens: bool = False) -> ProcessResult: ...

    def close(self) -> None: ...
