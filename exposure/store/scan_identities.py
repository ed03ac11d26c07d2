"""The identity of each shard's scan: the content of its file, and the method of the stage.

Formats 1 and 2 knew a file only by its sketch, and evaluated SQL with guessed types. Such a scan keeps its identity if
the shard, read once by today's code, has the documents that the scan noted. From then on it is tied to that content.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.corpus.inspection import Shard
from exposure.corpus.reader import read_split, split_shards
from exposure.identity import fingerprint
from exposure.progress import say
from exposure.store.digests import identified, read_each
from exposure.store.set_aside import SetAside
from exposure.store.study import Study
from exposure.store.tables import Store, one_of


class _Noted(NamedTuple):
    """What a scan tells of the documents that it read."""

    tally: Mapping[str, int]
    rows: np.ndarray
    hashes: np.ndarray
    groups: set[tuple[str, str, int]]


class ScanIdentities:
    def __init__(self, study: Study, stage: str, chosen: Collection[str]) -> None:
        self._study, self._stage = study, stage
        self._stored: dict[tuple[str, str], tuple[Store, str]] = {
            (row["shard"], row["unit"]): (store, row["tally"])
            for store in (*(parcel.store for parcel in SetAside(study.store).parcels(stage)), study.store)
            for row in store.rows("units", where=one_of("stage", [stage]))
        }
        # A study of a few shards must not read all the others.
        needed = {*chosen, *(shard for shard, _ in self._stored)}
        known = {each.name: each for each in identified(study, [each for each in study.shards if each.name in needed])}
        self.shards = [known.get(each.name, each) for each in study.shards]

    def is_stored(self, shard: str, identity: str) -> bool:
        """Whether this scan is finished, be it current or set aside."""
        return (shard, identity) in self._stored

    def under(self, method: str) -> dict[str, str]:
        own = {each.name: fingerprint(each.fingerprint, method) for each in self.shards}
        older = {each.name: fingerprint(each.sketch, method) for each in self.shards}
        checks = list(self._study.store.rows("checked_scans"))
        settled = {(row["shard"], row["identity"]) for row in checks} | self._stored.keys()
        unclaimed = self._stored.keys() - {(row["shard"], row["unit"]) for row in checks}
        unchecked = [
            each
            for each in self.shards
            if (each.name, own[each.name]) not in settled and (each.name, older[each.name]) in unclaimed
        ]
        if unchecked:
            say(f"{self._stage}: checking once that an older release's scans of {len(unchecked):,} shards still fit")
        for found in read_each(self._study, "checking", unchecked, partial(self._checks, older)):
            rows = [
                {"shard": each.name, "identity": own[each.name], "digest": each.digest}
                | {"unit": older[each.name] if fits else None}
                for each, fits in found
            ]
            self._study.store.append("checked_scans", rows)
            checks += rows
        kept = (row for row in checks if row["unit"] and own.get(row["shard"]) == row["identity"])
        return own | {row["shard"]: row["unit"] for row in kept}

    def _checks(self, units: Mapping[str, str], shards: Sequence[Shard]) -> list[Callable[[], bool]]:
        settings, is_count = self._study.settings, self._stage == "count"
        crop, entries = (settings.count.crop, settings.corpus.group_by) if is_count else (None, [])
        tallies_by_store: dict[Store, dict[str, Any]] = defaultdict(dict)
        for shard in shards:
            store, tally = self._stored[shard.name, units[shard.name]]
            tallies_by_store[store][shard.name] = json.loads(tally)
        noted = {}
        for store, tallies in tallies_by_store.items():
            groups = defaultdict(set)
            for row in store.rows("shard_groups", where=one_of("shard", tallies)) if entries else ():
                groups[row["shard"]].add((row["group_by"], row["value"], row["documents"]))
            seen = store.read(
                "hits" if is_count else "mentions", ["shard", "row", "doc_hash"], one_of("shard", tallies)
            )
            for name, tally in tallies.items():
                its = seen.filter(pc.equal(seen["shard"], pa.scalar(name))).sort_by("row")
                noted[name] = _Noted(tally, its["row"].to_numpy(), its["doc_hash"].to_numpy(), groups[name])
        return [partial(_fits, each, noted[each.name], crop, entries) for each in shards]


def _fits(shard: Shard, noted: _Noted, crop: int | None, entries: Sequence[str]) -> bool:
    if "skipped_files" in noted.tally:
        return True
    kept = size = 0
    groups = Counter[tuple[str, str]]()
    for documents in (each for split in split_shards([shard], sum(shard.group_bytes)) for each in read_split(split)):
        kept += len(documents.texts) - documents.filtered_out
        size += pc.sum(pc.binary_length(documents.texts)).as_py()
        groups.update(group for row in documents.groups or () for group in zip(entries, row or (), strict=False))
        low, high = noted.rows.searchsorted([documents.first_row, documents.first_row + len(documents.texts)])
        hashes = np.array((documents.cropped(crop) if crop else documents).hashes(), np.int64)
        if (hashes[noted.rows[low:high] - documents.first_row] != noted.hashes[low:high]).any():
            return False
    is_as_large = (kept, size) == (noted.tally.get("documents", 0), noted.tally.get("bytes", 0))
    return is_as_large and {(*group, count) for group, count in groups.items()} == noted.groups
