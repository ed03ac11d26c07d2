"""Measures each item's exposure in what a model was trained on, where that is not one pass over the verified shards.

This needs no scan, since counts and samples are kept for each shard. Results are kept in `reading_support`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from exposure.cluster.tasks import Batches, map_arrow
from exposure.stages import given_counts
from exposure.stages.verify import support
from exposure.stages.verify.error_rates import StudyRates
from exposure.stages.verify.estimate import Verified
from exposure.stages.verify.evidence import evidence_in
from exposure.stages.verify.support import mark_of_a_passage
from exposure.stages.verify.training import corpora_read, given_reading, has_a_later_checkpoint, mixed
from exposure.stages.verify.verdicts import Judges
from exposure.stages.verify.weighted_estimate import Estimator, Found, Schedule, Seen
from exposure.store.bands import BAND_OF_THE_BEST
from exposure.store.candidates import band_counts, band_of_a_passage
from exposure.store.frames import Frames
from exposure.store.items import current_items
from exposure.store.readings import (
    OF_A_READING,
    Read,
    Reading,
    all_counted,
    chosen_shards,
    key_of_reading,
    note_model,
    reads_of_models,
    stored_measures,
)
from exposure.store.records import CountRecord, VerifyRecord
from exposure.store.schemas import SCHEMAS, conformed
from exposure.store.study import Study
from exposure.store.tables import Store, one_of

_OF_SEEN = ("support", "support_low", "support_high", "support_uncorrected", "first_seen", "last_seen")
_ESTIMATES = pa.schema(OF_A_READING.field(name) for name in ("item_id", *_OF_SEEN))
_EXACT = ("lexical_so", "lexical_sro", "subject_frequency")
Row = dict[str, Any]
Notice = Callable[[], None]
"""Is called before anything is measured, which takes far longer than reading what is stored."""

_NAMES = {"support": "seen", "support_low": "seen_low", "support_high": "seen_high"}


@dataclass(frozen=True)
class ShardSet:
    """Some counted shards, with access to the measures and the evidence that were found in them."""

    store: Store
    shards: list[str]
    name: str | None = None
    """The key of its rows in `reading_support` and `shard_evidence`, or None for the shards of `verify` itself."""

    def measures(self) -> pa.Table:
        if self.name is None:
            return conformed(self.store.read("support"), OF_A_READING)
        return self.store.read("reading_support", OF_A_READING.names, one_of("reading", [self.name]))

    def evidence(self, columns: Sequence[str], where: str) -> pa.Table:
        if self.name is None:
            return self.store.read("evidence", columns, where)
        return self.store.read("shard_evidence", columns, f"{one_of('shard_set', [self.name])} AND {where}")

    def evidence_frame(self, frames: Frames) -> DataFrame:
        if self.name is None:
            return frames.read("evidence")
        return frames.read("shard_evidence").where(F.col("shard_set") == self.name)


def chosen_shard_set(study: Study, notice: Notice = lambda: None) -> ShardSet:
    """The shards that this command chooses, or those of `verify` if it chooses none."""
    current_items(study)
    is_narrowed = study.settings.corpus.is_narrowed
    shards = chosen_shards(study, study.records.require(CountRecord)) if is_narrowed else None
    return shard_set_of(study, shards, notice)


def shard_set_of(study: Study, shards: list[str] | None, notice: Notice = lambda: None) -> ShardSet:
    """Any shards that were counted, with their measures and their evidence. None stands for those of `verify`."""
    verified = study.records.require(VerifyRecord)
    if shards is None or shards == verified.shards:
        return ShardSet(study.store, verified.shards)
    key = key_of_reading(verified.fingerprint, shards)
    if not any(study.store.rows("reading_support", ["item_id"], f"{one_of('reading', [key])} AND has_evidence")):
        notice()
        _measure_shards(study, verified, shards, with_evidence=True)
    return ShardSet(study.store, shards, key)


def measures_of(study: Study, read: Read, notice: Notice = lambda: None) -> pa.Table:
    """Each item's main measures in what a model has read. Only an order gives `first_seen` and `last_seen`."""
    verified = study.records.require(VerifyRecord)
    if len(found := stored_measures(study.store, verified, read)) or read is None or read == verified.shards:
        return found
    notice()
    if isinstance(read, Reading):
        key = key_of_reading(verified.fingerprint, read)
        study.store.append("reading_support", [row | {"reading": key} for row in _measured(study, read)])
    else:
        _measure_shards(study, verified, read, with_evidence=False)
    return stored_measures(study.store, verified, read)


def measure_corpora(study: Study, read: Read) -> None:
    """Stores each corpus's part of what a model has read, so that `report` needs neither Spark nor the verifier."""
    records = study.records.current()
    if "verify" in records and not has_a_later_checkpoint(read, reads_of_models(study).values()):
        for part in corpora_read(records["count"], read or records["verify"].shards).values():
            measures_of(study, part)


def _measure_shards(study: Study, verified: VerifyRecord, shards: list[str], with_evidence: bool) -> None:
    """Stores what the last `verify` would find in these shards. The support is written last, to mark it done."""
    store, counted, key = study.store, study.records.require(CountRecord), key_of_reading(verified.fingerprint, shards)
    all_counted(shards, counted)
    judges = Judges.as_in(study, verified) if counted.is_of_a_corpus else None
    store.delete("reading_support", one_of("reading", [key]))
    if with_evidence:
        store.delete("shard_evidence", one_of("shard_set", [key]))
    own = {"reading": key, "has_evidence": with_evidence}
    if judges is None:
        if with_evidence:
            rows = given_counts.evidence_of(given_counts.in_shards(study, shards))
            store.append("shard_evidence", [row | {"shard_set": key} for row in rows])
        store.append("reading_support", [row | own for row in given_counts.support_in(study, shards)])
        return
    with evidence_in(study, counted, shards, judges) as (documents, evidence):
        if with_evidence:
            study.frames.append("shard_evidence", evidence.withColumn("shard_set", F.lit(key)))
        rates = StudyRates.model_validate(verified.error_rates)
        measures = support.support(study.frames, shards, documents, evidence, verified.threshold, rates)
        more = own | {"first_seen": None, "last_seen": None}
        study.frames.append("reading_support", measures.withColumns({name: F.lit(more[name]) for name in more}))


def _measured(study: Study, reading: Reading) -> list[Row]:
    """Returns each item's measures, with shards weighted by how often they were read. Unknown ones stay unknown."""
    shards, estimates, exact = reading.distinct_shards, dict[str, Row](), dict[str, Row]()
    once = measures_of(study, None)
    if shards:
        numbers = {shard: number for number, shard in enumerate(shards)}
        schedule = Schedule(np.array([*map(numbers.get, reading.shards)]), np.array(reading.times), reading.is_ordered)
        if study.records.require(CountRecord).source == given_counts.QRELS:
            estimates = _from_qrels(study, numbers, schedule)
            once = measures_of(study, shards)
            exact = {item_id: {"lexical_so": row["support"]} for item_id, row in estimates.items()}
        else:
            own = shard_set_of(study, shards)
            once, exact = own.measures(), _exact_counts(study.frames, shards, schedule)
            estimates = {row["item_id"]: row.asDict() for row in _estimated(study, own, schedule).collect()}
    rows = []
    for item in once.to_pylist():
        counts = exact.get(item["item_id"], {})
        row = (
            item
            | {"co_mentions": None}
            | {name: None if item[name] is None else round(counts.get(name) or 0) for name in _EXACT}
        )
        if (seen := estimates.get(item["item_id"])) is not None:
            row |= seen
            if item["finding"] != "all_read" and item["support_low"] != item["support_high"]:
                sampled = "found_in_sample" if seen["support"] else "none_in_sample"
                row["finding"] = None if seen["support"] is None else sampled
        elif item["lexical_so"] is not None:
            row |= dict.fromkeys(_OF_SEEN[:4], 0.0) | {"finding": "never_together"}
        rows.append(row)
    return rows


def _from_qrels(study: Study, numbers: Mapping[str, int], schedule: Schedule) -> dict[str, Row]:
    listed: dict[str, list[int]] = defaultdict(list)
    for row in study.store.read(given_counts.QRELS, ["item_id", "shard"]).to_pylist():
        if row["shard"] in numbers:
            listed[row["item_id"]].append(numbers[row["shard"]])
    estimates = {}
    for item_id, shards in listed.items():
        cells = [{"shard": shard, "band": 0, "documents": count} for shard, count in Counter(shards).items()]
        verdicts = [{"shard": shard, "band": 0, "is_best": False, "score": 1, "stated": None} for shard in shards]
        estimates[item_id] = _row_of(Estimator(0.5, None, 0).seen(_found(cells, verdicts), schedule))
    return estimates


def _exact_counts(frames: Frames, shards: list[str], schedule: Schedule) -> dict[str, Row]:
    weight, is_read = _by_shard(shards, schedule.weights.tolist()), F.col("shard").isin(shards)
    together = frames.read("counts").where(is_read).groupBy("item_id")
    # A document has a row in `hits` for each pass that found something in it.
    named = frames.read("hits").where(is_read).select("shard", "row", F.explode("entities").alias("subject_key"))
    keys = frames.read("item_keys").select("item_id", "subject_key")
    named = named.join(F.broadcast(keys.select("subject_key").distinct()), "subject_key", "inner").distinct()
    counts = keys.join(named.groupBy("subject_key").agg(F.sum(weight).alias(_EXACT[2])), "subject_key", "left").join(
        together.agg(*(F.sum(F.col(name) * weight).alias(name) for name in _EXACT[:2])), "item_id", "left"
    )
    return {row["item_id"]: row.asDict() for row in counts.collect()}


def _estimated(study: Study, own: ShardSet, schedule: Schedule) -> DataFrame:
    """Estimates how often the model met each item that these shards mention."""
    frames, verified = study.frames, study.records.require(VerifyRecord)
    rates = StudyRates.model_validate(verified.error_rates)

    def found(shard_set: ShardSet, shard: Column, name: str) -> DataFrame:
        cells = band_counts(frames, shard_set.shards).groupBy("item_id", shard.alias("shard"), "band")
        cell = F.struct("shard", "band", "documents")
        counts = cells.agg(F.sum("documents").alias("documents")).groupBy("item_id")
        band, text = band_of_a_passage().alias("band"), F.xxhash64("passage").alias("text")
        verdict = F.struct(shard.alias("shard"), band, "is_best", "score", mark_of_a_passage(), text)
        verdicts = shard_set.evidence_frame(frames).groupBy("item_id")
        return counts.agg(F.sort_array(F.collect_list(cell)).alias(f"{name}_cells")).join(
            verdicts.agg(F.sort_array(F.collect_list(verdict)).alias(f"{name}_verdicts")), "item_id", "left"
        )

    items = frames.read("items").select("item_id", F.col("subject").isNotNull().alias("is_fact"))
    items = items.join(found(own, _by_shard(own.shards, range(len(own.shards))), "own"), "item_id", "inner")
    if own.name is not None:
        items = items.join(found(ShardSet(study.store, verified.shards), F.lit(0), "all"), "item_id", "left")
    least_sample = (study.records.require(CountRecord).candidates or 0) / 2
    estimators = {
        is_fact: Estimator(verified.threshold, rates.facts if is_fact else rates.questions, least_sample)
        for is_fact in (True, False)
    }
    return map_arrow(items, partial(_estimate, estimators, schedule), _ESTIMATES)


def _by_shard(shards: Sequence[str], values: Sequence[float]) -> Column:
    return F.map_from_arrays(F.lit(list(shards)), F.lit(list(values)))[F.col("shard")]


def _estimate(estimators: Mapping[bool, Estimator], schedule: Schedule, batches: Batches) -> Batches:
    for batch in batches:
        rows = []
        # An item may have a cell for each of thousands of shards, so only one at a time becomes Python's objects.
        for (item,) in (batch.slice(number, 1).to_pylist() for number in range(len(batch))):
            own = _found(item["own_cells"], item["own_verdicts"] or [])
            everywhere = _found(item["all_cells"], item["all_verdicts"] or []) if item.get("all_cells") else None
            seen = estimators[item["is_fact"]].seen(own, schedule, everywhere)
            rows.append({"item_id": item["item_id"], **_row_of(seen)})
        yield pa.RecordBatch.from_pylist(rows, _ESTIMATES)


def _found(cells: list[Row], verdicts: list[Row]) -> Found:
    """Builds an item's `Found`. A question's best passages are not random, so they move into a band of their own."""
    documents = Counter({(each["shard"], each["band"]): each["documents"] for each in cells})
    sample, texts = [], []
    for number, each in enumerate(verdicts):
        band = BAND_OF_THE_BEST if each["is_best"] else each["band"]
        documents[each["shard"], each["band"]] -= 1
        documents[each["shard"], band] += 1
        if (score := each["stated"] if each["score"] is None else each["score"]) is not None:
            sample.append((each["shard"], band, score, each["stated"]))
            texts.append(each.get("text", number))
    shard, band, count = np.array([(*cell, count) for cell, count in documents.items() if count], np.int64).T
    of_shard, of_band, score, mark = np.array(sample, float).reshape(-1, 4).T
    verified = Verified(of_band.astype(np.int64), score, mark, np.ones(len(sample)), np.array(texts, np.int64))
    return Found(shard, band, count, verified, of_shard.astype(np.int64))


def _row_of(seen: Seen) -> Row:
    return dict(zip(_OF_SEEN, seen, strict=True))


def write_exposures(study: Study, model: str, measures: pa.Table) -> None:
    rows = measures.rename_columns([_NAMES.get(name, name) for name in measures.column_names]).sort_by("item_id")
    rows = conformed(rows.append_column("model", pa.repeat(model, len(rows))), SCHEMAS["exposures"])
    mine = one_of("model", [model])
    if not study.store.read("exposures", where=mine).sort_by("item_id").equals(rows):
        study.store.replace("exposures", rows, mine)


def expose_imported_models(study: Study, models: Iterable[str]) -> None:
    """Measures the exposure of models with imported answers, by this command's training keys or their stored ones."""
    given, earlier = given_reading(study), reads_of_models(study)
    for model in models:
        read = given or mixed(study, earlier.get(model))
        measure_corpora(study, read)
        if read is None:
            continue
        measures = measures_of(study, read)
        note_model(study, model, read, {})
        write_exposures(study, model, measures)
        strata = pa.array(map(study.strata.of, measures["support"].to_pylist()), pa.string())
        stated = measures.select(["item_id", "support"]).append_column("stratum", strata)
        study.store.update("answers", stated, on="item_id", where=one_of("old.model", [model]))
