"""Programs for several problems that are correct except for one named bug, and helpers that judge them."""

from helpers.workspace import EXAMPLE_CONTEST

WRONG_SUBMISSIONS = sorted(
    [*EXAMPLE_CONTEST.glob("submissions/wrong_answer/*"), *EXAMPLE_CONTEST.glob("submissions/run_time_error/*")]
)
SEED = 2**100 + 7

SEARCH_SOURCE = """
import sys
from collections import deque

STRAIGHT = {"D": (1, 0), "L": (0, -1), "R": (0, 1), "U": (-1, 0)}
DIAGONAL = {"1": (1, -1), "3": (1, 1), "7": (-1, -1), "9": (-1, 1)}


def search(is_open, start, goals, moves=STRAIGHT):
    "Return the (cell, move) pairs from the start, or None, and the visited cells."
    is_in_bounds = lambda cell: 0 <= cell[0] < len(is_open) and 0 <= cell[1] < len(is_open[0])
    if BUG == "reverse_order":
        moves = dict(reversed(moves.items()))
    if BUG == "never_up":
        moves = {letter: step for letter, step in moves.items() if letter != "U"}
    if BUG == "four_directions":
        moves = STRAIGHT
    if BUG == "one_diagonal_missing":
        moves = {letter: step for letter, step in moves.items() if letter != "9"}
    if BUG == "two_diagonals_missing":
        moves = {letter: step for letter, step in moves.items() if letter not in "19"}
    if not is_open[start[0]][start[1]] and BUG != "blocked_start":
        return None, []
    parents, dequeued, queue = {start: None}, set(), deque([start])
    while queue:
        cell = queue.pop() if BUG == "stack" else queue.popleft()
        if cell in goals:
            return reconstruct_path(parents, cell), parents
        if BUG == "overwritten_parent" and cell in dequeued:
            continue
        dequeued.add(cell)
        for letter, (row_delta, col_delta) in moves.items():
            neighbor = cell[0] + row_delta, cell[1] + col_delta
            marked = dequeued if BUG in ("late_marking", "overwritten_parent") else parents
            if is_in_bounds(neighbor) and is_open[neighbor[0]][neighbor[1]] and neighbor not in marked:
                if neighbor not in parents or BUG == "overwritten_parent":
                    parents[neighbor] = cell, letter
                queue.append(neighbor)
    while BUG == "infinite_loop_if_unreachable":
        pass
    return None, parents


def reconstruct_path(parents, cell):
    if BUG == "recursive":
        return [(cell, "")] if parents[cell] is None else reconstruct_path(parents, parents[cell][0]) + [(cell, parents[cell][1])]
    steps = []
    while parents[cell]:
        steps.append((cell, parents[cell][1]))
        row, col = parents[cell][0]
        if BUG == "stale_index" and parents[row, cell[1]] if (row, cell[1]) in parents else False:
            col = parents[row, cell[1]][0][1]
        cell = row, col
    return [(cell, ""), *reversed(steps)]
"""

MAIN_SOURCE_BY_PROBLEM = {
    "default": """
rows, cols = map(int, input("Size: " if BUG == "prompts" else "").split())
start_row, start_col, goal_row, goal_col = map(int, input().split())
steps, _ = search([[symbol == "0" for symbol in input()] for _ in range(rows)], (start_row, start_col), {(goal_row, goal_col)})
if BUG == "debug_prints":
    print("queue is empty after", rows * cols, "cells")
print(f"{len(steps) - 1}\\n{''.join(letter for _, letter in steps)}" if steps else -1)
if BUG == "final_input":
    input("Press Enter to exit")
sys.exit(1 if BUG == "exit_code" else 0)
""",
    "atcoder": """
tokens = sys.stdin.read().split()
start_row, start_col, goal_row, goal_col = (int(token) - 1 for token in tokens[2:6])
start = (start_col, start_row) if BUG in ("swapped_start", "swapped_endpoints") else (start_row, start_col)
goal = (goal_col, goal_row) if BUG == "swapped_endpoints" else (goal_row, goal_col)
steps, _ = search([[symbol == "." for symbol in line] for line in tokens[6:]], start, {goal})
print(len(steps) - 1)
""",
    "lanqiao-2019": """
steps, _ = search([[symbol == "0" for symbol in line] for line in sys.stdin.read().split()], (0, 0), {(29, 49)})
print("".join(letter for _, letter in steps))
""",
    "compass": """
lines = sys.stdin.read().split()
steps, _ = search([[symbol == "0" for symbol in line] for line in lines], (0, 0), {(len(lines) - 1, len(lines[0]) - 1)})
print(*({"D": "south", "L": "west", "R": "east", "U": "north"}[letter] for _, letter in steps[1:]), file=open("way.txt", "w"))
""",
    "dante": """
grid = [list(line) for line in open(sys.argv[1]).read().split()]
steps, visited = search([[symbol == "*" for symbol in line] for line in grid], (0, 0), {(len(grid) - 1, len(grid[0]) - 1)})
for row, col in visited if BUG == "paints_visited" else (cell for cell, _ in steps or ()):
    grid[row][col] = "o"
print("\\n".join(map("".join, grid)) if steps else "no solution found")
""",
    "worded": """
lines = sys.stdin.read().split()
steps, _ = search([[symbol == "0" for symbol in line] for line in lines], (0, 0), {(len(lines) - 1, len(lines[0]) - 1)})
if steps and BUG != "no_header":
    print(len(lines), len(lines[0]))
print(f"Solution in {len(steps)} steps." if steps else "No Solution" if BUG == "wording" else "No solution.")
""",
    "several": """
lines = sys.stdin.read().split()
find_cells = lambda marker: [(row, col) for row, line in enumerate(lines) for col, symbol in enumerate(line) if symbol == marker]
goals = {"first_goal": find_cells("E")[:1], "last_goal": find_cells("E")[-1:]}.get(BUG, find_cells("E"))
steps, _ = search([[symbol != "#" for symbol in line] for line in lines], find_cells("S")[0], set(goals))
print(len(steps) - 1 if steps else -1)
""",
    "leetcode-1091": """
class Solution:
    def shortestPathBinaryMatrix(self, grid):
        last = len(grid) - 1
        steps, _ = search([[not cell for cell in row] for row in grid], (0, 0), {(last, last)}, STRAIGHT | DIAGONAL)
        if not steps or (BUG == "one_cell" and not last):
            return -1
        return len(steps) - 1 if BUG == "counts_moves" else len(steps)
""",
    "leetcode-1926": """
class Solution:
    def nearestExit(self, maze, entrance):
        rows, cols, start = len(maze), len(maze[0]), tuple(entrance)
        exits = {(row, col) for row in range(rows) for col in range(cols) if row in (0, rows - 1) or col in (0, cols - 1)}
        if BUG != "entrance_as_exit":
            exits.discard(start)
        steps, _ = search([[cell == "." for cell in row] for row in maze], start, exits)
        return len(steps) - 1 if steps else -1
""",
}

SUITES = {
    "worded": """
        protocol: {input: "{maze}", output: "{rows} {cols}\\nSolution in {cells} steps.", unreachable: No solution.}
    """,
    "compass": """
        protocol:
          input: "{maze}"
          output: "{path}"
          output_file: way.txt
          letters: {D: south, L: west, R: east, U: north}
    """,
    "several": """
        goals: several
        protocol: {input: "{maze}", output: "{distance}", unreachable: "-1", symbols: {open: ".", wall: "#", start: S, goal: E}}
    """,
}


def make_program(problem, bug=""):
    return f"BUG = {bug!r}\n{SEARCH_SOURCE}{MAIN_SOURCE_BY_PROBLEM[problem]}"


def generate_cases(workspace, problem, *options, settings="", seed=SEED):
    """Generate the suite for `problem` in the directory `cases`."""
    suite_file = workspace.write("problem.yaml", SUITES.get(problem, f"protocol: {problem}"))
    suite_file.write_text(f"{suite_file.read_text().rstrip()}\n{settings}")
    workspace.run("generate", "cases", "--protocol", suite_file, "--seed", seed, *options, status=0)


def judge_bugs(workspace, problem, bugs, *options):
    """Judge one program per bug and one named `correct`, and return their report entries and scores by name."""
    for bug in ("correct", *bugs):
        workspace.write(f"all/{bug}.py", make_program(problem, bug))
    workspace.run("judge", "all", *options)
    entrants = workspace.read_report()["entrants"]
    return {name.removesuffix(".py"): entrants[name] | score for name, score in workspace.read_scores().items()}
