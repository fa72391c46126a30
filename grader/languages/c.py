"""C support, and the parts that C++ shares with it."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import ClassVar

from msgspec.structs import replace

from grader.languages import c_scanner, dependencies, entry_point
from grader.languages.base import BuildVariant, Language, Source
from grader.languages.tools import Tool, capture_tool_output, find_package_stores, get_install_prefix, glob_paths

_MAX_INCLUDE_DIRECTORIES = 200
# A GCC that was built for glibc before 2.34 references these functions by weak symbols. Those extract nothing from a
# static library, so std::thread would link and then fail at run time. The linker's -u makes each reference strong.
_PTHREAD_FUNCTIONS = """
    create join detach cancel equal self once key_create key_delete getspecific setspecific
    mutex_init mutex_destroy mutex_lock mutex_trylock mutex_timedlock mutex_unlock
    mutexattr_init mutexattr_settype mutexattr_destroy
    cond_init cond_destroy cond_signal cond_broadcast cond_wait cond_timedwait
    rwlock_rdlock rwlock_tryrdlock rwlock_wrlock rwlock_trywrlock rwlock_unlock
"""
_STATIC_FLAGS = (
    "-static",
    "-Wl,-u,sched_yield" + "".join(f",-u,pthread_{name}" for name in _PTHREAD_FUNCTIONS.split()),
)
STANDARD_OPTIONS = ("-std=", "--std", "-ansi")
PRECOMPILED_HEADER_NAME = "grader-precompiled.h"
_MISSING_HEADER_PATTERN = r"fatal error: .*(?:No such file|not found)"
_LINK_ERROR_PATTERN = r"collect2|linker command failed"
_TEST_FRAMEWORK_PATTERN = rb'#\s*+include\s*+["<](?:gtest/|gmock/|catch|doctest|criterion/|CUnit/|cxxtest/|boost/test/)'
_WINDOWS_ONLY_MESSAGE = "exists only on Windows, and programs are judged on Linux"
_WINDOWS_POLYFILL_HEADER = "grader_windows.h"
# Some judges run on Windows. Maps a compiler error pattern to code that gives an identifier its Windows meaning.
_WINDOWS_POLYFILLS = {
    r"\b__int64\b": b"#define __int64 long long",
    r"\bindex\b.* redeclared as different kind": b"#include <string.h>\n#define index grader_index",
    r"strrev\W was not declared|(?:undefined reference to|implicit declaration of function) \Wstrrev": b"""
        static __inline char *strrev(char *text) {
            char *first = text, *end = text + __builtin_strlen(text), temp;
            while (end - first > 1) temp = *first, *first++ = *--end, *end = temp;
            return text;
        }""",
}


class C(Language, frozen=True):
    """Compiles and links all source files in one command."""

    header_extensions: ClassVar[tuple[str, ...]] = (".h", ".hh", ".hpp", ".hxx", ".h++", ".tpp", ".inc")
    # The standards to try when the default one fails: maps the name shown in the report to compiler flags.
    fallback_standards: ClassVar[dict[str, tuple[str, ...]]] = {
        "C99": ("-std=gnu99", "-fcommon", "-fgnu89-inline", "-fpermissive"),
        "C89": ("-std=gnu89", "-fcommon"),
        "C23": ("-std=gnu2x",),
    }
    remedies_by_error: ClassVar[dict[str, str]] = {
        r"conio\.h.*(No such file|not found)": f"conio.h {_WINDOWS_ONLY_MESSAGE}: remove it and calls such as getch().",
        r"(?i)windows\.h.*(No such file|not found)": f"windows.h {_WINDOWS_ONLY_MESSAGE}: remove it and its functions.",
        r"(stdafx|pch)\.h.*(No such file|not found)": "That header exists only in Visual Studio: remove its #include.",
        r"(error|undefined).*\b(scanf|gets|printf|fopen|strcpy)_s\b": (
            "Functions that end in _s exist only in Visual Studio: use the standard ones, such as scanf."
        ),
        r"(atcoder|boost)/.*(No such file|not found)": (
            "That library is not installed for this problem; the organiser can supply it under `languages`."
        ),
    }

    def prepare_source(self, source: Source) -> Source:
        if len(source.compiled_files) < 2:
            return source
        files = source.files
        code_files = [name for name in files if name in source.compiled_files or name.endswith(self.header_extensions)]
        test_files = {
            name
            for name in source.compiled_files
            if re.search(_TEST_FRAMEWORK_PATTERN, c_scanner.extract_unconditional_code(files[name]))
        }
        source = source.exclude_files(test_files)
        # A source file that only a test includes is still compiled.
        program_files = [
            name for name in code_files if name not in test_files and not entry_point.is_test_file(name, files[name])
        ]
        return _exclude_included_files(source, program_files)

    def select_entry_file(self, source: Source) -> Source:
        if len(source.compiled_files) == 1:
            source = replace(source, entry_file=source.compiled_files[0])
        else:
            main_files = [name for name in source.compiled_files if c_scanner.defines_main(source.files[name])]
            source = entry_point.exclude_other_main_files(entry_point.select_main_file(source, main_files), main_files)
            source = _exclude_included_files(source, source.compiled_files)
        patched_files = {name: c_scanner.wrap_void_main(source.files[name]) for name in source.compiled_files}
        return super().select_entry_file(replace(source, files={**source.files, **patched_files}))

    def find_required_files(self, source: Source) -> set[str]:
        """A file needs the files that it includes, the source files of its headers, and the functions that it names."""

        def find_defined_names(file_name: str) -> set[bytes]:
            base_name = os.fsencode(os.path.basename(file_name))
            if file_name not in source.compiled_files:
                return {base_name}
            return {os.path.splitext(base_name)[0] + b".*", *c_scanner.find_defined_functions(source.files[file_name])}

        def find_used_names(file_name: str) -> list[bytes]:
            headers = sorted(map(os.fsencode, c_scanner.find_included_names(source.files[file_name])))
            implementations = [os.path.splitext(header)[0] + b".*" for header in headers]
            return [*headers, *implementations, *re.findall(rb"\w++", source.read_code(file_name))]

        return dependencies.find_reachable_files(source, find_defined_names, find_used_names)

    def create_default_variant(self, source: Source, tool: Tool, header_directory: str) -> BuildVariant:
        variant = self._create_base_variant(source, tool)
        speedup_flags = tool.static_flags
        if header_directory:
            speedup_flags += ("-include", f"{header_directory}/{PRECOMPILED_HEADER_NAME}")
        return replace(variant, flags=variant.flags + speedup_flags)

    def generate_fallback_variants(
        self, source: Source, tool: Tool, failed_variant: BuildVariant, message: str
    ) -> Iterator[BuildVariant]:
        variant = self._create_base_variant(source, tool)
        # Static linking and the precompiled header are only optimizations, so they must not cause a failure.
        is_static_link_failure = bool(tool.static_flags) and is_link_error(message)
        if is_static_link_failure or failed_variant.flags != variant.flags + tool.static_flags:
            yield variant
        if re.search(_MISSING_HEADER_PATTERN, message) and (normalized_files := _normalize_includes(source)):
            source = replace(source, files={**source.files, **normalized_files})
            variant = replace(variant, file_overrides=normalized_files, note="built with its #include paths corrected")
            yield variant
        if re.search("pragma|target", message):
            file_overrides = {
                name: c_scanner.strip_target_pragmas(source.files[name]) for name in source.compiled_files
            }
            if any(data != source.files[name] for name, data in file_overrides.items()):
                variant = replace(
                    variant,
                    file_overrides={**variant.file_overrides, **file_overrides},
                    note="built without its #pragma GCC target",
                )
                yield variant
        if polyfills := [code for pattern, code in _WINDOWS_POLYFILLS.items() if re.search(pattern, message)]:
            file_overrides = {**variant.file_overrides, _WINDOWS_POLYFILL_HEADER: b"\n".join(polyfills)}
            flags = (*variant.flags, f"-include./{_WINDOWS_POLYFILL_HEADER}")
            variant = replace(
                variant,
                flags=flags,
                file_overrides=file_overrides,
                note="built with Windows-specific identifiers defined",
            )
            yield variant
        yield from self.generate_dialect_variants(variant, message)

    def generate_dialect_variants(self, base_variant: BuildVariant, message: str) -> Iterator[BuildVariant]:
        """Yield `base_variant` with each of `fallback_standards`, unless the suite fixes the standard."""
        if not self.has_explicit_standard(*STANDARD_OPTIONS):
            for name, flags in self.fallback_standards.items():
                yield replace(base_variant, flags=base_variant.flags + flags, note=f"built as {name}")

    def _create_base_variant(self, source: Source, tool: Tool) -> BuildVariant:
        variant = super().create_default_variant(source, tool, "")
        # Unlike -I, these options never let a submission's queue.h or time.h shadow the system header.
        include_flags = [
            f"{option}./{directory}"
            for directory in _find_include_directories(source)
            for option in ("-iquote", "-idirafter")
        ]
        return replace(variant, flags=(*variant.flags, *include_flags))


def is_link_error(message: str) -> bool:
    return bool(re.search(_LINK_ERROR_PATTERN, message))


def list_code_files(source: Source) -> list[str]:
    """Return the compiled files of `source`, and the headers and other C or C++ files that they could include."""
    extensions = (*source.language.extensions, *source.language.header_extensions, ".c")
    return [name for name in source.files if name in source.compiled_files or name.lower().endswith(extensions)]


def _exclude_included_files(source: Source, including_files: Iterable[str]) -> Source:
    """Return `source` without the compiled files that one of `including_files` includes."""
    included_names = set().union(*(c_scanner.find_included_names(source.files[name]) for name in including_files))
    return source.exclude_files({name for name in source.compiled_files if os.path.basename(name) in included_names})


def _normalize_includes(source: Source) -> dict[str, bytes]:
    """Return the corrected content of each file that has an #include path that only Windows can resolve."""
    path_index = c_scanner.index_include_paths(source.files)
    return {
        name: code
        for name in list_code_files(source)
        if (code := c_scanner.normalize_includes(source.files[name], path_index)) != source.files[name]
    }


def _find_include_directories(source: Source) -> list[str]:
    """Return each directory that contains a header at any depth, shallowest first."""
    directories: set[str] = set()
    for name in source.files:
        if name.endswith(source.language.header_extensions):
            parts = name.split("/")
            directories.update("/".join(parts[:depth]) for depth in range(len(parts)))
    return sorted(directories, key=lambda directory: (directory.count("/"), directory))[:_MAX_INCLUDE_DIRECTORIES]


def find_compiler(command: str, library: str = "libc") -> Tool:
    """Describe the GCC or Clang installation of `command`. `library` is the standard library that it links."""
    version_output = capture_tool_output(command, "-v")
    driver = re.search(r"^COLLECT_GCC=(/.+)$", version_output, re.MULTILINE)
    # Behind a wrapper such as ccache, COLLECT_GCC is the driver's path. Nix's driver works only through its wrapper.
    path = driver[1] if driver and not find_package_stores(command) else command
    version = re.search(r"^.*version \d.*$", version_output, re.MULTILINE)
    prefixes = sorted({"/usr", "/usr/local", get_install_prefix(os.path.realpath(path))})

    def find_library_file(name: str) -> str:
        library_path = capture_tool_output(path, f"-print-file-name={name}")
        return os.path.realpath(library_path) if os.path.isabs(library_path) else ""

    # Programs are written for x86, where a plain char is signed.
    flags = ["-fsigned-char"]
    # The shared libraries of a compiler outside the system directories are not on the loader's search path.
    runtime_directory = os.path.dirname(find_library_file(f"{library}.so"))
    if runtime_directory and not runtime_directory.startswith(("/usr/lib", "/lib")):
        flags.append(f"-Wl,-rpath,{runtime_directory}")
    # A statically linked program starts several times faster.
    can_link_statically = all(find_library_file(f"{name}.a") for name in {"libc", library})
    return Tool(
        path,
        version[0].strip() if version else path,
        readable_paths=_glob_under_prefixes(prefixes, "bin", "include", "lib*", "*-linux-*"),
        runtime_paths=(runtime_directory, "/usr/local/lib") if runtime_directory else ("/usr/local/lib",),
        library_paths=_glob_under_prefixes(prefixes, "include", "lib*/gcc", "lib*/clang", "*-linux-*"),
        shallow_library_directories=_glob_under_prefixes(prefixes, "lib", "lib64", "lib/*-linux-*"),
        flags=tuple(flags),
        static_flags=_STATIC_FLAGS if can_link_statically else (),
    )


def _glob_under_prefixes(prefixes: list[str], *patterns: str) -> tuple[str, ...]:
    return tuple(path for prefix in prefixes for path in glob_paths(prefix, *patterns))


TOOLS = {"gcc": find_compiler, "cc": find_compiler, "clang": find_compiler}

LANGUAGE = C(
    "c",
    extensions=(".c",),
    build=("gcc", "{flags}", "{sources}", "-o", "program", "-lm", "-pthread"),
    flags=("-O2", "-std=gnu17", "-DONLINE_JUDGE"),
    sample='#include <stdio.h>\nint main(void) { puts("42"); return 0; }\n',
)
