"""Selects the entry file of a submission.

A sequence of predicates narrows the candidates. A predicate that no candidate satisfies is skipped. If several
different candidates remain, the submission is rejected as ambiguous. Comments never affect the selection.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Protocol, Self

from grader.errors import SubmissionError
from grader.util.compressed_files import FileContents

type CandidatePredicate = Callable[[str], object]

_MAX_LISTED_NAMES = 5
_TEST_NAME_PATTERN = r"(?:^|[/_.-])(?i:(?:unit)?test(?:s|er|ing)?|specs?)(?![a-z])|[a-z]Test(?:s|er)?(?![a-z])"
_TEST_CODE_PATTERN = rb"assert|unittest|pytest"
_SOURCE_ROOT_PATTERN = r"^(?:src|sources?)/(?:main/(?:java|kotlin)/)?"
_STRING_PATTERN = rb""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
# These two patterns consume a string literal without capturing it.
_IMPORT_PATTERN = _STRING_PATTERN + rb"|(\b(?:import|from|require|require_relative|load|mod|uses?)\b[^\n]*+)"
_IDENTIFIER_PATTERN = _STRING_PATTERN + rb"|([\w\x80-\xff]++)"
_WORD_PATTERN = rb"[\w\x80-\xff-]++"
_INPUT_PATTERN = (
    rb"(?i)stdin|argv|argparse|args\s*+[\[.]|\b(?:input|f?open|cin|f?gets|getchar|argf)\b|scan[fn]|fstream|read"
)
_SEARCH_ALGORITHM_PATTERN = rb"(?i)[bd]fs|queue|deque|heap|stack|visited|seen"
_MAZE_SEARCH_PATTERN = rb"(?i)maze|labyrinth|[bd]fs|queue|deque|solve|visited"


class SourceFiles(Protocol):
    """The part of `base.Source` that the selection needs."""

    @property
    def files(self) -> FileContents: ...
    @property
    def compiled_files(self) -> tuple[str, ...]: ...
    @property
    def provided_files(self) -> tuple[str, ...]: ...
    @property
    def entry_names(self) -> tuple[str, ...]: ...
    @property
    def entry_file(self) -> str: ...
    def read_code(self, file_name: str) -> bytes: ...
    def exclude_files(self, file_names: set[str]) -> Self: ...
    def replace_entry_file(self, entry_file: str, candidates: Collection[str]) -> Self: ...


def get_lowercase_stem(file_name: str) -> str:
    return _get_stem(file_name).lower()


def is_test_file(file_name: str, content: bytes) -> bool:
    """Return whether the file is a test. A top-level test.py may be the program, so its `content` decides."""
    if get_lowercase_stem(file_name) == "test" and "/" not in file_name:
        return bool(re.search(_TEST_CODE_PATTERN, content))
    return bool(re.search(_TEST_NAME_PATTERN, file_name))


def is_main_file(file_name: str) -> bool:
    return get_lowercase_stem(file_name) in ("main", "__main__")


def is_top_level_main_file(file_name: str) -> bool:
    """Return whether the file is named main and is not in a subdirectory, which may hold another assignment."""
    return is_main_file(file_name) and "/" not in re.sub(_SOURCE_ROOT_PATTERN, "", file_name)


def mentions_maze_search(code: bytes) -> bool:
    return bool(re.search(_MAZE_SEARCH_PATTERN, code))


def mentions_search_algorithm(code: bytes) -> bool:
    return bool(re.search(_SEARCH_ALGORITHM_PATTERN, code))


def reads_input(code: bytes) -> bool:
    return bool(re.search(_INPUT_PATTERN, code))


def match_entry_names(file_names: Collection[str], entry_names: Iterable[str]) -> list[str]:
    """Return the files, in any directory, that have the first of `entry_names` that any file has, ignoring case."""
    for entry_name in entry_names:
        if matches := [name for name in file_names if f"/{name}".casefold().endswith(f"/{entry_name}".casefold())]:
            return [name for name in matches if name == entry_name] or matches
    return []


def narrow_candidates(candidates: Sequence[str], preferences: Iterable[CandidatePredicate]) -> Sequence[str]:
    """Return the `candidates` that remain after each of `preferences` that some of them satisfy."""
    for predicate in preferences:
        if len(candidates) > 1:
            candidates = [name for name in candidates if predicate(name)] or candidates
    return candidates


def require_single_candidate(candidates: Sequence[str]) -> str:
    if len(candidates) > 1:
        names = ", ".join(candidates[:_MAX_LISTED_NAMES])
        raise SubmissionError(f"any of {names} could be the entry file; rename the entry file to main")
    return candidates[0]


def find_imported_files(file_name: str, code: bytes, files_by_stem: Mapping[str, Sequence[str]]) -> set[str]:
    """Return the other files that `code` imports. A file in the directory of `file_name` hides those of its name."""
    words = re.findall(_WORD_PATTERN, b"\n".join(re.findall(_IMPORT_PATTERN, code)).lower())
    imported_files: set[str] = set()
    for stem in (files_by_stem.keys() & map(os.fsdecode, words)) - {get_lowercase_stem(file_name)}:
        siblings = [name for name in files_by_stem[stem] if os.path.dirname(name) == os.path.dirname(file_name)]
        imported_files.update(siblings or files_by_stem[stem])
    return imported_files


def group_files_by_stem(file_names: Iterable[str]) -> dict[str, list[str]]:
    files_by_stem: dict[str, list[str]] = {}
    for name in file_names:
        files_by_stem.setdefault(get_lowercase_stem(name), []).append(name)
    return files_by_stem


def select_entry_module[S: SourceFiles](source: S, entry_point_pattern: bytes) -> S:
    """Return `source` with its entry file, for a language in which any file can be run."""
    files_by_stem = group_files_by_stem(source.compiled_files)
    return _select_entry_file(
        source,
        source.compiled_files,
        lambda name, code: find_imported_files(name, code, files_by_stem),
        entry_point_pattern,
    )


def select_main_file[S: SourceFiles](source: S, main_files: Sequence[str], *, has_classes: bool = False) -> S:
    """Return `source` with one of `main_files`, which each define a main function, as its entry file.

    If `has_classes`, code uses another file by naming the class that has the file's name.
    """
    file_by_class = {os.fsencode(_get_stem(name)): name for name in source.compiled_files if has_classes}

    def find_used_files(name: str, code: bytes) -> set[str]:
        class_names = (file_by_class.keys() & re.findall(_IDENTIFIER_PATTERN, code)) - {os.fsencode(_get_stem(name))}
        return {file_by_class[class_name] for class_name in class_names}

    return _select_entry_file(source, main_files, find_used_files) if main_files else source


def exclude_other_main_files[S: SourceFiles](source: S, main_files: Sequence[str]) -> S:
    """Return `source` without the `main_files` but its entry file, and their directories that have a Makefile."""
    other_main_files = set(main_files) - {source.entry_file}
    top_directories = {name.partition("/")[0] for name in other_main_files} - {source.entry_file.partition("/")[0]}
    project_prefixes = tuple(
        f"{directory}/" for directory in top_directories if f"{directory}/Makefile" in source.files
    )
    return source.exclude_files(
        other_main_files | {name for name in source.compiled_files if name.startswith(project_prefixes)}
    )


def _select_entry_file[S: SourceFiles](
    source: S,
    candidates: Sequence[str],
    find_used_files: Callable[[str, bytes], set[str]],
    entry_point_pattern: bytes = b"",
) -> S:
    """Return `source` with the best of `candidates`. `find_used_files` gets the name and the code of a file."""
    matches = match_entry_names(candidates, source.entry_names) or candidates
    if len(matches) == 1:
        return source.replace_entry_file(matches[0], candidates)
    code_by_file = {name: source.read_code(name) for name in source.compiled_files}
    test_files = {name for name, code in code_by_file.items() if is_test_file(name, code)}
    used_files_by_file = {name: find_used_files(name, code) for name, code in code_by_file.items()}
    used_files = set().union(*(files for name, files in used_files_by_file.items() if name not in test_files))
    submitted_stems = {
        os.fsencode(get_lowercase_stem(name)) for name in source.compiled_files if name not in source.provided_files
    }
    main_directories = {os.path.dirname(name) for name in matches if is_main_file(name)}

    def is_provided_driver(name: str) -> object:
        return name in source.provided_files and submitted_stems.intersection(
            re.findall(_WORD_PATTERN, code_by_file[name].lower())
        )

    def match_with_used_files(pattern: bytes) -> CandidatePredicate:
        matching_files = {name for name, code in code_by_file.items() if re.search(pattern, code)}
        return lambda name: matching_files & {name, *used_files_by_file[name]}

    preferences: Iterable[CandidatePredicate] = (
        lambda name: name not in test_files,
        is_top_level_main_file,
        lambda name: is_main_file(name) or os.path.dirname(name) not in main_directories,
        is_provided_driver,
        lambda name: name not in source.provided_files,
        lambda name: name not in used_files or is_main_file(name),
        match_with_used_files(_INPUT_PATTERN),
        match_with_used_files(_MAZE_SEARCH_PATTERN),
        lambda name: get_lowercase_stem(name) != "test",
        lambda name: is_main_file(name) or re.search(entry_point_pattern, code_by_file[name]) or _is_named_maze(name),
        lambda name: re.search("solution|solve", name, re.IGNORECASE),
        _is_named_maze,
        is_main_file,
    )
    matches = narrow_candidates(matches, preferences)
    min_depth = min(name.count("/") for name in matches)
    matches = [name for name in matches if name.count("/") == min_depth]
    are_copies = len({(os.path.basename(name), source.files[name]) for name in matches}) == 1
    return source.replace_entry_file(matches[0] if are_copies else require_single_candidate(matches), candidates)


def _is_named_maze(file_name: str) -> bool:
    return "maze" in os.path.splitext(file_name)[0].lower().split("/")


def _get_stem(file_name: str) -> str:
    return os.path.splitext(os.path.basename(file_name))[0]
