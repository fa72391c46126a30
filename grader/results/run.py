"""The data model of a run, from which every report is generated.

`report.json` stores it by field name, so older reports stay readable if every new field has a default.
"""

from collections.abc import Callable
from fnmatch import fnmatchcase
from itertools import pairwise
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.verdict import Reason, Verdict
from grader.results.failure_detail import Counterexample, FailureDetail
from grader.results.scoring_policy import ScoringPolicy

ANSWERS_LANGUAGE = "answers"  # the `language` of a submission that has outputs instead of a program
MAX_DETAILS = 3000
_MIN_DETAILS_PER_SUBMISSION, _MAX_DETAILS_PER_SUBMISSION = 3, 200

type ProgressCallback = Callable[[int, int], None]  # (work units completed, work units added to the total)
type ResultKey = tuple[str, str]  # (submission id, case id)


class Result(Struct, frozen=True, gc=False):
    """The verdict of one submission on one case.

    Attributes:
        submission: The submission id. In a `check` run, it is the solver's name if there are several, else empty.
        case: The case id.
        verdict: PASS, FAIL or ERROR in `check`; AC, WA, TLE, MLE, OLE, RE, CE, SKIPPED or ERROR in `judge`.
        reason: The category of the failure, or None if the verdict has none.
        message: The explanation of the failure. It is empty if the case passed with all its points.
        time: The CPU time in seconds.
        memory: The peak memory in bytes.
        file: The path of the case file. It is empty if the case passed.
        line: The 1-based line number in `file`, or 0 if the case passed.
        known_failure: The explanation from the suite's `known_failures`, or empty if the case is not listed there.
        calibration_time: The CPU seconds of a fixed workload on the same machine, or 0 if it was not measured.
        reference_time: The CPU seconds that `time` is compared with, or 0 if `time` is the first measurement.
        score_multiplier: The share of the case's points that an AC earns. Only a checker program can lower it.
    """

    submission: str
    case: str
    verdict: Verdict
    reason: Reason | None = None
    message: str = ""
    time: float = 0.0
    memory: int = 0
    file: str = ""
    line: int = 0
    known_failure: str = ""
    calibration_time: float = 0.0
    reference_time: float = 0.0
    score_multiplier: float = 1.0

    @property
    def is_known_failure(self) -> bool:
        """Whether the case failed, and the suite's `known_failures` allows that."""
        return bool(self.known_failure) and self.verdict == Verdict.FAIL

    @property
    def key(self) -> ResultKey:
        """The tuple `(submission, case)`, which identifies the result in its run."""
        return self.submission, self.case


class CaseInfo(Struct, frozen=True):
    """The scoring group of a case, and whether the case is hidden from contestants."""

    group: str | None
    hidden: bool


class GroupInfo(Struct, frozen=True):
    """A scored group of `size` cases."""

    points: str  # a decimal number, stored as a string to avoid rounding
    scoring: str
    size: int

    @property
    def points_per_case(self) -> float:
        """The maximum score of one case. An `all` group earns the lowest score of its cases, and any other the sum."""
        return float(self.points) / (1 if self.scoring == "all" else self.size)


class SubmissionInfo(Struct, frozen=True, rename={"expected_verdict": "expected"}):
    """The metadata, build messages and hints of a submission."""

    language: str = ""
    expected_verdict: str = ""  # from the name of its directory
    student: str = ""
    lms_id: str = ""
    contestant: str = ""  # its author, who may have several attempts
    attempt: int = 0  # 1-based; 0 without --attempts
    late: bool = False
    absent: bool = False  # a student without a submission, whose score the organiser set
    show_arguments: tuple[str, ...] = ()  # the `grader show` arguments that select it
    build_message: str = ""
    build_note: str = ""  # a warning about a successful build
    hints: tuple[str, ...] = ()
    extension: str | None = None  # the file extension at the end of `contestant`; None if the report predates the field
    hint_cases: tuple[str, ...] = ()  # a failed case that each hint explains, or "" if only a probe shows the bug
    public_hints: tuple[str, ...] = ()  # the hints that do not depend on a hidden case
    counterexample: Counterexample | None = None


class Selection(Struct, frozen=True, rename={"shard_number": "shard", "shard_count": "shards"}):
    """The subset of a run that `-k` and `--shard` select."""

    pattern: str = ""
    shard_number: int = 1
    shard_count: int = 1

    def matches(self, case_id: str) -> bool:
        """Return whether `pattern` is empty, is a substring of `case_id`, matches it as a glob, or is `^case_id$`."""
        return self.pattern in case_id or self.pattern == f"^{case_id}$" or fnmatchcase(case_id, self.pattern)

    def select_case_indexes(self, file_index: int, case_count: int) -> range:
        """Return the indexes of this shard's cases in the file at `file_index`.

        `check` assigns cases to shards round-robin, starting at shard `file_index % shard_count`.
        """
        return range((self.shard_number - 1 - file_index) % self.shard_count, case_count, self.shard_count)

    def should_report_unreadable_file(self, file_id: str, file_index: int) -> bool:
        """Return whether this shard reports the read error of `file_id`.

        The file's cases are unknown, so this is true if `pattern` matches the file or may match a case in it, and case
        0 of the file belongs to this shard.
        """
        may_match = self.matches(file_id) or self.pattern.startswith((f"{file_id}#", f"^{file_id}#"))
        return may_match and bool(self.select_case_indexes(file_index, 1))


class Run(
    Struct,
    rename={
        "is_complete": "complete",
        "submission_infos": "entrants",
        "path_rule": "paths",
        "cached_result_count": "reused",
        "start_time": "started",
    },
):
    """The settings and results of one `check` or `judge` run."""

    command: str
    selection: Selection
    engine: str
    start_time: str = ""  # in ISO 8601, with the time zone
    is_complete: bool = False
    stopped_at_failure: bool = False  # by `-x`; any other incomplete run was interrupted
    sandbox: bool | None = None
    solver: str = ""  # the comma-separated names of the solvers under test; empty for the engine
    solver_versions: dict[str, str] = {}  # the version or commit of each solver's code, by solver name
    path_rule: str = ""  # the value of `--paths`, which overrides the suite's rule
    case_paths: list[str] = []  # as passed by the caller
    fingerprint: str = ""  # a digest of the inputs that must be equal in all shards
    cached_result_count: int = 0
    notes: list[str] = []
    roster_notes: list[str] = []  # separate from `notes`, since `merge` may get a different roster
    policy: ScoringPolicy = ScoringPolicy()
    results: list[Result] = []
    unselected_results: list[Result] = []  # the baseline's times of the cases that `-k` excludes, for the next run
    details: dict[ResultKey, FailureDetail] = {}
    cases: dict[str, CaseInfo] = {}
    groups: dict[str, GroupInfo] = {}
    submission_infos: dict[str, SubmissionInfo] = {}
    evidence: Any = None  # a shard's `Evidence` as built-in types, so that `check` does not import `diagnosis`

    @property
    def is_partial(self) -> bool:
        return bool(self.selection.pattern) or self.selection.shard_count > 1 or not self.is_complete

    @property
    def max_details_per_submission(self) -> int:
        """The maximum number of failure details stored for one submission."""
        quota = MAX_DETAILS // max(1, len(self.submission_infos))
        return max(_MIN_DETAILS_PER_SUBMISSION, min(_MAX_DETAILS_PER_SUBMISSION, quota))

    @property
    def submissions_by_solver(self) -> dict[str, str]:
        """The `Result.submission` of each solver of a `check` run, by solver name."""
        return {name: name for name in self.solver_versions} if len(self.solver_versions) > 1 else {self.solver: ""}

    def align_results_with(self, other: Run) -> list[Result]:
        """Return the results with the `submission` that each solver has in `other`, which may have more or fewer."""
        other_submissions = other.submissions_by_solver
        renames = {
            submission: other_submissions[name]
            for name, submission in self.submissions_by_solver.items()
            if other_submissions.get(name, submission) != submission
        }
        return [
            replace(result, submission=renames[result.submission]) if result.submission in renames else result
            for result in self.results
        ]

    def index_times_for(self, other: Run) -> dict[ResultKey, Result]:
        """Return each result that can have a reference time for `other`, by its key in `other`."""
        timed_run = replace(self, results=self.unselected_results + self.results)
        return {result.key: result for result in timed_run.align_results_with(other)}

    def select_retained_details[Value](self, details_by_case: dict[str, Value]) -> dict[str, Value]:
        """Return up to `max_details_per_submission` entries, visible cases first: feedback shows only those."""
        case_ids = sorted(details_by_case, key=lambda case: (case in self.cases and self.cases[case].hidden, case))
        return {case: details_by_case[case] for case in case_ids[: self.max_details_per_submission]}

    def sort_results(self) -> None:
        """Sort results and details by submission and case, and drop excess details, for a deterministic run."""
        # Two stable sorts on string keys avoid allocating a key tuple per result.
        self.results.sort(key=attrgetter("case"))
        self.results.sort(key=attrgetter("submission"))
        self.trim_details()

    def trim_details(self) -> None:
        """Sort the details, and retain `max_details_per_submission` of each submission."""
        details_by_submission: dict[str, dict[str, FailureDetail]] = {}
        for (submission, case), detail in self.details.items():
            details_by_submission.setdefault(submission, {})[case] = detail
        self.details = {
            (submission, case): detail
            for submission in sorted(details_by_submission)
            for case, detail in self.select_retained_details(details_by_submission[submission]).items()
        }

    def flag_duplicate_ids(self) -> None:
        """Set the verdict of cases with duplicate ids to ERROR. No single `check` worker can detect them."""
        self.sort_results()
        ids = [result.case for result in self.results]
        for index, (case, next_case) in enumerate(pairwise(ids)):
            if case == next_case and self.results[index].submission == self.results[index + 1].submission:
                message = f"two cases have the id {case}; rename one of the files or queries"
                for duplicate_index in (index, index + 1):
                    self.results[duplicate_index] = replace(
                        self.results[duplicate_index], verdict=Verdict.ERROR, reason=None, message=message
                    )
                self.details.pop(self.results[index].key, None)
                # The arrival order is nondeterministic, so sort the pair by location.
                self.results[index : index + 2] = sorted(
                    self.results[index : index + 2], key=attrgetter("file", "line")
                )
