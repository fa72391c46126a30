"""The judge environment for commands other than `judge` that run programs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from grader.build.environment import JudgeEnvironment
from grader.runners.judge.setup import collect_secret_case_paths, create_judge_environment, require_sandbox
from grader.suites.contest import JudgedCase


@contextmanager
def open_local_environment(
    use_sandbox: bool,
    use_cache: bool,
    case_paths: Iterable[str],
    cases: Iterable[JudgedCase],
    submission_paths: Iterable[str],
) -> Iterator[JudgeEnvironment]:
    """Yield a judge environment on this machine, and clean it up on exit."""
    if use_sandbox:
        require_sandbox()
    secret_paths = [*collect_secret_case_paths(case_paths, cases), *submission_paths]
    environment = create_judge_environment(use_sandbox, use_cache, secret_paths)
    try:
        yield environment
    finally:
        environment.clean_up()
