"""End-to-end tests of attempts, adjustments, gradebooks and the Gradescope example."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from helpers.rosters import CANVAS_ROSTER, MOODLE_ROSTER
from helpers.workspace import OPEN_CASE, ROOT, require_commands

GRADESCOPE_EXAMPLE = ROOT / "examples/gradescope"
CORRECT_PROGRAM, PARTIAL_PROGRAM, WRONG_PROGRAM = (
    "print('3 DRR' if input() == '2 3' else '1 R')",
    "print('3 DRR')",
    "print(0)",
)


@pytest.fixture
def course_workspace(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("cases/secret/b.yaml", "maze: |\n  00\n")
    workspace.write("cases/secret/suite.yaml", "hidden: true")
    workspace.write("cases/suite.yaml", "paths: smallest")
    return workspace


def read_score_columns(workspace, *columns, directory="reports"):
    rows = csv.DictReader(workspace.read(f"{directory}/scores.csv").removeprefix("\ufeff").splitlines())
    return [tuple(row[column] for column in columns) for row in rows]


def write_attempts(workspace):
    for name, source in {
        "ana/v2.py": CORRECT_PROGRAM,
        "ana/v10.py": WRONG_PROGRAM,
        "bo/first.py": PARTIAL_PROGRAM,
    }.items():
        workspace.write(f"all/{name}", source)


def test_scores_csv_has_one_row_for_each_contestant(course_workspace):
    write_attempts(course_workspace)
    course_workspace.run("judge", "all", "--attempts", "last", status=1)
    assert read_score_columns(course_workspace, "contestant", "submission", "attempts", "score", "rank") == [
        ("bo", "bo/first.py", "1", "50", "1"),
        ("ana", "ana/v10.py", "2", "0", "2"),
    ]


def test_merge_applies_new_attempt_policy_adjustments_and_roster(course_workspace):
    write_attempts(course_workspace)
    for shard in ("1/2", "2/2"):
        course_workspace.run("judge", "all", "--attempts", "last", "--shard", shard, "--report", shard[0])
    course_workspace.write("adjust.csv", "contestant,points,reason\nbo,+60,=appeal\n")
    course_workspace.write("roster.csv", MOODLE_ROSTER.format("", "").encode())
    options = "--attempts", "best", "--adjust", "adjust.csv", "--roster", "roster.csv"
    assert (
        "since Moodle skips other values: Bo Berg" in course_workspace.run("merge", "1", "2", *options, status=1).stdout
    )
    assert read_score_columns(course_workspace, "submission", "raw_score", "changes", "score", "rank") == [
        ("bo/first.py", "50", "'=appeal (+60)", "110", "1"),
        ("ana/v2.py", "100", "", "100", "2"),
    ]
    assert course_workspace.read("reports/gradebook.csv") == MOODLE_ROSTER.format("10", "10")


def test_judge_writes_gradebook_for_canvas_download(course_workspace):
    course_workspace.write("download/adaana_LATE_101_5_maze.py", CORRECT_PROGRAM)
    course_workspace.write("download/bergbo_102_6_maze.py", PARTIAL_PROGRAM)
    course_workspace.write("download/visitor_555_7_maze.py", CORRECT_PROGRAM)
    course_workspace.write("export.csv", CANVAS_ROSTER.format("", "").encode())
    options = "--lms", "canvas", "--late-penalty", "10", "--roster", "export.csv", "--roster-column", "Maze"
    stdout = course_workspace.run("judge", "download", *options, status=1).stdout
    assert course_workspace.read("reports/gradebook.csv") == CANVAS_ROSTER.format("18", "10")
    assert "exactly one student in the roster: visitor" in stdout and "submitted nothing: Cruz, Cy" in stdout
    assert ("adaana", "yes", "100", "late, 10% off (-10)", "90") in read_score_columns(
        course_workspace, "submission", "late", "raw_score", "changes", "score"
    )


def test_merge_applies_late_penalty_from_stored_moodle_status(course_workspace):
    course_workspace.write("download/Ana Ada_7_assignsubmission_file/maze.py", CORRECT_PROGRAM)
    course_workspace.write("sheet.csv", MOODLE_ROSTER.format("", "").encode())
    course_workspace.run("judge", "download", "--lms", "moodle", "--roster", "sheet.csv", status=0)
    course_workspace.run("merge", "reports", "--late-penalty", "25", "--report", "final", status=0)
    assert read_score_columns(course_workspace, "late", "score", directory="final") == [("yes", "75")]


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--adjust", "contestant,points,reason\nanna,1,x\n", "did you mean `ana.py`?"),
        ("--roster", "name\nana\n", "neither Canvas"),
    ],
)
def test_judge_exits_before_running_when_csv_option_is_invalid(course_workspace, option, content, message):
    course_workspace.write("all/ana.py", CORRECT_PROGRAM)
    assert (
        message
        in course_workspace.run("judge", "all", option, course_workspace.write("bad.csv", content), status=2).stderr
    )
    assert not (course_workspace.path / "reports").exists()


def test_judge_recognizes_additional_verdict_directories(course_workspace):
    course_workspace.write("jury/partially_accepted/half.py", PARTIAL_PROGRAM)
    course_workspace.write("jury/rejected/wrong.py", WRONG_PROGRAM)
    course_workspace.write("jury/brute_force/crash.py", "raise MemoryError")
    course_workspace.write("jury/submissions.yaml", "accepted: {permitted: [AC]}")
    course_workspace.run("judge", "jury", status=0)
    assert [score["as_expected"] for score in course_workspace.read_scores().values()] == [True] * 3


@pytest.fixture
def autograder(course_workspace):
    """The example in Gradescope's directory layout, with a wrapper for the grader under test as its install."""
    subprocess.run(
        [GRADESCOPE_EXAMPLE / "make-zip.sh", "cases", "autograder.zip"], cwd=course_workspace.path, check=True
    )
    zipfile.ZipFile(course_workspace.path / "autograder.zip").extractall(course_workspace.path / "source")
    course_workspace.write("grader/bin/grader", f'#!/bin/sh\nexec "{sys.executable}" -P -m grader "$@"\n').chmod(0o755)
    (course_workspace.path / "results").mkdir()
    course_workspace.env["AUTOGRADER"] = str(course_workspace.path)
    return course_workspace


def run_script(workspace, name):
    return subprocess.run(
        ["bash", f"source/{name}"], cwd=workspace.path, env=workspace.env, capture_output=True, text=True
    )


def test_gradescope_example_scores_multi_file_submission(autograder):
    autograder.write("submission/main.py", "import answer")
    autograder.write("submission/answer.py", PARTIAL_PROGRAM)
    assert run_script(autograder, "run_autograder").returncode == 0
    results = json.loads(autograder.read("results/results.json"))
    assert results["score"] == 50
    assert [(test["name"], test["status"], test["output"]) for test in results["tests"]] == [
        ("a", "passed", "AC"),
        ("hidden case 1", "failed", "WA"),
    ]
    assert "A maze that your submission gets wrong" in results["output"]


def test_gradescope_example_writes_no_score_on_system_error(autograder):
    autograder.write("source/cases/suite.yaml", "languages: {odd: {extensions: [.odd], run: [no-such-tool, '{main}']}}")
    autograder.write("submission/main.odd", "")
    process_result = run_script(autograder, "run_autograder")
    assert process_result.returncode == 1 and "sandbox" in process_result.stdout.partition("has no score")[2]
    assert os.listdir(autograder.path / "results") == []


def test_gradescope_setup_installs_grader_from_zip(autograder):
    require_commands("gcc")
    autograder.write("tools/apt-get", "#!/bin/sh\n").chmod(0o755)
    # With a Python 3.14 on PATH, uv has none to fetch.
    autograder.env["PATH"] = os.pathsep.join(
        [str(autograder.path / "tools"), os.path.dirname(sys._base_executable), autograder.env["PATH"]]
    )
    autograder.env["UV_PYTHON_DOWNLOADS"] = "never"
    shutil.rmtree(autograder.path / "grader")
    process_result = run_script(autograder, "setup.sh")
    assert process_result.returncode == 0 and re.search("engine +compiled", process_result.stdout), (
        process_result.stdout + process_result.stderr
    )
    autograder.write("submission/main.py", CORRECT_PROGRAM)
    run_script(autograder, "run_autograder")
    assert json.loads(autograder.read("results/results.json"))["score"] == 100
