"""Readers of /proc data for a task (a process or thread). A task that has exited gives zero or empty values."""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress

_KILOBYTE = 1024
_BASELINE_PAGE_TABLE_BYTES = 1024 * _KILOBYTE
_MEMORY_FIELDS_PATTERN = re.compile(rb"VmHWM:\s*(\d+).*?VmRSS:\s*(\d+).*?VmPTE:\s*(\d+)", re.DOTALL)
_DELETED_MAPPING_PATTERN = re.compile(r"^(?:\S+ ){4}(\d+) +(.*) \(deleted\)$", re.MULTILINE)
_MAX_STATUS_BYTES = 8192
_PATH_MAX = 4096
_CPUCLOCK_SCHED = 2
_STACK_START_FIELD_INDEX = 25  # startstack, counted from the state
_RUNNABLE_STATES = (b"R", b"D", b"t")  # running or waiting for a CPU, for disk I/O or for the tracer


def read_peak_memory(task_id: int) -> int:
    """Return the peak memory of the task's process, in bytes.

    Page tables are included, because reading untouched memory allocates them without allocating pages.
    """
    match = _MEMORY_FIELDS_PATTERN.search(_read_proc_file(task_id, "status"))
    if not match:
        return 0
    peak_bytes, resident_bytes, page_table_bytes = (int(number) * _KILOBYTE for number in match.groups())
    return max(peak_bytes, resident_bytes + page_table_bytes - _BASELINE_PAGE_TABLE_BYTES)


def read_stack_size(task_id: int) -> int:
    return _read_status_field(task_id, b"VmStk") * _KILOBYTE


def read_stack_start(task_id: int) -> int:
    """Return the address from which the main thread's stack grows down."""
    fields = _read_stat_fields(task_id).split()
    return int(fields[_STACK_START_FIELD_INDEX]) if fields else 0


def is_address_mapped(task_id: int, address: int) -> bool:
    return bool(_read_proc_file(task_id, "mem", 1, address))


def read_process_id(task_id: int) -> int:
    return _read_status_field(task_id, b"Tgid") or task_id


def read_cpu_seconds(pid: int) -> float:
    try:
        return time.clock_gettime(~pid << 3 | _CPUCLOCK_SCHED)  # the kernel's make_process_cpuclock
    except OSError:
        return 0


def is_runnable(task_id: int) -> bool:
    """Return whether the task is running, or is waiting only for a CPU, disk I/O or the tracer."""
    return _read_stat_fields(task_id).startswith(_RUNNABLE_STATES)


def read_path_from_memory(task_id: int, address: int) -> str:
    """Return the null-terminated string at `address` in a task that the caller traces."""
    return os.fsdecode(_read_proc_file(task_id, "mem", _PATH_MAX, address).partition(b"\0")[0])


def read_deleted_file_sizes(task_id: int, directories: tuple[str, ...]) -> dict[int, int]:
    """Return the size of each deleted file in `directories` that the task has open, by inode.

    Raise PermissionError if a live task's descriptors are hidden, as after it executes an unreadable file.
    """
    size_by_inode = {}
    try:
        for entry in list(os.scandir(f"/proc/{task_id}/fd")):
            with suppress(FileNotFoundError):
                if os.readlink(entry.path).startswith(directories) and not (status := entry.stat()).st_nlink:
                    size_by_inode[status.st_ino] = status.st_size
    except OSError:
        if read_peak_memory(task_id):
            raise
    return size_by_inode


def read_deleted_mapped_inodes(task_ids: Iterable[int], directories: tuple[str, ...]) -> set[int]:
    """Return the inodes of the deleted files in `directories` that are mapped by `task_ids`, one process's threads."""
    for task_id in task_ids:
        with suppress(OSError), open(f"/proc/{task_id}/maps", "rb") as file:
            if maps := os.fsdecode(file.read()):  # empty for a thread that has exited
                mappings = _DELETED_MAPPING_PATTERN.findall(maps) if " (deleted)" in maps else ()
                return {int(inode) for inode, path in mappings if path.startswith(directories)}
    return set()


def _read_stat_fields(task_id: int) -> bytes:
    """Return the task's `stat` line from its third field, the state."""
    return _read_proc_file(task_id, f"task/{task_id}/stat").rpartition(b") ")[2]


def _read_status_field(task_id: int, field: bytes) -> int:
    match = re.search(rb"\n%s:\s*(\d+)" % field, _read_proc_file(task_id, "status"))
    return int(match[1]) if match else 0


def _read_proc_file(task_id: int, name: str, size: int = _MAX_STATUS_BYTES, offset: int = 0) -> bytes:
    try:
        descriptor = os.open(f"/proc/{task_id}/{name}", os.O_RDONLY)
        try:
            return os.pread(descriptor, size, offset)
        finally:
            os.close(descriptor)
    except OSError, OverflowError:
        return b""
