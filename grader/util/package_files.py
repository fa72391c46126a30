"""Access to the text files that are installed with the package, such as drivers and stylesheets."""

import os
from functools import cache

_PACKAGE_DIRECTORY = os.path.dirname(os.path.dirname(__file__))


@cache
def read_package_file(relative_path: str) -> str:
    """Return the text of `relative_path` in the `grader` package. `importlib.resources` is slow to import."""
    with open(os.path.join(_PACKAGE_DIRECTORY, relative_path), encoding="utf-8") as file:
        return file.read()
