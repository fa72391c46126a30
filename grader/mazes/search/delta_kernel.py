# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Delta-stepping for any cell costs and moves. Compiled, it checks no bounds: only `weighted` may call it.

`board` defines keys, indexes and words. To expand a cell is to relax its edges, and a cell is pending if its key has
improved since it was last expanded. Dijkstra's algorithm expands only the pending cell with the least key. Here each
round selects all pending cells within `delta` of that key, and expands them in any order. This needs no priority queue
and no unpredictable branch. In exchange, a cell is expanded again if its key improves later.

`delta` adapts to keep such repeats rare. It never affects a distance, and at 1 the search is Dijkstra's algorithm. If
the rounds scan many pending cells and select few, the others move from `_pending` to a heap. Together, these two rules
bound the time by that of Dijkstra's algorithm with a heap, times a constant.

Since any order of expansion is correct, a search for one goal can start in the order of A*. On open terrain, where most
cells have the least cost, that reaches the goal almost directly. Elsewhere it exhausts a budget, and rounds follow.

Bit 0 of a word of the board is set while the cell is in `_pending` or `_selected`, and bit 1 once it has been expanded.
The masks are literals, because the C compiler cannot fold module-level constants.
"""

from __future__ import annotations

from collections.abc import Sequence

from grader.mazes.search import arrays, binary_heap
from grader.mazes.search import board as board_module

NO_GOAL = -1
OVERFLOW = -2

_INITIAL_CAPACITY = 256


class DeltaSearch:
    """One search on a new `board`, from the indexes `sources` of open cells.

    No cell with a key above `max_key` is expanded. If the words hold costs, `max_key` must leave room for any edge.
    """

    def __init__(self, board: board_module.Board, sources: Sequence[int], max_key: int) -> None:
        self._board, self._max_key, self._heap = board, max_key, binary_heap.BinaryHeap()
        self._words, self._block_states = self._board.words, self._board.block_states
        self._offsets, self._weights = self._board.offsets, self._board.weights
        is_simple = self._board.cost_mask and not (self._board.is_reversed or self._board.has_corner_rule)
        self._simple_move_count = len(self._weights) if is_simple else 0
        self._pending = arrays.allocate_integers(_INITIAL_CAPACITY + len(sources) + len(self._weights))
        self._selected = arrays.allocate_integers(len(self._pending))
        self._pending_count = self._selected_count = 0
        self.expansion_count = self._repeat_count = self._excess_scan_count = 0
        for index in sources:
            self._add_source(index)

    def run_astar(self, goal: int, straight_weight: int, diagonal_weight: int) -> bool:
        """Run A* while it approaches the index `goal` steadily. Return whether the key of `goal` is then final.

        The heuristic is the octile distance with these weights, which must make it consistent. The budget is 32
        expansions, and 4 more each time that a cell is nearer to `goal` than any before.
        """
        board, heap = self._board, self._heap
        goal_row, goal_col = board.compute_row(goal), board.compute_col(goal)
        # A heap priority is a key plus its estimate in 47 bits, followed by a tie-break in 16 bits.
        min_step_count, budget, max_estimate = -1, 32, min(self._max_key, 0x3FFFFFFFFFFF)
        while budget and (self._pending_count or heap.entry_count):
            for position in range(self._pending_count):
                index = self._pending[position]
                row_count, col_count = (
                    abs(board.compute_row(index) - goal_row),
                    abs(board.compute_col(index) - goal_col),
                )
                if min_step_count < 0 or row_count + col_count < min_step_count:
                    min_step_count, budget = row_count + col_count, budget + 4
                estimate = min(row_count, col_count) * diagonal_weight + abs(row_count - col_count) * straight_weight
                # Ties prefer cells near the goal's diagonals, from which there are the most shortest paths.
                tie_break = min(row_count + col_count + max(row_count, col_count), 0xFFFF)
                self._move_to_heap(index, min(board.get_key(index) + estimate, max_estimate + 1) << 16 | tie_break)
            self._pending_count = 0
            if heap.keys[1] >> 16 > max_estimate:
                break
            if heap.indexes[1] == goal:
                return True
            self._selected[0], self._selected_count = heap.pop(), 1
            self._words[self._selected[0]] |= 1
            self._expand_selected_cells()
            budget -= 1
        self._reserve_capacity()
        for position in range(1, heap.entry_count + 1):
            self._add_pending(heap.indexes[position])
        heap.entry_count = 0
        return False

    def run_rounds(self, goals: memoryview[int], delta: int) -> int:
        """Finish the search, and return the least key of the indexes `goals`, or `NO_GOAL` or `OVERFLOW`."""
        # No pending cell has a key below `min_key`, so every key up to it is final.
        min_key = next_goal_scan = 0
        while self._pending_count or self._heap.entry_count:
            # Scanning many goals in every round would take longer than the search.
            if self.expansion_count >= next_goal_scan or min_key > self._max_key:
                next_goal_scan = self.expansion_count + len(goals)
                if 0 <= self._find_goal_key(goals) <= min(min_key, self._max_key):
                    break
            if min_key > self._max_key:
                return OVERFLOW
            self._reserve_capacity()
            min_key = self._select_cells(min(min_key + delta - 1, self._max_key))
            # A push and a pop take about as long as 16 scans, so the heap is used once the scans have cost as much.
            if self._excess_scan_count > 16 * self._pending_count:
                for position in range(self._pending_count):
                    self._move_to_heap(self._pending[position], self._board.get_key(self._pending[position]))
                self._pending_count = self._excess_scan_count = 0
            if self._selected_count == 1 and not self._pending_count and self._simple_move_count == 4:
                self._follow_corridor()
            unselected_count = self._pending_count + self._heap.entry_count
            repeat_count = self._expand_selected_cells()
            delta = self._adapt_delta(delta, repeat_count, unselected_count)
        goal_key = self._find_goal_key(goals)
        return OVERFLOW if goal_key > self._max_key else goal_key

    def _find_goal_key(self, goals: memoryview[int]) -> int:
        """Return the least key of the reached `goals`, or -1."""
        min_key = -1
        for position in range(len(goals)):
            key = self._board.get_key(goals[position])
            if key >= 0 and (min_key < 0 or key < min_key):
                min_key = key
        return min_key

    def _select_cells(self, max_key: int) -> int:
        """Move the pending cells with keys up to `max_key` to `_selected`. Return the least key of any pending cell."""
        key_shift, selected_count, min_key = self._board.key_shift, 0, self._max_key + 1
        for position in range(self._pending_count):
            index = self._pending[position]
            key = self._words[index] >> key_shift
            # To avoid a branch, the cell is written to both arrays. The count decides which one retains it.
            self._selected[selected_count] = self._pending[position - selected_count] = index
            selected_count += key <= max_key
            min_key = min(min_key, key)
        self._pending_count -= selected_count
        # A round may skip 8 cells, and 4 more for each that it selects. Any further skipped cell is an excess scan.
        self._excess_scan_count = max(self._excess_scan_count + self._pending_count - 4 * selected_count - 8, 0)
        while self._heap.entry_count:
            key, index = self._heap.keys[1], self._heap.indexes[1]
            # If the cell's key has improved, this entry is stale. It must not count, or it could signal an overflow.
            if self._board.get_key(index) == key:
                min_key = min(min_key, key)
                if key > max_key:
                    break
                self._words[index] |= 1
                self._selected[selected_count] = index
                selected_count += 1
            self._heap.pop()
        self._selected_count = selected_count
        return min_key

    def _expand_selected_cells(self) -> int:
        """Relax the edges of the selected cells. Return how many of these cells had been expanded before."""
        self.expansion_count += self._selected_count
        # The C compiler generates a faster version of the loop for each constant argument.
        if self._simple_move_count == 4:
            return self._relax_edges(4, True)
        if self._simple_move_count == 8:
            return self._relax_edges(8, True)
        return self._relax_edges(len(self._weights), False)

    def _relax_edges(self, move_count: int, is_simple: bool) -> int:
        """The loop of `_expand_selected_cells`. A simple search is forward, with costs in words and no corner rule."""
        cost_mask, cost_bits, overflow_key = self._board.cost_mask, self._board.key_shift - 2, self._max_key + 1
        is_reversed = not is_simple and self._board.is_reversed
        has_corner_rule = not is_simple and self._board.has_corner_rule
        end, repeat_count = self._pending_count, 0
        for position in range(self._selected_count):
            index = self._selected[position]
            if self._block_states[index >> 9] != 2:
                self._board.prepare_block(index >> 9)
            word = self._words[index]
            repeat_count += (word >> 1) & 1
            self._words[index] = (word ^ 1) | 2
            base_word = word & ~(cost_mask | 2)  # the key, and bit 0
            for move in range(move_count):
                neighbor = index + self._offsets[32 * move + (index & 31)]
                old_word, weight = self._words[neighbor], self._weights[move]
                if is_simple or cost_mask:
                    # Add cost * weight to the key field, and copy the neighbor's cost and bit 1. Bit 0 is set, so
                    # `new_word < old_word` only if the key improves.
                    cost_field = (word if is_reversed else old_word) & cost_mask
                    new_word = base_word + cost_field * (weight << cost_bits) + (old_word & (cost_mask | 2))
                elif old_word > base_word:  # otherwise the key cannot improve, so the slow `read_cost` is skipped
                    key = (word >> 2) + self._board.read_cost(index if is_reversed else neighbor) * weight
                    new_word = min(key, overflow_key) << 2 | old_word & 2 | 1
                else:
                    continue
                if has_corner_rule and self._board.cuts_corner(index, neighbor, move):
                    continue
                # The entry is retained only if the neighbor improves and was not yet in `_pending` or `_selected`.
                self._words[neighbor] = min(old_word, new_word)
                self._pending[end] = neighbor
                end += (new_word < old_word) & ~old_word
        self._pending_count = end
        return repeat_count

    def _follow_corridor(self) -> None:
        """Expand a straight corridor from the only selected cell without a round for each cell, and select its end.

        The corridor continues while the next cell is unreached and is the only neighbor with a greater word.
        """
        cost_mask, key_shift, unreached_key = self._board.cost_mask, self._board.key_shift, self._board.unreached_key
        index, move = self._selected[0], 0
        word, col = self._words[index], index & 31
        while move < 3 and self._words[index + self._offsets[32 * move + col]] <= word:
            move += 1
        col_offset, weight, max_key = self._offsets[32 * move], self._weights[move], self._max_key
        while self._block_states[index >> 9] == 2:
            neighbor = index + self._offsets[32 * move + col]
            old_word, greater_count = self._words[neighbor], 0
            for other_move in range(4):
                greater_count += self._words[index + self._offsets[32 * other_move + col]] > word
            key = (word >> key_shift) + ((old_word & cost_mask) >> 2) * weight
            if old_word >> key_shift != unreached_key or greater_count != 1 or key > max_key:
                break
            self._words[index] = (word ^ 1) | 2
            index, col, word = neighbor, (col + col_offset) & 31, key << key_shift | old_word & cost_mask | 1
        self._words[index], self._selected[0] = word, index

    def _adapt_delta(self, delta: int, repeat_count: int, unselected_count: int) -> int:
        """Return the `delta` for the next round, given the counts of the last.

        It halves while over 1/4 of all expansions are repeats, and shrinks by 1/8 if over 1/8 of the last round's were.
        Otherwise it grows by 1/16 if that round selected fewer than half of the pending cells.
        """
        self._repeat_count += repeat_count
        if 4 * self._repeat_count > self.expansion_count + 1024:
            return delta - (delta >> 1)
        if 8 * repeat_count > self._selected_count:
            return delta - ((delta + 6) >> 3)
        if self._selected_count < unselected_count:
            return min(delta + (delta >> 4) + 1, self._max_key)
        return delta

    def _add_source(self, index: int) -> None:
        self._board.prepare_block(index >> 9)
        self._words[index] &= self._board.cost_mask | 1  # sets the key to 0
        self._add_pending(index)

    def _add_pending(self, index: int) -> None:
        if not self._words[index] & 1:
            self._words[index] |= 1
            self._pending[self._pending_count] = index
            self._pending_count += 1

    def _move_to_heap(self, index: int, priority: int) -> None:
        # Clear bit 0. If the key and the cost are also 0, set bit 1, because a word of 0 is a wall.
        self._words[index] = self._words[index] ^ 1 or 2
        self._heap.push(priority, index)

    def _reserve_capacity(self) -> None:
        """Ensure that the arrays have room for one round. Neither holds a cell twice."""
        cell_count = min((self._pending_count + self._heap.entry_count) * len(self._weights), len(self._words))
        if len(self._pending) <= cell_count:
            self._pending = arrays.grow_integers(self._pending, self._pending_count, cell_count)
            self._selected = arrays.allocate_integers(len(self._pending))
