"""The `known_failures` key of a suite file: the cases that may fail in `check`, each with an explanation."""

import re
from fnmatch import fnmatchcase
from functools import cached_property

from msgspec import Struct

from grader.util.yaml_nodes import Node

KNOWN_FAILURES_KEY = "known_failures"
_DEFAULT_EXPLANATION = "no explanation given"


class KnownFailure(Struct, frozen=True):
    """A case id, file id, directory or glob, relative to the directory whose ids start with `id_prefix`."""

    id_prefix: str
    pattern: str
    explanation: str


class KnownFailures(Struct, frozen=True, cache_hash=True, dict=True):
    """The entries of a suite file and of those above it."""

    entries: tuple[KnownFailure, ...] = ()

    @cached_property
    def _explanations_by_id(self) -> dict[str, str]:
        return {entry.id_prefix + entry.pattern: entry.explanation for entry in self.entries}

    @cached_property
    def _glob_indexes_by_prefix(self) -> dict[str, list[int]]:
        """The indexes of the entries that are globs, by the literal text before their first wildcard."""
        indexes_by_prefix: dict[str, list[int]] = {}
        for index, entry in enumerate(self.entries):
            if wildcard := re.search(r"[*?\[]", entry.pattern):
                indexes_by_prefix.setdefault(entry.id_prefix + entry.pattern[: wildcard.start()], []).append(index)
        return indexes_by_prefix

    def find_explanation(self, case_id: str) -> str:
        """Return the explanation of the most specific entry that matches `case_id`, or "" if none matches."""
        if not self.entries:
            return ""
        enclosing_ids = [case_id[: separator.start()] for separator in re.finditer(r"[/#]|\Z", case_id)]
        prefixes = (case_id[:length] for length in range(len(case_id) + 1))
        glob_indexes = sorted(index for prefix in prefixes for index in self._glob_indexes_by_prefix.get(prefix, ()))
        for enclosing_id in reversed(enclosing_ids):
            if explanation := self._explanations_by_id.get(enclosing_id):
                return explanation
            for entry in map(self.entries.__getitem__, glob_indexes):
                if enclosing_id.startswith(entry.id_prefix) and fnmatchcase(
                    enclosing_id.removeprefix(entry.id_prefix), entry.pattern
                ):
                    return entry.explanation
        return ""


def read_known_failures(node: Node, inherited: KnownFailures, directory_id: str) -> KnownFailures:
    """Return `inherited` plus the entries of `node`. `directory_id` is "." for the root of the suite."""
    id_prefix = "" if directory_id == "." else f"{directory_id}/"
    fields = {} if node.is_null else node.as_mapping(f"`{KNOWN_FAILURES_KEY}`")
    entries = tuple(
        KnownFailure(id_prefix, pattern.rstrip("/"), " ".join(value.as_text(pattern).split()) or _DEFAULT_EXPLANATION)
        for pattern, value in fields.items()
    )
    return KnownFailures(inherited.entries + entries)
