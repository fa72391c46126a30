"""The options that convert raw scores to final scores. They are stored in the run."""

from collections import defaultdict
from enum import StrEnum

from msgspec import Struct


class AttemptRule(StrEnum):
    """Which of a contestant's attempts counts."""

    BEST = "best"
    LAST = "last"


class ScoreAdjustment(Struct, frozen=True):
    """Points added to a contestant's score; they may be negative. With `sets_score`, they are the final score."""

    contestant: str
    points: float
    reason: str
    sets_score: bool = False


class ScoringPolicy(Struct, frozen=True):
    """The attempt rule, late penalty and adjustments. By default, every submission counts with its raw score."""

    attempts: AttemptRule | None = None
    late_penalty: float = 0  # percent of the raw score
    adjustments: tuple[ScoreAdjustment, ...] = ()

    def group_adjustments(self) -> defaultdict[str, list[ScoreAdjustment]]:
        """Return the adjustments by contestant."""
        adjustments = defaultdict(list)
        for adjustment in self.adjustments:
            adjustments[adjustment.contestant].append(adjustment)
        return adjustments
