description: Cells that only touch at a corner are not neighbors.
maze: |
  .#
  #.
expected:
  distance: unreachable
