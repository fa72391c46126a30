cdef extern from "<unistd.h>" nogil:
    int vfork()
    int getpid()
    long syscall(long number, ...)
    void _exit(int status)

cdef extern from "<errno.h>" nogil:
    int errno
