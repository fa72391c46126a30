"""Parsing, inheritance and serialization of suite files."""

import pytest
from helpers.fuzzing import assert_parser_handles_mutations
from helpers.protocols import make_problem
from helpers.suites import load_case_directory
from helpers.workspace import OPEN_CASE, RECIPES_DIRECTORY

from grader import GraderError
from grader.authoring.suite_text import format_standalone_suite_file, format_suite_file
from grader.mazes.rules import GoalRule, PathRule, Rules
from grader.protocols.config.parser import list_preset_names
from grader.protocols.input_parser import parse_input
from grader.protocols.output_checker import judge_output
from grader.protocols.writer import format_expected_output, format_input
from grader.suites.discovery import discover_case_files, resolve_suite, resolve_suite_location
from grader.suites.settings import Suite, read_suite

RECIPES = sorted(RECIPES_DIRECTORY.glob("*/suite.yaml"))
COMPASS_PROTOCOL = "protocol: {extends: default, letters: {D: S, L: W, R: E, U: N}}\n"
PAINTED_PROTOCOL = "protocol:\n  extends: default\n  output: '{painted}'\n"


def parse_suite(workspace, text):
    return read_suite(str(workspace.write("suite.yaml", text)), Suite(), ".")


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("", Rules()),
        ("paths: valid", Rules(paths=PathRule.VALID)),
        ("moves: 8", Rules(paths=PathRule.ANY, moves=8)),
        ("goals: border", Rules(goals=GoalRule.BORDER)),
        ("protocol: dante", Rules(paths=PathRule.VALID)),
        ("protocol: {extends: dante}", Rules(paths=PathRule.VALID)),
        ("protocol: dante\npaths: any", Rules(paths=PathRule.ANY)),
        (COMPASS_PROTOCOL + "order: NESW", Rules(order="URDL")),
        (COMPASS_PROTOCOL + "order: [N, E, S, W]", Rules(order="URDL")),
        (COMPASS_PROTOCOL + "order: URDL", Rules(order="URDL")),
        ("order: HDBG\nprotocol: {extends: default, letters: {D: B, L: G, R: D, U: H}}", Rules(order="URDL")),
    ],
)
def test_read_suite_prefers_suite_rules_to_preset_rules(workspace, text, rules):
    suite = parse_suite(workspace, text)
    assert suite.rules == suite.protocol.rules == rules


@pytest.mark.parametrize(
    ("text", "compact_maze", "input_text", "output_text"),
    [
        ("moves: 8", "S./.G", "2 2\n0 0 1 1\n00\n00\n", "1\n(0, 0)\n(1, 1)\n"),
        ("goals: several", "G.SG", "1 4\n0 2\nG00G\n", "1\nR\n"),
        ("goals: border", "###/#S./###", "3 3\n1 1\n111\n100\n111\n", "1\nR\n"),
    ],
)
def test_default_protocol_format_follows_suite_rules(workspace, text, compact_maze, input_text, output_text):
    suite = parse_suite(workspace, text)
    problem = make_problem(compact_maze, suite.rules)
    assert (format_input(suite.protocol, [problem]), format_expected_output(suite.protocol, [problem])) == (
        input_text,
        output_text,
    )
    assert parse_input(suite.protocol, input_text)[0].goals == problem.to_case().goals


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ("protocol: cses\nmoves: 8", 2, "use {route}"),
        ("protocol: atcoder\npaths: valid", 2, "`paths: any`"),
        ("protocol: default\ngoals: several", 2, "give `symbols` a `goal`"),
        ("protocol: cses\ngoals: border", 2, "leave out"),
        ("goals: border\nprotocol: {extends: acwing, promises: {border: true}}", 1, "`border: false`"),
        (PAINTED_PROTOCOL, 3, 'path: "*"'),
        (PAINTED_PROTOCOL + "  symbols: {path: '1'}", 4, "two meanings"),
        (PAINTED_PROTOCOL + "  symbols: {path: '*', visited: '*'}", 4, "two meanings"),
        (PAINTED_PROTOCOL + "  symbols: {path: ' '}", 4, "only `open`"),
        ("protocol:\n  extends: dante\n  output: '{path} {painted}'", 3, "line of its own"),
        ('protocol:\n  extends: dante\n  output: "{path}\\n{painted}"', 3, "keep one"),
        ("protocol:\n  extends: dante\n  output_file: maze.txt", 3, "its own name"),
        ("protocol:\n  extends: default\n  input_file: ../maze.txt", 3, "no directory"),
        ("protocol:\n  extends: default\n  stdin: maze.txt", 3, "`input_file`"),
        ("protocol:\n  extends: default\n  letters: {D: S}", 3, "all four"),
        ("protocol:\n  extends: default\n  letters: {D: S, L: W, R: S, U: N}", 3, "rename one"),
        ("protocol:\n  extends: poj\n  batch: {size: 2}\n  extra_text: ignore", 4, "Case {number}"),
        ("protocol:\n  extends: poj\n  promises: {cols: 6, square: true}", 3, "`square: false`"),
        ("protocol:\n  extends: leetcode-1091\n  input_file: maze.txt", 3, "remove one"),
        (COMPASS_PROTOCOL + "order: NESX", 2, "S, W, E, N"),
        ("hidden: true\nprovided: missing", 2, "relative to this file"),
        ("provided: .", 1, "could read its cases"),
        ("languages:\n  go:\n    env: {A=B: c}", 3, "letters, digits"),
    ],
)
def test_read_suite_rejects_invalid_setting_with_line_and_remedy(workspace, text, line, remedy):
    with pytest.raises(GraderError) as raised:
        parse_suite(workspace, text)
    assert (raised.value.file, raised.value.line) == (str(workspace.path / "suite.yaml"), line)
    assert remedy in raised.value.message


def test_check_reports_line_of_rule_that_conflicts_with_inherited_protocol(workspace):
    workspace.write("cases/suite.yaml", "protocol: cses")
    workspace.write("cases/deep/suite.yaml", "points: 5\nmoves: 8")
    assert "cases/deep/suite.yaml:2: " in workspace.run("check", status=2).stderr


def test_language_settings_are_inherited_per_key(workspace):
    workspace.write("cases/suite.yaml", "languages: {C++: {flags: [-O0], readable: [lib], env: {AT: '{suite}/x'}}}")
    workspace.write("cases/deep/suite.yaml", "languages: {cpp: {flags: -O2 -g}}")
    (settings,) = resolve_suite_location(str(workspace.path / "cases/deep")).suite.language_settings
    directory = workspace.path / "cases"
    assert settings.name == "cpp"
    assert settings.get_overrides() == {
        "flags": ("-O2", "-g"),
        "readable": (f"{directory}/lib",),
        "env": (("AT", f"{directory}/x"),),
    }


def test_discovery_skips_yaml_in_provided_directory(workspace):
    workspace.write("cases/suite.yaml", "provided: starter")
    workspace.write("cases/starter/settings.yaml", "colour: blue")
    workspace.write("cases/open.yaml", OPEN_CASE)
    assert [file.id for file in discover_case_files([str(workspace.path / "cases")])] == ["open"]


def test_load_suite_cases_rereads_edited_maze_file(workspace):
    workspace.write("cases/a.yaml", "maze_file: maze.txt")
    distances = []
    for maze in ("000", "0000"):
        workspace.write("cases/maze.txt", maze)
        distances.append(load_case_directory(workspace.path / "cases")[0].problem.solution.distance)
    assert distances == [2, 3]


@pytest.mark.parametrize("source", [*list_preset_names(), *map(str, RECIPES)], ids=lambda source: source[-30:])
def test_format_suite_file_round_trips_presets_and_recipes(workspace, source):
    suite = resolve_suite(source)
    reloaded_suite = parse_suite(workspace, format_suite_file(suite, str(workspace.path)))
    assert (reloaded_suite.protocol, reloaded_suite.provided_directory) == (suite.protocol, suite.provided_directory)
    assert reloaded_suite.language_settings == suite.language_settings


def test_format_suite_file_keeps_lenient_constraints_of_extended_preset(workspace):
    suite = parse_suite(workspace, "protocol: {extends: lanqiao, input_file: maze.in}\ncounterexamples: false")
    reloaded_suite = parse_suite(workspace, format_suite_file(suite))
    assert (
        reloaded_suite.protocol,
        reloaded_suite.protocol.lenient,
        reloaded_suite.is_counterexample_search_enabled,
    ) == (
        suite.protocol,
        ("reachable", "distance"),
        False,
    )


def test_standalone_suite_file_overrides_inherited_rules(workspace):
    workspace.write("suite.yaml", "moves: 8\ngoals: border")
    workspace.write("new/suite.yaml", format_standalone_suite_file(resolve_suite("cses"), str(workspace.path / "new")))
    assert resolve_suite_location(str(workspace.path / "new")).suite.rules == Rules(paths=PathRule.ANY)


def test_read_suite_accepts_mutated_recipe_or_raises_grader_error(workspace):
    workspace.write("starter/main.py", "")

    def parse_and_use_suite(data):
        suite = parse_suite(workspace, data)
        problems = [make_problem("S.#/..G", suite.rules)]
        judge_output(suite.protocol, problems, format_expected_output(suite.protocol, problems).encode() + b" x")
        parse_input(suite.protocol, format_input(suite.protocol, problems))

    assert_parser_handles_mutations(parse_and_use_suite, [recipe.read_bytes() for recipe in RECIPES])
