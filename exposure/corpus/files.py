"""Files on any file system of fsspec: opening them patiently, their URIs, and telling whether they have changed."""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any, TypeVar

import fsspec
from fsspec.implementations.local import LocalFileSystem
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from exposure.caches import avoid_an_unwritable_home
from exposure.errors import ExposureError, first_line

SMALL_BLOCK_BYTES = 1 << 16
"""A `block_size` for a short look into a file. The usual read-ahead would fetch megabytes of each remote one."""
_ATTEMPTS = 7
_LONGEST_WAIT = 900
_TEMPORARY_STATUSES = (429, 500, 502, 503, 504)

Result = TypeVar("Result")

# A name such as `simplecache::` may come first. It changes how a file is read, and not which one.
_ORIGIN = re.compile(r"(?:\w+::)*(?P<scheme>[\w+.-]+)://(?P<host>[^/]*)")

# The names under which file systems give a file's version, with the surest first.
_VERSIONS = ("ETag", "etag", "blob_id", "xet_hash", "mtime", "modificationTime", "last_modified", "LastModified")
_SECOND, _BLOCK_BYTES = 1_000_000_000, 1 << 24


def patiently(call: Callable[[], Result]) -> Result:
    """Waits out a hub's rate limit. Its client does that while it reads a file, but not while it looks one up."""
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


@contextmanager
def failures_named(what_failed: str) -> Iterator[None]:
    """Turns any error into one line that starts with `what_failed`, since each file system has errors of its own."""
    try:
        yield
    except ExposureError:
        raise
    except Exception as error:
        raise ExposureError(f"{what_failed}: {first_line(error)}") from error


def filesystem_of(uri: str) -> tuple[Any, str]:
    """Returns the file system of a URI or a local path, and the path on it."""
    if "hf://" in uri:
        avoid_an_unwritable_home()  # fsspec is about to import the hub's client
    return fsspec.core.url_to_fs(uri)


def open_file(uri: str, **options: Any) -> IO[bytes]:
    filesystem, path = filesystem_of(uri)
    return patiently(lambda: filesystem.open(path, "rb", **options))


def uri_of(path: str, location: str) -> str:
    """The URI of `path`, which lies on the same file system as `location`.

    fsspec's `unstrip_protocol` restores only the scheme, and would lose the rest of `hdfs://user@host:8020`.
    """
    if (start := _ORIGIN.match(location)) and start["scheme"] not in LocalFileSystem.protocol:
        origin = f"{start['scheme']}://{start['host']}/"
        # Paths on S3 start with the bucket, those on HDFS with none of the host, and those on Azure with a part of it.
        if start["host"] not in (in_paths := fsspec.core.strip_protocol(origin)):
            return origin + path.removeprefix(in_paths).lstrip("/")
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
    """The digest that the Hugging Face Hub states for a large file. It is a SHA-256, as that of `digest_of` is."""
    return info["lfs"].sha256 if info.get("lfs") else None


def digest_of(uri: str) -> str:
    """The SHA-256 of the whole file."""
    digest = hashlib.sha256()
    with failures_named(f"{uri.removeprefix('file://')} cannot be read"), open_file(uri) as file:
        while block := file.read(_BLOCK_BYTES):
            digest.update(block)
    return digest.hexdigest()
