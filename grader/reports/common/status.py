"""The description of a run's exit status, which explains why a run with failures can still pass."""

from msgspec import Struct

from grader.answers.verdict import Verdict
from grader.reports.common.messages import describe_early_stop
from grader.results.summary import RunSummary
from grader.results.timing import TOTAL_CASE_ID
from grader.util.text import format_count


class RunStatus(Struct, frozen=True):
    """The overall status of a run: a short title, the CSS class of its badge, and the reason."""

    title: str
    badge_class: str
    reason: str


def determine_run_status(run_summary: RunSummary) -> RunStatus:
    if not run_summary.run.is_complete:
        title = describe_early_stop(run_summary.run).capitalize()
        return RunStatus(title, "error", "the run was stopped early, so results are missing")
    if error_count := run_summary.verdict_counts[Verdict.ERROR]:
        error_count_text = format_count(error_count, _get_result_noun(run_summary))
        reason = f"the grader could not judge {error_count_text}, so this run cannot be trusted"
        return RunStatus("Errors", "error", reason)
    if run_summary.exit_status and _is_ordinary_grading(run_summary):
        return RunStatus("Graded", "pass", _describe_run_failure(run_summary))
    if run_summary.exit_status:
        return RunStatus("Failed", "fail", _describe_run_failure(run_summary))
    if run_summary.failures:
        failure_count_text = format_count(len(run_summary.failures), _get_result_noun(run_summary))
        return RunStatus("Nothing newly fails", "pass", f"{failure_count_text} failed, as in the baseline")
    if run_summary.known_failures:
        return RunStatus("As expected", "pass", "every failure is listed in `known_failures`")
    if run_summary.totals["failed"]:
        return RunStatus("As expected", "pass", "every failure matches the expected verdict of its submission")
    return RunStatus("Passed", "pass", f"every {_get_result_noun(run_summary)} passed")


def count_results_by_label(run_summary: RunSummary) -> dict[str, int]:
    """Return the result counts by label. Known failures and expected verdicts are counted separately."""
    totals = run_summary.totals
    expected_failure_count = sum(score.total - score.passed for score in run_summary.scores if score.as_expected)
    expected_failure_count += len(run_summary.known_failures)
    counts = {"passed": totals["passed"], "failed": max(0, totals["failed"] - expected_failure_count)}
    if expected_failure_count:
        counts["failed as expected"] = expected_failure_count
    counts["error" if totals["errors"] == 1 else "errors"] = totals["errors"]
    if run_summary.changes:
        counts["newly failing"] = len(run_summary.changes.newly_failing)
    return counts


def _is_ordinary_grading(run_summary: RunSummary) -> bool:
    """Return whether the failures are only those of contestants, and contradict no baseline or expected verdict."""
    scores = run_summary.scores
    return bool(scores) and not run_summary.changes and all(score.as_expected is not False for score in scores)


def _get_result_noun(run_summary: RunSummary) -> str:
    return "result" if run_summary.scores or len(run_summary.run.solver_versions) > 1 else "case"


def _describe_run_failure(run_summary: RunSummary) -> str:
    changes, noun = run_summary.changes, _get_result_noun(run_summary)
    if changes and changes.newly_failing:
        return f"{format_count(len(changes.newly_failing), noun)} began to fail since the baseline"
    if changes and any(result.case == TOTAL_CASE_ID for result in changes.slower):
        return "the total time became significantly slower since the baseline"
    if changes:
        return f"{format_count(len(changes.slower), noun)} became significantly slower since the baseline"
    if not run_summary.scores:
        return f"{len(run_summary.failures):,} of {format_count(run_summary.totals['total'], noun)} failed"
    submission_count_text = format_count(len(run_summary.scores), "submission")
    failing_count = sum(score.as_expected is None and score.passed < score.total for score in run_summary.scores)
    unexpected_count = sum(score.as_expected is False for score in run_summary.scores)
    reasons = []
    if failing_count:
        reasons.append(f"{failing_count:,} of {submission_count_text} failed at least one case")
    if unexpected_count:
        reasons.append(f"{unexpected_count:,} of {submission_count_text} did not get their expected verdict")
    return ", and ".join(reasons)
