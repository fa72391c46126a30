"""The options shared by all runs, and the validation of API arguments."""

import os
from collections.abc import Iterable

from msgspec import Struct

from grader.api.observer import Observer
from grader.errors import GraderError
from grader.mazes.rules import PathRule
from grader.results.run import Selection

LMS_NAMES = ("canvas", "moodle")

type StrPath = str | os.PathLike[str]
type PathOrPaths = StrPath | Iterable[StrPath]


class RunOptions(Struct, frozen=True, kw_only=True):
    """The execution, report and baseline options of a run. `grader.check` documents them."""

    jobs: int | None = None  # by default, one for each CPU
    scheduler: str | None = None
    report_directory: str | None = None
    baseline_path: str | None = None
    fail_slower: bool = False
    reset_times: bool = False
    verbose: bool = False
    exit_first: bool = False
    observer: Observer | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and (not isinstance(self.jobs, int) or self.jobs < 1):
            raise GraderError(f"`jobs` must be a positive integer, got {self.jobs!r:.40}")
        if self.fail_slower and not self.baseline_path:
            raise GraderError("--fail-slower requires --baseline; pass the report of an earlier run")

    @property
    def local_job_count(self) -> int:
        return self.jobs or os.process_cpu_count() or 1


def create_selection(pattern: str, shard: tuple[int, int]) -> Selection:
    if not isinstance(pattern, str):
        raise GraderError(f"`pattern` must be a string, got {pattern!r:.40}")
    match shard:
        case (int(shard_number), int(shard_count)) if 1 <= shard_number <= shard_count:
            return Selection(pattern=pattern, shard_number=shard_number, shard_count=shard_count)
    raise GraderError(f"`shard` must be (I, N) with I from 1 to N, got {shard!r:.40}")


def normalize_path(path: StrPath | None) -> str | None:
    return None if path is None else normalize_paths([path])[0]


def normalize_paths(paths: PathOrPaths) -> list[str]:
    """Return `paths`, which is one path or an iterable of paths, as a list of strings."""
    try:
        return [os.fsdecode(path) for path in ([paths] if isinstance(paths, str | bytes | os.PathLike) else paths)]
    except TypeError:
        raise GraderError(f"expected a path or a list of paths, got {paths!r:.40}") from None


def normalize_case_paths(paths: PathOrPaths) -> list[str]:
    if not (case_paths := normalize_paths(paths)):
        raise GraderError("`cases` is empty; pass a case file or a directory of case files")
    return case_paths


def parse_path_rule(rule_name: str | None) -> PathRule | None:
    if rule_name is not None and rule_name not in PathRule:
        raise GraderError(f"`paths` must be one of {', '.join(PathRule)}, got {rule_name!r:.40}")
    return None if rule_name is None else PathRule(rule_name)
