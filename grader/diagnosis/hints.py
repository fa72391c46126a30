"""Selection of hints: the bugs that one submission's results prove.

A bug pattern is a candidate if it matches some failures, the submission passes no case that exposes it, and it has the
`Support` that it requires. Candidates are selected greedily by the number of failures that they explain: predicted
failures first, then failure signatures, then input conditions. A selected candidate is dropped if the unexplained
failures suggest a coincidence, because a wrong hint is worse than none. Fallback signatures cover what is left.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from grader.answers.notation import DEFAULT_NOTATION, Notation
from grader.answers.verdict import Reason, Verdict
from grader.diagnosis.bug_pattern import BugPattern, FailureSignatureBug, InputConditionBug, Support
from grader.diagnosis.matching import POSSIBLE_MATCH_SUFFIX
from grader.diagnosis.predicted_bugs import MoveOrderBug
from grader.diagnosis.registry import BUG_PATTERN_BY_NAME

# Takes a pattern name and a case id, and returns whether a program with that bug fails the case.
type ExposurePredicate = Callable[[str, str], bool]

FAILURE_VERDICTS = frozenset({Verdict.WA, Verdict.RE, Verdict.TLE, Verdict.MLE, Verdict.OLE})
MIN_DISTINCT_ANSWERS = 3  # on non-trivial cases; chance or a constant output can explain fewer

_MIN_BROAD_CONDITION_FAILURES = 3
_MAX_COINCIDENCE_PROBABILITY = 0.01
_MAX_CONTRADICTION_RATIO = 0.1  # unexplained failures of the same kind, per failure that a prediction matches
_MAX_LISTED_ORDERS = 3


class Observation(
    Struct, frozen=True, gc=False, rename={"case_id": "case", "matched_patterns": "fits", "is_hidden": "hidden"}
):
    """A submission's result on one case."""

    case_id: str
    verdict: Verdict
    matched_patterns: tuple[str, ...]  # pattern names, as returned by the functions in `matching`
    is_hidden: bool
    reason: Reason | None = None
    is_trivial: bool = False  # the expected answer can be guessed
    answer_key: str = ""  # equal for equal answers; empty if unknown

    @property
    def failure_kind(self) -> tuple[Verdict, Reason | None]:
        return self.verdict, Reason.WRONG_DISTANCE if self.reason == Reason.COUNTS_CELLS else self.reason


class HintMessages(Struct, frozen=True):
    """The hint text of each applicable bug pattern, by name, and the protocol's notation for moves."""

    hint_by_pattern: dict[str, str]
    notation: Notation = DEFAULT_NOTATION


class Hint(Struct, frozen=True):
    """A hint for the contestant. It is public if a maze that is not hidden exposes the bug."""

    pattern_name: str
    text: str
    is_public: bool
    case_ids: frozenset[str]  # the failures that match the bug


class BugCandidate(Struct, frozen=True):
    """A bug pattern, the failures that match it (`evidence`), and all the failures that it would explain."""

    pattern: BugPattern
    evidence: frozenset[Observation]
    explained_failures: frozenset[Observation]

    @property
    def is_prediction(self) -> bool:
        return not isinstance(self.pattern, FailureSignatureBug | InputConditionBug)

    @property
    def is_broad(self) -> bool:
        return isinstance(self.pattern, InputConditionBug) and self.pattern.is_broad

    @property
    def verdicts(self) -> set[Verdict]:
        return {failure.verdict for failure in self.evidence}


def select_proven_hints(
    messages: HintMessages, observations: Sequence[Observation], is_exposed: ExposurePredicate
) -> list[Hint]:
    """Return a hint from `messages` for each bug that the `observations` of one submission prove."""
    passes = [observation for observation in observations if observation.verdict == Verdict.AC]
    failures = [observation for observation in observations if observation.verdict in FAILURE_VERDICTS]
    patterns = [pattern for name, pattern in BUG_PATTERN_BY_NAME.items() if name in messages.hint_by_pattern]
    failures_by_match: dict[str, set[Observation]] = defaultdict(set)
    for failure in failures:
        for name in failure.matched_patterns:
            failures_by_match[name].add(failure)
    all_candidates = [
        candidate
        for pattern in patterns
        if (candidate := _build_candidate(pattern, passes, failures, failures_by_match, is_exposed))
    ]
    fallbacks = [candidate for candidate in all_candidates if candidate.pattern.is_fallback]
    candidates = [candidate for candidate in all_candidates if not candidate.pattern.is_fallback]
    predictions = [candidate for candidate in candidates if candidate.is_prediction]
    signatures = [candidate for candidate in candidates if isinstance(candidate.pattern, FailureSignatureBug)]
    conditions = [candidate for candidate in candidates if isinstance(candidate.pattern, InputConditionBug)]

    unexplained = set(failures)
    selected: list[BugCandidate] = []
    for candidate_group in (predictions, signatures, conditions):
        for best_candidate in _iter_greedy_cover(candidate_group, unexplained):
            if not any(_is_coincidental_match(best_candidate, previous) for previous in selected):
                selected.append(best_candidate)
                unexplained -= best_candidate.explained_failures
    selected = [candidate for candidate in selected if not _is_contradicted(candidate, unexplained, len(passes))]

    unexplained = set(failures).difference(*(candidate.explained_failures for candidate in selected))
    for fallback in _iter_greedy_cover(fallbacks, unexplained):
        if 2 * len(fallback.evidence & unexplained) > len(fallback.evidence):  # else it restates a selected hint
            selected.append(fallback)
            unexplained -= fallback.explained_failures
    return [
        Hint(
            candidate.pattern.name,
            _format_hint_text(candidate, predictions, messages),
            is_public=not all(failure.is_hidden for failure in candidate.evidence),
            case_ids=frozenset(failure.case_id for failure in candidate.evidence),
        )
        for candidate in selected
    ]


def _build_candidate(
    pattern: BugPattern,
    passes: list[Observation],
    failures: list[Observation],
    failures_by_match: dict[str, set[Observation]],
    is_exposed: ExposurePredicate,
) -> BugCandidate | None:
    if isinstance(pattern, InputConditionBug):
        if pattern.required_support is Support.PASSES and len(passes) < MIN_DISTINCT_ANSWERS:
            return None  # avoids testing the condition on every failure
        evidence = {failure for failure in failures if is_exposed(pattern.name, failure.case_id)}
    else:
        evidence = failures_by_match[pattern.name]
    if not evidence or not _has_required_support(pattern.required_support, evidence, passes):
        return None
    possible_matches = failures_by_match[pattern.name + POSSIBLE_MATCH_SUFFIX]
    explained = evidence | possible_matches if len(evidence) >= pattern.min_conclusive_failures else evidence
    candidate = BugCandidate(pattern, frozenset(evidence), frozenset(explained))
    if not isinstance(pattern, FailureSignatureBug):
        return None if any(is_exposed(pattern.name, observation.case_id) for observation in passes) else candidate
    verdicts = candidate.verdicts
    comparable_count = sum(failure.verdict in verdicts for failure in failures)
    return candidate if len(explained) >= pattern.min_match_ratio * comparable_count else None


def _has_required_support(support: Support, evidence: set[Observation], passes: list[Observation]) -> bool:
    match support:
        case Support.NONE:
            return True
        case Support.PASSES:
            return _has_distinct_answers(passes)
        case Support.MATCHES:
            return _has_distinct_answers(evidence)
        case Support.PASSES_OR_MATCHES:
            return _has_distinct_answers([*passes, *evidence])


def _has_distinct_answers(observations: Iterable[Observation]) -> bool:
    """Return whether `observations` have enough different answers to non-trivial cases to rule out chance."""
    answer_keys = {
        observation.answer_key or observation.case_id for observation in observations if not observation.is_trivial
    }
    return len(answer_keys) >= MIN_DISTINCT_ANSWERS


def _iter_greedy_cover(candidates: list[BugCandidate], unexplained: set[Observation]) -> Iterator[BugCandidate]:
    """Repeatedly yield the candidate that explains most of `unexplained`, which the caller updates between items."""
    remaining = list(candidates)
    while remaining := [
        candidate
        for candidate in remaining
        if len(candidate.evidence & unexplained) >= (_MIN_BROAD_CONDITION_FAILURES if candidate.is_broad else 1)
    ]:
        best_candidate = max(remaining, key=lambda candidate: len(candidate.explained_failures & unexplained))
        remaining.remove(best_candidate)
        yield best_candidate


def _is_coincidental_match(candidate: BugCandidate, other: BugCandidate) -> bool:
    """Return whether `candidate` and `other` together indicate a coincidence rather than two bugs.

    At most one prediction can be true for each verdict, and a broad condition can match whichever failures a
    prediction or another broad condition leaves unexplained.
    """
    if (candidate.is_prediction or candidate.is_broad) and other.is_prediction:
        return bool(candidate.verdicts & other.verdicts)
    return candidate.is_broad and other.is_broad


def _is_contradicted(candidate: BugCandidate, unexplained: set[Observation], pass_count: int) -> bool:
    """Return whether the bug behind the `unexplained` failures may also cause those that `candidate` matches."""
    if isinstance(candidate.pattern, FailureSignatureBug):
        return False
    evidence = candidate.evidence
    verdicts = candidate.verdicts if candidate.is_prediction else candidate.verdicts | {Verdict.WA, Verdict.RE}
    other_failures = [failure for failure in unexplained if failure.verdict in verdicts]
    if not other_failures:
        return False
    if not candidate.is_prediction:
        # The hint of a broad condition states that the program fails no other maze.
        failure_rate = len(other_failures) / (len(other_failures) + pass_count)
        return candidate.is_broad or failure_rate ** len(evidence) > _MAX_COINCIDENCE_PROBABILITY
    # A stack reverses the move order too. Only a search that finds shortest paths has just the wrong order.
    if isinstance(candidate.pattern, MoveOrderBug) and any(
        failure.reason == Reason.NOT_SHORTEST for failure in other_failures
    ):
        return True
    kinds = {failure.failure_kind for failure in evidence}
    same_kind_count = sum(failure.failure_kind in kinds for failure in other_failures)
    return (
        same_kind_count > _MAX_CONTRADICTION_RATIO * len(evidence)
        or len(other_failures) > len(evidence)
        or not _has_distinct_answers(evidence)
    )


def _format_hint_text(selected: BugCandidate, predictions: list[BugCandidate], messages: HintMessages) -> str:
    """Return the hint of `selected`, or a more general one if other move orders explain the same failures."""
    text = messages.hint_by_pattern[selected.pattern.name]
    orders = [
        messages.notation.format_order(candidate.pattern.order)
        for candidate in predictions
        if isinstance(candidate.pattern, MoveOrderBug) and candidate.explained_failures == selected.explained_failures
    ]
    if not orders:
        return text
    if isinstance(selected.pattern, MoveOrderBug) and len(orders) <= _MAX_LISTED_ORDERS:
        return text.replace(orders[0], " or ".join(orders), 1)
    return messages.hint_by_pattern.get("wrong-tie-break", text)
