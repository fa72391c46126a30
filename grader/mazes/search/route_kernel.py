# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Tracing an optimal route from the keys of a finished search. Compiled, it checks no bounds: only `weighted` calls it.

An edge is tight if it weighs the difference between the keys of its cells. Any chain of tight edges from the source is
optimal, so the route is traced backwards along them. Edges of weight 0 can form cycles, so a plateau, which is a region
of such edges, is crossed by breadth-first search.
"""

from __future__ import annotations

from grader.mazes.search import arrays
from grader.mazes.search import board as board_module


class RouteTracer:
    """Traces one route on `board`, and alters its keys. `codes` has the code point of each move."""

    def __init__(self, board: board_module.Board, codes: memoryview[int]) -> None:
        self._board, self._codes, self._queue = board, codes, arrays.allocate_integers(1)

    def trace_route(self, source: int, goal: int, route: memoryview[int]) -> int:
        """Write the codes of the moves at the end of `route`, and return the position of the first."""
        board = self._board
        index, key, position = goal, board.get_key(goal), len(route)
        while index != source:
            previous_position = position
            for move in range(len(board.weights)):
                # Repeat each move while its edge is tight. `col` selects the same offset as `index & 31`, but the CPU
                # can compute it before the previous offset has been loaded.
                col, col_offset, move_weight = index & 31, board.reverse_offsets[32 * move], board.weights[move]
                while True:
                    origin, weight = index + board.reverse_offsets[32 * move + col], self._get_cost(index) * move_weight
                    if not weight or not self._is_origin(origin, key - weight, index, move):
                        break
                    index, col, key, position = origin, (col + col_offset) & 31, key - weight, position - 1
                    route[position] = self._codes[move]
            if position == previous_position:  # only edges of weight 0 are tight
                entrance = self._find_plateau_entrance(index, key, source)
                length = self._write_plateau_moves(entrance, index, key, route)
                route[position - length : position] = route[:length]
                index, position = entrance, position - length
        return position

    def _find_plateau_entrance(self, index: int, key: int, source: int) -> int:
        """Return the nearest cell before `index` that is the source, or the target of a tight edge of positive weight.

        Each cell on the way gets `key + 1 + move` as its key, where `move` leads towards `index`.
        """
        board = self._board
        self._increase_key(index, 1)
        head = tail = 0
        while index != source:
            if len(self._queue) < tail + len(board.weights):
                self._queue = arrays.grow_integers(self._queue, tail, tail + len(board.weights))
            for move in range(len(board.weights)):
                origin = index + board.reverse_offsets[32 * move + (index & 31)]
                weight = self._get_cost(index) * board.weights[move]
                if self._is_origin(origin, key - weight, index, move):
                    if weight:
                        return index
                    self._increase_key(origin, 1 + move)
                    self._queue[tail], tail = origin, tail + 1
            index, head = self._queue[head], head + 1
        return index

    def _write_plateau_moves(self, index: int, last_index: int, key: int, route: memoryview[int]) -> int:
        """Write the moves from `index` to `last_index` at the start of `route`, and return their number."""
        length = 0
        while index != last_index:
            move = self._board.get_key(index) - key - 1
            route[length] = self._codes[move]
            index, length = index + self._board.offsets[32 * move + (index & 31)], length + 1
        return length

    def _is_origin(self, origin: int, origin_key: int, target: int, move: int) -> bool:
        """Return whether `origin` is an open cell with `origin_key`, from which `move` may lead to `target`."""
        word = self._board.words[origin]
        if word == 0 or word >> self._board.key_shift != origin_key:
            return False
        return not (self._board.has_corner_rule and self._board.cuts_corner(origin, target, move))

    def _increase_key(self, index: int, amount: int) -> None:
        self._board.words[index] += amount << self._board.key_shift

    def _get_cost(self, index: int) -> int:
        cost_mask = self._board.cost_mask
        return (self._board.words[index] & cost_mask) >> 2 if cost_mask else self._board.read_cost(index)
