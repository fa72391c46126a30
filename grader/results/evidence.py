"""Per-case observations of submissions, from which hints are derived.

If a submission is split across shards, `merge` computes its hints, so each shard stores its part of the evidence.
"""

import sys
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import Any
from zlib import crc32

from msgspec import Struct, convert, to_builtins
from msgspec.structs import replace

from grader.answers.notation import DEFAULT_NOTATION, Notation
from grader.answers.problem import Problem
from grader.answers.verdict import Verdict
from grader.diagnosis.hints import (
    FAILURE_VERDICTS,
    ExposurePredicate,
    Hint,
    HintMessages,
    Observation,
    select_proven_hints,
)
from grader.diagnosis.registry import BUG_PATTERN_BY_NAME, list_applicable_patterns
from grader.diagnosis.simulations import get_solution_distance, is_trivial
from grader.grading.outcome import Outcome
from grader.protocols.model import IOProtocol
from grader.results.failure_detail import count_maze_cells
from grader.results.run import Run
from grader.suites.contest import Batch

_MIN_FAILURES_FOR_PROOF = 8  # with fewer, a few more executions can still refute a hint or make it more specific


class Evidence(Struct, rename={"exposed_bugs": "exposed", "observations": "seen"}):
    """One shard's evidence. Bug patterns are identified by name."""

    hints: dict[str, str] = {}  # hint text by name, for each applicable bug pattern
    exposed_bugs: dict[str, list[str]] = {}  # names of the exposed bug patterns, by case id
    observations: dict[str, list[Observation]] = {}  # by submission id
    notation: Notation = DEFAULT_NOTATION


class EvidenceCollector:
    """Collects observations from the outcomes of one `judge` run, and derives hints from them."""

    def __init__(self, batches: Iterable[Batch]) -> None:
        self.problems: dict[str, tuple[IOProtocol, Problem]] = {}
        self.problem_ids: dict[str, list[str]] = {}  # of each batch, by the id of its first case
        for batch in batches:
            problems = {
                f"{case.id}#{number}" if len(case.problems) > 1 else case.id: (case.suite.protocol, problem)
                for case in batch
                for number, problem in enumerate(case.problems, 1)
            }
            self.problems |= problems
            self.problem_ids[batch[0].id] = list(problems)
        self.observations: dict[str, list[Observation]] = {}
        self.is_bug_exposed = cache(self._is_bug_exposed)
        self.get_pass_observation = cache(self._create_pass_observation)  # shared by all submissions

    def add_outcome(self, submission: str, batch: Batch, outcome: Outcome) -> None:
        """Record an observation for each maze of `batch` whose verdict `outcome` determines."""
        observations = self.observations.setdefault(submission, [])
        problem_ids, is_hidden = self.problem_ids[batch[0].id], batch[0].suite.is_hidden
        # In a batch, the mazes before the first wrong answer passed. The verdicts of those after it are unknown.
        passed_count = len(problem_ids) if outcome.verdict == Verdict.AC else outcome.maze_index or 0
        observations += [self.get_pass_observation(problem_id, is_hidden) for problem_id in problem_ids[:passed_count]]
        if outcome.verdict in FAILURE_VERDICTS and (outcome.maze_index is not None or len(problem_ids) == 1):
            observations.append(self._create_observation(problem_ids[passed_count], outcome, is_hidden))

    def add_probe(
        self, submission: str, probe_id: str, protocol: IOProtocol, problem: Problem, outcome: Outcome
    ) -> None:
        """Record `outcome` on `problem`, a generated maze outside the suite. `probe_id` serves as its case id."""
        self.problems[probe_id] = protocol, problem
        self.observations.setdefault(submission, []).append(
            self._create_observation(probe_id, outcome, is_hidden=False)
        )

    def find_proven_pattern(self, submission: str, protocol: IOProtocol) -> str | None:
        """Return the name of the bug pattern that matches all failures of `submission` so far, if they prove it."""
        observations = self.observations[submission]
        failure_count = sum(observation.verdict in FAILURE_VERDICTS for observation in observations)
        if failure_count < _MIN_FAILURES_FOR_PROOF:
            return None
        hints = select_proven_hints(_create_hint_messages([protocol]), observations, self.is_bug_exposed)
        return next(
            (
                hint.pattern_name
                for hint in hints
                if len(hint.case_ids) == failure_count and not BUG_PATTERN_BY_NAME[hint.pattern_name].is_fallback
            ),
            None,
        )

    def finalize_hints(self, run: Run, split_submissions: Sequence[str]) -> None:
        """Store each submission's hints in `run`.

        Other shards have more results for `split_submissions`, so their observations are stored in `run.evidence`
        instead.
        """
        messages = _create_hint_messages(dict.fromkeys(protocol for protocol, _ in self.problems.values()))
        hint_texts = messages.hint_by_pattern
        if split_submissions:
            split_observations = {submission: self.observations.pop(submission, []) for submission in split_submissions}
            case_ids = sorted({observation.case_id for observation in chain.from_iterable(split_observations.values())})
            exposed_bugs = {
                case_id: [name for name in hint_texts if self.is_bug_exposed(name, case_id)] for case_id in case_ids
            }
            run.evidence = to_builtins(
                Evidence(
                    hints=hint_texts,
                    exposed_bugs=exposed_bugs,
                    observations=split_observations,
                    notation=messages.notation,
                )
            )
        _assign_hints(run, messages, self.observations, self.is_bug_exposed)

    def _is_bug_exposed(self, pattern_name: str, case_id: str) -> bool:
        protocol, problem = self.problems[case_id]
        pattern = BUG_PATTERN_BY_NAME[pattern_name]
        return pattern.is_applicable(protocol) and pattern.is_exposed_by(protocol, problem)

    def _create_observation(self, case_id: str, outcome: Outcome, is_hidden: bool) -> Observation:
        pass_observation = self.get_pass_observation(case_id, is_hidden)
        if outcome.verdict == Verdict.AC:
            return pass_observation
        answer_key = sys.intern(str(crc32(outcome.output.encode())))
        return Observation(
            case_id,
            outcome.verdict,
            outcome.matching_bugs,
            is_hidden,
            outcome.reason,
            pass_observation.is_trivial,
            answer_key,
        )

    def _create_pass_observation(self, case_id: str, is_hidden: bool) -> Observation:
        _, problem = self.problems[case_id]
        # The output of an accepted run is not kept, but different distances imply different outputs.
        answer_key = str(get_solution_distance(problem))
        return Observation(case_id, Verdict.AC, (), is_hidden, None, is_trivial(problem), answer_key)


def _create_hint_messages(protocols: Collection[IOProtocol]) -> HintMessages:
    hint_texts = {
        pattern.name: pattern.format_hint(protocol)
        for protocol in protocols
        for pattern in list_applicable_patterns(protocol)
        if pattern.hint_template
    }
    return HintMessages(hint_texts, next((protocol.notation for protocol in protocols), DEFAULT_NOTATION))


def assign_merged_hints(run: Run, shard_evidence: Iterable[Any]) -> None:
    """Store the hints of split submissions in `run`. `shard_evidence` contains each shard's `Run.evidence`."""
    merged = Evidence()
    for evidence in (convert(fields, Evidence) for fields in shard_evidence if fields):
        merged.notation = evidence.notation
        merged.hints |= evidence.hints
        merged.exposed_bugs |= evidence.exposed_bugs
        for submission, observations in evidence.observations.items():
            merged.observations.setdefault(submission, []).extend(observations)
    _assign_hints(
        run,
        HintMessages(merged.hints, merged.notation),
        merged.observations,
        lambda name, case_id: name in merged.exposed_bugs[case_id],
    )


def _select_hint_case(run: Run, submission: str, hint: Hint) -> str:
    """Return the id of the smallest case of the suite that `hint` explains, or "" if it explains only probes."""
    return min(
        sorted(hint.case_ids & run.cases.keys()),
        key=lambda case_id: count_maze_cells(run.details.get((submission, case_id))),
        default="",
    )


def _assign_hints(
    run: Run,
    messages: HintMessages,
    observations_by_submission: dict[str, list[Observation]],
    is_bug_exposed: ExposurePredicate,
) -> None:
    for submission, observations in observations_by_submission.items():
        if any(observation.verdict in FAILURE_VERDICTS for observation in observations):
            hints = select_proven_hints(messages, observations, is_bug_exposed)
            run.submission_infos[submission] = replace(
                run.submission_infos[submission],
                hints=tuple(hint.text for hint in hints),
                hint_cases=tuple(_select_hint_case(run, submission, hint) for hint in hints),
                public_hints=tuple(hint.text for hint in hints if hint.is_public),
            )
