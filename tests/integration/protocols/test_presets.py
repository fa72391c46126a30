"""Each preset matches its problem's statement and accepts the output of programs written for it."""

from random import Random

import pytest
from helpers.protocols import get_failure_reason, make_problem
from helpers.suites import load_case_directory

from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.mazes.families import generate_corridor_maze
from grader.mazes.rules import Rules
from grader.protocols.config.parser import load_preset
from grader.suites.settings import Suite, read_suite

UNREACHABLE_CASE = "maze: '010'\nexpected: {distance: unreachable}\n"
SMALL_CASE = "maze: |\n  00\n  00\n"


def generate_problems(workspace, name):
    workspace.run("generate", "cases", "--protocol", name, "--seed", 1, "--max-size", 60, status=0)
    return [case.problem for case in load_case_directory(workspace.path / "cases")]


def test_generated_lanqiao_mazes_are_reachable(workspace):
    assert all(problem.solution for problem in generate_problems(workspace, "lanqiao"))


def test_lanqiao_accepts_program_that_stores_path_per_cell(workspace):
    source = """
        rows, cols = map(int, input().split())
        grid = [input() for _ in range(rows)]
        cells, paths = [(0, 0)], {(0, 0): ""}
        for row, col in cells:
            for move, row_offset, col_offset in ("D", 1, 0), ("L", 0, -1), ("R", 0, 1), ("U", -1, 0):
                y, x = cell = row + row_offset, col + col_offset
                if 0 <= y < rows and 0 <= x < cols and grid[y][x] == "0" and cell not in paths:
                    paths[cell] = paths[row, col] + move
                    cells.append(cell)
        print(len(paths[rows - 1, cols - 1]), paths[rows - 1, cols - 1])
    """
    workspace.run("generate", "cases", "--protocol", "lanqiao", "--seed", 1, "--count", 1, status=0)
    workspace.run("judge", workspace.write("paths.py", source), status=0)
    assert {"large/corridor", "large/perfect", "large/open"} <= workspace.read_verdicts().keys()


def test_generated_lanqiao_2019_mazes_are_30_by_50(workspace):
    assert {(problem.maze.rows, problem.maze.cols) for problem in generate_problems(workspace, "lanqiao-2019")} == {
        (30, 50)
    }


def test_long_lanqiao_path_violates_only_lenient_constraint():
    protocol, corridor_problem = (
        load_preset("lanqiao"),
        Problem.from_case(Case(generate_corridor_maze(81, 81, Random(0)), (0, 0), ((80, 80),)), Rules()),
    )
    assert "a distance of 0 to 1500" in protocol.constraints.find_violation(corridor_problem)
    assert protocol.required_constraints.find_violation(corridor_problem) is None


def test_poj_preset_requires_unique_shortest_path():
    constraints = load_preset("poj").constraints
    assert "only one shortest path" in constraints.find_violation(make_problem("...../" * 5))
    assert constraints.find_violation(make_problem(".#.../.#.#./...../.###./...#.")) is None


@pytest.mark.parametrize(
    ("name", "case", "answer", "constraint"),
    [
        ("lanqiao", UNREACHABLE_CASE, "-1", "a goal that can be reached"),
        ("lanqiao-2019", SMALL_CASE, "DR", "30 rows"),
    ],
)
class TestCaseViolatingLenientConstraint:
    @pytest.fixture(autouse=True)
    def write_suite(self, workspace, name, case):
        workspace.write("cases/suite.yaml", f"protocol: {name}")
        workspace.write("cases/old.yaml", case)

    def test_is_judged_with_a_note(self, workspace, answer, constraint):
        workspace.write("answers.csv", f"contestant,answer\nana,{answer}\n")
        assert constraint in workspace.run("judge", "--answers", "answers.csv", status=0).stdout

    def test_is_exported_with_a_note(self, workspace, answer, constraint):
        assert constraint in workspace.run("export", "cases", "pairs", status=0).stdout
        assert workspace.read("pairs/old.out").split() == [answer]


@pytest.mark.parametrize(
    ("keys", "is_constrained"), [("unreachable: trapped", False), ("promises: {rows: 1..9}", True)]
)
def test_extended_preset_drops_lenient_constraints_only_for_different_problem(workspace, keys, is_constrained):
    path = workspace.write("suite.yaml", f"protocol: {{extends: lanqiao, {keys}}}")
    assert read_suite(str(path), Suite(), ".").protocol.constraints.reachable == is_constrained


@pytest.mark.parametrize(
    ("name", "maze_text", "output"),
    [
        ("lanqiao", "../#.", "2\r\nRD"),
        ("lanqiao", "../#.", "2 RD \n\n"),
        ("lanqiao", "../#.", "\ufeff2\nRD\n"),
        ("lanqiao", ".", "0\n\n"),
        ("lanqiao", ".", "0"),
        ("lanqiao-2019", "../#.", "RD"),
        ("cses", "S./.G", "YES\n2\nRD"),
        ("cses", "S./.G", "YES\r\n2\r\nDR\r\n"),
        ("cses", "S#G", "NO"),
        ("atcoder", "####/#SG#/####", "1\n"),
        ("baekjoon", "../..", "3 "),
        ("acwing", ".", "0"),
        ("acwing", "../..", "\n2\n"),
        ("poj", "../#.", "(0, 0)\n(0, 1)\n(1, 1)"),
        ("poj", "../#.", "(0, 0) \r\n(0, 1) \r\n(1, 1) \r\n\r\n"),
        ("poj", "../#.", "(0,0)\n(0,1)\n(1,1)\n"),
        ("dante", "../#.", "oo\nXo"),
        ("dante", "../#.", "oo\nXo\n"),
        ("dante", ".", "o"),
        ("dante", "#./..", "no solution found"),
        ("dante", "../.#", "no solution found\n"),
    ],
)
def test_preset_accepts_output_formats_of_accepted_programs(name, maze_text, output):
    assert get_failure_reason(load_preset(name), [make_problem(maze_text, load_preset(name).rules)], output) is None


@pytest.mark.parametrize(("maze", "verdict"), [("010", "AC"), ("000", "RE")])
def test_dante_accepts_exit_code_84_only_when_unreachable(workspace, maze, verdict):
    workspace.write("cases/suite.yaml", "protocol: dante")
    workspace.write("cases/one.yaml", f"maze: '{maze}'")
    assert (
        workspace.judge_program("solver.py", "print('no solution found')\nraise SystemExit(84)")["verdict"] == verdict
    )


def test_lanqiao_2019_accepts_input_file(workspace):
    workspace.write("cases/suite.yaml", "protocol: {extends: lanqiao-2019, input_file: maze.txt}")
    workspace.write("cases/one.yaml", SMALL_CASE)
    assert workspace.judge_program("a.py", "print('DR' * (open('maze.txt').read() == '00\\n00\\n'))")["verdict"] == "AC"
