"""Tests of the choice between an archive and the source files next to it."""

import zipfile

import pytest
from helpers.uploads import make_zip

from grader.languages.registry import build_language_table
from grader.submissions.build_settings import BuildSettings
from grader.submissions.model import create_submission
from grader.submissions.upload_files import list_directory_files

SOLUTION = "print(input())"


@pytest.mark.parametrize(
    ("script", "entry_names", "is_archive_valid", "expected_entry_file"),
    [
        ("print('plot')", (), True, "project.py"),
        (SOLUTION, ("project.py",), True, "project.py"),
        (SOLUTION, (), True, "script.py"),
        (SOLUTION, ("missing.py",), True, "script.py"),
        ("print('plot')", (), False, "script.py"),
    ],
)
def test_create_submission_extracts_archive_only_if_it_has_the_solution(
    workspace, script, entry_names, is_archive_valid, expected_entry_file
):
    directory = workspace.write("ana/script.py", script).parent
    workspace.write("ana/upload.zip", make_zip({"project.py": SOLUTION}) if is_archive_valid else b"PK\x03\x04")
    build_settings = BuildSettings(build_language_table(()), entry_names=entry_names)
    submission = create_submission("ana", lambda: list_directory_files(str(directory)), build_settings)
    assert submission.source.entry_file == expected_entry_file


@pytest.mark.parametrize(
    ("name", "script", "expected_entry_file"),
    [
        ("main.py", "import sys\nplot_maze(open(sys.argv[1]))", "solver/project.py"),
        ("script.py", "queue = [input()]", "script.py"),
        ("project.py", SOLUTION, "project.py"),
    ],
    ids=["unrelated-script", "another-search", "newer-version"],
)
def test_create_submission_prefers_search_in_archive_to_script_that_only_reads_input(
    workspace, name, script, expected_entry_file
):
    directory = workspace.write(f"ana/{name}", script).parent
    workspace.write("ana/notes.txt", "")
    with zipfile.ZipFile(directory / "upload.zip", "w") as archive:
        archive.writestr("solver/project.py", "visited = {input()}")
    build_settings = BuildSettings(build_language_table(()))
    submission = create_submission("ana", lambda: list_directory_files(str(directory)), build_settings)
    assert submission.source.entry_file == expected_entry_file
