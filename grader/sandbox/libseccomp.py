"""Bindings for the libseccomp functions that the sandbox uses. Importing raises OSError if the library is missing."""

import ctypes
import os
from collections.abc import Iterable
from functools import cache

from msgspec import Struct

SCMP_ACT_ALLOW = 0x7FFF0000
SCMP_ACT_TRACE = 0x7FF00000
SCMP_ACT_ERRNO = 0x00050000  # the errno is added to it
SCMP_CMP_NE = 1
SCMP_CMP_LT = 2
SCMP_CMP_EQ = 4
SCMP_CMP_GE = 5
SCMP_CMP_MASKED_EQ = 7
SCMP_FLTATR_CTL_OPTIMIZE = 8
_OPTIMIZE_BINARY_TREE = 2

# Load by soname: ctypes.util.find_library needs tools that Alpine lacks.
_libseccomp = ctypes.CDLL("libseccomp.so.2")
_libseccomp.seccomp_init.restype = ctypes.c_void_p


class ArgumentCondition(ctypes.Structure):
    """A comparison of one system call argument: struct scmp_arg_cmp."""

    _fields_ = (
        ("arg", ctypes.c_uint),
        ("op", ctypes.c_int),
        ("datum_a", ctypes.c_uint64),
        ("datum_b", ctypes.c_uint64),
    )


class SeccompRule(Struct, frozen=True):
    """The `action` for a system call whose arguments satisfy all `conditions`."""

    action: int
    syscall_name: str
    conditions: tuple[ArgumentCondition, ...] = ()


def match_argument(argument_index: int, value: int) -> ArgumentCondition:
    return ArgumentCondition(argument_index, SCMP_CMP_EQ, value, 0)


def match_argument_not_equal(argument_index: int, value: int) -> ArgumentCondition:
    return ArgumentCondition(argument_index, SCMP_CMP_NE, value, 0)


def match_argument_below(argument_index: int, value: int) -> ArgumentCondition:
    return ArgumentCondition(argument_index, SCMP_CMP_LT, value, 0)


def match_argument_at_least(argument_index: int, value: int) -> ArgumentCondition:
    return ArgumentCondition(argument_index, SCMP_CMP_GE, value, 0)


def match_masked_argument(argument_index: int, mask: int, value: int) -> ArgumentCondition:
    return ArgumentCondition(argument_index, SCMP_CMP_MASKED_EQ, mask, value)


@cache
def resolve_syscall_number(syscall_name: str) -> int:
    """Return the number of `syscall_name`, which is negative if this architecture has no such system call."""
    return int(_libseccomp.seccomp_syscall_resolve_name(syscall_name.encode()))


def export_bpf_program(rules: Iterable[SeccompRule], default_action: int, descriptor: int) -> None:
    """Compile `rules` to a BPF program and write it to `descriptor`."""
    context = ctypes.c_void_p(_libseccomp.seccomp_init(default_action))
    try:
        _check_return_code(_libseccomp.seccomp_attr_set(context, SCMP_FLTATR_CTL_OPTIMIZE, _OPTIMIZE_BINARY_TREE))
        for rule in rules:
            if (syscall_number := resolve_syscall_number(rule.syscall_name)) >= 0:
                conditions = (ArgumentCondition * len(rule.conditions))(*rule.conditions)
                _check_return_code(
                    _libseccomp.seccomp_rule_add_array(
                        context, rule.action, syscall_number, len(conditions), conditions
                    )
                )
        _check_return_code(_libseccomp.seccomp_export_bpf(context, descriptor))
    finally:
        _libseccomp.seccomp_release(context)


def _check_return_code(return_code: int) -> None:
    if return_code < 0:
        raise OSError(-return_code, f"libseccomp: {os.strerror(-return_code)}")
