"""Judges many small programs in one run, so that each can have its own test."""

import os
import shutil
import sys

import pytest

from helpers.toolchains import list_toolchain_commands, require_toolchain
from helpers.workspace import OPEN_CASE

parametrize_sandbox_modes = pytest.mark.parametrize("options", [(), ("--no-sandbox",)], ids=["sandbox", "no-sandbox"])


def use_test_interpreter(workspace):
    """Put the test interpreter first on PATH, so that submissions can import its packages."""
    workspace.env["PATH"] = f"{os.path.dirname(sys.executable)}:{workspace.env['PATH']}"


class JudgedPrograms:
    """The results of `programs` on the open 2x3 maze, by file name. A lookup skips the test if a tool is missing."""

    def __init__(self, workspace, programs, *options, suite=""):
        use_test_interpreter(workspace)
        workspace.write("cases/suite.yaml", suite)
        workspace.write("cases/open.yaml", OPEN_CASE)
        for name, source in programs.items():
            if all(shutil.which(command, path=workspace.env["PATH"]) for command in list_toolchain_commands(name)):
                workspace.write(f"all/{name}", source)
        self.console = workspace.run("judge", "all", *options).stdout
        self._results = {result["submission"]: result for result in workspace.read_report()["results"]}

    def __getitem__(self, name):
        require_toolchain(name)
        return self._results[name]
