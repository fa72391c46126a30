"""Parsing of the `maze` and `legend` fields, with detection of rows that YAML folds or treats as comments."""

__lazy_modules__ = ["grader.mazes.parsing.spaces"]

import re

from grader.errors import GraderError, quote_text
from grader.mazes.costs import NUMBERS
from grader.mazes.maze import Maze
from grader.mazes.parsing.legend import ROLES, SPACE, UNKNOWN, Legend
from grader.mazes.parsing.rows import parse_row
from grader.mazes.parsing.spaces import validate_no_short_blank_rows
from grader.mazes.parsing.text import MazeParseOptions, parse_maze_lines, parse_maze_text
from grader.util.yaml_nodes import MappingNode, Node, ScalarNode, SequenceNode, find_column

_BLOCK_SCALAR_REMEDY = "write `maze: |` and indent all rows equally below it"
_COMMENT_PATTERN = re.compile(r"(?<!\S)#[^\r\n]*")
_NUMBER_ROW_PATTERN = re.compile(r"[-#0-9,\s]+")
_TRAILING_COMMENTS_PATTERN = re.compile(r"(?:\s*#[^\r\n]*)*")


def read_role_symbols(node: Node, role: str) -> tuple[str, ...]:
    """Return the symbols of `role` in `node`, which is one symbol or a list of symbols."""
    symbols = tuple(item.as_text(role) for item in node.as_items())
    if not symbols or not all(symbols):
        raise node.make_error(f'`{role}` has no symbol; put it in quotes, as in `{role}: "#"`')
    return symbols


def read_legend(node: Node) -> Legend:
    symbols = {role: read_role_symbols(value, role) for role, value in node.as_mapping("`legend`", ROLES).items()}
    try:
        return Legend.from_overrides(symbols)
    except GraderError as error:
        raise node.make_error(error.message) from None


def read_maze(case: MappingNode, source: str, parse_options: MazeParseOptions) -> Maze:
    """Return the maze in the `maze` field of `case`. `source` is the text of the case file."""
    node = case.values["maze"]
    legend = parse_options.legend
    try:
        if isinstance(node, ScalarNode):
            maze = _parse_scalar_maze(node, source, parse_options)
        else:
            rows = [(row.line, _read_row_text(row, legend)) for row in node.as_items()]
            maze = Maze.from_grid(parse_maze_lines(rows, parse_options))
            if not parse_options.allow_ambiguity:
                validate_no_short_blank_rows(rows, maze.cols)
    except GraderError as error:
        _validate_no_commented_rows(case, node, source, legend, 0)
        raise GraderError(error.message, line=error.line or node.line) from None
    _validate_no_commented_rows(case, node, source, legend, maze.cols)
    return maze


def _parse_scalar_maze(node: ScalarNode, source: str, parse_options: MazeParseOptions) -> Maze:
    if node.style != "|":
        source_text = source[node.start : node.end].strip()
        line_break_count = source_text.count("\n") - (node.style == ">")
        # YAML serializers emit a maze as a quoted scalar with escaped or doubled line breaks, which is valid.
        if line_break_count > 0 and (node.style in ("", ">") or "\n" not in node.text.strip()):
            raise node.make_error(f"YAML folds these rows into one line; {_BLOCK_SCALAR_REMEDY}")
    try:
        return Maze.from_grid(parse_maze_text(node.text, parse_options))
    except GraderError as error:
        raise GraderError(error.message, line=node.line + (error.line if node.style == "|" else 0)) from None


def _read_row_text(row: Node, legend: Legend) -> str:
    if isinstance(row, SequenceNode):
        cells = [cell.as_text("a cell") for cell in row.items]
        if SPACE in cells and not legend.is_space_open:
            raise row.make_error('a cell of this row is a space; if it is open, set `legend: {open: " "}`')
        separator = "" if legend.is_space_open else "\t"  # spaces could be parsed as open cells
        text = separator.join(cells) if all(cells) else ""
        if text and legend.costs == NUMBERS:
            text += ","  # otherwise a single number would be parsed as one cell per digit
    elif isinstance(row, ScalarNode):
        text = row.text.strip("\r\n")
        if "\n" in text.strip():
            raise row.make_error("this item contains several rows; start each row with `- `")
    else:
        raise row.make_error(f"YAML reads this as a mapping; {_BLOCK_SCALAR_REMEDY}")
    if not text:
        raise row.make_error("this row has an empty cell or none; put rows and cells that start with # in quotes")
    return text


def _validate_no_commented_rows(case: MappingNode, node: Node, source: str, legend: Legend, cols: int) -> None:
    """Raise GraderError if a YAML comment in or next to the maze `node` is also a valid row of cells."""
    if "#" not in legend.role_by_symbol:
        return
    trailing_comments = _TRAILING_COMMENTS_PATTERN.match(source, node.end)
    assert trailing_comments
    if source.find("#", case.start, trailing_comments.end()) < 0:
        return
    key = next((key for key in case.keys if key.text == "maze"), None)
    if key is None or node.start < key.start:  # an alias, whose rows are at its anchor
        return
    spans = [(key.end, node.start), (node.end, trailing_comments.end())]
    if not isinstance(node, ScalarNode):
        spans = [(key.end, trailing_comments.end())]
    for start, end in spans:
        for comment in _COMMENT_PATTERN.finditer(source, start, end):
            try:
                row = parse_row(comment[0], legend)
            except GraderError:
                continue
            if UNKNOWN in row and not (legend.costs == NUMBERS and _NUMBER_ROW_PATTERN.fullmatch(comment[0])):
                continue
            # An unindented line of # characters may be a divider, so it is a row only if it has `cols` cells.
            if find_column(source, comment.start()) > find_column(source, key.start) or len(row) == cols:
                raise GraderError(
                    f"YAML reads {quote_text(comment[0].strip())} as a comment, so these cells would be lost; "
                    f"{_BLOCK_SCALAR_REMEDY}, or quote the row",
                    line=key.line + source.count("\n", key.start, comment.start()),
                )
