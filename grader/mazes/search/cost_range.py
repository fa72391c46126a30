# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Vectorized scans of a maze's arrays. Compiled, they check no bounds: only `weighted` may call them."""

from __future__ import annotations


def is_binary(cells: bytes, cell_count: int) -> bool:
    """Return whether each of the first `cell_count` bytes of `cells` is 0 or 1."""
    bits = 0
    for cell in range(cell_count):
        bits |= cells[cell]
    return bits < 2


def _scan_costs(cells: bytes, costs: memoryview[int]) -> tuple[int, int]:
    max_cost = 0
    for cell in range(len(costs)):
        max_cost = max(max_cost, costs[cell])
    min_cost = max_cost
    for cell in range(len(costs)):
        cost = costs[cell] | max_cost * cells[cell]  # a wall must not lower the minimum
        min_cost = min(min_cost, cost)
    return min_cost, max_cost


def compute_cost_range(cells: bytes, costs: memoryview[int]) -> tuple[int, int]:
    """Return the minimum cost of the open cells, and the maximum cost of all cells."""
    # Each branch calls the compiled version of `_scan_costs` for one item type.
    if costs.itemsize == 1:
        costs_8 = costs
        return _scan_costs(cells, costs_8)
    if costs.itemsize == 4:
        costs_32 = costs
        return _scan_costs(cells, costs_32)
    costs_64 = costs
    return _scan_costs(cells, costs_64)
