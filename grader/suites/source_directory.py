"""Opening a directory or a zip of test files as a directory.

A zip is extracted to a temporary directory, so workers and checkers get ordinary paths and no file stays in memory.
"""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager

from grader.errors import GraderError, quote_text
from grader.util.filesystem import read_bytes, validate_file_size

PROBLEM_FILE = "problem.yaml"
MAX_ZIP_BYTES = 4 * 1024**3  # uncompressed
MAX_ZIP_FILES = 200_000

_MAZE_KEY_PATTERN = re.compile(rb"""(?m)(?:^(?:\xef\xbb\xbf)?|[{,])[ \t-]*+["']?maze(?:_file)?["']?\s*:""")
_OTHER_ARCHIVE_EXTENSIONS = (".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar")
_ZIP_EXTENSIONS = (".zip", ".kpp")  # .kpp is a zipped problem package


def find_package_root(path: str) -> str | None:
    """Return the absolute path of the package that is `path`, or that has `path` in its `data` directory."""
    absolute_path = os.path.abspath(path)
    splits = map(os.path.split, (absolute_path, *iter_ancestors(absolute_path)))
    for root in (absolute_path, *(parent for parent, name in splits if name == "data")):
        problem_path = os.path.join(root, PROBLEM_FILE)
        if os.path.isfile(problem_path) and os.path.isdir(os.path.join(root, "data")):
            return None if may_be_case_file(problem_path) else root
    return None


def iter_ancestors(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield parent
        path = parent


def may_be_case_file(path: str) -> bool:
    """Return whether the YAML file at `path` has a maze key. Unreadable files count, so that loading reports them."""
    try:
        return bool(_MAZE_KEY_PATTERN.search(read_bytes(path)))
    except GraderError:
        return True


def is_archive_path(path: str) -> bool:
    return path.lower().endswith(_ZIP_EXTENSIONS + _OTHER_ARCHIVE_EXTENSIONS) and os.path.isfile(path)


@contextmanager
def open_source_directory(source: str) -> Iterator[str]:
    """Yield `source`, or the directory with its files if it is a zip.

    A directory that holds everything else in the zip is the root. A GraderError from the block names a file by its
    path in the zip, such as `tests.zip/1.in`.
    """
    if not os.path.exists(source):
        raise GraderError("there is no such file or directory", source)
    if os.path.isfile(source) and source.lower().endswith(_OTHER_ARCHIVE_EXTENSIONS):
        raise GraderError("only zip archives are supported; unpack this archive and pass the directory", source)
    if os.path.isdir(source) or not source.lower().endswith(_ZIP_EXTENSIONS):
        yield source
        return

    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="grader-tests-") as directory:
        _extract_zip(source, directory)
        try:
            yield _find_root(directory)
        except GraderError as error:
            message, file = (text.replace(directory, source) for text in (error.message, error.file))
            raise GraderError(message, file, error.line) from None


def _extract_zip(path: str, directory: str) -> None:
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_ZIP_FILES or sum(entry.file_size for entry in entries) > MAX_ZIP_BYTES:
                limits = f"{MAX_ZIP_FILES:,} files or {MAX_ZIP_BYTES // 1024**3} GB"
                raise GraderError(f"this zip is over the limit of {limits}; unpack it and pass the directory", path)
            extracted_paths = set()
            for entry in entries:
                entry.filename = entry.filename.replace("\\", "/")  # some Windows tools write backslashes
                if entry.is_dir():
                    continue
                if stat.S_ISLNK(entry.external_attr >> 16):
                    message = f"{quote_text(entry.filename)} in this zip is a symlink; unpack it and pass the directory"
                    raise GraderError(message, path)
                validate_file_size(entry.file_size, os.path.join(path, entry.filename))
                # `extract` removes `..` and a leading slash, and creates no symlinks.
                if (extracted_path := archive.extract(entry, directory)) in extracted_paths:
                    raise GraderError(f"this zip has two entries named {quote_text(entry.filename)}; keep one", path)
                extracted_paths.add(extracted_path)
    except GraderError:
        raise
    except Exception as error:  # each compression method has its own exception types
        raise GraderError(f"cannot extract this zip: {error}", path) from None


def _find_root(directory: str) -> str:
    paths = [os.path.join(directory, name) for name in os.listdir(directory) if name not in ("__MACOSX", ".DS_Store")]
    return paths[0] if len(paths) == 1 and os.path.isdir(paths[0]) else directory
