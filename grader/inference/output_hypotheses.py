"""The possible output templates, generalised from the jury's answer to one solved problem.

A template has at most one block: a path, a route, a painted maze or a distance map. In the text around the block, each
number is replaced by a field that has its value. Everything else is literal text.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from math import isclose

from msgspec import Struct

from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.inference.hypothesis import Hypothesis, merge_hypotheses
from grader.inference.input_hypotheses import NUMBERINGS
from grader.mazes.rules import DEFAULT_ORDER
from grader.protocols.fields import FIELD_PATTERN, get_input_derived_values
from grader.protocols.grid_format import UNKNOWN
from grader.protocols.model import IOProtocol
from grader.protocols.tokens.path_parser import MOVE_SEPARATOR_REGEX

_MAX_LITERAL_CHARACTERS = 300  # on each side of the block
_MAX_LITERAL_LINES = 4
_MAX_NUMBERS = 4
_MAX_BLOCK_MATCHES = 3
_MAX_ROUNDING_ERROR = 0.05  # only selects candidates; the checker applies its own tolerance
_MIN_INFINITY = 10**6  # a number this large may stand for an unreachable goal
_NUMBER_PATTERN = re.compile(r"((?:(?<![0-9A-Za-z])-)?[0-9]{1,18}(?:\.[0-9]{1,30})?)")
_LINE_PATTERN = re.compile(r"\s*\S.*\n?")
_PATH_WORD_PATTERN = re.compile(rf"\b[{DEFAULT_ORDER}]{{2,}}\b")
_NON_LETTERS_PATTERN = re.compile(r"[^A-Za-z]*")
_FINAL_NUMBER_PATTERN = re.compile(r"\s[0-9]+\s*\Z")
# Each gives the names of the moves in `DEFAULT_ORDER`.
_MOVE_NAMES = tuple(
    tuple(change_case(name) for name in names.split())
    for names in ("d l r u", "s w e n", "down left right up", "south west east north", "v < > ^", "↓ ← → ↑")
    for change_case in (str.upper, str.lower, str.title)
)


class ExampleAnswer(Struct, frozen=True):
    """The answer file from the answer to `problem` on. Unless `is_last`, further answers follow in `text`."""

    protocol: IOProtocol  # only its input side is known
    problem: Problem
    maze_number: int
    text: str
    is_last: bool


class _Block(Struct, frozen=True):
    """The span of a multi-token `field` in the text, and the keys that it implies."""

    field: str
    start: int
    end: int
    overrides: Hypothesis = {}


def may_contain_block(answer_text: str) -> bool:
    """Return whether `answer_text` may have a block, which needs several lines, several numbers or a run of moves."""
    text = answer_text.strip()
    if len(text) > _MAX_LITERAL_CHARACTERS or "\n" in text or len(_NUMBER_PATTERN.findall(text)) > 1:
        return True
    return not _NUMBER_PATTERN.fullmatch(text) and bool(_find_paths(text))


def iter_unreachable_hypotheses(example: ExampleAnswer) -> Iterator[Hypothesis]:
    for text in _iter_suffixes(example, 0):
        for template in _iter_generalisations(example, text, {}, is_unreachable=True):
            yield {"protocol": {"unreachable": _normalize_template(template)}}


def iter_output_hypotheses(example: ExampleAnswer) -> Iterator[Hypothesis]:
    """Yield the hypotheses for `output`. If the goal of the example is unreachable, only a distance map is possible."""
    solution = example.problem.solution
    for block in _iter_distance_maps(example):
        yield from _iter_block_hypotheses(example, block, {})
    if solution is None:
        return
    lengths: dict[str, float | None] = {"distance": solution.distance, "cells": solution.move_count + 1}
    for block in (*_find_paths(example.text), *_iter_routes(example), *_iter_painted_mazes(example)):
        for hypothesis in _iter_block_hypotheses(example, block, lengths):
            yield {"paths": "any"} | hypothesis
        for hypothesis in _iter_block_hypotheses(example, block, dict.fromkeys(lengths)):
            yield {"paths": "valid"} | hypothesis
    if not _PATH_WORD_PATTERN.search(example.text, 0, _MAX_LITERAL_CHARACTERS):  # a path is never literal text
        yield from _iter_block_hypotheses(example, _Block("", 0, 0), lengths)


def _iter_block_hypotheses(
    example: ExampleAnswer, block: _Block, lengths: dict[str, float | None]
) -> Iterator[Hypothesis]:
    for suffix in _iter_suffixes(example, block.end):
        text = example.text[: block.start] + block.field + suffix
        for template in _iter_generalisations(example, text, lengths, is_unreachable=False):
            yield merge_hypotheses({"protocol": {"output": _normalize_template(template)}}, block.overrides)


def _iter_suffixes(example: ExampleAnswer, offset: int) -> Iterator[str]:
    """Yield the texts from `offset` to each possible end of the answer."""
    text = example.text[offset : offset + _MAX_LITERAL_CHARACTERS]
    if not example.is_last:
        yield from (text[: line.end()] for line in islice(_LINE_PATTERN.finditer(text), _MAX_LITERAL_LINES))
        yield ""
    elif not example.text[offset + len(text) :].strip():
        yield text


def _iter_generalisations(
    example: ExampleAnswer, text: str, lengths: dict[str, float | None], is_unreachable: bool
) -> Iterator[str]:
    """Yield `text` with its numbers replaced by fields of equal value. A length of None matches any number.

    A number stays literal only if it is a conventional constant. Any other number may be a result that is unknown here.
    """
    parts = _NUMBER_PATTERN.split(text)
    if len(parts) > 2 * _MAX_NUMBERS + 1:
        return
    values = lengths | get_input_derived_values(example.problem, example.maze_number)
    if example.protocol.batch.size == 1 and not any(map(str.isalpha, FIELD_PATTERN.sub("", parts[0]))):
        del values["number"]  # without a label, a 1 may be anything
    choices = []
    for number in parts[1::2]:
        fields = [f"{{{name}}}" for name, value in values.items() if _is_field_value(number, value)]
        if is_unreachable:
            is_conventional = number in ("-1", "0") or float(number) >= _MIN_INFINITY
        else:
            is_conventional = number == "1" and text.split()[-1] == number and "{" not in text  # it stands for yes
        choices.append([*fields, number] if is_conventional else fields)
    for replacements in product(*choices):
        has_partial_size = ("{rows}" in replacements) != ("{cols}" in replacements)
        has_unexplained_number = "1" in replacements and any(f"{{{name}}}" in replacements for name in lengths)
        if len(set(replacements)) == len(replacements) and not has_partial_size and not has_unexplained_number:
            parts[1::2] = replacements
            yield "".join(parts)


def _is_field_value(number: str, value: object) -> bool:
    if isinstance(value, int | float) and "." in number:
        return isclose(float(number), value, abs_tol=_MAX_ROUNDING_ERROR)
    return value is None or number == str(value)


def _normalize_template(template: str) -> str:
    lines = [" ".join(line.split()) for line in template.splitlines() if line.strip()]
    return "\n".join([*lines, ""]) if len(lines) > 1 else "".join(lines)


def _iter_paths(text: str) -> Iterator[_Block]:
    """Yield the runs of moves: as one word of the default letters, then under each set of move names."""
    yield from _iter_runs(text, f"[{DEFAULT_ORDER}]++", {})
    for names in dict.fromkeys(_MOVE_NAMES):
        move_regex = "|".join(map(re.escape, names))
        overrides = {"protocol": {"letters": dict(zip(DEFAULT_ORDER, names, strict=True))}}
        yield from _iter_runs(text, f"(?:{move_regex})(?:{MOVE_SEPARATOR_REGEX}*+(?:{move_regex}))*+", overrides)


@lru_cache(maxsize=4)  # every hypothesis searches the same text
def _find_paths(text: str) -> tuple[_Block, ...]:
    return tuple(_iter_paths(text))


def _iter_runs(text: str, regex: str, overrides: Hypothesis) -> Iterator[_Block]:
    pattern = re.compile(f"(?<![A-Za-z]){regex}(?![A-Za-z])")
    for match in islice(pattern.finditer(text, 0, _MAX_LITERAL_CHARACTERS), _MAX_BLOCK_MATCHES):
        if run := pattern.match(text, match.start()):
            yield _Block("{path}", run.start(), run.end(), overrides)


def _iter_routes(example: ExampleAnswer) -> Iterator[_Block]:
    """Yield the runs of numbers that begin with the start, in each notation that the input allows."""
    protocol, problem, text = example.protocol, example.problem, example.text
    numberings = NUMBERINGS[:1] if "_row}" in protocol.input else NUMBERINGS
    for numbering, is_column_first in product(numberings, (False, True)):
        notation = Notation(
            base=numbering.get("base", protocol.base),
            is_column_first=is_column_first,
            bottom_row=problem.maze.rows - 1 if protocol.has_bottom_origin or "origin" in numbering else None,
        )
        overrides = {"protocol": numbering | ({"coordinates": ["col", "row"]} if is_column_first else {})}
        start_regex = r"(?<![0-9(\[{{])(?=[(\[{{\s]*{}\W+{}(?![0-9]))\S".format(*notation.encode_cell(problem.start))
        for match in islice(re.compile(start_regex).finditer(text, 0, _MAX_LITERAL_CHARACTERS), _MAX_BLOCK_MATCHES):
            run = _NON_LETTERS_PATTERN.match(text, match.start())
            assert run is not None
            yield _Block("{route}", run.start(), run.start() + len(run[0].rstrip()), overrides)
            if length := _FINAL_NUMBER_PATTERN.search(text, max(run.start(), run.end() - 30), run.end()):
                yield _Block("{route}", run.start(), length.start(), overrides)


def _iter_grids(example: ExampleAnswer) -> Iterator[tuple[int, int]]:
    """Yield the spans near the start of the text that have one line for each row of the maze."""
    rows = example.problem.maze.rows
    lines = list(islice(_LINE_PATTERN.finditer(example.text), _MAX_LITERAL_LINES + rows))
    for first, last in zip(lines, lines[rows - 1 :], strict=False):
        if first.start() <= _MAX_LITERAL_CHARACTERS and len(last[0].strip()) >= example.problem.maze.cols // 2:
            yield first.start(), last.end()


def _iter_distance_maps(example: ExampleAnswer) -> Iterator[_Block]:
    maze = example.problem.maze
    for start, end in _iter_grids(example):
        last_row = example.text[start:end].rstrip().rpartition("\n")[2].split()
        if len(maze.cells) > 1 and len(last_row) == maze.cols and all(map(_NUMBER_PATTERN.fullmatch, last_row)):
            yield _Block("{distances}\n", start, end)


def _iter_painted_mazes(example: ExampleAnswer) -> Iterator[_Block]:
    """Yield the grids with one or two symbols that the input does not have: the mark, and one for visited cells."""
    grid_format = example.protocol.input_grid_format
    for start, end in _iter_grids(example):
        text = example.text[start:end]
        symbols = set(text.replace(",", " ").split() if grid_format.separator else text) - set(" \t\n")
        new_symbols = sorted(symbol for symbol in symbols if UNKNOWN in grid_format.parse_row(symbol))
        if len(new_symbols) in (1, 2):
            for ordered in dict.fromkeys((tuple(new_symbols), tuple(reversed(new_symbols)))):
                overrides = {"protocol": {"symbols": dict(zip(("path", "visited"), ordered, strict=False))}}
                yield _Block("{painted}\n", start, end, overrides)
