"""The grader removes or replaces only the reports that it wrote."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers.workspace import OPEN_CASE, ROOT, read_files, wait_until

import grader

CORRECT_ANSWERS = "contestant,answer\nana,3 DRR\n"


@pytest.fixture(autouse=True)
def write_case_and_answers(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("answers.csv", CORRECT_ANSWERS)


@pytest.mark.parametrize(
    "name", ["index.html", "report.json", "junit.xml", "grader.log", "scores.csv", "feedback", "feedback/ana.html"]
)
def test_judge_fails_without_changes_when_user_file_has_report_name(workspace, name):
    workspace.write(f"reports/{name}", "user data")
    before = read_files(workspace.path)
    assert (
        f"reports/{name}: a report needs this name"
        in workspace.run("judge", "--answers", "answers.csv", status=2).stderr
    )
    assert read_files(workspace.path) == before


@pytest.mark.parametrize("name", ["grader.log", "index.html", "feedback"])
def test_judge_neither_follows_nor_replaces_symlink_with_report_name(workspace, name):
    workspace.run("judge", "--answers", "answers.csv", "--report", "earlier", status=0)
    (workspace.path / "reports").mkdir()
    (workspace.path / "reports" / name).symlink_to(workspace.path / "earlier" / name)
    before = read_files(workspace.path / "earlier")
    assert f"reports/{name}:" in workspace.run("judge", "--answers", "answers.csv", status=2).stderr
    assert read_files(workspace.path / "earlier") == before
    assert (workspace.path / "reports" / name).is_symlink()


def test_check_keeps_user_files_named_like_reports_it_does_not_write(workspace):
    names = ["scores.csv", "results.json", "gradebook.csv", "previous.json", "junit-2.xml", "feedback/ana.html"]
    for name in names:
        workspace.write(name, "user data")
    workspace.run("check", "--report", ".", status=0)
    workspace.run("check", "--report", ".", status=0)
    assert [workspace.read(name) for name in names] == ["user data"] * len(names)


@pytest.mark.parametrize("name", ["scores.csv", "feedback/ana.html", "report.json", "junit.xml", "grader.log"])
def test_rerun_refuses_to_replace_edited_report(workspace, name):
    workspace.run("judge", "--answers", "answers.csv", status=0)
    edited = workspace.read(f"reports/{name}") + "Well done."
    workspace.write(f"reports/{name}", edited.encode())
    assert "edited since" in workspace.run("judge", "--answers", "answers.csv", status=2).stderr
    assert workspace.read(f"reports/{name}") == edited


def test_judge_refuses_to_overwrite_its_input_file(workspace):
    workspace.write("scores.csv", CORRECT_ANSWERS)
    workspace.run("judge", "--answers", "scores.csv", "--report", ".", status=2)
    assert workspace.read("scores.csv") == CORRECT_ANSWERS


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "typo"),
        ("check", "-k", "typo"),
        ("check", "--baseline", "reports", "-k", "typo"),
        ("check", "--baseline", "typo.json"),
        ("check", "--solver", "typo:solve"),
        ("check", "--fail-slower"),
        ("judge", "typo.py"),
        ("judge", "--answers", "answers.csv", "-k", "typo"),
        ("judge", "--answers", "answers.csv", "--adjust", "typo.csv"),
        ("merge", "typo"),
    ],
    ids=" ".join,
)
def test_run_with_invalid_arguments_modifies_no_file(workspace, arguments):
    workspace.run("check", status=0)
    before = read_files(workspace.path)
    workspace.run(*arguments, status=2)
    assert read_files(workspace.path) == before


def test_run_with_invalid_arguments_leaves_no_report_directory(workspace):
    workspace.run("check", "-k", "typo", status=2)
    assert not (workspace.path / "reports").exists()


def test_rerun_removes_all_previous_reports(workspace):
    workspace.run("judge", "--answers", "answers.csv", status=0)
    workspace.run("check", status=0)
    remaining_names = {path.name for path in (workspace.path / "reports").iterdir()}
    assert remaining_names == {"index.html", "junit.xml", "report.json", "grader.log", "grader-files.json"}


def test_check_refuses_report_directory_without_manifest_but_reads_it_as_baseline(workspace):
    shutil.copytree(ROOT / "tests/data/formats/1/reports", workspace.path / "reports")
    before = read_files(workspace.path / "reports")
    assert "from release 0.1.0" in workspace.run("check", status=2).stderr
    workspace.run("judge", "--answers", "answers.csv", "--baseline", "reports", "--report", "new", status=0)
    assert read_files(workspace.path / "reports") == before


def test_check_replaces_only_unedited_reports_of_release_2(workspace):
    shutil.copytree(ROOT / "tests/data/formats/2/reports", workspace.path / "reports")
    workspace.write("reports/feedback/bo.html", "Well done.")
    workspace.run("check", status=0)
    names = set(read_files(workspace.path / "reports"))
    assert names == {"index.html", "junit.xml", "report.json", "grader.log", "grader-files.json", "feedback/bo.html"}


def test_rerun_keeps_copies_of_reports(workspace):
    workspace.run("judge", "--answers", "answers.csv", status=0)
    copies = {"feedback/ana.html": "feedback/ana-commented.html", "junit.xml": "junit-2.xml"}
    for source, destination in copies.items():
        shutil.copy(workspace.path / "reports" / source, workspace.path / "reports" / destination)
    workspace.run("check", status=0)
    assert all((workspace.path / "reports" / name).exists() for name in copies.values())
    assert not (workspace.path / "reports/feedback/ana.html").exists()


def test_rerun_refuses_to_replace_edited_gradescope_results(workspace):
    workspace.run("judge", "--answers", "answers.csv", "--gradescope", status=0)
    workspace.write("reports/results.json", workspace.read("reports/results.json").replace("100", "55", 1).encode())
    workspace.run("judge", "--answers", "answers.csv", "--gradescope", status=2)
    assert json.loads(workspace.read("reports/results.json"))["score"] == 55


def read_reports(workspace):
    files = read_files(workspace.path / "reports")
    return {name: data for name, data in files.items() if name.endswith((".html", ".csv", ".xml", "report.json"))}


def stop_slow_run(workspace, signal_number):
    workspace.write("slow.py", "import time; time.sleep(60)")
    process = workspace.start("judge", "slow.py")
    wait_until((workspace.path / "reports/UNFINISHED.txt").exists)
    process.send_signal(signal_number)
    process.wait(60)


def test_killed_run_keeps_previous_reports_and_marks_them(workspace):
    workspace.run("judge", "--answers", "answers.csv", status=0)
    before = read_reports(workspace)
    stop_slow_run(workspace, signal.SIGKILL)
    assert len(before) == 5
    assert read_reports(workspace) == before
    assert "has not finished" in workspace.run("merge", "reports", "--report", "merged", status=2).stderr
    workspace.run("judge", "--answers", "answers.csv", "--baseline", "reports", status=0)
    assert not (workspace.path / "reports/UNFINISHED.txt").exists()


def test_interrupted_runs_keep_last_complete_report(workspace):
    workspace.run("judge", "--answers", "answers.csv", status=0)
    scores = workspace.read("reports/scores.csv")
    for _ in range(2):
        stop_slow_run(workspace, signal.SIGTERM)
        assert not workspace.read_report()["complete"]
    workspace.run("merge", "reports/previous.json", status=0)
    assert workspace.read("reports/scores.csv") == scores


@pytest.mark.parametrize("failing_name", ["index.html", "report.json"])
def test_failed_rename_restores_previous_reports(workspace, monkeypatch, failing_name):
    workspace.run("judge", "--answers", "answers.csv", status=0)
    before = read_reports(workspace)
    replace = os.replace

    def replace_or_fail(source, destination):
        if ".drafts-" in source and source.endswith(failing_name):
            raise OSError(28, "No space left on device")
        replace(source, destination)

    monkeypatch.setattr(os, "replace", replace_or_fail)
    with pytest.raises(grader.GraderError, match="No space left"):
        grader.check(workspace.path / "cases", report=workspace.path / "reports")
    assert read_reports(workspace) == before


@pytest.mark.parametrize("rename_count", [0, 1, 2, 4, 8, 11, 13])
def test_rerun_recovers_from_kill_during_renames(workspace, rename_count):
    workspace.run("judge", "--answers", "answers.csv", status=0)
    workspace.write(
        "killed.py",
        "import itertools, os, grader\n"
        "replace, counter = os.replace, itertools.count()\n"
        f"os.replace = lambda *paths: os._exit(9) if next(counter) == {rename_count} else replace(*paths)\n"
        "grader.judge(answers='answers.csv', report='reports')\n",
    )
    assert subprocess.run([sys.executable, "killed.py"], cwd=workspace.path, check=False).returncode == 9
    grader.check(workspace.path / "cases", report=workspace.path / "reports")
    remaining = {Path(name).name for name in read_files(workspace.path / "reports") if not name.endswith(".tmp")}
    assert remaining == {"index.html", "junit.xml", "report.json", "grader.log", "grader-files.json"}


def test_concurrent_run_fails_when_report_directory_is_locked(workspace):
    workspace.write("slow.py", "import time; time.sleep(4); print('3 DRR')")
    first_process = workspace.start("judge", "slow.py")
    wait_until((workspace.path / "reports/grader.log").exists)
    assert "another run is writing" in workspace.run("judge", "--answers", "answers.csv", status=2).stderr
    assert first_process.wait(60) == 0
    assert list(workspace.read_scores()) == ["slow.py"]
