"""Counts that came with the items, in place of a scan: NanoKnow's qrels, or the figures of exposureQA.json.

Qrels are lists of supporting documents. Neither kind needs a corpus or a JVM.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from exposure.corpus.reader import fetch_rows
from exposure.corpus.shards import Shard
from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.items.files import read_items
from exposure.items.nanoknow import Folder, find_folder, shard_names
from exposure.language.passages import locate, window
from exposure.progress import progress, say
from exposure.settings import ItemSettings
from exposure.store.items import current_items, read_sorted
from exposure.store.records import CountRecord
from exposure.store.scans import COUNT_TABLES, Scans
from exposure.store.study import Study
from exposure.store.tables import one_of

QRELS = "qrels"
Row = dict[str, Any]

GIVEN = "given"
_SUPPORT = ".relation_support"
_LEXICAL = ("lexical_so", "lexical_sro")


def qrels_of(settings: ItemSettings) -> Folder | None:
    folder = find_folder(settings.path, settings.corpus) if settings.path and settings.qrels else None
    return folder if folder and folder.qrels else None


def is_counted_in_a_corpus(study: Study) -> bool:
    counted = study.records.current().get("count")
    return counted is not None and counted.is_of_a_corpus


def import_qrels(study: Study) -> bool:
    """Takes the counts from the qrels of `items.path`, in place of a scan. Returns False if it has no qrels."""
    if (folder := qrels_of(study.settings.items)) is None:
        return False
    if study.settings.corpus.where:
        raise ExposureError("corpus.where cannot filter qrels; give items.qrels=false to count in corpus.path")
    if study.settings.count.crop:
        raise ExposureError("count.crop cannot crop qrels; give items.qrels=false to count in corpus.path")
    qrels, path = folder.judgments(), study.settings.items.path
    if is_counted_in_a_corpus(study):
        raise ExposureError(
            "these questions were counted in a corpus, and the qrels would replace that; "
            "give items.qrels=false, or another store"
        )
    work = CountRecord.plan([current_items(study)], QRELS, fingerprint(qrels))
    if not study.records.is_done(work):
        study.records.start(work)
        Scans(study.store, "count", COUNT_TABLES).set_all_aside(f"items.path is now {path}, which has qrels")
        study.store.delete("candidates")
        study.store.replace(QRELS, [qrel._asdict() for qrel in qrels])
        counts = Counter((qrel.item_id, qrel.shard) for qrel in qrels)
        rows = [{"item_id": item_id, "shard": shard, "lexical_so": n} for (item_id, shard), n in counts.items()]
        study.store.replace("counts", rows)
        names = shard_names(qrels)
        study.records.finish(work, CountRecord(source="qrels", shards=names, counted=names, corpus_shards=names))
        say(f"count: {len(qrels):,} documents come from the qrels; items.qrels=false counts in corpus.path instead")
    return True


def fill_support(study: Study, shards: Sequence[str]) -> None:
    chosen = in_shards(study, shards)
    if study.settings.corpus.location is not None and _fetch(study, chosen):
        others = study.store.read(QRELS, where=f"NOT ({one_of('shard', shards)})").to_pylist()
        study.store.replace(QRELS, [*chosen, *(row for row in others if row["shard"] is not None)])
    study.store.replace("evidence", evidence_of(chosen))
    study.store.replace("support", support_in(study, shards))


def in_shards(study: Study, shards: Sequence[str]) -> list[Row]:
    """The qrels of these shards, in corpus order."""
    qrels = study.store.read(QRELS).sort_by([(name, "ascending") for name in ("shard", "row", "doc_id")]).to_pylist()
    if study.settings.corpus.is_narrowed and any(row["shard"] is None for row in qrels):
        raise ExposureError("shards cannot be chosen: the qrels have document ids that name no shard")
    chosen = {*shards, None}
    return [row for row in qrels if row["shard"] in chosen]


def evidence_of(qrels: Sequence[Row]) -> list[Row]:
    seen: Counter[str] = Counter()
    evidence = []
    for row in qrels:
        seen[row["item_id"]] += 1
        evidence.append(row | {"rank": seen[row["item_id"]], "score": 1.0, "supported": True})
    return evidence


def support_in(study: Study, shards: Sequence[str]) -> list[Row]:
    chosen, judged = {*shards, None}, study.store.read(QRELS, ["item_id", "shard"]).to_pylist()
    seen = Counter(row["item_id"] for row in judged if row["shard"] in chosen)
    measures = (
        "lexical_so",
        "co_mentions",
        "support",
        "support_low",
        "support_high",
        "support_strength",
        "verified",
        "supported",
    )
    item_ids = study.store.read("items", ["item_id"])["item_id"].to_pylist()
    return [{"item_id": each} | dict.fromkeys(measures, seen[each]) for each in item_ids]


def _fetch(study: Study, evidence: Sequence[Row]) -> bool:
    """Fetches a passage for each item's first documents. Returns False if the corpus has none of their shards."""
    at_hand = {shard.name: shard for shard in study.shards}
    answers = dict(zip(*study.store.read("items", ["item_id", "answers"]).to_pydict().values(), strict=True))
    wanted: dict[str, list[Row]] = defaultdict(list)
    taken: Counter[str] = Counter()
    for row in evidence:
        if row["shard"] in at_hand and taken[row["item_id"]] < study.settings.count.best:
            taken[row["item_id"]] += 1
            wanted[row["shard"]].append(row)
    if not wanted:
        say("verify: corpus.path has none of the shards that the qrels name, so no passage is fetched")
        return False

    def fetch(shard: Shard) -> None:
        texts = fetch_rows(shard, (row["row"] for row in wanted[shard.name]))
        for row in wanted[shard.name]:
            row.update(_passage(texts.get(row["row"]), answers[row["item_id"]]))

    with ThreadPoolExecutor(8) as pool, progress("verify, fetching", len(wanted), "shards") as update:
        for done, _ in enumerate(pool.map(fetch, (at_hand[name] for name in wanted)), 1):
            update(done)
    if failed := sum(row["passage"] is None for rows in wanted.values() for row in rows):
        say(
            f"verify: {failed:,} of {taken.total():,} documents are missing or lack the answer, and give no passage. "
            "Is corpus.path the corpus of these qrels?"
        )
    return True


def _passage(text: str | None, answers: Sequence[str]) -> Row:
    if text is None or not (span := locate(text, answers)):
        return {"passage": None, "reason": "document_missing" if text is None else "answer_not_in_document"}
    start, end = window(text, *span)
    places = {"start": start, "end": end, "object_start": span[0] - start, "object_end": span[1] - start}
    return {"passage": text[start:end], "reason": None} | places


def has_given_support(study: Study) -> bool:
    """Whether `count` would take the items' own counts. It writes nothing, so it can come before a store is made."""
    items = study.settings.items
    if study.settings.corpus.location is not None or is_counted_in_a_corpus(study):
        return False
    if items.path is None:
        return _corpus_of_support(study, _counts_by_item(study)) is not None
    given = read_items(items.path, study.catalogue, items.corpus)
    counts = {item.item_id: json.loads(item.given_counts or "{}") for item in given}
    return _corpus_of_support(study, counts) is not None


def import_given_support(study: Study) -> bool:
    """Takes the items' own counts in place of a scan. Returns False if there is a corpus, or they have none."""
    if study.settings.corpus.location is not None or is_counted_in_a_corpus(study):
        return False
    if study.settings.items.path is not None:
        current_items(study)
    counts = _counts_by_item(study)
    if (corpus := _corpus_of_support(study, counts)) is None:
        return False
    if study.settings.corpus.is_narrowed:
        raise ExposureError("shards cannot be chosen: the counts that came with the items are for a whole corpus")
    if study.settings.count.crop:
        raise ExposureError("count.crop cannot crop the counts that came with the items; give corpus.path")
    name, measures = corpus + _SUPPORT, _measures(counts, corpus)
    work = CountRecord.plan([current_items(study)], GIVEN, name, fingerprint(measures))
    if not study.records.is_done(work):
        study.records.start(work)
        Scans(study.store, "count", COUNT_TABLES).set_all_aside(f"support is now the given count {name}")
        study.store.delete("candidates")
        study.store.replace("counts", measures)
        study.records.finish(work, CountRecord(source="given", given=name))
        say(f"count: support is {name}, which came with the items; give corpus.path to count in a corpus instead")
    return True


def fill_given_support(study: Study, counted: CountRecord) -> None:
    study.store.delete("evidence")
    study.store.replace("support", _measures(_counts_by_item(study), str(counted.given).removesuffix(_SUPPORT)))


def _counts_by_item(study: Study) -> dict[str, dict[str, float]]:
    rows = read_sorted(study, ["item_id", "given_counts"]).to_pylist()
    return {row["item_id"]: json.loads(row["given_counts"] or "{}") for row in rows}


def _corpus_of_support(study: Study, counts: dict[str, dict[str, float]]) -> str | None:
    """Names the corpus whose given counts are used. With several it raises, since only the user knows the right one."""
    names = {name for own in counts.values() for name in own if name.endswith(_SUPPORT)}
    if (counted := study.records.stored().get("count")) and counted.given in names:
        names = {counted.given}
    corpora = sorted(name.removesuffix(_SUPPORT) for name in names)
    if len(corpora) > 1:
        raise ExposureError(
            f"the items have counts for {', '.join(corpora)}; choose the model's corpus with items.corpus, "
            "or give corpus.path to count in your own"
        )
    return corpora[0] if corpora else None


def _measures(counts: dict[str, dict[str, float]], corpus: str) -> list[dict[str, object]]:
    """Returns each item's given counts in `corpus`. A missing count is null, since it is unknown and not 0."""
    return [
        {"item_id": item_id, "support": own.get(corpus + _SUPPORT)}
        | {name: None if (count := own.get(f"{corpus}.{name}")) is None else round(count) for name in _LEXICAL}
        for item_id, own in counts.items()
    ]
