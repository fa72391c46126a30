"""A cursor that reads text one token at a time, so that the amount of whitespace never matters."""

import re

from grader.errors import GraderError, quote_text

WHITESPACE_REGEX = r"[ \t\r\n\f\v]"
INTEGER_REGEX = r"[-+]?[0-9]{1,18}"
DECIMAL_REGEX = r"[-+]?(?:[0-9]{1,18}(?:\.[0-9]{1,60})?|\.[0-9]{1,60})(?:[eE][-+]?[0-9]{1,2})?"
LETTER_PATTERN = re.compile(r"[^\W0-9_]")

_TOKEN_PATTERN = re.compile(r"[^ \t\r\n\f\v]+")


class TextCursor:
    """An offset in `text`. Error messages refer to the text as `source_name`.

    If `ignores_case` is true, the literal text of a template matches in upper and lower case. If
    `allows_fractions` is true, a distance may be a decimal fraction.
    """

    __slots__ = ("allows_fractions", "ignores_case", "offset", "source_name", "text")

    def __init__(self, text: str, source_name: str, ignores_case: bool = False, allows_fractions: bool = False) -> None:
        self.allows_fractions = allows_fractions
        self.ignores_case = ignores_case
        self.text = text
        self.source_name = source_name
        self.offset = 0

    def peek_token(self) -> str:
        match = _TOKEN_PATTERN.search(self.text, self.offset)
        return match[0] if match else ""

    def read_token(self) -> str:
        """Return the next token, or an empty string at the end of the text."""
        match = _TOKEN_PATTERN.search(self.text, self.offset)
        if match is None:
            self.offset = len(self.text)
            return ""
        self.offset = match.end()
        return match[0]

    def read_remaining(self) -> str:
        remainder = self.text[self.offset :]
        self.offset = len(self.text)
        return remainder

    def read_line(self) -> str:
        """Return the remainder of the current line, without its newline."""
        end = self.text.find("\n", self.offset)
        if end < 0:
            return self.read_remaining()
        line = self.text[self.offset : end]
        self.offset = end + 1
        return line

    def skip_whitespace(self) -> None:
        match = _TOKEN_PATTERN.search(self.text, self.offset)
        self.offset = match.start() if match else len(self.text)

    def skip_to_line_start(self) -> None:
        """If the cursor is inside a line whose remainder is whitespace, move it to the next line."""
        start_offset = self.offset
        if start_offset and self.text[start_offset - 1] != "\n" and self.read_line().strip():
            self.offset = start_offset

    def make_unexpected_token_error(self, token: str, expected: str) -> GraderError:
        if token:
            return self.make_error(f"the {self.source_name} has {quote_text(token)} where {expected} should be")
        state = "ends" if self.text.strip() else "is empty"
        return self.make_error(f"the {self.source_name} {state} where {expected} should be")

    def expect_end(self) -> None:
        if token := self.read_token():
            raise self.make_error(f"the {self.source_name} has {quote_text(token)} where it should end")

    def make_error(self, message: str) -> GraderError:
        return GraderError(message, line=self.text.count("\n", 0, self.offset) + 1)


def normalize_newlines(text: str) -> str:
    """Return `text` with CRLF and CR line endings replaced by LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n")
