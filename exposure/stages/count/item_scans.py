"""Which items each shard has been searched for, so that added items and added shards cost only themselves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np
import pyarrow as pa
import xxhash

from exposure.matching.arrays import Flags, Ints
from exposure.store.tables import Store, one_of
from exposure.study.scans import Scan, Scans


class ItemScans:
    """An item is known by a digest of all that affects its counts.

    A pass stands while all its items do: the rows of `hits` cannot be taken apart by item.
    """

    def __init__(self, store: Store, ledger: Scans, digests: Ints) -> None:
        self._store, self._ledger, self._digests = store, ledger, digests
        self._holds: dict[str | None, Flags] = {}
        self._passes: set[Scan] = set()

    def resume(self, later_shards_depend: bool) -> bool:
        """Withdraws what is out of date, and tells whether any work is left standing."""
        passes, stale = self._ledger.passes()
        if later_shards_depend and stale:
            passes = {each for each in passes if each.shard < min(stale)}
        for name in {each.item_set for each in passes if each.item_set}:
            members = self._store.read("item_sets", ["digest"], one_of("item_set", [name]))["digest"].to_numpy()
            if len(members) and (holds := np.isin(self._digests, members)).sum() == len(members):
                self._holds[name] = holds
        self._keep({each for each in passes if each.item_set in self._holds})
        self._store.delete("item_sets", f"NOT ({one_of('item_set', filter(None, self._holds))})")
        return bool(self._passes)

    def withdraw(self, shards: Iterable[str]) -> None:
        names = set(shards)
        self._keep({each for each in self._passes if each.shard not in names})

    def gaps(self, shards: Iterable[str]) -> Iterator[tuple[list[str], Flags]]:
        """Runs of shards, in name order, and the items that they all still lack."""
        done = defaultdict(set)
        for each in self._passes:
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
        """Stores the set's members, before any row can refer to it."""
        name = identity_of(self._digests[items])
        if name not in self._holds:
            self._store.append(
                "item_sets", pa.table({"item_set": pa.repeat(name, items.sum()), "digest": self._digests[items]})
            )
            self._holds[name] = items
        return name

    def commit(self, tallies: dict[str, dict[str, int]], item_set: str) -> None:
        self._ledger.commit(tallies, item_set)
        self._passes |= {Scan(shard, item_set) for shard in tallies}

    def _keep(self, passes: set[Scan]) -> None:
        self._ledger.keep_only(passes)
        self._passes = passes


def identity_of(digests: Ints) -> str:
    return xxhash.xxh3_64_hexdigest(np.sort(digests).astype("<i8").tobytes())
