"""Cache keys for builds and their verdicts."""

from grader.build.environment import JudgeEnvironment
from grader.languages.base import Language, Source
from grader.languages.toolchains import Toolchain
from grader.util.digest import hash_values


def compute_program_key(source: Source, toolchain: Toolchain, sandboxed: bool) -> str:
    """Return a digest of everything about a program that affects its verdicts, provided that it `is_cacheable`."""
    return compute_cache_key(source.compute_digest(), toolchain.fingerprint, sandboxed)


def is_cacheable(source: Source, toolchain: Toolchain) -> bool:
    """Return False if the program may load a library whose changes would not change the program key."""
    return toolchain.fingerprint is not None and not source.language.may_load_untracked_code(source)


def is_build_cache_enabled(environment: JudgeEnvironment, language: Language) -> bool:
    return environment.is_cache_enabled and environment.get_toolchain(language).fingerprint is not None


def compute_build_key(environment: JudgeEnvironment, source: Source) -> str:
    return compute_program_key(source, environment.get_toolchain(source.language), environment.is_sandboxed)


def compute_cache_key(*parts: object) -> str:
    """Return a digest of `parts`. They must include a toolchain's fingerprint, which covers the grader's code."""
    return hash_values(*parts).hexdigest()
