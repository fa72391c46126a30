"""Loading of pairs of test files as cases. Each file is read once to validate it, and its content is not retained."""

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from grader.answers.problem import Problem
from grader.errors import GraderError, UndecidedError
from grader.protocols.input_parser import parse_problems
from grader.protocols.model import IOProtocol
from grader.protocols.output_checker import judge_output
from grader.suites.checker_settings import ProgramCheckerSettings
from grader.suites.testfiles.locator import LocatedPair
from grader.suites.testfiles.model import FileCase
from grader.suites.testfiles.stored_file import StoredFile
from grader.util.filesystem import decode_utf8, read_bytes

_INTEGER_ANSWER_PATTERN = re.compile(rb"(?:\xef\xbb\xbf)?\s*+-?[0-9]++\s*+")


def load_file_case(located_pair: LocatedPair, root_directory: str) -> FileCase:
    """Return the case of `located_pair`. Under a maze protocol, the engine verifies its answer file."""
    pair, suite = located_pair.pair, located_pair.suite
    if pair.answer_path is None:
        raise GraderError("this input has no answer file; add one, or remove the input", pair.input_path)
    input_data, answer = read_bytes(pair.input_path), read_bytes(pair.answer_path)
    if answer.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and not isinstance(suite.checker, ProgramCheckerSettings):
        raise GraderError("this answer file is UTF-16, which no output matches; save it as UTF-8", pair.answer_path)
    problems = []
    if suite.has_maze_protocol:
        problems = _parse_input_file(suite.protocol, input_data, pair.input_path)
        _verify_answer(suite.protocol, problems, answer, pair.answer_path)
    return FileCase(
        id=pair.id,
        file=pair.input_path,
        line=1,
        suite=suite,
        root_directory=root_directory,
        input_file=StoredFile(pair.input_path, input_data),
        answer_file=StoredFile(pair.answer_path, answer),
        extra_files=_load_extra_files(located_pair.extra_directory) if located_pair.extra_directory else {},
        parsed_problems=problems,
        is_answer_integer=bool(_INTEGER_ANSWER_PATTERN.fullmatch(answer)),
    )


def _parse_input_file(protocol: IOProtocol, input_data: bytes, path: str) -> list[Problem]:
    try:
        problems = parse_problems(protocol, decode_utf8(input_data, path))
        if not problems:
            raise GraderError("this input has no maze")
        return problems
    except GraderError as error:
        raise GraderError(f"{error.message}; check `protocol` in suite.yaml", path, error.line) from None


def _verify_answer(protocol: IOProtocol, problems: list[Problem], answer: bytes, path: str) -> None:
    try:
        mismatch = judge_output(protocol, problems, answer)
    except UndecidedError:  # verdicts depend on the engine's solution, not on the answer file
        return
    if mismatch:
        line = answer.decode("utf-8-sig", "replace").count("\n", 0, mismatch.offset) + 1
        message = f"the engine rejects this answer: {mismatch.fault.message}; check it and the rules in suite.yaml"
        raise GraderError(message, path, line)


def _load_extra_files(directory: str) -> dict[str, StoredFile]:
    paths = (str(path) for path in sorted(Path(directory).rglob("*")) if not path.is_dir())
    return {os.path.relpath(path, directory): StoredFile(path, read_bytes(path)) for path in paths}
