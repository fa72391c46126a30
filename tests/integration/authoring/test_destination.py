"""Commands that write a directory replace only the files that the grader wrote there."""

import json

import pytest
from helpers.workspace import read_files

from grader import GraderError
from grader.authoring.destination import write_generated_files
from grader.util.manifest import HIDDEN_MANIFEST


@pytest.fixture
def output_directory(tmp_path):
    write_generated_files(str(tmp_path / "out"), {"a": "one", "old/b": b"two"}, "export", force=False)
    return tmp_path / "out"


def read_texts(directory):
    return {name: data.decode() for name, data in read_files(directory).items() if name != HIDDEN_MANIFEST}


def test_write_without_force_replaces_nothing(output_directory):
    with pytest.raises(GraderError, match="pass --force"):
        write_generated_files(str(output_directory), {"new": "", "a": "changed"}, "export", force=False)
    assert read_texts(output_directory) == {"a": "one", "old/b": "two"}


def test_force_replaces_generated_files_and_removes_stale_files(output_directory):
    (output_directory / "user-file").write_text("user data")
    write_generated_files(str(output_directory), {"a": "changed"}, "export", force=True)
    assert read_texts(output_directory) == {"a": "changed", "user-file": "user data"}
    assert not (output_directory / "old").exists()


def test_force_keeps_files_of_other_commands(output_directory):
    write_generated_files(str(output_directory), {"a": "changed"}, "generate", force=True)
    assert read_texts(output_directory) == {"a": "changed", "old/b": "two"}


@pytest.mark.parametrize("name", ["a", "user-file", HIDDEN_MANIFEST])
def test_force_refuses_to_replace_user_file_or_edited_file(output_directory, name):
    (output_directory / name).write_text("edited")
    with pytest.raises(GraderError, match=f"out/{name}: the grader .*did not write"):
        write_generated_files(str(output_directory), {"a": "changed", "user-file": "changed"}, "export", force=True)
    assert (output_directory / name).read_text() == "edited"
    assert (output_directory / "old/b").exists()


def test_force_keeps_retained_files(output_directory):
    write_generated_files(str(output_directory), {"a": "changed"}, "export", force=True, retained_files=["old/b"])
    assert read_texts(output_directory)["old/b"] == "two"


def test_force_keeps_edited_stale_file(output_directory):
    (output_directory / "old/b").write_text("edited")
    write_generated_files(str(output_directory), {"a": "changed"}, "export", force=True)
    assert read_texts(output_directory)["old/b"] == "edited"


@pytest.mark.parametrize(("link", "target"), [("c", "elsewhere/c"), ("new", "elsewhere")])
def test_write_refuses_to_follow_symlink(output_directory, link, target):
    (output_directory.parent / "elsewhere").mkdir()
    (output_directory / link).symlink_to(output_directory.parent / target)
    with pytest.raises(GraderError, match=f"out/{link}"):
        write_generated_files(str(output_directory), {"c": "", "new/c": ""}, "export", force=True)
    assert read_texts(output_directory.parent / "elsewhere") == {}


def test_force_ignores_manifest_entry_outside_output_directory(output_directory):
    (output_directory.parent / "a").write_text("one")
    manifest = (output_directory / HIDDEN_MANIFEST).read_text().replace('"a"', json.dumps("../a"))
    (output_directory / HIDDEN_MANIFEST).write_text(manifest)
    write_generated_files(str(output_directory), {"c": ""}, "export", force=True)
    assert (output_directory.parent / "a").exists()
