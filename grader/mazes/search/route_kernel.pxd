cimport cython

from grader.mazes.search.board cimport Board

ctypedef long long int64
ctypedef unsigned long long uint64

@cython.final
cdef class RouteTracer:
    cdef Board _board
    cdef unsigned int[::1] _codes
    cdef int64[::1] _queue

    @cython.locals(
        board=Board, index=int64, key=int64, position=int64, previous_position=int64, move=int64, col=int64,
        col_offset=int64, move_weight=int64, origin=int64, weight=int64, entrance=int64, length=int64,
    )
    cpdef int64 trace_route(self, int64 source, int64 goal, unsigned int[::1] route)

    @cython.locals(board=Board, head=int64, tail=int64, move=int64, origin=int64, weight=int64)
    cdef int64 _find_plateau_entrance(self, int64 index, int64 key, int64 source)

    @cython.locals(length=int64, move=int64)
    cdef int64 _write_plateau_moves(self, int64 index, int64 last_index, int64 key, unsigned int[::1] route) noexcept

    @cython.locals(word=uint64)
    cdef inline bint _is_origin(self, int64 origin, uint64 origin_key, int64 target, int64 move) noexcept

    cdef inline void _increase_key(self, int64 index, uint64 amount) noexcept

    @cython.locals(cost_mask=uint64)
    cdef inline int64 _get_cost(self, int64 index) noexcept
