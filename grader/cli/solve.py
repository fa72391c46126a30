"""`grader solve`."""

import json
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial

from msgspec.structs import replace

from grader.answers.maze_view import build_uncropped_view
from grader.answers.problem import Problem
from grader.cases.maze_files import MazeFileCache, parse_maze_file
from grader.cases.model import Case
from grader.cases.reader import read_entries
from grader.cases.rule_fields import read_rules
from grader.cli import options
from grader.cli.terminal import print_lines
from grader.errors import GraderError
from grader.mazes.costs import format_distance
from grader.mazes.move_sets import NAMED_MOVE_RULES
from grader.mazes.parsing.legend import ROLES, Legend
from grader.mazes.parsing.text import MazeParseOptions
from grader.mazes.rules import GoalRule, Rules
from grader.mazes.search import engine
from grader.reports.diagrams import raster
from grader.reports.diagrams.svg import render_svg
from grader.suites.discovery import resolve_suite_location
from grader.suites.settings import Suite
from grader.util.filesystem import open_atomic_writer, read_bytes, read_stdin
from grader.util.yaml_nodes import parse_documents

_MAZE_KEY_PATTERN = re.compile(rb"\bmaze(?:_file)?['\"]?\s*:")
_NEGATIVE_NUMBER_PATTERN = re.compile(r"-[0-9]+")
# The metavar and help of each suite key that is also an option.
_RULE_OPTIONS = {
    "moves": ("MOVES", f"{', '.join(map(str, NAMED_MOVE_RULES))}, or offsets such as '[[0, 1], [1, 0]]'"),
    "diagonal_cost": ("COST", "with --moves 8: a number or sqrt2"),
    "corner_cutting": ("RULE", "when a diagonal move may pass walls: always, one_wall or never"),
    "costs": ("COSTS", "numbers, or the cost of each symbol, as in '{~: 5}'"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a case, or a maze as text or a PNG; - reads stdin")
    parser.add_argument(
        "--draw", nargs="?", const="-", metavar="IMAGE", help="draw the maze in the terminal, or to a .svg or .png file"
    )
    parser.add_argument("--distances", action="store_true", help="also print each cell's distance from the start")
    parser.add_argument("--start", type=options.parse_cell, metavar="ROW,COL", help="override the start cell")
    parser.add_argument(
        "--goal",
        type=options.parse_cell,
        action="append",
        metavar="ROW,COL",
        help="override the goal cell; repeatable",
    )
    parser.add_argument(
        "--legend",
        type=_parse_legend_option,
        action="append",
        default=[],
        metavar="ROLE=SYMBOLS",
        help="the characters that represent open, wall, start or goal, as in 'wall=+-|'; repeatable",
    )
    parser.add_argument("--order", help="the move order that breaks ties (default: the suite's, else DLRU)")
    for key, (metavar, help_text) in _RULE_OPTIONS.items():
        parser.add_argument(
            "--" + key.replace("_", "-"), type=partial(_parse_rule_option, key), metavar=metavar, help=help_text
        )
    parser.add_argument(
        "--goals",
        choices=[rule.value for rule in GoalRule],
        help="several: every goal marker; border: any exit on the border",
    )


def run(arguments: Namespace) -> int:
    suite = Suite() if arguments.file == "-" else resolve_suite_location(arguments.file).suite
    rules = _apply_rule_options(arguments, suite.rules)
    legend = _build_legend(arguments.legend) if arguments.legend else suite.legend
    # A case file's `goal` stays valid when `--goals border` overrides it.
    parsing_rules = replace(rules, goals=_select_parsing_goal_rule(suite.rules.goals, rules.goals))
    cases, input_paths = _read_cases(arguments.file, legend, parsing_rules)
    if arguments.draw not in (None, "-"):
        _validate_image_path(arguments.draw, input_paths)
        if len(cases) > 1:
            raise GraderError(f"--draw writes an image of one case, but this file has {len(cases)}", arguments.file)
    for name, case in cases:
        start = engine.validate_cell(case.maze, arguments.start or case.start, "start")
        goals = tuple(arguments.goal or case.goals or case.maze.default_goals)
        problem = Problem.from_case(Case(case.maze, start, goals), rules)
        lines = [f"{name}:"] if name else []
        lines += _format_answer(problem)
        if arguments.distances:
            lines += [" ".join(map(format_distance, row)) for row in problem.compute_distance_map()]
        if arguments.draw == "-":
            lines.append(raster.render_text_diagram(build_uncropped_view(problem)))
        elif arguments.draw:
            _write_image(arguments.draw, problem)
        print_lines(*lines)
    return 0


def _parse_legend_option(text: str) -> tuple[str, tuple[str, ...]]:
    """Parse ROLE=SYMBOLS. Each character is a symbol, unless SYMBOLS is comma-separated or a negative number."""
    role, _, symbols = text.partition("=")
    if role not in ROLES or not symbols:
        raise ArgumentTypeError(
            f"expected ROLE=SYMBOLS, such as 'wall=+-|', got {text!r}; the roles are {', '.join(ROLES)}"
        )
    if "," in symbols or _NEGATIVE_NUMBER_PATTERN.fullmatch(symbols):
        return role, tuple(symbol for symbol in symbols.split(",") if symbol)
    return role, tuple(symbols)


def _parse_rule_option(key: str, text: str) -> object:
    """Parse `text` as the value of `key` in a suite file."""
    try:
        nodes = parse_documents(text)
        if len(nodes) != 1:
            raise GraderError(f"expected one value, got {text!r}")
        return read_rules({key: nodes[0]})[key]
    except GraderError as error:
        raise ArgumentTypeError(error.message) from None


def _build_legend(legend_options: list[tuple[str, tuple[str, ...]]]) -> Legend:
    symbols: dict[str, tuple[str, ...]] = {}
    for role, role_symbols in legend_options:
        symbols[role] = symbols.get(role, ()) + role_symbols
    return Legend.from_overrides(symbols)


def _apply_rule_options(arguments: Namespace, rules: Rules) -> Rules:
    goals = GoalRule(arguments.goals or rules.goals)
    if arguments.goal and arguments.goals == GoalRule.BORDER:
        raise GraderError("--goal and --goals border are mutually exclusive; pass only one")
    if arguments.goal and (len(arguments.goal) > 1 or goals == GoalRule.BORDER):
        goals = GoalRule.SEVERAL
    overrides = {key: value for key in _RULE_OPTIONS if (value := getattr(arguments, key)) is not None}
    rules = replace(rules, order=arguments.order or rules.order, goals=goals, **overrides)
    for key, _ in rules.find_conflicts():
        if key in overrides:
            raise GraderError(f"--{key.replace('_', '-')} applies only to diagonal moves; add --moves 8")
    return rules


def _select_parsing_goal_rule(suite_rule: GoalRule, selected_rule: GoalRule) -> GoalRule:
    if suite_rule == GoalRule.BORDER:
        return GoalRule.BORDER
    return GoalRule.ONE if selected_rule == GoalRule.ONE else GoalRule.SEVERAL


def _read_cases(path: str, legend: Legend, rules: Rules) -> tuple[list[tuple[str, Case]], set[str]]:
    """Return the (name, case) pairs in the file at `path`, and the paths of all files that were read."""
    if path == "-":
        path, data = "stdin", read_stdin()
    else:
        data = read_bytes(path)
    if path.lower().endswith((".yaml", ".yml")) or (b":" in data and _MAZE_KEY_PATTERN.search(data)):
        entries = read_entries(path, data, legend, rules, MazeFileCache())
        cases = [(entry.id_suffix, entry.read_case()) for entry in entries]
        return cases, {path, *(entry.document.maze_file for entry in entries)}
    parse_options = MazeParseOptions(legend.with_costs(rules.costs), allow_multiple_goals=rules.allows_multiple_goals)
    maze = parse_maze_file(path, data, parse_options)
    return [("", Case(maze, maze.default_start, maze.default_goals))], {path}


def _format_answer(problem: Problem) -> list[str]:
    solution = problem.solution
    if solution:
        path = solution.path if problem.rules.has_move_letters else json.dumps(solution.route)
        return [f"distance: {format_distance(solution.distance)}", f"path: {path}"]
    endpoints = [("start", problem.start), *(("goal", goal) for goal in problem.goals)]
    wall_notes = [f"the {name} {list(cell)} is a wall" for name, cell in endpoints if not problem.maze.is_open(cell)]
    return ["distance: unreachable", *wall_notes]


def _validate_image_path(path: str, input_paths: set[str]) -> None:
    if not path.lower().endswith((".svg", ".png")):
        raise GraderError("--draw writes a .svg or .png file", path)
    if os.path.exists(path) and any(
        os.path.samefile(path, input_path) for input_path in filter(os.path.exists, input_paths)
    ):
        raise GraderError("--draw would overwrite an input file; choose another path", path)


def _write_image(path: str, problem: Problem) -> None:
    view = build_uncropped_view(problem)
    image = raster.render_png(view) if path.lower().endswith(".png") else render_svg(view, standalone=True).encode()
    with open_atomic_writer(path) as file:
        file.write(image)
