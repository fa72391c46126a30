"""Bugs in converting the result of a correct search to output."""

import re
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.cases.model import Answer, Case
from grader.diagnosis import simulations
from grader.diagnosis.bug_pattern import FailureSignatureBug, ObservedFailure, Support
from grader.diagnosis.predicted_bugs import OutputBug
from grader.generation.transforms import replace_cells
from grader.mazes.moves import DELTA_BY_MOVE, TRANSPOSED_MOVE_TABLE
from grader.mazes.parsing.legend import OPEN
from grader.protocols.model import IOProtocol
from grader.protocols.text.mark_search import build_marked_maze

_ROW_AXIS, _COLUMN_AXIS = 0, 1


def _has_move_or_route_output(protocol: IOProtocol) -> bool:
    return protocol.has_output_field("path", "route")


def _add_to_distance(move_count: int, notation: Notation, answer: Answer) -> Answer:
    return answer if answer.distance is None else replace(answer, distance=answer.distance + move_count)


def _reverse_path_order(notation: Notation, answer: Answer) -> Answer:
    return replace(answer, path=answer.path and answer.path[::-1], route=answer.route and answer.route[::-1])


def _invert_path_direction(notation: Notation, answer: Answer) -> Answer:
    return simulations.invert_path(answer)


def _transpose_answer(notation: Notation, answer: Answer) -> Answer:
    route = answer.route and simulations.swap_coordinates(notation, answer.route)
    return replace(answer, path=answer.path and answer.path.translate(TRANSPOSED_MOVE_TABLE), route=route)


def _shift_route_coordinates(sign: int, notation: Notation, answer: Answer) -> Answer:
    return replace(answer, route=answer.route and simulations.shift_coordinates(sign, notation, answer.route))


def _flip_route_rows(notation: Notation, answer: Answer) -> Answer:
    return replace(answer, route=answer.route and simulations.flip_rows(notation, answer.route))


def _simulate_stale_index(axis: int, notation: Notation, answer: Answer) -> Answer:
    """Return `answer` without each move across `axis` that directly precedes a move along `axis`.

    When path reconstruction updates one coordinate and then uses it to look up the other, it takes both steps at once
    and records only one.
    """
    axis_moves = "".join(move for move, delta in DELTA_BY_MOVE.items() if delta[axis])
    path = answer.path and re.sub(f"[^{axis_moves}](?=[{axis_moves}])", "", answer.path)
    if not answer.route:
        return replace(answer, path=path)
    is_axis_move = [previous_cell[axis] != next_cell[axis] for previous_cell, next_cell in pairwise(answer.route)]
    dropped_indexes = {
        index + 1
        for index, (enters_along_axis, leaves_along_axis) in enumerate(pairwise(is_axis_move))
        if leaves_along_axis and not enters_along_axis
    }
    return replace(answer, route=tuple(cell for index, cell in enumerate(answer.route) if index not in dropped_indexes))


def _make_stale_index_pattern(name: str, axis: int, coordinate: str, other_coordinate: str) -> OutputBug:
    return OutputBug(
        name=name,
        description=f"overwrites the {coordinate} before it looks up the parent's {other_coordinate}",
        is_applicable=lambda protocol: _has_move_or_route_output(protocol) and protocol.rules.has_move_letters,
        corrupt_answer=partial(_simulate_stale_index, axis),
        hint_template=(
            f"You seem to change the {coordinate} before you look up the parent's {other_coordinate}. "
            "Read both coordinates of the parent before you change either one"
        ),
    )


def _has_painted_dead_ends(failure: ObservedFailure) -> bool:
    """Return whether the marked cells connect the start to a goal and include a dead end, which no detour does."""
    problem, marks = failure.problem, failure.marks
    if marks is None or failure.reason != Reason.NOT_A_WALK or not simulations.is_small_enough_to_simulate(problem):
        return False
    marked_maze = replace_cells(build_marked_maze(problem, marks), (problem.start, *problem.goals), OPEN)
    marked_problem = Problem.from_case(Case(marked_maze, problem.start, problem.goals), problem.rules)
    return marked_problem.solution is not None and simulations.has_dead_end(marked_problem)


def _has_painted_blocked_endpoint(failure: ObservedFailure) -> bool:
    problem, maze = failure.problem, failure.problem.maze
    wall_indexes = (
        row * maze.cols + col for row, col in (problem.start, *problem.goals) if not maze.is_open((row, col))
    )
    return failure.marks is not None and any(failure.marks[index] for index in wall_indexes)


def _has_route_from_goal(failure: ObservedFailure) -> bool:
    route = failure.answer and failure.answer.route
    return bool(route and route[0] in failure.problem.goals and route[0] != failure.problem.start)


BUG_PATTERNS = (
    OutputBug(
        name="counts-cells",
        description="counts cells instead of moves",
        is_applicable=lambda protocol: (
            protocol.has_output_field("distance") and not (protocol.rules.costs or protocol.rules.count_start_cost)
        ),
        corrupt_answer=partial(_add_to_distance, 1),
        restore_answer=partial(_add_to_distance, -1),
        hint_template=(
            "Your distances are one too large, so you seem to count cells. "
            "Count the moves instead: the start has distance 0"
        ),
    ),
    OutputBug(
        name="counts-moves",
        description="counts moves instead of cells",
        is_applicable=lambda protocol: protocol.has_output_field("cells"),
        corrupt_answer=partial(_add_to_distance, -1),
        restore_answer=partial(_add_to_distance, 1),
        hint_template=(
            "Your counts are one too small, so you seem to count moves. "
            "Count the cells instead, including the start and the goal"
        ),
    ),
    OutputBug(
        name="backwards",
        description="prints the path backwards",
        is_applicable=_has_move_or_route_output,
        corrupt_answer=_reverse_path_order,
        restore_answer=_reverse_path_order,
        hint_template="Your paths are backwards. Reverse the path after you trace it back from the goal",
    ),
    OutputBug(
        name="transposed",
        description="prints the path with rows and columns swapped",
        is_applicable=_has_move_or_route_output,
        corrupt_answer=_transpose_answer,
        restore_answer=_transpose_answer,
        hint_template="Your paths have rows and columns swapped. Check their order when you print the path",
    ),
    OutputBug(
        name="goal-to-start",
        description="prints the path from the goal to the start",
        is_applicable=lambda protocol: protocol.has_output_field("path"),
        corrupt_answer=_invert_path_direction,
        restore_answer=_invert_path_direction,
        hint_template=(
            "Your paths lead from the goal to the start. Print the moves that lead from the start to the goal"
        ),
    ),
    OutputBug(
        name="route-off-by-one",
        description="prints cells off by one",
        is_applicable=lambda protocol: protocol.has_output_field("route"),
        corrupt_answer=partial(_shift_route_coordinates, 1),
        restore_answer=partial(_shift_route_coordinates, -1),
        hint_template=(
            "Your output seems to count coordinates from {other_base}. "
            "Count rows and columns from {base} when you print them"
        ),
    ),
    OutputBug(
        name="route-rows-from-top",
        description="prints rows that are numbered from the top",
        is_applicable=lambda protocol: protocol.has_bottom_origin and protocol.has_output_field("route"),
        corrupt_answer=_flip_route_rows,
        restore_answer=_flip_route_rows,
        hint_template="Your output seems to number the rows from the top. Row {base} is the bottom row",
    ),
    _make_stale_index_pattern("stale-index", _ROW_AXIS, "row", "column"),
    _make_stale_index_pattern("stale-column-index", _COLUMN_AXIS, "column", "row"),
    FailureSignatureBug(
        name="route-from-goal",
        description="prints a route that begins at the goal",
        is_applicable=lambda protocol: protocol.has_output_field("route"),
        matches_signature=_has_route_from_goal,
        is_fallback=True,
        hint_template="Your paths begin at the goal. List the cells from the start to the goal",
    ),
    FailureSignatureBug(
        name="paints-visited",
        description="marks every cell that it visits",
        # With one-way moves, a cell of a path can have only one legal move, like a dead end.
        is_applicable=lambda protocol: (
            protocol.has_output_field("painted") and protocol.rules.move_set.is_mirror_symmetric(-1, -1)
        ),
        is_triggered_by=simulations.has_branch_on_path,
        matches_signature=_has_painted_dead_ends,
        hint_template=(
            "Your output marks cells that the search only visited. "
            "Trace the path back from the goal, and mark only its cells"
        ),
    ),
    FailureSignatureBug(
        name="paints-blocked-end",
        description="marks a path from or to a wall",
        is_applicable=lambda protocol: protocol.has_output_field("painted") and not protocol.constraints.open_ends,
        is_triggered_by=lambda problem: problem.has_blocked_endpoint,
        matches_signature=_has_painted_blocked_endpoint,
        required_support=Support.PASSES,
        min_match_ratio=0,
        hint_template=(
            "Your output marks a path when the start or the goal is a wall. In that case, answer {unreachable}"
        ),
    ),
)
