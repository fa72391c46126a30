"""An exact test for a Hamiltonian path: a path that visits every vertex of a graph once.

The problem is NP-complete, so the test is a branch-and-bound search. At each node it removes the edges that no
Hamiltonian cycle can use, and computes a cycle cover. No cover refutes the node, and a cover whose cycles merge into
one is a witness. Otherwise the search branches at a bottleneck vertex or at an edge that leaves the shortest cycle.
"""

from collections.abc import Collection, Iterator

from grader.protocols.text.cycle_cover import CycleCover, Graph
from grader.protocols.text.step_budget import StepBudget

_ROOT_MERGE_ROUNDS = 200
_BRANCH_MERGE_ROUNDS = 4
_REPAIR_VERTICES_PER_ROUND = 100
_MIN_BOTTLENECK_DEGREE = 4

type _Split = tuple[int, set[int]]  # a vertex to branch at, and a proper subset of its neighbors


def has_hamiltonian_path(graph: Graph, start: int, ends: Collection[int], budget: StepBudget) -> bool:
    """Return whether a path from `start` to one of `ends` visits every vertex once. This modifies `graph`.

    Raise `UndecidedError` if `budget` is exhausted first.
    """
    sink = _add_vertex(graph, ends)
    _add_vertex(graph, [start, sink])  # the two auxiliary vertices close the path into a cycle
    stack = [iter([graph])]
    while stack:
        if (node := next(stack[-1], None)) is None:
            stack.pop()
            continue
        budget.consume_steps(len(node))
        result = _evaluate_node(node, _ROOT_MERGE_ROUNDS if node is graph else _BRANCH_MERGE_ROUNDS, budget)
        if result is True:
            return True
        if result is not False:
            stack.append(_iter_branches(node, *(_find_bottleneck(node, sink) or result)))
    return False


def _iter_branches(parent: Graph, vertex: int, side: set[int]) -> Iterator[Graph]:
    """Yield copies of `parent` in which `vertex` uses one, two and none of its edges to the vertices in `side`."""
    for used_count, removed in ((1, side), (2, parent[vertex] - side), (0, side)):
        graph = {key: set(neighbors) for key, neighbors in parent.items()}
        for neighbor in removed:
            _remove_edge(graph, vertex, neighbor)
        if used_count == 1:  # a copy of `vertex` takes over `side`, and forced edges join the two
            _add_vertex(graph, [vertex, _add_vertex(graph, side)])
        yield graph


def _find_bottleneck(graph: Graph, sink: int) -> _Split | None:
    """Return a vertex with two groups of neighbors that are not close to each other except through it or `sink`."""
    for vertex, neighbors in graph.items():
        unforced = {neighbor for neighbor in neighbors if len(graph[neighbor]) > 2 and neighbor != sink}
        if len(unforced) < _MIN_BOTTLENECK_DEGREE:
            continue
        side = next(_iter_components(graph, unforced))
        others = unforced - side
        if vertex == sink and others:
            return vertex, side
        if len(side) > 1 and any(graph[other] & others for other in others):
            near_side = {second for first in side for second in graph[first]} - {vertex, sink}
            if all(near_side.isdisjoint(graph[other]) for other in others):
                return vertex, side
    return None


def _iter_components(graph: Graph, vertices: Collection[int]) -> Iterator[set[int]]:
    """Yield the connected components of the subgraph that `vertices` induce."""
    remaining = set(vertices)
    while remaining:
        queue = [remaining.pop()]
        for vertex in queue:
            neighbors = graph[vertex] & remaining
            remaining -= neighbors
            queue += neighbors
        yield set(queue)


def _has_impossible_cut(graph: Graph) -> bool:
    """Return whether `graph` is disconnected, or an odd number of forced edges are the only ones out of a subgraph."""
    if len(next(_iter_components(graph, graph))) < len(graph):
        return True
    components = _iter_components(graph, [vertex for vertex in graph if len(graph[vertex]) > 2])
    return any(sum(len(graph[vertex] - component) for vertex in component) % 2 for component in components)


def _evaluate_node(graph: Graph, round_count: int, budget: StepBudget) -> bool | _Split:
    """Return whether `graph` has a Hamiltonian cycle or, if that is undecided, an unforced edge to branch on."""
    if not _reduce_graph(graph) or _has_impossible_cut(graph):
        return False
    cover = CycleCover(graph, budget)
    is_complete = cover.complete_cover()
    if is_complete is None:
        vertex = next(vertex for vertex in graph if len(cover.selected[vertex]) < 2)
        return vertex, {min(graph[vertex].difference(cover.selected[vertex]))}
    if not is_complete:
        return False
    for round_number in range(1, min(round_count, len(graph)) + 1):
        cycles = cover.merge_cycles()
        if len(cycles) == 1:
            return True
        for cycle in reversed(cycles[:-1]):
            edges = cover.find_outgoing_edges(cycle)
            if len(edges) < 2:
                return False
            edge = cover.random.choice(edges)
            cover.insert_edge(*edge, max_vertices=_REPAIR_VERTICES_PER_ROUND * round_number)
    return edge[0], {edge[1]}


def _reduce_graph(graph: Graph) -> bool:
    """Remove unusable edges and contract chains of degree 2. Return False if no Hamiltonian cycle can exist.

    Both edges at a vertex of degree 2 are forced. Afterwards, a vertex of higher degree has at most one forced edge.
    """
    pending = [vertex for vertex, neighbors in graph.items() if len(neighbors) <= 2]
    while pending:
        vertex = pending.pop()
        if vertex not in graph or len(graph[vertex]) > 2:
            continue
        if len(graph[vertex]) < 2:
            return False
        if len(graph) == 3:
            continue
        left, right = graph[vertex]
        if right in graph[left]:  # this edge would close a cycle that omits other vertices
            _remove_edge(graph, left, right)
            pending += (left, right, vertex)
        elif len(graph[left]) == 2 or len(graph[right]) == 2:
            del graph[vertex]
            graph[left] ^= {vertex, right}
            graph[right] ^= {vertex, left}
            pending += (left, right)
        else:
            pending += _remove_surplus_edges(graph, left) + _remove_surplus_edges(graph, right)
    return True


def _remove_surplus_edges(graph: Graph, vertex: int) -> list[int]:
    """If `vertex` has two forced edges, remove its other edges. Return the vertices whose degree changed."""
    forced = [neighbor for neighbor in graph[vertex] if len(graph[neighbor]) == 2]
    if len(forced) < 2:
        return []
    surplus = list(graph[vertex].difference(forced[:2]))
    for neighbor in surplus:
        _remove_edge(graph, vertex, neighbor)
    return [vertex, *surplus]


def _add_vertex(graph: Graph, neighbors: Collection[int]) -> int:
    vertex = min(graph) - 1
    graph[vertex] = set(neighbors)
    for neighbor in neighbors:
        graph[neighbor].add(vertex)
    return vertex


def _remove_edge(graph: Graph, first: int, second: int) -> None:
    graph[first].remove(second)
    graph[second].remove(first)
