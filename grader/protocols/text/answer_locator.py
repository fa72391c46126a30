"""Locating of an answer among extra text: the last span that matches its template, correct or not.

The search only delimits a span, which the strict parser then reads. It examines suffixes of increasing length, so its
time is linear in the text after the answer. No pattern can fail after a repetition of unbounded length, which would
make it retry the repetition from each item.
"""

from grader.answers.problem import Problem
from grader.protocols.fields import GRID_FIELDS, get_input_derived_values
from grader.protocols.model import IOProtocol
from grader.protocols.templates import fill_template
from grader.protocols.text.grid_spans import GridSpanFinder
from grader.protocols.text.spans import TextSpan
from grader.protocols.text.token_spans import TokenSpanFinder

_MAX_CHARACTERS_PER_CELL = 24  # the searched suffix has this capacity for an answer, plus a margin
_INITIAL_MARGIN_CHARACTERS = 4096
_MAX_MARGIN_CHARACTERS = 1024 * 1024
_GRID_FIELDS = tuple(f"{{{name}}}" for name in GRID_FIELDS)


def find_last_answer_span(
    protocol: IOProtocol, problem: Problem, maze_number: int, text: str, end: int
) -> TextSpan | None:
    """Return the longest of the answer spans in `text[:end]` that end last, or None."""
    templates = _list_answer_templates(protocol, problem, maze_number)
    finders = [_create_span_finder(protocol, problem, template) for template in templates if template.split()]
    answer_capacity = _MAX_CHARACTERS_PER_CELL * len(problem.maze.cells)
    margin = _INITIAL_MARGIN_CHARACTERS
    while True:
        start = max(end - answer_capacity - margin, 0)
        spans = [span for finder in finders if (span := finder.find_last_span(text, start, end))]
        last_span = max(spans, key=lambda span: (span.end, -span.start), default=None)
        is_widest = start == 0 or margin >= _MAX_MARGIN_CHARACTERS
        # A span near the start of the suffix may be part of a longer span.
        if last_span and (
            is_widest or (last_span.end > start + answer_capacity and last_span.start > start + margin // 2)
        ):
            return last_span
        if is_widest:
            may_be_empty = len(finders) < len(templates)
            return TextSpan(end, end) if may_be_empty and start == 0 else None
        margin *= 16


def _list_answer_templates(protocol: IOProtocol, problem: Problem, maze_number: int) -> list[str]:
    templates = [protocol.output]
    if protocol.unreachable is not None and protocol.has_goal_answer:
        templates.append(protocol.unreachable)
    omitted_values = {name: "" for name, field in protocol.answer_fields.items() if field.is_omitted_without_moves}
    if omitted_values and problem.start in problem.goals:
        lengths = {} if problem.rules.is_weighted else {"distance": 0, "cells": 1}
        templates.append(fill_template(protocol.output, {**omitted_values, **lengths}))
    return [fill_template(template, get_input_derived_values(problem, maze_number)) for template in templates]


def _create_span_finder(protocol: IOProtocol, problem: Problem, template: str) -> TokenSpanFinder | GridSpanFinder:
    for field in _GRID_FIELDS:
        prefix, separator, suffix = template.partition(field)
        if separator:
            return GridSpanFinder(protocol, problem, prefix, field, suffix)
    return TokenSpanFinder(protocol, problem, template)
