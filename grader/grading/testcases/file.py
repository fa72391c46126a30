"""The `TestCase` whose input is not parsed, and whose outputs are judged against an answer file."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.excerpt import MAX_UNTRUNCATED_CHARACTERS, make_excerpt
from grader.answers.verdict import Verdict
from grader.grading.checkers.program import CheckerProgram, CheckerRunner
from grader.grading.checkers.tokens import TokenChecker
from grader.grading.outcome import Outcome
from grader.grading.testcases.base import CaseTexts, build_run_request, get_file_digests
from grader.protocols.model import IOProtocol
from grader.sandbox.process import RunRequest
from grader.suites.testfiles.stored_file import StoredFile


class FileTestCase(Struct, frozen=True, dict=True):
    """An input file, its answer file and their checker. `extra_files` are copied to the working directory."""

    protocol: IOProtocol
    input_file: StoredFile
    answer_file: StoredFile
    extra_files: dict[str, StoredFile]
    checker: TokenChecker | CheckerProgram

    @property
    def problems(self) -> tuple[()]:
        return ()

    @property
    def checker_program(self) -> CheckerProgram | None:
        return self.checker if isinstance(self.checker, CheckerProgram) else None

    def get_key_values(self) -> tuple[object, ...]:
        return self.input_file.digest, self.answer_file.digest, get_file_digests(self.extra_files), self.checker.key

    def prepare(self) -> None:
        """Do nothing: the files need no formatting."""

    def read_input(self) -> bytes:
        return self.input_file.read_content()

    def create_run_request(self) -> RunRequest:
        return build_run_request(self.protocol, self.read_input(), self.extra_files)

    def allows_exit_code(self, exit_code: int) -> bool:
        return exit_code == 0

    def grade_output(self, output: bytes, checker_runner: CheckerRunner) -> Outcome:
        answer = self.answer_file.read_content()
        if isinstance(self.checker, TokenChecker):
            return self.checker.grade_output(output, answer)
        return checker_runner.grade_output(self.checker, self.read_input(), output, answer)

    def diagnose_abnormal_exit(self, verdict: Verdict, output: bytes, stderr: str, message: str) -> tuple[str, ...]:
        return ()

    def diagnose_file_access_error(self, verdict: Verdict) -> tuple[str, ...]:
        return ()

    def format_texts(self, outcome: Outcome, keep_full_text: bool) -> CaseTexts:
        if keep_full_text:
            return CaseTexts(self.input_file.read_display_text(), self.answer_file.read_display_text(), False)
        return replace(self._excerpts, expected_output=outcome.expected_output or self._excerpts.expected_output)

    @cached_property
    def _excerpts(self) -> CaseTexts:
        """The beginnings of both files, which all failures on this test case share."""
        input_text = self.input_file.read_display_text()
        return CaseTexts(
            make_excerpt(input_text),
            make_excerpt(self.answer_file.read_display_text()),
            is_input_truncated=len(input_text) > MAX_UNTRUNCATED_CHARACTERS,
        )
