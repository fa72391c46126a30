"""The example solver under test: a breadth-first search."""

from collections import deque

MOVE_OFFSETS = ((1, 0), (0, -1), (0, 1), (-1, 0))  # down, left, right, up


def shortest_path(grid, start, goal):
    """Return the cells of a shortest path from `start` to `goal`, or None if there is no path."""
    rows, cols = len(grid), len(grid[0])
    parents = {start: None}
    queue = deque([] if grid[start[0]][start[1]] else [start])
    while queue:
        row, col = cell = queue.popleft()
        if cell == goal:
            return _reconstruct_path(parents, goal)
        for row_offset, col_offset in MOVE_OFFSETS:
            next_row, next_col = neighbor = row + row_offset, col + col_offset
            is_open = 0 <= next_row < rows and 0 <= next_col < cols and not grid[next_row][next_col]
            if is_open and neighbor not in parents:
                parents[neighbor] = cell
                queue.append(neighbor)
    return None


def _reconstruct_path(parents, cell):
    path = []
    while cell is not None:
        path.append(cell)
        cell = parents[cell]
    return path[::-1]
