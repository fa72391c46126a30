"""`grader show`: runs one submission on one case, and returns the untruncated input and output."""

import os
from collections.abc import Sequence
from contextlib import closing
from difflib import get_close_matches

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.verdict import Verdict
from grader.api.session import create_run
from grader.api.standings import StandingsOptions
from grader.api.submissions import SubmissionOptions
from grader.authoring.local_environment import open_local_environment
from grader.authoring.time_limit import apply_package_time_limits
from grader.build.builder import build_source
from grader.build.environment import JudgeEnvironment
from grader.errors import GraderError, quote_text
from grader.grading.checkers.program import CheckerRunner
from grader.grading.grader import open_program_grader
from grader.grading.outcome import Outcome
from grader.grading.testcases.base import TestCase
from grader.grading.testcases.factory import create_test_cases
from grader.languages.base import Source
from grader.reports.common.contestant_view import label_hidden_cases
from grader.results.failure_detail import FailureDetail, create_judge_detail
from grader.results.run import Selection
from grader.runners.judge.collector import format_case_message
from grader.runners.judge.registration import describe_cases, register_submissions
from grader.runners.judge.setup import collect_secret_case_paths
from grader.runners.judge.worker import create_build_failure_outcome, join_batch_answers
from grader.submissions.model import Submission
from grader.suites.contest import Batch, JudgedCase, group_into_batches
from grader.suites.settings import Limits
from grader.suites.sources import open_cases


class ShowOptions(Struct, frozen=True, kw_only=True):
    """The arguments of `grader show`.

    `submission_path` is one submission or, with `submission_id`, a directory, LMS download or answer sheet that
    contains it.
    """

    submission_path: str
    case_name: str
    case_paths: list[str]
    submission_id: str | None = None
    lms: str | None = None
    roster_path: str | None = None
    roster_column: str | None = None
    is_sandboxed: bool = True
    is_cache_enabled: bool = True


class ShowResult(Struct, frozen=True):
    """The untruncated result of one execution. `stdout` is set only if the protocol takes the answer from a file."""

    submission: str
    case: str
    outcome: Outcome
    detail: FailureDetail
    input_data: bytes
    stdout: str = ""
    build_note: str = ""


def run_single_case(options: ShowOptions) -> ShowResult:
    """Run the submission on the batch that contains the case. The build may be cached, but the outcome never is."""
    with open_cases(options.case_paths) as cases:
        case = _find_case(options.case_name, cases)
        batch = next(batch for batch in group_into_batches(cases) if any(batch_case is case for batch_case in batch))
        (test_case,) = create_test_cases([batch])
        submission = _find_submission(options, cases)
        stdout = build_note = ""
        needs_sandbox = options.is_sandboxed and bool(submission.source or test_case.checker_program)
        with open_local_environment(
            needs_sandbox, options.is_cache_enabled, options.case_paths, cases, [options.submission_path]
        ) as environment:
            if submission.source:
                timed_cases, _ = apply_package_time_limits(
                    cases, options.case_paths, environment, os.process_cpu_count() or 1
                )
                limits = next(timed_case.suite.limits for timed_case in timed_cases if timed_case.id == case.id)
                outcome, stdout, build_note = _build_and_grade(environment, submission.source, test_case, limits)
            else:
                outcome = _grade_without_program(environment, submission, batch, test_case)
        return ShowResult(
            submission=submission.id,
            case=case.id,
            outcome=replace(outcome, message=format_case_message(case, batch, outcome)),
            detail=create_judge_detail(test_case, outcome, keep_full_text=True),
            input_data=test_case.read_input(),
            stdout=stdout,
            build_note=build_note,
        )


def _find_case(name: str, cases: Sequence[JudgedCase]) -> JudgedCase:
    """Return the case whose id, hidden-case label or single-case file is `name`. Raise GraderError if there is none."""
    labels = label_hidden_cases(describe_cases(cases))
    matches = [case for case in cases if name in (case.id, labels.get(case.id))]
    if not matches and os.path.isfile(name):
        matches = [case for case in cases if os.path.realpath(case.file) == os.path.realpath(name)]
    if len(matches) != 1:
        case_ids = [case.id for case in matches or cases]
        raise GraderError(f"there is no case {quote_text(name)}; {_suggest_closest_name(name, case_ids)}")
    return matches[0]


def _find_submission(options: ShowOptions, cases: Sequence[JudgedCase]) -> Submission:
    if options.lms and options.submission_id is None:
        raise GraderError("--lms requires --id, to select one student in the download")
    if options.submission_id is None:
        submission_options = SubmissionOptions(paths=[options.submission_path], is_single_student=True)
    elif options.lms or os.path.isdir(options.submission_path):
        submission_options = SubmissionOptions(paths=[options.submission_path], lms=options.lms)
    else:
        submission_options = SubmissionOptions(paths=[], answer_sheet_path=options.submission_path)
    submissions_by_id = {
        submission.id: submission
        for submission in submission_options.load_submissions(
            cases, collect_secret_case_paths(options.case_paths, cases)
        )
    }
    if options.submission_id is None:
        return next(iter(submissions_by_id.values()))
    run = create_run("judge", Selection(), options.case_paths)
    register_submissions(run, list(submissions_by_id.values()))
    standings_options = StandingsOptions(roster_path=options.roster_path, roster_column=options.roster_column)
    index = standings_options.create_contestant_index(run)
    try:
        contestant = index.resolve_name(options.submission_id, allow_group_member=True)
        if contestant not in submissions_by_id:
            raise GraderError(f"{contestant} has no submission here")
        return submissions_by_id[contestant]
    except GraderError as error:
        raise error.with_location(options.submission_path) from None


def _suggest_closest_name(name: str, names: list[str]) -> str:
    (closest_name,) = get_close_matches(
        name[:100], [candidate for candidate in names if name in candidate] or names, n=1, cutoff=0
    )
    return f"did you mean `{closest_name}`?"


def _build_and_grade(
    environment: JudgeEnvironment, source: Source, test_case: TestCase, limits: Limits
) -> tuple[Outcome, str, str]:
    """Return the untruncated outcome, the stdout that is not part of the answer, and the build note."""
    build = build_source(environment, source)
    if build.error:
        return create_build_failure_outcome(environment, source, build), "", ""
    with open_program_grader(environment, source.language, build, limits, keep_full_output=True) as program_grader:
        outcome, stdout = program_grader.grade_with_full_output(test_case)
    return outcome, stdout, build.note


def _grade_without_program(
    environment: JudgeEnvironment, submission: Submission, batch: Batch, test_case: TestCase
) -> Outcome:
    if submission.answers is None:
        return Outcome(Verdict.CE, submission.error)
    output = join_batch_answers(batch, submission.answers)
    if isinstance(output, Outcome):
        return output
    with closing(CheckerRunner(environment)) as checker_runner:
        outcome = test_case.grade_output(output, checker_runner)
    return replace(outcome, output=output.decode(errors="replace"))
