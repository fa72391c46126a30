import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("helpers")

from helpers.workspace import Workspace, require_commands  # noqa: E402


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        require_commands(*mark.args)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def reference_directory():
    if not (directory := os.environ.get("GRADER_REFERENCE_DATA")):
        pytest.skip("GRADER_REFERENCE_DATA is not set")
    return Path(directory).resolve()
