"""Text formatting that several reports share."""

import re
from typing import TYPE_CHECKING

from grader.answers.verdict import Reason, Verdict
from grader.results.run_kind import get_run_kind
from grader.util.text import format_count

if TYPE_CHECKING:
    from grader.results.run import Result, Run
    from grader.results.summary import RunSummary

VERDICT_NAMES = {
    Verdict.PASS: "passed",
    Verdict.FAIL: "failed",
    Verdict.AC: "accepted",
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.RE: "run-time error",
    Verdict.CE: "compile error",
    Verdict.SKIPPED: "not run after a timeout",
    Verdict.ERROR: "not judged",
}
MAX_MESSAGE_LENGTH = 1000
_MAX_HEADLINE_LENGTH = 200
_MAX_NAMED_CASES = 10
# Matches "error:", "SyntaxError:", "error[E0425]:" and "error CS1002:".
_COMPILER_ERROR_PATTERN = r"(?i)(error|fatal)(\[\w+\]| [a-z]+\d+)?:|undefined reference"


def format_sentence(phrase: str) -> str:
    return f"{phrase[:1].upper()}{phrase[1:]}."


def truncate_text(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[:max_length] + "..."


def format_result_name(result: Result) -> str:
    return " on ".join(filter(None, (result.submission, result.case)))


def extract_headline(result: Result) -> str:
    """Return the first line of `result.message`. For a compile error, return the first line that reports an error.

    Compiler output often starts with context, such as the name of the enclosing function.
    """
    line = result.message.partition("\n")[0]
    if result.verdict == Verdict.CE:
        error_lines = (
            message_line
            for message_line in result.message.split("\n")
            if re.search(_COMPILER_ERROR_PATTERN, message_line)
        )
        line = next(error_lines, line).strip()
    if result.is_known_failure:
        line = f"known failure ({result.known_failure}): {line}"
    return truncate_text(line, _MAX_HEADLINE_LENGTH)


def get_name_column_title(run_summary: RunSummary) -> str:
    """Return the title of the scoreboard's name column."""
    return "Contestant" if any(score.contestant != score.submission for score in run_summary.scores) else "Submission"


def format_summary_line(run_summary: RunSummary) -> str:
    """Return the totals of the run as one line."""
    run, totals, changes = run_summary.run, run_summary.totals, run_summary.changes
    parts = [f"{totals['passed']:,} passed, {totals['failed']:,} failed, {format_count(totals['errors'], 'error')}"]
    if skipped_count := run_summary.verdict_counts[Verdict.SKIPPED]:
        parts.append(f"{skipped_count:,} of the failed cases not run after a timeout")
    if run_summary.known_failures:
        parts.append(format_count(len(run_summary.known_failures), "known failure"))
    if expectations := [score.as_expected for score in run_summary.scores if score.as_expected is not None]:
        parts.append(f"{sum(expectations)} of {len(expectations)} got their expected verdict")
    if changes:
        parts.append(f"{len(changes.newly_failing):,} newly failing")
    if changes and run_summary.fail_slower:
        parts.append(f"{len(changes.slower):,} significantly slower")
    line = "; ".join(parts)
    if run.cached_result_count:
        line += f" ({format_count(run.cached_result_count, 'result')} reused)"
    return line if run.is_complete else f"{describe_early_stop(run).capitalize()}: {line}"


def describe_early_stop(run: Run) -> str:
    """Return why the incomplete `run` ended."""
    return "stopped at the first failure" if run.stopped_at_failure else "interrupted"


def describe_run_origin(run_summary: RunSummary) -> str:
    """Return a sentence with the start time, solver, path rule and baseline of the run, or "" if it has none."""
    run, baseline = run_summary.run, run_summary.baseline
    parts = []
    if run.start_time:
        parts.append(f"run on {_format_timestamp(run.start_time)}")
    if run.solver:
        parts.append(describe_solvers(run))
    if run.path_rule:
        parts.append(f"under --paths {run.path_rule}")
    if baseline:
        date_suffix = f", of {_format_timestamp(baseline.start_time)}" if baseline.start_time else ""
        parts.append(f"baseline {run_summary.baseline_path}{date_suffix}")
    return format_sentence("; ".join(parts)) if parts else ""


def describe_solvers(run: Run) -> str:
    """Return the solver's name and version, or only the names if there are several."""
    if len(run.solver_versions) > 1:
        return f"solvers {run.solver}"
    version = run.solver_versions.get(run.solver)
    return f"solver {run.solver} ({version})" if version else f"solver {run.solver}"


def collect_run_notes(run: Run) -> list[str]:
    """Return the notes about `run`. They may name any contestant, so only the organiser's reports show them."""
    notes = [*run.notes, *run.roster_notes]
    notes += _suggest_any_path_rule(run)
    if passing_cases := _list_passing_known_failures(run):
        names = ", ".join(passing_cases[:_MAX_NAMED_CASES]) + (", ..." if passing_cases[_MAX_NAMED_CASES:] else "")
        notes.append(
            f"{format_count(len(passing_cases), 'case')} in `known_failures` passed ({names}); "
            "edit suite.yaml, or run `grader update --known-failures` with this report"
        )
    if not run.is_complete:
        notes.append(f"the run was {describe_early_stop(run)}, so this report is incomplete")
    if run.sandbox is False:
        notes.append("the submissions ran without a sandbox")
    if run.policy.late_penalty and not any(submission_info.late for submission_info in run.submission_infos.values()):
        notes.append(
            "nobody is marked late, so the late penalty changed nothing; "
            "Canvas marks it in its download (--lms canvas), Moodle in its worksheet (--roster)"
        )
    filters = []
    if run.selection.pattern:
        filters.append(f"cases that match {run.selection.pattern}")
    if run.selection.shard_count > 1:
        filters.append(f"shard {run.selection.shard_number}/{run.selection.shard_count}")
    if filters:
        suffix = ", so the scores are partial" if get_run_kind(run).has_scores else ""
        notes.append(f"only {' in '.join(filters)} ran{suffix}")
    return notes


def _suggest_any_path_rule(run: Run) -> list[str]:
    """Return a note for each solver whose failures are all `not-smallest`."""
    return [
        f"every failure of {name} is `not-smallest`; if its tie-breaking order does not matter, pass `--paths any`"
        for name, submission in run.submissions_by_solver.items()
        if name and _collect_failure_reasons(run, submission) == {Reason.NOT_SMALLEST}
    ]


def _collect_failure_reasons(run: Run, submission: str) -> set[Reason]:
    return {
        result.reason
        for result in run.results
        if result.reason and result.submission == submission and not result.known_failure
    }


def _list_passing_known_failures(run: Run) -> list[str]:
    """Return the ids of the cases in `known_failures` that every solver passed."""
    listed_results = [result for result in run.results if result.known_failure]
    failing_cases = {result.case for result in listed_results if result.verdict != Verdict.PASS}
    return sorted({result.case for result in listed_results} - failing_cases)


def _format_timestamp(iso_time: str) -> str:
    return re.sub(r"T(\d\d:\d\d)[\d:.]*", r" at \1 UTC", iso_time).removesuffix("+00:00")
