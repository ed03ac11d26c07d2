"""Brings the evidence and the support of a few items in line with what people have said, without Spark.

It gives those items the figures that a whole `verify` would, with the error rates that the last one used.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from exposure.identity import fingerprint, key
from exposure.stages.verify.error_rates import StudyRates
from exposure.stages.verify.support import estimates_of
from exposure.store.bands import UNRANKED
from exposure.store.marks import Row, identity_of_marks, what_people_said
from exposure.store.readings import forget_readings, restate_support, support_by_item
from exposure.store.records import CountRecord, VerifyRecord
from exposure.store.study import Study
from exposure.store.tables import Store, one_of

_OF_DISTINCT_TEXTS = ("distinct_support", "distinct_support_low", "distinct_support_high", "distinct_support_strength")


def settle(study: Study, item_ids: Collection[str]) -> None:
    """Call it under the store's lock. It can be repeated, and so finishes what a kill has cut short."""
    store, verified, chosen = study.store, study.records.require(VerifyRecord), one_of("item_id", item_ids)
    evidence, measures = [], []
    for item in store.read("items", where=chosen).to_pylist():
        own = store.read("evidence", where=one_of("item_id", [item["item_id"]])).to_pylist()
        for row, said in zip(own, what_people_said(store, item, own), strict=True):
            by_the_verifier = None if row["score"] is None else row["score"] >= verified.threshold
            row.update(supported=said.supported if said else by_the_verifier, marked=said is not None)
        evidence += own
        measures.append(_support_of(store, verified, item, own))
    # The new fingerprint makes stale whatever was made from the evidence, and has the next `verify` run in full.
    verified.fingerprint = fingerprint(verified.fingerprint, identity_of_marks(store))
    verified.groups_are_stale = bool(study.records.require(CountRecord).group_by)
    study.records.write(verified)
    forget_readings(store)
    if verified.groups_are_stale:
        # Sharing the support out needs `hits`, which only Spark can read in time, so until then it is unknown.
        store.open_for_writing("group_support").update({"support": "NULL", "supported": "NULL"}, predicate=chosen)
    store.replace("evidence", evidence, chosen)
    store.replace("support", measures, chosen)
    restate_support(study, support_by_item(store.read("support", ["item_id", "support"])), item_ids=item_ids)


def _support_of(store: Store, verified: VerifyRecord, item: Row, evidence: Sequence[Row]) -> Row:
    """The item's row of `support`, with the estimates that this evidence gives."""
    mine, rates = one_of("item_id", [item["item_id"]]), StudyRates.model_validate(verified.error_rates)
    (stored,) = store.read("support", where=mine).to_pylist()
    documents = documents_in_bands(store, verified, [item["item_id"]])[item["item_id"]]
    texts = {row["band"]: row["texts"] for row in store.rows("band_texts", where=mine)}
    has_copies = stored["co_mentions"] != stored["distinct_co_mentions"]
    # If every document was read, their own weights stand for the distinct texts, and any other totals will do.
    stand_in = dict.fromkeys(documents, 0) if has_copies else documents
    own_rates = rates.questions if item["subject"] is None else rates.facts
    found = estimates_of(as_counted(documents, texts or stand_in, evidence), verified.threshold, own_rates)
    if has_copies and not texts and found.get("finding") != "all_read":
        found |= dict.fromkeys(_OF_DISTINCT_TEXTS)
    verdicts = [row["supported"] for row in evidence if row["supported"] is not None]
    return stored | {"finding": None} | found | {"verified": len(verdicts), "supported": sum(verdicts)}


def documents_in_bands(store: Store, verified: VerifyRecord, item_ids: Collection[str]) -> dict[str, Counter[int]]:
    """Each item's exact number of documents in each band, in the shards of `verify`."""
    found, shards = {item_id: Counter[int]() for item_id in item_ids}, set(verified.shards)
    for row in store.rows("band_counts", ["item_id", "shard", "band", "documents"], one_of("item_id", item_ids)):
        if row["shard"] in shards:
            found[row["item_id"]][row["band"]] += row["documents"]
    return found


def as_counted(documents: Mapping[int, int], texts: Mapping[int, int], evidence: Sequence[Row]) -> dict[str, Any]:
    """Puts an item into the form in which Spark hands it to `estimates_of`."""
    verdicts = [
        {
            "band": UNRANKED if row["band"] is None else row["band"],
            "stated": float(row["supported"]) if row["marked"] else None,
            "text": key(row["passage"] or ""),
            **{name: row[name] for name in ("is_best", "score", "copies")},
        }
        for row in evidence
    ]
    totals = {
        name: [{"band": band, "total": total} for band, total in by_band.items()]
        for name, by_band in (("documents", documents), ("texts", texts))
    }
    return {"co_mentions": sum(documents.values()), "verdicts": verdicts, **totals}
