"""Cutting shards into tasks, and streaming a task's documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import fsspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import xxhash

from exposure.corpus import json_lines
from exposure.corpus.inspection import Shard
from exposure.errors import ExposureError, first_line

_ROWS_PER_BATCH = 256


@dataclass(frozen=True)
class Split:
    """Consecutive row groups of one shard, or parts of a file of JSON Lines."""

    shard: str
    uri: str
    columns: tuple[str, ...]
    """The text column comes first."""
    groups: range
    first_row: int
    size: int
    parts: int = 0
    """How many the whole file has, if it is JSON Lines."""


@dataclass(frozen=True)
class Documents:
    shard: str
    first_row: int
    texts: pa.LargeStringArray
    """A null text is an empty one here."""
    ids: pa.Array | None
    urls: pa.Array | None

    def doc_ids(self) -> list[str]:
        given = self.ids.to_pylist() if self.ids is not None else [None] * len(self.texts)
        rows = enumerate(given, self.first_row)
        return [f"{self.shard}_{row}" if doc_id is None else doc_id for row, doc_id in rows]

    def hashes(self) -> list[int]:
        """Equal for documents whose text is the same, byte for byte."""
        return [xxhash.xxh3_64_intdigest(text.as_buffer()) >> 1 for text in self.texts]

    def sites(self) -> pa.Array:
        if self.urls is None:
            return pa.nulls(len(self.texts), pa.string())
        host = r"^\s*(?:[a-z][a-z0-9+.-]*://)?(?:[^/?#@]*@)?(?:www\.)?(?P<host>[^/?#:\s]+)"
        return pc.struct_field(pc.extract_regex(pc.utf8_lower(self.urls), host), "host")


def split_shards(shards: Sequence[Shard], target_bytes: int) -> list[Split]:
    splits = []
    for shard in shards:
        columns = (shard.text_column, *shard.extra_columns)
        first_group = first_row = size = 0
        parts = 0 if shard.group_rows else len(shard.group_bytes)
        for after, group_bytes in enumerate(shard.group_bytes, 1):
            size += group_bytes
            if size >= target_bytes or after == len(shard.group_bytes):
                splits.append(Split(shard.name, shard.uri, columns, range(first_group, after), first_row, size, parts))
                first_row += sum(shard.group_rows[first_group:after])
                first_group, size = after, 0
    return splits


def read_split(split: Split) -> Iterator[Documents]:
    filesystem, path = fsspec.core.url_to_fs(split.uri)
    if split.parts:
        yield from _read_json_lines(filesystem, path, split)
        return
    row = split.first_row
    try:
        with filesystem.open(path, "rb") as file:
            parquet = pq.ParquetFile(file, pre_buffer=False)
            for batch in parquet.iter_batches(_ROWS_PER_BATCH, split.groups, split.columns, use_threads=False):
                texts = _valid_text(batch.column(split.columns[0]))
                extra = {name: batch.column(name).cast(pa.string()) for name in split.columns[1:]}
                yield Documents(split.shard, row, texts, extra.get("id"), extra.get("url"))
                row += batch.num_rows
    except (pa.ArrowException, OSError) as error:
        raise ExposureError(f"{path} cannot be read from row {row}: {first_line(error)}") from error


def _read_json_lines(filesystem: Any, path: str, split: Split) -> Iterator[Documents]:
    row = 0
    try:
        with filesystem.open(path, "rb") as file:
            lines = json_lines.lines_of(file)
            while batch := list(islice(lines, _ROWS_PER_BATCH)):
                first, found = row, []
                if first // _ROWS_PER_BATCH % split.parts in split.groups:
                    for line in batch:
                        found.append(json_lines.document_of(line, split.columns[0]))
                        row += 1
                    texts, ids, urls = zip(*found, strict=True)
                    others = (pa.array(each, pa.string()) if any(each) else None for each in (ids, urls))
                    yield Documents(split.shard, first, pa.array(texts, pa.large_string()), *others)
                row = first + len(batch)
    except (OSError, ValueError) as error:
        raise ExposureError(f"{path} cannot be read from row {row}: {first_line(error)}") from error


def _valid_text(column: pa.Array) -> pa.LargeStringArray:
    """Parquet does not enforce UTF-8. A bad byte becomes U+FFFD rather than the end of the run."""
    raw = column.cast(pa.large_binary()).fill_null(b"")
    try:
        return raw.cast(pa.large_string())
    except pa.ArrowInvalid:
        return pa.array([text.decode(errors="replace") for text in raw.to_pylist()], pa.large_string())
