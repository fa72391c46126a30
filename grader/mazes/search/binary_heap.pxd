cimport cython

ctypedef long long int64

@cython.final
cdef class BinaryHeap:
    cdef int64[::1] keys, indexes
    cdef Py_ssize_t entry_count

    cdef push(self, int64 key, int64 index)

    @cython.locals(popped_index=int64, last_position=int64, position=int64, child=int64)
    cdef int64 pop(self) noexcept

    cdef inline void _sift_up(self, int64 position, int64 key, int64 index) noexcept
