"""Compares the times of a run with reference times.

A result inherits its `reference_time` from the baseline, scaled by the ratio of the two `calibration_time` values. The
reference therefore stays at the first measurement over any chain of baselines, and a gradual slowdown accumulates
against it. Only a clear speed-up lowers it. Each case is compared separately, and the remaining cases of a submission
are compared as one total.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.verdict import PASSING_VERDICTS
from grader.results.run import Result, ResultKey, Run

TOTAL_CASE_ID = "(total)"  # the case id of a slowdown that belongs to no single case
_SPEED_UP_MARGIN = 1.2  # a lowered reference exceeds the measured time, which may be an outlier


class _Threshold(Struct, frozen=True):
    """The ratio and the difference that two times must both exceed to differ clearly."""

    factor: float
    seconds: float

    def is_exceeded(self, time: float, reference_time: float) -> bool:
        return time > max(self.factor * reference_time, reference_time + self.seconds)


_DEFAULT_THRESHOLD = _Threshold(factor=2, seconds=0.1)
_CALIBRATED_TOTAL_THRESHOLD = _Threshold(factor=1.5, seconds=0.01)


class Slowdown(Struct, frozen=True):
    """One result, or the total of several, that is significantly slower than its reference."""

    case: str
    results: Sequence[Result]

    def to_result(self) -> Result:
        time, reference_time = _sum_times(self.results)
        message = f"{reference_time:.2f} s before, {time:.2f} s now"
        return replace(self.results[0], case=self.case, message=message, time=time)


class TimeComparison:
    """The slowdowns of `run`. The constructor stores the reference times in `run.results`, which must be sorted."""

    def __init__(self, run: Run, baseline_results: dict[ResultKey, Result]) -> None:
        self.slowdowns: list[Slowdown] = []
        self._baseline_results = baseline_results
        run.results = [
            result
            for _, results in groupby(run.results, attrgetter("submission"))
            for result in self._compare_submission([self._inherit_reference(result) for result in results])
        ]

    def _inherit_reference(self, result: Result) -> Result:
        if (previous := self._baseline_results.get(result.key)) is None:
            return result
        reference_time = previous.reference_time or (previous.time if previous.verdict in PASSING_VERDICTS else 0.0)
        if not result.calibration_time:
            return replace(result, reference_time=reference_time, calibration_time=previous.calibration_time)
        scale = result.calibration_time / (previous.calibration_time or result.calibration_time)
        return replace(result, reference_time=reference_time * scale)

    def _compare_submission(self, results: list[Result]) -> Iterator[Result]:
        """Record the slowdowns among `results`, and yield each result with the reference for the next run."""
        summed_results = []
        for result in filter(self._is_comparable, results):
            if _DEFAULT_THRESHOLD.is_exceeded(result.time, result.reference_time):
                self.slowdowns.append(Slowdown(result.case, [result]))
            elif not _is_clearly_faster(result):
                summed_results.append(result)
        is_calibrated = all(self._baseline_results[result.key].calibration_time for result in summed_results)
        threshold = _CALIBRATED_TOTAL_THRESHOLD if is_calibrated else _DEFAULT_THRESHOLD
        time, reference_time = _sum_times(summed_results)
        if threshold.is_exceeded(time, reference_time):
            self.slowdowns.append(Slowdown(TOTAL_CASE_ID, summed_results))
        is_total_faster = threshold.is_exceeded(reference_time, time)
        for result in results:
            if result.calibration_time and not self.slowdowns and self._lacks_calibrated_reference(result):
                result = replace(result, reference_time=0.0)  # this run's time becomes the reference
            elif self._is_comparable(result) and (is_total_faster or _is_clearly_faster(result)):
                result = replace(result, reference_time=min(result.reference_time, _SPEED_UP_MARGIN * result.time))
            yield result

    def _is_comparable(self, result: Result) -> bool:
        previous = self._baseline_results.get(result.key)
        if previous is None or result.verdict not in PASSING_VERDICTS:
            return False
        return result.reference_time > 0 or previous.verdict in PASSING_VERDICTS

    def _lacks_calibrated_reference(self, result: Result) -> bool:
        return not self._baseline_results.get(result.key, result).calibration_time


def _is_clearly_faster(result: Result) -> bool:
    return _DEFAULT_THRESHOLD.is_exceeded(result.reference_time, result.time)


def _sum_times(results: Sequence[Result]) -> tuple[float, float]:
    """Return the total time and the total reference time of `results`."""
    return sum(result.time for result in results), sum(result.reference_time for result in results)
