"""The format of a grid whose open cells are written as cost symbols or numbers.

The role grid has `OPEN` for each of these cells, so code that needs only roles does not depend on costs.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import batched, repeat

from grader.errors import quote_text
from grader.mazes.costs import (
    MAX_COST,
    NUMBERS,
    CellCosts,
    CostRule,
    format_distance,
    get_cost_by_symbol,
    scale_costs,
    unscale_cost,
)
from grader.mazes.maze import Maze
from grader.protocols.grid_format import DEFAULT_SYMBOLS, OPEN, UNKNOWN, WALL, WRONG_COST, GridFormat

_ASCII_COUNT = 128
_NUMBER_PATTERN = re.compile(r"[0-9]{1,13}")
_SMALL_NUMBERS_PATTERN = re.compile(r"[0-9]{1,12}(?: [0-9]{1,12})*")  # each is below MAX_COST


class WeightedGridFormat(GridFormat):
    """A `GridFormat` under the rule `costs`. The `open` symbol costs 1, unless `costs` gives it another cost."""

    def __init__(
        self,
        symbols: Mapping[str, str],
        separator: str,
        visited_symbols: Iterable[str],
        aliases: Iterable[tuple[str, str]],
        costs: CostRule,
    ) -> None:
        self.has_numbers = costs == NUMBERS
        self.cost_by_symbol = get_cost_by_symbol(costs)
        default_open, default_wall = DEFAULT_SYMBOLS["open"], DEFAULT_SYMBOLS["wall"]
        if symbols["wall"] == default_wall and (self.has_numbers or default_wall in self.cost_by_symbol):
            wall, alias = ("-1", "#") if separator else ("#", "-1")
            symbols, aliases = {**symbols, "wall": wall}, (*aliases, ("wall", alias))
        super().__init__(symbols, separator, visited_symbols, aliases)
        self.reserved_symbols = [symbol for symbol, role in self.role_by_symbol.items() if role != OPEN]
        self.role_by_symbol |= dict.fromkeys(self.cost_by_symbol, OPEN)
        self.has_space_symbol = " " in self.role_by_symbol
        # The symbol that is written for each cost. It is empty for numbers.
        self.symbol_by_cost = {cost: symbol for symbol, cost in reversed(self.cost_by_symbol.items())}
        is_open_symbol_needed = symbols["open"] != default_open or 1 not in self.symbol_by_cost
        if not self.has_numbers and is_open_symbol_needed and self.cost_by_symbol.get(symbols["open"], 1) == 1:
            self.symbol_by_cost[1] = symbols["open"]
        known_symbols = map(re.escape, sorted(self.role_by_symbol, key=len, reverse=True))
        self._cell_pattern = re.compile("|".join([*known_symbols, r"[^\s,]"]))
        self._long_symbols = [symbol for symbol in self.role_by_symbol if len(symbol) > 1]
        self._separator_bytes = bytes(code for code in range(_ASCII_COUNT) if not self._cell_pattern.match(chr(code)))
        roles, self._cost_by_byte = zip(*(self._parse_cell(chr(code)) for code in range(_ASCII_COUNT)), strict=True)
        self._role_by_byte = bytes(roles).ljust(256)

    @property
    def unwritable_costs(self) -> tuple[int, ...]:
        """The costs that a case file can hold, but that have no symbol here or whose number is another symbol."""
        if self.has_numbers:
            return tuple(int(symbol) for symbol in self.reserved_symbols if _NUMBER_PATTERN.fullmatch(symbol))
        return () if 1 in self.symbol_by_cost else (1,)

    def list_symbol_rows(self, roles: bytearray, maze: Maze) -> list[tuple[str, ...]]:
        costs = maze.get_cell_costs()
        cost_by_value = {value: unscale_cost(value, costs.scale) for value in set(costs.values)}
        symbol_by_value = {
            value: self.symbol_by_cost.get(cost) or format_distance(cost) for value, cost in cost_by_value.items()
        }
        symbol_by_role = self.symbol_by_role
        symbols = [
            symbol_by_value[value] if role == OPEN else symbol_by_role[role]
            for role, value in zip(roles, costs.values, strict=False)
        ]
        return list(batched(symbols, maze.cols, strict=True))

    def format_grid(self, roles: bytearray, maze: Maze) -> str:
        return "\n".join(map(self.separator.join, self.list_symbol_rows(roles, maze)))

    def parse_row(self, line: str) -> bytes:
        if (characters := self._split_characters(line)) is not None:
            return characters.translate(self._role_by_byte)
        cells = self._split_row(line)
        other_cells = set(cells).difference(self.role_by_symbol)
        if self.has_numbers and _SMALL_NUMBERS_PATTERN.fullmatch(" ".join(other_cells)):
            return bytes(map(self.role_by_symbol.get, cells, repeat(OPEN)))
        role_by_cell = self.role_by_symbol | {cell: self._parse_cell(cell)[0] for cell in other_cells}
        return bytes(map(role_by_cell.__getitem__, cells))

    def parse_costs(self, lines: Sequence[str], cols: int) -> CellCosts:
        # The scale depends only on the rules, as it does in a case file.
        rule_costs = self.cost_by_symbol.values()
        if (characters := self._split_characters("\n".join(lines))) is not None:
            numerators, scale = scale_costs([*self._cost_by_byte, *rule_costs])
            return CellCosts.from_codes(characters, numerators[:_ASCII_COUNT], scale)
        numerator_by_cell: dict[str, int] = {}
        values: list[int] = []
        for line in lines:
            cells = self._split_row(line, cols)
            if new_cells := set(cells).difference(numerator_by_cell):
                numerators, scale = scale_costs([*(self._parse_cell(cell)[1] for cell in new_cells), *rule_costs])
                numerator_by_cell.update(zip(new_cells, numerators, strict=False))
            values += map(numerator_by_cell.__getitem__, cells)
        return CellCosts.from_values(values, scale)

    def flag_wrong_costs(self, roles: bytes, line: str, maze: Maze, row: int) -> bytes:
        (costs,) = maze.crop(row, 0, 1, maze.cols).list_cost_rows()
        cells, walls = self._split_row(line, maze.cols), maze.cells[row * maze.cols : (row + 1) * maze.cols]
        cost_by_cell = {cell: self._parse_cell(cell)[1] for cell in set(cells)}
        return bytes(
            [
                WRONG_COST if role == OPEN and not is_wall and cost_by_cell[cell] != cost else role
                for role, is_wall, cell, cost in zip(roles, walls, cells, costs, strict=True)
            ]
        )

    def describe_row_error(self, line: str) -> str:
        cell = next(cell for cell in self._split_row(line) if self._parse_cell(cell)[0] == UNKNOWN)
        if self.has_numbers:
            symbols = ", ".join(map(repr, self.reserved_symbols))
            return f"has {quote_text(cell)}, which is neither a cost from 0 to {MAX_COST:,} nor one of {symbols}"
        return f"has {quote_text(cell)}, which is none of the symbols {', '.join(map(repr, self.role_by_symbol))}"

    def _split_row(self, line: str, cols: int = 0) -> list[str]:
        """Return the text of each cell. If a space is a symbol, trimmed spaces are restored up to `cols` cells."""
        if self.has_space_symbol:
            return list(line.rstrip().ljust(cols))
        if self.has_numbers and self.separator:
            return line.replace(",", " ").split()
        return self._cell_pattern.findall(line)

    def _split_characters(self, text: str) -> bytes | None:
        """Return one byte for each cell of `text`, or None unless each is one ASCII character. This is a fast path."""
        if self.has_space_symbol or (self.has_numbers and self.separator) or not text.isascii():
            return None
        if any(symbol in text for symbol in self._long_symbols):
            return None
        return text.encode().translate(None, self._separator_bytes)

    def _parse_cell(self, cell: str) -> tuple[int, float]:
        """Return the role and the cost of the text `cell`."""
        role = self.role_by_symbol.get(cell)
        if self.has_numbers and not role and _NUMBER_PATTERN.fullmatch(cell) and int(cell) <= MAX_COST:
            return OPEN, int(cell)
        return UNKNOWN if role is None else role, 0 if role == WALL else self.cost_by_symbol.get(cell, 1)
