"""Serialization of cases in the canonical YAML format."""

import json
import textwrap

from grader.cases.model import Answer, Case
from grader.mazes.costs import CostRule, format_distance, get_cost_by_symbol
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze

_OPEN_SYMBOL_CANDIDATES, _WALL_SYMBOL_CANDIDATES = (".", "0", "_", "open"), ("#", "1", "X", "wall")


def format_case(case: Case, description: str = "", include_legend: bool = False, costs: CostRule = ()) -> str:
    """Return `case` as YAML, for a suite with `costs`. Set `include_legend` if it may define different symbols."""
    lines = [f"description: {quote_yaml_scalar(description)}"] if description else []
    if costs:
        lines += _format_weighted_maze(case.maze, costs)
    else:
        if include_legend:
            lines.append('legend: {open: "0", wall: "1"}')
        lines += ["maze: |", "  " + "\n  ".join(case.maze.format_rows())]
    lines.append(f"start: {list(case.start)}")
    if case.goals:
        lines.append(f"goal: {json.dumps(case.goal if len(case.goals) == 1 else case.goals)}")
    if case.expected:
        lines.append(format_expected_block(format_answer_fields(case.expected)))
    return "\n".join(lines) + "\n"


def _format_weighted_maze(maze: Maze, costs: CostRule) -> list[str]:
    """Return the lines of `legend` and `maze`. With cost symbols, each cost in `maze` must be 1 or have a symbol."""
    cost_by_symbol = get_cost_by_symbol(costs)
    has_space_symbol = " " in cost_by_symbol
    # Without a separator, a part of a cost symbol is ambiguous too.
    used_symbols = "".join(cost_by_symbol) if has_space_symbol else cost_by_symbol
    open_symbol, wall_symbol = (
        next(symbol for symbol in candidates if symbol not in used_symbols)
        for candidates in (_OPEN_SYMBOL_CANDIDATES, _WALL_SYMBOL_CANDIDATES)
    )
    symbol_by_cost = {1: open_symbol} | {cost: symbol for symbol, cost in reversed(cost_by_symbol.items())}
    format_cost = symbol_by_cost.__getitem__ if cost_by_symbol else str
    is_separated = not cost_by_symbol or (not has_space_symbol and max(map(len, symbol_by_cost.values())) > 1)
    rows = [
        (" " if is_separated else "").join(
            [wall_symbol if is_wall == "1" else format_cost(cost) for is_wall, cost in zip(walls, row, strict=True)]
        )
        for walls, row in zip(maze.format_rows(), maze.list_cost_rows(), strict=True)
    ]
    legend = f'legend: {{open: "{open_symbol}", wall: "{wall_symbol}"}}'
    if has_space_symbol:
        return [legend, "maze:", *(f"  - {quote_yaml_scalar(row)}" for row in rows)]
    # Without the comma, each digit of one column would be a cell, and a first row of two numbers could be the size.
    row_end = "," if is_separated and maze.cols <= (1 if cost_by_symbol else 2) else ""
    return [legend, "maze: |", *(f"  {row}{row_end}" for row in rows)]


def format_query_line(start: Cell, goal: Cell, expected: Answer, name: str) -> str:
    """Return one item of `queries` in the single-line format that `plain_queries` parses."""
    endpoints = f"start: {list(start)}, goal: {list(goal)}"
    expected_text = format_flow_mapping(format_answer_fields(expected))
    return f"  - {{name: {quote_yaml_scalar(name)}, {endpoints}, expected: {expected_text}}}\n"


def format_answer_fields(answer: Answer) -> dict[str, str]:
    """Return the keys of `expected` with their values as single-line YAML."""
    fields: dict[str, str] = {}
    if answer.unreachable or answer.distance is not None:
        fields["distance"] = "unreachable" if answer.unreachable else format_distance(answer.distance or 0)
    if answer.route is not None:
        fields["path"] = json.dumps(answer.route)
    elif answer.path is not None:
        fields["path"] = answer.path or '""'
    if answer.distances is not None:
        fields["distances"] = (
            "[" + ", ".join(f"[{', '.join(map(format_distance, row))}]" for row in answer.distances) + "]"
        )
    return fields


def format_block_mapping(fields: dict[str, str]) -> str:
    return "\n".join(f"{key}: {value}" for key, value in fields.items())


def format_expected_block(fields: dict[str, str]) -> str:
    return "expected:\n" + textwrap.indent(format_block_mapping(fields), "  ")


def format_flow_mapping(fields: dict[str, str]) -> str:
    return "{" + ", ".join(f"{key}: {value}" for key, value in fields.items()) + "}"


def quote_yaml_scalar(text: str) -> str:
    """Return `text` as a double-quoted YAML scalar that parses back to the same string."""
    quoted_text = json.dumps(text, ensure_ascii=False)  # YAML rejects the surrogate pairs of JSON's escapes
    return "".join([char if char.isprintable() else char.encode("unicode_escape").decode() for char in quoted_text])
