"""Computes each submission's raw score, and whether it has its expected verdict."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from math import floor, fsum
from operator import attrgetter

from msgspec import Struct

from grader.answers.verdict import Verdict
from grader.results.run import GroupInfo, Result, Run, SubmissionInfo
from grader.submissions.expected_verdicts import EXPECTATION_BY_LABEL, VerdictExpectation

DEFAULT_GROUP_NAME = "."  # the implicit group of a suite that defines no groups


class ScoreChange(Struct, frozen=True):
    """A late penalty or an adjustment."""

    points: float
    reason: str


class Score(Struct, frozen=True, kw_only=True):
    """The score of one submission.

    Attributes:
        submission: The submission id.
        contestant: The name of the submission's author.
        verdict: The first verdict other than AC in case id order, or AC if all cases passed.
        score: `raw_score` plus `changes`, or None if any case has the verdict ERROR.
        raw_score: The points earned on the cases, or None if any case has the verdict ERROR.
        max_score: The total points of all groups.
        passed: The number of cases with the verdict AC.
        total: The number of cases judged.
        groups: The points earned in each group, by group name.
        as_expected: Whether the verdicts match the expected-verdict directory, or None outside such a directory.
        late: Whether the submission is marked as late.
        changes: The late penalty and the adjustments. Each has `points` and a `reason`.
        counted: False if another attempt of the contestant counts instead.
        attempts: The contestant's number of attempts.
        rank: The 1-based rank, which is equal for equal scores. None if `counted` is false or `score` is None.
    """

    submission: str
    contestant: str
    verdict: Verdict
    score: float | None
    raw_score: float | None
    max_score: float
    passed: int
    total: int
    groups: dict[str, float]
    as_expected: bool | None
    late: bool
    # `apply_scoring_policy` sets the remaining fields.
    changes: tuple[ScoreChange, ...] = ()
    counted: bool = True
    attempts: int = 1
    rank: int | None = None

    def format_points(self) -> str:
        """Return the score and the maximum, such as "80 / 100"."""
        return "not scored" if self.score is None else f"{self.score} / {self.max_score}"


def compute_raw_scores(run: Run) -> list[Score]:
    """Return each submission's score before the scoring policy is applied. `run.results` must be sorted."""
    return [_compute_raw_score(run, submission, results) for submission, results in group_results_by_submission(run)]


def group_results_by_submission(run: Run) -> Iterator[tuple[str, list[Result]]]:
    for submission, results in groupby(run.results, attrgetter("submission")):
        yield submission, list(results)


def get_contestant_name(submission: str, submission_info: SubmissionInfo) -> str:
    return submission_info.contestant or submission


def round_points(points: Fraction) -> float:
    """Round `points` half up to two decimals. Return a whole number as an int, so that it prints without decimals."""
    hundredths = floor(points * 100 + Fraction(1, 2))
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def get_max_points(group: GroupInfo) -> float:
    return round_points(Fraction(group.points))


def convert_to_fraction(points: float | str) -> Fraction:
    """Return the exact value of the decimal representation of `points`."""
    return Fraction(str(points))


def _compute_raw_score(run: Run, submission: str, results: list[Result]) -> Score:
    submission_info = run.submission_infos[submission]
    multipliers_by_group: dict[str | None, list[float]] = defaultdict(list)
    for result in results:
        if result.verdict is Verdict.AC:
            multipliers_by_group[run.cases[result.case].group].append(result.score_multiplier)
    failures = [result.verdict for result in results if result.verdict is not Verdict.AC]
    points_by_group = {
        name: _compute_group_points(group, multipliers_by_group[name]) for name, group in run.groups.items()
    }
    points = sum(points_by_group.values(), Fraction())
    max_points = sum((Fraction(group.points) for group in run.groups.values()), Fraction())
    as_expected = None
    if submission_info.expected_verdict:
        expectation = EXPECTATION_BY_LABEL[submission_info.expected_verdict]
        as_expected = _meets_expectation(expectation, set(failures), 0 < points < max_points, run.is_partial)
    score = None if Verdict.ERROR in failures else round_points(points)
    return Score(
        submission=submission,
        contestant=get_contestant_name(submission, submission_info),
        verdict=failures[0] if failures else Verdict.AC,
        score=score,
        raw_score=score,
        max_score=round_points(max_points),
        passed=len(results) - len(failures),
        total=len(results),
        groups={name: round_points(group_points) for name, group_points in points_by_group.items()},
        as_expected=as_expected,
        late=submission_info.late,
    )


def _compute_group_points(group: GroupInfo, score_multipliers: list[float]) -> Fraction:
    """Return the points earned in `group`. `score_multipliers` has one value for each passed case."""
    if group.scoring == "all":
        share = convert_to_fraction(min(score_multipliers)) if len(score_multipliers) >= group.size else Fraction()
    else:
        share = convert_to_fraction(fsum(score_multipliers)) / group.size
    return Fraction(group.points) * share


def _meets_expectation(
    expectation: VerdictExpectation, failures: set[Verdict], has_partial_score: bool, is_partial: bool
) -> bool:
    if not expectation.allows_failures(failures):
        return False
    if is_partial:  # the cases that produce the expected verdict may not have run
        return True
    if expectation.requires_partial_score:
        return has_partial_score
    return bool(failures) == bool(expectation.allowed_failures)
