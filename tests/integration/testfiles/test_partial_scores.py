"""Partial scores from an output validator. The validator writes the program's output as the score."""

import pytest

VALIDATOR = "import sys\nopen(sys.argv[3] + '%s', 'w').write(input())\nsys.exit(42)"
CURRENT_PROBLEM = "{type: scoring, problem_format_version: 2025-09, limits: {time_limit: 2}}"
LEGACY_PROBLEM = "{type: scoring, validation: custom score, limits: {time_limit: 2}}"


def judge_scores(workspace, problem_yaml, group_files, file_name, scores, status=0):
    workspace.write("cases/problem.yaml", problem_yaml)
    workspace.write("cases/output_validators/check.py", VALIDATOR % file_name)
    for name, content in group_files.items():
        workspace.write(f"cases/data/secret/{name}", content)
    for index, score in enumerate(scores):
        workspace.write(f"cases/data/secret/{index}.in", str(score))
        workspace.write(f"cases/data/secret/{index}.ans", "")
    workspace.run("judge", workspace.write("echo.py", "print(input())"), status=status)
    return workspace.read_scores()["echo.py"]["score"]


@pytest.mark.parametrize(
    ("problem_yaml", "group_files", "file_name", "scores", "expected_score"),
    [
        (CURRENT_PROBLEM, {}, "score_multiplier.txt", [0.5, 1], 75),
        (CURRENT_PROBLEM, {}, "score.txt", [33.333334, 0, 10], 43.33),
        (CURRENT_PROBLEM, {"test_group.yaml": "score_aggregation: min"}, "score.txt", [80, 60], 60),
        (LEGACY_PROBLEM, {"testdata.yaml": "{accept_score: 10, grader_flags: min}"}, "score.txt", [7, 9], 7),
        (LEGACY_PROBLEM, {"suite.yaml": "points: 20"}, "score.txt", [7, 9], 16),
        ("limits: {time_limit: 2}", {}, "score.txt", [1, 1], 100),
    ],
    ids=["relative", "absolute", "minimum", "legacy", "suite-file", "pass-fail"],
)
def test_judge_scores_cases_by_validator(workspace, problem_yaml, group_files, file_name, scores, expected_score):
    assert judge_scores(workspace, problem_yaml, group_files, file_name, scores) == expected_score


def test_partial_score_survives_cache_and_merge_and_appears_in_feedback(workspace):
    for _ in range(2):
        assert judge_scores(workspace, CURRENT_PROBLEM, {}, "score.txt", [20, 50]) == 70
    workspace.run("merge", "reports", "--report", "merged", status=0)
    assert workspace.read_scores("merged")["echo.py"]["score"] == 70
    assert "part of the points on 1 case" in workspace.read("merged/feedback/echo.py.html")


@pytest.mark.parametrize(
    ("file_name", "score", "message"),
    [
        ("score.txt", 101, "gave 101 points, but the case has only 100"),
        ("score.txt", "nan", "got 'nan'"),
        ("score_multiplier.txt", 1.5, "got '1.5'"),
    ],
)
def test_judge_gives_error_for_invalid_score(workspace, file_name, score, message):
    assert judge_scores(workspace, CURRENT_PROBLEM, {}, file_name, [score], status=2) is None
    assert message in workspace.read_report()["results"][0]["message"]
