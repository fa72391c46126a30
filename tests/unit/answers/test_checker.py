import pytest

from grader import Maze
from grader.answers.checker import check_answer
from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.cases.model import Answer, Case
from grader.mazes.rules import GoalRule, PathRule, Rules

RING_MAZE = Maze.parse("000\n010\n000")


def build_problem(maze=RING_MAZE, goal=(2, 2), **rules):
    return Problem.from_case(Case(maze, (0, 0), (goal,)), Rules(**rules))


@pytest.mark.parametrize(
    ("answer", "expected_reason", "expected_message"),
    [
        (Answer(distance=6), "wrong-distance", "says 6 moves, but the shortest path has 4"),
        (Answer(distance=3, is_cell_count=True), "wrong-distance", "says 4 cells, but the shortest path has 5"),
        (Answer(distance=5), "counts-cells", "number of cells"),
        (Answer(distance=5, path="DDRR"), "counts-cells", "number of cells"),
        (Answer(unreachable=True), "false-unreachable", "4 moves away"),
        (Answer(path="DDD"), "leaves-maze", "move 3 (D) leaves the maze from [2, 0]"),
        (Answer(path="DRDR"), "hits-wall", "move 2 (R) hits the wall at [1, 1]"),
        (Answer(path="DDR"), "misses-goal", "ends at [2, 1]"),
        (Answer(distance=6, path="DUDDRR"), "not-shortest", "move 2 (U)"),
        (Answer(path="DDRRUD"), "not-shortest", "move 5 (U)"),
        (Answer(path="RRDD"), "not-smallest", "move 1 (R) could be D"),
        (Answer(distance=4, path="DUDDRR"), "length-mismatch", "its path has 6"),
        (Answer(route=((0, 0), (2, 0))), "malformed", "jumps"),
        (Answer(route=((2, 2), (2, 1))), "malformed", "begins at [2, 2]"),
        (Answer(distances=[[0, 1, 2], [1, -1, 3], [2, 3, 5]]), "wrong-map", "5 at [2, 2]"),
        (Answer(distances=[[0, 1, 2], [1, 0, 3], [2, 3, 4]]), "wrong-map", "0 at [1, 1]"),
        (Answer(distances=[[0]]), "wrong-map", "3 rows"),
    ],
)
def test_check_answer_reports_reason_and_message_for_each_fault(answer, expected_reason, expected_message):
    fault = check_answer(build_problem(), answer)
    assert fault.reason == expected_reason
    assert expected_message in fault.message


@pytest.mark.parametrize(
    ("rules", "answer", "expected_reason"),
    [
        ({"paths": PathRule.ANY}, Answer(distance=4, path="RRDD"), None),
        ({"order": "RDLU"}, Answer(path="RRDD"), None),
        ({"paths": PathRule.ANY}, Answer(path="RLRRDD"), "not-shortest"),
    ],
)
def test_check_answer_applies_path_rule_and_move_order(rules, answer, expected_reason):
    fault = check_answer(build_problem(**rules), answer)
    assert (fault and fault.reason) == expected_reason


def test_check_answer_requires_unreachable_when_goal_is_disconnected():
    disconnected_problem = build_problem(Maze.parse("010"), (0, 2))
    assert check_answer(disconnected_problem, Answer(unreachable=True)) is None
    assert check_answer(disconnected_problem, Answer(distance=0)).reason == "false-reachable"


@pytest.mark.parametrize("distance", [-1, 0])
def test_check_answer_accepts_either_value_for_unreachable_cell_of_distance_map(distance):
    assert check_answer(build_problem(Maze.parse("010"), (0, 2)), Answer(distances=[[0, -1, distance]])) is None


DIAGONAL_PROBLEM = build_problem(Maze.parse("010\n100\n000"), moves=8)
TWO_GOAL_PROBLEM = Problem.from_case(
    Case(Maze.parse("000\n000\n000"), (1, 1), ((0, 1), (1, 2))), Rules(goals=GoalRule.SEVERAL)
)
BORDER_PROBLEM = Problem.from_case(Case(Maze.parse("1011\n1001\n1000\n1101"), (0, 1), ()), Rules(goals=GoalRule.BORDER))
NO_EXIT_PROBLEM = Problem.from_case(Case(Maze.parse("101\n101\n111"), (0, 1), ()), Rules(goals=GoalRule.BORDER))
ANY_LENGTH_PROBLEM = build_problem(paths=PathRule.VALID)


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (ANY_LENGTH_PROBLEM, Answer(path="RLRRDD")),
        (ANY_LENGTH_PROBLEM, Answer(distance=6, path="DDRRUD")),
        (ANY_LENGTH_PROBLEM, Answer(distance=4)),
        (DIAGONAL_PROBLEM, Answer(distance=2, route=((0, 0), (1, 1), (2, 2)))),
        (DIAGONAL_PROBLEM, Answer(distances=[[0, -1, 2], [-1, 1, 2], [2, 2, 2]])),
        (build_problem(Maze.parse("000\n000"), (1, 2), moves=8), Answer(route=((0, 0), (1, 1), (1, 2)))),
        (build_problem(Maze.parse("000\n000"), (1, 2), moves=8), Answer(route=((0, 0), (0, 1), (1, 2)))),
        (build_problem(Maze.parse("10\n00"), (1, 1), moves=8), Answer(unreachable=True)),
        (TWO_GOAL_PROBLEM, Answer(distance=1, path="R")),
        (BORDER_PROBLEM, Answer(path="DDRD")),
        (NO_EXIT_PROBLEM, Answer(unreachable=True)),
    ],
)
def test_check_answer_accepts_correct_answer_under_non_default_rules(problem, answer):
    assert check_answer(problem, answer) is None


@pytest.mark.parametrize(
    ("problem", "answer", "expected_reason", "expected_message"),
    [
        (ANY_LENGTH_PROBLEM, Answer(distance=4, path="DDRRUD"), "length-mismatch", "its path has 6"),
        (ANY_LENGTH_PROBLEM, Answer(path="DDRRU"), "misses-goal", "ends at [1, 2]"),
        (ANY_LENGTH_PROBLEM, Answer(path="DRDR"), "hits-wall", "[1, 1]"),
        (ANY_LENGTH_PROBLEM, Answer(distance=6), "wrong-distance", "the shortest path has 4"),
        (build_problem(), Answer(route=((0, 0), (0, 1), (1, 2), (2, 2))), "malformed", "cannot be diagonal"),
        (
            DIAGONAL_PROBLEM,
            Answer(route=((0, 0), (1, 1), (1, 2), (2, 2))),
            "not-shortest",
            "move 2 from [1, 1] gets no closer",
        ),
        (DIAGONAL_PROBLEM, Answer(route=((0, 0), (1, 1), (1, 0))), "hits-wall", "move 2 hits the wall at [1, 0]"),
        (DIAGONAL_PROBLEM, Answer(route=((0, 0), (-1, 1))), "leaves-maze", "move 1 leaves the maze from [0, 0]"),
        (DIAGONAL_PROBLEM, Answer(route=((0, 0), (2, 2))), "malformed", "not adjacent"),
        (DIAGONAL_PROBLEM, Answer(unreachable=True), "false-unreachable", "2 moves away"),
        (
            build_problem(Maze.parse("10\n00"), (1, 1), moves=8),
            Answer(distance=1),
            "false-reachable",
            "start [0, 0] is a wall",
        ),
        (
            build_problem(Maze.parse("00\n01"), (1, 1), moves=8),
            Answer(distance=1),
            "false-reachable",
            "[1, 1] is a wall",
        ),
        (TWO_GOAL_PROBLEM, Answer(path="U"), "not-smallest", "move 1 (U) could be R"),
        (
            TWO_GOAL_PROBLEM,
            Answer(path="DUR"),
            "not-shortest",
            "move 1 (D) from [1, 1] gets no closer to the nearest goal",
        ),
        (TWO_GOAL_PROBLEM, Answer(path="L"), "misses-goal", "which is not a goal"),
        (BORDER_PROBLEM, Answer(distance=0, path=""), "misses-goal", "the start does not count as an exit"),
        (BORDER_PROBLEM, Answer(path="DD"), "misses-goal", "not on the border"),
        (BORDER_PROBLEM, Answer(unreachable=True), "false-unreachable", "the nearest exit is 4 moves away"),
        (NO_EXIT_PROBLEM, Answer(distance=0), "false-reachable", "the maze has none"),
    ],
)
def test_check_answer_rejects_incorrect_answer_under_non_default_rules(
    problem, answer, expected_reason, expected_message
):
    fault = check_answer(problem, answer)
    assert fault.reason == expected_reason
    assert expected_message in fault.message


@pytest.mark.parametrize(
    ("move_names", "expected_message"),
    [
        ("SWEN", "at [1, 1], move 1 (E) could be S, which comes first in SWEN"),
        (["down", "left", "right", "up"], "move 1 (right) could be down, which comes first in down, left, right, up"),
    ],
)
def test_check_answer_formats_message_with_custom_notation(move_names, expected_message):
    notation = Notation(base=1, letters=tuple(zip("DLRU", move_names, strict=True)))
    assert expected_message in check_answer(build_problem(), Answer(path="RRDD"), notation).message
