"""`audit`: find the known bugs that a suite does not detect, and generate cases that expose them."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count, tee
from random import Random

from msgspec import Struct

from grader.answers.problem import Problem
from grader.cases.writer import format_case
from grader.diagnosis.bug_pattern import BugPattern, PerformanceBug
from grader.diagnosis.registry import list_applicable_patterns
from grader.diagnosis.variation import mutate_problem, randomize_edge_cases, randomize_tie_break_cases
from grader.generation.generator import ProblemGenerator
from grader.protocols.model import IOProtocol
from grader.suites.contest import SuiteCase
from grader.util.filesystem import save_text

_MAX_RANDOM_ATTEMPTS = 300
# These expose exponential queue growth, deep recursion, and copying the path at each move.
_LARGE_CASE_SPECS = (("open", 30), ("corridor", 71), ("corridor", 483))
_MAX_EXTRA_SIDE_CELLS = 8  # the most rows and columns added at random to a large case


class UndetectedBug(Struct, frozen=True):
    """A bug that no case of the suite exposes, with a problem that does expose it."""

    pattern: BugPattern
    exposing_problem: Problem


class AuditResult(Struct, frozen=True):
    """The scored cases that share one protocol, and the bugs that they do not detect."""

    protocol: IOProtocol
    cases: list[SuiteCase]
    undetected_bugs: list[UndetectedBug]

    @property
    def output_directory(self) -> str:
        """The outermost directory with scored cases. Ties prefer a name that contains "trap"."""
        directories = (os.path.dirname(case.file) for case in self.cases)
        return min(directories, key=lambda path: (path.count(os.sep), "trap" not in os.path.basename(path)))


def audit_cases(cases: list[SuiteCase]) -> list[AuditResult]:
    """Return one result for each protocol that the scored `cases` use."""
    cases_by_protocol: dict[IOProtocol, list[SuiteCase]] = {}
    # Unscored cases do not count: a bug that only they expose loses no points.
    for case in [case for case in cases if case.suite.group] or cases:
        cases_by_protocol.setdefault(case.suite.protocol, []).append(case)
    return [
        AuditResult(
            protocol,
            protocol_cases,
            find_undetected_bugs(protocol, _create_generator(protocol), (case.problem for case in protocol_cases)),
        )
        for protocol, protocol_cases in cases_by_protocol.items()
    ]


def write_exposing_cases(audit_result: AuditResult) -> list[str]:
    """Write cases that expose the undetected bugs, and return their paths.

    The cases may be hidden, so the seed is random.
    """
    written_paths = []
    for name, problem in generate_exposing_cases(
        audit_result.protocol, _create_generator(audit_result.protocol), audit_result.undetected_bugs, Random()
    ).items():
        stems = chain([name], (f"{name}-{number}" for number in count(2)))
        paths = (os.path.join(audit_result.output_directory, f"{stem}.yaml") for stem in stems)
        written_paths.append(next(path for path in paths if not os.path.lexists(path)))
        text = format_case(problem.to_case(), include_legend=True, costs=problem.rules.costs)
        save_text(written_paths[-1], text, overwrite=False)
    return written_paths


def find_undetected_bugs(
    protocol: IOProtocol, generator: ProblemGenerator, problems: Iterable[Problem]
) -> list[UndetectedBug]:
    """Return the bugs that none of `problems` exposes, except those that no problem from `generator` exposes either."""
    problems_by_size = sorted(problems, key=lambda problem: len(problem.maze.cells))
    undetected_patterns = [
        pattern
        for pattern in list_applicable_patterns(protocol)
        if not _is_detected(pattern, protocol, problems_by_size)
    ]
    random = Random(0)
    candidates = chain(
        generator.generate_candidates(random, _MAX_RANDOM_ATTEMPTS), _generate_large_problems(generator, random)
    )
    pattern_streams = zip(undetected_patterns, tee(candidates, len(undetected_patterns)), strict=True)
    return [
        UndetectedBug(pattern, exposing_problem)
        for pattern, pattern_candidates in pattern_streams
        if (exposing_problem := _find_exposing_problem(pattern, protocol, pattern_candidates))
    ]


def generate_exposing_cases(
    protocol: IOProtocol, generator: ProblemGenerator, undetected_bugs: list[UndetectedBug], random: Random
) -> dict[str, Problem]:
    """Return problems that expose `undetected_bugs`, each named after the first bug that requires it."""
    cases: dict[str, Problem] = {}
    for bug, candidates in zip(
        undetected_bugs, tee(_generate_candidate_problems(generator, random), len(undetected_bugs)), strict=True
    ):
        if not _find_exposing_problem(bug.pattern, protocol, cases.values()):
            # `exposing_problem` does not depend on the seed, so a hidden case must differ from it.
            cases[f"catch-{bug.pattern.name.lower()}"] = _find_exposing_problem(
                bug.pattern, protocol, candidates
            ) or mutate_problem(generator, bug.exposing_problem, partial(bug.pattern.is_exposed_by, protocol), random)
    return cases


def find_duplicate_cases(cases: list[SuiteCase]) -> list[list[str]]:
    """Return the ids of each set of cases that have the same maze, costs, endpoints and rules."""
    ids_by_problem: dict[object, list[str]] = {}
    for case in cases:
        problem = case.problem
        key = problem.maze.cells, problem.maze.cols, problem.maze.costs, problem.start, problem.goals, problem.rules
        ids_by_problem.setdefault(key, []).append(case.id)
    return [ids for ids in ids_by_problem.values() if len(ids) > 1]


def _create_generator(protocol: IOProtocol) -> ProblemGenerator:
    return ProblemGenerator(protocol.constraints, protocol.rules)


def _find_exposing_problem(pattern: BugPattern, protocol: IOProtocol, problems: Iterable[Problem]) -> Problem | None:
    return next((problem for problem in problems if pattern.is_exposed_by(protocol, problem)), None)


def _is_detected(pattern: BugPattern, protocol: IOProtocol, problems_by_size: list[Problem]) -> bool:
    """Return whether a problem exposes `pattern`. Small ones are tried first, except for a performance bug."""
    ordered_problems = reversed(problems_by_size) if isinstance(pattern, PerformanceBug) else problems_by_size
    return _find_exposing_problem(pattern, protocol, ordered_problems) is not None


def _generate_candidate_problems(generator: ProblemGenerator, random: Random) -> Iterator[Problem]:
    yield from (
        problem
        for _, problem in chain(randomize_tie_break_cases(generator, random), randomize_edge_cases(generator, random))
    )
    yield from generator.generate_increasing_sizes(random, _MAX_RANDOM_ATTEMPTS)
    yield from _generate_large_problems(generator, random)


def _generate_large_problems(generator: ProblemGenerator, random: Random) -> Iterator[Problem]:
    for family, side in _LARGE_CASE_SPECS:
        rows, cols = (side + random.randint(0, _MAX_EXTRA_SIDE_CELLS) for _ in range(2))
        if problem := generator.generate_from_family(family, rows, cols, random):
            yield problem
