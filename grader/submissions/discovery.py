"""Finds and reads the submissions at the paths given on the command line."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError, SubmissionError
from grader.submissions.build_settings import BuildSettings
from grader.submissions.expected_verdicts import EXPECTED_LABEL_BY_DIRECTORY
from grader.submissions.model import Submission, create_submission
from grader.submissions.symlinks import is_safe_symlink, require_readable_file
from grader.submissions.upload_files import UploadFile, create_upload_file, list_directory_files
from grader.util.filesystem import make_listing_error
from grader.util.ignored_files import is_ignored_file
from grader.util.text import make_natural_sort_key

_PACKAGE_SETTINGS_FILE = "submissions.yaml"  # next to the verdict directories of a problem package


class Upload(Struct, frozen=True):
    """A file or directory that contains one submission."""

    name: str
    path: str
    expected_verdict: str = ""
    submissions_directory: str = ""  # contains all contestants' submissions
    contestant_directory: str = ""  # contains this contestant's attempts
    contestant: str = ""
    attempt_number: int = 0

    def is_safe_to_read(self, hidden_paths: Collection[str]) -> bool:
        return not os.path.islink(self.path) or is_safe_symlink(
            self.path, hidden_paths, self.contestant_directory, self.submissions_directory
        )

    def list_files(self, hidden_paths: Collection[str]) -> Iterator[UploadFile]:
        if not self.is_safe_to_read(hidden_paths):
            require_readable_file(self.path)
            raise SubmissionError("the submission is a link to a path that it may not read; submit the file itself")
        if os.path.isdir(self.path):
            yield from list_directory_files(self.path, hidden_paths)
        else:
            yield create_upload_file(os.path.basename(self.path), self.path)


def find_submissions(
    paths: Sequence[str],
    build_settings: BuildSettings,
    hidden_paths: Collection[str] = (),
    *,
    has_attempts: bool = False,
) -> list[Submission]:
    """Return a submission for each file in `paths`, and for each child of a directory in `paths`.

    `hidden_paths` are never read, directly or through a symlink. If `has_attempts`, each contestant's directory
    contains one submission per attempt.
    """
    hidden_paths = resolve_paths(hidden_paths)
    uploads = list(
        {
            os.path.abspath(upload.path): upload for path in paths for upload in _find_uploads(path, hidden_paths)
        }.values()
    )
    name_counts = Counter(upload.name for upload in uploads)
    uploads = [
        upload if name_counts[upload.name] == 1 else replace(upload, name=os.path.normpath(upload.path))
        for upload in uploads
    ]
    if has_attempts:
        uploads = [attempt for upload in uploads for attempt in _find_attempts(upload, hidden_paths)]
    return [_read_upload(upload, build_settings, hidden_paths) for upload in uploads]


def read_submission(
    name: str, path: str, build_settings: BuildSettings, hidden_paths: Collection[str] = ()
) -> Submission:
    """Read the file or directory `path` as one submission with the id `name`."""
    _require_existing_path(path)
    return _read_upload(Upload(name, path), build_settings, resolve_paths(hidden_paths))


def read_files_as_submission(
    paths: Sequence[str], build_settings: BuildSettings, hidden_paths: Collection[str] = ()
) -> Submission:
    """Read all of `paths` as one submission."""
    hidden_paths = resolve_paths(hidden_paths)
    uploads = [Upload(_get_basename(_require_existing_path(path)), path) for path in paths]

    def list_files() -> Iterator[UploadFile]:
        for upload in uploads:
            yield from upload.list_files(hidden_paths)

    return replace(create_submission(uploads[0].name, list_files, build_settings), path=paths[0])


def find_symlinked_uploads(paths: Sequence[str]) -> list[str]:
    """Return the submissions and attempts in `paths` that are safe symlinks, whose targets the sandbox must hide."""
    uploads = [upload for path in paths for upload in _find_uploads(path, ())]
    attempts = [attempt for upload in uploads for attempt in _find_attempts(upload, ())]
    return [upload.path for upload in uploads + attempts if os.path.islink(upload.path) and upload.is_safe_to_read(())]


def list_visible_entries(directory: str, hidden_paths: Collection[str]) -> list[str]:
    """Return the sorted names in `directory`, without ignored files and `hidden_paths`."""
    try:
        names = os.listdir(directory)
    except OSError as error:
        raise make_listing_error(error) from None
    real_directory = os.path.realpath(directory)
    return sorted(
        name for name in names if not is_ignored_file(name) and os.path.join(real_directory, name) not in hidden_paths
    )


def resolve_paths(paths: Collection[str]) -> frozenset[str]:
    return frozenset(map(os.path.realpath, paths))


def _read_upload(upload: Upload, build_settings: BuildSettings, hidden_paths: Collection[str]) -> Submission:
    submission = create_submission(upload.name, lambda: upload.list_files(hidden_paths), build_settings)
    return replace(
        submission,
        path=upload.path,
        expected_verdict=upload.expected_verdict,
        contestant=upload.contestant,
        attempt_number=upload.attempt_number,
    )


def _find_uploads(path: str, hidden_paths: Collection[str]) -> Iterator[Upload]:
    name = _get_basename(_require_existing_path(path))
    if not os.path.isdir(path):
        yield Upload(name, path)
        return
    for child in list_visible_entries(path, hidden_paths):
        child_path = os.path.join(path, child)
        if child == _PACKAGE_SETTINGS_FILE:
            continue
        if name in EXPECTED_LABEL_BY_DIRECTORY:
            yield Upload(f"{name}/{child}", child_path, EXPECTED_LABEL_BY_DIRECTORY[name])
        elif child in EXPECTED_LABEL_BY_DIRECTORY and os.path.isdir(child_path):
            yield from _find_uploads(child_path, hidden_paths)
        else:
            yield Upload(child, child_path, submissions_directory=path)


def _find_attempts(upload: Upload, hidden_paths: Collection[str]) -> list[Upload]:
    """Return one upload per child of a contestant's directory. Any other upload is a single attempt."""
    is_attempt_directory = (
        os.path.isdir(upload.path) and not upload.expected_verdict and upload.is_safe_to_read(hidden_paths)
    )
    names = (
        sorted(list_visible_entries(upload.path, hidden_paths), key=_get_attempt_sort_key)
        if is_attempt_directory
        else []
    )
    if not names:
        return [upload if upload.expected_verdict else replace(upload, contestant=upload.name, attempt_number=1)]
    return [
        replace(
            upload,
            name=f"{upload.name}/{name}",
            path=os.path.join(upload.path, name),
            contestant_directory=upload.path,
            contestant=upload.name,
            attempt_number=number,
        )
        for number, name in enumerate(names, 1)
    ]


def _get_attempt_sort_key(name: str) -> list[tuple[int, str]]:
    """Return a key that sorts v2 before v10, and maze.py before maze-2.py."""
    return make_natural_sort_key(re.sub(r"(\.[A-Za-z][A-Za-z+]*)+$", "", name))


def _require_existing_path(path: str) -> str:
    if not os.path.exists(path):
        raise GraderError("there is no such file or directory", path)
    return path


def _get_basename(path: str) -> str:
    return os.path.basename(os.path.abspath(path))
