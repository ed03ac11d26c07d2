"""Which shards a scanning stage has finished, and under which settings."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from exposure.progress import say
from exposure.store.tables import Store, one_of


class Scan(NamedTuple):
    """One reading of a shard. `count` makes another for items that are added later."""

    shard: str
    item_set: str | None = None


class Scans:
    """A shard's rows count only once its unit is listed here, which happens after they are written."""

    def __init__(self, store: Store, stage: str, tables: Sequence[str], units: Mapping[str, str]) -> None:
        """`units` maps the name of each shard of the corpus to the identity of the work on it."""
        self._store, self._stage, self._tables, self._units = store, stage, tables, units
        self._mine = one_of("stage", [stage])

    def resume(self) -> set[str]:
        """Withdraws work that is stale or was cut short, and returns the shards that are done."""
        valid, _ = self.passes()
        self.keep_only(valid)
        return {each.shard for each in valid}

    def passes(self) -> tuple[set[Scan], set[str]]:
        """Those that still stand, and the shards that changed, are gone or had other settings."""
        rows = self._store.read("units", ["shard", "unit", "item_set"], self._mine).to_pylist()
        stale = {row["shard"] for row in rows if self._units.get(row["shard"]) != row["unit"]}
        return {Scan(row["shard"], row["item_set"]) for row in rows if row["shard"] not in stale}, stale

    def keep_only(self, passes: Set[Scan]) -> None:
        rows = self._store.read("units", where=self._mine).to_pylist()
        kept = [row for row in rows if Scan(row["shard"], row["item_set"]) in passes]
        if len(kept) < len(rows):
            shards = {row["shard"] for row in rows if Scan(row["shard"], row["item_set"]) not in passes}
            say(f"{self._stage}: withdrawing work on {len(shards):,} shards, which is out of date")
            self._store.replace("units", kept, self._mine)
        for table in self._tables:
            self._store.delete(table, f"NOT ({_rows_of(passes)})" if passes else None)

    def commit(self, tallies: Mapping[str, Mapping[str, int]], item_set: str | None = None) -> None:
        rows = [
            {"stage": self._stage, "shard": shard, "unit": self._units[shard]}
            | {"tally": json.dumps(tally), "item_set": item_set}
            for shard, tally in tallies.items()
        ]
        self._store.append("units", rows)


def total_tally(store: Store, stage: str, shards: Iterable[str]) -> dict[str, int]:
    """What `stage` read and dropped in these shards, however often it read each."""
    total: Counter[str] = Counter()
    where = f"{one_of('stage', [stage])} AND {one_of('shard', shards)}"
    for tally in dict(zip(*store.read("units", ["shard", "tally"], where).to_pydict().values(), strict=True)).values():
        total.update(json.loads(tally))
    return dict(sorted(total.items()))


def _rows_of(passes: Iterable[Scan]) -> str:
    shards = defaultdict(list)
    for each in passes:
        shards[each.item_set].append(each.shard)
    return " OR ".join(
        one_of("shard", names) + (f" AND {one_of('item_set', [item_set])}" if item_set else "")
        for item_set, names in shards.items()
    )
