"""The checker against a brute-force oracle on small mazes: every rule, in batches, and with extra text."""

from itertools import pairwise, product
from random import Random

import pytest
from helpers.protocols import get_failure_reason, parse_protocol_text

from grader import Maze
from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.mazes.rules import GoalRule, PathRule, Rules

MOVES = {(1, 0): "D", (0, -1): "L", (0, 1): "R", (-1, 0): "U"}
ALL_RULES = [
    Rules(paths=paths, moves=moves, goals=goals) for paths, moves, goals in product(PathRule, (4, 8), GoalRule)
]
for_all_rules = pytest.mark.parametrize(
    "rules", ALL_RULES, ids=lambda rules: f"{rules.paths}-{rules.moves}-{rules.goals}"
)


def get_neighbors(rules, cell):
    steps = MOVES if rules.moves == 4 else [step for step in product((-1, 0, 1), repeat=2) if any(step)]
    return [(cell[0] + row_step, cell[1] + col_step) for row_step, col_step in steps]


def generate_problem(random, rules):
    """Return a solvable problem of at most 12 cells. Half of the mazes have no walls."""
    while True:
        row_count, col_count = random.choice(
            [(1, 4), (2, 3), (3, 2), *([(3, 3), (3, 4)] if rules.moves == 4 else [(2, 4)])]
        )
        wall_probability = random.choice([0, 0.25])
        maze = Maze([[int(random.random() < wall_probability) for _ in range(col_count)] for _ in range(row_count)])
        cells = [cell for cell in product(range(row_count), range(col_count)) if maze.is_open(cell)]
        if len(cells) < 3:
            continue
        start, *goals = random.sample(cells, 3 if rules.goals is GoalRule.SEVERAL else 2)
        problem = Problem.from_case(Case(maze, start, tuple(goals)), rules)
        if problem.solution:
            return problem


def list_simple_routes(problem):
    """Return every route without a repeated cell from the start to a goal, in breadth-first order."""
    routes = [(problem.start,)]
    for route in routes:
        neighbors = get_neighbors(problem.rules, route[-1])
        routes += [(*route, cell) for cell in neighbors if problem.maze.is_open(cell) and cell not in route]
    return [route for route in routes if route[-1] in problem.goals]


def list_correct_routes(problem):
    routes = list_simple_routes(problem)
    if problem.rules.paths is PathRule.VALID:
        return routes
    if problem.rules.paths is PathRule.SMALLEST and problem.rules.moves == 4:
        return routes[:1]
    return [route for route in routes if len(route) == len(routes[0])]


def is_correct_route(problem, route):
    if problem.rules.paths is not PathRule.VALID:
        return tuple(route) in list_correct_routes(problem)
    is_connected = all(target in get_neighbors(problem.rules, origin) for origin, target in pairwise(route))
    has_correct_ends = route[0] == problem.start and route[-1] in problem.goals
    return is_connected and has_correct_ends and all(map(problem.maze.is_open, route))


def is_correct_painting(problem, marks):
    """The start and the last cell of the route need no mark."""
    return any(set(route[1:-1]) <= marks <= set(route) for route in list_correct_routes(problem))


def format_painting(problem, marks, open_symbol="."):
    return "".join(
        "".join("*" if (row, col) in marks else {"0": open_symbol, "1": "#"}[cell] for col, cell in enumerate(line))
        + "\n"
        for row, line in enumerate(problem.maze.format_rows())
    )


def create_protocol(rules, output, extra_keys="", open_symbol="."):
    symbols = f"open: '{open_symbol}', wall: '#'" + (", path: '*'" if "painted" in output else "")
    return parse_protocol_text(f'{{extends: default, output: "{output}", symbols: {{{symbols}}}, {extra_keys}}}', rules)


def generate_route(random, problem):
    """Return a correct route. Under `paths: valid` it may repeat cells."""
    route = list(random.choice(list_correct_routes(problem)))
    if problem.rules.paths is PathRule.VALID and random.random() < 0.5:
        index = random.randrange(1, len(route))
        route[index:index] = [route[index], route[index - 1]]
    return route


def mutate_route(random, problem, route):
    index = random.randrange(len(route))
    cell = random.choice([route[index], *filter(problem.maze.contains, get_neighbors(problem.rules, route[index]))])
    return random.choice([[*route[:index], cell, *route[index:]], route[:index] + route[index + 1 :]])


def extract_last_route(problem, cells):
    """Among extra text, a line with the start after a line with a distant goal begins a later route."""
    for index in reversed(range(1, len(cells))):
        previous, is_start = cells[index - 1], cells[index] == problem.start
        if is_start and previous in problem.goals and previous not in get_neighbors(problem.rules, problem.start):
            return cells[index:]
    return cells


def format_route(output, route, cell_format, separator):
    cells = separator.join(cell_format.format(*cell) for cell in route)
    return output.replace("\\n", "\n").format(route=cells, distance=len(route) - 1, cells=len(route)) + "\n"


@for_all_rules
def test_painting_verdict_matches_oracle(rules):
    random = Random(1)
    protocol = create_protocol(rules, "{painted}")
    verdicts = set()
    for _ in range(10):
        problem = generate_problem(random, rules)
        cells = [cell for cell in product(range(3), range(4)) if problem.maze.is_open(cell)]
        routes = list_correct_routes(problem)
        correct = {frozenset(route[first:last]) for route in routes for first in (0, 1) for last in (-1, None)}
        for _ in range(40):
            marks = frozenset(random.sample(cells, random.randint(0, len(cells))))
            output = format_painting(problem, marks)
            assert (get_failure_reason(protocol, [problem], output) is None) == (marks in correct), (
                f"{problem}\n{output}"
            )
            verdicts.add(marks in correct)
    assert verdicts == {False, True}


@pytest.mark.parametrize("goals", GoalRule)
def test_painting_with_distance_matches_oracle(goals):
    random = Random(2)
    rules = Rules(paths=PathRule.VALID, goals=goals)
    protocol = create_protocol(rules, "{distance}\\n{painted}")
    for _ in range(60):
        problem = generate_problem(random, rules)
        routes = list_correct_routes(problem)
        marks = set(random.choice(routes)[: random.choice([-1, None])])
        expected = {len(route) - 1 for route in routes if set(route[1:-1]) <= marks <= set(route)}
        painting = format_painting(problem, marks)
        accepted = {
            distance for distance in range(13) if not get_failure_reason(protocol, [problem], f"{distance}\n{painting}")
        }
        assert accepted == expected, f"{problem}\n{painting}"


@for_all_rules
@pytest.mark.parametrize("open_symbol", [".", " "])
@pytest.mark.parametrize("extra_text", ["wrong", "ignore"])
def test_painting_batch_verdict_matches_oracle(rules, open_symbol, extra_text):
    random = Random(3)
    protocol = create_protocol(rules, "{painted}", f"batch: {{size: 3}}, extra_text: {extra_text}", open_symbol)
    for _ in range(12):
        problems = [generate_problem(random, rules) for _ in range(random.randint(1, 3))]
        all_marks = [set(random.choice(list_correct_routes(problem))) for problem in problems]
        if random.random() < 0.3:
            index = random.randrange(len(problems))
            all_marks[index] ^= {random.choice(list_simple_routes(problems[index]))[1]}
        paintings = [format_painting(*pair, open_symbol) for pair in zip(problems, all_marks, strict=True)]
        output = "".join(paintings)
        if extra_text == "ignore":
            output = "Solving...\n" + random.choice(["", "Next maze:\n"]).join(paintings) + "Done\n"
        expected = all(map(is_correct_painting, problems, all_marks, strict=True))
        assert (get_failure_reason(protocol, problems, output) is None) == expected, f"{problems}\n{output}"


@for_all_rules
@pytest.mark.parametrize("template", ["{route}", "{distance}\\n{route}", "{route}\\n{cells}"])
@pytest.mark.parametrize("extra_text", ["wrong", "ignore"])
def test_route_batch_verdict_matches_oracle(rules, template, extra_text):
    random = Random(4)
    batch_size = 1 if (template, extra_text) == ("{route}", "ignore") else 3  # such a batch is refused
    protocol = create_protocol(rules, template, f"batch: {{size: {batch_size}}}, extra_text: {extra_text}")
    for _ in range(12):
        problems = [generate_problem(random, rules) for _ in range(random.randint(1, batch_size))]
        routes = [generate_route(random, problem) for problem in problems]
        # In a batch, a spurious cell beside an answer's boundary can make two other correct routes.
        if len(problems) == 1 and random.random() < 0.7:
            routes[0] = mutate_route(random, problems[0], routes[0])
        style = random.choice([("({}, {})", " -> "), ("({},{})", "\n"), ("{} {}", "\n"), ("[{}, {}]", ", ")])
        output = "".join(format_route(template, route, *style) for route in routes)
        if extra_text == "ignore":
            output = f"Solving...\n{output}Done\n"
        if (template, extra_text, style[1]) == ("{route}", "ignore", "\n"):
            routes = [extract_last_route(problems[0], routes[0])]
        expected = all(map(is_correct_route, problems, routes, strict=True))
        assert (get_failure_reason(protocol, problems, output) is None) == expected, f"{problems}\n{output}"


@pytest.mark.parametrize("goals", GoalRule)
@pytest.mark.parametrize("template", ["{path}", "{distance}\\n{path}"])
def test_move_batch_with_one_move_per_line_is_accepted(goals, template):
    random = Random(5)
    rules = Rules(paths=PathRule.VALID, goals=goals)
    protocol = create_protocol(rules, template, "batch: {size: 3}, letters: {D: d, L: l, R: r, U: u}")
    for _ in range(30):
        problems = [generate_problem(random, rules) for _ in range(3)]
        output = ""
        for problem in problems:
            steps = pairwise(generate_route(random, problem))
            moves = [MOVES[target[0] - origin[0], target[1] - origin[1]].lower() for origin, target in steps]
            output += template.replace("\\n", "\n").format(distance=len(moves), path="\n".join(moves)) + "\n"
        assert get_failure_reason(protocol, problems, output) is None, f"{problems}\n{output}"


@pytest.mark.parametrize("moves", [4, 8])
def test_dense_painting_verdict_matches_oracle(moves):
    random = Random(6)
    rules = Rules(paths=PathRule.VALID, moves=moves)
    protocol = create_protocol(rules, "{painted}")
    size, mark_count = (5, 21) if moves == 4 else (4, 10)
    verdicts = set()
    for _ in range(150):
        start, goal, *others = random.sample(list(product(range(size), repeat=2)), mark_count)
        problem = Problem.from_case(Case(Maze([[0] * size] * size), start, (goal,)), rules)

        def has_walk(cell, remaining, goal=goal):
            neighbors = get_neighbors(rules, cell)
            if not remaining:
                return goal in neighbors
            return any(has_walk(target, remaining - {target}) for target in neighbors if target in remaining)

        expected = has_walk(start, frozenset(others))
        output = format_painting(problem, {start, goal, *others})
        assert (get_failure_reason(protocol, [problem], output) is None) == expected, f"{problem}\n{output}"
        verdicts.add(expected)
    assert verdicts == {False, True}
