"""The `audit` command."""

import pytest
from helpers.suites import load_problems
from helpers.workspace import ACCEPTED_SUBMISSIONS, OPEN_CASE


@pytest.fixture
def small_suite_workspace(workspace):
    """A workspace with two copies of one open maze, and a custom legend that added cases must override."""
    workspace.write("cases/suite.yaml", "legend: {open: '1', wall: '0'}")
    workspace.write("cases/a.yaml", "maze: [111, 111]")
    workspace.write("cases/b.yaml", "maze: [111, 111]")
    return workspace


def test_audit_lists_duplicates_and_undetected_bugs(small_suite_workspace):
    stdout = small_suite_workspace.run("audit", status=1).stdout
    assert all(fragment in stdout for fragment in ("Duplicates: a, b", "order-DLUR", "no-unreachable", "start-is-goal"))
    assert "order-RDLU" not in stdout


def test_audit_fix_adds_cases_for_all_undetected_bugs(small_suite_workspace):
    small_suite_workspace.run("audit", "--fix", status=0)
    small_suite_workspace.run("audit", status=0)
    small_suite_workspace.run("check", "-k", "catch", status=0)


def test_audit_fix_adds_different_cases_on_each_run(workspace):
    for directory in "ab":
        workspace.write(f"{directory}/open.yaml", OPEN_CASE)
        workspace.run("audit", directory, "--fix", status=0)
    first, second = (set(load_problems(workspace.path / directory).values()) for directory in "ab")
    assert len(first & second) < len(first) / 2


def test_audit_suggests_time_limit_for_accepted_submission(small_suite_workspace):
    assert (
        "suggested: limits: {time: 0.5s}"
        in small_suite_workspace.run("audit", "--accepted", ACCEPTED_SUBMISSIONS / "bfs.c", status=1).stdout
    )


def test_audit_rejects_wrong_submission_passed_as_accepted(small_suite_workspace):
    assert (
        "is not accepted: WA on a"
        in small_suite_workspace.run(
            "audit", "--accepted", small_suite_workspace.write("a.py", "print(1)"), status=2
        ).stderr
    )


@pytest.mark.parametrize(
    ("settings", "listed_names", "unlisted_names"),
    [
        (
            "protocol: leetcode-1091",
            ["four-directions", "blocked-start", "never-up-right"],
            ["order-", "swapped-sides"],
        ),
        ("protocol: leetcode-1926", ["entrance-as-exit", "entrance-revisited"], ["start-is-goal", "always-corners"]),
        ("goals: several", ["first-goal", "last-goal"], ["ties-from-goal", "four-directions"]),
        ("protocol: dante", ["paints-visited", "blocked-goal"], ["depth-first", "backwards"]),
    ],
)
def test_audit_lists_only_bugs_applicable_to_rules(workspace, settings, listed_names, unlisted_names):
    workspace.write("cases/suite.yaml", settings)
    workspace.write("cases/a.yaml", "maze: ['111', '101', '111']\nstart: [1, 1]" if "1926" in settings else "maze: '0'")
    stdout = workspace.run("audit", status=1).stdout
    assert [name for name in listed_names + unlisted_names if f": {name}" in stdout] == listed_names
