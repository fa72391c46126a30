"""Parsing of the `expected` field and of cell coordinates."""

import re

from msgspec.structs import replace

from grader.cases.model import UNREACHABLE, Answer
from grader.errors import quote_text
from grader.mazes.grid import Cell
from grader.mazes.moves import STRAIGHT_MOVES
from grader.util.yaml_nodes import Node, PairListNode, ScalarNode, SequenceNode

_EXPECTED_KEYS = ("distance", "path", "distances")
_UNREACHABLE_LITERALS = ("unreachable", "-1")
_EMPTY_ANSWER = Answer()
_CELL_PATTERN = re.compile(r"\(?\s*(-?[0-9]{1,18})(?:\s*,\s*|\s+)(-?[0-9]{1,18})\s*\)?")
_NUMBER_PATTERN = re.compile(r"[-+]?[0-9]{1,19}(\.[0-9]{0,30}(?:[eE][-+]?[0-9]{1,2})?)?")
_PATH_SEPARATOR_DELETION_TABLE = str.maketrans("", "", " ,\t\r\n")


def read_cell(node: Node, name: str) -> Cell:
    """Return the cell in `node`, which is a list of two integers or text such as "(0, 3)". `name` is its key."""
    if isinstance(node, SequenceNode) and len(node.items) == 2:
        return node.items[0].as_integer(name), node.items[1].as_integer(name)
    if isinstance(node, ScalarNode) and (match := _CELL_PATTERN.fullmatch(node.text.strip())):
        return int(match[1]), int(match[2])
    raise node.make_error(f"write `{name}` with cells as [row, column], such as [0, 3]")


def is_cell_list(node: Node) -> bool:
    """Return whether `node` is a list of cells, as opposed to the two coordinates of one cell."""
    if not isinstance(node, SequenceNode) or not node.items:
        return False
    first_item = node.items[0]
    return isinstance(first_item, SequenceNode) or (
        isinstance(first_item, ScalarNode) and bool(_CELL_PATTERN.fullmatch(first_item.text.strip()))
    )


def read_expected(node: Node) -> Answer | None:
    """Return the expected answer in `node`, or None if it contains no value."""
    if node.is_null:
        return None
    fields = node.as_mapping("`expected`", _EXPECTED_KEYS)
    answer = _read_distance(fields.get("distance"))
    if "path" in fields:
        path_answer = _read_path(fields["path"], answer)
        if answer.has_goal_answer and path_answer.has_goal_answer and answer.unreachable != path_answer.unreachable:
            raise node.make_error("`distance` and `path` disagree on whether the goal can be reached; correct one")
        answer = Answer(
            answer.unreachable or path_answer.unreachable, answer.distance, path_answer.path, path_answer.route
        )
    if "distances" in fields and not fields["distances"].is_null:
        return replace(answer, distances=_read_distance_map(fields["distances"]))
    return answer if answer.has_goal_answer else None


def _read_distance(node: Node | None) -> Answer:
    if node is None or node.is_null:
        return _EMPTY_ANSWER
    if _is_unreachable_literal(node):
        return UNREACHABLE
    distance = _read_number(node, "distance")
    if distance < 0:
        raise node.make_error(f"`distance` must be a non-negative number or `unreachable`, got {distance}")
    return Answer(distance=distance)


def _read_number(node: Node, name: str) -> float:
    """Return the number in `node`, as an int if it is whole."""
    text = node.as_text(name).strip()
    if not (match := _NUMBER_PATTERN.fullmatch(text)):
        raise node.make_error(f"`{name}` must be a number, not {quote_text(text)}")
    if not match[1]:
        return int(text)
    return int(float(text)) if float(text).is_integer() else float(text)


def _read_path(node: Node, distance_answer: Answer) -> Answer:
    if _is_unreachable_literal(node):
        return UNREACHABLE
    if isinstance(node, PairListNode):
        return Answer(route=tuple(node.iter_pairs()))
    if isinstance(node, SequenceNode) and node.items and not _is_alphabetic_scalar(node.items[0]):
        return Answer(route=tuple(read_cell(cell, "path") for cell in node.items))
    if letters := _read_move_letters(node):
        return Answer(path=letters)
    # An empty value is a zero-length path, unless the distance implies that the path was omitted.
    if distance_answer.unreachable or (node.is_null and distance_answer.distance != 0):
        return _EMPTY_ANSWER
    return Answer(path="")


def _is_unreachable_literal(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.text.strip().lower() in _UNREACHABLE_LITERALS


def _is_alphabetic_scalar(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.text.isalpha()


def _read_move_letters(node: Node) -> str:
    if node.is_null:
        return ""
    items = node.as_items()
    letters = "".join([item.as_text("path") for item in items]).upper().translate(_PATH_SEPARATOR_DELETION_TABLE)
    if invalid_letters := letters.strip(STRAIGHT_MOVES):
        raise node.make_error(
            f"`path` contains {quote_text(invalid_letters[0])}; use the letters D, L, R and U, or a list of cells"
        )
    return letters


def _read_distance_map(node: Node) -> list[list[float]]:
    rows = [[_read_number(cell, "distances") for cell in row.as_list("distances")] for row in node.as_list("distances")]
    if not rows:
        raise node.make_error("`distances` is empty; give a list of numbers for each row")
    return rows
