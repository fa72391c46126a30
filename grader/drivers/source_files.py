"""Finds the submitted file that defines the function, and reads the driver sources."""

import re
from collections.abc import Callable, Iterable

from grader.drivers.signatures import format_signature_error
from grader.errors import SubmissionError
from grader.languages.base import Source
from grader.languages.entry_point import get_lowercase_stem, match_entry_names
from grader.protocols.function.model import FunctionSpec
from grader.util.package_files import read_package_file


def read_driver_source(file_name: str) -> str:
    return read_package_file(f"drivers/sources/{file_name}")


def decode_source_file(source: Source, file_name: str) -> str:
    return source.files[file_name].decode(errors="replace")


def find_defining_file(
    source: Source, file_names: Iterable[str], function: FunctionSpec, has_definition: Callable[[str, str], object]
) -> str:
    """Return the file in `file_names` that defines `function`, or raise `SubmissionError`.

    `has_definition(file_name, function_name)` returns a true value if the file defines that function.
    """
    entry_files = match_entry_names(source.files, source.entry_names)

    def get_sort_key(file: str) -> tuple[bool, bool, bool, int, bool, str]:
        stem = get_lowercase_stem(file)
        is_provided, is_test = file in source.provided_files, stem.startswith("test")
        return file not in entry_files, is_provided, is_test, file.count("/"), stem not in ("solution", "main"), file

    sorted_files = sorted(file_names, key=get_sort_key)
    for name in function.names:
        for file in sorted_files:
            if has_definition(file, name):
                return file
    message = f"there is no such function: {format_signature_error(function, source.language.name)}"
    if misspelled_name := _find_misspelled_name(function, (decode_source_file(source, file) for file in sorted_files)):
        message += f"; it has `{misspelled_name}`, but the name must be exact"
    raise SubmissionError(message)


def _find_misspelled_name(function: FunctionSpec, texts: Iterable[str]) -> str:
    """Return a name in `texts` that differs from a name of `function` only in case and underscores, if there is one."""
    spellings = "|".join("_?".join(name.replace("_", "")) for name in function.names)
    name_pattern = re.compile(rf"\b({spellings})\s*+[(=]", re.IGNORECASE)
    matched_names = (name for text in texts for name in name_pattern.findall(text))
    return next((name for name in matched_names if name not in function.names), "")
