# AtCoder, ABC007 C
protocol:
  input: |
    {rows} {cols}
    {start_row} {start_col}
    {goal_row} {goal_col}
    {maze}
  output: "{distance}"
  symbols: {open: ".", wall: "#"}
  base: 1
  promises: {rows: 1..50, cols: 1..50, border: true, distinct_ends: true}
