"""The digest of the package's source files, which is part of every cache key."""

import shutil
from pathlib import Path

import pytest

from grader import version

PACKAGE_DIRECTORY = Path(version.__file__).parent
DRIVER_FILE_NAMES = sorted(path.name for path in PACKAGE_DIRECTORY.glob("drivers/sources/*.*"))


@pytest.mark.parametrize("file_name", DRIVER_FILE_NAMES)
def test_code_digest_changes_when_driver_source_changes(tmp_path, monkeypatch, file_name):
    driver_path = Path(shutil.copy(PACKAGE_DIRECTORY / "drivers/sources" / file_name, tmp_path))
    monkeypatch.setattr(version, "__file__", str(tmp_path / "version.py"))
    initial_digest = version.compute_code_digest.__wrapped__()
    driver_path.write_text(driver_path.read_text() + "\n")
    assert version.compute_code_digest.__wrapped__() != initial_digest
