"""`load_cases`: loads cases so that a program can solve them and verify its answers."""

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.checker import Fault, check_answer
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.api.options import PathOrPaths, normalize_case_paths, parse_path_rule
from grader.errors import GraderError
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze
from grader.mazes.search.solution import Solution
from grader.protocols.function.answers import convert_to_answer
from grader.solvers.arguments import build_goal_argument, build_grid_argument
from grader.suites import contest
from grader.suites.discovery import discover_case_files


class Case(Struct, frozen=True):
    """One case of a suite, with that suite's rules.

    Attributes:
        id: The case id, as it appears in reports.
        file: The path of the case file.
        line: The 1-based line number of the case in `file`.
        problem: The internal representation from which the properties are derived.
    """

    id: str
    file: str
    line: int
    problem: Problem

    @property
    def maze(self) -> Maze:
        """The maze of the case."""
        return self.problem.maze

    @property
    def grid(self) -> list[list[int]]:
        """The maze as a solver receives it: a new list of rows, with 0 for an open cell and 1 for a wall."""
        return build_grid_argument(self.problem)

    @property
    def costs(self) -> list[list[float]]:
        """The cost of entering each cell as a solver receives it: a new list of rows, with 0 for a wall."""
        return self.maze.list_cost_rows()

    @property
    def start(self) -> Cell:
        """The start cell, as a 0-based `(row, column)` tuple."""
        return self.problem.start

    @property
    def goal(self) -> Cell | list[Cell]:
        """The goal cell as a `(row, column)` tuple, or a list of tuples if the suite allows several goals."""
        return build_goal_argument(self.problem)

    @property
    def solution(self) -> Solution | None:
        """The engine's solution, or None if the goal is unreachable."""
        return self.problem.solution

    def verify(self, answer: object) -> Fault | None:
        """Return a `Fault` that explains why `answer` is wrong, or None if it is correct.

        Args:
            answer: Any value that a solver may return: a distance, a string of moves, or the cells of a path. None, -1
                and an empty list mean that the goal is unreachable.
        """
        try:
            return check_answer(self.problem, convert_to_answer(answer, self.problem))
        except GraderError as error:
            return Fault(Reason.MALFORMED, error.message)

    def __repr__(self) -> str:
        return f"<Case {self.id}>"


def load_cases(cases: PathOrPaths = "cases", *, paths: str | None = None) -> list[Case]:
    """Return the cases in id order.

    Args:
        cases: A case file or directory, or an iterable of them.
        paths: The rule that `Case.verify` applies to paths: "smallest", "any" or "valid". None uses each suite's rule.

    Raises:
        GraderError: An argument or a case is invalid, or no case was found.
    """
    path_rule = parse_path_rule(paths)
    loaded_cases = []
    for case in contest.load_suite_cases(discover_case_files(normalize_case_paths(cases)), enforce_constraints=False):
        rules = replace(case.suite, paths=path_rule).rules if path_rule else case.problem.rules
        loaded_cases.append(Case(case.id, case.file, case.line, replace(case.problem, rules=rules)))
    return loaded_cases
