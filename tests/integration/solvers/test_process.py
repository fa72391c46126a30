"""The options of a solver's process."""

import os
from contextlib import closing

import pytest

from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.errors import GraderError
from grader.mazes.maze import Maze
from grader.mazes.rules import Rules
from grader.solvers.process import SolverProcess
from grader.solvers.solver import Solver

PROBLEM = Problem.from_case(Case(Maze([[0, 0]]), (0, 0), ((0, 1),), None), Rules())


@pytest.mark.parametrize("calibrate", [False, True])
def test_call_result_has_calibration_time_only_with_calibrate(calibrate):
    with closing(SolverProcess(Solver.from_reference(lambda *_: "R"), calibrate=calibrate)) as process:
        assert (process.call(PROBLEM, time_limit=5).calibration_seconds > 0) == calibrate


def test_background_import_raises_its_error_in_wait_for_import(tmp_path):
    process = SolverProcess(Solver("missing.py:solve", directory=str(tmp_path)), import_in_background=True)
    with pytest.raises(GraderError, match=r"cannot import the solver missing\.py:solve"):
        process.wait_for_import()
    assert not os.path.exists(process.output_path)
