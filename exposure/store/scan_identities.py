"""The identity of each shard's scan, which is the content of its file and the settings of the stage.

A file is known by its digest, a hash of all its bytes. The digest is stored under the file's signature, which changes
whenever the file is written, so a file is hashed only once. When a finished scan no longer fits, the user is told which
key or file differs, with both values.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from operator import call
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from exposure.corpus.files import digest_of
from exposure.corpus.shards import Shard
from exposure.identity import Identity, fingerprint
from exposure.progress import progress
from exposure.settings import CorpusSettings
from exposure.store.records import ItemsRecord
from exposure.store.set_aside import SetAside
from exposure.store.tables import one_of

if TYPE_CHECKING:
    from exposure.store.study import Study

_ITEM_SETS = "item set"
_IN_SKETCHES = ("corpus.text_column", "corpus.where")

# Up to this size, reading the files here is quicker than starting Spark.
_MOST_BYTES_ON_THE_DRIVER = 1_000_000_000
_THREADS, _FILES_PER_CORE, _MOST_FILES_AT_ONCE = 8, 16, 512

Result = TypeVar("Result")


class Origin(NamedTuple):
    """Where a scan's key came from. Moving a corpus changes `corpus` and `file`, and not the key."""

    settings: dict[str, object]
    corpus: str | None = None
    file: str | None = None
    contents: str | None = None
    """The file's number of documents and its sketch, a cheap fingerprint, as they are shown to the user."""
    digest: str | None = None


class ScanIdentities:
    """The key that a current scan of each shard has, and the reasons why a finished one has another."""

    def __init__(self, study: "Study", stage: str, method: Identity, chosen: Collection[str]) -> None:
        """`method` has all that affects a scan except its shard. Only `chosen` and scanned shards get digests."""
        self._study, self._stage, corpus = study, stage, study.settings.corpus
        stores = study.store, *(parcel.store for parcel in SetAside(study.store).parcels(stage))
        scanned = {row["shard"] for store in stores for row in store.rows("units", ["shard"], one_of("stage", [stage]))}
        scanned.update(chosen)
        needed = [each for each in study.shards if each.name in scanned]
        known = {each.name: each for each in identified(study, needed)}
        self.shards = [known.get(each.name, each) for each in study.shards]
        self.keys = {each.name: scan_key(each, method) for each in self.shards}
        self._settings = method | {"corpus.text_column": corpus.text_column, "corpus.where": corpus.where}
        self._now = {each.name: origin_of(each, method, corpus) for each in self.shards}

    def note(self) -> None:
        origins = {self.keys[name]: origin._asdict() for name, origin in self._now.items()}
        self._study.identities.note(self._stage, origins)

    def note_item_set(self, item_set: str) -> None:
        self._study.identities.note(_ITEM_SETS, {item_set: self._items()})

    def explain(self, leaving: Sequence[tuple[str, str | None, str]]) -> str:
        """Says why scans no longer fit. `leaving` holds the shard, the item set and the key of each."""
        other_keys = {shard: key for shard, _, key in leaving if self.keys.get(shard) != key}
        if not other_keys:
            return self._explain_items({item_set for _, item_set, _ in leaving})
        before = dict(sorted(_origins(self._study, self._stage, other_keys).items()))
        settings = [
            change
            for shard, old in before.items()
            for change in Identity(self._now[shard].settings if shard in self._now else self._settings).changes_since(
                old.settings
            )
        ]
        reasons = [*dict.fromkeys(settings), *self._explain_files(before, is_explained=bool(settings))]
        return "; ".join(reasons) or "the files or the settings differ from those that they were made with"

    def _explain_files(self, before: Mapping[str, Origin], is_explained: bool) -> list[str]:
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
        noted = self._study.identities.noted(_ITEM_SETS)
        now = self._items()
        changes = [each for name in sorted(noted) if name in item_sets for each in now.changes_since(noted[name])]
        return "; ".join(["the items that they looked for have changed", *list(dict.fromkeys(changes))[:3]])

    def _items(self) -> Identity:
        settings, items = self._study.settings, self._study.records.require(ItemsRecord)
        keys = {"items.path": settings.items.path, "relations": settings.relations, "count.best": settings.count.best}
        keys |= {"items.aliases": settings.items.aliases}
        return Identity(keys) | {
            "the number of items": items.items,
            "their fingerprint": items.fingerprint[:8],
        }


def scan_key(shard: Shard, method: Identity) -> str:
    return fingerprint(shard.fingerprint, method.key)


def origin_of(shard: Shard, method: Identity, corpus: CorpusSettings) -> Origin:
    """In a mixture, each corpus has its own path, and may have its own text column and filter."""
    settings = method | {"corpus.text_column": shard.text_column, "corpus.where": shard.where}
    path = corpus.path if shard.corpus is None else corpus.paths_by_name[shard.corpus]
    documents = f"{sum(shard.group_rows):,} documents, " if shard.group_rows else ""
    return Origin(settings, path, shard.path, f"{documents}fingerprint {shard.sketch[:8]}", shard.digest)


def keys_that_found_the_items(study: "Study") -> dict[str, Any]:
    """The keys that `count` had when it last searched for new items, such as `relations` and `items.aliases`."""
    noted, items = study.identities.noted(_ITEM_SETS), study.records.stored().get("items")
    current = study.store.read("item_sets", ["item_set"])["item_set"].unique().to_pylist()
    of_scans = (noted[name] for name in sorted(current) if name in noted)
    return next((each for each in of_scans if items and each["their fingerprint"] == items.fingerprint[:8]), {})


def corpus_of_count(study: "Study") -> dict[str, object]:
    """The keys of `corpus` that name what `count` read. The result is empty if the store has not recorded them."""
    origin, counted = next(iter(_origins_of_count(study).values()), None), study.records.stored().get("count")
    if origin is None or origin.corpus is None or counted is None:
        return {}
    mixture = {name: each.model_copy(update={"where": None}) for name, each in counted.mixture.items()}
    keys = {"text_column": counted.text_column, "skip_damaged": counted.skip_damaged}
    return keys | ({"mixture": mixture} if mixture else {"path": origin.corpus})


def unchanged_since_count(study: "Study", shards: Sequence[Shard]) -> set[str]:
    """The shards that have the same digest, text column and filter as when `count` scanned them."""
    return {
        shard.name
        for shard, origin in _beside_their_scans(study, shards)
        if shard.digest == origin.digest
        and [origin.settings[key] for key in _IN_SKETCHES] == [shard.text_column, shard.where]
    }


def alike_since_count(study: "Study", shards: Sequence[Shard]) -> set[str]:
    """The shards that are not known to differ from what `count` read. Without a digest, their sketches decide."""
    sketches = {name: origin.contents for name, origin in _origins_of_count(study).items() if not origin.digest}
    now = {each.name: origin_of(each, Identity(), study.settings.corpus).contents for each in shards}
    return {name for name in now if sketches.get(name) == now[name]} | unchanged_since_count(study, shards)


def edited_since_count(study: "Study", shards: Sequence[Shard]) -> list[Shard]:
    """The shards whose files are known to differ from those that `count` read."""
    return [shard for shard, origin in _beside_their_scans(study, shards) if shard.digest != origin.digest]


def _beside_their_scans(study: "Study", shards: Sequence[Shard]) -> list[tuple[Shard, Origin]]:
    origins = {name: origin for name, origin in _origins_of_count(study).items() if origin.digest}
    return [(each, origins[each.name]) for each in identified(study, [each for each in shards if each.name in origins])]


def _origins_of_count(study: "Study") -> dict[str, Origin]:
    units = study.store.read("units", ["shard", "unit"], "stage = 'count'").to_pylist()
    return _origins(study, "count", {row["shard"]: row["unit"] for row in units})


def _origins(study: "Study", stage: str, units: Mapping[str, str]) -> dict[str, Origin]:
    noted: dict[str, Any] = study.identities.noted(stage)
    return {name: Origin(**noted[unit]) for name, unit in units.items() if unit in noted}


def _is_another_file(old: Origin, new: Origin, is_explained: bool) -> bool:
    if old.digest and new.digest:
        return old.digest != new.digest
    # Another text column or filter alters every sketch.
    is_comparable = old.contents and all(old.settings.get(key) == new.settings[key] for key in _IN_SKETCHES)
    return old.contents != new.contents and bool(is_comparable or not is_explained)


def _shown(origin: Origin) -> str | None:
    if origin.contents and origin.digest:
        return f"{origin.contents.partition('fingerprint')[0]}SHA-256 {origin.digest[:8]}"
    return origin.contents


def _and_more(shards: Sequence[str]) -> str:
    return f", and likewise for {len(shards) - 1:,} more" if len(shards) > 1 else ""


def identified(study: "Study", shards: Sequence[Shard]) -> list[Shard]:
    """Gives the shards their digests, so that their fingerprints show any edit. New digests are stored."""
    known = {row["signature"]: row["digest"] for row in study.store.rows("digests")}
    digests = {each.name: each.digest or each.stated_digest or known.get(each.signature) for each in shards}
    unknown = [each for each in shards if not digests[each.name] and each.skipped_bytes is None]
    for found in read_each(study, "checksums", unknown, lambda group: [partial(digest_of, each.uri) for each in group]):
        digests |= {shard.name: digest for shard, digest in found}
        if rows := [{"signature": shard.signature, "digest": digest} for shard, digest in found if shard.signature]:
            study.store.append("digests", rows)
    return [replace(each, digest=digests[each.name]) if each.skipped_bytes is None else each for each in shards]


def read_each(
    study: "Study", label: str, shards: Sequence[Shard], jobs: Callable[[Sequence[Shard]], list[Callable[[], Result]]]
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
