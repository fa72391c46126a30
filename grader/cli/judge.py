"""`grader judge`."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from grader.api.judge import judge
from grader.api.options import LMS_NAMES
from grader.cli import options
from grader.cli.reporting import run_and_print_report
from grader.errors import GraderError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("submissions", nargs="*", metavar="SUBMISSION", help="a file, or a directory of submissions")
    options.add_cases_option(parser)
    options.add_run_options(parser)
    parser.add_argument("--answers", metavar="CSV", help="judge the answers in this spreadsheet")
    parser.add_argument("--lms", choices=LMS_NAMES, help="group a bulk download by student")
    parser.add_argument("--gradescope", action="store_true", help="grade one student's files, and write results.json")
    parser.add_argument(
        "--replace",
        type=_parse_replacement,
        action="append",
        default=[],
        metavar="CONTESTANT=PATH",
        help="grade PATH instead of what CONTESTANT handed in, or add a student from --roster; repeatable",
    )
    options.add_standings_options(parser)
    options.add_environment_options(parser)


def _parse_replacement(text: str) -> tuple[str, str]:
    name, _, path = text.partition("=")
    if not (name and path):
        raise ArgumentTypeError(f"expected CONTESTANT=PATH, such as ana=fixed.py, got {text!r}")
    return name, os.path.expanduser(path)  # a shell does not expand the `~` in `ana@school=~/fixed.py`


def run(arguments: Namespace) -> int:
    names = [name for name, _ in arguments.replace]
    if repeated_name := next((name for name in names if names.count(name) > 1), None):
        raise GraderError(f"--replace names {repeated_name} twice; keep one path")
    return run_and_print_report(
        arguments,
        lambda observer: judge(
            arguments.submissions,
            arguments.cases or options.DEFAULT_CASE_PATHS,
            answers=arguments.answers,
            lms=arguments.lms,
            replace=dict(arguments.replace),
            gradescope=arguments.gradescope,
            sandbox=not arguments.no_sandbox,
            cache=not arguments.no_cache,
            observer=observer,
            **options.get_standings_keywords(arguments),
            **options.get_run_keywords(arguments),
        ),
    )
