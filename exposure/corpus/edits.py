"""The changes that `rewrite` makes to one shard, whatever its format."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exposure.arrays import Ints


class Copy(NamedTuple):
    place: float
    """Where the copy goes in its new shard, from 0 at the start to just under 1 at the end."""
    shard: str
    row: int
    """`shard` and `row` name the original."""
    content: bytes
    """The whole row with all its columns, in a form that only the module of its format understands."""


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


REMOVED, COPY = "removed", "copy"


def change_of(change: str, doc_id: str | None, shard: str, row: int, new_row: int | None = None) -> Change:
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
