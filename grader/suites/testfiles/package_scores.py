"""The scoring groups of a problem package with `type: scoring`.

A group of the package becomes a scoring group if its score is the minimum or the sum of its cases' scores.
The groups above it must add up their scores. Any other rule is an error, because the scores would be wrong.
"""

import os
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError
from grader.suites.quantities import read_points
from grader.suites.settings import ScoringGroup
from grader.suites.source_directory import PROBLEM_FILE
from grader.suites.testfiles.package import (
    SAMPLE_DIRECTORY,
    SECRET_DIRECTORY,
    has_validator_scores,
    is_legacy_format,
    is_scoring_problem,
    open_mapping,
)
from grader.util.yaml_nodes import Node

_DEFAULT_SECRET_POINTS = "100"
_LEGACY_MODES = ("sum", "avg", "min", "max")
_SCORING_BY_AGGREGATION = {"pass-fail": "all", "min": "all", "sum": "each"}


class _LegacySettings(Struct, frozen=True):
    """The keys of `testdata.yaml` that affect scores. A group inherits each of them."""

    has_validator_scores: bool  # from problem.yaml
    accept_score: str = "1"
    reject_score: str = "0"
    grader_flags: tuple[str, ...] = ()
    grading: str = "default"
    on_reject: str = "break"


def read_scoring_groups(root: str) -> list[ScoringGroup]:
    """Return the groups of the package at `root`, each named by its directory's path. A pass-fail problem has none."""
    with open_mapping(os.path.join(root, PROBLEM_FILE)) as fields:
        if not is_scoring_problem(fields):
            return []
        is_legacy, settings = is_legacy_format(fields), _LegacySettings(has_validator_scores(fields))
    if is_legacy:
        return list(_iter_legacy_groups(os.path.join(root, "data"), settings, root))
    secret_directory = os.path.join(root, SECRET_DIRECTORY)
    secret_group = _read_group(secret_directory, _DEFAULT_SECRET_POINTS, "sum")
    group_directories = [
        path for path in _list_subdirectories(secret_directory) if os.path.exists(os.path.join(path, "test_group.yaml"))
    ]
    if not group_directories or secret_group.scoring == "all":
        return [secret_group]
    return [_read_group(directory, "unbounded", "pass-fail") for directory in group_directories]


def _read_group(directory: str, default_points: str, default_aggregation: str) -> ScoringGroup:
    with open_mapping(os.path.join(directory, "test_group.yaml")) as fields:
        points = _read_text(fields, "max_score", default_points)
        aggregation = _read_text(fields, "score_aggregation", default_aggregation)
        if points == "unbounded":
            raise _create_unsupported_error("a group without a numeric `max_score`")
        if aggregation not in _SCORING_BY_AGGREGATION:
            raise _create_unsupported_error(f"`score_aggregation: {aggregation}`")
        for key in ("require_pass", "static_validation_score"):
            if key in fields and fields[key].as_strings(key):
                raise _create_unsupported_error(f"`{key}`")
        if "max_score" in fields:
            points = read_points(fields["max_score"], "max_score")
    return ScoringGroup(directory, points, _SCORING_BY_AGGREGATION[aggregation])


def _iter_legacy_groups(directory: str, inherited: _LegacySettings, root: str) -> Iterator[ScoringGroup]:
    settings = _read_legacy_settings(directory, inherited)
    mode = next((flag for flag in reversed(settings.grader_flags) if flag in _LEGACY_MODES), "sum")
    if settings.grading != "default" or Decimal(settings.reject_score):
        raise _create_unsupported_error("a custom grader or a `reject_score`", directory)
    case_count = sum(name.endswith(".in") for name in os.listdir(directory))
    subdirectories = _list_subdirectories(directory)
    if directory == os.path.join(root, "data"):
        names = [SECRET_DIRECTORY] + [SAMPLE_DIRECTORY] * ("ignore_sample" not in settings.grader_flags)
        subdirectories = [path for path in subdirectories if os.path.relpath(path, root) in names]
    item_count = case_count + len(subdirectories)
    if case_count and mode == "min" and not subdirectories:
        yield ScoringGroup(directory, settings.accept_score, "all")
        return
    is_sum = mode == "sum" or (mode == "avg" and not subdirectories and not settings.has_validator_scores)
    has_points = bool(subdirectories or Decimal(settings.accept_score))
    if item_count > 1 and has_points and not (is_sum and settings.on_reject == "continue"):
        raise _create_unsupported_error(f"the mode `{mode}` with `on_reject: {settings.on_reject}`", directory)
    if case_count:
        yield ScoringGroup(
            directory, str(Decimal(settings.accept_score) * (case_count if mode == "sum" else 1)), "each"
        )
    for subdirectory in subdirectories:
        yield from _iter_legacy_groups(subdirectory, settings, root)


def _read_legacy_settings(directory: str, settings: _LegacySettings) -> _LegacySettings:
    with open_mapping(os.path.join(directory, "testdata.yaml")) as fields:
        for key, node in fields.items():
            match key:
                case "accept_score" | "reject_score":
                    settings = replace(settings, **{key: read_points(node, key)})
                case "grading" | "on_reject":
                    settings = replace(settings, **{key: node.as_text(key)})
                case "grader_flags":
                    settings = replace(settings, grader_flags=node.as_strings(key))
    return settings


def _read_text(fields: dict[str, Node], key: str, default: str) -> str:
    return fields[key].as_text(key) if key in fields else default


def _list_subdirectories(directory: str) -> list[str]:
    paths = (os.path.join(directory, name) for name in sorted(os.listdir(directory)))
    return [path for path in paths if os.path.isdir(path) and not path.endswith(".files")]


def _create_unsupported_error(rule: str, path: str = "") -> GraderError:
    remedy = "add a suite.yaml with `points` to the directory of each group"
    return GraderError(f"this package is scored with {rule}, which is not supported; {remedy}", path)
