"""Suites with costs through `judge`, `handout`, `export`, `import` and the bundled validators."""

import subprocess

import pytest
from helpers.function_programs import JudgedFunctions
from helpers.suites import load_problems

PAINTED = 'protocol: {extends: default, output: "{painted}", symbols: {open: ".", wall: "#", path: o}}\n'
# By name: the suite file, a maze, a suboptimal output, and sentences of the statement.
SUITES = {
    "numbers": (
        "costs: numbers\ncount_start_cost: true",
        "0 12 3/2 1 1/# 1 1",
        "17 RRDD",
        [
            "plus the cost of the start cell",
            "the cost of each open cell as a number, `-1` for a wall",
            "costs from 0 to 99",
        ],
    ),
    "source": ("costs: numbers\ncost_cell: source", "4 12 3/2 1 9", "17 RDR", ["as much as the cell that it leaves"]),
    "symbols": (
        'costs: {"~": 2.5, "^": 0.000001}\nmoves: [[0, 1], [1, 0, 2], [-1, -2, sqrt2]]',
        ".~~/..^",
        "5.000002 0 0 0 1 0 2 1 2",
        ["`~` for an open cell that costs 2.5", "the square root of 2 for 1 up and 2 left", "error of up to 0.0001"],
    ),
    "octile": (
        "protocol: octile",
        "..../#...",
        "4 0 0 0 3 1 3",
        ["only if neither of the two cells", "run may be omitted", "has 3 moves and costs 3.41421356"],
    ),
    "eight_moves": ("moves: 8", ".../...", "3 0 0 0 1 0 2 1 2", ["may pass diagonally between two walls"]),
    "knight": ("moves: knight", "..../..../....", "5 0 0 2 1 0 2 1 0 0 2 2 3", ["like a knight", "jump over walls"]),
    "painted": (PAINTED + 'costs: {"~": 5}', ".~./...", "ooo\n..o", ["o~.\nooo"]),
}


@pytest.fixture(params=SUITES)
def suite_name(request, workspace):
    suite, maze, *_ = SUITES[request.param]
    workspace.write("cases/suite.yaml", suite)
    workspace.write("cases/a.yaml", "maze: |\n  " + maze.replace("/", "\n  "))
    return request.param


def list_problems(directory):
    return list(load_problems(directory).values())


def test_handout_states_and_preserves_rules(workspace, suite_name):
    workspace.run("handout", "cases", "handout", status=0)
    statement = " ".join(workspace.read("handout/README.md").split())
    assert [text for text in SUITES[suite_name][3] if " ".join(text.split()) not in statement] == []
    assert list_problems(workspace.path / "handout") == list_problems(workspace.path / "cases")


def test_export_and_import_preserve_problems_below_suite_with_other_rules(workspace, suite_name):
    workspace.write("other/suite.yaml", "costs: {x: 3}\nmoves: 8\ndiagonal_cost: 2\nwaypoints: true")
    workspace.run("export", "cases", "pairs", status=0)
    workspace.run("import", "pairs", "other/imported", "--protocol", "pairs/.suite.yaml", status=0)
    assert list_problems(workspace.path / "other/imported") == list_problems(workspace.path / "cases")


@pytest.mark.needs("pypy3")
@pytest.mark.parametrize("suite_name", ["numbers", "source", "symbols", "octile", "painted"], indirect=True)
def test_bundled_validators_reject_only_suboptimal_answer_under_pypy(workspace, suite_name):
    workspace.run("export", "cases", "package", "--format", "icpc", status=0)
    (input_path,) = workspace.path.glob("package/data/**/*.in")
    (output_validator,) = workspace.path.glob("package/output_validator*/**/*.py")

    def run_validator(script, stdin):
        command = ["pypy3", "-I", "-S", script, input_path, "answer", workspace.path]
        return subprocess.run(command, input=stdin, text=True, timeout=60).returncode

    assert run_validator(workspace.path / "package/input_validators/maze_input.py", input_path.read_text()) == 42
    assert run_validator(output_validator, input_path.with_suffix(".ans").read_text()) == 42
    assert run_validator(output_validator, SUITES[suite_name][2]) == 43
    assert "[not-shortest]" in workspace.read("judgemessage.txt")


# With one row, the only path enters each later cell with a move that costs 1.5.
FUNCTION_SUITE = """
    costs: numbers
    moves: [[0, 1, 1.5]]
    protocol:
      function: {name: solve, arguments: [maze], returns: distance, unreachable: -1}
"""
FUNCTIONS = {
    "sum.py": "def solve(maze): return -1 if -1 in maze[0] else 1.5 * sum(maze[0][1:])",
    "sum.js": "function solve([row]) { return row.includes(-1) ? -1 : 1.5 * row.slice(1).reduce((a, b) => a + b); }",
    "sum.cpp": """
        #include <vector>
        double solve(std::vector<std::vector<int>>& maze) {
            return maze[0][1] < 0 ? -1 : 1.5 * maze[0][1] + 1.5 * maze[0][2];
        }
    """,
    "Sum.java": """
        class Sum {
            static double solve(int[][] maze) { return maze[0][1] < 0 ? -1 : 1.5 * maze[0][1] + 1.5 * maze[0][2]; }
        }
    """,
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_gets_costs_and_returns_fractional_distance(tmp_path, name):
    mazes = {"small": "7 0 13", "large": "0 2147483647 2", "wall": "1 # 1"}
    cases = {f"{case}.yaml": f'maze: "{maze}"' for case, maze in mazes.items()}
    assert JudgedFunctions(tmp_path, FUNCTION_SUITE, cases, FUNCTIONS).list_failures(name) == []
