"""Discovery of case files, and resolution of the id and the suite settings of each."""

import os
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError, format_suggestion
from grader.suites.settings import Suite, read_suite
from grader.suites.source_directory import find_package_root, is_archive_path, iter_ancestors
from grader.util.filesystem import make_listing_error

SUITE_FILE = "suite.yaml"
_CASE_FILE_EXTENSIONS = (".yaml", ".yml")
_SUITE_FILE_NAMES = (SUITE_FILE, "suite.yml")
_IGNORED_FILE_PREFIXES = ("._", ".#")  # macOS resource forks and Emacs lock files


class CaseFile(Struct, frozen=True):
    """A case file and its settings. `id` is the prefix of the ids of its cases."""

    id: str
    path: str
    suite: Suite


class SuiteLocation(Struct, frozen=True):
    """The id and the effective suite settings of a directory or file."""

    id: str  # the path relative to the suite root
    suite: Suite


def discover_case_files(paths: Sequence[str]) -> list[CaseFile]:
    """Return the case files at and under `paths`, sorted by id. Raise `GraderError` if there are none."""
    package_path = next(filter(find_package_root, paths), None)
    if test_path := package_path or next(filter(is_archive_path, paths), None):
        raise _create_test_files_error(test_path)
    if case_files := list_case_files(paths):
        return case_files
    from grader.suites.pairing import find_pairs  # lazy import: only for the error message

    if test_path := next(filter(find_pairs, paths), None):
        raise _create_test_files_error(test_path)
    raise GraderError(f"no cases in {', '.join(paths)}; a case is a .yaml or .yml file")


def _create_test_files_error(path: str) -> GraderError:
    return GraderError(
        "this command needs case files, but these are test files, which only `judge` and `show` read; "
        "`grader import` converts those of a maze problem",
        path,
    )


def select_outermost_paths(paths: Sequence[str]) -> list[str]:
    """Return `paths` without duplicates and without any path that is inside another one."""
    path_by_absolute_path = {os.path.abspath(path): path for path in paths}
    return [
        path
        for absolute_path, path in path_by_absolute_path.items()
        if not any(ancestor in path_by_absolute_path for ancestor in iter_ancestors(absolute_path))
    ]


def list_case_files(paths: Sequence[str]) -> list[CaseFile]:
    """Return the case files at and under `paths`, sorted by id."""
    root_by_path = {path: find_suite_root(path) for path in select_outermost_paths(paths)}
    prefixes = compute_id_prefixes(set(root_by_path.values()))
    case_files: list[CaseFile] = []
    for path, root in root_by_path.items():
        location = resolve_suite_location(path, prefixes[root])
        if os.path.isdir(path):
            case_files += _walk_case_files(path, location.id, location.suite, frozenset())
        else:
            case_files.append(CaseFile(os.path.splitext(location.id)[0], path, location.suite))
    case_files.sort(key=lambda file: file.id)
    return case_files


def compute_id_prefixes(roots: set[str]) -> dict[str, str]:
    """Return the id prefix of each root: empty, the base name or a relative path, whichever first makes it unique."""
    if len(roots) <= 1:
        return dict.fromkeys(roots, "")
    names = {root: os.path.basename(root) for root in roots}
    if len(set(names.values())) == len(roots):
        return names
    common_parent = os.path.commonpath([os.path.dirname(root) for root in roots])
    return {root: os.path.relpath(root, common_parent) for root in roots}


def find_suite_root(path: str) -> str:
    """Return the directory to which the ids at `path` are relative."""
    return _find_root_and_suite_files(path)[0]


def find_existing_ancestor(path: str) -> str:
    """Return the nearest existing directory above `path`."""
    return next(filter(os.path.isdir, iter_ancestors(os.path.abspath(path))), path)


def _find_root_and_suite_files(path: str) -> tuple[str, list[tuple[str, str]]]:
    """Return the suite root of `path`, and the (directory, suite file) pairs at or above it, outermost first."""
    if not os.path.exists(path):
        raise GraderError("there is no such file or directory", path)
    absolute_path = _resolve_symlinks_into_suite(path)
    suite_files = _find_suite_files(absolute_path)
    return (suite_files[0][0] if suite_files else _get_directory(absolute_path)), suite_files


def _get_directory(path: str) -> str:
    return path if os.path.isdir(path) else os.path.dirname(path)


def _find_suite_files(absolute_path: str) -> list[tuple[str, str]]:
    directory = _get_directory(absolute_path)
    return [
        (ancestor, file)
        for ancestor in reversed([directory, *iter_ancestors(directory)])
        if (file := _find_suite_file(ancestor))
    ]


def _resolve_symlinks_into_suite(path: str) -> str:
    """Return the real path if the symlinks in `path` only bypass suite files, and otherwise the absolute path."""
    absolute_path, real_path = os.path.abspath(path), os.path.realpath(path)
    if absolute_path == real_path:
        return absolute_path
    apparent_directories, real_directories = (
        {os.path.realpath(directory) for directory, _ in _find_suite_files(candidate_path)}
        for candidate_path in (absolute_path, real_path)
    )
    return real_path if apparent_directories < real_directories else absolute_path


def resolve_suite_location(path: str, id_prefix: str = "") -> SuiteLocation:
    """Return the id and settings of `path`. For a directory, the settings include its own suite file."""
    root, suite_files = _find_root_and_suite_files(path)

    def compute_id(inner_path: str) -> str:
        return join_id(id_prefix, "" if inner_path == root else os.path.relpath(inner_path, root))

    suite = Suite()
    for directory, file in suite_files:
        display_path = file if os.path.isabs(path) else os.path.relpath(file)
        suite = read_suite(display_path, suite, compute_id(directory) or ".", is_root=directory == root)
    absolute_path = _resolve_symlinks_into_suite(path)
    if absolute_path != os.path.realpath(path):
        suite = inherit_hidden_from_target(suite, path, {})
    return SuiteLocation(compute_id(absolute_path), suite)


def inherit_hidden_from_target(suite: Suite, link_path: str, hidden_by_directory: dict[str, bool]) -> Suite:
    """Return `suite`, made hidden if the target of `link_path` is hidden. `hidden_by_directory` is a cache."""
    if suite.is_hidden or not os.path.exists(link_path):
        return suite
    directory = _get_directory(os.path.realpath(link_path))
    if directory not in hidden_by_directory:
        hidden_by_directory[directory] = resolve_suite_location(directory).suite.is_hidden
    return replace(suite, is_hidden=True) if hidden_by_directory[directory] else suite


def _walk_case_files(
    directory: str, directory_id: str, suite: Suite, ancestor_paths: frozenset[str]
) -> Iterator[CaseFile]:
    real_path = os.path.realpath(directory)
    if real_path in ancestor_paths:  # a symlink cycle
        return
    try:
        children = list(os.scandir(directory))
    except OSError as error:
        raise make_listing_error(error) from None
    prefix = f"{directory_id}/" if directory_id else ""
    hidden_by_directory: dict[str, bool] = {}
    for child in children:
        if child.is_dir():
            is_provided_directory = os.path.abspath(child.path) == suite.provided_directory
            if not child.name.startswith(".") and child.name != "__MACOSX" and not is_provided_directory:
                suite_file = _find_suite_file(child.path)
                child_suite = read_suite(suite_file, suite, prefix + child.name) if suite_file else suite
                if child.is_symlink():
                    child_suite = inherit_hidden_from_target(child_suite, child.path, hidden_by_directory)
                yield from _walk_case_files(child.path, prefix + child.name, child_suite, ancestor_paths | {real_path})
        elif (lowercase_name := child.name.lower()).endswith(_CASE_FILE_EXTENSIONS) and not lowercase_name.startswith(
            _IGNORED_FILE_PREFIXES
        ):
            if lowercase_name not in _SUITE_FILE_NAMES:
                is_link = child.is_symlink()
                child_suite = inherit_hidden_from_target(suite, child.path, hidden_by_directory) if is_link else suite
                yield CaseFile(prefix + child.name.rpartition(".")[0], child.path, child_suite)
            elif not _find_suite_file(directory) or not os.path.samefile(
                child.path, os.path.join(directory, SUITE_FILE)
            ):
                raise GraderError(f"a suite file is named {SUITE_FILE}; rename this one", child.path)


def _find_suite_file(directory: str) -> str | None:
    path = os.path.join(directory, SUITE_FILE)
    return path if os.path.lexists(path) else None


def join_id(prefix: str, name: str) -> str:
    return "/".join(filter(None, (prefix, name)))


def resolve_suite(name_or_path: str) -> Suite:
    """Return the settings for `name_or_path`, which is a preset name, a suite file or a directory."""
    from grader.protocols.config.parser import list_preset_names, load_preset  # lazy import, as in `settings`

    if name_or_path in list_preset_names():
        return Suite(configured_protocol=load_preset(name_or_path))
    if not os.path.exists(name_or_path):
        raise GraderError(
            f"{name_or_path} is neither a preset nor a file; {format_suggestion(name_or_path, list_preset_names())}"
        )
    suite = resolve_suite_location(name_or_path).suite
    is_already_read = os.path.isdir(name_or_path) or os.path.basename(name_or_path) == SUITE_FILE
    return suite if is_already_read else read_suite(name_or_path, suite, ".", is_root=True)
