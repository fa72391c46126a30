"""Tests of feedback, and of commands other than `judge`, on a function problem."""

import time
from contextlib import nullcontext
from textwrap import dedent

import pytest
from helpers.function_programs import SEARCH
from helpers.workspace import Workspace

from grader.drivers.injection import add_driver
from grader.errors import SubmissionError
from grader.languages.base import Source
from grader.languages.registry import LANGUAGES
from grader.protocols.config.parser import load_preset

SUITE = "protocol: {function: {name: solve, arguments: [maze, start, goal], returns: distance, unreachable: -1}}\n"
CELL_COUNT_EXPRESSION = "len(search(lambda r, c: not maze[r][c], len(maze), len(maze[0]), start, goal))"
CORRECT_SOLUTION = f"{dedent(SEARCH['py'])}\ndef solve(maze, start, goal): return {CELL_COUNT_EXPRESSION} - 1\n"
CELL_COUNTING_SOLUTION = f"{dedent(SEARCH['py'])}\ndef solve(maze, start, goal): return {CELL_COUNT_EXPRESSION} or -1\n"


@pytest.fixture(scope="module")
def generated_workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("course"))
    workspace.write("problem.yaml", SUITE)
    workspace.write("submissions/correct.py", CORRECT_SOLUTION)
    workspace.write("submissions/counts_cells.py", CELL_COUNTING_SOLUTION)
    workspace.run(
        "generate", "cases", "--protocol", "problem.yaml", "--max-size", 20, "--count", 2, "--seed", 1, status=0
    )
    return workspace


def test_judge_scores_functions_and_gives_hint_on_generated_suite(generated_workspace):
    generated_workspace.run("judge", "submissions")
    scores = generated_workspace.read_scores()
    assert scores["correct.py"]["score"] == 100
    assert "cells" in scores["counts_cells.py"]["hints"][0]


def test_stress_prints_arguments_when_function_fails(generated_workspace):
    output = generated_workspace.run("stress", "submissions/counts_cells.py", status=1).stdout
    assert "maze = [\n" in output
    assert "goal = [" in output


def test_import_restores_exported_function_cases(generated_workspace):
    generated_workspace.run("export", "cases/samples", "pairs", status=0)
    generated_workspace.run("import", "pairs", "imported", status=0)
    generated_workspace.run(
        "judge", "submissions/correct.py", "--cases", "imported", "--report", "imported-report", status=0
    )


def test_export_rejects_function_problem_in_icpc_format(generated_workspace):
    assert "function" in generated_workspace.run("export", "cases", "package", "--format", "icpc", status=2).stderr


@pytest.mark.parametrize("name", ["leetcode-1091", "leetcode-1926"])
def test_audit_passes_generated_leetcode_suite(workspace, name):
    workspace.run("generate", "cases", "--protocol", name, "--count", 2, "--seed", 1, status=0)
    workspace.run("audit", "cases", status=0)


@pytest.mark.needs("pypy3")
def test_python_driver_accepts_correct_function_on_pypy(workspace):
    workspace.write("cases/suite.yaml", SUITE + "languages: {python: {tool: pypy3}}\n")
    assert workspace.judge_program("correct.py", CORRECT_SOLUTION)["verdict"] == "AC"


@pytest.mark.parametrize("language", ["python", "java", "cpp", "javascript"])
@pytest.mark.parametrize(
    "fragment",
    [
        "#define B {\nB ",
        "#define B '",
        "a",
        " ",
        "\n",
        "a::",
        "class a{",
        "/*",
        '"',
        "def ",
        "import ",
        "nearestExit(",
        "template<",
        "record a ",
    ],
)
def test_add_driver_takes_linear_time_on_repetitive_source(language, fragment):
    selected_language = next(candidate for candidate in LANGUAGES if candidate.name == language)
    name = f"a{selected_language.extensions[0]}"
    definition = "def nearestExit(): pass\n" if language == "python" else "int nearestExit() {}\n"
    start_time = time.process_time()
    add_driver(
        Source(selected_language, {name: (definition + fragment * 100_000 + "{").encode()}, (name,)),
        load_preset("leetcode-1926").function,
    )
    # A macro could complete a C++ definition, so any use of the name is left for the compiler to check.
    is_left_to_compiler = language == "cpp" and "nearestExit" in fragment
    with nullcontext() if is_left_to_compiler else pytest.raises(SubmissionError, match="no such function"):
        add_driver(
            Source(selected_language, {name: (fragment * 100_000).encode()}, (name,)),
            load_preset("leetcode-1926").function,
        )
    assert time.process_time() - start_time < 5
