"""The `function` key, and the parsing of a function's result."""

import collections
import json
import math

import numpy
import pytest
from helpers.fuzzing import assert_parser_handles_mutations
from helpers.protocols import UNREACHABLE_PROBLEM, ZERO_DISTANCE_PROBLEM, make_problem, parse_protocol_text
from msgspec.structs import replace

from grader import GraderError
from grader.answers.checker import check_answer
from grader.cases.model import Answer
from grader.mazes.rules import Rules
from grader.protocols.function.answers import convert_to_answer
from grader.protocols.function.config import serialize_function_spec
from grader.protocols.function.result import parse_function_result
from grader.protocols.input_parser import parse_input
from grader.protocols.output_checker import judge_output
from grader.protocols.writer import format_expected_output, format_input

RETURN_KINDS = ("distance", "cells", "path", "route", "distances")


def create_protocol(function, extra_keys=""):
    return parse_protocol_text(f"function: {{name: f, arguments: [maze, start, goal], {function}}}\n{extra_keys}")


TURN_PROBLEM = make_problem("001/100", Rules())
ROUTE = ((0, 0), (0, 1), (1, 1), (1, 2))


def test_format_input_names_each_argument():
    protocol = create_protocol(
        "returns: route, cells: strings, coordinates: [col, row]", "base: 1\nsymbols: {open: ., wall: X}"
    )
    assert format_input(protocol, [TURN_PROBLEM]) == 'maze = [\n  "..X",\n  "X.."\n]\nstart = [1, 1]\ngoal = [3, 2]\n'
    assert format_expected_output(protocol, [TURN_PROBLEM]) == "[[1, 1], [2, 1], [2, 2], [3, 2]]\n"


def test_expected_distance_map_counts_diagonal_moves():
    protocol = replace(create_protocol("returns: distances"), rules=Rules(moves=8))
    assert json.loads(format_expected_output(protocol, [make_problem("00/00", protocol.rules)])) == [
        [0, 1],
        [1, 1],
    ]


@pytest.mark.parametrize("cells", ["numbers", "characters", "strings"])
def test_parse_input_round_trips_each_cell_type(cells):
    protocol = create_protocol(f"returns: path, cells: {cells}")
    (case,) = parse_input(protocol, format_input(protocol, [TURN_PROBLEM]))
    assert (case.maze, case.start, case.goal) == (TURN_PROBLEM.maze, (0, 0), (1, 2))


@pytest.mark.parametrize(
    "problem", [TURN_PROBLEM, ZERO_DISTANCE_PROBLEM, UNREACHABLE_PROBLEM], ids=["turn", "zero-distance", "unreachable"]
)
@pytest.mark.parametrize("unreachable", ["null", "-1", "0", '""', "[]", "no way", "false", "inf", "[[-1, -1]]"])
@pytest.mark.parametrize("returns", RETURN_KINDS[:-1])
def test_judge_output_accepts_expected_result(returns, unreachable, problem):
    protocol = create_protocol(
        f"returns: {returns}, unreachable: {unreachable}",
        "letters: {D: down, L: left, R: right, U: up}" if returns == "path" else "",
    )
    assert judge_output(protocol, [problem], format_expected_output(protocol, [problem]).encode()) is None


@pytest.mark.parametrize(
    ("function", "problem", "result"),
    [
        ("returns: distance", TURN_PROBLEM, "3.000000"),
        ("returns: distance, unreachable: null", UNREACHABLE_PROBLEM, "-1"),
        ("returns: path, unreachable: null", UNREACHABLE_PROBLEM, '""'),
        ("returns: path, unreachable: null", ZERO_DISTANCE_PROBLEM, "[]"),
        ("returns: path, unreachable: -1", UNREACHABLE_PROBLEM, '"-1"'),
        ("returns: path", TURN_PROBLEM, '["R", "D", "R"]'),
        ("returns: route", ZERO_DISTANCE_PROBLEM, '[{"steps": 7, "x": 0, "y": 0}]'),
    ],
)
def test_judge_output_accepts_equivalent_result_formats(function, problem, result):
    assert judge_output(create_protocol(function), [problem], result.encode()) is None


@pytest.mark.parametrize(
    ("function", "problem", "result", "message_fragment"),
    [
        ("returns: distance, unreachable: -1", UNREACHABLE_PROBLEM, "null", "returned nothing, but it must return -1 when there is no path"),
        ("returns: distance, unreachable: 0", UNREACHABLE_PROBLEM, "false", "returned False"),
        ("returns: distance, unreachable: 0", TURN_PROBLEM, "0", "the answer is unreachable"),
        ("returns: cells", ZERO_DISTANCE_PROBLEM, "true", "returned True"),
        ("returns: distance", TURN_PROBLEM, "3.5", "returned 3.5"),
        ("returns: distance", TURN_PROBLEM, '"3"', "returned '3'"),
        ("returns: distance", TURN_PROBLEM, "9" * 400, "a huge number"),
        ("returns: distance", TURN_PROBLEM, "[" * 5000, "is not a number, string or list"),
        ("returns: distance", TURN_PROBLEM, "[0]" * 5000, "far more than any answer"),
        ("returns: path", TURN_PROBLEM, '"rdr"', "'rdr'"),
        ("returns: path", TURN_PROBLEM, "[[0, 0]]", "must return a string of the moves D, L, R, U"),
        ("returns: route", TURN_PROBLEM, "[[0, 0, 0]]", "each cell must be two whole numbers"),
        ("returns: route", TURN_PROBLEM, "[[0, 1], [1, 1], [1, 2]]", "the start is [0, 0]"),
        ("returns: route, unreachable: null", ZERO_DISTANCE_PROBLEM, "[]", "the start is the goal"),
        ("returns: distances", UNREACHABLE_PROBLEM, "[[0, -1, null]]", "-1 for an unreachable cell"),
    ],
    ids=lambda value: str(value)[:20],
)  # fmt: skip
def test_judge_output_explains_wrong_result(function, problem, result, message_fragment):
    assert message_fragment in judge_output(create_protocol(function), [problem], result.encode()).fault.message


@pytest.mark.parametrize(
    ("text", "message_fragment"),
    [
        ("function: {name: f, returns: path}", "needs `arguments`"),
        ("function: {name: 'Solution.f()', arguments: [maze], returns: path}", "give the name alone"),
        ("function: {name: f, arguments: [start], returns: path}", "needs `maze`"),
        ("function: {name: f, arguments: [maze, strat], returns: path}", "did you mean `start`"),
        ("function: {name: f, arguments: [maze, goal, goal_row], returns: path}", "both `goal` and `goal_row`"),
        ("function: {name: f, arguments: [maze], returns: distances, unreachable: -1}", "remove `unreachable`"),
        ("function: {name: f, arguments: [maze], returns: path}\nsymbols: {wall: '#'}", "set `cells` to characters"),
        (
            "function: {name: f, arguments: [maze], returns: path, cells: strings}\nsymbols: {wall: █}",
            "one ASCII character",
        ),
    ],
)
def test_read_protocol_rejects_invalid_function(text, message_fragment):
    with pytest.raises(GraderError, match=message_fragment):
        parse_protocol_text(text)


def test_serialize_function_spec_round_trips():
    function = create_protocol(
        "returns: route, unreachable: [-1], coordinates: [col, row], environment: leetcode"
    ).function
    assert parse_protocol_text(json.dumps({"function": serialize_function_spec(function)})).function == function


class SlottedCell:
    __slots__ = ("parent", "r", "c")  # noqa: RUF023

    def __init__(self, cell):
        self.r, self.c = cell


@pytest.mark.parametrize(
    ("value", "answer"),
    [
        (3, Answer(distance=3)),
        ("RDR", Answer(path="RDR")),
        (iter("RDR"), Answer(path="RDR")),
        (collections.deque(ROUTE), Answer(route=ROUTE)),
        (map(SlottedCell, ROUTE), Answer(route=ROUTE)),
        *((empty_value, Answer(unreachable=True)) for empty_value in (None, -1, math.inf, "", [], (), iter([]))),
    ],
)
def test_convert_to_answer_accepts_solver_values(value, answer):
    assert convert_to_answer(value, TURN_PROBLEM) == answer


def test_convert_to_answer_accepts_empty_path_when_start_is_goal():
    assert check_answer(ZERO_DISTANCE_PROBLEM, convert_to_answer("", ZERO_DISTANCE_PROBLEM)) is None


def test_convert_to_answer_accepts_numpy_values():
    assert convert_to_answer(numpy.int32(3), TURN_PROBLEM) == Answer(distance=3)
    assert convert_to_answer(numpy.array(ROUTE, dtype=float), TURN_PROBLEM) == Answer(route=ROUTE)
    assert convert_to_answer([tuple(cell) for cell in numpy.array(ROUTE)], TURN_PROBLEM) == Answer(route=ROUTE)


def test_convert_to_answer_rejects_infinite_generator():
    with pytest.raises(GraderError, match="exceeds"):
        convert_to_answer(iter(lambda: (0, 0), None), TURN_PROBLEM)


@pytest.mark.parametrize("returns", RETURN_KINDS)
def test_parse_function_result_handles_mutated_result(returns):
    protocol = create_protocol(f"returns: {returns}" + ("" if returns == "distances" else ", unreachable: null"))
    samples = [
        format_expected_output(protocol, [problem]).encode()
        for problem in (TURN_PROBLEM, ZERO_DISTANCE_PROBLEM, UNREACHABLE_PROBLEM)
    ]
    samples += [b'[{"x": 0, "y": 1e400}, {"row": NaN, "col": 1}]', b'["R", "\\ud800", -Infinity, true]']
    assert_parser_handles_mutations(
        lambda data: [
            check_answer(
                problem,
                parse_function_result(protocol.function, protocol.notation, problem, data.decode(errors="replace")),
            )
            for problem in (TURN_PROBLEM, UNREACHABLE_PROBLEM)
        ],
        samples,
    )


def test_parse_input_handles_mutated_arguments():
    protocol = create_protocol("returns: path, cells: characters")
    samples = [format_input(protocol, [TURN_PROBLEM]).encode()]
    assert_parser_handles_mutations(lambda data: parse_input(protocol, data.decode(errors="replace")), samples)


def test_function_protocol_keeps_declared_constraints_of_extended_preset():
    protocol = parse_protocol_text("extends: leetcode-1091\nfunction: {name: solve}")
    assert protocol.declared_constraints.rows == (1, 100)
