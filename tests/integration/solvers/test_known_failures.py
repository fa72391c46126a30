"""`known_failures` in `check`, `update`, `stress` and the pytest plugin."""

from xml.etree import ElementTree

import pytest
import yaml
from helpers.solver_project import SOLVER_OPTION, write_solver_project

ONE_CELL_BUG = "None if start == goal else path"


@pytest.mark.parametrize(
    ("suite_path", "pattern", "expected_status"),
    [
        ("cases", "edges/one-cell", 0),
        ("cases", "edges/", 0),
        ("cases", "'*/one-*'", 0),
        ("cases/edges", "one-cell", 0),
        ("cases", "edges/one", 1),
        ("cases", "one-cell", 1),
    ],
)
def test_check_passes_only_if_pattern_matches_the_failing_case(workspace, suite_path, pattern, expected_status):
    write_solver_project(workspace, ONE_CELL_BUG)
    workspace.write(f"{suite_path}/suite.yaml", f"known_failures:\n  {pattern}: bug 12")
    workspace.run("check", *SOLVER_OPTION, status=expected_status)


def test_reports_show_known_failure_and_listed_case_that_passes(workspace):
    write_solver_project(workspace, ONE_CELL_BUG)
    workspace.write("cases/suite.yaml", "known_failures: {edges/one-cell: bug <12>, wide: bug 13}")
    stdout = workspace.run("check", *SOLVER_OPTION, status=0).stdout
    assert "1 known failure" in stdout and "1 case in `known_failures` passed (wide)" in stdout
    suite = ElementTree.fromstring(workspace.read("reports/junit.xml")).find("testsuite")
    assert (suite.get("failures"), suite.get("skipped")) == ("0", "1")
    assert "bug <12>" in suite.find("testcase/skipped").get("message")


def test_check_exits_2_for_invalid_case_listed_in_known_failures(workspace):
    workspace.write("cases/a.yaml", "maze: '0?7'")
    workspace.write("cases/suite.yaml", "known_failures: {a: invalid}")
    workspace.run("check", status=2)


def test_check_fails_for_baseline_failure_removed_from_known_failures(workspace):
    write_solver_project(workspace, ONE_CELL_BUG)
    workspace.write("cases/suite.yaml", "known_failures: {edges: bug 12}")
    workspace.run("check", *SOLVER_OPTION, "--report", "baseline", status=0)
    assert "No changes" in workspace.run("check", *SOLVER_OPTION, "--baseline", "baseline", status=0).stdout
    workspace.write("cases/suite.yaml", "")
    workspace.run("check", *SOLVER_OPTION, "--baseline", "baseline", status=1)


@pytest.mark.parametrize(
    "suite_text",
    [
        "paths: any  # comment",
        "\ufeffknown_failures:\r\npaths: any  # comment\r\n",
        "known_failures: {wide: fixed}\npaths: any  # comment\n",
        "known_failures:\n    wide: >\n      now\n      fixed\npaths: any  # comment\n",
        "paths: any\nknown_failures:  # comment\n  wide: fixed",
    ],
)
def test_update_lists_failures_and_preserves_the_rest_of_the_file(workspace, suite_text):
    write_solver_project(workspace, ONE_CELL_BUG)
    workspace.write("cases/suite.yaml", suite_text.encode())
    workspace.run("check", *SOLVER_OPTION, status=1)
    assert "1 known failure added" in workspace.run("update", "--known-failures", "reports", status=0).stdout
    text = workspace.read("cases/suite.yaml")
    fields = yaml.safe_load(text)
    assert (fields["paths"], list(fields["known_failures"])) == ("any", ["edges/one-cell"]) and "# comment" in text
    workspace.run("check", *SOLVER_OPTION, status=0)


def test_update_creates_suite_file_and_removes_entry_after_fix(workspace):
    write_solver_project(workspace, ONE_CELL_BUG)
    workspace.run("check", *SOLVER_OPTION, status=1)
    workspace.run("update", "--known-failures", "reports/report.json", status=0)
    write_solver_project(workspace)
    workspace.run("check", *SOLVER_OPTION, status=0)
    assert "1 removed" in workspace.run("update", "--known-failures", "reports", status=0).stdout
    assert "known_failures" not in workspace.run("check", *SOLVER_OPTION, status=0).stdout


def test_update_leaves_flow_style_suite_file_unchanged(workspace):
    write_solver_project(workspace, ONE_CELL_BUG)
    workspace.write("cases/suite.yaml", "{paths: any}")
    workspace.run("check", *SOLVER_OPTION, status=1)
    assert "edit it by hand" in workspace.run("update", "--known-failures", "reports", status=2).stderr
    assert workspace.read("cases/suite.yaml") == "{paths: any}"


def test_plugin_marks_known_failures_xfail(workspace):
    write_solver_project(workspace, ONE_CELL_BUG)
    workspace.write("cases/suite.yaml", "known_failures: {edges/one-cell: bug 12, wide: bug 13}")
    process = workspace.run_pytest("-rx", "--maze-cases", "cases", "--maze-solver", "adapter:solve")
    assert process.returncode == 0
    assert "4 passed, 1 xfailed, 1 xpassed" in process.stdout and "bug 12" in process.stdout


def test_stress_skips_known_failure_and_finds_another_with_the_same_reason(workspace):
    write_solver_project(workspace, "None if start == goal or len(path or ()) > 5 else path")
    workspace.write("cases/suite.yaml", "known_failures: {edges/one-cell: bug 12}")
    stdout = workspace.run("stress", *SOLVER_OPTION, "--save", "saved.yaml", status=1).stdout
    assert "like the known failure edges/one-cell" in stdout
    assert yaml.safe_load(workspace.read("saved.yaml"))["expected"]["distance"] == 5
