maze: |
  S.#..
  ..#.G
expected:
  distance: unreachable
