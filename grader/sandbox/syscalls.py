"""The seccomp filter: an allowlist of system calls. Any unlisted call fails with ENOSYS."""

import errno
import fcntl
import mmap
import os
import struct
import termios
from array import array
from collections.abc import Iterator
from functools import cache

from grader.sandbox import launcher, libseccomp
from grader.sandbox.allocations import MIN_TRACED_MAPPING_BYTES
from grader.sandbox.libseccomp import (
    SCMP_ACT_ALLOW,
    SCMP_ACT_ERRNO,
    SCMP_ACT_TRACE,
    SeccompRule,
    match_argument,
    match_argument_at_least,
    match_argument_below,
    match_argument_not_equal,
    match_masked_argument,
    resolve_syscall_number,
)

PID_PLACEHOLDER = 0x7EA5EED0  # larger than any pid; the launcher replaces it with the child's pid
TRACE_OPEN_ACTION = SCMP_ACT_TRACE + 1  # a unique value, so that it can be found in the filter and set to ALLOW

# The system calls that the tracer intercepts before they execute.
# Maps each call to the indexes of its path argument and of its flags argument, if it has one. glibc's creat() uses the
# system call on x86-64; Arm has only openat.
OPEN_SYSCALLS = {"open": (0, 1), "openat": (1, 2), "creat": (0, None)}
SIGNAL_SYSCALLS = {"kill": 1, "tkill": 1, "tgkill": 2}  # index of the signal argument
DIRECTORY_WRITE_SYSCALLS = ("mkdir", "mkdirat", "rmdir", "unlink", "unlinkat", "rename", "renameat", "renameat2")

OPEN_WRITE_FLAGS = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC

_ALLOWED_SYSCALLS = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 getdents64
    stat lstat fstat newfstatat statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getcwd chdir fchdir brk munmap mremap mprotect msync mincore membarrier pkey_alloc pkey_free
    pkey_mprotect futex futex_waitv set_robust_list set_tid_address rseq arch_prctl exit exit_group execve
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack pause
    restart_syscall alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres
    gettimeofday time times getrusage getrlimit setrlimit sysinfo uname getrandom getcpu capget umask
    getpid getppid gettid getpgrp getpgid getuid geteuid getgid getegid getresuid getresgid getgroups
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait
    epoll_pwait epoll_pwait2 eventfd2 fadvise64 ftruncate
"""
_SOCKET_PAIR_SYSCALLS = "getsockname sendto recvfrom"
_SUBPROCESS_SYSCALLS = "fork vfork wait4 waitid recvmsg"
# In a run, fallocate could exceed RLIMIT_FSIZE, and statx would show birth times, which cannot be reset.
_BUILD_SYSCALLS = "fallocate statx copy_file_range sendfile"
_DENIED_SYSCALLS = "socket setsid setpgid"  # EPERM gives a clearer error message than ENOSYS
# These succeed without effect. Landlock does not restrict modes, timestamps or locks, but build tools set them.
_IGNORED_SYSCALLS = "fsync fdatasync sched_setscheduler"
_IGNORED_SUBPROCESS_SYSCALLS = "setresuid setresgid"  # make resets each child's ids to their current values
_IGNORED_BUILD_SYSCALLS = "chmod fchmod fchmodat fchmodat2 utime utimes utimensat flock"

BPF_LD_W_ABS = 0x20
SECCOMP_DATA_ARGS = 16
# On each install, the kernel emulates the filter for every system call number to cache the results, which takes longer
# than a small run. It skips that for a filter that starts by loading an argument.
_LOAD_ARGUMENT_INSTRUCTION = struct.pack("HBBI", BPF_LD_W_ABS, 0, 0, SECCOMP_DATA_ARGS)

AF_UNIX = 1
CLONE_NEWTIME = 0x80
CLONE_PARENT = 0x8000
CLONE_THREAD = 0x10000
CLONE_NEWNS = 0x20000
CLONE_UNTRACED = 0x800000
CLONE_NEWCGROUP = 0x2000000
CLONE_NEWUTS = 0x4000000
CLONE_NEWIPC = 0x8000000
CLONE_NEWUSER = 0x10000000
CLONE_NEWPID = 0x20000000
CLONE_NEWNET = 0x40000000
MADV_DONTFORK = 10
MFD_CLOEXEC = 1
MFD_ALLOW_SEALING = 2
PR_SET_NAME = 15
PR_GET_NAME = 16
PR_SET_VMA = 0x53564D41
SOCK_STREAM = 1
SOCK_SEQPACKET = 5
SOCK_TYPE_MASK = 0xF

_NAMESPACE_FLAGS = (
    CLONE_NEWTIME | CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWPID | CLONE_NEWNET
)
_FORBIDDEN_CLONE_FLAGS = CLONE_PARENT | CLONE_UNTRACED | CLONE_NEWUSER | _NAMESPACE_FLAGS
_ALLOWED_PRCTL_OPTIONS = (PR_SET_NAME, PR_GET_NAME, PR_SET_VMA)
# Omitted: locks, which carry state between runs, and F_SETOWN, which can signal other processes.
_ALLOWED_FCNTL_COMMANDS = (
    fcntl.F_DUPFD,
    fcntl.F_DUPFD_CLOEXEC,
    fcntl.F_GETFD,
    fcntl.F_SETFD,
    fcntl.F_GETFL,
    fcntl.F_SETFL,
)
_ALLOWED_IOCTL_REQUESTS = (termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)

_NO_OP_ACTION = SCMP_ACT_ERRNO + 0


@cache
def get_traced_syscall_name(syscall_number: int) -> str:
    """Return the name of the traced system call `syscall_number`, or "" if it is not traced."""
    return next(
        (
            name
            for name in ("mmap", *OPEN_SYSCALLS, *SIGNAL_SYSCALLS, *DIRECTORY_WRITE_SYSCALLS)
            if resolve_syscall_number(name) == syscall_number
        ),
        "",
    )


def invoke_named_syscall(name: str, first: int = 0, second: int = 0, third: int = 0, fourth: int = 0) -> int:
    """Execute the system call `name` and return its result. Raises OSError on failure."""
    result = launcher.invoke_syscall(resolve_syscall_number(name), first, second, third, fourth)
    if result < 0:
        raise OSError(-result, f"{name}: {os.strerror(-result)}")
    return result


def create_memfd(name: bytes, flags: int = 0) -> int:
    """Return the descriptor of a new in-memory file. Python lacks os.memfd_create if built against an old glibc."""
    name_buffer = array("B", name + b"\0")
    return invoke_named_syscall("memfd_create", name_buffer.buffer_info()[0], MFD_CLOEXEC | flags)


@cache
def build_seccomp_filter(is_build: bool, can_start_processes: bool) -> bytes:
    """Return the BPF program for these permissions. It contains `PID_PLACEHOLDER` and `TRACE_OPEN_ACTION`."""
    rules = (
        *_generate_base_rules(),
        *_generate_file_rules(is_build),
        *_generate_process_rules(can_start_processes),
    )
    with open(create_memfd(b"filter"), "rb") as file:
        libseccomp.export_bpf_program(rules, SCMP_ACT_ERRNO + errno.ENOSYS, file.fileno())
        file.seek(0)
        return _LOAD_ARGUMENT_INSTRUCTION + file.read()


def _generate_base_rules() -> Iterator[SeccompRule]:
    yield from _generate_rules(SCMP_ACT_ALLOW, _ALLOWED_SYSCALLS)
    yield from _generate_rules(SCMP_ACT_ERRNO + errno.EPERM, _DENIED_SYSCALLS)
    yield SeccompRule(SCMP_ACT_ALLOW, "prlimit64", (match_argument(0, 0),))
    # V8 excludes its heap from forks, but the children of a fork server need it.
    yield SeccompRule(SCMP_ACT_ALLOW, "madvise", (match_argument_not_equal(2, MADV_DONTFORK),))
    yield SeccompRule(_NO_OP_ACTION, "madvise", (match_argument(2, MADV_DONTFORK),))
    # Shared anonymous pages can be held without being resident, which would hide them from the limit.
    for absent_flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        for action, match_size in ((SCMP_ACT_ALLOW, match_argument_below), (SCMP_ACT_TRACE, match_argument_at_least)):
            conditions = (match_size(1, MIN_TRACED_MAPPING_BYTES), match_masked_argument(3, absent_flag, 0))
            yield SeccompRule(action, "mmap", conditions)
    for name, argument_index, values in (
        ("prctl", 0, _ALLOWED_PRCTL_OPTIONS),
        ("fcntl", 1, _ALLOWED_FCNTL_COMMANDS),
        ("ioctl", 1, _ALLOWED_IOCTL_REQUESTS),
    ):
        for value in values:
            yield SeccompRule(SCMP_ACT_ALLOW, name, (match_argument(argument_index, value),))
    for request in (termios.TCGETS, termios.TIOCGWINSZ):
        yield SeccompRule(SCMP_ACT_ERRNO + errno.ENOTTY, "ioctl", (match_argument(1, request),))
    # Event loops use a connected socket pair for wakeups. A datagram pair could send to any address.
    for socket_type in (SOCK_STREAM, SOCK_SEQPACKET):
        yield SeccompRule(
            SCMP_ACT_ALLOW,
            "socketpair",
            (match_argument(0, AF_UNIX), match_masked_argument(1, SOCK_TYPE_MASK, socket_type)),
        )
    yield from _generate_rules(SCMP_ACT_ALLOW, _SOCKET_PAIR_SYSCALLS)


def _generate_file_rules(is_build: bool) -> Iterator[SeccompRule]:
    """Yield the file rules. Every call with which a run can start to modify a file is traced."""
    yield from _generate_rules(_NO_OP_ACTION, _IGNORED_SYSCALLS)
    if is_build:
        yield from _generate_rules(SCMP_ACT_ALLOW, _BUILD_SYSCALLS)
        yield from _generate_rules(_NO_OP_ACTION, _IGNORED_BUILD_SYSCALLS)
        for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
            yield SeccompRule(_NO_OP_ACTION, "fcntl", (match_argument(1, command),))
    write_action = SCMP_ACT_ALLOW if is_build else SCMP_ACT_TRACE
    yield from (SeccompRule(write_action, name) for name in DIRECTORY_WRITE_SYSCALLS)
    # O_RDONLY | O_TRUNC is omitted: before Linux 6.2, Landlock lets it truncate any readable file.
    for name, (_, flags_index) in OPEN_SYSCALLS.items():
        if flags_index is None:
            yield SeccompRule(write_action, name)
            continue
        for action, mask, flags in (
            (TRACE_OPEN_ACTION, OPEN_WRITE_FLAGS, os.O_RDONLY),
            (write_action, OPEN_WRITE_FLAGS, os.O_RDONLY | os.O_CREAT),
            (write_action, os.O_ACCMODE, os.O_WRONLY),
            (write_action, os.O_ACCMODE, os.O_RDWR),
        ):
            yield SeccompRule(action, name, (match_masked_argument(flags_index, mask, flags),))


def _generate_process_rules(can_start_processes: bool) -> Iterator[SeccompRule]:
    """Yield the clone and signal rules, which keep threads and children traced and in the process group."""
    if can_start_processes:
        yield from _generate_rules(SCMP_ACT_ALLOW, _SUBPROCESS_SYSCALLS)
        yield from _generate_rules(_NO_OP_ACTION, _IGNORED_SUBPROCESS_SYSCALLS)
        yield SeccompRule(SCMP_ACT_ALLOW, "clone", (match_masked_argument(0, _FORBIDDEN_CLONE_FLAGS, 0),))
        # Only the tracer knows the children's pids.
        yield from (SeccompRule(SCMP_ACT_TRACE, name) for name in SIGNAL_SYSCALLS)
    else:
        yield SeccompRule(
            SCMP_ACT_ALLOW, "clone", (match_masked_argument(0, CLONE_THREAD | _FORBIDDEN_CLONE_FLAGS, CLONE_THREAD),)
        )
        yield from (
            SeccompRule(SCMP_ACT_TRACE, name, (match_argument(0, PID_PLACEHOLDER),)) for name in SIGNAL_SYSCALLS
        )


def _generate_rules(action: int, names: str) -> Iterator[SeccompRule]:
    return (SeccompRule(action, name) for name in names.split())
