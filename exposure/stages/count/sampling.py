"""Keeps the documents with the smallest draws in each band of each item. Such samples are bounded and can be merged."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np
import pyarrow as pa

from exposure.arrays import Ints
from exposure.identity import key
from exposure.store.bands import BANDS, MOST_COPIES_PER_PASSAGE


class Smallest:
    """Keeps the `size` smallest values of each item."""

    def __init__(self, size: int, bar: np.ndarray) -> None:
        """`bar` gives each item's starting limit. A value at or above it is not kept."""
        self._size, self.bar = size, bar.copy()
        self._items, self._values = np.zeros(0, np.int64), np.zeros(0)

    def admit(self, items: Ints, values: np.ndarray) -> np.ndarray:
        """Merges new values into the smallest so far, and tells which of them are among those."""
        is_low = values < self.bar[items]
        touched = np.isin(self._items, items[is_low])
        owners = np.concatenate([self._items[touched], items[is_low]])
        merged = np.concatenate([self._values[touched], values[is_low]])
        order = np.lexsort((merged, owners))
        owners, merged = owners[order], merged[order]
        rank = np.arange(len(owners)) - np.searchsorted(owners, owners) + 1
        np.minimum.at(self.bar, owners[rank == self._size], merged[rank == self._size])
        kept = (rank <= self._size) & self.holds(owners, merged)
        self._items = np.concatenate([self._items[~touched], owners[kept]])
        self._values = np.concatenate([self._values[~touched], merged[kept]])
        return is_low & self.holds(items, values)

    def holds(self, items: Ints, values: np.ndarray) -> np.ndarray:
        return values <= self.bar[items]


class BandedSample:
    """An exact count of the documents in each band of each item, and a sample of them."""

    def __init__(self, item_ids: pa.Array, size: int, bars: np.ndarray | float = 1.0) -> None:
        """`bars` has a starting limit for each item and band."""
        self._item_ids = item_ids
        self._documents = np.zeros((len(item_ids), BANDS), np.int32)
        self._smallest = Smallest(size, np.broadcast_to(bars, self._documents.shape).ravel())

    def add(self, items: Ints, bands: Ints, drawn: np.ndarray) -> np.ndarray:
        """Counts these documents, and tells which of them are in the sample so far."""
        np.add.at(self._documents, (items, bands), 1)
        return self._smallest.admit(items * BANDS + bands, drawn)

    def holds(self, passages: pa.Table) -> np.ndarray:
        item, band, draw = (passages[name].to_numpy() for name in ("item", "band", "draw"))
        return self._smallest.holds(item * BANDS + band, draw)

    def counts(self) -> pa.Table:
        item, band = np.nonzero(self._documents)
        return pa.table({"item_id": self._item_ids.take(item), "band": band, "documents": self._documents[item, band]})


class SampleOfPassages(BandedSample):
    """Takes each band's documents in the order of their draws, until they have `size` distinct passages.

    Copies of a passage cost no further verdict, so they must not crowd the other passages out. They stay in the sample,
    which is thus still a uniform one of the documents.
    """

    def __init__(self, item_ids: pa.Array, size: int) -> None:
        super().__init__(item_ids, size * MOST_COPIES_PER_PASSAGE)
        self._size = size
        self._first_draws: dict[int, dict[Hashable, float]] = defaultdict(dict)

    def has_room(self, item: int, band: int, draw: float) -> bool:
        return bool(draw <= self._smallest.bar[item * BANDS + band])

    def note(self, item: int, band: int, draw: float, passage: Hashable) -> None:
        """Must be told the passage of each document that `add` admitted and that there is room for."""
        first_draws, bar = self._first_draws[cell := item * BANDS + band], self._smallest.bar
        first_draws[passage] = min(draw, first_draws.get(passage, 1.0))
        if len(first_draws) > self._size:
            del first_draws[max(first_draws, key=first_draws.__getitem__)]
        if len(first_draws) == self._size:
            bar[cell] = min(bar[cell], max(first_draws.values()))


def document_keys(seed: int, doc_ids: list[str], hashes: Ints) -> Ints:
    return np.array([key(f"{seed} {doc_id}") for doc_id in doc_ids], np.int64) ^ hashes


def draws(item_keys: Ints, document_keys: Ints) -> np.ndarray:
    """Returns a random number in [0, 1) that depends only on the item and the document, by SplitMix64's finaliser."""
    mixed = item_keys.astype(np.uint64) + document_keys.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return ((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) / 2.0**53
