"""Detection of a maze in files of any format, such as CSV, a program's input, source code or PNG.

A *mask* has one byte per cell or character, which is 1 wherever one symbol occurs. A file contains a maze if the mask
of the maze's walls is a substring of the mask of any of the file's symbols, so no legend or header needs to be known.
A small mask also occurs by chance inside a large maze, so its rows must be rows of the file as well.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import comb

from grader.errors import GraderError
from grader.mazes.maze import Maze
from grader.mazes.parsing.image import PNG_SIGNATURE, parse_png
from grader.mazes.parsing.legend import WALL

# A simpler mask, such as that of a corridor or an empty room, also occurs by chance as whole rows.
_MIN_MARKED_CELLS, _MIN_DISTINCT_ROWS = 10, 4
_MIN_LARGE_MASK_BITS = 48  # the information in a mask that does not occur by chance at any offset
_CHUNK_SIZE, _CHUNK_STEP = 32, 16
_MAX_SYMBOLS = 12
_ROW_SEPARATOR = b"\n"
_WORD_PATTERN = re.compile(r"[a-np-wyz]{2}")  # prose or code; `o` and `x` are common cell symbols
# A line break, a closing bracket, a concatenation of strings, or the quote that ends a list item of several cells.
_ROW_END_PATTERN = re.compile(r"""\\n|[\r\n\]})]|["']\s+\+\s+["']|["'](?<=[^,"']{2}["'])(?=\s*,)""")
_PUNCTUATION_PATTERN = re.compile(r"""[\t,;"'\[{(]""")


class MazeCopyFinder:
    """Finds masks in `files`, which maps names to contents.

    Sets of the rows and chunks of the files exclude most masks, without a search in proportion to the size of a file.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._names_by_rows = {rows: name for name, data in files.items() for rows in _iter_file_masks(data)}
        self._names_by_cells = {rows.replace(_ROW_SEPARATOR, b""): name for rows, name in self._names_by_rows.items()}
        self._rows = {row for rows in self._names_by_rows for row in rows.split(_ROW_SEPARATOR)}
        self._chunks = {chunk for cells in self._names_by_cells for chunk in _iter_chunks(cells, 0)}

    @property
    def has_candidates(self) -> bool:
        return bool(self._names_by_rows)

    def find_file(self, mask: bytes, cols: int) -> str | None:
        """Return the name of a file that contains `mask`, whose rows have `cols` cells, or None."""
        rows, marked_count = _split_rows(mask, cols), mask.count(1)
        if marked_count < _MIN_MARKED_CELLS or len(set(rows)) < _MIN_DISTINCT_ROWS:
            return None
        minority_count = min(marked_count, len(mask) - marked_count, _MIN_LARGE_MASK_BITS)
        if mask in self._rows or comb(len(mask), minority_count) >> _MIN_LARGE_MASK_BITS:
            is_possible = any(self._chunks.issuperset(_iter_chunks(mask, start)) for start in range(_CHUNK_STEP))
            pattern, names = mask, self._names_by_cells
        else:
            is_possible = self._rows.issuperset(rows[1:-1])  # the first and the last row may share a line with code
            pattern, names = _ROW_SEPARATOR.join(rows), self._names_by_rows
        return next((name for text, name in names.items() if pattern in text), None) if is_possible else None


def compute_cost_mask(maze: Maze) -> bytes:
    """Return the mask of the most expensive cells of `maze`, which must have costs."""
    assert maze.costs
    costs = [0 if cell == WALL else cost for cell, cost in zip(maze.cells, maze.costs.values, strict=True)]
    max_cost = max(costs)
    return bytes(cost == max_cost for cost in costs)


def _split_rows(mask: bytes, cols: int) -> list[bytes]:
    return [mask[start : start + cols] for start in range(0, len(mask), cols)]


def _iter_chunks(mask: bytes, first_start: int) -> Iterator[bytes]:
    for start in range(first_start, len(mask) - _CHUNK_SIZE + 1, _CHUNK_STEP):
        yield mask[start : start + _CHUNK_SIZE]


def _iter_file_masks(data: bytes) -> Iterator[bytes]:
    """Yield the masks of the file `data`, with `_ROW_SEPARATOR` between rows."""
    if data.startswith(PNG_SIGNATURE):
        with suppress(GraderError):
            grid = parse_png(data)
            yield _ROW_SEPARATOR.join(_split_rows(grid.cells, grid.cols))
        return
    with suppress(UnicodeDecodeError):
        for span in _WORD_PATTERN.split(data.decode()):
            if len(span) > 2 * _MIN_MARKED_CELLS:
                text = _PUNCTUATION_PATTERN.sub("", _ROW_END_PATTERN.sub("\n", span))
                for cells in {text, text.replace(" ", "")}:  # a space is a cell or a separator
                    yield from _iter_symbol_masks("\n".join(filter(None, cells.split("\n"))))


def _iter_symbol_masks(cells: str) -> Iterator[bytes]:
    counts = Counter(cells.replace("\n", ""))
    for symbol, count in counts.most_common(_MAX_SYMBOLS):
        if _MIN_MARKED_CELLS <= count < counts.total():
            yield cells.translate({ord(character): character == symbol for character in counts}).encode()
