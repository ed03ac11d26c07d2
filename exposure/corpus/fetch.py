"""Fetches single documents by their shard and row."""

from collections.abc import Iterable, Iterator

import numpy as np

from exposure.corpus.inspection import Shard
from exposure.corpus.reader import Documents, Split, read_split, split_shards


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
