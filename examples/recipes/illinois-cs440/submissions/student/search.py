def bfs(maze):
    """Return the cells of a shortest path to the objective."""
    start = maze.getStart()
    parents = {start: None}
    queue = [start]
    for cell in queue:
        if maze.isObjective(*cell):
            break
        for neighbor in maze.getNeighbors(*cell):
            if neighbor not in parents:
                parents[neighbor] = cell
                queue.append(neighbor)
    print("explored", len(parents), "states, and stopped at", cell)
    route = []
    while cell:
        route.append(cell)
        cell = parents[cell]
    return route[::-1]
