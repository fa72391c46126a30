# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""A min-heap of (key, index) pairs. The compiled module has no bounds checks, so only the search kernels may use it."""

from __future__ import annotations

from grader.mazes.search import arrays

_INITIAL_CAPACITY = 64


class BinaryHeap:
    """`keys[1]` and `indexes[1]` are the entry with the least key. The children of position p are 2p and 2p + 1."""

    def __init__(self) -> None:
        self.keys, self.indexes = [arrays.allocate_integers(_INITIAL_CAPACITY) for _ in range(2)]
        self.entry_count = 0

    def push(self, key: int, index: int) -> None:
        self.entry_count += 1
        if self.entry_count == len(self.keys):
            self.keys = arrays.grow_integers(self.keys, self.entry_count, self.entry_count)
            self.indexes = arrays.grow_integers(self.indexes, self.entry_count, self.entry_count)
        self._sift_up(self.entry_count, key, index)

    def pop(self) -> int:
        """Remove the entry with the least key, and return its index. The heap must not be empty."""
        popped_index, last_position = self.indexes[1], self.entry_count
        self.entry_count -= 1
        # The last entry belongs near the leaves, so the gap moves all the way down, with no unpredictable branch.
        position = 1
        while 2 * position < last_position:
            child = 2 * position + (self.keys[2 * position + 1] < self.keys[2 * position])
            self.keys[position], self.indexes[position] = self.keys[child], self.indexes[child]
            position = child
        self._sift_up(position, self.keys[last_position], self.indexes[last_position])
        return popped_index

    def _sift_up(self, position: int, key: int, index: int) -> None:
        """Store the entry at the free `position` or, if its key requires it, at an ancestor."""
        while position > 1 and key < self.keys[position >> 1]:
            self.keys[position], self.indexes[position] = self.keys[position >> 1], self.indexes[position >> 1]
            position >>= 1
        self.keys[position], self.indexes[position] = key, index
