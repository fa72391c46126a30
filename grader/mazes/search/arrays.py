"""Allocation of the arrays that the weighted search kernels use."""

import mmap
from contextlib import suppress

_MIN_MAPPED_BYTES = 1 << 22


def allocate_zeros(size: int) -> bytearray | mmap.mmap:
    """Return `size` zero bytes. A large array is an anonymous mapping, so only the pages that are used cost time."""
    if size < _MIN_MAPPED_BYTES:
        return bytearray(size)
    mapping = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # huge pages save most page faults, but only some Linux kernels have them
        mapping.madvise(mmap.MADV_HUGEPAGE)
    return mapping


def allocate_integers(count: int) -> memoryview[int]:
    """Return `count` signed 64-bit zeros."""
    return memoryview(allocate_zeros(8 * count)).cast("q")


def grow_integers(values: memoryview[int], used_count: int, min_count: int) -> memoryview[int]:
    """Return an array of more than `min_count` integers that starts with the first `used_count` of `values`."""
    grown_values = allocate_integers(2 * min_count + 1)
    grown_values[:used_count] = memoryview(values)[:used_count]
    return grown_values
