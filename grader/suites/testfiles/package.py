"""The settings of a problem package in the ICPC format, in its legacy and current versions."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError, quote_text
from grader.suites.checker_settings import (
    CheckerSettings,
    ProgramCheckerSettings,
    TokenCheckerSettings,
    parse_tolerance,
)
from grader.suites.quantities import read_multiplier, read_seconds
from grader.suites.settings import MEGABYTE, Limits, Suite
from grader.suites.source_directory import PROBLEM_FILE
from grader.util import yaml_nodes
from grader.util.filesystem import read_text
from grader.util.ignored_files import is_ignored_file
from grader.util.yaml_nodes import Node

SAMPLE_DIRECTORY, SECRET_DIRECTORY = "data/sample", "data/secret"
GROUP_FILE_NAMES = ("testdata.yaml", "test_group.yaml")

_DEFAULT_LIMITS = Limits(memory=2048 * MEGABYTE, output=8 * MEGABYTE)
_DEFAULT_VALIDATION_SECONDS = 60.0
_UNSUPPORTED_TYPES = frozenset({"interactive", "multi-pass"})
_TIME_LIMIT_PATTERN_BY_FILE = {".timelimit": r"(\S+)", "domjudge-problem.ini": r"(?m)^\s*timelimit\s*=(.*)"}
_TOLERANCE_FIELDS_BY_FLAG = {
    "float_tolerance": ("absolute_tolerance", "relative_tolerance"),
    "float_absolute_tolerance": ("absolute_tolerance",),
    "float_relative_tolerance": ("relative_tolerance",),
}


class PackageSettings(Struct, frozen=True):
    """The settings that a package gives to a group or a case. `arguments` are those of a submission."""

    problem_checker: CheckerSettings  # with the flags in problem.yaml, to which those of a group are added
    checker: CheckerSettings
    arguments: tuple[str, ...] = ()


class TimeLimitRule(Struct, frozen=True):
    """The limit is `multiplier` times the slowest accepted run, rounded up to a multiple of `resolution_seconds`."""

    multiplier: float
    resolution_seconds: float

    def compute_limit(self, slowest_seconds: float) -> float:
        step_count = max(1, ceil(self.multiplier * slowest_seconds / self.resolution_seconds))
        return round(step_count * self.resolution_seconds, 9)


def read_package(root: str, inherited: Suite) -> tuple[Suite, PackageSettings]:
    """Return `inherited` with the limits of the package at `root`, and its other settings."""
    with open_mapping(os.path.join(root, PROBLEM_FILE)) as fields:
        for key in fields.keys() & {"type", "validation"}:
            if unsupported_types := _UNSUPPORTED_TYPES.intersection(fields[key].as_strings(key)):
                raise fields[key].make_error(f"{min(unsupported_types)} problems are not supported")
        modes = _read_validation_modes(fields)
        limit_fields = _drop_null_values(fields.get("limits"), "`limits`")
        limits = replace(
            _DEFAULT_LIMITS,
            **{key: _read_megabytes(limit_fields[key], key) for key in limit_fields.keys() & {"memory", "output"}},
        )
        if "time_limit" in limit_fields:
            time_limit: float | None = read_seconds(limit_fields["time_limit"], "time_limit")
        else:
            time_limit = _read_legacy_time_limit(root)
        limits = replace(limits, time=time_limit or inherited.limits.time)
        validator_path = "" if "default" in modes else _find_validator(root)
        if "custom" in modes and not validator_path:
            raise fields["validation"].make_error("`validation` is custom, but output_validators has no program")
        checker = _create_checker(validator_path, limit_fields, has_validator_scores(fields))
        if "validator_flags" in fields:
            checker = _add_flags(checker, fields["validator_flags"], "validator_flags")
    has_time_limit = time_limit is not None or inherited.has_time_limit
    suite = replace(inherited, limits=limits, has_time_limit=has_time_limit, package_root=os.path.abspath(root))
    return suite, PackageSettings(checker, checker)


def read_time_limit_rule(root: str) -> TimeLimitRule:
    """Return the rule by which the package at `root` derives its time limit."""
    with open_mapping(os.path.join(root, PROBLEM_FILE)) as fields:
        limit_fields = _drop_null_values(fields.get("limits"), "`limits`")
        limit_fields |= _drop_null_values(limit_fields.get("time_multipliers"), "`time_multipliers`")
        key, multiplier = ("time_multiplier", 5.0) if is_legacy_format(fields) else ("ac_to_time_limit", 2.0)
        resolution = limit_fields.get("time_resolution")
        return TimeLimitRule(
            read_multiplier(limit_fields[key], key) if key in limit_fields else multiplier,
            read_seconds(resolution, "time_resolution") if resolution else 1.0,
        )


def is_scoring_problem(problem_fields: dict[str, Node]) -> bool:
    return "type" in problem_fields and "scoring" in problem_fields["type"].as_strings("type")


def has_validator_scores(problem_fields: dict[str, Node]) -> bool:
    """Return whether the output validator may give scores. The legacy format requires `validation: custom score`."""
    modes = _read_validation_modes(problem_fields)
    return is_scoring_problem(problem_fields) and ("score" in modes or not is_legacy_format(problem_fields))


def _read_validation_modes(problem_fields: dict[str, Node]) -> tuple[str, ...]:
    return problem_fields["validation"].as_strings("validation") if "validation" in problem_fields else ()


def is_legacy_format(problem_fields: dict[str, Node]) -> bool:
    node = problem_fields.get("problem_format_version")
    return node is None or node.as_text("problem_format_version").startswith("legacy")


def find_included_directory(root: str) -> str:
    """Return the directory of the files that the package at `root` adds to each submission, or ""."""
    return _find_only_entry(os.path.join(root, "include"))


def apply_data_settings(settings: PackageSettings, path: str) -> PackageSettings:
    """Return `settings` overridden by the YAML file of a group or a case at `path`, if it exists."""
    with open_mapping(path) as fields:
        for key in ("output_validator_flags", "output_validator_args"):
            if key in fields:
                settings = replace(settings, checker=_add_flags(settings.problem_checker, fields[key], key))
        if "args" in fields:
            settings = replace(settings, arguments=fields["args"].as_strings("args"))
    return settings


@contextmanager
def open_mapping(path: str) -> Iterator[dict[str, Node]]:
    """Yield the non-null values of the YAML file at `path`, if it exists, and add `path` to errors in the block."""
    try:
        documents = yaml_nodes.parse_documents(read_text(path)) if os.path.lexists(path) else []
        yield _drop_null_values(documents[0] if documents else None, "this file")
    except GraderError as error:
        raise error.with_location(path) from None


def _drop_null_values(node: Node | None, name: str) -> dict[str, Node]:
    return {key: value for key, value in (node.as_mapping(name) if node else {}).items() if not value.is_null}


def _read_megabytes(node: Node, name: str) -> int:
    return int(read_multiplier(node, name) * MEGABYTE)


def _read_legacy_time_limit(root: str) -> float | None:
    """Return the time limit from the files that judges add to the legacy format, which has none."""
    for name, pattern in _TIME_LIMIT_PATTERN_BY_FILE.items():
        path = os.path.join(root, name)
        if os.path.exists(path) and (match := re.search(pattern, read_text(path))):
            try:
                (node,) = yaml_nodes.parse_documents(f"[{match[1].strip() or '~'}]")
                return read_seconds(node.as_list("timelimit")[0], "timelimit")
            except GraderError as error:
                raise GraderError(error.message, path) from None
    return None


def _find_validator(root: str) -> str:
    """Return the path of the output validator, or "" if the package has none."""
    path = os.path.join(root, "output_validator")
    return path if os.path.isdir(path) else _find_only_entry(os.path.join(root, "output_validators"))


def _create_checker(source_path: str, limits: dict[str, Node], may_give_scores: bool) -> CheckerSettings:
    if not source_path:
        return TokenCheckerSettings(ignores_case=True)
    checker = ProgramCheckerSettings(
        source_path, "icpc", time_limit_seconds=_DEFAULT_VALIDATION_SECONDS, may_give_scores=may_give_scores
    )
    if node := limits.get("validation_time"):
        checker = replace(checker, time_limit_seconds=read_seconds(node, "validation_time"))
    if node := limits.get("validation_memory"):
        checker = replace(checker, memory_limit_bytes=_read_megabytes(node, "validation_memory"))
    return checker


def _find_only_entry(directory: str) -> str:
    """Return the path of the one entry of `directory`, or "" if it is missing or empty."""
    names = (
        sorted(name for name in os.listdir(directory) if not is_ignored_file(name)) if os.path.isdir(directory) else []
    )
    if len(names) > 1:
        raise GraderError(f"only one entry is supported in this directory, got {', '.join(names)}", directory)
    return os.path.join(directory, names[0]) if names else ""


def _add_flags(checker: CheckerSettings, node: Node, key: str) -> CheckerSettings:
    """Return `checker` with the validator flags in `node`."""
    flags = node.as_strings(key)
    if isinstance(checker, ProgramCheckerSettings):
        return replace(checker, extra_arguments=checker.extra_arguments + flags)
    remaining_flags = iter(flags)
    for flag in remaining_flags:
        if flag == "case_sensitive":
            checker = replace(checker, ignores_case=False)
        elif flag == "space_change_sensitive":
            checker = replace(checker, compares_whitespace=True)
        elif flag in _TOLERANCE_FIELDS_BY_FLAG:
            tolerance = parse_tolerance(next(remaining_flags, ""), node)
            checker = replace(checker, **dict.fromkeys(_TOLERANCE_FIELDS_BY_FLAG[flag], tolerance))
        else:
            raise node.make_error(f"`{key}` has {quote_text(flag)}, which is not a flag of the default validator")
    return checker
