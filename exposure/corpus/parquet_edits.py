"""Takes whole rows out of a parquet file, and writes the file again with rows removed and added."""

from collections.abc import Iterator
from heapq import merge
from itertools import accumulate
from operator import itemgetter
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from exposure.corpus.edits import COPY, REMOVED, Arrivals, Change, Edits, change_of
from exposure.corpus.inspection import Shard
from exposure.corpus.reader import labels
from exposure.matching.arrays import Ints

# A row group is written as one, which loaders rely on. Only a larger one than this is cut, to bound a task's memory.
_MOST_GROUP_BYTES = 256_000_000
_BUFFER_BYTES = 1 << 22


def whole_rows(file: IO[bytes], shard: Shard, rows: Ints) -> Iterator[bytes]:
    """Yields the content of these rows, which are in rising order. Only the row groups that hold them are read."""
    parquet = _open(file)
    plain = pa.schema([field.with_type(_self_contained(field.type)) for field in parquet.schema_arrow])
    for group, first in enumerate(accumulate(shard.group_rows[:-1], initial=0)):
        if len(_between(rows, first, shard.group_rows[group])):
            for piece in _pieces(parquet, group):
                for row in _between(rows, first, len(piece)).tolist():
                    sink, own = pa.BufferOutputStream(), piece.slice(row - first, 1)
                    with pa.ipc.new_stream(sink, plain) as stream:
                        stream.write(own if own.schema.equals(plain) else own.cast(plain))
                    yield sink.getvalue().to_pybytes()
                first += len(piece)


def write_edited(file: IO[bytes], shard: Shard, edits: Edits, sink: IO[bytes]) -> list[Change]:
    parquet, total = _open(file), sum(shard.group_rows)
    schema, arrivals = parquet.schema_arrow, Arrivals(edits.copies, total)
    changes: list[Change] = []

    def doc_id(row: pa.RecordBatch) -> str | None:
        return labels(row.column("id"))[0].as_py() if "id" in shard.extra_columns else None

    with pq.ParquetWriter(sink, schema, **_options(parquet, shard)) as writer:
        output, first = _RowGroups(writer), 0
        for piece in (piece for group in range(parquet.num_row_groups) for piece in _pieces(parquet, group)):
            end, kept_from = first + len(piece), 0
            removals = ((row, None) for row in _between(edits.removed, first, len(piece)).tolist())
            for row, copy in merge(arrivals.up_to(end if end == total else end - 1), removals, key=itemgetter(0)):
                output.add(piece.slice(kept_from, row - first - kept_from))
                kept_from = row - first + (copy is None)
                if copy is None:
                    changes.append(change_of(REMOVED, doc_id(piece.slice(row - first, 1)), shard.name, row))
                    continue
                own = pa.ipc.open_stream(copy.content).read_next_batch()
                changes.append(change_of(COPY, doc_id(own), copy.shard, copy.row, output.rows))
                output.add(own if own.schema.equals(schema) else own.cast(schema), len(copy.content))
            output.add(piece.slice(kept_from))
            output.end_group()
            first = end
    return changes


class _RowGroups:
    def __init__(self, writer: pq.ParquetWriter) -> None:
        self._writer = writer
        self._parts: list[pa.RecordBatch] = []
        self.rows = self._added_bytes = 0

    def add(self, part: pa.RecordBatch, added_bytes: int = 0) -> None:
        if len(part):
            self._parts.append(part)
            self.rows, self._added_bytes = self.rows + len(part), self._added_bytes + added_bytes
        if self._added_bytes > _MOST_GROUP_BYTES:
            self.end_group()

    def end_group(self) -> None:
        if self._parts:
            table = pa.Table.from_batches(self._parts, self._writer.schema)
            self._writer.write_table(table, row_group_size=len(table))
        self._parts, self._added_bytes = [], 0


def _open(file: IO[bytes]) -> pq.ParquetFile:
    # In nanoseconds, a timestamp of Spark's before 1677 or after 2262 would overflow with no error.
    return pq.ParquetFile(file, pre_buffer=False, buffer_size=_BUFFER_BYTES, coerce_int96_timestamp_unit="us")


def _pieces(parquet: pq.ParquetFile, group: int) -> Iterator[pa.RecordBatch]:
    described = parquet.metadata.row_group(group)
    rows = described.num_rows * _MOST_GROUP_BYTES // max(described.total_byte_size, _MOST_GROUP_BYTES)
    return parquet.iter_batches(max(rows, 1), [group], use_threads=False)


def _between(rows: Ints, first: int, count: int) -> Ints:
    return rows[rows.searchsorted(first) : rows.searchsorted(first + count)]


def _self_contained(kind: pa.DataType) -> pa.DataType:
    """One row of a dictionary or a view would carry the values of all its neighbours along."""
    if pa.types.is_dictionary(kind):
        return kind.value_type
    return {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}.get(kind, kind)


def _options(parquet: pq.ParquetFile, shard: Shard) -> dict[str, Any]:
    """Writes the file as it was written, as far as its footer tells."""
    group = parquet.metadata.row_group(0)
    columns = [group.column(number) for number in range(group.num_columns)]
    codec = next(each.compression for each in columns if each.path_in_schema == shard.text_column)
    return {
        "compression": "none" if codec == "UNCOMPRESSED" else codec,
        "use_dictionary": [each.path_in_schema for each in columns if each.has_dictionary_page],
        "write_statistics": [each.path_in_schema for each in columns if each.is_stats_set],
        "use_deprecated_int96_timestamps": any(each.physical_type == "INT96" for each in columns),
        "use_compliant_nested_type": not any(".list.item" in each.path_in_schema for each in columns),
    }
