"""Opening of the paths that `judge` and `show` get as `--cases`: case files, or test files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from msgspec.structs import replace

from grader.errors import GraderError
from grader.suites.contest import JudgedCase, collect_valid_cases, load_suite_cases
from grader.suites.discovery import (
    CaseFile,
    compute_id_prefixes,
    list_case_files,
    resolve_suite_location,
    select_outermost_paths,
)
from grader.suites.pairing import find_pairs
from grader.suites.source_directory import find_package_root, is_archive_path, may_be_case_file, open_source_directory
from grader.suites.testfiles.loader import load_file_case
from grader.suites.testfiles.locator import PairLocator
from grader.suites.testfiles.model import FileCase


@contextmanager
def open_cases(paths: Sequence[str], jobs: int = 1) -> Iterator[Sequence[JudgedCase]]:
    """Yield the verified cases at `paths`, sorted by id. The files of a zip exist until the block ends."""
    paths = select_outermost_paths(paths)
    case_files = list_case_files([path for path in paths if not _is_test_file_source(path)])
    test_paths = [path for path in paths if _is_test_file_source(path) or _has_only_test_files(path, case_files)]
    if not test_paths:
        if not case_files:
            raise _create_no_cases_error(paths)
        yield load_suite_cases(case_files, jobs=jobs)
        return
    if case_path := next((path for path in paths if path not in test_paths), None):
        raise GraderError(f"--cases cannot mix test files ({test_paths[0]}) with other paths ({case_path})")
    with ExitStack() as archives:
        directories = [archives.enter_context(open_source_directory(path)) for path in paths]
        if not (cases := collect_valid_cases(_load_file_cases(paths, directories))):
            raise _create_no_cases_error(paths)
        yield cases


def contains_test_files(path: str) -> bool:
    """Return whether `open_cases` reads `path` as test files."""
    return _is_test_file_source(path) or _has_only_test_files(path, list_case_files([path]))


def _is_test_file_source(path: str) -> bool:
    return is_archive_path(path) or find_package_root(path) is not None


def _has_only_test_files(path: str, case_files: list[CaseFile]) -> bool:
    """Return whether `path` has inputs and no case file. Other judges' YAML files, such as config.yml, are no cases."""
    if os.path.isfile(path):
        return not path.lower().endswith((".yaml", ".yml")) and find_pairs(path)[0].answer_path is not None
    prefix = os.path.join(path, "")
    yaml_paths = (file.path for file in case_files if file.path.startswith(prefix))
    return not any(map(may_be_case_file, yaml_paths)) and bool(find_pairs(path))


def _create_no_cases_error(paths: Sequence[str]) -> GraderError:
    return GraderError(
        f"no cases in {', '.join(paths)}; a case is a .yaml or .yml file, or test files such as 1.in and 1.ans"
    )


def _load_file_cases(paths: Sequence[str], directories: list[str]) -> Iterator[FileCase | GraderError]:
    """Yield the cases of `paths`. `directories` has each path itself, or the directory with its extracted files."""
    locators, root_names = [], []
    for path, directory in zip(paths, directories, strict=True):
        is_archive = path != directory
        locators.append(PairLocator(directory, resolve_suite_location(path).suite if is_archive else None))
        root_names.append(os.path.splitext(os.path.abspath(path))[0] if is_archive else locators[-1].root)
    prefixes = compute_id_prefixes(set(root_names))
    for path, directory, locator, root_name in zip(paths, directories, locators, root_names, strict=True):
        for located_pair in locator.apply_package_scores(locator.locate_pairs(prefixes[root_name])):
            try:
                case = load_file_case(located_pair, locator.root)
            except GraderError as error:
                yield GraderError(error.message, error.file.replace(directory, path, 1), error.line)
            else:
                yield replace(case, file=case.file.replace(directory, path, 1))
