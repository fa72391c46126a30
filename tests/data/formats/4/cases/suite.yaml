name: Format 4
costs: numbers
protocol:
  input: "{rows} {cols}\n{maze}"
  output: "{distance}"
  separator: " "
