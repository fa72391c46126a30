"""`grader init`, and the commands that suggest it."""

import pytest
from helpers.problem_files import write_pair

PATH_TESTS = {"1": ("3 4\nS...\n.#..\n...E\n", "5 RRRDD\n"), "2": ("1 3\nS#E\n", "none\n")}
OTHER_PATH_PROGRAM = 'print("5 DDRRR" if input() == "3 4" else "none")'


def write_tests(workspace, tests, directory="tests"):
    for name, (input_text, answer) in tests.items():
        write_pair(workspace, f"{directory}/{name}", input_text, answer)


def test_judge_suggests_init_and_then_accepts_other_shortest_path(workspace):
    write_tests(workspace, PATH_TESTS)
    workspace.write("submissions/ana.py", OTHER_PATH_PROGRAM)
    assert "`grader init tests`" in workspace.run("judge", "submissions", "--cases", "tests").stdout
    assert workspace.read_verdicts() == {"1": "WA", "2": "AC"}
    workspace.run("init", "tests", status=0)
    assert "grader init" not in workspace.run("judge", "submissions", "--cases", "tests", status=0).stdout
    assert workspace.read_verdicts() == {"1": "AC", "2": "AC"}


def test_init_without_fit_exits_1_and_shows_judge_command(workspace):
    write_tests(workspace, {"1": ("1 2\n", "3\n")}, "my tests")
    assert "--cases 'my tests'" in workspace.run("init", "my tests", status=1).stdout
    assert not (workspace.path / "my tests" / "suite.yaml").exists()


def test_judge_does_not_suggest_init_for_inputs_without_maze(workspace):
    write_tests(workspace, {"1": ("3\n1 2 3\n", "6\n")})
    workspace.write("submissions/ana.py", "print(6)")
    assert "grader init" not in workspace.run("judge", "submissions", "--cases", "tests", status=0).stdout


def test_import_suggests_init_and_then_uses_its_suite_file(workspace):
    write_tests(workspace, PATH_TESTS)
    assert "grader init" in workspace.run("import", "tests", "cases", status=2).stderr
    workspace.run("init", "tests", status=0)
    assert "0 disagree" in workspace.run("import", "tests", "cases", status=0).stdout


def test_init_reads_only_sample_and_secret_data_of_package(workspace):
    write_tests(workspace, PATH_TESTS, "package/data/secret")
    workspace.write("package/problem.yaml", "name: Maze\n")
    workspace.write("package/data/invalid_input/empty.in", "0 0\n")
    assert "2 answer files" in workspace.run("init", "package", status=0).stdout


@pytest.mark.parametrize("name", ["acwing", "atcoder", "baekjoon", "lanqiao", "poj"])
def test_init_finds_preset_of_published_samples(workspace, reference_directory, name):
    for path in (reference_directory / "judge-samples" / name).iterdir():
        workspace.write(f"tests/{path.name}", path.read_bytes())
    workspace.run("init", "tests", status=0)
    assert workspace.read("tests/suite.yaml") == f"protocol: {name}\n"
