"""Bundling of a validator into one Python file without dependencies.

The file contains the transpiled source of `validators` and of every grader module that it imports, with a module loader
and polyfills. Its last lines reconstruct the protocol and call the validator.
"""

import re
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from grader.exchange.packages.transpiler import transpile_source
from grader.protocols.model import IOProtocol
from grader.version import VERSION

_LOADER_MODULE = "grader.exchange.packages.loader"
_POLYFILLS_MODULE = "grader.exchange.packages.polyfills"
_VALIDATORS_MODULE = "grader.exchange.packages.validators"
_IMPORT_PATTERN = re.compile(r"(?m)^ *from (grader\.\S+) import (.+)")  # `ast.unparse` writes an import on one line


def bundle_validators(protocol: IOProtocol) -> tuple[str, str]:
    """Return the source of the input validator and of the output validator for `protocol`."""
    imports: set[str] = set()
    expression = _format_python_expression(protocol, imports)
    sources = _collect_module_sources({_POLYFILLS_MODULE, _VALIDATORS_MODULE, *imports})
    preamble_lines = [
        "#!/usr/bin/env python3",
        f"# Written by maze-grader {VERSION} from its own source. Export again rather than edit this file.",
        transpile_source(_get_module_path(_LOADER_MODULE).read_text("utf-8")),
        "BundledModules({",
        *(f"{name!r}: {_format_multiline_literal(source)}," for name, source in sorted(sources.items())),
        "})",
        f"from {_POLYFILLS_MODULE} import install_polyfills",
        "install_polyfills()",
        *(f"import {module}" for module in sorted({_VALIDATORS_MODULE, *imports})),
        f"protocol = {expression}",
    ]
    preamble = "\n".join(preamble_lines)
    return (
        f"{preamble}\nsys.exit({_VALIDATORS_MODULE}.run_input_validator(protocol))\n",
        f"{preamble}\nsys.exit({_VALIDATORS_MODULE}.run_output_validator(protocol))\n",
    )


def _collect_module_sources(root_modules: set[str]) -> dict[str, str]:
    """Return the transpiled source of `root_modules` and their transitive grader imports, by module name."""
    sources: dict[str, str] = {}
    pending_modules = list(root_modules)
    while pending_modules:
        if (name := pending_modules.pop()) not in sources:
            sources[name] = transpile_source(_get_module_path(name).read_text("utf-8"))
            pending_modules += _iter_grader_imports(sources[name])
    return sources


def _iter_grader_imports(transpiled_source: str) -> Iterator[str]:
    for module, names in _IMPORT_PATTERN.findall(transpiled_source):
        if _get_module_path(module).is_file():
            yield module
        else:  # modules of a package
            yield from (f"{module}.{name.partition(' as ')[0]}" for name in names.split(", "))


def _get_module_path(module: str) -> Path:
    """Return the path of the source file of `module`. Compiled modules are installed with their source."""
    return Path(__file__).parents[3].joinpath(*module.split(".")).with_suffix(".py")


def _format_multiline_literal(source: str) -> str:
    """Return `source` as a multiline string literal. `{{` is escaped, since judges expand `{{name}}` constants."""
    escaped = source.replace("\\", "\\\\").replace("'''", r"\'\'\'").replace("{{", r"\x7b\x7b")
    return f"'''\\\n{escaped}'''"


def _format_python_expression(value: object, imports: set[str]) -> str:
    """Return an expression that evaluates to `value`, and add the modules that it references to `imports`."""
    if isinstance(value, Struct | Enum):
        imports.add(type(value).__module__)
        if isinstance(value, Enum):
            arguments = repr(value.value)
        else:
            arguments = ", ".join(
                f"{name}={_format_python_expression(field, imports)}" for name, field in asdict(value).items()
            )
        return f"{type(value).__module__}.{type(value).__name__}({arguments})"
    if isinstance(value, tuple):
        return "(" + "".join(f"{_format_python_expression(item, imports)}, " for item in value) + ")"
    assert isinstance(value, str | int | float | None), f"{value!r} has no literal"
    return ascii(value).replace("{{", r"\x7b\x7b")
