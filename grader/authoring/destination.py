"""Writing a directory of files. Only files that its manifest lists as unmodified are replaced or removed."""

import os
from collections.abc import Collection, Iterable, Mapping

from grader.errors import GraderError
from grader.util.filesystem import EXCLUSIVE_CREATE_FLAGS, open_atomic_writer
from grader.util.manifest import HIDDEN_MANIFEST, Manifest, compute_digest, is_contained, remove_empty_parents


def write_generated_files(
    output_directory: str,
    files: Mapping[str, str | bytes],
    command: str,
    *,
    force: bool,
    retained_files: Collection[str] = (),
    manifest_name: str = HIDDEN_MANIFEST,
) -> None:
    """Write all of `files` to `output_directory`, or none of them if one exists and may not be replaced.

    With `force`, unmodified files that the grader wrote are replaced. The other unmodified files that `command` wrote
    earlier are removed, except `retained_files`.
    """
    contents = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    try:
        manifest = Manifest(output_directory, manifest_name)
        digests = {name: compute_digest(data) for name, data in contents.items()}
        existing_files = _list_existing_files(output_directory, contents)
        if existing_files and not force:
            message = "this file exists already; choose another directory, or pass --force"
            raise GraderError(message, os.path.join(output_directory, existing_files[0]))
        for name in existing_files:
            if not manifest.is_unmodified(name) and not manifest.has_digest(name, {digests[name]}):
                message = (
                    "the grader did not write this file, or it was edited since; move it, or choose another directory"
                )
                raise GraderError(message, os.path.join(output_directory, name))
        obsolete_files = existing_files
        if force:
            obsolete_files = existing_files + manifest.find_unmodified_files(
                command, exclude={*contents, *retained_files}
            )
            manifest.digests_by_command.pop(command, None)
        for name in obsolete_files:
            os.unlink(os.path.join(output_directory, name))
        remove_empty_parents(output_directory, obsolete_files)
        manifest.digests_by_command.setdefault(command, {}).update(digests)
        _write_files_and_manifest(output_directory, contents, manifest)
    except OSError as error:
        raise GraderError(f"cannot write here: {error.strerror}", error.filename or output_directory) from None


def _list_existing_files(directory: str, names: Iterable[str]) -> list[str]:
    """Return the `names` that exist in `directory`. Raise `GraderError` if one has a symlink as a parent."""
    names_by_parent: dict[str, list[str]] = {}
    for name in names:
        names_by_parent.setdefault(name.rpartition("/")[0], []).append(name)
    existing_files = []
    for parent, child_names in names_by_parent.items():
        if not is_contained(directory, parent):
            raise GraderError(
                "this is a symlink; move it, or choose another directory", os.path.join(directory, parent)
            )
        parent_path = os.path.join(directory, parent).rstrip("/") or "/"
        if os.path.lexists(parent_path) and os.listdir(parent_path):
            existing_files += [name for name in child_names if os.path.lexists(os.path.join(directory, name))]
    return existing_files


def _write_files_and_manifest(directory: str, contents: dict[str, bytes], manifest: Manifest) -> None:
    for parent in {"", *(name.rpartition("/")[0] for name in contents)}:
        os.makedirs(os.path.join(directory, parent), exist_ok=True)
    # Write the manifest first, so that an interrupted command can be repeated.
    with open_atomic_writer(manifest.path) as file:
        file.write(manifest.serialize())
    prefix = os.path.join(directory, "")
    for name, data in contents.items():
        _create_file(prefix + name, data)


def _create_file(path: str, data: bytes) -> None:
    """Write `data` to a new file. A file object would add 50% to the time for thousands of small files."""
    descriptor = os.open(path, EXCLUSIVE_CREATE_FLAGS, 0o666)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    finally:
        os.close(descriptor)
