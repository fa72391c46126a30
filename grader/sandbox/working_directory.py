"""A program's writable directories: a private copy of its build with the files of a request, and an empty HOME.

They are private because two workers may run one submission concurrently. After a run that modifies them, they are
deleted and recreated, which also resets inherited metadata such as a directory's size. Landlock rules apply to inodes
and a fork server keeps its rules, so the rule is on their parent, whose mode lets a program only traverse it.

Reading a file updates its access time, which the next run could observe, so all timestamps are reset before each run.
"""

import os
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from grader.sandbox.disk_quota import MAX_CREATED_FILES, DiskQuota, get_file_size, scan_trees
from grader.sandbox.process import ProcessResult, ResourceLimits, RunRequest, TerminationReason
from grader.util.directory_tree import remove_tree

_FIXED_FILE_TIME = 1_000_000_000
# The length of the path changes a program's heap addresses, and with them its set order, so TMPDIR must not affect it.
_PADDED_PATH_LENGTH = 160


class WorkingDirectory:
    """The directories for requests with the same file names as `template_request`.

    `path` is the working directory, and `root` is the parent of `path` and `home`.
    """

    def __init__(self, build_directory: str, template_request: RunRequest, resource_limits: ResourceLimits) -> None:
        self._build_directory = build_directory
        self._request = template_request
        self._resource_limits = resource_limits
        parent = os.path.realpath(os.path.dirname(build_directory))
        self.root = tempfile.mkdtemp(prefix="run-".ljust(_PADDED_PATH_LENGTH - len(parent), "_"), dir=parent)
        self.path, self.home = os.path.join(self.root, "work"), os.path.join(self.root, "home")
        self._output_file = Path(self.path, template_request.output_file) if template_request.output_file else None
        self._request_names = (*template_request.input_files, *filter(None, [template_request.output_file]))
        self._request_paths = tuple(str(Path(self.path, name)) for name in self._request_names)
        self._create_directories()
        directories = (self.path, self.home)
        statuses = {path: status for path, status in scan_trees(directories) if path not in self._request_paths}
        self._fixed_paths = [self.root, *directories, *statuses]
        self._build_file_pairs = [
            (Path(path), Path(build_directory + path.removeprefix(self.path)))
            for path, status in statuses.items()
            if stat.S_ISREG(status.st_mode)
        ]
        self.disk_quota = DiskQuota(
            directories,
            max_bytes=sum(map(get_file_size, statuses.values())) + resource_limits.output_bytes,
            max_file_count=len(statuses) + MAX_CREATED_FILES,
            excluded_paths=self._request_paths,
        )

    def prepare_files(self, request: RunRequest) -> None:
        """Write the input files of `request`, empty its output file, and reset all timestamps."""
        self._request = request
        if self._output_file:
            self._output_file.write_bytes(b"")
        for name, content in request.input_files.items():
            Path(self.path, name).write_bytes(content)
        for path in (*self._fixed_paths, *self._request_paths):
            os.utime(path, (_FIXED_FILE_TIME, _FIXED_FILE_TIME), follow_symlinks=False)

    def finish_run(self, process_result: ProcessResult) -> ProcessResult:
        """Return `process_result` with the output file and the disk quota applied, and undo the run's writes."""
        is_modified = process_result.may_have_written and self.is_modified()
        if (
            is_modified
            and process_result.termination_reason in (None, TerminationReason.OUTPUT_LIMIT)
            and self.disk_quota.is_exceeded()
        ):
            process_result = replace(process_result, termination_reason=TerminationReason.DISK_LIMIT)
        process_result = self._attach_output_file(process_result)
        if names := self._request.returned_files:
            contents = tuple(self._read_file(Path(self.path, name)) for name in names)
            process_result = replace(process_result, returned_contents=contents)
        if is_modified:
            self._recreate_directories()
        return process_result

    def is_modified(self) -> bool:
        """Return whether a run changed anything but the content of the request's files.

        A sandboxed program cannot set a timestamp. On tmpfs, it can write through a mapping without updating one.
        """
        try:
            return any(os.lstat(path).st_mtime != _FIXED_FILE_TIME for path in self._fixed_paths) or any(
                copy.read_bytes() != original.read_bytes() for copy, original in self._build_file_pairs
            )
        except OSError:
            return True

    def reset(self) -> None:
        """Undo the writes of an abandoned run, so that its request can be run again."""
        if self.is_modified():
            self._recreate_directories()
        self.prepare_files(self._request)

    def close(self) -> None:
        remove_tree(self.root)

    def _attach_output_file(self, process_result: ProcessResult) -> ProcessResult:
        """Return `process_result` with the content of the output file, which has the same size limit as stdout."""
        if not self._output_file:
            return process_result
        content = self._read_file(self._output_file)
        if process_result.termination_reason is None and len(content) > self._resource_limits.output_bytes:
            process_result = replace(process_result, termination_reason=TerminationReason.OUTPUT_LIMIT)
        return replace(
            process_result,
            output_file_content=content[: self._resource_limits.excerpt_bytes]
            if process_result.termination_reason
            else content,
        )

    def _read_file(self, path: Path) -> bytes:
        """Return the content that the run left at `path`, or nothing if it cannot be read."""
        # A program can move one of its symlinks here, where the relative target may be outside its directory.
        with suppress(OSError):
            if path.resolve(strict=True).is_relative_to(self.root):
                return path.read_bytes()
        return b""

    def _recreate_directories(self) -> None:
        os.chmod(self.root, stat.S_IRWXU)
        remove_tree(self.path)
        remove_tree(self.home)
        self._create_directories()

    def _create_directories(self) -> None:
        shutil.copytree(self._build_directory, self.path, symlinks=True)
        os.mkdir(self.home)
        os.chmod(self.root, stat.S_IXUSR)
        for name in self._request_names:
            self._create_empty_file(name)

    def _create_empty_file(self, name: str) -> None:
        """Create an empty file at `name`, replacing any conflicting file or directory of the submission."""
        file_path = Path(self.path, name)
        for parent in Path(name).parents:
            if Path(self.path, parent).is_file():
                Path(self.path, parent).unlink()
        if file_path.is_dir():
            shutil.rmtree(file_path)
        file_path.parent.mkdir(parents=True, exist_ok=True)
        file_path.unlink(missing_ok=True)
        file_path.touch()
