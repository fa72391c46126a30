"""The fields of the templates, such as {rows} and {path}.

Each entry of `OUTPUT_FIELDS` defines how one field of an answer is formatted, parsed and described. The writer, the
parsers, the validation of a protocol and the statement look fields up there.
"""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import Any

from msgspec import Struct

from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.mazes.costs import format_distance
from grader.mazes.moves import convert_moves_to_cells
from grader.protocols.grid_format import GridFormat
from grader.protocols.tokens.ambiguity import PathEnd
from grader.protocols.tokens.path_parser import read_route
from grader.protocols.tokens.tokenizer import DECIMAL_REGEX, INTEGER_REGEX, TextCursor

FIELD_PATTERN = re.compile(r"\{(\w+)\}")
DISTANCE_FIELD = "distance"
IGNORED_FIELD = "ignored"  # a token of the output that is not part of the answer
IGNORED_TOKEN = f"{{{IGNORED_FIELD}}}"

_DISTANCE_PATTERN = re.compile(r"-?[0-9]{1,18}")
_DECIMAL_PATTERN = re.compile(DECIMAL_REGEX)

# Keyword arguments of `Answer`. The additional key "grid" holds the roles of a painted maze.
type AnswerValues = dict[str, Any]


class FieldKind(StrEnum):
    """The part of an answer that a field states. A template has at most one field of each kind."""

    LENGTH = "length"
    PATH = "path"
    MAP = "map"


class FormatContext(Struct, frozen=True):
    """The arguments for formatting the fields of an answer with `distance` and the moves `path`."""

    problem: Problem
    distance: float
    path: str
    notation: Notation
    grid_format: GridFormat


class ReadContext(Struct, frozen=True):
    """The arguments for reading a multi-token field at `cursor`."""

    problem: Problem
    cursor: TextCursor
    notation: Notation
    is_final: bool  # whether the output must end after this field
    get_path_end: Callable[[], PathEnd | None]
    read_grid: Callable[[], bytes]


class OutputField(Struct, frozen=True):
    """A field of an answer. A single-token field sets `parse_token`; a multi-token field sets `read_tokens`."""

    kind: FieldKind
    description: str  # for the statement, which fills in the placeholders
    format_value: Callable[[FormatContext], object]
    parse_token: Callable[[str], AnswerValues] | None = None
    token_regex: str = INTEGER_REGEX
    token_description: str = "a whole number"  # for error messages
    read_tokens: Callable[[ReadContext], AnswerValues] | None = None
    has_unique_tokens: bool = True  # whether a value has only one correct sequence of tokens
    is_grid: bool = False  # whether it has one line for each row of the maze
    is_run: bool = False  # whether it has one item for each step, so that its length is not known in advance
    is_omitted_without_moves: bool = False  # whether it has no token if the start is a goal


def _format_route(context: FormatContext) -> str:
    cells = convert_moves_to_cells(context.problem.start, context.path)
    return "\n".join([f"({first}, {second})" for first, second in map(context.notation.encode_cell, cells)])


def _read_route(context: ReadContext) -> AnswerValues:
    return {
        "route": read_route(context.cursor, context.notation, context.problem, context.is_final, context.get_path_end())
    }


def _format_painted_maze(context: FormatContext) -> str:
    roles = context.grid_format.build_painted_grid(context.problem, context.path)
    return context.grid_format.format_grid(roles, context.problem.maze)


def _format_distance_map(context: FormatContext) -> str:
    return "\n".join(" ".join(map(format_distance, row)) for row in context.problem.compute_distance_map())


def _read_distance_map(context: ReadContext) -> AnswerValues:
    cursor, maze = context.cursor, context.problem.maze
    return {"distances": [[_read_distance(cursor) for _ in range(maze.cols)] for _ in range(maze.rows)]}


def _read_distance(cursor: TextCursor) -> float:
    pattern = _DECIMAL_PATTERN if cursor.allows_fractions else _DISTANCE_PATTERN
    if not pattern.fullmatch(token := cursor.read_token()):
        raise cursor.make_unexpected_token_error(token, "a number of the distance map")
    return _parse_distance(token)


def _parse_distance(token: str) -> float:
    return int(token) if token.lstrip("+-").isdigit() else float(token)


OUTPUT_FIELDS = {
    DISTANCE_FIELD: OutputField(
        FieldKind.LENGTH,
        "{path_length}",
        format_value=lambda context: format_distance(context.distance),
        parse_token=lambda token: {"distance": _parse_distance(token)},
    ),
    "cells": OutputField(
        FieldKind.LENGTH,
        "the number of cells on the path, including the start and the goal",
        format_value=lambda context: context.distance + 1,
        parse_token=lambda token: {"distance": int(token) - 1, "is_cell_count": True},
    ),
    "path": OutputField(
        FieldKind.PATH,
        "the moves, {move_spacing}: {move_names}. It is omitted if there are none",
        format_value=lambda context: context.notation.format_path(context.path),
        parse_token=lambda token: {"path": token},
        token_regex="[DLRU]*",
        token_description="one word of the capitals D, L, R and U",
        is_run=True,
        is_omitted_without_moves=True,
    ),
    "route": OutputField(
        FieldKind.PATH,
        "the path's cells from the start to the goal, each as {coordinate_order}, such as {example_cell}"
        "{waypoint_rule}",
        format_value=_format_route,
        read_tokens=_read_route,
        has_unique_tokens=False,
        is_run=True,
    ),
    "painted": OutputField(
        FieldKind.PATH,
        "the maze again, with {painting_rules}. Nothing else may change",
        format_value=_format_painted_maze,
        read_tokens=lambda context: {"grid": context.read_grid()},
        has_unique_tokens=False,
        is_grid=True,
    ),
    "distances": OutputField(
        FieldKind.MAP,
        "the least {distance_unit} to each cell, row by row, with -1 for a wall or an unreachable cell",
        format_value=_format_distance_map,
        read_tokens=_read_distance_map,
        is_grid=True,
    ),
}
DESCRIPTION_BY_FIELD = {
    "count": "the number of mazes",
    "number": "the number of the maze, from {first_number}",
    "rows": "the number of rows",
    "cols": "the number of columns",
    "start_row": "the row of the start",
    "start_col": "the column of the start",
    "goal_row": "the row of the goal",
    "goal_col": "the column of the goal",
    IGNORED_FIELD: "any one word or number, which is not judged",
    "maze": "a line for each row, with {symbols}, and {separator} between the cells",
} | {name: field.description for name, field in OUTPUT_FIELDS.items()}

LENGTH_FIELDS = tuple(name for name, field in OUTPUT_FIELDS.items() if field.kind is FieldKind.LENGTH)
PATH_FIELDS = tuple(name for name, field in OUTPUT_FIELDS.items() if field.kind is FieldKind.PATH)
MULTI_TOKEN_FIELDS = ("maze", *(name for name, field in OUTPUT_FIELDS.items() if field.read_tokens))
GRID_FIELDS = ("maze", *(name for name, field in OUTPUT_FIELDS.items() if field.is_grid))
INPUT_DERIVED_FIELDS = ("number", "rows", "cols")  # their values depend only on the input
INPUT_FIELDS = (*INPUT_DERIVED_FIELDS, "start_row", "start_col", "goal_row", "goal_col", "maze")
REPEATABLE_FIELDS = (*INPUT_DERIVED_FIELDS, IGNORED_FIELD)  # of an output template
UNREACHABLE_FIELDS = (*REPEATABLE_FIELDS, "maze")


def get_input_derived_values(problem: Problem, maze_number: int) -> dict[str, object]:
    """Return the value of each of `INPUT_DERIVED_FIELDS`."""
    return {"number": maze_number, "rows": problem.maze.rows, "cols": problem.maze.cols}
