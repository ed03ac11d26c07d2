"""The identity of each shard's scan, which is the content of its file and the method of the stage.

Formats 1 and 2 knew a file only by its sketch, and evaluated SQL with guessed types. Such a scan keeps its identity if
the shard, read once by today's code, has the documents that the scan noted. From then on it is tied to that content.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.corpus.files import digest_of
from exposure.corpus.reader import read_split
from exposure.corpus.shards import Shard, split_shards
from exposure.identity import fingerprint
from exposure.progress import progress, say
from exposure.settings import CorpusSettings, NamedCorpus
from exposure.store.identities import Description, differences
from exposure.store.set_aside import SetAside
from exposure.store.study import Study
from exposure.store.tables import Store, one_of
from exposure.versions import FIRST_VERSIONS

_ITEM_SETS = "item set"
_IN_SKETCHES = ("corpus.text_column", "corpus.where")

# Up to this size, reading the files here is quicker than starting Spark.
_MOST_BYTES_ON_THE_DRIVER = 1_000_000_000
_THREADS, _FILES_PER_CORE, _MOST_FILES_AT_ONCE = 8, 16, 512

Result = TypeVar("Result")


class _Origin(NamedTuple):
    """Where a scan's identity came from. Moving a corpus changes `corpus` and `file`, and not the identity."""

    settings: Description
    corpus: str | None = None
    file: str | None = None
    contents: str | None = None
    """The file as it is shown to the user."""
    digest: str | None = None


class ScanChanges:
    def __init__(self, study: Study, stage: str, settings: Description, shards: Sequence[Shard]) -> None:
        """Must be made before the stage starts to write, while the record of its last run is still there."""
        self._study, self._stage, corpus = study, stage, study.settings.corpus
        self._settings = {**settings, "corpus.text_column": corpus.text_column, "corpus.where": corpus.where}
        self._now = {each.name: self._origin(each) for each in shards}
        self._last_run = study.records.stored().get(stage)

    def _origin(self, shard: Shard) -> _Origin:
        """In a mixture, each corpus has its own path, and may have its own text column and filter."""
        corpus, settings = self._study.settings.corpus, self._settings
        if shard.corpus is None:
            return _Origin(settings, corpus.path, shard.path, _contents(shard), shard.digest)
        settings = settings | {"corpus.text_column": shard.text_column, "corpus.where": shard.where}
        return _Origin(settings, corpus.paths_by_name[shard.corpus], shard.path, _contents(shard), shard.digest)

    def _settings_of(self, shard: str) -> Description:
        return self._now[shard].settings if shard in self._now else self._settings

    def note(self, identities: Mapping[str, str]) -> None:
        origins = {identities[name]: origin._asdict() for name, origin in self._now.items()}
        self._study.identities.note(self._stage, origins)

    def note_item_set(self, item_set: str) -> None:
        self._study.identities.note(_ITEM_SETS, {item_set: self._items()})

    def explain(self, leaving: Sequence[tuple[str, str | None, str]], identities: Mapping[str, str]) -> str:
        """`leaving` holds the shard, item set and identity of each scan that is about to be set aside."""
        noted = _origins(self._study, self._stage, {shard: identity for shard, _, identity in leaving})
        before = {
            shard: noted.get(shard) or self._from_last_run()
            for shard, _, identity in sorted(leaving, key=lambda scan: scan[0])
            if identities.get(shard) != identity
        }
        if not before:
            return self._explain_items({item_set for _, item_set, _ in leaving})
        settings = [
            each for shard, old in before.items() for each in differences(old.settings, self._settings_of(shard))
        ]
        if reasons := [*dict.fromkeys(settings), *self._explain_files(before, is_explained=bool(settings))]:
            return "; ".join(reasons)
        if not all(origin.digest for origin in before.values()):
            return (
                "the files, or what corpus.where and corpus.group_by give for them, are not what an older release read"
            )
        return "the settings differ from those that they were made with"

    def _explain_files(self, before: Mapping[str, _Origin], is_explained: bool) -> list[str]:
        gone = [shard for shard in before if shard not in self._now]
        changed = [
            shard
            for shard, origin in before.items()
            if shard in self._now and _is_another_file(origin, self._now[shard], is_explained)
        ]
        if not gone and not changed:
            return []
        first = (gone or changed)[0]
        path = self._now[first].corpus if first in self._now else self._study.settings.corpus.location
        earlier = before[first].corpus
        reasons = [f"corpus.path was {earlier} and is now {path}"] if earlier not in (None, path) else []
        if gone:
            reasons.append(f"{path} has no shard {gone[0]}{_and_more(gone)}")
        if changed:
            old, new = before[changed[0]], self._now[changed[0]]
            was = f"was {old.file} ({_shown(old)})" if old.file else "was another file or had other settings,"
            reasons.append(f"the shard {changed[0]} {was} and is now {new.file} ({_shown(new)}){_and_more(changed)}")
        return reasons

    def _explain_items(self, item_sets: set[str | None]) -> str:
        noted = self._study.identities.described(_ITEM_SETS)
        now = self._items()
        changes = [each for name in sorted(noted) if name in item_sets for each in differences(noted[name], now)]
        return "; ".join(["the items that they looked for have changed", *list(dict.fromkeys(changes))[:3]])

    def _items(self) -> Description:
        settings, items = self._study.settings, self._study.records.require("items")
        keys = {"items.path": settings.items.path, "relations": settings.relations, "count.best": settings.count.best}
        keys |= {"items.aliases": settings.items.aliases}
        return keys | {"the number of items": items.details["items"], "their fingerprint": items.fingerprint[:8]}

    def _from_last_run(self) -> _Origin:
        """Version 0.1.0 noted no origins, but the stage's record holds the settings that users change most."""
        details = self._last_run.details if self._last_run else {}
        keys = {"window": "count.window", "candidates": "count.candidates", "seed": "seed", "tagger": "tagger.name"}
        keys |= {"text_column": "corpus.text_column", "extractors": "extract.extractors"}
        known = {key: details[name] for name, key in keys.items() if name in details and key in self._settings}
        if self._stage == "extract" and self._last_run:
            known["code version"] = (FIRST_VERSIONS | details.get("code_versions", {}))["mentions"]
        return _Origin(self._settings | known)


def described_for_count(corpus: CorpusSettings) -> dict[str, Any]:
    """The keys of `corpus` that the record of `count` keeps."""
    sources = {name: corpus.mixture[name].model_dump(exclude={"epochs", "weight"}) for name in corpus.paths_by_name}
    return corpus.model_dump(include={"text_column", "skip_damaged", "where", "group_by"}) | {"mixture": sources}


def corpus_of_count(study: Study) -> dict[str, object]:
    """The keys of `corpus` that name what `count` read. There are none if the store does not tell."""
    origin, counted = next(iter(_origins_of_count(study).values()), None), study.records.stored().get("count")
    if origin is None or counted is None:
        return {}
    keys = {name: counted.details[name] for name in ("text_column", "skip_damaged")}
    if sources := counted.details.get("mixture"):
        return keys | {"mixture": {name: NamedCorpus(**each | {"where": None}) for name, each in sources.items()}}
    return keys | {"path": origin.corpus}


def unchanged_since_count(study: Study, shards: Sequence[Shard]) -> set[str]:
    """The shards whose rows are still those that the stored scans of `count` speak of."""
    return {
        shard.name
        for shard, origin in _beside_their_scans(study, shards)
        if shard.digest == origin.digest
        and [origin.settings[key] for key in _IN_SKETCHES] == [shard.text_column, shard.where]
    }


def alike_since_count(study: Study, shards: Sequence[Shard]) -> set[str]:
    """The shards that are not known to differ from what `count` read. An older scan is known only by its sketch."""
    origins = _origins_of_count(study)
    older = (each for each in shards if each.name in origins and not origins[each.name].digest)
    alike = {each.name for each in older if origins[each.name].contents == _contents(each)}
    return alike | unchanged_since_count(study, shards)


def edited_since_count(study: Study, shards: Sequence[Shard]) -> list[Shard]:
    """The shards whose files are known to differ from those that `count` read."""
    return [shard for shard, origin in _beside_their_scans(study, shards) if shard.digest != origin.digest]


def _beside_their_scans(study: Study, shards: Sequence[Shard]) -> list[tuple[Shard, _Origin]]:
    origins = {name: origin for name, origin in _origins_of_count(study).items() if origin.digest}
    return [(each, origins[each.name]) for each in identified(study, [each for each in shards if each.name in origins])]


def _origins_of_count(study: Study) -> dict[str, _Origin]:
    units = study.store.read("units", ["shard", "unit"], "stage = 'count'").to_pylist()
    return _origins(study, "count", {row["shard"]: row["unit"] for row in units})


def _origins(study: Study, stage: str, units: Mapping[str, str]) -> dict[str, _Origin]:
    """The origin of each shard's scan, where one was noted. An older release's scan has the digest of its check."""
    noted: dict[str, Any] = study.identities.described(stage)
    checked = {(row["shard"], row["unit"]): {"digest": row["digest"]} for row in study.store.rows("checked_scans")}
    return {
        name: _Origin(**noted[unit] | checked.get((name, unit), {})) for name, unit in units.items() if unit in noted
    }


def _is_another_file(old: _Origin, new: _Origin, is_explained: bool) -> bool:
    if old.digest and new.digest:
        return old.digest != new.digest
    # Another text column or filter alters every sketch. A scan with no noted origin may differ in anything.
    is_comparable = old.contents and all(old.settings.get(key) == new.settings[key] for key in _IN_SKETCHES)
    return old.contents != new.contents and bool(is_comparable or not is_explained)


def _contents(shard: Shard) -> str:
    documents = f"{sum(shard.group_rows):,} documents, " if shard.group_rows else ""
    return f"{documents}fingerprint {shard.sketch[:8]}"


def _shown(origin: _Origin) -> str | None:
    if origin.contents and origin.digest:
        return f"{origin.contents.partition('fingerprint')[0]}SHA-256 {origin.digest[:8]}"
    return origin.contents


def _and_more(shards: Sequence[str]) -> str:
    return f", and likewise for {len(shards) - 1:,} more" if len(shards) > 1 else ""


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


def identified(study: Study, shards: Sequence[Shard]) -> list[Shard]:
    """Gives the shards their digests, so that their fingerprints show any edit. It writes to the store."""
    known = {row["signature"]: row["digest"] for row in study.store.rows("digests")}
    digests = {each.name: each.digest or each.stated_digest or known.get(each.signature) for each in shards}
    unknown = [each for each in shards if not digests[each.name] and each.skipped_bytes is None]
    for found in read_each(study, "checksums", unknown, lambda group: [partial(digest_of, each.uri) for each in group]):
        digests |= {shard.name: digest for shard, digest in found}
        if rows := [{"signature": shard.signature, "digest": digest} for shard, digest in found if shard.signature]:
            study.store.append("digests", rows)
    return [replace(each, digest=digests[each.name]) if each.skipped_bytes is None else each for each in shards]


def read_each(
    study: Study, label: str, shards: Sequence[Shard], jobs: Callable[[Sequence[Shard]], list[Callable[[], Result]]]
) -> Iterator[list[tuple[Shard, Result]]]:
    """Runs one job for each shard. The results come in groups, so that a kill loses only those of one group."""
    if not shards:
        return
    if (total := sum(each.size for each in shards)) <= _MOST_BYTES_ON_THE_DRIVER:
        with ThreadPoolExecutor(_THREADS) as pool:
            results = list(pool.map(call, jobs(shards)))
        yield list(zip(shards, results, strict=True))
        return
    context, done = study.spark.sparkContext, 0
    step = min(_FILES_PER_CORE * context.defaultParallelism, _MOST_FILES_AT_ONCE)
    with progress(f"corpus, {label}", total / 1e6, "MB") as update:
        for group in (shards[first : first + step] for first in range(0, len(shards), step)):
            tasks = context.parallelize(jobs(group), min(len(group), 2 * context.defaultParallelism))
            yield list(zip(group, tasks.map(call).collect(), strict=True))
            update((done := done + sum(each.size for each in group)) / 1e6)
