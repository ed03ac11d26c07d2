"""What tells whether a file is still the same: a signature that costs no reading, and a digest of all its bytes."""

import hashlib
import os
import time
from collections.abc import Mapping
from typing import Any

from fsspec.implementations.local import LocalFileSystem

from exposure.corpus.patience import open_file
from exposure.errors import ExposureError, first_line

# The names under which file systems give a file's version, with the surest first.
_VERSIONS = ("ETag", "etag", "blob_id", "xet_hash", "mtime", "modificationTime", "last_modified", "LastModified")
_SECOND, _BLOCK_BYTES = 1_000_000_000, 1 << 24


def version_of(filesystem: Any, path: str, info: Mapping[str, Any]) -> list[object] | None:
    """Something that any write to the file changes, or None if the file system has nothing of the kind."""
    if not isinstance(filesystem, LocalFileSystem):
        return next(
            ([filesystem.unstrip_protocol(path), str(info[name])] for name in _VERSIONS if info.get(name)), None
        )
    # A program can set the time of modification back, but not the time at which the inode last changed.
    status = os.stat(path)
    # A second write within one tick of the file system's clock would leave even that time as it is.
    tick = _SECOND // 50 if status.st_ctime_ns % _SECOND else 2 * _SECOND
    if abs(time.time_ns() - status.st_ctime_ns) < tick:
        return None
    return [status.st_ino, status.st_mtime_ns, status.st_ctime_ns]


def stated_digest(info: Mapping[str, Any]) -> str | None:
    """The Hugging Face Hub knows the SHA-256 of each large file. That is why our digest is the same one."""
    return info["lfs"].sha256 if info.get("lfs") else None


def digest_of(uri: str) -> str:
    digest = hashlib.sha256()
    try:
        with open_file(uri) as file:
            while block := file.read(_BLOCK_BYTES):
                digest.update(block)
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"{uri.removeprefix('file://')} cannot be read: {first_line(error)}") from error
    return digest.hexdigest()
