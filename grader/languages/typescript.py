"""TypeScript support. Node.js removes the types once, in the build, and the program then runs as JavaScript."""

import re
from typing import ClassVar

from msgspec.structs import replace

from grader.languages import javascript
from grader.languages.base import BuildVariant, Source
from grader.languages.tools import Tool
from grader.util.package_files import read_package_file

_BUILD_SCRIPT_NAME = "grader_strip_types.cjs"


class TypeScript(javascript.JavaScript, frozen=True):
    """Types are not checked."""

    compatible_languages: ClassVar[tuple[str, ...]] = ("javascript",)
    remedies_by_error: ClassVar[dict[str, str]] = {
        r"not supported in strip-only mode": (
            "Node.js runs TypeScript by removing the types. Replace an enum or a namespace with an object, "
            "and a parameter property with a field."
        ),
    }

    def prepare_source(self, source: Source) -> Source:
        """Exclude declaration files, and each file that is submitted with its compiled JavaScript."""
        return source.exclude_files(
            {
                name
                for name in source.compiled_files
                if name.endswith(".d.ts") or name != get_javascript_name(name) in source.files
            }
        )

    def create_default_variant(self, source: Source, tool: Tool, header_directory: str) -> BuildVariant:
        script = read_package_file("languages/strip_types.cjs").encode()
        variant = super().create_default_variant(source, tool, header_directory)
        return replace(variant, file_overrides={_BUILD_SCRIPT_NAME: script})

    def resolve_entry_point(self, source: Source, build_directory: str) -> str:
        entry_point = super().resolve_entry_point(source, build_directory)
        has_custom_command = {"build", "run"}.intersection(self.overridden_settings)
        return entry_point if has_custom_command else get_javascript_name(entry_point)


def get_javascript_name(file_name: str) -> str:
    """Return the name of the file that the build writes for `file_name`, or `file_name` if it is not TypeScript."""
    return re.sub(r"(?i)\.([cm]?)ts$", r".\1js", file_name)


TOOLS = javascript.TOOLS

LANGUAGE = TypeScript(
    "typescript",
    extensions=(".ts", ".mts", ".cts"),
    build=("node", "--no-warnings", _BUILD_SCRIPT_NAME, "{main}"),
    run=javascript.LANGUAGE.run,
    out_of_memory=javascript.LANGUAGE.out_of_memory,
    sample="const answer: number = 42;\nconsole.log(answer);\n",
)
