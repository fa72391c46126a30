"""Loading of the files that `maze_file` references."""

from collections.abc import Callable

from grader.errors import GraderError
from grader.mazes.maze import Maze
from grader.mazes.parsing.image import PNG_SIGNATURE, parse_png
from grader.mazes.parsing.text import MazeParseOptions, parse_maze_text
from grader.util.filesystem import decode_utf8, read_bytes

_MAX_CACHED_MAZES = 8
_SAVE_AS_CSV_REMEDY = "save its cells as CSV"
_SAVE_AS_PNG_REMEDY = "save it as a black-and-white PNG, one pixel per cell"
# The description and remedy for each unsupported file signature.
_UNSUPPORTED_FORMAT_BY_SIGNATURE = {
    b"PK\x03\x04": f"a spreadsheet or another zip archive; {_SAVE_AS_CSV_REMEDY}",
    b"\xd0\xcf\x11\xe0": f"a spreadsheet or another Office file; {_SAVE_AS_CSV_REMEDY}",
    b"\x93NUMPY": "a binary NumPy file; write it with `numpy.savetxt`",
    b"\xff\xd8\xff": f"a JPEG image; {_SAVE_AS_PNG_REMEDY}",
    b"GIF87a": f"a GIF image; {_SAVE_AS_PNG_REMEDY}",
    b"GIF89a": f"a GIF image; {_SAVE_AS_PNG_REMEDY}",
    b"II*\0": f"a TIFF image; {_SAVE_AS_PNG_REMEDY}",
    b"MM\0*": f"a TIFF image; {_SAVE_AS_PNG_REMEDY}",
    b"%PDF-": f"a PDF document; {_SAVE_AS_PNG_REMEDY}",
}
# Formats whose signature could also be the start of a text maze.
_UNSUPPORTED_FORMAT_BY_EXTENSION = {".bmp": "a BMP image", ".webp": "a WebP image", ".svg": "an SVG image"}


class MazeFileCache:
    """An LRU cache of the parsed maze files of one run, since many case files may reference the same maze."""

    def __init__(self, read_file: Callable[[str], bytes] = read_bytes) -> None:
        self._read_file = read_file
        self._cached_mazes: dict[tuple[str, MazeParseOptions], Maze] = {}

    def load(self, path: str, parse_options: MazeParseOptions) -> Maze:
        key = path, parse_options
        maze = self._cached_mazes.pop(key, None) or parse_maze_file(path, self._read_file(path), parse_options)
        self._cached_mazes[key] = maze
        if len(self._cached_mazes) > _MAX_CACHED_MAZES:
            del self._cached_mazes[next(iter(self._cached_mazes))]
        return maze


def parse_maze_file(path: str, data: bytes, parse_options: MazeParseOptions) -> Maze:
    """Return the maze in `data`, the content of the text or PNG file at `path`."""
    try:
        if data.startswith(PNG_SIGNATURE):
            return Maze.from_grid(parse_png(data, parse_options.is_image_margin_open))
        _validate_file_format(path, data)
        return Maze.from_grid(parse_maze_text(decode_utf8(data, path), parse_options))
    except GraderError as error:
        raise error.with_location(path) from None


def _validate_file_format(path: str, data: bytes) -> None:
    for signature, description in _UNSUPPORTED_FORMAT_BY_SIGNATURE.items():
        if data.startswith(signature):
            raise GraderError(f"this is {description}")
    for extension, description in _UNSUPPORTED_FORMAT_BY_EXTENSION.items():
        if path.lower().endswith(extension):
            raise GraderError(f"this is {description}; {_SAVE_AS_PNG_REMEDY}")
