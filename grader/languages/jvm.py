"""JVM support shared by Java and Kotlin: the run command, the class path and the selection of the main class."""

import os
import re
import struct
from typing import ClassVar

from grader.errors import SubmissionError
from grader.languages import entry_point
from grader.languages.base import Language, Source
from grader.languages.class_file import ClassFile
from grader.languages.tools import Tool

FAST_STARTUP_FLAGS = ("-XX:+UseSerialGC", "-XX:-UsePerfData")
COMPILER_JVM_FLAGS = ("-XX:TieredStopAtLevel=1", *FAST_STARTUP_FLAGS)
# The default identity hash codes come from a per-thread seed that depends on the timing of the JVM's own threads.
_SEQUENTIAL_IDENTITY_HASHES = ("-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=3")
RUN_COMMAND = (
    "java",
    *FAST_STARTUP_FLAGS,
    *_SEQUENTIAL_IDENTITY_HASHES,
    "-Xss{stack}m",
    "-Xms32m",
    "-Xmn16m",
    "-Xmx{heap}m",
    "-Xlog:disable",
    "-DONLINE_JUDGE=true",
    "-cp",
    "{classpath}",
    "{main}",
)
OUT_OF_MEMORY_PATTERN = r"java\.lang\.OutOfMemoryError"
IDENTIFIER_PATTERN = rb"[\w$\x80-\xff]++"

_TYPE_DECLARATION_PATTERN = rb"\b(?:class|interface|enum|record|object)\s++(%s)" % IDENTIFIER_PATTERN
_PACKAGE_PATTERN = rb"\bpackage\s++([\w.\x80-\xff]++)"
_MAIN_METHODS = {("main", "([Ljava/lang/String;)V"), ("main", "()V")}


class JvmLanguage(Language, frozen=True):
    """A language whose entry point is a class, which is known only after the build."""

    entry_point_pattern: ClassVar[bytes] = rb"\b(?:void|fun)\s++main\s*+\(\s*+(?:\)|[^()]{0,80}String)"

    def select_entry_file(self, source: Source) -> Source:
        if not self.uses_placeholder("{main}"):
            return source
        return entry_point.select_main_file(source, self.find_main_files(source), has_classes=True)

    def resolve_entry_point(self, source: Source, build_directory: str) -> str:
        return source.driver_entry or (
            _select_main_class(source, build_directory) if self.uses_placeholder("{main}") else ""
        )

    def get_substitutions(self, source: Source, tool: Tool | None) -> dict[str, str]:
        jars = [name for name in (*source.files, *(tool.runtime_paths if tool else ())) if name.endswith(".jar")]
        configured_paths = [value for name, value in self.env if name == "CLASSPATH"]
        return {"classpath": ":".join([".", *jars, *configured_paths])}


def find_declared_types(source: Source, file_name: str) -> set[bytes]:
    code = re.sub(source.language.comment_pattern, b" ", source.files[file_name])  # also removes string literals
    return set(re.findall(_TYPE_DECLARATION_PATTERN, code))


def _select_main_class(source: Source, build_directory: str) -> str:
    """Return the name of the class with a `main` method that was compiled from the entry file."""
    class_files = _find_classes_with_main(build_directory)
    if not class_files:
        raise SubmissionError("no class has a `main` method")
    code = source.read_code(source.entry_file) if source.entry_file else b""
    package = re.search(_PACKAGE_PATTERN, code)
    package_directory = os.fsdecode(package[1]).replace(".", "/") if package else ""
    # Kotlin compiles the top-level functions of Maze.kt into the class MazeKt.
    entry_stem = entry_point.get_lowercase_stem(source.entry_file)
    file_classes = {entry_stem, f"{entry_stem}kt"}
    declared_types = find_declared_types(source, source.entry_file) if source.entry_file else set()
    entry_classes = file_classes | {os.fsdecode(name).lower() for name in declared_types}
    preferences: tuple[entry_point.CandidatePredicate, ...] = (
        lambda path: os.path.dirname(path) == package_directory,
        lambda path: entry_point.get_lowercase_stem(path).partition("$")[0] in entry_classes,
        lambda path: not entry_point.is_test_file(path, b""),
        entry_point.is_main_file,
        lambda path: entry_point.get_lowercase_stem(path) in file_classes,
        lambda path: "$" not in path,
        lambda path: re.search("solution|solve", path, re.IGNORECASE),
    )
    class_file = entry_point.require_single_candidate(entry_point.narrow_candidates(class_files, preferences))
    return _convert_path_to_class_name(class_file)


def _convert_path_to_class_name(path: str) -> str:
    return path.removesuffix(".class").replace("/", ".")


def _find_classes_with_main(build_directory: str) -> list[str]:
    class_files = []
    for parent, _, names in os.walk(build_directory):
        for path in (os.path.join(parent, name) for name in names if name.endswith(".class")):
            with open(path, "rb") as file:
                if _declares_main(file.read()):
                    class_files.append(os.path.relpath(path, build_directory))
    return sorted(class_files)


def _declares_main(bytecode: bytes) -> bool:
    try:
        return not _MAIN_METHODS.isdisjoint(ClassFile(bytecode).list_methods())
    except LookupError, struct.error:  # a Makefile can create an invalid .class file
        return False
