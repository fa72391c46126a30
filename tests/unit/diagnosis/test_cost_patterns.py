"""The mazes that expose bugs with costs and moves."""

import pytest
from helpers.protocols import make_problem
from helpers.weighted_programs import WEIGHTED_SUITES

from grader.diagnosis.registry import BUG_PATTERN_BY_NAME, list_applicable_patterns
from grader.generation.generator import ProblemGenerator
from grader.suites.discovery import resolve_suite


def load_protocol(tmp_path, suite_name):
    (tmp_path / "suite.yaml").write_text(WEIGHTED_SUITES[suite_name])
    return resolve_suite(str(tmp_path / "suite.yaml")).protocol


@pytest.mark.parametrize(
    ("suite_name", "pattern_name"),
    [
        ("terrain", "ignores-costs"),
        ("terrain", "fewest-moves"),
        ("terrain", "counts-start-cost"),
        ("numbers", "omits-start-cost"),
        ("octile", "stops-when-enqueued"),
        ("octile", "marks-when-enqueued"),
        ("octile", "manhattan-heuristic"),
        ("octile", "cuts-corners"),
        ("octile", "diagonal-costs-one"),
    ],
)
def test_edge_cases_expose_pattern(tmp_path, suite_name, pattern_name):
    protocol, pattern = load_protocol(tmp_path, suite_name), BUG_PATTERN_BY_NAME[pattern_name]
    edge_cases = ProblemGenerator(protocol.constraints, protocol.rules).generate_edge_cases()
    assert any(pattern.is_exposed_by(protocol, problem) for _, problem in edge_cases)


@pytest.mark.parametrize(
    ("suite_name", "pattern_name"),
    [
        ("terrain", "marks-when-popped"),
        ("terrain", "counts-cells"),
        ("terrain", "stops-when-enqueued"),
        ("knight", "eight-directions"),
        ("one-way", "depth-first"),
    ],
)
def test_pattern_is_not_applicable_where_its_hint_is_false(tmp_path, suite_name, pattern_name):
    assert BUG_PATTERN_BY_NAME[pattern_name] not in list_applicable_patterns(load_protocol(tmp_path, suite_name))


@pytest.mark.parametrize(("maze", "expected_exposure"), [("S#/.G", True), ("S../#.G", False), ("S.#/..G", False)])
def test_cut_corner_is_exposed_only_without_equally_cheap_legal_path(tmp_path, maze, expected_exposure):
    protocol = load_protocol(tmp_path, "octile-route")
    problem = make_problem(maze, protocol.rules)
    assert BUG_PATTERN_BY_NAME["cuts-corners"].is_exposed_by(protocol, problem) == expected_exposure
