"""Writing of the suite file that fits a directory of test files."""

import os
from collections.abc import Iterator, Sequence
from tempfile import NamedTemporaryFile

from msgspec import Struct

from grader.authoring.suite_text import format_suite_fields
from grader.errors import GraderError
from grader.inference import selection
from grader.inference.hypothesis import Hypothesis, build_protocol, merge_hypotheses
from grader.inference.search import FilePair, find_hypotheses, fits_all_pairs, iter_solved_inputs, sort_by_size
from grader.mazes.costs import NUMBERS
from grader.protocols.constraints import BORDER_WITH_GAPS, satisfies_constraint
from grader.protocols.model import IOProtocol
from grader.suites.discovery import SUITE_FILE, resolve_suite_location
from grader.suites.settings import Suite, read_suite
from grader.suites.testfiles.locator import PairLocator
from grader.util.filesystem import save_text
from grader.util.text import format_count

_MIN_CONCLUSIVE_MAZES = 5


class InitResult(Struct, frozen=True):
    """The number of test files, and the suite file that fits them. `suite_text` is empty if none does."""

    pair_count: int
    suite_path: str
    suite_text: str = ""
    open_questions: list[str] = []
    contradicting_paths: list[str] = []  # if none fits, the answer files that contradict one that fits the others


class _Observations(Struct):
    """What the solved problems have in common. `constraints` are the optional ones that all of them satisfy."""

    constraints: list[tuple[str, object]]
    maze_count: int = 0
    has_unreachable_goal: bool = False


def initialize_suite(directory: str) -> InitResult:
    """Write the suite file of `directory`, if some protocol and rules reproduce all its answer files."""
    suite_path = os.path.join(directory, SUITE_FILE)
    if os.path.lexists(suite_path):
        raise GraderError("this file already exists, and `init` never replaces it; move it away first", suite_path)
    pairs = _list_pairs(directory)
    hypotheses = find_hypotheses(pairs)
    hypothesis = selection.find_fitting_preset(pairs) or next(iter(hypotheses), None)
    if hypothesis is None:
        return InitResult(len(pairs), suite_path, contradicting_paths=_find_contradicting_answers(pairs))
    protocol = build_protocol(hypothesis)
    assert protocol is not None
    observations = _collect_observations(protocol, pairs)
    open_questions = [
        *selection.describe_alternatives(protocol, hypotheses),
        *selection.describe_path_rule(protocol, hypothesis, pairs),
        *_describe_missing_evidence(protocol, hypothesis, observations),
    ]
    suite_text = format_suite_fields(_add_observed_constraints(hypothesis, observations))
    inherited = resolve_suite_location(directory).suite
    if not fits_all_pairs(_read_protocol(suite_text, inherited), pairs):
        if inherited == Suite():
            return InitResult(len(pairs), suite_path)
        message = f"the {SUITE_FILE} of a parent directory has rules that contradict these tests; move the tests out"
        raise GraderError(message, directory)
    save_text(suite_path, suite_text, overwrite=False)
    return InitResult(len(pairs), suite_path, suite_text, open_questions)


def _list_pairs(directory: str) -> list[FilePair]:
    if not os.path.isdir(directory):
        remedy = "`init` writes a file beside the tests, so pass a directory, and unpack an archive first"
        raise GraderError(remedy if os.path.exists(directory) else "there is no such directory", directory)
    pairs = []
    for pair in (located.pair for located in PairLocator(directory, None).locate_pairs("")):
        if pair.answer_path is None:
            raise GraderError("this input has no answer file; add one, or remove the input", pair.input_path)
        if not os.path.getsize(pair.input_path):
            raise GraderError("this input is empty; restore it, or remove it with its answer file", pair.input_path)
        pairs.append((pair.input_path, pair.answer_path))
    if not pairs:
        raise GraderError("there are no test files here; expected pairs such as 1.in and 1.ans", directory)
    return sort_by_size(pairs)


def _find_contradicting_answers(pairs: Sequence[FilePair]) -> list[str]:
    """Return the answer files that contradict the best hypothesis for the smaller half of `pairs`, if it has one."""
    smaller_pairs = pairs[: len(pairs) // 2]
    if len(smaller_pairs) < _MIN_CONCLUSIVE_MAZES or not (hypotheses := find_hypotheses(smaller_pairs)):
        return []
    protocol = build_protocol(hypotheses[0])
    return [pair[1] for pair in pairs if not fits_all_pairs(protocol, [pair])]


def _collect_observations(protocol: IOProtocol, pairs: Sequence[FilePair]) -> _Observations:
    observations, constraints = _Observations([]), protocol.constraints
    has_free_endpoint = not (constraints.fixed_start and constraints.fixed_goal)
    if protocol.has_goal_answer and has_free_endpoint and not constraints.distinct_ends:
        observations.constraints.append(("distinct_ends", True))
    if not constraints.fixed_start and not constraints.fixed_goal:
        observations.constraints += [("border", True), ("border", BORDER_WITH_GAPS)]
    if protocol.rules.costs:
        observations.constraints.append(("walls", False))
    for problems in iter_solved_inputs(protocol, pairs):
        for problem in problems:
            observations.maze_count += 1
            observations.has_unreachable_goal |= problem.solution is None
            observations.constraints = [
                (name, value) for name, value in observations.constraints if satisfies_constraint(problem, name, value)
            ]
    return observations


def _add_observed_constraints(hypothesis: Hypothesis, observations: _Observations) -> Hypothesis:
    """Return `hypothesis` with lenient constraints, so that counterexamples resemble the tests. A preset is kept."""
    constraints = dict(observations.constraints)
    if not constraints or isinstance(hypothesis["protocol"], str):
        return hypothesis
    extended = merge_hypotheses(hypothesis, {"protocol": {"promises": constraints | {"lenient": list(constraints)}}})
    return extended if build_protocol(extended) else hypothesis


def _describe_missing_evidence(
    protocol: IOProtocol, hypothesis: Hypothesis, observations: _Observations
) -> Iterator[str]:
    if protocol.has_goal_answer and not observations.has_unreachable_goal:
        remedy = (
            "set `unreachable` if the problem has one"
            if protocol.unreachable is None
            else "check the value of `unreachable`"
        )
        yield f"Every goal is reachable, so the files do not show the output for an unreachable goal; {remedy}."
    if not isinstance(hypothesis["protocol"], str):
        limits = "size and cost limits" if protocol.rules.costs == NUMBERS else "size limits"
        yield f"The files do not show the {limits}. Set them under `promises`, so that counterexamples obey them."
    if observations.maze_count < _MIN_CONCLUSIVE_MAZES:
        yield (
            f"With only {format_count(observations.maze_count, 'maze')}, a problem with other rules can fit by chance. "
            "Compare the file with the problem statement."
        )


def _read_protocol(suite_text: str, inherited: Suite) -> IOProtocol | None:
    """Return the protocol that `judge` would read from a file with `suite_text`, or None if it would reject it."""
    with NamedTemporaryFile("w", encoding="utf-8", suffix=".yaml") as file:
        file.write(suite_text)
        file.flush()
        try:
            return read_suite(file.name, inherited, "").protocol
        except GraderError:
            return None
