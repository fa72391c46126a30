"""The `update` command."""

import os

import pytest
import yaml
from helpers.fuzzing import assert_parser_handles_mutations
from helpers.workspace import NOBODY_ID, REQUIRES_ROOT, ROOT

from grader.authoring.update import UpdateResult, update_files
from grader.parallel.executor import LocalExecutor
from grader.suites.discovery import CaseFile
from grader.suites.settings import Suite


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# \u8ff7\u5bab\nmaze: |\n  00\n\n# end\n",
            "# \u8ff7\u5bab\nmaze: |\n  00\nexpected:\n  distance: 1\n  path: R\n\n# end\n",
        ),
        ("\ufeffmaze: '00' # a\r\n", "\ufeffmaze: '00' # a\r\nexpected:\r\n  distance: 1\r\n  path: R\r\n"),
        ("maze: |\n  010", "maze: |\n  010\nexpected:\n  distance: unreachable"),
        ("maze: '0'\nexpected: # soon\nname: x\n", "maze: '0'\nexpected: {distance: 0, path: \"\"} # soon\nname: x\n"),
        ("maze: '00'\nexpected:\n  distance:\n", "maze: '00'\nexpected:\n  distance: 1\n"),
        (
            "maze: '00'\nqueries:\n- {name: a}  # one\n- name: b\n",
            "maze: '00'\nqueries:\n- {name: a, expected: {distance: 1, path: R}}  # one\n"
            "- name: b\n  expected:\n    distance: 1\n    path: R\n",
        ),
        (
            "maze: '00'\nexpected:\n  distance: 7  # was\n  path: r\n",
            "maze: '00'\nexpected:\n  distance: 1  # was\n  path: r\n",
        ),
        (
            "maze: '010'\nexpected: {distance: 2, path: RR}\n",
            "maze: '010'\nexpected: {distance: unreachable, path: unreachable}\n",
        ),
        ("maze: '00'\nexpected:\n  path:\n  - [0, 0]\n", "maze: '00'\nexpected:\n  path:\n    [[0, 0], [0, 1]]\n"),
        (
            "maze: '00'\nqueries:\n- {start: [0, 0], goal: [0, 1]}\n- {start: [0, 1], goal: [0, 1], expected: {distance: 30}}\n",
            "maze: '00'\nqueries:\n- {start: [0, 0], goal: [0, 1], expected: {distance: 1, path: R}}\n"
            "- {start: [0, 1], goal: [0, 1], expected: {distance: 0}}\n",
        ),
        ("maze: '00'\nexpected: {distances: [[0, 2]]}\n", "maze: '00'\nexpected: {distances: [[0, 1]]}\n"),
    ],
)
def test_update_changes_only_expected(workspace, before, after):
    file = workspace.write("cases/a.yaml", before.encode())
    file.chmod(0o640)
    workspace.run("update", "--all", status=0)
    assert workspace.read("cases/a.yaml") == after
    assert file.stat().st_mode & 0o777 == 0o640
    assert os.listdir(file.parent) == ["a.yaml"]
    workspace.run("check", status=0)


def test_update_without_all_keeps_wrong_answer(workspace):
    workspace.write("cases/a.yaml", text := "maze: '00'\nexpected: {distance: 5}\n")
    assert "--all" in workspace.run("update", status=0).stdout
    assert workspace.read("cases/a.yaml") == text


def test_update_refuses_to_change_answer_shared_by_alias(workspace):
    text = "maze: '000'\nqueries:\n- {expected: &two {distance: 2}}\n- {goal: [0, 1], expected: *two}\n"
    workspace.write("cases/a.yaml", text)
    assert "by hand" in workspace.run("update", "--all", status=2).stderr
    assert workspace.read("cases/a.yaml") == text


@pytest.mark.parametrize(
    ("suite", "before", "after"),
    [
        ("moves: 8", "expected:", "expected: {distance: 1, path: [[0, 0], [1, 1]]}"),
        ("moves: 8", "expected: {distances: [[0, 1], [1, 2]]}", "expected: {distances: [[0, 1], [1, 1]]}"),
        ("goals: border", "expected: {distance: 2}", "expected: {distance: 1}"),
        ("paths: valid", "expected: {distance: 4, path: DUDR}", "expected: {distance: 4, path: DUDR}"),
        ("paths: valid", "expected: {distance: 2, path: DUDR}", "expected: {distance: 2, path: DR}"),
    ],
)
def test_update_writes_answer_for_suite_rules(workspace, suite, before, after):
    workspace.write("cases/suite.yaml", suite)
    workspace.write("cases/a.yaml", f"maze: [00, 00]\n{before}\n")
    workspace.run("update", "--all", status=0)
    assert workspace.read("cases/a.yaml") == f"maze: [00, 00]\n{after}\n"


@pytest.mark.parametrize(
    ("before", "expected_keys"), [("", {"distance"}), ("expected: {distance: -1, path: -1}", {"distance", "path"})]
)
def test_update_writes_long_route_only_in_place_of_a_path(workspace, before, expected_keys):
    workspace.write("cases/suite.yaml", "moves: 8")
    workspace.write("cases/a.yaml", f"maze: '{'0' * 1002}'\n{before}\n")
    workspace.run("update", "--all", status=0)
    assert yaml.safe_load(workspace.read("cases/a.yaml"))["expected"].keys() == expected_keys
    workspace.run("check", status=0)


# A file that fits in one page is overwritten in place, and a longer one is replaced by a new file.
WITH_SHORT_AND_LONG_FILE = pytest.mark.parametrize(
    "text", ["maze: '00'\n", f"maze: '{'0' * 5000}'\n"], ids=["short", "long"]
)


@WITH_SHORT_AND_LONG_FILE
def test_update_skips_read_only_file_and_updates_others(workspace, text):
    workspace.write("cases/a.yaml", text).chmod(0o444)
    workspace.write("cases/b.yaml", text)
    assert "a.yaml: this file is read-only" in workspace.run("update", status=2).stderr
    assert workspace.read("cases/a.yaml") == text
    assert "expected" in workspace.read("cases/b.yaml")


@REQUIRES_ROOT
@WITH_SHORT_AND_LONG_FILE
def test_update_preserves_file_owner(workspace, text):
    file = workspace.write("cases/a.yaml", text)
    os.chown(file, NOBODY_ID, NOBODY_ID)
    workspace.run("update", status=0)
    assert "expected" in file.read_text()
    assert (file.stat().st_uid, file.stat().st_gid) == (NOBODY_ID, NOBODY_ID)


@WITH_SHORT_AND_LONG_FILE
def test_update_writes_symlink_target_and_keeps_symlink(workspace, text):
    target = workspace.write("elsewhere/a.yaml", text)
    (workspace.path / "cases").mkdir()
    (link := workspace.path / "cases/a.yaml").symlink_to(target)
    workspace.run("update", status=0)
    assert link.is_symlink()
    assert "expected" in target.read_text()


def test_update_leaves_hard_linked_backup_unchanged(workspace):
    (workspace.path / "backup").hardlink_to(workspace.write("cases/a.yaml", "maze: '00'\n"))
    workspace.run("update", status=0)
    assert workspace.read("backup") == "maze: '00'\n"


@WITH_SHORT_AND_LONG_FILE
def test_update_leaves_file_intact_when_write_fails(workspace, text):
    workspace.write("cases/a.yaml", text)
    command_result = workspace.run_with_file_size_limit(len(text) + 5, "update", status=2)
    assert "cannot write" in command_result.stderr
    assert workspace.read("cases/a.yaml") == text
    assert os.listdir(workspace.path / "cases") == ["a.yaml"]


def test_update_of_mutated_file_is_idempotent_or_leaves_it_unchanged(workspace):
    def update_twice(data):
        path = workspace.write("a.yaml", data)
        files = [CaseFile("a", str(path), Suite())]
        [[update]] = update_files(files, True, LocalExecutor(1))
        if update.error:
            assert path.read_bytes() == data
            raise update.error
        assert list(update_files(files, True, LocalExecutor(1))) == [[UpdateResult(str(path))]]

    cases = [path.read_bytes() for path in sorted(ROOT.glob("cases/*/*.yaml"))]
    assert_parser_handles_mutations(update_twice, [*cases, *(case.partition(b"expected:")[0] for case in cases)])
