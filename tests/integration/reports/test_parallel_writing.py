"""Reports of runs that are large enough to be written by several processes."""

import os

import pytest
from helpers.workspace import strip_volatile_fields

JUDGE_ANSWERS = ("judge", "--answers", "answers.csv")


@pytest.fixture
def contest_workspace(workspace):
    for number in range(50):
        workspace.write(f"cases/{number}.yaml", "maze: '000'")
    rows = (f"c{contestant},{case},{(contestant + case) % 3} RR\n" for contestant in range(50) for case in range(50))
    workspace.write("answers.csv", "contestant,case,answer\n" + "".join(rows))
    return workspace


def test_reports_are_independent_of_job_count(contest_workspace):
    contents = []
    for jobs in (1, 2, 2):  # the third run fails unless the second has recorded the digest of each file
        contest_workspace.run(*JUDGE_ANSWERS, "-j", jobs, status=1)
        names = ["index.html", "scores.csv", *(f"feedback/c{contestant}.html" for contestant in range(50))]
        contents.append(
            (
                [contest_workspace.read(f"reports/{name}") for name in names],
                contest_workspace.read("reports/junit.xml").partition("<testcase")[2],
                strip_volatile_fields(contest_workspace.read_report()),
            )
        )
    assert contents[0] == contents[1] == contents[2]


def test_write_error_in_background_process_fails_run_without_reports(contest_workspace):
    # Each feedback page, which the parent writes, is below this limit, and junit.xml is above it.
    result = contest_workspace.run_with_file_size_limit(300_000, *JUDGE_ANSWERS, "-j", 2, status=2)
    assert "cannot write the reports" in result.stderr
    assert not {"feedback", "junit.xml", "report.json"} & set(os.listdir(contest_workspace.path / "reports"))
