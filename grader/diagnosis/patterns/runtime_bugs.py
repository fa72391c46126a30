"""Bugs that show in how a run ends: errors after the answer, crashes and timeouts."""

import re

from grader.answers.verdict import Verdict
from grader.diagnosis import simulations
from grader.diagnosis.bug_pattern import FailureSignatureBug, ObservedFailure, Support

_MIN_STACK_OVERFLOW_MOVES = 2_000
_MAX_CELLS_FOR_INFINITE_RECURSION = 200  # one call per cell overflows no runtime's stack

# The error messages of the Python, Java, Node.js, Ruby, Go, Rust and C# runtimes.
_STACK_OVERFLOW_PATTERN = re.compile(
    r"RecursionError|stack ?overflow|Maximum call stack size|stack level too deep", re.I
)
_EOF_ERROR_PATTERN = re.compile(r"EOFError|NoSuchElementException|ReadAfterEOFException")


def _is_crash_after_correct_answer(failure: ObservedFailure) -> bool:
    return failure.verdict == Verdict.RE and failure.has_correct_answer


def _is_stack_overflow(failure: ObservedFailure) -> bool:
    return bool(_STACK_OVERFLOW_PATTERN.search(failure.stderr))


def _make_crash_pattern(name: str, description: str, message_regex: str, hint_template: str) -> FailureSignatureBug:
    """Return a fallback pattern for the crashes whose message matches `message_regex`."""
    return FailureSignatureBug(
        name=name,
        description=description,
        matches_signature=lambda failure: bool(re.search(message_regex, failure.message)),
        required_support=Support.NONE,
        min_match_ratio=0,
        is_fallback=True,
        hint_template=hint_template,
    )


BUG_PATTERNS = (
    FailureSignatureBug(
        name="wrong-file",
        description="opens a file that the problem does not have",
        matches_signature=lambda failure: failure.has_file_access_error,
        required_support=Support.NONE,
        is_fallback=True,
        hint_template="Your program uses the wrong file for its input or output. Read {input}, and write to {output}",
    ),
    FailureSignatureBug(
        name="reads-past-the-end",
        description="waits for more input after its answer",
        matches_signature=lambda failure: (
            _is_crash_after_correct_answer(failure) and bool(_EOF_ERROR_PATTERN.search(failure.stderr))
        ),
        hint_template=(
            "Your answer is correct, but your program then reads past the end of the input. "
            "Remove the final `input()` or pause"
        ),
    ),
    FailureSignatureBug(
        name="fails-after-answer",
        description="ends with an error after its answer",
        matches_signature=_is_crash_after_correct_answer,
        hint_template=(
            "Your answer is correct, but your program then ends with an error. Make sure that it exits with code 0"
        ),
    ),
    FailureSignatureBug(
        name="infinite-recursion",
        description="recurses without end",
        matches_signature=lambda failure: (
            _is_stack_overflow(failure) and len(failure.problem.maze.cells) <= _MAX_CELLS_FOR_INFINITE_RECURSION
        ),
        may_match_signature=_is_stack_overflow,
        min_conclusive_failures=1,
        required_support=Support.NONE,
        min_match_ratio=0,
        hint_template="Your recursion never ends, even on a small maze. Check the base case, and skip visited cells",
    ),
    FailureSignatureBug(
        name="deep-recursion",
        description="makes one recursive call per move",
        is_triggered_by=lambda problem: simulations.get_move_count(problem) >= _MIN_STACK_OVERFLOW_MOVES,
        matches_signature=_is_stack_overflow,
        required_support=Support.NONE,
        min_match_ratio=0,
        hint_template="Your recursion goes too deep and overflows the stack on a long path. Use a loop instead",
    ),
    FailureSignatureBug(
        name="slow-on-large-mazes",
        description="is too slow on large mazes",
        matches_signature=lambda failure: (
            failure.verdict == Verdict.TLE and not simulations.is_small_enough_to_simulate(failure.problem)
        ),
        required_support=Support.PASSES,
        min_match_ratio=1,
        is_fallback=True,
        hint_template=(
            "Your program runs out of time only on large mazes. "
            "Look for slow work in your main loop, such as searching a list or copying the path"
        ),
    ),
    _make_crash_pattern(
        "index-out-of-range",
        "uses an index that is out of range",
        r"IndexError: .*out of (range|bounds)|IndexOutOf(Bounds|Range)|out_of_range|index out of (range|bounds)",
        "Your program uses an index outside a list, array or string. Check its size, and test each index before use",
    ),
    _make_crash_pattern(
        "invalid-memory-access",
        "accesses invalid memory",
        r"SIGSEGV|SIGBUS|double free|free\(\): invalid|malloc\(\): |stack smashing",
        "Your program uses memory that it does not own. Check your array sizes, indexes, pointers and recursion depth",
    ),
    _make_crash_pattern(
        "undefined-name",
        "uses a name that is not defined",
        r"NameError|ReferenceError: .* is not defined|cannot import name",
        "A name that the program needs is not defined. Find it in the error message, and check its spelling",
    ),
    _make_crash_pattern(
        "missing-module",
        "imports a module that is not installed",
        r"ModuleNotFoundError|Cannot find (module|package)",
        "Your program imports a module that the grader cannot find. Submit that file too, or remove the import",
    ),
    _make_crash_pattern(
        "wrong-argument-count",
        "calls a function with the wrong number of arguments",
        r"TypeError: .*(takes .* argument|missing \d+ required)|wrong number of arguments",
        "A function is called with the wrong number of arguments. Compare the call with the function's definition",
    ),
)
