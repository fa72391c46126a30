"""Optimal paths and cost maps under cell costs and any move set.

This module is the only caller of the compiled modules that it imports. They check no bounds, so every size,
offset and cost is validated here. Cells are the row-major indexes of open cells, which `engine` validates.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

from grader.errors import GraderError
from grader.mazes.maze import Maze
from grader.mazes.move_sets import MAX_MOVE_COUNT, MAX_SQRT2_COST, SQRT2_DENOMINATOR, SQRT2_NUMERATOR, MoveSet
from grader.mazes.moves import MOVE_BY_DELTA
from grader.mazes.search import cost_range, delta_kernel, jump_point_kernel
from grader.mazes.search.arrays import allocate_zeros
from grader.mazes.search.board import Board
from grader.mazes.search.move_table import build_move_table
from grader.mazes.search.route_kernel import RouteTracer

# The kernel uses the greatest keys to mark an overflow, an unreached cell, and the moves of a route.
_RESERVED_KEY_COUNT = MAX_MOVE_COUNT + 3
MAX_KEY = 2**62 - _RESERVED_KEY_COUNT
# With at most this many cells, counting one cell of padding on each side, no octile path exceeds `MAX_SQRT2_COST`.
MAX_PADDED_CELL_COUNT = 2**29

_NUMERATOR_INVERSE = pow(SQRT2_NUMERATOR, -1, SQRT2_DENOMINATOR)
_OCTILE_CODES = memoryview(array("I", [ord(MOVE_BY_DELTA[direction]) for direction in jump_point_kernel.DIRECTIONS]))


class WeightedGrid:
    """A maze and a move set, prepared for any number of queries. Costs are those of `MazeGraph`, without the start's.

    The kernels work on keys, which are costs divided by `MoveTable.key_unit`.
    """

    def __init__(self, maze: Maze, move_set: MoveSet) -> None:
        _validate_arrays(maze)
        table = build_move_table(move_set)
        self._maze, self._codes, self._key_unit = maze, table.codes, table.key_unit
        self._scale = move_set.scale * (maze.costs.scale if maze.costs else 1)
        self._max_key = MAX_SQRT2_COST * SQRT2_DENOMINATOR // self._key_unit if move_set.has_sqrt2 else MAX_KEY
        if table.max_weight > MAX_KEY:
            raise self._make_overflow_error("the cost of a move")
        min_cost, max_cost = cost_range.compute_cost_range(maze.cells, maze.costs.values) if maze.costs else (1, 1)
        self._cost_bits, self._max_edge_weight = max_cost.bit_length(), max_cost * table.max_weight
        if self._max_edge_weight > MAX_KEY:
            raise self._make_overflow_error("the cost of a move into the most expensive cell")
        self._moves = memoryview(array("q", table.entries))
        # The heuristic of A* assumes that every cell has this cost. No estimate may exceed `MAX_KEY`.
        assumed_cost = min(min_cost, MAX_KEY // ((maze.rows + maze.cols) * max(table.straight_weight, 1)))
        self._heuristic_weights = assumed_cost * table.straight_weight, assumed_cost * table.diagonal_weight
        self._is_octile = table.is_octile and min_cost == max_cost == 1
        self._jump_point_kernel: jump_point_kernel.JumpPointKernel | None = None
        self._jump_point_lock = Lock()

    def find_path(self, source: int, targets: Sequence[int]) -> tuple[str, int] | None:
        """Return an optimal path from `source` to the nearest of `targets` with its cost, or None."""
        if self._is_octile and len(targets) == 1:
            return self._find_octile_path(source, targets[0])
        board, key = self._run_search([source], targets, is_reversed=False)
        if key == delta_kernel.NO_GOAL:
            return None
        goal = next(index for index in map(board.convert_to_index, targets) if board.get_key(index) == key)
        route = memoryview(allocate_zeros(4 * len(self._maze.cells))).cast("I")
        first_position = RouteTracer(board, self._codes).trace_route(board.convert_to_index(source), goal, route)
        return str(route[first_position:], "utf-32"), key * self._key_unit

    def compute_cost_map(self, sources: Sequence[int], is_reversed: bool) -> CostMap:
        """Return the least cost from any of `sources` to each cell or, if `is_reversed`, from each cell to them."""
        board, _ = self._run_search(sources, (), is_reversed)
        return CostMap(board, self._key_unit)

    def _run_search(self, sources: Sequence[int], targets: Sequence[int], is_reversed: bool) -> tuple[Board, int]:
        """Return the searched board, and the least key of `targets` or `NO_GOAL`. Raise GraderError on an overflow."""
        maze = self._maze
        costs = maze.costs.values if maze.costs else None
        # A search is faster if each cost shares a word with its key. If a key then overflows, the search is repeated
        # with `cost_bits` 0.
        shared_max_key = (2**62 >> self._cost_bits) - _RESERVED_KEY_COUNT - self._max_edge_weight
        for cost_bits, max_key in (self._cost_bits, min(shared_max_key, self._max_key)), (0, self._max_key):
            if max_key <= 0:
                continue
            board = Board(maze.cells, maze.rows, maze.cols, costs, cost_bits, self._moves, is_reversed)
            search = delta_kernel.DeltaSearch(board, list(map(board.convert_to_index, sources)), max_key)
            goals = array("q", map(board.convert_to_index, targets))
            if len(goals) == 1 and search.run_astar(goals[0], *self._heuristic_weights):
                return board, board.get_key(goals[0])
            key = search.run_rounds(memoryview(goals), max(self._max_edge_weight, 1))
            if key != delta_kernel.OVERFLOW:
                return board, key
        raise self._make_overflow_error("the distance to a cell")

    def _find_octile_path(self, source: int, target: int) -> tuple[str, int] | None:
        maze = self._maze
        with self._jump_point_lock:
            kernel = self._jump_point_kernel = self._jump_point_kernel or jump_point_kernel.JumpPointKernel(
                maze.cells, maze.rows, maze.cols, SQRT2_DENOMINATOR, SQRT2_NUMERATOR
            )
            cost = kernel.search(*divmod(source, maze.cols), *divmod(target, maze.cols))
            if cost < 0:
                return None
            diagonal_count = cost * _NUMERATOR_INVERSE % SQRT2_DENOMINATOR
            straight_count = (cost - diagonal_count * SQRT2_NUMERATOR) // SQRT2_DENOMINATOR
            route = memoryview(array("I", [0]) * (straight_count + diagonal_count))
            kernel.trace_route(_OCTILE_CODES, route)
        return str(route, "utf-32"), cost

    def _make_overflow_error(self, subject: str) -> GraderError:
        limit = self._max_key * self._key_unit // self._scale
        return GraderError(f"{subject} exceeds the limit of {limit:,}; use smaller costs or fewer decimal places")


class CostMap:
    """The cost of each cell by row-major index, or -1 for a wall or an unreachable cell."""

    def __init__(self, board: Board, key_unit: int) -> None:
        self._board, self._key_unit = board, key_unit

    def __getitem__(self, cell: int) -> int:
        return max(self._board.get_key(self._board.convert_to_index(cell)) * self._key_unit, -1)

    def tolist(self) -> list[int]:
        keys = self._board.list_keys()
        return keys if self._key_unit == 1 else [max(key * self._key_unit, -1) for key in keys]


@lru_cache(maxsize=2)
def prepare_grid(maze: Maze, move_set: MoveSet) -> WeightedGrid:
    """Return the `WeightedGrid`. The latest are cached, since a maze may have many queries."""
    return WeightedGrid(maze, move_set)


def _validate_arrays(maze: Maze) -> None:
    """Raise GraderError unless the kernels can index the cells and the costs of `maze`."""
    cell_count = maze.rows * maze.cols
    if (maze.rows + 2) * (maze.cols + 2) > MAX_PADDED_CELL_COUNT:
        raise GraderError(f"the maze has over {MAX_PADDED_CELL_COUNT:,} cells with its border, which is the limit")
    if len(maze.cells) != cell_count or not cost_range.is_binary(maze.cells, cell_count):
        raise GraderError(f"the maze's cells must be {cell_count} bytes, each 0 or 1")
    if maze.costs and (maze.costs.typecode not in ("B", "I", "Q") or len(maze.costs.values) != cell_count):
        raise GraderError(f"the maze's costs must be {cell_count} unsigned integers")
