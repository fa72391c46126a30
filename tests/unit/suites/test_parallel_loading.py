"""Loading of case files in several processes."""

import os

import pytest

from grader.errors import GraderError
from grader.parallel.background import map_slices
from grader.suites.contest import load_suite_cases
from grader.suites.discovery import discover_case_files


def write_cases(workspace):
    for number in range(450):
        workspace.write(f"cases/{number:03}.yaml", f"maze: '{'0' * (number % 20 + 1)}'")
    return discover_case_files([str(workspace.path / "cases")])


def test_parallel_loading_returns_same_cases_with_shared_suite(workspace):
    files = write_cases(workspace)
    cases = load_suite_cases(files, jobs=3)
    assert cases == load_suite_cases(files)
    assert all(case.suite is files[0].suite for case in cases)


def test_parallel_loading_lists_errors_in_file_order(workspace):
    files = write_cases(workspace)
    for number in (10, 200, 440):
        workspace.write(f"cases/{number:03}.yaml", "maze: '00'\nexpected: {distance: 5}")
    with pytest.raises(GraderError, match=r"(?s)010\.yaml:2.*200\.yaml:2.*440\.yaml:2"):
        load_suite_cases(files, jobs=3)


def test_map_slices_calls_function_in_one_process_per_slice():
    pids = map_slices(lambda items: [os.getpid()] * len(items), list(range(6)), jobs=3)
    assert [pids.count(pid) for pid in dict.fromkeys(pids)] == [2, 2, 2]


def test_map_slices_repeats_call_whose_process_died():
    parent_pid = os.getpid()
    assert map_slices(lambda items: items if os.getpid() == parent_pid else os._exit(1), [1, 2, 3], 3) == [1, 2, 3]
