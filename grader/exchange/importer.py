"""`import`: a suite from other judges' test files, or from Moving AI scenarios."""

import os
from collections.abc import Container
from glob import glob

from grader.authoring.destination import write_generated_files
from grader.authoring.suite_text import format_standalone_suite_file
from grader.errors import GraderError
from grader.exchange.import_result import ImportResult
from grader.exchange.moving_ai import import_scenarios
from grader.exchange.pairs.exporter import EXPORTED_SUITE_FILE
from grader.exchange.pairs.importer import import_pairs
from grader.parallel.executor import Executor
from grader.suites.discovery import SUITE_FILE, resolve_suite
from grader.suites.source_directory import open_source_directory
from grader.util.text import abbreviate_names


def import_suite(
    source: str, output_directory: str, protocol: str | None, force: bool, executor: Executor
) -> ImportResult:
    """Import the tests in `source` as a suite in `output_directory`.

    If `protocol` is None, the protocol comes from a suite file in `source`, or is the default.

    With `force`, the unmodified cases of tests that `source` no longer has are removed. Cases from another source
    stay, since they may have no other copy.
    """
    with open_source_directory(source) as path:
        suite_paths = (os.path.join(path, name) for name in (EXPORTED_SUITE_FILE, SUITE_FILE))
        suite = resolve_suite(protocol or next(filter(os.path.isfile, suite_paths), "default"))
        if path != source and not protocol and suite.provided_directory:
            raise GraderError("`provided` cannot refer to a directory in a zip; unpack the zip and import that", source)
        if scenario_paths := _find_scenario_files(path):
            result = import_scenarios(scenario_paths, suite, executor)
        else:
            result = import_pairs(path, suite, executor)
    files = result.files | {SUITE_FILE: format_standalone_suite_file(suite, output_directory)}
    source_key = os.path.relpath(os.path.realpath(source), os.path.realpath(output_directory))
    write_generated_files(output_directory, files, f"import {source_key}", force=force)
    if other_files := _find_other_case_files(output_directory, files):
        result.notes.append(
            f"{os.path.join(output_directory, abbreviate_names(other_files))} is not from this import "
            "but is still graded; delete it if its test was withdrawn"
        )
    return result


def _find_other_case_files(directory: str, imported_names: Container[str]) -> list[str]:
    """Return the names of the case files in `directory` that are not in `imported_names`."""
    names = (name.replace(os.sep, "/") for name in glob("**/*.y*ml", root_dir=directory, recursive=True))
    return sorted(name for name in names if name not in imported_names and os.path.basename(name) != SUITE_FILE)


def _find_scenario_files(source: str) -> list[str]:
    if not os.path.isdir(source):
        return [source] if source.endswith(".scen") else []
    return [os.path.join(source, name) for name in sorted(glob("**/*.scen", root_dir=source, recursive=True))]
