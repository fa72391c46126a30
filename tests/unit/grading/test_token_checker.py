"""Tests of the comparison of an output with an answer file."""

from decimal import Decimal

import pytest

from grader.grading.checkers.tokens import TokenChecker
from grader.suites.checker_settings import TokenCheckerSettings

EXACT = TokenCheckerSettings()
TOLERANT = TokenCheckerSettings(absolute_tolerance=Decimal("1e-6"), relative_tolerance=Decimal("1e-6"))


@pytest.mark.parametrize(
    ("settings", "output", "answer", "verdict"),
    [
        (EXACT, "1\t2\n\n3", "\ufeff1 2 3\r\n", "AC"),
        (EXACT, "\n", "", "AC"),
        (EXACT, "1.0", "1", "WA"),
        (EXACT, "12", "1 2", "WA"),
        (EXACT, "yes", "YES", "WA"),
        (TokenCheckerSettings(ignores_case=True), "yes é", "YES É", "AC"),
        (TokenCheckerSettings(compares_whitespace=True), "1  2\n", "1 2\n", "WA"),
        (TOLERANT, "0.100001", "0.1", "AC"),
        (TOLERANT, "0.1000011", "0.1", "WA"),
        (TOLERANT, "-2.000002e9", "-2000000000", "AC"),
        (TOLERANT, "2000002001", "2000000000", "WA"),
        (TOLERANT, "nan", "1", "WA"),
        (TOLERANT, "inf", "1e999", "WA"),
        (TOLERANT, "1_0", "10", "WA"),
        (TOLERANT, "1e99999999999999999999", "1", "WA"),
        (TOLERANT, "", "0", "WA"),
        (TokenCheckerSettings(relative_tolerance=Decimal("0.1")), "0.01", "0", "WA"),
        (TokenCheckerSettings(absolute_tolerance=Decimal("0.1")), "1001", "1000", "WA"),
        (TokenCheckerSettings(absolute_tolerance=Decimal("0.1")), "10000000000000000.5", "10000000000000000", "WA"),
        (TOLERANT, "0.10000100000000000000001", "0.1", "WA"),
        (TOLERANT, "2e999", "1e999", "WA"),
        (TokenCheckerSettings(relative_tolerance=Decimal("0.1")), "2e-999", "1e-999", "WA"),
    ],
)
def test_grade_output_applies_settings(settings, output, answer, verdict):
    assert TokenChecker(settings).grade_output(output.encode(), answer.encode()).verdict == verdict


@pytest.mark.parametrize(
    ("output", "answer", "message"),
    [
        (b"1\n2\n9\n", b"1 2 3", "line 3: expected '3', got '9'"),
        (b"1\n2\n", b"1\n2\n3\n", "line 2: expected '3', but the output ended"),
        (b"1\n\nx", b"1", "line 3: expected the end of the output, got 'x'"),
        (
            b"R" * 60 + b"D",
            b"R" * 61,
            "line 1: expected '...RRRRRRRRRRR', got '...RRRRRRRRRRD'; the tokens differ at character 61",
        ),
    ],
)
def test_grade_output_reports_first_differing_token_with_line(output, answer, message):
    assert TokenChecker(EXACT).grade_output(output, answer).message == message


def test_grade_output_centers_excerpts_on_difference_in_large_output():
    answer = b"".join(b"%d\n" % number for number in range(100_000))
    checker = TokenChecker(EXACT)
    assert checker.grade_output(answer.replace(b"\n", b" \r\n"), answer).verdict == "AC"
    outcome = checker.grade_output(answer.replace(b"\n77777\n", b"\nwrong\n"), answer)
    assert outcome.message == "line 77,778: expected '77777', got 'wrong'"
    assert "77776\nwrong\n" in outcome.output
    assert "77776\n77777\n" in outcome.expected_output
