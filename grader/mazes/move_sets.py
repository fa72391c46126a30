"""The legal moves under each value of `moves`, with their costs as integer weights. New ones go in `MOVES_BY_NAME`.

A weight is a cost times `MoveSet.scale`. With sqrt(2), that scale includes `SQRT2_DENOMINATOR`, and sqrt(2) becomes
`SQRT2_NUMERATOR`. Those two numbers form a convergent of sqrt(2), so no fraction with a smaller denominator lies
between their quotient and sqrt(2). Sums of weights therefore compare exactly as a + b * sqrt(2) does while b is less
than the denominator, which holds for every total up to `MAX_SQRT2_COST`.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any

from msgspec import Struct

from grader.errors import GraderError, quote_text
from grader.mazes.cost_validation import parse_cost
from grader.mazes.costs import MAX_DECIMAL_PLACES, scale_costs
from grader.mazes.moves import DELTA_BY_MOVE, DIAGONAL_MOVES, MAX_OFFSET, STRAIGHT_MOVES, encode_move

type MoveCost = float | str  # a number, or SQRT2
type ListedMove = tuple[int, int, MoveCost]  # the row offset, the column offset and the cost
type MoveRule = int | str | tuple[ListedMove, ...]  # one of NAMED_MOVE_RULES, or the moves themselves


class NamedMoves(Struct, frozen=True):
    """A list of moves that has a name. `description` completes "A move goes ..." in a problem statement."""

    description: str
    moves: tuple[ListedMove, ...]


FOUR_WAY = 4
EIGHT_WAY = 8
MOVES_BY_NAME = {
    "knight": NamedMoves(
        "to an open cell like a knight in chess: two cells along one axis and one along the other",
        tuple((row, col, 1) for row in range(-2, 3) for col in range(-2, 3) if abs(row * col) == 2),
    ),
}
DESCRIPTION_BY_MOVE_RULE: dict[MoveRule, str] = {
    FOUR_WAY: "up, down, left or right to an open cell",
    EIGHT_WAY: "to an open cell among the eight neighboring cells",
} | {name: named_moves.description for name, named_moves in MOVES_BY_NAME.items()}
NAMED_MOVE_RULES = tuple(DESCRIPTION_BY_MOVE_RULE)

SQRT2 = "sqrt2"
SQRT2_NUMERATOR = 1_855_077_841
SQRT2_DENOMINATOR = 1_311_738_121
MAX_SQRT2_COST = 10**9
MAX_MOVE_COUNT = 1000


class CornerRule(StrEnum):
    """When a diagonal move may pass walls in the two cells beside it."""

    ALWAYS = "always"
    ONE_WALL = "one_wall"
    NEVER = "never"


_MAX_CORNER_WALLS = {CornerRule.ONE_WALL: 1, CornerRule.NEVER: 0}


class Move(Struct, frozen=True):
    """A legal move. `code` is its character in a path. It may pass at most `max_corner_walls` walls, if not None."""

    code: str
    row_offset: int
    col_offset: int
    weight: int
    max_corner_walls: int | None


class MoveSet:
    """The legal moves, in the order in which a search tries them.

    Attributes:
        listed_moves: The offsets and the cost of each move.
        move_by_code: Each move by its character in a path.
        codes: The keys of `move_by_code` as one string.
        scale: The weight of a move that costs 1.
        has_sqrt2: Whether a move costs sqrt(2).
        has_unit_costs: Whether every move costs 1.
        has_unequal_costs: Whether two moves differ in cost.
        has_corner_rule: Whether walls beside a move can forbid it.
        has_letters: Whether every move is one of D, L, R and U.
        is_neighborhood: Whether these are the moves to the four or the eight neighbors, at any cost.
        is_plain: Whether these are the four or eight neighbors at cost 1 with no corner rule, as the BFS kernels need.
    """

    def __init__(self, listed_moves: Sequence[ListedMove], corner_cutting: CornerRule) -> None:
        self.listed_moves, self._corner_cutting = tuple(listed_moves), corner_cutting
        costs = [cost for _, _, cost in listed_moves]
        self.has_sqrt2 = SQRT2 in costs
        self.has_unit_costs = set(costs) == {1}
        self.has_unequal_costs = len(set(costs)) > 1
        numerators, denominator = scale_costs(1 if isinstance(cost, str) else cost for cost in costs)
        rational_factor = SQRT2_DENOMINATOR if self.has_sqrt2 else 1
        self.scale = denominator * rational_factor
        self.move_by_code: dict[str, Move] = {}
        for (row_offset, col_offset, cost), numerator in zip(listed_moves, numerators, strict=True):
            code = encode_move(row_offset, col_offset)
            weight = numerator * (SQRT2_NUMERATOR if cost == SQRT2 else rational_factor)
            max_corner_walls = _MAX_CORNER_WALLS.get(corner_cutting) if code in DIAGONAL_MOVES else None
            self.move_by_code[code] = Move(code, row_offset, col_offset, weight, max_corner_walls)
        self.moves = tuple(self.move_by_code.values())
        self.codes = "".join(self.move_by_code)
        self.has_corner_rule = any(move.max_corner_walls is not None for move in self.moves)
        self.has_letters = set(self.codes) <= set(STRAIGHT_MOVES)
        straight_count = len(STRAIGHT_MOVES)
        self.is_neighborhood = set(self.codes) in (set(STRAIGHT_MOVES), {*STRAIGHT_MOVES, *DIAGONAL_MOVES})
        self.is_plain = (
            self.has_unit_costs
            and set(self.codes[:straight_count]) == set(STRAIGHT_MOVES)
            and self.is_neighborhood
            and not self.has_corner_rule
        )

    @cached_property
    def opposite(self) -> MoveSet:
        """The opposite of each move, in the same order and with the same cost."""
        return MoveSet([(-row, -col, cost) for row, col, cost in self.listed_moves], self._corner_cutting)

    def list_unit_moves(self) -> tuple[ListedMove, ...]:
        """Return the same moves, each with cost 1."""
        return tuple((row_offset, col_offset, 1) for row_offset, col_offset, _ in self.listed_moves)

    def is_mirror_symmetric(self, row_sign: int, col_sign: int) -> bool:
        """Return whether multiplying the offsets by these signs gives the same moves with the same costs."""
        return {(row * row_sign, col * col_sign, cost) for row, col, cost in self.listed_moves} == set(
            self.listed_moves
        )


@lru_cache(maxsize=256)
def build_move_set(moves: MoveRule, order: str, diagonal_cost: MoveCost, corner_cutting: CornerRule) -> MoveSet:
    """Return the move set for these values of `Rules`. Raise GraderError if `order` is invalid."""
    listed_moves: list[ListedMove] = [(*DELTA_BY_MOVE[code], 1) for code in parse_move_order(order)]
    if moves == EIGHT_WAY:
        listed_moves += [(*DELTA_BY_MOVE[code], diagonal_cost) for code in DIAGONAL_MOVES]
    elif isinstance(moves, str):
        listed_moves = list(MOVES_BY_NAME[moves].moves)
    elif isinstance(moves, tuple):
        listed_moves = list(moves)
    return MoveSet(listed_moves, corner_cutting)


def parse_move_order(order: str) -> str:
    """Return `order` in uppercase. Raise GraderError unless it is a permutation of "DLRU"."""
    if sorted(order.upper()) != sorted(STRAIGHT_MOVES):
        raise GraderError(
            f"`order` must contain each of the letters D, L, R and U once, such as DLRU, got {quote_text(order)}"
        )
    return order.upper()


def parse_move_cost(cost: Any, name: str) -> MoveCost:
    """Return `cost` as `parse_cost` does, or SQRT2 if it is that name or sqrt(2) to over `MAX_DECIMAL_PLACES`."""
    if isinstance(cost, str) and cost.lower() == SQRT2:
        return SQRT2
    rounded_cost = parse_cost(cost, name, f" or {SQRT2}")
    return SQRT2 if float(cost) != rounded_cost == round(2**0.5, MAX_DECIMAL_PLACES) else rounded_cost


def validate_next_move(move: ListedMove, previous_moves: Sequence[ListedMove]) -> None:
    """Raise GraderError unless `move` may follow `previous_moves` in a list of `moves`."""
    offset = list(move[:2])
    if offset == [0, 0]:
        raise GraderError("`moves` contains [0, 0], which does not move; remove it")
    if max(abs(move[0]), abs(move[1])) > MAX_OFFSET:
        raise GraderError(f"an offset in `moves` must be from -{MAX_OFFSET} to {MAX_OFFSET}, got {offset}")
    if any(previous_move[:2] == move[:2] for previous_move in previous_moves):
        raise GraderError(f"`moves` contains {offset} twice; keep one")
    if len(previous_moves) == MAX_MOVE_COUNT:
        raise GraderError(f"`moves` has over {MAX_MOVE_COUNT:,} moves, which is the limit")
