"""The kinds of bug pattern that simulate a buggy program, and match a failure with the predicted answer."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from grader.answers.checker import check_answer
from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.cases.model import Answer
from grader.diagnosis import simulations
from grader.diagnosis.bug_pattern import BugPattern, MatchResult, ObservedFailure
from grader.diagnosis.cost_simulations import CostRange
from grader.diagnosis.predictions import compute_answer_distance, predict_with_cache, restrict_to_output_fields
from grader.errors import GraderError
from grader.generation.connectivity import has_all_straight_moves
from grader.protocols.model import IOProtocol

PATH_TOO_LONG_REASONS = (Reason.NOT_SHORTEST, Reason.WRONG_DISTANCE, Reason.COUNTS_CELLS)


class InputBug(BugPattern, frozen=True, kw_only=True, eq=False):
    """The program correctly solves a different problem.

    `transform_problem` returns that problem, or None if it is invalid.
    """

    transform_problem: Callable[[IOProtocol, Problem], Problem | None]

    def is_exposed_by(self, protocol: IOProtocol, problem: Problem) -> bool:
        solved_problem = predict_with_cache(self._transform_within_limits, protocol, problem)
        if solved_problem is None:
            return False
        predicted_answer = restrict_to_output_fields(protocol, solved_problem, solved_problem.get_expected_answer())
        return check_answer(problem, predicted_answer) is not None

    def predict_solved_problem(self, protocol: IOProtocol, problem: Problem) -> Problem | None:
        """Return the problem that the program solves instead, or None if its behaviour cannot be predicted.

        That includes a problem with an unreachable goal when the constraints guarantee a reachable one.
        """
        solved_problem = predict_with_cache(self._transform_within_limits, protocol, problem)
        if solved_problem and solved_problem.solution is None and protocol.constraints.reachable:
            return None
        return solved_problem

    def match_failure(self, failure: ObservedFailure) -> MatchResult:
        solved_problem = self.predict_solved_problem(failure.protocol, failure.problem)
        if solved_problem is None or failure.protocol.is_reachability_only:  # any wrong yes or no would match
            return MatchResult.MAYBE
        if failure.answer is None or solved_problem == failure.problem:
            return MatchResult.NO
        if check_answer(solved_problem, failure.answer) is not None:
            return MatchResult.NO
        # Without the straight moves, many endpoints are disconnected, so that answer is often a coincidence.
        is_ambiguous = failure.answer.unreachable and not has_all_straight_moves(failure.problem.rules)
        return MatchResult.MAYBE if is_ambiguous else MatchResult.YES

    def _transform_within_limits(self, protocol: IOProtocol, problem: Problem) -> Problem | None:
        try:
            return self.transform_problem(protocol, problem)
        except GraderError:  # the distance overflows
            return None


class MoveRuleBug(InputBug, frozen=True, kw_only=True, eq=False):
    """The program uses other moves or costs. Its optimal paths can include a correct one, which it may then find."""

    def is_exposed_by(self, protocol: IOProtocol, problem: Problem) -> bool:
        solved_problem = predict_with_cache(self._transform_within_limits, protocol, problem)
        correct_answer = restrict_to_output_fields(protocol, problem, problem.get_expected_answer())
        return (
            solved_problem is not None
            and check_answer(solved_problem, correct_answer) is not None
            and super().is_exposed_by(protocol, problem)
        )


class SearchBug(BugPattern, frozen=True, kw_only=True, eq=False):
    """The search algorithm is wrong. `simulate_search` returns its answer, or None if the maze is too large."""

    simulate_search: Callable[[Problem], Answer | None]
    reasons: tuple[Reason, ...]  # the possible reasons of its wrong answers
    is_order_independent: bool = False  # the path length does not depend on the move order

    def is_exposed_by(self, protocol: IOProtocol, problem: Problem) -> bool:
        predicted_answer = predict_with_cache(self._predict_answer, protocol, problem)
        return predicted_answer is not None and check_answer(problem, predicted_answer) is not None

    def match_failure(self, failure: ObservedFailure) -> MatchResult:
        if failure.answer is None or failure.reason not in self.reasons:
            return MatchResult.NO
        if (predicted_answer := predict_with_cache(self._predict_answer, failure.protocol, failure.problem)) is None:
            return MatchResult.MAYBE
        if self.is_order_independent and not failure.protocol.is_reachability_only:
            actual, predicted = (
                compute_answer_distance(failure.problem, answer) for answer in (failure.answer, predicted_answer)
            )
            if actual is None or predicted is None:
                return MatchResult.from_bool(actual == predicted)
            return MatchResult.from_bool(failure.problem.graph.is_same_distance(actual, predicted))
        return MatchResult.from_bool(predicted_answer == replace(failure.answer, distances=None))

    def _predict_answer(self, protocol: IOProtocol, problem: Problem) -> Answer | None:
        answer = self.simulate_search(problem)
        return answer and restrict_to_output_fields(protocol, problem, answer)


class SuboptimalPathBug(BugPattern, frozen=True, kw_only=True, eq=False):
    """The search finds a legal path that may be suboptimal. `predict_costs` is one of `cost_simulations`."""

    predict_costs: Callable[[Problem], Iterable[CostRange] | None]

    def is_exposed_by(self, protocol: IOProtocol, problem: Problem) -> bool:
        return predict_with_cache(self._is_always_suboptimal, protocol, problem)

    def match_failure(self, failure: ObservedFailure) -> MatchResult:
        problem = failure.problem
        if not (problem.solution and failure.answer) or failure.reason not in PATH_TOO_LONG_REASONS:
            return MatchResult.NO
        distance = compute_answer_distance(problem, failure.answer)
        if distance is None or distance <= problem.solution.distance:
            return MatchResult.NO
        if (ranges := predict_with_cache(self._predict_distances, failure.protocol, problem)) is None:
            return MatchResult.MAYBE
        is_same_distance = problem.graph.is_same_distance
        # A search that does compare costs, but lacks some moves, also finds the lowest cost of a range.
        if any(low < high and is_same_distance(distance, low) for low, high in ranges):
            return MatchResult.MAYBE
        is_predicted = any(is_same_distance(distance, min(max(distance, low), high)) for low, high in ranges)
        return MatchResult.from_bool(is_predicted)

    def _is_always_suboptimal(self, protocol: IOProtocol, problem: Problem) -> bool:
        if problem.solution is None or (cost_ranges := self.predict_costs(problem)) is None:
            return False
        graph, distance = problem.graph, problem.solution.distance
        return not any(graph.is_same_distance(graph.convert_cost_to_distance(low), distance) for low, _ in cost_ranges)

    def _predict_distances(self, protocol: IOProtocol, problem: Problem) -> list[tuple[float, float]] | None:
        convert_cost = problem.graph.convert_cost_to_distance
        cost_ranges = self.predict_costs(problem)
        return [(convert_cost(low), convert_cost(high)) for low, high in cost_ranges] if cost_ranges else None


class MoveOrderBug(SearchBug, frozen=True, kw_only=True, eq=False):
    """The program tries the moves in `order` instead of the required order."""

    order: str

    def build_hint_substitutions(self, protocol: IOProtocol) -> dict[str, object]:
        return super().build_hint_substitutions(protocol) | {"actual_order": protocol.notation.format_order(self.order)}


class OutputBug(BugPattern, frozen=True, kw_only=True, eq=False):
    """The program finds a correct answer but outputs it incorrectly.

    `corrupt_answer` simulates the bug. `restore_answer` is its inverse, or None if it has no inverse.
    """

    corrupt_answer: Callable[[Notation, Answer], Answer]
    restore_answer: Callable[[Notation, Answer], Answer] | None = None

    def is_exposed_by(self, protocol: IOProtocol, problem: Problem) -> bool:
        answers = simulations.list_extreme_answers(problem)
        return all(
            check_answer(problem, self._predict_corrupted_answer(protocol, problem, answer)) is not None
            for answer in answers
        )

    def match_failure(self, failure: ObservedFailure) -> MatchResult:
        protocol, problem, actual_answer = failure.protocol, failure.problem, failure.answer
        if actual_answer is None or actual_answer.unreachable:
            return MatchResult.NO
        if self.restore_answer:
            restored_answer = self.restore_answer(protocol.get_notation(problem.maze), actual_answer)
            return MatchResult.from_bool(check_answer(problem, restored_answer) is None)
        move_count = len(actual_answer.route) - 1 if actual_answer.route else len(actual_answer.path or "")
        if move_count >= simulations.get_move_count(problem):
            return MatchResult.NO  # a corruption without an inverse always drops moves
        corrupted_paths = predict_with_cache(self._predict_corrupted_paths, protocol, problem)
        return MatchResult.from_bool((actual_answer.path, actual_answer.route) in corrupted_paths)

    def _predict_corrupted_answer(self, protocol: IOProtocol, problem: Problem, answer: Answer) -> Answer:
        return self.corrupt_answer(
            protocol.get_notation(problem.maze), restrict_to_output_fields(protocol, problem, answer)
        )

    def _predict_corrupted_paths(self, protocol: IOProtocol, problem: Problem) -> set[object]:
        corrupted_answers = (
            self._predict_corrupted_answer(protocol, problem, answer)
            for answer in simulations.list_bfs_answers(problem)
        )
        return {(answer.path, answer.route) for answer in corrupted_answers}
