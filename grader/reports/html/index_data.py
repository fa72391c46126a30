"""The data embedded in `index.html`: result rows and failure cards, both compressed and limited in size."""

import zlib
from binascii import b2a_base64
from collections import Counter
from operator import attrgetter

from msgspec import Struct, json

from grader.answers.verdict import PASSING_VERDICTS, Verdict
from grader.reports.common import messages
from grader.reports.common.escaping import Markup, escape_unprintable
from grader.reports.common.listing import REMOVED_TITLE, ResultListing
from grader.results.failure_detail import count_maze_cells
from grader.results.run import MAX_DETAILS, Result, Run
from grader.results.run_kind import Advice, RunKind, get_run_kind
from grader.results.summary import EXPECTED_VERDICT_CASE_ID, RunSummary

MAX_LISTED_CHANGES = 200  # per type of change; the page links to their rows
_MAX_ROWS = 40_000
_MAX_MESSAGE_CHARACTERS = 8_000_000  # total over all rows
_MAX_CARD_BYTES = 4_000_000
_COMPRESSION_LEVEL = 2


class PageRow(Struct, omit_defaults=True, gc=False):
    """A result in the format that the page script reads."""

    verdict: Verdict
    time: float
    memory: int
    submission: str = ""
    case: str = ""
    reason: str = ""
    headline: str = ""
    message: str = ""  # empty if equal to `headline`
    location: str = ""
    command_suffix: str | None = None  # None if equal to `case`


class PageSubmission(Struct, frozen=True):
    """The data of one submission. A `check` run has one entry for each solver, or one with an empty name."""

    name: str
    command_prefix: str
    panel: str
    hints: list[str] = []  # for the search


class PageListing(Struct, frozen=True):
    """All data that the page script reads, except the failure cards."""

    rows: list[PageRow]
    submissions: list[PageSubmission]  # in the order of the grid
    cases: list[str]
    verdict_names: dict[Verdict, str]
    advice: dict[Verdict, Advice]


class FailureCard(Struct, frozen=True):
    """The HTML of a failure's diagram, input and outputs."""

    row_index: int  # in `PageListing.rows`
    cell_count: float  # the printout shows the smallest mazes
    html: str
    stderr: str  # for the search


class PageData(Struct, frozen=True):
    """The encoded data of the page, and counts of what it includes and omits."""

    compressed_rows: Markup
    compressed_cards: Markup
    row_count: int
    has_every_row: bool
    card_count: int
    omitted_card_count: int


def build_page_data(run_summary: RunSummary, listing: ResultListing) -> PageData:
    run, run_kind = run_summary.run, get_run_kind(run_summary.run)
    all_results = listing.collapse_results(run.results)
    if any(score.as_expected is False for score in run_summary.scores):
        all_results = all_results + [
            result for result in run_summary.failures if result.case == EXPECTED_VERDICT_CASE_ID
        ]
    listed_results = _truncate_to_text_limit(
        all_results if len(all_results) <= _MAX_ROWS else _select_results(all_results, listing)
    )
    has_every_row = len(listed_results) == len(all_results)
    page_listing = PageListing(
        rows=[_create_page_row(run_kind, result) for result in listed_results],
        submissions=_create_page_submissions(run_summary),
        cases=sorted({escape_unprintable(result.case) for result in run.results})
        if has_every_row and run_summary.scores
        else [],
        verdict_names=messages.VERDICT_NAMES,
        advice={verdict: run_kind.get_advice(verdict) for verdict in Verdict},
    )
    card_count, compressed_cards = _build_failure_cards(run, listed_results)
    drawable_count = run_summary.totals["failed"] - sum(
        run_summary.verdict_counts[verdict] for verdict in (Verdict.CE, Verdict.SKIPPED)
    )
    return PageData(
        _compress_json(page_listing),
        compressed_cards,
        len(listed_results),
        has_every_row,
        card_count,
        max(0, drawable_count - card_count),
    )


def _select_results(results: list[Result], listing: ResultListing) -> list[Result]:
    """Return at most `_MAX_ROWS` results. By priority: linked changes, errors, failures, then the slowest results."""
    linked_keys = {
        change.key
        for title, changes in listing.group_changes_by_title().items()
        if title != REMOVED_TITLE
        for change in changes[:MAX_LISTED_CHANGES]
    }
    selected_results = [result for result in results if result.key in linked_keys] if linked_keys else []
    failures = [result for result in results if result.verdict not in PASSING_VERDICTS]
    selected_results += [result for result in failures if result.verdict == Verdict.ERROR][:_MAX_ROWS]
    selected_results += failures[:_MAX_ROWS]
    if len(failures) < _MAX_ROWS:
        selected_results += sorted(results, key=attrgetter("time"), reverse=True)[:_MAX_ROWS]
    return list(dict.fromkeys(selected_results))[:_MAX_ROWS]


def _truncate_to_text_limit(results: list[Result]) -> list[Result]:
    character_count = 0
    for index, result in enumerate(results):
        character_count += len(result.message)
        if character_count > _MAX_MESSAGE_CHARACTERS:
            return results[:index]
    return results


def _create_page_row(run_kind: RunKind, result: Result) -> PageRow:
    row = PageRow(
        result.verdict,
        round(result.time, 4),
        result.memory,
        escape_unprintable(result.submission),
        escape_unprintable(result.case),
    )
    if result.verdict not in PASSING_VERDICTS:
        row.reason = result.reason or ""
        row.headline = escape_unprintable(messages.extract_headline(result))
        if row.headline != result.message:
            row.message = escape_unprintable(result.message)
        if result.file:
            row.location = escape_unprintable(f"{result.file}:{result.line}")
    if (suffix := run_kind.format_command_suffix(result)) != result.case:
        row.command_suffix = suffix
    return row


def _create_page_submissions(run_summary: RunSummary) -> list[PageSubmission]:
    run_kind = get_run_kind(run_summary.run)
    if not run_summary.scores:
        return [
            PageSubmission(escape_unprintable(name), run_kind.format_command_prefix(name), "")
            for name in run_summary.run.submissions_by_solver.values()
        ]
    from grader.reports.html.scoreboard import render_submission_panels

    return [
        PageSubmission(
            escape_unprintable(name),
            run_kind.format_command_prefix(name),
            panel,
            list(map(escape_unprintable, run_summary.run.submission_infos[name].hints)),
        )
        for name, panel in render_submission_panels(run_summary)
    ]


def _build_failure_cards(run: Run, listed_results: list[Result]) -> tuple[int, Markup]:
    """Return the number of cards that fit in `_MAX_CARD_BYTES`, and their compressed JSON."""
    if not run.details:
        return 0, _compress_json([])
    from grader.reports.html.card import render_failure_card

    titles = get_run_kind(run).get_failure_titles()
    row_indexes = _interleave_by_submission(
        [row_index for row_index, result in enumerate(listed_results) if result.key in run.details], listed_results
    )
    details = {row_index: run.details[listed_results[row_index].key] for row_index in row_indexes[:MAX_DETAILS]}
    cards = [
        FailureCard(
            row_index, count_maze_cells(detail), render_failure_card(detail, titles), escape_unprintable(detail.stderr)
        )
        for row_index, detail in details.items()
    ]
    while True:
        # Sorting by case makes diagrams of the same maze adjacent, so they compress much better.
        compressed_cards = _compress_json(sorted(cards, key=lambda card: listed_results[card.row_index].case))
        if len(compressed_cards) <= _MAX_CARD_BYTES:
            return len(cards), compressed_cards
        cards = cards[: len(cards) // 2]


def _interleave_by_submission(row_indexes: list[int], listed_results: list[Result]) -> list[int]:
    """Sort `row_indexes` round-robin: the first failure of each submission, then the second, and so on."""
    failure_counts: Counter[str] = Counter()
    round_by_row = {}
    for row_index in row_indexes:
        round_by_row[row_index] = failure_counts[listed_results[row_index].submission]
        failure_counts[listed_results[row_index].submission] += 1
    return sorted(row_indexes, key=round_by_row.__getitem__)


def _compress_json(data: object) -> Markup:
    encoded_json = json.encode(data, enc_hook=str)  # the encoder rejects subclasses of str, such as Markup
    return Markup(b2a_base64(zlib.compress(encoded_json, _COMPRESSION_LEVEL), newline=False).decode())
