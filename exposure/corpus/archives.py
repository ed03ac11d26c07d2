"""Unpacks files that are compressed as a whole with gzip, Zstandard, bzip2 or xz."""

import io
import lzma
import re
import sys
from collections.abc import Callable
from typing import IO, Any

import pyarrow as pa

from exposure.errors import first_line

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_BUFFER = 1 << 20
# `zstd --long=31` needs a larger window than a reader allows by default, and Arrow's reader cannot be given one.
_ANY_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
# Each reader, by the first bytes of its files. `pzstd` starts a file with a frame that readers skip.
_READERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": lambda file: pa.CompressedInputStream(file, "gzip"),
    rb"\x28\xb5|[\x50-\x5f]\x2a\x4d\x18": lambda file: zstd.ZstdFile(file, options=_ANY_WINDOW),
    rb"BZh": lambda file: pa.CompressedInputStream(file, "bz2"),
    rb"\xfd7zXZ": lzma.LZMAFile,
}


def is_archive(file: IO[bytes]) -> bool:
    return _reader_of(file) is not None


def unpacked(file: IO[bytes]) -> io.BufferedReader:
    """Returns the content of a file from its start, whether it is compressed or not."""
    reader = _reader_of(file)
    return io.BufferedReader(reader(file) if reader else pa.PythonFile(file, "r"), _BUFFER)


def damage_in(file: IO[bytes]) -> str | None:
    """Unpacks a whole archive, and returns the reason if that fails."""
    stream = unpacked(file)
    try:
        while stream.read(_BUFFER):
            pass
    except Exception as error:
        if not is_damage(error):
            raise
        return first_line(error)
    # Python's xz reader stops with no error at a later part whose start is damaged.
    return "there is unreadable data after its first part" if file.read(_BUFFER).strip(b"\0") else None


def is_damage(error: Exception) -> bool:
    """Tells a damaged archive from a lost connection, for which Arrow raises the same type of error."""
    if isinstance(error, OSError):
        return bool(re.match("Truncated compressed|zlib|bz2", str(error)))
    return isinstance(error, EOFError | lzma.LZMAError | zstd.ZstdError)


def _reader_of(file: IO[bytes]) -> Callable[[IO[bytes]], Any] | None:
    """Goes by the content, because a browser may unpack a download and leave its name."""
    file.seek(0)
    start = file.read(8)
    file.seek(0)
    return next((reader for magic, reader in _READERS.items() if re.match(magic, start)), None)
