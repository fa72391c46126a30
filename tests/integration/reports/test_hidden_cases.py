"""Contestants learn only the group, number and verdict of a hidden case, and no path of the organiser's machine."""

import json
import os
import re
import shutil

import pytest
from helpers.suites import load_case_directory

from grader.suites.contest import group_into_batches
from grader.suites.discovery import discover_case_files

HIDDEN_ROW = "00101100111010010110"
HIDDEN_MAZE = f"{HIDDEN_ROW}\n{'0' * 20}\n"


@pytest.fixture
def workspace(workspace):
    workspace.write("cases/suite.yaml", "name: Course")
    workspace.write("cases/samples/visible.yaml", "maze: '00'")
    workspace.write("cases/secret/suite.yaml", "hidden: true\npoints: 100\nlimits: {time: 7s}")
    workspace.write("cases/secret/week2/slalom.yaml", f"maze: {HIDDEN_MAZE.split()}")
    workspace.write("ana.py", "print(0)")
    return workspace


def create_symlink(workspace, link, target):
    (workspace.path / link).symlink_to(workspace.path / target)


def discover_files(workspace, path):
    return {file.id: file for file in discover_case_files([str(workspace.path / path)])}


@pytest.mark.parametrize(
    ("link", "target", "path"),
    [
        ("current", "cases/secret/week2", "current"),
        ("current", "cases/secret/week2", "current/slalom.yaml"),
        ("cases/current", "cases/secret/week2", "cases/current"),
        ("current.yaml", "cases/secret/week2/slalom.yaml", "current.yaml"),
    ],
)
def test_discover_gives_symlinked_path_the_settings_and_id_of_its_target(workspace, link, target, path):
    create_symlink(workspace, link, target)
    suite = discover_files(workspace, path)["secret/week2/slalom"].suite
    assert (suite.is_hidden, suite.limits.time, suite.group.name, suite.title) == (True, 7, "secret", "Course")


@pytest.mark.parametrize(
    ("link", "target", "path"),
    [
        ("other/link", "cases/secret/week2", "other"),
        ("other/link", "cases/secret/week2", "other/link"),
        ("other/link.yaml", "cases/secret/week2/slalom.yaml", "other"),
        ("other/link.yaml", "cases/secret/week2/slalom.yaml", "other/link.yaml"),
    ],
)
def test_discover_keeps_case_hidden_when_another_suite_links_to_it(workspace, link, target, path):
    workspace.write("other/suite.yaml", "limits: {time: 3s}")
    create_symlink(workspace, link, target)
    [file] = discover_files(workspace, path).values()
    assert (file.suite.is_hidden, file.suite.limits.time) == (True, 3)


@pytest.mark.parametrize("path", ["cases", "cases/secret/link"])
def test_discover_hides_symlink_from_hidden_directory_to_samples(workspace, path):
    create_symlink(workspace, "cases/secret/link", "cases/samples")
    assert discover_files(workspace, path)["secret/link/visible"].suite.is_hidden


def test_group_into_batches_separates_symlinked_hidden_case_from_visible_case(workspace):
    workspace.write("cases/suite.yaml", "protocol: {extends: default, batch: {size: 5, header: '{count}'}}")
    create_symlink(workspace, "cases/samples/link.yaml", "cases/secret/week2/slalom.yaml")
    batches = group_into_batches(load_case_directory(workspace.path / "cases/samples"))
    assert [[case.suite.is_hidden for case in batch] for batch in batches] == [[True], [False]]


@pytest.fixture
def provided_workspace(workspace):
    workspace.write("cases/suite.yaml", "provided: ../starter")
    workspace.write("starter/helper.txt", "000\n")
    workspace.write("cases/secret/maze.txt", HIDDEN_MAZE)
    workspace.write("cases/secret/from-file.yaml", "maze_file: maze.txt")
    return workspace


@pytest.mark.parametrize(
    "arguments",
    [
        "judge ana.py",
        "judge ana.py --cases cases/samples",
        "show ana.py samples/visible",
        "handout cases output",
        "handout cases/samples output",
        "export cases output --format icpc",
    ],
)
def test_command_rejects_hidden_maze_file_in_provided_directory(provided_workspace, arguments):
    provided_workspace.write("starter/big.txt", HIDDEN_MAZE.replace("0", "."))
    provided_workspace.write("cases/secret/shared.yaml", "maze_file: ../../starter/big.txt")
    assert "to contestants as big.txt" in provided_workspace.run(*arguments.split(), status=2).stderr
    assert not {"output", "reports"} & set(os.listdir(provided_workspace.path))


@pytest.mark.parametrize("duplicate_file", [os.symlink, shutil.copy])
@pytest.mark.parametrize("name", ["maze.txt", "week2/slalom.yaml"])
def test_handout_rejects_provided_duplicate_of_hidden_file(provided_workspace, duplicate_file, name):
    duplicate_file(provided_workspace.path / "cases/secret" / name, provided_workspace.path / "starter/data")
    assert "to contestants as data" in provided_workspace.run("handout", "cases", "output", status=2).stderr


COPIED_ROWS = ["0010110", "1010001", "0001101", "0110000", "0100110"]


@pytest.mark.parametrize(
    "content",
    [
        "5 7\r\n0 0 4 6\r\n" + "\r\n".join(COPIED_ROWS),
        "\n".join(",".join(row) for row in COPIED_ROWS),
        "\n".join(COPIED_ROWS).replace("0", " ").replace("1", "\u2588"),
        f"example = {[list(map(int, row)) for row in COPIED_ROWS]}\nprint(example)",
        "S" + "\n".join(COPIED_ROWS).replace("0", ".").replace("1", "#")[1:],
    ],
    ids=["input", "csv", "spaces", "code", "marker"],
)
def test_handout_rejects_reformatted_copy_of_hidden_maze_unless_it_is_visible(provided_workspace, content):
    provided_workspace.write("cases/secret/copied.yaml", f"maze: {COPIED_ROWS}")
    provided_workspace.write("starter/data", content.encode())
    stderr = provided_workspace.run("handout", "cases/samples", "output", status=2).stderr
    assert "copied.yaml" in stderr and "to contestants as data" in stderr
    provided_workspace.write("cases/samples/public.yaml", f"{{maze: {COPIED_ROWS}, goal: [0, 1]}}")
    provided_workspace.run("handout", "cases", "output", status=0)


def test_handout_accepts_provided_maze_file_of_visible_case(provided_workspace):
    provided_workspace.write("cases/samples/shared.yaml", "maze_file: ../../starter/helper.txt")
    provided_workspace.run("handout", "cases", "output", status=0)
    assert provided_workspace.read("output/provided/helper.txt") == "000\n"


def read_contestant_reports(workspace):
    [page] = workspace.path.glob("reports/feedback/*.html")
    return page.read_text(), workspace.read("reports/results.json")


def test_contestant_reports_name_hidden_case_by_group_and_number(workspace):
    workspace.write("cases/secret/start-is-goal.yaml", "maze: '0'")
    workspace.run("judge", "ana.py", "--gradescope", status=1)
    page, results = read_contestant_reports(workspace)
    names = [test["name"] for test in json.loads(results)["tests"]]
    assert names == ["samples/visible", "secret: hidden case 1", "secret: hidden case 2"]
    assert "secret: hidden case 2" in page
    assert re.findall(f"start-is-goal|slalom|week2|{HIDDEN_ROW}", page + results) == []


def test_hidden_case_number_is_independent_of_pattern_and_accepted_by_show(workspace):
    workspace.write("cases/secret/start-is-goal.yaml", "maze: '0'")
    workspace.run("judge", "ana.py", "--gradescope", "-k", "slalom", status=1)
    [test] = json.loads(workspace.read("reports/results.json"))["tests"]
    assert test["name"] == "secret: hidden case 2"
    assert "secret/week2/slalom" in workspace.run("show", "ana.py", test["name"]).stdout
