import os
import re
import shutil
import signal
import sqlite3
from contextlib import closing, suppress

import pytest
from helpers.workspace import ACCEPTED_SUBMISSIONS, strip_volatile_fields, wait_until

import grader
from grader.build import cache
from grader.grading.outcome import Outcome
from grader.runners.judge.outcome_cache import OutcomeCache


@pytest.fixture
def contest_workspace(workspace):
    for length in range(1, 11):
        workspace.write(f"cases/{length}.yaml", f"maze: '{'0' * length}'")
    workspace.write("all/a.c", (ACCEPTED_SUBMISSIONS / "bfs.c").read_bytes())
    workspace.write("all/b.py", "print(1, 'R')")
    return workspace


def judge_and_count_cache_misses(workspace, *options):
    workspace.run("judge", "all", *options, status=1)
    return int(re.search(r"(\d+) runs to do", workspace.read("reports/grader.log"))[1])


def test_judge_reruns_only_changed_submissions_and_cases(contest_workspace):
    assert judge_and_count_cache_misses(contest_workspace) == 20
    first_report = contest_workspace.read_report()
    assert judge_and_count_cache_misses(contest_workspace) == 0
    assert contest_workspace.read_report()["results"] == first_report["results"]
    contest_workspace.write("all/late.py", "print(0)")
    assert judge_and_count_cache_misses(contest_workspace) == 10
    contest_workspace.write("cases/3.yaml", "maze: [00, 00]")
    assert judge_and_count_cache_misses(contest_workspace) == 3
    contest_workspace.write("cases/suite.yaml", "languages: {c: {flags: [-O1]}}")
    assert judge_and_count_cache_misses(contest_workspace) == 10
    for setting in ("limits: {time: 3s}", "order: RDLU", "paths: any", "protocol: lanqiao"):
        contest_workspace.write("cases/suite.yaml", setting)
        assert judge_and_count_cache_misses(contest_workspace) == 30
    assert (
        judge_and_count_cache_misses(contest_workspace, "--no-sandbox")
        == judge_and_count_cache_misses(contest_workspace, "--no-cache")
        == 30
    )


def test_check_and_judge_with_no_cache_create_no_cache_directory(contest_workspace):
    judge_and_count_cache_misses(contest_workspace, "--no-cache")
    contest_workspace.run("check")
    assert not (contest_workspace.path / "cache").exists()


def count_cached_outcomes(workspace):
    """Return the number of committed outcomes, or 0 if the database is not ready."""
    for path in (workspace.path / "cache").glob("*/outcomes.sqlite"):
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            return db.execute("SELECT count(*) FROM outcomes").fetchone()[0]
    return 0


def test_judge_resumes_from_cache_after_sigkill(contest_workspace):
    # Cache keys include a digest of the grader's source, so run a copy that cannot change between the two runs.
    shutil.copytree(os.path.dirname(grader.__file__), contest_workspace.path / "packages/grader")
    contest_workspace.env["PYTHONPATH"] = str(contest_workspace.path / "packages")
    contest_workspace.write("all/slow.py", "import time; time.sleep(0.5); print(0)")
    contest_workspace.run("judge", "all", "--no-cache", "--report", "uninterrupted")
    # A single worker caches the 20 fast outcomes first, then those of slow.py over several tasks.
    process = contest_workspace.start("judge", "all", "-j", 1)
    wait_until(lambda: count_cached_outcomes(contest_workspace) > 20)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert 0 < judge_and_count_cache_misses(contest_workspace) < 10
    assert strip_volatile_fields(contest_workspace.read_report()) == strip_volatile_fields(
        contest_workspace.read_report("uninterrupted")
    )


def test_concurrent_judge_runs_share_cache(contest_workspace):
    processes = [contest_workspace.start("judge", "all", "--report", name) for name in ("one", "two")]
    assert [process.wait(120) for process in processes] == [1, 1]
    assert strip_volatile_fields(contest_workspace.read_report("one")) == strip_volatile_fields(
        contest_workspace.read_report("two")
    )
    assert judge_and_count_cache_misses(contest_workspace) == 0


@pytest.mark.parametrize(
    "corrupt",
    [lambda data: b"junk" * 2000, lambda data: data[: len(data) // 2], lambda data: data.replace(b"WA", b"AC")],
)
def test_judge_rebuilds_corrupt_cache(contest_workspace, corrupt):
    judge_and_count_cache_misses(contest_workspace)
    first_report = strip_volatile_fields(contest_workspace.read_report())
    for file in (contest_workspace.path / "cache").rglob("*"):
        if file.is_file():
            file.write_bytes(corrupt(file.read_bytes()))
    assert judge_and_count_cache_misses(contest_workspace) > 0
    assert strip_volatile_fields(contest_workspace.read_report()) == first_report
    assert judge_and_count_cache_misses(contest_workspace) == 0


def test_judge_reruns_all_cases_when_cache_path_is_a_file(contest_workspace):
    contest_workspace.write("cache", "a regular file at the path of the cache directory")
    assert judge_and_count_cache_misses(contest_workspace) == judge_and_count_cache_misses(contest_workspace) == 20


def test_outcome_cache_evicts_old_entries_at_size_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    outcome_cache = OutcomeCache(True, max_bytes=400_000)
    for program in range(100):
        outcome_cache.save_outcomes(f"p{program}", [(bytes([batch]), Outcome("WA", "x" * 1000)) for batch in range(20)])
    assert (len(outcome_cache.load_outcomes("p0")), len(outcome_cache.load_outcomes("p99"))) == (0, 20)
    outcome_cache.close()
    assert os.path.getsize(outcome_cache.path) <= 400_000
    assert sqlite3.connect(outcome_cache.path).execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_build_cache_evicts_entries_at_size_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for program in range(100):
        cache.save_entry(f"p{program}", b"x" * 1000)
    cache.evict_old_entries(10_500)
    assert len(os.listdir(cache.get_build_cache_directory())) == 10
