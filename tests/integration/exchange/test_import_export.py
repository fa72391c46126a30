import os
import re
import shlex
import subprocess

import pytest
from helpers.suites import load_problems
from helpers.workspace import OPEN_CASE

from grader.authoring.chunks import CHUNK_SIZE
from grader.protocols.config.parser import list_preset_names


@pytest.mark.parametrize("name", list_preset_names())
def test_export_import_round_trip_preserves_problems_for_each_preset(workspace, name):
    workspace.run("generate", "cases", "--protocol", name, "--max-size", 60, "--seed", 1, status=0)
    workspace.run("export", "cases", "pairs", status=0)
    workspace.run("import", "pairs", "imported", status=0)
    assert load_problems(workspace.path / "imported") == load_problems(workspace.path / "cases")


def test_export_import_round_trip_preserves_problems_for_custom_protocol(workspace):
    workspace.write(
        "custom.yaml",
        """
        order: URDL
        protocol:
          input: |
            {rows}
            {maze}
          output: "steps={distance} {route}"
          unreachable: "no way"
          symbols: {open: "*", wall: "@", start: s, goal: t}
          separator: ", "
          base: 1
          batch: {size: 4, footer: "0"}
          promises: {rows: 3..12}
    """,
    )
    workspace.run("generate", "cases", "--protocol", "custom.yaml", "--seed", 1, status=0)
    workspace.run("export", "cases", "pairs", "--ans", status=0)
    workspace.run("import", "pairs", "imported", "--protocol", "custom.yaml", status=0)
    assert set(load_problems(workspace.path / "imported").values()) == set(
        load_problems(workspace.path / "cases").values()
    )


def test_import_without_protocol_suggests_fitting_preset(workspace):
    workspace.write("tests/deep/1.in", b"2 2\r\n00\r\n00\r\n")
    workspace.write("tests/deep/1.ans", "2\nRD\n")
    assert "--protocol lanqiao" in workspace.run("import", "tests", "cases", status=2).stderr


def test_import_keeps_and_reports_a_wrong_published_answer(workspace):
    workspace.write("tests/deep/1.in", b"2 2\r\n00\r\n00\r\n")
    workspace.write("tests/deep/1.ans", "2\nRD\n")
    assert (
        "deep/1 [not-smallest]" in workspace.run("import", "tests", "cases", "--protocol", "lanqiao", status=1).stdout
    )
    workspace.run("check", status=1)


def test_import_uses_engine_distance_under_four_moves(workspace):
    workspace.write("m.map", "type octile\nheight 100\nwidth 100\nmap\n" + ("." * 100 + "\n") * 100)
    workspace.write("m.map.scen", "version 1\n0\tmaps/m.map\t100\t100\t0\t0\t70\t70\t98.9949\n")
    assert "are the engine's" in workspace.run("import", "m.map.scen", "cases", status=0).stdout
    assert "distance: 140" in workspace.read("cases/m.yaml")


def test_exported_judge_command_accepts_any_shortest_path(workspace):
    workspace.write("cases/suite.yaml", "protocol: cses")
    workspace.write("cases/a.yaml", OPEN_CASE)
    option = re.search("--judge-command .*", workspace.run("export", "cases", "test", status=0).stdout)[0]
    assert workspace.read("test/a.in") == "2 3\nA..\n..B\n"
    for output, status in (("YES 3 RRD", 0), ("YES 3 RRR", 1)):
        command = f"{shlex.split(option)[1]} test/a.in {workspace.write('actual', output)} test/a.out"
        assert subprocess.run(command, shell=True, cwd=workspace.path).returncode == status


INPUT_WITH_DIMENSIONS = 'input: "{rows} {cols}\\n{maze}"'


@pytest.mark.parametrize(
    "suite",
    [
        "moves: 8",
        "goals: several",
        "goals: border",
        "paths: valid",
        "protocol: {function: {name: f, arguments: [maze, start, goal], returns: route, unreachable: null}}",
        f"protocol: {{{INPUT_WITH_DIMENSIONS}, output: '{{painted}}', unreachable: none, symbols: {{open: ' ', wall: '#', path: '*', start: S, goal: F}}}}",
        "protocol: {extends: default, letters: {D: south, L: west, R: east, U: north}, extra_text: ignore}",
        "protocol: {extends: cses, input_file: m.txt, output_file: o.txt, arguments: [m.txt], final_newline: false}",
    ],
)
def test_export_import_round_trip_preserves_problems_for_each_rule_and_protocol_kind(workspace, suite):
    workspace.run(
        "generate",
        "cases",
        "--protocol",
        workspace.write("custom.yaml", suite),
        "--max-size",
        20,
        "--seed",
        1,
        status=0,
    )
    workspace.run("export", "cases", "pairs", status=0)
    assert "Note" not in workspace.run("import", "pairs", "imported", status=0).stdout
    assert load_problems(workspace.path / "imported") == load_problems(workspace.path / "cases")


def test_export_and_import_warn_when_case_violates_preset_constraints(workspace):
    workspace.write("cases/suite.yaml", "protocol: lanqiao-2019")
    workspace.write("cases/a.yaml", OPEN_CASE)
    assert "Note: a is outside the problem's statement" in workspace.run("export", "cases", "pairs", status=0).stdout
    assert "Note: a is outside the problem's statement" in workspace.run("import", "pairs", "imported", status=0).stdout


@pytest.fixture
def many_cases_workspace(workspace):
    """A workspace with three chunks of cases, so that several workers are used."""
    for number in range(3 * CHUNK_SIZE):
        workspace.write(f"cases/{number % 2}/{number:03}.yaml", f"maze: |\n  {'0' * (number + 1)}\n")
    return workspace


@pytest.mark.parametrize(
    ("protocol", "pair_count"), [("default", 600), ("{extends: default, batch: {size: 7, header: '{count}'}}", 86)]
)
def test_parallel_export_and_import_keep_all_cases_and_whole_batches(many_cases_workspace, protocol, pair_count):
    many_cases_workspace.write("cases/suite.yaml", f"protocol: {protocol}")
    assert (
        f"600 cases as {pair_count} pairs"
        in many_cases_workspace.run("export", "cases", "pairs", "-j", 2, status=0).stdout
    )
    many_cases_workspace.run("import", "pairs", "imported", "-j", 2, status=0)
    assert list(load_problems(many_cases_workspace.path / "imported").values()) == list(
        load_problems(many_cases_workspace.path / "cases").values()
    )


def test_parallel_export_reports_all_invalid_cases_and_writes_nothing(many_cases_workspace):
    for name in ("0/000", "1/599"):
        many_cases_workspace.write(f"cases/{name}.yaml", OPEN_CASE.replace("DRR", "RRD"))
    message = many_cases_workspace.run("export", "cases", "pairs", "-j", 2, status=2).stderr
    assert "0/000.yaml" in message and "1/599.yaml" in message
    assert not (many_cases_workspace.path / "pairs").exists()


@pytest.mark.parametrize(
    ("command", "existing_path"),
    [(("export", "cases", "out"), "out/a.in"), (("import", "pairs", "out"), "out/suite.yaml")],
)
def test_force_does_not_overwrite_user_files(workspace, command, existing_path):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.run("export", "cases", "pairs", status=0)
    workspace.write(existing_path, "# user file")
    assert existing_path in workspace.run(*command, "--force", status=2).stderr
    assert os.listdir(workspace.path / "out") == [os.path.basename(existing_path)]
    assert workspace.read(existing_path) == "# user file"


@pytest.mark.parametrize("source", [".", "input", "input/input1.txt"])
def test_import_finds_outputs_in_sibling_directory(workspace, source):
    workspace.write("tests/input/input1.txt", "2 2\n00\n00\n")
    workspace.write("tests/output/output1.txt", "2\nDR\n")
    workspace.run("import", f"tests/{source}", "cases", "--protocol", "lanqiao", status=0)
    assert "path: DR" in workspace.read("cases/input1.yaml")


def write_scenario(workspace, rows, goal, length, map_type="octile"):
    workspace.write("m.map", f"type {map_type}\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows))
    workspace.write("m.scen", f"version 1.0\n0 m.map {len(rows[0])} {len(rows)} 0 0 {goal} {length}\n")


@pytest.mark.parametrize(("length", "status"), [("11.31", 0), ("11.3137", 0), ("11.32", 1), ("11.3138", 1), ("11", 1)])
def test_scenario_import_tolerates_only_rounding_error_in_length(workspace, length, status):
    write_scenario(workspace, ["." * 9] * 9, "8 8", length)
    workspace.run("import", "m.scen", "cases", status=status)


def test_scenario_import_accepts_length_when_map_type_allows_corner_cutting(workspace):
    write_scenario(workspace, ["..", "@."], "1 1", "1.41", map_type="octile-corner")
    workspace.run("import", "m.scen", "cases", status=0)
    assert "distance: 2" in workspace.read("cases/m.yaml")


@pytest.mark.parametrize(("length", "expected_distance"), [("1.41421", "1.41421"), ("1.41", "1.41421356")])
def test_scenario_import_under_octile_keeps_length_unless_too_coarse(workspace, length, expected_distance):
    write_scenario(workspace, ["..", ".."], "1 1", length)
    workspace.run("import", "m.scen", "cases", "--protocol", "octile", status=0)
    assert f"{{distance: {expected_distance}}}" in workspace.read("cases/m.yaml")
    workspace.run("check", status=0)


def test_scenario_import_computes_distances_with_suite_rules(workspace):
    write_scenario(workspace, ["..", "@."], "1 1", "2")
    workspace.run("import", "m.scen", "cases", "--protocol", workspace.write("eight.yaml", "moves: 8"), status=0)
    assert "distance: 1" in workspace.read("cases/m.yaml")
