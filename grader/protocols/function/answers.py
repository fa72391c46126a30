"""Conversion of a function's return value to an answer, for both a solver's objects and a driver's JSON."""

import math
import reprlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from grader.answers.notation import DEFAULT_NOTATION, Notation
from grader.answers.problem import Problem
from grader.cases.model import UNREACHABLE, Answer
from grader.errors import GraderError
from grader.mazes.grid import Cell
from grader.mazes.rules import DEFAULT_ORDER
from grader.protocols.function.json_conversion import convert_to_json_type
from grader.protocols.tokens.path_parser import compute_max_path_length, read_moves
from grader.protocols.tokens.tokenizer import TextCursor

_COORDINATE_FIELD_NAMES = (("row", "col"), ("row", "column"), ("r", "c"))
_MAX_INTEGER_MAGNITUDE = 10**18


def convert_to_answer(value: object, problem: Problem) -> Answer:
    """Return `value` as a distance, moves or a route, depending on its type."""
    if isinstance(value, Iterator):
        value = list(islice(value, compute_max_path_length(problem) + 1))
    value = _normalize_value(value)
    if is_no_path_value(value) and not (value == "" and has_empty_shortest_path(problem)):
        return UNREACHABLE
    if isinstance(value, str) or (isinstance(value, list) and isinstance(_normalize_value(value[0]), str)):
        return Answer(path=convert_to_moves(value, problem, DEFAULT_NOTATION))
    if isinstance(value, list):
        return Answer(route=convert_to_route(value, problem))
    return Answer(distance=convert_to_distance(value, problem, "a distance, a string of moves or a list of cells"))


def is_no_path_value(value: object) -> bool:
    """Return whether `value` is a conventional result for an unreachable goal."""
    return value is None or value in (-1, math.inf, "", [])


def has_empty_shortest_path(problem: Problem) -> bool:
    return problem.solution is not None and problem.solution.move_count == 0


def convert_to_integer(value: object, expected_description: str) -> int:
    if (number := _try_convert_to_integer(value)) is None:
        raise make_return_value_error(value, expected_description)
    return number


def convert_to_distance(value: object, problem: Problem, expected_description: str) -> float:
    """Return `value` as a distance. It must be whole unless `problem` has fractional costs."""
    if (distance := _try_convert_to_distance(value, problem.graph.scale != 1)) is None:
        raise make_return_value_error(value, expected_description)
    return distance


def convert_to_moves(value: object, problem: Problem, notation: Notation) -> str:
    letters = tuple((move, notation.format_move(move)) for move in DEFAULT_ORDER)
    move_names = [_normalize_value(item) for item in value] if isinstance(value, list) else [value]
    if not all(isinstance(move_name, str) for move_name in move_names):
        raise make_return_value_error(value, f"a string of the moves {', '.join(name for _, name in letters)}")
    # Moves of one letter are read much faster as one word.
    separator = " " if notation.letters else ""
    cursor = TextCursor(separator.join(map(str, move_names)), "function's result")
    path = read_moves(cursor, letters, problem, "{path}")
    cursor.expect_end()
    return path


def convert_to_route(value: object, problem: Problem, notation: Notation = DEFAULT_NOTATION) -> tuple[Cell, ...]:
    if not isinstance(value, list):
        raise make_return_value_error(value, "a list of cells")
    if len(value) > compute_max_path_length(problem):
        raise GraderError(f"the route exceeds {compute_max_path_length(problem)} cells, far more than the maze has")
    if _are_integer_pairs(value):  # fast path: converting each cell takes five times as long
        return notation.decode_cells(value)
    return notation.decode_cells([_convert_to_coordinates(item, notation.is_column_first) for item in value])


def _are_integer_pairs(items: list[Any]) -> bool:
    if not set(map(type, items)) <= {list, tuple} or set(map(len, items)) != {2}:
        return False
    numbers = list(chain.from_iterable(items))
    return set(map(type, numbers)) == {int} and max(map(abs, numbers)) < _MAX_INTEGER_MAGNITUDE


def _convert_to_coordinates(item: object, is_column_first: bool) -> tuple[int, int]:
    coordinates = _extract_coordinates(item, is_column_first)
    first, second = map(_try_convert_to_integer, coordinates) if len(coordinates) == 2 else (None, None)
    if first is None or second is None:
        raise GraderError(
            f"the function returned a list with {_describe_value(item)} in it, but each cell must be two whole numbers"
        )
    return first, second


def convert_to_distance_map(value: object, problem: Problem) -> list[list[float]]:
    if not isinstance(value, list) or not all(isinstance(row, list) for row in value):
        raise make_return_value_error(value, "a list of rows of distances")
    allows_fractions = problem.graph.scale != 1
    for row in value:
        for item in row:
            if _try_convert_to_distance(item, allows_fractions) is None:
                raise GraderError(
                    f"the function returned a map with {_describe_value(item)} in it, but each distance must be a "
                    f"{'number' if allows_fractions else 'whole number'}, and -1 for an unreachable cell"
                )
    return [[item if item % 1 else int(item) for item in row] for row in value]


def make_return_value_error(value: object, expected_description: str) -> GraderError:
    return GraderError(f"the function returned {_describe_value(value)}, but it must return {expected_description}")


def _normalize_value(value: object) -> object:
    return value if value is None or isinstance(value, list | dict | str | int | float) else convert_to_json_type(value)


def _try_convert_to_distance(value: object, allows_fractions: bool) -> float | None:
    value = _normalize_value(value)
    if allows_fractions and isinstance(value, float) and math.isfinite(value) and not value.is_integer():
        return float(value)
    return _try_convert_to_integer(value)


def _try_convert_to_integer(value: object) -> int | None:
    if type(value) is not int:
        value = _normalize_value(value)
        if isinstance(value, bool) or not isinstance(value, int | float) or not value.is_integer():
            return None
    return int(value) if abs(value) < _MAX_INTEGER_MAGNITUDE else None


def _extract_coordinates(item: object, is_column_first: bool) -> list[object]:
    """Return the coordinates of `item` in the protocol's order. Fields with unknown names are taken by position."""
    item = _normalize_value(item)
    if isinstance(item, dict):
        for row, col in _COORDINATE_FIELD_NAMES:
            if row in item and col in item:
                return [item[col], item[row]] if is_column_first else [item[row], item[col]]
        item = [field for name, field in item.items() if name in ("x", "y")] or list(item.values())[:2]
    return item if isinstance(item, list) else []


def _describe_value(value: object) -> str:
    if value is None:
        return "nothing"
    if value == {}:
        return "an object"
    if isinstance(value, int) and abs(value) >= _MAX_INTEGER_MAGNITUDE:
        return "a huge number"
    return reprlib.Repr(maxlevel=2, maxlist=4, maxtuple=4, maxstring=40, maxother=60).repr(value)
