"""`grader update`."""

from argparse import ArgumentParser, Namespace

from grader.api.session import resolve_report_path
from grader.authoring.known_failures import update_known_failures
from grader.authoring.update import update_files
from grader.cli import options
from grader.cli.terminal import print_error, print_lines
from grader.errors import GraderError
from grader.parallel.executor import LocalExecutor
from grader.reports.formats.json_report import read_report
from grader.suites.discovery import discover_case_files
from grader.util.text import format_count


def add_arguments(parser: ArgumentParser) -> None:
    options.add_case_paths_argument(parser)
    parser.add_argument("--all", action="store_true", help="also rewrite incorrect `expected` answers")
    parser.add_argument(
        "--known-failures", metavar="REPORT", help="instead, list the failures of this report in suite.yaml"
    )
    options.add_jobs_option(parser)


def run(arguments: Namespace) -> int:
    if arguments.known_failures:
        return _write_known_failures(arguments)
    changed_count = uncorrected_count = exit_status = 0
    for updates in update_files(discover_case_files(arguments.paths), arguments.all, LocalExecutor(arguments.jobs)):
        if lines := [f"updated {update.path}" for update in updates if update.changed_count]:
            print_lines(*lines)
        for update in updates:
            changed_count += update.changed_count
            uncorrected_count += update.uncorrected_count
            if update.error:
                print_error(str(update.error))
                exit_status = 2
    summary = f"{format_count(changed_count, 'case')} updated"
    if uncorrected_count:
        summary += f"; {uncorrected_count:,} with a wrong `expected` left, which --all rewrites"
    print_lines(summary)
    return exit_status


def _write_known_failures(arguments: Namespace) -> int:
    if arguments.all:
        raise GraderError("--all cannot be combined with --known-failures; run them separately")
    run = read_report(resolve_report_path(arguments.known_failures))
    run.case_paths = run.case_paths or list(arguments.paths)  # an older report may not store them
    update = update_known_failures(run)
    print_lines(
        f"{update.path}: {format_count(update.added_count, 'known failure')} added, {update.removed_count:,} removed"
    )
    return 0
