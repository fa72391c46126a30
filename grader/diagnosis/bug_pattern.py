"""Bug pattern classes. A pattern defines where a bug can occur, which problems expose it and which failures match.

The subclasses here recognize a bug by its input or its symptom. Those in `predicted_bugs` predict the wrong answer.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from msgspec import Struct

from grader.answers.problem import Problem
from grader.answers.verdict import Reason, Verdict
from grader.cases.model import Answer
from grader.diagnosis.hint_substitutions import build_substitutions
from grader.mazes.rules import PathRule
from grader.protocols.model import IOProtocol


class ObservedFailure(Struct, frozen=True, kw_only=True):
    """A program's failure on one problem."""

    protocol: IOProtocol
    problem: Problem
    verdict: Verdict
    reason: Reason | None = None
    answer: Answer | None = None  # the wrong answer, if it could be parsed
    marks: bytes | None = None  # for {painted} output, 1 for each marked cell
    has_correct_answer: bool = False  # the output contains the correct answer, possibly among other text
    batch: Sequence[Problem] = ()  # all problems of the run
    output: bytes = b""
    stderr: str = ""
    message: str = ""  # describes a crash or an exceeded limit
    has_file_access_error: bool = False


class MatchResult(Enum):
    """Whether a bug would cause an observed failure."""

    NO = auto()
    MAYBE = auto()  # the failure can be neither predicted nor ruled out
    YES = auto()

    @classmethod
    def from_bool(cls, is_match: bool) -> MatchResult:
        return cls.YES if is_match else cls.NO


class Support(Enum):
    """The results that must include several different answers to non-trivial cases before a hint is given."""

    NONE = auto()  # one failure proves the bug
    PASSES = auto()
    MATCHES = auto()  # the failures that match the pattern
    PASSES_OR_MATCHES = auto()


class BugPattern(Struct, frozen=True, kw_only=True, eq=False):
    """A known bug."""

    name: str  # stored in reports, so it must not change
    description: str  # completes "a program that ..."
    # Whether the bug can occur under a protocol and its rules.
    is_applicable: Callable[[IOProtocol], bool] = lambda protocol: True
    # The likely bug and its fix, without the final period, which reports add. Empty if results cannot prove the bug.
    hint_template: str = ""
    min_conclusive_failures: int = 2  # with this many definite matches, possible matches count as explained too
    required_support: Support = Support.PASSES_OR_MATCHES
    is_fallback: bool = False  # it is a symptom of many bugs, so any other pattern takes precedence

    def is_exposed_by(self, protocol: IOProtocol, problem: Problem) -> bool:
        """Return whether a program with this bug is certain to fail `problem`."""
        raise NotImplementedError

    def match_failure(self, failure: ObservedFailure) -> MatchResult:
        """Return whether this bug would cause `failure`."""
        raise NotImplementedError

    def format_hint(self, protocol: IOProtocol) -> str:
        return self.hint_template.format_map(self.build_hint_substitutions(protocol))

    def build_hint_substitutions(self, protocol: IOProtocol) -> dict[str, object]:
        """Return the values of the placeholders in `hint_template`, in the notation of `protocol`."""
        return build_substitutions(protocol)


class InputConditionBug(BugPattern, frozen=True, kw_only=True, eq=False):
    """The program fails the problems that satisfy `is_triggered_by`, but its output cannot be predicted."""

    is_triggered_by: Callable[[Problem], bool]
    is_broad: bool = False  # most mazes satisfy the condition, so a few failures may be a coincidence
    required_support: Support = Support.PASSES  # a program that fails almost every case matches every condition

    def is_exposed_by(self, protocol: IOProtocol, problem: Problem) -> bool:
        return self.is_triggered_by(problem)

    def match_failure(self, failure: ObservedFailure) -> MatchResult:
        return MatchResult.NO


class PerformanceBug(BugPattern, frozen=True, kw_only=True, eq=False):
    """The program exceeds a resource limit.

    It is certain to fail the problems that satisfy `is_triggered_by`. `failure_matcher` classifies a failure.
    """

    is_triggered_by: Callable[[Problem], bool]
    failure_matcher: Callable[[ObservedFailure], MatchResult]
    required_support: Support = Support.PASSES

    def is_exposed_by(self, protocol: IOProtocol, problem: Problem) -> bool:
        return self.is_triggered_by(problem)

    def match_failure(self, failure: ObservedFailure) -> MatchResult:
        return self.failure_matcher(failure)


class FailureSignatureBug(BugPattern, frozen=True, kw_only=True, eq=False):
    """A bug that the failures satisfying `matches_signature` prove, whichever cases the program passes."""

    matches_signature: Callable[[ObservedFailure], bool]
    is_triggered_by: Callable[[Problem], bool] | None = None  # None if every problem exposes the bug
    may_match_signature: Callable[[ObservedFailure], bool] = lambda failure: False
    required_support: Support = Support.MATCHES
    min_match_ratio: float = 0.5  # of the failures with the same verdict

    def is_exposed_by(self, protocol: IOProtocol, problem: Problem) -> bool:
        return self.is_triggered_by is None or self.is_triggered_by(problem)

    def match_failure(self, failure: ObservedFailure) -> MatchResult:
        if self.matches_signature(failure):
            return MatchResult.YES
        return MatchResult.MAYBE if self.may_match_signature(failure) else MatchResult.NO


def requires_shortest_path(protocol: IOProtocol) -> bool:
    return protocol.has_goal_answer and not protocol.is_reachability_only and protocol.rules.paths != PathRule.VALID
