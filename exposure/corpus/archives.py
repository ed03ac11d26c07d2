"""Unpacks and packs files that are compressed as a whole with gzip, Zstandard, bzip2 or xz."""

import bz2
import gzip
import io
import lzma
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import IO, Any, NamedTuple

import pyarrow as pa

from exposure.errors import first_line

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

EXTENSIONS = (".gz", ".zst", ".zstd", ".bz2", ".xz")
_BUFFER = 1 << 20
# `zstd --long=31` needs a larger window than a reader allows by default, and Arrow's reader cannot be given one.
_ANY_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}


class _Codec(NamedTuple):
    reader: Callable[[IO[bytes]], Any]
    writer: Callable[[IO[bytes]], Any]


# Each codec, by the first bytes of its files. `pzstd` starts a file with a frame that readers skip.
_CODECS = {
    rb"\x1f\x8b": _Codec(
        lambda file: pa.CompressedInputStream(file, "gzip"),
        # With no name and no time in its header, the same rows always give the same bytes.
        lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    ),
    rb"\x28\xb5|[\x50-\x5f]\x2a\x4d\x18": _Codec(
        lambda file: zstd.ZstdFile(file, options=_ANY_WINDOW), lambda file: zstd.ZstdFile(file, "w")
    ),
    rb"BZh": _Codec(lambda file: pa.CompressedInputStream(file, "bz2"), lambda file: bz2.BZ2File(file, "w")),
    rb"\xfd7zXZ": _Codec(lzma.LZMAFile, partial(lzma.LZMAFile, mode="w")),
}


def is_archive(file: IO[bytes]) -> bool:
    return _codec_of(file) is not None


def unpacked(file: IO[bytes]) -> io.BufferedReader:
    """Returns the content of a file from its start, whether it is compressed or not."""
    codec = _codec_of(file)
    return io.BufferedReader(codec.reader(file) if codec else pa.PythonFile(file, "r"), _BUFFER)


def packed_like(file: IO[bytes], sink: IO[bytes]) -> AbstractContextManager[IO[bytes]]:
    """Returns a stream that writes to `sink`, compressed as `file` is. Closing it leaves `sink` open."""
    codec = _codec_of(file)
    return codec.writer(sink) if codec else nullcontext(sink)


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


def _codec_of(file: IO[bytes]) -> _Codec | None:
    """Goes by the content, because a browser may unpack a download and leave its name."""
    file.seek(0)
    start = file.read(8)
    file.seek(0)
    return next((codec for magic, codec in _CODECS.items() if re.match(magic, start)), None)
