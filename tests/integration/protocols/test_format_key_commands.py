"""The protocol keys for coordinates and literal text, through the commands that write and read a suite."""

import pytest

SEARCH_SOURCE = """
from collections import deque

def search(grid, start, goal):
    links, queue = {start: (start, None)}, deque([start])
    while queue:
        row, col = cell = queue.popleft()
        for neighbor in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
            is_inside = 0 <= neighbor[0] < len(grid) and 0 <= neighbor[1] < len(grid[0])
            if is_inside and grid[neighbor[0]][neighbor[1]] != "1" and neighbor not in links:
                links[neighbor] = neighbor, links[cell]
                queue.append(neighbor)
    route, link = [], links.get(goal)
    while link:
        cell, link = link
        route.append(cell)
    return route[::-1]
"""
ROUTE_PROTOCOL = """
paths: any
protocol:
  extends: default
  output: "Nodes {ignored} route {route}"
  unreachable: No route
  coordinates: [col, row]
  origin: bottom_left
  ignore_case: true
  promises: {rows: 1..12, cols: 1..12}
"""
ROUTE_PROGRAM = """
rows, cols = map(int, input().split())
start_row, start_col, goal_row, goal_col = map(int, input().split())
route = search([input() for _ in range(rows)], (rows - 1 - start_row, start_col), (rows - 1 - goal_row, goal_col))
print("NODES 7 ROUTE " + " ".join(f"{col},{OUTPUT_ROW}" for row, col in route) if route else "no route")
"""
REACHABILITY_PROTOCOL = """
protocol:
  extends: lanqiao
  output: "YES"
  unreachable: "NO"
  symbols: {start: X, goal: X}
  promises: {rows: 1..12, cols: 1..12}
"""
REACHABILITY_PROGRAM = """
rows, cols = map(int, input().split())
grid = [input() for _ in range(rows)]
endpoints = [(row, col) for row in range(rows) for col in range(cols) if grid[row][col] == "X"]
print("YES" if search(grid, *endpoints) else "NO")
"""


def generate_suite(workspace, protocol):
    workspace.write("protocol.yaml", protocol)
    workspace.run("generate", "cases", "--protocol", "protocol.yaml", status=0)


@pytest.mark.parametrize(
    ("protocol", "program", "sentences"),
    [
        (
            ROUTE_PROTOCOL,
            ROUTE_PROGRAM.replace("OUTPUT_ROW", "rows - 1 - row"),
            ["from the bottom", "its column and then its row", "upper or lower case", "not judged"],
        ),
        (REACHABILITY_PROTOCOL, REACHABILITY_PROGRAM, ["Decide whether there is a path", "reading order"]),
    ],
    ids=["route", "reachability"],
)
def test_correct_program_passes_generated_suite_after_export_and_import(workspace, protocol, program, sentences):
    generate_suite(workspace, protocol)
    workspace.run("audit", "cases", status=0)
    workspace.run("handout", "cases", "handout", status=0)
    statement = workspace.read("handout/README.md")
    assert [sentence for sentence in sentences if sentence not in statement] == []
    workspace.run("export", "cases", "pairs", status=0)
    workspace.run("import", "pairs", "imported", status=0)
    workspace.write("submissions/correct.py", SEARCH_SOURCE + program)
    workspace.run("judge", "submissions", "--cases", "imported", status=0)


def test_route_with_rows_from_top_gets_hint(workspace):
    generate_suite(workspace, ROUTE_PROTOCOL)
    workspace.write("submissions/top.py", SEARCH_SOURCE + ROUTE_PROGRAM.replace("OUTPUT_ROW", "row"))
    assert "number the rows from the top" in workspace.run("judge", "submissions", status=1).stdout


def test_function_that_returns_reachability_passes_generated_suite(workspace):
    function = "{name: can_reach, arguments: [maze, start, goal], cells: strings, returns: reachable}"
    generate_suite(workspace, f"protocol: {{function: {function}, promises: {{rows: 1..12, cols: 1..12}}}}")
    source = "def can_reach(maze, start, goal):\n    return bool(search(maze, tuple(start), tuple(goal)))\n"
    workspace.write("submissions/correct.py", SEARCH_SOURCE + source)
    workspace.run("judge", "submissions", status=0)
    workspace.run("handout", "cases", "handout", status=0)
    assert "boolean can_reach(" in workspace.read("handout/README.md")


def test_constant_yes_fails_many_generated_cases_without_false_hint(workspace):
    generate_suite(workspace, 'protocol: {extends: default, output: "YES", promises: {rows: 1..12, cols: 1..12}}')
    workspace.write("submissions/yes.py", 'print("YES")')
    output = workspace.run("judge", "submissions", status=1).stdout
    verdicts = [verdict for case, verdict in workspace.read_verdicts().items() if case.startswith(("random", "large"))]
    assert verdicts.count("WA") >= len(verdicts) // 3
    assert "You seem to read" not in output
