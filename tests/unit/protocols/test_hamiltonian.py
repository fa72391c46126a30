from itertools import combinations
from random import Random

import pytest

from grader.errors import UndecidedError
from grader.protocols.text.hamiltonian import has_hamiltonian_path
from grader.protocols.text.step_budget import StepBudget


def create_graph(vertex_count, edges):
    graph = {vertex: set() for vertex in range(vertex_count)}
    for first, second in edges:
        graph[first].add(second)
        graph[second].add(first)
    return graph


def find_path_ends(graph, start):
    """Return the last vertex of every Hamiltonian path from `start`, by dynamic programming over vertex sets."""
    states = {(start, 1 << start)}
    for _ in range(len(graph) - 1):
        states = {
            (neighbor, visited | 1 << neighbor)
            for vertex, visited in states
            for neighbor in graph[vertex]
            if not visited >> neighbor & 1
        }
    return {vertex for vertex, _ in states}


def test_has_hamiltonian_path_matches_brute_force_on_random_graphs():
    random = Random(0)
    results = []
    for _ in range(2000):
        vertex_count = random.randint(2, 11)
        edges = [edge for edge in combinations(range(vertex_count), 2) if random.random() < 3.8 / vertex_count]
        graph = create_graph(vertex_count, edges)
        ends = random.sample(range(vertex_count), random.randint(1, 2))
        expected = not find_path_ends(graph, 0).isdisjoint(ends)
        assert has_hamiltonian_path(graph, 0, ends, StepBudget(10**6, "limit")) == expected, (edges, ends)
        results.append(expected)
    assert 400 < sum(results) < 1600


def create_petersen_graph():
    """It has a cycle cover but no Hamiltonian cycle, so only branching refutes a path between adjacent vertices."""
    edges = [(index, (index + 1) % 5) for index in range(5)] + [(index, index + 5) for index in range(5)]
    return create_graph(10, edges + [(index + 5, (index + 2) % 5 + 5) for index in range(5)])


@pytest.mark.parametrize(("end", "expected"), [(1, False), (2, True)])
def test_has_hamiltonian_path_decides_petersen_graph(end, expected):
    assert has_hamiltonian_path(create_petersen_graph(), 0, [end], StepBudget(10**6, "limit")) == expected


def test_has_hamiltonian_path_raises_when_budget_is_exhausted():
    with pytest.raises(UndecidedError, match="limit"):
        has_hamiltonian_path(create_petersen_graph(), 0, [1], StepBudget(50, "limit"))


def test_has_hamiltonian_path_matches_brute_force_on_cliques_joined_by_bottlenecks():
    random = Random(1)
    cliques = [range(3), range(3, 6), range(6, 9)]
    results = set()
    for _ in range(150):
        edges = [edge for clique in cliques for edge in combinations(clique, 2)]
        for bottleneck in (9, 10, 11):
            edges += [(bottleneck, vertex) for clique in random.sample(cliques, 2) for vertex in clique]
        graph = create_graph(12, edges)
        start, *ends = random.sample(range(12), random.choice([2, 2, 6]))
        expected = not find_path_ends(graph, start).isdisjoint(ends)
        assert has_hamiltonian_path(graph, start, ends, StepBudget(10**6, "limit")) == expected, (edges, start, ends)
        results.add(expected)
    assert results == {False, True}
