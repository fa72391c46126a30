"""Reference times over a chain of baselines."""

import pytest

from grader.answers.verdict import Verdict
from grader.results.run import Result, Run, Selection
from grader.results.summary import RunSummary
from grader.runners.check.remeasure import remeasure_slowdowns


def create_run(case_seconds, calibration_time=0.001, verdict=Verdict.PASS):
    """Return a run of 20 cases that each take `case_seconds`."""
    results = [
        Result("", f"{index:02}", verdict, time=case_seconds, calibration_time=calibration_time) for index in range(20)
    ]
    return Run("check", Selection(), "compiled", is_complete=True, results=results)


def list_exit_statuses(baseline, *runs):
    """Return the exit status of each of `runs`, with the last successful run as its baseline."""
    statuses = []
    for run in runs:
        statuses.append(RunSummary(run, baseline, fail_slower=True).exit_status)
        baseline = baseline if statuses[-1] else run
    return statuses


def test_total_fails_when_every_fast_case_takes_twice_as_long():
    summary = RunSummary(create_run(0.004), create_run(0.002), fail_slower=True)
    assert [(result.case, result.message) for result in summary.changes.slower] == [
        ("(total)", "0.04 s before, 0.08 s now")
    ]
    assert summary.exit_status == 1


def test_gradual_slowdown_fails_once_it_accumulates():
    assert list_exit_statuses(*(create_run(0.01 * 1.2**night) for night in range(5))) == [0, 0, 1, 1]


def test_slower_machine_passes_without_raising_the_reference():
    assert list_exit_statuses(create_run(0.01), create_run(0.03, calibration_time=0.003), create_run(0.02)) == [0, 1]


def test_faster_machine_does_not_hide_a_slowdown():
    assert list_exit_statuses(create_run(0.01), create_run(0.01, calibration_time=0.0005)) == [1]


@pytest.mark.parametrize(("second_seconds", "expected_statuses"), [(0.001, [0, 1]), (0.008, [0, 0])])
def test_reference_is_lowered_only_by_a_clear_speed_up(second_seconds, expected_statuses):
    assert list_exit_statuses(create_run(0.01), create_run(second_seconds), create_run(0.014)) == expected_statuses


def test_reference_is_kept_after_a_run_in_which_the_cases_crash():
    crashed_run = create_run(0, calibration_time=0, verdict=Verdict.FAIL)
    RunSummary(crashed_run, create_run(0.01))
    assert list_exit_statuses(crashed_run, create_run(0.02), create_run(0.01)) == [1, 0]


def test_reset_times_accepts_a_slowdown_as_the_new_reference():
    slower_run = create_run(0.03)
    assert list_exit_statuses(create_run(0.01), slower_run) == [1]
    assert RunSummary(slower_run, create_run(0.01), fail_slower=True, reset_times=True).exit_status == 0
    assert list_exit_statuses(slower_run, create_run(0.03), create_run(0.06)) == [0, 1]


def test_uncalibrated_baseline_is_replaced_by_the_first_calibrated_run():
    runs = create_run(0.03), create_run(0.018), create_run(0.018), create_run(0.03)
    assert list_exit_statuses(create_run(0.01, calibration_time=0), *runs) == [1, 0, 0, 1]


@pytest.mark.parametrize(("rerun_seconds", "expected_status"), [(0.01, 0), (0.02, 1)])
def test_remeasure_clears_only_a_slowdown_that_does_not_repeat(rerun_seconds, expected_status):
    baseline, run = create_run(0.01), create_run(0.02)
    remeasure_slowdowns(run, baseline, lambda _: create_run(rerun_seconds).results)
    assert list_exit_statuses(baseline, run) == [expected_status]
