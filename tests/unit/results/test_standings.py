"""Scores and standings, computed from synthetic results."""

import pytest
from helpers.fuzzing import assert_parser_handles_mutations
from helpers.runs import create_judge_run

from grader import GraderError
from grader.results.run import GroupInfo, SubmissionInfo
from grader.results.scoring.policy_options import resolve_policy
from grader.results.scoring.scores import compute_raw_scores
from grader.results.scoring.standings import apply_scoring_policy, describe_score_changes, sort_by_rank
from grader.results.scoring_policy import AttemptRule, ScoreAdjustment, ScoringPolicy
from grader.submissions.expected_verdicts import EXPECTED_LABEL_BY_DIRECTORY


def compute_final_scores(verdicts, submission_infos=None, **policy):
    run = create_judge_run(verdicts, submission_infos)
    return {
        score.submission: score
        for score in apply_scoring_policy(compute_raw_scores(run), run.submission_infos, ScoringPolicy(**policy))
    }


def create_attempt_infos(contestant, *names, late=()):
    return {
        name: SubmissionInfo(contestant=contestant, attempt=attempt_number, late=name in late)
        for attempt_number, name in enumerate(names, 1)
    }


def test_raw_score_follows_group_scoring_and_ignores_ungrouped_cases():
    groups = {"proportional": GroupInfo("30", "each", 3), "all_or_nothing": GroupInfo("70", "all", 2)}
    (score,) = compute_raw_scores(create_judge_run({"a": "AC WA AC AC TLE AC"}, groups=groups))
    assert (score.groups, score.score, score.max_score) == ({"proportional": 20, "all_or_nothing": 0}, 20, 100)
    assert (score.verdict, score.passed, score.total) == ("WA", 4, 6)


def test_raw_score_rounds_total_once():
    groups = {name: GroupInfo("1", "each", 3) for name in "xyz"}
    (score,) = compute_raw_scores(create_judge_run({"a": "AC WA WA " * 3}, groups=groups))
    assert (score.groups["x"], score.score) == (0.33, 1)


def test_raw_score_rounds_half_up():
    (score,) = compute_raw_scores(create_judge_run({"a": "AC WA"}, groups={".": GroupInfo("0.25", "each", 2)}))
    assert score.score == 0.13


def test_rank_is_shared_by_equal_scores_and_none_after_error():
    scores = compute_final_scores({"a": "AC WA", "b": "AC AC", "c": "WA AC", "d": "WA WA", "e": "AC ERROR"})
    assert [(score.contestant, score.score, score.rank) for score in sort_by_rank(scores.values())] == [
        ("b", 100, 1),
        ("a", 50, 2),
        ("c", 50, 2),
        ("d", 0, 4),
        ("e", None, None),
    ]


@pytest.mark.parametrize(
    ("directory", "matching_verdicts", "other_verdicts"),
    [
        ("accepted", ["AC AC"], ["AC WA", "CE CE"]),
        ("wrong_answer", ["AC WA"], ["AC AC", "WA TLE"]),
        ("time_limit_exceeded", ["TLE AC"], ["AC AC", "TLE RE"]),
        ("run_time_error", ["RE AC", "MLE OLE"], ["AC AC", "RE WA"]),
        ("brute_force", ["AC TLE", "MLE TLE"], ["AC AC", "TLE WA"]),
        ("rejected", ["AC WA", "TLE RE"], ["AC AC", "CE CE", "WA ERROR"]),
        ("partially_accepted", ["AC WA", "TLE AC"], ["AC AC", "WA WA"]),
    ],
)
def test_as_expected_is_true_only_for_verdicts_that_match_directory(directory, matching_verdicts, other_verdicts):
    verdicts = {sequence: sequence for sequence in matching_verdicts + other_verdicts}
    run = create_judge_run(
        verdicts, dict.fromkeys(verdicts, SubmissionInfo(expected_verdict=EXPECTED_LABEL_BY_DIRECTORY[directory]))
    )
    assert {score.submission for score in compute_raw_scores(run) if score.as_expected} == set(matching_verdicts)


def test_as_expected_is_true_when_partial_run_lacks_expected_failure():
    (score,) = compute_raw_scores(
        create_judge_run({"a": "AC"}, {"a": SubmissionInfo(expected_verdict="WA")}, pattern="0")
    )
    assert score.as_expected


@pytest.mark.parametrize(("rule", "expected_submission"), [(AttemptRule.BEST, "v2"), (AttemptRule.LAST, "v10")])
def test_attempt_rule_counts_one_attempt_per_contestant(rule, expected_submission):
    verdicts = {"v1": "WA WA", "v2": "AC AC", "v3": "AC AC", "v10": "AC WA"}
    scores = compute_final_scores(verdicts, create_attempt_infos("ana", *verdicts), attempts=rule)
    assert [
        (score.contestant, score.submission, score.attempts, score.rank) for score in sort_by_rank(scores.values())
    ] == [("ana", expected_submission, 4, 1)]
    assert (scores["v1"].score, scores["v1"].rank) == (0, None)


def test_best_attempt_has_no_score_when_any_attempt_has_error():
    scores = compute_final_scores(
        {"v1": "AC WA", "v2": "AC ERROR"}, create_attempt_infos("ana", "v1", "v2"), attempts=AttemptRule.BEST
    )
    assert [score.score for score in sort_by_rank(scores.values())] == [None]


def test_best_attempt_is_selected_after_late_penalty():
    submission_infos = create_attempt_infos("ana", "v1", "v2", late=["v2"])
    scores = compute_final_scores(
        {"v1": "AC WA", "v2": "AC AC"}, submission_infos, attempts=AttemptRule.BEST, late_penalty=60
    )
    assert scores["v1"].counted
    assert (scores["v2"].raw_score, scores["v2"].score) == (100, 40)


def test_late_submission_keeps_score_when_there_is_no_penalty():
    score = compute_final_scores({"a": "AC"}, {"a": SubmissionInfo(late=True)})["a"]
    assert (score.late, score.score, score.changes) == (True, 100, ())


def test_score_changes_keep_reasons_and_determine_rank():
    adjustments = ScoreAdjustment("a", 20, "appeal"), ScoreAdjustment("a", -0.5, "style")
    verdicts = {"a": "AC AC WA", "b": "AC WA AC"}
    score = compute_final_scores(verdicts, {"a": SubmissionInfo(late=True)}, late_penalty=10, adjustments=adjustments)[
        "a"
    ]
    assert (score.raw_score, score.score, score.rank) == (66.67, 79.5, 1)
    assert describe_score_changes(score) == "late, 10% off (-6.67); appeal (+20); style (-0.5)"


def test_adjusted_score_is_none_after_error():
    assert compute_final_scores({"a": "ERROR"}, adjustments=(ScoreAdjustment("a", 5, "appeal"),))["a"].score is None


def test_set_score_overrides_error():
    adjustment = ScoreAdjustment("a", 70, "graded by reading", sets_score=True)
    score = compute_final_scores({"a": "ERROR"}, adjustments=(adjustment,))["a"]
    assert (score.score, score.raw_score, score.rank) == (70, 0, 1)


SUBMISSION_INFOS = {
    "Zoë Li": SubmissionInfo(student="Zoë Li", lms_id="77"),
    "Bo (1)": SubmissionInfo(student="Bo", lms_id="1"),
    "Bo (2)": SubmissionInfo(student="Bo", lms_id="2"),
}


def parse_adjustments(workspace, content):
    return resolve_policy(SUBMISSION_INFOS, adjustments_path=str(workspace.write("adjust.csv", content))).adjustments


@pytest.mark.parametrize(
    "content",
    [
        "contestant,points,reason\nZoë Li,-2.5,late work",
        '\ufeffAppeals\r\n\r\nReason; Points ;Contestant;By\r\n"late\r\nwork";\u22122,5;zoe\u0308  li;me\r\n;;;\r\n',
        "contestant\tpoints\treason\n77\t-2.50\tlate work\u00a0\n",
    ],
)
def test_adjustments_parser_accepts_spreadsheet_csv_variants(workspace, content):
    assert parse_adjustments(workspace, content.encode()) == (ScoreAdjustment("Zoë Li", -2.5, "late work"),)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Zoe Lee,5,appeal", "there is no contestant 'Zoe Lee'; did you mean `Zoë Li`?"),
        ("Bo,5,appeal", "'Bo' could be `Bo (1)` or `Bo (2)`"),
        ("77,5%,appeal", "`points` cannot be '5%'"),
        ('77,"1,000",appeal', "`points` cannot be '1,000'"),
        ("77,2,5,appeal", "this row has more cells than the header"),
        ("77,5,", "this row has no reason"),
        ('77,5,"appeal\n1,5,appeal', "a quote in this row is never closed"),
    ],
)
def test_adjustments_parser_rejects_invalid_row_with_line_number(workspace, row, message):
    with pytest.raises(GraderError) as error_info:
        parse_adjustments(workspace, f"contestant,points,reason\n{row}\n")
    assert f"adjust.csv:2: {message}" in str(error_info.value)


@pytest.mark.parametrize("percent", ["-1", "101", "nan", "ten", ""])
def test_resolve_policy_rejects_invalid_late_penalty(percent):
    with pytest.raises(GraderError, match="from 0 to 100"):
        resolve_policy(SUBMISSION_INFOS, late_penalty=percent)


def test_resolve_policy_rejects_attempt_rule_when_run_has_no_attempts():
    with pytest.raises(GraderError, match="no contestant has attempts"):
        resolve_policy(SUBMISSION_INFOS, attempts="best")


def test_resolve_policy_overrides_only_given_options_of_base_policy():
    base_policy = ScoringPolicy(AttemptRule.LAST, late_penalty=50)
    assert resolve_policy(SUBMISSION_INFOS, late_penalty="10%", base_policy=base_policy) == ScoringPolicy(
        AttemptRule.LAST, late_penalty=10
    )


def test_adjustments_parser_accepts_or_rejects_mutated_input(workspace):
    sample = b'contestant,points,reason\r\n77,-2.5,"late, twice"\r\nBo (1),+3,appeal\r\n'
    assert_parser_handles_mutations(lambda data: parse_adjustments(workspace, data), [sample])
