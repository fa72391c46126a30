"""Converts the outcomes of `judge` to results, failure details and hints."""

import sys
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.verdict import Verdict
from grader.grading.outcome import Outcome
from grader.grading.testcases.base import TestCase
from grader.results.evidence import EvidenceCollector
from grader.results.failure_detail import create_judge_detail
from grader.results.run import Result, Run
from grader.suites.contest import Batch, JudgedCase

_MAX_MESSAGE_LENGTH = 1000
_SCORE_TOLERANCE = 1e-4  # relative; a checker prints a rounded score
_VERDICTS_WITHOUT_DETAIL = (Verdict.AC, Verdict.CE, Verdict.SKIPPED, Verdict.ERROR)


class _FailedBatch(Struct, frozen=True, gc=False):
    """A failing outcome from which a failure detail may be created."""

    test_case: TestCase
    outcome: Outcome


class ResultCollector:
    """Accepts outcomes in any order, and retains only the data that the reports show."""

    def __init__(self, run: Run, batches: list[Batch], test_cases: list[TestCase], program_ids: Iterable[str]) -> None:
        self.run = run
        self.batches = batches
        self.test_cases = test_cases
        self.evidence_collector = EvidenceCollector(batches)
        self.program_results: dict[str, list[Result]] = {submission: [] for submission in program_ids}
        self.failures: dict[str, dict[str, _FailedBatch]] = {}  # by submission, then case
        self.max_failures = 2 * run.max_details_per_submission  # per submission; exceeding it triggers pruning

    def add_outcome(self, submission: str, batch_index: int, outcome: Outcome) -> None:
        batch = self.batches[batch_index]
        if outcome.score is not None:
            outcome = self._convert_score_to_multiplier(outcome, outcome.score, batch[0])
        if outcome.verdict is Verdict.CE:
            self.run.submission_infos[submission] = replace(
                self.run.submission_infos[submission], build_message=outcome.message
            )
        results = [_create_result(submission, case, batch, outcome) for case in batch]
        self.run.results += results
        if submission in self.program_results:
            self.program_results[submission] += results
        self.evidence_collector.add_outcome(submission, batch, outcome)
        if outcome.verdict not in _VERDICTS_WITHOUT_DETAIL:
            failures = self.failures.setdefault(submission, {})
            failures[_get_failing_case(batch, outcome).id] = _FailedBatch(self.test_cases[batch_index], outcome)
            if len(failures) > self.max_failures:
                self.failures[submission] = self.run.select_retained_details(failures)

    def _convert_score_to_multiplier(self, outcome: Outcome, score: float, case: JudgedCase) -> Outcome:
        """Return `outcome` with the checker's `score` as a share of the points of `case`, if that has any."""
        group_name = self.run.cases[case.id].group
        max_score = self.run.groups[group_name].points_per_case if group_name else 0
        if not max_score:
            return outcome
        if score > max_score * (1 + _SCORE_TOLERANCE):
            message = (
                f"the checker gave {score:g} points, but the case has only {max_score:g}; "
                "set `points` and `scoring` in a suite.yaml for its group"
            )
            return replace(outcome, verdict=Verdict.ERROR, message=message)
        return replace(outcome, score_multiplier=min(score / max_score, 1))

    def add_build_note(self, submission: str, note: str) -> None:
        self.run.submission_infos[submission] = replace(self.run.submission_infos[submission], build_note=note)

    def finalize_run(self, split_submissions: list[str]) -> None:
        """Add the failure details and hints to the run. Other shards have more results for `split_submissions`."""
        for submission, failures in self.failures.items():
            for case, failure in self.run.select_retained_details(failures).items():
                self.run.details[submission, case] = create_judge_detail(failure.test_case, failure.outcome)
        self.evidence_collector.finalize_hints(self.run, split_submissions)


def format_case_message(case: JudgedCase, batch: Batch, outcome: Outcome) -> str:
    """Return the message for `case`. All cases of a batch share one verdict, so it names the failing case."""
    if outcome.maze_index is None or len(batch) == len(case.problems) == 1:
        return outcome.message
    if len(batch) == 1:
        return f"maze {outcome.maze_index + 1} of the input: {outcome.message}"
    failing_case = _get_failing_case(batch, outcome)
    maze_label = f"maze {outcome.maze_index + 1} of the batch"
    if failing_case is case:
        return f"{maze_label}, which is this case: {outcome.message}"
    return f"{maze_label}, which is {failing_case.id}: {outcome.message}"


def _get_failing_case(batch: Batch, outcome: Outcome) -> JudgedCase:
    """Return the case with the wrong answer. A test file is the only case of its batch, but may have many mazes."""
    return batch[0] if len(batch) == 1 else batch[outcome.maze_index or 0]


def _create_result(submission: str, case: JudgedCase, batch: Batch, outcome: Outcome) -> Result:
    if outcome.verdict is Verdict.AC:
        result = Result(submission, case.id, Verdict.AC, time=outcome.time, memory=outcome.memory)
        if outcome.score_multiplier < 1:
            message = f"the checker gave {100 * outcome.score_multiplier:g}% of the points"
            return replace(result, message=message, score_multiplier=outcome.score_multiplier)
        return result
    return Result(
        submission=submission,
        case=case.id,
        verdict=outcome.verdict,
        reason=outcome.reason,
        message=sys.intern(format_case_message(case, batch, outcome)[:_MAX_MESSAGE_LENGTH]),  # many are equal
        time=outcome.time,
        memory=outcome.memory,
        file=case.file,
        line=case.line,
    )
