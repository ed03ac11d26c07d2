"""What a task of `count` notes for `corpus.group_by`: the groups of each hit, and the size of each group."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from exposure.corpus.reader import Documents
from exposure.store.schemas import SCHEMAS

_SIZES = pa.schema(map(SCHEMAS["shard_groups"].field, ("group_by", "value", "documents", "bytes")))


def with_groups(hits: pa.Table, documents: Documents) -> pa.Table:
    if documents.groups is None:
        return hits
    groups = [documents.groups[row - documents.first_row] for row in hits["row"].to_pylist()]
    return hits.append_column("groups", pa.array(groups, SCHEMAS["hits"].field("groups").type))


class GroupSizes:
    """Counts all documents, and not only those with a hit, since groups can be compared only beside their sizes."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._entries = entries
        self._documents, self._bytes = Counter[tuple[str, str]](), Counter[tuple[str, str]]()

    def add(self, documents: Documents) -> None:
        if documents.groups is None:
            return
        for values, size in zip(documents.groups, pc.binary_length(documents.texts).to_pylist(), strict=True):
            for group in zip(self._entries, values, strict=True) if values else ():
                self._documents[group] += 1
                self._bytes[group] += size

    def table(self) -> pa.Table:
        rows = [(*group, documents, self._bytes[group]) for group, documents in self._documents.items()]
        return pa.Table.from_pylist([dict(zip(_SIZES.names, row, strict=True)) for row in rows], _SIZES)
