"""Tests against published mazes and answers in the directory GRADER_REFERENCE_DATA."""

import pytest
from helpers.workspace import RECIPES_DIRECTORY

import grader
from grader.answers.problem import Problem
from grader.grading.testcases.maze import grade_output
from grader.protocols.input_parser import parse_input
from grader.suites.discovery import resolve_suite


def test_solve_matches_published_lanqiao_answer(reference_directory):
    data_directory = reference_directory / "lanqiao-2019"
    solution = grader.solve(grader.Maze.parse((data_directory / "maze.txt").read_text()))
    assert solution == (186, (data_directory / "maze.answer.txt").read_text().strip())


def test_judge_rejects_published_wrong_lanqiao_answers_without_hint(workspace, reference_directory):
    data_directory = reference_directory / "lanqiao-2019"
    workspace.write("cases/suite.yaml", "protocol: lanqiao-2019")
    workspace.write("cases/maze.yaml", f"maze_file: {data_directory}/maze.txt")
    rows = [f"{file.stem},{file.read_text().strip()}\n" for file in data_directory.glob("wrong-*.txt")]
    workspace.write("answers.csv", "contestant,answer\n" + "".join(rows))
    workspace.run("judge", "--answers", "answers.csv", status=1)
    assert [result["reason"] for result in workspace.read_report()["results"]] == ["not-smallest"] * 3
    assert not any(score["hints"] for score in workspace.read_scores().values())  # one case is too few for a hint


@pytest.mark.parametrize(("number", "order"), [(1, "RDUL"), (2, "UDLR"), (3, "RDLU")])
def test_published_wrong_lanqiao_answer_matches_its_move_order(reference_directory, number, order):
    protocol = resolve_suite("lanqiao-2019").protocol
    (case,) = parse_input(protocol, (reference_directory / "lanqiao-2019/maze.txt").read_text())
    output = (reference_directory / f"lanqiao-2019/wrong-{number}.txt").read_bytes()
    assert f"order-{order}" in grade_output(protocol, [Problem.from_case(case, protocol.rules)], output).matching_bugs


def test_check_passes_all_published_lengths_of_moving_ai_maze(workspace, reference_directory):
    assert (
        "published lengths"
        in workspace.run("import", reference_directory / "movingai/maze512-1-0.map.scen", "cases", status=0).stdout
    )
    workspace.run("check", status=0)
    assert workspace.read_report()["summary"]["passed"] == 11_960
    assert len(list(workspace.path.glob("cases/*.map"))) == 1 and "@" not in workspace.read("cases/maze512-1-0.yaml")


def test_check_passes_published_lengths_of_moving_ai_map_under_octile(workspace, reference_directory):
    workspace.run(
        "import", reference_directory / "movingai/den312d.map.scen", "cases", "--protocol", "octile", status=0
    )
    assert "{distance: 3.41421}" in workspace.read("cases/den312d.yaml")
    workspace.run("check", status=0)


@pytest.mark.parametrize("name", ["acwing", "atcoder", "baekjoon", "lanqiao", "poj"])
def test_preset_round_trips_published_samples(workspace, reference_directory, name):
    samples = reference_directory / "judge-samples" / name
    workspace.run("import", samples, "cases", "--protocol", name, status=0)
    workspace.run("check", status=0)
    workspace.run("export", "cases", "exported", status=0)
    for sample in samples.iterdir():
        assert workspace.read(f"exported/{sample.name}").split() == sample.read_text().split()


@pytest.mark.parametrize(
    ("recipe", "file", "distance"), [("epitech-dante", "dante.txt", 24), ("harvard-cs50-ai", "cs50-maze1.txt", 10)]
)
def test_recipe_parses_published_course_maze(reference_directory, recipe, file, distance):
    suite = resolve_suite(str(RECIPES_DIRECTORY / recipe))
    (case,) = parse_input(suite.protocol, (reference_directory / "maze-files" / file).read_text())
    assert Problem.from_case(case, suite.rules).solution.distance == distance
