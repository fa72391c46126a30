"""`junit.xml`. GitLab rejects a file over 30 MB, so a larger report continues in `junit-2.xml`, `junit-3.xml` etc."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import batched, chain

from msgspec import Struct

from grader.answers.verdict import PASSING_VERDICTS, Verdict
from grader.reports.common import messages
from grader.reports.common.escaping import escape_for_markup
from grader.results.run import Result, Run
from grader.results.run_kind import get_run_kind
from grader.results.summary import EXPECTED_VERDICT_CASE_ID, RunSummary

MAX_JUNIT_FILE_BYTES = 25_000_000
_CASES_PER_CHUNK = 200  # files are split at chunk boundaries; a chunk is far smaller than the 5 MB margin

_escape_repeated_text = lru_cache(maxsize=8192)(escape_for_markup)  # submissions share case ids, files and messages


class JunitChunk(Struct):
    """A sequence of <testcase> elements, and their totals."""

    xml: str = ""
    test_count: int = 0
    failure_count: int = 0
    error_count: int = 0
    skipped_count: int = 0
    seconds: float = 0.0


def render_junit_files(run_summary: RunSummary, max_bytes: int = MAX_JUNIT_FILE_BYTES) -> Iterator[tuple[str, str]]:
    """Yield the name and XML text of each file. A new file starts when the test cases exceed `max_bytes`."""
    for file_number, chunks in enumerate(_group_chunks_by_size(_render_chunks(run_summary), max_bytes), 1):
        if file_number == 1:
            yield "junit.xml", _render_document(run_summary.run, _render_properties(run_summary), chunks)
        else:
            yield f"junit-{file_number}.xml", _render_document(run_summary.run, "", chunks)


def _group_chunks_by_size(chunks: Iterator[JunitChunk], max_bytes: int) -> Iterator[list[JunitChunk]]:
    file_chunks: list[JunitChunk] = []
    file_size = 0
    for chunk in chunks:
        chunk_size = len(chunk.xml) if chunk.xml.isascii() else len(chunk.xml.encode())
        if file_chunks and file_size + chunk_size > max_bytes:
            yield file_chunks
            file_chunks, file_size = [], 0
        file_chunks.append(chunk)
        file_size += chunk_size
    yield file_chunks


def _render_chunks(run_summary: RunSummary) -> Iterator[JunitChunk]:
    run, submissions_as_expected = run_summary.run, run_summary.submissions_as_expected

    @cache
    def render_tag_start(submission: str) -> str:
        """Return the start of a <testcase> tag, up to the case id.

        Dots are replaced because Jenkins splits a class name at its last dot. The test name includes `submission`
        because GitLab drops tests with duplicate names.
        """
        if not submission:
            return f'<testcase classname="grader.{run.command}" name="'
        name = escape_for_markup(submission)
        return f'<testcase classname="grader.{name.replace(".", "_")}" name="{name}: '

    for results in batched(
        chain(run.results, _collect_run_level_failures(run_summary)), _CASES_PER_CHUNK, strict=False
    ):
        chunk = JunitChunk(test_count=len(results))
        elements = []
        for result in results:
            chunk.seconds += result.time
            if result.verdict in PASSING_VERDICTS or result.submission in submissions_as_expected:
                tag_end = "/>"
            elif result.is_known_failure or result.verdict is Verdict.SKIPPED:  # pytest skips an xfail too
                chunk.skipped_count += 1
                tag_end = f'><skipped message="{escape_for_markup(messages.extract_headline(result))}"/></testcase>'
            elif result.verdict == Verdict.ERROR:
                chunk.error_count += 1
                tag_end = _render_failure_element(run, result, "error")
            else:
                chunk.failure_count += 1
                tag_end = _render_failure_element(run, result, "failure")
            elements.append(
                f'{render_tag_start(result.submission)}{_escape_repeated_text(result.case)}" '
                f'time="{result.time:.3f}"{tag_end}\n'
            )
        chunk.xml = "".join(elements)
        yield chunk


def _collect_run_level_failures(run_summary: RunSummary) -> list[Result]:
    """Return synthetic results for the causes of a failed run that are not the verdict of a case."""
    failures = []
    if any(score.as_expected is False for score in run_summary.scores):
        failures += [result for result in run_summary.failures if result.case == EXPECTED_VERDICT_CASE_ID]
    if run_summary.changes and run_summary.fail_slower:
        for result in run_summary.changes.slower:
            message = f"significantly slower than the baseline: {result.message}"
            failures.append(Result(result.submission, f"{result.case} (speed)", Verdict.FAIL, message=message))
    if not run_summary.run.is_complete:
        message = "the run was interrupted, so cases are missing"
        failures.append(Result("", "(whole run)", Verdict.ERROR, message=message))
    return failures


def _render_failure_element(run: Run, result: Result, tag: str) -> str:
    body = result.message
    if detail := run.details.get(result.key):
        if run.solver and detail.stderr:
            body += f"\n\n{detail.stderr}"
        run_kind = get_run_kind(run)
        if command := run_kind.format_follow_up_command(result):
            body += f"\n\n{run_kind.get_advice(result.verdict).command_introduction} {command}"
    first_line = messages.extract_headline(result)
    headline = _escape_repeated_text(first_line)
    escaped_body = headline if body == first_line else escape_for_markup(body)
    return (
        f' file="{_escape_repeated_text(result.file)}"><{tag} type="{result.reason or result.verdict}" '
        f'message="{result.verdict}: {headline}">{escaped_body}</{tag}></testcase>'
    )


def _render_properties(run_summary: RunSummary) -> str:
    run = run_summary.run
    properties = [
        ("solver", run.solver),
        *((f"version of {name}", version) for name, version in run.solver_versions.items()),
        ("baseline", run_summary.baseline_path),
        ("reused", str(run.cached_result_count or "")),
    ]
    properties += [("note", note) for note in messages.collect_run_notes(run)]
    if run_summary.scores:
        from grader.reports.common.remarks import list_score_remarks

        for score in run_summary.scores:
            remarks = list_score_remarks(score, run.submission_infos[score.submission])
            properties.append((f"score of {score.submission}", "; ".join([score.format_points(), *remarks])))
    lines = [
        f'<property name="{escape_for_markup(name)}" value="{escape_for_markup(value)}"/>\n'
        for name, value in properties
        if value
    ]
    return f"<properties>\n{''.join(lines)}</properties>\n" if lines else ""


def _render_document(run: Run, properties: str, chunks: list[JunitChunk]) -> str:
    totals = (
        f'name="grader {run.command}" tests="{sum(chunk.test_count for chunk in chunks)}" '
        f'failures="{sum(chunk.failure_count for chunk in chunks)}" '
        f'errors="{sum(chunk.error_count for chunk in chunks)}" '
        f'time="{sum(chunk.seconds for chunk in chunks):.3f}"'
    )
    skipped_count = sum(chunk.skipped_count for chunk in chunks)
    timestamp = f' timestamp="{escape_for_markup(run.start_time)}"' if run.start_time else ""
    header = (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {totals}>\n'
        f'<testsuite {totals} skipped="{skipped_count}"{timestamp}>\n'
    )
    return "".join([header, properties, *(chunk.xml for chunk in chunks), "</testsuite>\n</testsuites>\n"])
