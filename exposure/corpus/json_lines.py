"""JSON Lines, plain or compressed, as Dolma, RedPajama and C4 come."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa

from exposure.errors import first_line

_CODECS = {b"\x1f\x8b": "gzip", b"\x28\xb5": "zstd"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_BUFFER = 1 << 20


def codec_of(file: IO[bytes]) -> str | None:
    """By content, since a browser may unpack a file and leave its name."""
    file.seek(0)
    codec = _CODECS.get(file.read(2))
    file.seek(0)
    return codec


def lines_of(file: IO[bytes]) -> Iterator[bytes]:
    """Those that are not blank. Each is a row."""
    stream = pa.CompressedInputStream(file, codec) if (codec := codec_of(file)) else pa.PythonFile(file, "r")
    return (line for line in io.BufferedReader(stream, _BUFFER) if not line.isspace())


def damage_in(file: IO[bytes]) -> str | None:
    """What keeps a compressed file from being unpacked to its end."""
    stream = pa.CompressedInputStream(file, codec_of(file))
    try:
        while stream.read(_BUFFER):
            pass
    except OSError as error:
        if not is_from_the_codec(error):
            raise
        return first_line(error)
    return None


def is_from_the_codec(error: OSError) -> bool:
    """Arrow raises the same type for a lost connection, which must never pass for a damaged file."""
    return bool(re.match("Truncated compressed|zlib|ZSTD", str(error)))


def document_of(line: bytes, text_field: str) -> tuple[str, str | None, str | None]:
    """Text, id and URL. Raises ValueError, with the cause."""
    try:
        row = json.loads(line.decode("utf-8-sig", errors="replace"), strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"bad JSON: {error.msg}") from None
    if not isinstance(row, dict):
        raise ValueError("expected one JSON object on each line")
    if text_field not in row:
        raise ValueError(f"no text field {text_field!r} among {', '.join(row)[:200]}; name it with corpus.text_column")
    if not isinstance(text := row[text_field], str | None):
        raise ValueError(f"the field {text_field!r} holds no text")
    url = row.get("url") or next(
        (each.get("url") for each in map(row.get, ("metadata", "meta")) if isinstance(each, dict)), None
    )
    return _as_text(text) or "", _as_text(row.get("id")), _as_text(url)


def _as_text(value: Any) -> str | None:
    """Half of a surrogate pair becomes one U+FFFD, so that offsets stay those of the original."""
    if value is None:
        return None
    text = str(value)
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
