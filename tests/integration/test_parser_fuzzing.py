"""For any input, each parser must either return a result or raise GraderError."""

from random import Random

import pytest
from helpers.fuzzing import assert_parser_handles_mutations, generate_mutations
from helpers.workspace import ROOT

import grader
from grader.exchange.moving_ai import import_scenarios
from grader.generation.generator import ProblemGenerator
from grader.grading.testcases.maze import grade_output
from grader.languages.registry import build_language_table
from grader.mazes.rules import Rules
from grader.parallel.executor import LocalExecutor
from grader.protocols.config.parser import list_preset_names, load_preset
from grader.protocols.input_parser import parse_input
from grader.protocols.writer import format_expected_output, format_input
from grader.reports.formats.json_report import read_report
from grader.suites.settings import Suite, read_suite

SUITE_YAML = b"""order: DLRU
limits: {time: 2s, memory: 256MB}
points: 10
legend: {open: ".", wall: [x, "#"]}
languages: {c: {flags: [-O1], time_multiplier: 2}}
protocol:
  extends: default
  output: "Case {number}: {cells} {route}"
  unreachable: "no"
  batch: {size: 3, header: "{count}", footer: "0 0"}
  promises: {rows: 2..9, border: true}
"""


def test_maze_parser_raises_only_grader_error_for_mutated_text():
    samples = [b"S.#\n..G\n", b"{0, -1},\n{0, 0}", b"type octile\nheight 1\nwidth 2\nmap\n.@\n"]
    assert_parser_handles_mutations(
        lambda data: grader.solve(grader.Maze.parse(data.decode(errors="surrogateescape"))), samples
    )


def test_suite_parser_raises_only_grader_error_for_mutated_yaml(workspace):
    def load_and_exercise_suite(data):
        suite = read_suite(str(workspace.write("suite.yaml", data)), Suite(), ".")
        build_language_table(suite.language_settings)
        protocol = suite.protocol
        problems = [
            problem
            for _, problem in ProblemGenerator(
                load_preset("default").constraints, suite.rules
            ).generate_tie_break_cases()
        ][:2]
        grade_output(protocol, problems, format_expected_output(protocol, problems).encode())
        parse_input(protocol, format_input(protocol, problems))

    assert_parser_handles_mutations(load_and_exercise_suite, [SUITE_YAML])


@pytest.mark.parametrize("name", list_preset_names())
def test_preset_handles_mutated_inputs_and_outputs_without_crashing(name):
    protocol = load_preset(name)
    problems = [list(ProblemGenerator(protocol.constraints, Rules()).generate_candidates(Random(0), 20))[-1]]
    assert_parser_handles_mutations(
        lambda data: parse_input(protocol, data.decode(errors="replace")), [format_input(protocol, problems).encode()]
    )
    outputs = generate_mutations([format_expected_output(protocol, problems).encode()])
    assert {grade_output(protocol, problems, data).verdict for data in outputs} == {"AC", "WA"}


def test_scenario_importer_raises_only_grader_error_for_mutated_files(workspace):
    workspace.write("m.map", "type octile\nheight 1\nwidth 3\nmap\n...\n")
    scenario = b"version 1\n0\tm.map\t3\t1\t0\t0\t2\t0\t2.0\n"
    assert_parser_handles_mutations(
        lambda data: import_scenarios([str(workspace.write("m.scen", data))], Suite(), LocalExecutor(1)), [scenario]
    )


def test_report_reader_raises_only_grader_error_for_mutated_json(workspace):
    samples = [path.read_bytes() for path in sorted(ROOT.glob("tests/data/formats/*/report.json"))]
    assert_parser_handles_mutations(lambda data: read_report(str(workspace.write("report.json", data))), samples)
