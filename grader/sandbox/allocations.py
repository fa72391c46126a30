"""Detection of memory requests that the kernel refuses.

Such a request leaves the resident memory low, and a C program then crashes on a null pointer without any message. The
tracer therefore inspects each large `mmap` call, and the stack pointer at each segmentation fault.
"""

import mmap

from grader.sandbox import procfs

MIN_TRACED_MAPPING_BYTES = 256 * 1024 * 1024

_MAP_NORESERVE = 0x4000
_MAX_STACK_FRAME_BYTES = 1 << 44  # a stack pointer that is further from the stack was corrupted


def is_mapping_refused(size: int, protection: int, flags: int) -> bool:
    """Return whether `mmap` fails for lack of memory with these arguments, by requesting `size` bytes here."""
    if not protection & mmap.PROT_WRITE or flags & _MAP_NORESERVE:  # this only reserves addresses
        return False
    try:
        mmap.mmap(-1, size, mmap.MAP_PRIVATE).close()
    except OSError, OverflowError:
        return True
    return False


def is_stack_frame_refused(task_id: int, stack_pointer: int) -> bool:
    """Return whether a local array has moved `stack_pointer` past the end of the stack of the stopped `task_id`."""
    stack_depth = procfs.read_stack_start(task_id) - stack_pointer
    return 0 < stack_depth < _MAX_STACK_FRAME_BYTES and not procfs.is_address_mapped(task_id, stack_pointer)
