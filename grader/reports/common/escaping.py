"""Escaping of user-supplied text for each output format."""

import re
from string.templatelib import Template

# Control characters, line separators, bidirectional overrides, and code points that are invalid in UTF-8 or XML.
_UNSAFE_CHARACTER_PATTERN = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


class Markup(str):
    """HTML or XML that needs no further escaping."""

    __slots__ = ()


def escape_unprintable(text: str) -> str:
    """Return `text` with unsafe characters replaced by backslash escapes. Newlines and tabs are preserved."""
    if text.isprintable() or text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNSAFE_CHARACTER_PATTERN, lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def escape_to_single_line(text: str) -> str:
    """Return `text` with unsafe characters, newlines and tabs replaced by backslash escapes."""
    return escape_unprintable(text).replace("\n", "\\n").replace("\t", "\\t")


def escape_for_terminal(text: str) -> str:
    """Escape unsafe characters and CI runner commands: `::` at the start of a line, and `##[` anywhere."""
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1: ", escape_unprintable(text)).replace("##[", "## [")


def escape_for_markup(text: str) -> str:
    return (
        escape_unprintable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    )


def escape_for_spreadsheet(text: str) -> str:
    """Return `text` as one line, prefixed with an apostrophe if a spreadsheet would evaluate it as a formula."""
    text = escape_to_single_line(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def escape_for_markdown(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", escape_to_single_line(text))


def render_markup(template: Template) -> Markup:
    """Interpolate `template`, escaping each value that is not `Markup` and concatenating the items of lists."""
    return Markup(
        "".join([part if isinstance(part, str) else _escape_value(part.value, part.format_spec) for part in template])
    )


def _escape_value(value: object, format_spec: str = "") -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, list):
        return "".join(map(_escape_value, value))
    return escape_for_markup(format(value, format_spec))


def join_markup(parts: list[Markup], separator: str = "") -> Markup:
    return Markup(escape_for_markup(separator).join(parts))
