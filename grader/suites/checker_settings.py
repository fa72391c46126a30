"""Parsing of the `checker` key of a suite file, which selects how outputs are judged against test files."""

import os
import re
from decimal import Decimal

from msgspec import Struct

from grader.errors import quote_text
from grader.util.yaml_nodes import Node

NUMBER_REGEX = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]{1,5})?"

_TOKEN_KEYS = ("ignore_case", "tolerance")
_PROGRAM_KEYS = ("source", "convention")
_CONVENTIONS = ("icpc", "testlib")


class TokenCheckerSettings(Struct, frozen=True):
    """The options of a token comparison. Without a tolerance, numbers are compared as text."""

    ignores_case: bool = False
    absolute_tolerance: Decimal | None = None
    relative_tolerance: Decimal | None = None
    compares_whitespace: bool = False


class ProgramCheckerSettings(Struct, frozen=True):
    """The organiser's checker: a source file or a directory of them, its calling convention and its limits."""

    source_path: str
    convention: str
    extra_arguments: tuple[str, ...] = ()
    time_limit_seconds: float = 10.0
    memory_limit_bytes: int = 2 * 1024**3
    may_give_scores: bool = True  # false in a pass-fail package


type CheckerSettings = TokenCheckerSettings | ProgramCheckerSettings


def read_checker(node: Node, suite_directory: str) -> CheckerSettings:
    """Return the settings in `node`. A relative `source` starts at `suite_directory`."""
    fields = {} if node.is_null else node.as_mapping("`checker`", (*_TOKEN_KEYS, *_PROGRAM_KEYS))
    if fields.keys().isdisjoint(_PROGRAM_KEYS):
        tolerance = parse_tolerance(fields["tolerance"].as_text("tolerance"), node) if "tolerance" in fields else None
        ignores_case = "ignore_case" in fields and fields["ignore_case"].as_boolean("ignore_case")
        return TokenCheckerSettings(ignores_case, tolerance, tolerance)
    if fields.keys() != set(_PROGRAM_KEYS):
        raise node.make_error(
            f"a checker program needs exactly the keys `source` and `convention` ({' or '.join(_CONVENTIONS)}), "
            f"got {', '.join(fields)}"
        )
    name = fields["source"].as_text("source")
    path = os.path.normpath(os.path.join(suite_directory, name.replace("\\", "/")))
    if not name or not os.path.exists(path):
        raise fields["source"].make_error(
            f"`source` is {quote_text(name)}, which does not exist; give its path relative to this file"
        )
    return ProgramCheckerSettings(path, fields["convention"].as_choice("convention", _CONVENTIONS))


def parse_tolerance(text: str, node: Node) -> Decimal:
    """Return the tolerance `text`. An error has the line of `node`."""
    if not re.fullmatch(NUMBER_REGEX, text) or Decimal(text) < 0:
        raise node.make_error(f"a tolerance must be a non-negative number such as 1e-6, got {quote_text(text)}")
    return Decimal(text)
