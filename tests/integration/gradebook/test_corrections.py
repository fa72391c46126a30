"""`--replace`, the `score` column of `--adjust`, and names from a roster."""

import pytest
from helpers.rosters import CANVAS_ROSTER, MOODLE_ROSTER
from helpers.workspace import OPEN_CASE

CORRECT_PROGRAM, WRONG_PROGRAM = "print('3 DRR')", "print(0)"
JUDGE_CANVAS = ("judge", "download", "--lms", "canvas", "--roster", "roster.csv")


@pytest.fixture
def course_workspace(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("download/adaana_101_1_maze.py", WRONG_PROGRAM)
    workspace.write("download/bergbo_LATE_102_2_maze.py", CORRECT_PROGRAM)
    workspace.write("roster.csv", CANVAS_ROSTER.format("", "").replace("Quiz (11)", "Notes").encode())
    workspace.write("fix.py", CORRECT_PROGRAM)
    return workspace


def read_grades(workspace, directory="reports"):
    """Return the Maze grades of Ana, Bo and Cy."""
    return [row.split(",")[-2] for row in workspace.read(f"{directory}/gradebook.csv").splitlines()[4:7]]


def test_replace_grades_fix_and_adds_absent_student(course_workspace):
    output = course_workspace.run(
        *JUDGE_CANVAS, "--replace", "Ana Ada=fix.py", "--replace", "cy=fix.py", status=0
    ).stdout
    assert read_grades(course_workspace) == ["20", "20", "20"]
    assert "the submission of adaana is fix.py" in output


@pytest.mark.parametrize("selection", [("-k", "a"), ("--shard", "1/2")])
def test_partial_run_with_configured_roster_writes_note_instead_of_gradebook(course_workspace, selection):
    course_workspace.write("pyproject.toml", '[tool.maze-grader]\nroster = "roster.csv"')
    stdout = course_workspace.run("judge", "download", "--lms", "canvas", *selection, status=1).stdout
    assert "gradebook.csv was not written" in stdout
    assert not (course_workspace.path / "reports/gradebook.csv").exists()


def test_replace_keeps_late_penalty(course_workspace):
    course_workspace.run(*JUDGE_CANVAS, "--replace", "102=fix.py", "--late-penalty", "50")
    assert read_grades(course_workspace)[1] == "10"


def test_replace_supersedes_all_attempts(course_workspace):
    course_workspace.write("all/bo/v1.py", CORRECT_PROGRAM)
    course_workspace.write("all/bo/v2.py", CORRECT_PROGRAM)
    course_workspace.run(
        "judge", "all", "--attempts", "best", "--replace", "bo=download/adaana_101_1_maze.py", status=1
    )
    assert [(score["score"], score["attempts"]) for score in course_workspace.read_scores().values()] == [(0, 1)]


def test_replace_keeps_roster_match_of_file_name(course_workspace):
    course_workspace.write("all/bo.py", WRONG_PROGRAM)
    course_workspace.run("judge", "all", "--roster", "roster.csv", "--replace", "008=fix.py", status=0)
    assert read_grades(course_workspace)[1] == "20"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["nobody=fix.py"], "there is no contestant 'nobody'"),
        (["bo=missing.py"], "missing.py: there is no such file"),
        (["fix.py"], "expected CONTESTANT=PATH"),
        (["bo=fix.py", "102=fix.py"], "names bergbo twice"),
        (["bo=fix.py", "bo=fix.py"], "names bo twice"),
    ],
)
def test_invalid_replace_is_rejected(course_workspace, values, message):
    assert message in course_workspace.run(*JUDGE_CANVAS, *(f"--replace={value}" for value in values), status=2).stderr


def test_adjustments_use_roster_names_and_report_both_scales(course_workspace):
    course_workspace.write(
        "adjust.csv", "contestant,points,score,reason\nana@school.example,18,,appeal\nBo Berg,,90,oral\n009,,50,paper\n"
    )
    output = course_workspace.run(*JUDGE_CANVAS, "--adjust", "adjust.csv", "--late-penalty", "50").stdout
    assert read_grades(course_workspace) == ["3.6", "18", "10"]
    assert "Ada, Ana: +18 of 100 is +3.6 of 20" in output
    assert "Berg, Bo: 90 of 100 is 18 of 20" in output


@pytest.mark.parametrize("removed_text", ["", '"absent":true,'], ids=["current", "release-0.3.0"])
def test_merge_adds_and_removes_score_of_absent_student(course_workspace, removed_text):
    course_workspace.run(*JUDGE_CANVAS)
    course_workspace.write("adjust.csv", "contestant,score,reason\ncy,50,paper\n")
    course_workspace.run("merge", "reports", "--roster", "roster.csv", "--adjust", "adjust.csv", "--report", "added")
    assert read_grades(course_workspace, "added") == ["0", "20", "10"]
    report = course_workspace.read("added/report.json")
    assert removed_text in report
    course_workspace.write("added/report.json", report.replace(removed_text, ""))
    course_workspace.write("adjust.csv", "contestant,score,reason\n")
    course_workspace.run("merge", "added", "--roster", "roster.csv", "--adjust", "adjust.csv", "--report", "removed")
    assert read_grades(course_workspace, "removed") == ["0", "20", "3.00"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("bo,5,90,oral", "adjust.csv:2: this row has both `points` and `score`"),
        ("bo,,A,oral", "adjust.csv:2: `score` cannot be 'A'"),
        ("bo,5,,appeal\n102,,90,oral", "adjust.csv:3: bergbo has a `score` row and another row"),
        ("cy,5,,appeal", "adjust.csv:2: Cruz, Cy has no submission"),
    ],
)
def test_invalid_adjustment_is_rejected(course_workspace, rows, message):
    course_workspace.write("adjust.csv", f"contestant,points,score,reason\n{rows}\n")
    assert message in course_workspace.run(*JUDGE_CANVAS, "--adjust", "adjust.csv", status=2).stderr


def test_group_member_selects_group_in_show_but_not_in_adjust(course_workspace):
    course_workspace.write("moodle.csv", MOODLE_ROSTER.format("", ""))
    course_workspace.write("teams/Red_1.py", CORRECT_PROGRAM)
    course_workspace.write("adjust.csv", "contestant,points,reason\nBo Berg,5,appeal\n")
    result = course_workspace.run("judge", "teams", "--roster", "moodle.csv", "--adjust", "adjust.csv", status=2)
    assert "is in the group `Red_1.py`" in result.stderr
    assert (
        "AC Red_1.py"
        in course_workspace.run("show", "teams", "a", "--roster", "moodle.csv", "--id", "bo", status=0).stdout
    )


def test_show_finds_student_by_roster_login(course_workspace):
    command = ("show", "download", "a", "--lms", "canvas", "--roster", "roster.csv", "--id")
    assert "WA adaana" in course_workspace.run(*command, "ana@school.example", status=1).stdout
    assert "Cruz, Cy has no submission" in course_workspace.run(*command, "cy", status=2).stderr
