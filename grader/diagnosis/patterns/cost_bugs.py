"""Bugs that need cell costs, move costs, a corner rule or a move set other than the four or eight neighbors."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.diagnosis import cost_simulations
from grader.diagnosis.bug_pattern import FailureSignatureBug, ObservedFailure, Support, requires_shortest_path
from grader.diagnosis.predicted_bugs import MoveRuleBug, SuboptimalPathBug
from grader.diagnosis.simulations import get_solution_distance, has_unequal_costs, is_plain_bfs, replace_rules
from grader.generation.connectivity import has_all_straight_moves
from grader.mazes.move_sets import FOUR_WAY, CornerRule
from grader.mazes.rules import CostCell, GoalRule
from grader.protocols.model import IOProtocol

_MAX_INT32 = 2**31 - 1
_MIN_USUAL_INFINITY = 10**9  # a program may also fail from here on, or on a longer path that it does not print
_DIJKSTRA_REMEDY = "Use Dijkstra's algorithm, with a priority queue that is ordered by total cost"


def _has_target_cost_output(protocol: IOProtocol) -> bool:
    return protocol.has_distance_output and bool(protocol.rules.costs) and not protocol.rules.has_source_costs


def _has_source_cost_output(protocol: IOProtocol) -> bool:
    return protocol.has_distance_output and protocol.rules.has_source_costs


def _remove_up_and_left_moves(protocol: IOProtocol, problem: Problem) -> Problem:
    moves = tuple(move for move in problem.rules.move_set.listed_moves if min(move[:2]) >= 0)
    return replace_rules(problem, moves=moves)


def _remove_costs(protocol: IOProtocol, problem: Problem) -> Problem:
    unweighted_problem = replace(problem, maze=problem.maze.with_costs(None))
    return replace_rules(unweighted_problem, costs=(), moves=problem.rules.move_set.list_unit_moves())


def _can_moves_into_cell_differ_in_cost(protocol: IOProtocol) -> bool:
    return protocol.rules.move_set.has_unequal_costs or protocol.rules.has_source_costs


def _can_final_moves_differ_in_cost(protocol: IOProtocol) -> bool:
    """Return whether the moves into goals can differ in cost. Otherwise the first path to enqueue a goal is optimal."""
    rules = protocol.rules
    return _can_moves_into_cell_differ_in_cost(protocol) or (bool(rules.costs) and rules.goals != GoalRule.ONE)


def _can_manhattan_distance_overestimate(protocol: IOProtocol) -> bool:
    costs, move_set = protocol.rules.costs, protocol.rules.move_set
    min_cell_cost = min([1, *([protocol.constraints.costs[0]] if isinstance(costs, str) else dict(costs).values())])
    return any(
        move.weight * min_cell_cost < (abs(move.row_offset) + abs(move.col_offset)) * move_set.scale
        for move in move_set.moves
    )


def _exceeds_int32(problem: Problem) -> bool:
    return get_solution_distance(problem) > _MAX_INT32


def _is_answer_truncated_to_int32(failure: ObservedFailure) -> bool:
    answer = failure.answer
    return answer is not None and _exceeds_int32(failure.problem) and (answer.distance or 0) <= _MAX_INT32


def _make_heuristic_pattern(
    distance_name: str, heuristic: cost_simulations.Heuristic, can_overestimate: Callable[[IOProtocol], bool]
) -> SuboptimalPathBug:
    return SuboptimalPathBug(
        name=f"{distance_name.lower().replace(' ', '-')}-heuristic",
        description=f"uses A* with the {distance_name} distance, which is inadmissible here",
        is_applicable=lambda protocol: (
            requires_shortest_path(protocol)
            and protocol.rules.goals == GoalRule.ONE
            and not is_plain_bfs(protocol.rules)
            and can_overestimate(protocol)
        ),
        predict_costs=partial(cost_simulations.predict_a_star_costs, heuristic),
        hint_template=(
            f"Your search seems to use a heuristic that overestimates, such as the {distance_name} distance. "
            "Use an estimate that never exceeds the remaining cost, or use 0"
        ),
    )


def _make_corner_pattern(
    name: str, description: str, actual_rule: CornerRule, is_applicable: Callable[[IOProtocol], bool], symptom: str
) -> MoveRuleBug:
    return MoveRuleBug(
        name=name,
        description=description,
        is_applicable=lambda protocol: protocol.rules.has_diagonals and is_applicable(protocol),
        transform_problem=lambda protocol, problem: replace_rules(problem, corner_cutting=actual_rule),
        hint_template=f"Your search seems to {symptom}. Allow a diagonal move {{corner_condition}}",
    )


BUG_PATTERNS = (
    SuboptimalPathBug(
        name="stops-when-enqueued",
        description="stops Dijkstra's algorithm when a goal is first enqueued",
        is_applicable=lambda protocol: requires_shortest_path(protocol) and _can_final_moves_differ_in_cost(protocol),
        predict_costs=cost_simulations.predict_first_enqueued_costs,
        # A search that never updates an enqueued cell often gives the same answers, so the hint covers both bugs.
        hint_template=(
            "Your search seems to accept the first path that enqueues a goal, but a cheaper one can follow. "
            "Update the cost of each cell until it is dequeued, and stop when a goal is dequeued"
        ),
    ),
    SuboptimalPathBug(
        name="marks-when-enqueued",
        description="uses Dijkstra's algorithm, but never updates the cost of an enqueued cell",
        is_applicable=lambda protocol: (
            requires_shortest_path(protocol) and _can_moves_into_cell_differ_in_cost(protocol)
        ),
        predict_costs=cost_simulations.predict_unrelaxed_costs,
        hint_template=(
            "Your search seems to keep the first path that enqueues a cell, but a cheaper one can follow. "
            "Expand the cheapest cell first, and mark a cell as visited only when it is dequeued"
        ),
    ),
    MoveRuleBug(
        name="diagonal-costs-one",
        description="gives a diagonal move the cost of a straight move",
        is_applicable=lambda protocol: protocol.rules.has_diagonal_cost,
        transform_problem=lambda protocol, problem: replace_rules(problem, diagonal_cost=1),
        hint_template=(
            "Your search seems to give a diagonal move the same cost as a straight move. "
            "Multiply its cost by {diagonal_cost}, and expand the cheapest path first"
        ),
    ),
    MoveRuleBug(
        name="unused-diagonals",
        description="never moves diagonally, or gives a diagonal move too high a cost",
        is_applicable=lambda protocol: protocol.rules.has_diagonal_cost,
        transform_problem=lambda protocol, problem: replace_rules(problem, moves=FOUR_WAY),
        hint_template=(
            "Your search never seems to save any cost with a diagonal move. "
            "Include the four diagonal moves, each with a cost of {diagonal_cost}"
        ),
    ),
    MoveRuleBug(
        name="ignores-costs",
        description="ignores the costs and counts moves",
        is_applicable=lambda protocol: protocol.has_distance_output and has_unequal_costs(protocol.rules),
        transform_problem=_remove_costs,
        hint_template=f"Your search seems to ignore the costs, so that every move counts as 1. {_DIJKSTRA_REMEDY}",
    ),
    MoveRuleBug(
        name="counts-start-cost",
        description="adds the cost of the start cell",
        is_applicable=lambda protocol: _has_target_cost_output(protocol) and not protocol.rules.count_start_cost,
        transform_problem=lambda protocol, problem: replace_rules(problem, count_start_cost=True),
        hint_template=(
            "Your distances seem to include the cost of the start cell. "
            "Count only the cells that you enter: the start has distance 0"
        ),
    ),
    MoveRuleBug(
        name="omits-start-cost",
        description="omits the cost of the start cell",
        is_applicable=lambda protocol: protocol.has_distance_output and protocol.rules.count_start_cost,
        transform_problem=lambda protocol, problem: replace_rules(problem, count_start_cost=False),
        hint_template=(
            "Your distances seem to omit the cost of the start cell. Begin the search with that cost, not with 0"
        ),
    ),
    MoveRuleBug(
        name="pays-for-source",
        description="adds the cost of the cell that a move leaves",
        is_applicable=_has_target_cost_output,
        transform_problem=lambda protocol, problem: replace_rules(
            problem, cost_cell=CostCell.SOURCE, count_start_cost=False
        ),
        hint_template=(
            "Your search seems to add the cost of the cell that a move leaves, so it omits the goal. "
            "Add the cost of the cell that the move enters"
        ),
    ),
    MoveRuleBug(
        name="pays-for-target",
        description="adds the cost of the cell that a move enters",
        is_applicable=_has_source_cost_output,
        transform_problem=lambda protocol, problem: replace_rules(problem, cost_cell=CostCell.TARGET),
        hint_template=(
            "Your search seems to add the cost of the cell that a move enters, so it omits the start. "
            "Add the cost of the cell that the move leaves"
        ),
    ),
    MoveRuleBug(
        name="counts-goal-cost",
        description="adds the cost of the goal cell",
        is_applicable=_has_source_cost_output,
        transform_problem=lambda protocol, problem: replace_rules(
            problem, cost_cell=CostCell.TARGET, count_start_cost=True
        ),
        hint_template="Your distances seem to include the cost of the goal cell. Count only the cells that you leave",
    ),
    MoveRuleBug(
        name="cheapest-down-and-right",
        description="finds the cheapest path that never moves up or left",
        is_applicable=lambda protocol: (
            requires_shortest_path(protocol) and bool(protocol.rules.costs) and has_all_straight_moves(protocol.rules)
        ),
        transform_problem=_remove_up_and_left_moves,
        hint_template=(
            "Your search never seems to move up or left, but the cheapest path can. "
            "Use {algorithm} that tries every direction, not only down and right"
        ),
    ),
    _make_corner_pattern(
        "cuts-corners",
        "moves diagonally without checking the two cells beside the move",
        CornerRule.ALWAYS,
        lambda protocol: protocol.rules.corner_cutting != CornerRule.ALWAYS,
        "cut the corners of walls",
    ),
    _make_corner_pattern(
        "cuts-single-corners",
        "moves diagonally if only one of the two cells beside the move is open",
        CornerRule.ONE_WALL,
        lambda protocol: protocol.rules.corner_cutting == CornerRule.NEVER,
        "cut the corner of a single wall",
    ),
    _make_corner_pattern(
        "avoids-corners",
        "never moves diagonally past a wall",
        CornerRule.NEVER,
        lambda protocol: protocol.rules.corner_cutting != CornerRule.NEVER and not is_plain_bfs(protocol.rules),
        "reject every diagonal move that passes a wall",
    ),
    _make_heuristic_pattern(
        "Manhattan", lambda rows, cols: abs(rows) + abs(cols), _can_manhattan_distance_overestimate
    ),
    _make_heuristic_pattern("squared Euclidean", lambda rows, cols: rows**2 + cols**2, lambda protocol: True),
    SuboptimalPathBug(
        name="fewest-moves",
        description="finds a path with BFS, and then adds up its costs",
        is_applicable=lambda protocol: requires_shortest_path(protocol) and has_unequal_costs(protocol.rules),
        predict_costs=cost_simulations.predict_bfs_costs,
        hint_template=f"Your search seems to find the fewest moves instead of the lowest cost. {_DIJKSTRA_REMEDY}",
    ),
    FailureSignatureBug(
        name="distance-overflow",
        description="stores distances in 32-bit integers",
        is_applicable=lambda protocol: protocol.has_output_field("distance") and protocol.constraints.uses_large_costs,
        matches_signature=_is_answer_truncated_to_int32,
        may_match_signature=lambda failure: get_solution_distance(failure.problem) >= _MIN_USUAL_INFINITY,
        is_triggered_by=_exceeds_int32,
        required_support=Support.PASSES,
        min_match_ratio=0.75,
        hint_template=(
            "Your distances seem to overflow: they never exceed 2,147,483,647, even if the optimal cost does. "
            "Use 64-bit integers, also for the value that stands for infinity"
        ),
    ),
)
