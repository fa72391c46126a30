"""`grader show`."""

from argparse import ArgumentParser, Namespace

from grader.answers.verdict import Verdict
from grader.api.options import LMS_NAMES
from grader.api.show import ShowOptions, ShowResult, run_single_case
from grader.cli import options
from grader.cli.terminal import print_lines
from grader.reports.common.escaping import escape_to_single_line
from grader.reports.formats.console import format_failure_detail
from grader.suites.settings import MEGABYTE
from grader.util.filesystem import open_atomic_writer, validate_path_absent

_EXIT_STATUS_BY_VERDICT = {Verdict.AC: 0, Verdict.ERROR: 2}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("submission", metavar="SUBMISSION", help="one submission: a file, directory or zip")
    parser.add_argument("case", metavar="CASE", help="a case's id")
    options.add_cases_option(parser)
    parser.add_argument(
        "--id", metavar="NAME", help="the contestant, if SUBMISSION is a directory, an LMS download or an answer sheet"
    )
    parser.add_argument("--lms", choices=LMS_NAMES, help="read SUBMISSION as a bulk download from this LMS")
    options.add_roster_options(parser, "also accept the names and ids in this Canvas or Moodle export for --id")
    parser.add_argument("--save", metavar="FILE", help="write the program's input to this file")
    parser.add_argument("--force", action="store_true", help="allow --save to overwrite a file")
    options.add_environment_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.save and not arguments.force:
        validate_path_absent(arguments.save)
    # A project default must not prevent showing a single file, such as one from `--replace`.
    ignores_lms = arguments.id is None and "lms" in arguments.configured_options
    result = run_single_case(
        ShowOptions(
            submission_path=arguments.submission,
            case_name=arguments.case,
            case_paths=list(arguments.cases or options.DEFAULT_CASE_PATHS),
            submission_id=arguments.id,
            lms=None if ignores_lms else arguments.lms,
            roster_path=arguments.roster,
            roster_column=arguments.roster_column,
            is_sandboxed=not arguments.no_sandbox,
            is_cache_enabled=not arguments.no_cache,
        )
    )
    _print_result(result)
    if arguments.save:
        with open_atomic_writer(arguments.save) as file:
            file.write(result.input_data)
        print_lines(f"Saved the input as {arguments.save}")
    return _EXIT_STATUS_BY_VERDICT.get(result.outcome.verdict, 1)


def _print_result(result: ShowResult) -> None:
    outcome = result.outcome
    heading = f"{outcome.verdict} {escape_to_single_line(result.submission)} on {escape_to_single_line(result.case)}"
    if outcome.reason:
        heading += f" [{outcome.reason}]"
    if outcome.memory:
        heading += f": {outcome.time:.3f} s, {outcome.memory / MEGABYTE:.1f} MB"
    print_lines(heading, *filter(None, (outcome.message, result.build_note)), "", *format_failure_detail(result.detail))
    if result.stdout:
        print_lines("Standard output (not judged):", result.stdout.rstrip("\n"))
