"""Judging of the output of a submission."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.checker import Fault, check_answer
from grader.answers.problem import Problem
from grader.cases.model import Answer
from grader.errors import GraderError, UndecidedError
from grader.mazes.moves import convert_moves_to_cells
from grader.protocols.codec import create_codec
from grader.protocols.model import IOProtocol
from grader.protocols.text.output_parser import LocatedAnswer
from grader.protocols.tokens.tokenizer import normalize_newlines
from grader.protocols.writer import format_expected_output

_MAX_TOKEN_COMPARISON_BYTES = 4096  # below this size, formatting the expected output is faster than parsing


class AnswerMismatch(Struct, frozen=True):
    """The first wrong answer in an output."""

    batch_index: int
    fault: Fault
    answer: Answer | None  # None if parsing failed
    offset: int = 0  # in the decoded output: where the answer begins, or where parsing failed
    marks: bytes | None = None  # of a painted maze: 1 for each marked cell


def judge_output(
    protocol: IOProtocol, problems: Sequence[Problem], output: bytes, expected_output: bytes = b""
) -> AnswerMismatch | None:
    """Return the first wrong answer in `output`, or None. Raise `UndecidedError` if a search reaches its limit.

    `expected_output` is the encoded result of `format_expected_output`, if the caller already has it.
    """
    codec = create_codec(protocol)
    can_compare_tokens = codec.has_unique_expected_output and len(output) < _MAX_TOKEN_COMPARISON_BYTES
    if (
        can_compare_tokens
        and output.split() == (expected_output or format_expected_output(protocol, problems).encode()).split()
    ):
        return None
    text = _decode_output(output)
    mismatch = _find_first_mismatch(protocol, problems, codec.parse_output(problems, text))
    if mismatch and protocol.ignores_extra_text:
        return _find_first_mismatch(protocol, problems, next(codec.iter_lenient_parses(problems, text)))
    return mismatch


def is_correct_ignoring_extra_text(protocol: IOProtocol, problems: Sequence[Problem], output: bytes) -> bool:
    """Return whether a wrong `output` is correct without prompts, debug prints and labels such as `Path:`."""
    text = _decode_output(output)
    try:
        parses = create_codec(protocol).iter_lenient_parses(problems, text)
        return any(_find_first_mismatch(protocol, problems, parse) is None for parse in parses)
    except UndecidedError:  # only a hint depends on the result
        return False


def parse_answers(protocol: IOProtocol, problems: Sequence[Problem], text: str) -> list[Answer]:
    """Return the answers in `text` without checking them. Raise `GraderError` if one is malformed."""
    text = normalize_newlines(text)
    codec = create_codec(protocol)
    if protocol.ignores_extra_text and _find_first_mismatch(protocol, problems, codec.parse_output(problems, text)):
        located_answers = next(codec.iter_lenient_parses(problems, text))
    else:
        located_answers = codec.parse_output(problems, text)
    answers = []
    for located in located_answers:
        answer = located.parsed_answer.answer
        if isinstance(answer, Fault):
            raise GraderError(answer.message, line=text.count("\n", 0, located.offset) + 1)
        answers.append(_convert_painted_path_to_route(protocol, problems[located.batch_index], answer))
    return answers


def _decode_output(output: bytes) -> str:
    return output.decode("utf-8", "replace").removeprefix("\ufeff")


def _find_first_mismatch(
    protocol: IOProtocol, problems: Sequence[Problem], located_answers: Iterator[LocatedAnswer]
) -> AnswerMismatch | None:
    for located in located_answers:
        problem, answer = problems[located.batch_index], located.parsed_answer.answer
        if isinstance(answer, Fault):
            return AnswerMismatch(located.batch_index, answer, None, located.offset, located.parsed_answer.marks)
        if fault := check_answer(problem, answer, protocol.get_notation(problem.maze)):
            return AnswerMismatch(
                located.batch_index,
                fault,
                _convert_painted_path_to_route(protocol, problem, answer),
                located.offset,
                located.parsed_answer.marks,
            )
    return None


def _convert_painted_path_to_route(protocol: IOProtocol, problem: Problem, answer: Answer) -> Answer:
    """Return `answer` with a painted path as cells, as it was printed. Checking uses moves, for speed."""
    if protocol.has_output_field("painted") and answer.path is not None:
        return replace(answer, path=None, route=tuple(convert_moves_to_cells(problem.start, answer.path)))
    return answer
