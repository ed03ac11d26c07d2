"""Tells the user why finished scans no longer fit: which key or file differs, with both values."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from exposure.corpus.inspection import Shard
from exposure.errors import ExposureError
from exposure.settings import CorpusSettings, NamedCorpus
from exposure.study.identities import Description, differences
from exposure.study.study import Study
from exposure.versions import FIRST_VERSIONS

_ITEM_SETS = "item set"
_IN_FINGERPRINTS = ("corpus.text_column", "corpus.where")


class _Origin(NamedTuple):
    """Where a scan's identity came from. Moving a corpus changes `corpus` and `file`, and not the identity."""

    settings: Description
    corpus: str | None = None
    file: str | None = None
    contents: str | None = None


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
            return _Origin(settings, corpus.path, shard.path, _contents(shard))
        settings = settings | {"corpus.text_column": shard.text_column, "corpus.where": shard.where}
        return _Origin(settings, corpus.paths_by_name[shard.corpus], shard.path, _contents(shard))

    def _settings_of(self, shard: str) -> Description:
        return self._now[shard].settings if shard in self._now else self._settings

    def note(self, identities: Mapping[str, str]) -> None:
        origins = {identities[name]: origin._asdict() for name, origin in self._now.items()}
        self._study.identities.note(self._stage, origins)

    def note_item_set(self, item_set: str) -> None:
        self._study.identities.note(_ITEM_SETS, {item_set: self._items()})

    def explain(self, leaving: Sequence[tuple[str, str | None, str]], identities: Mapping[str, str]) -> str:
        """`leaving` holds the shard, item set and identity of each scan that is about to be set aside."""
        noted = self._study.identities.described(self._stage)
        before = {
            shard: _Origin(**noted[identity]) if identity in noted else self._from_last_run()  # type: ignore[arg-type]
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
        return "the settings differ from those that they were made with"

    def _explain_files(self, before: Mapping[str, _Origin], is_explained: bool) -> list[str]:
        gone = [shard for shard in before if shard not in self._now]
        # Another text column or filter alters every fingerprint. A scan with no noted origin may differ in anything.
        changed = [
            shard
            for shard, origin in before.items()
            if shard in self._now and origin.contents != self._now[shard].contents
            if not is_explained or all(origin.settings.get(k) == self._settings_of(shard)[k] for k in _IN_FINGERPRINTS)
            if not is_explained or origin.contents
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
            was = f"was {old.file} ({old.contents})" if old.file else "was another file or had other settings,"
            reasons.append(f"the shard {changed[0]} {was} and is now {new.file} ({new.contents}){_and_more(changed)}")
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


def require_the_filter_of_count(study: Study) -> None:
    """Later stages read no documents, so a new filter, group or crop would silently change nothing."""
    corpus, crop = study.settings.corpus, study.settings.count.crop
    if not (corpus.where or corpus.group_by or corpus.paths_by_name or crop):
        return
    if (counted := study.records.stored().get("count")) is None:
        return
    new = [f"corpus.group_by={each}" for each in corpus.group_by if each not in counted.details.get("group_by", ())]
    if corpus.where not in (None, counted.details.get("where")):
        new.append(f"corpus.where={corpus.where!r}")
    if crop not in (None, counted.details.get("crop")):
        new.append(f"count.crop={crop}")
    for name, each in corpus.mixture.items():
        if each.where not in (None, counted.details.get("mixture", {}).get(name, {}).get("where")):
            new.append(f"corpus.mixture.{name}.where={each.where!r}")
    if new:
        raise ExposureError(f"count did not have {new[0]}; run `exposure count` with it first")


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
    origins = _origins_of_count(study)
    return {each.name for each in shards if each.name in origins and origins[each.name].contents == _contents(each)}


def _origins_of_count(study: Study) -> dict[str, _Origin]:
    noted: dict[str, Any] = study.identities.described("count")
    units = study.store.read("units", ["shard", "unit"], "stage = 'count'").to_pylist()
    return {row["shard"]: _Origin(**noted[row["unit"]]) for row in units if row["unit"] in noted}


def _contents(shard: Shard) -> str:
    documents = f"{sum(shard.group_rows):,} documents, " if shard.group_rows else ""
    return f"{documents}fingerprint {shard.fingerprint[:8]}"


def _and_more(shards: Sequence[str]) -> str:
    return f", and likewise for {len(shards) - 1:,} more" if len(shards) > 1 else ""
