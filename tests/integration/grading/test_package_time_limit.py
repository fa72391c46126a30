"""A problem package without a time limit derives one from its accepted submissions."""

import shutil

import pytest

BUSY_PROGRAM = "import time\nis_slow = input() == 'slow'\nwhile is_slow and time.process_time() < %s: pass\nprint(3)"


@pytest.fixture(autouse=True)
def write_package(workspace):
    workspace.write("cases/problem.yaml", "name: Busy")
    for stem, content in {"sample/1": "fast", "secret/2": "slow"}.items():
        workspace.write(f"cases/data/{stem}.in", content)
        workspace.write(f"cases/data/{stem}.ans", "3")
    workspace.write("cases/submissions/accepted/jury.py", BUSY_PROGRAM % 0.41)


def test_judge_and_show_accept_program_within_derived_limit_of_legacy_package(workspace):
    workspace.write("ana.py", BUSY_PROGRAM % 2.2)
    assert "time limit of 3 s is derived from accepted/jury.py" in workspace.run("judge", "ana.py", status=0).stdout
    workspace.run("show", "ana.py", "data/secret/2", status=0)


def test_judge_derives_limit_from_all_cases_by_rule_of_current_package(workspace):
    limits = "{time_resolution: 0.4, time_multipliers: {ac_to_time_limit: 3}}"
    workspace.write("cases/problem.yaml", f"{{problem_format_version: 2025-09, limits: {limits}}}")
    workspace.write("ana.py", "while True: pass")
    workspace.run("judge", "ana.py", "--cases", "cases/data/sample", status=1)
    assert "more than the 1.6 s" in workspace.read_report()["results"][0]["message"]


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("accepted/old.py", "print 3", (), "accepted/old.py is not accepted"),
        ("submissions.yaml", "slow/*: {use_for_time_limit: lower}", (), "`use_for_time_limit`"),
        ("submissions.yaml", "", ("--shard", "1/2"), "--shard"),
    ],
)
def test_judge_asks_for_limit_that_it_cannot_derive(workspace, name, content, options, cause):
    workspace.write(f"cases/submissions/{name}", content)
    workspace.write("ana.py", "print(3)")
    assert f"none can be derived: {cause}" in workspace.run("judge", "ana.py", *options, status=2).stderr
    workspace.write("cases/suite.yaml", "limits: {time: 2s}")
    workspace.run("judge", "ana.py", *options, status=0)


def test_judge_applies_default_limit_when_package_has_no_accepted_submissions(workspace):
    shutil.rmtree(workspace.path / "cases/submissions/accepted")
    workspace.write("ana.py", "print(3)")
    assert "no time limit, so 2 s applies" in workspace.run("judge", "ana.py", "--shard", "1/2", status=0).stdout
