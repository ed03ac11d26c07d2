"""The finished scans of `extract` or `count`: which are current, which are set aside, and which come back.

A scan is one shard, searched once under one set of settings. Its rows count only once the table `units` lists it,
and it is listed only after they are written. Every step here keeps to that order, so a kill loses no finished scan.
Scans that no longer fit are moved into a parcel, which is a small store under STORE/set_aside.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cache
from typing import NamedTuple

import numpy as np

from exposure.arrays import Flags
from exposure.progress import say
from exposure.store.scan_identities import ScanIdentities
from exposure.store.set_aside import Parcel, SetAside
from exposure.store.tables import Store, one_of

COUNT_TABLES = ("counts", "band_counts", "alias_counts", "shard_candidates", "hits", "shard_groups")


class Scan(NamedTuple):
    """One search of a shard. `count` searches a shard again for added items, so its scans also name their item set."""

    shard: str
    item_set: str | None = None


ItemsOf = Callable[[Store, str | None], Flags | None]
"""Which of the study's items a stored item set covers, or None if it holds an item that the study no longer has."""


class _Place(NamedTuple):
    """The study's own tables or a parcel, with the scans there that fit the current corpus and settings."""

    store: Store
    parcel: Parcel | None
    fitting: dict[str, list[Scan]]


def _everything(store: Store, item_set: str | None) -> Flags:
    return np.ones(1, bool)


class Scans:
    def __init__(
        self,
        store: Store,
        stage: str,
        tables: Sequence[str],
        identities: ScanIdentities | None = None,
    ) -> None:
        """`tables` hold the scans' rows. Without `identities`, no stored scan fits."""
        self._store, self._stage, self._tables, self._identities = store, stage, tables, identities
        self._keys, self._mine = identities.keys if identities else {}, one_of("stage", [stage])

    def resume(self) -> set[str]:
        """For a stage that scans each shard once: brings its tables up to date, and returns the finished shards."""
        return {scan.shard for scan in self.reconcile()}

    def reconcile(self, items_of: ItemsOf = _everything, later_shards_depend: bool = False) -> set[Scan]:
        """Sets aside the scans that no longer fit, brings back those that fit again, and returns the current ones.

        With `later_shards_depend`, a changed shard also makes the scans of all the shards after it unfit.
        """
        stored, items_of = self._listed(self._store), cache(items_of)
        places = [self._place(None, items_of, later_shards_depend)]
        places += [
            self._place(parcel, items_of, later_shards_depend) for parcel in SetAside(self._store).parcels(self._stage)
        ]
        staying, *returning = _widest_choice(places, self._keys, items_of)
        leaving, reason = stored.keys() - staying, "they do not fit"
        if leaving and self._identities:
            reason = self._identities.explain([(*scan, stored[scan]) for scan in leaving])
        self.set_aside(leaving, reason)
        for place, scans in zip(places[1:], returning, strict=True):
            if place.parcel and scans:
                self._bring_back(place.parcel, scans)
        if self._identities:
            self._identities.note()
        return staying.union(*returning)

    def set_aside(self, scans: Set[Scan], reason: str) -> None:
        """Moves these scans into a parcel, and deletes the rows of any scan that never finished."""
        stored = self._listed(self._store)
        if scans:
            say(f"{self._stage}: setting aside the scans of {_shards_in(scans)}, because {reason}")
            beside = {scan.shard: identity for scan, identity in stored.items()}
            with SetAside(self._store).packing(self._stage, reason, scanned_beside=beside) as parcel:
                self._copy(scans, self._store, parcel)
        self._keep_only(stored.keys() - scans, self._store)

    def set_all_aside(self, reason: str) -> None:
        self.set_aside(self._listed(self._store).keys(), reason)

    def commit(self, tallies: Mapping[str, Mapping[str, int]], item_set: str | None = None) -> None:
        """Lists the scans of these shards as finished. A tally is what a scan read and dropped."""
        rows = [
            {"stage": self._stage, "shard": shard, "unit": self._keys[shard]}
            | {"tally": json.dumps(tally), "item_set": item_set}
            for shard, tally in tallies.items()
        ]
        self._store.append("units", rows)

    def _listed(self, store: Store) -> dict[Scan, str]:
        rows = store.read("units", ["shard", "item_set", "unit"], self._mine).to_pylist()
        return {Scan(row["shard"], row["item_set"]): row["unit"] for row in rows}

    def _place(self, parcel: Parcel | None, items_of: ItemsOf, later_shards_depend: bool) -> _Place:
        store = parcel.store if parcel else self._store
        listed = self._listed(store)
        beside = parcel.details["scanned_beside"] if parcel else {scan.shard: each for scan, each in listed.items()}
        changed = [shard for shard, identity in beside.items() if self._keys.get(shard) != identity]
        first_changed = min(changed) if changed and later_shards_depend else None
        fitting = defaultdict(list)
        for scan, identity in listed.items():
            is_same = self._keys.get(scan.shard) == identity
            comes_first = first_changed is None or scan.shard < first_changed
            if is_same and comes_first and items_of(store, scan.item_set) is not None:
                fitting[scan.shard].append(scan)
        return _Place(store, parcel, fitting)

    def _bring_back(self, parcel: Parcel, scans: Set[Scan]) -> None:
        say(f"{self._stage}: the scans of {_shards_in(scans)} fit again, and come back from {parcel.name}")
        self._copy(scans, parcel.store, self._store)
        if others := self._listed(parcel.store).keys() - scans:
            self._keep_only(others, parcel.store)
            for table in filter(parcel.store.exists, self._tables):
                parcel.store.vacuum(table)
        else:
            SetAside(self._store).remove(parcel)

    def _copy(self, scans: Set[Scan], source: Store, target: Store) -> None:
        for table in self._tables:
            source.copy_to(target, table, _rows_of(scans))
        known = set(target.read("item_sets", ["item_set"])["item_set"].unique().to_pylist())
        if item_sets := {scan.item_set for scan in scans if scan.item_set} - known:
            source.copy_to(target, "item_sets", one_of("item_set", item_sets))
        source.copy_to(target, "units", f"{self._mine} AND ({_rows_of(scans)})")

    def _keep_only(self, scans: Set[Scan], store: Store) -> None:
        rows = store.read("units", where=self._mine).to_pylist()
        kept = [row for row in rows if Scan(row["shard"], row["item_set"]) in scans]
        if len(kept) < len(rows):
            store.replace("units", kept, self._mine)
        for table in self._tables:
            store.delete(table, f"NOT ({_rows_of(scans)})" if scans else None)


def total_tally(store: Store, stage: str, shards: Iterable[str]) -> dict[str, int]:
    """Sums what `stage` read and dropped in these shards. A shard that it scanned several times counts once."""
    total: Counter[str] = Counter()
    for tally in tallies_of(store, stage, shards).values():
        total.update(tally)
    return dict(sorted(total.items()))


def tallies_of(store: Store, stage: str, shards: Iterable[str]) -> dict[str, dict[str, int]]:
    where = f"{one_of('stage', [stage])} AND {one_of('shard', shards)}"
    return {
        row["shard"]: json.loads(row["tally"]) for row in store.read("units", ["shard", "tally"], where).to_pylist()
    }


def _widest_choice(places: Sequence[_Place], shards: Iterable[str], items_of: ItemsOf) -> list[set[Scan]]:
    """Chooses the scans to use from each place, so that each shard has as many items as possible and none twice."""

    def starting_with(first: int, offers: Sequence[tuple[int, str | None]]) -> tuple[int, list[tuple[int, str | None]]]:
        covered, taken = np.zeros(1, bool), []
        for number, item_set in sorted(offers, key=lambda offer: offer[0] != first):
            items = items_of(places[number].store, item_set)
            if items is not None and not (covered & items).any():
                covered = covered | items
                taken.append((number, item_set))
        return int(covered.sum()), taken

    @cache
    def best(offers: tuple[tuple[int, str | None], ...]) -> list[tuple[int, str | None]]:
        # On a tie `max` takes the first, which leaves the study's own tables as they are.
        return max((starting_with(first, offers) for first in range(len(places))), key=lambda each: each[0])[1]

    chosen: list[set[Scan]] = [set() for _ in places]
    for shard in shards:
        offers = ((number, scan.item_set) for number, place in enumerate(places) for scan in place.fitting[shard])
        for number, item_set in best(tuple(offers)):
            chosen[number].add(Scan(shard, item_set))
    return chosen


def _shards_in(scans: Iterable[Scan]) -> str:
    count = len({scan.shard for scan in scans})
    return "1 shard" if count == 1 else f"{count:,} shards"


def _rows_of(scans: Iterable[Scan]) -> str:
    shards = defaultdict(list)
    for scan in scans:
        shards[scan.item_set].append(scan.shard)
    return " OR ".join(
        one_of("shard", names) + (f" AND {one_of('item_set', [item_set])}" if item_set else "")
        for item_set, names in shards.items()
    )
