"""Parses the entry names of a Canvas or Moodle bulk download.

A Canvas name is `name_userid_fileid_file`. A group's name may end in a number and a file's name may start with one, so
`a_1_2_3_b.py` has two parses: user 1 with the file `3_b.py`, or user 2 in the group `a_1`. Canvas removes `_1_` from
the middle of a name, so there is no third. The other entries of the download decide between the two.
"""

import re
from collections import Counter
from collections.abc import Collection
from statistics import median_low

from msgspec import Struct

_CANVAS_SUFFIX = r"_(?:(?P<file_id>\d+)_|(?=text|link))(?P<file>.+)"
_PATTERNS = {
    "canvas": (
        re.compile(rf"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{{5}})){_CANVAS_SUFFIX}"),
        re.compile(rf"(?P<name>.+?)_(?P<late>(?i:late)_)?(?P<id>\d+){_CANVAS_SUFFIX}"),
    ),
    # Moodle treats all students without a group as one group, which has no id.
    "moodle": (re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)"),),
}
_CANVAS_NUMBERED_GROUP = re.compile(
    r"(?P<name>.+?_\d+)_(?P<id>\d+)_(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html\Z))(?P<file>.+)"
)
_MAX_ID_DIGITS = 20
_GROUP_NUMBER_PATTERN = re.compile(r"\d{1,3}|20\d\d")  # a counter or a year


class EntryMetadata(Struct, frozen=True):
    """The metadata encoded in the name of a download entry."""

    student: str
    file_name: str  # as the student uploaded it
    lms_id: str = ""
    is_late: bool = False
    file_id: int = 0  # increases in upload order on Canvas
    is_recognised: bool = False


def parse_entry_name(name: str, lms: str) -> EntryMetadata:
    """Return the parse of `name` that has the shortest student name."""
    for pattern in _PATTERNS[lms]:
        if match := pattern.fullmatch(name):
            return _build_metadata(match)
    return EntryMetadata(name, name)


def parse_entry_names(names: Collection[str], lms: str) -> dict[str, EntryMetadata]:
    """Map each of `names`, which are all the entries of one download, to its metadata."""
    metadata_by_name = {name: parse_entry_name(name, lms) for name in names}
    if lms != "canvas":
        return metadata_by_name
    group_metadata_by_name = {
        name: _build_metadata(match)
        for name, metadata in metadata_by_name.items()
        if (match := _CANVAS_NUMBERED_GROUP.fullmatch(name))
        and not metadata.is_late
        and match["name"] == f"{metadata.student}_{metadata.lms_id}"
    }
    unambiguous = [metadata for name, metadata in metadata_by_name.items() if name not in group_metadata_by_name]
    known_users = {(metadata.student, metadata.lms_id) for metadata in unambiguous}
    file_id_counts = Counter(metadata_by_name[name].file_id for name in group_metadata_by_name)
    known_file_ids = [metadata.file_id for metadata in unambiguous if metadata.file_id]
    median_file_id = median_low(known_file_ids) if known_file_ids else None

    def is_group_entry(metadata: EntryMetadata, group_metadata: EntryMetadata) -> bool:
        if (metadata.student, metadata.lms_id) in known_users:
            return False
        # File ids are unique, and a text entry has none.
        if file_id_counts[metadata.file_id] > 1 or not group_metadata.file_id:
            return True
        if median_file_id is not None:  # the files of one assignment have similar ids
            return abs(group_metadata.file_id - median_file_id) < abs(metadata.file_id - median_file_id)
        # Canvas has far more files than users, so the id of a new file is greater than that of its uploader.
        is_group_number = _GROUP_NUMBER_PATTERN.fullmatch(metadata.lms_id) or metadata.file_id < int(
            metadata.lms_id[:_MAX_ID_DIGITS]
        )
        return bool(is_group_number) and metadata.file_id < group_metadata.file_id

    return metadata_by_name | {
        name: metadata
        for name, metadata in group_metadata_by_name.items()
        if is_group_entry(metadata_by_name[name], metadata)
    }


def _build_metadata(match: re.Match[str]) -> EntryMetadata:
    groups = match.groupdict(default="")
    file_id = int(groups.get("file_id", "")[:_MAX_ID_DIGITS] or 0)
    return EntryMetadata(
        groups["name"], groups["file"], groups["id"], bool(groups.get("late")), file_id, is_recognised=True
    )
