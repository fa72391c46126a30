# AcWing 844
protocol:
  input: |
    {rows} {cols}
    {maze}
  output: "{distance}"
  separator: " "
  promises: {rows: 1..100, cols: 1..100}
