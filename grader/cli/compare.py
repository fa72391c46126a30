"""`grader compare`: a checker for other judges, with the calling conventions of `oj test` and problem packages."""

import os
import stat
import sys
from argparse import ArgumentParser, Namespace

from grader.answers.verdict import Verdict
from grader.cli.terminal import print_lines
from grader.errors import GraderError
from grader.exchange.packages.validators import find_output_error, report_verdict
from grader.protocols.input_parser import parse_problems
from grader.suites.discovery import resolve_suite
from grader.util.filesystem import read_bytes, read_stdin, read_text

_USAGE_HINT = "pass INPUT OUTPUT [EXPECTED], or INPUT ANSWER FEEDBACK_DIR with the output on stdin"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("protocol", metavar="NAME_OR_SUITE_FILE", help="a preset, or a suite file")
    parser.add_argument("input", metavar="INPUT", help="the program's input file")
    parser.add_argument("output", metavar="OUTPUT", help="the program's output file, or - for stdin")
    parser.add_argument(
        "expected_or_feedback",
        nargs="?",
        metavar="EXPECTED_OR_FEEDBACK_DIR",
        help="a file is ignored, since the engine computes the answer; with a directory, stdin is judged instead of "
        "OUTPUT, and the exit status is 42 or 43, as for a problem package",
    )


def run(arguments: Namespace) -> int:
    protocol = resolve_suite(arguments.protocol).protocol
    try:
        problems = parse_problems(protocol, read_text(arguments.input))
    except GraderError as error:
        raise error.with_location(arguments.input) from None
    is_package_validator = arguments.expected_or_feedback is not None and os.path.isdir(arguments.expected_or_feedback)
    if is_package_validator or arguments.output == "-":
        if sys.stdin.isatty():
            raise GraderError("the output to judge must be on stdin, but stdin is a terminal; add < FILE")
        output = read_stdin()
    else:
        _validate_output_path(arguments.output, arguments.expected_or_feedback)
        output = read_bytes(arguments.output)
    error_message = find_output_error(protocol, problems, output)
    print_lines(error_message or Verdict.AC)
    if is_package_validator:
        return report_verdict(error_message, arguments.expected_or_feedback)
    return 1 if error_message else 0


def _validate_output_path(output_path: str, expected_path: str | None) -> None:
    """Raise if `expected_path` does not exist, or `output_path` seems to be the jury's answer file.

    The jury's answer is always AC, so judging it by accident would hide every wrong output.
    """
    if expected_path is not None and not os.path.exists(expected_path):
        raise GraderError(f"no such file or directory; {_USAGE_HINT}", expected_path)
    has_other_output = _is_stdin_regular_file() if expected_path is None else expected_path != output_path
    if output_path.lower().endswith(".ans") and has_other_output:
        raise GraderError(f"this looks like the jury's answer, not the output to judge; {_USAGE_HINT}", output_path)


def _is_stdin_regular_file() -> bool:
    return sys.stdin is not None and stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
