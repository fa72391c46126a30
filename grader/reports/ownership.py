"""The file names in a report directory, and which of its files the manifest attributes to the grader."""

import os

from grader.util.manifest import VISIBLE_MANIFEST, Manifest

LOG_FILE_NAME = "grader.log"
REPORT_FILE_NAME = "report.json"
PREVIOUS_REPORT_FILE_NAME = "previous.json"
FEEDBACK_DIRECTORY_NAME = "feedback"
UNFINISHED_MARKER = "UNFINISHED.txt"

# The manifest's keys: for the last finished run, and for a run that has started but not finished.
FINISHED, UNFINISHED = "report", "unfinished report"

_V2_MANIFEST = ".maze-grader.json"


def read_report_manifest(directory: str) -> Manifest:
    manifest = Manifest(directory, VISIBLE_MANIFEST)
    if not manifest.digests_by_command and os.path.isfile(os.path.join(directory, _V2_MANIFEST)):
        from grader.reports.formats.manifest_v2 import upgrade_manifest

        manifest.digests_by_command[FINISHED] = upgrade_manifest(directory, _V2_MANIFEST)
    return manifest


def list_report_paths(directory: str) -> list[str]:
    """Return the paths of the top-level entries of `directory` that the grader wrote, edited or not."""
    digests_by_command = read_report_manifest(directory).digests_by_command
    names = {name.partition("/")[0] for key in (FINISHED, UNFINISHED) for name in digests_by_command.get(key, ())}
    return [os.path.join(directory, name) for name in (*sorted(names), VISIBLE_MANIFEST) if digests_by_command]


def has_unfinished_run(directory: str) -> bool:
    """Return whether the last run in `directory` has not finished, so that any reports are from an earlier run."""
    return read_report_manifest(directory).is_unmodified(UNFINISHED_MARKER)


def is_real_directory(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)
