"""Generation, transformation and shrinking of mazes under costs and move sets."""

from hashlib import sha256
from random import Random
from types import SimpleNamespace

import pytest

from grader.answers.problem import Problem
from grader.answers.verdict import Verdict
from grader.authoring.generate import GenerationOptions, SuiteGenerator
from grader.cases.model import Case
from grader.cases.writer import format_case
from grader.generation import transforms
from grader.generation.generator import ProblemGenerator
from grader.generation.shrinking import FailingProblem, FailureSearch, SearchBudget
from grader.mazes.costs import CellCosts
from grader.mazes.maze import Maze
from grader.mazes.parsing.legend import OPEN, WALL
from grader.mazes.rules import Rules
from grader.protocols.constraints import Constraints
from grader.suites.discovery import resolve_suite

WEIGHTED_CASE = Case(Maze.parse("001\n000").with_costs(CellCosts.from_values([2, 300, 0, 4, 5, 6])), (0, 0), ((1, 2),))


def collect_open_costs(problems):
    return {
        cost
        for problem in problems
        for cell, cost in zip(problem.maze.cells, problem.maze.costs.values, strict=True)
        if cell == OPEN
    }


def generate_problems(rules, **constraints):
    return list(ProblemGenerator(Constraints(**constraints), rules).generate_candidates(Random(1), 60))


def test_pad_case_moves_costs_with_cells():
    padded_case = transforms.pad_case(WEIGHTED_CASE, 3, 5, top=1, left=1)
    assert padded_case.maze.list_cost_rows() == [[0] * 5, [0, 2, 300, 0, 0], [0, 4, 5, 6, 0]]


def test_select_rows_and_columns_moves_costs_with_cells():
    case = transforms.select_rows_and_columns(WEIGHTED_CASE, [1, 1, 0], range(3)[::-1])
    assert case.maze.list_cost_rows() == [[6, 5, 4], [6, 5, 4], [0, 300, 2]]


def test_replace_cells_changes_only_costs_of_changed_cells():
    opened_maze = transforms.replace_cells(WEIGHTED_CASE.maze, [(0, 1), (0, 2)], OPEN)
    assert transforms.replace_cells(opened_maze, [(1, 0)], WALL).list_cost_rows() == [[2, 300, 1], [0, 5, 6]]


@pytest.mark.parametrize(
    ("moves", "expected_starts"),
    [
        ("knight", {(0, 0), (0, 2), (1, 0), (1, 2)}),
        (((1, 0, 1), (0, 1, 1), (0, -1, 1)), {(0, 0), (0, 2)}),
        (((1, 0, 1), (-1, 0, 1), (0, 1, 1), (0, -1, 2)), {(0, 0), (1, 0)}),
    ],
)
def test_mirror_randomly_flips_only_symmetric_directions(moves, expected_starts):
    move_set, random = Rules(moves=moves).move_set, Random(1)
    assert {transforms.mirror_randomly(WEIGHTED_CASE, move_set, random).start for _ in range(40)} == expected_starts


@pytest.mark.parametrize(
    ("cost_rule", "constraints", "expected_costs"),
    [
        ("numbers", {"costs": (3, 6), "border": True, "rows": (6, 9), "fixed_goal": True}, {3, 4, 5, 6}),
        ("numbers", {"costs": (0, 2)}, {0, 1, 2}),
        ((("~", 5),), {}, {1, 5}),
        (((".", 2), ("~", 5)), {"excluded_costs": (1,)}, {2, 5}),
    ],
)
def test_generator_uses_every_allowed_cost(cost_rule, constraints, expected_costs):
    assert collect_open_costs(generate_problems(Rules(costs=cost_rule), **constraints)) == expected_costs


@pytest.mark.parametrize(
    "constraints",
    [{"walls": False}, {"has_start_marker": True, "has_goal_marker": True}, {"costs": (2, 9), "rows": (9, 70)}],
)
def test_generator_adapts_costs_instead_of_rejecting_problems(constraints):
    rules = Rules(costs="numbers")
    assert len(generate_problems(rules, **constraints)) >= 0.9 * len(generate_problems(rules))


def test_generator_skips_problem_whose_distance_overflows():
    problems = generate_problems(Rules(moves=8, diagonal_cost="sqrt2", costs=(("~", 6 * 10**8),)))
    assert 6 * 10**8 < max(problem.solution.distance for problem in problems if problem.solution) <= 10**9


@pytest.mark.parametrize("moves", ["knight", ((-1, 0, 1), (0, -1, 1)), ((1, 1, 1), (1, -1, 1))])
def test_generate_from_family_has_long_path_without_straight_moves(moves):
    problem = ProblemGenerator(Constraints(), Rules(moves=moves)).generate_from_family("open", 40, 40, Random(1))
    assert problem.solution.move_count >= 20


def test_shrink_keeps_only_the_cost_that_causes_the_failure():
    def grade(problem):
        has_failure = 300 in problem.maze.costs.values and len(problem.maze.cells) == 6
        return SimpleNamespace(verdict=Verdict.WA if has_failure else Verdict.AC)

    generator = ProblemGenerator(Constraints(), Rules(costs="numbers"))
    problem = Problem.from_case(WEIGHTED_CASE, generator.rules)
    failure = FailureSearch(grade, generator).shrink(FailingProblem(problem, grade(problem)), SearchBudget())
    assert failure.problem.maze.list_cost_rows() == [[1, 300, 1], [1, 1, 1]]


def test_shrink_terminates_when_marker_cost_differs_from_base_cost():
    constraints = Constraints(rows=(2, 2), cols=(3, 3), costs=(2, 400), has_start_marker=True)
    generator, result = ProblemGenerator(constraints, Rules(costs="numbers")), SimpleNamespace(verdict=Verdict.WA)
    budget = SearchBudget(timeout_seconds=20)
    failure = FailingProblem(generator.validate_case(WEIGHTED_CASE), result)
    failure = FailureSearch(lambda problem: result, generator).shrink(failure, budget)
    assert failure.problem.maze.list_cost_rows() == [[1, 2, 2], [2, 2, 2]] and not budget.is_exhausted


@pytest.mark.parametrize(
    ("preset", "expected_digest"),
    [("default", "9d47cd9748f93b5d"), ("leetcode-1091", "4248193cf091a5ff"), ("leetcode-1926", "6fe42682ca46def1")],
)
def test_seed_generates_the_released_suite_without_costs(preset, expected_digest):
    options = GenerationOptions(seed=5, max_size=40, random_case_count=5)
    groups = SuiteGenerator(resolve_suite(preset), options).generate_groups()
    text = "".join(name + format_case(case.to_case()) for cases in groups.values() for name, case in cases.items())
    assert sha256(text.encode()).hexdigest()[:16] == expected_digest
