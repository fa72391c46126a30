"""Reconstruction of a walk from a set of marked cells.

One search of the marked cells finds a shortest path that has exactly these cells, if there is one: see `mark_search`.
Under `paths: valid` a walk may be adjacent to itself, so the marks must have a Hamiltonian path: see `mark_graph`.
"""

from itertools import compress
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.checker import Fault
from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.mazes.grid import Cell
from grader.mazes.moves import convert_moves_to_cells
from grader.mazes.rules import PathRule
from grader.protocols.text.mark_graph import MarkGraph
from grader.protocols.text.mark_search import search_marks


class ReconstructedPath(Struct, frozen=True):
    """`path` is the shortest path through the marks, and `length` the move count of a walk over all marks."""

    path: str
    length: int


def reconstruct_path(
    problem: Problem, marks: bytes, notation: Notation, distance: float | None = None
) -> ReconstructedPath | Fault:
    """Return a walk over `marks`, of `distance` moves if there is one. Raise `UndecidedError` at the search limit."""
    rules = problem.rules
    if rules.paths is PathRule.VALID and rules.is_weighted:  # costs do not affect the verdict, and may be 0
        unit_rules = replace(rules, costs=(), moves=rules.move_set.list_unit_moves())
        problem = replace(problem, maze=problem.maze.with_costs(None), rules=unit_rules)
    return _PathReconstructor(problem, marks, notation).reconstruct(distance)


class _PathReconstructor:
    """Finds a walk over the marked cells and the endpoints. A cell is its row-major index."""

    def __init__(self, problem: Problem, marks: bytes, notation: Notation) -> None:
        self.problem, self.notation = problem, notation
        self.cols = problem.maze.cols
        self.is_unmarked = 1 not in marks
        mask = bytearray(marks)
        endpoints = [problem.start, *problem.goals] if len(problem.goals) == 1 else [problem.start]
        for endpoint in filter(problem.maze.is_open, endpoints):
            mask[self._flatten_cell(endpoint)] = 1
        self.mark_mask = bytes(mask)
        self.mark_count = self.mark_mask.count(1)
        self.search = search_marks(problem, self.mark_mask)
        self.distances = self.search.move_counts

    def reconstruct(self, distance: float | None) -> ReconstructedPath | Fault:
        endings = self._find_endings()
        farthest_index = self.distances.index(max(self.distances))
        if not any(endings):
            return self._make_gap_fault(farthest_index)
        if len(self.distances) - self.distances.count(-1) < self.mark_count:
            disconnected_cell = next(cell for cell in self._iter_marked_indexes() if self.distances[cell] < 0)
            return self._make_cell_fault("the mark at {} is not connected to the path", disconnected_cell)
        is_valid_rule = self.problem.rules.paths is PathRule.VALID
        if is_valid_rule and distance == self.mark_count:  # the last move then enters an unmarked goal
            endings.reverse()
        if self.distances[farthest_index] == self.mark_count - 1:
            for last_moves in endings:
                if farthest_index in last_moves:
                    path = self.search.find_path_to(farthest_index) + last_moves[farthest_index]
                    return ReconstructedPath(path, len(path))
        candidates = [item for last_moves in endings for item in last_moves.items()]
        nearest_index, last_move = min(candidates, key=lambda item: self.distances[item[0]] + len(item[1]))
        path = self.search.find_path_to(nearest_index) + last_move
        return self._check_self_adjacent_path(path, endings) if is_valid_rule else self._make_redundant_mark_fault(path)

    def _find_endings(self) -> list[dict[int, str]]:
        """Return two maps from a reached cell where a walk may end to its last move.

        The first has the marked goals, with no move. The second has the cells one move before an unmarked goal.
        """
        maze = self.problem.maze
        goals = [goal for goal in self.problem.goals if maze.is_open(goal)]
        unmarked = {goal for goal in goals if not self.mark_mask[self._flatten_cell(goal)]}
        graph, moves = self.problem.graph, {}
        for origin in sorted(graph.find_origins(unmarked)):
            if self.mark_mask[self._flatten_cell(origin)] and (
                transitions := [
                    (code, cost) for code, target, cost in graph.iter_transitions(origin) if target in unmarked
                ]
            ):
                moves[self._flatten_cell(origin)] = min(transitions, key=itemgetter(1))[0]
        endings = dict.fromkeys(map(self._flatten_cell, goals), ""), moves
        return [{cell: move for cell, move in ending.items() if self.distances[cell] >= 0} for ending in endings]

    def _make_gap_fault(self, farthest_index: int) -> Fault:
        if self.problem.solution is None:
            return Fault(Reason.FALSE_REACHABLE, "the answer is a painted maze, but the goal is unreachable")
        if self.is_unmarked:
            return Fault(Reason.MISSES_GOAL, "no cell of the printed maze is marked")
        return self._make_cell_fault(
            "the marks leave a gap: from the start they lead only as far as {}", farthest_index
        )

    def _make_redundant_mark_fault(self, path: str) -> Fault:
        path_cells = set(map(self._flatten_cell, convert_moves_to_cells(self.problem.start, path)))
        redundant_cell = next(cell for cell in self._iter_marked_indexes() if cell not in path_cells)
        return self._make_cell_fault(
            "the marks are not one shortest path: a path through them can omit {}", redundant_cell
        )

    def _check_self_adjacent_path(self, path: str, endings: list[dict[int, str]]) -> ReconstructedPath | Fault:
        """Return a walk over all marks, with the first of `endings` that has one."""
        graph = MarkGraph(self.problem.graph, self.mark_mask, [*endings[0], *endings[1]])
        for last_moves in filter(None, endings):
            length = self.mark_count - 1 + len(next(iter(last_moves.values())))
            if graph.has_greedy_walk(last_moves):
                return ReconstructedPath(path, length)
            if fault := self._find_branch(graph):
                return fault
            if graph.has_covering_walk(last_moves):
                return ReconstructedPath(path, length)
        return self._make_cell_fault(
            "the marks are not one walk: none passes each of those around {} once", graph.find_max_degree_cell()
        )

    def _find_branch(self, graph: MarkGraph) -> Fault | None:
        if (cell := graph.find_side_branch_cell()) is not None:
            return self._make_cell_fault(
                "the mark at {} is on a side branch of the path from the start to the goal", cell
            )
        if (cell := graph.find_fork_cell()) is not None:
            return self._make_cell_fault("the marks are not one walk: they fork at {}", cell)
        return None

    def _make_cell_fault(self, message: str, index: int) -> Fault:
        cell = divmod(index, self.cols)
        return Fault(Reason.NOT_A_WALK, message.format(self.notation.format_cell(cell)), cell=cell)

    def _iter_marked_indexes(self) -> compress[int]:
        return compress(range(len(self.mark_mask)), self.mark_mask)

    def _flatten_cell(self, cell: Cell) -> int:
        return cell[0] * self.cols + cell[1]
