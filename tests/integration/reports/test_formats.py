"""Tests of the reports that need no browser: console, JUnit, GitHub Actions and the contestant view."""

import shlex
from xml.etree import ElementTree

import msgspec
import pytest
from helpers.workspace import OPEN_CASE, Workspace

from grader.answers.verdict import Verdict
from grader.reports.common import messages
from grader.reports.common.contestant_view import create_contestant_views
from grader.reports.common.status import determine_run_status
from grader.reports.formats import github
from grader.reports.formats.console import format_console_report
from grader.reports.formats.junit import render_junit_files
from grader.reports.html.feedback import assign_feedback_paths, render_feedback_pages
from grader.reports.html.index_page import render_index_page
from grader.results.run import CaseInfo, GroupInfo, Result, Run, Selection, SubmissionInfo
from grader.results.scoring_policy import AttemptRule, ScoreAdjustment, ScoringPolicy
from grader.results.summary import RunSummary


def create_check_run(results, **fields):
    return Run("check", Selection(), "compiled", is_complete=True, results=list(results), **fields)


def create_two_case_run(results, submission_infos, **fields):
    """Return a run with the visible case `shown` and the hidden case `secret`, worth 50 points each."""
    cases = {"shown": CaseInfo(".", hidden=False), "secret": CaseInfo(".", hidden=True)}
    groups = {".": GroupInfo("100", "each", 2)}
    run = Run("judge", Selection(), "compiled", is_complete=True, cases=cases, groups=groups, **fields)
    return msgspec.structs.replace(run, results=results, submission_infos=submission_infos)


def create_results_for_both_cases(submission, verdict, message=""):
    return [
        Result(submission, case, verdict, message=message and f"{message} on {case}") for case in ("secret", "shown")
    ]


def create_failures(count):
    return [
        Result("", f"case{number}", Verdict.FAIL, message="wrong", file="a.yaml", line=1) for number in range(count)
    ]


def test_junit_splits_large_report_into_files_with_correct_totals():
    verdicts = [Verdict.PASS, Verdict.FAIL, Verdict.PASS, Verdict.ERROR]
    results = [Result("", f"\u8ff7\u5bab{number}", verdicts[number % 4], time=0.5) for number in range(4000)]
    files = dict(render_junit_files(RunSummary(create_check_run(results)), max_bytes=100_000))
    assert list(files) == ["junit.xml", *(f"junit-{number}.xml" for number in range(2, len(files) + 1))]
    assert len(files) > 3
    assert all(len(text.encode()) < 100_500 for text in files.values())
    suites = [ElementTree.fromstring(text).find("testsuite") for text in files.values()]
    for suite in suites:
        element_counts = [len(suite.findall(path)) for path in ("testcase", "testcase/failure", "testcase/error")]
        assert [int(suite.get(name)) for name in ("tests", "failures", "errors")] == element_counts
        assert float(suite.get("time")) == element_counts[0] * 0.5
    names = [case.get("name") for suite in suites for case in suite.findall("testcase")]
    assert names == sorted(result.case for result in results)


def test_junit_reports_slower_case_as_failure_with_fail_slower():
    baseline, current = (create_check_run([Result("", "a", Verdict.PASS, time=seconds)]) for seconds in (0.1, 0.9))
    ((_, text),) = render_junit_files(RunSummary(current, baseline, "yesterday", fail_slower=True))
    assert "0.10 s before, 0.90 s now" in ElementTree.fromstring(text).find(".//failure").text


def test_github_annotations_list_ten_errors_and_count_the_rest():
    lines = list(github.format_annotations(RunSummary(create_check_run(create_failures(25)))))
    assert [line.split()[0] for line in lines] == [*["::error"] * 10, "::notice"]
    assert "15 more failures" in lines[-1]


def test_github_annotations_list_new_failure_before_baseline_failures():
    lines = list(
        github.format_annotations(
            RunSummary(create_check_run(create_failures(31)), create_check_run(create_failures(30)))
        )
    )
    assert lines[0] == "::error file=a.yaml,line=1,title=FAIL case30::wrong"
    assert [line.split()[0] for line in lines[1:]] == ["::warning"] * 10


def test_summary_line_counts_cached_results():
    run = create_two_case_run(
        create_results_for_both_cases("ana", Verdict.AC), {"ana": SubmissionInfo()}, cached_result_count=2
    )
    assert messages.format_summary_line(RunSummary(run)) == "2 passed, 0 failed, 0 errors (2 results reused)"


def test_run_status_reports_no_new_failures_when_all_are_in_baseline():
    status = determine_run_status(
        RunSummary(create_check_run(create_failures(216)), create_check_run(create_failures(216)))
    )
    assert (status.title, status.reason) == ("Nothing newly fails", "216 cases failed, as in the baseline")


@pytest.mark.parametrize(
    "error",
    [
        "a.c:2:3: error: 'x' undeclared",
        "SyntaxError: invalid syntax",
        "error[E0425]: cannot find value `x`",
        "a.cs(3,9): error CS1002: ; expected",
        "a.c:(.text+0x8): undefined reference to `f'",
    ],
)
def test_extract_headline_returns_error_line_of_compiler_output(error):
    message = f"a.c: In function 'main':\na.c:1:1: warning: unused\n{error}\n    ^\n1 error"
    assert messages.extract_headline(Result("a", "b", Verdict.CE, message=message)) == error


@pytest.fixture
def adjusted_summary():
    submission_infos = {
        "ana/1": SubmissionInfo(contestant="ana", attempt=1),
        "ana/2": SubmissionInfo(contestant="ana", attempt=2, late=True, build_note="built as C++14"),
        "bo/1": SubmissionInfo(contestant="bo", attempt=1),
    }
    results = (
        create_results_for_both_cases("ana/1", Verdict.WA, "wrong")
        + create_results_for_both_cases("ana/2", Verdict.AC)
        + create_results_for_both_cases("bo/1", Verdict.AC)
    )
    adjustments = (ScoreAdjustment("ana", 3, "appeal upheld"), ScoreAdjustment("bo", -7, "copied a header"))
    policy = ScoringPolicy(attempts=AttemptRule.BEST, late_penalty=10, adjustments=adjustments)
    return RunSummary(
        create_two_case_run(results, submission_infos, policy=policy, roster_notes=["cy submitted nothing"])
    )


@pytest.mark.parametrize(
    "render_report",
    [
        lambda run_summary: "\n".join(format_console_report(run_summary)),
        lambda run_summary: dict(render_junit_files(run_summary))["junit.xml"],
        lambda run_summary: github.format_step_summary(run_summary).replace("\\", ""),
        render_index_page,
    ],
    ids=["console", "junit", "github", "index"],
)
def test_report_includes_raw_score_and_each_score_change(adjusted_summary, render_report):
    text = render_report(adjusted_summary)
    assert "attempt 2 of 2; raw score 100; late, 10% off (-10); appeal upheld (+3); built as C++14" in text
    assert "cy submitted nothing" in text.lower()


def test_feedback_omits_score_changes_of_other_contestants(adjusted_summary):
    page = dict(render_feedback_pages(adjusted_summary))["feedback/ana_2.html"]
    assert all(
        fragment in page for fragment in ("93 / 100", "late, 10% off", "appeal upheld", "attempt 2 of your 2", "C++14")
    )
    assert "copied a header" not in page and "submitted nothing" not in page


def test_contestant_view_has_only_verdict_of_hidden_case():
    run = create_two_case_run(
        create_results_for_both_cases("ana", Verdict.WA, "wrong"),
        {"ana": SubmissionInfo(hints=("from a hidden case",))},
    )
    (view,) = create_contestant_views(RunSummary(run))
    assert [(case.label, case.verdict, case.message) for case in view.cases] == [
        ("hidden case 1", "WA", ""),
        ("shown", "WA", "wrong on shown"),
    ]
    assert view.hints == ()


def test_feedback_explains_judge_error_without_its_message():
    run = create_two_case_run(
        create_results_for_both_cases("ana", Verdict.ERROR, "/srv/judge is full"), {"ana": SubmissionInfo()}
    )
    ((_, page),) = render_feedback_pages(RunSummary(run))
    assert "That is not your fault" in page and "/srv/judge" not in page


def test_feedback_paths_are_unique_on_case_insensitive_file_system():
    run = create_two_case_run([], dict.fromkeys(["a/b", "a_b", "A_B", "a_b-2", "../.."], SubmissionInfo()))
    names = list(assign_feedback_paths(run).values())
    assert len({name.casefold() for name in names}) == 5
    assert all(name.count("/") == 1 for name in names)


def test_run_notes_mention_late_penalty_when_no_submission_is_late():
    run = create_two_case_run(
        create_results_for_both_cases("ana", Verdict.AC),
        {"ana": SubmissionInfo()},
        policy=ScoringPolicy(late_penalty=10),
    )
    assert any("nobody is marked late" in note for note in messages.collect_run_notes(run))


BATCH_SUITE = """
protocol:
  input: "{rows} {cols}\\n{maze}"
  output: "{path}"
  base: 1
  letters: {D: S, L: W, R: E, U: N}
  batch: {size: 2, header: "{count}"}
"""


@pytest.fixture(scope="module")
def batch_feedback(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("batch"))
    workspace.write("cases/suite.yaml", BATCH_SUITE)
    workspace.write("cases/a.yaml", "maze: '00'")
    workspace.write("cases/b.yaml", "maze: |\n  00\n  10")
    workspace.write("answers.csv", "contestant,case,answer\nana,a,E\nana,b,SE\n")
    workspace.run("judge", "--answers", "answers.csv", status=1)
    return workspace.read("reports/feedback/ana.html")


def test_feedback_uses_index_base_and_move_letters_of_protocol(batch_feedback):
    assert "move 1 (S) hits the wall at [2, 1]" in batch_feedback
    assert "numbered from 1" in batch_feedback
    assert "<mark>S</mark>E" in batch_feedback


def test_feedback_identifies_and_draws_failing_case_of_batch(batch_feedback):
    assert "which is b:" in batch_feedback
    assert "This is maze 2 of the 2 in the input. 2 x 2 cells" in batch_feedback


def test_console_prints_actual_and_expected_answer_of_failing_solver(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("solver.py", "def solve(grid, start, goal): return [(0, 0), (0, 1), (0, 2), (1, 2)]")
    stdout = workspace.run("check", "--solver", "solver:solve", status=1).stdout
    assert "The solver's answer: path: [[0, 0], [0, 1], [0, 2], [1, 2]]" in stdout
    assert "Expected answer: distance: 3, path: [[0, 0], [1, 0], [1, 1], [1, 2]]" in stdout


def test_solver_follow_up_command_runs_one_case_and_keeps_full_report(workspace):
    workspace.write("cases/-a b.yaml", OPEN_CASE)
    workspace.write("cases/other.yaml", OPEN_CASE)
    workspace.write("solver.py", "def solve(grid, start, goal): return 'RRDU'")
    workspace.run("check", "--solver", "solver:solve", "--paths", "valid", status=1)
    failure = ElementTree.parse(workspace.path / "reports/junit.xml").find(".//failure").text
    _, *arguments = shlex.split(failure.partition("alone: ")[2])
    workspace.run(*arguments, status=1)
    assert workspace.read_verdicts("reports-one-case") == {"-a b": "FAIL"}
    assert workspace.read_report("reports-one-case")["paths"] == "valid"
    assert len(workspace.read_verdicts()) == 2


def test_feedback_page_is_written_when_locale_cannot_encode_name(workspace):
    workspace.env |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.run("judge", "--answers", workspace.write("sheet.csv", "contestant,answer\nJosé,3 DRR"), status=0)
    assert "<h1>José</h1>" in workspace.read("reports/feedback/Jos_.html")
