"""Detection of toolchains in the background, while the cases load.

Fingerprinting the system headers takes as long as loading a thousand cases. The submissions can be read only after the
cases, so their languages are predicted from file extensions. A result is used only for an equal `Language`, settings
included, and any other toolchain is detected when it is needed. A wrong prediction therefore only costs time.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from grader.errors import GraderError
from grader.languages.base import Language
from grader.languages.registry import build_language_table, detect_file_language
from grader.languages.toolchains import Toolchain, find_toolchain
from grader.suites.discovery import resolve_suite_location

if TYPE_CHECKING:
    from grader.parallel.background import BackgroundCall

_MAX_SAMPLED_DIRECTORIES = 200


class ToolchainPrefetch:
    """Starts to detect the toolchains that the files at `submission_paths` seem to need."""

    def __init__(self, submission_paths: Sequence[str], case_path: str) -> None:
        self._calls: dict[Language, BackgroundCall[Toolchain]] = {}
        for language in _predict_languages(submission_paths, case_path):
            from grader.parallel import background  # lazy: judging answers may not need multiprocessing

            with suppress(OSError):  # no more processes can start
                self._calls[language] = background.BackgroundCall(partial(find_toolchain, language))

    @property
    def is_running(self) -> bool:
        return bool(self._calls)

    def collect_toolchains(self, languages: Collection[Language]) -> dict[Language, Toolchain]:
        """Wait for the toolchains of `languages` that were predicted and can be detected, and stop the other calls."""
        toolchains = {
            language: toolchain
            for language, call in self._calls.items()
            if language in languages and (toolchain := call.wait_for_result())
        }
        self.close()
        return toolchains

    def close(self) -> None:
        while self._calls:
            self._calls.popitem()[1].close()


def _predict_languages(submission_paths: Sequence[str], case_path: str) -> set[Language]:
    if not (name_by_extension := {os.path.splitext(name)[1]: name for name in _sample_file_names(submission_paths)}):
        return set()
    try:
        suite = resolve_suite_location(case_path).suite
        languages = build_language_table(suite.language_settings, bool(suite.provided_directory))
    except GraderError, OSError:  # loading the cases reports it
        return set()
    return {language for name in name_by_extension.values() if (language := detect_file_language(name, languages))}


def _sample_file_names(paths: Sequence[str]) -> Iterator[str]:
    yield from paths
    for _, _, file_names in islice((entry for path in paths for entry in os.walk(path)), _MAX_SAMPLED_DIRECTORIES):
        yield from file_names
