"""Size-limited reading and atomic replacement of users' files, and containment of paths."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedWriter, FileIO

from grader.errors import GraderError

MAX_FILE_BYTES = 256 * 1024 * 1024

# Windows has no O_NONBLOCK, which keeps a named pipe from blocking the open. Only Windows has O_BINARY.
_BINARY_FLAG = getattr(os, "O_BINARY", 0)
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | _BINARY_FLAG
EXCLUSIVE_CREATE_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY_FLAG
_PAGE_BYTES = 4096
_NEW_FILE_MODE = 0o666
_PRIVATE_FILE_MODE = 0o600
_WRITE_PERMISSION_MASK = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def read_bytes(path: str) -> bytes:
    """Return the content of `path`. Raise GraderError unless it is a readable regular file within the size limit."""
    try:
        descriptor = os.open(path, _READ_FLAGS)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise GraderError("this is not a regular file", path)
            validate_file_size(status.st_size, path)
            return FileIO(descriptor, closefd=False).readall()
        finally:
            os.close(descriptor)
    except OSError as error:
        raise GraderError(f"cannot read this file: {error.strerror}", path) from None


def read_stdin() -> bytes:
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    validate_file_size(len(data), "stdin")
    return data


def validate_file_size(size_bytes: int, path: str) -> None:
    if size_bytes > MAX_FILE_BYTES:
        raise GraderError("the file is over 256 MB, which is the limit; split it", path)


def decode_utf8(data: bytes, path: str) -> str:
    """Return `data` decoded as UTF-8, without a byte order mark. `path` is used in errors."""
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise GraderError("this is not UTF-8 text; save the file as UTF-8", path, line) from None


def read_text(path: str) -> str:
    return decode_utf8(read_bytes(path), path)


@contextmanager
def open_atomic_writer(path: str) -> Iterator[BufferedWriter]:
    """Yield a temporary file that replaces `path` if the `with` block completes without an exception.

    `path` must be a file that the user specified or the grader generated. If it is a symlink, its target is replaced.
    Permissions and ownership are preserved, and a read-only file raises GraderError.
    """
    target = os.path.realpath(path) if os.path.islink(path) else path
    temp_path = os.path.join(os.path.dirname(target), f".{os.urandom(6).hex()}.tmp")
    try:
        old_status = _stat_replaceable_file(target, path)
        # The temporary file must not be more widely readable than the file that it replaces.
        mode = _NEW_FILE_MODE if old_status is None else _PRIVATE_FILE_MODE
        with open(os.open(temp_path, EXCLUSIVE_CREATE_FLAGS, mode), "wb") as file:
            yield file
        if old_status is None or _copy_owner_and_mode(temp_path, old_status):
            os.replace(temp_path, target)
        else:
            import shutil

            shutil.copyfile(temp_path, target)  # only an in-place write preserves the owner
            os.unlink(temp_path)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temp_path)
        if isinstance(error, OSError):
            raise GraderError(f"cannot write this file: {error.strerror}", path) from None
        raise


def overwrite_atomically(path: str, data: bytes) -> None:
    """Atomically replace the content of the existing YAML file at `path` with `data`."""
    if not _try_overwrite_in_place(path, data):
        with open_atomic_writer(path) as file:
            file.write(data)


def _try_overwrite_in_place(path: str, data: bytes) -> bool:
    """Overwrite `path` if its old content and `data` each fit in one page. Return whether the write succeeded.

    A signal cannot interrupt a single write within one page, which costs a tenth as much as creating a file. If the old
    content is longer, `data` is padded with blank lines until the file is truncated.
    """
    with suppress(OSError):
        status = _stat_replaceable_file(path, path)
        if status is None or status.st_nlink > 1 or max(status.st_size, len(data)) > _PAGE_BYTES:
            return False
        with FileIO(path, "r+") as file:
            old_data = file.read(status.st_size)
            padded = data.ljust(len(old_data), b"\n")
            file.seek(0)
            if file.write(padded) == len(padded):
                if len(data) < len(padded):
                    file.truncate(len(data))
                return True
            # A quota caused a partial write. Restore `old_data`, which needs no additional space.
            file.seek(0)
            file.write(old_data)
            file.truncate(len(old_data))
    return False


def _stat_replaceable_file(target: str, path: str) -> os.stat_result | None:
    """Return the status of `target`, or None if it is missing. Raise GraderError if it is not replaceable."""
    try:
        status = os.stat(target)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise GraderError("this is not a regular file, so it was not modified", path)
    # `os.access` always succeeds for root, so also check the permission bits.
    if not status.st_mode & _WRITE_PERMISSION_MASK or not os.access(target, os.W_OK):
        raise GraderError("this file is read-only, so it was not modified; make it writable first", path)
    return status


def _copy_owner_and_mode(temp_path: str, old_status: os.stat_result) -> bool:
    """Apply the owner and permissions of `old_status` to `temp_path`. Return False if `chown` fails."""
    new_status = os.stat(temp_path)
    if (new_status.st_uid, new_status.st_gid) != (old_status.st_uid, old_status.st_gid):
        try:
            os.chown(temp_path, old_status.st_uid, old_status.st_gid)
        except OSError:
            return False
    os.chmod(temp_path, stat.S_IMODE(old_status.st_mode))
    return True


def is_within(path: str, directory: str) -> bool:
    """Return whether `path` is `directory` or is under it. Both must be normalized absolute paths."""
    return os.path.join(path, "").startswith(os.path.join(directory, ""))


def resolves_within(path: str, directory: str) -> bool:
    """Return `is_within` for `path` and `directory` with their symlinks resolved."""
    return is_within(os.path.realpath(path), os.path.realpath(directory))


def make_listing_error(error: OSError) -> GraderError:
    return GraderError(f"cannot list this directory: {error.strerror}", error.filename)


def validate_path_absent(path: str) -> None:
    if os.path.lexists(path):
        raise GraderError("this file exists already; choose another path, or pass --force", path)


def save_text(path: str, text: str, overwrite: bool) -> None:
    """Write `text` to `path`, creating parent directories. An existing file is an error unless `overwrite` is set."""
    if not overwrite:
        validate_path_absent(path)
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    except OSError as error:
        raise GraderError(f"cannot create the parent directory: {error.strerror}", path) from None
    with open_atomic_writer(path) as file:
        file.write(text.encode())
