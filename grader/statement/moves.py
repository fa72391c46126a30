"""The statement's sentences on the legal moves and their costs."""

from collections.abc import Iterator
from string.templatelib import Template

from grader.mazes.costs import format_distance
from grader.mazes.graph import DISTANCE_TOLERANCE
from grader.mazes.move_sets import DESCRIPTION_BY_MOVE_RULE, SQRT2, CornerRule, MoveCost
from grader.mazes.rules import Rules
from grader.protocols.model import IOProtocol

_SENTENCE_BY_CORNER_RULE = {
    CornerRule.ALWAYS: t"A move may pass diagonally between two walls.",
    CornerRule.ONE_WALL: t"A diagonal move is allowed only if at most one of the two cells beside it is a wall.",
    CornerRule.NEVER: t"A diagonal move is allowed only if neither of the two cells beside it is a wall.",
}


def describe_moves(rules: Rules) -> Iterator[Template]:
    """Yield the sentences that define the legal moves."""
    if description := DESCRIPTION_BY_MOVE_RULE.get(rules.moves):
        yield t"A move goes {description:words}."
    else:
        offsets = "; ".join(_format_offset(move.row_offset, move.col_offset) for move in rules.move_set.moves)
        yield t"A move goes to an open cell in one of these ways: {offsets:words}."
    if any(max(abs(move.row_offset), abs(move.col_offset)) > 1 for move in rules.move_set.moves):
        yield t"A move may jump over walls."
    if rules.has_diagonals:
        yield _SENTENCE_BY_CORNER_RULE[rules.corner_cutting]


def describe_costs(protocol: IOProtocol) -> Iterator[Template]:
    """Yield the sentences that define the cost of a path under weighted rules."""
    rules = protocol.rules
    verb = "leaves" if rules.has_source_costs else "enters"
    if rules.move_set.has_unit_costs:
        yield t"A move costs as much as the cell that it {verb:words}." if rules.costs else t"A move costs 1."
    else:
        if rules.has_diagonal_cost:
            yield t"A straight move costs 1, and a diagonal move costs {_format_cost(rules.diagonal_cost):words}."
        else:
            moves = rules.move_set.listed_moves
            costs = "; ".join(f"{_format_cost(cost)} for {_format_offset(row, col)}" for row, col, cost in moves)
            yield t"A move costs {costs:words}."
        if rules.costs:
            yield t"That is multiplied by the cost of the cell that the move {verb:words}."
    if rules.costs and (protocol.has_input_symbol("start") or protocol.has_input_symbol("goal")):
        yield t"A cell that is marked as the start or a goal costs 1."
    if rules.count_start_cost:
        start_cost = "the cost of the start cell" if rules.costs else "1 for the start cell"
        yield t"The cost of a path is the sum over its moves, plus {start_cost:words}."
    else:
        free_cell = "last" if rules.has_source_costs else "start"
        yield t"The cost of a path is the sum over its moves; the {free_cell:words} cell adds nothing."
    yield t"A shortest path is one with the least cost."
    if rules.has_fractional_costs and protocol.has_distance_output:
        yield t"A cost in your answer may have an absolute or relative error of up to {DISTANCE_TOLERANCE}."


def _format_offset(row_offset: int, col_offset: int) -> str:
    parts = ((row_offset, "down", "up"), (col_offset, "right", "left"))
    return " and ".join(
        f"{abs(offset)} {positive_word if offset > 0 else negative_word}"
        for offset, positive_word, negative_word in parts
        if offset
    )


def _format_cost(cost: MoveCost) -> str:
    return "the square root of 2" if cost == SQRT2 else format_distance(float(cost))
