"""The part of a run that a contestant may see. It is the only data source of all reports for contestants.

A view contains no data of other contestants, and none of the organiser's paths or notes. For a hidden case it contains
only the verdict, the group and a number, since an id such as `start-is-goal` describes the maze.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from grader.answers.verdict import Verdict
from grader.results.failure_detail import Counterexample, FailureDetail
from grader.results.run import ANSWERS_LANGUAGE, CaseInfo, GroupInfo, Result, Run
from grader.results.scoring.scores import DEFAULT_GROUP_NAME, Score, group_results_by_submission
from grader.results.summary import RunSummary

# A compile error is reported once per submission. The message of an ERROR describes the organiser's machine.
_VERDICTS_WITHOUT_MESSAGE = frozenset({Verdict.AC, Verdict.CE, Verdict.ERROR})


class CaseView(Struct, frozen=True, gc=False):
    """One result. `message` and `detail` are set only for a failure on a visible case."""

    label: str  # the id of a visible case; the group and number of a hidden one
    group: str | None
    is_hidden: bool
    verdict: Verdict
    message: str = ""
    detail: FailureDetail | None = None
    has_partial_score: bool = False


class ContestantView(Struct, frozen=True):
    """The results and feedback of one submission."""

    score: Score
    groups: dict[str, GroupInfo]
    is_partial: bool
    is_program: bool
    attempt_number: int
    build_message: str
    build_note: str
    hints: tuple[str, ...]
    counterexample: Counterexample | None
    cases: list[CaseView]


def create_contestant_views(run_summary: RunSummary) -> Iterator[ContestantView]:
    """Yield the view of each submission."""
    run = run_summary.run
    scores = {score.submission: score for score in run_summary.scores}
    hidden_labels = label_hidden_cases(run.cases)
    for submission, results in group_results_by_submission(run):
        submission_info = run.submission_infos[submission]
        yield ContestantView(
            score=scores[submission],
            groups=run.groups,
            is_partial=run.is_partial,
            is_program=submission_info.language != ANSWERS_LANGUAGE,
            attempt_number=submission_info.attempt,
            build_message=submission_info.build_message,
            build_note=submission_info.build_note,
            hints=submission_info.public_hints,
            counterexample=submission_info.counterexample,
            cases=[_create_case_view(run, result, hidden_labels.get(result.case, result.case)) for result in results],
        )


def label_hidden_cases(cases: Mapping[str, CaseInfo]) -> dict[str, str]:
    """Return the label of each hidden case by id. Numbers follow id order within a group, regardless of `-k`."""
    labels = {}
    counts: Counter[str] = Counter()
    for case_id, case in sorted(cases.items()):
        if case.hidden:
            prefix = "" if case.group in (None, DEFAULT_GROUP_NAME) else f"{case.group}: "
            counts[prefix] += 1
            labels[case_id] = f"{prefix}hidden case {counts[prefix]}"
    return labels


def _create_case_view(run: Run, result: Result, label: str) -> CaseView:
    case = run.cases[result.case]
    if case.hidden or result.verdict in _VERDICTS_WITHOUT_MESSAGE:
        return CaseView(label, case.group, case.hidden, result.verdict, has_partial_score=result.score_multiplier < 1)
    return CaseView(label, case.group, case.hidden, result.verdict, result.message, run.details.get(result.key))
