"""Reading and writing of `report.json`: the fields of a `Run`, plus its summary, scores and baseline changes."""

import json
from collections.abc import Iterator
from itertools import batched
from sys import intern
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from grader.answers.verdict import Reason, Verdict
from grader.errors import GraderError
from grader.reports.formats import json_v1
from grader.results.failure_detail import FailureDetail
from grader.results.run import Result, Run
from grader.results.summary import RunSummary
from grader.version import VERSION

FORMAT_VERSION = 4
_RESULTS_PER_CHUNK = 5000
_V3_ABSENT_MESSAGE = "there is no submission; the organiser set the score"  # format 3 has no key `absent`


class _StoredResult(Struct, omit_defaults=True, gc=False):
    """A result in its documented format: an empty `submission` is null, and only a failure has a location."""

    case: str
    submission: str | None
    verdict: Verdict
    reason: Reason | None
    message: str
    time: float
    memory: int
    file: str = ""
    line: int = 0
    known_failure: str = ""
    calibration_time: float | None = None
    reference_time: float | None = None
    score_multiplier: float | None = None


def serialize_report(run_summary: RunSummary) -> Iterator[str]:
    """Yield the JSON text in chunks, one key or result per line, so that the full text is never held in memory."""
    yield "{\n"
    for key, value in _collect_report_fields(run_summary).items():
        yield f' "{key}": {_encode_json(value)},\n'
    yield ' "results": ['
    separator = "\n"
    for chunk in batched(run_summary.run.results, _RESULTS_PER_CHUNK, strict=False):
        yield separator + _encode_json_lines(list(map(_convert_to_stored_result, chunk)))
        separator = ",\n"
    yield "\n ]\n}\n"


def _collect_report_fields(run_summary: RunSummary) -> dict[str, Any]:
    run = run_summary.run
    fields: dict[str, Any] = {
        "format": FORMAT_VERSION,
        "grader": VERSION,
        "summary": run_summary.totals,
        "partial": run.is_partial,
    }
    fields |= _to_stored_fields(run)
    del fields["results"], fields["unselected_results"]
    if run.unselected_results:
        fields["unselected_results"] = list(map(_convert_to_stored_result, run.unselected_results))
    fields["details"] = [
        {"submission": submission, "case": case} | _to_stored_fields(detail)
        for (submission, case), detail in run.details.items()
    ]
    fields["scores"], fields["other_attempts"] = [], []
    for score in run_summary.scores:
        info_fields = _to_stored_fields(run.submission_infos[score.submission])
        del info_fields["counterexample"]
        score_list = fields["scores" if score.counted else "other_attempts"]
        score_list.append(info_fields | _to_stored_fields(score) | {"partial": run.is_partial})
    fields["changes"] = None
    if run_summary.changes:
        fields["changes"] = {
            kind: [result.key for result in results] for kind, results in _to_stored_fields(run_summary.changes).items()
        }
    return fields


def _to_stored_fields(record: Struct) -> dict[str, Any]:
    """Return the values of `record` by stored key, which a Struct's `rename` option keeps apart from its attribute."""
    return dict(zip(record.__struct_encode_fields__, astuple(record), strict=True))


def _convert_to_stored_result(result: Result) -> _StoredResult:
    return _StoredResult(
        case=result.case,
        submission=result.submission or None,
        verdict=result.verdict,
        reason=result.reason,
        message=result.message,
        time=round(result.time, 6),
        memory=result.memory,
        file=result.file,
        line=result.line,
        known_failure=result.known_failure,
        # Rounding errors accumulate over a chain of baselines, so these two keep more digits.
        calibration_time=(result.calibration_time and round(result.calibration_time, 9)) or None,
        reference_time=(result.reference_time and round(result.reference_time, 9)) or None,
        score_multiplier=result.score_multiplier if result.score_multiplier < 1 else None,
    )


def _encode_json(value: object) -> str:
    try:
        return msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # a non-UTF-8 file name has surrogates, which JSON can store only as escapes
        return json.dumps(msgspec.to_builtins(value))


def _encode_json_lines(results: list[_StoredResult]) -> str:
    """Return the comma-separated JSON of `results`, one on each line."""
    try:
        return msgspec.json.Encoder().encode_lines(results)[:-1].replace(b"\n", b",\n").decode()
    except UnicodeEncodeError:
        return ",\n".join(map(_encode_json, results))


def read_report(path: str) -> Run:
    """Return the run stored at `path`. Raise `GraderError` if the file is invalid or the run was interrupted."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            report = json.load(file, object_hook=_decode_result_object)
        if report["format"] == 1:
            report = json_v1.upgrade_report(report)
        elif report["format"] not in (2, 3, FORMAT_VERSION):  # each field that formats 3 and 4 add has a default
            raise GraderError(f"this report has format {report['format']}; upgrade maze-grader to read it", path)
        run = _deserialize_run(report)
    except OSError as error:
        raise GraderError(f"cannot read this report: {error.strerror}", path) from None
    except GraderError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise GraderError(f"this is not a valid report.json of maze-grader ({error!r:.100})", path) from None
    if not run.is_complete:
        raise GraderError("this report is incomplete, since its run was interrupted; use another", path)
    return run


def _decode_result_object(fields: dict[str, Any]) -> Result | dict[str, Any]:
    """Convert a result object to a `Result` with interned strings, and return any other object unchanged.

    Converting during parsing avoids holding one dict per result, which uses too much memory for a million results.
    """
    if not (isinstance(fields.get("case"), str) and "submission" in fields and "verdict" in fields):
        return fields
    for name in ("submission", "case", "message", "file"):
        fields[name] = intern(fields.get(name) or "")
    return msgspec.convert(fields, Result)


def _deserialize_run(report: dict[str, Any]) -> Run:
    details = report.pop("details")
    for fields in report.get("entrants", {}).values():
        fields.setdefault("absent", fields.get("build_message") == _V3_ABSENT_MESSAGE)
    run = msgspec.convert(report, Run)
    run.details = {(fields["submission"], fields["case"]): msgspec.convert(fields, FailureDetail) for fields in details}
    if run.submission_infos and not all(
        result.submission in run.submission_infos and result.case in run.cases for result in run.results
    ):
        raise ValueError("a result names a submission or case that the report does not have")
    return run
