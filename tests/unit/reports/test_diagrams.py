"""Tests of failure details and of their rendering as text, SVG and PNG."""

from io import BytesIO
from xml.etree import ElementTree

import msgspec
import pytest
from PIL import Image

from grader import Maze
from grader.answers.checker import Fault, check_answer
from grader.answers.maze_view import build_answer_overlay, build_maze_view, build_uncropped_view
from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.cases.model import Answer, Case
from grader.mazes.rules import GoalRule, Rules
from grader.reports.diagrams.raster import render_png, render_text_diagram
from grader.reports.diagrams.svg import render_svg
from grader.results.failure_detail import HighlightedText, create_check_detail

RING_MAZE = ["000", "010", "000"]


def create_problem(lines, start=(0, 0), goals=None, **rules):
    maze = Maze.parse("\n".join(lines))
    goals = ((maze.rows - 1, maze.cols - 1),) if goals is None else goals
    return Problem.from_case(Case(maze, start, goals), Rules(**rules))


def create_detail(problem, **answer):
    return create_check_detail(problem, Answer(**answer), check_answer(problem, Answer(**answer)))


def find_svg_elements(maze_view, css_class):
    return ElementTree.fromstring(render_svg(maze_view)).findall(f".//*[@class='{css_class}']")


def test_text_diagram_draws_diagonal_moves_as_slashes():
    maze_view = build_uncropped_view(create_problem(["0111", "1011", "1101", "1110"], moves=8))
    assert render_text_diagram(maze_view) == "S # # #\n# \\ # #\n# # \\ #\n# # # G"


def test_svg_draws_diagonal_moves_as_diagonal_segments():
    maze_view = build_uncropped_view(
        create_problem(["110", "101", "011", "011"], start=(0, 2), goals=((3, 0),), moves=8)
    )
    assert [shape.get("d") for shape in find_svg_elements(maze_view, "expected")] == ["M2.5 0.5l-2 2v1"]


def test_png_draws_diagonal_path_and_all_goals():
    maze = Maze.parse("0110\n1011\n1101")
    problem = Problem.from_case(Case(maze, (0, 0), ((2, 2), (0, 3))), Rules(moves=8, goals=GoalRule.SEVERAL))
    cells = Image.open(BytesIO(render_png(build_uncropped_view(problem)))).resize((4, 3), Image.Resampling.NEAREST)
    assert list(cells.tobytes()) == [3, 1, 1, 3, 1, 2, 1, 1, 1, 1, 3, 1]


def create_border_problem(lines, start):
    return Problem.from_case(Case(Maze.parse("\n".join(lines)), start, ()), Rules(goals=GoalRule.BORDER))


def test_text_diagram_marks_each_open_border_cell_as_goal():
    assert (
        render_text_diagram(build_uncropped_view(create_border_problem(["101", "100", "111"], (1, 1))))
        == "# G #\n# S G\n# # #"
    )


def test_diagrams_mark_only_start_when_border_has_no_exit():
    maze_view = build_maze_view(create_border_problem(["111", "101", "111"], (1, 1)), None)
    assert render_text_diagram(maze_view) == "# # #\n# S #\n# # #"
    assert len(find_svg_elements(maze_view, "endpoint-marker")) == 1


def test_detail_of_large_maze_omits_border_goals_outside_window():
    detail = create_detail(create_border_problem(["0" * 900] * 900, (450, 450)), distance=1)
    assert len(msgspec.json.encode(detail)) < 6000


def test_diagrams_draw_painted_cells_and_fault_cell():
    problem = create_problem(RING_MAZE)
    fault = Fault(Reason.NOT_A_WALK, "a gap", cell=(2, 1))
    maze_view = build_maze_view(
        problem, build_answer_overlay(problem, None, fault, marks=bytes([0, 1, 0, 1, 0, 0, 1, 0, 0]))
    )
    assert render_text_diagram(maze_view) == "S * .\n* # .\n* X G"
    assert [shape.get("d") for shape in find_svg_elements(maze_view, "painted")] == ["M1.5 0.5h0M0.5 1.5h0M0.5 2.5h0"]


def test_text_diagram_marks_last_valid_cell_of_out_of_bounds_move():
    assert render_text_diagram(create_detail(create_problem(RING_MAZE), path="DDD").maze_view) == "S . .\nv # .\nX . G"


def test_detail_highlights_non_adjacent_route_cell():
    detail = create_detail(create_problem(RING_MAZE), route=((0, 0), (1, 0), (2, 2)))
    assert detail.maze_view.actual.fault_cell == (2, 2)
    assert detail.wrong_move.actual == HighlightedText("[1, 0] ", "[2, 2]", "")


def test_detail_highlights_end_of_incomplete_path():
    move = create_detail(create_problem(RING_MAZE), path="DDR").wrong_move
    assert (move.number, move.actual, move.expected) == (
        4,
        HighlightedText("DDR", "(end)", ""),
        HighlightedText("DDR", "R", ""),
    )


def test_wrong_move_omits_expected_path_when_prefixes_differ():
    assert create_detail(create_problem(RING_MAZE), path="RD").wrong_move.expected is None


def test_caption_and_axis_labels_use_protocol_index_base():
    maze_view = build_maze_view(create_problem(["0" * 20] * 9), None, Notation(base=1))
    assert render_text_diagram(maze_view, 7, 15).splitlines()[-1] == "rows 1-7, columns 1-15"
    (axis_labels,) = find_svg_elements(maze_view, "axis-labels")
    assert [int(text.text) for text in axis_labels] == [*range(1, 21), *range(1, 10)]


def test_maze_view_keeps_full_path_of_largest_uncropped_maze():
    connector_rows = ["1" * 63 + "0", "0" + "1" * 63]
    lines = [connector_rows[row // 2 % 2] if row % 2 else "0" * 64 for row in range(63)]
    problem = create_problem(lines)
    assert build_maze_view(problem, None).expected.moves == problem.solution.path
    assert problem.solution.distance > 2000


def test_text_diagram_notes_move_range_of_truncated_path():
    detail = create_detail(create_problem(["0" * 5000]), path="R" * 3000 + "D")
    assert render_text_diagram(detail.maze_view).splitlines()[-1] == "only moves 1,802 to 3,001 of 3,001 are drawn"


@pytest.mark.parametrize("lines", [["0" * 9000], ["0"] * 9000], ids=["row", "column"])
def test_maze_view_has_overview_for_single_row_or_column(lines):
    assert build_maze_view(create_problem(lines), None).overview_png
