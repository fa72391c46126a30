"""Measures suspected slowdowns again, so that one outlier does not fail a run."""

import logging
from collections.abc import Callable

from msgspec.structs import replace

from grader.answers.verdict import Verdict
from grader.results.run import Result, ResultKey, Run
from grader.results.timing import TimeComparison

log = logging.getLogger("grader")

_MAX_RERUN_COUNT = 3


def remeasure_slowdowns(run: Run, baseline: Run, rerun_cases: Callable[[frozenset[ResultKey]], list[Result]]) -> None:
    """Call `rerun_cases` with the results of `run` that are slower than `baseline`, and keep their fastest times."""
    baseline_results = baseline.index_times_for(run)
    for _ in range(_MAX_RERUN_COUNT):
        slowdowns = TimeComparison(replace(run), baseline_results).slowdowns
        suspect_keys = frozenset(result.key for slowdown in slowdowns for result in slowdown.results)
        if not suspect_keys:
            return
        log.info("measuring %d slow results again", len(suspect_keys))
        reruns = {result.key: result for result in rerun_cases(suspect_keys) if result.verdict == Verdict.PASS}
        run.results = [min(result, reruns.get(result.key, result), key=_get_relative_time) for result in run.results]


def _get_relative_time(result: Result) -> float:
    return result.time / (result.calibration_time or 1)
