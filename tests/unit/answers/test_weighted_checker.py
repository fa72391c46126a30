"""The checker and diagrams under costs, corner rules, move sets and waypoints."""

from io import BytesIO

import pytest
from msgspec.structs import replace
from PIL import Image

from grader.answers.checker import check_answer
from grader.answers.maze_view import build_answer_overlay, build_maze_view, build_uncropped_view
from grader.answers.problem import Problem
from grader.cases.maze_files import MazeFileCache
from grader.cases.model import UNREACHABLE, Answer
from grader.cases.reader import read_entries
from grader.mazes.move_sets import CornerRule
from grader.mazes.parsing.legend import DEFAULT_LEGEND
from grader.mazes.rules import PathRule, Rules
from grader.protocols.config.parser import load_preset
from grader.reports.diagrams.raster import render_png, render_text_diagram
from grader.reports.diagrams.svg import render_svg
from grader.reports.html.card import render_failure_card
from grader.results.failure_detail import create_check_detail
from grader.results.failure_titles import CASE_TITLES

OCTILE_RULES = load_preset("octile").rules


def build_problem(rows, rules):
    (entry,) = read_entries("case.yaml", f"maze: {rows}".encode(), DEFAULT_LEGEND, rules, MazeFileCache())
    return Problem.from_case(entry.read_case(), rules)


def make_route_answer(*cells):
    return Answer(route=cells)


CELL_COST_PROBLEM = build_problem(["S~G", "..."], Rules(costs=(("~", 5),)))
OCTILE_PROBLEM = build_problem(["S...", "#...", "....", "...G"], OCTILE_RULES)
ONE_WALL_PROBLEM = build_problem(["S#.", "#..", "..G"], replace(OCTILE_RULES, corner_cutting=CornerRule.ONE_WALL))
KNIGHT_PROBLEM = build_problem(["S##", "##G", "..."], Rules(moves="knight"))


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (CELL_COST_PROBLEM, Answer(distance=4, path="DRRU")),
        (
            replace(CELL_COST_PROBLEM, rules=replace(CELL_COST_PROBLEM.rules, paths=PathRule.VALID)),
            Answer(distance=6, path="RR"),
        ),
        (OCTILE_PROBLEM, Answer(distance=4.8284)),
        (OCTILE_PROBLEM, make_route_answer((0, 0), (0, 1), (2, 3), (3, 3))),
        (OCTILE_PROBLEM, make_route_answer((0, 0), (0, 1), (0, 1), (1, 1), (3, 3))),
        (KNIGHT_PROBLEM, make_route_answer((0, 0), (1, 2))),
    ],
)
def test_check_answer_accepts_correct_answer(problem, answer):
    assert check_answer(problem, answer) is None


@pytest.mark.parametrize(
    ("problem", "answer", "reason", "message"),
    [
        (
            CELL_COST_PROBLEM,
            Answer(path="RR"),
            "not-shortest",
            "the path costs 6, but the optimal cost is 4; move 1 (R) from [0, 0] is its first suboptimal move",
        ),
        (CELL_COST_PROBLEM, Answer(distance=5), "wrong-distance", "says a cost of 5, but the optimal cost is 4"),
        (CELL_COST_PROBLEM, Answer(distance=4.00001), "wrong-distance", "4.00001"),
        (CELL_COST_PROBLEM, Answer(distance=4, path="RR"), "length-mismatch", "its path has a cost of 6"),
        (CELL_COST_PROBLEM, UNREACHABLE, "false-unreachable", "a path to the goal costs 4"),
        (OCTILE_PROBLEM, Answer(distance=4.83), "wrong-distance", "the optimal cost is 4.82842712"),
        (OCTILE_PROBLEM, Answer(distance=float("nan")), "wrong-distance", "nan"),
        (
            OCTILE_PROBLEM,
            make_route_answer((0, 0), (3, 3)),
            "cuts-corner",
            "move 1 from [0, 0] cuts the corner of the wall at [1, 0]",
        ),
        (
            ONE_WALL_PROBLEM,
            make_route_answer((0, 0), (2, 2)),
            "false-reachable",
            "passes between the walls at [1, 0] and [0, 1]",
        ),
        (OCTILE_PROBLEM, make_route_answer((0, 0), (3, 0), (3, 3)), "hits-wall", "the wall at [1, 0]"),
        (OCTILE_PROBLEM, make_route_answer((0, 0), (0, 10**17)), "leaves-maze", "from [0, 3]"),
        (
            OCTILE_PROBLEM,
            make_route_answer((0, 0), (0, 2), (3, 3)),
            "malformed",
            "from [0, 2] to [3, 3], which is not on a straight",
        ),
        (
            replace(OCTILE_PROBLEM, rules=replace(OCTILE_RULES, waypoints=False)),
            make_route_answer((0, 0), (0, 1), (2, 3), (3, 3)),
            "malformed",
            "which is not adjacent",
        ),
        (KNIGHT_PROBLEM, make_route_answer((0, 0), (1, 1), (1, 2)), "malformed", "which is not a legal move"),
        (KNIGHT_PROBLEM, make_route_answer((0, 0), (-1, 2)), "leaves-maze", "move 1 leaves"),
    ],
)
def test_check_answer_reports_fault_that_can_be_drawn(problem, answer, reason, message):
    fault = check_answer(problem, answer)
    assert (fault.reason, message in fault.message) == (reason, True), fault.message
    view = build_maze_view(problem, build_answer_overlay(problem, answer, fault))
    assert ("X" in render_text_diagram(view)) == (fault.step is not None)


def test_check_answer_refuses_waypoints_that_expand_past_limit():
    problem = build_problem(["." * 5000], replace(OCTILE_RULES, moves=4, diagonal_cost=1))
    assert "over 10,000,000 moves" in check_answer(problem, make_route_answer(*[(0, 0), (0, 4999)] * 1100)).message


def test_failure_card_names_each_shade():
    card = render_failure_card(create_check_detail(CELL_COST_PROBLEM, None, None), CASE_TITLES)
    assert ("Cost 1<" in card, "Cost 5<" in card) == (True, True)


def test_diagrams_shade_cells_by_cost():
    view = build_uncropped_view(build_problem(["S~^G", "...."], Rules(costs=(("~", 5), ("^", 7.5)))))
    assert render_text_diagram(view) == "S.  :  ~ G.\n>. >. >. ^.\n. costs 1, : costs 5, ~ costs 7.5"
    assert 'd="M2 0h1v1h-1" shape-rendering="crispEdges" opacity="0.55"><title>cost 7.5' in render_svg(view)
    image = Image.open(BytesIO(render_png(view))).convert("L")
    assert 255 > image.getpixel((40, 0)) > image.getpixel((70, 0))
