"""The parts of `index.html` that only `judge` has: the scoreboard, the hardest cases, and each submission's panel."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from grader.answers.verdict import Verdict
from grader.reports.common import messages
from grader.reports.common.escaping import Markup, join_markup, render_markup
from grader.reports.common.remarks import list_score_remarks
from grader.reports.html.card import render_counterexample_card
from grader.reports.html.class_overview import render_class_overview
from grader.reports.html.feedback import assign_feedback_paths
from grader.reports.html.page import (
    render_badge,
    render_hint,
    render_inline_code,
    render_results_link,
)
from grader.results.failure_titles import PROGRAM_TITLES
from grader.results.run import Run
from grader.results.scoring.scores import Score, get_max_points
from grader.results.scoring.standings import sort_by_rank
from grader.results.summary import RunSummary
from grader.util.text import format_count, make_natural_sort_key

_MAX_GROUP_COLUMNS = 6  # with more groups than this, group scores appear only in the submission panels
_HARDEST_CASE_COUNT, _MAX_TIED_CASES = 5, 30
_CASE_INDEPENDENT_VERDICTS = frozenset({Verdict.CE, Verdict.ERROR})
_UNSCORED_SORT_VALUE = -1e9  # sorts below any score

_GRID_SECTION = Markup("""
<h2>Submissions by cases</h2>
<p id="legend" class="muted"></p>
<p class="muted screen-only">Click a cell or a name; or Tab into the grid, move with the arrow keys and press Enter.</p>
<div id="grid" class="grid scroll" role="grid" aria-label="Submissions by cases"></div>
""")


def render_contest_sections(run_summary: RunSummary, has_grid: bool) -> Iterator[Markup]:
    yield from render_class_overview(run_summary)
    yield _render_scoreboard(run_summary)
    yield from _render_hardest_cases(run_summary)
    if has_grid:
        yield _GRID_SECTION


def render_submission_panels(run_summary: RunSummary) -> Iterator[tuple[str, Markup]]:
    """Yield each submission's id and the panel shown above its results, ordered by rank and then by attempt."""
    feedback_paths = assign_feedback_paths(run_summary.run)
    attempts: dict[str, list[Score]] = defaultdict(list)
    for score in sorted(
        run_summary.scores, key=lambda score: run_summary.run.submission_infos[score.submission].attempt
    ):
        attempts[score.contestant].append(score)
    for counted_score in sort_by_rank(run_summary.scores):
        for score in attempts[counted_score.contestant]:
            yield (
                score.submission,
                _render_submission_panel(
                    run_summary.run, score, attempts[score.contestant], feedback_paths[score.submission]
                ),
            )


def _render_scoreboard(run_summary: RunSummary) -> Markup:
    run, first_score = run_summary.run, run_summary.scores[0]
    groups = list(run.groups) if 1 < len(run.groups) <= _MAX_GROUP_COLUMNS else []
    headers = [
        Markup('<th class="number" data-column="rank" aria-sort="ascending"><button>Rank</button>'),
        _render_column_header("name", messages.get_name_column_title(run_summary)),
        _render_numeric_column_header("score", "Score", f"of {first_score.max_score}"),
        *(
            _render_numeric_column_header(f"group {name}", name, f"of {get_max_points(run.groups[name])}")
            for name in groups
        ),
        _render_column_header("verdict", "Verdict"),
        _render_numeric_column_header(
            "passed", "Passed", f"of {len(run.cases):,} cases" if not run.is_partial else "cases"
        ),
        Markup('<th class="screen-only">Feedback<th>Remarks and hints'),
    ]
    feedback_paths = assign_feedback_paths(run_summary.run)
    rows = [
        _render_score_row(run, score, groups, feedback_paths[score.submission])
        for score in sort_by_rank(run_summary.scores)
    ]
    return render_markup(
        t'<h2>Scoreboard</h2><div class="scroll"><table id="scoreboard"><thead><tr>{headers}<tbody>{rows}</table></div>'
    )


def _render_column_header(column: str, title: str) -> Markup:
    return render_markup(t'<th data-column="{column}"><button>{title}</button>')


def _render_numeric_column_header(column: str, title: str, subtitle: str) -> Markup:
    return render_markup(
        t'<th class="number" data-column="{column}" data-first="descending">'
        t"<button>{title}<small>{subtitle}</small></button>"
    )


def _render_score_row(run: Run, score: Score, groups: list[str], feedback_path: str) -> Markup:
    submission_info = run.submission_infos[score.submission]
    group_cells = [_render_numeric_cell(None if score.score is None else score.groups[name]) for name in groups]
    remarks = [
        render_markup(t"<div>{render_inline_code(line)}</div>")
        for line in (
            "; ".join(list_score_remarks(score, submission_info)),
            *map(messages.format_sentence, submission_info.hints),
        )
        if line
    ]
    return render_markup(
        t'<tr data-name="{score.contestant}"><td class="number" data-value="{score.rank or -_UNSCORED_SORT_VALUE}">'
        t'{score.rank or "-"}<td class="name">{render_results_link(score.contestant, submission=score.submission)}'
        t"{_render_numeric_cell(score.score)}{group_cells}"
        t"<td>{render_badge(score.verdict)}{_render_numeric_cell(score.passed)}"
        t'<td class="screen-only"><a href="{quote(feedback_path)}">page</a>'
        t'<td class="remarks muted">{remarks}'
    )


def _render_numeric_cell(number: float | None) -> Markup:
    if number is None:
        return render_markup(t'<td class="number" data-value="{_UNSCORED_SORT_VALUE}">-')
    return render_markup(t'<td class="number" data-value="{number}">{number}')


def _render_hardest_cases(run_summary: RunSummary) -> Iterator[Markup]:
    """Yield the list of the most failed cases. Tied cases share an item, and the list never ends within a tie."""
    failures = [result for result in run_summary.run.results if result.verdict not in (Verdict.AC, Verdict.SKIPPED)]
    failure_counts = Counter(result.case for result in failures)
    failed_cases = {result.case for result in failures if result.verdict not in _CASE_INDEPENDENT_VERDICTS}
    items = []
    listed_count = 0
    for failure_count, tied_cases in groupby(
        sorted(failed_cases, key=lambda case: (-failure_counts[case], make_natural_sort_key(case))),
        failure_counts.__getitem__,
    ):
        cases = list(tied_cases)
        links = join_markup([render_results_link(case, case=case) for case in cases[:_MAX_TIED_CASES]], ", ")
        overflow_note = f" and {len(cases) - _MAX_TIED_CASES:,} more" if len(cases) > _MAX_TIED_CASES else ""
        tie_note = f" each ({len(cases):,} cases tie)" if len(cases) > 1 else ""
        items.append(
            render_markup(
                t"<li>{links}{overflow_note}: <b>{failure_count:,} of {len(run_summary.scores):,}{tie_note}</b></li>"
            )
        )
        listed_count += len(cases)
        if listed_count >= _HARDEST_CASE_COUNT:
            break
    if items:
        yield render_markup(t'<h2>Most failed cases</h2><ul id="hardest">{items}</ul>')


def _render_submission_panel(run: Run, score: Score, attempts: list[Score], feedback_path: str) -> Markup:
    submission_info = run.submission_infos[score.submission]
    summary_parts = ["Not scored" if score.score is None else f"{score.score} of {score.max_score} points"]
    if score.score is not None and len(run.groups) > 1:
        group_scores = ", ".join(
            f"{name} {score.groups[name]} / {get_max_points(run.groups[name])}" for name in run.groups
        )
        summary_parts[0] += f" ({group_scores})"
    summary_parts += [
        f"{score.passed:,} of {format_count(score.total, 'case')} passed",
        *list_score_remarks(score, submission_info),
    ]
    parts = [
        render_markup(t"<h3>{render_badge(score.verdict)} {score.submission}</h3><p>{'; '.join(summary_parts)}. "),
        render_markup(t'<a class="screen-only" href="{quote(feedback_path)}">Feedback page</a></p>'),
    ]
    if len(attempts) > 1:
        links = [
            render_results_link(
                f"{attempt.submission} ({_format_attempt_score(attempt)})", submission=attempt.submission
            )
            for attempt in attempts
        ]
        parts.append(render_markup(t"<p>Attempts: {join_markup(links, ', ')}</p>"))
    parts += map(render_hint, submission_info.hints)
    if submission_info.counterexample:
        parts.append(Markup("<h4>The counterexample on its feedback page</h4>"))
        parts.append(render_counterexample_card(submission_info.counterexample, PROGRAM_TITLES))
    return join_markup(parts)


def _format_attempt_score(attempt: Score) -> str:
    points = "not scored" if attempt.score is None else str(attempt.score)
    return f"{points}, counts" if attempt.counted else points
