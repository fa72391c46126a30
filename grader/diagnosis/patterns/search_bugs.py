"""Bugs in the search algorithm."""

from collections.abc import Callable
from functools import partial

from grader.answers.problem import Problem
from grader.answers.verdict import Reason, Verdict
from grader.diagnosis import simulations
from grader.diagnosis.bug_pattern import (
    BugPattern,
    FailureSignatureBug,
    InputConditionBug,
    MatchResult,
    ObservedFailure,
    PerformanceBug,
    Support,
    requires_shortest_path,
)
from grader.diagnosis.predicted_bugs import PATH_TOO_LONG_REASONS, MoveOrderBug, SearchBug
from grader.diagnosis.predictions import compute_answer_distance
from grader.generation.connectivity import has_all_straight_moves
from grader.mazes.move_sets import EIGHT_WAY
from grader.mazes.moves import DELTA_BY_MOVE, DIAGONAL_MOVES
from grader.mazes.rules import GoalRule
from grader.protocols.model import IOProtocol

_MIN_ROUTES_FOR_CERTAIN_TIMEOUT = 10**9  # no program can enqueue this many
_MIN_ENQUEUES_FOR_POSSIBLE_TIMEOUT = 50_000  # a slow program may time out on this many
_MIN_CYCLES_FOR_POSSIBLE_TIMEOUT = 15  # each cycle can double the number of paths
_MIN_QUADRATIC_PATH_MOVES = 100_000

_UNREACHABLE_HINT_TEMPLATE = "Your program fails when the goal is unreachable. In that case, answer {unreachable}"
_UP_OR_LEFT_MOVES = "".join(move for move, delta in DELTA_BY_MOVE.items() if min(delta) < 0)
_ANTI_DIAGONAL_MOVES = "".join(move for move, delta in DELTA_BY_MOVE.items() if delta in ((-1, 1), (1, -1)))
_DIRECTION_NAME_BY_DELTA = {
    (-1, 0): "up",
    (0, -1): "left",
    (-1, -1): "up and left",
    (-1, 1): "up and right",
    (1, -1): "down and left",
    (1, 1): "down and right",
}


def _requires_tie_breaking(protocol: IOProtocol) -> bool:
    return protocol.has_path_output and not protocol.rules.is_any_path_accepted


def _make_missing_diagonals_pattern(moves: str) -> BugPattern:
    direction = " or ".join(_DIRECTION_NAME_BY_DELTA[DELTA_BY_MOVE[move]] for move in moves)
    return SearchBug(
        name="never-" + direction.replace(" and ", "-").replace(" ", "-"),
        description=f"never steps diagonally {direction}",
        is_applicable=lambda protocol: protocol.has_goal_answer and protocol.rules.moves == EIGHT_WAY,
        simulate_search=partial(simulations.solve_without_moves, moves),
        reasons=(*PATH_TOO_LONG_REASONS, Reason.FALSE_UNREACHABLE),
        is_order_independent=True,
        hint_template=(
            f"Your search never seems to step diagonally {direction}. "
            "Check that your list of moves has all eight directions"
        ),
    )


def _make_missing_move_pattern(move: str) -> BugPattern:
    if move in DIAGONAL_MOVES:
        return _make_missing_diagonals_pattern(move)
    direction = _DIRECTION_NAME_BY_DELTA[DELTA_BY_MOVE[move]]
    return InputConditionBug(
        name=f"never-{direction}",
        description=f"never moves {direction}",
        is_applicable=lambda protocol: move in protocol.rules.move_set.codes,
        is_triggered_by=partial(simulations.requires_any_move, move),
        is_broad=True,
        hint_template=(
            f"Your program fails only when the path must go {direction}. "
            "Check your list of moves and your bounds checks"
        ),
    )


def _make_move_order_pattern(order: str) -> BugPattern:
    return MoveOrderBug(
        name=f"order-{order}",
        description=f"searches in the order {order}",
        is_applicable=lambda protocol: _requires_tie_breaking(protocol) and protocol.rules.order != order,
        order=order,
        simulate_search=partial(simulations.solve_with_move_order, order),
        reasons=(Reason.NOT_SMALLEST,),
        hint_template="Your search seems to try the moves in the order {actual_order}. Try them in the order {order}",
    )


def _match_exponential_growth(is_exponential: Callable[[Problem], bool], failure: ObservedFailure) -> MatchResult:
    if failure.verdict not in (Verdict.TLE, Verdict.MLE):
        return MatchResult.NO
    if not simulations.is_small_enough_to_simulate(failure.problem):
        return MatchResult.MAYBE  # any slow program fails a maze of this size
    return MatchResult.from_bool(is_exponential(failure.problem))


def _make_backtracking_pattern(name: str, remedy: str, *, is_for_shortest_paths: bool) -> BugPattern:
    return PerformanceBug(
        name=name,
        description="unmarks cells when it backtracks, so it tries every path",
        is_applicable=lambda protocol: requires_shortest_path(protocol) == is_for_shortest_paths,
        # A search that stops at its first path may find one at once, in any maze.
        is_triggered_by=lambda problem: (
            is_for_shortest_paths and simulations.reaches_route_count(_MIN_ROUTES_FOR_CERTAIN_TIMEOUT, problem)
        ),
        failure_matcher=partial(
            _match_exponential_growth,
            lambda problem: simulations.count_cycles(problem) >= _MIN_CYCLES_FOR_POSSIBLE_TIMEOUT,
        ),
        min_conclusive_failures=1,
        hint_template=f"Your search seems to visit the same cells repeatedly, so it runs out of time. {remedy}",
    )


def _is_longer_than_shortest(failure: ObservedFailure) -> bool:
    """Return whether the answer is a detour, or a length that a detour can have."""
    if failure.reason not in PATH_TOO_LONG_REASONS or failure.answer is None:
        return False
    if not simulations.is_plain_bfs(failure.problem.rules):
        return failure.reason == Reason.NOT_SHORTEST  # a distance alone may come from other costs or other moves
    distance = compute_answer_distance(failure.problem, failure.answer) or 0
    excess = distance - simulations.get_solution_distance(failure.problem)
    return excess > 0 and (failure.problem.rules.has_diagonals or excess % 2 == 0)


def _is_compatible_with_complete_search(failure: ObservedFailure) -> bool:
    """Return False for a missed goal or a wrong length, which suggest missing moves or a wrong count instead."""
    return failure.verdict == Verdict.WA and (
        simulations.is_trivial(failure.problem)
        or failure.reason not in (*PATH_TOO_LONG_REASONS, Reason.FALSE_UNREACHABLE)
    )


BUG_PATTERNS = (
    InputConditionBug(
        name="start-is-goal",
        description="mishandles a start that is the goal",
        is_applicable=lambda protocol: not protocol.constraints.distinct_ends,
        is_triggered_by=lambda problem: simulations.get_move_count(problem) == 0,
        hint_template="Your program fails when the start is the goal. Handle this case: the path has 0 moves",
    ),
    InputConditionBug(
        name="no-unreachable",
        description="has no answer when the goal is unreachable",
        is_applicable=lambda protocol: not protocol.constraints.reachable,
        is_triggered_by=lambda problem: problem.solution is None,
        hint_template=_UNREACHABLE_HINT_TEMPLATE,
    ),
    InputConditionBug(
        name="exhausted-search",
        description="checks for a start or goal on a wall, but has no answer when its search ends without a goal",
        is_applicable=lambda protocol: not protocol.constraints.reachable and not protocol.constraints.open_ends,
        is_triggered_by=lambda problem: problem.solution is None and not problem.has_blocked_endpoint,
        hint_template=_UNREACHABLE_HINT_TEMPLATE,
    ),
    InputConditionBug(
        name="only-down-and-right",
        description="never moves up or left",
        is_applicable=lambda protocol: has_all_straight_moves(protocol.rules),
        is_triggered_by=partial(simulations.requires_any_move, _UP_OR_LEFT_MOVES),
        is_broad=True,
        hint_template=(
            "Your program fails only when the path must go up or left. "
            "Use {algorithm} that tries every direction, not only down and right"
        ),
    ),
    *(_make_missing_move_pattern(move) for move, delta in DELTA_BY_MOVE.items() if delta in _DIRECTION_NAME_BY_DELTA),
    _make_missing_diagonals_pattern(_ANTI_DIAGONAL_MOVES),
    PerformanceBug(
        name="marks-when-popped",
        description="marks cells when they are dequeued, so its queue grows exponentially",
        # With unequal costs, Dijkstra's algorithm must mark a cell when it is dequeued.
        is_applicable=lambda protocol: not simulations.has_unequal_costs(protocol.rules),
        is_triggered_by=partial(simulations.reaches_route_count, _MIN_ROUTES_FOR_CERTAIN_TIMEOUT),
        failure_matcher=partial(
            _match_exponential_growth, partial(simulations.reaches_enqueue_count, _MIN_ENQUEUES_FOR_POSSIBLE_TIMEOUT)
        ),
        min_conclusive_failures=1,
        hint_template=(
            "Your search seems to visit the same cells many times. "
            "Mark each cell as visited when it is enqueued, not when it is dequeued"
        ),
    ),
    _make_backtracking_pattern(
        "tries-every-path", "Use {algorithm}, which visits each cell only once", is_for_shortest_paths=True
    ),
    _make_backtracking_pattern(
        "unmarks-cells", "Keep each cell marked as visited, even when you backtrack", is_for_shortest_paths=False
    ),
    InputConditionBug(
        name="quadratic-path",
        description="copies the path at each move",
        is_applicable=lambda protocol: protocol.has_path_output,
        is_triggered_by=lambda problem: simulations.get_move_count(problem) >= _MIN_QUADRATIC_PATH_MOVES,
    ),
    SearchBug(
        name="overwritten-parent",
        description="marks cells when they are dequeued, so a later neighbor overwrites the parent",
        is_applicable=_requires_tie_breaking,
        simulate_search=simulations.solve_with_overwritten_parents,
        reasons=(Reason.NOT_SMALLEST,),
        min_conclusive_failures=1,
        hint_template=(
            "Your BFS seems to reach a cell twice, and then overwrites its parent. "
            "Mark each cell as visited when it is enqueued"
        ),
    ),
    *map(_make_move_order_pattern, simulations.MOVE_ORDERS),
    SearchBug(
        name="ties-from-goal",
        description="breaks ties starting from the goal",
        is_applicable=lambda protocol: _requires_tie_breaking(protocol) and protocol.rules.goals == GoalRule.ONE,
        simulate_search=simulations.solve_from_goal,
        reasons=(Reason.NOT_SMALLEST,),
        hint_template=(
            "Your search seems to break ties starting from the goal. "
            "Search from the start, and try the moves in the order {order}"
        ),
    ),
    SearchBug(
        name="depth-first",
        description="takes the first path that a depth-first search finds",
        # With one-way moves, a search that omits the last move gives the same answers.
        is_applicable=lambda protocol: requires_shortest_path(protocol) and has_all_straight_moves(protocol.rules),
        simulate_search=simulations.solve_depth_first,
        reasons=PATH_TOO_LONG_REASONS,
        hint_template="Your search seems to be depth-first, so it can miss the shortest path. {queue_remedy}",
    ),
    FailureSignatureBug(
        name="longer-paths",
        description="finds paths that are not the shortest, for example because it uses its queue as a stack",
        is_applicable=requires_shortest_path,
        matches_signature=_is_longer_than_shortest,
        may_match_signature=_is_compatible_with_complete_search,
        min_conclusive_failures=1,
        required_support=Support.PASSES,
        min_match_ratio=1,
        is_fallback=True,
        hint_template="Your search sometimes finds a longer path than the shortest one. {queue_remedy}",
    ),
    FailureSignatureBug(
        name="wrong-tie-break",
        description="chooses the wrong one of several shortest paths",
        is_applicable=_requires_tie_breaking,
        matches_signature=lambda failure: failure.reason == Reason.NOT_SMALLEST,
        required_support=Support.PASSES_OR_MATCHES,
        min_match_ratio=0.75,
        is_fallback=True,
        hint_template=(
            "Your search picks the wrong one of several shortest paths. "
            "Try the moves in the order {order}, and mark each cell when it is enqueued"
        ),
    ),
    SearchBug(
        name="entrance-revisited",
        description="returns to a start on the border and treats it as an exit",
        is_applicable=lambda protocol: (
            protocol.rules.goals == GoalRule.BORDER and simulations.is_plain_bfs(protocol.rules)
        ),
        simulate_search=simulations.solve_with_unvisited_start,
        reasons=(Reason.WRONG_DISTANCE, Reason.FALSE_REACHABLE, Reason.MISSES_GOAL),
        is_order_independent=True,
        hint_template=(
            "Your search seems to return to the entrance and treat it as an exit. "
            "Mark the entrance as visited before you search"
        ),
    ),
)
