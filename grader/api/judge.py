"""The public `judge` function."""

from collections.abc import Mapping
from contextlib import closing
from typing import Literal

from grader.api.observer import Observer
from grader.api.options import (
    PathOrPaths,
    RunOptions,
    StrPath,
    create_selection,
    normalize_case_paths,
    normalize_path,
    normalize_paths,
)
from grader.api.report import Report
from grader.runners.judge.toolchain_prefetch import ToolchainPrefetch


def judge(
    submissions: PathOrPaths = (),
    cases: PathOrPaths = "cases",
    *,
    answers: StrPath | None = None,
    lms: Literal["canvas", "moodle"] | None = None,
    replace: Mapping[str, StrPath] | None = None,
    gradescope: bool = False,
    attempts: Literal["best", "last"] | None = None,
    late_penalty: str | float | None = None,
    adjust: StrPath | None = None,
    roster: StrPath | None = None,
    roster_column: str | None = None,
    sandbox: bool = True,
    cache: bool = False,
    pattern: str = "",
    shard: tuple[int, int] = (1, 1),
    jobs: int | None = None,
    scheduler: str | None = None,
    report: StrPath | None = None,
    baseline: StrPath | None = None,
    fail_slower: bool = False,
    reset_times: bool = False,
    verbose: bool = False,
    exit_first: bool = False,
    observer: Observer | None = None,
) -> Report:
    """Build, run and score the submissions, as `grader judge` does.

    Args:
        submissions: A submission file or a directory of submissions, or an iterable of them.
        cases: A case file, a directory of case files or test files, a zip or a problem package, or an iterable of them.
        answers: A CSV file with the answers of contestants who submit no program.
        lms: The LMS from which `submissions` is a bulk download. Its files are grouped by student.
        replace: Paths to grade instead of what contestants handed in, by contestant. A student in `roster` who handed
            in nothing is added.
        gradescope: Treat `submissions` as one student's files, and add Gradescope's `results.json` to the reports.
        attempts: Treat each entry of a contestant's directory as an attempt, and count the "best" or the "last".
        late_penalty: The percentage, from 0 to 100, to deduct from the score of a late submission.
        adjust: A CSV file of score adjustments, with the columns `contestant`, `reason` and `points` or `score`.
        roster: A Canvas or Moodle gradebook export. A copy with the scores is written as the report `gradebook.csv`.
            With `pattern` or `shard`, it only identifies students, and no gradebook is written.
        roster_column: The assignment's column in `roster`, if the export has several.
        sandbox: Run the submissions in the sandbox. Pass False only for code that you trust.
        cache: Reuse and store builds and results in the user's cache directory.
        pattern: Select only the cases whose id contains this string or matches it as a glob (`-k`).
        shard: `(I, N)` runs shard I of N, with I from 1 to N. `merge` combines the reports.
        jobs: The number of local worker processes. None starts one per CPU.
        scheduler: The address of a Dask scheduler to run on. None runs on this machine.
        report: The directory to write reports to. None writes no reports.
        baseline: An earlier `report.json`, or its directory. Only failures that are new since then fail the run.
        fail_slower: Also fail if a result is significantly slower than in `baseline`, which is then required.
        reset_times: Use the times of this run as the reference times, instead of those in `baseline`.
        verbose: Log each execution in `grader.log`, in the `report` directory.
        exit_first: Stop at the first result that fails the run (`-x`). The report is then incomplete.
        observer: Receives the `on_start` and `on_progress` calls of `grader.api.observer.Observer`.

    Returns:
        The `Report` of the run. Failing submissions do not raise an exception.

    Raises:
        GraderError: The run cannot start, for example because a case is invalid or the sandbox is unavailable.
    """
    options = RunOptions(
        jobs=jobs,
        scheduler=scheduler,
        report_directory=normalize_path(report),
        baseline_path=normalize_path(baseline),
        fail_slower=fail_slower,
        reset_times=reset_times,
        verbose=verbose,
        exit_first=exit_first,
        observer=observer,
    )
    submission_paths, case_paths = normalize_paths(submissions), normalize_case_paths(cases)
    can_prefetch = not scheduler and options.local_job_count > 1
    with closing(ToolchainPrefetch(submission_paths if can_prefetch else [], case_paths[0])) as prefetch:
        # Lazy: these imports overlap with the prefetch.
        from grader.api.judge_session import run_judge_session
        from grader.api.session import create_run
        from grader.api.standings import StandingsOptions
        from grader.api.submissions import SubmissionOptions

        submission_options = SubmissionOptions(
            paths=submission_paths,
            answer_sheet_path=normalize_path(answers),
            lms=lms,
            replacement_paths={name: normalize_paths([path])[0] for name, path in (replace or {}).items()},
            is_single_student=gradescope,
            has_attempts=attempts is not None,
        )
        standings_options = StandingsOptions(
            attempts=attempts,
            late_penalty=late_penalty,
            adjustments_path=normalize_path(adjust),
            roster_path=normalize_path(roster),
            roster_column=roster_column,
        )
        run = create_run("judge", create_selection(pattern, shard), case_paths)
        run.sandbox = sandbox
        return run_judge_session(
            run, options, submission_options, standings_options, prefetch, use_sandbox=sandbox, use_cache=cache
        )
