"""Reads documents: those of a split in small batches, or single ones by their row or their `doc_id`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import ceil
from typing import IO, Any
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from exposure.corpus import archives, expressions, json_rows
from exposure.corpus.edits import rows_of_copies
from exposure.corpus.expressions import Grouping
from exposure.corpus.files import open_file
from exposure.corpus.shards import MOST_DOCUMENT_BYTES, Documents, Shard, Split, split_shards
from exposure.errors import ExposureError, first_line
from exposure.progress import progress

_ROWS_PER_BATCH = 256
# Matching takes about 16 times the size of a batch in memory. A larger document is a batch of its own.
_BYTES_PER_BATCH = 8_000_000
# Parquet tells a document's size only once it is decoded. A large row group may hide a run of long documents among
# short ones, so it is decoded in smaller steps.
_LARGE_GROUP_BYTES, _ROWS_PER_CAREFUL_READ = 128_000_000, 64
# Without a buffer, Arrow holds a row group's whole text in memory.
_BUFFER_BYTES = 1 << 22

_SHARD_AND_ROW = re.compile(r"(.+)_(\d{1,12})")
_THREADS = 8


def read_split(split: Split) -> Iterator[Documents]:
    path, row = split.shard.path, split.first_row
    try:
        copies = np.array(rows_of_copies(split.shard), np.int64)
        with open_file(split.shard.uri) as file:
            for documents in (_parquet if split.shard.group_rows else _json)(file, split):
                _refuse_giants(documents, path)
                row = documents.first_row + len(documents.texts)
                yield _with_copies_renamed(documents, copies)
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
    for number, pieces in enumerate(_batches_of_parquet(file, split)):
        if split.has_batch(number):
            batch = pa.concat_batches(pieces) if len(pieces) > 1 else pieces[0]
            extra = {name: labels(batch.column(name)) for name in shard.extra_columns}
            texts = _valid_text(batch.column(shard.text_column))
            documents = Documents(shard.name, row, texts, extra.get("id"), extra.get("url"))
            columns = {name: expressions.values_in(batch.column(name)) for name in _columns_in_sql(shard)}
            yield _grouped_and_filtered(documents, shard, columns)
        row += sum(map(len, pieces))


def _batches_of_parquet(file: IO[bytes], split: Split) -> Iterator[list[pa.RecordBatch]]:
    """Yields the pieces of each batch. The cuts depend only on the texts, so all tasks that take turns agree."""
    shard = split.shard
    # With this type, the texts need no conversion later and a piece may exceed 2 GB.
    parquet = pq.ParquetFile(file, pre_buffer=False, buffer_size=_BUFFER_BYTES, binary_type=pa.large_binary())
    mean = max(shard.group_bytes[group] / max(shard.group_rows[group], 1) for group in split.groups)
    is_large = any(shard.group_bytes[group] > _LARGE_GROUP_BYTES for group in split.groups)
    columns = list(dict.fromkeys([shard.text_column, *shard.extra_columns, *_columns_in_sql(shard)]))
    pieces: list[pa.RecordBatch] = []
    rows = size = 0
    # The sizes in the footer count a repeated text once. So the first read is one row, and each read sizes the next.
    for piece in parquet.iter_batches(1, split.groups, columns, use_threads=False):
        if not pa.types.is_large_string((texts := piece.column(0)).type):
            piece = piece.set_column(0, shard.text_column, texts := texts.cast(pa.large_binary()))
        offsets = np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1, 8 * texts.offset)
        step = ceil(_BYTES_PER_BATCH / max(mean, int(offsets[-1] - offsets[0]) / len(texts), 1))
        while len(piece):
            taken = _rows_that_fit(offsets, rows, size)
            pieces.append(piece if taken == len(piece) else piece.slice(0, taken))
            rows, size = rows + taken, size + int(offsets[taken] - offsets[0])
            piece, offsets = piece.slice(taken), offsets[taken:]
            if len(piece) or rows == _ROWS_PER_BATCH:
                yield pieces
                pieces, rows, size = [], 0, 0
        # A read that ends where the batch ends saves copying pieces together.
        parquet.reader.set_batch_size(min(step, _ROWS_PER_BATCH - rows, _ROWS_PER_CAREFUL_READ if is_large else step))
    if rows:
        yield pieces


def _rows_that_fit(offsets: np.ndarray, rows: int, size: int) -> int:
    """Tells how many of the texts between these offsets can join a batch that has `rows` and `size` so far."""
    within = int(offsets.searchsorted(offsets[0] + _BYTES_PER_BATCH - size, side="right")) - 1
    return min(max(within, 0 if rows else 1), _ROWS_PER_BATCH - rows)


def _json(file: IO[bytes], split: Split) -> Iterator[Documents]:
    first = 0
    for number, batch in enumerate(_batches_of_json(file)):
        if split.has_batch(number):
            found, columns = [], {name: list[Any]() for name in _columns_in_sql(split.shard)}
            for row, content in enumerate(batch, first):
                try:
                    fields = json_rows.fields_of(content)
                    found.append(json_rows.document_of(fields, split.shard.text_column))
                except ValueError as error:
                    raise _BadRow(row, error) from None
                for name, values in columns.items():
                    values.append(fields.get(name))
            texts, ids, urls = zip(*found, strict=True)
            own_ids, own_urls = (pa.array(each, pa.string()) if any(each) else None for each in (ids, urls))
            documents = Documents(split.shard.name, first, pa.array(texts, pa.large_string()), own_ids, own_urls)
            yield _grouped_and_filtered(documents, split.shard, columns)
        first += len(batch)


def _batches_of_json(file: IO[bytes]) -> Iterator[list[Any]]:
    batch: list[Any] = []
    total = 0
    for row, size in json_rows.rows_of(archives.unpacked(file)):
        if batch and (len(batch) == _ROWS_PER_BATCH or total + size > _BYTES_PER_BATCH):
            yield batch
            batch, total = [], 0
        batch.append(row)
        total += size
    if batch:
        yield batch


def _columns_in_sql(shard: Shard) -> list[str]:
    of_the_filter = expressions.columns_of(expressions.WHERE, shard.where) if shard.where else ()
    return [*of_the_filter, *(name for each in shard.groupings for name in each.columns)]


def _grouped_and_filtered(documents: Documents, shard: Shard, columns: expressions.Columns) -> Documents:
    size = len(documents.texts)
    kept: Sequence[int] = range(size)
    try:
        if shard.where:
            kept = np.flatnonzero(wanted := expressions.holds(shard.where, columns)).tolist()
            documents = replace(documents.only(wanted), filtered_out=size - len(kept))
        values = [_values(each, documents, columns, kept) for each in shard.groupings]
    except expressions.UnfitRow as error:
        raise _BadRow(documents.first_row + error.args[0], error.args[1]) from None
    if not values:
        return documents
    groups = dict(zip(kept, zip(*values, strict=True), strict=True))
    return replace(documents, groups=list(map(groups.get, range(size))))


def _values(grouping: Grouping, documents: Documents, columns: expressions.Columns, rows: Sequence[int]) -> list[str]:
    if grouping.expression:
        return expressions.values_of(grouping.expression, columns, rows)
    if grouping.is_site:
        return documents.sites().fill_null("").take(pa.array(rows, pa.int64())).to_pylist()
    return [grouping.constant] * len(rows)


def _with_copies_renamed(documents: Documents, copies: np.ndarray) -> Documents:
    """A copy has its original's id. Samples go by ids, and would take either all of a document's copies or none."""
    if documents.ids is None or not len(copies):
        return documents
    is_copy = np.isin(documents.first_row + np.arange(len(documents.texts)), copies)
    return replace(documents, ids=pc.if_else(is_copy, None, documents.ids))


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


def labels(column: pa.Array) -> pa.Array:
    """Turns a column of ids or URLs into text, whatever its type."""
    if isinstance(column.type, pa.UuidType):
        return pa.array([each and str(each) for each in column.to_pylist()], pa.string())
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if not (pa.types.is_fixed_size_binary(kind) or kind in (pa.binary(), pa.large_binary(), pa.binary_view())):
        return column.cast(pa.string())
    return pa.array([None if each is None else _label_of(each) for each in column.to_pylist()], pa.string())


def _label_of(value: bytes) -> str:
    """Bytes that are no text are a UUID or a digest, and are written as those usually are."""
    text = value.decode(errors="surrogateescape")
    if text.isprintable():
        return text
    return str(UUID(bytes=value)) if len(value) == 16 else value.hex()


def documents_at(shard: Shard, rows: Iterable[int]) -> Iterator[Documents]:
    """Yields the batches that hold any of the rows, with all other texts emptied.

    In a parquet file, only the row groups that hold the rows are read.
    """
    starts, wanted = np.cumsum([0, *shard.group_rows]), np.unique(np.fromiter(rows, np.int64))
    groups = np.unique(starts.searchsorted(wanted[wanted < starts[-1]], side="right") - 1).tolist()
    splits = [Split(shard, range(n, n + 1), int(starts[n]), 0) for n in groups]
    for split in splits if shard.group_rows else split_shards([shard], sum(shard.group_bytes)):
        for documents in read_split(split):
            low, high = wanted.searchsorted([documents.first_row, documents.first_row + len(documents.texts)])
            if low < high:
                yield documents.only(np.isin(documents.first_row + np.arange(len(documents.texts)), wanted[low:high]))


def fetch_rows(shard: Shard, rows: Iterable[int]) -> dict[int, str]:
    """Returns the text of each row. Rows beyond the end of the shard are left out."""
    wanted = set(rows)
    return {
        row: text.as_py()
        for documents in documents_at(shard, wanted)
        for row, text in enumerate(documents.texts, documents.first_row)
        if row in wanted
    }


def texts_by_id(shards: Sequence[Shard], doc_ids: Set[str]) -> dict[str, str]:
    """Leaves out the ids that name no document with a text. If an id repeats, its first document is taken."""
    rows = defaultdict(list)
    for place in filter(None, map(_SHARD_AND_ROW.fullmatch, doc_ids)):
        rows[place[1]].append(int(place[2]))
    ids = pa.array(list(doc_ids), pa.string())

    def look_in(shard: Shard) -> dict[str, str]:
        if shard.skipped_bytes is not None:
            return {}
        if not shard.group_rows:
            splits = split_shards([shard], sum(shard.group_bytes))
            return _wanted((documents for split in splits for documents in read_split(split)), doc_ids)
        return _wanted(documents_at(shard, [*rows.get(shard.name, ()), *_rows_with(shard, ids)]), doc_ids)

    texts: dict[str, str] = {}
    with ThreadPoolExecutor(_THREADS) as pool, progress("ask, fetching", len(shards), "shards") as update:
        for done, found in enumerate(pool.map(look_in, shards), 1):
            texts = found | texts
            update(done)
    return texts


def _rows_with(shard: Shard, ids: pa.Array) -> list[int]:
    """Reads only the column of ids, which is a small part of a parquet file."""
    if "id" not in shard.extra_columns:
        return []
    try:
        with open_file(shard.uri) as file:
            column = labels(pq.ParquetFile(file).read(["id"], use_threads=False)["id"].combine_chunks())
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"{shard.path} cannot be read: {first_line(error)}") from error
    return pc.indices_nonzero(pc.is_in(column, ids)).to_pylist()


def _wanted(batches: Iterable[Documents], doc_ids: Set[str]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for documents in batches:
        for row, doc_id in enumerate(documents.doc_ids()):
            if doc_id in doc_ids and (text := documents.texts[row].as_py().strip()):
                texts.setdefault(doc_id, text)
    return texts
