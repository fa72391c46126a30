cimport cython

ctypedef const unsigned char *text
ctypedef const unsigned char[::1] view_8
ctypedef const unsigned int[::1] view_32
ctypedef const unsigned long long[::1] view_64

ctypedef fused cost_type:
    unsigned char
    unsigned int
    unsigned long long

@cython.locals(bits=cython.uchar, cell=Py_ssize_t)
cpdef bint is_binary(text cells, Py_ssize_t cell_count)

@cython.locals(costs_8=view_8, costs_32=view_32, costs_64=view_64)
cpdef tuple compute_cost_range(text cells, costs)

@cython.locals(min_cost=cost_type, max_cost=cost_type, cost=cost_type, cell=Py_ssize_t)
cdef tuple _scan_costs(text cells, const cost_type[::1] costs)
