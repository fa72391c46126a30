"""The report directory. It holds the reports of one run, and the grader modifies no other file in it.

The previous reports stay while a run is in progress, with a marker file that says so. The new reports are written to a
staging directory and then renamed into place. The manifest lists both sets until then, so that the next run can
recover from a kill at any point.
"""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain

from grader.errors import GraderError
from grader.reports.formats.json_report import read_report
from grader.reports.ownership import (
    FEEDBACK_DIRECTORY_NAME,
    FINISHED,
    LOG_FILE_NAME,
    PREVIOUS_REPORT_FILE_NAME,
    REPORT_FILE_NAME,
    UNFINISHED,
    UNFINISHED_MARKER,
    is_real_directory,
    read_report_manifest,
)
from grader.util.filesystem import open_atomic_writer
from grader.util.manifest import (
    ANY_DIGEST,
    VISIBLE_MANIFEST,
    Manifest,
    compute_digest,
    compute_file_digest,
    remove_empty_parents,
)

type ReportContent = str | bytes | Iterable[str]
type ReportGroup = Iterator[tuple[str, ReportContent]]  # file names and contents, generated lazily

_STAGING_DIRECTORY_PATTERN = re.compile(r"\.drafts-[0-9a-f]{12}")
_MARKER_TEXT = (
    b"The latest run in this directory is still in progress, or it stopped before writing its reports.\n"
    b"grader.log is from that run. All other reports here are from an earlier run.\n"
)
_MAX_LOCK_ATTEMPTS, _LOCK_RETRY_SECONDS = 10, 0.05  # the workers of a killed run hold the lock a moment longer


class ReportDirectory:
    """A report directory that this run has locked. `input_paths` are the files that the run reads."""

    def __init__(self, path: str, input_paths: Sequence[str]) -> None:
        self.path = path
        self.input_paths = {os.path.realpath(path) for path in input_paths}

    def validate_no_conflicts(self, report_names: Iterable[str]) -> None:
        """Raise `GraderError` if writing `report_names` would overwrite an input or a file that is not a report."""
        manifest = read_report_manifest(self.path)
        report_names = {*report_names, LOG_FILE_NAME, UNFINISHED_MARKER}
        if self._is_input(REPORT_FILE_NAME):
            report_names.add(PREVIOUS_REPORT_FILE_NAME)
        feedback_path = self._get_path(FEEDBACK_DIRECTORY_NAME)
        has_feedback = any(name.startswith(f"{FEEDBACK_DIRECTORY_NAME}/") for name in report_names)
        if has_feedback and os.path.lexists(feedback_path) and not is_real_directory(feedback_path):
            raise _create_conflict_error(feedback_path)
        for name in sorted(report_names):
            if not self._is_replaceable(manifest, name):
                raise _create_conflict_error(self._get_path(name))
        for name in manifest.digests_by_command.get(FINISHED, ()):
            if (
                name not in (REPORT_FILE_NAME, PREVIOUS_REPORT_FILE_NAME)
                and self._is_input(name)
                and manifest.is_unmodified(name)
            ):
                message = "this run reads this file, and its reports would replace it; move it, or change --report"
                raise GraderError(message, self._get_path(name))

    def begin_run(self) -> None:
        """Mark the existing reports as those of an earlier run, and remove that run's log."""
        self.validate_no_conflicts(())
        manifest = read_report_manifest(self.path)
        # A run that was killed while renaming its reports into place left some of them.
        if leftover_names := manifest.find_unmodified_files(UNFINISHED, exclude=(LOG_FILE_NAME, UNFINISHED_MARKER)):
            finished_digests = manifest.digests_by_command.setdefault(FINISHED, {})
            finished_digests.update({name: manifest.digests_by_command[UNFINISHED][name] for name in leftover_names})
        manifest.digests_by_command[UNFINISHED] = {
            LOG_FILE_NAME: ANY_DIGEST,
            UNFINISHED_MARKER: compute_digest(_MARKER_TEXT),
        }
        _save_manifest(manifest)
        with open_atomic_writer(self._get_path(UNFINISHED_MARKER)) as file:
            file.write(_MARKER_TEXT)
        with suppress(FileNotFoundError):
            os.unlink(self._get_path(LOG_FILE_NAME))
        for name in filter(_STAGING_DIRECTORY_PATTERN.fullmatch, os.listdir(self.path)):  # left by a killed run
            _remove_staging_directory(self._get_path(name))

    def write_reports(self, groups: list[ReportGroup], is_complete: bool, jobs: int = 1) -> None:
        """Replace the previous reports with those of `groups`, or with none on failure. The log must be closed.

        `is_complete` is false for the reports of an interrupted run. If `jobs` is above 1, each group gets a process.
        """
        staging_directory = self._get_path(f".drafts-{os.urandom(6).hex()}")
        try:
            os.makedirs(os.path.join(staging_directory, FEEDBACK_DIRECTORY_NAME))
            write_groups = partial(_write_report_groups, staging_directory)
            if jobs > 1:
                from grader.parallel.background import map_slices  # lazy: small runs do not import multiprocessing

                digests = dict(map_slices(write_groups, groups, len(groups)))
            else:
                digests = dict(write_groups(groups))
            self.validate_no_conflicts(digests)  # a file may have appeared or changed during the run
            self._commit_staged_reports(staging_directory, digests, is_complete)
        finally:
            _remove_staging_directory(staging_directory)

    def _commit_staged_reports(self, staging_directory: str, digests: dict[str, str], is_complete: bool) -> None:
        """Move the previous reports into `staging_directory`, then move the files in `digests` out of it, in order."""
        manifest = read_report_manifest(self.path)
        digests_by_command = manifest.digests_by_command
        previous_names = manifest.find_unmodified_files(FINISHED, exclude=(LOG_FILE_NAME, PREVIOUS_REPORT_FILE_NAME))
        # Move report.json first: it must exist only next to a complete set of reports.
        previous_names.sort(key=lambda name: name != REPORT_FILE_NAME)
        destinations = {
            name: os.path.join(staging_directory, f"previous-{index}") for index, name in enumerate(previous_names)
        }
        retained_digests = {}
        if REPORT_FILE_NAME in previous_names and self._should_keep_previous_report(manifest, is_complete):
            destinations[REPORT_FILE_NAME] = self._get_path(PREVIOUS_REPORT_FILE_NAME)
            retained_digests[PREVIOUS_REPORT_FILE_NAME] = digests_by_command[FINISHED][REPORT_FILE_NAME]
        elif PREVIOUS_REPORT_FILE_NAME in digests_by_command.get(FINISHED, ()):
            retained_digests[PREVIOUS_REPORT_FILE_NAME] = digests_by_command[FINISHED][PREVIOUS_REPORT_FILE_NAME]
        digests_by_command.setdefault(UNFINISHED, {}).update(digests | retained_digests)
        _save_manifest(manifest)
        _rename_all(
            [(self._get_path(name), destination) for name, destination in destinations.items()]
            + [(os.path.join(staging_directory, name), self._get_path(name)) for name in digests]
        )
        remove_empty_parents(self.path, previous_names)
        with suppress(FileNotFoundError):
            os.unlink(self._get_path(UNFINISHED_MARKER))
        with suppress(FileNotFoundError):
            retained_digests[LOG_FILE_NAME] = compute_file_digest(self._get_path(LOG_FILE_NAME))
        digests_by_command[FINISHED] = digests | retained_digests
        del digests_by_command[UNFINISHED]
        _save_manifest(manifest)

    def _should_keep_previous_report(self, manifest: Manifest, is_complete: bool) -> bool:
        """Return whether report.json is an input of this run, or is complete while its replacement is not."""
        if self._is_input(REPORT_FILE_NAME):
            return True
        if (
            is_complete
            or self._is_input(PREVIOUS_REPORT_FILE_NAME)
            or not self._is_replaceable(manifest, PREVIOUS_REPORT_FILE_NAME)
        ):
            return False
        try:
            return read_report(self._get_path(REPORT_FILE_NAME)).is_complete
        except GraderError:
            return False

    def _is_replaceable(self, manifest: Manifest, name: str) -> bool:
        return not os.path.lexists(self._get_path(name)) or manifest.is_unmodified(name)

    def _get_path(self, name: str) -> str:
        return os.path.join(self.path, name)

    def _is_input(self, name: str) -> bool:
        return bool(self.input_paths) and os.path.realpath(self._get_path(name)) in self.input_paths


@contextmanager
def open_report_directory(
    path: str, report_names: Iterable[str], input_paths: Sequence[str]
) -> Iterator[ReportDirectory]:
    """Lock the directory at `path`, verify that `report_names` can be written, and yield it unmodified."""
    is_new = not os.path.lexists(path)
    report_directory = ReportDirectory(path, input_paths)
    with translate_write_errors(path):
        os.makedirs(path, exist_ok=True)
    with _lock_directory(path):
        try:
            with translate_write_errors(path):
                report_directory.validate_no_conflicts(report_names)
            yield report_directory
        finally:
            if is_new:
                with suppress(OSError):  # rmdir fails unless the run left the directory empty
                    os.rmdir(path)


@contextmanager
def translate_write_errors(path: str) -> Iterator[None]:
    """Convert an `OSError` to a `GraderError` that names `path` and a remedy."""
    try:
        yield
    except OSError as error:
        message = f"cannot write the reports: {error.strerror}; free some space, or choose another --report"
        raise GraderError(message, path) from None


@contextmanager
def _lock_directory(path: str) -> Iterator[None]:
    try:
        import fcntl
    except ImportError:  # Windows has no fcntl, but there a second run cannot delete the first run's open log
        yield
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        for _ in range(_MAX_LOCK_ATTEMPTS):
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(_LOCK_RETRY_SECONDS)
                continue
            except OSError:
                pass  # some network file systems cannot lock a directory
            break
        else:
            raise GraderError("another run is writing its reports here; wait for it, or change --report", path)
        yield
    finally:
        os.close(descriptor)


def _save_manifest(manifest: Manifest) -> None:
    with open_atomic_writer(manifest.path) as file:
        file.write(manifest.serialize())


def _rename_all(renames: Iterable[tuple[str, str]]) -> None:
    """Rename each source path to its destination. If one rename fails, undo the earlier ones."""
    with ExitStack() as rollback:
        for source, destination in renames:
            os.makedirs(os.path.dirname(destination), exist_ok=True)
            os.replace(source, destination)
            rollback.callback(os.replace, destination, source)
        rollback.pop_all()


def _remove_staging_directory(staging_directory: str) -> None:
    if is_real_directory(staging_directory):
        with suppress(OSError):
            for directory, _, names in os.walk(staging_directory, topdown=False):
                for name in names:
                    os.unlink(os.path.join(directory, name))
                os.rmdir(directory)


def _write_report_groups(directory: str, groups: list[ReportGroup]) -> list[tuple[str, str]]:
    """Write the reports of `groups` to `directory`, and return the name and digest of each."""
    digests = []
    for name, content in chain.from_iterable(groups):
        _write_file(path := os.path.join(directory, name), content)
        digests.append((name, compute_file_digest(path)))
    return digests


def _write_file(path: str, content: ReportContent) -> None:
    with open(path, "wb") as file:
        for chunk in [content] if isinstance(content, str | bytes) else content:
            file.write(chunk if isinstance(chunk, bytes) else chunk.encode())


def _create_conflict_error(path: str) -> GraderError:
    message = (
        f"a report needs this name, but {VISIBLE_MANIFEST} does not list this file, or it was edited since; "
        "move it (or the whole directory, if it is from release 0.1.0), or change --report"
    )
    return GraderError(message, path)
