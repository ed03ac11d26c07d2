"""Takes whole rows out of a parquet file, and writes the file again with rows removed and added."""

from collections.abc import Iterator
from heapq import merge
from itertools import accumulate
from operator import itemgetter
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from exposure.arrays import Ints
from exposure.corpus.edits import COPY, REMOVED, Arrivals, Change, Edits, change_of
from exposure.corpus.reader import labels
from exposure.corpus.shards import Shard

# A row group is written as one, which loaders rely on. Only a larger one than this is cut, to bound a task's memory.
_MOST_GROUP_BYTES = 256_000_000
_BUFFER_BYTES = 1 << 22


def whole_rows(file: IO[bytes], shard: Shard, rows: Ints) -> Iterator[bytes]:
    """Yields the content of these rows, which are in rising order. Only the row groups that hold them are read."""
    parquet = _open(file, pq.ParquetFile(file), keeps_dictionaries=False)
    for group, first in enumerate(accumulate(shard.group_rows[:-1], initial=0)):
        if len(_between(rows, first, shard.group_rows[group])):
            for piece in _pieces(parquet, group):
                for row in _between(rows, first, len(piece)).tolist():
                    sink = pa.BufferOutputStream()
                    with pa.ipc.new_stream(sink, piece.schema) as stream:
                        stream.write(piece.slice(row - first, 1))
                    yield sink.getvalue().to_pybytes()
                first += len(piece)


def write_edited(file: IO[bytes], shard: Shard, edits: Edits, sink: IO[bytes]) -> list[Change]:
    original, total = pq.ParquetFile(file), sum(shard.group_rows)
    parquet = _open(file, original, keeps_dictionaries=True)
    schema, arrivals = parquet.schema_arrow, Arrivals(edits.copies, total)
    changes: list[Change] = []

    def doc_id(row: pa.RecordBatch) -> str | None:
        return labels(row.column("id"))[0].as_py() if "id" in shard.extra_columns else None

    with pq.ParquetWriter(sink, schema, store_schema=False, **_options(parquet, shard)) as writer:
        if notes := original.metadata.metadata:
            writer.add_key_value_metadata(notes)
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


def _open(file: IO[bytes], original: pq.ParquetFile, keeps_dictionaries: bool) -> pq.ParquetFile:
    """Reads the columns as parquet stores them, and not as the types that Arrow has noted in the footer.

    Arrow can neither write nor cast all of those once they are sliced, and one row of a view or a dictionary would
    carry the values of its neighbours along. The new file gets the same note, so its readers see the same types.
    Only a dictionary holds the order of a column's categories, so a file that is written again keeps it.
    """
    footer = pa.BufferOutputStream()
    original.metadata.write_metadata_file(footer)
    without_note = footer.getvalue().to_pybytes().replace(b"ARROW:schema", b"ARROW:hidden")
    dictionaries = [field.name for field in original.schema_arrow if pa.types.is_dictionary(field.type)]
    return pq.ParquetFile(
        file,
        metadata=pq.read_metadata(pa.BufferReader(without_note)),
        read_dictionary=dictionaries if keeps_dictionaries else None,
        pre_buffer=False,
        buffer_size=_BUFFER_BYTES,
        # In nanoseconds, a timestamp of Spark's before 1677 or after 2262 would overflow with no error.
        coerce_int96_timestamp_unit="us",
    )


def _pieces(parquet: pq.ParquetFile, group: int) -> Iterator[pa.RecordBatch]:
    described = parquet.metadata.row_group(group)
    rows = described.num_rows * _MOST_GROUP_BYTES // max(described.total_byte_size, _MOST_GROUP_BYTES)
    return parquet.iter_batches(max(rows, 1), [group], use_threads=False)


def _between(rows: Ints, first: int, count: int) -> Ints:
    return rows[rows.searchsorted(first) : rows.searchsorted(first + count)]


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
