"""Importing Moving AI scenarios, whose published lengths follow the rules of the `octile` preset."""

import os
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.authoring.chunks import map_chunks, split_into_chunks
from grader.cases.maze_files import parse_maze_file
from grader.cases.model import Answer, Case
from grader.cases.writer import format_query_line, quote_yaml_scalar
from grader.errors import GraderError
from grader.exchange.import_result import ImportResult
from grader.mazes.costs import format_distance
from grader.mazes.graph import MazeGraph
from grader.mazes.maze import Maze
from grader.mazes.move_sets import CornerRule
from grader.mazes.parsing.text import MazeParseOptions
from grader.mazes.rules import Rules
from grader.mazes.search import engine
from grader.parallel.executor import Executor
from grader.protocols.config.parser import load_preset
from grader.suites.discovery import SUITE_FILE
from grader.suites.settings import Suite
from grader.util.filesystem import read_text

_INTEGER_COLUMNS_REGEX = "".join(
    rf"\s+(?P<{name}>\d{{1,9}})" for name in ("width", "height", "x", "y", "goal_x", "goal_y")
)
_SCENARIO_ROW_PATTERN = re.compile(
    rf"\s*\d+\s+(?P<map>\S.{{0,300}}?){_INTEGER_COLUMNS_REGEX}\s+(?P<length>\d{{1,9}}(?:\.\d{{0,30}})?(?:e[-+]?\d)?)\s*"
)
_MAX_ROW_CHARACTERS = 500
_SIGNIFICANT_DIGITS = 6  # of a length without a decimal point, whose trailing zeros were dropped
_RELATIVE_ERROR = 1e-9  # lengths with eight decimal places were computed with a sqrt(2) of ten digits
_CORNER_CUTTING_HEADER_PATTERN = re.compile(r"\s*type\s+octile-corner")


class _ScenarioQuery(Struct, frozen=True):
    """One row of a scenario."""

    case: Case
    published_length: Decimal


class _ScenarioMap(Struct, frozen=True):
    """A map file and one scenario's queries on it."""

    path: str
    text: str
    maze: Maze
    queries: list[_ScenarioQuery] = []


def import_scenarios(paths: list[str], suite: Suite, executor: Executor) -> ImportResult:
    """Convert the scenario files at `paths` to case files, one for each scenario and map."""
    if not suite.rules.has_explicit_goals:
        raise GraderError("a scenario gives each query its own goal, so it cannot be imported under `goals: border`")
    result = ImportResult()
    for path in paths:
        name = os.path.basename(path).removesuffix(".scen").removesuffix(".map")
        maps = _read_scenario(path)
        for scenario_map in maps:
            map_name = os.path.basename(scenario_map.path)
            case_id = name if len(maps) == 1 else f"{name}-{map_name.removesuffix('.map')}"
            is_duplicate = f"{case_id}.yaml" in (SUITE_FILE, *result.files)
            if is_duplicate or result.files.setdefault(map_name, scenario_map.text) != scenario_map.text:
                raise GraderError("another file of the suite has this scenario's or its map's name; rename it", path)
            _add_case_file(result, case_id, scenario_map, suite, executor)
    return result


def _add_case_file(
    result: ImportResult, case_id: str, scenario_map: _ScenarioMap, suite: Suite, executor: Executor
) -> None:
    published_rules = load_preset("octile").rules
    if _CORNER_CUTTING_HEADER_PATTERN.match(scenario_map.text):
        published_rules = replace(published_rules, corner_cutting=CornerRule.ALWAYS)
    maze, cases = scenario_map.maze, [query.case for query in scenario_map.queries]
    distances = octile_distances = _compute_distances(cases, published_rules, executor)
    if suite.rules.costs:
        parse_options = MazeParseOptions(suite.legend.with_costs(suite.rules.costs))
        maze = parse_maze_file(scenario_map.path, scenario_map.text.encode(), parse_options)
    if suite.rules != published_rules:
        distances = _compute_distances([replace(case, maze=maze) for case in cases], suite.rules, executor)
    uses_published_lengths = distances == octile_distances
    if uses_published_lengths:
        description = "The distances are the published lengths."
    else:
        description = "The distances are the engine's. The published lengths need `--protocol octile`."

    lines = [
        f"description: {quote_yaml_scalar(description)}\n",
        f"maze_file: {quote_yaml_scalar(os.path.basename(scenario_map.path))}\n",
        "queries:\n",
    ]
    digit_count = len(str(len(scenario_map.queries)))
    for index, query in enumerate(scenario_map.queries):
        name, distance = f"{index + 1:0{digit_count}}", distances[index]
        is_reproduced = _matches_published_length(query, octile_distances[index])
        if not is_reproduced:
            engine_text = "no path" if (length := octile_distances[index]) is None else format_distance(length)
            result.mismatches.append(
                f"{case_id}#{name}: the published length is {query.published_length:f}, "
                f"but the engine finds {engine_text}"
            )
        published_distance = _get_published_distance(query)
        graph = MazeGraph(maze, suite.rules, query.case.start, query.case.goals)
        # A correct length that is rounded too coarsely for `check` gives way to the engine's.
        if uses_published_lengths and (
            not is_reproduced or graph.is_same_distance(published_distance or 0, distance or 0)
        ):
            distance = published_distance
        expected = Answer(unreachable=distance is None, distance=distance)
        lines.append(format_query_line(query.case.start, query.case.goal, expected, name))
    result.files[f"{case_id}.yaml"] = "".join(lines)
    result.case_count += len(scenario_map.queries)
    result.notes.append(f"{case_id}: {description}")


def _get_published_distance(query: _ScenarioQuery) -> float | None:
    """Return the published length, or None for an unreachable goal, which is published with length 0."""
    length = float(query.published_length)
    return None if length == 0 and query.case.start != query.case.goal else length


def _matches_published_length(query: _ScenarioQuery, distance: float | None) -> bool:
    """Return whether `distance` rounds to the published length, at the number of digits that it has."""
    published_distance = _get_published_distance(query)
    if distance is None or published_distance is None:
        return distance == published_distance
    last_digit_exponent = int(query.published_length.as_tuple().exponent)
    if last_digit_exponent >= 0:
        last_digit_exponent = query.published_length.adjusted() + 1 - _SIGNIFICANT_DIGITS
    return abs(distance - published_distance) <= 10.0**last_digit_exponent / 2 + distance * _RELATIVE_ERROR


def _compute_distances(cases: list[Case], rules: Rules, executor: Executor) -> list[float | None]:
    chunks = map_chunks(executor, partial(_solve_cases, rules), split_into_chunks(cases))
    return [distance for chunk in chunks for distance in chunk]


def _solve_cases(rules: Rules, cases: Sequence[Case]) -> list[float | None]:
    return [Problem.from_case(case, rules).get_expected_answer().distance for case in cases]


def _read_scenario(path: str) -> list[_ScenarioMap]:
    maps: dict[str, _ScenarioMap] = {}  # by the map column's value
    for line_number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip() or line.split()[0] == "version":
            continue
        try:
            if len(line) > _MAX_ROW_CHARACTERS or not (row := _SCENARIO_ROW_PATTERN.fullmatch(line)):
                raise GraderError("a row needs a bucket, map, width, height, start x and y, goal x and y, and a length")
            if row["map"] not in maps:
                loaded_map = _read_map(path, row["map"])
                maps[row["map"]] = next(
                    (existing_map for existing_map in maps.values() if existing_map.path == loaded_map.path), loaded_map
                )
            scenario_map = maps[row["map"]]
            scenario_map.queries.append(_parse_query(row, scenario_map))
        except GraderError as error:
            raise error.with_location(path, line_number) from None
    if not maps:
        raise GraderError("this scenario has no rows", path)
    return list({existing_map.path: existing_map for existing_map in maps.values()}.values())


def _parse_query(row: re.Match[str], scenario_map: _ScenarioMap) -> _ScenarioQuery:
    maze, width, height = scenario_map.maze, int(row["width"]), int(row["height"])
    if (height, width) != (maze.rows, maze.cols):
        raise GraderError(f"this row is for a map {width} wide and {height} high, but {scenario_map.path} is not")
    start = engine.validate_cell(maze, (int(row["y"]), int(row["x"])), "start")
    goal = engine.validate_cell(maze, (int(row["goal_y"]), int(row["goal_x"])), "goal")
    return _ScenarioQuery(Case(maze, start, (goal,)), Decimal(row["length"]))


def _read_map(scenario_path: str, map_reference: str) -> _ScenarioMap:
    """Read the map that the scenario calls `map_reference`.

    The reference is a path in the original archive, so each suffix of it is tried relative to the scenario.
    """
    parts = PurePosixPath(map_reference.replace("\\", "/").lstrip("/")).parts
    candidate_paths = (
        os.path.join(os.path.dirname(scenario_path), *parts[start_index:]) for start_index in range(len(parts))
    )
    if (path := next(filter(os.path.isfile, candidate_paths), None)) is None:
        raise GraderError(f"the map {map_reference} is missing; put it beside the scenario")
    text = read_text(path)
    try:
        return _ScenarioMap(path, text, Maze.parse(text))
    except GraderError as error:
        raise error.with_location(path) from None
