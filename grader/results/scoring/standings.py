"""Converts raw scores to final scores and ranks, without modifying results or raw scores."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce

from msgspec.structs import replace

from grader.results.run import Run, SubmissionInfo
from grader.results.scoring.scores import Score, ScoreChange, compute_raw_scores, convert_to_fraction, round_points
from grader.results.scoring_policy import AttemptRule, ScoreAdjustment, ScoringPolicy
from grader.util.text import make_natural_sort_key


def compute_scores(run: Run) -> list[Score]:
    """Return each submission's final score, in submission order. `run.results` must be sorted."""
    return apply_scoring_policy(compute_raw_scores(run), run.submission_infos, run.policy)


def apply_scoring_policy(
    raw_scores: list[Score], submission_infos: Mapping[str, SubmissionInfo], policy: ScoringPolicy
) -> list[Score]:
    """Return the final scores, in the order of `raw_scores`.

    Apply the late penalty, select one attempt per contestant, add the contestant's adjustments to that attempt, and
    rank the selected attempts.
    """
    adjustments = policy.group_adjustments()
    attempts_by_contestant: dict[str, list[Score]] = defaultdict(list)
    for score in sorted(raw_scores, key=lambda score: submission_infos[score.submission].attempt):
        attempts_by_contestant[score.contestant].append(_apply_late_penalty(score, policy.late_penalty))

    final_scores: dict[str, Score] = {}
    for contestant, attempts in attempts_by_contestant.items():
        counted = _select_counted_attempt(attempts, policy.attempts)
        for attempt in attempts:
            adjusted_score = reduce(_apply_adjustment, adjustments[contestant] if attempt is counted else [], attempt)
            final_scores[attempt.submission] = replace(
                adjusted_score, counted=attempt is counted, attempts=len(attempts)
            )
    return _assign_ranks([final_scores[score.submission] for score in raw_scores])


def sort_by_rank(scores: Iterable[Score]) -> list[Score]:
    """Return each contestant's counted score, best first."""
    counted = (score for score in scores if score.counted)
    return sorted(counted, key=lambda score: (score.rank is None, score.rank, make_natural_sort_key(score.contestant)))


def describe_score_changes(score: Score) -> str:
    return "; ".join(f"{change.reason} ({change.points:+})" for change in score.changes)


def _apply_late_penalty(score: Score, percent: float) -> Score:
    if not (score.late and percent and score.raw_score):
        return score
    penalty = round_points(convert_to_fraction(score.raw_score) * convert_to_fraction(percent) / 100)
    return _apply_score_change(score, ScoreChange(0 - penalty, f"late, {percent:g}% off"))


def _select_counted_attempt(attempts: list[Score], rule: AttemptRule | None) -> Score:
    """Return the attempt that counts under `rule`.

    Under BEST, the earliest attempt wins a tie. An attempt without a score has priority, since it may be the best.
    """
    if rule is not AttemptRule.BEST:
        return attempts[-1]
    unscored_attempts = [attempt for attempt in attempts if attempt.score is None]
    return unscored_attempts[0] if unscored_attempts else max(attempts, key=lambda attempt: attempt.score or 0)


def _apply_adjustment(score: Score, adjustment: ScoreAdjustment) -> Score:
    """Return `score` with `adjustment` applied. One that sets the score also overrides a score withheld for ERROR."""
    points = round_points(convert_to_fraction(adjustment.points))
    if not adjustment.sets_score:
        return _apply_score_change(score, ScoreChange(points, adjustment.reason))
    difference = round_points(convert_to_fraction(points) - convert_to_fraction(score.score or 0))
    change = ScoreChange(difference, f"score set to {points}: {adjustment.reason}")
    return _apply_score_change(replace(score, score=score.score or 0, raw_score=score.raw_score or 0), change)


def _apply_score_change(score: Score, change: ScoreChange) -> Score:
    adjusted_score = replace(score, changes=(*score.changes, change))
    if score.score is None:
        return adjusted_score
    return replace(
        adjusted_score, score=round_points(convert_to_fraction(score.score) + convert_to_fraction(change.points))
    )


def _assign_ranks(scores: list[Score]) -> list[Score]:
    """Return `scores` with standard competition ranks (1, 2, 2, 4)."""
    totals = sorted((score.score for score in scores if score.counted and score.score is not None), reverse=True)
    ranks: dict[float | None, int] = {}
    for rank, total in enumerate(totals, 1):
        ranks.setdefault(total, rank)
    return [replace(score, rank=ranks.get(score.score)) if score.counted else score for score in scores]
