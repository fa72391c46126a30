"""Parsing of mazes that use spaces as open cells."""

import re

from grader.errors import GraderError
from grader.mazes.grid import Grid
from grader.mazes.parsing.legend import OPEN, SPACE, Legend, format_legend_suggestion
from grader.mazes.parsing.rows import NumberedRow, parse_row, parse_rows, validate_cell_count

_QUOTED_ROW_PATTERN = re.compile(r"""[\s\[{]*(["'])(.*)\1[\s,;\]}]*""")
_ONLY_BRACKETS_PATTERN = re.compile(r"[\s,;\[\]{}]*")
_SINGLE_SPACED_PATTERN = re.compile(r"\S(?: \S)*")
_SPACE_PATTERN = re.compile(r"[ \u00a0\u3000]")


def can_spaces_be_open_cells(lines: list[NumberedRow], legend: Legend) -> bool:
    """Return whether `legend` allows inferring spaces, and `lines` contain spaces but no other open symbol."""
    if not legend.may_infer_spaces:
        return False
    if any(symbol in text for _, text in lines for symbol in legend.symbols["open"]):
        return False
    return any(_SPACE_PATTERN.search(text) for _, text in lines) and any(text.strip() for _, text in lines)


def are_spaces_separators(lines: list[NumberedRow], legend: Legend, is_in_case_file: bool) -> bool:
    """Return whether the spaces in `lines` are unambiguously separators.

    This is true if they only surround rows, if the maze contains digits or other separators, or if a case file has
    exactly one space between all cells.
    """
    rows = [text.strip() for _, text in _strip_row_quotes(lines) if text.strip()]
    characters = {character for row in rows for character in set(row) if not _SPACE_PATTERN.match(character)}
    if not any(map(_SPACE_PATTERN.search, rows)) or any(character.isdigit() for character in characters):
        return True
    if not characters <= set("".join(legend.role_by_symbol)):
        return True
    return is_in_case_file and all(map(_SINGLE_SPACED_PATTERN.fullmatch, rows))


def parse_with_inferred_spaces(
    lines: list[NumberedRow], legend: Legend, allow_multiple_goals: bool, allow_ambiguity: bool
) -> Grid:
    """Return the grid for `lines` with spaces as open cells, although `legend` does not list the space."""
    space_legend = legend.with_open_spaces()
    rows = select_maze_rows(lines, space_legend, allow_ambiguity)
    margin = min((len(text) - len(text.lstrip()) for _, text in rows if text.strip()), default=0)
    grid = parse_rows(((line, text[margin:]) for line, text in rows), space_legend, allow_multiple_goals)
    # If the first column is all walls, no path depends on whether the margin is indentation or open cells.
    if margin and OPEN in grid.cells[:: grid.cols]:
        raise GraderError(
            "all rows begin with a space, which may be indentation or an open cell; remove the indentation, or set "
            + format_legend_suggestion({"open": [SPACE]}),
            line=rows[0][0],
        )
    return grid


def make_ambiguous_spaces_error(separated_grid: Grid, lines: list[NumberedRow], legend: Legend) -> GraderError:
    other_open = legend.symbols["open"][-1:] or ("_",)
    size = f"{separated_grid.rows}x{separated_grid.cols}"
    return GraderError(
        f"the spaces may be open cells, or only separate the cells of a {size} maze; "
        f"for the first, set {format_legend_suggestion({'open': [SPACE]})}; "
        f"for the second, {format_legend_suggestion({'open': other_open})}",
        line=next(line for line, text in lines if _SPACE_PATTERN.search(text.strip())),
    )


def select_maze_rows(lines: list[NumberedRow], legend: Legend, allow_ambiguity: bool) -> list[NumberedRow]:
    """Return the `lines` that are maze rows. A line of only spaces is a row only if it has the full width."""
    source_lines = lines
    if '"' not in legend.role_by_symbol and "'" not in legend.role_by_symbol:
        lines = _strip_row_quotes(lines)
    if all(text.strip() for _, text in lines):
        return lines
    max_width = max((len(parse_row(text.rstrip(), legend)) for _, text in lines), default=0) or 1
    if lines is not source_lines and not allow_ambiguity:
        validate_no_short_blank_rows(lines, max_width)
    rows: list[NumberedRow] = []
    blank_line = 0
    for line, text in lines:
        if not text.strip() and len(text) < max_width:
            if rows and not blank_line:
                blank_line = line
        elif blank_line:
            raise GraderError(
                "the maze contains a blank line; remove it, or, if it is a row of open cells, fill it with spaces",
                line=blank_line,
            )
        else:
            rows.append((line, text))
    return rows


def validate_no_short_blank_rows(rows: list[NumberedRow], cols: int) -> None:
    """Raise GraderError if one of the quoted `rows` is fewer than `cols` spaces, so it would count as a blank line."""
    for line, text in rows:
        if text.isspace() and len(text) < cols:
            raise GraderError(
                f"this row has only spaces, but fewer than the {cols} cells of the longest row; fill it, or remove it",
                line=line,
            )


def restore_trailing_spaces(lines: list[NumberedRow], rows: int, cols: int, legend: Legend) -> list[NumberedRow]:
    """Return `lines` padded to `cols` if they match the size header, restoring spaces that an editor trimmed."""
    if not (legend.is_space_open or can_spaces_be_open_cells(lines, legend)):
        return lines
    has_expected_height = len(lines) >= rows and not any(text.strip() for _, text in lines[rows:])
    if not has_expected_height or max(len(text.rstrip()) for _, text in lines) != cols:
        return lines
    validate_cell_count(rows * cols)
    return [(line, text.ljust(cols)) for line, text in lines[:rows]]


def _strip_row_quotes(lines: list[NumberedRow]) -> list[NumberedRow]:
    """Return `lines` without quotes and brackets if every row is a string literal, otherwise unchanged."""
    rows = []
    for line, text in lines:
        if row := _QUOTED_ROW_PATTERN.fullmatch(text):
            rows.append((line, row[2]))
        elif not _ONLY_BRACKETS_PATTERN.fullmatch(text):
            return lines
    return rows or lines
