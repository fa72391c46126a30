"""Tests for a walk that visits each marked cell of a painted maze once.

Linear-time tests decide most paintings: a greedy walk accepts, and a side branch, a fork or a parity mismatch rejects.
`hamiltonian` decides the others. Every move must have an opposite, so that the graph is undirected.

The rejecting tests ignore a corner rule. That only adds edges, so they never reject a correct painting.
"""

from array import array
from collections.abc import Iterable
from itertools import compress, permutations

from grader.mazes.graph import MazeGraph
from grader.protocols.text.hamiltonian import has_hamiltonian_path
from grader.protocols.text.step_budget import StepBudget

_MAX_GREEDY_MOVES = 4  # a greedy walk is tried for each permutation of the moves
_BASE_SEARCH_STEPS = 5_000_000
_SEARCH_STEPS_PER_MARK = 100


class MarkGraph:
    """The graph of connected marks, padded with unmarked cells so that no step needs a bounds check.

    The padded width is odd, so a cell's color is the parity of its index. Public methods use unpadded indices.
    """

    def __init__(self, maze_graph: MazeGraph, mark_mask: bytes, end_indexes: list[int]) -> None:
        cols, moves = maze_graph.maze.cols, maze_graph.rules.move_set.moves
        self.maze_graph, self.cols = maze_graph, cols
        self.has_corner_rule = maze_graph.rules.move_set.has_corner_rule
        max_step = max(max(abs(move.row_offset), abs(move.col_offset)) for move in moves)
        self.padded_width = (cols + max_step) | 1
        rows = [
            mark_mask[offset : offset + cols].ljust(self.padded_width, b"\0")
            for offset in range(0, len(mark_mask), cols)
        ]
        self.padding_length = max_step * (self.padded_width + 1)
        self.mark_mask = b"".join([bytes(self.padding_length), *rows, bytes(self.padding_length)])
        # In a narrow maze, two long moves can have the same offset.
        self.neighbor_offsets = list({move.row_offset * self.padded_width + move.col_offset for move in moves})
        self.start_index = self._to_padded_index(maze_graph.start[0] * cols + maze_graph.start[1])
        self.end_indexes = set(map(self._to_padded_index, end_indexes))

    def find_side_branch_cell(self) -> int | None:
        """Return a cell on no simple path from the start to an end, by Tarjan's search for cut vertices."""
        mask, offsets = self.mark_mask, self.neighbor_offsets
        order = array("i", [0]) * len(mask)
        low_link = array("i", order)  # the lowest order adjacent to a cell's subtree; 0 if it contains an end
        next_step_index = bytearray(len(mask))
        order[self.start_index] = low_link[self.start_index] = visit_count = 1
        stack = [self.start_index]
        while stack:
            cell = stack[-1]
            for offset in offsets[next_step_index[cell] :]:
                next_step_index[cell] += 1
                neighbor = cell + offset
                if not mask[neighbor]:
                    continue
                if not order[neighbor]:
                    visit_count += 1
                    order[neighbor] = visit_count
                    low_link[neighbor] = 0 if neighbor in self.end_indexes else visit_count
                    stack.append(neighbor)
                    break
                low_link[cell] = min(low_link[cell], order[neighbor])
            else:
                stack.pop()
                if stack:
                    parent = stack[-1]
                    if low_link[cell] >= order[parent]:
                        return self._to_unpadded_index(cell)
                    low_link[parent] = min(low_link[parent], low_link[cell])
        return None

    def find_fork_cell(self) -> int | None:
        """Return a cell with more forced edges than a path can use, or None."""
        degrees = self._count_neighbors(self.mark_mask)
        # All edges are forced at an inner cell of degree 2 or less, and at an endpoint of degree 1.
        is_forced = bytearray(len(self.mark_mask))
        for cell in self._iter_marked_indexes():
            is_forced[cell] = degrees[cell] <= (1 if cell == self.start_index or cell in self.end_indexes else 2)
        forced_neighbor_counts = self._count_neighbors(bytes(is_forced))
        for cell in self._iter_marked_indexes():
            is_endpoint = cell == self.start_index or (len(self.end_indexes) == 1 and cell in self.end_indexes)
            if forced_neighbor_counts[cell] > (1 if is_endpoint else 2):
                return self._to_unpadded_index(cell)
        return None

    def has_greedy_walk(self, ends: Iterable[int]) -> bool:
        """Return whether always taking the first free move in some fixed order visits all marks and stops in `ends`.

        This accepts the path of a depth-first search with a fixed move order.
        """
        if len(self.neighbor_offsets) > _MAX_GREEDY_MOVES or self.has_corner_rule:
            return False
        last_cells = set(self._filter_ends(ends))
        for offsets in permutations(self.neighbor_offsets) if last_cells else ():
            unvisited = bytearray(self.mark_mask)
            cell = self.start_index
            while True:
                unvisited[cell] = 0
                for offset in offsets:
                    if unvisited[cell + offset]:
                        cell += offset
                        break
                else:
                    break
            if cell in last_cells and 1 not in unvisited:
                return True
        return False

    def has_covering_walk(self, ends: Iterable[int]) -> bool:
        """Return whether a walk from the start to one of `ends` visits each mark once."""
        if not (last_cells := self._filter_ends(ends)):
            return False
        graph = {cell: self._find_marked_neighbors(cell) for cell in self._iter_marked_indexes()}
        budget = StepBudget(
            _BASE_SEARCH_STEPS + _SEARCH_STEPS_PER_MARK * len(graph),
            f"the checker reached its search limit before it decided whether the {len(graph)} marks form one path; "
            "check this output manually, or use {route} or {path} in `output`",
        )
        return has_hamiltonian_path(graph, self.start_index, last_cells, budget)

    def _find_marked_neighbors(self, index: int) -> set[int]:
        """Return the marks that are one legal move from the padded `index`."""
        if not self.has_corner_rule:
            return {index + offset for offset in self.neighbor_offsets if self.mark_mask[index + offset]}
        transitions = self.maze_graph.iter_transitions(divmod(self._to_unpadded_index(index), self.cols))
        targets = (self._to_padded_index(row * self.cols + col) for _, (row, col), _ in transitions)
        return set(filter(self.mark_mask.__getitem__, targets))

    def _filter_ends(self, ends: Iterable[int]) -> list[int]:
        """Return `ends` as padded indices. If every move changes the color, keep those with a feasible color."""
        padded_ends = list(map(self._to_padded_index, ends))
        if not all(offset % 2 for offset in self.neighbor_offsets):
            return padded_ends
        color = self.start_index % 2
        surplus = self.mark_mask[color::2].count(1) - self.mark_mask[1 - color :: 2].count(1)
        last_color = {1: color, 0: 1 - color}.get(surplus)
        return [end for end in padded_ends if end % 2 == last_color]

    def find_max_degree_cell(self) -> int:
        """Return the first of the marks with the most marked neighbors."""
        return self._to_unpadded_index(
            max(self._iter_marked_indexes(), key=self._count_neighbors(self.mark_mask).__getitem__)
        )

    def _count_neighbors(self, cells: bytes) -> bytes:
        """Return each cell's number of neighbors that are 1 in `cells`.

        The shifted grids are added as integers, which never carries between bytes.
        """
        number = int.from_bytes(cells, "little")
        total = sum(number >> 8 * offset if offset > 0 else number << -8 * offset for offset in self.neighbor_offsets)
        return total.to_bytes(len(cells), "little")

    def _iter_marked_indexes(self) -> compress[int]:
        return compress(range(len(self.mark_mask)), self.mark_mask)

    def _to_padded_index(self, cell: int) -> int:
        row, col = divmod(cell, self.cols)
        return self.padding_length + row * self.padded_width + col

    def _to_unpadded_index(self, cell: int) -> int:
        row, col = divmod(cell - self.padding_length, self.padded_width)
        return row * self.cols + col
