"""Verification of a case's `expected` against the engine's solution."""

from msgspec import Struct

from grader.answers.checker import Fault, check_answer
from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.cases.reader import CaseEntry
from grader.errors import GraderError
from grader.mazes.rules import Rules


class VerificationResult(Struct, frozen=True):
    """A solved case. `fault` describes the error in `expected`, or is None if `expected` is correct or absent."""

    case: Case
    problem: Problem
    fault: Fault | None


def verify_entry(entry: CaseEntry, rules: Rules) -> VerificationResult:
    """Read and solve `entry`. Raise GraderError, with its location, if it is invalid or its costs overflow."""
    case = entry.read_case()
    try:
        problem = Problem.from_case(case, rules)
        fault = None if case.expected is None else check_answer(problem, case.expected)
    except GraderError as error:
        raise error.with_location(entry.document.path, entry.node.line) from None
    if fault and rules == entry.document.rules:  # under other rules, a fault says nothing about the maze
        entry.validate_unambiguous_maze()
    return VerificationResult(case, problem, fault)


def make_wrong_expected_error(fault: Fault, entry: CaseEntry) -> GraderError:
    message = f"`expected` is wrong: {fault.message}; correct it, or run `grader update --all`"
    return GraderError(message, entry.document.path, entry.find_expected_line())
