"""What `rewrite` changes in a shard of any format, where copies go, and the files that record the changes."""

import csv
import io
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import fsspec
import numpy as np

from exposure.arrays import Ints
from exposure.corpus.files import open_file, patiently, uri_of
from exposure.corpus.shards import Shard
from exposure.errors import ExposureError
from exposure.identity import fingerprint, key

REMOVED, COPY = "removed", "copy"
# `rewrite` writes the first of these files before any shard, and the second after all of them.
STARTED, MANIFEST = "_rewrite/started.json", "_manifest.json"


class Copy(NamedTuple):
    place: float
    """Where the copy goes in its new shard, from 0 at the start to just under 1 at the end."""
    shard: str
    row: int
    """`shard` and `row` name the original."""
    content: bytes
    """The whole row with all its columns, in a form that only its format understands."""


class Edits(NamedTuple):
    removed: Ints
    """Row numbers, in rising order."""
    copies: Iterable[Copy]
    """In the order of their places. They are read once, so they need not fit in memory."""


class Change(NamedTuple):
    """A row of the manifest."""

    change: str
    doc_id: str
    source_shard: str
    source_row: int
    new_row: int | None = None


def change_of(change: str, doc_id: str | None, shard: str, row: int, new_row: int | None = None) -> Change:
    """`shard` and `row` name the original, and `new_row` is the row that a copy has in its new shard."""
    return Change(change, f"{shard}_{row}" if doc_id is None else doc_id, shard, row, new_row)


class Arrivals:
    """Hands out the copies for a shard of `rows` rows, as the writer moves through it."""

    def __init__(self, copies: Iterable[Copy], rows: int) -> None:
        # There is one more gap than there are rows, so a copy may also come last.
        self._waiting = ((min(int(copy.place * (rows + 1)), rows), copy) for copy in copies)
        self._next = next(self._waiting, None)

    def up_to(self, row: int) -> Iterator[tuple[int, Copy]]:
        """Yields each copy that goes before this row or an earlier one, with the row that it goes before."""
        while self._next and self._next[0] <= row:
            arrival, self._next = self._next, next(self._waiting, None)
            yield arrival


class Spread:
    """Decides where in a corpus the copies of a document go.

    A document's n occurrences lie one in each n-th of the corpus, at a random place within it.

    A model that reads the shards in order then meets them at a steady rate. Each place depends only on the seed and on
    the document, so tasks need not agree on anything, and a resumed run puts every copy where the first would have.
    """

    def __init__(self, shards: Sequence[Shard], seed: int) -> None:
        self._shards, self._seed = shards, seed
        members = defaultdict(list)
        for number, shard in enumerate(shards):
            if _size(shard):
                members[_kind(shard)].append(number)
        self._alike = {
            kind: (np.array(numbers), np.cumsum([0, *(_size(shards[each]) for each in numbers)]))
            for kind, numbers in members.items()
        }

    def places(self, shard: int, row: int, occurrences: int) -> Iterator[tuple[int, float]]:
        """Yields the number of a shard and a place in it for each copy. The original is one of the occurrences."""
        source = self._shards[shard]
        numbers, edges = self._alike[_kind(source)]
        chance = np.random.default_rng([self._seed, key(source.name), row])
        # If the file's number of rows is not known, as in JSON, the original is taken to lie at a random place.
        own = edges[numbers.searchsorted(shard)] + (row if source.group_rows else chance.random() * _size(source))
        parts = np.delete(np.arange(occurrences), int(own * occurrences / edges[-1]))
        positions = (parts + chance.random(len(parts))) / occurrences * edges[-1]
        found = edges[:-1].searchsorted(positions, side="right") - 1
        within = (positions - edges[found]) / (edges[found + 1] - edges[found])
        return zip(numbers[found].tolist(), within.tolist(), strict=True)


def _size(shard: Shard) -> int:
    return sum(shard.group_rows or shard.group_bytes)


def _kind(shard: Shard) -> tuple[str, ...]:
    """A copy needs a file with the same columns. A folder such as lang=en stands for a column too.

    A copy also stays within its own corpus of a mixture, since the others may be read more or less often.
    """
    partitions = (part for part in posixpath.dirname(shard.name).split("/") if "=" in part)
    return shard.corpus or "", shard.format, shard.schema, *partitions


def changes_file(shard: Shard) -> str:
    return f"_rewrite/changes/{shard.name}.csv"


def read_changes(content: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def with_their_changes(location: str, root: str, shards: Sequence[Shard]) -> list[Shard]:
    """If `root` is a rewritten corpus, checks that it is finished and tells each shard where its changes are listed."""
    filesystem = fsspec.core.url_to_fs(location)[0]
    if not patiently(lambda: filesystem.exists(f"{root}/{STARTED}")):
        return list(shards)
    if not patiently(lambda: filesystem.exists(f"{root}/{MANIFEST}")):
        raise ExposureError(f"the corpus {root} is an unfinished rewrite; run that command again to finish it")
    listed = set(patiently(lambda: filesystem.find(f"{root}/_rewrite")))
    return [
        replace(shard, changes=uri_of(file, location), sketch=fingerprint(shard.sketch, COPY))
        if (file := f"{root}/{changes_file(shard)}") in listed
        else shard
        for shard in shards
    ]


def rows_of_copies(shard: Shard) -> list[int]:
    if shard.changes is None:
        return []
    with open_file(shard.changes) as file:
        return [int(row["new_row"]) for row in read_changes(file.read()) if row["change"] == COPY]
