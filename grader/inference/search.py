"""The search for the hypotheses under which the engine reproduces every answer file.

The inputs alone limit the input side to a short list. For each of these and each move set, the test files are judged
from the smallest on. The first reachable and the first unreachable maze each supply candidates for their template,
and the first wrong answer rejects a candidate, so few hypotheses reach the large files.
"""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf

from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.errors import GraderError, UndecidedError
from grader.inference.complexity import MAX_EXTRA_COMPLEXITY, compute_complexity, compute_max_complexity
from grader.inference.hypothesis import Hypothesis, build_protocol, merge_hypotheses
from grader.inference.input_hypotheses import iter_input_hypotheses
from grader.inference.layouts import find_layouts
from grader.inference.output_hypotheses import (
    ExampleAnswer,
    iter_output_hypotheses,
    iter_unreachable_hypotheses,
    may_contain_block,
)
from grader.mazes.move_sets import MOVES_BY_NAME
from grader.mazes.rules import PathRule, Rules
from grader.mazes.search.solution import Solution
from grader.protocols.input_parser import parse_input, parse_problems
from grader.protocols.model import IOProtocol
from grader.protocols.output_checker import judge_output
from grader.protocols.text.answer_parser import AnswerParser
from grader.protocols.tokens.ambiguity import ParseChoice
from grader.protocols.tokens.tokenizer import TextCursor, normalize_newlines
from grader.util.filesystem import read_text

type FilePair = tuple[str, str]  # the paths of an input file and its answer file

_MOVE_HYPOTHESES: tuple[Hypothesis, ...] = (
    {},
    *({"moves": name} for name in MOVES_BY_NAME),
    {"moves": [[1, 0], [0, 1]]},
    *(
        {"moves": 8} | cost | corner_rule
        for cost in ({}, {"diagonal_cost": "sqrt2"}, {"diagonal_cost": 2})
        for corner_rule in ({}, {"corner_cutting": "never"}, {"corner_cutting": "one_wall"})
    ),
)
_UNKNOWN_TEMPLATES = {"output": "{distance}", "unreachable": "<unknown>"}
_NEGATION_BY_ANSWER = {"YES": "NO", "Yes": "No", "yes": "no"}  # assumed if every goal is reachable
_MIN_EXAMPLE_MOVES = 2  # a shorter path may be absent from the output, or leave no mark in a painted maze


@lru_cache(maxsize=16)
def read_test_file(path: str) -> str:
    return normalize_newlines(read_text(path))


def sort_by_size(pairs: Sequence[FilePair]) -> list[FilePair]:
    return sorted(pairs, key=lambda pair: os.path.getsize(pair[0]))


def find_hypotheses(pairs: Sequence[FilePair]) -> list[Hypothesis]:
    """Return the least complex hypotheses that fit all `pairs`, the best first. `pairs` are sorted by size."""
    candidates = [
        (hypothesis, statistics.maze_count)
        for layout, statistics in find_layouts([input_path for input_path, _ in pairs], read_test_file)
        for hypothesis in iter_input_hypotheses(layout, statistics)
    ]
    hypotheses, max_complexity = [], inf
    may_have_block = bool(candidates) and any(may_contain_block(read_test_file(path)) for _, path in pairs)
    for input_hypothesis, maze_count in sorted(candidates, key=lambda item: compute_complexity(item[0])):
        search = _TemplateSearch(maze_count, may_have_block, max_complexity)
        for rules in _iter_rule_hypotheses(input_hypothesis):
            if hypothesis := search.complete_hypothesis(rules | input_hypothesis, pairs):
                hypotheses.append(hypothesis)
                max_complexity = min(max_complexity, compute_complexity(hypothesis) + MAX_EXTRA_COMPLEXITY)
                search.max_complexity = max_complexity
    return sorted(hypotheses, key=compute_complexity)


def _iter_rule_hypotheses(input_hypothesis: Hypothesis) -> Iterator[Hypothesis]:
    """Yield the rules that do not affect how an input is parsed."""
    for moves in _MOVE_HYPOTHESES:
        yield moves
        if "costs" in input_hypothesis:
            yield moves | {"count_start_cost": True}


def iter_solved_inputs(protocol: IOProtocol, pairs: Sequence[FilePair]) -> Iterator[list[Problem]]:
    """Yield the problems of each input file. Raise `GraderError` if one does not match `protocol`."""
    for input_path, _ in pairs:
        yield parse_problems(protocol, read_test_file(input_path))


def fits_all_pairs(protocol: IOProtocol | None, pairs: Sequence[FilePair]) -> bool:
    """Return whether every input satisfies `protocol`, and every answer file is a correct output under it."""
    try:
        return protocol is not None and all(
            len(problems) <= protocol.batch.size
            and not _violates_constraints(protocol, problems)
            and _is_answer_correct(protocol, problems, answer_path)
            for problems, (_, answer_path) in zip(iter_solved_inputs(protocol, pairs), pairs, strict=True)
        )
    except GraderError:
        return False


def _violates_constraints(protocol: IOProtocol, problems: Sequence[Problem]) -> bool:
    return any(map(protocol.required_constraints.find_violation, problems))


def _is_answer_correct(protocol: IOProtocol, problems: Sequence[Problem], answer_path: str) -> bool:
    try:
        return judge_output(protocol, problems, read_test_file(answer_path).encode()) is None
    except UndecidedError:
        return False


class _TemplateSearch:
    """Completes hypotheses that share one input side, so that they can share its parsed and solved cases."""

    def __init__(self, maze_count: int, may_have_block: bool, max_complexity: float) -> None:
        self.maze_count, self.may_have_block, self.max_complexity = maze_count, may_have_block, max_complexity
        self._is_input_rejected = False
        self._cases: dict[tuple[str, bool], list[Case]] = {}  # of one input file
        self._problems: dict[Rules, list[Problem]] = {}  # the latest solutions of `_cases`

    def complete_hypothesis(
        self, hypothesis: Hypothesis, pairs: Sequence[FilePair], may_defer: bool = True
    ) -> Hypothesis | None:
        """Return `hypothesis` with the templates that it lacks, or None if no templates fit all `pairs`.

        With `may_defer`, a pair whose path is too short to show the template is judged after the others.
        """
        max_complexity = min(
            self.max_complexity, compute_max_complexity(hypothesis, self.maze_count, self.may_have_block)
        )
        if self._is_input_rejected or compute_complexity(hypothesis) > max_complexity:
            return None
        protocol = build_protocol(merge_hypotheses({"protocol": _UNKNOWN_TEMPLATES}, hypothesis))
        if protocol is None:
            return None
        deferred_pairs: list[FilePair] = []
        for pair_index, pair in enumerate(pairs):
            if (problems := self._solve_input(protocol, pair[0])) is None:
                return None
            index = _find_problem_without_template(hypothesis, protocol, problems)
            if overrides := _relax_constraints(protocol, problems):
                candidates: Iterator[Hypothesis] = iter([overrides])
            elif _violates_constraints(protocol, problems):
                return None
            elif index is None:
                if not _is_answer_correct(protocol, problems, pair[1]):
                    return None
                continue
            elif may_defer and (solution := problems[index].solution) and solution.move_count < _MIN_EXAMPLE_MOVES:
                deferred_pairs.append(pair)
                continue
            else:
                candidates = self._iter_template_hypotheses(hypothesis, protocol, problems, index, pair[1])
            remaining_pairs = [*pairs[pair_index:], *deferred_pairs]
            results = (
                self.complete_hypothesis(merge_hypotheses(hypothesis, candidate), remaining_pairs, may_defer)
                for candidate in candidates
            )
            return next(filter(None, results), None)
        if deferred_pairs:
            return self.complete_hypothesis(hypothesis, deferred_pairs, may_defer=False)
        if negation := _NEGATION_BY_ANSWER.get(hypothesis["protocol"].get("output")):
            hypothesis = merge_hypotheses(
                hypothesis, {"protocol": {"unreachable": hypothesis["protocol"].get("unreachable", negation)}}
            )
        return hypothesis if build_protocol(hypothesis) else None

    def _solve_input(self, protocol: IOProtocol, input_path: str) -> list[Problem] | None:
        key = input_path, protocol.has_goal_answer
        if key not in self._cases:
            try:
                self._cases, self._problems = {key: parse_input(protocol, read_test_file(input_path))}, {}
            except GraderError:
                self._is_input_rejected = True
                return None
        search_rules = replace(protocol.rules, paths=PathRule.ANY, count_start_cost=False)  # neither changes the path
        if search_rules not in self._problems:
            try:
                self._problems = {search_rules: [Problem.from_case(case, search_rules) for case in self._cases[key]]}
            except GraderError:  # a total cost overflows
                return None
        return [_apply_rules(problem, protocol.rules) for problem in self._problems[search_rules]]

    def _iter_template_hypotheses(
        self, hypothesis: Hypothesis, protocol: IOProtocol, problems: list[Problem], index: int, answer_path: str
    ) -> Iterator[Hypothesis]:
        """Yield the candidates for the template of the answer to `problems[index]`."""
        cursor = TextCursor(read_test_file(answer_path), "answer")
        try:
            for number in range(1, index + 1):
                AnswerParser(protocol, problems[number - 1], cursor, number, problems[number], ParseChoice()).parse()
        except GraderError:
            return
        cursor.skip_to_line_start()
        is_last = index == len(problems) - 1
        text = cursor.read_remaining()
        example = ExampleAnswer(protocol, problems[index], index + 1, text, is_last)
        if "output" not in hypothesis["protocol"]:
            yield from iter_output_hypotheses(example)
        if problems[index].solution is None:
            yield from iter_unreachable_hypotheses(example)


def _apply_rules(problem: Problem, rules: Rules) -> Problem:
    """Return `problem`, which was solved without the cost of the start, under `rules` that give the same path."""
    problem = replace(problem, rules=rules)
    if problem.solution is None or not rules.count_start_cost:
        return problem
    graph = problem.graph
    cost = graph.start_cost + problem.solution.cost
    solution = Solution(problem.start, problem.solution.path, cost, graph.convert_cost_to_distance(cost))
    return replace(problem, solution=solution)


def _relax_constraints(protocol: IOProtocol, problems: list[Problem]) -> Hypothesis | None:
    """Return the keys that allow an endpoint on a wall, if one of `problems` needs them."""
    has_blocked_endpoint = any(problem.has_blocked_endpoint for problem in problems)
    if has_blocked_endpoint and protocol.declared_constraints.open_ends:
        return {"protocol": {"promises": {"open_ends": False}}}
    return None


def _find_problem_without_template(hypothesis: Hypothesis, protocol: IOProtocol, problems: list[Problem]) -> int | None:
    keys = ("unreachable" if protocol.has_goal_answer and not problem.solution else "output" for problem in problems)
    return next((index for index, key in enumerate(keys) if key not in hypothesis["protocol"]), None)
