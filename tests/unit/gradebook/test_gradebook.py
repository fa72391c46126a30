"""Writing grades into Canvas and Moodle rosters."""

import re
from typing import NamedTuple

import pytest
from helpers.fuzzing import assert_parser_handles_mutations
from helpers.rosters import CANVAS_ROSTER, MOODLE_ROSTER
from helpers.runs import create_judge_run
from helpers.uploads import PYTHON_PROGRAM, write_files
from helpers.workspace import OPEN_CASE

from grader import GraderError
from grader.gradebook.matching import match_contestants
from grader.gradebook.roster import read_roster
from grader.gradebook.writer import create_gradebook
from grader.results.run import SubmissionInfo
from grader.results.summary import RunSummary

TWO_OF_THREE_ACCEPTED, ALL_ACCEPTED = "AC AC WA", "AC AC AC"


class GradebookResult(NamedTuple):
    text: str
    notes: list | str


def fill_roster(workspace, roster, verdicts, ids=None, column=None):
    """Return the gradebook's text and notes. `ids` maps submission names to LMS ids."""
    run = create_judge_run(
        verdicts, {name: SubmissionInfo(student=name, lms_id=lms_id) for name, lms_id in (ids or {}).items()}
    )
    content = roster if isinstance(roster, bytes) else roster.encode()
    roster_match = match_contestants(read_roster(str(workspace.write("roster.csv", content)), column), run)
    gradebook = create_gradebook(roster_match, RunSummary(run))
    return GradebookResult(gradebook.content.decode(), gradebook.notes)


def test_gradebook_changes_only_graded_cells_of_canvas_export(workspace):
    verdicts = {"adaana": TWO_OF_THREE_ACCEPTED, "bergbo": ALL_ACCEPTED, "dahldi": ALL_ACCEPTED, "cruzcy": ALL_ACCEPTED}
    ids = {"adaana": "101", "bergbo": "102", "dahldi": "104", "cruzcy": "555"}
    text, notes = fill_roster(workspace, CANVAS_ROSTER.format("", '"1.00"'), verdicts, ids, column="maze")
    assert text == CANVAS_ROSTER.format("13.33", "20")
    assert notes == [
        "gradebook.csv has 2 of 4 students graded under Maze (12), out of 20",
        "These submissions do not match exactly one student in the roster: cruzcy",
        "Not changed (excused): Dahl, Di",
        "Not changed, since they submitted nothing: Cruz, Cy",
    ]


@pytest.mark.parametrize("name", ["ana.py", "101.zip", "007", "Ana Ada", "ada_ana.cpp", "ana@school.example"])
def test_roster_matching_accepts_student_name_id_or_login(workspace, name):
    assert fill_roster(
        workspace, CANVAS_ROSTER.format("", ""), {name: ALL_ACCEPTED}, column="12"
    ).text == CANVAS_ROSTER.format("20", "")


def test_roster_matching_ignores_name_shared_by_two_students(workspace):
    roster = CANVAS_ROSTER.format("", "").replace("Berg, Bo", "Ada, Ana")
    assert fill_roster(workspace, roster, {"Ana Ada": ALL_ACCEPTED}, column="12").text == roster


def test_roster_matching_rejects_two_submissions_of_one_student(workspace):
    with pytest.raises(GraderError, match=r"both bo\.c and bo\.py belong to Berg, Bo"):
        fill_roster(workspace, CANVAS_ROSTER.format("", ""), {"bo.c": ALL_ACCEPTED, "bo.py": ALL_ACCEPTED}, column="12")


def test_read_roster_requires_column_when_export_has_several_assignments(workspace):
    with pytest.raises(GraderError, match=r"--roster-column one of 'Quiz \(11\)', 'Maze \(12\)'$"):
        fill_roster(workspace, CANVAS_ROSTER.format("", ""), {"bo": ALL_ACCEPTED})


def test_gradebook_keeps_previous_grade_on_error_verdict(workspace):
    text, notes = fill_roster(workspace, CANVAS_ROSTER.format("", "9"), {"bo": "AC ERROR"}, column="12")
    assert text == CANVAS_ROSTER.format("", "9")
    assert "Not changed (ERROR): Berg, Bo" in notes


def test_gradebook_supports_decimal_commas_split_names_and_short_rows(workspace):
    roster = "LastName;FirstName;ID;SIS Login ID;Section;Maze (12)\n Points Possible;;;;;1000,00\nAda;Ana;101"
    assert fill_roster(workspace, roster, {"Ana Ada.py": TWO_OF_THREE_ACCEPTED}).text == roster + ";;;666,7"


def test_read_roster_accepts_manually_added_column(workspace):
    roster = "Student,ID,SIS Login ID,Section,Maze\nPoints\u00a0Possible,,,,5\nAna,101.0,ana,A,"
    assert fill_roster(workspace, roster, {"x": ALL_ACCEPTED}, {"x": "101"}, column="Maze").text == roster + "5"


def test_roster_matching_uses_moodle_participant_id(workspace):
    text, _ = fill_roster(workspace, MOODLE_ROSTER.format("", ""), {"Ana Ada": TWO_OF_THREE_ACCEPTED}, {"Ana Ada": "7"})
    assert text == MOODLE_ROSTER.format("6.67", "")


def test_moodle_group_grades_members_not_participant_with_same_id(workspace):
    assert fill_roster(
        workspace, MOODLE_ROSTER.format("", ""), {"Red 1": ALL_ACCEPTED}, {"Red 1": "9"}
    ).text == MOODLE_ROSTER.format("10", "10")


def test_moodle_group_missing_from_worksheet_grades_nobody(workspace):
    assert fill_roster(
        workspace, MOODLE_ROSTER.format("", ""), {"Green": ALL_ACCEPTED}, {"Green": "9"}
    ).text == MOODLE_ROSTER.format("", "")


def test_roster_matching_marks_late_submissions_from_moodle_status(workspace):
    run = create_judge_run({"ana.py": ALL_ACCEPTED, "bo.py": ALL_ACCEPTED})
    match_contestants(read_roster(str(workspace.write("roster.csv", MOODLE_ROSTER.format("", "")))), run)
    assert {name: submission_info.late for name, submission_info in run.submission_infos.items()} == {
        "ana.py": True,
        "bo.py": False,
    }


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("name,score\nana,1\n", "neither Canvas's gradebook export"),
        ("Student,ID,SIS Login ID,Section\nAna,1,ana,A\n", "has no assignment"),
        (MOODLE_ROSTER.replace('"Maximum Grade"', "Scale"), "graded on a scale"),
        (MOODLE_ROSTER.replace("Participant 8", "Bo"), ":3: the Identifier 'Bo'"),
        (MOODLE_ROSTER.partition("\n")[0], "no students"),
    ],
)
def test_read_roster_rejects_invalid_export(workspace, roster, message):
    with pytest.raises(GraderError, match=message):
        fill_roster(workspace, roster, {"ana": ALL_ACCEPTED})


@pytest.mark.parametrize(("roster", "column"), [(CANVAS_ROSTER, "12"), (MOODLE_ROSTER, None)], ids=["canvas", "moodle"])
def test_gradebook_is_idempotent_or_raises_grader_error_on_mutated_roster(workspace, roster, column):
    def fill_twice(data):
        text, _ = fill_roster(workspace, data, {"ana": TWO_OF_THREE_ACCEPTED}, column=column)
        assert fill_roster(workspace, text, {"ana": TWO_OF_THREE_ACCEPTED}, column=column).text == text

    assert_parser_handles_mutations(fill_twice, [roster.format("", "").encode()], rounds=500)


SIMILAR_NAMES_ROSTER = (
    "Student,ID,SIS Login ID,Section,Maze (12)\nPoints Possible,,,,10\n"
    '"Smith, John",11,smith,A,{}\n"Smith, Carol",12,smithc,A,{}\n"Smith, Dan",13,smith2,A,\n'
)


def judge_with_roster(workspace, files, roster, *options):
    """Return gradebook.csv and the console output for the submissions in `files`."""
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("roster.csv", roster)
    write_files(workspace, "submissions", files)
    result = workspace.run("judge", "submissions", "--roster", "roster.csv", *options)
    return GradebookResult(workspace.read("reports/gradebook.csv"), result.stdout)


@pytest.mark.parametrize(
    ("path", "expected_grades"),
    [
        ("smith.c", ("0", "")),
        ("smith.tar.gz", ("0", "")),
        ("carol.smith/a.py", ("", "10")),
        ("smith.eve/a.py", ("", "")),
        ("smith (2).py", ("", "")),
        ("1_2.py", ("", "")),
    ],
)
def test_roster_matching_never_joins_or_truncates_a_login(workspace, path, expected_grades):
    gradebook, _ = judge_with_roster(workspace, {path: PYTHON_PROGRAM}, SIMILAR_NAMES_ROSTER.format("", ""))
    assert gradebook == SIMILAR_NAMES_ROSTER.format(*expected_grades)


def test_roster_matching_rejects_conflicting_matches_when_extension_is_unknown(workspace):
    roster = SIMILAR_NAMES_ROSTER.format("", "").replace("smithc", "smith.c")
    assert fill_roster(workspace, roster, {"smith.c": ALL_ACCEPTED}).text == roster


def test_canvas_group_submission_grades_its_representative_and_is_reported(workspace):
    files = {"team_13_11_9001_main.py": PYTHON_PROGRAM}
    gradebook, output = judge_with_roster(workspace, files, SIMILAR_NAMES_ROSTER.format("", ""), "--lms", "canvas")
    assert gradebook == SIMILAR_NAMES_ROSTER.format("10", "")
    assert "to the whole group: team_13 (Smith, John)" in output
    assert "or belong to one of those groups: Smith, Carol; Smith, Dan" in output


def test_canvas_file_name_with_numeric_prefix_grades_its_uploader(workspace):
    files = {"smithjohn_11_12_2027_main.py": PYTHON_PROGRAM}
    assert judge_with_roster(
        workspace, files, SIMILAR_NAMES_ROSTER.format("", ""), "--lms", "canvas"
    ).text == SIMILAR_NAMES_ROSTER.format("10", "")


@pytest.mark.parametrize(
    ("group", "download_name"),
    [("Ana & Bo", "Ana amp; Bo"), ("A > B", "A gt; B"), ("We <3", "We "), ("Bo's", "Bos"), ("🚀", "🚀")],
)
def test_moodle_group_matches_its_escaped_download_name(workspace, group, download_name):
    roster = MOODLE_ROSTER.replace("Red_1", group).replace("Blue", "🐢")
    assert fill_roster(
        workspace, roster.format("", ""), {download_name: ALL_ACCEPTED}, {download_name: "9"}
    ).text == roster.format(10, 10)


def test_moodle_zero_grade_warning_names_only_students_with_zero(workspace):
    _, notes = fill_roster(workspace, MOODLE_ROSTER.format("", ""), {"ana": "WA WA WA", "bo": TWO_OF_THREE_ACCEPTED})
    assert notes[1].endswith("enter 0 in Moodle for: Ana Ada")


@pytest.mark.parametrize("options", [(), ("--late-penalty", "10")])
def test_late_policy_warning_names_only_penalized_students(workspace, options):
    files = {"smithjohn_LATE_11_1_a.py": PYTHON_PROGRAM, "smithcarol_12_2_a.py": PYTHON_PROGRAM}
    _, output = judge_with_roster(workspace, files, SIMILAR_NAMES_ROSTER.format("", ""), "--lms", "canvas", *options)
    assert re.findall(r"penalised twice: (.*)\.", output) == (["Smith, John"] if options else [])


@pytest.mark.parametrize(("previous_grade", "expected_names"), [("", ["Smith, John"]), ("4.50", [])])
def test_pass_fail_warning_names_partial_scores_unless_column_has_one(workspace, previous_grade, expected_names):
    _, notes = fill_roster(
        workspace,
        SIMILAR_NAMES_ROSTER.format(previous_grade, ""),
        {"smith": TWO_OF_THREE_ACCEPTED, "smithc": ALL_ACCEPTED, "smith2": "WA WA WA"},
    )
    assert re.findall("as complete: (.*)", "\n".join(notes)) == expected_names


def test_student_with_two_rows_is_graded_in_both(workspace):
    roster = SIMILAR_NAMES_ROSTER.replace('Carol",12,smithc,A', 'John",11,smith,B')
    assert fill_roster(workspace, roster.format("", ""), {"John Smith": ALL_ACCEPTED}).text == roster.format("10", "10")


def test_assignment_column_left_of_section_is_rejected(workspace):
    with pytest.raises(GraderError, match=r"'Maze \(12\)' is left of Section"):
        fill_roster(workspace, "Student,ID,Maze (12),Section,Quiz (11)\nAna,1,,A,\n", {"Ana": ALL_ACCEPTED})


def test_pass_fail_warning_names_passing_students_when_assignment_has_zero_points(workspace):
    _, notes = fill_roster(
        workspace,
        SIMILAR_NAMES_ROSTER.replace(",10", ",0.00").format("", ""),
        {"smith": ALL_ACCEPTED, "smithc": "WA WA WA"},
    )
    assert re.findall("as incomplete: (.*)", "\n".join(notes)) == ["Smith, John"]
