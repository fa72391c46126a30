"""Gradescope's `results.json`. Students read it, so its only data source is `ContestantView`."""

import json
from collections.abc import Iterator

from grader.answers.verdict import Verdict
from grader.reports.common.contestant_view import CaseView, ContestantView, create_contestant_views
from grader.reports.common.escaping import escape_unprintable
from grader.reports.formats.console import format_failure_detail
from grader.results.failure_titles import CONTESTANT_TITLES
from grader.results.scoring.scores import DEFAULT_GROUP_NAME, get_max_points
from grader.results.scoring.standings import describe_score_changes
from grader.results.summary import RunSummary

_MAX_DIAGRAMS = 5


def format_gradescope_results(run_summary: RunSummary) -> str:
    """Return the text of `results.json` for a run that has exactly one contestant."""
    (view,) = (view for view in create_contestant_views(run_summary) if view.score.counted)
    labels_with_diagram = [case.label for case in view.cases if case.detail][:_MAX_DIAGRAMS]
    tests = [_create_test_entry(case, case.label in labels_with_diagram) for case in view.cases]
    results = {"score": view.score.score, **_create_output_fields("\n\n".join(_format_overview(view))), "tests": tests}
    return json.dumps(results, indent=1)


def _format_overview(view: ContestantView) -> Iterator[str]:
    yield from filter(None, (view.build_message, view.build_note))
    yield from (f"Hint: {hint}." for hint in view.hints)
    if counterexample := view.counterexample:
        yield f"A maze that your submission gets wrong ({counterexample.verdict}): {counterexample.message}"
        yield "\n".join(format_failure_detail(counterexample.detail, CONTESTANT_TITLES))
    if group_lines := list(_format_group_scores(view)):
        yield "\n".join(group_lines)
    if view.score.changes:
        yield f"Your cases earned {view.score.raw_score} points. Then: {describe_score_changes(view.score)}."


def _format_group_scores(view: ContestantView) -> Iterator[str]:
    for name, group in view.groups.items():
        if name != DEFAULT_GROUP_NAME:
            rule = ", given only if every case passes" if group.scoring == "all" else ""
            yield f"{name}: {view.score.groups[name]} of {get_max_points(group)} points{rule}"


def _create_test_entry(case: CaseView, has_diagram: bool) -> dict[str, object]:
    lines = [f"{case.verdict}: {case.message}" if case.message else case.verdict]
    if case.detail and has_diagram:
        lines += ["", *format_failure_detail(case.detail, CONTESTANT_TITLES)]
    return {
        "name": case.label,
        "status": "passed" if case.verdict is Verdict.AC else "failed",
        **_create_output_fields("\n".join(lines)),
    }


def _create_output_fields(text: str) -> dict[str, str]:
    """Return the output fields for `text`. Without `output_format`, Gradescope may render it as HTML."""
    return {"output": escape_unprintable(text), "output_format": "text"}
