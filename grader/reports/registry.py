"""The set of report files of a run."""

from grader.reports.directory import ReportContent, ReportGroup
from grader.reports.formats.json_report import serialize_report
from grader.reports.formats.junit import render_junit_files
from grader.reports.html.index_page import render_index_page
from grader.reports.ownership import REPORT_FILE_NAME
from grader.results.run import Run
from grader.results.run_kind import get_run_kind
from grader.results.summary import RunSummary

INDEX_FILE_NAME = "index.html"
GRADESCOPE_FILE_NAME = "results.json"
GRADEBOOK_FILE_NAME = "gradebook.csv"
_SCORES_FILE_NAME = "scores.csv"


def list_report_names(run: Run) -> list[str]:
    """Return the file names that `generate_reports` will yield, as far as they are known before the run starts."""
    names = ["junit.xml", INDEX_FILE_NAME, REPORT_FILE_NAME]
    if get_run_kind(run).has_scores:
        from grader.reports.html.feedback import assign_feedback_paths

        names += [_SCORES_FILE_NAME, *assign_feedback_paths(run).values()]
    return names


def generate_reports(run_summary: RunSummary, extra_reports: dict[str, ReportContent]) -> list[ReportGroup]:
    """Return the reports in groups that can be generated concurrently.

    `extra_reports` are those that an option requested.
    """
    groups: list[ReportGroup] = [render_junit_files(run_summary), _generate_summary_reports(run_summary, extra_reports)]
    if get_run_kind(run_summary.run).has_scores:
        from grader.reports.html.feedback import render_feedback_pages

        groups.insert(0, render_feedback_pages(run_summary))
    return groups


def _generate_summary_reports(run_summary: RunSummary, extra_reports: dict[str, ReportContent]) -> ReportGroup:
    yield INDEX_FILE_NAME, render_index_page(run_summary)
    if get_run_kind(run_summary.run).has_scores:
        from grader.reports.formats.scores_csv import format_scores_csv

        yield _SCORES_FILE_NAME, format_scores_csv(run_summary)
    yield from extra_reports.items()
    yield REPORT_FILE_NAME, serialize_report(run_summary)  # last: its presence implies that the others exist
