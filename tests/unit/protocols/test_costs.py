"""Protocols under cell costs and move sets."""

from collections import Counter
from itertools import islice, product
from random import Random
from textwrap import dedent

import pytest
from helpers.protocols import get_failure_reason, parse_protocol_text
from msgspec.structs import replace

from grader import GraderError, Maze, Reason
from grader.answers.problem import Problem
from grader.cases.model import Answer, Case
from grader.drivers.signatures import format_signature
from grader.mazes.costs import CellCosts, scale_costs
from grader.mazes.moves import convert_moves_to_cells
from grader.mazes.parsing.text import MazeParseOptions, parse_maze_text
from grader.mazes.rules import GoalRule, PathRule
from grader.protocols.config.validation import find_rule_conflicts
from grader.protocols.grid_format import MARK
from grader.protocols.input_parser import parse_input
from grader.protocols.output_checker import judge_output
from grader.protocols.writer import format_answer, format_expected_output, format_input
from grader.suites.settings import Suite, read_suite

COST_RULES = ("{}", "numbers", '{".": 1, "~": 5}', '{".": 1, "~": 0.5, "^": 2.25}', '{".": 1, "~": 0}')
MOVE_RULES = (
    "moves: 4",
    "moves: 8",
    "moves: knight",
    "moves: 8\ndiagonal_cost: sqrt2\ncorner_cutting: never\nwaypoints: true",
    "moves: 8\ndiagonal_cost: 2\ncorner_cutting: one_wall",
    "moves: [[0, 1], [1, 0, 2]]",
    "moves: [[0, 1, 0], [0, -1], [1, 0], [-2, 1, 1.5]]",
)
OUTPUTS = ("{distance}", "{cells}", "{path}", "{route}", "{painted}", "{distances}")
OUTPUTS += ("{distance}\\n{path}", "{route}\\n{distance}", "{distance}\\n{painted}")
VARIANTS = ("extra_text: wrong", "extra_text: ignore", "batch: {size: 2}")
PATHS_PER_MAZE = 12


@pytest.fixture
def load_suite(tmp_path):
    def load(text):
        (tmp_path / "suite.yaml").write_text(dedent(text))
        return read_suite(str(tmp_path / "suite.yaml"), Suite(), "")

    return load


def parse_problem(suite, maze_text):
    options = MazeParseOptions(suite.legend.with_costs(suite.rules.costs))
    maze = Maze.from_grid(parse_maze_text(maze_text.replace("/", "\n"), options))
    return Problem.from_case(Case(maze, maze.default_start, maze.default_goals), suite.rules)


def generate_problem(random, protocol):
    """Return a random problem that satisfies the constraints of `protocol`."""
    rules = protocol.rules
    choices = (0, 1, 2, 12) if rules.costs == "numbers" else [cost for _, cost in rules.costs]
    while True:
        rows, cols = random.randint(1, 3), random.randint(3, 4)
        cells = list(product(range(rows), range(cols)))
        start, *goals = random.sample(cells, 3 if rules.goals is GoalRule.SEVERAL else 2)
        goals = [start] if rules.goals is GoalRule.ONE and random.random() < 0.1 else goals
        walls = {cell for cell in cells if random.random() < 0.15} - {start, *goals}
        maze = Maze([[int((row, col) in walls) for col in range(cols)] for row in range(rows)])
        if choices:
            markers = goals if protocol.has_input_symbol("goal") else ()
            costs = [0 if cell in walls else 1 if cell in markers else random.choice(choices) for cell in cells]
            values, scale = scale_costs([*costs, *choices])
            maze = maze.with_costs(CellCosts.from_values(values[: len(cells)], scale))
        problem = Problem.from_case(Case(maze, start, tuple(sorted(goals))), rules)
        if not protocol.constraints.find_violation(problem):
            return problem


def iter_simple_paths(graph, route, path="", cost=0):
    if graph.is_goal(route[-1]):
        yield path, graph.start_cost + cost
    for code, cell, move_cost in graph.iter_transitions(route[-1]):
        if cell not in route:
            yield from iter_simple_paths(graph, [*route, cell], path + code, cost + move_cost)


def assert_verdicts_match_costs(random, protocol, verdict_counts):
    problems = [generate_problem(random, protocol) for _ in range(protocol.batch.size)]
    problem, graph = problems[0], problems[0].graph
    case = parse_input(protocol, format_input(protocol, problems))[0]
    assert (case.maze.cells, case.maze.costs) == (problem.maze.cells, problem.maze.costs)
    assert judge_output(protocol, problems, format_expected_output(protocol, problems).encode()) is None, problem
    if not protocol.has_goal_answer:
        return
    paths = list(islice(iter_simple_paths(graph, [problem.start]), 100))
    for path, cost in random.sample(paths, min(len(paths), PATHS_PER_MAZE)):
        is_correct = cost == problem.solution.cost or protocol.rules.paths is PathRule.VALID
        if protocol.has_output_field("painted"):
            cells = convert_moves_to_cells(problem.start, path)
            if any(map(graph.is_goal, cells[:-1])):
                continue
            if not is_correct and (not protocol.has_output_field("distance") and has_optimal_order(problem, cells)):
                continue
        output = format_answer(protocol, problem, Answer(distance=graph.convert_cost_to_distance(cost), path=path))
        mismatch = judge_output(protocol, problems, (output + format_expected_output(protocol, problems[1:])).encode())
        assert (mismatch is None) == is_correct, (protocol, problem, output, mismatch)
        verdict_counts[is_correct] += 1


@pytest.mark.parametrize(
    "rules_text",
    [
        'costs: {".": 1, "~": 0}',
        "moves: knight",
        "moves: 8\ncorner_cutting: never\ndiagonal_cost: sqrt2",
        "moves: [[1, 1], [-1, -1], [0, 1], [0, -1]]\ncorner_cutting: never",
        "moves: [[0, 3], [0, -3], [1, -2], [-1, 2], [1, 0], [-1, 0], [0, 1], [0, -1]]",
    ],
)
def test_valid_painting_is_accepted_only_if_a_simple_path_has_its_marks(load_suite, rules_text):
    protocol = load_suite(f"{PAINTED_PROTOCOL}paths: valid\n{rules_text}").protocol
    random, grid_format, verdicts = Random(0), protocol.output_grid_format, set()
    for _ in range(30):
        problem = generate_problem(random, protocol)
        maze, endpoints = problem.maze, {problem.start, problem.goal}
        paths = iter_simple_paths(problem.graph, [problem.start])
        correct_marks = {frozenset(convert_moves_to_cells(problem.start, path)) for path, _ in paths}
        cells = list(filter(maze.is_open, product(range(maze.rows), range(maze.cols))))
        for _ in range(30):
            marks = endpoints | {cell for cell in cells if random.random() < 0.7}
            roles = grid_format.build_role_grid(problem)
            for row, col in marks:
                roles[row * maze.cols + col] = MARK
            output = grid_format.format_grid(roles, maze)
            is_accepted = get_failure_reason(protocol, [problem], output) is None
            assert is_accepted == (marks in correct_marks), (problem, output)
            verdicts.add(is_accepted)
    assert verdicts == {False, True}


def has_optimal_order(problem, cells):
    """Return whether an optimal path has the same painting as `cells`. A goal's symbol may replace its mark."""
    graph, marks = problem.graph, set(cells) - set(problem.goals)
    return any(
        cost == problem.solution.cost and set(convert_moves_to_cells(problem.start, path)) - set(problem.goals) == marks
        for path, cost in iter_simple_paths(graph, [problem.start])
    )


def build_protocol_text(output, variant, goals):
    symbols = "{open: '.', wall: '#', path: o, goal: G}" if goals == "several" else "{open: '.', wall: '#', path: o}"
    goal_fields = " {goal_row} {goal_col}" if goals == "one" else ""
    return f"""
        input: "{{rows}} {{start_row}} {{start_col}}{goal_fields} {{cols}}\\n{{maze}}"
        output: "Case: {output.replace("{painted}", "\\n{painted}")}"
        unreachable: "Case: none"
        separator: " "
        symbols: {symbols}
        {variant}
    """


@pytest.mark.parametrize("moves", MOVE_RULES)
@pytest.mark.parametrize("costs", COST_RULES)
def test_judge_output_accepts_only_optimal_answers_under_every_allowed_combination(load_suite, costs, moves):
    random, verdict_counts = Random(0), Counter()
    for goals, paths in product(("one", "several", "border"), ("any", "valid")):
        rules = load_suite(f"costs: {costs}\n{moves}\ngoals: {goals}\npaths: {paths}").rules
        texts = [build_protocol_text(output, random.choice(VARIANTS), goals) for output in OUTPUTS]
        if goals == "one":
            texts += [
                f"{{function: {{name: f, arguments: [maze, start, goal], returns: {kind}, {keys}}}}}"
                for kind in ("distance", "cells", "path", "route", "distances")
                for keys in [
                    "cells: "
                    + ("strings" if "~" in costs else "numbers")
                    + ", unreachable: null" * (kind != "distances")
                ]
            ]
        for text in texts:
            protocol = parse_protocol_text(text, replace(rules, count_start_cost=random.random() < 0.3))
            if not any(find_rule_conflicts(protocol)):
                assert_verdicts_match_costs(random, protocol, verdict_counts)
    assert verdict_counts[True] > 0
    assert verdict_counts[False] > 0 or "knight" in moves or "[[0, 1]," in moves


@pytest.mark.parametrize(
    ("keys", "maze_text", "expected"),
    [
        ('costs: {".": 1, "~": 5}', "S~#/..G", ".~#\n...\n"),
        ('costs: {"#": 3}', "S#/1G", ".#\nX.\n"),
        ("costs: numbers", "0 12/# 1", "0 12\n-1 1\n"),
        ("costs: numbers\nprotocol: {extends: default, separator: ''}", "07/#1", "07\n#1\n"),
        ("costs: {2: 5}\nprotocol: {extends: default}", "02/10", "02\n10\n"),
    ],
)
def test_format_input_prints_cost_symbols_or_numbers(load_suite, keys, maze_text, expected):
    suite = load_suite(keys)
    assert format_input(suite.protocol, [parse_problem(suite, maze_text)]).endswith("\n" + expected)


PAINTED_PROTOCOL = 'protocol: {extends: default, output: "{painted}", symbols: {open: ".", wall: "#", path: o}}\n'


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("protocol: default\nmoves: knight", "has a move without a letter"),
        ('protocol: {extends: default, output: "{cells}"}\ncosts: numbers', "optimal paths differ in {cells}"),
        ("protocol: {extends: default, promises: {unique_path: true}}\ncosts: numbers", "without `costs`"),
        (PAINTED_PROTOCOL + 'costs: {"~": 0}', "moves that cost 0"),
        (PAINTED_PROTOCOL + "moves: [[0, 1], [1, 0]]\npaths: valid", "needs the opposite of each move"),
        (
            PAINTED_PROTOCOL.replace("{painted}", "{distance}\\n{painted}") + "paths: valid\ncosts: numbers",
            "their cost",
        ),
        (PAINTED_PROTOCOL + "costs: {o: 2}", "has another role"),
        ("protocol: {extends: default, symbols: {wall: '-1'}}\ncosts: {2: 2, 22: 5}", "begins with"),
        ("protocol: {extends: default, separator: ' '}\ncosts: {' ': 2}", "a space is a symbol only"),
        ('protocol: {function: {name: f, arguments: [maze], returns: distance}}\ncosts: {"~": 2}', "gets numbers"),
    ],
)
def test_read_suite_reports_line_of_rule_that_protocol_cannot_express(load_suite, keys, message):
    with pytest.raises(GraderError) as error:
        load_suite(keys)
    assert (error.value.line, message in error.value.message) == (2, True), error.value


@pytest.mark.parametrize(
    ("keys", "maze_text", "message"),
    [
        ("protocol: {extends: default}", "1 12/1 1", "costs of 0 to 9"),
        ("protocol: {extends: default, symbols: {open: 1, wall: 0}}", "1 0/1 1", "no cell that costs 0"),
        ("protocol: {extends: default, symbols: {goal: G}}", "1 1/1 2", "[1, 1] costs 2"),
        ("protocol: {extends: default, promises: {walls: false}}", "1 #/1 2", "[0, 1] is a wall"),
        ("protocol: {extends: default, promises: {costs: 1..5}}", "1 6/1 2", "costs of 1 to 5"),
        (PAINTED_PROTOCOL, "1 0/1 2", "costs of 1 to 9"),
    ],
)
def test_find_violation_rejects_maze_that_protocol_cannot_express(load_suite, keys, maze_text, message):
    suite = load_suite(f"costs: numbers\n{keys}")
    assert message in suite.protocol.required_constraints.find_violation(parse_problem(suite, maze_text))


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("3.41421356 (0, 0) (1, 1) (1, 3)", None),
        ("3.4142 0 0 0 2 1 3", None),
        ("3.414214e+00 0 0 0 2 1 3", None),
        ("3.41 0 0 0 2 1 3", Reason.LENGTH_MISMATCH),
        ("4 0 0 0 3 1 3", Reason.NOT_SHORTEST),
        ("nan 0 0 0 2 1 3", Reason.MALFORMED),
    ],
)
def test_judge_output_reads_fractional_distance_and_waypoints(load_suite, output, reason):
    suite = load_suite("protocol: octile")
    assert get_failure_reason(suite.protocol, [parse_problem(suite, "..../....")], output) == reason


@pytest.mark.parametrize(
    ("output", "reason"),
    [("o~.\nooo", None), ("o..\nooo", Reason.CHANGED_MAZE), ("ooo\n..o", Reason.NOT_SHORTEST)],
)
def test_judge_output_checks_cost_symbols_of_painted_maze(load_suite, output, reason):
    suite = load_suite(PAINTED_PROTOCOL + 'costs: {"~": 5}')
    assert get_failure_reason(suite.protocol, [parse_problem(suite, ".~./...")], output) == reason


@pytest.mark.parametrize(
    ("maze_text", "output", "reason"),
    [(".#.", "-1.000000", None), ("...", "-1.0", Reason.FALSE_UNREACHABLE), (".#.", "-1.5", Reason.FALSE_REACHABLE)],
)
def test_judge_output_reads_unreachable_number_printed_as_float(load_suite, maze_text, output, reason):
    suite = load_suite("{moves: 8, diagonal_cost: sqrt2, protocol: {extends: default, output: '{distance}'}}")
    assert get_failure_reason(suite.protocol, [parse_problem(suite, maze_text)], output) == reason


@pytest.mark.parametrize("extra_text", ["wrong", "ignore"])
@pytest.mark.parametrize("label", ["Case 1: ", "cost="])
def test_judge_output_reads_labelled_unreachable_number_printed_as_float(load_suite, label, extra_text):
    templates = f"output: '{label}{{distance}}', unreachable: '{label}-1', extra_text: {extra_text}"
    suite = load_suite(f"{{moves: 8, diagonal_cost: sqrt2, protocol: {{extends: default, {templates}}}}}")
    assert get_failure_reason(suite.protocol, [parse_problem(suite, ".#.")], f"{label}-1.00") is None


def test_parse_input_reports_line_of_invalid_cost(load_suite):
    with pytest.raises(GraderError, match="'-2', which is neither a cost") as error:
        parse_input(load_suite("costs: numbers").protocol, "2 2\n0 0 1 1\n1 1\n1 -2\n")
    assert error.value.line == 4


@pytest.mark.parametrize(
    ("rules", "language", "returns", "expected_type"),
    [
        ("moves: knight", "java", "distance", "int"),
        ("costs: numbers", "cpp", "distance", "long long"),
        ("costs: {2: 0.5}", "java", "distance", "double"),
        ("moves: 8\ndiagonal_cost: sqrt2", "cpp", "distances", "vector<vector<double>>"),
    ],
)
def test_format_signature_has_return_type_that_holds_distance(load_suite, rules, language, returns, expected_type):
    suite = load_suite(f"{rules}\nprotocol: {{function: {{name: f, arguments: [maze], returns: {returns}}}}}")
    assert format_signature(suite.protocol.function, language).startswith(f"{expected_type} f(")
