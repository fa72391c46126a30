"""The counterexample search of `judge`."""

import base64
import html
import re
import shutil

import pytest
from helpers.buggy_programs import WRONG_SUBMISSIONS, generate_cases, judge_bugs, make_program
from helpers.suites import load_case_directory
from helpers.workspace import ACCEPTED_SUBMISSIONS, EXAMPLE_CONTEST, OPEN_CASE, Workspace, strip_volatile_fields

from grader.protocols.writer import format_input

BACKWARDS_SUBMISSION = EXAMPLE_CONTEST / "submissions/wrong_answer/backwards.py"
START_IS_GOAL_SUBMISSION = EXAMPLE_CONTEST / "submissions/wrong_answer/start_is_goal.py"


def read_counterexamples(workspace, report_directory="reports"):
    return {
        name.rpartition("/")[2]: entrant["counterexample"]
        for name, entrant in workspace.read_report(report_directory)["entrants"].items()
    }


def get_maze_rows(counterexample):
    """Return the maze rows in the counterexample's input, which uses the default protocol."""
    return counterexample["detail"]["input"].splitlines()[2:]


def format_as_case(counterexample):
    start_row, start_col, goal_row, goal_col = counterexample["detail"]["input"].splitlines()[1].split()
    return f"maze: {get_maze_rows(counterexample)}\nstart: [{start_row}, {start_col}]\ngoal: [{goal_row}, {goal_col}]\n"


@pytest.fixture(scope="module")
def judged_workspace(tmp_path_factory):
    """A workspace in which the example submissions were judged on a generated suite."""
    workspace = Workspace(tmp_path_factory.mktemp("contest"))
    generate_cases(workspace, "default", "--max-size", 80)
    workspace.run("judge", *WRONG_SUBMISSIONS, ACCEPTED_SUBMISSIONS / "bfs.c", ACCEPTED_SUBMISSIONS / "bfs.py")
    return workspace


@pytest.fixture
def hidden_workspace(workspace):
    """A workspace with one visible case, and hidden cases that the wrong examples fail."""
    workspace.write("cases/a.yaml", "maze: '000'")
    workspace.write("cases/secret/suite.yaml", "hidden: true")
    workspace.write("cases/secret/b.yaml", OPEN_CASE)
    workspace.write("cases/secret/c.yaml", "maze: '0'")
    return workspace


@pytest.mark.parametrize("example", WRONG_SUBMISSIONS, ids=lambda path: path.stem)
def test_counterexample_has_at_most_30_cells_and_reproduces_verdict(judged_workspace, workspace, example):
    counterexample = read_counterexamples(judged_workspace)[example.name]
    assert len("".join(get_maze_rows(counterexample))) <= 30
    workspace.write("cases/counterexample.yaml", format_as_case(counterexample))
    assert workspace.judge_program(example.name, example.read_text())["verdict"] == counterexample["verdict"]


@pytest.mark.parametrize("example", WRONG_SUBMISSIONS, ids=lambda path: path.stem)
def test_judge_gives_wrong_example_one_specific_public_hint(judged_workspace, example):
    [score] = [score for name, score in judged_workspace.read_scores().items() if name.endswith(example.name)]
    assert len(score["public_hints"]) == 1 and "wrong one of several" not in score["public_hints"][0]


def test_judge_finds_no_counterexample_for_correct_program(judged_workspace):
    assert (read_counterexamples(judged_workspace)["bfs.c"], read_counterexamples(judged_workspace)["bfs.py"]) == (
        None,
        None,
    )


def test_feedback_shows_counterexample_and_no_hidden_maze(judged_workspace):
    pages = "".join(page.read_text() for page in judged_workspace.path.glob("reports/feedback/*.html"))
    assert all(
        counterexample["detail"]["input"].strip() in pages
        for counterexample in read_counterexamples(judged_workspace).values()
        if counterexample
    )
    suite_cases = load_case_directory(judged_workspace.path / "cases")
    shown_inputs = {html.unescape(text).strip() for text in re.findall(r"<pre[^>]*>(.*?)</pre>", pages, re.DOTALL)}
    shown_cases = [
        case for case in suite_cases if format_input(case.suite.protocol, [case.problem]).strip() in shown_inputs
    ]
    assert shown_cases, "the inputs of visible cases must be found, or hidden ones would be missed too"
    assert [case.id for case in shown_cases if case.suite.is_hidden] == []
    assert [case.id for case in suite_cases if case.suite.is_hidden and case.id in pages] == []
    counterexample_mazes = [
        get_maze_rows(counterexample)
        for counterexample in read_counterexamples(judged_workspace).values()
        if counterexample
    ]
    assert not any(
        case.suite.is_hidden and case.problem.maze.format_rows() in counterexample_mazes for case in suite_cases
    )


def test_counterexample_is_independent_of_hidden_cases(judged_workspace, hidden_workspace):
    hidden_workspace.run("judge", BACKWARDS_SUBMISSION)
    assert (
        read_counterexamples(hidden_workspace)["backwards.py"] == read_counterexamples(judged_workspace)["backwards.py"]
    )


def test_search_silently_skips_probe_equal_to_hidden_maze(hidden_workspace):
    hidden_workspace.run("judge", BACKWARDS_SUBMISSION)
    first = read_counterexamples(hidden_workspace)["backwards.py"]
    hints = [score["public_hints"] for score in hidden_workspace.read_scores().values()]
    hidden_workspace.write("cases/secret/same.yaml", f"maze: {get_maze_rows(first)}")  # with different endpoints
    hidden_workspace.run("judge", BACKWARDS_SUBMISSION, "-k", "secret/b")
    second = read_counterexamples(hidden_workspace)["backwards.py"]
    assert get_maze_rows(second) != get_maze_rows(first) and second.keys() == first.keys()
    assert [score["public_hints"] for score in hidden_workspace.read_scores().values()] == hints


def test_disabling_counterexamples_leaves_results_and_scores_unchanged(hidden_workspace):
    hidden_workspace.run("judge", BACKWARDS_SUBMISSION, START_IS_GOAL_SUBMISSION, "--report", "on")
    hidden_workspace.write("cases/suite.yaml", "counterexamples: false")
    hidden_workspace.run("judge", BACKWARDS_SUBMISSION, START_IS_GOAL_SUBMISSION, "--report", "off")
    assert all(read_counterexamples(hidden_workspace, "on").values()) and not any(
        read_counterexamples(hidden_workspace, "off").values()
    )
    assert (
        strip_volatile_fields(hidden_workspace.read_report("on"))["results"]
        == strip_volatile_fields(hidden_workspace.read_report("off"))["results"]
    )
    assert [score["score"] for score in hidden_workspace.read_scores("on").values()] == [
        score["score"] for score in hidden_workspace.read_scores("off").values()
    ]


def test_search_result_is_cached_unless_no_cache_is_passed(hidden_workspace):
    hidden_workspace.write("clock.py", "import time; print(time.time_ns())")
    outputs = []
    for options in ([], [], ["--no-cache"]):
        hidden_workspace.run("judge", "clock.py", *options)
        outputs.append(read_counterexamples(hidden_workspace)["clock.py"]["detail"]["output"])
    assert outputs[0] == outputs[1] != outputs[2]


def test_search_limits_run_count_when_only_hidden_case_fails(hidden_workspace):
    run_log = hidden_workspace.path / "runs"
    hidden_workspace.write("cases/secret/long.yaml", f"maze: '{'0' * 99}'")
    hidden_workspace.write(
        "a.py",
        (ACCEPTED_SUBMISSIONS / "bfs.py").read_text() + f"open({str(run_log)!r}, 'a').write('x')\nassert cols != 99\n",
    )
    hidden_workspace.run("judge", "a.py", "--no-sandbox", status=1)
    assert read_counterexamples(hidden_workspace) == {"a.py": None}
    assert 30 < len(run_log.read_text()) <= 4 + 64
    assert "the smallest and the largest inputs" in hidden_workspace.read("reports/feedback/a.py.html")


def test_feedback_offers_maze_of_public_size_when_only_large_hidden_case_fails(hidden_workspace):
    hidden_rows = ["0" * 260] * 199 + ["1" + "0" * 259]
    hidden_workspace.write("cases/secret/large.yaml", f"maze: {hidden_rows}")
    hidden_workspace.write(
        "a.py", make_program("default").replace("steps, _ =", "assert rows < 200 or cols < 260\nsteps, _ =")
    )
    hidden_workspace.run("judge", "a.py", status=1)
    [encoded_input] = re.findall(
        r'download="input.txt" href="[^,]+,([^"]+)', hidden_workspace.read("reports/feedback/a.py.html")
    )
    size, _, *rows = base64.b64decode(encoded_input).decode().splitlines()
    assert size != "200 260" and len(rows) >= 200


def test_console_prints_each_hint_under_failure_that_it_explains(hidden_workspace):
    hidden_workspace.write("cases/secret/split.yaml", "maze: '010'")
    source = make_program("default", "reverse_order").replace("if steps else -1", "if steps else 1 / 0")
    stdout = hidden_workspace.run("judge", hidden_workspace.write("a.py", source), status=1).stdout
    blocks = {block.split()[0]: block for block in stdout.split("\n\n") if "Hint" in block}
    assert "Hint: Your program fails when the goal is unreachable" in blocks["RE"] and "order" not in blocks["RE"]
    assert "the order DLRU" in blocks["WA"] and "unreachable" not in blocks["WA"]


def test_search_stops_infinite_loop_early_and_reports_it(hidden_workspace):
    hidden_workspace.write("cases/secret/split.yaml", "maze: '010'")
    counterexample = judge_bugs(hidden_workspace, "default", ["infinite_loop_if_unreachable"])[
        "infinite_loop_if_unreachable"
    ]["counterexample"]
    assert counterexample["verdict"] == "TLE" and "stopped before the time limit" in counterexample["message"]
    assert counterexample["detail"]["expected"].strip() == "-1"


def test_search_does_not_report_slow_startup_as_timeout(hidden_workspace):
    busy_loop = "import time\nwhile time.process_time() < 0.9: pass\n"
    hidden_workspace.run("judge", hidden_workspace.write("slow.py", busy_loop + BACKWARDS_SUBMISSION.read_text()))
    assert read_counterexamples(hidden_workspace)["slow.py"]["verdict"] == "WA"


def test_search_repeats_maze_in_batch_to_expose_leaked_state(hidden_workspace):
    hidden_workspace.write("cases/suite.yaml", "protocol: {extends: default, batch: {size: 5, header: '{count}'}}")
    single_maze_program = "input()\n" + make_program("default")
    hidden_workspace.run("judge", hidden_workspace.write("once.py", single_maze_program), status=1)
    assert read_counterexamples(hidden_workspace)["once.py"]["detail"]["input"].startswith("2\n")


def test_merged_shards_have_same_counterexamples_and_hints_as_single_run(workspace):
    shutil.copytree(EXAMPLE_CONTEST / "cases", workspace.path / "cases")
    workspace.run("judge", START_IS_GOAL_SUBMISSION, BACKWARDS_SUBMISSION, "--report", "unsharded")
    for shard in range(1, 6):
        workspace.run(
            "judge", START_IS_GOAL_SUBMISSION, BACKWARDS_SUBMISSION, "--shard", f"{shard}/5", "--report", shard
        )
    workspace.run("merge", 5, 4, 3, 2, 1)
    assert workspace.read_report()["entrants"] == workspace.read_report("unsharded")["entrants"] and all(
        read_counterexamples(workspace).values()
    )
