"""Creates the judge environment, and determines the paths that the sandbox hides from submissions."""

import os
from collections.abc import Iterable

from grader.build.environment import JudgeEnvironment
from grader.errors import GraderError
from grader.sandbox.availability import find_sandbox_problem
from grader.suites.contest import JudgedCase
from grader.suites.discovery import find_suite_root


def require_sandbox() -> None:
    """Raise GraderError if the sandbox is unavailable on this machine."""
    if reason := find_sandbox_problem():
        raise GraderError(f"there is no sandbox here: {reason}. For code that you trust, pass --no-sandbox")


def collect_secret_case_paths(case_paths: Iterable[str], cases: Iterable[JudgedCase]) -> list[str]:
    """Return the absolute paths that contain case data, including symlinks whose targets must be hidden."""
    secret_paths = set(map(find_suite_root, case_paths))
    secret_paths.update(path for case in cases for path in case.list_secret_paths())
    return sorted(map(os.path.abspath, secret_paths))


def create_judge_environment(sandboxed: bool, use_cache: bool, secret_paths: Iterable[str]) -> JudgeEnvironment:
    """Return an environment that hides `secret_paths`. The caller must call its `clean_up`."""
    return JudgeEnvironment(sandboxed, use_cache, sorted(set(map(os.path.abspath, secret_paths))))
