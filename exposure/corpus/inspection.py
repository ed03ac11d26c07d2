"""Checking one file of a corpus, before any long work starts."""

import os
from dataclasses import dataclass, replace
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from exposure.corpus import json_lines
from exposure.corpus.patience import open_file, patiently
from exposure.errors import ExposureError, first_line
from exposure.identity import fingerprint
from exposure.settings import CorpusSettings

_FOOTER_BYTES = 1 << 16
_TYPICAL_COMPRESSION = 3
_HOW_TO_SKIP = "corpus.skip_damaged=true leaves such files out"
MOST_DOCUMENT_BYTES = 100_000_000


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
    """The size of the text in each row group, once decompressed. For JSON Lines, one guess for the file."""
    is_archive: bool = False
    """Compressed as a whole, so that only unpacking it shows whether it is complete."""
    skipped_bytes: int | None = None
    """Set for a damaged file. It keeps its place among the shards, and has no documents."""

    @property
    def path(self) -> str:
        return self.uri.removeprefix("file://")


class _Damaged(ExposureError):
    pass


def inspect(filesystem: Any, name: str, path: str, corpus: CorpusSettings) -> Shard:
    uri, size = filesystem.unstrip_protocol(path), 0
    try:
        info = patiently(lambda: filesystem.info(path))
        size = info["size"]
        # The usual read-ahead would fetch megabytes of each of thousands of remote files.
        with open_file(uri, block_size=_FOOTER_BYTES) as file:
            start = file.read(32)
            file.seek(max(size - _FOOTER_BYTES, 0))
            footer = file.read(_FOOTER_BYTES)
            if start.startswith(b"version https://git-lfs"):
                raise _Damaged(f"{path} is a Git LFS pointer, not the data; run `git lfs pull`")
            if start.startswith(b"PAR1") or path.lower().endswith((".parquet", ".pq")):
                layout = _parquet(file, path, corpus.text_column)
            else:
                layout = _json_lines(file, path, corpus.text_column, size, footer)
    except _Damaged as error:
        if not corpus.skip_damaged:
            raise ExposureError(f"{error}; {_HOW_TO_SKIP}") from None
        return Shard(name, uri, fingerprint("damaged", size), corpus.text_column, skipped_bytes=size)
    except ExposureError:
        raise
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"{path} cannot be read: {first_line(error)}") from error
    # From content where that will do, so that a moved or copied corpus is not read again. The end of
    # plain JSON Lines shows nothing of an edit further up.
    is_plain = size > _FOOTER_BYTES and not layout.get("group_rows") and not layout.get("is_archive")
    stamp = next((str(info[name]) for name in ("ETag", "etag", "blob_id", "mtime") if is_plain and name in info), "")
    identity = fingerprint(size, xxhash.xxh3_64_hexdigest(footer), corpus.text_column, stamp)
    return Shard(name, uri, identity, corpus.text_column, **layout)


def unpacked_once(shard: Shard, corpus: CorpusSettings) -> Shard:
    """Reads an archive to its end, which takes a small share of the time that scanning it does."""
    with open_file(shard.uri) as file:
        size = file.seek(0, os.SEEK_END)
        if not (problem := json_lines.damage_in(file)):
            return shard
    if not corpus.skip_damaged:
        raise ExposureError(f"{shard.path} cannot be unpacked: {problem}; {_HOW_TO_SKIP}")
    return replace(shard, group_bytes=(), skipped_bytes=size)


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
    sizes = tuple(group.column(leaves[text_column]).total_uncompressed_size for group in groups)
    if any(size > MOST_DOCUMENT_BYTES * max(group.num_rows, 1) for size, group in zip(sizes, groups, strict=True)):
        raise ExposureError(f"{path} has documents over the limit of {MOST_DOCUMENT_BYTES / 1e6:,.0f} MB; split them")
    return {
        "extra_columns": tuple(column for column in ("id", "url") if column in leaves and column != text_column),
        "group_rows": tuple(group.num_rows for group in groups),
        "group_bytes": sizes,
    }


def _json_lines(file: IO[bytes], path: str, text_column: str, size: int, footer: bytes) -> dict[str, Any]:
    is_compressed = json_lines.codec_of(file) is not None
    try:
        first = next(json_lines.lines_of(file), None)
    except OSError as error:
        if not json_lines.is_from_the_codec(error):
            raise
        raise _Damaged(f"{path} cannot be unpacked: {first_line(error)}") from error
    if first is None:
        return {}
    try:
        json_lines.document_of(first, text_column)
    except ValueError as error:
        raise ExposureError(f"{path}, row 0: {error}") from None
    if not is_compressed and not footer.rstrip().endswith(b"}"):
        raise _Damaged(f"{path} is cut short in its last line")
    return {"group_bytes": (size * (_TYPICAL_COMPRESSION if is_compressed else 1),), "is_archive": is_compressed}
