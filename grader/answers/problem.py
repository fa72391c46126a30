"""A case combined with its rules and reference solution."""

from msgspec import Struct

from grader.cases.model import UNREACHABLE, Answer, Case
from grader.mazes.graph import MazeGraph
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze
from grader.mazes.rules import Rules
from grader.mazes.search import engine
from grader.mazes.search.solution import Solution

MAX_STORED_ROUTE_MOVES = 1000


class Problem(Struct, frozen=True):
    """A maze with its endpoints, rules and reference `solution`, which is None if no goal is reachable."""

    maze: Maze
    start: Cell
    goals: tuple[Cell, ...]
    rules: Rules
    solution: Solution | None

    @classmethod
    def from_case(cls, case: Case, rules: Rules) -> Problem:
        """Solve `case` under `rules`. Under `GoalRule.BORDER`, the goals are derived from the maze and may be empty."""
        maze, start = case.maze, case.start
        solution = engine.find_shortest_path(MazeGraph(maze, rules, start, case.goals))
        goals = case.goals if rules.has_explicit_goals else engine.find_border_goals(maze, start)
        return cls(maze, start, goals, rules, solution)

    @property
    def graph(self) -> MazeGraph:
        return MazeGraph(self.maze, self.rules, self.start, self.goals)

    @property
    def goal(self) -> Cell:
        """The goal, for rules that allow only one."""
        return self.goals[0]

    @property
    def explicit_goals(self) -> tuple[Cell, ...]:
        """The goals that the input specifies. Border goals are implicit."""
        return self.goals if self.rules.has_explicit_goals else ()

    @property
    def has_blocked_endpoint(self) -> bool:
        """Whether the start or a goal is a wall."""
        return not all(map(self.maze.is_open, (self.start, *self.goals)))

    def compute_distance_map(self) -> list[list[float]]:
        """Return each cell's distance from the start under the problem's rules."""
        return engine.compute_distance_map(self.graph)

    def get_expected_answer(self) -> Answer:
        return convert_solution_to_answer(self.solution)

    def get_case_file_answer(self) -> Answer:
        """Return the expected answer for a case file. If a move has no letter, the path is a list of cells.

        A long list is omitted: it is slow to parse as YAML, and under these rules it is only one of the correct paths.
        """
        if self.solution and not self.rules.has_move_letters:
            is_short = self.solution.move_count <= MAX_STORED_ROUTE_MOVES
            return Answer(distance=self.solution.distance, route=tuple(self.solution.route) if is_short else None)
        return self.get_expected_answer()

    def to_case(self) -> Case:
        return Case(self.maze, self.start, self.explicit_goals, self.get_case_file_answer())


def convert_solution_to_answer(solution: Solution | None) -> Answer:
    if solution is None:
        return UNREACHABLE
    return Answer(distance=solution.distance, path=solution.path)
