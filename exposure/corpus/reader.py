"""Cutting shards into tasks, and streaming a task's documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil, inf
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import xxhash

from exposure.corpus import json_lines
from exposure.corpus.inspection import MOST_DOCUMENT_BYTES, Shard
from exposure.corpus.patience import open_file
from exposure.errors import ExposureError, first_line

_ROWS_PER_BATCH = 256
_MOST_TURNS = 64
# Without a buffer, Arrow holds a row group's whole text in memory.
_BUFFER_BYTES = 1 << 22


@dataclass(frozen=True)
class Split:
    """Consecutive row groups of one shard. A file of JSON Lines is one group."""

    shard: Shard
    groups: range
    first_row: int
    size: int
    turn: int = 0
    turns: int = 1
    """Tasks share a large group by taking turns at its batches. Each has to unpack all of it."""

    def has_batch(self, number: int) -> bool:
        return number % self.turns == self.turn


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


def split_shards(shards: Sequence[Shard], target_bytes: int, most_bytes: float = inf) -> list[Split]:
    """Small row groups are joined up to `target_bytes`. Only what exceeds `most_bytes` is taken in turns."""
    splits = []
    for shard in shards:
        first_group = first_row = size = 0
        for after, group_bytes in enumerate(shard.group_bytes, 1):
            size += group_bytes
            if size >= target_bytes or after == len(shard.group_bytes):
                turns = min(ceil(size / most_bytes) or 1, _MOST_TURNS)
                groups = range(first_group, after)
                splits += [Split(shard, groups, first_row, size // turns, turn, turns) for turn in range(turns)]
                first_row += sum(shard.group_rows[first_group:after])
                first_group, size = after, 0
    return splits


def read_split(split: Split) -> Iterator[Documents]:
    path, row = split.shard.path, split.first_row
    try:
        with open_file(split.shard.uri) as file:
            for documents in (_parquet if split.shard.group_rows else _json_lines)(file, split):
                _refuse_giants(documents, path)
                row = documents.first_row + len(documents.texts)
                yield documents
    except _BadRow as error:
        raise ExposureError(f"{path} cannot be read from row {error.args[0]}: {error.args[1]}") from None
    except ExposureError:
        raise
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"{path} cannot be read from row {row}: {first_line(error)}") from error


class _BadRow(Exception):
    pass


def _parquet(file: IO[bytes], split: Split) -> Iterator[Documents]:
    shard, row = split.shard, split.first_row
    parquet = pq.ParquetFile(file, pre_buffer=False, buffer_size=_BUFFER_BYTES)
    columns = [shard.text_column, *shard.extra_columns]
    for number, batch in enumerate(parquet.iter_batches(_ROWS_PER_BATCH, split.groups, columns, use_threads=False)):
        if split.has_batch(number):
            extra = {name: batch.column(name).cast(pa.string()) for name in shard.extra_columns}
            texts = _valid_text(batch.column(shard.text_column))
            yield Documents(shard.name, row, texts, extra.get("id"), extra.get("url"))
        row += batch.num_rows


def _json_lines(file: IO[bytes], split: Split) -> Iterator[Documents]:
    lines = json_lines.lines_of(file)
    for number, batch in enumerate(iter(lambda: list(islice(lines, _ROWS_PER_BATCH)), [])):
        if split.has_batch(number):
            first, found = number * _ROWS_PER_BATCH, []
            for row, line in enumerate(batch, first):
                try:
                    found.append(json_lines.document_of(line, split.shard.text_column))
                except ValueError as error:
                    raise _BadRow(row, error) from None
            texts, ids, urls = zip(*found, strict=True)
            others = (pa.array(each, pa.string()) if any(each) else None for each in (ids, urls))
            yield Documents(split.shard.name, first, pa.array(texts, pa.large_string()), *others)


def _refuse_giants(documents: Documents, path: str) -> None:
    sizes = pc.binary_length(documents.texts).to_numpy()
    if sizes.max(initial=0) > MOST_DOCUMENT_BYTES:
        raise ExposureError(
            f"{path}, row {documents.first_row + sizes.argmax()}: a document of {sizes.max() / 1e6:,.0f} MB is over "
            f"the limit of {MOST_DOCUMENT_BYTES / 1e6:,.0f} MB; split it"
        )


def _valid_text(column: pa.Array) -> pa.LargeStringArray:
    """Parquet does not enforce UTF-8. A bad byte becomes U+FFFD rather than the end of the run."""
    raw = column.cast(pa.large_binary()).fill_null(b"")
    try:
        return raw.cast(pa.large_string())
    except pa.ArrowInvalid:
        return pa.array([text.decode(errors="replace") for text in raw.to_pylist()], pa.large_string())
