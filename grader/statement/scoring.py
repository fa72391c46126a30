"""The statement sections that a contest system would generate itself: limits and scoring."""

from collections.abc import Iterator, Sequence
from string.templatelib import Template

from grader.statement.document import Block, Section, join_templates, make_bullet_list, make_paragraph
from grader.statement.sections import describe_constraints
from grader.suites.contest import SuiteCase, assign_scoring_groups
from grader.suites.quantities import format_byte_size
from grader.suites.settings import Limits, ScoringGroup, Suite
from grader.util.text import format_count


def build_limits_section(suite: Suite) -> Section:
    sentences = [t"Each run may use {_describe_limits(suite.limits):words}."]
    for language in suite.language_settings:
        if language.time_multiplier not in (None, 1):
            sentences.append(t"In {language.name} the time is multiplied by {f'{language.time_multiplier:g}':words}.")
    return Section("Limits", (make_paragraph(*sentences),))


def build_scoring_section(suite: Suite, cases: Sequence[SuiteCase]) -> Section:
    """Return the scoring section. Each group lists the constraints and limits that differ from `suite`."""
    cases_by_group: dict[ScoringGroup | None, list[SuiteCase]] = {}
    for case, group in zip(cases, assign_scoring_groups(cases), strict=True):
        cases_by_group.setdefault(group, []).append(case)
    items = [
        join_templates(_describe_group(suite, group, group_cases), " ")
        for group, group_cases in cases_by_group.items()
        if group
    ]
    blocks: list[Block] = [make_bullet_list(items)]
    if None in cases_by_group:
        blocks.append(make_paragraph(t"Other cases score nothing."))
    if any(case.suite.is_hidden for case in cases):
        blocks.append(make_paragraph(t"For a hidden case, you see only the verdict."))
    return Section("Scoring", tuple(blocks))


def _describe_limits(limits: Limits) -> str:
    memory, output = format_byte_size(limits.memory), format_byte_size(limits.output)
    return f"{limits.time:g} s of CPU time, {memory} of memory and {output} of output"


def _describe_group(suite: Suite, group: ScoringGroup, cases: list[SuiteCase]) -> Iterator[Template]:
    name = t"The whole suite" if group.name == "." else t"{group.name}"
    case_count_text = format_count(len(cases), "hidden case" if all(case.suite.is_hidden for case in cases) else "case")
    unit = "point" if group.points == "1" else "points"
    scoring_text = "only if all are passed" if group.scoring == "all" else "in equal shares"
    yield t"{name}: {group.points:words} {unit:words} for {case_count_text:words}, {scoring_text:words}."
    protocols = {case.suite.protocol for case in cases}
    if len(protocols) == 1:
        suite_constraints = {
            constraint.values + constraint.strings
            for constraint in describe_constraints(suite.protocol.required_constraints, suite.rules)
        }
        group_constraints = describe_constraints(protocols.pop().required_constraints, suite.rules)
        yield from (
            constraint
            for constraint in group_constraints
            if constraint.values + constraint.strings not in suite_constraints
        )
    limits = list(dict.fromkeys(case.suite.limits for case in cases))
    if limits != [suite.limits]:
        yield t"Here a run may use {'; or, for some cases, '.join(map(_describe_limits, limits)):words}."
