"""Documents in parquet files, as FineWeb and most data sets on the Hugging Face Hub come."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import accumulate
from math import ceil
from operator import itemgetter
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from exposure.arrays import Ints
from exposure.corpus.edits import COPY, REMOVED, Arrivals, Change, Edits, change_of
from exposure.corpus.files import open_file
from exposure.corpus.formats.base import Damaged, FileInfo, Layout, RewritableFormat, labels, require_text_column
from exposure.corpus.shards import MOST_DOCUMENT_BYTES, Shard, Split
from exposure.errors import ExposureError, first_line
from exposure.identity import fingerprint
from exposure.settings import CorpusSettings

# Parquet tells a document's size only once it is decoded. A large row group may hide a run of long documents among
# short ones, so it is decoded in smaller steps.
_LARGE_GROUP_BYTES, _ROWS_PER_CAREFUL_READ = 128_000_000, 64
# Without a buffer, Arrow holds a row group's whole text in memory.
_BUFFER_BYTES = 1 << 22
# A row group is written as one, which loaders rely on. Only a larger one than this is cut, to bound a task's memory.
_MOST_GROUP_BYTES = 256_000_000


class Parquet(RewritableFormat):
    name = "parquet"
    extensions = (".parquet", ".pq")
    magic = b"PAR1"

    def inspect(self, file: IO[bytes], info: FileInfo, corpus: CorpusSettings) -> Layout:
        path, text_column = info.path, corpus.text_column
        try:
            parquet = pq.ParquetFile(file)
            metadata, schema = parquet.metadata, parquet.schema_arrow
        except pa.ArrowException as error:
            raise Damaged(f"{path} is not a readable parquet file: {first_line(error).rstrip('.')}") from error
        require_text_column(path, schema.names, text_column)
        leaves = {metadata.schema.column(index).path: index for index in range(metadata.num_columns)}
        is_text = text_column in leaves and metadata.schema.column(leaves[text_column]).physical_type == "BYTE_ARRAY"
        # pandas gives the type null to a column in which no row has a text.
        if not is_text and not pa.types.is_null(schema.field(text_column).type):
            raise ExposureError(f"column {text_column!r} of {path} holds {schema.field(text_column).type}, not text")
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        sizes = tuple(group.column(leaves[text_column]).total_uncompressed_size for group in groups)
        if any(size > MOST_DOCUMENT_BYTES * max(group.num_rows, 1) for size, group in zip(sizes, groups, strict=True)):
            limit = f"{MOST_DOCUMENT_BYTES / 1e6:,.0f} MB"
            raise ExposureError(f"{path} has documents over the limit of {limit}; split them")
        return Layout(
            group_bytes=sizes,
            group_rows=tuple(group.num_rows for group in groups),
            columns=schema.names,
            extra_columns=tuple(column for column in ("id", "url") if column in leaves and column != text_column),
            has_urls="url" in schema.names,
            schema=fingerprint([str(field) for field in schema]),
        )

    def batches(self, file: IO[bytes], split: Split, columns: Sequence[str]) -> Iterator[pa.Table]:
        """Gathers each batch from the pieces that Arrow reads. The cuts depend only on the sizes of the texts."""
        shard = split.shard
        # With this type, the texts need no conversion later and a piece may exceed 2 GB.
        parquet = pq.ParquetFile(file, pre_buffer=False, buffer_size=_BUFFER_BYTES, binary_type=pa.large_binary())
        mean = max(shard.group_bytes[group] / max(shard.group_rows[group], 1) for group in split.groups)
        is_large = any(shard.group_bytes[group] > _LARGE_GROUP_BYTES for group in split.groups)
        pieces: list[pa.RecordBatch] = []
        rows = size = 0
        # The footer's sizes count a repeated text once. So the first read is one row, and each read sizes the next.
        for piece in parquet.iter_batches(1, split.groups, list(columns), use_threads=False):
            if not pa.types.is_large_string((texts := piece.column(0)).type):
                piece = piece.set_column(0, shard.text_column, texts := texts.cast(pa.large_binary()))
            offsets = np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1, 8 * texts.offset)
            step = ceil(self.batch_bytes / max(mean, int(offsets[-1] - offsets[0]) / len(texts), 1))
            while len(piece):
                taken = self._rows_that_fit(offsets, rows, size)
                pieces.append(piece if taken == len(piece) else piece.slice(0, taken))
                rows, size = rows + taken, size + int(offsets[taken] - offsets[0])
                piece, offsets = piece.slice(taken), offsets[taken:]
                if len(piece) or rows == self.batch_rows:
                    yield pa.Table.from_batches(pieces)
                    pieces, rows, size = [], 0, 0
            # A read that ends where the batch ends saves copying pieces together.
            parquet.reader.set_batch_size(
                min(step, self.batch_rows - rows, _ROWS_PER_CAREFUL_READ if is_large else step)
            )
        if rows:
            yield pa.Table.from_batches(pieces)

    def _rows_that_fit(self, offsets: np.ndarray, rows: int, size: int) -> int:
        """Tells how many of the texts between these offsets can join a batch that has `rows` and `size` so far."""
        within = int(offsets.searchsorted(offsets[0] + self.batch_bytes - size, side="right")) - 1
        return min(max(within, 0 if rows else 1), self.batch_rows - rows)

    def rows_with_ids(self, shard: Shard, ids: pa.Array) -> list[int]:
        """Reads only the column of ids, which is a small part of the file."""
        if "id" not in shard.extra_columns:
            return []
        with open_file(shard.uri) as file:
            column = labels(pq.ParquetFile(file).read(["id"], use_threads=False)["id"].combine_chunks())
        return pc.indices_nonzero(pc.is_in(column, ids)).to_pylist()

    def whole_rows(self, file: IO[bytes], shard: Shard, rows: Ints) -> Iterator[bytes]:
        """Yields each row as an Arrow stream. Only the row groups that hold the rows are read."""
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

    def write_edited(self, file: IO[bytes], shard: Shard, edits: Edits, sink: IO[bytes]) -> list[Change]:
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
    """Collects rows, and writes them as one row group."""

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
