cost_cell: source
points: 60
