"""Path reconstruction updates `i` first, and then uses the new `i` to look up `j`."""

from collections import deque

MOVES = [("D", 1, 0), ("L", 0, -1), ("R", 0, 1), ("U", -1, 0)]

rows, cols = map(int, input().split())
start_row, start_col, i, j = map(int, input().split())
maze = [input() for _ in range(rows)]

parents = [[None] * cols for _ in range(rows)]
parents[start_row][start_col] = (start_row, start_col, "")
queue = deque([(start_row, start_col)])
while queue:
    row, col = queue.popleft()
    for letter, row_offset, col_offset in MOVES:
        r, c = row + row_offset, col + col_offset
        if 0 <= r < rows and 0 <= c < cols and maze[r][c] == "0" and not parents[r][c]:
            parents[r][c] = (row, col, letter)
            queue.append((r, c))

if not parents[i][j]:
    print(-1)
else:
    path = []
    while (i, j) != (start_row, start_col) and len(path) < rows * cols:
        path.append(parents[i][j][2])
        i = parents[i][j][0]
        j = parents[i][j][1]
    print(len(path))
    print("".join(reversed(path)))
