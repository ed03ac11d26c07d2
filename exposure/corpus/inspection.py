"""Checking one file of a corpus, before any long work starts."""

from dataclasses import dataclass
from math import ceil
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from exposure.corpus import json_lines
from exposure.errors import ExposureError, first_line
from exposure.identity import fingerprint
from exposure.settings import CorpusSettings

_FOOTER_BYTES = 1 << 16
_TYPICAL_COMPRESSION = 3
# Tasks share a file of JSON Lines by taking turns at its rows. Each has to unpack all of it, so they are few.
_BYTES_PER_PART, _MOST_PARTS = 16_000_000, 8


@dataclass(frozen=True)
class Shard:
    name: str
    """The file's path below the corpus, without its extension."""
    uri: str
    fingerprint: str
    text_column: str
    extra_columns: tuple[str, ...] = ()
    group_rows: tuple[int, ...] = ()
    """Empty for JSON Lines."""
    group_bytes: tuple[int, ...] = ()
    """The size of the text in each row group, once decompressed. For JSON Lines, a guess for each part."""
    skipped_bytes: int | None = None
    """Set for a damaged file. It keeps its place among the shards, and has no documents."""


class _Damaged(ExposureError):
    pass


def inspect(filesystem: Any, name: str, path: str, corpus: CorpusSettings) -> Shard:
    uri, size = filesystem.unstrip_protocol(path), 0
    try:
        size = filesystem.size(path)
        with filesystem.open(path, "rb") as file:
            start = file.read(32)
            file.seek(max(size - _FOOTER_BYTES, 0))
            footer = file.read()
            if start.startswith(b"version https://git-lfs"):
                raise _Damaged(f"{path} is a Git LFS pointer, not the data; run `git lfs pull`")
            if start.startswith(b"PAR1") or path.lower().endswith((".parquet", ".pq")):
                layout = _parquet(file, path, corpus.text_column)
            else:
                layout = _json_lines(file, path, corpus.text_column, size, footer)
    except _Damaged as error:
        if not corpus.skip_damaged:
            raise ExposureError(f"{error}; corpus.skip_damaged=true leaves such files out") from None
        return Shard(name, uri, fingerprint("damaged", size), corpus.text_column, skipped_bytes=size)
    except OSError as error:
        raise ExposureError(f"{path} cannot be read: {first_line(error)}") from error
    # From content, not from the time of change, so that a moved or copied corpus is not read again.
    identity = fingerprint(size, xxhash.xxh3_64_hexdigest(footer), corpus.text_column)
    return Shard(name, uri, identity, corpus.text_column, **layout)


def _parquet(file: IO[bytes], path: str, text_column: str) -> dict[str, Any]:
    try:
        parquet = pq.ParquetFile(file)
        metadata, schema = parquet.metadata, parquet.schema_arrow
    except pa.ArrowException as error:
        raise _Damaged(f"{path} is not a readable parquet file: {first_line(error).rstrip('.')}") from error
    if text_column not in schema.names:
        raise ExposureError(
            f"{path} has no text column {text_column!r}; its columns are {', '.join(schema.names)}. "
            "Name the right one with corpus.text_column"
        )
    leaves = {metadata.schema.column(index).path: index for index in range(metadata.num_columns)}
    if text_column not in leaves or metadata.schema.column(leaves[text_column]).physical_type != "BYTE_ARRAY":
        raise ExposureError(f"column {text_column!r} of {path} holds {schema.field(text_column).type}, not text")
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    return {
        "extra_columns": tuple(column for column in ("id", "url") if column in leaves and column != text_column),
        "group_rows": tuple(group.num_rows for group in groups),
        "group_bytes": tuple(group.column(leaves[text_column]).total_uncompressed_size for group in groups),
    }


def _json_lines(file: IO[bytes], path: str, text_column: str, size: int, footer: bytes) -> dict[str, Any]:
    """That a compressed file is cut short shows only at its end, when it is read."""
    is_compressed = json_lines.codec_of(file) is not None
    try:
        first = next(json_lines.lines_of(file), None)
    except OSError as error:
        raise _Damaged(f"{path} cannot be unpacked: {first_line(error)}") from error
    if first is None:
        return {}
    try:
        json_lines.document_of(first, text_column)
    except ValueError as error:
        raise ExposureError(f"{path}, row 0: {error}") from None
    if not is_compressed and not footer.rstrip().endswith(b"}"):
        raise _Damaged(f"{path} is cut short in its last line")
    text = size * (_TYPICAL_COMPRESSION if is_compressed else 1)
    parts = min(ceil(text / _BYTES_PER_PART), _MOST_PARTS)
    return {"group_bytes": (text // parts,) * parts}
