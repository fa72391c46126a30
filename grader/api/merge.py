"""The public `merge` function."""

import os

from grader.api.options import PathOrPaths, RunOptions, StrPath, normalize_path, normalize_paths
from grader.api.report import Report
from grader.api.session import RunSession, resolve_report_path
from grader.api.standings import StandingsOptions
from grader.errors import GraderError
from grader.reports.formats.json_report import read_report
from grader.reports.ownership import REPORT_FILE_NAME, has_unfinished_run
from grader.results.merge import ShardReport, merge_shards
from grader.results.run_kind import get_run_kind


def merge(
    shards: PathOrPaths,
    *,
    report: StrPath | None = None,
    baseline: StrPath | None = None,
    fail_slower: bool = False,
    reset_times: bool = False,
    attempts: str | None = None,
    late_penalty: str | float | None = None,
    adjust: StrPath | None = None,
    roster: StrPath | None = None,
    roster_column: str | None = None,
) -> Report:
    """Combine the reports of all shards of one run, as `grader merge` does.

    `attempts`, `late_penalty`, `adjust`, `roster` and `roster_column` apply only to shards of `judge`. The first three
    default to the values that the shards were run with.

    Args:
        shards: Each shard's `report.json`, or the directory that contains it.
        report: The directory to write the merged reports to. None writes no files.
        baseline: An earlier `report.json`, or its directory. Only failures that are new since then fail the run.
        fail_slower: Also fail if a result is significantly slower than in `baseline`, which is then required.
        reset_times: Use the times of this run as the reference times, instead of those in `baseline`.
        attempts: Which attempt of each contestant counts: "best" or "last". The shards must have run with `attempts`.
        late_penalty: The percentage, from 0 to 100, to deduct from the score of a late submission.
        adjust: A CSV file of score adjustments, with the columns `contestant`, `reason` and `points` or `score`.
        roster: A Canvas or Moodle gradebook export. A copy with the scores is written as the report `gradebook.csv`.
        roster_column: The assignment's column in `roster`, if the export has several.

    Returns:
        The `Report` of the combined run.

    Raises:
        GraderError: An argument is invalid, or a shard is missing, duplicated, unfinished or from a different run.
    """
    options = RunOptions(
        report_directory=normalize_path(report),
        baseline_path=normalize_path(baseline),
        fail_slower=fail_slower,
        reset_times=reset_times,
    )
    standings_options = StandingsOptions(
        attempts=attempts,
        late_penalty=late_penalty,
        adjustments_path=normalize_path(adjust),
        roster_path=normalize_path(roster),
        roster_column=roster_column,
    )
    report_paths = [resolve_report_path(path) for path in normalize_paths(shards)]
    for path in report_paths:
        directory, name = os.path.split(path)
        if name == REPORT_FILE_NAME and has_unfinished_run(directory):
            message = "the latest run in this directory has not finished, so it has no current report; rerun that shard"
            raise GraderError(message, directory or os.curdir)
    run = merge_shards([ShardReport(path, read_report(path)) for path in report_paths])
    if not get_run_kind(run).has_scores and standings_options != StandingsOptions():
        raise GraderError(
            "these reports are from `check`, which has no scores; "
            "omit --attempts, --late-penalty, --adjust, --roster and --roster-column"
        )
    with RunSession(
        run, options, [*report_paths, *standings_options.input_paths], standings_options.apply_to_run(run)
    ) as session:
        return session.finalize_report()
