"""Finds the classes and function definitions of a Java or C++ file by matching braces, without a full parser."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from grader.drivers.macros import Macro, expand_macros
from grader.languages.c_scanner import COMMENT_OR_LITERAL_PATTERN

_MAX_SCOPE_DEPTH = 20
_DIRECTIVE_PATTERN = r"^[ \t]*#(?:\\\r?\n|[^\n])*+"
_NON_CODE_PATTERN = re.compile(f"{COMMENT_OR_LITERAL_PATTERN}|{_DIRECTIVE_PATTERN}", re.MULTILINE)
_CONDITIONAL_PATTERN = re.compile(r"[ \t]*+#[ \t]*+(?:(?P<disabled>if[ \t]++0\s*+(?:/|\Z))|(?P<directive>if|el|endif))")
_STATEMENT_PATTERN = re.compile(r"([^{};]*+)([{};]|\Z)")
_TEMPLATE_PATTERN = re.compile(r"\btemplate\s*+<[^>]{0,200}>")
_SCOPE_PATTERN = re.compile(
    r"""\b(?P<kind>class|struct|interface|enum|record(?=\s++[\w$]++\s*+[(<])|namespace|extern(?=\s*+\Z))\b
        \s*+(?P<name>(?:[\w$]|::){0,200}+)""",
    re.VERBOSE,
)


class Scope(Struct, frozen=True):
    """A class or namespace. `names` is its qualified name, outermost scope first."""

    names: tuple[str, ...] = ()
    is_class: bool = False


class FunctionDefinition(Struct, frozen=True):
    """A function with a body. In C++, `scope` includes the qualifiers of its name."""

    name: str
    scope: Scope


class SourceOutline(Struct, frozen=True):
    """The classes and functions that one file defines."""

    classes: list[Scope]
    definitions: list[FunctionDefinition]


def mask_non_code(text: str) -> str:
    """Return `text` with comments, literals and preprocessor directives replaced by spaces of the same length."""
    return _NON_CODE_PATTERN.sub(lambda match: " " * len(match[0]), text)


def parse_outline(text: str, function_names: Sequence[str], macros: Mapping[str, Macro] | None = None) -> SourceOutline:
    """Expand `macros` in `text`, and return all its classes and its definitions of `function_names`."""
    code = expand_macros(_select_branches(text), macros or {})
    function_pattern = re.compile(
        rf"\b((?:\w++::){{0,{_MAX_SCOPE_DEPTH}}})({'|'.join(function_names)})\s*+(?:\(|=\s*+\[)"
    )
    outline = SourceOutline([], [])
    scopes = [Scope()]
    body_depth = 0  # open braces inside the innermost scope
    for header, delimiter in (statement.groups() for statement in _STATEMENT_PATTERN.finditer(code)):
        if delimiter == "}" and body_depth:
            body_depth -= 1
        elif delimiter == "}" and len(scopes) > 1:
            scopes.pop()
        elif (
            delimiter == "{"
            and not body_depth
            and len(scopes) < _MAX_SCOPE_DEPTH
            and (scope := _parse_scope_header(header, scopes[-1]))
        ):
            scopes.append(scope)
            if scope.is_class:
                outline.classes.append(scope)
        elif delimiter == "{":
            if not body_depth and (match := function_pattern.search(header)):
                qualifiers = tuple(match[1].split("::")[:-1])
                owner = Scope(scopes[-1].names + qualifiers, scopes[-1].is_class)
                outline.definitions.append(FunctionDefinition(match[2], owner))
            body_depth += 1
    return outline


def _select_branches(text: str) -> str:
    """Return the code of `text` without `#if 0` branches, and with only one of any branches that unbalance braces."""
    stack: list[list[list[str]]] = [[[]]]  # open conditionals; each has branches, and each branch has fragments
    is_first_branch_disabled: list[bool] = []
    offset = 0
    for match in _NON_CODE_PATTERN.finditer(text):
        stack[-1][-1].append(text[offset : match.start()] + " ")
        offset = match.end()
        if not (conditional := _CONDITIONAL_PATTERN.match(match[0])):
            continue
        if conditional["disabled"] or conditional["directive"] == "if":
            if len(stack) > _MAX_SCOPE_DEPTH:
                break
            stack.append([[]])
            is_first_branch_disabled.append(bool(conditional["disabled"]))
        elif len(stack) > 1 and conditional["directive"] == "el":
            stack[-1].append([])
        elif len(stack) > 1:
            branches = ["".join(branch) for branch in stack.pop()[is_first_branch_disabled.pop() :]]
            is_balanced = all(branch.count("{") == branch.count("}") for branch in branches)
            stack[-1][-1] += branches if is_balanced else branches[:1]
    return "".join(stack[0][0]) + text[offset:] if len(stack) == 1 else mask_non_code(text)


def _parse_scope_header(header: str, outer_scope: Scope) -> Scope | None:
    """Return the scope that the brace after `header` opens, or None if it opens a function body or initializer."""
    header = _TEMPLATE_PATTERN.sub("", header)
    match = _SCOPE_PATTERN.search(header)
    if match is None or (match["kind"] != "record" and "(" in header[match.end() :]) or header.rstrip().endswith("="):
        return None
    if match["kind"] in ("namespace", "extern"):
        return Scope(outer_scope.names + tuple(filter(None, match["name"].split("::"))))
    is_parameter = header.count("(", 0, match.start()) > header.count(")", 0, match.start())
    return Scope((*outer_scope.names, match["name"]), is_class=True) if match["name"] and not is_parameter else None
