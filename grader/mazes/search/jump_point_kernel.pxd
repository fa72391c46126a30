cimport cython

from grader.mazes.search.binary_heap cimport BinaryHeap

ctypedef long long int64

@cython.final
cdef class JumpPointKernel:
    cdef int64 _stride, _straight_weight, _diagonal_weight, _query_id, _goal, _goal_row, _goal_col
    cdef unsigned char[::1] _walls, _jumps
    cdef unsigned short[::1] _states
    cdef int64[::1] _keys, _row_offsets, _col_offsets, _offsets
    cdef BinaryHeap _heap

    @cython.locals(
        heap=BinaryHeap, estimated_key=int64, index=int64, row=int64, row_delta=int64, col_delta=int64, direction=int64,
        turn=int64,
    )
    cpdef int64 search(self, int64 start_row, int64 start_col, int64 goal_row, int64 goal_col)

    @cython.locals(index=int64, key=int64, direction=int64, step=int64)
    cpdef trace_route(self, unsigned int[::1] codes, unsigned int[::1] route)

    @cython.locals(
        offset=int64, side_offset=int64, cell_count=int64, position=int64, index=int64, neighbor=int64, jump=int64
    )
    cdef void _fill_jumps(self, int64 direction) noexcept

    cdef inline bint _is_forced(self, int64 index, int64 offset, int64 side_offset) noexcept

    @cython.locals(row_count=int64, col_count=int64)
    cdef inline int64 _estimate_key(self, int64 row_delta, int64 col_delta) noexcept

    @cython.locals(step_count=int64, key=int64)
    cdef inline _push_successor(self, int64 index, int64 direction, int64 row_delta, int64 col_delta)

    @cython.locals(step_count=int64, jump=int64, goal_step_count=int64)
    cdef inline int64 _jump_straight(self, int64 index, int64 direction, int64 row_delta, int64 col_delta) noexcept

    @cython.locals(offset=int64, row_offset=int64, col_offset=int64, step_count=int64)
    cdef inline int64 _jump_diagonally(self, int64 index, int64 direction, int64 row_delta, int64 col_delta) noexcept
