"""Values derived from a run: verdict counts, failures, changes since a baseline, and the exit status."""

from collections import Counter
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.verdict import PASSING_VERDICTS, Reason, Verdict
from grader.results.run import Result, Run
from grader.results.run_kind import get_run_kind
from grader.results.timing import Slowdown, TimeComparison

EXPECTED_VERDICT_CASE_ID = "(expected verdict)"  # the case id of a failure that belongs to no single case
_NO_ANSWER_VERDICTS = frozenset({Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE, Verdict.CE})
_NO_ANSWER_REASONS = frozenset({Reason.RAISED, Reason.TIMED_OUT, Reason.CRASHED})
_EXIT_PASSED, _EXIT_FAILED, _EXIT_ERROR, _EXIT_INTERRUPTED = 0, 1, 2, 130


class BaselineChanges(Struct, frozen=True):
    """How a run differs from its baseline."""

    newly_failing: list[Result]
    fixed: list[Result]
    new: list[Result]
    gone: list[Result]
    slower: list[Result]


class RunSummary:
    """A run and the values derived from its results. This is the input of every report writer."""

    def __init__(
        self,
        run: Run,
        baseline: Run | None = None,
        baseline_path: str = "",
        fail_slower: bool = False,
        reset_times: bool = False,
    ) -> None:
        run.sort_results()
        self.run = run
        self.baseline = baseline
        self.baseline_path = baseline_path
        self.fail_slower = fail_slower
        if reset_times:  # merged shards may already have reference times
            run.results = [replace(result, reference_time=0.0) for result in run.results]
        self.verdict_counts = Counter(map(attrgetter("verdict"), run.results))
        self.scores = get_run_kind(run).compute_scores()
        self.submissions_as_expected = {score.submission for score in self.scores if score.as_expected}
        self.failures = self._collect_failures()
        self.known_failures = [
            result for result in filter(attrgetter("known_failure"), run.results) if result.is_known_failure
        ]
        self.changes = None
        if baseline:
            aligned_baseline = replace(baseline, results=baseline.align_results_with(run))
            baseline_times = baseline.index_times_for(run)
            slowdowns = [] if reset_times else TimeComparison(run, baseline_times).slowdowns
            self.changes = self._compare_with_baseline(RunSummary(aligned_baseline), slowdowns)
            run.unselected_results = [
                replace(result, message="", file="", line=0)
                for result in baseline_times.values()
                if not run.selection.matches(result.case)
            ]

    @property
    def totals(self) -> dict[str, int]:
        total, errors = len(self.run.results), self.verdict_counts[Verdict.ERROR]
        passed = sum(self.verdict_counts[verdict] for verdict in PASSING_VERDICTS)
        return {"total": total, "passed": passed, "failed": total - passed - errors, "errors": errors}

    @property
    def new_failures(self) -> list[Result]:
        """The failures that are not in the baseline, or all failures if there is no baseline."""
        return self.changes.newly_failing if self.changes else self.failures

    @property
    def exit_status(self) -> int:
        if not (self.run.is_complete or self.run.stopped_at_failure):
            return _EXIT_INTERRUPTED
        if self.verdict_counts[Verdict.ERROR]:
            return _EXIT_ERROR
        has_slowdown = self.fail_slower and self.changes is not None and self.changes.slower
        return _EXIT_FAILED if self.new_failures or has_slowdown else _EXIT_PASSED

    def _collect_failures(self) -> list[Result]:
        """Return the failing results, except known failures and those of submissions with their expected verdict."""
        failures = [
            result
            for result in self.run.results
            if result.verdict not in PASSING_VERDICTS
            and result.submission not in self.submissions_as_expected
            and not result.is_known_failure
        ]
        for score in self.scores:
            if score.as_expected is False and score.verdict == Verdict.AC:
                expected_verdict = self.run.submission_infos[score.submission].expected_verdict
                message = f"its directory expects {expected_verdict}, but it passed every case"
                failures.append(Result(score.submission, EXPECTED_VERDICT_CASE_ID, Verdict.FAIL, None, message))
        return failures

    def _compare_with_baseline(self, baseline: RunSummary, slowdowns: list[Slowdown]) -> BaselineChanges:
        # An ERROR in the baseline does not excuse a failure.
        baseline_failures = {result.key: result for result in baseline.failures if result.verdict != Verdict.ERROR}
        failing_keys = {result.key for result in self.failures + self.known_failures}
        baseline_results = {result.key: result for result in baseline.run.results}
        newly_failing = [
            new_failure
            for failure in self.failures
            if (new_failure := _get_new_failure(failure, baseline_failures.get(failure.key)))
        ]
        slower = [slowdown.to_result() for slowdown in slowdowns]
        changes = BaselineChanges(newly_failing, fixed=[], new=[], gone=[], slower=slower)
        for result in self.run.results:
            baseline_result = baseline_results.pop(key := result.key, None)
            if baseline_result is None:
                changes.new.append(result)
            elif (key in baseline_failures or baseline_result.is_known_failure) and key not in failing_keys:
                changes.fixed.append(result)
        if self.run.selection.shard_count == 1 and self.run.is_complete:
            changes.gone.extend(
                result for result in baseline_results.values() if self.run.selection.matches(result.case)
            )
        return changes


def _get_new_failure(failure: Result, baseline_failure: Result | None) -> Result | None:
    """Return `failure` if it is new, else None.

    A failure in the baseline is new again if it became a crash, a timeout or another failure to answer. Its message
    then names the baseline's reason.
    """
    if baseline_failure is None:
        return failure
    has_no_answer = failure.verdict in _NO_ANSWER_VERDICTS or failure.reason in _NO_ANSWER_REASONS
    previous, current = (result.reason or result.verdict for result in (baseline_failure, failure))
    if not has_no_answer or previous in (current, Verdict.SKIPPED):  # a skipped case may have failed in any way
        return None
    return replace(failure, message=f"changed from {previous} to {current} since the baseline: {failure.message}")
