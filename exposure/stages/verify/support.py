"""The tables `support` and `rivals`: every measure of every item, over a set of shards."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from exposure.cluster.tasks import Batches, map_arrow
from exposure.language.names import invented_names, key_of_name
from exposure.stages.verify.documents import Documents
from exposure.stages.verify.error_rates import SAMPLING_ONLY, ErrorRates, StudyRates
from exposure.stages.verify.estimate import Verified, item_support
from exposure.store.bands import BAND_OF_THE_BEST
from exposure.store.candidates import band_of_a_passage, documents_by_band
from exposure.store.frames import Frames
from exposure.store.schemas import SCHEMAS

_FIGURES = ("support", "support_low", "support_high", "support_strength")
_ESTIMATES = pa.schema(
    SCHEMAS["support"].field(name)
    for name in (*_FIGURES, *(f"distinct_{each}" for each in _FIGURES), "support_uncorrected", "finding", "error_rates")
)

_MOST = 10


def support(
    frames: Frames,
    shards: Sequence[str],
    documents: Documents,
    evidence: DataFrame,
    threshold: float,
    rates: StudyRates,
) -> DataFrame:
    def totals(column: str, key: str, name: str) -> DataFrame:
        found = documents.totals(column)
        return found.select(
            F.col("key").alias(key), F.col("documents").alias(name), F.col("texts").alias(f"distinct_{name}")
        )

    sites, texts = documents.sites(), F.collect_list(F.struct("band", F.col("texts").alias("total")))
    counted = (
        frames.read("item_keys")
        .join(frames.read("items").select("item_id", F.col("subject").isNotNull().alias("is_fact")), "item_id", "inner")
        .join(totals("so", "item_key", "co_mentions"), "item_key", "left")
        .join(totals("exact", "item_key", "lexical_so"), "item_key", "left")
        .join(totals("sro", "item_key", "lexical_sro"), "item_key", "left")
        .join(totals("named", "subject_key", "subject_frequency"), "subject_key", "left")
        .join(totals("named", "object_key", "object_frequency"), "object_key", "left")
        .join(documents.by_band().groupBy("item_key").agg(texts.alias("texts")), "item_key", "left")
        .join(documents_by_band(frames, shards), "item_id", "left")
        .join(_verdicts(evidence), "item_id", "left")
    )
    counted = counted.join(sites, "item_key", "left") if sites is not None else counted.withColumn("sites", F.lit(0))
    # Nothing found is 0. A name that cannot be searched for, such as "!!!", gives null instead.
    subject, object_ = F.col("subject_key").isNotNull(), F.col("object_key").isNotNull()
    known = {"subject_frequency": subject, "object_frequency": object_, "lexical_sro": subject & object_}
    known["lexical_sro"] &= F.col("lacks_cues").isNull()
    known = {name: condition & F.col("is_fact") for name, condition in known.items()}
    known |= dict.fromkeys(("lexical_so", "co_mentions"), subject & object_)
    known |= {f"distinct_{name}": condition for name, condition in known.items()}
    known |= {"sites": F.lit(sites is not None)} | dict.fromkeys(("verified", "supported"), F.lit(True))
    filled = counted.withColumns({name: F.when(when, F.coalesce(name, F.lit(0))) for name, when in known.items()})
    return map_arrow(filled, partial(_estimate, threshold, rates), SCHEMAS["support"])


def mark_of_a_passage() -> Column:
    """The column `stated`, which is 1 or 0 where people have marked the passage, and otherwise null."""
    return F.when(F.col("marked"), F.col("supported").cast("double")).alias("stated")


def _verdicts(evidence: DataFrame) -> DataFrame:
    """Collects each item's verdicts. Passages with none are listed too, since a best one must still leave its band."""
    text = F.xxhash64("passage").alias("text")
    verdict = F.struct(band_of_a_passage().alias("band"), "is_best", "score", mark_of_a_passage(), "copies", text)
    return evidence.groupBy("item_id").agg(
        F.count("supported").alias("verified"),
        F.sum(F.col("supported").cast("int")).alias("supported"),
        F.sort_array(F.collect_list(verdict)).alias("verdicts"),
    )


def _estimate(threshold: float, rates: StudyRates, batches: Batches) -> Batches:
    for batch in batches:
        rows = batch.select(["is_fact", "co_mentions", "documents", "texts", "verdicts"]).to_pylist()
        found = [estimates_of(row, threshold, rates.facts if row["is_fact"] else rates.questions) for row in rows]
        estimates = pa.RecordBatch.from_pylist(found, _ESTIMATES)
        columns = [(estimates if name in _ESTIMATES.names else batch)[name] for name in SCHEMAS["support"].names]
        yield pa.record_batch(columns, names=SCHEMAS["support"].names).cast(SCHEMAS["support"])


def estimates_of(item: dict[str, Any], threshold: float, rates: ErrorRates | None) -> dict[str, Any]:
    source = rates.source if rates else SAMPLING_ONLY
    if not item["co_mentions"]:
        known = (
            {} if item["co_mentions"] is None else dict.fromkeys(_ESTIMATES.names, 0.0) | {"finding": "never_together"}
        )
        return known | {"error_rates": source}
    documents, texts = ({each["band"]: each["total"] for each in item[name]} for name in ("documents", "texts"))
    rows, passages = [], []
    for each in item["verdicts"] or ():
        band, weight = each["band"], 1 / each["copies"]
        if each["is_best"]:
            for totals, amount in ((documents, 1), (texts, weight)):
                totals[band] = round(totals[band] - amount, 9)
                totals[BAND_OF_THE_BEST] = totals.get(BAND_OF_THE_BEST, 0) + amount
        if (score := each["stated"] if each["score"] is None else each["score"]) is not None:
            rows.append((BAND_OF_THE_BEST if each["is_best"] else band, score, each["stated"], weight))
            passages.append(each["text"])
    bands, scores, marks, weights = np.array(rows, float).reshape(-1, 4).T
    once = Verified(bands.astype(np.int64), scores, marks, np.ones(len(rows)), np.array(passages, np.int64))
    raw = item_support(documents, once, threshold, rates)
    distinct = (
        raw if texts == documents else item_support(documents, once._replace(weight=weights), threshold, rates, texts)
    )
    found: dict[str, object] = {"support_uncorrected": raw.uncorrected, "error_rates": raw.error_rates}
    for prefix, own in (("", raw), ("distinct_", distinct)):
        found |= zip((prefix + name for name in _FIGURES), (own.value, own.low, own.high, own.strength), strict=True)
    if len(rows) == item["co_mentions"]:
        found["finding"] = "all_read"
    elif raw.value is not None:
        found["finding"] = "found_in_sample" if raw.value else "none_in_sample"
    return found


def rivals(frames: Frames, documents: Documents) -> DataFrame:
    """Ranks the other objects by the number of documents that hold them and the subject, at any distance.

    For a frequent subject in a large corpus, that number is estimated from the sample of its documents.
    """
    items = frames.read("items").where(F.col("subject").isNotNull()).join(frames.read("item_keys"), "item_id", "inner")
    named = documents.texts.select("copies", "entities", F.explode("named").alias("key"))
    subjects = items.select(F.col("subject_key").alias("key"), "relation").distinct()
    objects = items.groupBy(F.col("object_key").alias("rival_key"), "relation").agg(F.min("object").alias("rival"))
    together = (
        named.join(subjects, "key", "inner")
        .withColumn("rival_key", F.explode("entities"))
        .join(objects, ["rival_key", "relation"], "inner")
        .groupBy("key", "relation", "rival", "rival_key")
        .agg(F.sum("copies").alias("documents"))
    )
    if documents.exact:
        together = together.join(documents.totals("named").select("key", "weight"), "key", "inner")
        together = together.withColumn("documents", F.round(F.col("documents") * F.col("weight")))
    together = together.withColumnRenamed("key", "subject_key")
    place = F.row_number().over(Window.partitionBy("item_id").orderBy(F.desc("documents"), "rival"))
    return (
        items.join(together, ["subject_key", "relation"], "inner")
        .where((F.col("rival_key") != F.col("object_key")) & (F.col("rival") != F.col("subject")))
        .where(~F.array_contains("answers", F.col("rival")))
        .withColumn("place", place)
        .where(F.col("place") <= _MOST)
        .select("item_id", F.col("rival").alias("object"), "documents")
    )


def absent_names(documents: Documents, seed: int) -> list[str]:
    names = {key_of_name(name): name for name in invented_names(seed)}
    found = documents.exact.names if documents.exact else documents.texts.select(F.explode("entities").alias("key"))
    seen = {row.key for row in found.where(F.col("key").isin(list(names))).select("key").distinct().collect()}
    return [name for key, name in names.items() if key not in seen]
