"""The rules and samples in a handout's statement."""

import pytest

from grader.handout.builder import build_handout

RING_CASE, BLOCKED_CASE = "maze: |\n  000\n  010\n  000\n", "maze: |\n  00100\n"
NO_PATH_TEXT = "No path leads from the start to a goal."


def build_statement(workspace, settings):
    workspace.write("suite/suite.yaml", settings)
    workspace.write("suite/a.yaml", RING_CASE)
    return build_handout(str(workspace.path / "suite"), str(workspace.path / "out")).files["README.md"]


@pytest.mark.parametrize(
    ("settings", "expected_text"),
    [
        ("protocol: default", "The exit code must be 0, also if there is no path."),
        ("protocol: dante", "If there is no path, it may also be 84."),
        ("protocol: leetcode-1091", "must not throw an exception"),
        ("protocol: default", "create files only in its working directory and in `$HOME`: up to 1000 files"),
        ("protocol: default", "- `python`: `.py`"),
        ("languages: {lua: {extensions: [.lua], run: [lua, '{main}']}}", "- `lua`: `.lua`"),
        ("entry: [maze.py, Maze.java]", "Name your main file `maze.py` or `Maze.java`."),
        ("protocol: cses", "exactly as shown, with the same spelling, punctuation and case."),
        ("protocol: {extends: cses, ignore_case: true}", "in upper or lower case."),
        ("protocol: {extends: default, batch: {size: 5, header: '{count}'}}", "fails every maze in that input"),
    ],
)
def test_statement_states_rule(workspace, settings, expected_text):
    assert expected_text in build_statement(workspace, settings)


def test_statement_generates_sample_without_path_and_omits_hidden_one(workspace):
    workspace.write("suite/secret/suite.yaml", "hidden: true")
    workspace.write("suite/secret/blocked.yaml", BLOCKED_CASE)
    statement = build_statement(workspace, "protocol: {extends: default, unreachable: stuck}")
    assert f"```\nstuck\n```\n\n{NO_PATH_TEXT}" in statement
    assert "00100" not in statement


def test_statement_prefers_visible_sample_without_path(workspace):
    for name, case in zip("bcd", [RING_CASE, RING_CASE, BLOCKED_CASE], strict=True):
        workspace.write(f"suite/{name}.yaml", case)
    assert "00100" in build_statement(workspace, "protocol: default").partition("## Sample 4")[2]


def test_statement_has_no_sample_without_path_if_goal_is_always_reachable(workspace):
    assert NO_PATH_TEXT not in build_statement(workspace, "protocol: {extends: default, promises: {reachable: true}}")


@pytest.mark.parametrize(
    ("preset", "diagram"), [("default", "*00\n*10\n***"), ("cses", "A..\n*#.\n**B"), ("dante", "o**\noX*\nooo")]
)
def test_statement_draws_path_with_symbols_of_protocol(workspace, preset, diagram):
    assert f"in the input's maze:\n\n```\n{diagram}\n```" in build_statement(workspace, f"protocol: {preset}")
