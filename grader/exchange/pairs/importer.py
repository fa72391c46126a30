"""Import of cases from pairs of input and answer files."""

import os
from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.checker import check_answer
from grader.answers.problem import MAX_STORED_ROUTE_MOVES, Problem
from grader.authoring.chunks import map_chunks, split_into_chunks
from grader.cases.model import Answer
from grader.cases.writer import format_case
from grader.errors import GraderError
from grader.exchange.import_result import ImportResult
from grader.parallel.executor import Executor
from grader.protocols.config.parser import list_preset_names, load_preset
from grader.protocols.input_parser import parse_problems
from grader.protocols.model import IOProtocol
from grader.protocols.output_checker import parse_answers
from grader.suites.contest import SuiteCase, format_constraint_warnings
from grader.suites.pairing import InputAnswerPair, find_pairs
from grader.suites.settings import Suite
from grader.util.filesystem import read_text
from grader.util.text import abbreviate_names


class _ImportedCase(Struct, frozen=True, gc=False):
    """The text of one case file, with its answer mismatch and constraint violation, if any."""

    id: str
    source_path: str
    text: str
    mismatch: str | None
    constraint_violation: str | None
    lenient_violation_case: SuiteCase | None  # set if it violates only constraints that `judge` does not enforce


def import_pairs(source: str, suite: Suite, executor: Executor) -> ImportResult:
    """Convert the input and answer files in `source` to case files, parsing them with the protocol of `suite`."""
    if not (pairs := find_pairs(source)):
        names = "1.in, 01, input1.txt or input/1.txt, or a .scen file"
        raise GraderError(f"there is no test here; an input has a name like {names}", source)
    cases = [
        case
        for chunk in map_chunks(executor, partial(_import_chunk, suite), split_into_chunks(pairs))
        for case in chunk
    ]
    result = ImportResult(case_count=len(cases))
    for case in cases:
        if f"{case.id}.yaml" in result.files:
            raise GraderError(
                f"this and another input would both become the case {case.id}; rename one", case.source_path
            )
        result.files[f"{case.id}.yaml"] = case.text
        if case.mismatch:
            result.mismatches.append(f"{case.id} {case.mismatch}")
        if case.constraint_violation:
            result.notes.append(f"{case.id} will stop `judge`: the protocol promises {case.constraint_violation}")
    if ids_without_answer := [pair.id for pair in pairs if pair.answer_path is None]:
        result.notes.append(
            f"{abbreviate_names(ids_without_answer)} has no answer file; `grader update` fills in `expected`"
        )
    result.notes += format_constraint_warnings(
        case.lenient_violation_case for case in cases if case.lenient_violation_case
    )
    return result


def _import_chunk(suite: Suite, pairs: Sequence[InputAnswerPair]) -> list[_ImportedCase]:
    cases = []
    for pair in pairs:
        try:
            problems_with_answers = _read_pair(pair, suite.protocol)
        except GraderError as error:
            raise GraderError(f"{error.message}; {_suggest_matching_presets(pair)}", error.file, error.line) from None
        batch_size = suite.protocol.batch.size
        if len(problems_with_answers) > batch_size:
            raise GraderError(
                f"this input has {len(problems_with_answers):,} mazes, but `batch.size` is {batch_size:,}; "
                "raise `batch.size` in the protocol, so that the input stays one run",
                pair.input_path,
            )
        for number, (problem, answer) in enumerate(problems_with_answers, 1):
            case = SuiteCase(
                _make_case_id(pair, number, len(problems_with_answers), batch_size),
                pair.input_path,
                0,
                suite,
                problem,
                "",
            )
            cases.append(_build_imported_case(case, answer))
    return cases


def _build_imported_case(case: SuiteCase, answer: Answer | None) -> _ImportedCase:
    problem = case.problem
    fault = check_answer(problem, answer, case.suite.protocol.get_notation(problem.maze)) if answer else None
    if answer and answer.is_reachable:  # `expected` has no such value
        answer = None if fault else problem.get_case_file_answer()
    elif answer and not fault and len(answer.route or ()) - 1 > MAX_STORED_ROUTE_MOVES:
        answer = problem.get_case_file_answer()
    violation = case.suite.protocol.required_constraints.find_violation(problem)
    return _ImportedCase(
        id=case.id,
        source_path=case.file,
        text=format_case(replace(problem.to_case(), expected=answer), costs=problem.rules.costs),
        mismatch=f"[{fault.reason}]: {fault.message}" if fault else None,
        constraint_violation=violation,
        lenient_violation_case=case if not violation and format_constraint_warnings([case]) else None,
    )


def _make_case_id(pair: InputAnswerPair, number: int, count: int, batch_size: int) -> str:
    if batch_size > 1:  # a batch never spans directories, so a directory for each input keeps it one run
        return f"{pair.id}/{number:0{len(str(count))}}"
    return f"{pair.id}-case" if os.path.basename(pair.id).lower() == "suite" else pair.id


def _read_pair(pair: InputAnswerPair, protocol: IOProtocol) -> Sequence[tuple[Problem, Answer | None]]:
    try:
        problems = parse_problems(protocol, read_text(pair.input_path))
    except GraderError as error:
        raise error.with_location(pair.input_path) from None
    if pair.answer_path is None:
        return [(problem, None) for problem in problems]
    try:
        return list(zip(problems, parse_answers(protocol, problems, read_text(pair.answer_path)), strict=True))
    except GraderError as error:
        raise error.with_location(pair.answer_path) from None


def _suggest_matching_presets(pair: InputAnswerPair) -> str:
    matching_presets = []
    for name in list_preset_names():
        try:
            _read_pair(pair, load_preset(name))
        except GraderError:
            continue
        matching_presets.append(name)
    if matching_presets:
        return f"it would fit --protocol {' or '.join(matching_presets)}"
    return "check --protocol, or run `grader init` on the test directory to infer it"
