"""The interface between the grader and the two kinds of submission: a program and a function."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from grader.answers.problem import Problem
from grader.cases.model import Answer
from grader.errors import GraderError
from grader.mazes.maze import Maze
from grader.protocols.fields import FIELD_PATTERN
from grader.protocols.function.arguments import format_json_grid, parse_json_grid
from grader.protocols.function.model import FunctionSpec
from grader.protocols.function.result import format_function_result, parse_function_result
from grader.protocols.model import IOProtocol
from grader.protocols.text.answer_parser import ParsedAnswer
from grader.protocols.text.answer_writer import format_text_answer
from grader.protocols.text.output_parser import (
    LocatedAnswer,
    make_malformed_answer,
    parse_output_with_extra_text,
    parse_strict_output,
)
from grader.protocols.tokens.tokenizer import LETTER_PATTERN, TextCursor

_LABEL_PATTERN = re.compile(r"^[^\n:=\uff1a]{1,80}[:=\uff1a]", re.MULTILINE)

type LineWithOffset = tuple[int, str]


class Codec(ABC):
    """Formats and parses the mazes and answers of `protocol`."""

    def __init__(self, protocol: IOProtocol) -> None:
        self.protocol = protocol

    @property
    @abstractmethod
    def has_unique_expected_output(self) -> bool:
        """Whether a token comparison with one expected output gives the correct verdict."""

    @property
    @abstractmethod
    def needs_external_checker(self) -> bool:
        """Whether another judge can run the submissions, but needs the grader's checker for their outputs."""

    @abstractmethod
    def format_maze(self, roles: bytearray, maze: Maze) -> str:
        """Return the value of {maze} in the input."""

    @abstractmethod
    def read_maze_lines(self, cursor: TextCursor, row_count: int | None) -> list[LineWithOffset]:
        """Read the rows of the input maze at `cursor`. `row_count` is None if the input does not state it."""

    @abstractmethod
    def format_answer(self, problem: Problem, answer: Answer, maze_number: int) -> str:
        """Return the output that states `answer`."""

    @abstractmethod
    def parse_output(self, problems: Sequence[Problem], text: str) -> Iterator[LocatedAnswer]:
        """Yield the answer to each of `problems` from an output that contains nothing else."""

    @abstractmethod
    def iter_lenient_parses(self, problems: Sequence[Problem], text: str) -> Iterator[Iterator[LocatedAnswer]]:
        """Yield the parses of `text` that ignore extra text, strictest first."""

    @abstractmethod
    def list_phrases(self) -> list[str]:
        """Return the fixed texts with a letter that a submission must print, longest first."""


class ProgramCodec(Codec):
    """A program reads and prints text in the format of the protocol's templates."""

    @cached_property
    def has_unique_expected_output(self) -> bool:
        protocol, rules = self.protocol, self.protocol.rules
        if protocol.ignores_extra_text or protocol.has_unreachable_maze:
            return False
        if protocol.ignores_case or protocol.has_ignored_field:
            return False
        if protocol.has_distance_output and rules.has_fractional_costs:
            return False
        if protocol.has_path_output and (protocol.letters or rules.is_any_path_accepted):
            return False
        return all(field.has_unique_tokens for field in protocol.answer_fields.values())

    @property
    def needs_external_checker(self) -> bool:
        return not self.has_unique_expected_output

    def format_maze(self, roles: bytearray, maze: Maze) -> str:
        return self.protocol.input_grid_format.format_grid(roles, maze)

    def read_maze_lines(self, cursor: TextCursor, row_count: int | None) -> list[LineWithOffset]:
        """Without `row_count`, read all remaining lines or, in a batch, those before an empty line."""
        has_spaces = self.protocol.input_grid_format.has_space_symbol
        cursor.skip_to_line_start()
        lines: list[LineWithOffset] = []
        while len(lines) != row_count and cursor.offset < len(cursor.text):
            offset = cursor.offset
            line = cursor.read_line()
            is_empty = not (line if has_spaces else line.strip())
            if is_empty and row_count is None and lines and self.protocol.batch.size > 1:
                break
            if not is_empty or (has_spaces and (lines or row_count)):
                lines.append((offset, line))
        while row_count is None and lines and not lines[-1][1]:
            lines.pop()
        return lines

    def format_answer(self, problem: Problem, answer: Answer, maze_number: int) -> str:
        return format_text_answer(self.protocol, problem, answer, maze_number)

    def parse_output(self, problems: Sequence[Problem], text: str) -> Iterator[LocatedAnswer]:
        return parse_strict_output(self.protocol, problems, text)

    def iter_lenient_parses(self, problems: Sequence[Problem], text: str) -> Iterator[Iterator[LocatedAnswer]]:
        """The first parse applies `extra_text: ignore`. The second also ignores labels such as `Path:`."""
        yield parse_output_with_extra_text(self.protocol, problems, text)
        yield parse_output_with_extra_text(self.protocol, problems, _LABEL_PATTERN.sub("", text))

    def list_phrases(self) -> list[str]:
        literals = FIELD_PATTERN.sub("\n", f"{self.protocol.output}\n{self.protocol.unreachable or ''}").splitlines()
        return sorted((text.strip() for text in literals if LETTER_PATTERN.search(text)), key=len, reverse=True)


class FunctionCodec(Codec):
    """The driver of a function reads its arguments and writes its result as JSON."""

    has_unique_expected_output = False
    needs_external_checker = False

    def __init__(self, protocol: IOProtocol, function: FunctionSpec) -> None:
        super().__init__(protocol)
        self.function = function

    def format_maze(self, roles: bytearray, maze: Maze) -> str:
        return format_json_grid(self.function, self.protocol.input_grid_format.list_symbol_rows(roles, maze))

    def read_maze_lines(self, cursor: TextCursor, row_count: int | None) -> list[LineWithOffset]:
        start_offset = cursor.offset
        rows, cursor.offset = parse_json_grid(cursor.text, start_offset)
        return [(start_offset, self.protocol.cell_separator.join(row)) for row in rows]

    def format_answer(self, problem: Problem, answer: Answer, maze_number: int) -> str:
        return format_function_result(self.function, self.protocol.get_notation(problem.maze), problem, answer)

    def parse_output(self, problems: Sequence[Problem], text: str) -> Iterator[LocatedAnswer]:
        notation = self.protocol.get_notation(problems[0].maze)
        try:
            answer = ParsedAnswer(parse_function_result(self.function, notation, problems[0], text))
        except GraderError as error:
            answer = make_malformed_answer(error.message)
        yield LocatedAnswer(0, answer, 0)

    def iter_lenient_parses(self, problems: Sequence[Problem], text: str) -> Iterator[Iterator[LocatedAnswer]]:
        """There are none, because the driver writes only the result."""
        return iter(())

    def list_phrases(self) -> list[str]:
        return []


@lru_cache
def create_codec(protocol: IOProtocol) -> Codec:
    return FunctionCodec(protocol, protocol.function) if protocol.function else ProgramCodec(protocol)
