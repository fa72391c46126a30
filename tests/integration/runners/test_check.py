import os
import pty
import signal
import subprocess
import sys
import termios
import time
from random import Random
from xml.etree import ElementTree

import psutil
import pytest
from helpers.workspace import FAILING_CASE, GRADER_COMMAND, OPEN_CASE, ROOT, strip_volatile_fields, wait_until

from grader.mazes.families import generate_corridor_maze


def write_many_cases(workspace, count=450):
    for case_index in range(count):
        workspace.write(
            f"cases/{case_index % 7}/{case_index}.yaml", FAILING_CASE if case_index % 50 == 0 else OPEN_CASE
        )
    queries = "".join(
        f"  - {{goal: [0, {index % 9}], expected: {{distance: {index % 10}}}}}\n" for index in range(1500)
    )
    workspace.write("cases/queries.yaml", f"maze: '000000000'\nqueries:\n{queries}")
    workspace.write("cases/broken.yaml", "maze: [")


def write_slow_cases(workspace):
    workspace.write("cases/maze.txt", str(generate_corridor_maze(1501, 1501, Random(0))))
    workspace.write(
        "cases/slow.yaml", "maze_file: maze.txt\nqueries:\n" + "  - {expected: {distance: 1128000}}\n" * 20_000
    )


def test_check_passes_bundled_cases(workspace):
    assert "compiled engine" in workspace.run("check", ROOT / "cases", status=0).stdout
    assert workspace.read_report()["summary"]["passed"] >= 20


def test_check_reports_failure_with_explanation_and_diagram(workspace):
    workspace.write("cases/wall.YML", FAILING_CASE)
    workspace.write("cases/\u8ff7\u5bab.yaml", OPEN_CASE)
    stdout = workspace.run("check", status=1).stdout
    assert (
        "FAIL wall [hits-wall] (cases/wall.YML:5)\n  move 1 (R) hits the wall at [0, 1]\n    S X v\n    . . G" in stdout
    )
    assert stdout.splitlines()[-1].startswith("1 passed, 1 failed, 0 errors")
    assert workspace.read_verdicts() == {"wall": "FAIL", "\u8ff7\u5bab": "PASS"}
    suite = ElementTree.parse(workspace.path / "reports/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.find("testcase/failure").get("type")) == (
        "2",
        "1",
        "hits-wall",
    )


def test_check_reports_error_for_invalid_case_and_runs_others(workspace):
    workspace.write("cases/a.yaml", f"maze: '0x'\n---\n{OPEN_CASE}---\nname: bare\nmaze: '0'\n")
    workspace.write("cases/b.yaml", "")
    assert "grader update" in workspace.run("check", status=2).stdout
    assert workspace.read_verdicts() == {"a#1": "ERROR", "a#2": "PASS", "a#bare": "ERROR", "b": "ERROR"}


def test_check_exits_2_when_pattern_matches_no_case(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    assert "no case id matches" in workspace.run("check", "-k", "zzz", status=2).stderr


def test_check_exits_2_when_directory_has_no_cases(workspace):
    (workspace.path / "cases").mkdir()
    assert "no cases" in workspace.run("check", status=2).stderr


@pytest.mark.parametrize(
    ("paths", "expected_ids"),
    [(["one/deep/a.yaml"], ["deep/a"]), (["one/deep", "two", "two/a.yaml"], ["one/deep/a", "two/a"])],
)
def test_case_ids_are_relative_to_outermost_suite(workspace, paths, expected_ids):
    workspace.write("one/suite.yaml", "order: RDLU")
    workspace.write("one/deep/suite.yaml", "hidden: yes")
    workspace.write("one/deep/a.yaml", "maze: [00, 00]\nexpected: {path: RD}")
    workspace.write("two/a.yaml", OPEN_CASE)
    workspace.run("check", *paths, status=0)
    assert list(workspace.read_verdicts()) == expected_ids


def test_check_exits_2_when_two_files_have_same_case_id(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("cases/a.yml", OPEN_CASE)
    assert "two cases have the id a" in workspace.run("check", status=2).stdout


def test_check_exits_2_when_suite_file_is_invalid(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("cases/suite.yaml", "order: DLRU\nlimits: {memory: 256}")
    assert (
        "cases/suite.yaml:2: `memory` cannot be '256'; write it like 256MB" in workspace.run("check", status=2).stderr
    )


def test_check_results_and_log_records_do_not_depend_on_job_count(workspace):
    write_many_cases(workspace)
    workspace.run("check", "-j", 1, "--report", "one", status=2)
    stderr = workspace.run("check", "-j", 5, "-v", status=2).stderr
    assert strip_volatile_fields(workspace.read_report()) == strip_volatile_fields(workspace.read_report("one"))
    for log in (stderr, workspace.read("reports/grader.log")):
        assert log.count(": PASS") + log.count(": FAIL") == 1950


def test_check_splits_file_with_many_queries_across_workers(workspace):
    write_many_cases(workspace, 0)
    log = workspace.run("check", "-j", 2, "-v", status=2).stderr
    workers = {line.split()[2] for line in log.splitlines() if "queries#" in line}
    assert len(workers) > 1


def test_worker_crash_gives_error_only_for_crashing_case(workspace):
    write_many_cases(workspace)
    workspace.run("check", "--report", "no_crash")
    script = """
import os, sys
from grader.cases.reader import CaseEntry
from grader.cli.main import main
read_case = CaseEntry.read_case
def read_case_or_crash(entry):
    if entry.id_suffix == "#777" or entry.document.path.endswith("/33.yaml"):
        os.kill(os.getpid(), 9)
    return read_case(entry)
CaseEntry.read_case = read_case_or_crash
sys.exit(main())
"""
    process_result = subprocess.run(
        [sys.executable, "-c", script, "check"], cwd=workspace.path, env=workspace.env, timeout=120
    )
    assert process_result.returncode == 2
    assert workspace.read_verdicts() == workspace.read_verdicts("no_crash") | {"queries#777": "ERROR", "5/33": "ERROR"}


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_stops_workers_and_writes_incomplete_report(workspace, signal_number):
    write_slow_cases(workspace)
    process = workspace.start("check", "-j", 2)
    wait_until(lambda: len(psutil.Process(process.pid).children()) == 2)
    time.sleep(0.3)
    workers = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal_number)
    assert process.wait(10) == 130
    assert not any(worker.is_running() for worker in workers)
    assert workspace.read_report()["complete"] is False
    assert "interrupted" in workspace.read("reports/junit.xml")
    assert "incomplete" in workspace.run("check", "--baseline", "reports/report.json", status=2).stderr


def test_progress_bar_is_shown_only_on_terminal(workspace):
    write_many_cases(workspace)
    assert workspace.run("check").stderr == ""
    master_fd, slave_fd = pty.openpty()
    termios.tcsetwinsize(slave_fd, (24, 80))
    subprocess.run(
        [*GRADER_COMMAND, "check"], cwd=workspace.path, stdout=subprocess.DEVNULL, stderr=slave_fd, timeout=60
    )
    assert b"file/s" in os.read(master_fd, 65536)


def test_check_leaves_no_partial_report_when_disk_is_full(workspace):
    write_many_cases(workspace, 100)
    workspace.run("check")
    report_json, names = workspace.read("reports/report.json"), os.listdir(workspace.path / "reports")
    result = workspace.run_with_file_size_limit(150_000, "check", status=2)
    assert "cannot write the reports" in result.stderr
    assert sorted(os.listdir(workspace.path / "reports")) == sorted([*names, "UNFINISHED.txt"])
    assert workspace.read("reports/report.json") == report_json


def test_check_error_names_unwritable_report_directory(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    assert "cases/a.yaml/out: cannot write" in workspace.run("check", "--report", "cases/a.yaml/out", status=2).stderr


def test_check_with_baseline_fails_only_on_new_failures(workspace):
    for name, text in {"known": FAILING_CASE, "fixed": FAILING_CASE, "breaks": OPEN_CASE, "gone": OPEN_CASE}.items():
        workspace.write(f"cases/{name}.yaml", text)
    workspace.run("check", status=1)
    assert "No changes" in workspace.run("check", "--baseline", "reports/report.json", status=0).stdout
    workspace.write("cases/fixed.yaml", OPEN_CASE)
    workspace.write("cases/breaks.yaml", FAILING_CASE)
    (workspace.path / "cases/gone.yaml").rename(workspace.path / "cases/new.yaml")
    workspace.env |= {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"}
    stdout = workspace.run("check", "--baseline", "reports", status=1).stdout
    changes = {kind: [case for _, case in entries] for kind, entries in workspace.read_report()["changes"].items()}
    assert changes == {"newly_failing": ["breaks"], "fixed": ["fixed"], "new": ["new"], "gone": ["gone"], "slower": []}
    assert "::error file=cases/breaks.yaml,line=5,title=FAIL breaks::move 1" in stdout
    assert "::warning file=cases/known.yaml" in stdout
    assert "Newly failing (1)" in workspace.read("summary.md") and "Newly failing (1)" in workspace.read(
        "reports/index.html"
    )


def test_check_exits_2_when_baseline_is_missing(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    assert "cannot read" in workspace.run("check", "--baseline", "missing.json", status=2).stderr


def test_merged_check_shards_equal_unsharded_run(workspace):
    write_many_cases(workspace)
    workspace.run("check", "--report", "unsharded")
    for shard in (1, 2, 3):
        workspace.run("check", "--shard", f"{shard}/3", "--report", shard)
    totals = [workspace.read_report(shard)["summary"]["total"] for shard in "123"]
    assert max(totals) - min(totals) <= 2
    workspace.run("merge", 3, "1/report.json", 2, status=2)
    assert strip_volatile_fields(workspace.read_report()) == strip_volatile_fields(workspace.read_report("unsharded"))


@pytest.fixture
def sharded_workspace(workspace):
    """A workspace with the reports of three shards, in the directories 1, 2 and 3."""
    for shard in (1, 2, 3):
        workspace.write(f"cases/{shard}.yaml", FAILING_CASE)
    for shard in (1, 2, 3):
        workspace.run("check", "--shard", f"{shard}/3", "--report", shard)
    return workspace


@pytest.mark.parametrize(("shards", "message"), [((1, 2), "shard 3/3 is missing"), ((1, 2, 2, 3), "given twice")])
def test_merge_rejects_missing_or_repeated_shard(sharded_workspace, shards, message):
    assert message in sharded_workspace.run("merge", *shards, status=2).stderr


def test_merge_rejects_shard_that_ran_after_a_case_changed(sharded_workspace):
    sharded_workspace.write("cases/1.yaml", OPEN_CASE)
    sharded_workspace.run("check", "--shard", "3/3", "--report", 3)
    assert "not a shard of the same run" in sharded_workspace.run("merge", 1, 2, 3, status=2).stderr
