"""Calls solve_puzzle, which returns the cells, or for extra credit the cells and the moves."""

import sys
from itertools import pairwise

from Puzzle import solve_puzzle

LETTERS = {(1, 0): "D", (0, -1): "L", (0, 1): "R", (-1, 0): "U"}

row, col, goal_row, goal_col = map(int, input().split())
result = solve_puzzle([list(line) for line in sys.stdin.read().split()], (row, col), (goal_row, goal_col))
if result and isinstance(result[-1], str):
    result, moves = result
    offsets = [(target[0] - origin[0], target[1] - origin[1]) for origin, target in pairwise(result)]
    if list(moves) != [LETTERS.get(offset) for offset in offsets]:
        sys.exit("the moves do not lead through the cells")
print("No path" if result is None else f"Cells: {result}")
