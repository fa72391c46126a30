"""Random costs of mazes that are large enough for the path through random bytes."""

from itertools import compress
from random import Random

import pytest

from grader.cases.model import Case
from grader.generation.cell_costs import CostGenerator
from grader.mazes.families import GENERATOR_BY_FAMILY
from grader.protocols.constraints import Constraints


@pytest.mark.parametrize("high_cost", [5, 500])
def test_assign_random_costs_gives_open_cells_each_allowed_cost_and_walls_zero(high_cost):
    random = Random(1)
    maze = GENERATOR_BY_FAMILY["random"](101, 120, random)
    generator = CostGenerator((("~", high_cost),), Constraints())
    values = generator.assign_random_costs(Case(maze, (0, 0), ((0, 0),)), random).maze.costs.values
    assert set(compress(values, maze.cells)) == {0}
    assert {value for value, is_wall in zip(values, maze.cells, strict=True) if not is_wall} == {1, high_cost}
