"""The feedback page of each submission. Hints and failures come first, followed by the score breakdown."""

import re
import sys
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator

from grader.answers.verdict import Verdict
from grader.reports.common.contestant_view import CaseView, ContestantView, create_contestant_views
from grader.reports.common.escaping import Markup, escape_for_markup, render_markup
from grader.reports.common.messages import VERDICT_NAMES, format_sentence
from grader.reports.html.card import render_counterexample_card, render_failure_card
from grader.reports.html.page import (
    render_badge,
    render_hint,
    render_inline_code,
    render_note,
    render_page,
    render_statistic_tiles,
)
from grader.results.failure_detail import count_maze_cells
from grader.results.failure_titles import CONTESTANT_TITLES
from grader.results.run import Run
from grader.results.scoring.scores import DEFAULT_GROUP_NAME, get_max_points
from grader.results.summary import RunSummary
from grader.util.text import format_count

_MAX_FILE_NAME_LENGTH = 60
_MAX_EXPANDED_FAILURES = 2  # those with the smallest mazes; more would move the score table off the screen

_JUDGE_ERROR_NOTE = (
    "ERROR means that the grader could not judge your work, because of an internal error. "
    "That is not your fault. There is no score until the organiser has run it again"
)
_HIDDEN_CASE_NOTE = "A hidden case is a test that the organiser keeps secret. You see only its verdict."
_ONLY_HIDDEN_FAILURES_NOTE = (
    "Your program fails only hidden cases. Test it on the smallest and the largest inputs that the problem allows"
)
_ALL_OR_NOTHING_NOTE = "An all-or-nothing group gives its points only if every case in it passes."
_SAMPLES_NOTE = "Use the samples to test your submission. They give no points."


def assign_feedback_paths(run: Run) -> dict[str, str]:
    """Return a unique page path for each submission, relative to the report directory."""
    paths, encoding = {}, sys.getfilesystemencoding()
    used_names: set[str] = set()  # casefolded, since some file systems are case-insensitive
    duplicate_counts: Counter[str] = Counter()
    for submission in sorted(run.submission_infos):
        encodable_name = submission.encode(encoding, "replace").decode(encoding)
        name = stem = re.sub(r"[^\w .()+-]", "_", encodable_name).lstrip(".-")[:_MAX_FILE_NAME_LENGTH] or "_"
        while name.casefold() in used_names:
            duplicate_counts[stem.casefold()] += 1
            name = f"{stem}-{duplicate_counts[stem.casefold()] + 1}"
        used_names.add(name.casefold())
        paths[submission] = f"feedback/{name}.html"
    return paths


def render_feedback_pages(run_summary: RunSummary) -> Iterator[tuple[str, str]]:
    """Yield the relative path and the HTML of each submission's page."""
    paths = assign_feedback_paths(run_summary.run)
    for view in create_contestant_views(run_summary):
        name = view.score.submission
        body = [
            render_markup(t"<h1>{name}</h1>"),
            *_render_summary(view),
            *_render_primary_feedback(view),
            *_render_visible_failures(view),
            *_render_group_table(view),
            *_render_score_changes(view),
        ]
        yield paths[name], render_page(f"Feedback for {name}", body)


def _render_summary(view: ContestantView) -> Iterator[Markup]:
    score = view.score
    yield render_statistic_tiles(
        {"points": score.format_points(), "cases passed": f"{score.passed:,} of {score.total:,}"}
    )
    if score.score is None:
        yield render_note(_JUDGE_ERROR_NOTE)
    if view.is_partial:
        yield render_note("only some of the cases were run, so this is a partial score")
    if score.attempts > 1:
        attempt_note = "It is the one that counts" if score.counted else "Another one counts"
        yield render_note(f"this is attempt {view.attempt_number} of your {score.attempts}. {attempt_note}")
    if score.late:
        yield render_note("this work was submitted late")
    if view.build_note:
        yield render_note(view.build_note)


def _render_primary_feedback(view: ContestantView) -> Iterator[Markup]:
    hints = [render_hint(text) for text in view.hints]
    if view.build_message:
        yield render_markup(
            t"<h2>{render_badge(Verdict.CE)} It could not be built</h2>{hints}<pre>{view.build_message}</pre>"
        )
    elif view.counterexample:
        yield render_markup(
            t"<h2>A maze that your program gets wrong</h2><p>It is for testing and does not affect your "
            t"score. Run your program on its input, and compare the outputs.</p>"
            t"{hints}{_render_download_link(view.counterexample.downloadable_input)}"
            t"{render_counterexample_card(view.counterexample, CONTESTANT_TITLES)}"
        )
    else:
        yield from hints
        failures = [case for case in view.cases if case.verdict not in (Verdict.AC, Verdict.ERROR)]
        if view.is_program and failures and all(case.is_hidden for case in failures):
            yield render_note(_ONLY_HIDDEN_FAILURES_NOTE)


def _render_download_link(input_text: str) -> Markup:
    """Return a link that saves `input_text` as a file, or nothing if it is empty."""
    if not input_text:
        return Markup("")
    url = f"data:text/plain;charset=utf-8;base64,{b64encode(input_text.encode()).decode()}"
    return render_markup(t'<p><a download="input.txt" href="{url}">Download the input of this maze</a></p>')


def _render_visible_failures(view: ContestantView) -> Iterator[Markup]:
    failures = [case for case in view.cases if case.message]
    if failures:
        yield Markup("<h2>Failed cases that you can see</h2>")
    for index, case in enumerate(sorted(failures, key=lambda case: count_maze_cells(case.detail))):
        # f-strings are several times faster than `render_markup`, and a large contest has a million of these lines.
        name, message = escape_for_markup(case.label), render_inline_code(case.message)
        line = f'{render_badge(case.verdict)} <b>{name}</b> <span class="message">{message}</span>'
        if case.detail is None:
            yield Markup(f'<div class="result">{line}</div>')
        else:
            open_attribute = "open" if index < _MAX_EXPANDED_FAILURES else ""
            card = render_failure_card(case.detail, CONTESTANT_TITLES)
            yield Markup(f'<details class="result" {open_attribute}><summary>{line}</summary>{card}</details>')
    if view.is_program and any(not case.detail or case.detail.is_input_truncated for case in failures):
        yield Markup(
            '<p class="muted">Some cases are not shown in full here. With the organiser\'s handout, '
            "<code>grader show YOUR_PROGRAM CASE</code> runs one and prints all of it.</p>"
        )


def _render_group_table(view: ContestantView) -> Iterator[Markup]:
    cases_by_group: dict[str | None, list[CaseView]] = defaultdict(list)
    for case in view.cases:
        cases_by_group[case.group].append(case)
    rows = [
        _render_group_row(view, name, cases_by_group[name]) for name in (None, *view.groups) if name in cases_by_group
    ]
    yield render_markup(
        t'<h2>Your score</h2><table class="groups"><thead><tr><th>Cases<th class="number">Passed'
        t'<th class="number">Points<th>What went wrong<tbody>{rows}</table>'
    )
    explanations = []
    if None in cases_by_group:
        explanations.append(_SAMPLES_NOTE)
    if any(group.scoring == "all" for group in view.groups.values()):
        explanations.append(_ALL_OR_NOTHING_NOTE)
    if any(case.is_hidden for case in view.cases):
        explanations.append(_HIDDEN_CASE_NOTE)
    yield from (render_markup(t'<p class="muted">{text}</p>') for text in explanations)


def _render_group_row(view: ContestantView, name: str | None, cases: list[CaseView]) -> Markup:
    failed_cases = [case for case in cases if case.verdict != Verdict.AC]
    attributes = []
    if hidden_count := sum(case.is_hidden for case in cases):
        attributes.append("hidden" if hidden_count == len(cases) else f"{hidden_count:,} hidden")
    title, points, explanation = "Samples", "none", ""
    if name is None and hidden_count:
        title = "Outside the groups"
    elif name is not None:
        group = view.groups[name]
        title = "All cases" if name == DEFAULT_GROUP_NAME and len(view.groups) == 1 else name
        earned_points = "?" if view.score.score is None else view.score.groups[name]
        points = f"{earned_points} / {get_max_points(group)}"
        if group.scoring == "all":
            attributes.append("all or nothing")
            if failed_cases and view.score.score is not None:
                explanation = "no points, since not every case passed"
    partial_count = sum(case.has_partial_score for case in cases)
    partial_note = f"Only a part of the points on {format_count(partial_count, 'case')}." if partial_count else ""
    return render_markup(
        t"<tr><td><b>{title}</b> <small>{', '.join(attributes)}</small>"
        t'<td class="number">{len(cases) - len(failed_cases):,} of {len(cases):,}'
        t'<td class="number">{points}<td>{_render_verdict_summary(failed_cases, explanation)}{partial_note}'
    )


def _render_verdict_summary(failed_cases: list[CaseView], explanation: str) -> Markup:
    """Return a one-line summary of `failed_cases` that expands to their labels."""
    if not failed_cases:
        return Markup("")
    labels_by_verdict: dict[Verdict, list[str]] = defaultdict(list)
    for case in failed_cases:
        labels_by_verdict[case.verdict].append(case.label)
    counts = ", ".join(
        f"{VERDICT_NAMES[verdict]} on {format_count(len(labels), 'case')}"
        for verdict, labels in labels_by_verdict.items()
    )
    line = format_sentence(f"{counts}: {explanation}" if explanation else counts)
    paragraphs = [
        render_markup(t"<p>{render_badge(verdict)} <small>{', '.join(labels)}</small></p>")
        for verdict, labels in labels_by_verdict.items()
    ]
    return render_markup(t"<details><summary>{line}</summary>{paragraphs}</details>")


def _render_score_changes(view: ContestantView) -> Iterator[Markup]:
    score = view.score
    if not score.changes or score.score is None:
        return
    points_by_reason = [("From the cases", str(score.raw_score))]
    points_by_reason += [(change.reason, f"{change.points:+}") for change in score.changes]
    rows = [render_markup(t'<tr><td>{reason}<td class="number">{points}') for reason, points in points_by_reason]
    yield render_markup(
        t'<h2>Changes to your score</h2><table class="groups">{rows}'
        t'<tr><td><b>Total</b><td class="number"><b>{score.score}</b></table>'
    )
