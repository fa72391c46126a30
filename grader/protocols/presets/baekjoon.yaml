# Baekjoon 2178
protocol:
  input: |
    {rows} {cols}
    {maze}
  output: "{cells}"
  symbols: {open: "1", wall: "0"}
  promises: {rows: 2..100, cols: 2..100}
