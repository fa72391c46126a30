"""Reading and atomic writing of files."""

import os

import pytest
from helpers.workspace import NOBODY_ID, REQUIRES_ROOT

from grader import GraderError
from grader.util.filesystem import open_atomic_writer, read_bytes


@REQUIRES_ROOT
def test_atomic_writer_preserves_owner_when_another_user_writes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.chmod(0o777)
    (shared_file := tmp_path / "a.yaml").write_text("old")
    shared_file.chmod(0o666)
    os.seteuid(NOBODY_ID)
    try:
        with open_atomic_writer("a.yaml") as file:
            file.write(b"new")
    finally:
        os.seteuid(0)
    assert (shared_file.read_text(), shared_file.stat().st_uid, os.listdir()) == ("new", 0, ["a.yaml"])


def test_atomic_writer_rejects_fifo(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(GraderError, match="not a regular file"), open_atomic_writer(str(tmp_path / "pipe")):
        pass


def test_read_bytes_rejects_file_over_size_limit(tmp_path):
    with open(tmp_path / "huge.yaml", "wb") as file:
        file.truncate(257 * 1024 * 1024)
    with pytest.raises(GraderError, match="256 MB"):
        read_bytes(str(tmp_path / "huge.yaml"))
