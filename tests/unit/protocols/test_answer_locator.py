from random import Random

import pytest
from helpers.fuzzing import generate_mutations
from helpers.protocols import (
    OPEN_PROBLEM,
    UNREACHABLE_PROBLEM,
    VALID_PATH_RULES,
    ZERO_DISTANCE_PROBLEM,
    get_failure_reason,
    make_problem,
    parse_protocol_text,
)

from grader.generation.generator import ProblemGenerator
from grader.mazes.rules import Rules
from grader.protocols.config.parser import load_preset
from grader.protocols.output_checker import is_correct_ignoring_extra_text, judge_output
from grader.protocols.writer import format_expected_output

CENTER_WALL_PROBLEM = make_problem("S.../.#../...G")
PAINTED_SYMBOLS = "symbols: {open: '.', wall: '#', start: S, goal: G, path: '*'}"
OUTPUT_FORMATS = [
    "",
    "output: '{cells}'",
    "output: 'Shortest: {distance} moves', unreachable: 'No way!'",
    "output: '{route}'",
    "output: '{cells} {route} end'",
    "output: '{distances}'",
    "output: 'Go {path}.', letters: {D: down, L: left, R: right, U: up}",
    "output: '{path}', letters: {D: S, L: W, R: E, U: N}",
    f"output: '{{painted}}', {PAINTED_SYMBOLS}",
    f'output: "{{rows}} {{cols}}\\n{{painted}}\\nend", unreachable: "{{maze}}", {PAINTED_SYMBOLS}',
    "output: '{painted}', symbols: {open: ' ', wall: '#', path: '*'}",
    'output: "=> {route}"',
    "output: \"{painted}\\nend\", symbols: {open: ' ', wall: '#', path: '*'}",
    "output: '{painted}', separator: ' ', symbols: {open: ' ', wall: '#', start: S, goal: G, path: '*'}",
]


def create_lenient_protocol(keys=""):
    return parse_protocol_text(f"{{extends: default, extra_text: ignore, {keys}}}")


@pytest.mark.parametrize(
    ("problem", "output", "expected"),
    [
        (OPEN_PROBLEM, "Rows? Columns? Maze:\n000\n000\n3\nDRR\nDone in 0.25 s, exit code 0\n", None),
        (OPEN_PROBLEM, "answer=3 DRR.", None),
        (OPEN_PROBLEM, "\x1b[1;32m3\x1b[0m DRR\x1b[1;31m", None),
        (OPEN_PROBLEM, "\u7b54\u68483 DRR", None),
        (OPEN_PROBLEM, "3 RRD\n3 DRR", None),
        (OPEN_PROBLEM, "3 DRR\n3 RRD", "not-smallest"),
        (OPEN_PROBLEM, "3 DRR\n-1", "false-unreachable"),
        (OPEN_PROBLEM, "-1\n3 DRR", None),
        (OPEN_PROBLEM, "13 DRR", "length-mismatch"),
        (OPEN_PROBLEM, "3 DRRX", "malformed"),
        (OPEN_PROBLEM, "no idea", "malformed"),
        (UNREACHABLE_PROBLEM, "Searching...\n-1\nBye", None),
        (UNREACHABLE_PROBLEM, "Searching...\n-12\nBye", "malformed"),
        (ZERO_DISTANCE_PROBLEM, "Maze? 0\nBye", None),
    ],
)
def test_locator_selects_last_matching_span(problem, output, expected):
    assert get_failure_reason(create_lenient_protocol(), [problem], output) == expected


@pytest.mark.parametrize(("candidate_answers", "expected"), [(range(9), "wrong-distance"), (range(4), None)])
def test_locator_judges_only_last_of_several_answers(candidate_answers, expected):
    assert (
        get_failure_reason(
            create_lenient_protocol("output: '{distance}'"), [OPEN_PROBLEM], " ".join(map(str, candidate_answers))
        )
        == expected
    )


def test_locator_selects_longer_span_when_end_offsets_are_equal():
    protocol = create_lenient_protocol("output: '{distance}', unreachable: 'no path: 0'")
    assert get_failure_reason(protocol, [UNREACHABLE_PROBLEM], "Result: no path: 0") is None


@pytest.mark.parametrize(
    "output",
    [
        "Path: [(0, 0), (1, 0), (1, 1), (1, 2)]\n4 cells in 0.003 s",
        "Size 2 3\n0 0\n1 0\n1 1\n1 2\nReached (1, 2).",
        "Length 3: (0,0) -> (1,0) -> (1,1) -> (1,2)",
        "(0,0) (0,1) (0,2)\n(0,0) (1,0) (1,1) (1,2)",
        "route: [0][0] [1][0] [1][1] [1][2]",
    ],
)
def test_locator_finds_route_among_other_numbers(output):
    assert get_failure_reason(create_lenient_protocol("output: '{route}'"), [OPEN_PROBLEM], output) is None


@pytest.mark.parametrize("separator", [" -> ", " ", "\n"])
@pytest.mark.parametrize("prefix", [["(0, 0)"], ["(1, 1)"], ["(-1, -1)"], ["(0, 0)", "(0, 1)", "(0, 2)"]])
def test_route_with_spurious_leading_cells_is_rejected(prefix, separator):
    output = separator.join([*prefix, "(0, 0)", "(1, 0)", "(1, 1)", "(1, 2)"])
    assert (
        get_failure_reason(create_lenient_protocol("output: '{route}'"), [OPEN_PROBLEM], f"Solving...\n{output}\nDone")
        == "malformed"
    )


def test_locator_selects_later_route_with_different_start():
    output = "(0,0) (1,0) (1,1) (1,2) or (1,1) (2,1) (2,2) (2,3)"
    assert get_failure_reason(create_lenient_protocol("output: '{route}'"), [OPEN_PROBLEM], output) == "malformed"


@pytest.mark.parametrize("output", ["Moves: ['S', 'E', 'E']\nEnd", "Solved!\nS\nE\nE\nNice", "So: SEE"])
def test_locator_finds_move_letters_among_words(output):
    assert (
        get_failure_reason(
            create_lenient_protocol("output: '{path}', letters: {D: S, L: W, R: E, U: N}"), [OPEN_PROBLEM], output
        )
        is None
    )


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("S...\n.#..\n...G\nS...\n*#..\n***G\nGood\n", None),
        ("File name: S...\n*#..\n***G\n", None),
        ("****\nS...\n*#..\n***G\n****\n", None),
        ("S...\n\n*#..\n\n***G\n\nIt was:\nS...\n.#..\n...G\n", None),
        ("S...\n*#..\n***G\nS***\n*#**\n***G\n", "not-a-walk"),
        ("S...\n*#..\n***G\nS...\n****\n...G\n", "changed-maze"),
        ("Maze:\nS...\n.#..\n...G\n", "malformed"),
    ],
)
def test_locator_selects_last_painted_maze(output, expected):
    assert (
        get_failure_reason(
            create_lenient_protocol(f"output: '{{painted}}', {PAINTED_SYMBOLS}"), [CENTER_WALL_PROBLEM], output
        )
        == expected
    )


def test_locator_finds_maze_of_spaces_among_blank_lines():
    protocol = create_lenient_protocol(f"output: '{{painted}}', {PAINTED_SYMBOLS.replace("'.'", "' '")}")
    output = "Maze:\n\n\nS\n #\n   G\n\n\nSolving...\nSolution:\n\n\nS\n*#\n***G\n\n\n"
    assert get_failure_reason(protocol, [make_problem("..../S.../.#../...G/....")], output) is None


def test_locator_selects_last_spans_for_batch():
    protocol = create_lenient_protocol("batch: {size: 3}")
    mismatch = judge_output(
        protocol, [OPEN_PROBLEM, UNREACHABLE_PROBLEM, OPEN_PROBLEM], b"try 1 D\nfirst 3 DRR\nthen -1\nlast 3 RRD\nbye"
    )
    assert (mismatch.batch_index, mismatch.offset) == (2, len("try 1 D\nfirst 3 DRR\nthen -1\nlast "))


@pytest.mark.parametrize("output_format", OUTPUT_FORMATS)
def test_locator_finds_correct_answers_among_prompts(output_format):
    protocol = create_lenient_protocol(output_format)
    for problem in ProblemGenerator(protocol.constraints, Rules()).generate_candidates(Random(2), 150):
        output = f"Which file? {format_expected_output(protocol, [problem])}That took 0.5 s\n"
        assert get_failure_reason(protocol, [problem], output) is None, output


@pytest.mark.parametrize("output_format", OUTPUT_FORMATS)
def test_locator_handles_mutated_output(output_format):
    protocol = create_lenient_protocol(output_format)
    sample = f"Which file? {format_expected_output(protocol, [CENTER_WALL_PROBLEM])}Bye\n".encode()
    assert {None, "malformed"} <= {
        get_failure_reason(protocol, [CENTER_WALL_PROBLEM], data) for data in generate_mutations([sample], 300)
    }


@pytest.mark.parametrize("output_format", OUTPUT_FORMATS)
@pytest.mark.parametrize("item", ["1 ", "(0, 0) ", "E, ", "down", "up ", " ", "\n", "*", "****\n", "( ", "=> "])
def test_locator_does_not_rescan_long_runs_of_partial_matches(output_format, item):
    """A search that did so would take minutes here."""
    output = "Go 3 " + item * (100_000 // len(item)) + "x"
    assert (
        get_failure_reason(
            create_lenient_protocol(output_format), [make_problem("S.../.#../...G", VALID_PATH_RULES)], output
        )
        is not None
    )


def test_locator_finds_answer_after_long_extra_text():
    assert (
        get_failure_reason(
            create_lenient_protocol(), [OPEN_PROBLEM], "visiting 1 2\n" * 500_000 + "3 DRR\n" + "bye\n" * 5000
        )
        is None
    )


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (b"Enter the maze: 3\nDRR\n", True),
        (b"Distance: 3\nPath: DRR\n", True),
        (b"3\nDRR\nvisited 6 cells\n", True),
        (b"Enter the maze: 3\nRRD\n", False),
        (b"", False),
    ],
)
def test_is_correct_ignoring_extra_text_detects_answer_under_strict_protocol(output, expected):
    assert get_failure_reason(load_preset("default"), [OPEN_PROBLEM], output) == "malformed"
    assert is_correct_ignoring_extra_text(load_preset("default"), [OPEN_PROBLEM], output) == expected


def test_locator_selects_long_answer_containing_unreachable_text():
    corridor = make_problem("." * 3000)
    protocol = create_lenient_protocol("output: 'Cells: {route}', unreachable: '0'")
    assert get_failure_reason(protocol, [corridor], f"Hello\n{format_expected_output(protocol, [corridor])}Bye") is None
