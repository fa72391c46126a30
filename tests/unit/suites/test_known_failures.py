"""Matching of case ids against the globs of `known_failures`."""

import pytest

from grader.suites.known_failures import KnownFailure, KnownFailures


@pytest.mark.parametrize(
    ("case_id", "explanation"),
    [
        ("traps/tie-left", "suffix"),
        ("traps/tie-up", "prefix"),
        ("traps/tie-up#2", "prefix"),
        ("set[1]/a", "brackets"),
        ("set1/a", ""),
        ("traps/tied", ""),
    ],
)
def test_find_explanation_returns_first_matching_glob(case_id, explanation):
    entries = ("", "*left", "suffix"), ("traps/", "tie-*", "prefix"), ("set[1]/", "[ab]", "brackets")
    assert KnownFailures(tuple(KnownFailure(*entry) for entry in entries)).find_explanation(case_id) == explanation
