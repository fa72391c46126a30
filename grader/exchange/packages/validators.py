"""A problem package's input and output validators. Keep imports few: every imported module is bundled."""

import io
import os
import sys
from collections.abc import Sequence
from itertools import zip_longest

from grader.answers.problem import Problem
from grader.errors import GraderError
from grader.protocols.input_parser import parse_problems
from grader.protocols.model import IOProtocol
from grader.protocols.output_checker import judge_output
from grader.protocols.writer import format_input

ACCEPTED_EXIT_CODE, REJECTED_EXIT_CODE = 42, 43  # the exit statuses that the package format specifies
_MESSAGE_FILE = "judgemessage.txt"


def find_output_error(protocol: IOProtocol, problems: Sequence[Problem], output: bytes) -> str | None:
    """Return the WA message for the first wrong answer in `output`, or None if all answers are correct."""
    mismatch = judge_output(protocol, problems, output)
    if mismatch is None:
        return None
    location = f"in maze {mismatch.batch_index + 1}, " if len(problems) > 1 else ""
    return f"WA [{mismatch.fault.reason}]: {location}{mismatch.fault.message}"


def report_verdict(error_message: str | None, feedback_directory: str) -> int:
    """Append `error_message`, if any, to the judge's feedback file, and return the validator's exit code."""
    if error_message is None:
        return ACCEPTED_EXIT_CODE
    with open(os.path.join(feedback_directory, _MESSAGE_FILE), "a", encoding="utf-8") as file:
        file.write(error_message + "\n")
    return REJECTED_EXIT_CODE


def run_output_validator(protocol: IOProtocol) -> int:
    input_file, _answer_file, feedback_directory = sys.argv[1:4]
    with open(input_file, encoding="utf-8") as file:
        problems = parse_problems(protocol, file.read())
    return report_verdict(find_output_error(protocol, problems, sys.stdin.buffer.read()), feedback_directory)


def run_input_validator(protocol: IOProtocol) -> int:
    error_message = find_input_error(protocol, sys.stdin.buffer.read().decode(errors="replace"))
    if error_message is None:
        return ACCEPTED_EXIT_CODE
    sys.stderr.write(error_message + "\n")
    return REJECTED_EXIT_CODE


def find_input_error(protocol: IOProtocol, text: str) -> str | None:
    """Return why `text` is not a valid input in the exact format of `protocol`, or None if it is valid."""
    try:
        problems = parse_problems(protocol, text)
    except GraderError as error:
        return str(error)
    if len(problems) > protocol.batch.size:
        return f"the input has {len(problems)} mazes, but `batch.size` is {protocol.batch.size}"
    for problem in problems:
        if violation := protocol.constraints.find_violation(problem):
            return f"the protocol promises {violation}"
    # The parser accepts any whitespace, but contestants' programs may not.
    canonical_text = format_input(protocol, problems)
    if text != canonical_text:
        line_pairs = zip_longest(io.StringIO(text), io.StringIO(canonical_text))
        line_number = next(number for number, (actual, expected) in enumerate(line_pairs, 1) if actual != expected)
        return f"line {line_number}: the whitespace or formatting differs from the protocol's"
    return None
