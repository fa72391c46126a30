"""The keys `coordinates`, `origin` and `ignore_case`, {ignored}, yes-or-no answers, and a shared endpoint symbol."""

from random import Random

import pytest
from helpers.protocols import ANY_PATH_RULES, VALID_PATH_RULES, get_failure_reason, make_problem, parse_protocol_text

from grader.answers.maze_view import build_maze_view
from grader.diagnosis.matching import diagnose_wrong_output
from grader.errors import GraderError
from grader.generation.generator import ProblemGenerator
from grader.protocols.codec import create_codec
from grader.protocols.input_parser import parse_input
from grader.protocols.output_checker import judge_output
from grader.protocols.writer import format_expected_output, format_input
from grader.reports.diagrams.raster import render_text_diagram

PROBLEM = make_problem("S.#/#.#/#.G/###")
UNREACHABLE_PROBLEM = make_problem("S#G")
ROUTE_BY_KEYS = {
    "coordinates: [col, row]": "(0, 0) (1, 0) (1, 1) (1, 2) (2, 2)",
    "origin: bottom_left": "(3, 0) (3, 1) (2, 1) (1, 1) (1, 2)",
    "origin: bottom_left, coordinates: [col, row], base: 1": "(1, 4) (2, 4) (2, 3) (2, 2) (3, 2)",
}


def extend_default(keys, rules=ANY_PATH_RULES):
    return parse_protocol_text(f"{{extends: default, {keys}}}", rules)


def diagnose(protocol, problem, output):
    mismatch = judge_output(protocol, [problem], output.encode())
    return diagnose_wrong_output(protocol, [problem], output.encode(), mismatch)


@pytest.mark.parametrize(("keys", "route"), ROUTE_BY_KEYS.items())
def test_route_is_written_and_parsed_in_protocol_notation(keys, route):
    protocol = extend_default(f'output: "{{route}}", {keys}')
    assert format_expected_output(protocol, [PROBLEM]).split() == route.split()
    assert get_failure_reason(protocol, [PROBLEM], route) is None
    assert get_failure_reason(protocol, [PROBLEM], "(0, 0) (0, 1) (1, 1) (2, 1) (2, 2)") is not None


@pytest.mark.parametrize(("keys", "route"), ROUTE_BY_KEYS.items())
def test_batch_of_routes_is_split_in_protocol_notation(keys, route):
    protocol = extend_default(f'output: "{{route}}", batch: {{size: 2}}, {keys}', VALID_PATH_RULES)
    problem = make_problem("S.#/#.#/#.G/###", VALID_PATH_RULES)
    assert get_failure_reason(protocol, [problem, problem], f"{route}\n{route}\n") is None


@pytest.mark.parametrize(("keys", "route"), ROUTE_BY_KEYS.items())
def test_route_among_extra_text_is_found_in_protocol_notation(keys, route):
    protocol = extend_default(f'output: "{{route}}", extra_text: ignore, {keys}')
    assert get_failure_reason(protocol, [PROBLEM], f"Size: 9 9\n{route}\nBye") is None


def test_bottom_origin_applies_to_input_coordinates():
    protocol = extend_default("origin: bottom_left, base: 1")
    text = format_input(protocol, [PROBLEM])
    assert text.splitlines()[1] == "4 1 2 3"
    (case,) = parse_input(protocol, text)
    assert (case.start, case.goal) == (PROBLEM.start, PROBLEM.goal)


def test_fault_message_uses_protocol_notation():
    protocol = extend_default('output: "{route}", origin: bottom_left, coordinates: [col, row]')
    assert "hits the wall at [0, 2]" in judge_output(protocol, [PROBLEM], b"0 3 0 2").fault.message


def test_cropped_diagram_numbers_rows_from_bottom():
    view = build_maze_view(PROBLEM, None, extend_default("origin: bottom_left").get_notation(PROBLEM.maze))
    assert render_text_diagram(view, 2, 2).endswith("rows 2-3, columns 0-1")


@pytest.mark.parametrize(
    ("output", "pattern_name"),
    [
        ("0 0 0 1 1 1 2 1 2 2", "route-rows-from-top"),
        ("0 3 1 3 1 2 1 1 2 1", "transposed"),
        ("4 1 4 2 3 2 2 2 2 3", "route-off-by-one"),
    ],
)
def test_route_bug_is_diagnosed_under_bottom_origin(output, pattern_name):
    assert pattern_name in diagnose(extend_default('output: "{route}", origin: bottom_left'), PROBLEM, output)


def test_input_rows_read_from_top_are_diagnosed():
    assert "rows-from-top" in diagnose(extend_default("origin: bottom_left"), make_problem("S./../.G"), "3 RUU")


def test_function_route_uses_bottom_origin():
    function = "{name: solve, arguments: [maze, start, goal], returns: route, coordinates: [col, row]}"
    protocol = parse_protocol_text(f"{{function: {function}, origin: bottom_left}}")
    problem = make_problem("S/G")
    assert "start = [0, 1]" in format_input(protocol, [problem])
    for result in ("[[0, 1], [0, 0]]", '[{"row": 1, "col": 0}, {"row": 0, "col": 0}]'):
        assert get_failure_reason(protocol, [problem], result) is None


@pytest.mark.parametrize("extra_keys", ["", ", extra_text: ignore"])
def test_ignore_case_applies_to_literal_text_only(extra_keys):
    keys = f'output: "Yes d={{distance}} {{path}}", unreachable: No way{extra_keys}'
    protocol = extend_default(f"{keys}, ignore_case: true")
    assert get_failure_reason(protocol, [PROBLEM], "YES D=4 RDDR") is None
    assert get_failure_reason(protocol, [UNREACHABLE_PROBLEM], "no WAY") is None
    assert get_failure_reason(protocol, [PROBLEM], "Yes d=4 rddr") == "malformed"
    assert get_failure_reason(extend_default(keys), [PROBLEM], "YES D=4 RDDR") == "malformed"


def test_ignore_case_applies_to_text_joined_to_named_moves():
    protocol = extend_default('output: "Path={path}", letters: {D: S, L: W, R: E, U: N}, ignore_case: true')
    assert get_failure_reason(protocol, [PROBLEM], "PATH=ESSE") is None


@pytest.mark.parametrize("extra_keys", ["", ", extra_text: ignore"])
def test_ignored_field_accepts_any_one_token(extra_keys):
    protocol = extend_default(
        f'output: "{{distance}} nodes={{ignored}} in {{ignored}}", unreachable: "none after {{ignored}}"{extra_keys}'
    )
    assert get_failure_reason(protocol, [PROBLEM], "4 nodes=17 in 0.3ms") is None
    assert get_failure_reason(protocol, [UNREACHABLE_PROBLEM], "none after 12") is None
    assert get_failure_reason(protocol, [PROBLEM], "6 nodes=17 in 0.3ms") == "wrong-distance"
    assert get_failure_reason(protocol, [PROBLEM], "4 nodes=17 in") == "malformed"
    assert not create_codec(protocol).has_unique_expected_output


def test_output_without_fields_states_reachability():
    protocol = extend_default('output: "YES", unreachable: "NO", batch: {size: 2}')
    problems = [PROBLEM, UNREACHABLE_PROBLEM]
    assert format_expected_output(protocol, problems) == "YES\nNO\n"
    assert get_failure_reason(protocol, problems, "YES YES") == "false-reachable"
    assert get_failure_reason(protocol, problems, "NO NO") == "false-unreachable"
    assert "'no' where 'YES' or 'NO' should be" in judge_output(protocol, problems, b"YES no").fault.message


@pytest.mark.parametrize(
    ("result", "reasons"),
    [("true", [None, "false-reachable"]), ("false", ["false-unreachable", None]), ("4", ["malformed"] * 2)],
)
def test_function_returns_reachability_as_boolean(result, reasons):
    protocol = parse_protocol_text("function: {name: solve, arguments: [maze, start, goal], returns: reachable}")
    assert [get_failure_reason(protocol, [problem], result) for problem in (PROBLEM, UNREACHABLE_PROBLEM)] == reasons


def test_shared_endpoint_symbol_makes_first_marker_the_start():
    protocol = parse_protocol_text(
        '{input: "{maze}", output: "{painted}", symbols: {start: X, goal: X, path: o}}', ANY_PATH_RULES
    )
    (case,) = parse_input(protocol, "0X\nX0\n")
    assert (case.start, case.goal) == ((0, 1), (1, 0))
    assert get_failure_reason(protocol, [make_problem(".S/G.")], "oX\nX0\n") is None
    assert "reading order" in protocol.required_constraints.find_violation(make_problem(".G/S."))


def test_generated_problems_round_trip_with_shared_endpoint_symbol():
    protocol = parse_protocol_text("{extends: cses, symbols: {start: X, goal: X}}")
    generator = ProblemGenerator(protocol.constraints, protocol.rules)
    problems = [generator.generate_from_family("random", 9, 9, Random(seed)) for seed in range(20)]
    for problem in problems:
        (case,) = parse_input(protocol, format_input(protocol, [problem]))
        assert (case.start, case.goals) == (problem.start, problem.goals)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('output: "YES", unreachable: null', "for a yes-or-no answer"),
        ('output: "{ignored}"', "for a yes-or-no answer"),
        ('output: "YES", unreachable: "yes", ignore_case: true', "match the same text"),
        ('unreachable: "{ignored}"', "would match any output"),
        ('output: "{distance} {ignored}", extra_text: ignore', "put its label before it"),
        ("origin: bottom", "bottom_left"),
        ("coordinates: [row, row]", "must be"),
        ("symbols: {start: [X, S], goal: X}", "two meanings"),
    ],
)
def test_invalid_key_combination_is_rejected(keys, message):
    with pytest.raises(GraderError, match=message):
        extend_default(keys)
