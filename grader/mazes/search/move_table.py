"""A move set in the form that the weighted search kernels use."""

from array import array
from functools import lru_cache
from math import gcd

from grader.mazes.move_sets import SQRT2_DENOMINATOR, SQRT2_NUMERATOR, MoveSet
from grader.mazes.search.jump_point_kernel import DIRECTIONS

_NO_CORNER_RULE = 2
_OCTILE_MOVES = {
    (row, col, SQRT2_NUMERATOR, 0) if row and col else (row, col, SQRT2_DENOMINATOR, _NO_CORNER_RULE)
    for row, col in DIRECTIONS
}


class MoveTable:
    """The moves, with their weights divided by `key_unit`, which is their greatest common divisor.

    Attributes:
        entries: The `moves` argument of `Board`, as a list.
        codes: The code point of each move's character in a path.
        straight_weight, diagonal_weight: Weights such that no move weighs less than the octile distance it covers.
        is_octile: Whether these are the moves of the `octile` preset.
    """

    def __init__(self, move_set: MoveSet) -> None:
        self.codes = memoryview(array("I", map(ord, move_set.codes)))
        self.key_unit = gcd(*(move.weight for move in move_set.moves)) or 1
        moves = [
            (
                move.row_offset,
                move.col_offset,
                move.weight // self.key_unit,
                _NO_CORNER_RULE if move.max_corner_walls is None else move.max_corner_walls,
            )
            for move in move_set.moves
        ]
        self.entries = [value for move in moves for value in move]
        self.max_weight = max(weight for _, _, weight, _ in moves)
        self.is_octile = self.key_unit == 1 and set(moves) == _OCTILE_MOVES

        # Each move as (the number of diagonal steps, the number of straight steps, its weight).
        steps = [(min(abs(row), abs(col)), abs(abs(row) - abs(col)), weight) for row, col, weight, _ in moves]
        self.straight_weight = min(weight // (diagonal + straight) for diagonal, straight, weight in steps)
        self.diagonal_weight = 2 * self.straight_weight
        for diagonal, straight, weight in steps:
            if diagonal:
                self.diagonal_weight = min(self.diagonal_weight, (weight - straight * self.straight_weight) // diagonal)


@lru_cache(maxsize=64)
def build_move_table(move_set: MoveSet) -> MoveTable:
    return MoveTable(move_set)
