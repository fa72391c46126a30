maze: |
  2 2
  4 5
  7 8
expected: {distance: 15}
