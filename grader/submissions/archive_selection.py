"""Decides whether the program of an upload is in its archives or in the source files next to them."""

import os
from contextlib import suppress
from enum import IntEnum

from grader.errors import SubmissionError
from grader.languages import entry_point
from grader.submissions.archives import is_archive, list_archive_members
from grader.submissions.build_settings import BuildSettings
from grader.submissions.sources import map_files_to_languages, normalize_file_content
from grader.submissions.upload_files import read_upload_files
from grader.util.compressed_files import FileContents


class _ProgramLikelihood(IntEnum):
    """How strongly a set of source files indicates that it is the solution."""

    NO_SOURCE = 0
    UNRELATED_SOURCE = 1
    PLAUSIBLE_SOURCE = 2  # it reads input or mentions a maze
    SEARCH_PROGRAM = 3  # it reads input and mentions a search algorithm
    ENTRY_FILE = 4


def extract_archives(files: FileContents, build_settings: BuildSettings) -> FileContents:
    """Return `files` with archives extracted, unless the other files are at least as likely to be the solution.

    Such an archive is a backup or data, so it need not even be valid.
    """
    archives = {name: data for name, data in files.items() if is_archive(name)}
    if not archives:
        return files
    other_files = {name: data for name, data in files.items() if name not in archives}
    code_by_name = _read_code(other_files, build_settings)
    if not code_by_name:
        return read_upload_files(list_archive_members(archives)) | other_files
    likelihood = _estimate_likelihood(code_by_name, build_settings)
    if likelihood >= (
        _ProgramLikelihood.ENTRY_FILE if build_settings.entry_names else _ProgramLikelihood.SEARCH_PROGRAM
    ):
        return files
    with suppress(SubmissionError):
        archived_files = read_upload_files(list_archive_members(archives))
        archived_code = _read_code(archived_files, build_settings)
        archive_likelihood = _estimate_likelihood(archived_code, build_settings)
        scripts = {name for name, code in code_by_name.items() if entry_point.reads_input(code)}
        has_older_version = not set(map(os.path.basename, scripts)).isdisjoint(map(os.path.basename, archived_code))
        if archive_likelihood is not _ProgramLikelihood.SEARCH_PROGRAM:
            scripts = set()
        elif has_older_version:
            return files
        if archive_likelihood > likelihood:  # omit `scripts`, which would compete for the entry file
            return archived_files | {name: data for name, data in other_files.items() if name not in scripts}
    return files


def _read_code(files: FileContents, build_settings: BuildSettings) -> dict[str, bytes]:
    """Return the content of the source files that are not tests, by name."""
    return {
        name: normalize_file_content(name, files[name], language, build_settings)
        for name, language in map_files_to_languages(files, build_settings).items()
        if not entry_point.is_test_file(name, files[name])
    }


def _estimate_likelihood(code_by_name: dict[str, bytes], build_settings: BuildSettings) -> _ProgramLikelihood:
    if entry_point.match_entry_names(code_by_name, build_settings.entry_names):
        return _ProgramLikelihood.ENTRY_FILE
    code = b"\n".join(code_by_name.values())
    if entry_point.reads_input(code) and entry_point.mentions_search_algorithm(code):
        return _ProgramLikelihood.SEARCH_PROGRAM
    if entry_point.reads_input(code) or entry_point.mentions_maze_search(code):
        return _ProgramLikelihood.PLAUSIBLE_SOURCE
    return _ProgramLikelihood.UNRELATED_SOURCE if code_by_name else _ProgramLikelihood.NO_SOURCE
