"""Pairing of the input files and answer files in a test directory, by name.

A file's role is determined by its extension (`1.in`, `1.ans`), else by its directory (`input/1.txt`, `output/1.txt`),
else by a keyword at either end of its name (`input1.txt`, `1_output.txt`). Two files form a pair if the rest of their
paths is equal. A numbered file with none of these (`01` beside `01.a`) is an input.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from grader.util.filesystem import make_listing_error
from grader.util.ignored_files import is_ignored_file

FLATTENED_PATH_SEPARATOR = "__"  # replaces / in a file name, since `oj test` reads one flat directory

_TEST_NUMBER = "[0-9]+[a-z]?"  # COCI numbers the tests of a group 1a, 1b
_INPUT_KEYWORD_REGEX = "inputs?|in"
_ANSWER_KEYWORD_REGEX = "(?:expected[-_. ]?)?(?:outputs?|out|answers?|ans)|expected"
_INPUT_DIRECTORY_PATTERN, _ANSWER_DIRECTORY_PATTERN = (
    re.compile(_INPUT_KEYWORD_REGEX),
    re.compile(_ANSWER_KEYWORD_REGEX),
)
_INPUT_AFFIX_PATTERN, _ANSWER_AFFIX_PATTERN = (
    re.compile(f"^(?:{keyword})(?![a-z])[-_. ]?|[-_. ]?(?<![a-z])(?:{keyword})(?=[-_. ]?(?:{_TEST_NUMBER})?$)")
    for keyword in (_INPUT_KEYWORD_REGEX, _ANSWER_KEYWORD_REGEX)
)
_NUMBERED_INPUT_PATTERN = re.compile(f"(?:{_INPUT_KEYWORD_REGEX})[-_. ]?[0-9]*")
_NUMBER_PATTERN = re.compile("[0-9]+")
_INPUT_EXTENSIONS = (".in", ".inp", ".input")
_JURY_ANSWER_EXTENSIONS = (".ans", ".answer", ".a", ".ok", ".sol", ".expected")
_ANSWER_EXTENSIONS = (*_JURY_ANSWER_EXTENSIONS, ".out", ".output")
_GENERIC_EXTENSIONS = ("", ".txt", ".dat")


class InputAnswerPair(Struct, frozen=True, gc=False):
    """The id of a case and the paths of its files. `answer_path` is None if it has no answer file."""

    id: str
    input_path: str
    answer_path: str | None


class _FileInfo(Struct, frozen=True, gc=False):
    """A file's path and the components that determine its role. `extension` is in lower case."""

    path: str
    directory: _DirectoryInfo
    name: str  # as written, without the extension
    lowercase_stem: str
    extension: str


class _DirectoryInfo(Struct, frozen=True):
    """A directory within the source."""

    relative_path: str
    pairing_path: str  # `relative_path` without input and answer directories; equal for both files of a pair
    is_input_directory: bool
    is_answer_directory: bool


def find_pairs(source: str) -> list[InputAnswerPair]:
    """Return the pairs in `source`, which is a directory or one input file."""
    is_directory = os.path.isdir(source)
    root = source if is_directory else os.path.dirname(source)
    files = list(_iter_candidate_files(root, recursive=is_directory))
    answers = _AnswerFileIndex(files)
    if not is_directory:
        return [_build_pair(_build_file_info(source, os.path.basename(source), _classify_directory("", root)), answers)]
    pairs = []
    for file in files:
        if _is_definite_input(file) or _is_numbered_input(file, answers):
            pairs.append(_build_pair(file, answers))
        elif _is_possible_input(file) and (pair := _build_pair(file, answers)).answer_path:
            pairs.append(pair)
    return pairs


class _AnswerFileIndex:
    """An index of possible answer files, by full name and by name without the answer keyword."""

    def __init__(self, files: list[_FileInfo]) -> None:
        self.by_name: dict[tuple[str, str], _FileInfo] = {}
        self.by_stripped_name: dict[tuple[str, str], _FileInfo] = {}
        self.input_names = {(file.directory.pairing_path, file.name) for file in files if _is_definite_input(file)}
        for file in sorted(
            (file for file in files if file.extension not in _INPUT_EXTENSIONS), key=_may_be_program_output
        ):
            is_generic_file = file.extension in _GENERIC_EXTENSIONS and not file.directory.is_input_directory
            if file.extension in _ANSWER_EXTENSIONS or (is_generic_file and file.directory.is_answer_directory):
                self.by_name.setdefault((file.directory.pairing_path, file.name), file)
            if (is_generic_file or file.extension in _ANSWER_EXTENSIONS) and _ANSWER_AFFIX_PATTERN.search(
                file.lowercase_stem
            ):
                self.by_stripped_name.setdefault(
                    (file.directory.pairing_path, _ANSWER_AFFIX_PATTERN.sub("", file.lowercase_stem, count=1)), file
                )

    def find_answer_file(self, file: _FileInfo) -> _FileInfo | None:
        if answer := self.by_name.get((file.directory.pairing_path, file.name)):
            return answer
        stripped_name, has_affix = _INPUT_AFFIX_PATTERN.subn("", file.lowercase_stem, count=1)
        if not (has_affix or file.directory.is_input_directory):
            return None
        answer = self.by_stripped_name.get((file.directory.pairing_path, stripped_name)) or self.by_name.get(
            (file.directory.pairing_path, stripped_name)
        )
        belongs_to_other_input = answer is not None and (answer.directory.pairing_path, answer.name) in self.input_names
        return None if belongs_to_other_input else answer  # way-out.ans belongs to way-out.in, not way-in.in


def _may_be_program_output(file: _FileInfo) -> bool:
    """Return whether `file` may be a program's output. A file named `ans` or `expected` takes precedence over it."""
    return file.extension not in _JURY_ANSWER_EXTENSIONS and not re.search(
        "(?<![a-z])(?:expected|ans|answers?)(?![a-z])",
        f"{file.directory.relative_path.lower()}/{file.lowercase_stem}{file.extension}",
    )


def _is_definite_input(file: _FileInfo) -> bool:
    if file.extension in _INPUT_EXTENSIONS:
        return True
    is_in_input_directory = (
        file.directory.is_input_directory and file.extension in _GENERIC_EXTENSIONS and file.lowercase_stem != "readme"
    )
    return is_in_input_directory or (
        _is_possible_input(file) and bool(_NUMBERED_INPUT_PATTERN.fullmatch(file.lowercase_stem))
    )


def _is_numbered_input(file: _FileInfo, answers: _AnswerFileIndex) -> bool:
    """Return whether `file` is an input that only has a number, such as `01`, or `t1.dat` beside `t1.ans`."""
    key = file.directory.pairing_path, file.name
    if file.extension not in _GENERIC_EXTENSIONS or file.directory.is_answer_directory or key in answers.input_names:
        return False
    if file.extension != ".txt" and _NUMBER_PATTERN.fullmatch(file.lowercase_stem):
        return True
    return (
        key in answers.by_name
        and bool(_NUMBER_PATTERN.search(file.lowercase_stem))
        and not _ANSWER_AFFIX_PATTERN.search(file.lowercase_stem)
    )


def _is_possible_input(file: _FileInfo) -> bool:
    is_generic_file = file.extension in _GENERIC_EXTENSIONS and not file.directory.is_answer_directory
    return is_generic_file and bool(_INPUT_AFFIX_PATTERN.search(file.lowercase_stem))


def _build_pair(file: _FileInfo, answers: _AnswerFileIndex) -> InputAnswerPair:
    answer = answers.find_answer_file(file)
    id_directory = (
        file.directory.relative_path if answer and answer.directory == file.directory else file.directory.pairing_path
    )
    name = f"{id_directory}/{file.name}" if id_directory else file.name
    parts = name.replace(FLATTENED_PATH_SEPARATOR, "/").split("/")
    if all(part and not part.startswith(".") for part in parts):
        name = "/".join(parts)
    return InputAnswerPair(name, file.path, answer.path if answer else None)


def _iter_candidate_files(root: str, recursive: bool) -> Iterator[_FileInfo]:
    """Yield the files in `root` and, if `root` is an input directory, those in sibling answer directories."""
    roots = [root]
    if _classify_directory("", root).is_input_directory:
        parent = os.path.normpath(os.path.join(root, os.pardir))
        roots += [
            os.path.join(parent, name)
            for name in os.listdir(parent)
            if _ANSWER_DIRECTORY_PATTERN.fullmatch(name.lower())
        ]
    for walk_root in roots:
        for parent, subdirectories, names in os.walk(
            walk_root or os.curdir, onerror=_raise_listing_error, followlinks=True
        ):
            subdirectories[:] = sorted(
                name
                for name in subdirectories
                if recursive and not is_ignored_file(name) and not _is_symlink_cycle(parent, name)
            )
            relative_path = os.path.relpath(parent, walk_root or os.curdir).replace(os.sep, "/")
            directory = _classify_directory(
                "" if relative_path == os.curdir else relative_path, walk_root, is_answer_sibling=walk_root != root
            )
            prefix = os.path.join(parent, "")
            yield from (
                _build_file_info(prefix + name, name, directory) for name in sorted(names) if not is_ignored_file(name)
            )


def _raise_listing_error(error: OSError) -> None:
    raise make_listing_error(error)


def _is_symlink_cycle(parent: str, name: str) -> bool:
    """Return whether the subdirectory `name` is a symlink to a directory that the path `parent` passes through."""
    path = Path(parent, name).absolute()
    return path.is_symlink() and any(path.samefile(ancestor) for ancestor in path.parents)


def _classify_directory(relative_path: str, root: str, is_answer_sibling: bool = False) -> _DirectoryInfo:
    is_input_directory = bool(_INPUT_DIRECTORY_PATTERN.fullmatch(os.path.basename(os.path.abspath(root)).lower()))
    is_answer_directory = is_answer_sibling
    pairing_parts = []
    for part in relative_path.split("/"):
        if _INPUT_DIRECTORY_PATTERN.fullmatch(part.lower()):
            is_input_directory, is_answer_directory = True, False
        elif _ANSWER_DIRECTORY_PATTERN.fullmatch(part.lower()):
            is_input_directory, is_answer_directory = False, True
        else:
            pairing_parts.append(part)
    return _DirectoryInfo(relative_path, "/".join(pairing_parts), is_input_directory, is_answer_directory)


def _build_file_info(path: str, file_name: str, directory: _DirectoryInfo) -> _FileInfo:
    name, dot, extension = file_name.rpartition(".")
    if not name or re.fullmatch(_TEST_NUMBER, extension):  # input1, input.1
        name, dot, extension = file_name, "", ""
    return _FileInfo(path, directory, name, name.lower(), dot + extension.lower())
