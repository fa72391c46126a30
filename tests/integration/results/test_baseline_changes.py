"""Results whose verdict, reason or time differs from the baseline."""

import pytest
from helpers.workspace import OPEN_CASE

SOLVER_BODIES = {"unreachable": "return None", "distance": "return 7", "raises": "raise KeyError"}


@pytest.mark.parametrize(
    ("before", "after", "expected_status"),
    [("unreachable", "raises", 1), ("raises", "raises", 0), ("raises", "distance", 0), ("unreachable", "distance", 0)],
)
def test_check_fails_only_when_known_failure_becomes_a_crash(workspace, before, after, expected_status):
    workspace.write("cases/a.yaml", 'maze: "00"')
    workspace.write("before.py", f"def solve(grid, start, goal): {SOLVER_BODIES[before]}")
    workspace.write("after.py", f"def solve(grid, start, goal): {SOLVER_BODIES[after]}")
    workspace.run("check", "--solver", "before.py:solve", "--report", "baseline", status=1)
    result = workspace.run("check", "--solver", "after.py:solve", "--baseline", "baseline", status=expected_status)
    assert ("changed from false-unreachable to raised" in result.stdout) == bool(expected_status)


def test_judge_fails_when_wrong_answer_becomes_runtime_error(workspace):
    workspace.judge_program("ana.py", "print(7)")
    workspace.write("submissions/ana.py", "raise KeyError")
    result = workspace.run("judge", "submissions/ana.py", "--baseline", "reports", status=1)
    assert "to RE since the baseline" in result.stdout


def test_judge_with_baseline_lists_slowdown_without_failing(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("a.py", "print('3 DRR')")
    workspace.run("judge", "a.py", "--report", "before", status=0)
    workspace.write("a.py", "import time\nwhile time.process_time() < 0.5: pass\nprint('3 DRR')")
    assert (
        "Significantly slower (1):\n  a.py on a"
        in workspace.run("judge", "a.py", "--baseline", "before", status=0).stdout
    )


def test_judge_does_not_count_timeout_as_new_when_baseline_skipped_the_case(workspace):
    workspace.write("cases/suite.yaml", "{hidden: true, scoring: all, limits: {time: 300ms}}")
    workspace.write("cases/a.yaml", 'maze: "00"')
    workspace.write("cases/b.yaml", 'maze: "000"')
    workspace.write("ana.py", "while True: pass")
    workspace.run("judge", "ana.py", "--report", "baseline", status=1)
    assert workspace.read_verdicts("baseline") == {"a": "TLE", "b": "SKIPPED"}
    workspace.write("ana.py", "is_slow = input() != '1 2'\nwhile is_slow: pass\nprint('1 R')")
    workspace.run("judge", "ana.py", "--baseline", "baseline", status=0)
    assert workspace.read_verdicts() == {"a": "AC", "b": "TLE"}


def test_run_with_pattern_passes_on_reference_times_of_unselected_cases(workspace):
    options = ("check", "--solver", "solver.py:solve")
    source = "import time\ndef solve(grid, start, goal):\n    end = time.process_time() + {}\n"
    source += "    while time.process_time() < end: pass\n    return 1"
    workspace.env["PYTHONDONTWRITEBYTECODE"] = "1"
    workspace.write("cases/first.yaml", 'maze: "00"')
    workspace.write("cases/second.yaml", 'maze: "00"')
    workspace.write("solver.py", source.format(0))
    workspace.run(*options, status=0)
    for _ in range(2):
        workspace.run(*options, "--baseline", "reports", "-k", "first", status=0)
    assert list(workspace.read_verdicts()) == ["first"]
    workspace.write("solver.py", source.format(0.2))
    workspace.run(*options, "--baseline", "reports", status=0)
    report = workspace.read_report()
    assert report["changes"]["slower"] == [["", "first"], ["", "second"]]
    assert "unselected_results" not in report
