"""The `compare` command."""

import subprocess

import pytest
from helpers.workspace import GRADER_COMMAND


@pytest.fixture
def pair_workspace(workspace):
    workspace.write("1.in", "2 3\n000\n000\n")
    workspace.write("1.ans", "3\nDRR\n")
    workspace.write("wrong.out", "3\nRRD\n")
    return workspace


def test_compare_exits_42_for_correct_output_in_validator_mode(pair_workspace):
    pair_workspace.run("compare", "lanqiao", "1.in", "1.ans", ".", stdin="3 DRR", status=42)


def test_compare_exits_43_for_wrong_output_in_validator_mode(pair_workspace):
    pair_workspace.run("compare", "lanqiao", "1.in", "1.ans", ".", stdin="3 RRD", status=43)
    assert "not-smallest" in pair_workspace.read("judgemessage.txt")


def test_compare_reads_the_output_from_stdin_for_a_dash(pair_workspace):
    assert "not-smallest" in pair_workspace.run("compare", "lanqiao", "1.in", "-", stdin="3 RRD", status=1).stdout


@pytest.mark.parametrize("extra_arguments", [[], ["wrong.out"], ["no-such-directory/"]])
def test_compare_rejects_answer_file_passed_as_output(pair_workspace, extra_arguments):
    with open(pair_workspace.path / "wrong.out") as stdin:
        process_result = subprocess.run(
            [*GRADER_COMMAND, "compare", "lanqiao", "1.in", "1.ans", *extra_arguments],
            cwd=pair_workspace.path,
            stdin=stdin,
            capture_output=True,
            text=True,
        )
    assert (process_result.returncode, process_result.stdout) == (2, "")
    assert "with the output on stdin" in process_result.stderr
