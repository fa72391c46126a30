"""Adds the metadata of cases, groups and submissions to a `judge` run, before grading starts."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence

from grader.results.run import ANSWERS_LANGUAGE, CaseInfo, GroupInfo, Run, SubmissionInfo
from grader.submissions.model import Submission
from grader.suites.contest import JudgedCase, assign_scoring_groups, format_constraint_warnings


def register_cases(run: Run, cases: Sequence[JudgedCase]) -> None:
    """Add `cases`, their scoring groups and any warnings about them to `run`."""
    groups = assign_scoring_groups(cases)
    for group, size in sorted(Counter(filter(None, groups)).items()):
        run.groups[group.name] = GroupInfo(points=group.points, scoring=group.scoring, size=size)
    run.cases.update(describe_cases(cases))
    if unscored_count := groups.count(None):
        run.notes.append(f"{unscored_count} of the cases are in no group with points, so they score nothing")
    run.notes += format_constraint_warnings(cases)


def describe_cases(cases: Sequence[JudgedCase]) -> dict[str, CaseInfo]:
    """Return the group and visibility of each case by id."""
    return {
        case.id: CaseInfo(group=group.name if group else None, hidden=case.suite.is_hidden)
        for case, group in zip(cases, assign_scoring_groups(cases), strict=True)
    }


def register_submissions(
    run: Run,
    submissions: list[Submission],
    get_show_arguments: Callable[[Submission], tuple[str, ...]] = lambda submission: (),
) -> None:
    for submission in sorted(submissions, key=lambda submission: submission.id):
        run.submission_infos[submission.id] = SubmissionInfo(
            language=get_language_name(submission),
            expected_verdict=submission.expected_verdict or "",
            student=submission.student_name,
            lms_id=submission.lms_id,
            contestant=submission.contestant or submission.id,
            attempt=submission.attempt_number,
            late=submission.is_late,
            extension=_get_extension(submission),
            show_arguments=get_show_arguments(submission),
        )


def get_language_name(submission: Submission) -> str:
    if submission.source:
        return submission.source.language.name
    return "" if submission.answers is None else ANSWERS_LANGUAGE


def _get_extension(submission: Submission) -> str:
    """Return the extension in the contestant's name, or "" if the name is not that of the submitted file."""
    name = os.path.basename(submission.contestant or submission.id)
    if name != os.path.basename(submission.path) or os.path.isdir(submission.path):
        return ""
    match = re.search(r"(?i)(\.tar)?\.[^.]+\Z", name)
    return match[0] if match else ""
