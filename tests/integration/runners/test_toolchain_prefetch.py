"""The background detection of toolchains."""

from contextlib import closing

from helpers.workspace import OPEN_CASE

from grader.languages import c, python
from grader.languages.toolchains import find_toolchain
from grader.runners.judge.toolchain_prefetch import ToolchainPrefetch


def prefetch_toolchains(workspace, languages):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("all/ana/main.c", "")
    workspace.write("all/ben.py", "")
    with closing(ToolchainPrefetch([str(workspace.path / "all")], str(workspace.path / "cases"))) as prefetch:
        return prefetch.collect_toolchains(languages)


def test_prefetch_returns_only_requested_toolchains(workspace):
    assert prefetch_toolchains(workspace, [c.LANGUAGE]) == {c.LANGUAGE: find_toolchain(c.LANGUAGE)}


def test_prefetch_returns_no_toolchain_for_other_language_settings(workspace):
    workspace.write("cases/suite.yaml", "languages: {c: {flags: [-O1]}}")
    assert list(prefetch_toolchains(workspace, [c.LANGUAGE, python.LANGUAGE])) == [python.LANGUAGE]


def test_prefetch_silently_omits_missing_toolchain(workspace, monkeypatch, capfd):
    monkeypatch.setenv("PATH", str(workspace.path))
    assert prefetch_toolchains(workspace, [c.LANGUAGE]) == {}
    assert capfd.readouterr().err == ""
