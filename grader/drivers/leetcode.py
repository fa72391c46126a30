"""Drivers for C, C#, Go, Kotlin, Ruby and Rust.

These drivers cannot adapt a call to the declared types, so they are available only where LeetCode fixes the types.
"""

import os
import re
from collections.abc import Callable

from msgspec.structs import replace

from grader.drivers.outline import mask_non_code
from grader.drivers.source_files import decode_source_file, read_driver_source
from grader.errors import SubmissionError
from grader.languages.base import Source
from grader.languages.csharp import adapt_to_mono
from grader.protocols.function.model import (
    CELL_ARGUMENT_NAMES,
    RESULT_FILE,
    CellType,
    DistanceType,
    FunctionEnvironment,
    FunctionSpec,
    ReturnKind,
)

_C_DRIVER_FILE_NAME = "grader_driver.c"
_RUBY_DRIVER_FILE_NAME = "grader_driver.rb"
_KOTLIN_PACKAGE_PATTERN = r"(?m)^[ \t]*+package[ \t].*"
_KOTLIN_DECLARATION_PATTERN = r"\b(?:class|interface|object|typealias|import)\s++(?:\w++\.)*+(\w++)"
_KOTLIN_IMPLICIT_IMPORTS = (
    "ArrayDeque",
    "Arrays",
    "BitSet",
    "Collections",
    "Deque",
    "LinkedList",
    "PriorityQueue",
    "Queue",
    "Stack",
    "TreeMap",
    "TreeSet",
)
_GO_PACKAGE_PATTERN = r"(?m)^[ \t]*+package\s++\w++"
_GO_DRIVER_IMPORTS = "".join(f'; import grader_{name} "{name}"' for name in ("io", "os", "strconv", "strings"))
# LeetCode imports these implicitly. Go rejects unused imports, so each maps to a member that the driver references.
_GO_IMPLICIT_IMPORTS = {
    "container/heap": "Init",
    "container/list": "New",
    "fmt": "Sprint",
    "math": "Abs",
    "slices": "Max[[]int]",
    "sort": "Ints",
    "strconv": "Itoa",
    "strings": "Join",
}


def has_fixed_types(function: FunctionSpec) -> bool:
    """Return whether LeetCode defines the signature of `function` in the languages of `DRIVER_FACTORIES`."""
    return (
        function.environment is FunctionEnvironment.LEETCODE
        and function.cells is not CellType.STRINGS
        and function.returns in (ReturnKind.DISTANCE, ReturnKind.CELLS)
        and function.distance_type is DistanceType.INT
        and set(function.arguments) <= {"maze", *CELL_ARGUMENT_NAMES}
    )


def add_c_driver(source: Source, function: FunctionSpec) -> Source:
    """Return `source` with a C driver. Each array argument is followed by its size, and the maze by its row sizes."""
    file, name = _find_definition(source, function.names, r"\b{name}\s*+\([^()]*+\)\s*+\{{")
    sizes = {"maze": "grader_rows, grader_cols"}
    arguments = ", ".join(f"grader_{argument}, {sizes.get(argument, 2)}" for argument in function.arguments)
    driver = _render_driver("leetcode.h", function, number_type="int", character_type="char")
    driver += f'#include "{file}"\nstatic int grader_call(void) {{ return {name}({arguments}); }}\n'
    return _create_single_file_source(source, _C_DRIVER_FILE_NAME, driver)


def add_go_driver(source: Source, function: FunctionSpec) -> Source:
    """Return `source` with a Go driver. Imports are added to an existing line, which preserves line numbers."""
    file, name = _find_definition(source, function.names, r"\bfunc\s++{name}\s*+\(")
    text = re.sub(r"(?m)^func main\(", "func _(", decode_source_file(source, file))
    package_header, import_uses = f"package main{_GO_DRIVER_IMPORTS}", ""
    for path, member in _GO_IMPLICIT_IMPORTS.items():
        package = os.path.basename(path)
        if re.search(rf"(?<![\w.]){package}\.[A-Z]", mask_non_code(text)) and f'"{path}"' not in text:
            package_header += f'; import "{path}"'
            import_uses += f"var _ = {package}.{member}\n"
    package_clause = re.search(_GO_PACKAGE_PATTERN, text)
    text = (
        text[: package_clause.start()] + package_header + text[package_clause.end() :]
        if package_clause
        else f"{package_header}; {text}"
    )
    driver = _render_driver("leetcode.go", function, number_type="int", character_type="byte", callee=name)
    return _create_single_file_source(source, file, f"{text}\n{import_uses}{driver}")


def add_rust_driver(source: Source, function: FunctionSpec) -> Source:
    file, name = _find_definition(source, _convert_to_snake_case(function.names), r"\bfn\s++{name}\s*+\(")
    text = re.sub(r"\bfn\s++main\b", "fn _main", decode_source_file(source, file))
    code = mask_non_code(text)
    is_method = bool(re.search(r"\bimpl\s++Solution\b", code))
    if is_method and not re.search(r"\bstruct\s++Solution\b", code):
        text += "\npub struct Solution;\n"
    callee = f"Solution::{name}" if is_method else name
    driver = _render_driver("leetcode.rs", function, number_type="i32", character_type="u8 as char", callee=callee)
    return _create_single_file_source(source, file, text + driver)


def add_kotlin_driver(source: Source, function: FunctionSpec) -> Source:
    """Return `source` with a Kotlin driver. The imports replace the package clause, which preserves line numbers."""
    file, name = _find_definition(source, function.names, r"\bfun\s++{name}\s*+\(")
    text = re.sub(_KOTLIN_PACKAGE_PATTERN, "", decode_source_file(source, file))
    code = mask_non_code(text)
    missing_names = set(re.findall(r"\w++", code)) - set(re.findall(_KOTLIN_DECLARATION_PATTERN, code))
    if not re.search(r"\.(?:poll|offer|peek|push|pop)", code):  # Kotlin's own ArrayDeque has none of these
        missing_names.discard("ArrayDeque")
    imports = "".join(f"import java.util.{name}; " for name in _KOTLIN_IMPLICIT_IMPORTS if name in missing_names)
    owner = _find_enclosing_names(code, rf"\bfun\s++{name}\b", r"\b(class|object)\s++(\w++|`[^`\n]*+`)")
    receiver = ".".join(type_name for _, type_name in owner) + ("()" if owner and owner[-1][0] == "class" else "")
    callee = f"{receiver}.{name}" if receiver else name
    driver = _render_driver("leetcode.kt", function, number_type="Int", character_type="Char", callee=callee)
    return replace(_create_single_file_source(source, file, imports + text + driver), driver_entry="GraderMain")


def add_csharp_driver(source: Source, function: FunctionSpec) -> Source:
    names = tuple(name[0].upper() + name[1:] for name in function.names)
    definition_pattern = r"\bint\s++{name}\s*+\("
    file, name = _find_definition(source, names, definition_pattern)
    text = adapt_to_mono(source.files[file]).decode(errors="replace")
    text = re.sub(r"\b(void|int|Task)(\s++)Main\b", r"\1\2Main_", text)
    code = mask_non_code(text)
    owner = _find_enclosing_names(code, definition_pattern.format(name=name), r"\b(class|namespace)\s++([\w.]++)")
    class_name = ".".join(type_name for _, type_name in owner)
    is_static = re.search(rf"\bstatic\s++(?:public\s++)?int\s++{name}\b", code)
    callee = f"{class_name}.{name}" if is_static else f"new {class_name}().{name}"
    driver = _render_driver("leetcode.cs", function, number_type="int", character_type="char", callee=callee)
    return _create_single_file_source(source, file, text + driver)


def add_ruby_driver(source: Source, function: FunctionSpec) -> Source:
    file, name = _find_definition(source, _convert_to_snake_case(function.names), r"\bdef\s++{name}\b")
    # The file name is in hexadecimal, so that it needs no escaping in Ruby.
    driver = _render_driver("leetcode.rb", function, callee=name, file=os.fsencode(f"./{file}").hex())
    return replace(_create_single_file_source(source, _RUBY_DRIVER_FILE_NAME, driver), entry_file=file)


def _convert_to_snake_case(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower() for name in names)


def _find_enclosing_names(code: str, definition_pattern: str, header_pattern: str) -> list[tuple[str, str]]:
    """Return the keyword and name of each declaration around the first definition in `code`, outermost first."""
    headers: list[str] = []
    header_start = 0
    for brace in re.finditer(r"[{}]", re.split(definition_pattern, code, maxsplit=1)[0]):
        if brace[0] == "{":
            headers.append(code[header_start : brace.start()])
        elif headers:
            headers.pop()
        header_start = brace.end()
    return [matches[-1] for header in headers if (matches := re.findall(header_pattern, header))]


def _find_definition(source: Source, names: tuple[str, ...], pattern: str) -> tuple[str, str]:
    """Return the file that defines one of `names`, and that name. `pattern` is a regex with a {name} placeholder."""
    for name in names:
        for file in source.compiled_files:
            if re.search(pattern.format(name=name), source.read_code(file).decode(errors="replace")):
                return file, name
    raise SubmissionError(f"there is no such function: the submission must define `{names[0]}`, as on LeetCode")


def _render_driver(
    template_name: str,
    function: FunctionSpec,
    number_type: str = "",
    character_type: str = "",
    callee: str = "",
    file: str = "",
) -> str:
    arguments = ", ".join(f"grader_{argument}" for argument in function.arguments)
    substitutions = {
        "CELL": number_type if function.cells is CellType.NUMBERS else character_type,
        "CALL": f"{callee}({arguments})",
        "RESULT": RESULT_FILE,
        "FILE": file,
    }
    return re.sub(
        f"GRADER_({'|'.join(substitutions)})", lambda match: substitutions[match[1]], read_driver_source(template_name)
    )


def _create_single_file_source(source: Source, file: str, text: str) -> Source:
    """Return `source` with `text` as `file`, its only compiled file, as on LeetCode."""
    return replace(
        source,
        files={**source.files, file: os.fsencode(text)},
        compiled_files=(file,),
        entry_file=file,
        driver_entry=file,
    )


DRIVER_FACTORIES: dict[str, Callable[[Source, FunctionSpec], Source]] = {
    "c": add_c_driver,
    "csharp": add_csharp_driver,
    "go": add_go_driver,
    "kotlin": add_kotlin_driver,
    "ruby": add_ruby_driver,
    "rust": add_rust_driver,
}
LEETCODE_LANGUAGE_NAMES = ("C", "C#", "Go", "Kotlin", "Ruby", "Rust")
