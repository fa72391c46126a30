"""The input constraints of a problem: the `promises` key of a protocol."""

from collections.abc import Collection
from itertools import compress

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.mazes.costs import MAX_COST, format_distance, unscale_cost
from grader.mazes.grid import Cell
from grader.mazes.parsing.legend import OPEN, WALL
from grader.mazes.parsing.rows import MAX_CELLS

DEFAULT_SIDE_RANGE = (1, MAX_CELLS)
DEFAULT_DISTANCE_RANGE = (0, 10**18 - 1)  # a number in an output has at most 18 digits
DEFAULT_COST_RANGE = (0, MAX_COST)
BORDER_WITH_GAPS = "gaps"  # the outer cells are walls, except the start and the goals, which are outer cells

_OPEN_MASK_TABLE = bytes(cell == OPEN for cell in range(256))


class Constraints(Struct, frozen=True):
    """Guarantees that correct programs rely on. Each pair of integers is an inclusive range."""

    rows: tuple[int, int] = DEFAULT_SIDE_RANGE
    cols: tuple[int, int] = DEFAULT_SIDE_RANGE
    distance: tuple[int, int] = DEFAULT_DISTANCE_RANGE  # applies only if the goal is reachable
    costs: tuple[int, int] = DEFAULT_COST_RANGE  # of the open cells other than markers
    walls: bool = True  # whether a maze may have walls
    border: bool | str = False  # a boolean or BORDER_WITH_GAPS
    corridors: bool = False  # no four open cells form a square
    reachable: bool = False
    distinct_ends: bool = False
    open_ends: bool = True
    square: bool | None = None  # None derives it from the input template
    unique_path: bool = False  # there is at most one shortest path
    fixed_start: bool = False  # at the top left, inside any border
    fixed_goal: bool = False  # at the bottom right
    ordered_ends: bool = False  # the start precedes every goal in reading order
    excluded_costs: tuple[int, ...] = ()  # the format has no symbol for these
    uses_large_costs: bool = False  # `costs` has a declared maximum, and a distance need not fit in 32 bits
    has_start_marker: bool = False  # a marker replaces the cost of its cell, which must therefore be 1
    has_goal_marker: bool = False

    def get_corner_cells(self, rows: int, cols: int) -> tuple[Cell, Cell]:
        """Return the top left and bottom right cells, inside the border if there is one."""
        margin = 1 if self.border else 0
        return (margin, margin), (rows - 1 - margin, cols - 1 - margin)

    def select_marker_cells(self, start: Cell, goals: tuple[Cell, ...]) -> tuple[Cell, ...]:
        """Return those of `start` and `goals` that the input shows as markers in the maze."""
        return (start,) * self.has_start_marker + goals * self.has_goal_marker

    def reset_to_defaults(self, names: Collection[str]) -> Constraints:
        defaults = Constraints()
        return replace(self, **{name: getattr(defaults, name) for name in names})

    def find_violation(self, problem: Problem) -> str | None:
        """Return a noun phrase for the first constraint that `problem` violates, or None."""
        return (
            self._find_maze_violation(problem)
            or self._find_border_violation(problem)
            or self._find_endpoint_violation(problem)
            or self._find_cost_violation(problem)
            or self._find_solution_violation(problem)
        )

    def _find_maze_violation(self, problem: Problem) -> str | None:
        maze = problem.maze
        for name, size, (low, high) in (("rows", maze.rows, self.rows), ("columns", maze.cols, self.cols)):
            if not low <= size <= high:
                expected_size = str(low) if low == high else f"{low} to {high}"
                return f"{expected_size} {name}, but this maze has {size}"
        if self.square and maze.rows != maze.cols:
            return f"a square maze, but this one is {maze.rows}x{maze.cols}"
        if not self.walls and WALL in maze.cells:
            return f"a maze without walls, but {list(divmod(maze.cells.index(WALL), maze.cols))} is a wall"
        if self.corridors and maze.has_open_2x2_block():
            return "corridors one cell wide, but this maze has four open cells in a square"
        return None

    def _find_border_violation(self, problem: Problem) -> str | None:
        if not self.border:
            return None
        cells, cols = bytearray(problem.maze.cells), problem.maze.cols
        gaps = (problem.start, *problem.goals) if self.border == BORDER_WITH_GAPS else ()
        for row, col in gaps:
            if not problem.maze.is_on_border((row, col)):
                return f"a start and a goal in the border, but {[row, col]} is an inner cell"
            cells[row * cols + col] = WALL
        if OPEN not in cells[:cols] + cells[-cols:] + cells[::cols] + cells[cols - 1 :: cols]:
            return None
        if gaps:
            return "a border whose only gaps are the start and the goal, but this maze has another gap"
        return "a border of walls, but this maze has a gap in it"

    def _find_endpoint_violation(self, problem: Problem) -> str | None:
        maze, start, goals = problem.maze, problem.start, problem.goals
        top_left, bottom_right = self.get_corner_cells(maze.rows, maze.cols)
        if self.fixed_start and start != top_left:
            return f"the start {list(top_left)}, since its input gives none, but here it is {list(start)}"
        if self.fixed_goal and problem.goal != bottom_right:
            return f"the goal {list(bottom_right)}, since its input gives none, but here it is {list(problem.goal)}"
        if self.distinct_ends and start in goals:
            return "a start that is not the goal"
        if self.ordered_ends and start > min(goals):
            return "a start that precedes the goal in reading order, since both have the same symbol"
        if self.open_ends and problem.has_blocked_endpoint:
            return "an open start and goal, but here one is a wall"
        return None

    def _find_cost_violation(self, problem: Problem) -> str | None:
        if (costs := problem.maze.costs) is None:
            return None
        values, mask = costs.values, bytearray(problem.maze.cells.translate(_OPEN_MASK_TABLE))
        for row, col in self.select_marker_cells(problem.start, problem.goals):
            index = row * problem.maze.cols + col
            mask[index] = 0
            if (cost := unscale_cost(values[index], costs.scale)) != 1:
                return f"a cost of 1 for a cell with a marker, but {[row, col]} costs {format_distance(cost)}"
        if self.costs == DEFAULT_COST_RANGE and not self.excluded_costs:
            return None
        low, high = self.costs
        for value in sorted(set(compress(values, mask))):
            cost = unscale_cost(value, costs.scale)
            if cost in self.excluded_costs:
                return f"no cell that costs {cost}, since its maze has no symbol for that, but this maze has one"
            if not low <= cost <= high:
                return f"costs of {low} to {high}, but this maze has a cell that costs {format_distance(cost)}"
        return None

    def _find_solution_violation(self, problem: Problem) -> str | None:
        if self.reachable and problem.solution is None:
            return "a goal that can be reached, but here it cannot"
        low, high = self.distance
        if problem.solution and not low <= problem.solution.distance <= high:
            return f"a distance of {low} to {high}, but here it is {format_distance(problem.solution.distance)}"
        if self.unique_path and _has_multiple_shortest_paths(problem):
            return "only one shortest path, but this maze has several"
        return None


def satisfies_constraint(problem: Problem, name: str, value: object) -> bool:
    """Return whether `problem` satisfies the single constraint `name` with `value`."""
    return replace(Constraints(open_ends=False), **{name: value}).find_violation(problem) is None


def _has_multiple_shortest_paths(problem: Problem) -> bool:
    """Return whether reversing the move order changes the solution, which means it is not unique."""
    reversed_rules = replace(problem.rules, order=problem.rules.order[::-1])
    return Problem.from_case(problem.to_case(), reversed_rules).solution != problem.solution
