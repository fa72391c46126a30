# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Jump point search for the octile rules on uniform costs. Compiled, it checks no bounds: only `weighted` may call it.

The maze is padded with walls, and an index is a position in the padded maze. Directions are numbered clockwise from
up, so the odd ones are diagonal. A jump point of a straight run is a cell with a forced neighbor: an open cell at its
side whose predecessor in the run's direction is a wall.

`_jumps` has a byte for each cell and straight direction: twice the step count to the next jump point plus 1, or twice
the step count to the last open cell. The value 254 means: advance 126 steps and read again.

`_states` holds `query_id << 4 | direction`, with direction 8 for the start. A cell's entry in `_keys` is valid only if
its `query_id` is current, so a query clears nothing.
"""

from __future__ import annotations

from grader.mazes.search import arrays, binary_heap

DIRECTIONS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


class JumpPointKernel:
    """The jump tables of a maze, and the state of one query. The weights are those of one step."""

    def __init__(self, cells: bytes, rows: int, cols: int, straight_weight: int, diagonal_weight: int) -> None:
        self._stride, self._straight_weight, self._diagonal_weight = cols + 1, straight_weight, diagonal_weight
        walls = bytearray(b"\1") * ((rows + 2) * (cols + 1) + 1)
        for row in range(rows):
            first = (row + 1) * (cols + 1) + 1
            walls[first : first + cols] = cells[row * cols : (row + 1) * cols]
        self._walls = memoryview(walls)
        self._jumps = memoryview(bytearray(4 * len(walls)))
        self._states = memoryview(bytearray(2 * len(walls))).cast("H")
        self._keys = arrays.allocate_integers(len(walls))
        self._row_offsets, self._col_offsets, self._offsets = [arrays.allocate_integers(8) for _ in range(3)]
        for direction in range(8):
            row_offset, col_offset = DIRECTIONS[direction]
            self._row_offsets[direction], self._col_offsets[direction] = row_offset, col_offset
            self._offsets[direction] = row_offset * (cols + 1) + col_offset
        self._heap = binary_heap.BinaryHeap()
        self._query_id = self._goal = self._goal_row = self._goal_col = 0
        for direction in range(0, 8, 2):
            self._fill_jumps(direction)

    def search(self, start_row: int, start_col: int, goal_row: int, goal_col: int) -> int:
        """Return the key of the goal, or -1 if it is unreachable. Both cells are open."""
        self._query_id += 1
        if self._query_id == 4096:
            self._query_id = 1
            for index in range(len(self._states)):
                self._states[index] = 0
        self._goal_row, self._goal_col = goal_row + 1, goal_col + 1
        self._goal = self._goal_row * self._stride + self._goal_col
        index = (start_row + 1) * self._stride + start_col + 1
        self._states[index], self._keys[index] = self._query_id << 4 | 8, 0
        heap = self._heap
        heap.entry_count = 0
        heap.push(self._estimate_key(goal_row - start_row, goal_col - start_col), index)
        while heap.entry_count:
            estimated_key = heap.keys[1]
            index = heap.pop()
            if index == self._goal:
                return self._keys[index]
            row = index // self._stride
            row_delta, col_delta = self._goal_row - row, self._goal_col - (index - row * self._stride)
            if estimated_key != self._keys[index] + self._estimate_key(row_delta, col_delta):
                continue
            direction = self._states[index] & 15
            if direction == 8:
                for direction in range(8):
                    self._push_successor(index, direction, row_delta, col_delta)
                continue
            self._push_successor(index, direction, row_delta, col_delta)
            for turn in range(-1, 2, 2):
                if direction & 1:
                    self._push_successor(index, (direction + turn) & 7, row_delta, col_delta)
                elif self._is_forced(index, self._offsets[direction], self._offsets[(direction + 2 * turn) & 7]):
                    self._push_successor(index, (direction + turn) & 7, row_delta, col_delta)
                    self._push_successor(index, (direction + 2 * turn) & 7, row_delta, col_delta)
        return -1

    def trace_route(self, codes: memoryview[int], route: memoryview[int]) -> None:
        """Fill `route`, whose length is the last search's step count, with `codes[direction]` for each step."""
        index = self._goal
        key, direction = self._keys[index], self._states[index] & 15
        for step in range(len(route) - 1, -1, -1):
            route[step] = codes[direction]
            index -= self._offsets[direction]
            key -= self._diagonal_weight if direction & 1 else self._straight_weight
            if self._states[index] >> 4 == self._query_id and self._keys[index] == key:
                direction = self._states[index] & 15

    def _fill_jumps(self, direction: int) -> None:
        offset, side_offset = self._offsets[direction], self._offsets[(direction + 2) & 7]
        cell_count = len(self._walls)
        for position in range(cell_count):
            index = position if offset < 0 else cell_count - 1 - position
            if self._walls[index] or self._walls[index + offset]:
                continue
            neighbor = index + offset
            if self._is_forced(neighbor, offset, side_offset) or self._is_forced(neighbor, offset, -side_offset):
                jump = 3
            else:
                jump = self._jumps[4 * neighbor + (direction >> 1)] + 2
            self._jumps[4 * index + (direction >> 1)] = min(jump, 254)

    def _is_forced(self, index: int, offset: int, side_offset: int) -> bool:
        return self._walls[index + side_offset] < self._walls[index + side_offset - offset]

    def _estimate_key(self, row_delta: int, col_delta: int) -> int:
        """Return the octile distance, which is a consistent heuristic."""
        row_count, col_count = abs(row_delta), abs(col_delta)
        return min(row_count, col_count) * self._diagonal_weight + abs(row_count - col_count) * self._straight_weight

    def _push_successor(self, index: int, direction: int, row_delta: int, col_delta: int) -> None:
        """Relax the next jump point in `direction`, if any. The deltas lead from `index` to the goal."""
        if direction & 1:
            step_count = self._jump_diagonally(index, direction, row_delta, col_delta)
            key = self._keys[index] + step_count * self._diagonal_weight
        else:
            step_count = self._jump_straight(index, direction, row_delta, col_delta)
            key = self._keys[index] + step_count * self._straight_weight
        index += step_count * self._offsets[direction]
        if step_count and (self._states[index] >> 4 != self._query_id or key < self._keys[index]):
            self._states[index], self._keys[index] = self._query_id << 4 | direction, key
            row_delta -= step_count * self._row_offsets[direction]
            col_delta -= step_count * self._col_offsets[direction]
            self._heap.push(key + self._estimate_key(row_delta, col_delta), index)

    def _jump_straight(self, index: int, direction: int, row_delta: int, col_delta: int) -> int:
        """Return the step count to the goal or the next jump point, or 0 if a wall comes first."""
        step_count, jump = 0, self._jumps[4 * index + (direction >> 1)]
        while jump == 254:
            step_count += 126
            jump = self._jumps[4 * (index + step_count * self._offsets[direction]) + (direction >> 1)]
        step_count += jump >> 1
        if not (row_delta if direction & 2 else col_delta):
            goal_step_count = row_delta * self._row_offsets[direction] + col_delta * self._col_offsets[direction]
            if 0 < goal_step_count <= step_count:
                return goal_step_count
        return step_count * (jump & 1)

    def _jump_diagonally(self, index: int, direction: int, row_delta: int, col_delta: int) -> int:
        """Return the step count to the goal or to a cell from which a straight jump succeeds, or 0."""
        offset, col_offset = self._offsets[direction], self._col_offsets[direction]
        step_count, row_offset = 0, offset - col_offset
        while not self._walls[index + offset] | self._walls[index + col_offset] | self._walls[index + row_offset]:
            index += offset
            row_delta -= self._row_offsets[direction]
            col_delta -= col_offset
            step_count += 1
            if (
                index == self._goal
                or self._jump_straight(index, direction - 1, row_delta, col_delta)
                or self._jump_straight(index, (direction + 1) & 7, row_delta, col_delta)
            ):
                return step_count
        return 0
