"""Parsing of mazes under `costs: numbers`, where each cell is its own cost.

If any row has a separator, cells are separated numbers. Otherwise each character is a cell.
"""

import re

from msgspec.structs import replace

from grader.errors import GraderError, quote_text
from grader.mazes.costs import MAX_COST, CellCosts
from grader.mazes.grid import Grid
from grader.mazes.parsing.legend import OPEN, UNKNOWN, WALL, Legend
from grader.mazes.parsing.rows import (
    NumberedRow,
    assemble_grid,
    normalize_separators,
    replace_semicolon_delimiters,
    validate_no_empty_fields,
)

_SEPARATOR_PATTERNS = tuple(map(re.compile, (",", r";\s*\S", r"\[[0-9]")))  # one alternation is much slower
# One item of a list of strings. Its trailing comma separates rows, not cells.
_QUOTED_ROW_PATTERN = re.compile(r"""[\s\[{]*(["'])[^\s,;"']+\1[\s,]*""")
_STRING_PATTERN = re.compile(r"""(["'])([^"'\n]+)\1""")
_UNSEPARATED_CELL_PATTERN = re.compile(r"-[0-9]|.")
_NUMBER_PATTERN = re.compile(r"[-+]?[0-9]{1,30}(\.[0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")


def parse_number_rows(lines: list[NumberedRow], legend: Legend, allow_multiple_goals: bool) -> Grid:
    """Return the grid for `lines`, with its costs."""
    is_separated = any(_has_separator(text) and not _QUOTED_ROW_PATTERN.fullmatch(text) for _, text in lines)
    code_by_token: dict[str, int] = {}
    cost_by_token: dict[str, int] = {}
    costs: list[int] = []
    # The same for the tokens of one character, by byte. A row of only these needs no loop over its cells.
    code_table, cost_table = bytearray([UNKNOWN]) * 256, bytearray(256)

    def parse_cells(text: str) -> bytes:
        text = replace_semicolon_delimiters(text, legend)
        cells_text = normalize_separators(text, legend).strip()
        if cells_text and "," in text:
            validate_no_empty_fields(text)
        characters = (cells_text[::2] if is_separated else cells_text).encode(errors="surrogatepass")
        has_long_token = is_separated and cells_text[1::2] != " " * (len(cells_text) // 2)
        if not has_long_token and UNKNOWN not in (codes := characters.translate(code_table)):
            costs.extend(characters.translate(cost_table))
            return codes
        tokens = cells_text.split() if is_separated else _UNSEPARATED_CELL_PATTERN.findall(cells_text)
        try:
            row_costs = [cost_by_token[token] for token in tokens]
        except KeyError:
            for token in tokens:
                if token not in code_by_token:
                    code_by_token[token], cost_by_token[token] = _parse_cell(token, legend)
                    if len(token) == 1 and token.isascii() and token != "-":  # a minus sign may begin a number
                        code_table[ord(token)], cost_table[ord(token)] = code_by_token[token], cost_by_token[token]
            row_costs = [cost_by_token[token] for token in tokens]
        costs.extend(row_costs)
        return bytes([code_by_token[token] for token in tokens])

    grid = assemble_grid(lines, parse_cells, legend, allow_multiple_goals)
    return replace(grid, costs=CellCosts.from_values(costs))


def validate_no_ambiguous_strings(text: str) -> None:
    """Raise GraderError if each quoted string of `text` can be a row as well as a cell."""
    if '"' not in text and "'" not in text:
        return
    strings_by_line = {
        line: strings
        for line, row in enumerate(text.splitlines(), 1)
        if (strings := [content.strip() for _, content in _STRING_PATTERN.findall(row)])
    }
    lengths = [len(string) for strings in strings_by_line.values() for string in strings]
    can_be_digit_rows = len(lengths) > 1 and 1 < min(lengths) == max(lengths)
    list_count = text.count("[") + text.count("{")
    is_flat_list = list_count == 1 or (list_count == 0 and len(strings_by_line) == 1)
    has_one_string_per_list = list_count == len(lengths) + 1
    for line, strings in strings_by_line.items():
        shares_line = len(strings) > 1 and list_count < len(lengths)
        if (shares_line and any(map(_has_separator, strings))) or (
            can_be_digit_rows and (has_one_string_per_list or (shares_line and is_flat_list))
        ):
            raise GraderError(
                f"the string {quote_text(strings[0])} may be a row or a single cell; "
                "remove the quotes and brackets, and put each row on its own line",
                line=line,
            )


def _has_separator(text: str) -> bool:
    return len(text.split(maxsplit=1)) > 1 or any(pattern.search(text) for pattern in _SEPARATOR_PATTERNS)


def _parse_cell(token: str, legend: Legend) -> tuple[int, int]:
    """Return the role code and the cost of the cell `token`."""
    is_number = _NUMBER_PATTERN.fullmatch(token) and (value := float(token)).is_integer()
    code = legend.role_by_symbol.get(str(int(value)) if is_number else token)
    if code is not None:
        return code, int(code != WALL)
    if is_number and 0 <= value <= MAX_COST:
        return OPEN, int(value)
    raise GraderError(
        f"with `costs: numbers`, a cell must be a whole number from 0 to {MAX_COST:,} or a symbol ({legend}), "
        f"got {quote_text(token)}"
    )
