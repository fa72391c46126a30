"""Cache keys of batches. A key hashes entire structs, so it automatically covers new rules and fields."""

from functools import cache

from msgspec.structs import asdict

from grader.grading.testcases.base import TestCase
from grader.mazes.maze import Maze
from grader.suites.settings import Limits
from grader.util.digest import hash_values


class BatchKeyFactory:
    """Computes batch keys. Many batches share a protocol, rules or a maze, so those hashes are memoized."""

    def __init__(self) -> None:
        self.hash_settings = cache(_compute_key)
        self.hash_maze = cache(_hash_maze)

    def compute_key(self, test_case: TestCase, limits: Limits) -> bytes:
        fields = [
            # The other fields determine the solution.
            asdict(problem)
            | {"maze": self.hash_maze(problem.maze), "rules": self.hash_settings(problem.rules), "solution": None}
            for problem in test_case.problems
        ]
        return _compute_key(self.hash_settings(test_case.protocol, limits), fields, test_case.get_key_values())


def _compute_key(*values: object) -> bytes:
    return hash_values(*values).digest()


def _hash_maze(maze: Maze) -> bytes:
    digest = hash_values(maze.cols)
    if maze.costs:
        digest.update(hash_values(maze.costs.typecode, maze.costs.scale).digest() + maze.costs.data)
    digest.update(maze.cells)
    return digest.digest()
