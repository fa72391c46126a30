import pytest
from helpers.workspace import OPEN_CASE

WIDE_CASE = "maze: |\n" + f"  {'0' * 300}\n" * 30


@pytest.fixture(autouse=True)
def write_open_case(workspace):
    workspace.write("cases/open.yaml", OPEN_CASE)


def test_show_prints_untruncated_input_and_stderr_of_accepted_run(workspace):
    workspace.write("a.py", "import sys; print('3 DRR'); print('x' * 50_000 + 'END', file=sys.stderr)")
    stdout = workspace.run("show", "a.py", "open", status=0).stdout
    assert stdout.startswith("AC a.py on open")
    assert "2 3\n0 0 1 2\n000\n000" in stdout and "x" * 50_000 + "END" in stdout


def test_show_prints_untruncated_input_output_and_expected_answer_of_wrong_run(workspace):
    workspace.write("cases/wide.yaml", WIDE_CASE)
    workspace.write("a.py", "print(328, 'R' * 299 + 'D' * 29, 'y' * 9000)")
    stdout = workspace.run("show", "a.py", "wide", status=1).stdout
    assert stdout.count("0" * 300) == 30
    assert "y" * 9000 in stdout and "D" * 29 + "R" * 299 in stdout


def test_show_does_not_modify_reports(workspace):
    workspace.write("all/a.py", "print('3 RRD')")
    workspace.run("judge", "all", status=1)
    original_reports = {path: path.read_bytes() for path in (workspace.path / "reports").rglob("*.*")}
    assert "not-smallest" in workspace.run("show", "all/a.py", "open", status=1).stdout
    assert {path: path.read_bytes() for path in (workspace.path / "reports").rglob("*.*")} == original_reports


def test_show_save_writes_input(workspace):
    workspace.write("a.py", "print('3 DRR')")
    workspace.run("show", "a.py", "open", "--save", "open.in", status=0)
    assert workspace.read("open.in") == "2 3\n0 0 1 2\n000\n000\n"


def test_show_save_rejects_existing_file(workspace):
    workspace.write("a.py", "print('3 DRR')")
    assert "--force" in workspace.run("show", "a.py", "open", "--save", "a.py", status=2).stderr


def test_show_suggests_closest_id_for_unknown_case(workspace):
    workspace.write("a.py", "print('3 DRR')")
    assert "did you mean `open`?" in workspace.run("show", "a.py", "opne", status=2).stderr


def test_show_prints_compile_error(workspace):
    workspace.write("a.c", "int main() { nope; }")
    stdout = workspace.run("show", "a.c", "open", status=1).stdout
    assert stdout.startswith("CE a.c") and "nope" in stdout


def test_show_names_failing_case_of_batch(workspace):
    workspace.write("cases/suite.yaml", "protocol: {extends: default, batch: {size: 2}}")
    workspace.write("cases/second.yaml", OPEN_CASE)
    workspace.write("a.py", "print('3 DRR 3 RRD')")
    assert "maze 2 of the batch, which is second" in workspace.run("show", "a.py", "open", status=1).stdout


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("all/-odd name/main.py", "print('3 RRD')", ("all",)),
        ("all/ana/open.out", "3 RRD", ("all",)),
        ("all/ana/v1.py", "print('3 RRD')", ("all", "--attempts", "last")),
        ("all/doeana_LATE_12_34_main.py", "print('3 RRD')", ("all", "--lms", "canvas")),
        ("sheet.csv", "contestant,answer\n-ana,3 RRD", ("--answers", "sheet.csv")),
    ],
)
def test_show_accepts_show_arguments_from_report_for_each_submission_kind(workspace, name, content, options):
    workspace.write(name, content)
    workspace.run("judge", *options, status=1)
    (score,) = workspace.read_report()["scores"]
    assert "not-smallest" in workspace.run("show", *score["show_arguments"], "open", status=1).stdout


def test_show_traceback_names_submitted_file(workspace):
    workspace.write("a.py", "print(1 / 0)")
    assert 'File "a.py", line 1' in workspace.run("show", "a.py", "open", status=1).stdout
