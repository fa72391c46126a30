"""Decides whether a submission that is a symlink may be followed.

Organisers use symlinks to submissions stored elsewhere. A contestant's symlink, however, could point to a case, an
answer or another submission, which a compiler error would then quote in the feedback.
"""

import os
import sys
from collections.abc import Collection

from grader.errors import GraderError
from grader.util.filesystem import is_within, resolves_within

# The sandbox hides symlink targets, so a symlink to one of these would also break the other submissions.
_SYSTEM_DIRECTORIES = ("/bin", "/dev", "/etc", "/lib", "/proc", "/sys", "/usr", sys.base_prefix)


def is_safe_symlink(
    path: str, hidden_paths: Collection[str], contestant_directory: str, submissions_directory: str
) -> bool:
    """Return whether the symlink `path` may be followed.

    `hidden_paths` must be real paths. `submissions_directory` contains all submissions, and `contestant_directory`
    contains this contestant's attempts. Either may be empty.
    """
    target = os.path.realpath(path)
    link_path = os.path.join(os.path.realpath(os.path.dirname(path) or "."), os.path.basename(path))
    # Submissions may be stored inside the suite directory, and may then link to other files in it.
    protected_paths = [
        protected for protected in (*hidden_paths, *_SYSTEM_DIRECTORIES) if not is_within(link_path, protected)
    ]
    if is_within(link_path, target) or any(
        is_within(target, protected) or is_within(protected, target) for protected in protected_paths
    ):
        return False
    is_in_contestant_directory = contestant_directory and resolves_within(target, contestant_directory)
    if submissions_directory and resolves_within(target, submissions_directory) and not is_in_contestant_directory:
        return False
    return os.path.isdir(target) or _get_lowercase_extension(target) == _get_lowercase_extension(path)


def require_readable_file(path: str) -> None:
    """Raise `GraderError` if `path` is an unreadable file, which the organiser must fix wherever it is."""
    if os.path.isfile(path):
        try:
            with open(path, "rb", buffering=0, opener=lambda path, flags: os.open(path, flags | os.O_NONBLOCK)) as file:
                file.read(1)
        except OSError as error:
            raise GraderError(f"cannot read this file: {error.strerror}", path) from None


def _get_lowercase_extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()
