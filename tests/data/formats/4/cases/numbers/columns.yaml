maze: |
  2 2,
  4 5,
  7 1,
expected: {distance: 8}
