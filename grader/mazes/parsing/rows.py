"""Parsing of text rows into cells."""

__lazy_modules__ = ["grader.mazes.parsing"]

import re
from collections.abc import Callable, Iterable

from grader.errors import GraderError, quote_text
from grader.mazes.grid import Grid
from grader.mazes.parsing import unknown_symbols
from grader.mazes.parsing.legend import (
    DEFAULT_LEGEND,
    GOAL,
    OPEN,
    SPACE,
    START,
    UNKNOWN,
    WALL,
    Legend,
    format_legend_suggestion,
)

MAX_CELLS = 100_000_000

type NumberedRow = tuple[int, str]  # the line number for errors (0 if unknown) and the row's text

_CODE_TO_CELL_TABLE = bytes([WALL if code == WALL else OPEN for code in range(256)])
_UNICODE_SPACE_TABLE = str.maketrans("\u00a0\u3000", "  ")
_DECIMAL_PATTERN = re.compile(r"[-+]?[0-9]{1,9}(\.[0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
_SAVETXT_SUFFIX = ".000000000000000000e+00"  # what follows a digit in the default format of `numpy.savetxt`
_EMPTY_COMMA_FIELD_PATTERN = re.compile(r",\s*,\s*[^\s,]")
_ROW_SEPARATOR_COMMA_PATTERN = re.compile(r"\s*,\s*[\[{]")


def validate_cell_count(cell_count: int) -> None:
    if cell_count > MAX_CELLS:
        raise GraderError(f"the maze has over {MAX_CELLS:,} cells, which is the limit")


def parse_rows(numbered_rows: Iterable[NumberedRow], legend: Legend, allow_multiple_goals: bool = False) -> Grid:
    """Return the grid for `numbered_rows`. Rows without cells, such as a single bracket, are skipped."""
    rows = list(numbered_rows)
    if legend.is_space_open:
        rows = _pad_rows_to_equal_width(rows, legend)

    def parse_known_symbols(text: str) -> bytes:
        row = parse_row(text, legend)
        if UNKNOWN in row:
            raise GraderError(unknown_symbols.format_unknown_symbols_error([text for _, text in rows], legend))
        return row

    return assemble_grid(rows, parse_known_symbols, legend, allow_multiple_goals)


def assemble_grid(
    rows: list[NumberedRow], parse_cells: Callable[[str], bytes], legend: Legend, allow_multiple_goals: bool
) -> Grid:
    """Return the grid for `rows`, and validate its shape and markers. `parse_cells` returns the role codes of a row."""
    codes = bytearray()
    cols = 0
    seen_markers: set[int] = set()
    for line, text in rows:
        try:
            row = parse_cells(text)
            if not row:
                continue
            cols = cols or len(row)
            if len(row) != cols:
                raise GraderError(
                    f"row {len(codes) // cols} has {len(row)} cells but the first row has {cols}; "
                    "make all rows the same length"
                )
            if _record_marker_and_detect_duplicate(START, row, seen_markers):
                raise GraderError("the maze has a second start marker; keep only one")
            if not allow_multiple_goals and _record_marker_and_detect_duplicate(GOAL, row, seen_markers):
                raise GraderError("the maze has a second goal marker; keep only one, or set `goals` to `several`")
        except GraderError as error:
            raise GraderError(error.message, line=line) from None
        codes += row
        validate_cell_count(len(codes))
    if not codes:
        raise GraderError("the maze is empty; give it at least one row")
    return build_grid(bytes(codes), cols, legend)


def parse_row(text: str, legend: Legend) -> bytes:
    """Return the role code of each cell in `text`. An unknown symbol produces one or more UNKNOWN codes."""
    if legend.is_space_open:
        return legend.encode_symbols(text.translate(_UNICODE_SPACE_TABLE)).translate(legend.translation_table)
    text = replace_semicolon_delimiters(text, legend)
    normalized_text = _shorten_savetxt_row(normalize_separators(text, legend), legend)
    data = legend.encode_symbols(normalized_text)
    row = data.translate(legend.translation_table, b" ")
    if UNKNOWN in row or (b" " in data and len(data.split()) != len(row)):
        decimal_row = _parse_decimal_row(normalized_text, legend)
        if decimal_row is not None:
            row = decimal_row
        elif UNKNOWN not in row:
            open_symbols = [SPACE, *(symbol for symbol in legend.symbols.get("open", ()) if symbol in text)]
            raise GraderError(
                f"{quote_text(text.strip())} mixes adjacent and separated cells; put each row on its own line and "
                "separate all its cells or none, or, if the spaces are open cells, set "
                + format_legend_suggestion({"open": open_symbols})
            )
    if row and "," in text:
        validate_no_empty_fields(text)
    return row


def validate_no_empty_fields(text: str) -> None:
    content = text.strip()
    has_empty_first_field = content.startswith(",") and content[1:2] not in ("", "\n")
    if (has_empty_first_field or _EMPTY_COMMA_FIELD_PATTERN.search(content)) and not _ROW_SEPARATOR_COMMA_PATTERN.match(
        text
    ):
        raise GraderError("a cell between commas is empty; give every cell a symbol")


def build_grid(role_codes: bytes, cols: int, legend: Legend = DEFAULT_LEGEND) -> Grid:
    """Return the grid for the row-major `role_codes`, which must contain at most one start."""
    rows = len(role_codes) // cols
    start = role_codes.find(START)
    goals = []
    goal = role_codes.find(GOAL)
    while goal >= 0:
        goals.append(divmod(goal, cols))
        goal = role_codes.find(GOAL, goal + 1)
    if start < 0 and not goals and not legend.costs:
        return Grid(role_codes, rows, cols)
    return Grid(
        role_codes.translate(_CODE_TO_CELL_TABLE),
        rows,
        cols,
        divmod(start, cols) if start >= 0 else None,
        tuple(goals),
        legend.convert_codes_to_costs(role_codes),
    )


def replace_semicolon_delimiters(text: str, legend: Legend) -> str:
    """Return `text` with commas for semicolons if it has no other delimiter. Otherwise one may terminate the row."""
    if ";" in text and ";" not in legend.role_by_symbol and "," not in text and " " not in text.strip():
        return text.replace(";", ",")
    return text


def normalize_separators(text: str, legend: Legend) -> str:
    """Return `text` with each separator and bracket replaced by a space."""
    normalized_text = text
    for separator in legend.separators:
        normalized_text = normalized_text.replace(separator, " ")
    normalized_text = (
        normalized_text.strip() if ";" in legend.role_by_symbol else normalized_text.strip().removesuffix(";")
    )
    return (
        " ".join(normalized_text.split())
        if not normalized_text.isascii() or "\t" in normalized_text
        else normalized_text
    )


def _shorten_savetxt_row(normalized_text: str, legend: Legend) -> str:
    """Return only the digits of a row in the default format of `numpy.savetxt`, and any other row unchanged."""
    if not normalized_text.endswith(_SAVETXT_SUFFIX):
        return normalized_text
    digits = normalized_text[:: len(_SAVETXT_SUFFIX) + 2]
    is_binary_row = len(digits) > 1 and not digits.strip("01") and set("01") <= legend.role_by_symbol.keys()
    if is_binary_row and normalized_text == f"{_SAVETXT_SUFFIX} ".join(digits) + _SAVETXT_SUFFIX:
        return " ".join(digits)
    return normalized_text


def _parse_decimal_row(normalized_text: str, legend: Legend) -> bytes | None:
    """Return the role codes of a row of decimals such as 1.0 or 0.000e+00, or None for any other row."""
    tokens = normalized_text.split()
    code_by_token = {}
    for token in set(tokens):
        if not _DECIMAL_PATTERN.fullmatch(token) or not float(token).is_integer():
            return None
        is_decimal = not token.lstrip("-+").isdigit()
        code = legend.role_by_symbol.get(str(int(float(token))) if is_decimal else token)
        if code is None:
            return None
        code_by_token[token] = code
    return bytes(map(code_by_token.__getitem__, tokens))


def _pad_rows_to_equal_width(rows: list[NumberedRow], legend: Legend) -> list[NumberedRow]:
    """Return `rows`, whose spaces are cells, at equal width. An editor may have removed or added trailing spaces."""
    if len({len(parse_row(text, legend)) for _, text in rows}) <= 1:
        return rows
    trimmed = [(line, text.translate(_UNICODE_SPACE_TABLE).rstrip(SPACE)) for line, text in rows]
    widths = [len(parse_row(text, legend)) for _, text in trimmed]
    cols = max(widths)
    validate_cell_count(cols * len(rows))
    return [(line, text + SPACE * (cols - width)) for (line, text), width in zip(trimmed, widths, strict=True)]


def _record_marker_and_detect_duplicate(marker_code: int, row: bytes, seen_markers: set[int]) -> bool:
    """Add `marker_code` to `seen_markers` if `row` contains it. Return whether the marker is a duplicate."""
    if marker_code not in row:
        return False
    is_duplicate = marker_code in seen_markers or row.count(marker_code) > 1
    seen_markers.add(marker_code)
    return is_duplicate
