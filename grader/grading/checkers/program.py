"""Execution of the organiser's checker program under the ICPC or the testlib convention.

A checker is built and sandboxed like a submission. It gets copies of the test files in its own working directory, where
it may also create files. Any result that its convention does not define is ERROR, never a contestant's verdict.
"""

import os
import re
from contextlib import ExitStack
from pathlib import Path
from textwrap import shorten

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.excerpt import make_excerpt
from grader.answers.verdict import Reason, Verdict
from grader.build.builder import Build, build_source
from grader.build.environment import JudgeEnvironment
from grader.build.redaction import redact_paths
from grader.build.system_failures import describe_system_failure
from grader.errors import GraderError, MachineError, SubmissionError, quote_text
from grader.grading.outcome import Outcome
from grader.languages.base import Source
from grader.languages.crash_messages import describe_crash, has_uncaught_exception
from grader.languages.registry import build_language_table, detect_file_language
from grader.runtime.executable import Executable
from grader.sandbox.process import ProcessResult, RunRequest
from grader.submissions.build_settings import BuildSettings
from grader.submissions.sources import assemble_source
from grader.submissions.upload_files import read_provided_files
from grader.suites.checker_settings import NUMBER_REGEX, ProgramCheckerSettings
from grader.suites.language_settings import LanguageSettings
from grader.suites.settings import Limits
from grader.util.filesystem import read_bytes

_INPUT_FILE, _OUTPUT_FILE, _ANSWER_FILE, _FEEDBACK_DIRECTORY = "case.in", "case.out", "case.ans", "feedback/"
_MESSAGE_FILE = f"{_FEEDBACK_DIRECTORY}judgemessage.txt"
_SCORE_FILES = (f"{_FEEDBACK_DIRECTORY}score.txt", f"{_FEEDBACK_DIRECTORY}score_multiplier.txt")
_VERDICT_BY_EXIT_CODE = {
    "icpc": {42: Verdict.AC, 43: Verdict.WA},
    "testlib": {0: Verdict.AC, 1: Verdict.WA, 2: Verdict.WA},
}
_MAX_MESSAGE_LENGTH = 500


class CheckerProgram(Struct, frozen=True):
    """A checker's settings and source. `key` identifies both in a cache key, and contains no path."""

    settings: ProgramCheckerSettings
    source: Source
    key: object

    def build(self, environment: JudgeEnvironment) -> Build:
        """Return the checker's build. Raise `MachineError` if it fails, since that is no contestant's fault."""
        build = build_source(environment, self.source)
        if build.error:
            raise MachineError(f"the checker does not build:\n{build.error}")
        return build


def load_checker_program(
    settings: ProgramCheckerSettings, language_settings: tuple[LanguageSettings, ...]
) -> CheckerProgram:
    """Read the source directory of a checker, or its source file and the headers beside it, such as testlib.h.

    Of `language_settings`, only added languages apply. The others set an assignment's flags and commands.
    """
    path = settings.source_path
    languages = build_language_table(language_settings) | build_language_table(())
    try:
        if os.path.isdir(path):
            files = read_provided_files(path)
        else:
            language = detect_file_language(path, languages)
            extensions = language.header_extensions if language else ()
            headers = (file for file in sorted(Path(path).parent.iterdir()) if file.name.endswith(extensions))
            files = {file.name: read_bytes(str(file)) for file in (Path(path), *headers)}
        source = assemble_source(files, BuildSettings(languages))
    except SubmissionError as error:
        raise GraderError(f"this checker is invalid: {error.message}", path) from None
    if source is None:
        raise GraderError("this checker has no source file in a known language; `languages` can add one", path)
    return CheckerProgram(settings, source, (replace(settings, source_path=""), source.compute_digest()))


class CheckerRunner:
    """Runs checker programs in the calling thread. It keeps each one ready for its next run until `close`."""

    def __init__(self, environment: JudgeEnvironment) -> None:
        self._environment = environment
        self._executables: dict[ProgramCheckerSettings, Executable] = {}
        self._resources = ExitStack()

    def close(self) -> None:
        self._resources.close()

    def grade_output(self, checker: CheckerProgram, input_data: bytes, output: bytes, answer: bytes) -> Outcome:
        """Return the outcome that `checker` gives `output`."""
        executable = self._get_or_create_executable(checker)
        process_result = executable.run(_create_request(checker.settings, input_data, output, answer))
        stderr = redact_paths(process_result.stderr.decode(errors="replace"), self._environment, executable.language)
        if failure := _describe_failure(checker.settings, executable.limits, process_result, stderr):
            return Outcome(Verdict.ERROR, f"the checker {failure}")
        if _VERDICT_BY_EXIT_CODE[checker.settings.convention][process_result.exit_code] is Verdict.AC:
            return _create_accepted_outcome(*process_result.returned_contents)
        message = (process_result.output_file_content or b"").decode(errors="replace").strip() or stderr.strip()
        summary = shorten(message[: 2 * _MAX_MESSAGE_LENGTH], _MAX_MESSAGE_LENGTH, placeholder=" ...")
        return Outcome(
            Verdict.WA,
            f"the checker rejected the output: {summary}" if summary else "the checker rejected the output",
            Reason.REJECTED_BY_CHECKER,
            output=make_excerpt(output.decode(errors="replace")),
        )

    def _get_or_create_executable(self, checker: CheckerProgram) -> Executable:
        settings, language = checker.settings, checker.source.language
        if settings not in self._executables:
            limits = Limits(settings.time_limit_seconds * language.time_multiplier, settings.memory_limit_bytes)
            build = checker.build(self._environment)
            self._executables[settings] = self._resources.enter_context(
                Executable(self._environment, language, build, limits)
            )
        return self._executables[settings]


def _create_request(settings: ProgramCheckerSettings, input_data: bytes, output: bytes, answer: bytes) -> RunRequest:
    files = {_INPUT_FILE: input_data, _ANSWER_FILE: answer}
    if settings.convention == "testlib":
        return RunRequest(b"", files | {_OUTPUT_FILE: output}, arguments=(_INPUT_FILE, _OUTPUT_FILE, _ANSWER_FILE))
    arguments = (_INPUT_FILE, _ANSWER_FILE, _FEEDBACK_DIRECTORY, *settings.extra_arguments)
    score_files = _SCORE_FILES if settings.may_give_scores else ()
    return RunRequest(output, files | dict.fromkeys(score_files, b""), _MESSAGE_FILE, arguments, score_files)


def _create_accepted_outcome(score_text: bytes = b"", multiplier_text: bytes = b"") -> Outcome:
    """Return the outcome of an accepted output, given the contents of `_SCORE_FILES`."""
    text = (score_text + multiplier_text).decode(errors="replace").strip()
    if not text:
        return Outcome(Verdict.AC)
    if re.fullmatch(NUMBER_REGEX, text) and (value := float(text)) >= 0:
        if not multiplier_text:
            return Outcome(Verdict.AC, score=value)
        if not score_text and value <= 1:
            return Outcome(Verdict.AC, score_multiplier=value)
    expectation = "one number of at least 0 to score.txt, or one from 0 to 1 to score_multiplier.txt"
    return Outcome(Verdict.ERROR, f"the checker must write {expectation}, got {quote_text(text)}")


def _describe_failure(
    settings: ProgramCheckerSettings, limits: Limits, process_result: ProcessResult, stderr: str
) -> str | None:
    """Return why `process_result` is no verdict, or None if it is one."""
    if reason := process_result.termination_reason:
        return describe_system_failure(process_result) or (
            f"was terminated ({reason.name.lower().replace('_', ' ')}); it may use {limits.time:g} s of CPU time"
        )
    exit_code, verdict_by_exit_code = process_result.exit_code, _VERDICT_BY_EXIT_CODE[settings.convention]
    # Many runtimes exit with 1 or 2 after an uncaught exception, which testlib's convention reads as a wrong answer.
    if exit_code in verdict_by_exit_code and not (exit_code in (1, 2) and has_uncaught_exception(stderr)):
        return None
    if exit_code == 0:
        return "exited with code 0, but the icpc convention requires 42 or 43"
    return describe_crash(exit_code, stderr)
