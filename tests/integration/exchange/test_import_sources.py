"""`import`: zips, batches, and importing into the same directory again."""

import pytest
from helpers.suites import load_case_directory
from helpers.uploads import make_zip

from grader.errors import GraderError
from grader.suites import source_directory
from grader.suites.contest import group_into_batches
from grader.suites.discovery import discover_case_files

INPUT, ANSWER = "2 2\n11\n01\n", "3\n"
BATCH_PROTOCOL = (
    'protocol: {input: "{rows} {cols}\\n{maze}", output: "{distance}", batch: {size: %d, header: "{count}"}}'
)


def write_pairs(workspace, directory, *names):
    for name in names:
        workspace.write(f"{directory}/{name}.in", INPUT)
        workspace.write(f"{directory}/{name}.out", ANSWER)


def write_zip(workspace, files):
    workspace.write("tests.zip", make_zip(files))


def run_import(workspace, source, *options, status=0):
    return workspace.run("import", source, "cases", "--protocol", "baekjoon", *options, status=status)


def list_case_ids(workspace):
    return [file.id for file in discover_case_files([str(workspace.path / "cases")])]


@pytest.mark.parametrize("prefix", ["", "tests/", "tests\\"])
def test_import_reads_zip_and_removes_its_temporary_files(workspace, prefix):
    names = {f"{prefix}1.in": INPUT, f"{prefix}1.out": ANSWER, f"{prefix}big/2.in": INPUT, "__MACOSX/._1.in": ""}
    write_zip(workspace, names)
    run_import(workspace, "tests.zip")
    assert list_case_ids(workspace) == ["1", "big/2"]
    assert "distance: 2" in workspace.read("cases/1.yaml")
    assert not list(workspace.path.glob("grader-tests-*"))


def test_import_error_names_the_file_in_the_zip(workspace):
    write_zip(workspace, {"tests/1.in": "2 2\n11\n0x\n"})
    assert "grader: tests.zip/tests/1.in:3: " in run_import(workspace, "tests.zip", status=2).stderr


@pytest.mark.parametrize(("name", "expected_message"), [("a.zip", "cannot extract"), ("a.tar.gz", "unpack")])
def test_import_rejects_unreadable_archive(workspace, name, expected_message):
    assert expected_message in run_import(workspace, workspace.write(name, b"PK\x03\x04"), status=2).stderr


@pytest.mark.parametrize("limit_name", ["MAX_ZIP_BYTES", "MAX_ZIP_FILES"])
def test_open_source_directory_rejects_zip_over_limit(workspace, monkeypatch, limit_name):
    monkeypatch.setattr(source_directory, limit_name, 1)
    write_zip(workspace, {"1.in": INPUT, "1.out": ANSWER})
    with pytest.raises(GraderError, match="over the limit"):
        source_directory.open_source_directory(str(workspace.path / "tests.zip")).__enter__()


def test_import_keeps_each_input_as_one_batch(workspace):
    workspace.write("problem.yaml", BATCH_PROTOCOL % 1000)
    for name, maze_count in (("a", 12), ("b", 1), ("c", 1)):
        mazes = "".join(f"1 {width}\n{'0' * width}\n" for width in range(1, maze_count + 1))
        workspace.write(f"tests/{name}.in", f"{maze_count}\n{mazes}")
    workspace.run("import", "tests", "cases", "--protocol", "problem.yaml", status=0)
    batches = group_into_batches(load_case_directory(workspace.path / "cases"))
    assert [[case.problem.maze.cols for case in batch] for batch in batches] == [list(range(1, 13)), [1], [1]]


def test_import_rejects_input_with_more_mazes_than_batch_size(workspace):
    workspace.write("problem.yaml", BATCH_PROTOCOL % 2)
    workspace.write("tests/a.in", "3\n" + "1 1\n0\n" * 3)
    result = workspace.run("import", "tests", "cases", "--protocol", "problem.yaml", status=2)
    assert "3 mazes, but `batch.size` is 2" in result.stderr


def test_import_force_removes_case_of_deleted_test(workspace):
    write_pairs(workspace, "tests", "1", "2")
    run_import(workspace, "tests")
    (workspace.path / "tests/2.in").unlink()
    assert "Note" not in run_import(workspace, "./tests/", "--force").stdout
    assert list_case_ids(workspace) == ["1"]


def test_import_force_keeps_and_reports_edited_case_of_deleted_test(workspace):
    write_pairs(workspace, "tests", "1", "2")
    run_import(workspace, "tests")
    (workspace.path / "tests/2.in").unlink()
    workspace.write("cases/2.yaml", workspace.read("cases/2.yaml") + "description: edited\n")
    assert "cases/2.yaml is not from this import" in run_import(workspace, "tests", "--force").stdout
    assert list_case_ids(workspace) == ["1", "2"]


def test_import_force_keeps_and_reports_cases_of_another_source(workspace):
    write_pairs(workspace, "first", "1")
    write_pairs(workspace, "second", "2")
    run_import(workspace, "first")
    assert "cases/1.yaml is not from this import" in run_import(workspace, "second", "--force").stdout
    assert list_case_ids(workspace) == ["1", "2"]
