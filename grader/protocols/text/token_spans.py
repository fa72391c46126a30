"""The search for an answer of tokens, moves or cells among extra text."""

import re
from itertools import chain, pairwise

from msgspec import Struct

from grader.answers.problem import Problem
from grader.mazes.grid import Cell
from grader.protocols.model import IOProtocol
from grader.protocols.text.spans import (
    END_BOUNDARY_REGEX,
    MAX_SPACING_CHARACTERS,
    START_BOUNDARY_REGEX,
    TextSpan,
    build_template_regex,
)
from grader.protocols.tokens.path_parser import (
    MOVE_SEPARATOR_REGEX,
    build_moves_regex,
    compute_max_path_length,
    is_legal_step,
)
from grader.protocols.tokens.tokenizer import WHITESPACE_REGEX

_MAX_ITEMS_PER_MATCH = 1000  # each repeat of a group takes memory until its match ends
_CELL_REGEX = r"([0-9]{1,18})(?:[ \t]*,[ \t]*|[ \t]+|\]\[)(-?[0-9]{1,18})(?![A-Za-z0-9_]|\.[0-9])"
_CELL_PATTERN = re.compile(_CELL_REGEX)
_PUNCTUATION_REGEX = r"\W"
_LABEL_END_PATTERN = re.compile("[:=]")


class _SpanRegexes(Struct, frozen=True):
    """The parts of a span: `prefix`, then a run of `item` with `separator` between them, then `suffix`."""

    prefix: str
    item: str = ""  # empty if the template has no multi-token field
    separator: str = ""
    suffix: str = ""
    is_route: bool = False  # whether the items are cells


def _build_span_regexes(protocol: IOProtocol, problem: Problem, template: str) -> _SpanRegexes:
    if "{route}" in template:
        text_before, _, text_after = template.partition("{route}")
        spacing = f"{WHITESPACE_REGEX}{_PUNCTUATION_REGEX}{{0,{MAX_SPACING_CHARACTERS}}}"
        return _SpanRegexes(
            prefix=build_template_regex(protocol, text_before.rstrip()) + spacing if text_before else "",
            item=_CELL_REGEX,
            separator=_PUNCTUATION_REGEX,
            suffix=rf"[)\]}},.;]*{build_template_regex(protocol, text_after)}",
            is_route=True,
        )
    if protocol.letters and "{path}" in template:
        text_before, _, text_after = template.partition("{path}")
        return _SpanRegexes(
            prefix=build_template_regex(protocol, text_before),
            item=build_moves_regex(protocol.letters, compute_max_path_length(problem)),
            separator=MOVE_SEPARATOR_REGEX,
            suffix=f"[,;]?{build_template_regex(protocol, text_after)}" if text_after else "",
        )
    return _SpanRegexes(prefix=build_template_regex(protocol, template) + END_BOUNDARY_REGEX)


class TokenSpanFinder:
    """Finds the spans of a template without a grid."""

    def __init__(self, protocol: IOProtocol, problem: Problem, template: str) -> None:
        self.problem, self.notation = problem, protocol.get_notation(problem.maze)
        regexes = _build_span_regexes(protocol, problem, template.strip())
        self.is_route, self.has_prefix = regexes.is_route, bool(regexes.prefix)
        self.start_pattern = re.compile(f"{START_BOUNDARY_REGEX}{regexes.prefix}{regexes.item}")
        continuation_regex = f"(?:{regexes.separator}+{regexes.item}){{1,{_MAX_ITEMS_PER_MATCH}}}"
        self.continuation_pattern = re.compile(continuation_regex) if regexes.item else None
        self.suffix_pattern = re.compile(regexes.suffix + END_BOUNDARY_REGEX)

    def find_last_span(self, text: str, start: int, end: int) -> TextSpan | None:
        last_span = None
        while first_match := self.start_pattern.search(text, start, end):
            start = first_match.end()
            while self.continuation_pattern and (continuation := self.continuation_pattern.match(text, start, end)):
                start = continuation.end()
            # A lone cell, as in `reached (4, 4)`, is not a route unless the start is a goal.
            is_lone_cell = self.is_route and start == first_match.end() and self.problem.start not in self.problem.goals
            if not is_lone_cell and (suffix := self.suffix_pattern.match(text, start, end)):
                last_span = TextSpan(first_match.start(), suffix.end())
                end_of_run = start
        if last_span and self.is_route and not self.has_prefix:
            return TextSpan(self._find_route_start(text, last_span.start, end_of_run), last_span.end)
        return last_span

    def _find_route_start(self, text: str, start: int, end: int) -> int:
        """Return the offset of the last start cell that begins a route, in the run of cells `text[start:end]`."""
        pairs = pairwise(chain(_CELL_PATTERN.finditer(text, start, end), [None]))
        for (previous, current), (_, following) in pairwise(pairs):
            assert previous is not None
            assert current is not None
            is_start = self._parse_cell(current) == self.problem.start
            if is_start and not self._is_in_same_route(text, previous, current, following):
                start = current.start()
        return start

    def _is_in_same_route(
        self, text: str, previous: re.Match[str], current: re.Match[str], following: re.Match[str] | None
    ) -> bool:
        """Return whether the cell `previous` belongs to the route of the start cell `current`, not to extra text.

        It does if it is one move away, or if it is formatted like the route. Otherwise a route with a spurious first
        cell would be accepted.
        """
        problem, cell = self.problem, self._parse_cell(previous)
        separator = text[previous.end() : current.start()]
        is_on_earlier_line = "\n" in separator
        if is_legal_step(problem, cell, problem.start):
            return True
        if is_on_earlier_line:
            is_size = (int(previous[1]), int(previous[2])) == (problem.maze.rows, problem.maze.cols)
            is_earlier_route = cell in problem.goals and cell != problem.start
            if is_size or is_earlier_route or _get_line_prefix(text, previous) != _get_line_prefix(text, current):
                return False
        if following is None:
            return _LABEL_END_PATTERN.search(separator) is None and (not is_on_earlier_line or cell == problem.start)
        next_separator = text[current.end() : following.start()]
        return separator.split() == next_separator.split() and is_on_earlier_line == ("\n" in next_separator)

    def _parse_cell(self, match: re.Match[str]) -> Cell:
        return self.notation.decode_cells([(int(match[1]), int(match[2]))])[0]


def _get_line_prefix(text: str, match: re.Match[str]) -> str:
    """Return the end of the text before `match` on its line, without whitespace or a minus sign."""
    return (
        text[max(match.start() - MAX_SPACING_CHARACTERS, 0) : match.start()]
        .rpartition("\n")[2]
        .strip()
        .removesuffix("-")
    )
