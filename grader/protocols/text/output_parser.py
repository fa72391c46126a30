"""Parsing of the text output of a program into one answer for each maze of a batch."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.checker import Fault, check_answer
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.errors import GraderError, quote_text
from grader.protocols.model import IOProtocol
from grader.protocols.text.answer_locator import find_last_answer_span
from grader.protocols.text.answer_parser import AnswerParser, ParsedAnswer
from grader.protocols.text.spans import TextSpan
from grader.protocols.text.step_budget import StepBudget
from grader.protocols.tokens.ambiguity import ParseChoice
from grader.protocols.tokens.tokenizer import TextCursor

_BASE_REPARSED_CHARACTERS = 5_000_000
_REPARSES_PER_CHARACTER = 4
_ANSI_ESCAPE_PATTERN = re.compile(r"\x1b\[[0-9;]{0,40}[A-Za-z]")


class LocatedAnswer(Struct, frozen=True):
    """The parsed answer for the maze at `batch_index`, and its offset in the output."""

    batch_index: int
    parsed_answer: ParsedAnswer
    offset: int


def parse_strict_output(
    protocol: IOProtocol, problems: Sequence[Problem], text: str, batch_indices: range | None = None
) -> Iterator[LocatedAnswer]:
    """Yield the answers for `batch_indices` (by default all) from a `text` that contains nothing else."""
    cursor = TextCursor(text, "output", protocol.ignores_case, protocol.rules.has_fractional_costs)
    parser = _BatchParser(protocol, problems, cursor, batch_indices or range(len(problems)))
    choice_indices: dict[int, int] | None = None
    for batch_index in parser.batch_indices:
        offset = parser.cursor.offset
        choice = ParseChoice(choice_indices.get(batch_index, 0) if choice_indices else 0)
        located = parser.read_answer(batch_index, offset, choice)
        if choice_indices is None and choice.may_have_next:
            choice_indices = parser.find_choice_indices(batch_index, offset)
            located = parser.read_answer(batch_index, offset, ParseChoice(choice_indices[batch_index]))
        yield located


class _BatchParser(Struct, frozen=True):
    """Reads the answers to the problems at `batch_indices` from `cursor`."""

    protocol: IOProtocol
    problems: Sequence[Problem]
    cursor: TextCursor
    batch_indices: range

    def read_answer(self, batch_index: int, offset: int, choice: ParseChoice) -> LocatedAnswer:
        self.cursor.offset = offset
        next_problem = self.problems[batch_index + 1] if batch_index + 1 in self.batch_indices else None
        maze_number = self.protocol.batch.first + batch_index
        parser = AnswerParser(self.protocol, self.problems[batch_index], self.cursor, maze_number, next_problem, choice)
        try:
            return LocatedAnswer(batch_index, parser.parse(), offset)
        except GraderError as error:
            return LocatedAnswer(batch_index, make_malformed_answer(error.message), self.cursor.offset)

    def find_choice_indices(self, batch_index: int, offset: int) -> dict[int, int]:
        """Return a `ParseChoice` index for each answer from `batch_index` on, maximizing the correct prefix."""
        budget = StepBudget(
            _BASE_REPARSED_CHARACTERS + _REPARSES_PER_CHARACTER * len(self.cursor.text),
            "the checker reached its search limit before it found where each answer ends; "
            "check this output manually, or put {distance} before the path in `output`",
        )
        best_indices = {batch_index: 0}
        stack: list[tuple[int, int, int, dict[int, int]]] = [(batch_index, offset, 0, {})]
        visited = set()
        while stack:
            batch_index, offset, choice_index, choice_indices = stack.pop()
            choice = ParseChoice(choice_index)
            answer = self.read_answer(batch_index, offset, choice).parsed_answer.answer
            budget.consume_steps(self.cursor.offset - offset + 1)
            if choice.may_have_next:
                stack.append((batch_index, offset, choice_index + 1, choice_indices))
            if isinstance(answer, Fault) or check_answer(self.problems[batch_index], answer):
                continue
            choice_indices = choice_indices | {batch_index: choice_index}
            if batch_index + 1 not in self.batch_indices:
                return choice_indices
            if len(choice_indices) >= len(best_indices):
                best_indices = choice_indices | {batch_index + 1: 0}
            if (batch_index + 1, self.cursor.offset) not in visited:
                visited.add((batch_index + 1, self.cursor.offset))
                stack.append((batch_index + 1, self.cursor.offset, 0, choice_indices))
        return best_indices


def parse_output_with_extra_text(
    protocol: IOProtocol, problems: Sequence[Problem], text: str
) -> Iterator[LocatedAnswer]:
    """Yield the answers in `text`. Each is the last matching span before the answer of the next maze."""
    text = _ANSI_ESCAPE_PATTERN.sub("", text)
    spans: list[TextSpan] = []
    for batch_index in reversed(range(len(problems))):
        end = spans[-1].start if spans else len(text)
        span = find_last_answer_span(protocol, problems[batch_index], protocol.batch.first + batch_index, text, end)
        if span is None:
            yield LocatedAnswer(
                batch_index,
                make_malformed_answer(_format_answer_not_found_message(protocol, problems[batch_index])),
                end,
            )
            return
        spans.append(span)
    for batch_index, span in enumerate(reversed(spans)):
        (located,) = parse_strict_output(
            protocol, problems, text[span.start : span.end], range(batch_index, batch_index + 1)
        )
        yield replace(located, offset=span.start + located.offset)


def make_malformed_answer(message: str) -> ParsedAnswer:
    return ParsedAnswer(Fault(Reason.MALFORMED, message))


def _format_answer_not_found_message(protocol: IOProtocol, problem: Problem) -> str:
    templates = [
        quote_text(" ".join(template.split())) for template in (protocol.output, protocol.unreachable) if template
    ]
    message = f"found no answer of the form {' or '.join(templates)} at or near the end of the output"
    if protocol.has_output_field("painted"):
        mark = protocol.printed_symbol_by_role["path"]
        message += f"; {{painted}} is {problem.maze.rows} lines of {problem.maze.cols} cells, with {mark} on the path"
    return message
