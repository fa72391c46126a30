"""The version number and source digest of the package."""

import os
from functools import cache

VERSION = "0.4.0"

_SOURCE_EXTENSIONS = (".py", ".pxd", ".yaml", ".cjs", ".cs", ".go", ".h", ".hpp", ".java", ".kt", ".rb", ".rs")


@cache
def compute_code_digest() -> str:
    """Return a digest of the package's source files, which distinguishes installations with the same version."""
    from hashlib import blake2b

    digest = blake2b(digest_size=16)
    for directory, subdirectories, file_names in os.walk(os.path.dirname(__file__)):
        subdirectories[:] = sorted(name for name in subdirectories if name != "__pycache__")
        for name in sorted(file_names):
            if name.endswith(_SOURCE_EXTENSIONS):
                with open(os.path.join(directory, name), "rb") as file:
                    digest.update(file.read())
    return digest.hexdigest()
