"""The statement's description of a function: its signatures, arguments and result."""

from collections.abc import Iterator
from string.templatelib import Template

from grader.drivers.leetcode import LEETCODE_LANGUAGE_NAMES, has_fixed_types
from grader.drivers.signatures import LANGUAGE_DISPLAY_NAMES, format_signature
from grader.protocols.fields import DESCRIPTION_BY_FIELD
from grader.protocols.function.model import CellType, FunctionEnvironment, FunctionSpec, ReturnKind
from grader.protocols.model import IOProtocol
from grader.statement.document import (
    Block,
    join_templates,
    make_bullet_list,
    make_paragraph,
)
from grader.statement.fields import (
    describe_coordinate_order,
    describe_field,
    describe_move_names,
    describe_symbols,
    describe_waypoint_rule,
)

_DESCRIPTION_BY_CELL_TYPE = {
    CellType.NUMBERS: "a list of rows, each a list of numbers",
    CellType.CHARACTERS: "a list of rows, each a list of characters",
    CellType.STRINGS: "a list of rows, each a string",
}


def build_function_blocks(protocol: IOProtocol, function: FunctionSpec) -> Iterator[Block]:
    yield make_paragraph(t"Submit a function, in one of these languages:")
    yield make_bullet_list(
        t"{title:words}: {format_signature(function, language)}" for language, title in LANGUAGE_DISPLAY_NAMES.items()
    )
    notes = [t"It may be a free function, a static method, or a method of a class that needs no constructor arguments."]
    if has_fixed_types(function):
        languages = ", ".join(LEETCODE_LANGUAGE_NAMES)
        notes.append(t"These languages are also accepted, with exactly LeetCode's signature: {languages:words}.")
    if others := function.names[1:]:
        notes.append(t"It may also be named {join_templates((t'{name}' for name in others), ' or ')}.")
    notes.append(t"Your own {'main'} is not run, and what you print is ignored.")
    if function.environment is FunctionEnvironment.LEETCODE:
        notes.append(t"As on LeetCode, the usual libraries need no import.")
    yield make_paragraph(*notes)
    yield make_bullet_list(t"{name} is {_describe_argument(protocol, function, name)}." for name in function.arguments)
    result = [t"It returns {_describe_return_value(protocol, function)}."]
    if function.unreachable is not None:
        result.append(t"If there is no path, it returns {function.unreachable}.")
    if function.unreachable == "null":
        empty = "-1" if function.returns in (ReturnKind.DISTANCE, ReturnKind.CELLS) else "an empty result"
        result.append(t"In Python that is {'None'}; {empty:words} counts as the same.")
    yield make_paragraph(*result)


def _describe_argument(protocol: IOProtocol, function: FunctionSpec, name: str) -> Template:
    if name == "maze":
        symbols = describe_symbols(protocol.input_grid_format, protocol)
        return t"{_DESCRIPTION_BY_CELL_TYPE[function.cells]:words}, with {symbols}"
    if name in DESCRIPTION_BY_FIELD:
        return describe_field(protocol, name)
    return t"the {name:words} cell, as {describe_coordinate_order(protocol):words}"


def _describe_return_value(protocol: IOProtocol, function: FunctionSpec) -> Template:
    if function.returns is ReturnKind.ROUTE:
        order = describe_coordinate_order(protocol)
        waypoint_rule = describe_waypoint_rule(protocol)
        return t"the path's cells from the start to the goal, including both, each as {order:words}{waypoint_rule}"
    if function.returns is ReturnKind.PATH:
        return t"the path as a string of moves: {describe_move_names(protocol)}"
    if function.returns is ReturnKind.REACHABLE:
        return t"{function.output_template} if there is a path"
    return describe_field(protocol, function.returns)
