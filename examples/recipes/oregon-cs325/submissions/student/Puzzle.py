from collections import deque


def solve_puzzle(board, source, destination):
    """Return the cells of a shortest path, or None if there is no path."""
    parents = {source: None}
    queue = deque([source])
    while queue and destination not in parents:
        row, col = queue.popleft()
        for cell in (row, col - 1), (row, col + 1), (row - 1, col), (row + 1, col):
            is_inside = 0 <= cell[0] < len(board) and 0 <= cell[1] < len(board[0])
            if is_inside and board[cell[0]][cell[1]] == "-" and cell not in parents:
                parents[cell] = row, col
                queue.append(cell)
    if destination not in parents:
        return None
    route = [destination]
    while route[-1] != source:
        route.append(parents[route[-1]])
    return route[::-1]


print(solve_puzzle([["-", "-"], ["#", "-"]], (0, 0), (1, 1)))
