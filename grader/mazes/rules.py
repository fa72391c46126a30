"""The rules that define legal moves, their costs, goal cells and accepted paths."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property

from msgspec import Struct

from grader.mazes.costs import CostRule, get_cost_by_symbol
from grader.mazes.move_sets import EIGHT_WAY, FOUR_WAY, CornerRule, MoveCost, MoveRule, MoveSet, build_move_set
from grader.mazes.moves import DIAGONAL_MOVES, STRAIGHT_MOVES

DEFAULT_ORDER = STRAIGHT_MOVES


class PathRule(StrEnum):
    """Which paths from the start to the goal are accepted."""

    SMALLEST = "smallest"  # the lexicographically smallest shortest path
    ANY = "any"  # any shortest path
    VALID = "valid"  # any path, of any length


class GoalRule(StrEnum):
    """Which cells are goals."""

    ONE = "one"
    SEVERAL = "several"
    BORDER = "border"


class CostCell(StrEnum):
    """Which cell of a move multiplies its cost."""

    TARGET = "target"  # the cell that it enters
    SOURCE = "source"  # the cell that it leaves


class Rules(Struct, frozen=True, dict=True):
    """The rules of a suite. Under `PathRule.SMALLEST`, `order` breaks ties between shortest paths."""

    order: str = DEFAULT_ORDER
    paths: PathRule = PathRule.SMALLEST
    moves: MoveRule = FOUR_WAY
    goals: GoalRule = GoalRule.ONE
    costs: CostRule = ()  # how mazes are written; a parsed `Maze` holds its own costs
    count_start_cost: bool = False
    diagonal_cost: MoveCost = 1
    corner_cutting: CornerRule = CornerRule.ALWAYS
    waypoints: bool = False
    cost_cell: CostCell = CostCell.TARGET

    @cached_property
    def move_set(self) -> MoveSet:
        return build_move_set(self.moves, self.order, self.diagonal_cost, self.corner_cutting)

    @property
    def has_explicit_goals(self) -> bool:
        """Whether a case and a program's input state the goals. Otherwise the engine derives them from the maze."""
        return self.goals != GoalRule.BORDER

    @property
    def allows_multiple_goals(self) -> bool:
        """Whether a maze may have several goal markers, a case may list several goals, and a solver gets a list."""
        return self.goals != GoalRule.ONE

    @property
    def has_source_costs(self) -> bool:
        """Whether cells have costs, and a move pays for the cell that it leaves."""
        return self.cost_cell == CostCell.SOURCE and bool(self.costs)

    @property
    def has_move_order(self) -> bool:
        """Whether `order` can break ties, which needs the four moves and no costs."""
        return self.moves == FOUR_WAY and not self.costs

    @property
    def has_diagonal_cost(self) -> bool:
        """Whether `diagonal_cost` applies, and is not 1."""
        return self.diagonal_cost != 1 and self.moves == EIGHT_WAY

    @property
    def is_any_path_accepted(self) -> bool:
        """Whether paths other than the smallest shortest path are accepted."""
        return self.paths != PathRule.SMALLEST or not self.has_move_order

    @property
    def is_weighted(self) -> bool:
        """Whether a distance can differ from the number of moves."""
        return bool(self.costs) or self.count_start_cost or not self.move_set.has_unit_costs

    @property
    def has_fractional_costs(self) -> bool:
        """Whether a distance can be fractional."""
        return self.move_set.scale != 1 or any(cost % 1 for cost in get_cost_by_symbol(self.costs).values())

    @property
    def allows_zero_costs(self) -> bool:
        """Whether a move can cost 0, so that an optimal path may contain a cycle or pass a goal."""
        if isinstance(self.costs, str):
            return True
        return any(cost == 0 for _, cost in self.costs) or any(move.weight == 0 for move in self.move_set.moves)

    @property
    def has_move_letters(self) -> bool:
        """Whether every legal move has a letter. Otherwise paths are displayed as cells."""
        return self.move_set.has_letters

    @property
    def has_diagonals(self) -> bool:
        """Whether a move to a diagonal neighbor is legal."""
        return any(code in self.move_set.codes for code in DIAGONAL_MOVES)

    def find_conflicts(self) -> Iterator[tuple[str, str]]:
        """Yield the name and an error message for each rule that is set, but does not apply under the other rules."""
        remedy = "applies only to diagonal moves; set `moves` to 8, or remove it"
        if self.diagonal_cost != 1 and not self.has_diagonal_cost:
            yield "diagonal_cost", f"`diagonal_cost` {remedy}"
        if self.corner_cutting != CornerRule.ALWAYS and not self.has_diagonals:
            yield "corner_cutting", f"`corner_cutting` {remedy}"
        if self.cost_cell == CostCell.SOURCE and not self.costs:
            yield "cost_cell", "`cost_cell` applies only to cells with costs; set `costs`, or remove it"
        if self.has_source_costs and self.count_start_cost:
            for key in ("cost_cell", "count_start_cost"):
                yield (
                    key,
                    "with `cost_cell: source`, `count_start_cost` would count the start twice; remove one",
                )
