"""Protocols with an input file, an output file or arguments, and programs that open undefined files."""

import pytest
from helpers.judged_programs import JudgedPrograms, parametrize_sandbox_modes
from helpers.workspace import OPEN_CASE, Workspace

FILE_IO_SUITE = "protocol: {extends: default, input_file: maze.in, output_file: maze.out, arguments: [maze.in, -q]}\n"

# Correct for any open maze. It sleeps between reading and writing, so that two workers overlap.
FILE_IO_PROGRAM = """
    import os, sys, time
    assert sys.argv[1:] == ["maze.in", "-q"] and os.path.getsize("maze.out") == 0
    time.sleep(0.01)
    rows, cols = map(int, open(sys.argv[1]).readline().split())
    print("stdout is not judged")
    with open("maze.out", "a") as out:
        print(rows + cols - 2, "D" * (rows - 1) + "R" * (cols - 1), file=out)
"""
FILE_PROTOCOL_PROGRAMS = {
    "creat.c": """
        #include <fcntl.h>
        #include <unistd.h>
        int main(void) { return creat("other.out", 0600) < 0 || write(creat("maze.out", 0600), "3 DRR", 5) != 5; }
    """,
    "writes-another.py": "open('other.out', 'w')",
    "writes-the-input.py": "open('maze.in', 'a').write('1'); open('maze.out', 'w').write('3 DRR')",
    "renames.py": "import os; open('draft', 'w').write('3 DRR'); os.rename('draft', 'maze.out')",
    "exceeds-output-limit.py": "out = open('maze.out', 'w')\nwhile True: out.write('x' * 100_000)",
    "prints.py": "print('3 DRR')",
    "reads-another.py": "open('input.txt')",
}
STDIN_PROTOCOL_PROGRAMS = {
    "freopen.c": """
        #include <stdio.h>
        int main(void) { int rows; freopen("maze.in", "r", stdin); return scanf("%d", &rows) == 1; }
    """,
    "freopen-out.c": """
        #include <stdio.h>
        int main(void) { freopen("maze.out", "w", stdout); puts("3 DRR"); }
    """,
    "catches-open-error.py": "try: open('ma' + 'ze.txt')\nexcept OSError: print('No such maze')",
    "absolute-path.py": "try: open('/home/ana/maze.txt')\nexcept OSError: pass",
    "falls-back.py": "try: open('local.txt')\nexcept OSError: input()\nprint('3 RRD')",
    "probes-and-passes.py": "try: open('local.txt')\nexcept OSError: print('3 DRR')",
    "logs.py": "open('debug.log', 'w').write('x'); open('debug.log').read(); print('3 RRD')",
    "imports.py": "import json, decimal",
    "crashes.py": "row = [0]\nif row[3] and row:\n    print(row)",
}


@pytest.fixture(scope="module")
def file_protocol_results(tmp_path_factory):
    return JudgedPrograms(
        Workspace(tmp_path_factory.mktemp("files")),
        FILE_PROTOCOL_PROGRAMS,
        suite=FILE_IO_SUITE + "limits: {output: 1MB}",
    )


@pytest.fixture(scope="module")
def stdin_protocol_results(tmp_path_factory):
    return JudgedPrograms(Workspace(tmp_path_factory.mktemp("stdin")), STDIN_PROTOCOL_PROGRAMS)


@parametrize_sandbox_modes
def test_judge_isolates_case_files_when_two_workers_share_submission(workspace, options):
    workspace.write("cases/suite.yaml", FILE_IO_SUITE)
    for column_count in range(2, 18):
        workspace.write(f"cases/{column_count}.yaml", "maze: |\n" + f"  {'0' * column_count}\n" * 2)
    workspace.write("a.py", FILE_IO_PROGRAM)
    workspace.run("judge", "a.py", "-j", 2, *options, status=0)


def test_protocol_files_replace_submission_files_of_same_name(workspace):
    workspace.write("cases/suite.yaml", FILE_IO_SUITE)
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.write("all/ana/main.py", FILE_IO_PROGRAM)
    workspace.write("all/ana/maze.in", "9 9")
    workspace.write("all/ana/maze.out/old.txt", "16 DDDDDDDDRRRRRRRR")
    workspace.run("judge", "all", status=0)


def test_message_names_output_file_when_answer_is_in_other_file(file_protocol_results):
    assert (
        "'other.out', which this problem does not have; write the answer to maze.out"
        in file_protocol_results["writes-another.py"]["message"]
    )


@pytest.mark.parametrize("name", ["creat.c", "writes-the-input.py", "renames.py"])
def test_output_file_is_judged_when_program_writes_other_files(file_protocol_results, name):
    assert file_protocol_results[name]["verdict"] == "AC"


def test_output_limit_applies_to_output_file(file_protocol_results):
    assert file_protocol_results["exceeds-output-limit.py"]["verdict"] == "OLE"


def test_message_names_output_file_when_answer_is_on_stdout(file_protocol_results):
    assert file_protocol_results["prints.py"]["verdict"] == "WA"
    assert "the answer is read from maze.out" in file_protocol_results["prints.py"]["message"]


def test_message_names_input_file_when_program_reads_other_file(file_protocol_results):
    assert (
        "'input.txt', which this problem does not have; read maze.in"
        in file_protocol_results["reads-another.py"]["message"]
    )


@pytest.mark.parametrize(
    ("name", "attempt"),
    [
        ("freopen.c", "read the file 'maze.in'"),
        ("freopen-out.c", "write the file 'maze.out'"),
        ("catches-open-error.py", "read the file 'maze.txt'"),
        ("absolute-path.py", "read the file '/home/ana/maze.txt'"),
    ],
)
def test_message_names_undefined_file_that_program_opened(stdin_protocol_results, name, attempt):
    assert f"{attempt}, which this problem does not have" in stdin_protocol_results[name]["message"]


@pytest.mark.parametrize("name", ["falls-back.py", "imports.py", "logs.py"])
def test_message_names_no_file_when_failure_has_other_cause(stdin_protocol_results, name):
    assert stdin_protocol_results[name]["verdict"] == "WA"
    assert "file" not in stdin_protocol_results[name]["message"]


def test_message_omits_files_opened_for_python_traceback(stdin_protocol_results):
    assert stdin_protocol_results["crashes.py"]["message"].endswith("IndexError: list index out of range")


def test_probing_missing_file_does_not_fail_correct_program(stdin_protocol_results):
    assert stdin_protocol_results["probes-and-passes.py"]["verdict"] == "AC"
