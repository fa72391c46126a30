"""Expands the C++ macros that open or close a scope, so that the outline of a file can match its braces."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

_MAX_MACRO_COUNT = 1000
_MAX_BODY_LENGTH = 500
_MAX_EXPANSION_COUNT = 10_000
_DEFINITION_PATTERN = re.compile(r"^[ \t]*+#[ \t]*+define[ \t]++(\w++)(?:\(([^()\n]*+)\))?(.*)", re.MULTILINE)


class Macro(Struct, frozen=True):
    parameters: tuple[str, ...] | None  # None if the macro is used without parentheses
    body: str


def find_scope_macros(texts: Iterable[str]) -> dict[str, Macro]:
    """Return the macros with `namespace` or unbalanced braces in `texts`, which must have no comments.

    A macro with several different definitions is omitted, because only the compiler knows which one applies.
    """
    definitions_by_name = defaultdict(set)
    for text in texts:
        for match in _DEFINITION_PATTERN.finditer(re.sub(r"\\\r?\n", " ", text)):
            definitions_by_name[match[1]].add((match[2], match[3].strip()))
    macros: dict[str, Macro] = {}
    for name, ((parameters, body), *alternatives) in list(definitions_by_name.items())[:_MAX_MACRO_COUNT]:
        body = expand_macros(re.sub(r"""(["'])(?:\\.|[^\\])*?\1""", " ", body[: _MAX_BODY_LENGTH + 1]), macros)
        affects_scope = body.count("{") != body.count("}") or re.search(r"\bnamespace\b", body)
        if affects_scope and not alternatives and len(body) <= _MAX_BODY_LENGTH:
            macros[name] = Macro(None if parameters is None else tuple(re.findall(r"\w+", parameters)), body)
    return macros


def expand_macros(code: str, macros: Mapping[str, Macro]) -> str:
    """Return `code` with `macros` expanded. Only arguments without parentheses, such as names, are substituted."""
    if not macros:
        return code
    expansion_count = 0

    def expand_identifier(match: re.Match[str]) -> str:
        nonlocal expansion_count
        name, arguments = match[1], match[2] or ""
        if name not in macros or (expansion_count := expansion_count + 1) > _MAX_EXPANSION_COUNT:
            return match[0]
        macro = macros[name]
        if macro.parameters is None:
            return f" {macro.body} {arguments}"
        values = dict(zip(macro.parameters, map(str.strip, arguments.strip()[1:-1].split(",")), strict=False))
        return " " + re.sub(r"\w+", lambda word: values.get(word[0], word[0]), macro.body) + " "

    return re.sub(r"(\w++)([ \t]{0,20}+\([\w\s,:]{0,100}+\))?", expand_identifier, code)
