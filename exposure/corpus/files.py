"""Files on any file system of fsspec: opening them patiently, their URIs, and telling whether they have changed."""

import hashlib
import os
import re
import time
from collections.abc import Callable, Mapping
from typing import IO, Any, TypeVar

import fsspec
from fsspec.implementations.local import LocalFileSystem
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from exposure.errors import ExposureError, first_line

_ATTEMPTS = 7
_LONGEST_WAIT = 900
_TEMPORARY_STATUSES = (429, 500, 502, 503, 504)

Result = TypeVar("Result")

# A name such as `simplecache::` may come first. It changes how a file is read, and not which one.
_ORIGIN = re.compile(r"(?:\w+::)*(?P<origin>(?P<scheme>[\w+.-]+)://[^/]*)")

# The names under which file systems give a file's version, with the surest first.
_VERSIONS = ("ETag", "etag", "blob_id", "xet_hash", "mtime", "modificationTime", "last_modified", "LastModified")
_SECOND, _BLOCK_BYTES = 1_000_000_000, 1 << 24


def patiently(call: Callable[[], Result]) -> Result:
    return Retrying(
        retry=retry_if_exception(_is_temporary), wait=_seconds_to_wait, stop=stop_after_attempt(_ATTEMPTS), reraise=True
    )(call)


def _is_temporary(error: BaseException) -> bool:
    return getattr(getattr(error, "response", None), "status_code", None) in _TEMPORARY_STATUSES


def _seconds_to_wait(state: RetryCallState) -> float:
    """Waits as long as a rate limit asks. Otherwise the wait doubles with each attempt."""
    error: Any = state.outcome and state.outcome.exception()
    headers = f"t={error.response.headers.get('retry-after')};{error.response.headers.get('ratelimit')}"
    asked = re.search(r"\bt=(\d+)", headers) if error.response.status_code == 429 else None
    return min(int(asked[1]) + 1 if asked else 2 ** (state.attempt_number - 1), _LONGEST_WAIT)


def open_file(uri: str, **options: Any) -> IO[bytes]:
    filesystem, path = fsspec.core.url_to_fs(uri)
    return patiently(lambda: filesystem.open(path, "rb", **options))


def uri_of(path: str, location: str) -> str:
    """The URI of `path`, which lies on the same file system as `location`.

    fsspec's `unstrip_protocol` restores only the scheme, and would lose the rest of `hdfs://user@host:8020`.
    """
    if start := _ORIGIN.match(location):
        origin, filesystem_class = f"{start['origin']}/", fsspec.get_filesystem_class(start["scheme"])
        if filesystem_class._get_kwargs_from_urls(origin):
            # Some file systems repeat a part of the host in their paths, as Azure does with its container.
            return origin + path.removeprefix(filesystem_class._strip_protocol(origin)).lstrip("/")
    return fsspec.core.url_to_fs(location)[0].unstrip_protocol(path)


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
