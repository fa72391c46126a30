"""Comparison of an output with an answer file, token by token."""

import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from decimal import Context, Decimal
from functools import cached_property
from itertools import chain, islice, zip_longest

from msgspec import Struct

from grader.answers.excerpt import make_excerpt
from grader.answers.verdict import Reason, Verdict
from grader.errors import quote_text
from grader.grading.outcome import Outcome
from grader.suites.checker_settings import NUMBER_REGEX, TokenCheckerSettings

_CHUNK_BYTES = 1 << 16
_MAX_QUOTED_CHARACTERS = 40
_CONTEXT_CHARACTERS = 10
_TOKEN_PATTERN = re.compile(rb"\S+")
_TOKEN_OR_SPACE_PATTERN = re.compile(rb"\S+|\s")
_SPACE_PATTERN = re.compile(rb"\s")
_NUMBER_PATTERN = re.compile(NUMBER_REGEX.encode())
_FLOAT_ERROR = 1e-14  # far above the relative rounding error of a few float operations
_DECIMAL_CONTEXT = Context(prec=60, traps=[])  # an overflow gives infinity


class TokenChecker(Struct, frozen=True, dict=True):
    """Accepts an output whose whitespace-separated tokens match those of the answer."""

    settings: TokenCheckerSettings

    @property
    def key(self) -> object:
        """The part of a cache key that identifies this checker."""
        return self.settings

    def grade_output(self, output: bytes, answer: bytes) -> Outcome:
        output, answer = output.removeprefix(BOM_UTF8), answer.removeprefix(BOM_UTF8)
        if output != answer:
            token_pairs = zip_longest(self._iter_tokens(output), self._iter_tokens(answer), fillvalue=b"")
            for index, (actual, expected) in enumerate(token_pairs):
                if actual != expected and not self._is_equivalent(actual, expected):
                    return self._create_failure(output, answer, index, _describe_difference(actual, expected))
        return Outcome(Verdict.AC)

    def _iter_tokens(self, data: bytes) -> Iterator[bytes]:
        split_chunk = _TOKEN_OR_SPACE_PATTERN.findall if self.settings.compares_whitespace else bytes.split
        return chain.from_iterable(map(split_chunk, _iter_chunks(data)))

    def _is_equivalent(self, actual: bytes, expected: bytes) -> bool:
        settings = self.settings
        has_tolerance = settings.absolute_tolerance is not None or settings.relative_tolerance is not None
        if has_tolerance and _NUMBER_PATTERN.fullmatch(actual) and _NUMBER_PATTERN.fullmatch(expected):
            return self._is_clearly_close(float(actual), float(expected)) or self._is_close(actual, expected)
        return settings.ignores_case and _fold_case(actual) == _fold_case(expected)

    @cached_property
    def _float_tolerances(self) -> tuple[float, float]:
        return float(self.settings.absolute_tolerance or 0), float(self.settings.relative_tolerance or 0)

    def _is_clearly_close(self, actual: float, expected: float) -> bool:
        """Return whether the error is within the tolerance by more than floats can be off. This is a fast path."""
        absolute_tolerance, relative_tolerance = self._float_tolerances
        max_error = abs(actual - expected) + _FLOAT_ERROR * (abs(actual) + abs(expected)) + sys.float_info.min
        return max_error < absolute_tolerance or max_error < relative_tolerance * abs(expected)

    def _is_close(self, actual: bytes, expected: bytes) -> bool:
        """Return whether the exact error of the number `actual` is within the tolerance."""
        settings = self.settings
        expected_value = Decimal(expected.decode())
        error = _DECIMAL_CONTEXT.subtract(Decimal(actual.decode()), expected_value).copy_abs()
        relative_bound = _DECIMAL_CONTEXT.multiply(settings.relative_tolerance or 0, expected_value.copy_abs())
        return error.is_finite() and error <= max(settings.absolute_tolerance or 0, relative_bound)

    def _create_failure(self, output: bytes, answer: bytes, token_index: int, difference: str) -> Outcome:
        output_offset, answer_offset = (self._find_token_offset(data, token_index) for data in (output, answer))
        line = output.count(b"\n", 0, output_offset) + 1
        return Outcome(
            Verdict.WA,
            f"line {line:,}: {difference}",
            Reason.WRONG_TOKEN,
            output=_make_excerpt_at(output, output_offset),
            expected_output=_make_excerpt_at(answer, answer_offset),
        )

    def _find_token_offset(self, data: bytes, token_index: int) -> int:
        """Return the offset of the token at `token_index`, or the end of the last token if `data` has fewer."""
        pattern = _TOKEN_OR_SPACE_PATTERN if self.settings.compares_whitespace else _TOKEN_PATTERN
        match = next(islice(pattern.finditer(data), token_index, None), None)
        return match.start() if match else len(data.rstrip())


def _iter_chunks(data: bytes) -> Iterator[bytes]:
    """Yield `data` in chunks that end between tokens, so that no list of all tokens is ever built."""
    start = 0
    while start < len(data):
        space = _SPACE_PATTERN.search(data, start + _CHUNK_BYTES)
        end = space.start() if space else len(data)
        yield data[start:end]
        start = end


def _fold_case(token: bytes) -> str:
    return token.decode(errors="surrogateescape").lower()


def _describe_difference(actual: bytes, expected: bytes) -> str:
    """Describe two different tokens. An empty token is the end of the data."""
    actual_text, expected_text = (token.decode(errors="replace") for token in (actual, expected))
    if not actual:
        return f"expected {quote_text(expected_text)}, but the output ended"
    if not expected:
        return f"expected the end of the output, got {quote_text(actual_text)}"
    location = ""
    if max(len(actual_text), len(expected_text)) > _MAX_QUOTED_CHARACTERS:
        character_pairs = enumerate(zip_longest(actual_text, expected_text))
        index = next((index for index, (left, right) in character_pairs if left != right), 0)
        location = f"; the tokens differ at character {index + 1:,}"
        if (start := index - _CONTEXT_CHARACTERS) > 0:
            actual_text, expected_text = f"...{actual_text[start:]}", f"...{expected_text[start:]}"
    return f"expected {quote_text(expected_text)}, got {quote_text(actual_text)}{location}"


def _make_excerpt_at(data: bytes, byte_offset: int) -> str:
    return make_excerpt(data.decode(errors="replace"), focus_offset=len(data[:byte_offset].decode(errors="replace")))
