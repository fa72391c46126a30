"""`cost_cell: source`, against a Bellman-Ford search."""

from itertools import pairwise, product
from random import Random

import pytest

import grader
from grader.answers.checker import check_answer
from grader.answers.problem import Problem
from grader.cases.model import Answer, Case
from grader.mazes.costs import NUMBERS
from grader.mazes.move_sets import CornerRule
from grader.mazes.rules import CostCell, GoalRule, PathRule, Rules
from grader.mazes.search.arguments import parse_cell_costs

OFFSETS = [offset for offset in product(range(-1, 3), repeat=2) if offset != (0, 0)]


def make_problem(costs, start, goals, **rules):
    """Return a problem whose cells have `costs`. None is a wall."""
    maze = grader.Maze([[int(cost is None) for cost in row] for row in costs])
    suite_rules = Rules(paths=PathRule.ANY, goals=GoalRule.SEVERAL, costs=NUMBERS, cost_cell=CostCell.SOURCE, **rules)
    return Problem.from_case(Case(maze.with_costs(parse_cell_costs(maze, costs)), start, goals), suite_rules)


@pytest.mark.parametrize("seed", range(4))
def test_engine_finds_least_cost_of_cells_that_are_left(seed):
    random = Random(seed)
    for _ in range(100):
        costs = [random.choices([None, 0, 1, 2, 9], k=5) for _ in range(4)]
        cells = [(row, col) for row, col in product(range(4), range(5)) if costs[row][col] is not None]
        moves = tuple((*offset, random.choice([1, 1, 3])) for offset in random.sample(OFFSETS, 6))
        edges = {
            ((row, col), (row + down, col + right)): move_cost * costs[row][col]
            for (row, col), (down, right, move_cost) in product(cells, moves)
            if (row + down, col + right) in cells
            and (abs(down * right) != 1 or {(row + down, col), (row, col + right)} <= set(cells))
        }
        start, *goals = random.choices(cells, k=random.choice([2, 4]))
        distances = {start: 0}
        for _, ((cell, target), cost) in product(cells, edges.items()):
            if cell in distances:
                distances[target] = min(distances.get(target, 999), distances[cell] + cost)

        problem = make_problem(costs, start, tuple(goals), moves=moves, corner_cutting=CornerRule.NEVER)

        solution = problem.solution
        assert problem.compute_distance_map() == [
            [distances.get((row, col), -1) for col in range(5)] for row in range(4)
        ]
        assert (solution and solution.distance) == min(map(distances.get, distances.keys() & goals), default=None)
        if solution:
            assert solution.route[-1] in goals
            assert sum(map(edges.get, pairwise(solution.route))) == solution.distance
            assert problem.graph.compute_path_cost(solution.path) == solution.distance


def test_checker_reports_first_suboptimal_move_under_source_costs():
    problem = make_problem([[4, 1, 9], [7, 1, 2]], (0, 0), ((1, 2),))
    fault = check_answer(problem, Answer(path="RRD"))
    assert "costs 14, but the optimal cost is 6; move 2 (R)" in fault.message
