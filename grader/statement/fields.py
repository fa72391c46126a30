"""The statement's descriptions of template fields, symbols and move names."""

from collections.abc import Callable
from string.templatelib import Template

from grader.mazes.costs import format_distance
from grader.protocols.fields import DESCRIPTION_BY_FIELD, FIELD_PATTERN
from grader.protocols.grid_format import DESCRIPTION_BY_ROLE, OPEN, WALL, GridFormat
from grader.protocols.model import IOProtocol
from grader.protocols.weighted_grid_format import WeightedGridFormat
from grader.statement.document import Block, join_templates, make_bullet_list

DIRECTION_NAME_BY_MOVE = {"D": "down", "L": "left", "R": "right", "U": "up"}


def describe_coordinate_order(protocol: IOProtocol) -> str:
    return "its column and then its row" if protocol.is_column_first else "its row and then its column"


def build_field_list(protocol: IOProtocol, template: str) -> Block:
    fields = dict.fromkeys(FIELD_PATTERN.findall(template))
    return make_bullet_list(t"{f'{{{field}}}'} is {describe_field(protocol, field)}." for field in fields)


def describe_field(protocol: IOProtocol, field: str) -> Template:
    """Return the description of `field`, with its placeholders filled in from `protocol`."""
    parts = FIELD_PATTERN.split(DESCRIPTION_BY_FIELD[field])
    return join_templates(
        (_PLACEHOLDER_FORMATTERS[part](protocol) if index % 2 else Template(part) for index, part in enumerate(parts)),
        "",
    )


def _describe_painting_rules(protocol: IOProtocol) -> Template:
    text = t"{_describe_symbol(protocol.printed_symbol_by_role['path'])} on each cell of the path"
    if protocol.output_symbols:
        text += t", and otherwise {describe_symbols(protocol.output_grid_format, protocol)}"
    text += t". Marking the start and the goal is optional"
    if protocol.visited:
        text += t". Other open cells may be shown as {join_templates(map(_describe_symbol, protocol.visited), ' or ')}"
    return text


def describe_move_names(protocol: IOProtocol) -> Template:
    return join_templates(
        (t"{protocol.notation.format_move(move)} for {word:words}" for move, word in DIRECTION_NAME_BY_MOVE.items()),
        ", ",
    )


def describe_symbols(grid_format: GridFormat, protocol: IOProtocol) -> Template:
    descriptions = {
        role: t"{_describe_symbol(grid_format.symbol_by_role[role])} for {description:words}"
        for role, description in DESCRIPTION_BY_ROLE.items()
        if role in grid_format.symbol_by_role
    }
    if isinstance(grid_format, WeightedGridFormat):
        cost_descriptions = [
            t"{_describe_symbol(symbol)} for an open cell that costs {format_distance(cost):words}"
            for cost, symbol in sorted(grid_format.symbol_by_cost.items())
        ]
        descriptions[OPEN] = join_templates(cost_descriptions or [t"the cost of each open cell as a number"], ", ")
    if not protocol.constraints.walls:
        del descriptions[WALL]
    return join_templates(descriptions.values(), ", ")


def describe_waypoint_rule(protocol: IOProtocol) -> Template:
    return t". The cells inside a straight or diagonal run may be omitted" if protocol.rules.waypoints else t""


def _describe_symbol(symbol: str) -> Template:
    return t"{symbol}" if symbol.strip() else t"{'a space' if symbol == ' ' else 'white space':words}"


_PLACEHOLDER_FORMATTERS: dict[str, Callable[[IOProtocol], Template]] = {
    "symbols": lambda protocol: describe_symbols(protocol.input_grid_format, protocol),
    "separator": lambda protocol: _describe_symbol(protocol.separator) if protocol.separator else t"nothing",
    "first_number": lambda protocol: t"{protocol.batch.first}",
    "move_spacing": lambda protocol: t"which spaces may separate" if protocol.letters else t"as one word",
    "coordinate_order": lambda protocol: Template(describe_coordinate_order(protocol)),
    "move_names": describe_move_names,
    "example_cell": lambda _: t"{'(2, 3)'}",
    "waypoint_rule": describe_waypoint_rule,
    "path_length": lambda protocol: (
        t"the cost of the path" if protocol.rules.is_weighted else t"the number of moves on the path"
    ),
    "distance_unit": lambda protocol: t"cost of a path" if protocol.rules.is_weighted else t"number of moves",
    "painting_rules": _describe_painting_rules,
}
