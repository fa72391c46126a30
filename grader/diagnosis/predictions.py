"""Caching of predicted answers, and their conversion for comparison with actual ones."""

from collections.abc import Callable
from functools import lru_cache

from grader.answers.checker import get_answer_moves
from grader.answers.problem import Problem
from grader.cases.model import Answer
from grader.diagnosis import simulations
from grader.mazes.moves import convert_moves_to_cells
from grader.mazes.search import engine
from grader.protocols.model import IOProtocol


def restrict_to_output_fields(protocol: IOProtocol, problem: Problem, answer: Answer) -> Answer:
    """Return `answer` as it would be parsed from the output: with only the fields that `protocol` prints."""
    if answer.unreachable:
        return answer
    return Answer(
        distance=answer.distance if protocol.has_output_field("distance", "cells") else None,
        path=answer.path if protocol.has_output_field("path") else None,
        route=tuple(convert_moves_to_cells(problem.start, answer.path or ""))
        if protocol.has_output_field("route", "painted")
        else None,
        is_cell_count=protocol.has_output_field("cells"),
        is_reachable=protocol.is_reachability_only,
    )


def compute_answer_distance(problem: Problem, answer: Answer) -> float | None:
    """Return the distance that `answer` states, else that of the legal prefix of its path, else None."""
    if answer.distance is not None or (path := get_answer_moves(problem, answer)) is None:
        return answer.distance
    graph = problem.graph
    return graph.convert_cost_to_distance(graph.compute_path_cost(path[: engine.count_legal_moves(graph, path)]))


def predict_with_cache[Value](
    predict: Callable[[IOProtocol, Problem], Value], protocol: IOProtocol, problem: Problem
) -> Value:
    """Return `predict(protocol, problem)`, cached if the maze is small enough to simulate.

    All submissions run on the same cases, so predictions repeat. Those for larger mazes would use too much memory.
    """
    if not simulations.is_small_enough_to_simulate(problem):
        return predict(protocol, problem)
    return _predict_cached(predict, protocol, problem)  # type: ignore[return-value]


@lru_cache(maxsize=20_000)
def _predict_cached(predict: Callable[[IOProtocol, Problem], object], protocol: IOProtocol, problem: Problem) -> object:
    return predict(protocol, problem)
