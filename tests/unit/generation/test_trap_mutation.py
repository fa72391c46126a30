"""The trap for a bug that no random maze exposes."""

from random import Random

from grader.authoring import audit
from grader.diagnosis.registry import BUG_PATTERN_BY_NAME
from grader.generation.generator import ProblemGenerator
from grader.suites.discovery import resolve_suite


def test_generate_exposing_cases_varies_the_fixed_maze_with_the_seed(monkeypatch):
    protocol, pattern = resolve_suite("octile").protocol, BUG_PATTERN_BY_NAME["stops-when-enqueued"]
    generator = ProblemGenerator(protocol.constraints, protocol.rules)
    fixed = next(problem for _, problem in generator.generate_edge_cases() if pattern.is_exposed_by(protocol, problem))
    monkeypatch.setattr(audit, "_generate_candidate_problems", lambda generator, random: iter(()))
    bugs = [audit.UndetectedBug(pattern, fixed)]

    traps = [
        problem
        for seed in range(4)
        for problem in audit.generate_exposing_cases(protocol, generator, bugs, Random(seed)).values()
    ]

    assert len({fixed.maze, *(problem.maze for problem in traps)}) == 5
    assert all(pattern.is_exposed_by(protocol, problem) for problem in traps)
