"""`grader audit`."""

from argparse import ArgumentParser, Namespace

from grader.authoring.audit import audit_cases, find_duplicate_cases, write_exposing_cases
from grader.cli import options
from grader.cli.terminal import print_lines
from grader.suites.contest import SuiteCase, load_suite_cases
from grader.suites.discovery import discover_case_files
from grader.util.text import format_count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default="cases", metavar="PATH", help="the suite (default: cases)")
    parser.add_argument("--fix", action="store_true", help="add cases that expose the undetected bugs")
    parser.add_argument(
        "--accepted", nargs="+", metavar="SUBMISSION", help="suggest a time limit from these correct submissions"
    )
    options.add_jobs_option(parser)
    options.add_environment_options(parser)


def run(arguments: Namespace) -> int:
    cases = load_suite_cases(discover_case_files([arguments.path]))
    for case_ids in find_duplicate_cases(cases):
        print_lines(f"Duplicates: {', '.join(case_ids)}")
    audits = audit_cases(cases)
    for audit in audits:
        location = f" in {audit.output_directory}" if len(audits) > 1 else ""
        for bug in audit.undetected_bugs:
            print_lines(f"Would pass{location}: {bug.pattern.name}, a program that {bug.pattern.description}")
        if arguments.fix:
            for file in write_exposing_cases(audit):
                print_lines(f"Added {file}")
    undetected_count = sum(len(audit.undetected_bugs) for audit in audits)
    if arguments.accepted:
        _print_suggested_time_limit(arguments, cases)
    if undetected_count and not arguments.fix:
        print_lines(f"{format_count(undetected_count, 'known bug')} would pass; --fix adds cases that catch them")
        return 1
    print_lines("The suite catches every known bug")
    return 0


def _print_suggested_time_limit(arguments: Namespace, cases: list[SuiteCase]) -> None:
    from grader.authoring.local_environment import open_local_environment
    from grader.authoring.time_limit import suggest_time_limit

    is_sandboxed, is_cache_enabled = not arguments.no_sandbox, not arguments.no_cache
    with open_local_environment(
        is_sandboxed, is_cache_enabled, [arguments.path], cases, arguments.accepted
    ) as environment:
        suggestion = suggest_time_limit(arguments.accepted, cases, environment, arguments.jobs)
    slowest = suggestion.slowest_result
    print_lines(
        f"The slowest run is {slowest.submission} on {slowest.case}, {slowest.time:.2f} s; "
        f"suggested: limits: {{time: {suggestion.limit_seconds:g}s}}"
    )
