"""The `TestCase` interface."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from grader.answers.problem import Problem
from grader.answers.verdict import Verdict
from grader.grading.checkers.program import CheckerProgram, CheckerRunner
from grader.grading.outcome import Outcome
from grader.protocols.model import IOProtocol
from grader.sandbox.process import RunRequest
from grader.suites.testfiles.stored_file import StoredFile


class CaseTexts(Struct, frozen=True):
    """The input and the expected output of a test case, for display."""

    input: str
    expected_output: str
    is_input_truncated: bool


class TestCase(Protocol):
    """The input of one execution of a program, and the means to judge its output."""

    @property
    def protocol(self) -> IOProtocol:
        """The protocol. Without `problems`, only its file names, `stdin` and `arguments` apply."""

    @property
    def problems(self) -> Sequence[Problem]:
        """The mazes in the input, on which diagrams and hints are based. It is empty if the input is not parsed."""

    @property
    def checker_program(self) -> CheckerProgram | None:
        """The organiser's program that judges outputs, if there is one."""

    def get_key_values(self) -> tuple[object, ...]:
        """Return the values, other than `protocol` and `problems`, that determine a verdict. They contain no path."""

    def prepare(self) -> None:
        """Do and cache the work that every run repeats. Calling this is optional."""

    def read_input(self) -> bytes: ...

    def create_run_request(self) -> RunRequest: ...

    def allows_exit_code(self, exit_code: int) -> bool:
        """Return whether the output of a run that ends with `exit_code` is judged."""

    def grade_output(self, output: bytes, checker_runner: CheckerRunner) -> Outcome: ...

    def diagnose_abnormal_exit(self, verdict: Verdict, output: bytes, stderr: str, message: str) -> tuple[str, ...]:
        """Return the names of the bug patterns that match a run that crashed or exceeded a limit."""

    def diagnose_file_access_error(self, verdict: Verdict) -> tuple[str, ...]:
        """Return the names of the bug patterns that match a run that opened a file other than those of the request."""

    def format_texts(self, outcome: Outcome, keep_full_text: bool) -> CaseTexts:
        """Return the texts to show with `outcome`. Unless `keep_full_text`, long texts are truncated."""


def get_file_digests(files: Mapping[str, StoredFile]) -> dict[str, object]:
    return {name: file.digest for name, file in files.items()}


def build_run_request(protocol: IOProtocol, input_data: bytes, extra_files: Mapping[str, StoredFile]) -> RunRequest:
    """Return the request that passes `input_data` to a program as `protocol` specifies, with `extra_files`."""
    extra_contents = {name: file.read_content() for name, file in extra_files.items()}
    return RunRequest(
        stdin=input_data if protocol.stdin is None else protocol.stdin.encode(),
        input_files=extra_contents | ({protocol.input_file: input_data} if protocol.input_file else {}),
        output_file=protocol.output_file,
        arguments=protocol.arguments,
    )
