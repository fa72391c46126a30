"""Parsing of the input of a submission into cases."""

from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze
from grader.mazes.parsing.rows import build_grid, validate_cell_count
from grader.mazes.search import engine
from grader.protocols.codec import create_codec
from grader.protocols.grid_format import GOAL, OPEN, START, UNKNOWN
from grader.protocols.model import IOProtocol
from grader.protocols.templates import read_token_fields, skip_template_tokens
from grader.protocols.tokens.tokenizer import TextCursor, normalize_newlines


def parse_problems(protocol: IOProtocol, text: str) -> list[Problem]:
    """Return the cases in the input `text`, solved under the rules of `protocol`."""
    return [Problem.from_case(case, protocol.rules) for case in parse_input(protocol, text)]


def parse_input(protocol: IOProtocol, text: str) -> list[Case]:
    """Return the cases in the input `text`. Raise `GraderError` if it does not match `protocol`."""
    cursor = TextCursor(normalize_newlines(text), "input")
    batch = protocol.batch
    header = {
        key: int(value) for pattern in batch.header.split() for key, value in read_token_fields(cursor, pattern).items()
    }
    case_count = header.get("count", None if batch.size > 1 or batch.footer else 1)
    cases: list[Case] = []
    while True:
        if len(cases) == case_count or (case_count is None and cases):
            start_offset = cursor.offset
            footer = batch.footer.replace("{count}", str(len(cases))).split()
            if skip_template_tokens(cursor, footer) and not cursor.peek_token():
                return cases
            if len(cases) == case_count:
                cursor.expect_end()
                raise cursor.make_unexpected_token_error("", "the batch's footer")
            cursor.offset = start_offset
        cases.append(_read_case(protocol, cursor))


def _read_case(protocol: IOProtocol, cursor: TextCursor) -> Case:
    field_values: dict[str, int] = {}
    for pattern in protocol.input.split():
        if pattern == "{maze}":
            maze = _read_maze(protocol, cursor, field_values)
        else:
            field_values |= {field: int(value) for field, value in read_token_fields(cursor, pattern).items()}
    if (field_values.get("rows", maze.rows), field_values.get("cols", maze.cols)) != (maze.rows, maze.cols):
        stated_size = "x".join(
            str(field_values[dimension]) for dimension in ("rows", "cols") if dimension in field_values
        )
        raise cursor.make_error(f"the input gives the size {stated_size}, but its maze is {maze.rows}x{maze.cols}")

    def resolve_endpoints(name: str, markers: tuple[Cell, ...], corner: Cell) -> tuple[Cell, ...]:
        if f"{name}_row" in field_values:
            row = protocol.get_notation(maze).decode_row(field_values[f"{name}_row"])
            return (engine.validate_cell(maze, (row, field_values[f"{name}_col"] - protocol.base), name),)
        if protocol.has_input_symbol(name) and not markers:
            raise cursor.make_error(f"the maze has no {name} marker")
        return markers or (engine.validate_cell(maze, corner, name),)

    top_left, bottom_right = protocol.constraints.get_corner_cells(maze.rows, maze.cols)
    (start,) = resolve_endpoints("start", (maze.start,) if maze.start else (), top_left)
    if not protocol.rules.has_explicit_goals:
        return Case(maze, start, ())
    goals = resolve_endpoints("goal", maze.goals, bottom_right)
    if not protocol.has_goal_answer and not maze.is_open(goals[0]):
        goals = (start,)  # a distance map has no goal
    return Case(maze, start, goals)


def _read_maze(protocol: IOProtocol, cursor: TextCursor, field_values: dict[str, int]) -> Maze:
    grid_format = protocol.input_grid_format
    lines = create_codec(protocol).read_maze_lines(cursor, _infer_dimension(protocol, field_values, "rows"))
    end_offset = cursor.offset
    cols = len(grid_format.parse_row(lines[0][1])) if lines else 0
    if grid_format.has_space_symbol:  # an editor may have trimmed the rows
        widths = [len(line[:: len(grid_format.separator) + 1]) for _, line in lines]
        cols = _infer_dimension(protocol, field_values, "cols") or max(widths, default=0)
    if cols < 1 or not lines:
        raise cursor.make_unexpected_token_error("", "the maze")
    validate_cell_count(len(lines) * cols)
    roles = bytearray()
    for offset, line in lines:
        cursor.offset = offset  # for the line of an error
        row = grid_format.parse_row(line)
        if grid_format.has_space_symbol:
            row = row.ljust(cols, bytes([OPEN]))
        if UNKNOWN in row:
            raise cursor.make_error(f"this row {grid_format.describe_row_error(line)}")
        if len(row) != cols:
            raise cursor.make_error(
                f"this row has {len(row)} cells, but the maze has {cols}; make all rows the same length"
            )
        roles += row
    cursor.offset = end_offset
    maze = _build_maze_with_markers(protocol, cursor, bytes(roles), cols)
    return maze.with_costs(grid_format.parse_costs([line for _, line in lines], cols))


def _infer_dimension(protocol: IOProtocol, field_values: dict[str, int], dimension: str) -> int | None:
    """Return the size of `dimension` ("rows" or "cols") if it is known before the maze is read."""
    constraints = protocol.required_constraints
    if dimension in field_values:
        return field_values[dimension]
    if constraints.square and (known_size := field_values.get("rows", field_values.get("cols"))) is not None:
        return known_size
    min_size, max_size = constraints.rows if dimension == "rows" else constraints.cols
    return max_size if min_size == max_size else None


def _build_maze_with_markers(protocol: IOProtocol, cursor: TextCursor, roles: bytes, cols: int) -> Maze:
    if protocol.input_grid_format.has_shared_endpoint_symbol:
        roles = roles.replace(bytes([GOAL]), bytes([START]), 1)
    if roles.count(START) > 1:
        raise cursor.make_error("the maze has a second start marker; keep only one")
    if roles.count(GOAL) > 1 and not protocol.rules.allows_multiple_goals:
        raise cursor.make_error("the maze has a second goal marker; keep only one, or set `goals: several`")
    return Maze.from_grid(build_grid(roles, cols))
