"""The options that `judge` and `merge` apply after grading."""

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.verdict import Verdict
from grader.api.session import ExtraReportFactory
from grader.errors import GraderError
from grader.reports.registry import GRADEBOOK_FILE_NAME
from grader.results.run import Result, Run
from grader.results.scoring.contestant_index import ContestantIndex, list_contestant_entries
from grader.results.scoring.policy_options import resolve_policy
from grader.results.summary import RunSummary

_NO_SUBMISSION_MESSAGE = "there is no submission; the organiser set the score"


class StandingsOptions(Struct, frozen=True, kw_only=True):
    """The scoring policy options, and the LMS roster to fill in with the scores."""

    attempts: str | None = None
    late_penalty: str | float | None = None
    adjustments_path: str | None = None
    roster_path: str | None = None
    roster_column: str | None = None

    @property
    def input_paths(self) -> list[str]:
        return [path for path in (self.adjustments_path, self.roster_path) if path]

    def create_contestant_index(self, run: Run) -> ContestantIndex:
        """Return an index of the contestants of `run`, and of the roster's students if there is a roster."""
        if not self.roster_path:
            return ContestantIndex(list_contestant_entries(run.submission_infos))
        from grader.gradebook.lookup import RosterIndex  # lazy imports: speed up runs without a roster
        from grader.gradebook.roster import read_roster

        return RosterIndex(read_roster(self.roster_path, self.roster_column), run)

    def apply_to_run(self, run: Run) -> dict[str, ExtraReportFactory]:
        """Validate the options and set `run.policy`. Return the gradebook's factory by file name, if any."""
        if self.roster_column and not self.roster_path:
            raise GraderError("--roster-column requires --roster")
        index = None
        if self.adjustments_path:
            _remove_absent_students(run)
            index = self.create_contestant_index(run)
        run.policy = resolve_policy(
            run.submission_infos, self.attempts, self.late_penalty, self.adjustments_path, run.policy, index
        )
        if index:
            _add_absent_students(run, index)
        if not self.roster_path:
            return {}
        if run.selection.pattern or run.selection.shard_count > 1:
            run.roster_notes = [
                f"{GRADEBOOK_FILE_NAME} was not written, because it needs the results of all cases; "
                "omit -k, and in a sharded run pass --roster to `merge`"
            ]
            return {}
        return {GRADEBOOK_FILE_NAME: _create_gradebook_factory(self.roster_path, self.roster_column, run)}


def _add_absent_students(run: Run, index: ContestantIndex) -> None:
    """Add a failed submission for each student who has an adjustment but no submission, so that they have a score."""
    for contestant in (adjustment.contestant for adjustment in run.policy.adjustments):
        if info := index.describe_absent_student(contestant):
            run.submission_infos[contestant] = replace(info, absent=True, build_message=_NO_SUBMISSION_MESSAGE)
            run.results += [Result(contestant, case, Verdict.CE, message=_NO_SUBMISSION_MESSAGE) for case in run.cases]


def _remove_absent_students(run: Run) -> None:
    """Undo `_add_absent_students` in a stored run. Without their adjustment, the gradebook would give them 0."""
    run.submission_infos = {submission: info for submission, info in run.submission_infos.items() if not info.absent}
    run.results = [result for result in run.results if result.submission in run.submission_infos]


def _create_gradebook_factory(path: str, column: str | None, run: Run) -> ExtraReportFactory:
    """Return the gradebook's factory. Read the roster now, so that an invalid one stops the run before grading."""
    from grader.gradebook.matching import match_contestants  # lazy imports: speed up runs without a roster
    from grader.gradebook.roster import read_roster
    from grader.gradebook.writer import create_gradebook

    roster_matches = match_contestants(read_roster(path, column), run)

    def create_gradebook_content(summary: RunSummary) -> bytes | None:
        if not summary.run.is_complete:
            return None
        gradebook = create_gradebook(roster_matches, summary)
        summary.run.roster_notes = gradebook.notes
        return gradebook.content

    return create_gradebook_content
