"""Parsing of one answer, token by token."""

from functools import partial

from msgspec import Struct

from grader.answers.checker import Fault
from grader.answers.problem import Problem
from grader.cases.model import REACHABLE, UNREACHABLE, Answer
from grader.errors import GraderError, quote_text
from grader.mazes.rules import PathRule
from grader.protocols.fields import (
    FIELD_PATTERN,
    LENGTH_FIELDS,
    OUTPUT_FIELDS,
    AnswerValues,
    ReadContext,
    get_input_derived_values,
)
from grader.protocols.model import IOProtocol
from grader.protocols.templates import fill_template, read_token_fields, skip_template_tokens
from grader.protocols.text import painted
from grader.protocols.text.answer_writer import format_text_answer
from grader.protocols.tokens.ambiguity import ParseChoice, PathEnd
from grader.protocols.tokens.path_parser import find_leading_numbers, read_moves
from grader.protocols.tokens.tokenizer import TextCursor

_READER_BY_TOKEN = {f"{{{name}}}": field.read_tokens for name, field in OUTPUT_FIELDS.items()}
_TOKEN_PARSER_BY_FIELD = {name: field.parse_token for name, field in OUTPUT_FIELDS.items() if field.parse_token}


class ParsedAnswer(Struct, frozen=True):
    """A parsed answer, or a fault if the text is malformed or its painted maze has no path."""

    answer: Answer | Fault
    marks: bytes | None = None  # of a painted maze: 1 for each marked cell


class AnswerParser(Struct, frozen=True):
    """Reads the answer to one problem. `maze_number` is the value of {number}.

    `next_problem` is the next one in the batch. If it is None, the text must end after this answer.
    """

    protocol: IOProtocol
    problem: Problem
    cursor: TextCursor
    maze_number: int
    next_problem: Problem | None
    choice: ParseChoice

    @property
    def is_last(self) -> bool:
        return self.next_problem is None

    @property
    def _may_pass_goal(self) -> bool:
        """Whether a correct path may continue after it reaches a goal."""
        return self.problem.rules.paths is PathRule.VALID or self.problem.rules.allows_zero_costs

    def parse(self) -> ParsedAnswer:
        if self._consume_unreachable_text():
            parsed_answer = ParsedAnswer(UNREACHABLE)
        elif self.protocol.is_reachability_only:
            parsed_answer = self._read_reachable_text()
        else:
            parsed_answer = self._read_fields()
        if self.is_last:
            self.cursor.expect_end()
        return parsed_answer

    def _consume_unreachable_text(self) -> bool:
        """Skip the `unreachable` text if it comes next, and return whether it did."""
        protocol, cursor = self.protocol, self.cursor
        if protocol.unreachable is None or not protocol.has_goal_answer:
            return False
        start_offset = cursor.offset
        if (
            self._skip_template_tokens(self._tokenize_template(protocol.unreachable))
            and not self._may_be_expected_answer_prefix()
        ):
            return True
        cursor.offset = start_offset
        return False

    def _may_be_expected_answer_prefix(self) -> bool:
        """Return whether the expected answer begins with the `unreachable` text, which may be 0 or empty."""
        problem = self.problem
        if problem.solution is None:
            return False
        unreachable_tokens, expected_tokens = map(
            self._format_answer_tokens, (UNREACHABLE, problem.get_expected_answer())
        )
        if not expected_tokens and not self.is_last:  # the tokens then belong to the next answer
            return True
        if self.is_last and not self.cursor.peek_token():
            return expected_tokens == unreachable_tokens
        return expected_tokens[: len(unreachable_tokens)] == unreachable_tokens

    def _format_answer_tokens(self, answer: Answer) -> list[str]:
        text = format_text_answer(self.protocol, self.problem, answer, self.maze_number)
        return (text.lower() if self.protocol.ignores_case else text).split()

    def _skip_template_tokens(self, patterns: list[str]) -> bool:
        if "{maze}" not in patterns:
            return skip_template_tokens(self.cursor, patterns)
        maze_index = patterns.index("{maze}")
        return (
            skip_template_tokens(self.cursor, patterns[:maze_index])
            and self._skip_unmarked_maze()
            and skip_template_tokens(self.cursor, patterns[maze_index + 1 :])
        )

    def _skip_unmarked_maze(self) -> bool:
        protocol, problem = self.protocol, self.problem
        try:
            grid = painted.read_printed_grid(protocol, problem, self.cursor, self.choice)
        except GraderError:
            return False
        return not painted.has_marks(protocol, problem, grid) and not painted.find_changed_cell(protocol, problem, grid)

    def _tokenize_template(self, template: str) -> list[str]:
        if self.protocol.has_input_derived_output_fields:
            template = fill_template(template, get_input_derived_values(self.problem, self.maze_number))
        return template.split()

    def _read_reachable_text(self) -> ParsedAnswer:
        patterns = self._tokenize_template(self.protocol.output)
        if skip_template_tokens(self.cursor, patterns):
            return ParsedAnswer(REACHABLE)
        alternatives = (patterns, self._tokenize_template(self.protocol.unreachable or ""))
        expected = " or ".join(quote_text(" ".join(tokens)) for tokens in alternatives if tokens)
        actual = " ".join([self.cursor.read_token() for _ in patterns]).strip()
        raise self.cursor.make_unexpected_token_error(actual, expected)

    def _read_fields(self) -> ParsedAnswer:
        protocol, problem, cursor = self.protocol, self.problem, self.cursor
        values: AnswerValues = {}
        patterns = self._tokenize_template(protocol.output)
        for index, pattern in enumerate(patterns, 1):
            if read_tokens := _READER_BY_TOKEN.get(pattern):
                is_final = self.is_last and index == len(patterns)
                get_path_end = partial(self._get_path_end, values, patterns[index:])
                read_grid = partial(painted.read_printed_grid, protocol, problem, cursor, self.choice)
                notation = protocol.get_notation(problem.maze)
                values |= read_tokens(ReadContext(problem, cursor, notation, is_final, get_path_end, read_grid))
            elif "{path}" in pattern and (path := self._read_path(pattern, values, patterns[index:])) is not None:
                values["path"] = path
            else:
                for name, token in read_token_fields(cursor, pattern).items():
                    values |= _TOKEN_PARSER_BY_FIELD[name](token)
        grid = values.pop("grid", None)
        answer = Answer(**values)
        if grid is None:
            return ParsedAnswer(answer)
        return ParsedAnswer(painted.add_painted_path(protocol, problem, grid, answer), painted.extract_mark_mask(grid))

    def _read_path(self, pattern: str, values: AnswerValues, following: list[str]) -> str | None:
        """Return the moves for the template token `pattern`, or None if they are one ordinary token.

        Unlike other fields, {path} has no token if it is empty, and may have many under `letters`.
        """
        is_whole_token = pattern == "{path}"
        if is_whole_token and self._is_path_absent(values, is_final=self.is_last and not following):
            return ""
        if self.protocol.letters:
            end = None if following else self._get_path_end(values, [])
            return read_moves(self.cursor, self.protocol.letters, self.problem, pattern, end)
        if is_whole_token and not self.cursor.peek_token():
            raise self.cursor.make_unexpected_token_error("", "the path")
        return None

    def _get_path_end(self, values: AnswerValues, following: list[str]) -> PathEnd | None:
        """Return where a multi-token path ends, or None if the template tokens `following` or the text delimit it."""
        if not following and self.is_last:
            return None
        goals = frozenset(self.problem.goals)
        if not self._may_pass_goal:
            return PathEnd(goals)
        if following and not FIELD_PATTERN.search(following[0]) and following[0][0].isalpha():
            return None
        if self.problem.rules.is_weighted:  # a stated distance is then no move count, and may be rounded
            return PathEnd(goals, self.choice)
        next_numbers: tuple[int, ...] = ()
        if not following and (problem := self.next_problem):
            text = format_text_answer(self.protocol, problem, problem.get_expected_answer(), self.maze_number + 1)
            next_numbers = find_leading_numbers(text)
        is_followed_by_length = any(following[:1] == [f"{{{name}}}"] for name in LENGTH_FIELDS)
        return PathEnd(goals, self.choice, values.get("distance"), is_followed_by_length, next_numbers)

    def _is_path_absent(self, values: AnswerValues, is_final: bool) -> bool:
        if is_final and self.cursor.peek_token():
            return False
        if "distance" in values and not self.problem.rules.is_weighted:
            if values["distance"] == 0:
                return True
            if self._may_pass_goal:  # a walk may leave the goal and come back
                return False
        if self.problem.start not in self.problem.goals:
            return False
        return not self._may_pass_goal or self.choice.accept_alternative()
