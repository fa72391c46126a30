"""Tests of bulk downloads from Canvas and Moodle."""

import csv

import pytest
from helpers.uploads import C_PROGRAM, JAVA_PROGRAM, PYTHON_PROGRAM, judge_submissions, make_zip, write_files
from helpers.workspace import OPEN_CASE, Workspace

from grader.submissions.download_names import parse_entry_names

UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"
C_TEMPLATE = "#include <stdio.h>\n%s\nint main() { puts(%s); }"
FILES_BY_STUDENT = {
    "module": {"1_main.py": "import lib", "2_lib-2.py": PYTHON_PROGRAM},
    "uuid": {f"1_main-{UUID}.py": "import lib", f"2_lib-{UUID}.py": PYTHON_PROGRAM},
    "header": {"1_main-1.c": C_TEMPLATE % ('#include "part.h"', "A"), "2_part-3.h": '#define A "3 DRR"'},
    "ownheader": {"1_main.c": C_TEMPLATE % ('#include "part-1.h"', "A"), "2_part-1.h": '#define A "3 DRR"'},
    "ownincluded": {"1_main.c": '#include "part-1.c"', "2_part-1.c": C_PROGRAM},
    "ownparts": {
        "1_step-1.c": C_TEMPLATE % ("char *answer(void);", "answer()"),
        "2_step-2.c": 'char *answer(void) { return "3 DRR"; }',
    },
    "owndata": {
        "1_main.py": "print(open('a-1.txt').read(), open('a-2.txt').read())",
        "2_a-1.txt": "3",
        "3_a-2.txt": "DRR",
    },
    "versions": {"9_sol.py": "print(0)", "10_sol-1.py": PYTHON_PROGRAM},
    "headerversions": {
        "1_a.c": C_TEMPLATE % ('#include "a.h"', "A"),
        "2_a.h": '#define A "0"',
        "3_a-1.h": '#define A "3 DRR"',
    },
    "zipversions": {"1_work.zip": make_zip({"a.py": "print(0)"}), "2_work-1.zip": make_zip({"a.py": PYTHON_PROGRAM})},
    "answer": {"1_a-1.out": "3 DRR"},
}


def judge_download(workspace, files, lms, as_zip):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("download.zip", make_zip(files))
    write_files(workspace, "download", files)
    workspace.run("judge", "download.zip" if as_zip else "download", "--lms", lms, status=0)
    rows = csv.DictReader(workspace.read("reports/scores.csv").removeprefix("\ufeff").splitlines())
    return [(row["name"], row["lms_id"]) for row in rows]


@pytest.mark.needs("javac")
@pytest.mark.parametrize("as_zip", [False, True])
def test_judge_groups_canvas_download_by_student(workspace, as_zip):
    files = {
        "doeana_LATE_123_456_Main-1.java": JAVA_PROGRAM % "Main",
        "li_77_1_main.py": "import lib",
        "li_77_2_lib-2.py": PYTHON_PROGRAM,
    }
    assert judge_download(workspace, files, "canvas", as_zip) == [("doeana", "123"), ("li", "77")]


@pytest.mark.parametrize("as_zip", [False, True])
def test_judge_groups_moodle_download_by_student(workspace, as_zip):
    files = {
        "Default group_assignsubmission_file_a.py": PYTHON_PROGRAM,
        "Full Name_123_assignsubmission_file/a.py": PYTHON_PROGRAM,
        "Full Name_123_assignsubmission_onlinetext/onlinetext.html": "Sorry that it is late",
        "Full Name_124_assignsubmission_file_/a.zip": make_zip({"a.py": PYTHON_PROGRAM}),
    }
    students = [("Default group", ""), ("Full Name", "123"), ("Full Name", "124")]
    assert judge_download(workspace, files, "moodle", as_zip) == students


def test_judge_reads_download_that_was_extracted_and_zipped_again(workspace):
    assert judge_download(workspace, {"submissions/li_77_1_a.py": PYTHON_PROGRAM}, "canvas", as_zip=True) == [
        ("li", "77")
    ]


def test_judge_keeps_id_and_late_flag_of_anonymous_canvas_entries(workspace):
    files = {
        "LATE_anon_aB3x9_1_a.py": PYTHON_PROGRAM,
        "anon_12345_2_main.py": "import b",
        "anon_12345_3_b.py": PYTHON_PROGRAM,
    }
    judge_submissions(workspace, files, "", "--lms", "canvas")
    entrants = {
        (name, entrant["lms_id"], entrant.get("late", False))
        for name, entrant in workspace.read_report()["entrants"].items()
    }
    assert entrants == {("anon_aB3x9", "aB3x9", True), ("anon_12345", "12345", False)}


@pytest.fixture(scope="module")
def results_by_student(tmp_path_factory):
    files = {
        f"{student}_7_{name}": text
        for student, student_files in FILES_BY_STUDENT.items()
        for name, text in student_files.items()
    }
    return judge_submissions(Workspace(tmp_path_factory.mktemp("renames")), files, "", "--lms", "canvas")


@pytest.mark.parametrize("student", FILES_BY_STUDENT)
def test_judge_restores_only_names_that_canvas_changed(results_by_student, student):
    assert results_by_student[student]["verdict"] == "AC", results_by_student[student]["message"]


def make_download_with_encoding(encoding):
    name = "\u5b66\u751f".encode(encoding)
    return make_zip({"X" * len(name) + "_1_assignsubmission_file/a.py": PYTHON_PROGRAM}).replace(b"X" * len(name), name)


def test_judge_decodes_utf8_names_without_zip_flag(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.run(
        "judge", workspace.write("download.zip", make_download_with_encoding("utf-8")), "--lms", "moodle", status=0
    )
    assert workspace.read_scores().keys() == {"\u5b66\u751f"}


def test_judge_rejects_non_utf8_names_with_remedy(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    download = workspace.write("download.zip", make_download_with_encoding("gbk"))
    assert (
        "another encoding than UTF-8; unpack it" in workspace.run("judge", download, "--lms", "moodle", status=2).stderr
    )


@pytest.mark.parametrize(
    "expected",
    [
        {"team_1_4711_9001_main.py": ("team_1", "4711", "main.py")},
        {"team_1_LATE_4711_9001_2_a.py": ("team_1", "4711", "2_a.py")},
        {"cs_2027_471100_90012345_main.py": ("cs_2027", "471100", "main.py")},
        {"cs_3510_47_9001_a.py": ("cs_3510", "47", "a.py")},
        {"team_1_4711_text.html": ("team_1", "4711", "text.html")},
        {"lee_4711_9001_20271234_a.py": ("lee", "4711", "20271234_a.py")},
        {"lee_47_9001_2_a.py": ("lee", "47", "2_a.py")},
        {"lee_47_9001_99999_a.py": ("lee", "47", "99999_a.py"), "roy_48_9002_a.py": ("roy", "48", "a.py")},
        {"lee_47_5_9000_a.py": ("lee", "47", "9000_a.py"), "lee_47_9001_b.py": ("lee", "47", "b.py")},
        {"cs_2027_47_9001_a.py": ("cs_2027", "47", "a.py"), "red_48_9002_a.py": ("red", "48", "a.py")},
        {"cs_2027_47_8_a.py": ("cs_2027", "47", "a.py"), "cs_2027_47_9_b.py": ("cs_2027", "47", "b.py")},
    ],
)
def test_parse_entry_names_separates_group_number_from_user_id(expected):
    metadata_by_name = parse_entry_names(list(expected), "canvas")
    assert {
        name: (metadata.student, metadata.lms_id, metadata.file_name) for name, metadata in metadata_by_name.items()
    } == expected


def show_by_lms_id(workspace, lms_id, status):
    workspace.write("cases/a.yaml", OPEN_CASE)
    write_files(workspace, "download", {"leeana_105_1_a.py": PYTHON_PROGRAM, "royben_108_2_a.py": "print(0)"})
    return workspace.run("show", "download", "a", "--lms", "canvas", "--id", lms_id, status=status)


def test_show_selects_student_by_lms_id(workspace):
    assert "AC leeana" in show_by_lms_id(workspace, "105", status=0).stdout


def test_show_suggests_nobody_for_unknown_lms_id(workspace):
    error = show_by_lms_id(workspace, "109", status=2).stderr
    assert "there is no contestant '109'" in error and "did you mean" not in error
