"""Validation of `provided`. Every contestant gets its files, so none of them may reveal a hidden case."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from grader.cases import reader
from grader.cases.maze_files import MazeFileCache
from grader.errors import GraderError
from grader.mazes.maze import Maze
from grader.mazes.parsing.legend import WALL
from grader.suites.contest import JudgedCase
from grader.suites.discovery import CaseFile, discover_case_files, find_suite_root
from grader.suites.maze_copies import MazeCopyFinder, compute_cost_mask
from grader.suites.settings import Suite
from grader.suites.testfiles.locator import PairLocator
from grader.suites.testfiles.model import FileCase
from grader.util.filesystem import read_bytes

_MAX_WHITESPACE_FACTOR = 3  # a copy with other whitespace is at most this many times smaller than its original


def reject_hidden_provided_files(provided_files: Mapping[str, bytes], cases: Sequence[JudgedCase]) -> None:
    """Raise `GraderError` if one of `provided_files` is a copy of a hidden case's file, or contains its maze.

    All hidden cases in the suites of `cases` count, selected or not.
    """
    file_by_directory = {os.path.dirname(case.file): case.file for case in cases if not isinstance(case, FileCase)}
    roots = sorted(set(map(find_suite_root, file_by_directory.values())))
    case_files = [file for root in roots for file in discover_case_files([root]) if os.path.isfile(file.path)]
    for find_copies in (_find_file_copies, _find_maze_copies):
        for path, name in find_copies(provided_files, cases, case_files):
            message = f"this belongs to a hidden case, but `provided` gives it to contestants as {name}; remove that"
            raise GraderError(message, os.path.normpath(path))


def _find_file_copies(
    provided_files: Mapping[str, bytes], cases: Sequence[JudgedCase], case_files: list[CaseFile]
) -> Iterator[tuple[str, str]]:
    """Yield the path of each hidden file that equals a provided file apart from whitespace, with that file's name."""
    names_by_content = {_normalize_whitespace(data): name for name, data in provided_files.items() if data.strip()}
    max_size = _MAX_WHITESPACE_FACTOR * max(map(len, provided_files.values()))
    paths = _find_hidden_test_files([case for case in cases if isinstance(case, FileCase)], max_size)
    for file in case_files:
        if file.suite.is_hidden:
            paths += [file.path, *reader.list_referenced_maze_files(file.path, read_bytes(file.path))]
    for path in filter(os.path.isfile, paths):
        if os.path.getsize(path) <= max_size and (
            name := names_by_content.get(_normalize_whitespace(read_bytes(path)))
        ):
            yield path, name


def _find_hidden_test_files(cases: list[FileCase], max_size: int) -> list[str]:
    """Return the hidden test files of up to `max_size` bytes in the suites of `cases` that equal no visible file."""
    hidden_by_path = {
        path: located_pair.suite.is_hidden
        for root in sorted({case.root_directory for case in cases})
        for located_pair in PairLocator(root, Suite()).locate_pairs("")
        for path in (located_pair.pair.input_path, located_pair.pair.answer_path)
        if path and os.path.isfile(path)
    }
    # A zip may also be hidden by a suite file outside of it.
    for case in cases:
        paths = (case.input_file.path, case.answer_file.path)
        hidden_by_path |= dict.fromkeys(map(os.path.abspath, paths), case.suite.is_hidden)
    contents = {
        path: _normalize_whitespace(read_bytes(path)) for path in hidden_by_path if os.path.getsize(path) <= max_size
    }
    visible_contents = {content for path, content in contents.items() if not hidden_by_path[path]}
    return [path for path, content in contents.items() if content not in visible_contents]


def _find_maze_copies(
    provided_files: Mapping[str, bytes], cases: Sequence[JudgedCase], case_files: list[CaseFile]
) -> Iterator[tuple[str, str]]:
    """Yield the path of each hidden case whose maze is in a provided file and in no visible case, with that name."""
    finder = MazeCopyFinder(provided_files)
    if not finder.has_candidates:
        return
    mazes = [(case.file, case.suite, problem.maze) for case in cases for problem in case.problems]
    loaded_paths = {os.path.abspath(case.file) for case in cases}
    for file in case_files:
        if os.path.abspath(file.path) not in loaded_paths:
            mazes += [(file.path, file.suite, maze) for maze in _read_valid_mazes(file)]
    seen_mazes = {(maze.cells, maze.costs) for _, suite, maze in mazes if not suite.is_hidden}
    visible_walls = {cells for cells, _ in seen_mazes}
    for path, _, maze in mazes:
        if (maze.cells, maze.costs) not in seen_mazes:
            seen_mazes.add((maze.cells, maze.costs))
            are_walls_secret = WALL in maze.cells and maze.cells not in visible_walls
            mask = compute_cost_mask(maze) if maze.costs and not are_walls_secret else maze.cells
            if name := finder.find_file(mask, maze.cols):
                yield path, name


def _read_valid_mazes(file: CaseFile) -> Iterator[Maze]:
    with suppress(GraderError):  # the file is not selected, so its errors do not concern this run
        data, suite = read_bytes(file.path), file.suite
        for entry in reader.read_entries(file.path, data, suite.legend, suite.rules, MazeFileCache()):
            yield entry.document.load_maze()


def _normalize_whitespace(data: bytes) -> bytes:
    return b" ".join(data.split())
