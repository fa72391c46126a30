"""Bugs in the text around a correct answer: extra text, a missing line, and wording that differs from the protocol."""

import re

from msgspec.structs import replace

from grader.answers.verdict import Reason, Verdict
from grader.diagnosis.bug_pattern import FailureSignatureBug, ObservedFailure, Support
from grader.errors import UndecidedError
from grader.protocols.codec import create_codec
from grader.protocols.fields import FIELD_PATTERN, INPUT_DERIVED_FIELDS
from grader.protocols.model import IOProtocol
from grader.protocols.output_checker import judge_output

_WORD_PATTERN = re.compile(r"[^\W_]+")
_PUNCTUATION_REGEX = r"""[.,:;!?'"]{0,3}"""
_WORD_SEPARATOR_REGEX = r"""[-.,:;!?'"_ ]{1,6}"""


def _is_correct_output(protocol: IOProtocol, failure: ObservedFailure, output: bytes) -> bool:
    try:
        return judge_output(protocol, failure.batch, output) is None
    except UndecidedError:
        return False


def _build_phrase_regex(phrase: str) -> str:
    """Return a regex that matches the words of `phrase` with any punctuation."""
    words = _WORD_SEPARATOR_REGEX.join(_WORD_PATTERN.findall(phrase))
    prefix = re.escape(_WORD_PATTERN.split(phrase)[0])
    return rf"(?:{prefix})?\b{words}\b{_PUNCTUATION_REGEX}"


def _is_correct_after_rewording(failure: ObservedFailure) -> bool:
    if failure.reason != Reason.MALFORMED:
        return False
    phrases = create_codec(failure.protocol).list_phrases()
    regex = "|".join(f"({_build_phrase_regex(phrase)})" for phrase in phrases)
    text = failure.output.decode(errors="replace")
    reworded = re.sub(regex, lambda match: phrases[(match.lastindex or 1) - 1], text, flags=re.IGNORECASE)
    return reworded != text and _is_correct_output(failure.protocol, failure, reworded.encode())


def _has_header_line(protocol: IOProtocol) -> bool:
    """Return whether the answer begins with a line that does not depend on the solution."""
    header, _, body = protocol.output.strip().partition("\n")
    return bool(body) and set(FIELD_PATTERN.findall(header)) <= set(INPUT_DERIVED_FIELDS)


def _is_correct_without_header_line(failure: ObservedFailure) -> bool:
    protocol = failure.protocol
    return failure.reason == Reason.MALFORMED and _is_correct_output(
        replace(protocol, output=protocol.output.strip().partition("\n")[2]), failure, failure.output
    )


BUG_PATTERNS = (
    FailureSignatureBug(
        name="wrong-wording",
        description="prints the expected words with other capitals or punctuation",
        is_applicable=lambda protocol: bool(create_codec(protocol).list_phrases()),
        matches_signature=_is_correct_after_rewording,
        required_support=Support.PASSES_OR_MATCHES,
        min_match_ratio=0,
        hint_template=(
            "Your output differs from the expected wording only in capitals or punctuation. "
            "Copy the wording exactly from the problem statement"
        ),
    ),
    FailureSignatureBug(
        name="missing-header",
        description="omits the first line of the answer",
        is_applicable=_has_header_line,
        matches_signature=_is_correct_without_header_line,
        hint_template="Your answer lacks the first line of the expected output. Print that line before the rest",
    ),
    FailureSignatureBug(
        name="extra-text",
        description="prints prompts or other text around its answer",
        is_applicable=lambda protocol: not protocol.ignores_extra_text,
        matches_signature=lambda failure: failure.verdict == Verdict.WA and failure.has_correct_answer,
        hint_template=(
            "Your output has the correct answer among other text. "
            "Remove prompts and debug prints, or send them to stderr"
        ),
    ),
)
