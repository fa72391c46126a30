"""Time limits from the running times of accepted submissions, for `audit --accepted` and for problem packages."""

import os
from collections.abc import Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.verdict import Verdict
from grader.build.environment import JudgeEnvironment
from grader.errors import GraderError
from grader.parallel.executor import LocalExecutor
from grader.results.run import Result, Run, Selection
from grader.runners.judge.registration import register_cases, register_submissions
from grader.runners.judge.runner import JudgeRunner
from grader.submissions.build_settings import BuildSettings
from grader.submissions.discovery import find_submissions
from grader.suites.contest import JudgedCase
from grader.suites.settings import Suite
from grader.suites.source_directory import find_package_root
from grader.suites.sources import open_cases
from grader.suites.testfiles.package import TimeLimitRule, read_time_limit_rule
from grader.util.filesystem import read_bytes

_MEASUREMENT_TIME_LIMIT_SECONDS = 30.0
_ACCEPTED_DIRECTORY = "submissions/accepted"
_AUDIT_RULE = TimeLimitRule(multiplier=3, resolution_seconds=0.5)


class TimeLimitSuggestion(Struct, frozen=True):
    """A suggested time limit, and the slowest result, which determines it."""

    limit_seconds: float
    slowest_result: Result


def suggest_time_limit(
    submission_paths: list[str],
    cases: Sequence[JudgedCase],
    environment: JudgeEnvironment,
    jobs: int,
    rule: TimeLimitRule = _AUDIT_RULE,
) -> TimeLimitSuggestion:
    """Apply `rule` to the slowest run, divided by its language's multiplier. Raise `GraderError` if a run fails."""
    all_submissions = find_submissions(submission_paths, BuildSettings.from_suites(case.suite for case in cases))
    submissions = [submission for submission in all_submissions if submission.expected_verdict in ("", Verdict.AC)]
    if not submissions:
        raise GraderError(f"there is no accepted submission in {', '.join(submission_paths)}")
    run = Run(command="judge", selection=Selection(), engine="")
    register_cases(run, cases)
    register_submissions(run, submissions)
    configure_suite = cache(_configure_for_timing)
    timed_cases = [replace(case, suite=configure_suite(case.suite)) for case in cases]
    JudgeRunner(run, timed_cases, submissions, environment, LocalExecutor(jobs)).judge_submissions()
    if failures := [result for result in run.results if result.verdict != Verdict.AC]:
        failure = min(failures, key=lambda result: result.key)
        raise GraderError(
            f"{failure.submission} is not accepted: {failure.verdict} on {failure.case}: {failure.message}"
        )
    multipliers = {
        submission.id: submission.source.language.time_multiplier if submission.source else 1
        for submission in submissions
    }

    def get_normalized_time(result: Result) -> float:
        return result.time / multipliers[result.submission]

    slowest_result = max(run.results, key=get_normalized_time)
    return TimeLimitSuggestion(rule.compute_limit(get_normalized_time(slowest_result)), slowest_result)


def apply_package_time_limits(
    cases: Sequence[JudgedCase],
    case_paths: Sequence[str],
    environment: JudgeEnvironment,
    jobs: int,
    is_distributed: bool = False,
) -> tuple[Sequence[JudgedCase], list[str]]:
    """Return `cases` with a derived time limit wherever their package has none, and a note on each such limit.

    A package without accepted submissions keeps the default limit, as any directory of test files does. Otherwise,
    raise `GraderError` if a limit cannot be derived. The machines of a distributed run would derive different ones.
    """
    limits_by_root, notes = {}, []
    for root in sorted({case.suite.package_root for case in cases if not case.suite.has_time_limit} - {""}):
        if not os.path.isdir(os.path.join(root, _ACCEPTED_DIRECTORY)):
            seconds = next(case.suite.limits.time for case in cases if _needs_time_limit(case.suite, root))
            notes.append(f"the package has no time limit, so {seconds:g} s applies; set `limits.time` in a suite.yaml")
            continue
        try:
            if is_distributed:
                raise GraderError("--shard and --scheduler need the same limit on every machine")
            # The limit must not depend on which of the package's directories are selected.
            if any(find_package_root(path) == root != os.path.abspath(path) for path in case_paths):
                with open_cases([root]) as package_cases:
                    suggestion = _derive_time_limit(root, package_cases, environment, jobs)
            else:
                suggestion = _derive_time_limit(root, cases, environment, jobs)
        except GraderError as error:
            raise GraderError(
                f"the package has no time limit, and none can be derived: {error}\n"
                "Set one in a suite.yaml in the package or beside its zip, as in `limits: {time: 2s}`."
            ) from None
        limits_by_root[root], result = suggestion.limit_seconds, suggestion.slowest_result
        notes.append(
            f"the package's time limit of {suggestion.limit_seconds:g} s is derived from {result.submission}, which "
            f"takes {result.time:.2f} s on this machine; to use another, set `limits.time` in a suite.yaml"
        )

    @cache
    def apply_limit(suite: Suite) -> Suite:
        if suite.has_time_limit or suite.package_root not in limits_by_root:
            return suite
        return replace(suite, limits=replace(suite.limits, time=limits_by_root[suite.package_root]))

    return [replace(case, suite=apply_limit(case.suite)) for case in cases] if limits_by_root else cases, notes


def _needs_time_limit(suite: Suite, root: str) -> bool:
    return suite.package_root == root and not suite.has_time_limit


def _derive_time_limit(
    root: str, cases: Sequence[JudgedCase], environment: JudgeEnvironment, jobs: int
) -> TimeLimitSuggestion:
    accepted_directory = os.path.join(root, _ACCEPTED_DIRECTORY)
    settings_path = os.path.join(root, "submissions", "submissions.yaml")
    if os.path.isfile(settings_path) and b"use_for_time_limit" in read_bytes(settings_path):
        raise GraderError("`use_for_time_limit` in submissions.yaml is not supported")
    timed_cases = [case for case in cases if _needs_time_limit(case.suite, root)]
    return suggest_time_limit([accepted_directory], timed_cases, environment, jobs, read_time_limit_rule(root))


def _configure_for_timing(suite: Suite) -> Suite:
    limits = replace(suite.limits, time=_MEASUREMENT_TIME_LIMIT_SECONDS)
    return replace(suite, limits=limits, is_counterexample_search_enabled=False)
