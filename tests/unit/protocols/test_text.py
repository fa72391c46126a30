from random import Random

import pytest
from helpers.protocols import (
    OPEN_PROBLEM,
    UNREACHABLE_PROBLEM,
    VALID_PATH_RULES,
    ZERO_DISTANCE_PROBLEM,
    get_failure_reason,
    make_problem,
    parse_protocol_text,
)

from grader import GraderError
from grader.generation.generator import ProblemGenerator
from grader.protocols.config.parser import list_preset_names, load_preset
from grader.protocols.input_parser import parse_input
from grader.protocols.output_checker import judge_output
from grader.protocols.writer import format_expected_output, format_input


@pytest.mark.parametrize(
    ("problem", "output", "expected"),
    [
        (OPEN_PROBLEM, b"3\nDRR\n", None),
        (OPEN_PROBLEM, b"  3 \r\n\r\n\tDRR", None),
        (OPEN_PROBLEM, b"3 drr", "malformed"),
        (OPEN_PROBLEM, b"3 D R R", "malformed"),
        (OPEN_PROBLEM, b"3 DRR done", "malformed"),
        (OPEN_PROBLEM, b"3", "malformed"),
        (OPEN_PROBLEM, b"", "malformed"),
        (OPEN_PROBLEM, b"3\xc2\xa0DRR", "malformed"),
        (OPEN_PROBLEM, b"\xff\xfe\x1b[2J", "malformed"),
        (OPEN_PROBLEM, b"9" * 10_000, "malformed"),
        (OPEN_PROBLEM, b"-1", "false-unreachable"),
        (ZERO_DISTANCE_PROBLEM, b"0\n\n", None),
        (ZERO_DISTANCE_PROBLEM, b"-1", "false-unreachable"),
        (ZERO_DISTANCE_PROBLEM, b"2 RL", "not-shortest"),
        (UNREACHABLE_PROBLEM, b"-1\n", None),
        (UNREACHABLE_PROBLEM, b"-1 -1", "malformed"),
        (UNREACHABLE_PROBLEM, b"0", "false-reachable"),
    ],
)
def test_judge_output_ignores_whitespace_between_tokens(problem, output, expected):
    assert get_failure_reason(load_preset("default"), [problem], output) == expected


@pytest.mark.parametrize(
    "route",
    [b"(0, 0)\n(1, 0)\n(1, 1)\n(1, 2)", b"0,0->1,0->1,1->1,2", b"0,0-1,0-1,1-1,2", b"[[0,0],[1,0],[1,1],[1,2]]"],
)
def test_judge_output_ignores_punctuation_in_route(route):
    assert get_failure_reason(load_preset("poj"), [OPEN_PROBLEM], route) is None
    assert get_failure_reason(load_preset("poj"), [OPEN_PROBLEM], route + b" 1 1") == "misses-goal"


def test_judge_output_accepts_zero_as_unreachable_text():
    protocol = parse_protocol_text("{extends: default, output: '{distance}', unreachable: '0'}")
    assert [
        get_failure_reason(protocol, [problem], b"0")
        for problem in (ZERO_DISTANCE_PROBLEM, UNREACHABLE_PROBLEM, OPEN_PROBLEM)
    ] == [
        None,
        None,
        "false-unreachable",
    ]


def test_batch_with_literal_text_is_formatted_and_judged():
    protocol = parse_protocol_text("""
        extends: default
        output: "Case #{number}: {distance} step(s), {path}"
        unreachable: "Case #{number}: trapped!"
        batch: {size: 5, header: "{count}", footer: "0 0"}
    """)
    problems = [ZERO_DISTANCE_PROBLEM, UNREACHABLE_PROBLEM, OPEN_PROBLEM]
    text = format_input(protocol, problems)
    assert text == "3\n1 2\n0 0 0 0\n00\n1 3\n0 0 0 2\n010\n2 3\n0 0 1 2\n000\n000\n0 0\n"
    assert [(case.maze, case.start, case.goal) for case in parse_input(protocol, text)] == [
        (problem.maze, problem.start, problem.goal) for problem in problems
    ]
    expected_output = b"Case #1: 0 step(s),\nCase #2: trapped!\nCase #3: 3 step(s), DRR\n"
    assert judge_output(protocol, problems, expected_output) is None
    assert judge_output(protocol, problems, expected_output.replace(b"DRR", b"RRD")).batch_index == 2


@pytest.mark.parametrize("output", ["{path}", "{route}", "{cells} {route} end", "{distances}", "{path} {distance}"])
def test_batch_round_trips_each_output_field(output):
    protocol = parse_protocol_text(f"{{extends: default, output: '{output}', batch: {{size: 9}}}}")
    problems = [
        OPEN_PROBLEM,
        ZERO_DISTANCE_PROBLEM,
        OPEN_PROBLEM,
        UNREACHABLE_PROBLEM,
        ZERO_DISTANCE_PROBLEM,
        ZERO_DISTANCE_PROBLEM,
        UNREACHABLE_PROBLEM,
    ]
    assert judge_output(protocol, problems, format_expected_output(protocol, problems).encode()) is None
    assert judge_output(protocol, problems, format_expected_output(protocol, problems[1:]).encode()) is not None


@pytest.mark.parametrize("name", list_preset_names())
def test_preset_round_trips_input_and_output(name):
    protocol = load_preset(name)
    problems = list(ProblemGenerator(protocol.constraints, protocol.rules).generate_candidates(Random(1), 60))
    assert len(problems) > 10
    for problem in problems:
        (case,) = parse_input(protocol, format_input(protocol, [problem]))
        assert (case.maze.format_rows(), case.start) == (problem.maze.format_rows(), problem.start)
        assert case.goals == problem.to_case().goals
        assert judge_output(protocol, [problem], format_expected_output(protocol, [problem]).encode()) is None


@pytest.mark.parametrize(
    ("text", "message_fragment"),
    [
        ("extends: default\noutput: {path}", "quotes"),
        ("extends: default\noutput: '{dist}'", "`distance`?"),
        ("extends: default\nsymbols:\n  wall: #", "quotes"),
        ("extends: default\nsymbols: {wall: @}", "quotes"),
        ("extends: default\nsymbols: {wall: *}", "quotes"),
        ("extends: default\nsymbols: {wall: '0'}", "two meanings"),
        ("extends: default\ninput: '{rows}'", "{maze}"),
        ("extends: default\noutput: '{distance}{path}'", "space"),
        ("extends: default\noutput: '{{distance}}'", "outer pair"),
        ("extends: csse", "`cses`?"),
        ("input: '{maze}'", "`output`"),
    ],
)
def test_read_protocol_error_gives_remedy(text, message_fragment):
    with pytest.raises(GraderError) as raised:
        parse_protocol_text(text)
    assert message_fragment in raised.value.message
    assert raised.value.line


def test_input_with_one_dimension_and_no_endpoints_implies_constraints():
    constraints = parse_protocol_text("input: \"{rows}\\n{maze}\"\noutput: '{distance}'").constraints
    assert constraints.square and constraints.reachable and constraints.fixed_start and constraints.fixed_goal
    assert "square" in constraints.find_violation(OPEN_PROBLEM)


@pytest.mark.parametrize(
    ("preset", "problem", "message_fragment"),
    [("cses", ZERO_DISTANCE_PROBLEM, "not the goal"), ("atcoder", OPEN_PROBLEM, "border")],
)
def test_find_violation_names_violated_constraint_of_preset(preset, problem, message_fragment):
    assert message_fragment in load_preset(preset).constraints.find_violation(problem)


def test_judge_output_rejects_overlong_route():
    assert "exceeds" in judge_output(load_preset("poj"), [OPEN_PROBLEM], b"0,0,0,1," * 1_000_000).fault.message


COMPASS_LETTERS = "letters: {D: S, L: W, R: E, U: N}"
WORD_LETTERS = "letters: {D: down, L: left, R: right, U: up}"


@pytest.mark.parametrize(
    ("letters", "output", "expected"),
    [
        (COMPASS_LETTERS, "3 SEE", None),
        (COMPASS_LETTERS, "3 S E E", None),
        (COMPASS_LETTERS, "3\nS,\r\nE, E,\n", None),
        (COMPASS_LETTERS, "3 DRR", "malformed"),
        (COMPASS_LETTERS, "3 SEEK", "malformed"),
        (COMPASS_LETTERS, "3", "malformed"),
        (COMPASS_LETTERS, "3 EES", "not-smallest"),
        (WORD_LETTERS, "3 down right right", None),
        (WORD_LETTERS, "3 downrightright", None),
        (WORD_LETTERS, "3 down right Right", "malformed"),
        ("letters: {D: v, L: <, R: '>', U: ^}", "3 v>>", None),
        ("letters: {D: U, L: R, R: L, U: D}", "3 ULL", None),
    ],
)
def test_judge_output_parses_custom_move_letters(letters, output, expected):
    assert (
        get_failure_reason(parse_protocol_text(f"{{extends: default, {letters}}}"), [OPEN_PROBLEM], output) == expected
    )


def test_fault_message_uses_custom_move_letters():
    mismatch = judge_output(
        parse_protocol_text(f"{{extends: default, {WORD_LETTERS}}}"), [OPEN_PROBLEM], b"3 up right right"
    )
    assert "(up)" in mismatch.fault.message


@pytest.mark.parametrize("output", ["{path}", "{distance} {path}", "[{path}]", "{path} END"])
@pytest.mark.parametrize("letters", [COMPASS_LETTERS, WORD_LETTERS])
def test_batch_round_trips_custom_move_letters(letters, output):
    protocol = parse_protocol_text(
        f"{{extends: default, output: '{output}', unreachable: NO, {letters}, batch: {{size: 9}}}}"
    )
    problems = [
        OPEN_PROBLEM,
        OPEN_PROBLEM,
        ZERO_DISTANCE_PROBLEM,
        OPEN_PROBLEM,
        UNREACHABLE_PROBLEM,
        ZERO_DISTANCE_PROBLEM,
    ]
    assert get_failure_reason(protocol, problems, format_expected_output(protocol, problems)) is None


def test_judge_output_rejects_overlong_path_of_words():
    protocol = parse_protocol_text(f"{{extends: default, {WORD_LETTERS}}}")
    assert "exceeds" in judge_output(protocol, [OPEN_PROBLEM], b"3 " + b"up down " * 1_000_000).fault.message


def test_route_through_goal_is_accepted_under_valid_rule():
    protocol = parse_protocol_text("{extends: default, output: '{route} done'}")
    assert get_failure_reason(protocol, [make_problem("SG.", VALID_PATH_RULES)], "0,0 0,1 0,2 0,1 done") is None


def test_batch_numbering_starts_at_zero_when_first_is_zero():
    protocol = parse_protocol_text("{extends: default, output: '{number}: {distance}', batch: {size: 2, first: 0}}")
    assert format_expected_output(protocol, [OPEN_PROBLEM, ZERO_DISTANCE_PROBLEM]) == "0: 3\n1: 0\n"


def test_mismatch_contains_offset_of_answer():
    protocol = parse_protocol_text("{extends: default, batch: {size: 2}}")
    assert judge_output(protocol, [OPEN_PROBLEM, OPEN_PROBLEM], b"3 DRR\n3 RRD").offset == len("3 DRR")


@pytest.mark.parametrize(
    ("text", "line", "message_fragment"),
    [
        ("2 2\nA.\n.?\n", 3, "'?'"),
        ("2 2\nA.\n.B.\n", 3, "3 cells"),
        ("2 2\nA.\n..\n", 4, "no goal marker"),
        ("2 2\nAB\nB.\n", 4, "`goals: several`"),
        ("3 2\nA.\n.B\n", 4, "the size 3x2"),
    ],
)
def test_parse_input_error_gives_line_number(text, line, message_fragment):
    with pytest.raises(GraderError) as raised:
        parse_input(load_preset("cses"), text)
    assert (raised.value.line, message_fragment in raised.value.message) == (line, True)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_parse_input_accepts_any_line_ending(line_end):
    (case,) = parse_input(load_preset("lanqiao"), "2 2\n00\n10\n".replace("\n", line_end))
    assert case.maze.format_rows() == ["00", "10"]


@pytest.mark.parametrize(
    ("maze_text", "has_open_block"), [("....", False), ("./.", False), (".#./.#./...", False), ("#../#../...", True)]
)
def test_corridors_constraint_is_violated_by_open_2x2_block(maze_text, has_open_block):
    constraints = parse_protocol_text("{extends: default, promises: {corridors: true}}").constraints
    assert (constraints.find_violation(make_problem(maze_text)) is not None) == has_open_block
