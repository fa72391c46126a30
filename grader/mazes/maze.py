"""The immutable `Maze` class."""

__lazy_modules__ = ["grader.mazes.parsing.arrays"]

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NoReturn

from msgspec.structs import replace

from grader.errors import GraderError, format_suggestion, quote_text
from grader.mazes.costs import CellCosts, unscale_cost
from grader.mazes.grid import Cell, Grid
from grader.mazes.parsing.arrays import parse_maze_values
from grader.mazes.parsing.image import PNG_SIGNATURE, parse_png
from grader.mazes.parsing.legend import DEFAULT_LEGEND, OPEN, ROLES, WALL, Legend
from grader.mazes.parsing.text import MazeParseOptions, parse_maze_text


class Maze:
    """An immutable rectangular grid of open cells and walls.

    Attributes:
        cells: One byte per cell in row-major order: 0 is open and 1 is a wall.
        rows: The number of rows.
        cols: The number of columns.
        start: The (row, column) of the start marker, or None.
        goals: The (row, column) of each goal marker.
        costs: The cost of entering each cell, or None if every cell costs 1.
    """

    __slots__ = ("_tiles", "cells", "cols", "costs", "goals", "rows", "start")
    cells: bytes
    rows: int
    cols: int
    start: Cell | None
    goals: tuple[Cell, ...]
    costs: CellCosts | None
    _tiles: bytearray | None

    def __init__(self, rows: Iterable[Iterable[Any]]) -> None:
        """Create a maze from `rows` of 0 (open) and 1 or -1 (wall): nested lists, a NumPy array, or strings."""
        self._init_from_grid(
            parse_maze_text(rows, MazeParseOptions()) if isinstance(rows, str) else parse_maze_values(rows)
        )

    @classmethod
    def parse(
        cls,
        text: str | bytes,
        legend: Mapping[str, str | Sequence[str]] | None = None,
        goals: Literal["one", "several"] = "one",
    ) -> Maze:
        """Parse a maze, and raise GraderError if it is invalid.

        Args:
            text: The maze as text, or the bytes of a black-and-white PNG image.
            legend: The symbol or list of symbols for any of the roles `open`, `wall`, `start` and `goal`.
            goals: "several" allows more than one goal marker.
        """
        if not isinstance(goals, str) or goals not in ("one", "several"):
            raise GraderError(f'`goals` must be "one" or "several", got {goals!r:.40}')
        parse_options = MazeParseOptions(
            DEFAULT_LEGEND if legend is None else _parse_legend_mapping(legend), allow_multiple_goals=goals == "several"
        )
        if isinstance(text, str):
            return cls.from_grid(parse_maze_text(text, parse_options))
        if not isinstance(text, (bytes, bytearray)):
            raise GraderError(f"`Maze.parse` takes text, not {type(text).__name__}; `Maze(rows)` takes lists")
        if not text.startswith(PNG_SIGNATURE):
            raise GraderError("these bytes are not a PNG image; if they are text, decode them first")
        return cls.from_grid(parse_png(text))

    @classmethod
    def from_grid(cls, grid: Grid) -> Maze:
        maze = cls.__new__(cls)
        maze._init_from_grid(grid)
        return maze

    def _init_from_grid(self, grid: Grid) -> None:
        set_field = object.__setattr__
        set_field(self, "cells", grid.cells)
        set_field(self, "rows", grid.rows)
        set_field(self, "cols", grid.cols)
        set_field(self, "start", grid.start)
        set_field(self, "goals", grid.goals)
        set_field(self, "costs", grid.costs)
        set_field(self, "_tiles", None)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Maze is immutable")

    def __reduce__(self) -> tuple[object, ...]:
        return Maze.from_grid, (self._to_grid(),)

    def _to_grid(self) -> Grid:
        return Grid(self.cells, self.rows, self.cols, self.start, self.goals, self.costs)

    def with_costs(self, costs: CellCosts | None) -> Maze:
        return Maze.from_grid(replace(self._to_grid(), costs=costs))

    def get_cell_costs(self) -> CellCosts:
        """Return `costs` or, if it is None, a cost of 1 for each open cell."""
        return self.costs or CellCosts(self.cells.translate(bytes.maketrans(bytes([OPEN, WALL]), b"\1\0")))

    def list_cost_rows(self) -> list[list[float]]:
        """Return the cost of entering each cell as a list of rows, with 0 for a wall."""
        costs = self.get_cell_costs()
        values: list[float] = list(costs.values)
        if costs.scale != 1:
            values = [unscale_cost(value, costs.scale) for value in costs.values]
        return [values[offset : offset + self.cols] for offset in range(0, len(values), self.cols)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Maze) and self._to_grid() == other._to_grid()

    def __hash__(self) -> int:
        return hash(self._to_grid())

    def __repr__(self) -> str:
        return f"<Maze {self.rows}x{self.cols}>"

    def __str__(self) -> str:
        return "\n".join(self.format_rows())

    @property
    def goal(self) -> Cell | None:
        """The first goal marker, or None."""
        return self.goals[0] if self.goals else None

    @property
    def default_start(self) -> Cell:
        """The start marker, or the top left cell if there is none."""
        return self.start or (0, 0)

    @property
    def default_goals(self) -> tuple[Cell, ...]:
        """The goal markers, or the bottom right cell if there are none."""
        return self.goals or ((self.rows - 1, self.cols - 1),)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.cols

    def is_on_border(self, cell: Cell) -> bool:
        """Return whether `cell`, which is inside the maze, is in its first or last row or column."""
        return cell[0] in (0, self.rows - 1) or cell[1] in (0, self.cols - 1)

    def is_open(self, cell: Cell) -> bool:
        """Return whether `cell` is inside the maze and not a wall."""
        row, col = cell
        return 0 <= row < self.rows and 0 <= col < self.cols and not self.cells[row * self.cols + col]

    def has_open_2x2_block(self) -> bool:
        """Return whether any four open cells form a square."""
        # A single big-integer OR combines every row with the next row.
        upper, lower = self.cells[: -self.cols], self.cells[self.cols :]
        merged_rows = (int.from_bytes(upper, "big") | int.from_bytes(lower, "big")).to_bytes(len(upper), "big")
        return any(
            bytes([OPEN, OPEN]) in merged_rows[offset : offset + self.cols]
            for offset in range(0, len(upper), self.cols)
        )

    def crop(self, top: int, left: int, rows: int, cols: int) -> Maze:
        """Return the `rows` x `cols` region at (`top`, `left`), clipped to the maze and without markers."""
        rows, cols = min(rows, self.rows - top), min(cols, self.cols - left)
        row_offsets = range(top * self.cols + left, (top + rows) * self.cols, self.cols)

        def crop_array(data: bytes | memoryview[int]) -> bytes:
            return b"".join([data[offset : offset + cols] for offset in row_offsets])

        costs = replace(self.costs, data=crop_array(self.costs.values)) if self.costs else None
        return Maze.from_grid(Grid(crop_array(self.cells), rows, cols, costs=costs))

    def format_rows(self, symbols: str = "01") -> list[str]:
        """Return each row as text. `symbols` contains the ASCII characters for an open cell and a wall."""
        text = self.cells.translate(bytes.maketrans(bytes([OPEN, WALL]), symbols.encode())).decode()
        return [text[offset : offset + self.cols] for offset in range(0, len(text), self.cols)]

    def get_packed_tiles(self, pack_tiles: Callable[[bytes, int, int], bytearray]) -> bytearray:
        """Return `pack_tiles(cells, rows, cols)`. The first result is cached, since a maze may have many queries."""
        tiles = self._tiles or pack_tiles(self.cells, self.rows, self.cols)
        object.__setattr__(self, "_tiles", tiles)
        return tiles


def _parse_legend_mapping(mapping: object) -> Legend:
    if not isinstance(mapping, Mapping):
        raise GraderError(
            f'`legend` must be a dict such as {{"wall": "X"}}, got {type(mapping).__name__}; '
            f"its keys are {', '.join(ROLES)}"
        )
    symbols = {}
    for role, value in mapping.items():
        if role not in ROLES:
            raise GraderError(
                f"unknown key {quote_text(str(role))} in the legend; {format_suggestion(str(role), ROLES)}"
            )
        role_symbols = tuple(value) if isinstance(value, (list, tuple, set, frozenset)) else (value,)
        if not all(isinstance(symbol, str) for symbol in role_symbols):
            raise GraderError(f"the legend's `{role}` must be a string or a list of strings, got {value!r:.40}")
        symbols[role] = role_symbols
    return Legend.from_overrides(symbols)
