"""Bugs in parsing the input or in interpreting the problem statement."""

from collections.abc import Callable, Iterable
from functools import partial

from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.diagnosis import simulations
from grader.diagnosis.bug_pattern import InputConditionBug
from grader.diagnosis.predicted_bugs import InputBug
from grader.diagnosis.simulations import remove_walls, replace_endpoints, replace_rules
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze
from grader.mazes.move_sets import EIGHT_WAY, FOUR_WAY
from grader.mazes.rules import GoalRule, PathRule
from grader.protocols.model import IOProtocol


def _has_coordinate_input(protocol: IOProtocol) -> bool:
    return protocol.has_goal_answer and (protocol.has_input_field("start_row") or protocol.has_input_field("goal_row"))


def _has_variable_endpoints(protocol: IOProtocol) -> bool:
    is_fixed = protocol.constraints.fixed_start and protocol.constraints.fixed_goal
    return protocol.has_goal_answer and protocol.rules.goals == GoalRule.ONE and not is_fixed


def _allows_blocked_endpoints(protocol: IOProtocol) -> bool:
    return protocol.has_goal_answer and not protocol.constraints.open_ends


def _transform_endpoints(
    transform_cells: Callable[[Notation, Iterable[Cell]], tuple[Cell, ...]], protocol: IOProtocol, problem: Problem
) -> Problem | None:
    endpoints = problem.start, *problem.explicit_goals
    return replace_endpoints(problem, *transform_cells(protocol.get_notation(problem.maze), endpoints))


def _move_endpoints_to_corners(protocol: IOProtocol, problem: Problem) -> Problem | None:
    return replace_endpoints(problem, *protocol.constraints.get_corner_cells(problem.maze.rows, problem.maze.cols))


def _use_border_start_as_goal(protocol: IOProtocol, problem: Problem) -> Problem | None:
    return (
        replace_endpoints(problem, problem.start, problem.start)
        if problem.maze.is_on_border(problem.start)
        else problem
    )


def _make_aspect_pattern(longer: str, shorter: str, has_aspect: Callable[[Maze], bool]) -> InputConditionBug:
    return InputConditionBug(
        name=f"more-{longer}",
        description=f"fails if the maze has more {longer} than {shorter}",
        is_applicable=lambda protocol: not protocol.constraints.square,
        is_triggered_by=lambda problem: has_aspect(problem.maze) and simulations.get_move_count(problem) > 0,
        is_broad=True,
        hint_template=(
            f"Your program fails only on mazes with more {longer} than {shorter}. "
            "Check your array sizes and loops for swapped rows and columns"
        ),
    )


def _make_blocked_endpoint_pattern(
    name: str, description: str, endpoint_phrase: str, get_endpoints: Callable[[Problem], tuple[Cell, ...]]
) -> InputBug:
    """Return the pattern of a program that treats the cells `get_endpoints(problem)` as open."""
    return InputBug(
        name=name,
        description=description,
        is_applicable=_allows_blocked_endpoints,
        transform_problem=lambda protocol, problem: remove_walls(problem, *get_endpoints(problem)),
        hint_template=(
            f"Your program finds a path when {endpoint_phrase} is a wall. In that case, answer {{unreachable}}"
        ),
    )


def _make_single_goal_pattern(ordinal: str, select_goal: Callable[[tuple[Cell, ...]], Cell]) -> InputBug:
    """Return the pattern of a program that ignores all goals except `select_goal(goals)`."""
    return InputBug(
        name=f"{ordinal}-goal",
        description=f"goes to the {ordinal} goal that it reads",
        is_applicable=lambda protocol: protocol.has_goal_answer and protocol.rules.goals == GoalRule.SEVERAL,
        transform_problem=lambda protocol, problem: replace_endpoints(
            problem, problem.start, select_goal(problem.goals)
        ),
        hint_template=(
            f"Your program seems to go to the {ordinal} goal in the input. Stop the search at the nearest goal instead"
        ),
    )


BUG_PATTERNS = (
    InputConditionBug(
        name="swapped-sides",
        description="swaps the numbers of rows and columns",
        is_applicable=lambda protocol: not protocol.constraints.square,
        is_triggered_by=lambda problem: (
            problem.maze.rows != problem.maze.cols and simulations.get_move_count(problem) > 0
        ),
        is_broad=True,
        hint_template=(
            "Your program fails only on mazes that are not square. Check whether you have rows and columns swapped"
        ),
    ),
    _make_aspect_pattern("rows", "columns", lambda maze: maze.rows > maze.cols),
    _make_aspect_pattern("columns", "rows", lambda maze: maze.cols > maze.rows),
    InputConditionBug(
        name="start-is-wall",
        description="mishandles a start that is a wall",
        is_applicable=_allows_blocked_endpoints,
        is_triggered_by=lambda problem: (
            not problem.maze.is_open(problem.start) and remove_walls(problem, problem.start).solution is not None
        ),
        hint_template="Your program fails when the start is a wall. In that case, answer {unreachable}",
    ),
    InputBug(
        name="swapped-coordinates",
        description="swaps the row and the column of a cell",
        is_applicable=_has_coordinate_input,
        transform_problem=partial(_transform_endpoints, simulations.swap_coordinates),
        hint_template=(
            "You seem to read the start and the goal with rows and columns swapped. Read the {first_coordinate} first"
        ),
    ),
    InputBug(
        name="coordinates-off-by-one",
        description="reads coordinates that are off by one",
        is_applicable=_has_coordinate_input,
        transform_problem=partial(_transform_endpoints, partial(simulations.shift_coordinates, -1)),
        hint_template=(
            "You seem to read coordinates as if they start at {other_base}. "
            "Count rows and columns from {base}, as the input does"
        ),
    ),
    InputBug(
        name="rows-from-top",
        description="reads rows as if they were numbered from the top",
        is_applicable=lambda protocol: protocol.has_bottom_origin and _has_coordinate_input(protocol),
        transform_problem=partial(_transform_endpoints, simulations.flip_rows),
        hint_template="You seem to number the rows from the top. Row {base} is the last line of the maze",
    ),
    InputBug(
        name="always-corners",
        description="ignores the given start and goal and uses the corners",
        is_applicable=_has_variable_endpoints,
        transform_problem=_move_endpoints_to_corners,
        hint_template=(
            "Your program seems to always search from corner to corner. Use the start and the goal from the input"
        ),
    ),
    InputBug(
        name="four-directions",
        description="never moves diagonally",
        is_applicable=lambda protocol: protocol.rules.moves == EIGHT_WAY and protocol.rules.diagonal_cost == 1,
        transform_problem=lambda protocol, problem: replace_rules(problem, moves=FOUR_WAY),
        hint_template=(
            "Your search seems to use only four directions. Add the four diagonal steps to your list of moves"
        ),
    ),
    InputBug(
        name="eight-directions",
        description="also moves diagonally",
        is_applicable=lambda protocol: (
            protocol.rules.moves == FOUR_WAY and protocol.has_goal_answer and not protocol.has_output_field("path")
        ),
        transform_problem=lambda protocol, problem: replace_rules(problem, moves=EIGHT_WAY, paths=PathRule.ANY),
        hint_template="Your search seems to take diagonal steps. Move only up, down, left or right",
    ),
    _make_blocked_endpoint_pattern(
        "blocked-start", "searches from a start that is a wall", "the start", lambda problem: (problem.start,)
    ),
    _make_blocked_endpoint_pattern(
        "blocked-goal", "moves into a goal that is a wall", "the goal", lambda problem: problem.goals
    ),
    _make_blocked_endpoint_pattern(
        "blocked-ends",
        "assumes that the start and the goal are open",
        "the start or the goal",
        lambda problem: (problem.start, *problem.goals),
    ),
    InputBug(
        name="entrance-as-exit",
        description="treats a start on the border as an exit",
        is_applicable=lambda protocol: protocol.rules.goals == GoalRule.BORDER,
        transform_problem=_use_border_start_as_goal,
        hint_template=(
            "Your program seems to treat the entrance as an exit. "
            "Do not count the start as a goal, even if it is on the border"
        ),
    ),
    _make_single_goal_pattern("first", min),
    _make_single_goal_pattern("last", max),
)
