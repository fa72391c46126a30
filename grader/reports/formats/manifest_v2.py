"""Upgrades the manifest of a report directory from release 0.2.0.

That manifest has a CRC-32 of each HTML and CSV file. The release recognised its other files by their first bytes.
"""

import os
import re
import zlib
from contextlib import suppress

import msgspec

from grader.errors import GraderError
from grader.util.filesystem import read_bytes
from grader.util.manifest import Digests, compute_digest

# results.json is omitted, because an edit to its score could not be detected.
_SIGNATURES_BY_NAME_PATTERN = {
    r"(report|previous)\.json": rb'\{\s*"format": ?[12],\s*"grader":',
    r"junit(-\d+)?\.xml": rb'<\?xml [^>]*>\s*<testsuites name="grader ',
    r"grader\.log": rb"\Z|[-\d]{10} [:,\d]{12} \[\d+\] [A-Z]+ ",
}


class _Manifest(msgspec.Struct):
    checksums: dict[str, int]


def upgrade_manifest(directory: str, manifest_name: str) -> Digests:
    """Return the digests of the unedited reports in `directory`, and of the old manifest `manifest_name` itself."""
    try:
        manifest_data = read_bytes(os.path.join(directory, manifest_name))
        checksums = msgspec.json.decode(manifest_data, type=_Manifest).checksums
    except GraderError, msgspec.DecodeError:
        return {}
    signatures = {
        name: signature
        for name in os.listdir(directory)
        for pattern, signature in _SIGNATURES_BY_NAME_PATTERN.items()
        if re.fullmatch(pattern, name)
    }
    digests = {manifest_name: compute_digest(manifest_data)}
    for name in checksums | signatures:
        with suppress(GraderError):
            data = read_bytes(os.path.join(directory, name))
            if re.match(signatures[name], data) if name in signatures else zlib.crc32(data) == checksums[name]:
                digests[name] = compute_digest(data)
    return digests
