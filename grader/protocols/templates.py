"""Filling in templates, and matching text against their tokens."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from grader.errors import quote_text
from grader.protocols.fields import DISTANCE_FIELD, FIELD_PATTERN, IGNORED_FIELD, OUTPUT_FIELDS
from grader.protocols.tokens.tokenizer import DECIMAL_REGEX, INTEGER_REGEX, TextCursor

_IGNORED_TOKEN_REGEX = r"[^ \t\r\n\f\v]{1,200}"  # bounded, so that a search among extra text takes linear time
_ESCAPED_NEGATIVE_INTEGER_PATTERN = re.compile(r"(?<!\w)\\-[0-9]+\b")


def fill_template(template: str, values: Mapping[str, object]) -> str:
    """Return `template` with the fields in `values` replaced. Other fields are kept."""
    parts = list(_split_template(template))
    parts[1::2] = [str(values[field]) if field in values else f"{{{field}}}" for field in parts[1::2]]
    return "".join(parts)


@lru_cache(maxsize=256)
def _split_template(template: str) -> tuple[str, ...]:
    """Return the alternating literal text and field names of `template`."""
    return tuple(FIELD_PATTERN.split(template))


def fill_template_with_newline(template: str, values: Mapping[str, object]) -> str:
    text = fill_template(template, values)
    return text + "\n" if template and not template.endswith("\n") else text


def read_token_fields(cursor: TextCursor, pattern: str) -> dict[str, str]:
    """Read one token, which must match the template token `pattern`, and return the text of each field."""
    token = cursor.read_token()
    if not (match := _match_token(cursor, pattern, token)):
        raise cursor.make_unexpected_token_error(token, _describe_template_token(pattern, cursor.allows_fractions))
    return match.groupdict()


def skip_template_tokens(cursor: TextCursor, patterns: Iterable[str]) -> bool:
    """Skip the next tokens if they match the template tokens `patterns`, and return whether they do."""
    start_offset = cursor.offset
    for pattern in patterns:
        token = cursor.read_token()
        if token != pattern and not _match_token(cursor, pattern, token):
            cursor.offset = start_offset
            return False
    return True


def build_token_regex(
    pattern: str, ignores_case: bool, allow_empty_fields: bool = True, allows_fractions: bool = False
) -> str:
    """Return a regular expression for the template token `pattern`, with a named group for each field."""
    parts = FIELD_PATTERN.split(pattern)
    parts[::2] = [_build_literal_regex(text, ignores_case, allows_fractions) for text in parts[::2]]
    parts[1::2] = [_build_field_regex(name, allow_empty_fields, allows_fractions) for name in parts[1::2]]
    return "".join(parts)


def _build_literal_regex(text: str, ignores_case: bool, allows_fractions: bool) -> str:
    """If `allows_fractions`, a negative integer in `text` may be printed as a float, such as -1.000000 for -1."""
    regex = re.escape(text)
    if allows_fractions:
        regex = _ESCAPED_NEGATIVE_INTEGER_PATTERN.sub(r"\g<0>(?:\\.0+)?", regex)
    return f"(?i:{regex})" if ignores_case else regex


def _build_field_regex(name: str, allow_empty: bool, allows_fractions: bool) -> str:
    if name == IGNORED_FIELD:
        return _IGNORED_TOKEN_REGEX
    regex = OUTPUT_FIELDS[name].token_regex if name in OUTPUT_FIELDS else INTEGER_REGEX
    if allows_fractions and name == DISTANCE_FIELD:
        regex = DECIMAL_REGEX
    if not allow_empty and regex.endswith("*"):
        regex = regex.removesuffix("*") + "+"
    return f"(?P<{name}>{regex})"


def _match_token(cursor: TextCursor, pattern: str, token: str) -> re.Match[str] | None:
    return _compile_token_pattern(pattern, cursor.ignores_case, cursor.allows_fractions).fullmatch(token)


@lru_cache(maxsize=256)
def _compile_token_pattern(pattern: str, ignores_case: bool, allows_fractions: bool) -> re.Pattern[str]:
    return re.compile(build_token_regex(pattern, ignores_case, allows_fractions=allows_fractions))


def _describe_template_token(pattern: str, allows_fractions: bool) -> str:
    if not (match := FIELD_PATTERN.fullmatch(pattern)):
        return quote_text(pattern)
    name = match[1]
    if name == IGNORED_FIELD:
        return "a word or number of up to 200 characters"
    if allows_fractions and name == DISTANCE_FIELD:
        return "the distance (a number)"
    description = OUTPUT_FIELDS[name].token_description if name in OUTPUT_FIELDS else "a whole number"
    return f"the {name.replace('_', ' ')} ({description})"
