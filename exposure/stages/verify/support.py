"""The `support` table: every measure of every item, over a set of shards."""

from collections.abc import Sequence

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from exposure.analysis.support import Sample, estimate_support
from exposure.cluster.frames import Batches, Frames, map_arrow
from exposure.store.schemas import SCHEMAS

_OF_THE_BEST = ("best", "best_supported", "best_strength")
_SAMPLE_SUMS = [f"{prefix}{name}" for prefix in ("", "distinct_") for name in (*Sample._fields, *_OF_THE_BEST)]
_ESTIMATES = ("support", "support_low", "support_high", "support_strength")


def distinct_documents(frames: Frames, shards: Sequence[str]) -> DataFrame:
    """One row for each distinct text and kind of item found in it.

    A document has a row in `hits` for each pass that found something in it. Its copies hold the same.
    """
    return (
        frames.read("hits")
        .where(F.col("shard").isin(list(shards)))
        .groupBy("doc_hash", "of_questions")
        .agg(
            F.count_distinct("shard", "row").alias("copies"),
            F.collect_set("site").alias("sites"),
            *(F.array_distinct(F.flatten(F.collect_set(column))).alias(column) for column in ("entities", "so", "sro")),
        )
    )


def support(frames: Frames, documents: DataFrame, evidence: DataFrame) -> DataFrame:
    def totals(column: str, key: str, name: str) -> DataFrame:
        found = documents.select(F.explode(column).alias(key), "copies").groupBy(key)
        return found.agg(F.sum("copies").alias(name), F.count("*").alias(f"distinct_{name}"))

    sites = documents.select(F.explode("so").alias("item_key"), "sites").withColumn("site", F.explode("sites"))
    has_sites = not documents.where(F.size("sites") > 0).isEmpty()
    counted = (
        frames.read("item_keys")
        .join(frames.read("items").select("item_id", F.col("subject").isNotNull().alias("is_fact")), "item_id", "inner")
        .join(totals("so", "item_key", "lexical_so"), "item_key", "left")
        .join(totals("sro", "item_key", "lexical_sro"), "item_key", "left")
        .join(totals("entities", "subject_key", "subject_frequency"), "subject_key", "left")
        .join(totals("entities", "object_key", "object_frequency"), "object_key", "left")
        .join(sites.groupBy("item_key").agg(F.count_distinct("site").alias("sites")), "item_key", "left")
        .join(_sample_sums(evidence), "item_id", "left")
    )
    # Nothing found is 0. A name that cannot be searched for, such as "!!!", gives null instead.
    subject, object_ = F.col("subject_key").isNotNull(), F.col("object_key").isNotNull()
    known = {"subject_frequency": subject, "object_frequency": object_, "lexical_sro": subject & object_}
    known = {name: condition & F.col("is_fact") for name, condition in known.items()} | {
        "lexical_so": subject & object_
    }
    known |= {f"distinct_{name}": condition for name, condition in known.items()}
    known |= {"sites": F.lit(has_sites)} | dict.fromkeys(("verified", "supported", *_SAMPLE_SUMS), F.lit(True))
    filled = counted.withColumns({name: F.when(when, F.coalesce(name, F.lit(0))) for name, when in known.items()})
    finding = (
        F.when(F.col("lexical_so") == 0, "never_together")
        .when(F.col("verified") == F.col("lexical_so"), "all_read")
        .when(F.col("supported") > 0, "found_in_sample")
        .when(F.col("verified") > 0, "none_in_sample")
    )
    filled = filled.withColumns({"finding": finding, "error_rates": F.lit("none")})
    return map_arrow(filled, _estimate, SCHEMAS["support"])


def _sample_sums(evidence: DataFrame) -> DataFrame:
    yes = F.col("supported").cast("int")

    def sums(weight: Column) -> list[Column]:
        drawn, best = F.when(~F.col("is_best"), weight), F.when(F.col("is_best"), weight)
        parts = (drawn, drawn * drawn, drawn * yes, drawn * yes * F.col("score"))
        return [F.sum(each) for each in (*parts, best, best * yes, best * yes * F.col("score"))]

    columns = zip([*sums(F.lit(1.0)), *sums(1 / F.col("copies"))], _SAMPLE_SUMS, strict=True)
    return (
        evidence.where(F.col("supported").isNotNull())
        .groupBy("item_id")
        .agg(
            F.count("*").alias("verified"),
            F.sum(yes).alias("supported"),
            *(c.alias(name) for c, name in columns),
        )
    )


def _estimate(batches: Batches) -> Batches:
    """A question's best passages are counted as they are, and the sample speaks for the other documents."""
    for batch in batches:
        for prefix in ("", "distinct_"):
            documents, *sums, best, supported, strength = (
                batch[prefix + name].cast(pa.float64()).to_numpy(zero_copy_only=False)
                for name in ("lexical_so", *Sample._fields, *_OF_THE_BEST)
            )
            others = estimate_support((documents - best).round(9).clip(min=0), Sample(*sums))
            for name, values, sure in zip(_ESTIMATES, others, (supported, supported, supported, strength), strict=True):
                batch = batch.append_column(prefix + name, pa.array((values + sure).round(6), from_pandas=True))
        batch = batch.append_column("support_uncorrected", batch["support"])
        yield batch.select(SCHEMAS["support"].names).cast(SCHEMAS["support"])
