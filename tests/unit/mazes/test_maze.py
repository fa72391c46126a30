"""Construction of a `Maze`."""

import pickle

import numpy as np
import pytest

from grader import GraderError, Maze


@pytest.mark.parametrize(
    "rows",
    [
        [[0, 1, 0], [0, 0, 0]],
        [[0, -1, 0], [0, 0, 0]],
        ((False, True, False), (0.0, 0, 0)),
        ["010", "..."],
        [["0", "#", "."], ["0", "0", "0"]],
        np.array([[0, 1, 0], [0, 0, 0]]),
        np.array([[0, 0], [-1, 0], [0, 0]], dtype=float).T,
        np.array([[0, 1, 0], [0, 0, 0]], dtype=bool),
        [np.array([0, 1, 0]), np.array([0, 0, 0])],
    ],
)
def test_maze_is_equal_for_all_supported_row_types(rows):
    assert Maze(rows) == Maze.parse("010\n000") == pickle.loads(pickle.dumps(Maze(rows)))


@pytest.mark.parametrize(
    "rows", [[], [[]], [[0], []], [[0, 0], [0]], [[2]], [0, 1], 5, [[None]], np.zeros(3), np.full((2, 2), 7)]
)
def test_maze_rejects_invalid_rows(rows):
    with pytest.raises(GraderError):
        Maze(rows)


def test_maze_rejects_attribute_assignment():
    with pytest.raises(AttributeError):
        Maze.parse("000\n000").rows = 1000


def test_maze_rejects_rows_over_cell_limit():
    with pytest.raises(GraderError, match="100,000,000"):
        Maze([[0] * 10_001] * 10_001)


def test_parse_treats_moving_ai_letters_as_terrain():
    maze = Maze.parse("type octile\r\nheight 2\r\nwidth 3\r\nmap\r\nGS@\r\n.TW\r\n")
    assert maze == Maze([[0, 0, 1], [0, 1, 1]])
