"""`generate`: write a complete suite, deterministically for a given seed.

Contestants see the samples and can run this code. The seed is therefore too large to guess and is not written to any
file. Each case uses its own random stream, from which neither the seed nor another stream can be derived.
"""

import os
import secrets
from collections.abc import Iterator
from hashlib import blake2b
from itertools import cycle, product
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.authoring.audit import find_undetected_bugs, generate_exposing_cases
from grader.authoring.destination import write_generated_files
from grader.authoring.suite_text import format_standalone_suite_file
from grader.cases.writer import format_case
from grader.diagnosis.variation import randomize_edge_cases, randomize_tie_break_cases, select_least_symmetric
from grader.errors import GraderError
from grader.generation.disconnection import disconnect_goals
from grader.generation.generator import ProblemGenerator
from grader.mazes.families import GENERATOR_BY_FAMILY
from grader.mazes.parsing.legend import DEFAULT_LEGEND
from grader.mazes.parsing.rows import validate_cell_count
from grader.protocols.config.parser import list_preset_names
from grader.suites.discovery import SUITE_FILE, resolve_suite
from grader.suites.settings import Suite

_SEED_BITS = 128
_MIN_SECURE_SEED_BITS = 64

_POINTS_BY_GROUP = {"edges": 20, "traps": 30, "random": 25, "large": 25}
_SAMPLE_COUNT = 3
_SAMPLE_SIDE_RANGE, _RANDOM_SIDE_RANGE = (4, 8), (5, 40)
_MIN_SAMPLE_MOVES = 4
_RANDOM_KINDS = ("random", "perfect", "any", "braided", "any")
_FULL_SIZE_FAMILIES = ("open", "corridor")  # the worst cases; other families are narrower, to be non-square
_ASPECT_RATIO = 8  # long side / short side of the wide and tall mazes
_MAX_ASYMMETRY_ATTEMPTS, _MAX_LARGE_ASYMMETRY_ATTEMPTS = 12, 8  # attempts to generate an asymmetric case
_SHRINK_FACTOR = 0.7
_MAX_ROUNDS_PER_CASE = 20  # tight constraints may allow fewer distinct mazes than requested


class GenerationOptions(Struct, frozen=True, kw_only=True):
    """The options of `generate`. `max_size` limits the number of rows and of columns."""

    seed: int
    max_size: int
    random_case_count: int

    @property
    def has_guessable_seed(self) -> bool:
        return self.seed.bit_length() < _MIN_SECURE_SEED_BITS

    def create_random_stream(self, stream_name: str) -> Random:
        # The state of a Mersenne Twister reveals its seed, so seed it with a digest.
        return Random(blake2b(f"{self.seed} {stream_name}".encode()).digest())


def generate_seed() -> int:
    return secrets.randbits(_SEED_BITS)


def generate_suite(source: str, options: GenerationOptions, output_directory: str, force: bool) -> int:
    """Write a suite for `source`, a preset or a suite file, and return its number of cases."""
    suite = resolve_suite(source)
    groups = SuiteGenerator(suite, options).generate_groups()
    if not (points := {name: _POINTS_BY_GROUP[name] for name in groups if name in _POINTS_BY_GROUP}):
        raise GraderError(
            f"no maze within --max-size {options.max_size} satisfies the protocol's `promises`; "
            "raise --max-size, or loosen them"
        )
    points[list(points)[-1]] += sum(_POINTS_BY_GROUP.values()) - sum(points.values())
    keeps_suite_file = _is_destination_suite_file(source, output_directory)
    files = {} if keeps_suite_file else {SUITE_FILE: format_standalone_suite_file(suite, output_directory)}
    files |= {
        f"{group}/{SUITE_FILE}": f"points: {group_points}\nhidden: true\n" for group, group_points in points.items()
    }
    for group, cases in groups.items():
        for name, problem in cases.items():
            files[f"{group}/{name}.yaml"] = format_case(
                problem.to_case(),
                include_legend=keeps_suite_file and suite.legend != DEFAULT_LEGEND,
                costs=suite.rules.costs,
            )
    write_generated_files(output_directory, files, "generate", force=force, retained_files=[SUITE_FILE])
    return sum(map(len, groups.values()))


def _is_destination_suite_file(source: str, output_directory: str) -> bool:
    """Return whether `source` is the existing suite file of `output_directory`, which is then left unchanged."""
    suite_file_path = os.path.join(output_directory, SUITE_FILE)
    is_path = source not in list_preset_names()
    return (
        is_path
        and os.path.isfile(suite_file_path)
        and (os.path.samefile(source, suite_file_path) or os.path.samefile(source, output_directory))
    )


class SuiteGenerator:
    """Generates the cases of one suite, without duplicates."""

    def __init__(self, suite: Suite, options: GenerationOptions) -> None:
        self.protocol, self.options = suite.protocol, options
        constraints = self.protocol.constraints
        rows, cols = ((low, min(high, options.max_size)) for low, high in (constraints.rows, constraints.cols))
        validate_cell_count(rows[1] * cols[1])
        self.problem_generator = ProblemGenerator(replace(constraints, rows=rows, cols=cols), suite.rules)
        self.cases_by_group: dict[str, dict[str, Problem]] = {name: {} for name in ("samples", *_POINTS_BY_GROUP)}
        self.generated_problems: set[Problem] = set()

    def generate_groups(self) -> dict[str, dict[str, Problem]]:
        """Return the problems by group and case name. A group that the constraints leave empty is omitted."""
        for name, problem in randomize_edge_cases(self.problem_generator, self.options.create_random_stream("edges")):
            self._add_case("edges", name, problem)
        for name, problem in randomize_tie_break_cases(
            self.problem_generator, self.options.create_random_stream("ties")
        ):
            self._add_case("traps", f"tie-{name}", problem)
        self._add_large_cases()
        self._add_numbered_cases("random", self.options.random_case_count, self._generate_random_cases())
        undetected_bugs = find_undetected_bugs(self.protocol, self.problem_generator, self.generated_problems)
        for name, problem in generate_exposing_cases(
            self.protocol, self.problem_generator, undetected_bugs, self.options.create_random_stream("gaps")
        ).items():
            self._add_case("traps", name, problem)
        self._add_numbered_cases("samples", _SAMPLE_COUNT, self._generate_samples())
        return {group: cases for group, cases in self.cases_by_group.items() if cases}

    def _add_case(self, group: str, name: str, problem: Problem | None) -> None:
        # A constant yes must not pass most cases.
        is_disconnection_due = group not in ("edges", "traps") and len(self.cases_by_group[group]) % 2 == 1
        if problem and is_disconnection_due and self.protocol.is_reachability_only:
            problem = disconnect_goals(self.problem_generator, problem)
        if problem and problem not in self.generated_problems:
            self.generated_problems.add(problem)
            self.cases_by_group[group][name] = problem

    def _add_numbered_cases(self, group: str, case_count: int, problems: Iterator[Problem | None]) -> None:
        for problem in problems:
            self._add_case(group, str(len(self.cases_by_group[group]) + 1).zfill(len(str(case_count))), problem)
            if len(self.cases_by_group[group]) == case_count:
                return

    def _add_large_cases(self) -> None:
        rows, cols = self.problem_generator.clamp_size(self.options.max_size, self.options.max_size)
        shapes = {family: (family, rows, cols - cols // _ASPECT_RATIO) for family in GENERATOR_BY_FAMILY}
        shapes |= {family: (family, rows, cols) for family in _FULL_SIZE_FAMILIES}
        shapes |= {
            "wide": ("braided", rows // _ASPECT_RATIO + 1, cols),
            "tall": ("braided", rows, cols // _ASPECT_RATIO + 1),
        }
        for name, (family, height, width) in shapes.items():
            self._add_case(
                "large",
                name,
                self._generate_largest_case(family, height, width, self.options.create_random_stream(f"large {name}")),
            )

    def _generate_largest_case(self, family: str, rows: int, cols: int, random: Random) -> Problem | None:
        """Return a problem of `family`, reducing `rows` x `cols` until its path satisfies the `distance` constraint."""
        while True:
            candidates = (
                self.problem_generator.generate_from_family(family, rows, cols, random)
                for _ in range(_MAX_LARGE_ASYMMETRY_ATTEMPTS)
            )
            problem = select_least_symmetric(self.problem_generator, candidates)
            can_exceed_distance = self.protocol.rules.is_weighted or rows * cols > self.protocol.constraints.distance[1]
            if problem or not can_exceed_distance or min(rows, cols) == 1:
                return problem
            rows, cols = (int(side * _SHRINK_FACTOR) for side in (rows, cols))

    def _generate_random_cases(self) -> Iterator[Problem | None]:
        for number, kind in zip(range(_MAX_ROUNDS_PER_CASE * self.options.random_case_count), cycle(_RANDOM_KINDS)):
            random = self.options.create_random_stream(f"random {number}")
            yield select_least_symmetric(
                self.problem_generator,
                (self._generate_case_of_kind(kind, _RANDOM_SIDE_RANGE, random) for _ in range(_MAX_ASYMMETRY_ATTEMPTS)),
            )

    def _generate_samples(self) -> Iterator[Problem | None]:
        """Yield candidates for the samples. Long moves cross a small maze quickly, so the last may have few moves."""
        for min_moves, number in product((_MIN_SAMPLE_MOVES, 1), range(_MAX_ROUNDS_PER_CASE * _SAMPLE_COUNT)):
            random = self.options.create_random_stream(f"sample {number}")
            candidates = (
                self._generate_case_of_kind("any", _SAMPLE_SIDE_RANGE, random) for _ in range(_MAX_ASYMMETRY_ATTEMPTS)
            )
            nontrivial_candidates = (
                candidate
                for candidate in candidates
                if candidate and candidate.solution and candidate.solution.move_count >= min_moves
            )
            yield select_least_symmetric(self.problem_generator, nontrivial_candidates)

    def _generate_case_of_kind(self, kind: str, side_range: tuple[int, int], random: Random) -> Problem | None:
        min_side, max_side = side_range
        max_rows, max_cols = self.problem_generator.clamp_size(max_side, max_side)
        rows, cols = (random.randint(min(min_side, limit), limit) for limit in (max_rows, max_cols))
        if kind == "any":
            return self.problem_generator.generate_random(random, *self.problem_generator.clamp_size(rows, cols))
        return self.problem_generator.generate_from_family(kind, rows, cols, random)
