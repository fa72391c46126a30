from collections import deque

STEPS = {"L": (0, -1), "R": (0, 1), "U": (-1, 0), "D": (1, 0)}


def solve_puzzle(board, source, destination):
    queue, visited = deque([([source], "")]), {source}
    while queue:
        cells, moves = queue.popleft()
        if cells[-1] == destination:
            return cells, moves
        for letter, (row_offset, col_offset) in STEPS.items():
            row, col = cell = cells[-1][0] + row_offset, cells[-1][1] + col_offset
            if 0 <= row < len(board) and 0 <= col < len(board[0]) and board[row][col] == "-" and cell not in visited:
                visited.add(cell)
                queue.append(([*cells, cell], moves + letter))
    return None
