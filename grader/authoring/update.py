"""`update`: add or correct the `expected` key in case files."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.checker import check_answer
from grader.answers.problem import Problem
from grader.authoring.chunks import map_chunks, split_into_chunks
from grader.cases import editing
from grader.cases.editing import TextEdit
from grader.cases.maze_files import MazeFileCache
from grader.cases.model import Answer, Case
from grader.cases.reader import CaseEntry, read_entries
from grader.cases.writer import format_answer_fields, format_flow_mapping
from grader.errors import GraderError
from grader.mazes.rules import PathRule
from grader.parallel.executor import Executor
from grader.suites.discovery import CaseFile
from grader.suites.verification import verify_entry
from grader.util.filesystem import overwrite_atomically, read_bytes
from grader.util.yaml_nodes import MappingNode


class UpdateResult(Struct, frozen=True):
    """The result for one file: the numbers of changed and uncorrected cases, or the error that left it unchanged."""

    path: str
    changed_count: int = 0
    uncorrected_count: int = 0
    error: GraderError | None = None


class _CaseUpdatePlan(Struct, frozen=True):
    """A case before the edit, its solved problem, and whether its `expected` will be written."""

    case: Case
    problem: Problem
    should_update: bool


def update_files(
    files: Sequence[CaseFile], rewrite_incorrect: bool, executor: Executor
) -> Iterator[list[UpdateResult]]:
    """Add each missing `expected`, and correct wrong ones if `rewrite_incorrect`. Yield the results in file order."""
    return map_chunks(executor, partial(_update_chunk, rewrite_incorrect), split_into_chunks(files))


def _update_chunk(rewrite_incorrect: bool, files: Sequence[CaseFile]) -> list[UpdateResult]:
    maze_files = MazeFileCache()
    results = []
    for file in files:
        try:
            results.append(_update_file(file, rewrite_incorrect, maze_files))
        except GraderError as error:
            results.append(UpdateResult(file.path, error=error.with_location(file.path)))
    return results


def _update_file(file: CaseFile, rewrite_incorrect: bool, maze_files: MazeFileCache) -> UpdateResult:
    legend, rules = file.suite.legend, file.suite.rules
    data = read_bytes(file.path)
    entries = read_entries(file.path, data, legend, rules, maze_files)
    edits: set[TextEdit] = set()  # queries may share a value through an alias
    plans = []
    uncorrected_count = 0
    for entry in entries:
        verification = verify_entry(entry, rules)
        case = verification.case
        should_update = case.expected is None or (rewrite_incorrect and verification.fault is not None)
        if should_update:
            edits.update(_build_expected_edits(entry, verification.problem, case.expected))
        elif verification.fault:
            uncorrected_count += 1
        plans.append(_CaseUpdatePlan(case, verification.problem, should_update))
    if not edits:
        return UpdateResult(file.path, uncorrected_count=uncorrected_count)

    byte_order_mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    edited_data = byte_order_mark + editing.apply_edits(entries[0].document.source, edits).encode()
    try:
        cases = [entry.read_case() for entry in read_entries(file.path, edited_data, legend, rules, maze_files)]
    except GraderError:
        cases = []
    if len(cases) != len(plans) or not all(map(_matches_plan, cases, plans, strict=True)):
        raise GraderError(
            "a YAML alias, merge key or comment prevents updating `expected`; the file is unchanged, so edit it by hand"
        )
    overwrite_atomically(file.path, edited_data)
    return UpdateResult(
        file.path, changed_count=sum(1 for plan in plans if plan.should_update), uncorrected_count=uncorrected_count
    )


def _matches_plan(edited_case: Case, plan: _CaseUpdatePlan) -> bool:
    """Return whether `edited_case` differs from the original only as `plan` intends."""
    if not plan.should_update:
        return edited_case == plan.case
    is_same_query = replace(edited_case, expected=plan.case.expected) == plan.case
    return (
        is_same_query and edited_case.expected is not None and check_answer(plan.problem, edited_case.expected) is None
    )


def _build_expected_edits(entry: CaseEntry, problem: Problem, old_answer: Answer | None) -> Iterator[TextEdit]:
    source, case = entry.document.source, entry.get_mapping_node()
    correct_answer = problem.get_case_file_answer()
    node = case.values.get("expected")
    if node is None:
        yield editing.make_insert_expected_edit(source, case, format_answer_fields(correct_answer))
        return
    if not isinstance(node, MappingNode) or not node.values:
        yield editing.make_replace_value_edit(source, node, format_flow_mapping(format_answer_fields(correct_answer)))
        return
    is_route = (old_answer and old_answer.route) or not problem.rules.has_move_letters
    if "path" in node.values and is_route and problem.solution:
        correct_answer = replace(correct_answer, route=tuple(problem.solution.route))
    if "distances" in node.values:
        correct_answer = replace(correct_answer, distances=problem.compute_distance_map())
    text_by_key = format_answer_fields(correct_answer)
    for key, value in node.values.items():
        if old_answer is None or _is_field_incorrect(key, old_answer, problem):
            yield editing.make_replace_value_edit(source, value, text_by_key.get(key, "unreachable"))


def _is_field_incorrect(key: str, old_answer: Answer, problem: Problem) -> bool:
    """Return whether the value of `key` in `old_answer` must be replaced."""
    if key == "distances":
        partial_answer = Answer(distances=old_answer.distances)
    elif key == "distance":
        partial_answer = Answer(unreachable=old_answer.unreachable, distance=old_answer.distance)
    else:
        partial_answer = Answer(unreachable=old_answer.unreachable, path=old_answer.path, route=old_answer.route)
    if problem.rules.paths == PathRule.VALID:
        # A longer path may be valid, but it would contradict the `distance` written beside it.
        problem = replace(problem, rules=replace(problem.rules, paths=PathRule.ANY))
    return check_answer(problem, partial_answer) is not None
