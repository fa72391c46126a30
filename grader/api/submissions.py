"""The options that locate submissions."""

from collections.abc import Sequence

from msgspec import Struct

from grader.api.options import LMS_NAMES
from grader.errors import GraderError
from grader.reports.ownership import list_report_paths
from grader.submissions.build_settings import BuildSettings
from grader.submissions.discovery import find_submissions, read_files_as_submission, read_submission
from grader.submissions.model import Submission
from grader.suites.contest import JudgedCase
from grader.util.filesystem import resolves_within
from grader.util.shell import escape_leading_dash


class SubmissionOptions(Struct, frozen=True, kw_only=True):
    """The submission paths, their layout, and the answer sheet."""

    paths: list[str]
    answer_sheet_path: str | None = None
    lms: str | None = None
    replacement_paths: dict[str, str] = {}  # by the name in `--replace`
    is_single_student: bool = False
    has_attempts: bool = False

    def __post_init__(self) -> None:
        if self.lms not in (None, *LMS_NAMES):
            raise GraderError(f"`lms` must be {' or '.join(LMS_NAMES)}, got {self.lms!r:.40}")
        if self.has_attempts and (self.lms or self.is_single_student):
            raise GraderError(
                "--attempts cannot be combined with --lms or --gradescope, which supply one attempt per student"
            )

    def load_submissions(self, cases: Sequence[JudgedCase], hidden_paths: list[str]) -> list[Submission]:
        """Return all submissions, including the answer sheet's. Files under `hidden_paths` are never part of one."""
        submissions = self._load_from_paths(BuildSettings.from_cases(cases), hidden_paths)
        if self.answer_sheet_path:
            from grader.submissions.answer_sheet import read_answer_sheet

            sheet_submissions = read_answer_sheet(
                self.answer_sheet_path,
                {case.id for case in cases},
                {case.id for case in cases if not case.accepts_integer_answer},
            )
            if duplicate_ids := {submission.id for submission in submissions} & {
                submission.id for submission in sheet_submissions
            }:
                raise GraderError(
                    f"{min(duplicate_ids)} is both a submission and a contestant here; rename one",
                    self.answer_sheet_path,
                )
            submissions += sheet_submissions
        if not submissions:
            raise GraderError("there are no submissions; pass files, a directory of them, or --answers")
        if self.is_single_student and len(submissions) > 1:
            raise GraderError(f"--gradescope requires exactly one submission, got {len(submissions)}")
        return submissions

    def load_replacements(self, cases: Sequence[JudgedCase], hidden_paths: list[str]) -> dict[str, Submission]:
        return {
            name: read_submission(name, path, BuildSettings.from_cases(cases), hidden_paths)
            for name, path in self.replacement_paths.items()
        }

    def format_show_arguments(self, submission: Submission) -> tuple[str, ...]:
        """Return the `grader show` arguments that select `submission`."""
        if submission.path == self.answer_sheet_path:
            return (f"--id={submission.id}", escape_leading_dash(submission.path))
        if self.lms:
            return ("--lms", self.lms, f"--id={submission.id}", escape_leading_dash(submission.path))
        return (escape_leading_dash(submission.path),)

    def _load_from_paths(self, build_settings: BuildSettings, hidden_paths: list[str]) -> list[Submission]:
        if self.lms:
            from grader.submissions.lms import find_lms_submissions

            return find_lms_submissions(self.paths, self.lms, build_settings, hidden_paths)
        if self.is_single_student and self.paths:
            return [read_files_as_submission(self.paths, build_settings, hidden_paths)]
        return find_submissions(self.paths, build_settings, hidden_paths, has_attempts=self.has_attempts)


def collect_secret_report_paths(report_directory: str | None, submission_paths: list[str]) -> list[str]:
    """Return the report paths to hide: the directory, or only the reports in it if it also contains submissions."""
    if report_directory is None:
        return []
    if not any(resolves_within(path, report_directory) for path in submission_paths):
        return [report_directory]
    return list_report_paths(report_directory)
