"""The Java driver: adds GraderDriver.java and a launcher class to the submission."""

import json
import re

from msgspec.structs import replace

from grader.drivers.outline import mask_non_code, parse_outline
from grader.drivers.signatures import format_signature_error
from grader.drivers.source_files import decode_source_file, find_defining_file, read_driver_source
from grader.languages.base import Source
from grader.protocols.function.model import RESULT_FILE, FunctionEnvironment, FunctionSpec

_DRIVER_CLASS = "GraderDriver"
DRIVER_CLASSES = tuple(_DRIVER_CLASS + suffix for suffix in ("", "$TypeMismatchException", "$NullOutputStream"))
_PAIR_SOURCE_PATH = "javafx/util/Pair.java"
_MAX_CLASSES = 500
_PACKAGE_PATTERN = re.compile(r"\A\s*+package\s++([\w$.\s]++);")
_IMPORTS_PATTERN = re.compile(r"(?:\s*+(?:package|import)\s[^;]*+;)*+")

# Injected code is added to an existing line, which preserves line numbers.
_LEETCODE_PACKAGES = ("io", "math", "util", "util.concurrent", "util.concurrent.atomic", "util.function", "util.stream")
_LEETCODE_IMPORTS = "".join(f"import java.{package}.*;" for package in _LEETCODE_PACKAGES)
_PAIR_IMPORT = "import javafx.util.*;"
_WRAPPER_CLASS_HEADER = "final/**/class Solution {"


def add_java_driver(source: Source, function: FunctionSpec) -> Source:
    """Return `source` with a launcher that calls `function`. A method outside any class is wrapped in one."""
    texts = {file: decode_source_file(source, file) for file in source.compiled_files}
    outlines = {file: parse_outline(text, function.names) for file, text in texts.items()}
    file = find_defining_file(
        source,
        texts,
        function,
        lambda file, name: any(definition.name == name for definition in outlines[file].definitions),
    )
    if not any(definition.scope.is_class for definition in outlines[file].definitions):
        texts[file] = _insert_after_imports(texts[file], _WRAPPER_CLASS_HEADER) + "\n}\n"
        outlines[file] = parse_outline(texts[file], function.names)

    class_names = []
    for name in sorted(texts, key=lambda name: name != file):
        package = _PACKAGE_PATTERN.match(mask_non_code(texts[name]))
        prefix = "".join(package[1].split()) + "." if package else ""
        scopes = sorted(outlines[name].classes, key=lambda scope: scope.names[-1] != "Solution")
        class_names += [prefix + "$".join(scope.names) for scope in scopes]

    if function.environment is FunctionEnvironment.LEETCODE:
        needs_pair = _PAIR_SOURCE_PATH not in texts and any("Pair" in text for text in texts.values())
        imports = _LEETCODE_IMPORTS + (_PAIR_IMPORT if needs_pair else "")
        texts = {name: _insert_after_imports(text, imports) for name, text in texts.items()}
        if needs_pair:
            texts[_PAIR_SOURCE_PATH] = read_driver_source("Pair.java")
    texts[f"{_DRIVER_CLASS}.java"] = read_driver_source(f"{_DRIVER_CLASS}.java") + _generate_launcher_class(
        class_names[:_MAX_CLASSES], function
    )
    files = dict(source.files) | {name: text.encode() for name, text in texts.items()}
    return replace(
        source, files=files, compiled_files=tuple(texts), entry_file=file, driver_entry=f"{_DRIVER_CLASS}Main"
    )


def strip_injected_code(message: str) -> str:
    """Return the compiler output `message` with injected code removed from the quoted source lines."""
    lines = message.split("\n")
    for index in range(len(lines) - 1):
        for injected_code in (_LEETCODE_IMPORTS, _PAIR_IMPORT, _WRAPPER_CLASS_HEADER):
            if (offset := lines[index].find(injected_code)) >= 0:
                lines[index] = lines[index].replace(injected_code, "", 1)
                if lines[index + 1].find("^") >= offset + len(injected_code):
                    lines[index + 1] = lines[index + 1][len(injected_code) :]
    return "\n".join(lines)


def _insert_after_imports(text: str, injected_code: str) -> str:
    imports = _IMPORTS_PATTERN.match(mask_non_code(text))
    end = imports.end() if imports else 0
    return text[:end] + injected_code + text[end:]


def _generate_launcher_class(class_names: list[str], function: FunctionSpec) -> str:
    arrays = [f"new String[] {{{', '.join(map(json.dumps, names))}}}" for names in (class_names, function.names)]
    run_arguments = ", ".join([*arrays, json.dumps(format_signature_error(function, "java")), json.dumps(RESULT_FILE)])
    return f"""
final class {_DRIVER_CLASS}Main {{
    public static void main(String[] args) throws Throwable {{
        {_DRIVER_CLASS}.run({_DRIVER_CLASS}Main.class, {run_arguments});
    }}
}}
"""
