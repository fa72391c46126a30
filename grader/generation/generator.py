"""Generation of problems that expose bugs and satisfy a protocol's constraints.

Each problem starts as a base case: a fixed or random case without a border. `adapt_to_constraints` then adds the
padding, border, exits and costs that the constraints and rules require.
"""

from collections.abc import Iterator
from itertools import count
from random import Random

from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.errors import GraderError
from grader.generation.cell_costs import CostGenerator
from grader.generation.connectivity import (
    choose_reachable_cell,
    connect_corners,
    find_long_path,
    has_all_straight_moves,
)
from grader.generation.edge_cases import TIE_BREAK_CASES, parse_compact_case, select_edge_cases
from grader.generation.transforms import (
    add_wall_border,
    extend_case,
    iter_border_cells,
    mirror_randomly,
    move_endpoints_to_border,
    pad_case,
    replace_cells,
)
from grader.mazes import families
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze
from grader.mazes.moves import apply_moves
from grader.mazes.parsing.legend import OPEN, WALL
from grader.mazes.rules import GoalRule, Rules
from grader.protocols.constraints import BORDER_WITH_GAPS, Constraints

_WALL_DENSITIES = (0.1, 0.2, 0.3, 0.4)
_RANDOM_WALLS_PROBABILITY = 0.7  # otherwise, the maze family is chosen at random
_BLOCKED_ENDPOINT_PROBABILITY = 0.1  # applies only if the constraints allow an endpoint on a wall
_REACHABLE_GOAL_PROBABILITY = 0.8  # applies only to move sets with which a random goal is often unreachable
_MAX_GOALS = 4
_ENDPOINT_OFFSET_DIVISOR = 16  # an endpoint moves from its corner by up to about 1/16 of the path length
_SMALL_MAZE_ATTEMPTS = 40
_MAX_SIDE_CELLS = 60
_MAX_CONSECUTIVE_REJECTIONS = 1000  # after this many, the constraints are assumed to be unsatisfiable


class ProblemGenerator:
    """Generates problems that satisfy `constraints` under `rules`. Sizes include the border, if there is one."""

    def __init__(self, constraints: Constraints, rules: Rules) -> None:
        self.constraints, self.rules = constraints, rules
        self.cost_generator = CostGenerator(rules.costs, constraints)
        # With border goals, the search is trivial unless most border cells are walls.
        self.has_exits = rules.goals == GoalRule.BORDER and not constraints.fixed_start
        self.border_padding = 2 if constraints.border or self.has_exits else 0

    def generate_edge_cases(self) -> Iterator[tuple[str, Problem]]:
        return self._generate_fixed_cases(select_edge_cases(self.rules))

    def generate_tie_break_cases(self) -> Iterator[tuple[str, Problem]]:
        return self._generate_fixed_cases(TIE_BREAK_CASES)

    def _generate_fixed_cases(self, compact_cases: dict[str, str]) -> Iterator[tuple[str, Problem]]:
        for name, text in compact_cases.items():
            if problem := self.generate_fixed_case(text):
                yield name, problem

    def generate_fixed_case(self, text: str) -> Problem | None:
        """Return the problem for `text` in the notation of `edge_cases`, or None if it violates the constraints."""
        return self.adapt_to_constraints(parse_compact_case(text, self.cost_generator))

    def generate_candidates(self, random: Random, max_attempts: int | None = None) -> Iterator[Problem]:
        """Yield the edge cases, the tie-break cases, and then the result of `generate_increasing_sizes`."""
        yield from (problem for _, problem in (*self.generate_edge_cases(), *self.generate_tie_break_cases()))
        yield from self.generate_increasing_sizes(random, max_attempts)

    def generate_increasing_sizes(self, random: Random, max_attempts: int | None = None) -> Iterator[Problem]:
        """Yield random problems of slowly increasing size, for `max_attempts` attempts (unlimited if None)."""
        rejection_count = 0
        for attempt in count() if max_attempts is None else range(max_attempts):
            growing_side = min(8 + attempt // 20, _MAX_SIDE_CELLS)
            side = self.border_padding + (
                4 if attempt < _SMALL_MAZE_ATTEMPTS else random.choice((4, 5, 6, 8, growing_side))
            )
            if problem := self.generate_random(
                random, *self.clamp_size(random.randint(1, side), random.randint(1, side))
            ):
                rejection_count = 0
                yield problem
            elif (rejection_count := rejection_count + 1) > _MAX_CONSECUTIVE_REJECTIONS:
                return

    def generate_random(self, random: Random, rows: int, cols: int) -> Problem | None:
        """Return a random problem of `rows` x `cols` cells, or None if it violates the constraints.

        A maze below the minimum size is padded.
        """
        rows, cols = self._subtract_border(rows, cols)
        if random.random() < _RANDOM_WALLS_PROBABILITY:
            maze = families.generate_random_maze(rows, cols, random, random.choice(_WALL_DENSITIES))
        else:
            maze = random.choice(list(families.GENERATOR_BY_FAMILY.values()))(rows, cols, random)
        start = (0, 0) if self.constraints.fixed_start else _choose_open_cell(maze, random)
        goals = (
            ((rows - 1, cols - 1),) if self.constraints.fixed_goal else self._choose_random_goals(maze, start, random)
        )
        if not self.constraints.open_ends and random.random() < _BLOCKED_ENDPOINT_PROBABILITY:
            maze = replace_cells(maze, [random.choice((start, *goals))], WALL)
        return self.adapt_to_constraints(self.cost_generator.assign_random_costs(Case(maze, start, goals), random))

    def _choose_random_goals(self, maze: Maze, start: Cell, random: Random) -> tuple[Cell, ...]:
        if self.rules.goals == GoalRule.ONE:
            if not has_all_straight_moves(self.rules) and random.random() < _REACHABLE_GOAL_PROBABILITY:
                return (choose_reachable_cell(maze, self.rules, start, random),)
            return (_choose_open_cell(maze, random),)
        goal_count = random.randint(1, _MAX_GOALS)
        if self.rules.goals == GoalRule.BORDER:
            goals = random.choices([cell for cell in iter_border_cells(maze) if maze.is_open(cell)], k=goal_count)
        else:
            goals = [_choose_open_cell(maze, random) for _ in range(goal_count)]
        return tuple(sorted(set(goals)))

    def generate_from_family(self, family_name: str, rows: int, cols: int, random: Random) -> Problem | None:
        """Return a solvable problem of the nearest allowed size, or None if it violates the constraints.

        Its endpoints are in or near opposite corners.
        """
        maze = families.GENERATOR_BY_FAMILY[family_name](*self.compute_interior_size(rows, cols), random)
        if family_name == "random":
            maze = connect_corners(maze, self.rules, random)
        return self.generate_corner_to_corner(maze, random)

    def generate_corner_to_corner(self, maze: Maze, random: Random) -> Problem | None:
        """Return a problem between opposite corners of `maze`, or None if it is unsolvable or violates a constraint.

        Endpoints that are not fixed are shifted along the path, away from the diagonal. If the move set lacks a
        straight move, they are those of `find_long_path` instead of the corners.
        """
        is_start_fixed, is_goal_fixed = self.constraints.fixed_start, self.constraints.fixed_goal or self.has_exits
        if (solution := find_long_path(maze, self.rules, is_start_fixed, is_goal_fixed)) is None:
            return None
        max_offset = min(solution.move_count // _ENDPOINT_OFFSET_DIVISOR + 2, solution.move_count // 3)
        start_offset, goal_offset = (
            0 if is_fixed else random.randint(0, max_offset) for is_fixed in (is_start_fixed, is_goal_fixed)
        )
        start = apply_moves(solution.start, solution.path, start_offset)
        goal = apply_moves(solution.start, solution.path, solution.move_count - goal_offset)
        goals = {goal}
        if self.rules.goals == GoalRule.SEVERAL:
            min_goal_index = len(maze.cells) - maze.cols * (maze.rows // _ENDPOINT_OFFSET_DIVISOR + 1)
            goals.update(_choose_open_cell(maze, random, min_goal_index) for _ in range(_MAX_GOALS - 1))
        base_case = self.mirror_if_allowed(Case(maze, start, tuple(sorted(goals))), random)
        return self.adapt_to_constraints(self.cost_generator.assign_random_costs(base_case, random))

    def mirror_if_allowed(self, base_case: Case, random: Random) -> Case:
        """Return `base_case`, randomly mirrored unless the constraints fix an endpoint."""
        return (
            base_case
            if self.constraints.fixed_start or self.constraints.fixed_goal
            else mirror_randomly(base_case, self.rules.move_set, random)
        )

    def clamp_size(self, rows: int, cols: int) -> tuple[int, int]:
        """Return the size nearest to `rows` x `cols` that the constraints allow."""
        (min_rows, max_rows), (min_cols, max_cols) = self.constraints.rows, self.constraints.cols
        if self.constraints.square:
            side = min(max(rows, cols, min_rows, min_cols), max_rows, max_cols)
            return side, side
        return min(max(rows, min_rows), max_rows), min(max(cols, min_cols), max_cols)

    def compute_interior_size(self, rows: int, cols: int) -> tuple[int, int]:
        """Return the allowed size nearest to `rows` x `cols`, minus the border."""
        return self._subtract_border(*self.clamp_size(rows, cols))

    def _subtract_border(self, rows: int, cols: int) -> tuple[int, int]:
        return max(rows - self.border_padding, 1), max(cols - self.border_padding, 1)

    def adapt_to_constraints(self, base_case: Case) -> Problem | None:
        """Return `base_case` with the required size and border, or None if it cannot satisfy the constraints."""
        if self.has_exits:
            base_case = _add_border_exits(base_case)
        margin = 2 if self.constraints.border else 0
        rows, cols = (
            side - margin for side in self.clamp_size(base_case.maze.rows + margin, base_case.maze.cols + margin)
        )
        if rows < base_case.maze.rows or cols < base_case.maze.cols:
            return None
        if (rows, cols) != (base_case.maze.rows, base_case.maze.cols):
            base_case = self._enlarge_case(base_case, rows, cols)
        case = add_wall_border(base_case) if self.constraints.border else base_case
        adapted_case = move_endpoints_to_border(case) if self.constraints.border == BORDER_WITH_GAPS else case
        return self.validate_case(adapted_case) if adapted_case else None

    def _enlarge_case(self, base_case: Case, rows: int, cols: int) -> Case:
        if self.rules.goals == GoalRule.BORDER:
            return extend_case(base_case, rows, cols)
        padded_case = pad_case(base_case, rows, cols)
        last_row, last_col = base_case.maze.rows - 1, base_case.maze.cols - 1
        if not self.constraints.fixed_goal or base_case.goals != ((last_row, last_col),):
            return padded_case
        # Open a corridor from the old goal to the new bottom right corner.
        corridor = [(row, last_col) for row in range(last_row + 1, rows)]
        corridor += [(rows - 1, col) for col in range(last_col + 1, cols)]
        return Case(replace_cells(padded_case.maze, corridor, OPEN), padded_case.start, ((rows - 1, cols - 1),))

    def validate_case(self, case: Case) -> Problem | None:
        """Return `case` as a problem, or None if it violates the constraints.

        Its costs are first adapted to the constraints, and `ordered_ends` sorts its endpoints.
        """
        if self.constraints.ordered_ends:
            start, *goals = sorted((case.start, *case.goals))
            case = replace(case, start=start, goals=tuple(goals))
        try:
            problem = Problem.from_case(self.cost_generator.adapt_to_constraints(case), self.rules)
        except GraderError:  # the distance overflows
            return None
        return None if self.constraints.find_violation(problem) else problem


def _choose_open_cell(maze: Maze, random: Random, min_index: int = 0) -> Cell:
    """Return a random open cell whose index is at least `min_index`. The last cell of `maze` must be open."""
    return divmod(maze.cells.index(OPEN, random.randrange(min_index, len(maze.cells))), maze.cols)


def _add_border_exits(base_case: Case) -> Case:
    """Surround `base_case` with walls, unless it already is, and open an exit beside each goal at its edge."""
    maze = base_case.maze
    if all(cell in (base_case.start, *base_case.goals) for cell in iter_border_cells(maze) if maze.is_open(cell)):
        return base_case
    bordered_case = add_wall_border(base_case)
    exits = []
    for row, col in bordered_case.goals:
        neighbors = [(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)]
        exits += [cell for cell in neighbors if bordered_case.maze.is_on_border(cell)][:1]
    return replace(bordered_case, maze=replace_cells(bordered_case.maze, exits, OPEN), goals=tuple(exits))
