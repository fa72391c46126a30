"""The `TestCase` whose outputs the maze checker judges."""

from collections.abc import Sequence

from msgspec import Struct

from grader.answers.excerpt import MAX_UNTRUNCATED_CHARACTERS, make_excerpt
from grader.answers.maze_view import build_answer_overlay
from grader.answers.problem import Problem
from grader.answers.verdict import Verdict
from grader.diagnosis import matching
from grader.errors import UndecidedError
from grader.grading.checkers.program import CheckerRunner
from grader.grading.outcome import Outcome
from grader.grading.testcases.base import CaseTexts, build_run_request, get_file_digests
from grader.protocols.codec import create_codec
from grader.protocols.model import IOProtocol
from grader.protocols.output_checker import judge_output
from grader.protocols.writer import format_expected_output, format_input
from grader.sandbox.process import RunRequest
from grader.suites.testfiles.stored_file import StoredFile

_MAX_PREPARED_CELLS = 4096  # for larger mazes, the run takes much longer than formatting


class MazeTestCase(Struct):
    """A batch of mazes. The input is `input_file` if they were parsed from it, and is otherwise formatted."""

    protocol: IOProtocol
    problems: Sequence[Problem]
    input_file: StoredFile | None = None
    extra_files: dict[str, StoredFile] = {}  # by path in the working directory
    prepared_input: bytes = b""  # empty until `prepare` sets it
    prepared_output: bytes = b""

    @property
    def checker_program(self) -> None:
        return None

    def get_key_values(self) -> tuple[object, ...]:
        return self.input_file and self.input_file.digest, get_file_digests(self.extra_files)

    def prepare(self) -> None:
        cell_count = sum(len(problem.maze.cells) for problem in self.problems)
        if self.prepared_input or self.input_file or cell_count > _MAX_PREPARED_CELLS:
            return
        self.prepared_input = self.read_input()
        if create_codec(self.protocol).has_unique_expected_output:
            self.prepared_output = format_expected_output(self.protocol, self.problems).encode()

    def read_input(self) -> bytes:
        if self.prepared_input:
            return self.prepared_input
        if self.input_file:
            return self.input_file.read_content()
        return format_input(self.protocol, self.problems).encode()

    def create_run_request(self) -> RunRequest:
        return build_run_request(self.protocol, self.read_input(), self.extra_files)

    def allows_exit_code(self, exit_code: int) -> bool:
        return self.protocol.allows_exit_code(exit_code, self.problems)

    def grade_output(self, output: bytes, checker_runner: CheckerRunner) -> Outcome:
        return grade_output(self.protocol, self.problems, output, self.prepared_output)

    def diagnose_abnormal_exit(self, verdict: Verdict, output: bytes, stderr: str, message: str) -> tuple[str, ...]:
        return matching.diagnose_abnormal_exit(self.protocol, self.problems, verdict, output, stderr, message)

    def diagnose_file_access_error(self, verdict: Verdict) -> tuple[str, ...]:
        return matching.diagnose_file_access_error(self.protocol, self.problems[0], verdict)

    def format_texts(self, outcome: Outcome, keep_full_text: bool) -> CaseTexts:
        protocol = self.protocol
        input_text = self.input_file.read_display_text() if self.input_file else format_input(protocol, self.problems)
        expected_output = format_expected_output(protocol, self.problems)
        if keep_full_text:
            return CaseTexts(input_text, expected_output, is_input_truncated=False)
        # In a batch, center the excerpts on the failing maze.
        preceding_problems = self.problems[: outcome.maze_index or 0]
        return CaseTexts(
            make_excerpt(input_text, focus_offset=len(format_input(protocol, preceding_problems))),
            make_excerpt(expected_output, focus_offset=len(format_expected_output(protocol, preceding_problems))),
            is_input_truncated=len(input_text) > MAX_UNTRUNCATED_CHARACTERS,
        )


def grade_output(
    protocol: IOProtocol, problems: Sequence[Problem], output: bytes, expected_output: bytes = b""
) -> Outcome:
    """Return the outcome for `output` as the answer to `problems`, with a diagnosis if it is wrong."""
    try:
        mismatch = judge_output(protocol, problems, output, expected_output)
    except UndecidedError as error:
        return Outcome(Verdict.ERROR, str(error))
    if mismatch is None:
        return Outcome(Verdict.AC)
    return Outcome(
        Verdict.WA,
        mismatch.fault.message,
        mismatch.fault.reason,
        maze_index=mismatch.batch_index,
        matching_bugs=matching.diagnose_wrong_output(protocol, problems, output, mismatch),
        path_overlay=build_answer_overlay(
            problems[mismatch.batch_index], mismatch.answer, mismatch.fault, mismatch.marks
        ),
        output=make_excerpt(output.decode("utf-8-sig", "replace"), focus_offset=mismatch.offset),
    )
