"""The manifest of an output directory: the only record of which files the grader wrote there.

It maps each command to the names and digests of its files. A file may be replaced or removed only while it has a
recorded digest, which protects both a user's own files and their edits to generated ones. File names are relative to
the directory and use `/` as the separator.
"""

import json
import os
from _blake2 import blake2b  # the same class as in `hashlib`, which also loads OpenSSL
from collections.abc import Collection
from contextlib import suppress

from grader.errors import GraderError

HIDDEN_MANIFEST = ".grader-files"
VISIBLE_MANIFEST = "grader-files.json"  # for problem packages and CI artifacts, which exclude hidden files
ANY_DIGEST = "*"  # recorded for a file that is still being written

_ROOT_KEY = "written by maze-grader"
_DIGEST_SIZE = 12
_CHUNK_BYTES = 65_536

type Digests = dict[str, str]  # by file name


class Manifest:
    """The manifest `file_name` in `directory`, which is empty if that file does not exist."""

    def __init__(self, directory: str, file_name: str) -> None:
        self.directory = directory
        self.path = os.path.join(directory, file_name)
        self.digests_by_command = _read_digests(self.path)

    def is_unmodified(self, name: str) -> bool:
        """Return whether `name` is a regular file with a digest that any command recorded for it."""
        recorded = {digests[name] for digests in self.digests_by_command.values() if name in digests}
        return bool(recorded) and self.has_digest(name, recorded)

    def has_digest(self, name: str, digests: Collection[str]) -> bool:
        """Return whether `name` is a regular file in the directory whose digest is one of `digests`."""
        path = os.path.join(self.directory, name)
        if not is_contained(self.directory, name) or not os.path.isfile(path):
            return False
        with suppress(OSError):
            return ANY_DIGEST in digests or compute_file_digest(path) in digests
        return False

    def find_unmodified_files(self, command: str, exclude: Collection[str] = ()) -> list[str]:
        """Return the names, other than those in `exclude`, that still have the digest that `command` recorded."""
        digests = self.digests_by_command.get(command, {})
        return [name for name, digest in digests.items() if name not in exclude and self.has_digest(name, {digest})]

    def serialize(self) -> bytes:
        return json.dumps({_ROOT_KEY: self.digests_by_command}, separators=(",\n", ": ")).encode() + b"\n"


def compute_digest(data: bytes) -> str:
    return blake2b(data, digest_size=_DIGEST_SIZE).hexdigest()


def compute_file_digest(path: str) -> str:
    digest = blake2b(digest_size=_DIGEST_SIZE)
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()


def is_contained(directory: str, name: str) -> bool:
    """Return whether `name` is a relative path in `directory` with no `..` or symlink component."""
    parts = name.split("/") if name else []
    if not {"", os.pardir}.isdisjoint(parts):
        return False
    return not any(os.path.islink(os.path.join(directory, *parts[:depth])) for depth in range(1, len(parts) + 1))


def remove_empty_parents(directory: str, names: Collection[str]) -> None:
    """Remove the subdirectories of `directory` that are empty after the removal of the files `names`."""
    for parent in {os.path.dirname(name) for name in names}:
        with suppress(OSError):  # not empty
            while parent:
                os.rmdir(os.path.join(directory, parent))
                parent = os.path.dirname(parent)


def _read_digests(path: str) -> dict[str, Digests]:
    if not os.path.lexists(path):
        return {}
    if os.path.isfile(path) and not os.path.islink(path):
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError), open(path, "rb") as file:
            return {
                command: {name: str(digest) for name, digest in digests.items()}
                for command, digests in json.load(file)[_ROOT_KEY].items()
            }
    raise GraderError("the grader needs this name for its manifest, but did not write this file; move it", path)
