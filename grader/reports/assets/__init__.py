"""The stylesheets and scripts that the HTML pages and SVG files embed."""

from functools import cache

from grader.reports.common.escaping import Markup
from grader.util.package_files import read_package_file


@cache
def read_assets(*names: str) -> Markup:
    """Return the concatenated contents of the asset files in `names`."""
    return Markup("\n".join(read_package_file(f"reports/assets/{name}") for name in names))
