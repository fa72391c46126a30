cimport cython

from grader.mazes.search.binary_heap cimport BinaryHeap
from grader.mazes.search.board cimport Board

ctypedef long long int64
ctypedef unsigned long long uint64

@cython.final
cdef class DeltaSearch:
    cdef Board _board
    cdef BinaryHeap _heap
    cdef uint64[::1] _words
    cdef unsigned char[::1] _block_states
    cdef int64[::1] _offsets, _weights, _pending, _selected
    cdef Py_ssize_t _max_key, _simple_move_count, _pending_count, _selected_count, _repeat_count, _excess_scan_count
    cdef readonly Py_ssize_t expansion_count

    @cython.locals(
        board=Board, heap=BinaryHeap, goal_row=int64, goal_col=int64, min_step_count=int64, budget=int64,
        position=int64, index=int64, row_count=int64, col_count=int64, estimate=int64, max_estimate=int64,
        tie_break=int64,
    )
    cpdef bint run_astar(self, int64 goal, int64 straight_weight, int64 diagonal_weight)

    @cython.locals(
        min_key=int64, next_goal_scan=int64, position=int64, unselected_count=int64, repeat_count=int64, goal_key=int64
    )
    cpdef int64 run_rounds(self, int64[::1] goals, int64 delta)

    @cython.locals(min_key=int64, position=int64, key=int64)
    cdef inline int64 _find_goal_key(self, int64[::1] goals) noexcept

    @cython.locals(key_shift=int64, selected_count=int64, min_key=int64, position=int64, index=int64, key=int64)
    cdef inline int64 _select_cells(self, int64 max_key) noexcept

    cdef inline int64 _expand_selected_cells(self) noexcept

    @cython.locals(
        cost_mask=uint64, cost_bits=int64, overflow_key=uint64, is_reversed=bint, has_corner_rule=bint, end=int64,
        repeat_count=int64, position=int64, index=int64, word=uint64, base_word=uint64, move=int64, neighbor=int64,
        old_word=uint64, weight=uint64, cost_field=uint64, new_word=uint64, key=uint64,
    )
    cdef inline int64 _relax_edges(self, int64 move_count, bint is_simple) noexcept

    @cython.locals(
        cost_mask=uint64, key_shift=int64, unreached_key=uint64, index=int64, move=int64, word=uint64, col=int64,
        col_offset=int64, weight=uint64, neighbor=int64, old_word=uint64, greater_count=int64, other_move=int64,
        key=uint64, max_key=uint64,
    )
    cdef inline void _follow_corridor(self) noexcept

    cdef inline int64 _adapt_delta(self, int64 delta, int64 repeat_count, int64 unselected_count) noexcept

    cdef void _add_source(self, int64 index) noexcept

    cdef inline void _add_pending(self, int64 index) noexcept

    cdef inline _move_to_heap(self, int64 index, int64 priority)

    @cython.locals(cell_count=int64)
    cdef inline _reserve_capacity(self)
