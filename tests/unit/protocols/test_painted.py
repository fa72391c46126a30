from itertools import product
from random import Random

import pytest
from helpers.fuzzing import generate_mutations
from helpers.protocols import ANY_PATH_RULES, VALID_PATH_RULES, get_failure_reason, make_problem, parse_protocol_text

from grader import Maze
from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.generation.generator import ProblemGenerator
from grader.grading.testcases.maze import grade_output
from grader.mazes.rules import GoalRule, PathRule, Rules
from grader.protocols.config.parser import load_preset
from grader.protocols.input_parser import parse_input
from grader.protocols.output_checker import judge_output, parse_answers
from grader.protocols.text import mark_graph
from grader.protocols.writer import format_expected_output, format_input

PROTOCOL_TEXT = """
    input: "{rows} {cols}\\n{maze}"
    output: "{painted}"
    unreachable: none
    symbols: {open: ".", wall: "#", start: S, goal: G, path: "*"}
"""
PAINTED_PROTOCOL = parse_protocol_text(PROTOCOL_TEXT)
SPACE_PROTOCOL = parse_protocol_text(PROTOCOL_TEXT.replace('open: "."', 'open: " "'))
CENTER_WALL_PROBLEM = make_problem("S.../.#../...G")


def judge_painting(protocol, problem, maze_text):
    return judge_output(protocol, [problem], maze_text.replace("/", "\n").encode())


@pytest.mark.parametrize(
    "maze_text",
    ["S.../*#../***G", "S***/.#.*/...G", "***./.#*./..**", "S . . .\r/* # . .\r//* * * G//"],
)
def test_painting_of_any_shortest_path_is_accepted(maze_text):
    assert judge_painting(PAINTED_PROTOCOL, CENTER_WALL_PROBLEM, maze_text) is None


@pytest.mark.parametrize(
    ("maze_text", "expected", "cell"),
    [
        ("S***/*#**/***G", "not-a-walk", (0, 1)),
        ("S*../*#../***G", "not-a-walk", (0, 1)),
        ("S..*/*#../***G", "not-a-walk", (0, 3)),
        ("S.../*#../*.*G", "not-a-walk", (2, 0)),
        ("S.../****/...G", "changed-maze", (1, 1)),
        ("S.../*.../***G", "changed-maze", (1, 1)),
        ("S..#/*#../***G", "changed-maze", (0, 3)),
        ("S.../*#../***.", "changed-maze", (2, 3)),
    ],
)
def test_wrong_painting_fault_names_cell(maze_text, expected, cell):
    fault = judge_painting(PAINTED_PROTOCOL, CENTER_WALL_PROBLEM, maze_text).fault
    assert (fault.reason, fault.cell) == (expected, cell)
    assert str(list(cell)) in fault.message


@pytest.mark.parametrize(
    ("maze_text", "message_fragment"),
    [
        ("S.../.#../...G", "no cell"),
        ("S.../*#../", "ends where row 2"),
        ("", "is empty"),
        ("S.../*#./***G", "row 1 of the printed maze has 3 cells"),
        ("S.../o#../oooG", "has 'o'"),
        ("S.../*#../***G/....", "where it should end"),
    ],
)
def test_malformed_painting_fault_gives_reason(maze_text, message_fragment):
    assert message_fragment in judge_painting(PAINTED_PROTOCOL, CENTER_WALL_PROBLEM, maze_text).fault.message


def test_painting_fault_uses_protocol_base():
    assert (
        "[2, 2] is a wall"
        in judge_painting(
            parse_protocol_text(PROTOCOL_TEXT + "    base: 1"), CENTER_WALL_PROBLEM, "S.../****/...G"
        ).fault.message
    )


def test_painted_detour_is_rejected_as_not_shortest():
    assert judge_painting(PAINTED_PROTOCOL, make_problem("S.G/.#./..."), "S.G/*#*/***").fault.reason == "not-shortest"


def test_painted_path_must_be_smallest_under_smallest_rule():
    assert judge_painting(PAINTED_PROTOCOL, make_problem("S./.G", Rules()), "S*/.G").fault.reason == "not-smallest"


def test_painting_with_unreachable_goal_is_rejected():
    assert judge_painting(PAINTED_PROTOCOL, make_problem("S.#G"), "S*#G").fault.reason == "false-reachable"


def test_painting_mismatch_contains_mark_mask():
    assert judge_painting(PAINTED_PROTOCOL, make_problem("S./.G"), "S*/*G").marks == bytes([0, 1, 1, 0])


def test_self_adjacent_painting_is_accepted_under_valid_rule():
    assert judge_painting(PAINTED_PROTOCOL, make_problem("S../.../..G", VALID_PATH_RULES), "S**/***/**G") is None


@pytest.mark.parametrize(
    ("maze", "maze_text", "message_fragment"),
    [
        ("S..G/#.##", "S**G/#*##", "[1, 1] is on a side branch"),
        ("S..G/#.##/..##/..##", "S**G/#*##/**##/**##", "[3, 1] is on a side branch"),
        ("S.G.", "S*G*", "[0, 3] is on a side branch"),
        ("S.../.##./...G", "S***/*##*/***G", "fork at [0, 0]"),
        ("S.../..../..../...G", "S***/****/****/***G", "none passes each"),
    ],
)
def test_painting_without_single_walk_is_rejected_under_valid_rule(maze, maze_text, message_fragment):
    assert (
        message_fragment
        in judge_painting(PAINTED_PROTOCOL, make_problem(maze, VALID_PATH_RULES), maze_text).fault.message
    )


@pytest.mark.parametrize(("distance", "expected"), [(8, None), (4, "length-mismatch")])
def test_stated_distance_must_match_painted_length(distance, expected):
    protocol = parse_protocol_text(PROTOCOL_TEXT.replace('"{painted}"', '"{distance}\\n{painted}"'))
    assert (
        get_failure_reason(protocol, [make_problem("S../.../..G", VALID_PATH_RULES)], f"{distance}\nS**\n***\n**G")
        == expected
    )


def get_move_deltas(rules):
    return [step for step in product((-1, 0, 1), repeat=2) if any(step) and (rules.moves == 8 or 0 in step)]


def test_painted_block_without_hamiltonian_path_is_rejected():
    problem = make_problem("...../...../...../...../.....", VALID_PATH_RULES)
    assert get_failure_reason(load_preset("dante"), [problem], "oo***\nooo**\nooo**\noooo*\nooooo") == "not-a-walk"


def test_painting_that_forks_at_start_towards_two_exits_is_rejected():
    rules = Rules(paths=PathRule.VALID, goals=GoalRule.BORDER)
    protocol = parse_protocol_text(PROTOCOL_TEXT.replace(" goal: G,", ""), rules)
    assert (
        get_failure_reason(protocol, [Problem.from_case(Case(Maze([[0] * 4]), (0, 1), ()), rules)], "*S**")
        == "not-a-walk"
    )


def test_painting_without_walls_or_end_symbols_is_found_after_prompt():
    protocol = parse_protocol_text(PROTOCOL_TEXT + "    extra_text: ignore")
    assert judge_painting(protocol, make_problem("../SG/.."), "Solving.../../**/../") is None


def test_painting_with_blank_rows_is_not_aligned_by_next_maze_in_batch():
    problems = [make_problem("...../...../...../..S../G...."), make_problem("...../...S./G....")]
    assert get_failure_reason(SPACE_PROTOCOL, problems, "\n\n\n  *\n***\n\n   S\nG***\n") is None


@pytest.mark.parametrize("moves", [4, 8])
def test_large_painting_of_randomized_depth_first_search_is_accepted(moves):
    problem = Problem.from_case(
        Case(Maze([[0] * 80] * 80), (0, 0), ((79, 79),)), Rules(paths=PathRule.VALID, moves=moves)
    )
    marks = set(generate_dfs_route(problem, Random(0)))
    lines = ["".join("o" if (row, col) in marks else "*" for col in range(80)) for row in range(80)]
    assert get_failure_reason(load_preset("dante"), [problem], "\n".join(lines)) is None


@pytest.mark.parametrize(("moves", "expected"), [(8, None), (4, "not-a-walk")])
def test_diagonally_adjacent_marks_are_judged_by_move_rule(moves, expected):
    problem = make_problem("S../.#./..G", Rules(paths=PathRule.ANY, moves=moves))
    assert get_failure_reason(PAINTED_PROTOCOL, [problem], "S..\n*#.\n.*G") == expected


@pytest.mark.parametrize(
    ("maze_text", "expected"),
    [("G*S..G", None), ("**S..G", None), ("G.S**G", "not-shortest"), ("G*S**G", "not-a-walk")],
)
def test_painting_must_reach_nearest_of_several_goals(maze_text, expected):
    assert (
        get_failure_reason(
            PAINTED_PROTOCOL, [make_problem("G.S..G", Rules(paths=PathRule.ANY, goals=GoalRule.SEVERAL))], maze_text
        )
        == expected
    )


@pytest.mark.parametrize("maze_text", ["#####/#S***/#####", "#####/#S**./#####"])
def test_painting_ending_on_or_next_to_border_is_accepted(maze_text):
    rules = Rules(paths=PathRule.ANY, goals=GoalRule.BORDER)
    assert (
        judge_painting(
            parse_protocol_text(PROTOCOL_TEXT.replace(" goal: G,", ""), rules),
            make_problem("#####/#S.../#####", rules),
            maze_text,
        )
        is None
    )


@pytest.mark.parametrize(
    "maze_text", ["    /    / S*G/ #  /    /", "// S*G/ #", "///// S*G/ #///", "\r/\r/ S*G  \r/ #\r/"]
)
def test_painting_with_trimmed_rows_and_blank_lines_is_accepted(maze_text):
    assert judge_painting(SPACE_PROTOCOL, make_problem("..../..../.S.G/.#../...."), maze_text) is None


def test_leading_spaces_in_painted_row_are_cells():
    assert judge_painting(SPACE_PROTOCOL, make_problem(".S.G/.#.."), "S*G/#").fault.reason == "changed-maze"


def test_parse_input_pads_trimmed_rows_of_spaces():
    (case,) = parse_input(SPACE_PROTOCOL, "4 4\n\n S G\n #\n\n")
    assert (case.maze.format_rows(), case.start, case.goal) == (["0000", "0000", "0100", "0000"], (1, 1), (1, 3))


def test_painting_with_visited_symbols_is_accepted():
    protocol = parse_protocol_text(PROTOCOL_TEXT.replace("path:", "visited: [x, '-'], path:"))
    assert judge_painting(protocol, CENTER_WALL_PROBLEM, "Sxx-/*#x./***G") is None


def test_painting_is_accepted_when_mark_equals_start_symbol():
    protocol = parse_protocol_text(PROTOCOL_TEXT.replace('path: "*"', "path: S"))
    assert judge_painting(protocol, CENTER_WALL_PROBLEM, "S.../S#../SSSG") is None


def test_painting_uses_output_symbols():
    protocol = parse_protocol_text("""
        extends: default
        output: "{painted}"
        separator: " "
        output_symbols: {open: " ", wall: █, start: A, goal: B, path: X}
    """)
    assert format_expected_output(protocol, [CENTER_WALL_PROBLEM]) == "A   \nX█  \nXXXB\n"
    assert judge_painting(protocol, CENTER_WALL_PROBLEM, "AXXX/ █ X/   B") is None


@pytest.mark.parametrize(
    ("maze", "maze_text", "expected"),
    [("S#G", "S#G", None), ("SG", "SG", None), ("S.G", "S*G", None), ("S.G", "S.G", "false-unreachable")],
)
def test_unmarked_maze_is_parsed_as_unreachable(maze, maze_text, expected):
    assert (
        get_failure_reason(
            parse_protocol_text(PROTOCOL_TEXT.replace("none", "'{maze}'")), [make_problem(maze)], maze_text
        )
        == expected
    )


@pytest.mark.parametrize(("size", "expected"), [("3 4", None), ("4 3", "malformed")])
def test_size_fields_in_output_must_match_input(size, expected):
    protocol = parse_protocol_text(PROTOCOL_TEXT.replace('"{painted}"', '"{rows} {cols}\\n{painted}"'))
    assert get_failure_reason(protocol, [CENTER_WALL_PROBLEM], f"{size}\nS...\n*#..\n***G") == expected


def test_parse_answers_converts_painting_to_route():
    (answer,) = parse_answers(PAINTED_PROTOCOL, [make_problem("S./#G")], "S*\n#G\n")
    assert answer.route == ((0, 0), (0, 1), (1, 1))


def test_dante_input_has_no_final_newline():
    assert format_input(load_preset("dante"), [CENTER_WALL_PROBLEM]) == "****\n*X**\n****"


def test_painting_of_every_cell_in_large_maze_is_accepted():
    problem = Problem.from_case(Case(Maze([[0] * 301] * 301), (0, 0), ((300, 300),)), VALID_PATH_RULES)
    assert get_failure_reason(load_preset("dante"), [problem], "\n".join(["o" * 301] * 301)) is None


@pytest.mark.parametrize("rules", [ANY_PATH_RULES, VALID_PATH_RULES])
@pytest.mark.parametrize("protocol", [PAINTED_PROTOCOL, SPACE_PROTOCOL])
def test_judge_output_handles_mutated_painting(protocol, rules):
    problem = make_problem("..../S.../.#../...G", rules)
    samples = [format_expected_output(protocol, [problem]).encode(), b"****\nS***\n*#**\n***G"]
    reasons = {get_failure_reason(protocol, [problem], data) for data in generate_mutations(samples)}
    assert {None, "malformed", "changed-maze", "not-a-walk"} <= reasons


def generate_dfs_route(problem, random):
    """Return the route of a randomized depth-first search to the first goal that it reaches."""
    route, visited = [problem.start], {problem.start}
    while route[-1] not in problem.goals:
        neighbors = [
            (route[-1][0] + row_step, route[-1][1] + col_step) for row_step, col_step in get_move_deltas(problem.rules)
        ]
        if unvisited := [cell for cell in neighbors if problem.maze.is_open(cell) and cell not in visited]:
            route.append(random.choice(unvisited))
            visited.add(route[-1])
        else:
            route.pop()
    return route


@pytest.mark.parametrize("extra_text", ["wrong", "ignore"])
@pytest.mark.parametrize("markers", ["", "start: S, goal: G,"])
@pytest.mark.parametrize("open_symbol", [".", " "])
@pytest.mark.parametrize(
    "rules",
    [VALID_PATH_RULES, Rules(paths=PathRule.VALID, moves=8), Rules(paths=PathRule.VALID, goals=GoalRule.BORDER)],
    ids=["4", "8", "border"],
)
def test_painted_walk_is_accepted_in_every_style(rules, open_symbol, markers, extra_text):
    if rules.goals is GoalRule.BORDER:
        markers = markers.removesuffix(" goal: G,")
    symbols = f"{{open: '{open_symbol}', wall: '#', {markers} path: '*'}}"
    protocol = parse_protocol_text(
        f"{{extends: default, output: '{{painted}}', symbols: {symbols}, extra_text: {extra_text}}}", rules
    )
    random = Random(0)
    for problem in ProblemGenerator(protocol.constraints, rules).generate_candidates(random, 150):
        if problem.solution is None:
            continue
        input_rows = format_input(protocol, [problem]).split("\n")[2:-1]
        grid = [list(line) for line in input_rows]
        route = generate_dfs_route(problem, random)
        for row, col in random.choice([route, route[1:], route[1:-1]]):
            grid[row][col] = "*"
        trim = random.choice([str.rstrip, str])
        output = "".join(trim("".join(line)) + "\n" for line in grid)
        if extra_text == "ignore" and output.strip():  # among extra text, a blank answer cannot be found
            output = "\n".join(["Maze:", *input_rows, "Solved:", output + "That is all"])
        assert get_failure_reason(protocol, [problem], output) is None, f"{problem}\n{output}"


def test_painted_regions_joined_in_a_cycle_by_single_cells_are_rejected():
    """Four single cells join the regions in a cycle, so a path over all marks ends in the region of the start."""
    rows = ["oooooooo*ooooo"] * 7 + ["o" * 14] + ["oooooooo*ooooo"] * 2
    rows += ["******o****o**", "oooooooo*ooooo", "o" * 14, "oooooooo*ooooo"]
    problem = Problem.from_case(Case(Maze([[0] * 14] * 14), (8, 7), ((13, 13),)), Rules(paths=PathRule.VALID, moves=8))
    assert get_failure_reason(load_preset("dante"), [problem], "\n".join(rows)) == "not-a-walk"


def test_grade_output_gives_error_when_painting_exceeds_search_limit(monkeypatch):
    monkeypatch.setattr(mark_graph, "_BASE_SEARCH_STEPS", 0)
    monkeypatch.setattr(mark_graph, "_SEARCH_STEPS_PER_MARK", 0)
    problem = make_problem("S../.../..G", Rules(paths=PathRule.VALID, moves=8))
    outcome = grade_output(PAINTED_PROTOCOL, [problem], b"S**\n***\n**G")
    assert outcome.verdict == "ERROR"
    assert "search limit" in outcome.message
