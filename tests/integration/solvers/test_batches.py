"""Solver calls that are sent to the solver's process in batches."""

import os
import time
from contextlib import closing

import pytest

from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.cases.model import Case
from grader.mazes.maze import Maze
from grader.mazes.rules import Rules
from grader.solvers.process import SolverProcess
from grader.solvers.solver import Solver

PROBLEM_COUNT = 40
SPECIAL_COLUMN = 20


def call_all(function, time_limit):
    """Return the results of `function` on a corridor in which problem N has its goal in column N."""
    maze = Maze([[0] * PROBLEM_COUNT])
    problems = [Problem.from_case(Case(maze, (0, 0), ((0, col),), None), Rules()) for col in range(PROBLEM_COUNT)]
    with closing(SolverProcess(Solver.from_reference(function))) as solver:
        return solver.call_all(problems, time_limit)


@pytest.mark.parametrize(
    ("misbehave", "reason"),
    [
        (lambda: os._exit(3), Reason.CRASHED),
        (lambda: time.sleep(60), Reason.TIMED_OUT),
        (lambda: 1 / 0, Reason.RAISED),
        (lambda: "L", Reason.LEAVES_MAZE),
    ],
)
def test_call_all_attributes_fault_and_output_to_one_call_of_a_batch(tmp_path, misbehave, reason):
    def solve(grid, start, goal):
        print(f"column {goal[1]}")
        with open(tmp_path / "calls.txt", "a") as file:
            print(goal[1], file=file)
        return misbehave() if goal[1] == SPECIAL_COLUMN else goal[1]

    results = call_all(solve, time_limit=0.3)
    assert {index: result.fault.reason for index, result in enumerate(results) if result.fault} == {
        SPECIAL_COLUMN: reason
    }
    assert results[SPECIAL_COLUMN].captured_output.startswith(f"column {SPECIAL_COLUMN}\n")
    assert list(map(int, (tmp_path / "calls.txt").read_text().split())) == list(range(PROBLEM_COUNT))


def test_call_all_applies_time_limit_to_each_call_instead_of_the_batch():
    def solve(grid, start, goal):
        time.sleep(0.15 * (goal[1] >= PROBLEM_COUNT - 6))
        return goal[1]

    assert [result.fault for result in call_all(solve, time_limit=0.3)] == [None] * PROBLEM_COUNT
