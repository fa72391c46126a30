"""Shortest paths and distance maps. This module validates every argument that it passes to a kernel.

The tile kernel is many times faster when the path has few detours, but supports only four moves and one goal. The cell
kernel handles eight moves, several goals, small mazes, and searches where the tile kernel raises `TooManyDetours`.
Both are breadth-first searches. Cell costs, move costs, corner rules and other move sets go to `weighted`.

Those kernels charge a move for the cell that it enters. With `cost_cell: source`, they search the transposed graph:
walking a path backwards with the opposite moves enters exactly the cells that the path leaves.
"""

from collections.abc import Iterable, Sequence
from operator import index
from typing import TYPE_CHECKING, Any, Literal

from grader.errors import GraderError
from grader.mazes.costs import unscale_cost
from grader.mazes.graph import MazeGraph
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze
from grader.mazes.move_sets import FOUR_WAY, MoveCost
from grader.mazes.rules import DEFAULT_ORDER, GoalRule
from grader.mazes.search import arguments, cell_kernel, tile_kernel
from grader.mazes.search.solution import Solution

if TYPE_CHECKING:
    from grader.mazes.search.weighted import CostMap, WeightedGrid

type MovesArgument = int | str | Iterable[Sequence[Any]]

IS_COMPILED = not str(cell_kernel.__file__).endswith(".py")

_MIN_CELLS_FOR_TILE_KERNEL = 1000


def solve(
    maze: Maze,
    start: Cell | None = None,
    goal: Cell | Iterable[Cell] | Literal["border"] | None = None,
    order: str = DEFAULT_ORDER,
    moves: MovesArgument = FOUR_WAY,
    *,
    costs: Any = None,
    diagonal_cost: MoveCost = 1,
    corner_cutting: str = "always",
) -> Solution | None:
    """Return a path of least total cost and its distance, or None if no goal is reachable.

    With four moves and no costs, it is the smallest shortest path.

    Args:
        maze: The maze to search.
        start: The (row, column) of the start. Defaults to the start marker, or else the top left cell.
        goal: A cell, a collection of cells, or "border" for all open border cells except the start. The path leads to
            the nearest goal. Defaults to the goal markers, or else the bottom right cell.
        order: A permutation of "DLRU" that breaks ties between shortest paths.
        moves: 4, 8, "knight", or a list of (row_offset, col_offset) or (row_offset, col_offset, cost).
        costs: The cost of entering each cell, as a grid or NumPy array of the maze's size.
        diagonal_cost: With 8 moves, the cost of a diagonal move: a number or "sqrt2".
        corner_cutting: When a diagonal move may pass walls: "always", "one_wall" or "never".

    Raises:
        GraderError: An argument is invalid.
    """
    maze = _validate_maze(maze, costs)
    start = maze.default_start if start is None else start
    is_border = isinstance(goal, str) and goal == "border"
    goal_rule, goals = (GoalRule.BORDER, ()) if is_border else (GoalRule.SEVERAL, _resolve_goals(maze, goal))
    rules = arguments.parse_rules(maze, str(order), moves, diagonal_cost, corner_cutting, goal_rule)
    return find_shortest_path(MazeGraph(maze, rules, start, goals))


def distances(
    maze: Maze,
    start: Cell | None = None,
    moves: MovesArgument = FOUR_WAY,
    *,
    costs: Any = None,
    diagonal_cost: MoveCost = 1,
    corner_cutting: str = "always",
) -> list[list[float]]:
    """Return each cell's distance from `start` as a list of rows, with -1 for walls and unreachable cells.

    The arguments are those of `solve`.

    Raises:
        GraderError: An argument is invalid.
    """
    maze = _validate_maze(maze, costs)
    rules = arguments.parse_rules(maze, DEFAULT_ORDER, moves, diagonal_cost, corner_cutting, GoalRule.ONE)
    return compute_distance_map(MazeGraph(maze, rules, maze.default_start if start is None else start, ()))


def find_shortest_path(graph: MazeGraph) -> Solution | None:
    """Return a path of least cost from the start to a goal, or None. `GoalRule.BORDER` replaces `graph.goals`."""
    maze, rules, move_set = graph.maze, graph.rules, graph.rules.move_set
    start = validate_cell(maze, graph.start, "start")
    source = start[0] * maze.cols + start[1]
    targets = None if rules.goals == GoalRule.BORDER else _select_open_cells(maze, graph.goals, "goal")
    if maze.cells[source] or targets == []:
        return None
    if maze.costs is None and move_set.is_plain:
        if (path := _run_bfs_kernel(maze, source, targets, move_set.codes)) is None:
            return None
        cost = len(path) + rules.count_start_cost
        return Solution(start, path, cost, cost)
    targets = targets or cell_kernel.list_open_border_cells(maze.cells, maze.rows, maze.cols, source)
    if not targets or (result := _find_weighted_path(graph, source, targets)) is None:
        return None
    cost = graph.start_cost + result[1]
    return Solution(start, result[0], cost, graph.convert_cost_to_distance(cost))


def compute_distance_map(graph: MazeGraph) -> list[list[float]]:
    """Return each cell's distance from the start as a list of rows, with -1 for walls and unreachable cells."""
    cols, start_cost, scale = graph.maze.cols, graph.start_cost, graph.scale
    cost_map: Any = compute_cost_map(graph, [graph.start])
    offsets = range(0, len(graph.maze.cells), cols)
    if isinstance(cost_map, memoryview) and not start_cost and scale == 1:
        return [cost_map[offset : offset + cols].tolist() for offset in offsets]  # type: ignore[misc]
    values = cost_map.tolist()
    if start_cost or scale != 1:
        values = [-1 if cost < 0 else unscale_cost(start_cost + cost, scale) for cost in values]
    return [values[offset : offset + cols] for offset in offsets]


def compute_cost_map(graph: MazeGraph, sources: Iterable[Cell], is_reversed: bool = False) -> memoryview[int] | CostMap:
    """Return the least cost from any of `sources` to each cell or, if `is_reversed`, from each cell to any of them.

    The map has row-major indexes, and -1 where there is no path. It excludes `graph.start_cost`.
    """
    maze, move_set = graph.maze, graph.rules.move_set
    source_indexes = _select_open_cells(maze, sources, "start")
    if maze.costs is not None or not move_set.is_plain:
        return _prepare_weighted_grid(graph).compute_cost_map(
            source_indexes, is_reversed != graph.rules.has_source_costs
        )
    cost_map = memoryview(bytearray(b"\xff") * (4 * len(maze.cells))).cast("i")
    cell_kernel.fill_distances(maze.cells, maze.rows, maze.cols, source_indexes, move_set.codes.encode(), cost_map)
    return cost_map


def count_legal_moves(graph: MazeGraph, path: str) -> int:
    """Return `graph.count_legal_moves(path)`, through the cell kernel if it supports the move set."""
    maze, move_set = graph.maze, graph.rules.move_set
    if not move_set.is_plain:
        return graph.count_legal_moves(path)
    allowed_count = len(path) - len(path.lstrip(move_set.codes))
    start_index = _flatten_cell(maze, validate_cell(maze, graph.start, "start"))
    return cell_kernel.count_open_moves(
        maze.cells, maze.rows, maze.cols, start_index, path[:allowed_count].encode(), allowed_count
    )


def find_border_goals(maze: Maze, start: Cell) -> tuple[Cell, ...]:
    """Return the open border cells other than `start`, in row-major order."""
    cells = cell_kernel.list_open_border_cells(maze.cells, maze.rows, maze.cols, _flatten_cell(maze, start))
    return tuple([divmod(cell, maze.cols) for cell in cells])


def validate_cell(maze: Maze, cell: Cell, name: str) -> Cell:
    """Return `cell` as two integers. Raise GraderError, referring to it as `name`, unless it is inside `maze`."""
    try:
        row, col = cell
        row, col = index(row), index(col)
    except TypeError, ValueError:
        raise GraderError(f"the {name} must be two integers, (row, column), got {cell!r:.40}") from None
    if not (0 <= row < maze.rows and 0 <= col < maze.cols):
        raise GraderError(
            f"the {name} [{row}, {col}] is outside the {maze.rows}x{maze.cols} maze; "
            f"write [row, column], from [0, 0] to [{maze.rows - 1}, {maze.cols - 1}]"
        )
    return row, col


def _validate_maze(maze: Maze, costs: Any) -> Maze:
    """Return the `maze` argument as a `Maze`, with the `costs` argument applied unless it is None."""
    if not isinstance(maze, Maze):
        maze = Maze(maze)
    elif type(maze.cells) is not bytes or min(maze.rows, maze.cols) < 1 or len(maze.cells) != maze.rows * maze.cols:
        raise GraderError("the maze's cells do not match its size")
    return maze if costs is None else maze.with_costs(arguments.parse_cell_costs(maze, costs))


def _resolve_goals(maze: Maze, goal: Any) -> tuple[Cell, ...]:
    """Return the `goal` argument of `solve` as unvalidated cells."""
    if goal is None:
        return maze.default_goals
    try:
        items = tuple(goal)
    except TypeError:
        items = None
    if items is None or isinstance(goal, str):
        raise GraderError(f'`goal` must be (row, column), a list of such cells, or "border", got {goal!r:.40}')
    is_single_cell = items and not hasattr(items[0], "__len__")
    return (items,) if is_single_cell else items


def _flatten_cell(maze: Maze, cell: Cell) -> int:
    return cell[0] * maze.cols + cell[1]


def _select_open_cells(maze: Maze, cells: Iterable[Cell], name: str) -> list[int]:
    """Return the indexes of the open `cells`. Raise GraderError, referring to it as `name`, for an invalid cell."""
    indexes = []
    for cell in cells:
        row, col = validate_cell(maze, cell, name)
        if not maze.cells[row * maze.cols + col]:
            indexes.append(row * maze.cols + col)
    return indexes


def _prepare_weighted_grid(graph: MazeGraph) -> WeightedGrid:
    from grader.mazes.search.weighted import prepare_grid  # unweighted runs do not load its kernels

    rules = graph.rules
    return prepare_grid(graph.maze, rules.move_set.opposite if rules.has_source_costs else rules.move_set)


def _find_weighted_path(graph: MazeGraph, source: int, targets: list[int]) -> tuple[str, int] | None:
    """Return an optimal path from `source` to the nearest of `targets` with its cost, or None."""
    grid, move_set = _prepare_weighted_grid(graph), graph.rules.move_set
    if not graph.rules.has_source_costs:
        return grid.find_path(source, targets)
    target = targets[0]
    if len(targets) > 1:
        cost_map = grid.compute_cost_map([source], True)
        target = min(targets, key=lambda cell: (cost_map[cell] < 0, cost_map[cell]))
    if (result := grid.find_path(target, [source])) is None:
        return None
    return result[0][::-1].translate(str.maketrans(move_set.opposite.codes, move_set.codes)), result[1]


def _run_bfs_kernel(maze: Maze, start_index: int, targets: list[int] | None, codes: str) -> str | None:
    """Return the path to the nearest of the open cells `targets`, or to the border if `targets` is None."""
    if len(maze.cells) >= _MIN_CELLS_FOR_TILE_KERNEL and targets and len(targets) == 1 and len(codes) == FOUR_WAY:
        tiles = maze.get_packed_tiles(tile_kernel.pack_tiles)
        try:
            return tile_kernel.find_shortest_path(
                tiles, maze.cols, start_index, targets[0], codes, _compute_max_detours(maze)
            )
        except tile_kernel.TooManyDetours:
            pass
    return cell_kernel.find_shortest_path(maze.cells, maze.rows, maze.cols, start_index, targets, codes.encode())


def _compute_max_detours(maze: Maze) -> int:
    """Return a limit that suffices for random and braided mazes, and wastes little time on a winding maze."""
    return (maze.rows + maze.cols) // 4
