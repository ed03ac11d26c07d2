"""Reads documents: those of a split in small batches, or single ones by their row or their `doc_id`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.corpus import expressions
from exposure.corpus.edits import rows_of_copies
from exposure.corpus.expressions import Grouping
from exposure.corpus.files import failures_named, open_file
from exposure.corpus.formats import format_of
from exposure.corpus.formats.base import BadRow
from exposure.corpus.shards import MOST_DOCUMENT_BYTES, Documents, Shard, Split, split_shards
from exposure.errors import ExposureError, first_line
from exposure.progress import progress

# The `doc_id` of a document that has no id of its own.
_SHARD_AND_ROW = re.compile(r"(.+)_(\d{1,12})")
_THREADS = 8


def read_split(split: Split) -> Iterator[Documents]:
    """Yields the batches of this split's turn, filtered by `corpus.where` and grouped by `corpus.group_by`."""
    shard, row, file_format = split.shard, split.first_row, format_of(split.shard)
    try:
        copies, in_sql = np.array(rows_of_copies(shard), np.int64), _columns_in_sql(shard)
        columns = list(dict.fromkeys([shard.text_column, *shard.extra_columns, *in_sql]))
        with open_file(shard.uri) as file:
            for number, batch in enumerate(filter(len, file_format.batches(file, split, columns))):
                if split.has_batch(number):
                    documents, values = file_format.decode(batch, shard, row, in_sql)
                    documents = _grouped_and_filtered(documents, shard, values)
                    _refuse_giants(documents, shard.path)
                    yield _with_copies_renamed(documents, copies)
                row += len(batch)
    except BadRow as error:
        raise ExposureError(f"{shard.path} cannot be read from row {error.args[0]}: {error.args[1]}") from None
    except ExposureError:
        raise
    except Exception as error:  # each file system has errors of its own
        raise ExposureError(f"{shard.path} cannot be read from row {row}: {first_line(error)}") from error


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
        raise BadRow(documents.first_row + error.args[0], error.args[1]) from None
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
    """Takes the id from each copy that `rewrite` made. Samples are drawn by id, and would take all copies or none."""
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


def documents_at(shard: Shard, rows: Iterable[int]) -> Iterator[Documents]:
    """Yields the batches that hold any of the rows, with all other texts emptied.

    If the file has row groups, only those that hold the rows are read.
    """
    starts, wanted = np.cumsum([0, *shard.group_rows]), np.unique(np.fromiter(rows, np.int64))
    groups = np.unique(starts.searchsorted(wanted[wanted < starts[-1]], side="right") - 1).tolist()
    of_groups = (each for n in groups for each in read_split(Split(shard, range(n, n + 1), int(starts[n]), 0)))
    for documents in of_groups if shard.group_rows else _all_documents(shard):
        low, high = wanted.searchsorted([documents.first_row, documents.first_row + len(documents.texts)])
        if low < high:
            yield documents.only(np.isin(documents.first_row + np.arange(len(documents.texts)), wanted[low:high]))


def _all_documents(shard: Shard) -> Iterator[Documents]:
    return (each for split in split_shards([shard], sum(shard.group_bytes)) for each in read_split(split))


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
    """Returns the text for each `doc_id` whose document has one. If an id repeats, its first document is taken."""
    rows = defaultdict(list)
    for place in filter(None, map(_SHARD_AND_ROW.fullmatch, doc_ids)):
        rows[place[1]].append(int(place[2]))
    ids = pa.array(list(doc_ids), pa.string())

    def look_in(shard: Shard) -> dict[str, str]:
        if not shard.group_bytes:
            return {}
        with failures_named(f"{shard.path} cannot be read"):
            with_ids = format_of(shard).rows_with_ids(shard, ids)
        if with_ids is None:
            return _wanted(_all_documents(shard), doc_ids)
        return _wanted(documents_at(shard, [*rows.get(shard.name, ()), *with_ids]), doc_ids)

    texts: dict[str, str] = {}
    with ThreadPoolExecutor(_THREADS) as pool, progress("ask, fetching", len(shards), "shards") as update:
        for done, found in enumerate(pool.map(look_in, shards), 1):
            texts = found | texts
            update(done)
    return texts


def _wanted(batches: Iterable[Documents], doc_ids: Set[str]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for documents in batches:
        for row, doc_id in enumerate(documents.doc_ids()):
            if doc_id in doc_ids and (text := documents.texts[row].as_py().strip()):
                texts.setdefault(doc_id, text)
    return texts
