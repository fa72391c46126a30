"""Cost arguments of `solve` that would otherwise be misread."""

import numpy
import pytest

import grader


def test_solve_rejects_diagonal_cost_that_rounds_to_zero():
    with pytest.raises(grader.GraderError, match=r"`diagonal_cost` .* too small"):
        grader.solve([[0, 0], [0, 0]], moves=8, diagonal_cost=1e-7)


def test_solve_rejects_cost_rows_that_are_dicts():
    with pytest.raises(grader.GraderError, match="`costs` must have the size of the maze"):
        grader.solve([[0, 0]], costs=[{0: 5, 1: 7}])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("step", [0.5, 0.001, 1 / 3, 123456.789])
def test_distances_of_fractional_array_equal_those_of_its_list(dtype, step):
    costs = (numpy.random.default_rng(1).integers(20, 900, (6, 7)) * step).astype(dtype)
    maze = grader.Maze(numpy.eye(6, 7, 1, dtype=int))
    costs[0, 1] = numpy.inf  # a wall
    assert grader.distances(maze, costs=costs) == grader.distances(maze, costs=costs.tolist())


@pytest.mark.parametrize("convert", [list, numpy.array])
@pytest.mark.parametrize(
    ("value", "message"),
    [(-0.5, "must be a number"), (float("nan"), "must be a number"), (2e12, "must be a number"), (1e-8, "too small")],
)
def test_solve_rejects_invalid_fractional_cost(convert, value, message):
    with pytest.raises(grader.GraderError, match=message):
        grader.solve([[0, 0]], costs=convert([[1.5, value]]))
