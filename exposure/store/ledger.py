"""Which shards a scanning stage has finished, and under which settings."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from exposure.progress import say
from exposure.store.tables import Store, one_of


class Ledger:
    """A shard's rows count only once its unit is listed here, which happens after they are written."""

    def __init__(self, store: Store, stage: str, tables: Sequence[str], units: Mapping[str, str]) -> None:
        """`units` maps the name of each shard of the corpus to the identity of the work on it."""
        self._store, self._stage, self._tables, self._units = store, stage, tables, units
        self._mine = one_of("stage", [stage])

    def resume(self) -> set[str]:
        """Withdraws work that is stale or was cut short, and returns the shards that are done."""
        rows = self._store.read("units", where=self._mine).to_pylist()
        valid = [row for row in rows if self._units.get(row["shard"]) == row["unit"]]
        if stale := len(rows) - len(valid):
            say(f"{self._stage}: withdrawing {stale:,} shards that changed, are gone or had other settings")
        done = {row["shard"] for row in valid}
        self._store.replace("units", valid, self._mine)
        for table in self._tables:
            self._store.delete(table, f"NOT ({one_of('shard', done)})" if done else None)
        return done

    def commit(self, tallies: Mapping[str, Mapping[str, int]]) -> None:
        rows = [
            {"stage": self._stage, "shard": shard, "unit": self._units[shard], "tally": json.dumps(tally)}
            for shard, tally in tallies.items()
        ]
        self._store.append("units", rows)


def total_tally(store: Store, stage: str, shards: Iterable[str]) -> dict[str, int]:
    """What `stage` read and dropped in these shards."""
    total: Counter[str] = Counter()
    where = f"{one_of('stage', [stage])} AND {one_of('shard', shards)}"
    for tally in store.read("units", ["tally"], where)["tally"].to_pylist():
        total.update(json.loads(tally))
    return dict(sorted(total.items()))
