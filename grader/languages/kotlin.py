"""Kotlin support, on the JVM."""

import os
import re
import sys
from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from grader.languages import jvm
from grader.languages.base import BuildVariant, Source
from grader.languages.kotlin_polyfills import generate_polyfills
from grader.languages.tools import Tool, get_install_prefix, glob_paths, resolve_symlinks

_PACKAGE_PATTERN = r"(?m)^[ \t]*+package[ \t]++[\w.`]++"
# Maps a pattern for a compiler error or its quoted line to the version that introduced a syntax, and its name.
_VERSION_BY_SYNTAX = {
    r"(?i)error: expecting (?:an argument|a parameter declaration).*\n(?:.*,\s*+\)|.*,[ \t\r]*+\n|\s*+\))": (
        (1, 4),
        "a trailing comma",
    ),
    r"\bfun interface\b": ((1, 4), "`fun interface`"),
    r"\b(?:value class|sealed interface)\b": ((1, 5), "a value class or a sealed interface"),
    r"\.\.<": ((1, 8), "the operator `..<`"),
    r"\bdata object\b": ((1, 9), "`data object`"),
}


class Kotlin(jvm.JvmLanguage, frozen=True):
    """Puts the standard library on the class path at run time, which avoids packaging a jar."""

    test_framework_pattern: ClassVar[bytes] = rb"(?m)^import (?:kotlin\.test|org\.junit)"

    def generate_fallback_variants(
        self, source: Source, tool: Tool, failed_variant: BuildVariant, message: str
    ) -> Iterator[BuildVariant]:
        """Yield a variant with polyfills in each package. It has no note, so its errors are the reported ones."""
        code_by_package: dict[str, str] = {}
        for name in source.compiled_files:
            code = source.read_code(name).decode(errors="replace")
            package_clause = " ".join("".join(re.findall(_PACKAGE_PATTERN, code)[:1]).split())
            code_by_package[package_clause] = f"{code_by_package.get(package_clause, '')}\n{code}"
        files = {
            f"GraderPolyfills{index}.kt": f"{package_clause}\n{polyfills}\n".encode()
            for index, (package_clause, code) in enumerate(code_by_package.items())
            if (polyfills := generate_polyfills(code, _parse_version(tool)))
        }
        if files and "unresolved reference" in message and self.uses_placeholder("{sources}"):
            yield replace(
                failed_variant, source_arguments=(*failed_variant.source_arguments, *files), file_overrides=files
            )

    def find_remedies(self, source: Source, tool: Tool, message: str) -> list[str]:
        return [
            f"Programs are compiled with {tool.version}, but {syntax} needs Kotlin {major}.{minor}."
            for pattern, ((major, minor), syntax) in _VERSION_BY_SYNTAX.items()
            if _parse_version(tool) < (major, minor) and re.search(pattern, message)
        ]


def _parse_version(tool: Tool) -> tuple[int, ...]:
    """Return the major and minor version of `tool`. A tool that is not kotlinc counts as recent."""
    match = re.match(r"Kotlin (\d+)\.(\d+)", tool.version)
    return tuple(map(int, match.groups())) if match else (sys.maxsize,)


def _read_compiler_version(home: str) -> str:
    """Return the version in the manifest of the compiler's jar. Running `kotlinc -version` takes seconds."""
    import zipfile

    for jar_path in glob_paths(home, "lib/kotlin-compiler.jar"):
        with zipfile.ZipFile(jar_path) as jar:
            if match := re.search(rb"Implementation-Version: ([\d.]+)", jar.read("META-INF/MANIFEST.MF")):
                return match[1].decode()
    return ""


def find_kotlinc(command: str) -> Tool:
    path = os.path.realpath(command)
    home = get_install_prefix(path)
    stdlib_jars = glob_paths(home, "lib/kotlin-stdlib.jar", "lib/kotlin-stdlib-jdk[78].jar")
    if not stdlib_jars:
        raise ValueError(f"{home} has no lib/kotlin-stdlib.jar; put the compiler's own bin directory on PATH")
    version = _read_compiler_version(home)
    # Debian symlinks the jars to a directory that also contains the jars that their manifests reference.
    jar_directories = dict.fromkeys(map(os.path.dirname, resolve_symlinks(glob_paths(home, "lib/*.jar"))))
    return Tool(
        path, f"Kotlin {version}".strip(), (home, *jar_directories), stdlib_jars, library_paths=glob_paths(home, "lib")
    )


TOOLS = {"kotlinc": find_kotlinc}

LANGUAGE = Kotlin(
    "kotlin",
    extensions=(".kt",),
    build=(
        "kotlinc",
        *(f"-J{flag}" for flag in ("-Xmx1g", "-XX:-PrintWarnings", *jvm.COMPILER_JVM_FLAGS)),
        *("-nowarn", "-cp", "{classpath}", "{flags}", "-d", ".", "{sources}"),
    ),
    run=jvm.RUN_COMMAND,
    helper_commands=("java",),
    out_of_memory=jvm.OUT_OF_MEMORY_PATTERN,
    sample="fun main() { println(42) }\n",
)
