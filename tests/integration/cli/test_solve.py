import json
import re
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers.workspace import OPEN_CASE
from PIL import Image

import grader


def test_solve_with_distances_and_draw_prints_map_and_diagram(workspace):
    output = workspace.run("solve", "-", "--distances", "--draw", stdin="S#G\n...", status=0).stdout
    assert output == "distance: 4\npath: DRRU\n0 -1 4\n1 2 3\nS # G\n> > ^\n"


def test_solve_reads_case_file_and_applies_order_option(workspace):
    assert (
        workspace.run("solve", workspace.write("a.yaml", OPEN_CASE), "--order", "RDLU").stdout
        == "distance: 3\npath: RRD\n"
    )


@pytest.mark.parametrize(
    ("maze", "options", "expected_output"),
    [
        ("010", "", "distance: unreachable\n"),
        ("10", "", "distance: unreachable\nthe start [0, 0] is a wall\n"),
        ("01\n10", "--moves 8 --distances", "distance: 1\npath: [[0, 0], [1, 1]]\n0 -1\n-1 1\n"),
        ("G..S.G", "--goals several", "distance: 2\npath: RR\n"),
        ("...S..", "--goal 0,0 --goal 0,5", "distance: 2\npath: RR\n"),
        ("#.#\n#S#\n###", "--goals border", "distance: 1\npath: U\n"),
        ("#S#\n#.#\n###", "--goals border", "distance: unreachable\n"),
        ("maze: S..\ngoal: [0, 2]", "--goals border", "distance: 1\npath: R\n"),
        ("+-+\np g", "--legend 'wall=+-|' --legend start=p --legend goal=g", "distance: 2\npath: RR\n"),
        ("7 -1\n7 7", "--legend open=7 --legend wall=-1", "distance: 2\npath: DR\n"),
        ("..[]\n....", "--legend open=.., --legend wall=[],", "distance: 2\npath: DR\n"),
        ("ab", "--legend open=a --legend open=b", "distance: 1\npath: R\n"),
    ],
)
def test_solve_applies_rule_and_legend_options(workspace, maze, options, expected_output):
    assert workspace.run("solve", "-", *shlex.split(options), stdin=maze, status=0).stdout == expected_output


def test_solve_applies_rules_of_enclosing_suite(workspace):
    workspace.write("cases/suite.yaml", "moves: 8\ngoals: several")
    output = workspace.run("solve", workspace.write("cases/maze.txt", "S#G\n#G."), status=0).stdout
    assert output == "distance: 1\npath: [[0, 0], [1, 1]]\n"


@pytest.mark.parametrize(
    ("maze", "options", "expected_message"),
    [
        ("00\n0", "", "stdin:2: row 1"),
        ("00", "--legend floor=.", "ROLE=SYMBOLS"),
        ("00", "--legend wall=x --legend open=x", "two meanings"),
        ("00", "--goal 0,1 --goals border", "mutually exclusive"),
        ("00", "--goal 0,9", "outside"),
    ],
)
def test_solve_reports_cause_of_invalid_input(workspace, maze, options, expected_message):
    assert expected_message in workspace.run("solve", "-", *options.split(), stdin=maze, status=2).stderr


@pytest.mark.parametrize(
    ("maze", "distances"),
    [
        ("%%%%\n%P.%\n%%%%", [1]),
        ("**X\nX**\nX**", [4]),
        ("+--+\n|p |\n| g|\n+--+", [2]),
        ("#####\n#A. #\n#  B#\n#####", [3]),
        ("A   B", [4, 1]),
    ],
)
def test_solve_succeeds_with_each_legend_suggested_in_error(workspace, maze, distances):
    message = workspace.run("solve", "-", stdin=maze, status=2).stderr
    suggestions = re.findall(r"for `solve`: (.*?)\)", message)
    outputs = [
        workspace.run("solve", "-", *shlex.split(suggestion), stdin=maze, status=0).stdout for suggestion in suggestions
    ]
    assert [int(output.split()[1]) for output in outputs] == distances


def test_solve_with_svg_path_draws_expected_path(workspace):
    workspace.run("solve", workspace.write("maze.txt", "000\n000"), "--draw", "maze.svg", status=0)
    assert ElementTree.parse(workspace.path / "maze.svg").find("*[@class='expected']").get("d") == "M0.5 0.5v1h2"


def test_solve_with_png_path_draws_expected_pixels(workspace):
    workspace.run("solve", workspace.write("maze.txt", "000\n000"), "--draw", "maze.png", status=0)
    assert Image.open(workspace.path / "maze.png").resize((3, 2)).tobytes() == bytes([3, 0, 0, 2, 2, 3])


@pytest.mark.parametrize("input_path", ["maze.png", "case.yaml"])
def test_solve_rejects_draw_path_that_is_input_maze(workspace, input_path):
    Image.new("1", (2, 2), "white").save(workspace.path / "maze.png")
    workspace.write("case.yaml", "maze_file: maze.png")
    assert "overwrite an input file" in workspace.run("solve", input_path, "--draw", "./maze.png", status=2).stderr
    assert Image.open(workspace.path / "maze.png").size == (2, 2)


SCRIPT_WITHOUT_UNIX_APIS = """
import os, sys
for name in ("fork", "O_NONBLOCK", "O_NOFOLLOW", "chown", "getuid", "geteuid"):
    delattr(os, name)
sys.modules.update(dict.fromkeys(["resource", "fcntl", "pwd", "grp", "termios"]))
from grader.cli.main import main
sys.exit(main())
"""


@pytest.mark.parametrize(("command", "expected_message"), [("solve", "distance: 1"), ("update", "1 case updated")])
def test_solve_and_update_run_without_unix_only_apis(workspace, command, expected_message):
    workspace.write("maze.txt", "00")
    argv = [sys.executable, "-c", SCRIPT_WITHOUT_UNIX_APIS, command, workspace.write("a.yaml", "maze_file: maze.txt")]
    process_result = subprocess.run(argv, capture_output=True, text=True)
    assert expected_message in process_result.stdout, process_result.stderr


@pytest.mark.parametrize(
    ("name", "legend", "distance"),
    [
        ("cs50-maze1.txt", {}, 10),
        ("pacman-medium.lay", {"wall": "%", "start": "P", "goal": "."}, 68),
        ("pacman-medium.lay", {"open": " ", "wall": "%", "start": "P", "goal": "."}, 68),
        ("line-art.txt", {"wall": "+-|", "start": "p", "goal": "g"}, 74),
        ("one-size.txt", {}, 26),
        ("cs106b-21x23.maze", {"open": "-", "wall": "@"}, 54),
        ("dante.txt", {"open": "*", "wall": "X"}, 24),
        ("normal.png", {}, 308),
    ],
)
def test_published_maze_has_same_distance_in_solve_check_and_api(
    workspace, reference_directory, name, legend, distance
):
    path = reference_directory / "maze-files" / name
    symbols_by_role = {role: list(symbols) for role, symbols in legend.items()}
    options = [f"--legend={role}={symbols}" for role, symbols in legend.items()]
    assert workspace.run("solve", path, *options, status=0).stdout.startswith(f"distance: {distance}\n")
    case = {"maze_file": str(path), "legend": symbols_by_role, "expected": {"distance": distance}}
    workspace.run("check", workspace.write("a.yaml", json.dumps(case)), status=0)
    content = path.read_bytes() if name.endswith(".png") else path.read_text()
    assert grader.solve(grader.Maze.parse(content, symbols_by_role)).distance == distance
