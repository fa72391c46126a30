# CSES, Labyrinth
paths: any
protocol:
  input: |
    {rows} {cols}
    {maze}
  output: |
    YES
    {distance}
    {path}
  unreachable: "NO"
  symbols: {open: ".", wall: "#", start: A, goal: B}
  promises: {rows: 1..1000, cols: 1..1000}
