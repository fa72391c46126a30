# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The graph and the labels of one weighted search. Compiled, it checks no bounds: only `weighted` may create a board.

A cell is `row * cols + col`, and an index is its position in `words`. A key is a distance as an integer.

Word. From high to low, a word has the cell's key, its cost in `cost_bits` bits, and two flag bits for the search. A
wall is 0, so no key improves it. An unreached cell has a key of all ones. If `cost_bits` is 0, costs stay in the maze.

Layout. In row-major order, the frontier of a search would touch a different memory page in every row. So the maze is
cut into vertical strips of up to 32 columns, and each strip is stored row by row. Margins of walls surround the maze,
so no move leaves the array: `_row_margin` rows above each strip and below the last, and whole strips on both sides. A
line is one row of a strip or of its margin. The index offset of a move depends only on the column within the strip,
which `index & 31` determines.

Blocks. `words` starts as zeros, and is filled in blocks of 512 words just before the search can reach them. A short
search therefore takes no time or memory in proportion to the maze.
"""

from __future__ import annotations

from grader.mazes.search import arrays


class Board:
    """The words of a maze, and its moves.

    Args:
        costs: The cell costs, with format "B", "I" or "Q", or None if every cell costs 1.
        moves: Four integers for each move: its row offset, its column offset, its weight, and the number of walls that
            may lie beside it, which is 2 if it has no corner rule.
        is_reversed: Whether every edge is reversed, so that its weight depends on the cell that it leaves.

    Attributes:
        offsets: The index offset of each move, at `32 * move + (index & 31)`.
        reverse_offsets: The same for each move taken backwards.
        block_states: For each block: 0 if it is empty, 1 if filled, and 2 if the targets of its moves are also filled.
    """

    def __init__(
        self,
        cells: bytes,
        rows: int,
        cols: int,
        costs: memoryview[int] | None,
        cost_bits: int,
        moves: memoryview[int],
        is_reversed: bool,
    ) -> None:
        self._cells, self._rows, self._cols, self._moves, self.is_reversed = cells, rows, cols, moves, is_reversed
        self._cost_size = 0 if costs is None else costs.itemsize
        if costs is not None:
            if self._cost_size == 1:
                self._costs_8 = costs
            elif self._cost_size == 4:
                self._costs_32 = costs
            else:
                self._costs_64 = costs
        self.key_shift = cost_bits + 2
        self.cost_mask = ((1 << cost_bits) - 1) << 2
        self.unreached_key = (1 << (62 - cost_bits)) - 1

        # A strip is at most a quarter of the maze, so that the unused part of the last one is small.
        self._strip_shift = max(0, min(5, cols.bit_length() - 3))
        self._strip_width = 1 << self._strip_shift
        self._load_moves()
        line_count = self._count_strips(cols + 2 * self._col_margin) * self._strip_height + self._row_margin
        self.block_states = memoryview(bytearray((line_count << self._strip_shift >> 9) + 1))
        self.words = memoryview(arrays.allocate_zeros(8 * 512 * len(self.block_states))).cast("Q")

    def convert_to_index(self, cell: int) -> int:
        return self._compute_index(cell // self._cols, cell % self._cols)

    def compute_row(self, index: int) -> int:
        return (index >> self._strip_shift) % self._strip_height - self._row_margin

    def compute_col(self, index: int) -> int:
        strip = (index >> self._strip_shift) // self._strip_height
        return (strip << self._strip_shift) + (index & (self._strip_width - 1)) - self._col_margin

    def get_key(self, index: int) -> int:
        """Return the key at `index`, or -1 for a wall or an unreached cell."""
        key = self.words[index] >> self.key_shift
        return key if self.words[index] and key != self.unreached_key else -1

    def list_keys(self) -> list[int]:
        """Return `get_key` of every cell, in row-major order."""
        keys = []
        for row in range(self._rows):
            for col in range(self._cols):
                keys.append(self.get_key(self._compute_index(row, col)))
        return keys

    def read_cost(self, index: int) -> int:
        """Return the cost of the open cell at `index` from the maze, which is slower than from its word."""
        return self._get_cell_cost(self.compute_row(index) * self._cols + self.compute_col(index))

    def cuts_corner(self, origin: int, target: int, move: int) -> bool:
        """Return whether the corner rule forbids `move` from index `origin` to index `target`."""
        max_wall_count = self._moves[4 * move + 3]
        if max_wall_count == 2:
            return False
        # The two cells beside a diagonal move are one row from its origin and one row from its target.
        offset = (-self._strip_width if self.is_reversed else self._strip_width) * self._moves[4 * move]
        return (self.words[origin + offset] == 0) + (self.words[target - offset] == 0) > max_wall_count

    def prepare_block(self, block: int) -> None:
        """Fill `block`, and every block that a move from it can enter or pass."""
        self._fill_blocks_near(block << 9)
        for position in range(0, len(self.offsets), 32):
            # A move has at most two offsets, which are those of the first and the last column.
            self._fill_blocks_near((block << 9) + self.offsets[position])
            self._fill_blocks_near((block << 9) + self.offsets[position + 31])
        self.block_states[block] = 2

    def _load_moves(self) -> None:
        """Set the margins, the weights and the offsets from `_moves`."""
        move_count, sign = len(self._moves) // 4, -1 if self.is_reversed else 1
        self.weights, self.has_corner_rule = arrays.allocate_integers(move_count), False
        self._row_margin = self._col_margin = 0
        for move in range(move_count):
            self.weights[move] = self._moves[4 * move + 2]
            self.has_corner_rule |= self._moves[4 * move + 3] < 2
            self._row_margin = max(self._row_margin, abs(_clamp_offset(self._moves[4 * move], self._rows)))
            self._col_margin = max(self._col_margin, abs(_clamp_offset(self._moves[4 * move + 1], self._cols)))
        self._col_margin = self._count_strips(self._col_margin) << self._strip_shift
        self._strip_height = self._rows + self._row_margin
        self.offsets = arrays.allocate_integers(32 * move_count)
        self.reverse_offsets = arrays.allocate_integers(32 * move_count)
        for move in range(move_count):
            row_offset = sign * _clamp_offset(self._moves[4 * move], self._rows)
            col_offset = sign * _clamp_offset(self._moves[4 * move + 1], self._cols)
            for col in range(32):
                index = self._compute_index(0, col)
                self.offsets[32 * move + col] = self._compute_index(row_offset, col + col_offset) - index
                self.reverse_offsets[32 * move + col] = self._compute_index(-row_offset, col - col_offset) - index

    def _fill_blocks_near(self, index: int) -> None:
        """Fill the empty blocks that overlap the 512 words from `index`, or the row above or below them."""
        first_index, last_index = index - self._strip_width, index + 511 + self._strip_width
        for block in range(max(first_index >> 9, 0), min((last_index >> 9) + 1, len(self.block_states))):
            if not self.block_states[block]:
                self._fill_block(block)

    def _fill_block(self, block: int) -> None:
        self.block_states[block] = 1
        index, end = block << 9, (block + 1) << 9
        while index < end:
            # Each iteration handles consecutive rows of one strip, or of the margin above it.
            row, col = self.compute_row(index), self.compute_col(index)
            row_count = min((end - index) >> self._strip_shift, self._rows - row if row >= 0 else -row)
            if row >= 0 and 0 <= col < self._cols:
                self._fill_rows(index, row * self._cols + col, row_count, min(self._strip_width, self._cols - col))
            index += row_count << self._strip_shift

    def _fill_rows(self, index: int, cell: int, row_count: int, col_count: int) -> None:
        cells, cost_mask, unreached_word = self._cells, self.cost_mask, self.unreached_key << self.key_shift
        for _ in range(row_count):
            for col in range(col_count):
                word = unreached_word | (self._get_cell_cost(cell + col) << 2) & cost_mask
                self.words[index + col] = word & (cells[cell + col] - 1)  # all ones if open, and 0 for a wall
            index += self._strip_width
            cell += self._cols

    def _compute_index(self, row: int, col: int) -> int:
        col += self._col_margin
        line = (col >> self._strip_shift) * self._strip_height + self._row_margin + row
        return (line << self._strip_shift) + (col & (self._strip_width - 1))

    def _count_strips(self, col_count: int) -> int:
        return (col_count + self._strip_width - 1) >> self._strip_shift

    def _get_cell_cost(self, cell: int) -> int:
        if self._cost_size == 1:
            return self._costs_8[cell]
        if self._cost_size == 4:
            return self._costs_32[cell]
        return self._costs_64[cell] if self._cost_size else 1


def _clamp_offset(offset: int, side_length: int) -> int:
    """Limit `offset` so that the margins stay small. The result still leaves the maze from every cell."""
    return max(-side_length, min(offset, side_length))
