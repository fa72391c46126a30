"""Search for a counterexample: a small maze that a submission fails and that the feedback may show.

Every submission runs on the same few dozen probe mazes, smallest first. The probes depend only on the protocol. A
failing probe is not shrunk to the minimum, because suites tend to contain the minimal mazes, so it rarely equals a
hidden case. If it does, the search continues with an unrelated probe. The counterexample then neither resembles the
hidden case nor reveals that one was skipped. A submission that fails only large cases also runs on large mazes.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from random import Random

from grader.answers.problem import Problem
from grader.answers.verdict import Verdict
from grader.cases.model import Case
from grader.diagnosis import simulations
from grader.diagnosis.bug_pattern import BugPattern
from grader.diagnosis.hints import MIN_DISTINCT_ANSWERS
from grader.diagnosis.matching import POSSIBLE_MATCH_SUFFIX
from grader.diagnosis.predicted_bugs import InputBug, MoveOrderBug
from grader.diagnosis.registry import BUG_PATTERN_BY_NAME, list_applicable_patterns
from grader.generation.edge_cases import OVERWRITTEN_PARENT_CASES
from grader.generation.generator import ProblemGenerator
from grader.generation.shrinking import FailingProblem, FailureSearch, HasVerdict, SearchBudget
from grader.generation.transforms import replace_cells
from grader.mazes import families
from grader.mazes.parsing.legend import WALL
from grader.protocols.model import IOProtocol

MAX_SMALL_MAZE_CELLS = 30  # small enough to trace by hand

_PROBE_SEED = 17
_MAX_SEARCH_RUNS, _MAX_SHRINK_RUNS = 64, 16
MAX_COUNTEREXAMPLE_RUNS = _MAX_SEARCH_RUNS + _MAX_SHRINK_RUNS
LIMIT_EXCEEDED_VERDICTS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)  # these runs are slow: each lasts until a limit

_INITIAL_PROBE_SIZES, _BORDERED_INITIAL_PROBE_SIZES = ((4, 4), (3, 5)), ((5, 6), (6, 5))
_SMALL_SIZES = ((4, 5), (5, 6), (6, 4), (6, 5), (5, 5)) * 3
_MEDIUM_SIZES = ((7, 9), (9, 7), (8, 8))
_MAX_GENERATION_ATTEMPTS = 60
_SUPPORTING_PROBE_COUNT = MIN_DISTINCT_ANSWERS + 1
_OPEN_MAZE_SIZE = (9, 10)  # large enough that a search that tries every path times out
_SPARSE_WALL_DENSITY = 0.04
_SPARSE_MAZE_SIZE = (26, 28)  # large enough that a search that revisits cells times out
_LARGE_PROBE_SPECS = (("braided", 21, 31), ("random", 44, 37), ("corridor", 61, 63), ("corridor", 171, 161))


def find_counterexample[Result: HasVerdict](
    protocol: IOProtocol,
    grade: Callable[[Problem], Result],
    is_hidden: Callable[[Problem], bool],
    large_side: int | None,
) -> FailingProblem[Result] | None:
    """Return a problem that `grade` fails and for which `is_hidden` is false, or None if no probe yields one.

    If the submission fails only large cases, `large_side` is the number of rows and columns of the last probes.
    """
    search = FailureSearch(grade, ProblemGenerator(protocol.constraints, protocol.rules))
    for failure in chain(
        search.iter_failures(generate_probes(protocol), SearchBudget(max_runs=_MAX_SEARCH_RUNS)),
        search.iter_failures(_generate_probes_of_size(search.generator, large_side), SearchBudget()),
    ):
        has_exceeded_limit = failure.result.verdict in LIMIT_EXCEEDED_VERDICTS
        counterexample = (
            failure
            if has_exceeded_limit
            else search.shrink(failure, SearchBudget(max_runs=_MAX_SHRINK_RUNS), MAX_SMALL_MAZE_CELLS)
        )
        if not is_hidden(failure.problem) and not is_hidden(counterexample.problem):
            return counterexample
    return None


def select_supporting_probes(protocol: IOProtocol) -> list[Problem]:
    """Return non-trivial problems with different answers. Hints need those, and a small suite may have too few."""
    probe_by_distance = {
        simulations.get_solution_distance(problem): problem
        for problem in reversed(generate_probes(protocol))
        if not simulations.is_trivial(problem)
    }
    distances = sorted(probe_by_distance)[:_SUPPORTING_PROBE_COUNT]
    return [probe_by_distance[distance] for distance in distances]


def select_distinguishing_probes(protocol: IOProtocol, matched_patterns: Sequence[str]) -> list[Problem]:
    """Return problems that can identify the bug if `matched_patterns` are ambiguous."""
    if "overwritten-parent" in matched_patterns:
        probe = _find_overwritten_parent_probe(protocol)
        return [probe] if probe else []
    if not all(
        name.endswith(POSSIBLE_MATCH_SUFFIX) or BUG_PATTERN_BY_NAME[name].is_fallback for name in matched_patterns
    ):
        return []
    possible_patterns = [
        pattern
        for pattern in list_applicable_patterns(protocol)
        if pattern.name + POSSIBLE_MATCH_SUFFIX in matched_patterns
    ]
    diagnostic_probes = (
        next((problem for problem in generate_probes(protocol) if _is_diagnostic_for(pattern, protocol, problem)), None)
        for pattern in possible_patterns
        if isinstance(pattern, InputBug)
    )
    return list(dict.fromkeys(filter(None, diagnostic_probes)))


def _find_overwritten_parent_probe(protocol: IOProtocol) -> Problem | None:
    """Return a problem on which overwriting parents and reversing the move order give different paths."""
    generator = ProblemGenerator(protocol.constraints, protocol.rules)
    reversed_order = protocol.rules.order[::-1]
    for problem in filter(None, map(generator.generate_fixed_case, OVERWRITTEN_PARENT_CASES)):
        reversed_order_answer = simulations.solve_with_move_order(reversed_order, problem)
        if simulations.solve_with_overwritten_parents(problem) != reversed_order_answer:
            return problem
    return None


@lru_cache(maxsize=8)
def generate_probes(protocol: IOProtocol) -> list[Problem]:
    """Return the probes that every search under `protocol` starts with, in the order in which they run."""
    generator, random = ProblemGenerator(protocol.constraints, protocol.rules), Random(_PROBE_SEED)
    probes = (
        *_generate_initial_probes(protocol, generator, random),
        *_generate_small_probes(generator, random),
        *_generate_large_probes(generator, random),
    )
    problems = dict.fromkeys(filter(None, probes))
    return sorted(problems, key=lambda problem: max(len(problem.maze.cells), MAX_SMALL_MAZE_CELLS))


def _generate_initial_probes(protocol: IOProtocol, generator: ProblemGenerator, random: Random) -> Iterator[Problem]:
    """Yield the first two probes, chosen so that most buggy programs fail one in a way that identifies the bug."""
    unexposed_patterns = {
        pattern for pattern in list_applicable_patterns(protocol) if not isinstance(pattern, MoveOrderBug)
    }
    for rows, cols in _BORDERED_INITIAL_PROBE_SIZES if generator.border_padding else _INITIAL_PROBE_SIZES:
        patterns_by_problem = {
            problem: {pattern for pattern in unexposed_patterns if _is_diagnostic_for(pattern, protocol, problem)}
            for problem in _generate_random_problems(generator, random, rows, cols)
        }
        if best_probe := max(
            patterns_by_problem, key=lambda problem: _score_exposed_patterns(patterns_by_problem[problem]), default=None
        ):
            yield best_probe
            unexposed_patterns -= patterns_by_problem[best_probe]


def _is_diagnostic_for(pattern: BugPattern, protocol: IOProtocol, problem: Problem) -> bool:
    if isinstance(pattern, InputBug) and not pattern.predict_solved_problem(protocol, problem):
        return False  # its behaviour is unpredictable, and a crash identifies no bug
    return pattern.is_exposed_by(protocol, problem)


def _score_exposed_patterns(exposed_patterns: set[BugPattern]) -> tuple[int, int]:
    """Return a sort key that ranks input bugs first: on most mazes they put an endpoint on a wall, proving nothing."""
    return sum(isinstance(pattern, InputBug) for pattern in exposed_patterns), len(exposed_patterns)


def _generate_small_probes(generator: ProblemGenerator, random: Random) -> Iterator[Problem | None]:
    yield from (problem for _, problem in (*generator.generate_edge_cases(), *generator.generate_tie_break_cases()))
    for rows, cols in (*_SMALL_SIZES, *_MEDIUM_SIZES):
        candidates = _generate_random_problems(generator, random, rows, cols)
        yield next(
            (candidate for candidate in candidates if not candidate.solution or not simulations.is_trivial(candidate)),
            None,
        )


def _generate_random_problems(generator: ProblemGenerator, random: Random, rows: int, cols: int) -> Iterator[Problem]:
    return filter(None, (generator.generate_random(random, rows, cols) for _ in range(_MAX_GENERATION_ATTEMPTS)))


def _generate_enclosed_goal_probe(generator: ProblemGenerator) -> Problem | None:
    """Return a maze whose only walls enclose the goal, so that a search must visit every other cell."""
    rows, cols = generator.compute_interior_size(*_OPEN_MAZE_SIZE)
    maze = families.generate_random_maze(rows, cols, Random(_PROBE_SEED), 0)
    walls = filter(maze.contains, [(rows - 2, cols - 2), (rows - 2, cols - 1), (rows - 1, cols - 2)])
    return generator.adapt_to_constraints(Case(replace_cells(maze, list(walls), WALL), (0, 0), ((rows - 1, cols - 1),)))


def _generate_probes_of_size(generator: ProblemGenerator, side: int | None) -> Iterator[Problem]:
    """Yield a square problem from each maze family, or nothing if `side` is None."""
    if side:
        random = Random(_PROBE_SEED)
        yield from filter(
            None,
            (generator.generate_from_family(family, side, side, random) for family in families.GENERATOR_BY_FAMILY),
        )


def _generate_large_probes(generator: ProblemGenerator, random: Random) -> Iterator[Problem | None]:
    yield generator.generate_corner_to_corner(
        families.generate_random_maze(
            *generator.compute_interior_size(*_SPARSE_MAZE_SIZE), random, _SPARSE_WALL_DENSITY
        ),
        random,
    )
    yield _generate_enclosed_goal_probe(generator)
    yield from (generator.generate_from_family(family, rows, cols, random) for family, rows, cols in _LARGE_PROBE_SPECS)
