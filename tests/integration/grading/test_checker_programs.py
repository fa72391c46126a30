"""Tests of the organiser's checker programs. The checkers accept an output whose absolute value is the answer's."""

import pytest
from helpers.problem_files import CORRECT_PROGRAM, read_results, write_pair, write_sum_problem
from helpers.workspace import ACCEPTED_SUBMISSIONS, EXAMPLE_CONTEST

ICPC_CHECKER = """
    import sys
    _, input_path, answer_path, feedback, *flags = sys.argv
    assert len(open(input_path).read().split()) == 2
    open(feedback + "teammessage.txt", "w").close()
    if abs(int(input())) == abs(int(open(answer_path).read())):
        sys.exit(42)
    print("wrong magnitude", *flags, file=open(feedback + "judgemessage.txt", "a"), flush=True)
    sys.exit(43)
"""
TESTLIB_CHECKER = """
    #include <stdio.h>
    #include <stdlib.h>
    #include "codes.h"
    int main(int argc, char **argv) {
        int actual, expected;
        if (fscanf(fopen(argv[2], "r"), "%d", &actual) != 1) return PRESENTATION_ERROR;
        fscanf(fopen(argv[3], "r"), "%d", &expected);
        fprintf(stderr, "wrong magnitude");
        return abs(actual) != abs(expected);
    }
"""


def write_checker(workspace, name, source, convention):
    workspace.write(f"cases/{name}", source)
    workspace.write("cases/suite.yaml", f"checker: {{source: {name}, convention: {convention}}}")


@pytest.mark.parametrize(
    ("name", "source", "convention"), [("check.py", ICPC_CHECKER, "icpc"), ("check.c", TESTLIB_CHECKER, "testlib")]
)
def test_checker_decides_verdicts_of_programs_and_answers(workspace, name, source, convention):
    write_sum_problem(workspace)
    write_checker(workspace, name, source, convention)
    workspace.write("cases/codes.h", "#define PRESENTATION_ERROR 2")
    workspace.write("all/zero.py", "print(0)")
    workspace.write("all/answers/1.out", "-3")
    workspace.write("all/answers/more/2.out", "5")
    workspace.run("judge", "all", status=1)
    failures = {key: result["message"] for key, result in read_results(workspace).items() if result["verdict"] != "AC"}
    failing_keys = [("answers", "more/2"), ("zero.py", "1"), ("zero.py", "more/2")]
    assert failures == dict.fromkeys(failing_keys, "the checker rejected the output: wrong magnitude")
    assert "A correct output:\n3" in workspace.run("show", "all/answers", "1", status=0).stdout


@pytest.mark.parametrize(
    ("source", "convention", "message"),
    [
        ("1 / 0", "testlib", "exited with code 1: ZeroDivisionError"),
        ("raise SystemExit(3)", "testlib", "exited with code 3"),
        ("", "icpc", "requires 42 or 43"),
        ("open({canary!r}); raise SystemExit(42)", "icpc", "PermissionError"),
    ],
)
def test_checker_failure_is_error(workspace, source, convention, message):
    write_pair(workspace, "cases/1")
    write_checker(workspace, "check.py", source.format(canary=str(workspace.write("canary", ""))), convention)
    workspace.write("a.py", CORRECT_PROGRAM)
    workspace.run("judge", "a.py", status=2)
    result = read_results(workspace)["a.py", "1"]
    assert result["verdict"] == "ERROR"
    assert message in result["message"]


def test_checker_compile_error_stops_run_before_reports(workspace):
    write_sum_problem(workspace)
    write_checker(workspace, "check.c", "int main( {", "icpc")
    assert "check.c: the checker does not build" in workspace.run("judge", "all", status=2).stderr
    assert not (workspace.path / "reports/report.json").exists()


def test_cache_key_covers_checker_source(workspace):
    write_pair(workspace, "cases/1")
    workspace.write("a.py", CORRECT_PROGRAM)
    for exit_code, status in ((42, 0), (43, 1)):
        write_checker(workspace, "check.py", f"raise SystemExit({exit_code})", "icpc")
        workspace.run("judge", "a.py", status=status)


def test_package_validator_gets_flags_and_time_limit(workspace):
    write_pair(workspace, "cases/data/secret/1")
    workspace.write(
        "cases/problem.yaml",
        "{validation: custom, validator_flags: strict, limits: {time_limit: 2, validation_time: 0.2}}",
    )
    workspace.write("cases/output_validators/check/check.py", ICPC_CHECKER)
    workspace.write("cases/submissions/wrong_answer/zero.py", "print(0)")
    workspace.run("judge", "cases/submissions", status=0)
    assert workspace.read_report()["results"][0]["message"].endswith("wrong magnitude strict")
    workspace.write("cases/output_validators/check/check.py", "while True: pass")
    workspace.run("judge", "cases/submissions", status=2)
    assert "the checker was terminated (cpu limit)" in workspace.read_report()["results"][0]["message"]


def test_exported_package_accepts_correct_program_and_rejects_wrong_one(workspace):
    workspace.run("export", EXAMPLE_CONTEST / "cases/small", "cases", "--format", "icpc", status=0)
    workspace.run("judge", ACCEPTED_SUBMISSIONS / "bfs.py", EXAMPLE_CONTEST / "submissions/wrong_answer/swapped.py")
    assert sorted(score["verdict"] for score in workspace.read_scores().values()) == ["AC", "WA"]
