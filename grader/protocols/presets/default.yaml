protocol:
  input: |
    {rows} {cols}
    {start_row} {start_col} {goal_row} {goal_col}
    {maze}
  output: |
    {distance}
    {path}
  unreachable: "-1"
