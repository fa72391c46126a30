description: Three shortest paths; down comes first.
maze: |
  000
  000
expected:
  distance: 3
  path: DRR
