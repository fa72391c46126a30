"""Randomization of the fixed cases for a hidden suite, so that they are neither predictable nor symmetric."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random

from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.diagnosis import simulations
from grader.diagnosis.simulations import get_solution_distance, solve_with_move_order
from grader.generation.edge_cases import TIE_BREAK_CASES, parse_compact_case, select_edge_cases
from grader.generation.generator import ProblemGenerator
from grader.generation.transforms import replace_cells, shift_randomly, stretch_randomly
from grader.mazes.parsing.legend import OPEN, WALL

# The maximum number of rows and columns that each attempt adds. The last attempts suit tight size constraints.
_MAX_ADDED_LINES_BY_ATTEMPT = (6,) * 24 + (3,) * 8 + (1,) * 8
_MAX_SHIFT_CELLS = 3
_MUTATION_ATTEMPTS, _ATTEMPTS_PER_STRETCH = 200, 10


def randomize_edge_cases(generator: ProblemGenerator, random: Random) -> Iterator[tuple[str, Problem]]:
    """Yield the name and a random variant of each edge case, or the original if no variant is valid."""
    for name, text in select_edge_cases(generator.rules).items():
        if original := generator.generate_fixed_case(text):
            cases = _generate_stretched_cases(generator, text, random)
            if "S" not in text:  # a case without an explicit start tests no specific direction
                cases = (generator.mirror_if_allowed(case, random) for case in cases)
            yield name, select_least_symmetric(generator, _iter_variants(generator, cases, original)) or original


def randomize_tie_break_cases(generator: ProblemGenerator, random: Random) -> Iterator[tuple[str, Problem]]:
    """Yield the name and a random variant of each tie-break case that distinguishes the same move orders."""
    # Mirroring would change the tied moves, so a shift moves the start off the diagonal instead.
    max_shift = 0 if generator.constraints.fixed_start else _MAX_SHIFT_CELLS
    for name, text in TIE_BREAK_CASES.items():
        if original := generator.generate_fixed_case(text):
            stretched_cases = _generate_stretched_cases(generator, text, random)
            cases = (shift_randomly(case, random, max_shift) for case in stretched_cases)
            variants = filter(partial(_distinguishes_move_orders, original), _iter_variants(generator, cases, original))
            yield name, select_least_symmetric(generator, variants) or original


def mutate_problem(
    generator: ProblemGenerator, problem: Problem, is_accepted: Callable[[Problem], bool], random: Random
) -> Problem:
    """Return `problem` after a series of random changes, each of which keeps it accepted and within the constraints."""
    for attempt in range(_MUTATION_ATTEMPTS):
        if not simulations.is_small_enough_to_simulate(problem):
            break
        case = Case(problem.maze, problem.start, problem.explicit_goals)
        if attempt % _ATTEMPTS_PER_STRETCH == 0:
            case = generator.mirror_if_allowed(stretch_randomly(case, random, 1), random)
        else:
            cell = random.randrange(case.maze.rows), random.randrange(case.maze.cols)
            case = replace(case, maze=replace_cells(case.maze, [cell], WALL if case.maze.is_open(cell) else OPEN))
        if (variant := generator.validate_case(case)) and is_accepted(variant):
            problem = variant
    return problem


def select_least_symmetric(generator: ProblemGenerator, problems: Iterable[Problem | None]) -> Problem | None:
    """Return the first of `problems` with the fewest symmetries, which best exposes swapped rows and columns."""
    best_problem, min_symmetry_count = None, 0
    for problem in filter(None, problems):
        symmetry_count = _count_symmetries(generator, problem)
        if best_problem is None or symmetry_count < min_symmetry_count:
            best_problem, min_symmetry_count = problem, symmetry_count
        if not min_symmetry_count:
            break
    return best_problem


def _count_symmetries(generator: ProblemGenerator, problem: Problem) -> int:
    """Count the unconstrained properties of `problem` that do not change when rows and columns are swapped."""
    constraints = generator.constraints
    max_size = generator.clamp_size(constraints.rows[1], constraints.cols[1])
    must_be_square = constraints.square or (max_size == generator.clamp_size(1, 1) and max_size[0] == max_size[1])
    free_endpoints = [] if constraints.fixed_start else [problem.start]
    if not constraints.fixed_goal:
        free_endpoints += problem.explicit_goals
    symmetry_flags = [row == col for row, col in free_endpoints]
    symmetry_flags.append(problem.maze.rows == problem.maze.cols and not must_be_square)
    if free_endpoints:
        swapped = simulations.swap_endpoint_coordinates(problem)
        start_swapped = simulations.replace_endpoints(problem, problem.start[::-1], *problem.explicit_goals)
        symmetry_flags += [
            get_solution_distance(swapped_problem) == get_solution_distance(problem)
            for swapped_problem in (swapped, start_swapped)
            if swapped_problem
        ]
    return symmetry_flags.count(True)


def _generate_stretched_cases(generator: ProblemGenerator, text: str, random: Random) -> Iterator[Case]:
    """Yield the case with the compact notation `text` repeatedly, each time with other rows and columns duplicated."""
    base_case = parse_compact_case(text, generator.cost_generator)
    return (stretch_randomly(base_case, random, max_added_lines) for max_added_lines in _MAX_ADDED_LINES_BY_ATTEMPT)


def _iter_variants(generator: ProblemGenerator, cases: Iterable[Case], original: Problem) -> Iterator[Problem]:
    """Yield the problem for each of `cases` that can satisfy the constraints, unless it equals `original`."""
    return (problem for problem in map(generator.adapt_to_constraints, cases) if problem and problem != original)


def _distinguishes_move_orders(original: Problem, problem: Problem) -> bool:
    """Return whether any two move orders that give different paths in `original` also do so in `problem`."""
    path_pairs = {
        (solve_with_move_order(order, problem).path, solve_with_move_order(order, original).path)
        for order in simulations.MOVE_ORDERS
    }
    return len(path_pairs) == len({path for path, _ in path_pairs})
