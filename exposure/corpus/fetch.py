"""Single documents, by shard and row."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from exposure.corpus.reader import Split, read_split
from exposure.corpus.shards import Shard


def fetch_rows(shard: Shard, rows: Iterable[int]) -> dict[int, str]:
    """Reads only the row groups that hold them. A row beyond the shard's end is left out."""
    starts, wanted = [0, *accumulate(shard.group_rows)], set(rows)
    found: dict[int, str] = {}
    for group in sorted({bisect_right(starts, row) - 1 for row in wanted if row < starts[-1]}):
        split = Split(shard.name, shard.uri, (shard.text_column,), range(group, group + 1), starts[group], 0)
        for documents in read_split(split):
            own = wanted.intersection(range(documents.first_row, documents.first_row + len(documents.texts)))
            found |= {row: documents.texts[row - documents.first_row].as_py() for row in own}
    return found
