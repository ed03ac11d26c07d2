"""Tells the user why finished scans no longer fit: which key or file differs, with both values."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from exposure.corpus.inspection import Shard
from exposure.settings import CorpusSettings, NamedCorpus
from exposure.store.digests import identified
from exposure.store.identities import Description, differences
from exposure.store.study import Study
from exposure.versions import FIRST_VERSIONS

_ITEM_SETS = "item set"
_IN_SKETCHES = ("corpus.text_column", "corpus.where")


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
