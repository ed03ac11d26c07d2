"""Documents in JSON: one on each line, as Dolma, RedPajama and C4 come, or in an array."""

import codecs
import io
import json
import math
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from exposure.items.json_values import json_values

# JSON's escapes can make a document three times as long as it is in UTF-8.
MOST_ROW_BYTES = 400_000_000

_SURROGATE = re.compile("[\ud800-\udfff]")
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[")
_INDENTED = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{[ \t\r]*\n")

SizedRow = tuple[Any, int]
"""A row and its size in the file. A line stays as bytes, so that a task parses only the lines that are its own."""


class Document(NamedTuple):
    text: str
    id: str | None
    url: str | None


def rows_of(stream: io.BufferedReader) -> Iterator[SizedRow]:
    """Yields each line that is not blank, or each value if the file is an array or is indented."""
    start = stream.peek()
    if start.startswith(_UTF16) or _ARRAY.match(start) or _INDENTED.match(start):
        text = io.TextIOWrapper(stream, "utf-16" if start.startswith(_UTF16) else "utf-8-sig", "replace", newline="")
        values = json_values(text, json.JSONDecoder(strict=False), MOST_ROW_BYTES)
        return ((value.content, value.characters) for value in values)
    lines = iter(partial(stream.readline, MOST_ROW_BYTES), b"")
    return ((line, len(line)) for line in lines if not line.isspace())


def is_array(start: bytes) -> bool:
    """Tells from the first bytes of an unpacked file whether its rows are in one array."""
    return start.decode("utf-16" if start.startswith(_UTF16) else "utf-8-sig", "ignore").lstrip().startswith("[")


def is_cut_short(start: bytes, end: bytes) -> bool:
    """Tells from the first and last bytes of an uncompressed file whether its last row is incomplete."""
    return not start.startswith(_UTF16) and not end.rstrip().endswith(b"]" if _ARRAY.match(start) else b"}")


def fields_of(row: Any) -> dict[str, Any]:
    """Parses a row from `rows_of`. Raises ValueError, with the cause, if it is no JSON object."""
    if isinstance(row, bytes):
        if len(row) == MOST_ROW_BYTES:
            raise ValueError(f"the line is over the limit of {MOST_ROW_BYTES / 1e6:,.0f} MB; split it")
        try:
            row = json.loads(row.decode("utf-8-sig", errors="replace"), strict=False)
        except json.JSONDecodeError as error:
            raise ValueError(f"bad JSON: {error.msg}") from None
    if not isinstance(row, dict):
        raise ValueError("expected one JSON object for each document")
    return row


def document_of(fields: dict[str, Any], text_field: str) -> Document:
    """A row with no text is an empty document: Spark leaves a null field out, and pandas may write it as NaN."""
    text = fields.get(text_field)
    if not isinstance(text, str):
        if text is not None and not (isinstance(text, float) and math.isnan(text)):
            raise ValueError(f"the field {text_field!r} holds no text")
        text = None
    url = fields.get("url") or next(
        (each.get("url") for each in map(fields.get, ("metadata", "meta")) if isinstance(each, dict)), None
    )
    return Document(_as_text(text) or "", _as_text(fields.get("id")) or None, _as_text(url) or None)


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
