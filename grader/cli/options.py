"""Options that several commands share, and the parsers of their values."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

DEFAULT_CASE_PATHS = ("cases",)


def add_run_options(parser: ArgumentParser) -> None:
    add_jobs_option(parser)
    parser.add_argument(
        "-k",
        dest="pattern",
        default="",
        help="select cases whose id contains this text or matches this glob; ^ID$ selects one",
    )
    add_report_options(parser)
    parser.add_argument("--shard", type=parse_shard, default=(1, 1), metavar="I/N", help="run the I-th of N shards")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    parser.add_argument("-v", "--verbose", action="store_true", help="log each case")
    parser.add_argument("-x", "--exitfirst", dest="exit_first", action="store_true", help="stop at the first failure")


def get_run_keywords(arguments: Namespace) -> dict[str, Any]:
    names = "jobs", "pattern", "shard", "scheduler", "verbose", "exit_first"
    return _select_keywords(arguments, *names) | get_report_keywords(arguments)


def add_report_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--report", default="reports", metavar="DIR", help="the output directory for reports (default: reports)"
    )
    parser.add_argument("--baseline", metavar="REPORT", help="fail only on failures that are not in this report.json")
    parser.add_argument(
        "--fail-slower",
        action="store_true",
        help="also fail on results that are significantly slower than the baseline",
    )
    parser.add_argument("--reset-times", action="store_true", help="use this run's times as the new reference times")
    parser.add_argument("-q", "--quiet", action="store_true", help="omit the heading and the progress bar")
    parser.add_argument("--durations", type=parse_count, metavar="N", help="list the N slowest results; 0 lists all")
    parser.add_argument(
        "--color", choices=("auto", "always", "never"), default="auto", help="when to use colour (default: auto)"
    )


def get_report_keywords(arguments: Namespace) -> dict[str, Any]:
    return _select_keywords(arguments, "report", "baseline", "fail_slower", "reset_times")


def add_standings_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--attempts",
        choices=("best", "last"),
        help="treat each entry in a contestant's directory as an attempt, and count the best or last",
    )
    parser.add_argument("--late-penalty", metavar="PERCENT", help="deduct this percentage from late submissions")
    parser.add_argument(
        "--adjust",
        metavar="CSV",
        help="a file with the columns contestant, points or score, and reason",
    )
    add_roster_options(parser, "fill in this Canvas or Moodle export as gradebook.csv")


def add_roster_options(parser: ArgumentParser, roster_help: str) -> None:
    parser.add_argument("--roster", metavar="CSV", help=roster_help)
    parser.add_argument("--roster-column", metavar="NAME", help="the assignment's column, if the export has several")


def get_standings_keywords(arguments: Namespace) -> dict[str, Any]:
    return _select_keywords(arguments, "attempts", "late_penalty", "adjust", "roster", "roster_column")


def _select_keywords(arguments: Namespace, *names: str) -> dict[str, Any]:
    """Return the options in `names` as a dictionary of keyword arguments."""
    return {name: getattr(arguments, name) for name in names}


def add_cases_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cases",
        action="append",
        metavar="PATH",
        help="case files, or a directory, zip or package of test files (default: cases); repeatable",
    )


def add_environment_options(parser: ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="do not read or write cached builds and results")
    parser.add_argument("--no-sandbox", action="store_true", help="disable the sandbox; only for trusted code")


def add_case_paths_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", default=DEFAULT_CASE_PATHS, metavar="PATH", help="a case file or directory (default: cases)"
    )


def add_destination_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output_directory", metavar="DIR", help="the output directory")
    parser.add_argument("--force", action="store_true", help="replace the unedited files that the grader wrote")


def add_protocol_option(parser: ArgumentParser) -> None:
    parser.add_argument("--protocol", metavar="NAME_OR_SUITE_FILE", help="a preset, or a suite file to copy")


def add_jobs_option(parser: ArgumentParser) -> None:
    jobs = os.process_cpu_count() or 1
    parser.add_argument(
        "-j",
        "--jobs",
        type=parse_positive_integer,
        default=jobs,
        metavar="N",
        help=f"the number of worker processes (default: {jobs})",
    )


def parse_positive_integer(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        raise ArgumentTypeError(f"expected an integer from 1 to 999999999, got {text!r}")
    return int(text)


def parse_count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise ArgumentTypeError(f"expected an integer from 0 to 999999999, got {text!r}")
    return int(text)


def parse_seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+s?", text):
        raise ArgumentTypeError(f"expected a number of seconds, got {text!r}")
    return float(text.removesuffix("s"))


def parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise ArgumentTypeError(f"expected I/N with I from 1 to N, such as 2/4, got {text!r}")
    return int(match[1]), int(match[2])


def parse_cell(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([0-9]{1,9}), *([0-9]{1,9})", text)):
        raise ArgumentTypeError(f"expected zero-based ROW,COL, such as 0,3, got {text!r}")
    return int(match[1]), int(match[2])
