from textwrap import dedent

import pytest
import yaml
from helpers.fuzzing import FUZZ_ROUNDS, assert_parser_handles_mutations, generate_mutations
from helpers.workspace import ROOT

from grader import GraderError, Maze
from grader.answers.checker import check_answer
from grader.answers.problem import Problem
from grader.cases import plain_queries
from grader.cases.maze_files import MazeFileCache
from grader.cases.model import Case
from grader.cases.plain_queries import SingleLineQuery
from grader.cases.reader import read_entries
from grader.cases.writer import format_case
from grader.mazes.parsing.legend import DEFAULT_LEGEND
from grader.mazes.rules import GoalRule, Rules

MAZE = Maze([[0, 0, 1, 0], [1, 0, 0, 1], [0, 0, 0, 0]])


def parse_entries(text, path="case.yaml", **rules):
    data = text if isinstance(text, bytes) else dedent(text).encode()
    return read_entries(str(path), data, DEFAULT_LEGEND, Rules(**rules), MazeFileCache())


def read_cases(text, path="case.yaml", **rules):
    return [entry.read_case() for entry in parse_entries(text, path, **rules)]


@pytest.mark.parametrize(
    "text",
    [
        "maze: |\n  0010\n  1001\n  0000\n",
        "maze: |\n  ..#.\n  #..#\n  ....",
        "maze: |\n\n  0010  \n  1001\t\n  0000\n\n\n",
        "maze: |\r\n  0010\r\n  1001\r\n  0000\r\n",
        "\ufeffmaze: |\n  0010\n  1001\n  0000\n",
        "maze: |\n  0 0 -1 0\n  -1 0 0 -1\n  0 0 0 0\n",
        "maze: |\n  0\t0\t1\t0\n  1\t0\t0\t1\n  0\t0\t0\t0\n",
        "maze: |\n  0\u00a00 1 0\n  1 0\u30000 1\n  0 0 0 0\n",
        "maze: |\n  0,0,1,0\n  1, 0, 0, 1\n  0,0,0,0,\n",
        "maze: |\n  { 0, 0,-1, 0},\n  {-1, 0, 0,-1},\n  { 0, 0, 0, 0}\n",
        "maze: |\n  {\n    {0,0,1,0},\n    {1,0,0,1},\n    {0,0,0,0}\n  };\n",
        "maze: |\n  [[0,0,1,0], [1,0,0,1], [0,0,0,0]]\n",
        "maze:\n  - 0010\n  - 1001\n  - 0000\n",
        "maze:\n- '..#.'  # the first row\n- \"#..#\"\n- ....\n",
        "maze: [0010, 1001, 0000]\n",
        "maze: |\n  0;0;1;0\n  1;0;0;1\n  0;0;0;0\n  ;;;\n",
        'maze: |\n  "..#.",\n  "#..#",\n  "...."\n',
        "maze:\n  - [0, 0, 1, 0]\n  - [1, 0, 0, -1]\n  - [0, 0, 0, 0]\n",
        "maze: |\n  ..#.\n  #..#\n  ....\n##########\n#\n# a note\nname: x\n",
        "legend: {open: 1, wall: 0}\nmaze: |\n  1101\n  0110\n  1111\n",
        "legend: {open: \u53e3, wall: \u5899}\nmaze: |\n  \u53e3\u53e3\u5899\u53e3\n  \u5899\u53e3\u53e3\u5899\n  \u53e3\u53e3\u53e3\u53e3\n",
        "---\nmaze: [0010, 1001, 0000]\n---\n",
        yaml.dump({"maze": "..#.\n#..#\n....\n"}),
        '{"maze": "0010\\n1001\\n0000"}',
        "maze: |\n  0010\n\n  1001\n\n  0000\n",
        "maze: |\n  0\t\t0\t1\t0\n  1\t\t0\t0\t1\n  0\t\t0\t0\t0\n",
        "maze: |\n  3 4\n  0010\n  1001\n  0000\n",
        "maze: |2\n    #\n  #  #\n      \n",
        "legend: {open: ' '}\nmaze: ['  #', '#  #', '    ']\n",
        "legend: {open: [' ', .]}\nmaze: [[., ' ', '#', .], ['#', ., ., '#'], [., ., ., ' ']]\n",
        "maze: [[0.0, 0.0, 1.0, 0.0], [1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 0.0]]\n",
    ],
)
def test_reader_returns_same_maze_for_all_supported_formats(text):
    (case,) = read_cases(text.encode())
    assert (case.maze, case.start, case.goal) == (MAZE, (0, 0), (2, 3))


ALIAS_EXPANSION_YAML = "name: &a0 xxxxxxxxxx\n" + "".join(
    f"k{n}: &a{n} [{f'*a{n - 1}, ' * 10}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "line", "expected_message"),
    [
        ("maze:\n  010\n  000\n", 2, "maze: |"),
        ("maze:\n  0 1 0\n  0 0 0\n", 2, "maze: |"),
        ("maze: >\n  0 1 0\n  0 0 0\n", 1, "maze: |"),
        ('maze: "0 1 0\n  0 0 0"\n', 1, "maze: |"),
        ("maze: 010 000\n", 1, "own line"),
        ("maze:\n  #..#\n  ....\n", 2, "comment"),
        ("maze:\n  ....\n  #..#\n", 3, "comment"),
        ("maze: |\n   ....\n  #..#\n  #...\n", 3, "comment"),
        ("maze: |\n  ....\n#..#\n", 3, "comment"),
        ("maze:\n  - ....\n  - #..#\n", 3, "comment"),
        ("maze:\n  - . . # .\n  - . . # .\n", 2, "comment"),
        ("maze: . . # .\n", 1, "comment"),
        ("maze: |\n   0 0\n  -1 0\n", 3, "|2"),
        ("maze: |\n    #B\n  A  #\n", 3, "|2"),
        ("maze: |\n  000\n  00\n", 3, "same length"),
        ("maze: |\n  000\n  0x0\n", 3, "unknown symbol 'x'"),
        ("maze: |\n  0,,0\n  0,,0\n", 2, "empty"),
        ("maze: |\n  S.G\n  ..A\n", 3, "second start"),
        ("maze: '00'\nmaze: '000'\n", 2, "twice"),
        ("maze: |\n  S.G\n  ..G\n", 3, "`several`"),
        ("maze: '000'\ngoal: [[0, 1], [0, 2]]\n", 2, "`goals: several`"),
        ("maze: |\n  A   B\n", 2, '{"open": " "}'),
        ("maze: [[S, ' ', G]]\n", 1, '{open: " "}'),
        ("legend: {wall: ' '}\nmaze: '0'\n", 1, "only stand for an open cell"),
        ("legend: {path: '*'}\nmaze: '0'\n", 1, "unknown key"),
        ("maze: '01'\nqueries:\n- {start: [0, 0], goal: [0, 0]}\n- {start: [0, 0], goal: [0, 1]}\n", 4, "on a wall"),
        ("maze: '00'\ngoal: [0, 2]\n", 2, "outside"),
        ("maze: '00'\nstart: [-1, 0]\n", 2, "outside"),
        ("maze: '00'\nstart: [0]\n", 2, "[row, column]"),
        ("maze: '01'\nexpected: {distance: 1}\n", 1, "on a wall"),
        ("maze: '00'\nexpeced: {distance: 1}\n", 2, "`expected`?"),
        ("maze: '00'\nexpected:\n  distanse: 1\n", 3, "`distance`?"),
        ("maze: '00'\nexpected: {distance: NO}\n", 2, "must be a number"),
        ("maze: '00'\nexpected: {path: RX}\n", 2, "'X'"),
        ("maze: '00'\nexpected: {distance: -1, path: R}\n", 2, "disagree"),
        ("name: x\nmaze_file: missing.txt\n", 2, "relative to this case"),
        ("maze_file: /dev/zero\n", 1, "regular file"),
        ("legend:\n  wall: #\nmaze: '..'\n", 2, "quotes"),
        ("maze: |\n\t00\n", 2, "tabs"),
        ("maze: |\n  [0 1; 0 0]\n", 2, "unknown symbol ';'"),
        ("```yaml\nmaze: '0'\n```\n", 1, "fence"),
        ("name:\u00a0x\nmaze: '0'\n", 2, "retype"),
        ("name: x\n", 1, "`maze`"),
        ("", 1, "empty"),
        ("maze: " + "[" * 100_000, 1, "nested"),
        ("a: &a [[[[[[[[[[[0]]]]]]]]]]]\nb: [[[[[[[[[[[*a]]]]]]]]]]]\n", 2, "nested"),
        ("maze: &a [*a]\n", 1, "alias"),
        (ALIAS_EXPANSION_YAML, 9, "256 MB"),
    ],
)
def test_reader_reports_file_line_and_cause_for_invalid_case(text, line, expected_message):
    with pytest.raises(GraderError) as raised:
        read_cases(text.encode())
    assert str(raised.value).startswith(f"case.yaml:{line}: ")
    assert expected_message in str(raised.value)


def test_reader_rejects_utf16_and_names_required_encoding():
    with pytest.raises(GraderError, match="UTF-8"):
        read_cases("maze: '00'".encode("utf-16"))


def test_reader_accepts_all_formats_of_expected():
    cases = read_cases("""
        maze: "00"
        queries:
          - {expected: &answer {distance: 1, path: r}}
          - {expected: {<<: *answer, distance: 01}}
          - {expected: {distance: "1", path: [R]}}
          - {expected: {distance: Unreachable}}
          - {expected: {distance: -1}}
          - {expected: {path: [[0, 0], [0, 1]]}}
    """)
    assert [
        (answer.unreachable, answer.distance, answer.path, answer.route) for answer in (case.expected for case in cases)
    ] == [
        *[(False, 1, "R", None)] * 3,
        *[(True, None, None, None)] * 2,
        (False, None, None, ((0, 0), (0, 1))),
    ]


@pytest.mark.parametrize(("rows", "cols"), [("S G", 2), ("S # G", 3), ("# #\\nS G", 2), ("S  -1   G", 3)])
def test_reader_treats_spaces_between_all_cells_as_separators(rows, cols):
    (case,) = read_cases(f'maze: "{rows}"')
    assert case.maze.cols == cols


@pytest.mark.parametrize(
    "text", ["maze: S.G.G", "maze: S....\ngoal: [[0, 2], [0, 4]]", "maze: S...G\ngoal:\n- (0, 2)\n- 0, 4\n- [0, 2]"]
)
def test_reader_accepts_multiple_goals_as_markers_or_list(text):
    (case,) = read_cases(text, goals=GoalRule.SEVERAL)
    assert case.goals == ((0, 2), (0, 4))


def test_reader_rejects_goal_list_with_goal_on_wall():
    with pytest.raises(GraderError, match=r"the goal \[0, 2\] is on a wall"):
        read_cases("maze: '001'\ngoal: [[0, 1], [0, 2]]", goals=GoalRule.SEVERAL)


def test_reader_accepts_wall_corners_under_border_rule():
    (case,) = read_cases("maze: ['101', '1S1', '111']", goals=GoalRule.BORDER)
    assert Problem.from_case(case, Rules(goals=GoalRule.BORDER)).solution == (1, "U")


@pytest.mark.parametrize("text", ["maze: '00'\ngoal: [0, 1]", "maze: '00'\nqueries:\n- {start: [0, 0], goal: [0, 1]}"])
def test_reader_rejects_explicit_goal_under_border_rule(text):
    with pytest.raises(GraderError, match="remove `goal`"):
        read_cases(text, goals=GoalRule.BORDER)


@pytest.mark.parametrize("start", [(1, 1), (0, 2)])
@pytest.mark.parametrize(
    "rules", [{}, {"moves": 8}, {"goals": GoalRule.SEVERAL}, {"goals": GoalRule.BORDER, "moves": 8}]
)
def test_format_case_round_trips_with_correct_expected_answer(rules, start):
    goals = ((2, 3), (0, 3)) if rules.get("goals") == GoalRule.SEVERAL else ((2, 3),)
    problem = Problem.from_case(Case(MAZE, start, goals), Rules(**rules))
    (case,) = read_cases(format_case(problem.to_case()), **rules)
    assert case == problem.to_case()
    assert check_answer(problem, case.expected) is None


def test_reader_reloads_modified_maze_file_with_new_cache(tmp_path):
    widths = []
    for row in ("00", "000"):
        (tmp_path / "maze.txt").write_text(row)
        widths += [case.maze.cols for case in read_cases("maze_file: maze.txt", tmp_path / "case.yaml")]
    assert widths == [2, 3]


def test_maze_file_cache_shares_maze_between_case_files(tmp_path):
    (tmp_path / "maze.txt").write_text("00")
    maze_cache = MazeFileCache()
    first, second = (
        read_entries(str(tmp_path / name), b"maze_file: maze.txt", DEFAULT_LEGEND, Rules(), maze_cache)[0].read_case()
        for name in "ab"
    )
    assert first.maze is second.maze


QUERIES = b"""maze: |
  000
  010
queries:
  - {start: [0, 0], goal: [1, 2], expected: {distance: 3}}
  - {name: "a-1", start: [0,2], goal: [0, 0], expected: {distance: 2, path: LL}}
  - {name: b, start: [1, 0], goal: [1, 0], expected: {distance: 0, path: ""}}
  - {start: [0, 0], goal: [1, 1], expected: {distance: unreachable}}
  - {start: [0, 0], goal: [0, 1]}
"""


def summarize_entries(data):
    def summarize_entry(entry):
        try:
            case, mapping = entry.read_case(), entry.get_mapping_node()
        except GraderError as error:
            return entry.id_suffix, str(error)
        spans = [(node.start, node.end, node.line) for node in (mapping, *mapping.values.values())]
        return entry.id_suffix, case, entry.find_expected_line(), spans

    try:
        return [summarize_entry(entry) for entry in parse_entries(data)]
    except GraderError as error:
        return str(error)


def test_reader_uses_fast_path_for_single_line_queries():
    assert [type(entry.node) for entry in parse_entries(QUERIES)] == [SingleLineQuery] * 5


def test_single_line_query_parser_matches_yaml_parser_on_mutated_files(monkeypatch):
    samples = [QUERIES, QUERIES.replace(b"\n", b"\r\n"), "name: \u8ff7\n".encode() + QUERIES.rstrip()]
    files = [*samples, *generate_mutations(samples)]
    fast_path_summaries = [summarize_entries(data) for data in files]
    monkeypatch.setattr(plain_queries, "parse_single_line_queries", lambda source: None)
    assert fast_path_summaries == [summarize_entries(data) for data in files]


@pytest.mark.parametrize("rules", [{}, {"goals": GoalRule.SEVERAL, "moves": 8}, {"goals": GoalRule.BORDER}])
def test_reader_raises_only_grader_error_for_mutated_files(rules):
    def check_cases(data):
        for case in read_cases(data, **rules):
            if case.expected:
                check_answer(Problem.from_case(case, Rules(**rules)), case.expected)

    samples = [path.read_bytes() for path in sorted(ROOT.glob("cases/*/*.yaml"))]
    assert_parser_handles_mutations(
        check_cases, [*samples, b"maze: S.G\ngoal: [[0, 1], [0, 2]]\nexpected: {path: R}\n"], 2 * FUZZ_ROUNDS
    )
