"""The lifecycle of a run, from validated arguments to written reports.

A session reads the baseline and locks the report directory, but modifies no report, so a run with invalid arguments
leaves the previous reports intact. `start_reporting` marks them as stale, and `finalize_report` replaces them.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from datetime import datetime
from typing import Self

from grader.api.observer import Observer
from grader.api.options import RunOptions
from grader.api.report import Report, RunInterrupted
from grader.api.run_log import RunLogHandler
from grader.errors import GraderError
from grader.mazes.search.engine import IS_COMPILED
from grader.parallel.executor import Executor, LocalExecutor
from grader.reports.directory import ReportContent, ReportDirectory, open_report_directory, translate_write_errors
from grader.reports.formats.json_report import read_report
from grader.reports.ownership import LOG_FILE_NAME, REPORT_FILE_NAME
from grader.reports.registry import generate_reports, list_report_names
from grader.results.failure_monitor import FailureMonitor
from grader.results.run import Run, Selection
from grader.results.summary import RunSummary

_MIN_RESULTS_FOR_PARALLEL_REPORTS = 2000


def create_run(command: str, selection: Selection, case_paths: list[str]) -> Run:
    return Run(
        command=command,
        selection=selection,
        engine="compiled" if IS_COMPILED else "interpreted",
        start_time=datetime.now().astimezone().isoformat(timespec="seconds"),
        case_paths=case_paths,
    )


def resolve_report_path(path: str) -> str:
    """Return the path of `report.json` in `path` if it is a directory, else `path`."""
    return os.path.join(path, REPORT_FILE_NAME) if os.path.isdir(path) else path


def create_no_match_error(run: Run) -> GraderError:
    return GraderError(f"no case id matches -k {run.selection.pattern}")


type ExtraReportFactory = Callable[[RunSummary], ReportContent | None]


class _FirstFailure(Exception):
    """Unwinds the runner of a run with `exit_first`."""


class RunSession:
    """The context manager of one run.

    `input_paths` are files that the run reads. `extra_reports` maps the file names of optional reports to their
    factories.
    """

    def __init__(
        self,
        run: Run,
        options: RunOptions,
        input_paths: Sequence[str] = (),
        extra_reports: dict[str, ExtraReportFactory] | None = None,
    ) -> None:
        self.run = run
        self.options = options
        self.observer = options.observer or Observer()
        self.extra_reports = extra_reports or {}
        self.baseline_path = resolve_report_path(options.baseline_path) if options.baseline_path else ""
        self.baseline = self._read_baseline()
        self.input_paths = [*input_paths, self.baseline_path] if self.baseline else input_paths
        self.failure_monitor = FailureMonitor(run, self.baseline) if options.exit_first else None
        self.log_handler = RunLogHandler(options.verbose)
        self.report_directory: ReportDirectory | None = None
        self.has_started_reporting = False
        self.resources = ExitStack()

    def __enter__(self) -> Self:
        if self.options.report_directory is not None:
            report_names = [*list_report_names(self.run), *self.extra_reports]
            self.report_directory = self.resources.enter_context(
                open_report_directory(self.options.report_directory, report_names, self.input_paths)
            )
            self.resources.enter_context(self.log_handler)
        return self

    def __exit__(self, *_: object) -> None:
        self.resources.close()

    def start_reporting(self) -> None:
        """Mark the previous reports as stale and open the log file. Repeated calls have no effect."""
        if self.report_directory and not self.has_started_reporting:
            with translate_write_errors(self.report_directory.path):
                self.report_directory.begin_run()
                self.log_handler.redirect_to_file(os.path.join(self.report_directory.path, LOG_FILE_NAME))
        self.has_started_reporting = True

    def report_progress(self, completed_count: int, added_count: int) -> None:
        """Notify the observer. With `exit_first`, end the run if a result fails it."""
        self.observer.on_progress(completed_count, added_count)
        if self.failure_monitor and self.failure_monitor.has_new_failure():
            raise _FirstFailure

    def execute(self, description: str, run_tasks: Callable[[Executor], None]) -> Report:
        """Call `run_tasks` and write the reports. On an interrupt, write partial reports and raise `RunInterrupted`."""
        try:
            with closing(self._create_executor()) as executor:
                self.observer.on_start(self.run, description, executor.jobs)
                run_tasks(executor)
        except _FirstFailure:
            self.run.stopped_at_failure = True
            return self.finalize_report()
        except KeyboardInterrupt:
            raise RunInterrupted(self.finalize_report()) from None
        if not self.run.results and self.run.selection.shard_count == 1:
            raise create_no_match_error(self.run)
        self.run.is_complete = True
        return self.finalize_report()

    def finalize_report(self) -> Report:
        """Summarize the run, and write the report files if there is a report directory."""
        self.start_reporting()
        summary = RunSummary(
            self.run, self.baseline, self.baseline_path, self.options.fail_slower, self.options.reset_times
        )
        if self.report_directory:
            extra_contents = {
                name: content
                for name, create_content in self.extra_reports.items()
                if (content := create_content(summary))
            }
            self.log_handler.close_file()
            jobs = self.options.local_job_count if len(self.run.results) >= _MIN_RESULTS_FOR_PARALLEL_REPORTS else 1
            with translate_write_errors(self.report_directory.path):
                self.report_directory.write_reports(
                    generate_reports(summary, extra_contents), self.run.is_complete, jobs
                )
        return Report(summary)

    def _read_baseline(self) -> Run | None:
        if not self.baseline_path:
            return None
        baseline = read_report(self.baseline_path)
        if baseline.command != self.run.command:
            message = f"this baseline is from `grader {baseline.command}`, not `grader {self.run.command}`"
            raise GraderError(message, self.baseline_path)
        return baseline

    def _create_executor(self) -> Executor:
        if not self.options.scheduler:
            return LocalExecutor(self.options.local_job_count)
        try:
            from grader.parallel.cluster import ClusterExecutor
        except ModuleNotFoundError:
            raise GraderError('--scheduler needs Dask; in the checkout, run pip install ".[dask]"') from None
        return ClusterExecutor(self.options.scheduler)
