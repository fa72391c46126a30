"""Parsing of the keys of a suite file or preset that set `Rules`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from grader.errors import GraderError
from grader.mazes.cost_validation import parse_cost
from grader.mazes.costs import NUMBERS, CostRule
from grader.mazes.move_sets import (
    NAMED_MOVE_RULES,
    CornerRule,
    ListedMove,
    MoveRule,
    parse_move_cost,
    validate_next_move,
)
from grader.mazes.parsing.legend import Legend
from grader.mazes.rules import CostCell, GoalRule, PathRule, Rules
from grader.util.yaml_nodes import MappingNode, Node, SequenceNode


def read_rules(fields: Mapping[str, Node]) -> dict[str, Any]:
    """Return the values of the `RULE_KEYS` in `fields`."""
    return {key: read_value(fields[key], key) for key, read_value in _READER_BY_KEY.items() if key in fields}


def validate_rules(rules: Rules, legend: Legend, fields: Mapping[str, Node]) -> None:
    """Raise GraderError, at the line of a key in `fields`, if `rules` conflict with each other or with `legend`."""
    for key, message in rules.find_conflicts():
        if key in fields:
            raise fields[key].make_error(message)
    if node := fields.get("costs") or fields.get("legend"):
        try:
            legend.with_costs(rules.costs)
        except GraderError as error:
            raise node.make_error(error.message) from None


def _read_moves(node: Node, key: str) -> MoveRule:
    if not isinstance(node, SequenceNode):
        rule_by_name = {str(rule): rule for rule in NAMED_MOVE_RULES}
        return rule_by_name[node.as_choice(key, rule_by_name)]
    moves: list[ListedMove] = []
    for item in node.items or [node]:
        if not isinstance(item, SequenceNode) or len(item.items) not in (2, 3):
            raise item.make_error(
                "write each of `moves` as [row_offset, col_offset] or [row_offset, col_offset, cost], "
                "as in `moves: [[0, 1], [1, 0, 2]]`"
            )
        row_offset, col_offset = (offset.as_integer(key) for offset in item.items[:2])
        move = row_offset, col_offset, _read_cost(parse_move_cost, item.items[2], key) if item.items[2:] else 1
        try:
            validate_next_move(move, moves)
        except GraderError as error:
            raise item.make_error(error.message) from None
        moves.append(move)
    return tuple(moves)


def _read_cost_rule(node: Node, key: str) -> CostRule:
    if node.is_null:
        return ()
    if isinstance(node, MappingNode):
        return tuple((symbol, _read_cost(parse_cost, value, key)) for symbol, value in node.values.items())
    if isinstance(node, SequenceNode) or node.as_text(key).strip().lower() != NUMBERS:
        raise node.make_error(f'`{key}` must be `{NUMBERS}`, or a cost for each symbol, as in `{{".": 1, "~": 5}}`')
    return NUMBERS


def _read_cost[Cost](parse: Callable[[object, str], Cost], node: Node, key: str) -> Cost:
    """Return the result of `parse` for the number or other text in `node`."""
    text = node.as_text(key).strip()
    cost: object = text
    with suppress(ValueError):
        cost = int(text) if text.lstrip("-").isdecimal() else float(text)
    try:
        return parse(cost, f"a cost in `{key}`")
    except GraderError as error:
        raise node.make_error(error.message) from None


_READER_BY_KEY: dict[str, Callable[[Node, str], object]] = {
    "paths": lambda node, key: PathRule(node.as_choice(key, tuple(PathRule))),
    "moves": _read_moves,
    "goals": lambda node, key: GoalRule(node.as_choice(key, tuple(GoalRule))),
    "costs": _read_cost_rule,
    "cost_cell": lambda node, key: CostCell(node.as_choice(key, tuple(CostCell))),
    "count_start_cost": Node.as_boolean,
    "diagonal_cost": partial(_read_cost, parse_move_cost),
    "corner_cutting": lambda node, key: CornerRule(node.as_choice(key, tuple(CornerRule))),
    "waypoints": Node.as_boolean,
}
RULE_KEYS = tuple(_READER_BY_KEY)
