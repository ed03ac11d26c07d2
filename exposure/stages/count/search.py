"""What `count` looks for, and the work of one of its tasks."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.arrays import Ints
from exposure.cluster import scan
from exposure.corpus.shards import Documents
from exposure.identity import Identity, fingerprint, key, short_fingerprint
from exposure.language.names import invented_names
from exposure.language.packs import ENGLISH, Language
from exposure.settings import Settings
from exposure.stages.count import queries
from exposure.stages.count.counter import CoOccurrences
from exposure.stages.count.plan import Plan, make_plan
from exposure.stages.count.projection import Bars, Projection
from exposure.store.bands import ranker_revision
from exposure.store.schemas import SCHEMAS, conformed
from exposure.store.study import Study
from exposure.versions import CODE_VERSIONS

_OF_FACTS = ["item_id", "subject", "subject_aliases", "object", "object_aliases", "relation", "templates"]
_OF_QUESTIONS = ["item_id", "question", "answers"]
COLUMNS = list(dict.fromkeys([*_OF_FACTS, *_OF_QUESTIONS, "lacks_a_name"]))
OUTPUTS = {
    "counts": SCHEMAS["counts"],
    "band_counts": pa.schema(each for each in SCHEMAS["band_counts"] if each.name not in ("kept_below", "passages")),
    "alias_counts": SCHEMAS["alias_counts"],
    "shard_candidates": SCHEMAS["shard_candidates"],
    "hits": SCHEMAS["hits"],
    "shard_groups": SCHEMAS["shard_groups"],
}

_SIZES = pa.schema(map(SCHEMAS["shard_groups"].field, ("group_by", "value", "documents", "bytes")))


@dataclass(frozen=True)
class Sought:
    facts: Plan | None
    questions: queries.Queries | None
    sample_size: int
    """For each band. With questions, the sample must be full even after their best passages are taken out of it."""


def search_identity(study: Study) -> Identity:
    """All that a scan's rows depend on, beyond its shard and its items."""
    settings = study.settings
    counting = settings.count.model_dump(exclude={"commit_mb_per_core", "best"})
    identity = Identity({f"count.{name}": value for name, value in counting.items()})
    identity |= {"seed": settings.seed, "corpus.group_by": settings.corpus.group_by, "language": settings.language}
    identity |= {"code version": CODE_VERSIONS["counts"], "code version of passages": CODE_VERSIONS["candidates"]}
    rules = {
        "band ranker": ranker_revision()[:8],
        "rules of the language": short_fingerprint(_data_of(study.language)),
    }
    return identity | rules


def _data_of(language: Language) -> list[object]:
    """All that a scan reads of its language and of English, with the versions of the libraries that it asks."""
    traits = language.traits
    is_asked = {
        "wordfreq": True,
        "babel": traits.has_cldr_dates,
        "icu4py": traits.question_terms == "stem_starts",
        "opencc": traits.conversions,
        "stopwordsiso": not language.words("function"),
    }
    return [
        traits.model_dump(exclude_defaults=True),
        # Only marking reads the patterns, and only mining the kinds.
        [each.pack("words") | {"patterns": None, "kinds": None} for each in (language, ENGLISH)],
        language.pack("countries"),
        ENGLISH.pack("kinds"),
        [version(library) for library, asked in is_asked.items() if asked],
    ]


def digests_of(study: Study, items: pa.Table) -> Ints:
    """For each item, a hash of all that its counts depend on, beyond the settings that all items share."""
    of_questions = items["subject"].null_count and [queries.sources(), study.settings.count.best]

    @cache
    def of_relation(name: str, templates: tuple[str, ...]) -> str:
        relation = study.catalogue.describe(name, templates)
        foreign = [relation.language] * (not study.catalogue.speaks(relation))
        return fingerprint(relation.cues, relation.subject, relation.object, *foreign)

    def digest(row: dict[str, Any]) -> int:
        if row["subject"] is None:
            return key(json.dumps([of_questions, *map(row.get, _OF_QUESTIONS)]))
        own = [*map(row.get, _OF_FACTS), *["lacks a name"] * bool(row.get("lacks_a_name"))]
        return key(json.dumps([of_relation(row["relation"], tuple(row["templates"])), *own]))

    return np.array([digest(row) for batch in items.to_batches(50_000) for row in batch.to_pylist()], np.int64)


def sought_in(study: Study, items: pa.Table) -> tuple[Sought, pa.Table]:
    """Prepares the search for these items, and returns it with their rows of `item_keys`."""
    settings, keys = study.settings, []
    plan = asked = None
    if len(facts := items.filter(pc.is_valid(items["subject"]))):
        plan, own = make_plan(facts, study.catalogue, invented_names(settings.seed))
        keys.append(own)
    if len(questions := items.filter(pc.is_null(items["subject"]))):
        asked, own = queries.make_queries(questions, study.language)
        keys.append(own)
    sought = Sought(plan, asked, settings.count.candidates + (settings.count.best if asked else 0))
    return sought, pa.concat_tables(conformed(each, SCHEMAS["item_keys"]) for each in keys)


def search(sought: Sought, settings: Settings, bars: Bars | None, batches: Iterator[Documents]) -> scan.Found:
    shard, sizes = "", GroupSizes(settings.corpus.group_by)
    counters: list[CoOccurrences | Projection] = []
    if sought.facts:
        counters.append(CoOccurrences(sought.facts, settings.count.window, sought.sample_size, settings.seed))
    if sought.questions:
        counters.append(Projection(sought.questions, settings.count.best, sought.sample_size, settings.seed, bars))

    def of_shard(name: str, table: pa.Table) -> tuple[str, pa.Table]:
        return name, conformed(table.append_column("shard", pa.repeat(shard, len(table))), OUTPUTS[name])

    for documents in batches:
        shard = documents.shard
        sizes.add(documents)
        for counter in counters:
            hits = with_groups(counter.add(documents), documents)
            yield of_shard(
                "hits", hits.append_column("of_questions", pa.repeat(isinstance(counter, Projection), len(hits)))
            )
    yield of_shard("shard_groups", sizes.table())
    for counter in counters:
        yield of_shard("counts", counter.counts())
        yield of_shard("band_counts", counter.sample.counts())
        if isinstance(counter, CoOccurrences):
            yield of_shard("alias_counts", counter.aliases.counts())
        for passages in counter.passages():
            yield of_shard("shard_candidates", passages)


def cropped(documents: Documents, characters: int, tally: Counter[str]) -> Documents:
    kept = documents.cropped(characters)
    lost = pc.binary_length(documents.texts).to_numpy() - pc.binary_length(kept.texts).to_numpy()
    tally.update(documents_cropped=int((lost > 0).sum()), bytes_cropped=int(lost.sum()))
    return kept


def with_groups(hits: pa.Table, documents: Documents) -> pa.Table:
    if documents.groups is None:
        return hits
    groups = [documents.groups[row - documents.first_row] for row in hits["row"].to_pylist()]
    return hits.append_column("groups", pa.array(groups, SCHEMAS["hits"].field("groups").type))


class GroupSizes:
    """Counts all documents, and not only those with a hit, since groups can be compared only beside their sizes."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._entries = entries
        self._documents, self._bytes = Counter[tuple[str, str]](), Counter[tuple[str, str]]()

    def add(self, documents: Documents) -> None:
        if documents.groups is None:
            return
        for values, size in zip(documents.groups, pc.binary_length(documents.texts).to_pylist(), strict=True):
            for group in zip(self._entries, values, strict=True) if values else ():
                self._documents[group] += 1
                self._bytes[group] += size

    def table(self) -> pa.Table:
        rows = [(*group, documents, self._bytes[group]) for group, documents in self._documents.items()]
        return pa.Table.from_pylist([dict(zip(_SIZES.names, row, strict=True)) for row in rows], _SIZES)
