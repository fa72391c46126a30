"""Rows under `costs: numbers` whose characters have all occurred in an earlier row."""

import pytest

from grader.mazes.costs import NUMBERS
from grader.mazes.parsing.legend import Legend
from grader.mazes.parsing.numbers import parse_number_rows


@pytest.mark.parametrize(
    ("rows", "expected_costs"),
    [
        (["1 2 -", "- 2 1"], [1, 2, 0, 0, 2, 1]),
        (["1 2", "121 2"], [1, 2, 121, 2]),
        (["12", "21"], [1, 2, 2, 1]),
        (["1-", "-12"], [1, 0, 0, 2]),
        (["21-", "-121"], [2, 1, 0, 0, 2, 1]),
    ],
)
def test_parse_number_rows_reads_each_token_of_known_characters_as_one_cell(rows, expected_costs):
    legend = Legend.from_overrides({"wall": ("-", "-1")}).with_costs(NUMBERS)
    assert parse_number_rows(list(enumerate(rows)), legend, False).costs.values.tolist() == expected_costs
