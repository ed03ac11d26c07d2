"""The seeded, stratified samples that `audit` exports."""

from collections.abc import Mapping
from typing import Any

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from exposure.items.marks import ACCEPTED, REJECTED
from exposure.study.candidates import with_keys
from exposure.study.fact_columns import stratum_number
from exposure.study.study import Study


def sample_facts(study: Study, extracted: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Samples facts from each relation and frequency band, each with one of its sentences drawn at random."""
    frames = study.frames  # Spark must be running before any column is built
    names = F.array(*(F.lit(f"seen in {name}") for name in study.strata.names))
    facts = frames.read("facts").withColumns(
        {"stratum": names[stratum_number("documents", study.settings.strata)], "key": F.col("fact_id")}
    )
    draw = F.xxhash64(F.lit(study.settings.seed), "shard", "row", "start").alias("draw")
    chosen = _stratified(study, facts)
    sentences = (
        study.frames.read("mentions")
        .where(F.col("shard").isin(extracted["shards"]) & (F.col("score") >= extracted["threshold"]))
        .join(chosen.select("fact_id"), "fact_id", "left_semi")
        .groupBy("fact_id")
        .agg(F.min(F.struct(draw, F.col("sentence").alias("text"), "doc_id")).alias("one"))
        .select("fact_id", "one.text", "one.doc_id")
    )
    return _shuffled(chosen.join(sentences, "fact_id", "inner"))


def sample_evidence(study: Study, threshold: float) -> list[dict[str, Any]]:
    """Samples the passages that the verifier accepted and rejected in each relation, however they were marked."""
    items = study.frames.read("items").select(
        "item_id", "subject", "relation", "object", "templates", "question", "answers"
    )
    evidence = (
        with_keys(study, study.frames.read("evidence"))
        .where(F.col("score").isNotNull() & F.col("passage").isNotNull())
        # Nobody should have to mark the copies of one passage.
        .withColumn("copy", F.row_number().over(Window.partitionBy("item_id", "passage").orderBy("rank")))
        .where(F.col("copy") == 1)
        .join(items, "item_id", "inner")
        .withColumns(
            {
                "stratum": F.when(F.col("score") >= threshold, ACCEPTED).otherwise(REJECTED),
                "text": F.col("passage"),
            }
        )
    )
    return _shuffled(_stratified(study, evidence))


def _stratified(study: Study, rows: DataFrame) -> DataFrame:
    cell = Window.partitionBy("relation", "stratum")
    return (
        rows.withColumn("draw", F.xxhash64(F.lit(study.settings.seed), "key"))
        .withColumn("population", F.count("*").over(cell))
        .withColumn("place", F.row_number().over(cell.orderBy("draw", "key")))
        .where(F.col("place") <= study.settings.audit.per_stratum)
    )


def _shuffled(rows: DataFrame) -> list[dict[str, Any]]:
    """Shuffles, so that a half-marked sheet is still a sample and no row's place shows its stratum.

    The "r" stops Excel reading an id as a number.
    """
    named = rows.withColumn("id", F.concat(F.lit("r"), "key"))
    return [row.asDict() for row in named.orderBy(F.xxhash64("draw"), "key").collect()]
