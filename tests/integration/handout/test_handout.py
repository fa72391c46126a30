"""`grader handout`: the files that it writes, and the hidden data that it must omit."""

import os

import pytest
from helpers.suites import load_case_directory
from helpers.toolchains import require_toolchain
from helpers.workspace import ACCEPTED_SUBMISSIONS

from grader.handout.builder import build_handout
from grader.handout.languages import make_settings_portable
from grader.protocols.config.parser import list_preset_names
from grader.protocols.input_parser import parse_input
from grader.protocols.output_checker import judge_output
from grader.suites.language_settings import LanguageSettings

SAMPLE_CASE = "maze: |\n  000\n  010\n  000\n"
SECRET_CASE = "description: made with seed 8675309\nmaze: |\n  0100010\n  0001000\n"


def write_suite(workspace, settings="", secret_settings=""):
    workspace.write("suite/suite.yaml", f"# seed 8675309\ndescription: seed 8675309\n{settings}")
    workspace.write("suite/samples/ring.yaml", f"description: seed 8675309\n{SAMPLE_CASE}")
    workspace.write("suite/secret/suite.yaml", f"hidden: true\npoints: 40\nscoring: all\n{secret_settings}")
    workspace.write("suite/secret/slalom.yaml", SECRET_CASE)


def run_handout(workspace):
    workspace.run("handout", "suite", "out", status=0)
    directory = workspace.path / "out"
    return {str(file.relative_to(directory)): file.read_text() for file in directory.rglob("*") if file.is_file()}


def build_statement(workspace, settings, secret_settings=""):
    write_suite(workspace, settings, secret_settings)
    return build_handout(str(workspace.path / "suite"), str(workspace.path / "out")).files["README.md"]


@pytest.mark.parametrize("preset", list_preset_names())
def test_handout_samples_match_original_cases_for_each_preset(workspace, preset):
    workspace.run("generate", "suite", "--protocol", preset, "--seed", 1, "--max-size", 50, "--count", 1, status=0)
    files = run_handout(workspace)
    originals = load_case_directory(workspace.path / "suite" / "samples")
    copies = load_case_directory(workspace.path / "out")
    assert [case.problem for case in copies] == [case.problem for case in originals]
    protocol, problem = copies[0].suite.protocol, copies[0].problem
    assert parse_input(protocol, files["samples/1.in"])[0].maze.cells == problem.maze.cells
    assert judge_output(originals[0].suite.protocol, [problem], files["samples/1.ans"].encode()) is None
    assert files["samples/1.in"].rstrip("\n") in files["README.md"]


def test_handout_works_as_suite_for_judge_and_stress(workspace):
    write_suite(workspace, "protocol: {extends: default, unreachable: '-1', promises: {rows: 1..8}}")
    run_handout(workspace)
    workspace.run("judge", ACCEPTED_SUBMISSIONS / "bfs.py", "--cases", "out", status=0)
    assert workspace.read_scores()["bfs.py"]["score"] == 100
    workspace.run("stress", ACCEPTED_SUBMISSIONS / "bfs.py", "--cases", "out", "--seconds", 1, status=0)


def test_handout_omits_hidden_cases_seeds_and_local_paths(workspace):
    workspace.write("suite/library/extra.h", "")
    workspace.write("starter/given.h", "// given\n")
    languages = "languages: {cpp: {flags: [-O1, -I, '{suite}/library'], readable: [library]}}"
    write_suite(workspace, f"provided: ../starter\n{languages}")
    files = run_handout(workspace)
    assert files["provided/given.h"] == "// given\n"
    assert "-O1" in files["suite.yaml"]
    names_and_contents = "".join(files) + "".join(files.values())
    assert [
        secret
        for secret in ("8675309", "slalom", "0100010", "library", str(workspace.path))
        if secret in names_and_contents
    ] == []
    assert load_case_directory(workspace.path / "out")[0].suite.provided_directory == str(
        workspace.path / "out" / "provided"
    )


@pytest.mark.parametrize(
    ("settings", "expected_settings"),
    [
        ({"flags": ("-I/course/given/include", "-L/opt/x", "-g")}, {"flags": ("-I{suite}/provided/include", "-g")}),
        ({"run": ("/home/ta/pypy/bin/pypy3", "./{main}")}, {"run": ("pypy3", "./{main}")}),
        ({"env": (("PATH", "/bin/:/home/ta"), ("MODE", "a/b"))}, {"env": (("MODE", "a/b"),)}),
        ({"build": ("sh", "-c", "make >/dev/null")}, {"build": ("sh", "-c", "make >/dev/null")}),
        ({"run": ("java", "-jar", "/opt/tool.jar")}, None),
    ],
)
def test_make_settings_portable_removes_local_paths(settings, expected_settings):
    expected = expected_settings and LanguageSettings("x", **expected_settings)
    assert make_settings_portable(LanguageSettings("x", **settings), "/course/given", "{suite}/provided") == expected


@pytest.mark.parametrize("file", ["solution.py", "Solution.java", "solution.cpp", "solution.js", "solution.ts"])
def test_starter_file_builds_and_is_called(workspace, file):
    require_toolchain(file)
    write_suite(workspace, "protocol: {function: {name: solve, arguments: [maze, start, rows, cols], returns: route}}")
    run_handout(workspace)
    workspace.run("judge", f"out/starter/{file}", "--cases", "out")
    (result,) = workspace.read_report()["results"]
    assert result["verdict"] == "RE"
    assert "write your solution here" in result["message"]


@pytest.mark.parametrize(
    ("settings", "expected_text"),
    [
        ("order: URDL", "in this order: up, right, down, left."),
        ("paths: valid", "It need not be a shortest one."),
        ("moves: 8", "may pass diagonally between two walls"),
        ("goals: several", "to the nearest goal"),
        ("goals: border", "the open cells of the border, other than the start"),
        ("limits: {time: 500ms, memory: 64MB}", "0.5 s of CPU time, 64 MB of memory"),
        ("languages: {python: {time_multiplier: 3}}", "In `python` the time is multiplied by 3."),
        ("", "`secret`: 40 points for 1 hidden case, only if all are passed."),
        ("", "The number of columns is from 1 to 10."),
        ("protocol: {extends: default, base: 1}", "both from 1."),
        ("protocol: {extends: default, letters: {D: south, L: W, R: E, U: N}}", "`south` for down"),
        ("protocol: {extends: default, batch: {size: 5, header: '{count}'}}", "`{count}` is the number of mazes"),
        ("protocol: {extends: default, input_file: a.in, output_file: a.out}", "Write this to the file `a.out`"),
        ("protocol: {extends: default, input_file: a.in, stdin: a.in}", "Standard input contains only this"),
        ("protocol: {extends: default, promises: {distance: 0..90}}", "A shortest path has from 0 to 90 moves."),
        ("protocol: {function: {name: [f, g], arguments: [maze], returns: path}}", "It may also be named `g`."),
        ("protocol: {extends: default, extra_text: ignore}", "Prompts and other text may surround"),
        ("protocol: {input: '{maze}', output: '{distances}'}", "Find how far each cell is from the start."),
        ("protocol: {input: '{maze}', output: '{painted}', symbols: {open: ' ', path: '*'}}", "a space for an open cell"),
        ("protocol: {function: {name: f, arguments: [maze], returns: path}}", "Java: `String f(int[][] maze)`"),
    ],
)  # fmt: skip
def test_statement_describes_each_setting(workspace, settings, expected_text):
    assert expected_text in build_statement(workspace, settings)


def test_statement_lists_group_constraints_and_limits_with_its_points(workspace):
    text = build_statement(workspace, "", "limits: {time: 9s}\nprotocol: {extends: default, promises: {rows: 2}}")
    assert "all are passed. The number of rows is 2. Here a run may use 9 s of CPU time" in text
    assert "- The number of rows is from 1 to 10." in text


def test_statement_omits_constraint_that_cases_violate(workspace):
    assert "The number of rows is 30" not in build_statement(workspace, "protocol: lanqiao-2019")


def test_statement_title_is_name_of_generated_suite(workspace):
    workspace.write("problem.yaml", "name: Lab 3")
    workspace.run("generate", "cases", "--protocol", "problem.yaml", "--max-size", 9, status=0)
    workspace.run("handout", "cases", "handout", status=0)
    assert workspace.read("handout/README.md").startswith("# Lab 3\n")


def test_statement_title_escapes_markdown(workspace):
    assert build_statement(workspace, "name: '<b>Lab</b> [3]'").startswith("# \\<b\\>Lab\\<\\/b\\> \\[3\\]\n")


def test_handout_force_does_not_overwrite_user_file(workspace):
    write_suite(workspace)
    workspace.write("out/README.md", "user data\n")
    assert "README.md" in workspace.run("handout", "suite", "out", "--force", status=2).stderr
    assert (os.listdir(workspace.path / "out"), workspace.read("out/README.md")) == (["README.md"], "user data\n")


def test_handout_force_removes_sample_that_became_hidden(workspace):
    write_suite(workspace)
    workspace.write("suite/extra/later.yaml", "maze: |\n  00\n")
    run_handout(workspace)
    workspace.write("suite/extra/suite.yaml", "hidden: true\n")
    workspace.run("handout", "suite", "out", "--force", status=0)
    assert list((workspace.path / "out").rglob("*later*")) == []


@pytest.mark.parametrize(
    ("settings", "secret_settings", "directory", "expected_text"),
    [
        ("hidden: true", "", "out", "every case is hidden"),
        ("", "paths: any", "out", "differ in protocol or rules"),
        ("", "", "suite/out", "inside a suite"),
    ],
)
def test_handout_rejects_invalid_suite_or_output_directory(
    workspace, settings, secret_settings, directory, expected_text
):
    write_suite(workspace, settings, secret_settings)
    assert expected_text in workspace.run("handout", "suite", directory, status=2).stderr
    assert not (workspace.path / directory).exists()


def test_handout_rejects_hidden_maze_in_provided_files(workspace):
    write_suite(workspace, "provided: ../starter")
    workspace.write("starter/maze.txt", "000\n")
    workspace.write("suite/secret/shared.yaml", "maze_file: ../../starter/maze.txt\n")
    assert "belongs to a hidden case" in workspace.run("handout", "suite", "out", status=2).stderr
