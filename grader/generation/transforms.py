"""Geometric transformations of a case. The start, the goals and the costs move with their cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from random import Random

from grader.cases.model import Case
from grader.mazes.costs import CellCosts
from grader.mazes.grid import Cell, Grid
from grader.mazes.maze import Maze
from grader.mazes.move_sets import MoveSet
from grader.mazes.parsing.legend import OPEN, WALL


def replace_cells(maze: Maze, cells: Iterable[Cell], value: int) -> Maze:
    """Return a copy of `maze` with each of `cells` set to `value`, which is OPEN or WALL. An opened wall costs 1."""
    new_cells = bytearray(maze.cells)
    changed_cells = [(row, col) for row, col in cells if new_cells[row * maze.cols + col] != value]
    for row, col in changed_cells:
        new_cells[row * maze.cols + col] = value
    new_maze = Maze.from_grid(Grid(bytes(new_cells), maze.rows, maze.cols, costs=maze.costs))
    return replace_costs(new_maze, changed_cells, maze.costs.scale if maze.costs and value == OPEN else 0)


def replace_costs(maze: Maze, cells: Iterable[Cell], scaled_cost: int) -> Maze:
    """Return a copy of `maze` in which each of `cells` has `scaled_cost`. A maze without costs is unchanged."""
    if maze.costs is None or not (indexes := [row * maze.cols + col for row, col in cells]):
        return maze
    values = list(maze.costs.values)
    for index in indexes:
        values[index] = scaled_cost
    return maze.with_costs(CellCosts.from_values(values, maze.costs.scale))


def select_rows_and_columns(case: Case, rows: Sequence[int], cols: Sequence[int]) -> Case:
    """Return the case that consists of the indexes `rows` and `cols` of `case`, in the given order.

    An endpoint whose row or column is omitted moves to the nearest selected one. An open endpoint stays open.
    """
    maze = case.maze

    def select_values(values: Sequence[int], wall_value: int) -> Iterator[Sequence[int]]:
        return (_select_columns(values[row * maze.cols : (row + 1) * maze.cols], cols) for row in rows)

    new_cell_by_endpoint = {
        endpoint: (_find_nearest_index(rows, endpoint[0]), _find_nearest_index(cols, endpoint[1]))
        for endpoint in (case.start, *case.goals)
    }
    open_endpoints = [new_cell for old_cell, new_cell in new_cell_by_endpoint.items() if maze.is_open(old_cell)]
    goals = tuple(sorted({new_cell_by_endpoint[goal] for goal in case.goals}))
    return Case(
        replace_cells(_rearrange_maze(maze, len(rows), len(cols), select_values), open_endpoints, OPEN),
        new_cell_by_endpoint[case.start],
        goals,
    )


def _rearrange_maze(
    maze: Maze, rows: int, cols: int, rearrange: Callable[[Sequence[int], int], Iterable[Sequence[int]]]
) -> Maze:
    """Return the `rows` x `cols` maze that results from applying `rearrange` to the cells and to the costs of `maze`.

    `rearrange` takes the row-major values and the value of a wall, and yields consecutive parts of the new values.
    """
    cells = b"".join(map(bytes, rearrange(maze.cells, WALL)))
    costs = maze.costs and CellCosts.from_values(
        list(chain.from_iterable(rearrange(maze.costs.values, 0))), maze.costs.scale
    )
    return Maze.from_grid(Grid(cells, rows, cols, costs=costs))


def _select_columns(line: Sequence[int], cols: Sequence[int]) -> Sequence[int]:
    if isinstance(cols, range) and len(cols) == len(line):  # the whole row, possibly reversed
        return line[:: cols.step]
    return list(map(line.__getitem__, cols))


def mirror_randomly(case: Case, move_set: MoveSet, random: Random) -> Case:
    """Return `case` randomly flipped in each direction in which `move_set` is symmetric, which preserves distances."""
    row_step, col_step = (
        random.choice((1, -1)) if move_set.is_mirror_symmetric(*signs) else 1 for signs in ((-1, 1), (1, -1))
    )
    return select_rows_and_columns(case, range(case.maze.rows)[::row_step], range(case.maze.cols)[::col_step])


def stretch_randomly(case: Case, random: Random, max_added_lines: int) -> Case:
    """Return `case` with up to `max_added_lines` rows and as many columns duplicated.

    Rows and columns that contain an endpoint are not duplicated. Adjacent open cells stay connected.
    """
    endpoints = (case.start, *case.goals)
    rows = _duplicate_random_indexes(case.maze.rows, {row for row, _ in endpoints}, random, max_added_lines)
    cols = _duplicate_random_indexes(case.maze.cols, {col for _, col in endpoints}, random, max_added_lines)
    return select_rows_and_columns(case, rows, cols)


def extend_case(case: Case, rows: int, cols: int) -> Case:
    """Return `case` enlarged to `rows` x `cols` by repeating its last row and column."""
    last_row, last_col = case.maze.rows - 1, case.maze.cols - 1
    return select_rows_and_columns(
        case, [min(row, last_row) for row in range(rows)], [min(col, last_col) for col in range(cols)]
    )


def pad_case(case: Case, rows: int, cols: int, top: int = 0, left: int = 0) -> Case:
    """Return `case` padded with walls to `rows` x `cols`, with `top` rows above it and `left` columns to its left."""
    maze = case.maze

    def pad_values(values: Sequence[int], wall_value: int) -> Iterator[Sequence[int]]:
        wall = bytes([wall_value])
        yield wall * (top * cols)
        for offset in range(0, len(values), maze.cols):
            yield from (wall * left, values[offset : offset + maze.cols], wall * (cols - left - maze.cols))
        yield wall * ((rows - top - maze.rows) * cols)

    start, *goals = ((row + top, col + left) for row, col in (case.start, *case.goals))
    return Case(_rearrange_maze(maze, rows, cols, pad_values), start, tuple(goals))


def shift_randomly(case: Case, random: Random, max_shift: int) -> Case:
    """Return `case` with up to `max_shift` rows of walls added above it, and up to as many columns to its left."""
    top, left = random.randint(0, max_shift), random.randint(0, max_shift)
    return pad_case(case, case.maze.rows + top, case.maze.cols + left, top, left)


def add_wall_border(case: Case) -> Case:
    """Return `case` surrounded by one layer of walls."""
    return pad_case(case, case.maze.rows + 2, case.maze.cols + 2, top=1, left=1)


def move_endpoints_to_border(case: Case) -> Case | None:
    """Return `case`, which has a border of walls, with each endpoint moved to a new gap in the border.

    By convention, such a maze is entered from the left and exited on the right. Each gap is the nearest one on its side
    that the endpoint can reach, which preserves reachability. A goal that cannot reach the right side uses any side.
    Return None if the start is a goal, or if an endpoint reaches no cell that is not adjacent to another gap.
    """
    if case.start in case.goals:
        return None
    rows, cols = case.maze.rows, case.maze.cols
    if case.start[1] > case.goals[0][1]:
        case = select_rows_and_columns(case, range(rows), range(cols)[::-1])
    gaps: list[Cell] = []

    def find_gap(endpoint: Cell, gap_cols: range) -> Cell | None:
        for row, col in _iter_reachable_border_cells(case.maze, endpoint):
            if col in gap_cols and all(abs(row - gap[0]) + abs(col - gap[1]) > 1 for gap in gaps):
                return row, col
        return None

    if (entrance := find_gap(case.start, range(1))) is None:
        return None
    gaps.append(entrance)
    for goal in case.goals:
        if (gap := find_gap(goal, range(cols - 1, cols)) or find_gap(goal, range(cols))) is None:
            return None
        gaps.append(gap)
    return Case(replace_cells(case.maze, gaps, OPEN), gaps[0], tuple(sorted(gaps[1:])))


def _iter_reachable_border_cells(maze: Maze, origin: Cell) -> Iterator[Cell]:
    """Yield the border cells next to the open region of the inner cell `origin`, nearest first."""
    queue, visited = [origin] if maze.is_open(origin) else [], {origin}
    for row, col in queue:
        for neighbor in ((row, col - 1), (row, col + 1), (row - 1, col), (row + 1, col)):
            if maze.is_on_border(neighbor):
                yield neighbor
            elif neighbor not in visited and maze.is_open(neighbor):
                visited.add(neighbor)
                queue.append(neighbor)


def iter_cells(maze: Maze, value: int) -> Iterator[Cell]:
    """Yield the cells of `maze` that have `value`, which is OPEN or WALL, in row-major order."""
    return (divmod(index, maze.cols) for index, cell_value in enumerate(maze.cells) if cell_value == value)


def iter_border_cells(maze: Maze) -> Iterator[Cell]:
    for row in range(maze.rows):
        is_outer_row = row in (0, maze.rows - 1)
        yield from ((row, col) for col in (range(maze.cols) if is_outer_row else sorted({0, maze.cols - 1})))


def _find_nearest_index(selected_lines: Sequence[int], line: int) -> int:
    """Return the index of the element of `selected_lines` that is nearest to `line`."""
    if line in selected_lines:
        return selected_lines.index(line)
    return min(range(len(selected_lines)), key=lambda index: abs(selected_lines[index] - line))


def _duplicate_random_indexes(
    length: int, excluded_indexes: set[int], random: Random, max_duplicates: int
) -> list[int]:
    eligible_indexes = [line for line in range(length) if line not in excluded_indexes]
    duplicates = random.choices(eligible_indexes, k=random.randint(0, max_duplicates)) if eligible_indexes else []
    return sorted([*range(length), *duplicates])
