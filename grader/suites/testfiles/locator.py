"""Resolution of the id and the suite settings of each pair of test files that `pairing` finds at a path."""

import os
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.suites.discovery import SUITE_FILE, find_suite_root, inherit_hidden_from_target, join_id
from grader.suites.pairing import InputAnswerPair, find_pairs
from grader.suites.settings import Suite, read_suite
from grader.suites.source_directory import find_package_root
from grader.suites.testfiles import package
from grader.suites.testfiles.package import PackageSettings
from grader.suites.testfiles.package_scores import read_scoring_groups
from grader.util.filesystem import is_within

_HIDDEN_DIRECTORY_NAMES = ("secret", "hidden", "private")


class LocatedPair(Struct, frozen=True):
    """A pair with its final id, and its settings. `extra_directory` has files for the program, or is empty."""

    pair: InputAnswerPair
    suite: Suite
    extra_directory: str = ""


class _DirectorySettings(Struct, frozen=True):
    suite: Suite
    package_settings: PackageSettings | None = None


class PairLocator:
    """Finds the pairs at `path`, which is a directory or one input file.

    If `outer_suite` is set, it replaces the suite files above `path`, as for a directory extracted from a zip.
    """

    def __init__(self, path: str, outer_suite: Suite | None) -> None:
        self._path = path
        self._package_root = find_package_root(path)
        suite_root = os.path.abspath(path if outer_suite else find_suite_root(path))
        self.root = min(suite_root, self._package_root or suite_root, key=len)
        self._outer_suite = outer_suite or Suite()
        self._settings_by_directory: dict[str, _DirectorySettings] = {}
        self._hidden_by_directory: dict[str, bool] = {}
        self._id_prefix = ""
        self._resolve_directory = cache(self._compute_absolute_directory)
        self._finalize_suite = cache(_finalize_suite)  # cases that share a `Suite` share its cached protocol
        # If `path` reaches its suite through a symlink, only its real path is under `root`.
        is_under_root = is_within(os.path.abspath(path), self.root)
        self._resolve_path = os.path.abspath if is_under_root else os.path.realpath

    def locate_pairs(self, id_prefix: str) -> list[LocatedPair]:
        """Return the pairs, with `id_prefix` before their ids and group names."""
        self._id_prefix = id_prefix
        search_paths = [self._path]
        if self._package_root and os.path.abspath(self._path) in (self._package_root, f"{self._package_root}/data"):
            # The other directories of `data` test the package's own validators.
            directories = (package.SAMPLE_DIRECTORY, package.SECRET_DIRECTORY)
            paths = (self._format_path(os.path.join(self._package_root, directory)) for directory in directories)
            search_paths = list(filter(os.path.isdir, paths))
        located_pairs = []
        for search_path in search_paths:
            directory = search_path if os.path.isdir(search_path) else os.path.dirname(search_path)
            directory_id = self._compute_id(self._resolve_path(directory))
            for pair in find_pairs(search_path):
                if located_pair := self._locate_pair(replace(pair, id=join_id(directory_id, pair.id))):
                    located_pairs.append(located_pair)
        return located_pairs

    def apply_package_scores(self, located_pairs: list[LocatedPair]) -> list[LocatedPair]:
        """Return `located_pairs` in the scoring groups of their package, unless a suite file sets `points`."""
        if not self._package_root or any(located_pair.suite.group for located_pair in located_pairs):
            return located_pairs
        groups = {
            Path(os.path.abspath(group.name)): replace(group, name=self._compute_id(os.path.abspath(group.name)))
            for group in read_scoring_groups(self._format_path(self._package_root))
        }

        @cache
        def assign_group(suite: Suite, directory: str) -> Suite:
            path = Path(self._resolve_directory(directory))
            group = next((groups[ancestor] for ancestor in (path, *path.parents) if ancestor in groups), None)
            return replace(suite, group=group) if group else suite

        return [
            replace(located_pair, suite=assign_group(located_pair.suite, os.path.dirname(located_pair.pair.input_path)))
            for located_pair in located_pairs
        ]

    def _locate_pair(self, pair: InputAnswerPair) -> LocatedPair | None:
        """Return `pair` with its settings, or None if its files are data for programs and not a test."""
        directory = self._resolve_directory(os.path.dirname(pair.input_path))
        settings = self._resolve_settings(directory)
        suite = settings.suite
        if suite.provided_directory and is_within(directory, suite.provided_directory):
            return None
        if settings.package_settings is None:
            for path in filter(os.path.islink, (pair.input_path, pair.answer_path or "")):
                suite = inherit_hidden_from_target(suite, path, self._hidden_by_directory)
            return LocatedPair(pair, self._finalize_suite(suite, None))
        stem, extension = os.path.splitext(pair.input_path)
        if extension != ".in" or ".files/" in f"{directory.removeprefix(self.root)}/":
            return None
        package_settings = package.apply_data_settings(settings.package_settings, f"{stem}.yaml")
        suite = self._finalize_suite(suite, package_settings)
        return LocatedPair(pair, suite, f"{stem}.files" if os.path.isdir(f"{stem}.files") else "")

    def _compute_absolute_directory(self, directory: str) -> str:
        """Return the absolute path under `root` of `directory`, which is at or under the searched path."""
        base = self._path if os.path.isdir(self._path) else os.path.dirname(self._path)
        return os.path.normpath(os.path.join(self._resolve_path(base), os.path.relpath(directory or ".", base or ".")))

    def _resolve_settings(self, directory: str) -> _DirectorySettings:
        if directory not in self._settings_by_directory:
            inherited = (
                _DirectorySettings(self._outer_suite)
                if directory == self.root
                else self._resolve_settings(os.path.dirname(directory))
            )
            self._settings_by_directory[directory] = self._read_settings(directory, inherited)
        return self._settings_by_directory[directory]

    def _read_settings(self, directory: str, inherited: _DirectorySettings) -> _DirectorySettings:
        """Return `inherited` overridden by the package's files in `directory`, and then by its suite file."""
        suite, package_settings = inherited.suite, inherited.package_settings
        path = self._format_path(directory)
        if directory == self._package_root:
            suite, package_settings = package.read_package(path, suite)
        elif package_settings:
            for name in package.GROUP_FILE_NAMES:
                package_settings = package.apply_data_settings(package_settings, os.path.join(path, name))
        if os.path.basename(directory).lower() in _HIDDEN_DIRECTORY_NAMES:
            suite = replace(suite, is_hidden=True)
        if os.path.lexists(suite_file := os.path.normpath(os.path.join(path, SUITE_FILE))):
            suite = read_suite(suite_file, suite, self._compute_id(directory) or ".", is_root=directory == self.root)
        if directory == self._package_root and not suite.provided_directory:
            suite = replace(suite, provided_directory=package.find_included_directory(directory))
        if os.path.islink(directory):
            suite = inherit_hidden_from_target(suite, directory, self._hidden_by_directory)
        return _DirectorySettings(suite, package_settings)

    def _compute_id(self, directory: str) -> str:
        return join_id(self._id_prefix, "" if directory == self.root else os.path.relpath(directory, self.root))

    def _format_path(self, absolute_path: str) -> str:
        """Return `absolute_path` for messages: relative if the user passed a relative path."""
        return absolute_path if os.path.isabs(self._path) else os.path.relpath(absolute_path)


def _finalize_suite(suite: Suite, package_settings: PackageSettings | None) -> Suite:
    """Return the settings of a pair in a directory with `suite`. A suite file overrides the package's checker."""
    if not suite.has_maze_protocol:
        checker = suite.checker or (package_settings.checker if package_settings else None)
        suite = replace(suite, checker=checker, is_counterexample_search_enabled=False)
    if package_settings and package_settings.arguments:
        suite = replace(suite, configured_protocol=replace(suite.protocol, arguments=package_settings.arguments))
    return suite
