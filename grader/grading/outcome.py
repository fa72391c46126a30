"""The graded result of one run of a submission."""

from msgspec import Struct

from grader.answers.maze_view import PathOverlay
from grader.answers.verdict import Reason, Verdict


class Outcome(Struct, frozen=True):
    """A verdict with its evidence. Its size is bounded, because it is sent between processes and cached."""

    verdict: Verdict
    message: str = ""
    reason: Reason | None = None
    time: float = 0.0
    memory: int = 0
    maze_index: int | None = None  # batch index of the maze with the wrong answer
    matching_bugs: tuple[str, ...] = ()
    path_overlay: PathOverlay | None = None
    output: str = ""
    expected_output: str = ""  # an excerpt of the answer file around the first wrong token
    stderr: str = ""
    score: float | None = None  # the points that a checker gave to an accepted output
    score_multiplier: float = 1.0  # the share of the case's points, if the checker gave that instead
    is_from_reused_runtime: bool = False  # run in a JVM that had run other cases
    is_deterministic: bool = True  # False if system state or timing may have decided the verdict; then it is not cached

    @property
    def needs_rerun(self) -> bool:
        """Whether the verdict might change in a serial rerun."""
        return not self.is_deterministic and self.verdict in (Verdict.TLE, Verdict.ERROR)
