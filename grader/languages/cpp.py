"""C++ support, including programs that mix C++ and C files."""

import re
from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from grader.languages import c
from grader.languages.base import BuildVariant, Source
from grader.languages.tools import Tool

AMBIGUOUS_C_EXTENSION = ".C"  # GCC treats it as C++, but Turbo C and Dev-C++ use it for C

# Older standard libraries included these transitively, so older programs omit them.
_C_HEADERS = ("stdio", "stdlib", "string", "limits", "stdint")
_ALGORITHM_FUNCTIONS = ("reverse", "sort", "find", "count", "unique", "min_element", "max_element")
# Maps a compiler error pattern to the headers that fix the error.
_MISSING_HEADERS_BY_ERROR = {
    rf"is (?:probably )?defined in header .<c(?:{'|'.join(_C_HEADERS)})>": tuple(f"{name}.h" for name in _C_HEADERS),
    rf"\b(?:{'|'.join(_ALGORITHM_FUNCTIONS)})\W (?:was not declared|is not a member of \Wstd)": ("algorithm",),
}
# Since version 8, GCC treats the end of a function with a missing `return` as unreachable, so programs that older
# judges accept crash there. These flags disable that optimization.
_MISSING_RETURN_FLAGS = ("-fsanitize=unreachable", "-fsanitize-undefined-trap-on-error")


class Cpp(c.C, frozen=True):
    """Compiles C files as C++ first, as g++ does, and as C in a fallback variant."""

    compatible_languages: ClassVar[tuple[str, ...]] = ("c",)
    fallback_standards: ClassVar[dict[str, tuple[str, ...]]] = {
        "C++17": ("-std=gnu++17", "-Wfatal-errors"),
        "C++14": ("-std=gnu++14", "-Wfatal-errors"),
        "C++11": ("-std=gnu++11", "-Wfatal-errors"),
        "C++98": ("-std=gnu++98", "-Wfatal-errors"),
        "C++23": ("-std=gnu++2b", "-Wfatal-errors"),
    }

    def prepare_source(self, source: Source) -> Source:
        source = super().prepare_source(source)
        # g++ treats a file such as maze.Cpp as an object file.
        normalized_names = {
            name: name if _has_c_extension(name) else _normalize_extension(name) for name in source.compiled_files
        }
        renamed_files = {normalized_names[name]: source.files[name] for name in source.compiled_files}
        return replace(source, files={**source.files, **renamed_files}, compiled_files=tuple(renamed_files))

    def generate_dialect_variants(self, base_variant: BuildVariant, message: str) -> Iterator[BuildVariant]:
        if any(map(_has_c_extension, base_variant.source_arguments)) and "{sources}" in self.build:
            arguments = [
                argument
                for name in base_variant.source_arguments
                for argument in ("-x", "c" if _has_c_extension(name) else "c++", name)
            ]
            yield replace(base_variant, source_arguments=(*arguments, "-x", "none"), note="built with its C files as C")
        if c.is_link_error(message) or self.has_explicit_standard(*c.STANDARD_OPTIONS):
            return
        if missing_headers := [
            name
            for pattern, names in _MISSING_HEADERS_BY_ERROR.items()
            if re.search(pattern, message)
            for name in names
        ]:
            include_flags = (f"-include{name}" for name in missing_headers)
            base_variant = replace(
                base_variant, flags=(*base_variant.flags, *include_flags), note="built with missing headers included"
            )
            yield base_variant
        yield from super().generate_dialect_variants(base_variant, message)


def _has_c_extension(name: str) -> bool:
    return name.endswith((".c", AMBIGUOUS_C_EXTENSION))


def _normalize_extension(name: str) -> str:
    base, dot, extension = name.rpartition(".")
    return base + dot + extension.lower()


def find_compiler(command: str) -> Tool:
    tool = c.find_compiler(command, "libstdc++")
    missing_return_flags = ("-fno-strict-return",) if "clang" in tool.version else _MISSING_RETURN_FLAGS
    return replace(tool, flags=tool.flags + missing_return_flags)


TOOLS = {"g++": find_compiler, "c++": find_compiler, "clang++": find_compiler}

LANGUAGE = Cpp(
    "cpp",
    extensions=(".cpp", ".cc", ".cxx", ".c++"),
    build=("g++", "{flags}", "{sources}", "-o", "program", "-pthread"),
    flags=("-O2", "-std=gnu++20", "-DONLINE_JUDGE"),
    out_of_memory=r"std::bad_alloc",
    sample='#include <iostream>\nint main() { std::cout << "42"; }\n',
)
