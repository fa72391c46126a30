"""The JSON in which a driver writes the result of a function."""

import json

from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.cases.model import REACHABLE, UNREACHABLE, Answer
from grader.errors import GraderError, quote_text
from grader.mazes.costs import format_distance
from grader.mazes.moves import convert_moves_to_cells
from grader.protocols.function import answers
from grader.protocols.function.arguments import format_json_rows
from grader.protocols.function.model import FunctionSpec, ReturnKind
from grader.protocols.tokens.path_parser import compute_max_path_length

_MAX_CHARACTERS_PER_CELL = 64
_NULL_EQUIVALENTS_BY_RETURN_KIND: dict[ReturnKind, list[object]] = {
    ReturnKind.DISTANCE: [-1],
    ReturnKind.CELLS: [-1],
    ReturnKind.PATH: ["", []],
    ReturnKind.ROUTE: [[]],
}


def format_function_result(function: FunctionSpec, notation: Notation, problem: Problem, answer: Answer) -> str:
    """Return the JSON that a driver writes when `function` returns `answer`."""
    if function.returns is ReturnKind.DISTANCES:
        return format_json_rows(map(json.dumps, problem.compute_distance_map())) + "\n"
    if answer.unreachable:
        return f"{function.unreachable or 'null'}\n"
    if function.returns is ReturnKind.REACHABLE:
        return f"{function.output_template}\n"
    distance, path = answer.distance or 0, answer.path or ""
    if function.returns is ReturnKind.PATH:
        return json.dumps(notation.format_path(path), ensure_ascii=False) + "\n"
    if function.returns is ReturnKind.ROUTE:
        cells = convert_moves_to_cells(problem.start, path)
        return f"[{', '.join(map(notation.format_cell, cells))}]\n"
    return f"{format_distance(distance + 1 if function.returns is ReturnKind.CELLS else distance)}\n"


def parse_function_result(function: FunctionSpec, notation: Notation, problem: Problem, output: str) -> Answer:
    """Return the answer in the JSON `output`. Raise `GraderError` if it is malformed."""
    value = _decode_json_result(output, _MAX_CHARACTERS_PER_CELL * compute_max_path_length(problem))
    if function.returns is ReturnKind.DISTANCES:
        return Answer(distances=answers.convert_to_distance_map(value, problem))
    if function.returns is ReturnKind.REACHABLE:
        if value not in (True, False):  # 1 and 0 equal these
            raise answers.make_return_value_error(value, "true or false")
        return REACHABLE if value else UNREACHABLE
    if _is_unreachable_value(function, value) and not _is_also_expected_answer(function, problem, value):
        return UNREACHABLE
    if problem.solution is None and answers.is_no_path_value(value):
        raise answers.make_return_value_error(value, f"{function.unreachable} when there is no path")
    if function.returns is ReturnKind.PATH:
        return Answer(path=answers.convert_to_moves(value, problem, notation))
    if function.returns is ReturnKind.ROUTE:
        return Answer(route=answers.convert_to_route(value, problem, notation))
    if function.returns is ReturnKind.CELLS:
        return Answer(
            distance=answers.convert_to_integer(value, "the number of cells on the path") - 1, is_cell_count=True
        )
    description = "the cost of the path" if problem.rules.is_weighted else "the number of moves"
    return Answer(distance=answers.convert_to_distance(value, problem, description))


def _decode_json_result(output: str, max_length: int) -> object:
    if len(output) > max_length:
        raise GraderError("the function returned far more than any answer for this maze holds")
    text = output.strip()
    if not text:
        raise GraderError("the program ended before the function had returned")
    try:
        return json.loads(text, strict=False)
    except ValueError, RecursionError:
        raise GraderError(f"the function's result {quote_text(text)} is not a number, string or list") from None


def _is_unreachable_value(function: FunctionSpec, value: object) -> bool:
    if function.unreachable is None:
        return False
    unreachable_value = json.loads(function.unreachable)
    if unreachable_value is None:
        # An int or a vector cannot be null.
        return value is None or value in _NULL_EQUIVALENTS_BY_RETURN_KIND[function.returns]
    if isinstance(value, bool) != isinstance(unreachable_value, bool):
        return False
    # A function that returns a string returns a number as its digits.
    return value == unreachable_value or (function.returns is ReturnKind.PATH and value == function.unreachable)


def _is_also_expected_answer(function: FunctionSpec, problem: Problem, value: object) -> bool:
    """Return whether the unreachable `value`, such as 0 or an empty path, is also the expected answer."""
    if problem.solution is None:
        return False
    if function.returns is ReturnKind.PATH:
        return answers.has_empty_shortest_path(problem) and value in _NULL_EQUIVALENTS_BY_RETURN_KIND[ReturnKind.PATH]
    counts = {ReturnKind.DISTANCE: problem.solution.distance, ReturnKind.CELLS: problem.solution.distance + 1}
    return function.returns in counts and value == counts[function.returns]
