"""The document template and the components that all HTML pages share."""

import re
from functools import cache

from grader.answers.verdict import PASSING_VERDICTS, Verdict
from grader.reports.assets import read_assets
from grader.reports.common.escaping import Markup, escape_for_markup, escape_unprintable, render_markup
from grader.reports.common.messages import format_sentence

_HTML_PREAMBLE = '<!doctype html>\n<html lang="en"><meta name="generator" content="maze-grader">'
_CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"


def render_page(title: str, body: list[Markup], *stylesheets: str) -> str:
    """Return a self-contained HTML document. `stylesheets` names assets to embed after the shared styles."""
    return _HTML_PREAMBLE + render_markup(
        t'<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        t'<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}"><title>{title}</title>'
        t"<style>{read_assets('page.css', 'diagram.css', *stylesheets)}</style>"
        t"<body><main>{body}</main></body></html>\n"
    )


@cache
def render_badge(verdict: Verdict) -> Markup:
    css_class = "fail"
    if verdict in PASSING_VERDICTS:
        css_class = "pass"
    elif verdict == Verdict.ERROR:
        css_class = "error"
    return render_markup(t'<span class="badge {css_class}">{verdict}</span>')


def render_statistic_tiles(values_by_label: dict[str, str]) -> Markup:
    """Return a row of tiles, each with one value and its label."""
    tiles = [
        render_markup(t'<div class="tile"><b>{value}</b>{label}</div>') for label, value in values_by_label.items()
    ]
    return render_markup(t'<div class="tiles">{tiles}</div>')


def render_inline_code(text: str) -> Markup:
    """Escape `text`, and convert each span between backticks to a <code> element."""
    escaped_text = escape_for_markup(text)
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escaped_text) if "`" in text else escaped_text)


def render_note(text: str) -> Markup:
    return render_markup(t'<p class="note">{render_inline_code(format_sentence(text))}</p>')


def render_hint(text: str) -> Markup:
    return render_markup(t'<p class="hint"><b>Hint:</b> {render_inline_code(text)}.</p>')


def render_results_link(text: str, submission: str = "", case: str = "") -> Markup:
    """Return a link that filters the results in `index.html` by `submission`, `case` or both."""
    from urllib.parse import urlencode

    filters = {"submission": escape_unprintable(submission), "case": escape_unprintable(case)}
    fragment = urlencode({key: value for key, value in filters.items() if value})
    return render_markup(t'<a href="#{fragment}">{text}</a>')
