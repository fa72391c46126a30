"""A maze under its rules, as a directed graph with integer edge costs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise
from operator import mul

from msgspec import Struct

from grader.mazes.costs import unscale_cost
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze
from grader.mazes.move_sets import Move
from grader.mazes.moves import MOVE_BY_DELTA
from grader.mazes.rules import Rules

DISTANCE_TOLERANCE = 1e-4
_MIN_EXPANSION_LIMIT = 10_000_000


class MazeGraph(Struct, frozen=True, dict=True):
    """The legal moves of `maze` under `rules`, with their costs.

    A cost is an exact integer in units of `1 / scale`. A distance is the number that users read and write: see
    `convert_cost_to_distance`. Without cell costs and move costs, both are the number of moves.
    """

    maze: Maze
    rules: Rules
    start: Cell
    goals: tuple[Cell, ...]

    @property
    def scale(self) -> int:
        return self.rules.move_set.scale * (self.maze.costs.scale if self.maze.costs else 1)

    @property
    def is_weighted(self) -> bool:
        """Whether a distance can differ from the number of moves."""
        return self.maze.costs is not None or self.rules.is_weighted

    @property
    def start_cost(self) -> int:
        """The cost of a path with no moves."""
        return self.rules.move_set.scale * self._get_cell_weight(self.start) if self.rules.count_start_cost else 0

    @property
    def max_expanded_moves(self) -> int:
        """The limit on the moves between waypoints, since a short route can stand for very many."""
        return max(_MIN_EXPANSION_LIMIT, len(self.maze.cells))

    def is_goal(self, cell: Cell) -> bool:
        return cell in self._goal_set

    def iter_transitions(self, cell: Cell) -> Iterator[tuple[str, Cell, int]]:
        """Yield the code, target cell and cost of each legal move from `cell`, in the order of the rules."""
        (row, col), has_source_costs = cell, self.rules.has_source_costs
        for move in self.rules.move_set.moves:
            target = row + move.row_offset, col + move.col_offset
            if self.maze.is_open(target) and not self._cuts_corner(cell, move):
                yield move.code, target, move.weight * self._get_cell_weight(cell if has_source_costs else target)

    def find_origins(self, targets: Iterable[Cell]) -> set[Cell]:
        """Return the cells of the maze that are one move before one of `targets`. Walls are not considered."""
        moves = self.rules.move_set.moves
        origins = ((row - move.row_offset, col - move.col_offset) for row, col in targets for move in moves)
        return set(filter(self.maze.contains, origins))

    def list_corner_walls(self, cell: Cell, move: Move) -> list[Cell]:
        """Return the walls among the two cells beside the diagonal `move` from `cell`."""
        row, col = cell
        side_cells = (row + move.row_offset, col), (row, col + move.col_offset)
        return [side_cell for side_cell in side_cells if not self.maze.is_open(side_cell)]

    def count_legal_moves(self, path: str) -> int:
        """Return the number of moves in `path` before the first that is not a transition."""
        cell, move_by_code = self.start, self.rules.move_set.move_by_code
        for step, code in enumerate(path):
            if (move := move_by_code.get(code)) is None:
                return step
            target = cell[0] + move.row_offset, cell[1] + move.col_offset
            if not self.maze.is_open(target) or self._cuts_corner(cell, move):
                return step
            cell = target
        return len(path)

    def compute_path_cost(self, path: str) -> int:
        """Return the cost of the legal `path` from the start, including `start_cost`."""
        moves, costs, cols = self.rules.move_set.moves, self.maze.costs, self.maze.cols
        if costs is None:
            return self.start_cost + sum([move.weight * path.count(move.code) for move in moves])
        offset_by_code = {move.code: move.row_offset * cols + move.col_offset for move in moves}
        weight_by_code = {move.code: move.weight for move in moves}
        indexes = accumulate(map(offset_by_code.__getitem__, path), initial=self.start[0] * cols + self.start[1])
        first_index = 0 if self.rules.has_source_costs else 1
        cell_weights = map(costs.values.__getitem__, islice(indexes, first_index, first_index + len(path)))
        move_costs: Iterator[int] = map(mul, map(weight_by_code.__getitem__, path), cell_weights, strict=True)
        return self.start_cost + sum(move_costs)

    def convert_cost_to_distance(self, cost: int) -> float:
        """Return the distance for `cost`, as an int if it is whole."""
        return unscale_cost(cost, self.scale)

    def is_same_distance(self, actual: float, expected: float) -> bool:
        """Return whether `actual` equals `expected`: within 1e-4, absolute or relative, if distances are fractional."""
        if actual == expected or self.scale == 1:
            return actual == expected
        tolerance = DISTANCE_TOLERANCE * max(1, expected)
        return expected - tolerance <= actual <= expected + tolerance

    def convert_route_to_moves(self, route: Sequence[Cell]) -> tuple[str, int]:
        """Return the moves of `route`, and the number of its cells that they cover.

        The moves end before the first cell that is neither a neighbor of the previous cell, nor one legal move from it,
        nor, with `waypoints`, at the end of a straight or diagonal run. Walls are not considered.
        """
        code_by_offset = MOVE_BY_DELTA | {
            (move.row_offset, move.col_offset): move.code for move in self.rules.move_set.moves
        }
        runs, expanded_count = [], 0
        for (row, col), (next_row, next_col) in pairwise(route):
            run = code_by_offset.get((next_row - row, next_col - col))
            if run is None:
                run = self._expand_run(next_row - row, next_col - col) if self.rules.waypoints else None
                if run is None or (expanded_count := expanded_count + len(run)) > self.max_expanded_moves:
                    break
            runs.append(run)
        return "".join(runs), len(runs) + 1

    def _expand_run(self, row_offset: int, col_offset: int) -> str | None:
        """Return the moves of the straight or diagonal run with these offsets, or None if it is not such a run."""
        length = max(abs(row_offset), abs(col_offset))
        if length == 0:
            return ""
        if row_offset % length or col_offset % length:
            return None
        # A longer run has left the maze by then.
        return MOVE_BY_DELTA[row_offset // length, col_offset // length] * min(length, self.maze.rows + self.maze.cols)

    def _cuts_corner(self, cell: Cell, move: Move) -> bool:
        return move.max_corner_walls is not None and len(self.list_corner_walls(cell, move)) > move.max_corner_walls

    def _get_cell_weight(self, cell: Cell) -> int:
        return self._cell_weights[cell[0] * self.maze.cols + cell[1]] if self._cell_weights else 1

    @cached_property
    def _cell_weights(self) -> memoryview[int] | None:
        return self.maze.costs.values if self.maze.costs else None

    @cached_property
    def _goal_set(self) -> frozenset[Cell]:
        return frozenset(self.goals)
