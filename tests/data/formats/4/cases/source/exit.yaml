maze: |
  5 1 9
  2 7 3
expected: {distance: 13}
