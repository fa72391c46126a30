"""When the counterexample search runs, and which of its executions the graded cases replace."""

from helpers.buggy_programs import generate_cases
from helpers.workspace import ACCEPTED_SUBMISSIONS

CORRECT_SOURCE = (ACCEPTED_SUBMISSIONS / "bfs.py").read_text()
COUNTS_CELLS_SOURCE = CORRECT_SOURCE.replace("len(path)", "len(path) + 1")
CORRIDOR_CASE = f"maze: '{'0' * 99}'"  # no probe has 99 columns


def format_log_statement(workspace, expression):
    return f"print({expression}, file=open({str(workspace.path / 'runs')!r}, 'a'))\n"


def judge_and_read_log(workspace, *arguments):
    workspace.write("runs", "")
    workspace.run("judge", *arguments, "--no-sandbox", "--no-cache", status=1)
    return workspace.read("runs").splitlines()


def test_search_runs_while_another_submission_is_graded(workspace):
    workspace.write("cases/a.yaml", CORRIDOR_CASE)
    marker = str(workspace.path / "searched")
    workspace.write("all/wrong.py", COUNTS_CELLS_SOURCE + f"if cols != 99: open({marker!r}, 'w')\n")
    workspace.write(
        "all/waits.py", f"import os, time\nwhile not os.path.exists({marker!r}): time.sleep(0.01)\n{CORRECT_SOURCE}"
    )
    workspace.run("judge", "all", "--no-sandbox", "-j", 2, status=1)
    assert workspace.read_scores()["waits.py"]["verdict"] == "AC"


def test_borderline_rerun_overlaps_no_search_and_precedes_its_own(workspace):
    workspace.write("cases/a.yaml", CORRIDOR_CASE)
    workspace.write("cases/suite.yaml", "limits: {time: 0.5s}\nlanguages: {python: {time_multiplier: 1}}")
    workspace.write("all/wrong.py", COUNTS_CELLS_SOURCE + format_log_statement(workspace, "'wrong', cols == 99"))
    busy_loop = "import time\nwhile cols == 99 and time.process_time() < 0.52: pass\n"
    workspace.write(
        "all/slow.py", COUNTS_CELLS_SOURCE + busy_loop + format_log_statement(workspace, "'slow', cols == 99")
    )
    log = judge_and_read_log(workspace, "all", "-j", 2)
    _, rerun_index = (index for index, line in enumerate(log) if line == "slow True")
    assert set(log[:rerun_index]) == {"wrong True", "wrong False", "slow True"}
    assert set(log[rerun_index + 1 :]) == {"slow False"}


def test_search_runs_one_probe_when_cases_prove_the_hint(workspace):
    generate_cases(workspace, "default", "--max-size", 20)
    workspace.write("a.py", COUNTS_CELLS_SOURCE + format_log_statement(workspace, "1"))
    run_count = len(judge_and_read_log(workspace, "a.py"))
    assert run_count == len(workspace.read_verdicts()) + 1
    [hint] = workspace.read_scores()["a.py"]["public_hints"]
    assert "count cells" in hint


def test_search_omits_probe_that_passed_as_a_case(workspace):
    workspace.write("cases/a.yaml", CORRIDOR_CASE)
    workspace.write("a.py", CORRECT_SOURCE + format_log_statement(workspace, "maze") + "assert cols != 99\n")
    assert judge_and_read_log(workspace, "a.py").count("['0']") == 1
    workspace.write("cases/probe.yaml", "maze: '0'")
    assert judge_and_read_log(workspace, "a.py").count("['0']") == 1
