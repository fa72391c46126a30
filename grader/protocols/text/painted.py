"""Parsing of a printed maze, and its comparison with the input maze."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from grader.answers.checker import Fault, check_answer
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.cases.model import Answer
from grader.mazes.costs import format_distance
from grader.protocols.grid_format import (
    DESCRIPTION_BY_ROLE,
    GOAL,
    MARK,
    OPEN,
    START,
    UNKNOWN,
    VISITED,
    WALL,
    WRONG_COST,
)
from grader.protocols.model import IOProtocol
from grader.protocols.text import path_reconstruction
from grader.protocols.tokens.ambiguity import ParseChoice
from grader.protocols.tokens.tokenizer import TextCursor
from grader.util.text import format_count

_CLEAR_MARKS_TABLE = bytes.maketrans(bytes([MARK, VISITED]), bytes([OPEN, OPEN]))
_MARK_MASK_TABLE = bytes(role == MARK for role in range(256))


def read_printed_grid(protocol: IOProtocol, problem: Problem, cursor: TextCursor, choice: ParseChoice) -> bytes:
    """Return the roles of the grid at `cursor`, which must have the size of the maze of `problem`."""
    grid_format, rows, cols = protocol.output_grid_format, problem.maze.rows, problem.maze.cols
    blank_row_count = _skip_leading_blank_rows(protocol, problem, cursor, choice) if grid_format.has_space_symbol else 0
    grid = [
        grid_format.flag_wrong_costs(bytes(cols), "", problem.maze, row) for row in range(min(blank_row_count, rows))
    ]
    while len(grid) < rows:
        if not grid_format.has_space_symbol:
            cursor.skip_whitespace()
        is_past_the_end = cursor.offset == len(cursor.text)
        start_offset, row_offset = cursor.offset, len(grid) * cols
        line = cursor.read_line()
        row = grid_format.parse_row(line)
        if grid_format.has_space_symbol:
            row = row.ljust(cols, bytes([OPEN]))
        name = f"row {protocol.get_notation(problem.maze).encode_row(len(grid))} of the printed maze"
        if is_past_the_end and (
            not grid_format.has_space_symbol or WALL in problem.maze.cells[row_offset : row_offset + cols]
        ):
            raise cursor.make_unexpected_token_error("", name)
        if UNKNOWN in row or len(row) != cols:
            cursor.offset = start_offset
            error_text = (
                grid_format.describe_row_error(line)
                if UNKNOWN in row
                else f"has {len(row)} cells, but the maze has {cols}"
            )
            raise cursor.make_error(f"{name} {error_text}")
        grid.append(grid_format.flag_wrong_costs(row, line, problem.maze, len(grid)))
    return b"".join(grid)


def _skip_leading_blank_rows(protocol: IOProtocol, problem: Problem, cursor: TextCursor, choice: ParseChoice) -> int:
    """Skip blank lines, and return how many are the first rows of a maze whose open cells are spaces."""
    cursor.skip_to_line_start()
    start_offset = cursor.offset
    cursor.skip_whitespace()
    blank_line_count = cursor.text.count("\n", start_offset, cursor.offset)
    cursor.offset = max(start_offset, cursor.text.rfind("\n", start_offset, cursor.offset) + 1)
    rows, cols = problem.maze.rows, problem.maze.cols
    if not blank_line_count or WALL in problem.maze.cells[:cols]:
        return 0
    lookahead = TextCursor(cursor.text, cursor.source_name)
    lookahead.offset = cursor.offset
    lines: list[bytes] = []
    while len(lines) < rows and lookahead.offset < len(lookahead.text):
        lines.append(protocol.output_grid_format.parse_row(lookahead.read_line()))
    if WALL not in problem.maze.cells:
        if blank_line_count + len(lines) == rows:
            return blank_line_count  # every line is needed as a row
        lines_with_blanks = [b""] * min(blank_line_count, rows) + lines
        for top in find_correct_offsets(protocol, problem, lines_with_blanks, range(min(blank_line_count, rows) + 1)):
            if choice.accept_alternative():
                row_count = min(blank_line_count, rows) - top
                if row_count == rows:  # the remaining blank lines belong to the next answer
                    cursor.offset = start_offset
                    for _ in range(rows):
                        cursor.read_line()
                return row_count
    row = infer_first_row_index(build_expected_roles(protocol, problem), cols, lines, align_from_bottom=False)
    return max(0, min(row, blank_line_count))


def find_correct_offsets(
    protocol: IOProtocol, problem: Problem, lines: list[bytes], offsets: Iterable[int]
) -> Iterator[int]:
    """Yield those of `offsets` at which `lines` hold a correct answer.

    This aligns a maze without walls, whose start and goal symbols may be painted over.
    """
    rows, cols = problem.maze.rows, problem.maze.cols
    start_row = problem.start[0]
    max_row_step = max(abs(move.row_offset) for move in problem.rules.move_set.moves)
    for top in offsets:
        window = lines[top : top + rows]
        near_start = window[max(start_row - max_row_step, 0) : start_row + max_row_step + 1]
        if MARK not in b"".join(near_start) and any(MARK in line for line in window):
            continue
        grid = b"".join([line.ljust(cols, bytes([OPEN])) for line in window]).ljust(rows * cols, bytes([OPEN]))
        if len(grid) == rows * cols and UNKNOWN not in grid:
            answer = add_painted_path(protocol, problem, grid, Answer())
            if not isinstance(answer, Fault) and check_answer(problem, answer) is None:
                yield top


def build_expected_roles(protocol: IOProtocol, problem: Problem) -> bytearray:
    return protocol.output_grid_format.build_painted_grid(problem, problem.solution.path if problem.solution else "")


def infer_first_row_index(expected_roles: bytearray, cols: int, lines: list[bytes], align_from_bottom: bool) -> int:
    """Return the row of `expected_roles` that `lines[0]` corresponds to.

    The lines are aligned by the first wall, endpoint or mark, or by the last one if `align_from_bottom`.
    """
    index_by_role = {}
    for anchor_role in (WALL, START, GOAL, MARK):
        line_indices = [index for index, line in enumerate(lines) if anchor_role in line]
        if not line_indices or anchor_role not in expected_roles:
            continue
        if align_from_bottom:
            index_by_role[anchor_role] = expected_roles.rindex(anchor_role) // cols - line_indices[-1]
        else:
            index_by_role[anchor_role] = expected_roles.index(anchor_role) // cols - line_indices[0]
    index_by_marks = index_by_role.pop(MARK, 0)  # marks differ between correct answers, so they are only a fallback
    return (min if align_from_bottom else max)(index_by_role.values(), default=index_by_marks)


def extract_mark_mask(grid: bytes) -> bytes:
    """Return a mask with 1 for each marked cell of `grid`."""
    return grid.translate(_MARK_MASK_TABLE)


def has_marks(protocol: IOProtocol, problem: Problem, grid: bytes) -> bool:
    """Return whether `grid` has a mark, other than an endpoint whose symbol equals the mark."""
    symbols = protocol.output_grid_format.symbol_by_role
    count_by_role = {START: 1, GOAL: len(problem.goals)}
    endpoint_mark_count = sum(
        count for role, count in count_by_role.items() if role in symbols and symbols[role] == symbols.get(MARK)
    )
    return grid.count(MARK) > endpoint_mark_count


def add_painted_path(protocol: IOProtocol, problem: Problem, grid: bytes, answer: Answer) -> Answer | Fault:
    """Return `answer` with the path that is painted in `grid`, or the fault of the painting."""
    walk = find_changed_cell(protocol, problem, grid) or path_reconstruction.reconstruct_path(
        problem, extract_mark_mask(grid), protocol.get_notation(problem.maze), answer.distance
    )
    if isinstance(walk, Fault):
        return walk
    if walk.length == len(walk.path):
        return replace(answer, path=walk.path)
    if answer.distance is None or answer.distance == walk.length:
        return replace(answer, path=walk.path, distance=None)  # the path omits some marks
    unit, extra_count = ("cell", 1) if answer.is_cell_count else ("move", 0)
    stated_length, marked_length = (
        format_count(int(answer.distance) + extra_count, unit),
        format_count(walk.length + extra_count, unit),
    )
    return Fault(Reason.LENGTH_MISMATCH, f"the answer says {stated_length}, but its marks make {marked_length}")


def find_changed_cell(protocol: IOProtocol, problem: Problem, grid: bytes) -> Fault | None:
    """Return a fault for the first cell of `grid` that differs from the input other than by a mark."""
    grid_format, cols = protocol.output_grid_format, problem.maze.cols
    input_roles = grid_format.build_role_grid(problem)
    printed_roles = bytearray(grid.translate(_CLEAR_MARKS_TABLE))
    for role, endpoints in ((START, (problem.start,)), (GOAL, problem.goals)):
        for row, col in endpoints:
            index = row * cols + col
            if input_roles[index] != WALL and grid[index] in (role, MARK, VISITED):
                printed_roles[index] = input_roles[index]
    if printed_roles == input_roles:
        return None
    index = bisect_left(
        range(len(input_roles)), True, key=lambda end: printed_roles[: end + 1] != input_roles[: end + 1]
    )
    cell = divmod(index, cols)
    cell_text = protocol.get_notation(problem.maze).format_cell(cell)
    if grid[index] == WRONG_COST:
        cost = format_distance(problem.maze.list_cost_rows()[cell[0]][cell[1]])
        return Fault(
            Reason.CHANGED_MAZE, f"{cell_text} costs {cost}, but has another cost in the printed maze", cell=cell
        )
    if grid[index] == OPEN and problem.rules.costs:
        message = f"{cell_text} is {DESCRIPTION_BY_ROLE[input_roles[index]]}, but is an open cell in the printed maze"
        return Fault(Reason.CHANGED_MAZE, message, cell=cell)
    symbol = next(symbol for symbol, role in grid_format.role_by_symbol.items() if role == grid[index])
    message = f"{cell_text} is {DESCRIPTION_BY_ROLE[input_roles[index]]}, but the printed maze has {symbol!r} there"
    return Fault(Reason.CHANGED_MAZE, message, cell=cell)
