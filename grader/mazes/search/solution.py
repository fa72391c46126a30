"""The result type of the search engine."""

from grader.mazes.grid import Cell
from grader.mazes.moves import convert_moves_to_cells


class Solution(tuple[float, str]):
    """A shortest path. It equals and unpacks as `(distance, path)`.

    `distance` is the total cost, an int if it is whole. `cost` is the same total in the exact units of `MazeGraph`.
    """

    __match_args__ = ("distance", "path")
    start: Cell
    cost: int

    def __new__(cls, start: Cell, path: str, cost: int, distance: float) -> Solution:
        solution = tuple.__new__(cls, (distance, path))
        solution.start, solution.cost = start, cost
        return solution

    def __reduce__(self) -> tuple[type[Solution], tuple[Cell, str, int, float]]:
        return Solution, (self.start, self.path, self.cost, self.distance)

    def __repr__(self) -> str:
        return f"Solution(distance={self.distance}, path={self.path!r})"

    @property
    def distance(self) -> float:
        return self[0]

    @property
    def path(self) -> str:
        return self[1]

    @property
    def move_count(self) -> int:
        return len(self[1])

    @property
    def route(self) -> list[Cell]:
        """The path's cells, from the start to the goal."""
        return convert_moves_to_cells(self.start, self.path)
