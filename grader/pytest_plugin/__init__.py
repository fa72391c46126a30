"""The pytest plugin's options. Without `--maze-cases`, the plugin is inactive and imports no other module."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder

import pytest


class _PlainImportFinder:
    """Imports the grader's modules without pytest's assertion rewriting, which applies to every plugin's package.

    Rewriting takes 0.4 s, and it is repeated in each run if the installation is read-only.
    """

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("grader.") else None


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("maze-grader")
    group.addoption(
        "--maze-cases", action="append", metavar="DIR", help="collect each case in DIR as a test; repeatable"
    )
    group.addoption("--maze-solver", metavar="MODULE:FUNCTION", help="test this function instead of `expected` values")
    group.addoption("--maze-paths", choices=("smallest", "any", "valid"), help="override the suite's path rule")


def pytest_configure(config: pytest.Config) -> None:
    if not config.option.maze_cases:
        if config.option.maze_solver or config.option.maze_paths:
            raise pytest.UsageError("--maze-solver and --maze-paths require --maze-cases")
        return
    sys.meta_path.insert(0, finder := _PlainImportFinder())
    config.add_cleanup(lambda: sys.meta_path.remove(finder))
    from grader.pytest_plugin.protocol import CallOnlyProtocol

    config.pluginmanager.register(CallOnlyProtocol(config))
    if not _is_xdist_controller(config):
        from grader.pytest_plugin.collection import MazePlugin

        config.pluginmanager.register(MazePlugin(config))


def _is_xdist_controller(config: pytest.Config) -> bool:
    """Return whether this process leaves collecting and running the tests to pytest-xdist's workers."""
    return config.getoption("dist", "no") != "no" and bool(config.getoption("tx")) and not config.option.collectonly
