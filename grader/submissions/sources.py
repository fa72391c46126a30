"""Assembles a `Source` from a submission: detects the language, adds provided files and selects what to compile."""

import os
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable

from msgspec.structs import replace

from grader.errors import SubmissionError, quote_text
from grader.languages import c_scanner, entry_point
from grader.languages.base import Language, Source
from grader.languages.registry import detect_file_language
from grader.submissions.build_settings import BuildSettings
from grader.submissions.provided_paths import resolve_provided_paths
from grader.util.compressed_files import FileContents, compress_if_large, sum_file_sizes

MAX_PROGRAM_BYTES = 8 * 1024 * 1024
MAX_SOURCE_FILES = 1000
MAX_DATA_FILE_BYTES = 1024 * 1024  # a larger file is a report or a binary
_DOCUMENT_SUFFIXES = (".pdf", ".doc", ".docx", ".md", ".html", "readme", "readme.txt")
# Relative paths such as ./dev/stdin work on Baekjoon, and many programs written for it use them.
_RELATIVE_DEVICE_PATTERN = rb"""(["'`])(?:\.\.?/)*+(dev/std(?:in|out)\1)"""


def assemble_source(files: FileContents, build_settings: BuildSettings) -> Source | None:
    """Return the program in `files`, or None if they have no source file in a known language."""
    files = _strip_wrapper_directories(files, build_settings)
    language = _detect_program_language(files, build_settings)
    if language is None:
        return None
    if _is_cpp_saved_as_c(files, language, build_settings):
        language = build_settings.languages["cpp"]
    submitted_files = _select_submission_files(files, language, build_settings)
    provided_files = resolve_provided_paths(build_settings.provided_files, submitted_files, language)
    files = submitted_files | {
        name: normalize_file_content(name, data, language, build_settings) for name, data in provided_files.items()
    }
    compiled_files = tuple(sorted(name for name in files if _is_compiled_by(language, name, build_settings)))
    if len(compiled_files) > MAX_SOURCE_FILES:
        raise SubmissionError(f"the program is over the limit of {MAX_SOURCE_FILES:,} source files")
    _validate_no_path_conflicts(files)
    source = Source(
        language, files, compiled_files, provided_files=tuple(provided_files), entry_names=build_settings.entry_names
    )
    if build_settings.function:
        from grader.drivers.injection import add_driver

        source = add_driver(language.prepare_source(_avoid_output_path_conflict(source)), build_settings.function)
    elif language.uses_placeholder("{sources}") or language.uses_placeholder("{main}"):
        # Without these placeholders, the build command selects its own files, as make does.
        source = language.select_entry_file(language.prepare_source(_avoid_output_path_conflict(source)))
    source_files = map_files_to_languages(submitted_files, build_settings).keys()
    # The selection of a function's file, or of the language, is also a choice.
    if source.entry_file in source_files and (build_settings.function or source_files - compiled_files):
        source = source.replace_entry_file(source.entry_file, source_files)
    return replace(source, files=compress_if_large(source.files))


def _strip_wrapper_directories(files: FileContents, build_settings: BuildSettings) -> FileContents:
    """Return `files` without the directories that only wrap the project, and without documents outside them."""
    directories = [name.split("/")[:-1] for name in files if not name.lower().endswith(_DOCUMENT_SUFFIXES)]
    commands = (
        argument for language in build_settings.languages.values() for argument in language.build + language.run
    )
    paths = map(os.path.normpath, (*build_settings.provided_files, *commands))
    referenced_directories = {path.partition("/")[0] for path in paths if "/" in path}
    wrapper_prefix = ""
    for names in zip(*directories, strict=False):
        if len(set(names)) > 1 or names[0] in referenced_directories:
            break
        wrapper_prefix += f"{names[0]}/"
    return {name.removeprefix(wrapper_prefix): data for name, data in files.items() if name.startswith(wrapper_prefix)}


def map_files_to_languages(names: Iterable[str], build_settings: BuildSettings) -> dict[str, Language]:
    return {name: language for name in names if (language := detect_file_language(name, build_settings.languages))}


def _detect_program_language(files: FileContents, build_settings: BuildSettings) -> Language | None:
    language_by_file = map_files_to_languages(files, build_settings)
    cpp = build_settings.languages["cpp"]
    if not language_by_file and build_settings.function and any(name.endswith(cpp.header_extensions) for name in files):
        return cpp
    if not language_by_file:  # the submission may be a header that a provided file includes
        provided_files = map_files_to_languages(build_settings.provided_files, build_settings)
        language_by_file = {
            name: language
            for name, language in provided_files.items()
            if any(file_name.endswith(language.header_extensions) for file_name in files)
        }

    def mentions_maze_search(name: str) -> bool:
        return entry_point.mentions_maze_search(language_by_file[name].strip_comments(files.get(name, b"")))

    has_main_file = any(map(entry_point.is_main_file, language_by_file))
    has_makefile = any(name.lower() == "makefile" for name in files)
    entry_files = entry_point.match_entry_names(language_by_file, build_settings.entry_names)
    if not entry_files:  # a provided entry file selects the submitted files in its language
        provided_languages = map_files_to_languages(build_settings.provided_files, build_settings)
        provided_entry_files = entry_point.match_entry_names(provided_languages, build_settings.entry_names)
        entry_languages = {provided_languages[name] for name in provided_entry_files}
        entry_files = [name for name, language in language_by_file.items() if language in entry_languages]
    preferences: Iterable[entry_point.CandidatePredicate] = (
        set(entry_files).__contains__,
        lambda name: not entry_point.is_test_file(name, files.get(name, b"")),
        entry_point.is_top_level_main_file,
        lambda name: entry_point.is_main_file(name) and mentions_maze_search(name),
        lambda name: "build" in language_by_file[name].overridden_settings,
        lambda name: has_makefile and language_by_file[name].uses_placeholder("{sources}"),
        lambda name: has_main_file and mentions_maze_search(name),
        entry_point.is_main_file,
    )
    names = list(language_by_file)
    for predicate in preferences:
        if language := _find_common_language({language_by_file[name] for name in names}):
            return language
        names = [name for name in names if predicate(name)] or names
    if names and not (language := _find_common_language({language_by_file[name] for name in names})):
        language_names = ", ".join(sorted({language_by_file[name].name for name in names}))
        raise SubmissionError(f"the submission mixes languages ({language_names}); name its entry file main")
    return language


def _is_cpp_saved_as_c(files: FileContents, language: Language, build_settings: BuildSettings) -> bool:
    """Return whether a .c file contains C++, unless the suite overrides the C settings.

    Other judges select the language from a menu, so such files are common.
    """
    if language.name != "c" or language.overridden_settings:
        return False
    compiled_files = [name for name in files if _is_compiled_by(language, name, build_settings)]
    return any(
        c_scanner.includes_cpp_header(files[name])
        for name in compiled_files
        if not entry_point.is_test_file(name, files[name])
    )


def _find_common_language(languages: set[Language]) -> Language | None:
    """Return the member of `languages` that can compile the files of all the others, or None."""
    names = {language.name for language in languages}
    return next((language for language in languages if names <= {language.name, *language.compatible_languages}), None)


def _is_compiled_by(language: Language, name: str, build_settings: BuildSettings) -> bool:
    file_language = detect_file_language(name, build_settings.languages)
    return file_language is not None and file_language.name in (language.name, *language.compatible_languages)


def _select_submission_files(
    files: FileContents, language: Language, build_settings: BuildSettings
) -> dict[str, bytes]:
    retained_files = {
        name: data
        for name, data in files.items()
        if len(data) <= MAX_DATA_FILE_BYTES or _is_compiled_by(language, name, build_settings)
    }
    if sum_file_sizes(retained_files) > MAX_PROGRAM_BYTES:
        raise SubmissionError("the program is over the limit of 8 MB")
    return {name: normalize_file_content(name, data, language, build_settings) for name, data in retained_files.items()}


def normalize_file_content(name: str, data: bytes, language: Language, build_settings: BuildSettings) -> bytes:
    """Return `data` without a BOM. In code, also convert UTF-16 to UTF-8 and make dev/std* paths absolute.

    Windows editors can save code in these encodings, which compilers reject.
    """
    is_code = name.endswith(language.header_extensions) or _is_compiled_by(language, name, build_settings)
    if is_code and data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        data = data.decode("utf-16", errors="replace").encode()
    data = data.removeprefix(BOM_UTF8)
    return re.sub(_RELATIVE_DEVICE_PATTERN, rb"\1/\2", data) if is_code and b"dev/std" in data else data


def _validate_no_path_conflicts(files: FileContents) -> None:
    directories: set[str] = set()
    for name in files:
        while (name := name.rpartition("/")[0]) and name not in directories:
            directories.add(name)
    if conflicts := directories.intersection(files):
        raise SubmissionError(f"the submission's file names clash: {quote_text(min(conflicts))} is also a directory")


def _avoid_output_path_conflict(source: Source) -> Source:
    """Return `source` with its files moved under source/ if a directory has the name of the build output."""
    output_prefix = f"{os.path.normpath(source.language.run[0])}/"
    if not source.language.run[0].startswith("./") or not any(name.startswith(output_prefix) for name in source.files):
        return source
    return replace(
        source,
        files={f"source/{name}": data for name, data in source.files.items()},
        compiled_files=tuple(f"source/{name}" for name in source.compiled_files),
        provided_files=tuple(f"source/{name}" for name in source.provided_files),
    )
