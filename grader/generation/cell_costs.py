"""Selection of the cell costs of generated mazes."""

from collections.abc import Iterable
from random import Random

from msgspec.structs import replace

from grader.cases.model import Case
from grader.generation.transforms import replace_costs
from grader.mazes.costs import CellCosts, CostRule, scale_costs
from grader.mazes.grid import Grid
from grader.mazes.maze import Maze
from grader.mazes.parsing.legend import OPEN, WALL
from grader.protocols.constraints import Constraints

_MAX_DISTINCT_NUMBERS = 1000  # with `costs: numbers` and no promised maximum, a typical distance fits in 32 bits
_LOW_COST_COUNT = 9
_MAX_CELLS_FOR_LOW_COSTS = 100  # a small maze uses only the lowest costs, so that it is easy to trace by hand
_MIN_CELLS_FOR_RANDOM_BYTES = 10_000
_MAX_COSTS_FOR_RANDOM_BYTES = 128  # one byte selects among this many costs evenly enough
_OPEN_MASK_TABLE = bytes(0xFF * (cell == OPEN) for cell in range(256))


class CostGenerator:
    """Assigns the cell costs that `cost_rule` and `constraints` allow. Without a `cost_rule`, it assigns none.

    Attributes:
        scale: The factor by which all costs of this class are multiplied, as in `CellCosts`.
        allowed_costs: The costs to choose from, in ascending order.
        low_costs: The first few positive `allowed_costs`.
        large_costs: A sample of the promised costs up to the maximum, if `allowed_costs` does not reach it.
        base_cost: The cost of a cell that has no particular role in a case.
        high_cost: The cost of a cell that a path should avoid.
    """

    def __init__(self, cost_rule: CostRule, constraints: Constraints) -> None:
        self.has_costs, self.constraints = bool(cost_rule), constraints
        min_cost, max_cost = constraints.costs
        candidates: Iterable[float] = (
            range(min_cost, min_cost + _MAX_DISTINCT_NUMBERS)
            if isinstance(cost_rule, str)
            else sorted({1, *(cost for _, cost in cost_rule)})
        )
        scaled_costs, self.scale = scale_costs(candidates)
        self.allowed_costs = [
            scaled_cost
            for cost, scaled_cost in zip(candidates, scaled_costs, strict=True)
            if min_cost <= cost <= max_cost and cost not in constraints.excluded_costs
        ] or [self.scale]
        self.low_costs = [cost for cost in self.allowed_costs if cost][:_LOW_COST_COUNT] or [0]
        self.large_costs: list[int] = []
        if constraints.uses_large_costs and (step := (max_cost - min_cost) // _MAX_DISTINCT_NUMBERS):
            descending_costs = range(max_cost, min_cost, -step)
            self.large_costs = [cost for cost in descending_costs if cost not in constraints.excluded_costs]
        self.base_cost, self.high_cost = self.low_costs[0], self.low_costs[-1]

    def assign_random_costs(self, case: Case, random: Random) -> Case:
        """Return `case` with costs from a randomly chosen distribution. Without costs, `random` is not used."""
        if not self.has_costs:
            return case
        cell_count = len(case.maze.cells)
        distributions = [
            self.low_costs,
            [self.base_cost, self.base_cost, self.high_cost],
            self.allowed_costs[: _LOW_COST_COUNT if cell_count <= _MAX_CELLS_FOR_LOW_COSTS else None],
        ]
        if self.large_costs and cell_count > _MAX_CELLS_FOR_LOW_COSTS:
            distributions += [self.large_costs, self.large_costs[:_LOW_COST_COUNT]]
        costs = random.choice(distributions)
        if cell_count < _MIN_CELLS_FOR_RANDOM_BYTES or len(costs) > _MAX_COSTS_FOR_RANDOM_BYTES:
            return replace(case, maze=self._apply_costs(case.maze, random.choices(costs, k=cell_count)))
        # Each random byte selects a cost. The mask clears the byte of a wall, and the code 0 costs 0.
        codes = random.randbytes(cell_count).translate(bytes(1 + value % len(costs) for value in range(256)))
        masked_codes = int.from_bytes(codes) & int.from_bytes(case.maze.cells.translate(_OPEN_MASK_TABLE))
        cell_costs = CellCosts.from_codes(masked_codes.to_bytes(cell_count), [0, *costs], self.scale)
        return replace(case, maze=case.maze.with_costs(cell_costs))

    def assign_two_costs(self, case: Case, is_high_by_cell: Iterable[bool]) -> Case:
        """Return `case` with `high_cost` where the row-major `is_high_by_cell` is true, and `base_cost` elsewhere."""
        costs = (self.high_cost if is_high else self.base_cost for is_high in is_high_by_cell)
        return replace(case, maze=self._apply_costs(case.maze, costs))

    def adapt_to_constraints(self, case: Case) -> Case:
        """Return `case` with costs that the protocol can express. If walls are not allowed, they get `high_cost`."""
        maze = case.maze
        if maze.costs is None and self.has_costs:
            maze = self._apply_costs(maze, [self.base_cost] * len(maze.cells))
        if not self.constraints.walls and WALL in maze.cells:
            old_costs = zip(maze.cells, maze.get_cell_costs().values, strict=True)
            open_maze = Maze.from_grid(Grid(bytes([OPEN]) * len(maze.cells), maze.rows, maze.cols))
            maze = self._apply_costs(open_maze, [self.high_cost if cell == WALL else cost for cell, cost in old_costs])
        if maze.costs is not None and self.scale not in self.allowed_costs:  # a transform opens cells at cost 1
            costs = (self.base_cost if cost == self.scale else cost for cost in maze.costs.values)
            maze = self._apply_costs(maze, costs)
        markers = self.constraints.select_marker_cells(case.start, case.goals)
        return replace(case, maze=replace_costs(maze, filter(maze.is_open, markers), self.scale))

    def _apply_costs(self, maze: Maze, costs: Iterable[int]) -> Maze:
        if not self.has_costs:
            return maze
        values = [0 if cell == WALL else cost for cell, cost in zip(maze.cells, costs, strict=True)]
        return maze.with_costs(CellCosts.from_values(values, self.scale))
