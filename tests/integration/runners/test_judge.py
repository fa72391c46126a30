import json
import os
import shutil

import pytest
from helpers.uploads import PYTHON_PROGRAM
from helpers.workspace import ACCEPTED_SUBMISSIONS, EXAMPLE_CONTEST, OPEN_CASE, strip_volatile_fields


@pytest.mark.needs("g++", "javac", "node", "rustc")
def test_example_contest_gets_expected_verdicts_and_hints(workspace):
    stdout = workspace.run(
        "judge", EXAMPLE_CONTEST / "submissions", "--cases", EXAMPLE_CONTEST / "cases", status=0
    ).stdout
    assert "15 of 15 got their expected verdict" in stdout
    hints = {name.partition("/")[2]: " ".join(score["hints"]) for name, score in workspace.read_scores().items()}
    for name, expected_text in {
        "wrong_order.py": "order RDUL. Try them in the order DLRU",
        "backwards.py": "backwards",
        "counts_cells.py": "count cells",
        "swapped.py": "rows and columns swapped",
        "start_is_goal.py": "start is the goal",
        "no_path.py": "unreachable",
        "all_paths.c": "the same cells repeatedly",
        "stale_index.py": "Read both coordinates of the parent",
        "marks_when_popped.py": "overwrites its parent",
    }.items():
        assert expected_text in hints.pop(name)
    assert not any(hints.values())
    assert "<failure" not in workspace.read("reports/junit.xml")


def test_judge_fails_when_verdict_differs_from_directory(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("all/wrong_answer/correct.py", PYTHON_PROGRAM)
    workspace.write("all/run_time_error/flood.py", "while True: print('x' * 99999)")
    assert "expects WA, but it passed" in workspace.run("judge", "all", status=1).stdout
    assert [score["as_expected"] for score in workspace.read_scores().values()] == [True, False]
    assert workspace.read("reports/junit.xml").count("<failure") == 1


def write_scored_groups(workspace):
    for group, settings, answers in (
        ("samples", "", "33"),
        ("thirds", "points: 10", "300"),
        ("thirds/inner", "points: 10", "300"),
        ("all_or_nothing", "points: 30\nscoring: all", "30"),
    ):
        workspace.write(f"cases/{group}/suite.yaml", settings)
        for case_index, answer in enumerate(answers):
            workspace.write(f"cases/{group}/{case_index}.yaml", OPEN_CASE)
            workspace.write(f"all/ana/{group}/{case_index}.out", f"{answer} DRR")


def test_judge_scores_groups_and_rounds_total_once(workspace):
    write_scored_groups(workspace)
    assert "2 of the cases are in no group" in workspace.run("judge", "all", status=1).stdout
    score = workspace.read_scores()["ana"]
    assert (score["score"], score["max_score"], score["partial"]) == (6.67, 50, False)


def test_judge_gives_no_points_for_partly_selected_all_or_nothing_group(workspace):
    write_scored_groups(workspace)
    workspace.run("judge", "all", "-k", "all_or_nothing/0", status=0)
    assert (workspace.read_scores()["ana"]["score"], workspace.read_scores()["ana"]["partial"]) == (0, True)


@pytest.mark.parametrize(
    ("suite", "case", "message"),
    [
        ("", OPEN_CASE.replace("3", "4"), "cases/a.yaml:4: `expected` is wrong"),
        ("protocol: poj", OPEN_CASE, "promises 5 rows"),
    ],
    ids=["wrong-answer", "violated-constraint"],
)
def test_judge_exits_2_without_report_when_suite_is_invalid(workspace, suite, case, message):
    workspace.write("cases/suite.yaml", suite)
    workspace.write("cases/a.yaml", case)
    assert message in workspace.run("judge", workspace.write("a.py", PYTHON_PROGRAM), status=2).stderr
    assert not (workspace.path / "reports/report.json").exists()


def test_suite_path_rule_overrides_preset(workspace):
    workspace.write("cases/suite.yaml", "protocol: cses")
    assert workspace.judge_program("a.py", "print('YES 3 RRD')")["verdict"] == "AC"
    workspace.write("cases/suite.yaml", "protocol: cses\npaths: smallest")
    assert workspace.judge_program("a.py", "print('YES 3 RRD')")["reason"] == "not-smallest"


def test_judge_gives_one_verdict_to_all_cases_of_batch(workspace):
    workspace.write("cases/suite.yaml", "protocol: {extends: default, batch: {size: 2, header: '{count}'}}")
    for name in ("a", "b", "c", "hidden/d"):
        workspace.write(f"cases/{name}.yaml", OPEN_CASE)
    workspace.judge_program("a.py", "print('3 DRR', '3 RRD' * (input() == '2'))")
    assert workspace.read_verdicts() == {"a": "WA", "b": "WA", "c": "AC", "hidden/d": "AC"}
    assert workspace.judge_program("a.py", "print('3 DRR', '3 RRD' * (input() == '2'))", "-k", "b")[
        "message"
    ].startswith("maze 2 of")


def write_echo_contest(workspace):
    workspace.write("cases/shown.yaml", OPEN_CASE)
    workspace.write("cases/secret/suite.yaml", "hidden: true")
    workspace.write("cases/secret/a.yaml", "maze: '0000000000000'")
    echo_program = (
        "import sys; text = sys.stdin.read(); print(text); print(text, file=sys.stderr); sys.exit(len(text) + 50)"
    )
    workspace.write("all/echo.py", echo_program)
    workspace.write("all/other.py", PYTHON_PROGRAM)


def test_feedback_omits_hidden_cases_and_other_submissions(workspace):
    write_echo_contest(workspace)
    workspace.run("judge", "all", status=1)
    page = workspace.read("reports/feedback/echo.py.html")
    assert "exited with code 70" in page and "<svg" in page
    assert not any(secret in page for secret in ("0000000000000", "code 78", "RRRRRR", "other.py"))


def test_rerun_removes_stale_feedback_page_and_keeps_user_file(workspace):
    write_echo_contest(workspace)
    workspace.write("reports/feedback/notes.txt", "user data")
    workspace.run("judge", "all", status=1)
    workspace.run("judge", "all/echo.py", status=1)
    assert sorted(os.listdir(workspace.path / "reports/feedback")) == ["echo.py.html", "notes.txt"]


def test_gradescope_results_give_only_verdict_of_hidden_case(workspace):
    write_echo_contest(workspace)
    workspace.run("judge", "all/echo.py", "--gradescope", status=1)
    results = json.loads(workspace.read("reports/results.json"))
    assert (results["score"], results["tests"][0]["output"]) == (0, "RE")


def test_judge_gives_no_hint_without_evidence(workspace):
    shutil.copytree(EXAMPLE_CONTEST / "cases", workspace.path / "cases")
    for name, source in {
        "always_unreachable.py": "print(-1)",
        "crashes.py": "1 / 0",
        "guesses.py": "print(3, 'RRD')",
        "zero.py": "print(0)",
        "only_one.py": "assert input() == '2 3'; print('3 DRR')",
    }.items():
        workspace.write(f"all/{name}", source)
    workspace.run("judge", "all", status=1)
    assert [score["hints"] for score in workspace.read_scores().values()] == [[]] * 5


def test_merged_judge_shards_equal_unsharded_run(workspace):
    arguments = (
        "judge",
        EXAMPLE_CONTEST / "submissions/wrong_answer",
        ACCEPTED_SUBMISSIONS / "bfs.py",
        "--cases",
        EXAMPLE_CONTEST / "cases",
    )
    workspace.run(*arguments, "--report", "unsharded", status=0)
    for shard in (1, 2, 3):
        workspace.run(*arguments, "--shard", f"{shard}/3", "--report", shard)
        shard_report = workspace.read_report(shard)
        assert shard_report["partial"] and shard_report["summary"]["total"] in (37, 38)
    workspace.run("merge", 1, 2, 3, status=0)
    assert strip_volatile_fields(workspace.read_report()) == strip_volatile_fields(workspace.read_report("unsharded"))
    for name in ("scores.csv", "feedback/wrong_answer_backwards.py.html"):
        assert workspace.read(f"reports/{name}") == workspace.read(f"unsharded/{name}")


def test_judge_lists_all_invalid_cases_before_grading(workspace):
    workspace.write("cases/broken.yaml", "maze: [")
    workspace.write("cases/ragged.yaml", "maze: ['00', '0']")
    workspace.write("cases/twice.yaml", OPEN_CASE)
    workspace.write("cases/twice.yml", OPEN_CASE)
    error_lines = workspace.run("judge", workspace.write("a.py", PYTHON_PROGRAM), status=2).stderr.splitlines()[1:]
    assert [line.partition(".")[0].strip() for line in error_lines] == ["cases/broken", "cases/ragged", "cases/twice"]
    assert "duplicate case id twice, also used at cases/twice.y" in error_lines[2]
