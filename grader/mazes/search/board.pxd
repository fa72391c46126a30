cimport cython

ctypedef long long int64
ctypedef unsigned long long uint64
ctypedef const unsigned char *text

@cython.final
cdef class Board:
    cdef uint64[::1] words
    cdef int64[::1] offsets, reverse_offsets, weights
    cdef unsigned char[::1] block_states
    cdef size_t cost_mask, unreached_key
    cdef Py_ssize_t key_shift
    cdef bint is_reversed, has_corner_rule
    cdef bytes _cells
    cdef int64[::1] _moves
    cdef Py_ssize_t _rows, _cols, _cost_size, _strip_shift, _strip_width, _strip_height, _row_margin, _col_margin
    cdef const unsigned char[::1] _costs_8
    cdef const unsigned int[::1] _costs_32
    cdef const unsigned long long[::1] _costs_64

    cpdef int64 convert_to_index(self, int64 cell) noexcept

    cdef inline int64 compute_row(self, int64 index) noexcept

    @cython.locals(strip=int64)
    cdef inline int64 compute_col(self, int64 index) noexcept

    @cython.locals(key=uint64)
    cpdef int64 get_key(self, int64 index) noexcept

    @cython.locals(keys=list, row=int64, col=int64)
    cpdef list list_keys(self)

    cdef int64 read_cost(self, int64 index) noexcept

    @cython.locals(max_wall_count=int64, offset=int64)
    cdef bint cuts_corner(self, int64 origin, int64 target, int64 move) noexcept

    @cython.locals(position=int64)
    cdef void prepare_block(self, int64 block) noexcept

    @cython.locals(
        move_count=int64, sign=int64, move=int64, row_offset=int64, col_offset=int64, col=int64, index=int64
    )
    cdef _load_moves(self)

    @cython.locals(first_index=int64, last_index=int64, block=int64)
    cdef inline void _fill_blocks_near(self, int64 index) noexcept

    @cython.locals(index=int64, end=int64, row=int64, col=int64, row_count=int64)
    cdef void _fill_block(self, int64 block) noexcept

    @cython.locals(cells=text, cost_mask=uint64, unreached_word=uint64, word=uint64, col=int64, _=int64)
    cdef inline void _fill_rows(self, int64 index, int64 cell, int64 row_count, int64 col_count) noexcept

    cdef inline int64 _compute_index(self, int64 row, int64 col) noexcept

    cdef inline int64 _count_strips(self, int64 col_count) noexcept

    cdef inline uint64 _get_cell_cost(self, int64 cell) noexcept

cdef int64 _clamp_offset(int64 offset, int64 side_length) noexcept
