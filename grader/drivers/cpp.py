"""The C++ driver: a generated source file that includes driver.hpp and the submission, then calls the function."""

import json
import os
import re

from msgspec.structs import replace

from grader.drivers.macros import find_scope_macros
from grader.drivers.outline import FunctionDefinition, mask_non_code, parse_outline
from grader.drivers.signatures import format_signature_error
from grader.drivers.source_files import decode_source_file, find_defining_file, read_driver_source
from grader.languages.base import Source
from grader.languages.c import list_code_files
from grader.languages.c_scanner import defines_main, strip_target_pragmas
from grader.protocols.function.model import CELL_ARGUMENT_NAMES, RESULT_FILE, FunctionEnvironment, FunctionSpec

_DRIVER_NAME = "grader_driver"
_MAX_DEFINITIONS = 8  # each has up to two call expressions
_MAX_CALL_COUNT = 20  # MaxRank in driver.hpp
_CONDITIONAL_OR_BRACE_MACRO_PATTERN = re.compile(rb"(?m)^[ \t]*+#[ \t]*+(?:if|define[^\n{}]*+[{}])")
_STDCPP_INCLUDE_PATTERN = re.compile(rb"#\s*+include\s*+[<\"]bits/stdc\+\+\.h")
_UNTYPED_MAIN_PATTERN = re.compile(r"(?:\A|[;}])\s*+main\s*+\([^()]*+\)\s*+\{")
_DRIVER_IDENTIFIERS = """
    read retry_converted run try_call with write_result_and_exit Cell Characters Count MaxRank Numbers Rank Strings
"""
_MISSING_BRACE_ERROR = "error: the file ends inside a class or function; a closing brace is missing"
_SIGNATURE_MISMATCH_PREFIX = "the function cannot be called as it is declared: "


def add_cpp_driver(source: Source, function: FunctionSpec) -> Source:
    """Return `source` with a generated entry file that calls `function`."""
    code_files = list_code_files(source)
    macros = find_scope_macros(source.read_code(file).decode(errors="replace") for file in code_files)
    outlines = {file: parse_outline(decode_source_file(source, file), function.names, macros) for file in code_files}
    has_parsed_definition = any(outline.definitions for outline in outlines.values())

    def defines_function(file: str, name: str) -> bool:
        if has_parsed_definition:
            return any(definition.name == name for definition in outlines[file].definitions)
        return _mentions_function(decode_source_file(source, file), name)

    file = find_defining_file(source, outlines, function, defines_function)
    source = source.replace_entry_file(file, [name for name, outline in outlines.items() if outline.definitions])
    class_names = {scope.names[-1] for outline in outlines.values() for scope in outline.classes}
    definitions = sorted(
        dict.fromkeys(outlines[file].definitions),
        key=lambda definition: (function.names.index(definition.name), definition.scope.names[-1:] != ("Solution",)),
    )
    calls = [
        call
        for definition in definitions[:_MAX_DEFINITIONS]
        for call in _list_call_expressions(definition, class_names)
    ]
    if not has_parsed_definition or _CONDITIONAL_OR_BRACE_MACRO_PATTERN.search(source.files[file]):
        calls = [*calls, *_list_fallback_calls(decode_source_file(source, file), function)][:_MAX_CALL_COUNT]

    translation_unit = _find_translation_unit(source, file)
    other_files = [
        name for name in source.compiled_files if name != translation_unit and not defines_main(source.files[name])
    ]
    lines = [*_generate_preamble(source, translation_unit, function), *_generate_call_code(function, calls), ""]
    files = {
        f"{_DRIVER_NAME}.hpp": read_driver_source("driver.hpp").encode(),
        f"{_DRIVER_NAME}.cpp": os.fsencode("\n".join(lines)),
    }
    files[translation_unit] = strip_target_pragmas(source.files[translation_unit])  # they would apply to the driver too
    compiled_files = (*other_files, f"{_DRIVER_NAME}.cpp")
    return replace(
        source,
        files={**source.files, **files},
        compiled_files=compiled_files,
        entry_file=f"{_DRIVER_NAME}.cpp",
        driver_entry=f"{_DRIVER_NAME}.cpp",
    )


def strip_driver_diagnostics(message: str) -> str:
    """Return the diagnostics in `message` about the submitted code, or the expected signature if there are none."""
    submission_lines, is_submission_line = [], True
    for line in message.split("\n"):
        if not line.startswith(" ") or line.lstrip().startswith("from "):
            is_submission_line = not re.search(rf"{_DRIVER_NAME}(?:\.[ch]pp|::|_call\b)", line)
        if is_submission_line:
            submission_lines.append(line.replace(f"{_DRIVER_NAME}_unused_main", "main"))
    submission_message = "\n".join(submission_lines).strip()
    if "at end of input" in message and "at end of input" not in submission_message:
        return f"{_MISSING_BRACE_ERROR}\n{submission_message}".strip()
    if re.search(r"\berror\b", submission_message):
        return submission_message
    mismatch = re.search(rf"{_SIGNATURE_MISMATCH_PREFIX}[^\"\n]*", message)
    return mismatch[0] if mismatch else message


def _find_translation_unit(source: Source, file: str) -> str:
    """Return `file`, or the source file that includes it, because a header may depend on the preceding code."""
    include_pattern = re.compile(
        rb'#\s*+include\s*+"(?:[^"\n]*/)?' + re.escape(os.fsencode(os.path.basename(file))) + b'"'
    )
    if file in source.compiled_files:
        return file
    return next((name for name in source.compiled_files if include_pattern.search(source.files[name])), file)


def _generate_preamble(source: Source, translation_unit: str, function: FunctionSpec) -> list[str]:
    """Return the lines that include the driver and then `translation_unit`, with its `main` renamed."""
    is_leetcode = function.environment is FunctionEnvironment.LEETCODE
    # The precompiled header is used only if it is included first.
    lines = (
        ["#include <bits/stdc++.h>"]
        if is_leetcode or _STDCPP_INCLUDE_PATTERN.search(source.files[translation_unit])
        else []
    )
    lines.append(f'#include "{_DRIVER_NAME}.hpp"')
    if is_leetcode:
        lines.append("using namespace std;")
    # Only a function named `main` may omit its return type or its `return` statement.
    if defines_main(source.files[translation_unit]):
        lines.append('#pragma GCC diagnostic ignored "-Wreturn-type"')
    main_type = (
        "int " if _UNTYPED_MAIN_PATTERN.search(mask_non_code(decode_source_file(source, translation_unit))) else ""
    )
    return [*lines, f"#define main {main_type}{_DRIVER_NAME}_unused_main", f'#include "{translation_unit}"']


def _list_call_expressions(definition: FunctionDefinition, class_names: set[str]) -> list[tuple[str, str]]:
    """Return the candidate calls as (owner type, callee) pairs. A callee refers to the type as grader_driver_owner."""
    name, scope = definition.name, definition.scope.names
    if scope and scope[-1] in class_names:
        # The compiler may not see a class inside #if. With `struct`, it is then an incomplete type, not an error.
        return _list_method_calls(f"struct {scope[0]}" if len(scope) == 1 else "::".join(scope), name)
    return [("void", "::".join((*scope, name)))]


def _list_method_calls(owner: str, name: str) -> list[tuple[str, str]]:
    return [(owner, f"(new grader_driver_owner())->{name}"), (owner, f"grader_driver_owner::{name}")]


def _mentions_function(text: str, name: str) -> bool:
    """Return whether `text` may define `name` in a way that only the compiler can resolve, such as through a macro."""
    is_in_macro = re.search(rf"(?m)^[ \t]*+#[ \t]*+define\b[^\n]*?\b{name}\b", text)
    return bool(is_in_macro or re.search(rf"\b{name}\b", mask_non_code(text)))


def _list_fallback_calls(text: str, function: FunctionSpec) -> list[tuple[str, str]]:
    """Return calls to a free function and to a method of `Solution`. The compiler discards those that do not exist."""
    calls = []
    for name in function.names:
        if re.search(r"\b(?:class|struct)\s++Solution\b", mask_non_code(text)):
            calls += _list_method_calls("struct Solution", name)
        calls.append(("void", name))
    return calls


def _generate_call_code(function: FunctionSpec, calls: list[tuple[str, str]]) -> list[str]:
    """Return the lines that follow the submission and make the call. They undefine any conflicting macros."""
    lines = [f"#undef {name}" for name in _DRIVER_IDENTIFIERS.split()]
    lines += [f'#pragma GCC diagnostic ignored "-W{warning}"' for warning in ("pragmas", "mismatched-tags")]
    lines.append("struct grader_driver_call {")
    for index, (owner, callee) in enumerate(calls):
        call = f"{callee}(grader_driver_value...)"
        lines += [
            f"template <class grader_driver_owner = {owner}, class... grader_driver_type>",
            f"static auto with(grader_driver::Rank<{len(calls) - index}>, grader_driver_type&&... grader_driver_value)",
            f"    -> decltype({call}) {{ return {call}; }}",
        ]
    lines += ["};", "void grader_driver::run() {"]
    variables = [f"grader_driver_{argument}" for argument in function.arguments]
    for argument, variable in zip(function.arguments, variables, strict=True):
        type_name = "Cell" if argument in CELL_ARGUMENT_NAMES else "Count"
        lines.append(f"{function.cells.title() if argument == 'maze' else type_name} {variable}; read({variable});")
    argument_list = ", ".join(variables)
    first_call = f"try_call<grader_driver_call>(MaxRank(), {argument_list})"
    call_expression = f"retry_converted<grader_driver_call>({first_call}, {argument_list})"
    error_literal = json.dumps(
        f"{_SIGNATURE_MISMATCH_PREFIX}{format_signature_error(function, 'cpp')}; a method must be public"
    )
    return [
        *lines,
        f"static_assert(decltype({call_expression})(), {error_literal});",
        f"{call_expression};",
        f'write_result_and_exit("{RESULT_FILE}");',
        "}",
    ]
