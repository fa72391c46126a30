"""Validation of the `moves`, `diagonal_cost`, `corner_cutting` and `costs` arguments of the public functions."""

from collections.abc import Mapping, Set
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from operator import index
from typing import Any

from msgspec.structs import replace

from grader.errors import GraderError
from grader.mazes.cost_validation import (
    MAX_IMPRECISE_SHARE,
    MIN_PRECISE_COST,
    is_valid_cost,
    make_invalid_cost_error,
    validate_cost_precision,
)
from grader.mazes.costs import MAX_COST, MAX_SCALE, CellCosts, scale_costs
from grader.mazes.maze import Maze
from grader.mazes.move_sets import (
    NAMED_MOVE_RULES,
    SQRT2,
    CornerRule,
    ListedMove,
    MoveRule,
    parse_move_cost,
    validate_next_move,
)
from grader.mazes.rules import GoalRule, Rules

# Exact sums of sqrt(2) and costs with a larger denominator would overflow on ordinary mazes.
_MAX_SCALE_WITH_SQRT2 = 1000
_CORNER_RULES = frozenset(CornerRule)


def parse_rules(maze: Maze, order: str, moves: Any, diagonal_cost: Any, corner_cutting: Any, goals: GoalRule) -> Rules:
    """Return the rules that these arguments describe for `maze`."""
    if type(moves) is int and type(diagonal_cost) is int and type(corner_cutting) is str:
        return _parse_named_rules(order, moves, diagonal_cost, corner_cutting, goals)
    rules = _parse_any_rules(order, moves, diagonal_cost, corner_cutting, goals)
    if rules.diagonal_cost == SQRT2 and maze.costs and maze.costs.scale > _MAX_SCALE_WITH_SQRT2:
        return replace(rules, diagonal_cost=2**0.5)
    return rules


def _parse_any_rules(order: str, moves: Any, diagonal_cost: Any, corner_cutting: Any, goals: GoalRule) -> Rules:
    if not isinstance(corner_cutting, str) or corner_cutting not in _CORNER_RULES:
        raise GraderError(f'`corner_cutting` must be "always", "one_wall" or "never", got {corner_cutting!r:.40}')
    rules = Rules(
        order=order,
        moves=_parse_moves(moves),
        goals=goals,
        diagonal_cost=parse_move_cost(diagonal_cost, "`diagonal_cost`"),
        corner_cutting=CornerRule(corner_cutting),
    )
    for _, message in rules.find_conflicts():
        raise GraderError(message)
    return rules


# Validating the usual arguments again would add a tenth to the time of a small search.
_parse_named_rules = lru_cache(maxsize=64)(_parse_any_rules)


def parse_cell_costs(maze: Maze, costs: Any) -> CellCosts:
    """Return `costs`, a grid or array of the size of `maze`, as cell costs. The values at walls are ignored."""
    if hasattr(costs, "__array__") and not isinstance(costs, type):
        costs = costs.__array__()
        if costs.shape == (maze.rows, maze.cols):
            cell_costs = _parse_whole_number_array(maze, costs) or _parse_fractional_array(maze, costs)
            if cell_costs:
                return cell_costs
        costs = costs.tolist()
    try:
        has_maze_size = len(costs) == maze.rows and all(
            len(row) == maze.cols and not isinstance(row, Mapping | Set) for row in costs
        )
    except TypeError:
        has_maze_size = False
    if not has_maze_size:
        raise GraderError(f"`costs` must have the size of the maze: {maze.rows} rows of {maze.cols} numbers")
    values = [0 if is_wall else cost for is_wall, cost in zip(maze.cells, chain.from_iterable(costs), strict=True)]
    with suppress(TypeError, ValueError, OverflowError):
        if max(values) <= MAX_COST:
            return CellCosts.from_values(values)
    if not all(type(value) in (float, int) and 0 <= value <= MAX_COST for value in values):
        values = [_parse_cell_cost(value, position, maze.cols) for position, value in enumerate(values)]
    validate_cost_precision(values, "`costs`")
    return CellCosts.from_values(*scale_costs(values))


def _parse_cell_cost(value: Any, position: int, cols: int) -> float:
    if not is_valid_cost(value):
        row, col = divmod(position, cols)
        raise make_invalid_cost_error(value, f"`costs[{row}][{col}]`")
    return float(value)


def _parse_whole_number_array(maze: Maze, costs: Any) -> CellCosts | None:
    """Fast path for a NumPy array of valid whole numbers, without a loop over cells. Return None otherwise."""
    import numpy

    if costs.dtype.kind not in "iuf":
        return None
    is_open = ~numpy.frombuffer(maze.cells, bool).reshape(costs.shape)
    open_costs = numpy.where(is_open, costs, 0) if costs.dtype.kind == "f" else costs * is_open
    max_cost = float(open_costs.max())
    if not (open_costs.min() >= 0 and max_cost <= MAX_COST):
        return None
    typecode = "B" if max_cost < 2**8 else "I" if max_cost < 2**32 else "Q"
    whole_costs = open_costs.astype(typecode, copy=False)
    is_whole = costs.dtype.kind != "f" or (whole_costs == open_costs).all()
    return CellCosts(whole_costs.tobytes(), typecode) if is_whole else None


def _parse_fractional_array(maze: Maze, costs: Any) -> CellCosts | None:
    """Fast path for a NumPy array of valid floats, which it rounds as `scale_costs` does. Return None otherwise."""
    import numpy

    if costs.dtype.kind != "f":
        return None
    open_costs = numpy.where(numpy.frombuffer(maze.cells, bool).reshape(costs.shape), 0, costs).astype(float)
    if not (open_costs.min() >= 0 and open_costs.max() <= MAX_COST):
        return None
    is_positive = open_costs > 0
    if (is_positive & (open_costs < MIN_PRECISE_COST)).sum() > MAX_IMPRECISE_SHARE * is_positive.sum():
        return None
    fractions, whole_parts = numpy.modf(open_costs)
    numerators = whole_parts.astype("q") * MAX_SCALE + numpy.rint(fractions * MAX_SCALE).astype("q")
    divisor = int(numpy.gcd.reduce(numerators, axis=None, initial=MAX_SCALE))
    cell_costs = _parse_whole_number_array(maze, numerators // divisor)
    return cell_costs and replace(cell_costs, scale=MAX_SCALE // divisor)


def _parse_moves(moves: Any) -> MoveRule:
    with suppress(TypeError):
        if (name := moves if isinstance(moves, str) else index(moves)) in NAMED_MOVE_RULES:
            return name
    try:
        items = [(index(row_offset), index(col_offset), rest or [1]) for row_offset, col_offset, *rest in moves]
    except TypeError, ValueError:
        items = []
    if not items or any(len(rest) > 1 for _, _, rest in items):
        names = ", ".join(f'"{name}"' if isinstance(name, str) else str(name) for name in NAMED_MOVE_RULES)
        raise GraderError(
            f"`moves` must be {names}, or a list of (row_offset, col_offset) or (row_offset, col_offset, cost), "
            f"got {moves!r:.40}"
        )
    listed_moves: list[ListedMove] = []
    for row_offset, col_offset, (cost,) in items:
        move = row_offset, col_offset, parse_move_cost(cost, "the cost of a move")
        validate_next_move(move, listed_moves)
        listed_moves.append(move)
    return tuple(listed_moves)
