"""The detection of hidden mazes in `provided` files."""

import json
from random import Random

import pytest

import grader
from grader.suites.maze_copies import MazeCopyFinder
from grader.suites.provided import reject_hidden_provided_files
from grader.suites.sources import open_cases

FORMATTERS = {
    "lines": "\r\n".join,
    "one line": lambda rows: "size\n" + " ".join("".join(rows)) + "\n",
    "json strings": json.dumps,
    "json lists": lambda rows: json.dumps([list(row) for row in rows], separators=(",", ":")),
    "indented lists": lambda rows: "grid = [\n" + "".join(f"    {list(map(int, row))},\n" for row in rows) + "]",
    "concatenation": lambda rows: "text = " + " +\n  ".join(f'"{row}\\n"' for row in rows),
    "characters": lambda rows: "grid = " + repr([list(row) for row in rows]).replace("0", "."),
}


def generate_rows(random, rows, cols):
    return ["".join(random.choices("01", k=cols)) for _ in range(rows)]


@pytest.mark.parametrize("side", [5, 20])
@pytest.mark.parametrize("format_name", FORMATTERS)
def test_finder_finds_maze_in_each_format(format_name, side):
    rows = generate_rows(Random(2), side, side)
    finder = MazeCopyFinder({"data": FORMATTERS[format_name](rows).encode()})
    assert finder.find_file(grader.Maze(rows).cells, side) == "data"


@pytest.mark.parametrize("header_length", range(17))
def test_finder_finds_large_maze_at_any_offset_in_line(header_length):
    rows = generate_rows(Random(1), 8, 8)
    finder = MazeCopyFinder({"data": ("7" * header_length + "".join(rows) + "77").encode()})
    assert finder.find_file(grader.Maze(rows).cells, 8) == "data"


def test_finder_ignores_small_maze_that_occurs_by_chance_in_row_of_large_maze():
    rows = generate_rows(Random(1), 100, 100)
    finder = MazeCopyFinder({"data": "\n".join(rows).encode()})
    assert not any(finder.find_file(grader.Maze([row[:25]]).cells, 5) for row in rows)


def test_provided_file_is_rejected_only_for_hidden_costs_when_walls_are_visible(tmp_path):
    walls = [row.replace("1", "#") for row in generate_rows(Random(1), 12, 12)]
    mazes = {"visible": "\n".join(walls).replace("0", "."), "hidden": "\n".join(walls).replace("00", "~.")}
    for name, maze in mazes.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "suite.yaml").write_text(f"hidden: {name == 'hidden'}")
        (tmp_path / name / "a.yaml").write_text(json.dumps({"maze": maze, "expected": {"distance": "unreachable"}}))
    (tmp_path / "suite.yaml").write_text("costs: {'~': 5}")
    with open_cases([str(tmp_path)]) as cases:
        reject_hidden_provided_files({"data": mazes["visible"].encode()}, cases)
        with pytest.raises(grader.GraderError, match="belongs to a hidden case"):
            reject_hidden_provided_files({"data": mazes["hidden"].encode()}, cases)
