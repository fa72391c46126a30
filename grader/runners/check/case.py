"""Checks one case: compares its `expected` value, or a solver's answer, with the engine's solution."""

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.checker import Fault
from grader.answers.problem import Problem
from grader.answers.verdict import Verdict
from grader.cases.maze_files import MazeFileCache
from grader.cases.model import Answer
from grader.cases.reader import CaseEntry, read_entries
from grader.errors import GraderError
from grader.mazes.parsing.legend import Legend
from grader.mazes.rules import PathRule, Rules
from grader.results.failure_detail import FailureDetail, create_check_detail
from grader.results.run import Result
from grader.suites.known_failures import KnownFailures
from grader.suites.settings import Suite
from grader.suites.verification import make_wrong_expected_error, verify_entry

if TYPE_CHECKING:
    from grader.solvers.host import SolverCallResult


class CheckSettings(Struct, frozen=True):
    """The suite settings that `check` uses. `rules` is `suite_rules` with the `--paths` override applied."""

    legend: Legend
    rules: Rules
    suite_rules: Rules
    time_limit_seconds: float
    known_failures: KnownFailures

    @classmethod
    def from_suite(cls, suite: Suite, path_rule: PathRule | None) -> CheckSettings:
        effective_suite = replace(suite, paths=path_rule) if path_rule else suite
        return cls(
            legend=suite.legend,
            rules=effective_suite.rules,
            suite_rules=suite.rules,
            time_limit_seconds=suite.limits.time,
            known_failures=suite.known_failures,
        )

    def parse_entries(self, path: str, data: bytes, maze_files: MazeFileCache) -> list[CaseEntry]:
        return read_entries(path, data, self.legend, self.rules, maze_files)


class CheckResult(Struct, frozen=True, gc=False):
    """The result of checking one case. All passes without a solver share `PASSING_CHECK_RESULT`."""

    fault: Fault | None = None
    problem: Problem | None = None
    answer: Answer | None = None
    line: int = 0
    solver_output: str = ""
    solver_time: float | None = None
    solver_memory: int = 0
    calibration_time: float = 0.0

    def to_result(
        self, case_id: str, file: str, time: float = 0.0, memory: int = 0, submission: str = "", known_failure: str = ""
    ) -> Result:
        """Convert to a `Result`. `time` and `memory` are the worker's usage, and apply only if no solver ran."""
        if self.solver_time is not None:
            time, memory = self.solver_time, self.solver_memory
        result = Result(
            submission,
            case_id,
            Verdict.PASS,
            time=time,
            memory=memory,
            known_failure=known_failure,
            calibration_time=self.calibration_time,
        )
        if (fault := self.fault) is None:
            return result
        return replace(
            result, verdict=Verdict.FAIL, reason=fault.reason, message=fault.message, file=file, line=self.line
        )

    def create_failure_detail(self) -> FailureDetail:
        assert self.problem
        return create_check_detail(self.problem, self.answer, self.fault, self.solver_output)


PASSING_CHECK_RESULT = CheckResult()


def check_expected_answer(entry: CaseEntry, settings: CheckSettings) -> CheckResult:
    """Compare the `expected` value of `entry` with the engine's solution. Raise GraderError if it has none."""
    verification = verify_entry(entry, settings.rules)
    if verification.case.expected is None:
        message = "the case has no `expected`; add `distance` or `path` under it, or run `grader update`"
        raise GraderError(message, line=entry.node.line)
    if verification.fault is None:
        return PASSING_CHECK_RESULT
    return CheckResult(verification.fault, verification.problem, verification.case.expected, entry.find_expected_line())


def load_solver_problem(entry: CaseEntry, settings: CheckSettings) -> Problem:
    """Read and solve `entry`. Raise GraderError if it is invalid or its `expected` value is wrong."""
    verification = verify_entry(entry, settings.rules)
    # `--paths` applies to the solver only: `expected` is also valid if it satisfies the suite's rules.
    if verification.fault and verify_entry(entry, settings.suite_rules).fault:
        raise make_wrong_expected_error(verification.fault, entry)
    return verification.problem


def convert_call_result(call_result: SolverCallResult, problem: Problem, line: int) -> CheckResult:
    return CheckResult(
        fault=call_result.fault,
        problem=problem,
        answer=call_result.answer,
        line=line,
        solver_output=call_result.captured_output,
        solver_time=call_result.cpu_seconds,
        solver_memory=call_result.peak_memory_bytes,
        calibration_time=call_result.calibration_seconds,
    )


def create_error_result(submission: str, case_id: str, file: str, error: GraderError) -> Result:
    error = error.with_location(file)
    return Result(submission, case_id, Verdict.ERROR, message=str(error), file=file, line=error.line or 1)
