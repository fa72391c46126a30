"""Rendering of a maze view as text or PNG."""

from io import BytesIO

from grader.answers.maze_view import MazeView, PathOverlay, compute_centered_range
from grader.answers.notation import Notation
from grader.mazes.grid import Cell
from grader.mazes.moves import convert_moves_to_cells, decode_move

_ARROW_BY_DELTA = {
    (1, 0): "v",
    (0, -1): "<",
    (0, 1): ">",
    (-1, 0): "^",
    (1, 1): "\\",
    (-1, -1): "\\",
    (1, -1): "/",
    (-1, 1): "/",
}
_JUMP_SYMBOL = "o"
_WALL_SYMBOL, _SHADE_SYMBOLS = "#", ".:~%@"

_TARGET_PNG_SIDE_PIXELS, _MAX_PIXELS_PER_CELL = 800, 32
_OPEN_COLOUR_INDEX, _WALL_COLOUR_INDEX, _PATH_COLOUR_INDEX, _ENDPOINT_COLOUR_INDEX = range(4)
_PALETTE = {
    _OPEN_COLOUR_INDEX: (255, 255, 255),
    _WALL_COLOUR_INDEX: (60, 68, 82),
    _PATH_COLOUR_INDEX: (0, 114, 178),
    _ENDPOINT_COLOUR_INDEX: (230, 120, 0),
}
_DARKEST_SHADE_COLOUR = (196, 164, 110)


def render_text_diagram(maze_view: MazeView, max_rows: int | None = None, max_columns: int | None = None) -> str:
    """Return the maze as text, with the actual answer if it can be drawn, or else the expected one.

    X marks the cell of the error, * a painted cell, and o the cell where a longer move begins. If `max_rows` and
    `max_columns` are given, the diagram is cropped to that size around the focus cell. With costs, a marker precedes
    the shade of its cell instead of replacing it, so fewer columns fit.
    """
    overlay = maze_view.actual or maze_view.expected
    rows, cols = maze_view.window_rows, maze_view.window_cols
    if max_rows and max_columns:
        focus_row, focus_col = (overlay.focus_cell if overlay else None) or maze_view.start
        rows, cols = (
            compute_centered_range(focus_row, max_rows, rows),
            compute_centered_range(focus_col, max_columns * 2 // 3 if maze_view.shading else max_columns, cols),
        )
    top, left = maze_view.window_origin
    symbols = _encode_cells(maze_view, _WALL_SYMBOL.encode(), _SHADE_SYMBOLS.encode()).decode()
    row_offsets = [(row - top) * len(maze_view.window_cols) - left for row in rows]
    padding = " " if maze_view.shading else ""
    grid = [
        [padding + symbol for symbol in symbols[offset + cols.start : offset + cols.stop]] for offset in row_offsets
    ]
    for (row, col), marker in _collect_cell_markers(maze_view, overlay, rows, cols).items():
        if row in rows and col in cols:
            cells, index = grid[row - rows.start], col - cols.start
            cells[index] = marker + cells[index][1:]
    lines = [" ".join(symbols) for symbols in grid]
    if maze_view.shading:
        labels = zip(_SHADE_SYMBOLS, maze_view.shading.labels, strict=False)
        lines.append(", ".join(f"{symbol} costs {label}" for symbol, label in labels))
    if (len(rows), len(cols)) != (maze_view.rows, maze_view.cols):
        lines.append(format_cell_range(rows, cols, maze_view.notation))
    if overlay and (truncation_note := describe_path_truncation(overlay)):
        lines.append(truncation_note)
    return "\n".join(lines)


def format_cell_range(rows: range, cols: range, notation: Notation) -> str:
    first_row, last_row = sorted(map(notation.encode_row, (rows[0], rows[-1])))
    return f"rows {first_row}-{last_row}, columns {cols[0] + notation.base}-{cols[-1] + notation.base}"


def describe_path_truncation(path_overlay: PathOverlay) -> str:
    """Return a note with the range of moves that are drawn, or "" if the path is drawn in full."""
    if not path_overlay.omitted_moves_before and not path_overlay.omitted_moves_after:
        return ""
    first_move = path_overlay.omitted_moves_before + 1
    last_move = path_overlay.omitted_moves_before + len(path_overlay.moves)
    move_count = last_move + path_overlay.omitted_moves_after
    return f"only moves {first_move:,} to {last_move:,} of {move_count:,} are drawn"


def render_png(maze_view: MazeView) -> bytes:
    """Return a PNG image of `maze_view`, which must be uncropped, with its expected path."""
    from PIL import Image

    palette = [channel for colour in _PALETTE.values() for channel in colour]
    shade_indexes = [_OPEN_COLOUR_INDEX]
    if shading := maze_view.shading:
        for shade in range(1, len(shading.labels)):
            shade_indexes.append(len(_PALETTE) + shade - 1)
            palette += [round(255 - (255 - channel) * shading.get_darkness(shade)) for channel in _DARKEST_SHADE_COLOUR]
    pixels = bytearray(_encode_cells(maze_view, bytes([_WALL_COLOUR_INDEX]), bytes(shade_indexes)))
    moves = maze_view.expected.moves if maze_view.expected else ""
    offsets = {move: decode_move(move)[0] * maze_view.cols + decode_move(move)[1] for move in set(moves)}
    index = maze_view.start[0] * maze_view.cols + maze_view.start[1]
    for move in moves:
        index += offsets[move]
        pixels[index] = _PATH_COLOUR_INDEX
    for row, col in (maze_view.start, *maze_view.goals):
        pixels[row * maze_view.cols + col] = _ENDPOINT_COLOUR_INDEX
    image = Image.frombytes("P", (maze_view.cols, maze_view.rows), pixels)
    image.putpalette(palette)
    scale = max(1, min(_MAX_PIXELS_PER_CELL, _TARGET_PNG_SIDE_PIXELS // max(maze_view.rows, maze_view.cols)))
    buffer = BytesIO()
    image.resize((maze_view.cols * scale, maze_view.rows * scale), Image.Resampling.NEAREST).save(buffer, "PNG")
    return buffer.getvalue()


def _encode_cells(maze_view: MazeView, wall_code: bytes, shade_codes: bytes) -> bytes:
    """Return one byte for each cell of the window: `wall_code`, or the item of `shade_codes` for its shade."""
    cells = "".join(maze_view.window).encode().translate(bytes.maketrans(b"01", shade_codes[:1] + wall_code))
    if maze_view.shading is None:
        return cells
    digits = "".join(maze_view.shading.rows)
    return bytes([cell if digit == "0" else shade_codes[int(digit)] for cell, digit in zip(cells, digits, strict=True)])


def _collect_cell_markers(
    maze_view: MazeView, overlay: PathOverlay | None, rows: range, cols: range
) -> dict[Cell, str]:
    """Return the marker of each cell. The error marker overrides endpoints, and endpoints override the path."""
    markers: dict[Cell, str] = {}
    if overlay:
        arrows = [_ARROW_BY_DELTA.get(decode_move(move), _JUMP_SYMBOL) for move in overlay.moves]
        markers |= dict(zip(convert_moves_to_cells(overlay.first_cell, overlay.moves), arrows, strict=False))
        markers |= dict.fromkeys(overlay.painted_cells, "*")
    markers[maze_view.start] = "S"
    markers |= dict.fromkeys(maze_view.goals, "G")
    if overlay and (cell := overlay.select_highlighted_cell(rows, cols)):
        markers[cell] = "X"
    return markers
