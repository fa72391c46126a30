"""The worker side of `judge`: finds toolchains, builds and runs programs, and grades answers."""

import logging
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import batched, groupby

from msgspec import Struct

from grader.answers.verdict import Reason, Verdict
from grader.build.builder import Build, build_source
from grader.build.cache_keys import compute_program_key, is_cacheable
from grader.build.environment import JudgeEnvironment
from grader.build.prebuild import PrebuildStep
from grader.build.redaction import redact_paths
from grader.errors import MachineError
from grader.grading.checkers.program import CheckerProgram, CheckerRunner
from grader.grading.grader import open_program_grader
from grader.grading.outcome import Outcome
from grader.grading.testcases.base import TestCase
from grader.languages.base import Language, Source
from grader.languages.toolchains import Toolchain
from grader.runners.judge.search_task import MazeKey, SearchResult, SearchTask, run_search
from grader.runners.judge.skipping import SKIPPED_OUTCOME, TimeoutSkipper
from grader.runtime.self_test import require_working_toolchain
from grader.suites.contest import Batch
from grader.util.compressed_files import FileContents

log = logging.getLogger("grader")

MAX_TASK_SECONDS = 2.0  # short tasks balance the load, and limit the work lost when a run is killed
_PREPARATION_CHUNK_SIZE = 64
_MAX_ANSWER_CACHE_BYTES = 16_000_000
_ESTIMATED_OUTCOME_BYTES = 1000


class JudgeContext(Struct):
    """The state shared by all tasks of a run. `sources` and `answers` are keyed by submission id."""

    environment: JudgeEnvironment
    batches: list[Batch]
    test_cases: list[TestCase]  # one per batch
    sources: dict[str, Source]
    answers: dict[str, FileContents]
    skippable_groups: dict[str, dict[int, str]]  # by submission id, then batch index
    hidden_mazes: frozenset[MazeKey]  # never returned as counterexamples
    answer_cache: dict[tuple[int, bytes], Outcome] = {}  # by (batch index, output); identical outputs are common
    answer_cache_bytes: int = 0


class JudgeTask(Struct, frozen=True):
    """A request to grade `submission` on the batches at `batch_indexes`."""

    submission: str
    batch_indexes: list[int]


class JudgeReply(Struct, frozen=True):
    """The outcomes of a task's batches, in order. They cover only a prefix if the task exceeded its time budget."""

    program_key: str  # the cache key on the worker's machine; empty if the outcomes are not cacheable
    outcomes: list[Outcome]
    seconds_per_run: float = 0.0
    build_note: str = ""


type ProgramTask = JudgeTask | SearchTask | PrebuildStep


def find_toolchain(context: JudgeContext, language: Language) -> Toolchain:
    return context.environment.get_toolchain(language)


def build_checker(environment: JudgeEnvironment, checker: CheckerProgram) -> None:
    checker.build(environment)


def run_program_task(context: JudgeContext, task: ProgramTask) -> JudgeReply | SearchResult | None:
    """Grade a program, search for its counterexample, or execute a prebuild step and return None."""
    if isinstance(task, SearchTask):
        return run_search(context.environment, context.sources[task.submission], context.hidden_mazes, task)
    if isinstance(task, JudgeTask):
        return grade_program(context, task)
    task.execute(context.environment)
    return None


def compute_outcome_cache_key(source: Source, toolchain: Toolchain, environment: JudgeEnvironment) -> str:
    """Return the program's key in the outcome cache, or "" if its outcomes are not cacheable."""
    return compute_program_key(source, toolchain, environment.is_sandboxed) if is_cacheable(source, toolchain) else ""


def create_build_failure_outcome(environment: JudgeEnvironment, source: Source, build: Build) -> Outcome:
    """Return the outcome for the failed `build`, after verifying that the toolchain itself works."""
    require_working_toolchain(environment, source.language)
    if build.has_oversized_static_data:
        return Outcome(Verdict.MLE, "declares gigabytes of static data, more than can be linked")
    return Outcome(
        Verdict.CE, redact_paths(build.error, environment, source.language), is_deterministic=build.is_deterministic
    )


def grade_program(context: JudgeContext, task: JudgeTask) -> JudgeReply:
    """Build the submission and run the task's batches. Stop after `MAX_TASK_SECONDS` if much work remains."""
    environment, source = context.environment, context.sources[task.submission]
    try:
        build = build_source(environment, source)
    except MachineError, OSError:  # the cause may be transient, such as a compiler that was killed from outside
        build = build_source(environment, source)
    program_key = compute_outcome_cache_key(source, environment.get_toolchain(source.language), environment)
    if build.error:
        return JudgeReply(
            program_key, [create_build_failure_outcome(environment, source, build)] * len(task.batch_indexes)
        )
    outcomes = []
    start_time = time.monotonic()
    with closing(_grade_batches(context, task, build)) as outcome_iterator:
        for outcome in outcome_iterator:
            outcomes.append(outcome)
            elapsed = time.monotonic() - start_time
            seconds_per_run = elapsed / len(outcomes)
            # A new task has to restart the runtime, which is worthwhile only if enough work remains.
            if (
                elapsed > MAX_TASK_SECONDS
                and seconds_per_run * (len(task.batch_indexes) - len(outcomes)) > MAX_TASK_SECONDS / 2
            ):
                break
    return JudgeReply(program_key, outcomes, seconds_per_run, build.note)


def _grade_batches(context: JudgeContext, task: JudgeTask, build: Build) -> Generator[Outcome]:
    language = context.sources[task.submission].language
    suites = {index: context.batches[index][0].suite for index in task.batch_indexes}
    skipper = TimeoutSkipper(context.skippable_groups[task.submission], ())
    # Executions may share a process, so data could flow from a case to any later one.
    hidden_flags = [suite.is_hidden for suite in suites.values()]
    assert hidden_flags == sorted(hidden_flags), "a visible batch must not follow a hidden one"
    for limits, group in groupby(task.batch_indexes, key=lambda index: suites[index].limits):
        group_indexes = list(group)
        with open_program_grader(
            context.environment, language, build, limits, expected_run_count=len(group_indexes)
        ) as program_grader:
            for index in _iter_prepared_indexes(context, group_indexes):
                if skipper.is_skipped(index):
                    yield SKIPPED_OUTCOME
                    continue
                outcome = program_grader.grade(context.test_cases[index])
                if not outcome.needs_rerun:
                    skipper.add_outcome(index, outcome)
                reuse_label = " (warm)" if outcome.is_from_reused_runtime else ""
                log.debug("%s on %s: %s%s", task.submission, context.batches[index][0].id, outcome.verdict, reuse_label)
                yield outcome


def _iter_prepared_indexes(context: JudgeContext, batch_indexes: list[int]) -> Iterator[int]:
    """Yield `batch_indexes`, preparing their test cases in chunks.

    Each run evicts the worker's code from the CPU caches, so formatting is several times faster in one loop.
    """
    for chunk in batched(batch_indexes, _PREPARATION_CHUNK_SIZE, strict=False):
        for index in chunk:
            context.test_cases[index].prepare()
        yield from chunk


def grade_answers(context: JudgeContext, task: JudgeTask) -> JudgeReply:
    """Grade an answers-only submission on the task's batches."""
    answers = context.answers[task.submission]
    with closing(CheckerRunner(context.environment)) as checker_runner:
        return JudgeReply("", [_grade_answer(context, index, answers, checker_runner) for index in task.batch_indexes])


def _grade_answer(context: JudgeContext, index: int, answers: FileContents, checker_runner: CheckerRunner) -> Outcome:
    output = join_batch_answers(context.batches[index], answers)
    if isinstance(output, Outcome):
        return output
    if (outcome := context.answer_cache.get((index, output))) is None:
        outcome = context.test_cases[index].grade_output(output, checker_runner)
        if context.answer_cache_bytes < _MAX_ANSWER_CACHE_BYTES:
            context.answer_cache[index, output] = outcome
            context.answer_cache_bytes += len(output) + _ESTIMATED_OUTCOME_BYTES
    return outcome


def join_batch_answers(batch: Batch, answers: FileContents) -> bytes | Outcome:
    """Return the answers for `batch` joined as program output, or a WA outcome if an answer is missing.

    `export` names the files of a batch after its first case, so an answer for only that case is the whole output.
    """
    if not any(case.id in answers for case in batch[1:]):
        batch = batch[:1]
    try:
        return b"\n".join([answers[case.id] for case in batch])
    except KeyError as error:
        return Outcome(Verdict.WA, f"there is no answer for {error.args[0]}", Reason.MALFORMED)
