"""Tests of `judge` and `show` on input and answer files."""

import re
import tempfile

import pytest
from helpers.problem_files import CORRECT_PROGRAM, read_results, write_pair, write_sum_problem, zip_directory
from helpers.workspace import ACCEPTED_SUBMISSIONS, EXAMPLE_CONTEST, strip_volatile_fields

import grader
from grader.api.observer import Observer


def test_judge_shows_first_differing_token_in_all_reports(workspace):
    write_sum_problem(workspace)
    message = "line 1: expected '-70007', got '70007'"
    assert message in workspace.run("judge", "all", status=1).stdout
    assert {name: score["score"] for name, score in workspace.read_scores().items()} == {
        "correct.py": 100,
        "wrong.py": 50,
    }
    assert message in workspace.read("reports/junit.xml")
    (feedback_page,) = workspace.path.glob("reports/feedback/wrong*")
    assert "-70001 -6" in feedback_page.read_text()
    workspace.run("judge", "all", "--baseline", "reports", "--report", "second", status=0)
    workspace.run("judge", "all/wrong.py", "--gradescope")
    assert "-70001 -6" in workspace.read("reports/results.json")


def test_judge_writes_group_scores_to_gradebook(workspace):
    write_sum_problem(workspace)
    workspace.write("cases/suite.yaml", "points: 7")
    workspace.write("cases/more/suite.yaml", "points: 3")
    workspace.write("roster.csv", "Student,ID,SIS Login ID,Section,Sum (1)\nAna,1,correct,A,\nBo,2,wrong,A,\n")
    workspace.run("judge", "all", "--roster", "roster.csv", status=1)
    assert workspace.read("reports/gradebook.csv").splitlines()[1:] == ["Ana,1,correct,A,10", "Bo,2,wrong,A,7"]


def test_feedback_omits_data_of_hidden_case(workspace):
    write_sum_problem(workspace)
    workspace.write("cases/more/suite.yaml", "hidden: true")
    workspace.run("judge", "all/wrong.py", "--gradescope")
    (feedback_page,) = workspace.path.glob("reports/feedback/wrong*")
    for text in (feedback_page.read_text(), workspace.read("reports/results.json")):
        assert "hidden case 1" in text
        assert not any(secret in text for secret in ("70001", "70007", "more/2"))


class AnswerPathWriter(Observer):
    """Once the test files exist, writes the path of the answer file where the submission can read them."""

    def __init__(self, directory):
        self.directory = directory

    def on_start(self, *_):
        (answer_path,) = self.directory.glob("**/1.ans")
        (self.directory / "answer_path.txt").write_text(str(answer_path))


@pytest.mark.parametrize("source", ["cases", "zips/cases.zip"])
def test_sandbox_hides_answer_file_inside_readable_directory(workspace, monkeypatch, source):
    write_pair(workspace, "cases/1")
    workspace.write("cases/suite.yaml", f"languages: {{python: {{readable: ['{workspace.path}']}}}}")
    if source != "cases":
        (
            workspace.path / "zips"
        ).mkdir()  # the directory of a zip is hidden, so it must not contain the extracted files
        zip_directory(workspace, "cases", source)
        (workspace.path / "cases/1.ans").unlink()
    monkeypatch.setattr(tempfile, "tempdir", str(workspace.path))
    reader = workspace.write("all/a.py", f"print(open(open('{workspace.path}/answer_path.txt').read()).read())")
    (result,) = grader.judge(reader, workspace.path / source, observer=AnswerPathWriter(workspace.path)).results
    assert re.search(r"PermissionError.*1\.ans", result.message)
    assert not list(workspace.path.glob("grader-tests-*"))


def test_judge_rejects_provided_copy_of_hidden_input(workspace):
    write_sum_problem(workspace)
    workspace.write("cases/more/suite.yaml", "hidden: true")
    workspace.write("cases/suite.yaml", "provided: ../starter")
    workspace.write("starter/sample.txt", "1 2\n")
    workspace.run("judge", "all/correct.py", status=0)
    workspace.write("starter/copy.txt", "-70001 -6\n")
    assert "belongs to a hidden case" in workspace.run("judge", "all", "--cases", "cases/1.in", status=2).stderr


def test_program_and_show_save_get_input_byte_for_byte(workspace):
    data = b"\xef\xbb\xbf1 \xff\r\n\n2"
    workspace.write("cases/1.in", data)
    workspace.write("cases/1.out", data.hex())
    workspace.write("hex.py", "import sys; print(sys.stdin.buffer.read().hex())")
    workspace.run("show", "hex.py", "1", "--save", "saved", status=0)
    assert (workspace.path / "saved").read_bytes() == data


def test_judge_passes_named_files(workspace):
    write_pair(workspace, "cases/1")
    workspace.write("cases/suite.yaml", "protocol: {input_file: sum.in, output_file: sum.out}")
    workspace.write("all/files.py", "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))")
    workspace.write("all/stdout.py", CORRECT_PROGRAM)
    workspace.run("judge", "all", status=1)
    results = read_results(workspace)
    assert results["files.py", "1"]["verdict"] == "AC"
    assert "the answer is read from sum.out" in results["stdout.py", "1"]["message"]


def test_cache_key_covers_input_answer_and_checker_settings(workspace):
    write_pair(workspace, "cases/1")
    workspace.write("a.py", CORRECT_PROGRAM)
    workspace.run("judge", "a.py", status=0)
    workspace.run("judge", "a.py", status=0)
    assert workspace.read_report()["reused"] == 1
    workspace.write("cases/1.ans", "3.001")
    workspace.run("judge", "a.py", status=1)
    workspace.write("cases/suite.yaml", "checker: {tolerance: 1e-2}")
    workspace.run("judge", "a.py", status=0)
    workspace.write("cases/1.in", "2 2")
    workspace.run("judge", "a.py", status=1)


def test_merged_shards_of_zip_equal_one_run(workspace):
    write_sum_problem(workspace)
    zip_directory(workspace, "cases", "cases.zip")
    arguments = ("judge", "all", "--cases", "cases.zip")
    workspace.run(*arguments, "--report", "whole", status=1)
    for shard in (1, 2, 3):
        workspace.run(*arguments, "--shard", f"{shard}/3", "--report", f"shard{shard}")
    workspace.run("merge", "shard1", "shard2", "shard3", status=1)
    assert strip_volatile_fields(workspace.read_report()) == strip_volatile_fields(workspace.read_report("whole"))


def test_answer_sheet_converts_whole_decimal_only_if_answer_file_is_integer(workspace):
    write_pair(workspace, "cases/decimal", answer_text="3.0\n")
    write_pair(workspace, "cases/integer")
    rows = ["ana,decimal,3.0", "ana,integer,3.0", "bo,decimal,3", "bo,integer,3"]
    workspace.write("sheet.csv", "\n".join(["contestant,case,answer", *rows]))
    workspace.run("judge", "--answers", "sheet.csv", status=1)
    assert [key for key, result in read_results(workspace).items() if result["verdict"] != "AC"] == [("bo", "decimal")]


@pytest.mark.parametrize("arguments", [("check", "cases"), ("audit", "cases"), ("export", "cases", "out")])
def test_maze_command_explains_that_it_cannot_read_test_files(workspace, arguments):
    write_pair(workspace, "cases/1")
    assert "only `judge` and `show` read" in workspace.run(*arguments, status=2).stderr


def test_stress_requires_protocol_for_test_files(workspace):
    write_sum_problem(workspace)
    assert "no maze protocol" in workspace.run("stress", "all/wrong.py", "--cases", "cases", status=2).stderr


def test_protocol_gives_test_files_same_verdicts_and_hints_as_cases(workspace):
    submissions = (ACCEPTED_SUBMISSIONS / "bfs.py", EXAMPLE_CONTEST / "submissions/wrong_answer/counts_cells.py")
    workspace.run("export", EXAMPLE_CONTEST / "cases/small", "cases", status=0)
    workspace.write("cases/suite.yaml", "protocol: default")
    workspace.run("judge", *submissions)
    workspace.run("judge", *submissions, "--cases", EXAMPLE_CONTEST / "cases/small", "--report", "mazes")
    report, expected_report = workspace.read_report(), workspace.read_report("mazes")
    assert workspace.read_verdicts() == workspace.read_verdicts("mazes")
    assert report["details"] == expected_report["details"]
    (entrant,) = (entrant for entrant in report["entrants"].values() if entrant["hints"])
    assert entrant["counterexample"]["detail"]["scene"]


def write_batch_problem(workspace, answer_text):
    workspace.write(
        "cases/suite.yaml",
        'protocol: {input: "{rows} {cols}\\n{maze}", output: "{distance}", batch: {size: 9, header: "{count}"}}',
    )
    write_pair(workspace, "cases/1", "2\r\n1  2\r\n00\r\n1 3\r\n000", answer_text)


def test_protocol_keeps_input_with_several_mazes_as_one_unchanged_case(workspace):
    write_batch_problem(workspace, "1\n2\n")
    workspace.write("all/exact.py", "import sys; print(1, 2 * sys.stdin.buffer.read().startswith(b'2\\r\\n1  2'))")
    workspace.write("all/wrong.py", "print(1, 7)")
    workspace.run("judge", "all", status=1)
    results = read_results(workspace)
    assert {key: result["verdict"] for key, result in results.items()} == {
        ("exact.py", "1"): "AC",
        ("wrong.py", "1"): "WA",
    }
    assert results["wrong.py", "1"]["message"].startswith("maze 2 of the input: ")


def test_protocol_rejects_answer_file_that_contradicts_engine(workspace):
    write_batch_problem(workspace, "1\n5\n")
    workspace.write("a.py", "")
    assert "1.ans:" in workspace.run("judge", "a.py", status=2).stderr
