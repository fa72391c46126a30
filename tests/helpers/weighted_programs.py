"""Programs for problems with costs or other moves that are correct except for one named bug."""

from textwrap import dedent

import yaml

_PROTOCOL = """
protocol:
  input: "{rows} {cols}\\n{start_row} {start_col} {goal_row} {goal_col}\\n{maze}"
  output: "{distance}"
  unreachable: "-1"
  separator: " "
  symbols: {open: ".", wall: "#"}
"""
_SEVERAL_GOALS_PROTOCOL = """
protocol:
  input: "{rows} {cols}\\n{maze}"
  output: "{distance}"
  unreachable: "-1"
  separator: " "
  symbols: {open: ".", wall: "#", start: S, goal: G}
"""
_CORNER_PROTOCOL = """
protocol:
  input: "{rows} {cols}\\n{maze}"
  output: "{distance}"
  separator: " "
  promises: {costs: 0..9, walls: false}
"""
_ROUTE_PROTOCOL = _PROTOCOL.replace("{distance}", "{route}")
_OCTILE_RULES = "moves: 8\ndiagonal_cost: sqrt2\ncorner_cutting: never\n"

WEIGHTED_SUITES = {
    "terrain": 'costs: {".": 1, "~": 5}' + _PROTOCOL,
    "terrain-route": 'costs: {".": 1, "=": 0.5, "~": 3}' + _ROUTE_PROTOCOL,
    "numbers": "costs: numbers\ncount_start_cost: true" + _PROTOCOL.replace('open: ".", ', ""),
    "digits": "costs: numbers\ncount_start_cost: true" + _CORNER_PROTOCOL,
    "large": "costs: numbers" + _CORNER_PROTOCOL.replace("0..9", "1..1000000000"),
    "leaving": 'costs: {".": 1, "=": 2, "~": 5}\ncost_cell: source' + _PROTOCOL,
    "octile": _OCTILE_RULES + _PROTOCOL,
    "octile-route": _OCTILE_RULES + "waypoints: true" + _ROUTE_PROTOCOL,
    "one-wall": 'moves: 8\ndiagonal_cost: 1.5\ncorner_cutting: one_wall\ncosts: {".": 1, "~": 4}' + _PROTOCOL,
    "knight": "moves: knight" + _PROTOCOL,
    "one-way": "moves: [[-1, 0], [0, -1, 2], [-2, -1, 3]]" + _PROTOCOL,
    "several": 'goals: several\ncosts: {".": 1, "~": 5}' + _SEVERAL_GOALS_PROTOCOL,
}

_SOURCE = """
    import heapq, itertools, sys

    tokens = sys.stdin.read().split()
    rows, cols = map(int, tokens[:2])
    grid = dict(zip(itertools.product(range(rows), range(cols)), tokens[-rows * cols:]))
    if "goals" in RULES:
        start, *goals = [cell for marker in "SG" for cell in grid if grid[cell] == marker]
    elif "start_row" not in RULES["protocol"]["input"]:
        start, goals = (0, 0), [(rows - 1, cols - 1)]
    else:
        start, goals = tuple(map(int, tokens[2:4])), [tuple(map(int, tokens[4:6]))]
    symbol_costs = RULES.get("costs", {})
    costs = {
        cell: int(symbol) if symbol_costs == "numbers" else symbol_costs.get(symbol, 1)
        for cell, symbol in grid.items() if symbol != "#"
    }
    diagonal_cost = 2 ** 0.5 if RULES.get("diagonal_cost") == "sqrt2" else RULES.get("diagonal_cost", 1)
    diagonal_cost = {"diagonal_costs_one": 1, "diagonal_rounded_up": 2}.get(BUG, diagonal_cost)
    moves = RULES.get("moves", 4)
    offsets = list(itertools.product(range(-2, 3), repeat=2))
    if moves == "knight":
        moves = [(row, col, 1) for row, col in offsets if abs(row * col) == 2]
    elif moves in (4, 8):
        diagonals = [(row, col, diagonal_cost) for row, col in offsets if abs(row * col) == 1]
        moves = [(0, 1, 1), (1, 0, 1), (0, -1, 1), (-1, 0, 1)] + (diagonals if moves == 8 else [])
    moves = [(*move, 1)[:3] for move in moves]
    if BUG == "down_and_right":
        moves = [move for move in moves if min(move[:2]) >= 0]
    if BUG == "last_move_missing":
        moves.pop()
    max_walls = {"never": 0, "one_wall": 1}.get(RULES.get("corner_cutting"), 2)
    max_walls = {"cuts_corners": 2, "cuts_single_corners": 1, "avoids_corners": 0}.get(BUG, max_walls)


    def get_priority(cell, cost, move_count):
        row_offset, col_offset = abs(cell[0] - goals[0][0]), abs(cell[1] - goals[0][1])
        heuristic = {"manhattan": row_offset + col_offset, "squared": row_offset ** 2 + col_offset ** 2}.get(BUG, 0)
        return move_count if BUG in ("bfs", "bfs_sum") else cost + heuristic


    def search():
        counts_start = RULES.get("count_start_cost", False) != (BUG == "start_cost")
        best_costs, parents, closed = {start: costs[start] * counts_start}, {start: None}, set()
        pays_for_source = ("cost_cell" in RULES) != (BUG == "other_cost_cell")
        queue = [(0, start, 0)]
        while queue:
            _, cell, move_count = heapq.heappop(queue)
            if cell in goals:
                return move_count if BUG == "bfs" else best_costs[cell], cell, parents
            if cell in closed:
                continue
            closed.add(cell)
            for row_offset, col_offset, move_cost in moves:
                target = cell[0] + row_offset, cell[1] + col_offset
                sides = (cell[0], target[1]), (target[0], cell[1])
                if target not in costs or target in closed or sum(side not in costs for side in sides) > max_walls:
                    continue
                cost = best_costs[cell] + move_cost * costs[cell if pays_for_source else target]
                if target not in best_costs or (cost < best_costs[target] and BUG not in ("bfs", "bfs_sum", "never_updates")):
                    best_costs[target], parents[target] = cost, cell
                    if BUG == "stops_when_enqueued" and target in goals:
                        return cost, target, parents
                    heapq.heappush(queue, (get_priority(target, cost, move_count + 1), target, move_count + 1))
        print(-1)
        sys.exit()


    distance, cell, parents = search()
    distance += costs[cell] * (BUG == "goal_cost")
    distance = (distance + 2**31) % 2**32 - 2**31 if BUG == "int32" else distance
    route = []
    while cell:
        route.append("%d %d" % cell)
        cell = parents[cell]
    print("\\n".join(reversed(route)) if "route" in RULES["protocol"]["output"] else distance)
"""


def make_weighted_program(suite_name, bug=""):
    return f"BUG = {bug!r}\nRULES = {yaml.safe_load(WEIGHTED_SUITES[suite_name])!r}\n{dedent(_SOURCE)}"
