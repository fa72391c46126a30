"""Costs and move sets in suite files and case files."""

import pytest

import grader
from grader.cases.writer import format_case
from grader.suites.discovery import resolve_suite


def load_case(directory, suite_text, case_text):
    (directory / "suite.yaml").write_text(suite_text)
    (directory / "case.yaml").write_text(case_text)
    (case,) = grader.load_cases(directory)
    return case


@pytest.mark.parametrize(
    ("suite_text", "maze", "expected_costs"),
    [
        ('costs: {".": 2, "~": 5}', "|\n  S~#\n  0.G", [[1, 5, 0], [1, 2, 1]]),
        ("costs: {T: 300, 1: 0.5}", "|\n  T 1 #\n  . . .", [[300, 0.5, 0], [1, 1, 1]]),
        ("costs: {🌲: 3, 🌊: 8, mud: 4}", "|\n  .,🌲,mud\n  🌊,#,.", [[1, 3, 4], [8, 0, 1]]),
        ('costs: {" ": 2, "~": 5}', "[' ~#', '~  ']", [[2, 5, 0], [5, 2, 2]]),
        ("costs: numbers", "|\n  109\n  #12", [[1, 0, 9], [0, 1, 2]]),
        ("costs: numbers", "|\n  S  10 -1\n  0 300  G", [[1, 10, 0], [0, 300, 1]]),
        ("costs: numbers", "|\n  2 3\n  4 5 6\n  7 8 9", [[4, 5, 6], [7, 8, 9]]),
        ("costs: numbers", "|\n  1.0e+01,2.0\n  -1.0,4.0", [[10, 2], [0, 4]]),
        ("costs: numbers", "|\n  [2 2]\n  4 5\n  7 8", [[2, 2], [4, 5], [7, 8]]),
        ("costs: numbers", "|\n  [1]\n  5", [[1], [5]]),
        ("costs: numbers", "|\n  3 2\n  4 5\n  7 8", [[3, 2], [4, 5], [7, 8]]),
        ("costs: numbers", '|\n  "12","34"\n  "56","78"', [[12, 34], [56, 78]]),
        ("costs: numbers", '|\n  [["12", "34"]]', [[12, 34]]),
        ('costs: {" ": 2, "##": 5}\nlegend: {wall: X}', "[' XX', '##  ']", [[2, 0, 0], [5, 2, 2]]),
        ("costs: numbers", "[[12], [34]]", [[12], [34]]),
        ("costs: numbers\nlegend: {wall: 0}", "[[1, 0], [2, 3]]", [[1, 0], [2, 3]]),
    ],
)
def test_cell_costs_are_read_and_survive_writing(tmp_path, suite_text, maze, expected_costs):
    case = load_case(tmp_path, suite_text, f"maze: {maze}\n")
    assert case.costs == expected_costs
    reloaded = load_case(tmp_path, suite_text, format_case(case.problem.to_case(), costs=case.problem.rules.costs))
    assert (reloaded.costs, reloaded.grid) == (expected_costs, case.grid)


@pytest.mark.parametrize(
    ("suite_text", "line", "message"),
    [
        ("costs:\n  a: 1\n  b: -2", 3, "got -2"),
        ("costs:\n  a: high", 2, "got 'high'"),
        ("costs: {a: 10000000000000}", 1, "from 0 to 1,000,000,000,000"),
        ('costs: {" ": 2, "~": 3, "~~": 5}', 1, "'~~' may be one cell or 2"),
        ("paths: any\ncost_cell: source", 2, "set `costs`"),
        ("costs: numbers\ncost_cell: source\ncount_start_cost: true", 2, "count the start twice"),
        ("costs: [1, 2]", 1, "`numbers`"),
        ('legend: {wall: "#"}\ncosts: {"#": 2}', 2, "the legend makes it a wall"),
        ("moves:\n  - [0, 1]\n  - [0, 0]", 3, "does not move"),
        ("moves:\n  - [0, 1]\n  - [0, 1, 2]", 3, "twice"),
        ("moves: [[0, 1, -1]]", 1, "got -1"),
        ("moves: [[0, 128]]", 1, "from -127 to 127"),
        ("moves: [0, 1]", 1, "[row_offset, col_offset]"),
        ("moves: []", 1, "[row_offset, col_offset]"),
        ("moves: 8\ndiagonal_cost: root2", 2, "or sqrt2"),
        ("costs: {a: 0.0000001}", 1, "too small for 6 decimal places"),
        ("costs: {a: nan}", 1, "got nan"),
        ("paths: any\ndiagonal_cost: 2", 2, "set `moves` to 8"),
        ("moves: knight\ncorner_cutting: never", 2, "set `moves` to 8"),
    ],
)
def test_invalid_rule_is_reported_with_its_line(tmp_path, suite_text, line, message):
    with pytest.raises(grader.GraderError) as raised:
        load_case(tmp_path, suite_text, "maze: '00'")
    assert f"suite.yaml:{line}: " in str(raised.value)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("maze", "line", "message"),
    [
        ("|\n  1 2\n  3 -2", 4, "got '-2'"),
        ("|\n  1 x\n  3 4", 3, "got 'x'"),
        ("|\n  1 2\n  3 1.5", 4, "got '1.5'"),
        ("|\n  1,2\n  3,,4", 4, "empty"),
        ("|\n  1 2 3\n  4 5", 4, "same length"),
        ("\n  - 1 2\n  # 5\n  - 3 4", 4, "comment"),
        ("[[1, 900000000, 900000000]]", 1, "exceeds the limit of 1,000,000,000"),
    ],
)
def test_invalid_cell_cost_is_reported_with_its_line(tmp_path, maze, line, message):
    with pytest.raises(grader.GraderError) as raised:
        load_case(tmp_path, "protocol: octile\ncosts: numbers", f"name: x\nmaze: {maze}\n")
    assert f"case.yaml:{line}: " in str(raised.value)
    assert message in str(raised.value)


@pytest.mark.parametrize("text", ["5;6;7\r\n8;9;1\r\n", ",0,1,2\n0,5,6,7\n1,8,9,1\n", "2\t3\n5\t6\t7\n8\t9\t1"])
def test_maze_file_of_numbers_is_read_without_header_or_labels(tmp_path, text):
    (tmp_path / "maze.csv").write_bytes(text.encode())
    assert load_case(tmp_path, "costs: numbers", "maze_file: maze.csv").costs == [[5, 6, 7], [8, 9, 1]]


def test_rows_of_digits_that_end_in_semicolons_have_one_cell_per_digit(tmp_path):
    assert load_case(tmp_path, "costs: numbers", "maze: |\n  567;\n  891;\n").costs == [[5, 6, 7], [8, 9, 1]]


@pytest.mark.parametrize("text", ['[\n  "567",\n  "891"\n]\n', "['567',\n '891',\n]", '"567",\n"891",\n'])
def test_quoted_rows_of_digits_with_trailing_commas_have_one_cell_per_digit(tmp_path, text):
    (tmp_path / "maze.txt").write_text(text)
    assert load_case(tmp_path, "costs: numbers", "maze_file: maze.txt").costs == [[5, 6, 7], [8, 9, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5,6,\n8,9,\n", "the last cell of this row is empty"),
        ("0,1,2\n5,6,7\n", "may be labels or costs"),
        ('["123", "456"]\n', "'123' may be a row or a single cell"),
        ('["1 2", "3 4"]\n', "'1 2' may be a row or a single cell"),
        ('["12", "34",\n "56", "78"]\n', "'12' may be a row or a single cell"),
        ('[["123"],\n ["456"]]\n', "'123' may be a row or a single cell"),
        ("2 2\n4 5\n7 8\n", r"size of the maze or its first row; .* as \[2 2\]"),
        ("2,3\n4,5\n7,8\n1,1\n", "size of the maze or its first row"),
        ("1,5;2,5\n3,5;4,5\n", "got '5;2'"),
    ],
)
def test_ambiguous_maze_file_of_numbers_is_rejected(tmp_path, text, message):
    (tmp_path / "maze.csv").write_text(text)
    with pytest.raises(grader.GraderError, match=message):
        load_case(tmp_path, "costs: numbers", "maze_file: maze.csv")


@pytest.mark.parametrize("maze", ['\n  - "  "\n  - ".mud."', '|\n  "  ",\n  ".mud."'])
def test_quoted_row_of_too_few_spaces_is_rejected(tmp_path, maze):
    with pytest.raises(grader.GraderError, match=r"case.yaml:2: this row has only spaces, but fewer than the 3 cells"):
        load_case(tmp_path, 'costs: {" ": 2, mud: 5}', f"maze: {maze}\n")


AMBIGUOUS_MAZES = [
    ("costs: numbers", "2 2\n4 5\n7 8\n", [[2, 2], [4, 5], [7, 8]], 15),
    ("costs: numbers", '["123", "456"]\n', [[123, 456]], 456),
    ('costs: {" ": 2, mud: 5}', '"  "\n".mud."\n', [[1, 5, 1]], 6),
]


@pytest.mark.parametrize(("suite_text", "text", "expected_costs", "distance"), AMBIGUOUS_MAZES)
def test_ambiguous_maze_is_accepted_when_expected_is_correct(tmp_path, suite_text, text, expected_costs, distance):
    (tmp_path / "maze.txt").write_text(text)
    case = load_case(tmp_path, suite_text, f"maze_file: maze.txt\nexpected: {{distance: {distance}}}")
    assert case.costs == expected_costs


@pytest.mark.parametrize("fields", ["", "expected: {distance: 13}", "goal: [1, 2]\nexpected: {distance: 13}"])
def test_ambiguous_maze_is_rejected_unless_expected_is_correct(tmp_path, fields):
    with pytest.raises(grader.GraderError, match=r"case.yaml:2: '2 2' may be the size"):
        load_case(tmp_path, "costs: numbers", f"maze: |\n  2 2\n  4 5\n  7 8\n{fields}")


def test_symbol_without_cost_is_reported_with_its_line(tmp_path):
    with pytest.raises(grader.GraderError, match=r"case.yaml:3: unknown symbol '\^'.* add each to `costs`"):
        load_case(tmp_path, "costs: {'~': 5}", "maze: |\n  S~.\n  ^.G")


@pytest.mark.parametrize(
    ("cost", "expected_distance"), [(1.41421356, 2**0.5), (1.414214, 1.414214), (1 / 3, 0.333333), (1e-06, 0.000001)]
)
def test_suite_file_and_solve_round_a_cost_alike(tmp_path, cost, expected_distance):
    case = load_case(tmp_path, f"moves: 8\ndiagonal_cost: {cost}", "maze: ['00', '00']")
    distance = grader.solve(grader.Maze("00\n00"), moves=8, diagonal_cost=cost).distance
    assert distance == case.problem.solution.distance == pytest.approx(expected_distance, rel=1e-12)


def test_subdirectory_resets_inherited_costs(tmp_path):
    (tmp_path / "plain").mkdir()
    (tmp_path / "suite.yaml").write_text("costs: numbers\ncount_start_cost: true")
    (tmp_path / "plain/suite.yaml").write_text("costs: {}\ncount_start_cost: false")
    assert resolve_suite(str(tmp_path)).rules.paths == "any"
    assert resolve_suite(str(tmp_path / "plain")).rules == resolve_suite("default").rules
