"""Which items each shard has been searched for, so that added items and added shards cost only themselves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np
import pyarrow as pa
import xxhash

from exposure.arrays import Flags, Ints
from exposure.store.scans import Scan, Scans
from exposure.store.tables import Store, one_of


class ItemScans:
    """The finished scans, with the items that each looked for.

    An item is known by its digest, a hash of all that affects its counts. A scan is current only while all of its
    items are. It cannot be kept for some of them, since a row of `hits` covers all the items in a document at once.
    """

    def __init__(self, store: Store, scans: Scans, digests: Ints) -> None:
        self._store, self._scans, self._digests = store, scans, digests
        self._holds: dict[str | None, Flags] = {}
        self._current: set[Scan] = set()

    def resume(self, later_shards_depend: bool) -> bool:
        """Brings the tables in line with the corpus and the items, and tells whether any finished scan is left."""
        self._current = self._scans.reconcile(self._items_of, later_shards_depend)
        self._holds = {scan.item_set: self._holds[scan.item_set] for scan in self._current}
        self._store.delete("item_sets", f"NOT ({one_of('item_set', filter(None, self._holds))})")
        return bool(self._current)

    def set_aside(self, shards: Iterable[str], reason: str) -> None:
        names = set(shards)
        leaving = {scan for scan in self._current if scan.shard in names}
        self._scans.set_aside(leaving, reason)
        self._current -= leaving

    def gaps(self, shards: Iterable[str]) -> Iterator[tuple[list[str], Flags]]:
        """Groups neighbouring shards that lack the same items, and yields each group with those items."""
        done = defaultdict(set)
        for each in self._current:
            done[each.shard].add(each.item_set)
        for item_sets, run in groupby(sorted(shards), lambda shard: done[shard]):
            missing = np.ones(len(self._digests), bool)
            for name in item_sets:
                missing &= ~self._holds[name]
            if missing.any():
                yield list(run), missing

    def complete(self, shards: Iterable[str]) -> list[str]:
        names = set(shards)
        return sorted(names.difference(*(run for run, _ in self.gaps(names))))

    def name_of(self, items: Flags) -> str:
        """Names a set of items and stores its members, which must happen before any row refers to it."""
        name = identity_of(self._digests[items])
        if name not in self._holds:
            self._store.append(
                "item_sets", pa.table({"item_set": pa.repeat(name, items.sum()), "digest": self._digests[items]})
            )
            self._holds[name] = items
        return name

    def commit(self, tallies: dict[str, dict[str, int]], item_set: str) -> None:
        self._scans.commit(tallies, item_set)
        self._current |= {Scan(shard, item_set) for shard in tallies}

    def _items_of(self, store: Store, item_set: str | None) -> Flags | None:
        members = store.read("item_sets", ["digest"], one_of("item_set", [item_set or ""]))["digest"].to_numpy()
        if not len(members) or (holds := np.isin(self._digests, members)).sum() < len(members):
            return None
        self._holds[item_set] = holds
        return holds


def identity_of(digests: Ints) -> str:
    return xxhash.xxh3_64_hexdigest(np.sort(digests).astype("<i8").tobytes())
