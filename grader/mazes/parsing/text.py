"""Parsing of a complete maze text: headers, table labels and the interpretation of spaces.

Line numbers in errors are relative to the first line of the text.
"""

__lazy_modules__ = [
    "grader.mazes.parsing",
    "grader.mazes.parsing.numbers",
    "grader.mazes.parsing.table_edges",
    "grader.mazes.parsing.table_labels",
]

import re

from msgspec import Struct

from grader.errors import GraderError, quote_text
from grader.mazes.costs import NUMBERS
from grader.mazes.grid import Grid
from grader.mazes.parsing import spaces
from grader.mazes.parsing.legend import DEFAULT_LEGEND, GOAL, MOVING_AI_LEGEND, START, UNKNOWN, Legend
from grader.mazes.parsing.numbers import parse_number_rows, validate_no_ambiguous_strings
from grader.mazes.parsing.rows import NumberedRow, build_grid, parse_row, parse_rows, validate_cell_count
from grader.mazes.parsing.table_edges import validate_empty_edge_cells
from grader.mazes.parsing.table_labels import TABLE_SEPARATOR_PATTERN, strip_table_labels

_MOVING_AI_HEADER_PATTERN = re.compile(r"\s*type\s+[\w-]+\s+height\s+(\d{1,9})\s+width\s+(\d{1,9})\s+map[ \t]*\n")
_SIZE_LINE_PATTERN = re.compile(r"\s*([1-9][0-9]{0,8})(?:(?:\s*[,;x]\s*|\s+)([1-9][0-9]{0,8}))?[\s,;]*")
_NUMBER_OR_PAIR_PATTERN = re.compile(r"[0-9]+(?:[\s,]+[0-9]+)?")
_DECIMAL_COLUMN_PATTERN = re.compile(r"(?:-?[01]\.0+\n)*-?[01]\.0+\n*")
_EMPTY_TAB_FIELD_PATTERN = re.compile(r"\t *\t")


class MazeParseOptions(Struct, frozen=True):
    """Options for parsing maze text.

    Set `is_in_case_file` for text inside a case file, where blank lines and consecutive tabs are only formatting.
    With `allow_ambiguity`, text that has two possible meanings gets the more literal one, which the caller must verify.
    """

    legend: Legend = DEFAULT_LEGEND
    allow_multiple_goals: bool = False
    is_in_case_file: bool = False
    allow_ambiguity: bool = False
    is_image_margin_open: bool = False


def parse_maze_text(text: str, parse_options: MazeParseOptions) -> Grid:
    """Return the grid for `text` in any supported format. Raise GraderError if it is invalid or ambiguous."""
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    if parse_options.legend.costs == NUMBERS:
        return _parse_number_text(text, parse_options)
    if (
        not parse_options.is_in_case_file
        and _DECIMAL_COLUMN_PATTERN.match(text, 0, 64)
        and _DECIMAL_COLUMN_PATTERN.fullmatch(text)
    ):
        text = re.sub(r"\.0+", "", text)  # otherwise each number would be parsed as three cells
    if grid := _parse_ascii_block(text, parse_options):
        return grid
    if header := _MOVING_AI_HEADER_PATTERN.match(text):
        return _parse_moving_ai_map(text, header, MOVING_AI_LEGEND.with_costs(parse_options.legend.costs))
    lines = _split_numbered_lines(text, parse_options.legend)
    first_index = next((index for index, (_, line) in enumerate(lines) if line.strip()), 0)
    if lines and (size := _SIZE_LINE_PATTERN.fullmatch(lines[first_index][1])):
        rows = lines[first_index:]
        grid = _parse_with_size_header(rows, [int(side) for side in size.groups() if side], parse_options)
        if parse_options.is_in_case_file or grid.rows < sum(bool(row.strip()) for _, row in rows):
            return grid  # the size line confirms the width
    elif parse_options.is_in_case_file:
        return parse_maze_lines(lines, parse_options)
    else:
        # A leading line of spaces may be a row of open cells.
        rows = lines[:first_index] + strip_table_labels(lines[first_index:], parse_options.legend)
        grid = parse_maze_lines(rows, parse_options)
    if not (parse_options.allow_ambiguity or _has_closing_bracket(text)):  # rows of source code may end in a comma
        validate_empty_edge_cells(rows, grid.cols, parse_options.legend)
    return grid


def parse_maze_lines(lines: list[NumberedRow], parse_options: MazeParseOptions) -> Grid:
    """Return the grid for `lines`, after determining whether their spaces are cells or separators."""
    legend = parse_options.legend
    if legend.costs == NUMBERS:
        return parse_number_rows(lines, legend, parse_options.allow_multiple_goals)
    if legend.is_space_open:
        return parse_rows(
            spaces.select_maze_rows(lines, legend, parse_options.allow_ambiguity),
            legend,
            parse_options.allow_multiple_goals,
        )
    if not spaces.can_spaces_be_open_cells(lines, legend):
        return _parse_separated_cells(lines, parse_options)

    try:
        separated_grid = _parse_separated_cells(lines, parse_options)
    except GraderError:
        if any(TABLE_SEPARATOR_PATTERN.search(line.strip().removesuffix(",")) for _, line in lines):
            raise
        return spaces.parse_with_inferred_spaces(
            lines, legend, parse_options.allow_multiple_goals, parse_options.allow_ambiguity
        )
    if spaces.are_spaces_separators(lines, legend, parse_options.is_in_case_file):
        return separated_grid
    raise spaces.make_ambiguous_spaces_error(separated_grid, lines, legend)


def _parse_number_text(text: str, parse_options: MazeParseOptions) -> Grid:
    """Return the grid for `text` under `costs: numbers`. Its first line may be its size."""
    if not parse_options.allow_ambiguity:
        validate_no_ambiguous_strings(text)
    legend, is_maze_file = parse_options.legend, not parse_options.is_in_case_file
    lines = _split_numbered_lines(text, legend)
    rows = [(line, row) for line, row in lines if row.strip()]
    if is_maze_file:
        _validate_no_empty_rows_or_cells(lines, legend)
        unlabeled_rows = strip_table_labels(rows, legend)
        if unlabeled_rows is not rows and not TABLE_SEPARATOR_PATTERN.match(rows[0][1]):
            raise GraderError(
                "the first row or column counts 0, 1, 2, so it may be labels or costs; "
                "remove the labels, or separate the cells with spaces",
                line=rows[0][0],
            )
        rows = unlabeled_rows
    try:
        grid = parse_maze_lines(rows, parse_options)
    except GraderError:
        if len(rows) < 2 or not _SIZE_LINE_PATTERN.fullmatch(rows[0][1]):
            raise
        (_, size_text), *rows = rows
        grid = parse_maze_lines(rows, parse_options)
        if not _is_size_line(size_text, grid.rows, grid.cols):
            raise
    else:
        line, first_row = rows[0][0], rows[0][1].strip()
        is_row = parse_options.allow_ambiguity or first_row.endswith((",", ";"))
        if not is_row and _is_size_line(first_row, grid.rows - 1, grid.cols):
            raise GraderError(
                f"{quote_text(first_row)} may be the size of the maze or its first row; "
                f"remove the size, or write the row as [{first_row}]",
                line=line,
            )
    if is_maze_file and not (parse_options.allow_ambiguity or _has_closing_bracket(text)):
        validate_empty_edge_cells(rows, grid.cols, legend)
    return grid


def _is_size_line(text: str, rows: int, cols: int) -> bool:
    """Return whether `text` gives `rows` and `cols` in either order, or the side of a square."""
    size = _SIZE_LINE_PATTERN.fullmatch(text)
    return size is not None and sorted([rows, cols]) == sorted([int(size[1]), int(size[2] or size[1])])


def _parse_ascii_block(text: str, parse_options: MazeParseOptions) -> Grid | None:
    """Fast path for equal-length lines of one byte per cell, without a loop over rows. Return None otherwise."""
    legend = parse_options.legend
    cols = text.find("\n")
    if cols < 1 or not text.isascii() or UNKNOWN in text[:cols].encode().translate(legend.translation_table):
        return None
    for symbol in legend.multibyte_symbols:
        if symbol[0] in text and symbol in text:
            return None
    rows, remainder = divmod(len(text) if text.endswith("\n") else len(text) + 1, cols + 1)
    if remainder or text[cols :: cols + 1].strip("\n"):
        return None
    codes = text.encode().translate(legend.translation_table, b"\n")
    if len(codes) != rows * cols or UNKNOWN in codes:
        return None
    validate_cell_count(len(codes))
    if _has_duplicate_code(START, codes) or (
        _has_duplicate_code(GOAL, codes) and not parse_options.allow_multiple_goals
    ):
        return None  # `parse_rows` reports the error with its line number
    return build_grid(codes, cols, legend)


def _has_closing_bracket(text: str) -> bool:
    return "]" in text or "}" in text


def _has_duplicate_code(code: int, codes: bytes) -> bool:
    first_index = codes.find(code)
    return first_index >= 0 and codes.find(code, first_index + 1) >= 0


def _parse_moving_ai_map(text: str, header: re.Match[str], legend: Legend) -> Grid:
    height, width = int(header[1]), int(header[2])
    validate_cell_count(height * width)
    grid = parse_rows(enumerate(text[header.end() :].splitlines(), header[0].count("\n") + 1), legend)
    if (grid.rows, grid.cols) != (height, width):
        raise GraderError(
            f"the header says {height}x{width} but the map is {grid.rows}x{grid.cols}; correct one of them",
            line=2,
        )
    return grid


def _split_numbered_lines(text: str, legend: Legend) -> list[NumberedRow]:
    """Return the numbered lines of `text`. A closing bracket also ends a line, so [[0, 1], [0, 0]] is two rows."""
    lines = list(enumerate(text.splitlines(), 1))
    closing_brackets = "".join(bracket for bracket in "]}" if bracket in legend.separators and bracket in text)
    if not closing_brackets:
        return lines
    row_end_pattern = re.compile(f"[{re.escape(closing_brackets)}]")
    return [(line, row) for line, text in lines for row in row_end_pattern.split(text) if row.strip(", ")]


def _parse_with_size_header(lines: list[NumberedRow], dimensions: list[int], parse_options: MazeParseOptions) -> Grid:
    """Return the grid for `lines`, whose first line matches a size header. `10` or `1 1` may be a row instead."""
    line, size_text = lines[0]
    rows, cols = dimensions[0], dimensions[-1]  # a single number is a square's side or the row count
    is_valid_row = _is_valid_row(size_text, parse_options.legend)
    try:
        grid = parse_maze_lines(
            spaces.restore_trailing_spaces(lines[1:], rows, cols, parse_options.legend), parse_options
        )
    except GraderError:
        if is_valid_row:
            return parse_maze_lines(lines, parse_options)
        if _has_extra_header_line(lines[1:]):
            raise GraderError(
                "these numbers are not a maze row; above the maze, keep only one line with its size, "
                "and give the endpoints as markers or as `start` and `goal`",
                line=lines[1][0],
            ) from None
        raise
    has_row_width = is_valid_row and len(parse_row(size_text, parse_options.legend)) == grid.cols
    if has_row_width:
        return parse_maze_lines(lines, parse_options)
    if (grid.rows, grid.cols) in ((rows, cols), (cols, rows)):
        return grid
    if len(dimensions) == 1 and rows == grid.rows and not is_valid_row:
        return grid
    remedy = "correct it, or, if it is a row, make all rows the same length" if is_valid_row else "correct one of them"
    size = "x".join(map(str, dimensions))
    raise GraderError(f"this line gives the size {size}, but the maze is {grid.rows}x{grid.cols}; {remedy}", line=line)


def _has_extra_header_line(lines: list[NumberedRow]) -> bool:
    """Return whether the first line is one or two numbers, such as the start, and is much shorter than a row."""
    texts = [text.strip() for _, text in lines if text.strip()]
    return bool(texts) and bool(_NUMBER_OR_PAIR_PATTERN.fullmatch(texts[0])) and 2 * len(texts[0]) <= len(texts[-1])


def _is_valid_row(text: str, legend: Legend) -> bool:
    try:
        return UNKNOWN not in parse_row(text, legend)
    except GraderError:
        return False


def _parse_separated_cells(lines: list[NumberedRow], parse_options: MazeParseOptions) -> Grid:
    """Return the grid for `lines`, treating spaces as separators."""
    if not parse_options.is_in_case_file:
        _validate_no_empty_rows_or_cells(lines, parse_options.legend)
    return parse_rows(lines, parse_options.legend, parse_options.allow_multiple_goals)


def _validate_no_empty_rows_or_cells(lines: list[NumberedRow], legend: Legend) -> None:
    """Raise GraderError for an empty cell between tabs, or a blank line between rows (it may separate two mazes)."""
    delimiters = "," if ";" in legend.role_by_symbol else ",;"  # what a spreadsheet writes for an empty row
    has_rows = False
    blank_line = 0
    for line, text in lines:
        content = text.strip()
        if not content.strip(delimiters):
            if has_rows and not blank_line:
                blank_line = line
            continue
        if blank_line:
            raise GraderError("the maze contains a blank line; remove it, or keep one maze per file", line=blank_line)
        if "\t" in content and "," not in content and _EMPTY_TAB_FIELD_PATTERN.search(content):
            raise GraderError("a cell between tabs is empty; give every cell a symbol", line=line)
        has_rows = True
