"""Normalization and sorting of names, and pluralization of counts."""

import re
import unicodedata
from collections.abc import Sequence


def normalize_name(name: str) -> str:
    """Return `name` in NFC form with whitespace collapsed. File systems and spreadsheets differ in both."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def casefold_name(name: str) -> str:
    """Return `name` without differences in case, character width (NFKC) and whitespace."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def make_natural_sort_key(name: str) -> list[tuple[int, str]]:
    """Return a case-insensitive sort key that orders "case2" before "case10"."""
    texts_and_numbers = re.split(r"([0-9]+)", name.casefold())
    numbers = [part.lstrip("0") for part in texts_and_numbers[1::2]]
    key = [(0, part) for part in texts_and_numbers]
    key[1::2] = [(len(number), number) for number in numbers]  # int() rejects very long digit strings
    return key


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by the singular or plural of `noun`, such as "1 case" or "1,200 cases"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def abbreviate_names(names: Sequence[str]) -> str:
    """Return the first of `names` with the number of the others, such as "a (and 2 more)"."""
    return f"{names[0]} (and {len(names) - 1:,} more)" if len(names) > 1 else names[0]
