costs: {f: 3, g: 1, G: 2, h: 4, m: 7, r: 5}
cost_cell: source
entry: dijkstras.cpp
protocol:
  input: "6\nf 3\ng 1\nG 2\nh 4\nm 7\nr 5\n{rows} {cols}\n{maze}\n{start_row} {start_col}\n{goal_row} {goal_col}"
  output: "{distance}\n{route}"
  separator: " "
  promises: {rows: 2..1000, cols: 2..1000, walls: false, distinct_ends: true}
