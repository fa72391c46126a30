"""A cycle cover (2-factor) of a graph: a set of edges that gives every vertex degree 2.

A Hamiltonian cycle is a cover with one cycle. So a graph without a cover has no Hamiltonian cycle, and merging the
cycles of a cover often constructs one. The cover is built with augmenting paths, as in bipartite matching.
"""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from grader.protocols.text.step_budget import StepBudget

type Graph = dict[int, set[int]]  # the neighbors of each vertex; undirected

_MAX_AUGMENT_ATTEMPTS = 30


class CycleCover:
    """A possibly incomplete cover of `graph`. An edge at a vertex of degree 2 is forced: every cover contains it."""

    def __init__(self, graph: Graph, budget: StepBudget) -> None:
        self.graph = graph
        self.budget = budget
        self.random = Random(0)
        self.selected: dict[int, list[int]] = {vertex: [] for vertex in graph}

    def complete_cover(self) -> bool | None:
        """Give every vertex two selected edges. Return False if that is impossible, and None if inconclusive."""
        graph, selected = self.graph, self.selected
        self.budget.consume_steps(len(graph))
        # Sorting selects the forced edges first.
        for vertex in sorted(graph, key=lambda vertex: len(graph[vertex]) > 2):
            for neighbor in graph[vertex]:
                if len(selected[vertex]) < 2 and len(selected[neighbor]) < 2 and neighbor not in selected[vertex]:
                    self._select_edge(vertex, neighbor)
        while incomplete := [vertex for vertex in graph if len(selected[vertex]) < 2]:
            for vertex in incomplete:
                if len(selected[vertex]) < 2 and not (result := self._augment_with_retries(vertex)):
                    return result
        return True

    def merge_cycles(self) -> list[list[int]]:
        """Merge cycles by exchanging two edges (2-opt). Return the remaining cycles' vertices, shortest first."""
        graph = self.graph
        self.budget.consume_steps(len(graph))
        cycles = sorted(self._iter_cycles(), key=len)
        cycle_by_vertex = {vertex: cycle for cycle in cycles for vertex in cycle}
        for vertex in [vertex for cycle in cycles[:-1] for vertex in cycle if len(graph[vertex]) > 2]:
            for neighbor in graph[vertex]:
                if cycle_by_vertex[vertex] is not cycle_by_vertex[neighbor] and self._exchange_edges(vertex, neighbor):
                    shorter, longer = sorted((cycle_by_vertex[vertex], cycle_by_vertex[neighbor]), key=len)
                    cycle_by_vertex.update(dict.fromkeys(shorter, longer))
                    longer += shorter
                    shorter.clear()
        return sorted(filter(None, cycles), key=len)

    def find_outgoing_edges(self, cycle: list[int]) -> list[tuple[int, int]]:
        """Return the edges with exactly one endpoint in `cycle`."""
        members = set(cycle)
        return [(vertex, neighbor) for vertex in cycle for neighbor in self.graph[vertex] if neighbor not in members]

    def insert_edge(self, first: int, second: int, max_vertices: int) -> None:
        """Select the edge in a complete cover, unless repairing the cover searches more than `max_vertices`."""
        if second in self.selected[first]:
            return
        removed = [(vertex, self.random.choice(self._list_removable_neighbors(vertex))) for vertex in (first, second)]
        for edge in removed:
            self._deselect_edge(*edge)
        self._select_edge(first, second)
        if not self._augment_cover(removed[0][1], max_vertices, locked=(first, second)):
            self._deselect_edge(first, second)
            for edge in removed:
                self._select_edge(*edge)

    def _augment_with_retries(self, root: int) -> bool | None:
        """Select one more edge. After an inconclusive search, move the missing edge to a random nearby vertex."""
        selected = self.selected
        for _ in range(_MAX_AUGMENT_ATTEMPTS):
            result = self._augment_cover(root, len(self.graph))
            if result is not None:
                return result
            # The search was inconclusive, so no neighbor lacks an edge.
            neighbor = self.random.choice(sorted(self.graph[root].difference(selected[root])))
            next_root = self.random.choice(self._list_removable_neighbors(neighbor))
            self._deselect_edge(neighbor, next_root)
            self._select_edge(root, neighbor)
            root = next_root
        return None

    def _augment_cover(self, root: int, max_vertices: int, locked: tuple[int, ...] = ()) -> bool | None:
        """Search breadth-first for a path of alternately unselected and selected edges from `root`, and invert it.

        The path ends at a vertex that lacks an edge, and avoids the edge `locked`. Return False if there is none.
        In a graph with odd cycles, every path found may repeat an edge; the result is then None.
        """
        graph, selected = self.graph, self.selected
        parents = {root: (root, root)}
        queue = [root]
        result: bool | None = False
        for vertex in queue:
            for neighbor in graph[vertex].difference(selected[vertex]):
                if len(selected[neighbor]) + (neighbor == root) < 2:
                    path = [neighbor, vertex]
                    while path[-1] != root:
                        path += parents[path[-1]]
                    if self._invert_path(path):
                        self.budget.consume_steps(len(queue))
                        return True
                    result = None
                for successor in selected[neighbor]:
                    is_locked = successor in locked and neighbor in locked
                    if successor not in parents and len(graph[successor]) > 2 and not is_locked:
                        parents[successor] = neighbor, vertex
                        queue.append(successor)
            if len(queue) > max_vertices:
                break
        self.budget.consume_steps(len(queue))
        return result

    def _invert_path(self, path: list[int]) -> bool:
        """Invert the selection of each edge of the alternating `path`. Return False if it repeats an edge."""
        edges = list(pairwise(path))
        if len(set(map(frozenset, edges))) < len(edges):
            return False
        for edge in edges[1::2]:
            self._deselect_edge(*edge)
        for edge in edges[::2]:
            self._select_edge(*edge)
        return True

    def _exchange_edges(self, first: int, second: int) -> bool:
        """Merge the cycles of the adjacent vertices `first` and `second`, if their successors are adjacent too."""
        for first_successor in self._list_removable_neighbors(first):
            for second_successor in self._list_removable_neighbors(second):
                if second_successor in self.graph[first_successor]:
                    self._deselect_edge(first, first_successor)
                    self._deselect_edge(second, second_successor)
                    self._select_edge(first, second)
                    self._select_edge(first_successor, second_successor)
                    return True
        return False

    def _iter_cycles(self) -> Iterator[list[int]]:
        remaining = dict(self.selected)
        while remaining:
            first, (vertex, _) = remaining.popitem()
            cycle = [first]
            while vertex != first:
                left, right = remaining.pop(vertex)
                successor = right if left == cycle[-1] else left
                cycle.append(vertex)
                vertex = successor
            yield cycle

    def _list_removable_neighbors(self, vertex: int) -> list[int]:
        """Return the selected neighbors of `vertex`, which has degree above 2, whose edge is not forced."""
        return [neighbor for neighbor in self.selected[vertex] if len(self.graph[neighbor]) > 2]

    def _select_edge(self, first: int, second: int) -> None:
        self.selected[first].append(second)
        self.selected[second].append(first)

    def _deselect_edge(self, first: int, second: int) -> None:
        self.selected[first].remove(second)
        self.selected[second].remove(first)
