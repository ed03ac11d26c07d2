"""Documents in JSON: one on each line, as Dolma, RedPajama and C4 come, or in an array. A file may be compressed."""

import codecs
import io
import json
import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import IO, Any, NamedTuple

import pyarrow as pa

from exposure.arrays import Ints
from exposure.corpus import archives
from exposure.corpus.edits import COPY, REMOVED, Arrivals, Change, Edits, change_of
from exposure.corpus.expressions import SITE, WHERE, Columns, columns_of, columns_wanted
from exposure.corpus.files import SMALL_BLOCK_BYTES, open_file
from exposure.corpus.formats.base import BadRow, Damaged, FileInfo, Layout, NoDocuments, RewritableFormat
from exposure.corpus.shards import Documents, Shard, Split
from exposure.errors import ExposureError, first_line
from exposure.items.json_values import json_values
from exposure.settings import CorpusSettings

# JSON's escapes can make a document three times as long as it is in UTF-8.
MOST_ROW_BYTES = 400_000_000
# The size of an archive's text is estimated, since finding it out would mean unpacking the file.
_TYPICAL_COMPRESSION = 3
# How far into a JSON file we look for the text field before we take corpus.text_column to be wrong.
_PROBE_BYTES = 1 << 24
# The keys under which one JSON object may hold a whole table of documents.
_WRAPPERS = ("data", "rows", "records", "documents", "train", "0")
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


class Json(RewritableFormat):
    name = "JSON"
    extensions = tuple(
        kind + packing for kind in (".json", ".jsonl", ".ndjson") for packing in ("", *archives.EXTENSIONS)
    )
    description_extensions = (".json",)

    def inspect(self, file: IO[bytes], info: FileInfo, corpus: CorpusSettings) -> Layout:
        path, text_column = info.path, corpus.text_column
        is_compressed = archives.is_archive(file)
        is_cut_short = not is_compressed and _is_cut_short(info.start, info.end)
        try:
            has_rows = _check_text_field(file, path, text_column)
        except ValueError as error:
            if is_cut_short and _has_text_field(info.start, text_column):
                raise Damaged(f"{path} is cut short in its last line") from None
            kind = ExposureError if _has_text_field(info.start, text_column) else NoDocuments
            raise kind(f"{path}, {error}") from None
        except Exception as error:
            if not archives.is_damage(error):
                raise
            raise Damaged(f"{path} cannot be unpacked: {first_line(error)}") from error
        if not has_rows:
            return Layout()
        if is_cut_short:
            raise Damaged(f"{path} is cut short in its last line")
        columns, has_urls = _columns(info.uri, corpus) if corpus.where or corpus.group_by else ([], False)
        size = info.size * (_TYPICAL_COMPRESSION if is_compressed else 1)
        return Layout(group_bytes=(size,), columns=columns, has_urls=has_urls, is_archive=is_compressed)

    def batches(self, file: IO[bytes], split: Split, columns: Sequence[str]) -> Iterator[list[Any]]:
        batch: list[Any] = []
        total = 0
        for row, size in rows_of(archives.unpacked(file)):
            if batch and (len(batch) == self.batch_rows or total + size > self.batch_bytes):
                yield batch
                batch, total = [], 0
            batch.append(row)
            total += size
        if batch:
            yield batch

    def decode(self, batch: Any, shard: Shard, first_row: int, in_sql: Sequence[str]) -> tuple[Documents, Columns]:
        found, columns = [], {name: list[Any]() for name in in_sql}
        for row, content in enumerate(batch, first_row):
            try:
                fields = fields_of(content)
                found.append(document_of(fields, shard.text_column))
            except ValueError as error:
                raise BadRow(row, error) from None
            for name, values in columns.items():
                values.append(fields.get(name))
        texts, ids, urls = zip(*found, strict=True)
        own_ids, own_urls = (pa.array(each, pa.string()) if any(each) else None for each in (ids, urls))
        return Documents(shard.name, first_row, pa.array(texts, pa.large_string()), own_ids, own_urls), columns

    def whole_rows(self, file: IO[bytes], shard: Shard, rows: Ints) -> Iterator[bytes]:
        wanted = set(rows.tolist())
        for number, (row, _) in enumerate(islice(rows_of(archives.unpacked(file)), max(wanted, default=-1) + 1)):
            if number in wanted:
                yield _line(row)

    def write_edited(self, file: IO[bytes], shard: Shard, edits: Edits, sink: IO[bytes]) -> list[Change]:
        """Lines keep their bytes. The rows of an array or of an indented file are written anew, one on each line."""
        changes: list[Change] = []
        with archives.packed_like(file, sink) as output:
            stream = archives.unpacked(file)
            is_array = _is_array(stream.peek())
            output.write(b"[\n" if is_array else b"")
            for number, line in enumerate(_edited_lines(rows_of(stream), shard, edits, changes)):
                output.write(b"," + line if is_array and number else line)
            output.write(b"]\n" if is_array else b"")
        return changes


def rows_of(stream: io.BufferedReader) -> Iterator[SizedRow]:
    """Yields each line that is not blank, or each value if the file is an array or is indented."""
    start = stream.peek()
    if start.startswith(_UTF16) or _ARRAY.match(start) or _INDENTED.match(start):
        text = io.TextIOWrapper(stream, "utf-16" if start.startswith(_UTF16) else "utf-8-sig", "replace", newline="")
        values = json_values(text, json.JSONDecoder(strict=False), MOST_ROW_BYTES)
        return ((value.content, value.characters) for value in values)
    lines = iter(partial(stream.readline, MOST_ROW_BYTES), b"")
    return ((line, len(line)) for line in lines if not line.isspace())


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


def _is_array(start: bytes) -> bool:
    """Tells from the first bytes of an unpacked file whether its rows are in one array."""
    return start.decode("utf-16" if start.startswith(_UTF16) else "utf-8-sig", "ignore").lstrip().startswith("[")


def _is_cut_short(start: bytes, end: bytes) -> bool:
    """Tells from the first and last bytes of an uncompressed file whether its last row is incomplete."""
    return not start.startswith(_UTF16) and not end.rstrip().endswith(b"]" if _ARRAY.match(start) else b"}")


def _check_text_field(file: IO[bytes], path: str, text_column: str) -> bool:
    """Reads up to the first row that has the text field, and tells whether the file has any rows."""
    seen: dict[str, None] = {}
    probed = 0
    for number, (row, size) in enumerate(rows_of(archives.unpacked(file))):
        try:
            fields = fields_of(row)
            if not isinstance(fields.get(text_column), str) and _wraps_documents(fields, text_column):
                raise ExposureError(
                    f"{path} holds all its documents in one JSON object, which cannot be read in parts; "
                    "save it as JSON Lines (in pandas: orient='records', lines=True)"
                )
            document_of(fields, text_column)
        except ValueError as error:
            raise ValueError(f"row {number}: {error}") from None
        if text_column in fields:
            return True
        seen |= dict.fromkeys(fields)
        if (probed := probed + size) > _PROBE_BYTES and number:
            break
    else:
        if not probed:
            return False
    # A file with many megabytes of rows is data, and must not be left out as a description of the data.
    raise (ExposureError if probed > _PROBE_BYTES and number else NoDocuments)(
        f"{path} has no text field {text_column!r} among {', '.join(seen)[:200]}; name it with corpus.text_column"
    )


def _wraps_documents(fields: dict[str, Any], text_column: str) -> bool:
    """Recognises the forms of pandas' `to_json` other than records, and objects such as {"data": [...]}."""
    column, names = fields.get(text_column), fields.get("columns")
    if isinstance(column, list) or (isinstance(column, dict) and next(iter(column), "").isdigit()):
        return True
    inner = (each[0] if isinstance(each, list) and each else each for each in map(fields.get, _WRAPPERS))
    has_rows = any(isinstance(row, dict) and isinstance(row.get(text_column), str) for row in inner)
    return has_rows or ("data" in fields and isinstance(names, list) and text_column in names)


def _has_text_field(start: bytes, text_column: str) -> bool:
    """Tells whether a file that cannot be parsed was nevertheless meant to hold documents."""
    return bool(re.search(rb'"%b"\s*:\s*"' % re.escape(text_column.encode()), start))


def _columns(uri: str, corpus: CorpusSettings) -> tuple[list[str], bool]:
    """The file's fields, and whether it has URLs. A writer may leave null fields out, so one row may not show all."""
    needed = {name for entry in corpus.group_by for name in columns_wanted(entry)}
    needed.update(columns_of(WHERE, corpus.where) if corpus.where else ())
    seen: dict[str, None] = {}
    has_urls, probed = False, 0
    with open_file(uri, block_size=SMALL_BLOCK_BYTES) as file:
        for row, size in rows_of(archives.unpacked(file)):
            seen |= dict.fromkeys(fields := fields_of(row))
            has_urls = has_urls or document_of(fields, corpus.text_column).url is not None
            if needed - seen.keys() <= ({SITE} if has_urls else set()) or (probed := probed + size) > _PROBE_BYTES:
                break
    return list(seen), has_urls


def _edited_lines(rows: Iterator[SizedRow], shard: Shard, edits: Edits, changes: list[Change]) -> Iterator[bytes]:
    def doc_id(row: Any) -> str | None:
        return document_of(fields_of(row), shard.text_column).id

    copies = iter(edits.copies)
    first = list(islice(copies, 1))
    arrivals = Arrivals(chain(first, copies), _count_rows(shard) if first else 0)
    removed, written = set(edits.removed.tolist()), 0
    for number, (row, size) in enumerate(chain(rows, [(None, None)])):
        for _, copy in arrivals.up_to(number):
            changes.append(change_of(COPY, doc_id(copy.content), copy.shard, copy.row, written))
            written += 1
            yield copy.content
        if number in removed:
            changes.append(change_of(REMOVED, doc_id(row), shard.name, number))
        elif size is not None:
            written += 1
            yield _line(row)


def _count_rows(shard: Shard) -> int:
    with open_file(shard.uri) as file:
        return sum(1 for _ in rows_of(archives.unpacked(file)))


def _line(row: Any) -> bytes:
    if not isinstance(row, bytes):
        # Half of a surrogate pair has no UTF-8, and becomes the escape that it was.
        row = json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace")
    row = row.removeprefix(codecs.BOM_UTF8)
    return row if row.endswith(b"\n") else row + b"\n"
