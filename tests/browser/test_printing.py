"""The text that the report pages print, read from Chromium's PDF output."""

import re

import pytest
from helpers.browser import CORRECT_ANSWER, extract_page_texts, judge_answers_csv
from helpers.workspace import FAILING_CASE, OPEN_CASE

pytestmark = pytest.mark.needs("pdftotext")


def print_pages(page):
    return extract_page_texts(page.pdf(format="A4"))


def test_scoreboard_repeats_column_names_on_second_page(workspace, open_report):
    workspace.write("cases/a.yaml", OPEN_CASE)
    rows = [(f"student {number}", "a", CORRECT_ANSWER) for number in range(100)]
    judge_answers_csv(workspace, [*rows, ("last", "a", "-1")])
    second_page = print_pages(open_report(workspace))[1]
    assert all(name in second_page for name in ("Rank", "Submission", "Score", "Verdict", "Passed"))


def test_check_printout_has_advice_and_command(workspace, open_report):
    workspace.write("cases/a.yaml", FAILING_CASE)
    workspace.run("check", status=1)
    text = " ".join(print_pages(open_report(workspace)))
    assert "does not match its maze" in text and "grader update --all cases/a.yaml" in text


def test_judge_printout_has_input_rerun_command_and_end_of_traceback(workspace, open_report):
    workspace.write("cases/suite.yaml", "counterexamples: false")
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write(
        "all/a.py", "import sys\nfor n in range(19): print(f'frame {n}.', file=sys.stderr)\nsys.exit('end')"
    )
    workspace.run("judge", "all", status=1)
    text = " ".join(print_pages(open_report(workspace)))
    assert "0 0 1 2" in text and "grader show" in text and "frame 18." in text


def test_view_of_one_failure_prints_that_failure_alone(course_workspace, open_report):
    page = open_report(course_workspace)
    page.get_by_text("student 3 on sample").click()
    text = " ".join(print_pages(page))
    assert "student 3 on sample" in text and "0 0 1 2" in text
    assert set(re.findall(r"student \d+", text)) == {"student 3"} and text.count("WA") == 1 and "Scoreboard" not in text


def test_view_of_one_submission_prints_no_other_student(course_workspace, open_report):
    page = open_report(course_workspace)
    page.get_by_role("link", name="student 3", exact=True).click()
    text = " ".join(print_pages(page))
    assert text.count("student 3 on") == 16 and "student 1" not in text


@pytest.fixture
def three_failures_workspace(workspace):
    for name in "abc":
        workspace.write(f"cases/{name}.yaml", OPEN_CASE)
    judge_answers_csv(workspace, [("ana", name, "-1") for name in "abc"])
    return workspace


def test_feedback_page_prints_collapsed_failures(three_failures_workspace, open_report):
    text = " ".join(print_pages(open_report(three_failures_workspace, "feedback/ana.html")))
    assert text.count("Expected output") == 3
