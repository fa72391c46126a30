"""Parsing of black-and-white PNG images with one pixel per cell."""

import re
from io import BytesIO
from itertools import chain, islice
from typing import Any

from grader.errors import GraderError
from grader.mazes.grid import Cell, Grid
from grader.mazes.parsing.legend import OPEN, WALL
from grader.mazes.parsing.rows import validate_cell_count

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

_MAX_CHANNEL_VALUE = 255
# The maximum difference of a color channel from pure black or white.
_CHANNEL_TOLERANCE = 31
_BRIGHTNESS_TO_CELL_TABLE = bytes([WALL]) * 128 + bytes([OPEN]) * 128
_OPEN_RUN_PATTERN = re.compile(bytes([OPEN]) + b"+")
_PIXELS_PER_CHUNK = 1_000_000


def parse_png(data: bytes, is_margin_open: bool = False) -> Grid:
    """Return the grid for the PNG image `data`, in which white is open and black is a wall.

    If the border has exactly two gaps, they are the start and the goal. Unless `is_margin_open`, a white margin around
    the maze is converted to walls, so that no path goes around the outside and coordinates stay pixel coordinates.
    """
    from PIL import Image, PngImagePlugin

    try:
        # Unlike `Image.open`, this applies no size limit of its own. It reads only the header.
        image = PngImagePlugin.PngImageFile(BytesIO(data))
        cols, rows = image.size
        validate_cell_count(rows * cols)
        image.load()
    except GraderError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, Image.DecompressionBombError) as error:
        raise GraderError(f"this PNG image is damaged ({error}); save it again") from None

    chunk_rows = max(1, _PIXELS_PER_CHUNK // cols)
    cells = b"".join(
        [
            _convert_pixels_to_cells(image.crop((0, top, cols, min(top + chunk_rows, rows))))
            for top in range(0, rows, chunk_rows)
        ]
    )
    filled_maze = None if is_margin_open else _fill_margin(cells, rows, cols)
    cells, gaps = filled_maze or (cells, _find_border_endpoints(cells, rows, cols))
    if not gaps:
        return Grid(cells, rows, cols)
    start, goal = gaps
    return Grid(cells, rows, cols, start, (goal,))


def _convert_pixels_to_cells(image: Any) -> bytes:
    if image.mode.startswith("I"):  # 16 bits per pixel
        image = image.point(lambda value: value / 257)
    rgba_image = image.convert("RGBA")
    for _, (red, green, blue, alpha) in rgba_image.getcolors(rgba_image.width * rgba_image.height):
        if alpha != _MAX_CHANNEL_VALUE:
            raise GraderError("this image has transparent pixels; use white for open cells and black for walls")
        if (
            max(red, green, blue) > _CHANNEL_TOLERANCE
            and min(red, green, blue) < _MAX_CHANNEL_VALUE - _CHANNEL_TOLERANCE
        ):
            raise GraderError(
                f"this image has the colour #{red:02x}{green:02x}{blue:02x}; "
                "use one pixel per cell, white for open cells and black for walls"
            )
    brightness: bytes = rgba_image.getchannel("G").tobytes()
    return brightness.translate(_BRIGHTNESS_TO_CELL_TABLE)


def _fill_margin(cells: bytes, rows: int, cols: int) -> tuple[bytes, list[Cell]] | None:
    """Return `cells` with walls outside the maze's frame, and the frame's two gaps; None if there is no margin.

    The frame is the bounding box of the walls, if each of its sides is mostly wall. A box that has not exactly two
    gaps and covers at most half of the image is an obstacle in an open field, not a frame.
    """
    from PIL import Image

    box = Image.frombuffer("L", (cols, rows), cells, "raw", "L", 0, 1).getbbox()
    if box is None or box == (0, 0, cols, rows):
        return None
    left, top, right, bottom = box
    height, width = bottom - top, right - left
    inner = b"".join([cells[row * cols + left : row * cols + right] for row in range(top, bottom)])
    sides = (inner[:width], inner[-width:], inner[::width], inner[width - 1 :: width])
    if min(height, width) < 3 or OPEN not in inner or any(side.count(WALL) <= side.count(OPEN) for side in sides):
        return None
    gaps = _find_border_endpoints(inner, height, width)
    if not gaps and 2 * len(inner) <= len(cells):
        return None
    filled = Image.new("L", (cols, rows), WALL)
    filled.paste(Image.frombytes("L", (width, height), inner), (left, top))
    return filled.tobytes(), [(row + top, col + left) for row, col in gaps]


def _find_border_endpoints(cells: bytes, rows: int, cols: int) -> list[Cell]:
    """Return the midpoints of the border's gaps in row-major order, if it is mostly wall with exactly two gaps."""
    if min(rows, cols) < 2:
        return []
    top_left, top_right, bottom_left, bottom_right = 0, cols - 1, (rows - 1) * cols, rows * cols - 1
    sides = (
        range(top_left, top_right),
        range(top_right, bottom_right, cols),
        range(bottom_right, bottom_left, -1),
        range(bottom_left, top_left, -cols),
    )
    border = b"".join([cells[side.start : side.stop : side.step] for side in sides])
    if border.count(WALL) < border.count(OPEN):
        return []
    first_wall = border.index(WALL)  # rotate to this index so that no gap wraps around
    gaps = list(islice(_OPEN_RUN_PATTERN.finditer(border[first_wall:] + border[:first_wall]), 3))
    if len(gaps) != 2:
        return []
    midpoints = [(first_wall + (gap.start() + gap.end()) // 2) % len(border) for gap in gaps]
    return sorted(divmod(next(islice(chain(*sides), midpoint, None)), cols) for midpoint in midpoints)
