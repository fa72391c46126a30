"""Conversion between the text of a maze and its role grid, which has one byte for the role of each cell."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import batched

from grader.answers.problem import Problem
from grader.mazes.costs import CellCosts
from grader.mazes.maze import Maze
from grader.mazes.moves import convert_moves_to_cells

# The first four are the codes of `mazes.parsing.legend`.
OPEN, WALL, START, GOAL, MARK, VISITED, UNKNOWN, WRONG_COST = range(8)
DEFAULT_SYMBOLS = {"open": "0", "wall": "1"}
_ROLE_CODE_BY_NAME = {"open": OPEN, "wall": WALL, "start": START, "goal": GOAL, "path": MARK}
DESCRIPTION_BY_ROLE = {OPEN: "an open cell", WALL: "a wall", START: "the start", GOAL: "a goal"}

# Bytes from 0xF8 on are invalid in UTF-8, so each can replace a multi-byte symbol.
_PLACEHOLDER_BASE_BYTE = 0xF8
_SEPARATOR_BYTES = b" \t\r\f\v,"


class GridFormat:
    """The symbols of a grid and the separator between its cells."""

    def __init__(
        self,
        symbols: Mapping[str, str],
        separator: str,
        visited_symbols: Iterable[str] = (),
        aliases: Iterable[tuple[str, str]] = (),
    ) -> None:
        self.symbol_by_role = {code: symbols[role] for role, code in _ROLE_CODE_BY_NAME.items() if role in symbols}
        self.separator = separator
        # The mark comes last, so it takes precedence over an endpoint with the same symbol.
        self.role_by_symbol = dict.fromkeys(visited_symbols, VISITED) | {
            symbol: code for code, symbol in self.symbol_by_role.items()
        }
        self.role_by_symbol |= {symbol: _ROLE_CODE_BY_NAME[role] for role, symbol in aliases}
        # If the start and the goals share their symbols, these all parse as GOAL.
        self.has_shared_endpoint_symbol = "start" in symbols and symbols["start"] == symbols.get("goal")
        if self.has_shared_endpoint_symbol:
            self.role_by_symbol |= {symbol: GOAL for symbol, code in self.role_by_symbol.items() if code == START}
        self.has_space_symbol = " " in self.role_by_symbol
        longest_first = sorted(
            ((symbol.encode(), code) for symbol, code in self.role_by_symbol.items()), key=lambda pair: -len(pair[0])
        )
        self._placeholders = [
            (symbol, bytes([_PLACEHOLDER_BASE_BYTE + code])) for symbol, code in longest_first if len(symbol) > 1
        ]
        table = bytearray([UNKNOWN]) * 256
        for symbol, code in longest_first:
            table[symbol[0] if len(symbol) == 1 else _PLACEHOLDER_BASE_BYTE + code] = code
        self._translation_table = bytes(table)

    def build_role_grid(self, problem: Problem) -> bytearray:
        """Return the cells of `problem`, with the role of each endpoint that has a symbol."""
        cells, cols = bytearray(problem.maze.cells), problem.maze.cols
        start_code = GOAL if self.has_shared_endpoint_symbol else START
        for code, endpoints in ((start_code, (problem.start,)), (GOAL, problem.goals)):
            if code in self.symbol_by_role:
                for row, col in endpoints:
                    cells[row * cols + col] = code
        return cells

    def build_painted_grid(self, problem: Problem, path: str) -> bytearray:
        """Return the role grid of `problem` with `path` marked. An endpoint that has a symbol keeps it."""
        roles, cols = self.build_role_grid(problem), problem.maze.cols
        for row, col in convert_moves_to_cells(problem.start, path):
            if roles[row * cols + col] == OPEN:
                roles[row * cols + col] = MARK
        return roles

    def list_symbol_rows(self, roles: bytearray, maze: Maze) -> list[tuple[str, ...]]:
        """Return the symbol of each cell. `roles` is the role grid of `maze`, or of its first rows."""
        return list(batched([self.symbol_by_role[role] for role in roles], maze.cols, strict=True))

    def format_grid(self, roles: bytearray, maze: Maze) -> str:
        """Return the rows of `list_symbol_rows` as lines."""
        text, cols = roles.decode(), maze.cols
        lines = [text[offset : offset + cols] for offset in range(0, len(text), cols)]
        if self.separator:
            lines = [self.separator.join(line) for line in lines]
        return "\n".join(lines).translate(self.symbol_by_role)

    def parse_row(self, line: str) -> bytes:
        """Return the roles in `line`. If a space is a symbol, only trailing whitespace is ignored."""
        data = line.encode(errors="replace")
        for symbol, placeholder in self._placeholders:
            data = data.replace(symbol, placeholder)
        if not self.has_space_symbol:
            return data.translate(self._translation_table, _SEPARATOR_BYTES)
        data = data.rstrip()
        separator = self.separator.encode()
        cells = data[:: len(separator) + 1]
        if separator and not b"".join([bytes([cell]) + separator for cell in cells]).startswith(data):
            return bytes([UNKNOWN])
        return cells.translate(self._translation_table)

    def parse_costs(self, lines: Sequence[str], cols: int) -> CellCosts | None:
        """Return the costs in `lines`, which are valid rows of `cols` cells, or None if the format has no costs."""
        return None

    def flag_wrong_costs(self, roles: bytes, line: str, maze: Maze, row: int) -> bytes:
        """Return the `roles` of `line`, with `WRONG_COST` for each open cell whose cost differs in `row` of `maze`."""
        return roles

    def describe_row_error(self, line: str) -> str:
        """Return the reason why `parse_row` finds an unknown role in `line`."""
        for symbol in sorted(self.role_by_symbol, key=len, reverse=True):
            line = line.replace(symbol, "")
        unknown = line.strip(self.separator if self.has_space_symbol else _SEPARATOR_BYTES.decode())
        if not unknown:
            return f"does not have {self.separator!r} between each two cells"
        return f"has {unknown[0]!r}, which is none of the symbols {', '.join(map(repr, self.role_by_symbol))}"
