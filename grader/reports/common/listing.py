"""Result lists for human-readable reports: one row per submission that never ran, and changes grouped by type."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from grader.answers.verdict import Reason, Verdict
from grader.results.failure_detail import count_maze_cells
from grader.results.run import Result, Run
from grader.results.summary import RunSummary

NEWLY_FAILING_TITLE, SLOWER_TITLE, REMOVED_TITLE = "Newly failing", "Significantly slower", "Removed"


class ResultListing:
    """Collapses the results of a submission that could not be built or judged into one result with an empty `case`."""

    def __init__(self, run_summary: RunSummary) -> None:
        self._changes = run_summary.changes
        self._collapsed_results: dict[str, Result] = {}
        run = run_summary.run
        if any(score.verdict in (Verdict.CE, Verdict.ERROR) for score in run_summary.scores):
            from grader.results.scoring.scores import group_results_by_submission

            for submission, results in group_results_by_submission(run):
                if _has_failed_before_running(results):
                    message = run.submission_infos[submission].build_message or results[0].message
                    self._collapsed_results[submission] = replace(results[0], case="", message=message, file="", line=0)

    def collapse_results(self, results: list[Result]) -> list[Result]:
        """Return `results`, which are sorted by submission, with one result for each submission that never ran."""
        if not self._collapsed_results:
            return results
        return list(self._iter_collapsed_results(results))

    def group_changes_by_title(self) -> dict[str, list[Result]]:
        """Return the non-empty lists of changes since the baseline, by section title."""
        changes = self._changes
        if changes is None:
            return {}
        results_by_title = {
            NEWLY_FAILING_TITLE: self.collapse_results(changes.newly_failing),
            "Fixed": changes.fixed,
            "New": self.collapse_results(changes.new),
            REMOVED_TITLE: changes.gone,
            SLOWER_TITLE: changes.slower,
        }
        return {title: results for title, results in results_by_title.items() if results}

    def _iter_collapsed_results(self, results: Iterable[Result]) -> Iterator[Result]:
        for submission, submission_results in groupby(results, attrgetter("submission")):
            if submission in self._collapsed_results:
                yield self._collapsed_results[submission]
            else:
                yield from submission_results


def group_repeated_failures(run: Run, failures: list[Result]) -> list[list[Result]]:
    """Group the failures of each solver by reason and exception type, with the smallest maze first in each group.

    Any other result is a group by itself.
    """
    groups: dict[object, list[Result]] = {}
    for index, result in enumerate(failures):
        exception_type = result.message.partition(":")[0] if result.reason == Reason.RAISED else ""
        key = (result.submission, result.reason, exception_type) if run.solver and result.reason else index
        groups.setdefault(key, []).append(result)
    return [
        sorted(group, key=lambda result: count_maze_cells(run.details.get(result.key))) for group in groups.values()
    ]


def _has_failed_before_running(results: list[Result]) -> bool:
    first_result = results[0]
    return first_result.verdict in (Verdict.CE, Verdict.ERROR) and all(
        (result.verdict, result.message) == (first_result.verdict, first_result.message) for result in results
    )
