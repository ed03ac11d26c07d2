"""Fetches single documents by their shard and row."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from exposure.corpus.inspection import Shard
from exposure.corpus.reader import Split, read_split, split_shards


def fetch_rows(shard: Shard, rows: Iterable[int]) -> dict[int, str]:
    """Returns the text of each row. Rows beyond the end of the shard are left out.

    In a parquet file, only the row groups that hold the rows are read.
    """
    starts, wanted = [0, *accumulate(shard.group_rows)], set(rows)
    found: dict[int, str] = {}
    groups = sorted({bisect_right(starts, row) - 1 for row in wanted if row < starts[-1]})
    splits = [Split(shard, range(n, n + 1), starts[n], 0) for n in groups]
    for split in splits if shard.group_rows else split_shards([shard], sum(shard.group_bytes)):
        for documents in read_split(split):
            own = wanted.intersection(range(documents.first_row, documents.first_row + len(documents.texts)))
            found |= {row: documents.texts[row - documents.first_row].as_py() for row in own}
    return found
