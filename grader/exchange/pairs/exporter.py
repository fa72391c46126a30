"""Export of a suite as a flat directory of `.in` files and answer files."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from msgspec import Struct

from grader.authoring.chunks import map_chunks, split_into_chunks
from grader.authoring.destination import write_generated_files
from grader.authoring.suite_text import format_suite_file
from grader.errors import GraderError
from grader.exchange.export_result import ExportResult
from grader.parallel.executor import Executor
from grader.protocols.codec import create_codec
from grader.protocols.model import IOProtocol
from grader.protocols.writer import format_expected_output, format_input
from grader.suites.contest import (
    SuiteCase,
    format_constraint_warnings,
    get_batch_problems,
    group_into_batches,
    load_suite_cases,
)
from grader.suites.discovery import CaseFile, discover_case_files
from grader.suites.pairing import FLATTENED_PATH_SEPARATOR

EXPORTED_SUITE_FILE = ".suite.yaml"  # `oj test` stops at any visible file that is not a test


class _ChunkExport(Struct, frozen=True):
    """The export result for one chunk of case files."""

    files: dict[str, str]
    case_ids: list[str]
    cases_violating_constraints: list[SuiteCase]


def export_pairs(
    path: str, output_directory: str, answer_extension: str, force: bool, executor: Executor
) -> ExportResult:
    """Write the cases at `path` to `output_directory` as input and answer files, with a hidden suite file."""
    case_files = discover_case_files([path])
    protocol = _require_single_protocol(case_files)
    try:
        chunks = list(
            map_chunks(
                executor, partial(_export_chunk, answer_extension), _split_at_batch_boundaries(case_files, protocol)
            )
        )
        case_ids = [case_id for chunk in chunks for case_id in chunk.case_ids]
        files = {name: text for chunk in chunks for name, text in chunk.files.items()}
        if len(set(case_ids)) < len(case_ids) or len(files) < sum(len(chunk.files) for chunk in chunks):
            raise GraderError("two cases have the same name")
    except GraderError:
        # Repeat the export on all cases at once, which raises a specific error for conflicts between chunks too.
        build_pair_files(load_suite_cases(case_files), answer_extension)
        raise
    write_generated_files(
        output_directory,
        files | {EXPORTED_SUITE_FILE: format_suite_file(case_files[0].suite, output_directory)},
        "export",
        force=force,
    )
    notes = format_constraint_warnings(
        case for chunk in chunks for case in chunk.cases_violating_constraints
    ) + _describe_io_requirements(protocol)
    return ExportResult(len(case_ids), len(files) // 2, notes, create_codec(protocol).needs_external_checker)


def build_pair_files(cases: list[SuiteCase], answer_extension: str) -> dict[str, str]:
    """Return the input and answer text of each batch by file name. Files are named after the batch's first case."""
    files = {}
    for batch in group_into_batches(cases):
        name = batch[0].id.replace("/", FLATTENED_PATH_SEPARATOR).replace("\0", "")
        if f"{name}.in" in files:
            raise GraderError(f"two cases would both be exported as {name}.in; rename one")
        protocol, problems = batch[0].suite.protocol, get_batch_problems(batch)
        files[f"{name}.in"] = format_input(protocol, problems)
        files[f"{name}.{answer_extension}"] = format_expected_output(protocol, problems)
    return files


def _require_single_protocol(case_files: list[CaseFile]) -> IOProtocol:
    """Return the protocol of `case_files`. Raise if their protocols, which include the rules, differ."""
    first_file = case_files[0]
    for case_file in case_files:
        if case_file.suite is not first_file.suite and case_file.suite.protocol != first_file.suite.protocol:
            raise GraderError(
                f"{first_file.id} and {case_file.id} differ in protocol or rules; export their directories separately"
            )
    return first_file.suite.protocol


def _split_at_batch_boundaries(case_files: list[CaseFile], protocol: IOProtocol) -> list[Sequence[CaseFile]]:
    """Return chunks that keep each batch whole. A batch may contain any cases of one directory."""
    if protocol.batch.size == 1:
        return split_into_chunks(case_files)

    def get_directory(file: CaseFile) -> str:
        return os.path.dirname(file.path)

    return [list(files) for _, files in groupby(sorted(case_files, key=get_directory), get_directory)]


def _export_chunk(answer_extension: str, case_files: Sequence[CaseFile]) -> _ChunkExport:
    cases = load_suite_cases(list(case_files))
    violating_cases = [case for case in cases if format_constraint_warnings([case])]
    return _ChunkExport(build_pair_files(cases, answer_extension), [case.id for case in cases], violating_cases)


def _describe_io_requirements(protocol: IOProtocol) -> list[str]:
    """Return a note if `protocol` needs more than stdin and stdout, which is all that most judges support."""
    requirements = {
        f"copy each input to {protocol.input_file}": bool(protocol.input_file),
        f"pass the arguments {' '.join(protocol.arguments)}": bool(protocol.arguments),
        f"put {protocol.stdin!r} on stdin": protocol.stdin is not None,
        f"judge the file {protocol.output_file}": bool(protocol.output_file),
    }
    applicable_requirements = [requirement for requirement, applies in requirements.items() if applies]
    return (
        [f"the judge that uses these files must {', and '.join(applicable_requirements)}"]
        if applicable_requirements
        else []
    )
