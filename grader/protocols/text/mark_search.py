"""A shortest-path tree of the marked cells of a painted maze.

The marks are the cells of an optimal path only if one path of this tree contains them all. Without costs and with
symmetric moves, a shortest path is never adjacent to itself, so a breadth-first search finds it. Otherwise the marks
may have several cheapest paths. Costs are positive, so an optimal path visits its cells in strictly increasing order of
cost. Dijkstra's algorithm therefore finds it if, among equally cheap parents, it keeps the one that it settles last.
Dijkstra's algorithm is interpreted, so it runs only if the compiled breadth-first search finds a shortcut or a gap.
"""

from heapq import heappop, heappush

from grader.answers.problem import Problem
from grader.mazes.graph import MazeGraph
from grader.mazes.grid import Grid
from grader.mazes.maze import Maze
from grader.mazes.parsing.legend import OPEN, WALL
from grader.mazes.rules import Rules
from grader.mazes.search import engine

_MASK_TO_CELL_TABLE = bytes.maketrans(b"\0\1", bytes([WALL, OPEN]))


def build_marked_maze(problem: Problem, mark_mask: bytes) -> Maze:
    """Return a maze of the size of `problem` whose open cells are those that are 1 in `mark_mask`."""
    return Maze.from_grid(Grid(mark_mask.translate(_MASK_TO_CELL_TABLE), problem.maze.rows, problem.maze.cols))


def search_marks(problem: Problem, mark_mask: bytes) -> _BreadthFirstTree | _DijkstraTree:
    """Return the tree from the start over the cells that are 1 in `mark_mask`. A cell is its row-major index.

    Its `move_counts` has the depth of each cell, or -1. Its `find_path_to` returns the moves to a cell of the tree.
    """
    move_set = problem.rules.move_set
    if not move_set.has_corner_rule:
        tree = _BreadthFirstTree(problem, mark_mask)
        is_plain = problem.maze.costs is None and move_set.is_plain
        # With one mark at each depth, each has only one path, so costs do not matter.
        if is_plain or mark_mask.count(1) - 1 in tree.move_counts:
            return tree
    return _DijkstraTree(problem, mark_mask)


class _BreadthFirstTree:
    def __init__(self, problem: Problem, mark_mask: bytes) -> None:
        self._maze, self._start = build_marked_maze(problem, mark_mask), problem.start
        self._rules = Rules(moves=problem.rules.move_set.list_unit_moves())
        graph = MazeGraph(self._maze, self._rules, self._start, ())
        self.move_counts: list[int] = engine.compute_cost_map(graph, [self._start]).tolist()

    def find_path_to(self, index: int) -> str:
        goals = (divmod(index, self._maze.cols),)
        solution = engine.find_shortest_path(MazeGraph(self._maze, self._rules, self._start, goals))
        assert solution is not None
        return solution.path


class _DijkstraTree:
    """Searches the whole maze's graph, since an unmarked cell beside a diagonal move is not a wall."""

    def __init__(self, problem: Problem, mark_mask: bytes) -> None:
        graph, cols = problem.graph, problem.maze.cols
        start_index = problem.start[0] * cols + problem.start[1]
        self.move_counts = [-1] * len(mark_mask)
        self._parent_by_index: dict[int, tuple[int, str]] = {}
        cost_by_index = {start_index: 0}
        heap = [(0, start_index)] if mark_mask[start_index] else []
        while heap:
            cost, index = heappop(heap)
            if self.move_counts[index] >= 0:
                continue
            self.move_counts[index] = self.move_counts[self._parent_by_index[index][0]] + 1 if cost else 0
            for code, (row, col), move_cost in graph.iter_transitions(divmod(index, cols)):
                target, target_cost = row * cols + col, cost + move_cost
                if mark_mask[target] and target_cost <= cost_by_index.get(target, target_cost):
                    cost_by_index[target], self._parent_by_index[target] = target_cost, (index, code)
                    heappush(heap, (target_cost, target))

    def find_path_to(self, index: int) -> str:
        codes = []
        for _ in range(self.move_counts[index]):
            index, code = self._parent_by_index[index]
            codes.append(code)
        return "".join(reversed(codes))
