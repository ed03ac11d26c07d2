"""Reads the bands and the passages that `count` keeps for each shard, and draws the sample of any set of shards.

Each passage has a random number, its `draw`, and a band's sample is the passages with the smallest draws.
"""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from exposure.store.bands import MOST_COPIES_PER_PASSAGE, UNRANKED
from exposure.store.frames import Frames
from exposure.store.study import Study


def band_counts(frames: Frames, shards: Sequence[str]) -> DataFrame:
    return frames.read("band_counts").where(F.col("shard").isin(list(shards)))


def documents_by_band(frames: Frames, shards: Sequence[str]) -> DataFrame:
    """For each item, `documents`: a list of its bands, each with its exact number of documents in these shards."""
    totals = band_counts(frames, shards).repartition("item_id").groupBy("item_id", "band")
    rows = totals.agg(F.sum("documents").alias("total")).groupBy("item_id")
    return rows.agg(F.collect_list(F.struct("band", "total")).alias("documents"))


def band_of_a_passage() -> Column:
    return F.coalesce("band", F.lit(UNRANKED))


def text_of_a_passage() -> Column:
    """A hash that a fact's documents share if their passages are equal. For a question, each document has its own."""
    of_a_fact = F.xxhash64("passage", "other_passages")
    return F.when(F.col("subject_start").isNotNull(), of_a_fact).otherwise(F.xxhash64("shard", "row"))


def with_keys(study: Study, passages: DataFrame) -> DataFrame:
    """Adds `key`, under which an audit's mark is stored. It lasts as long as the item and the document stay the same.

    The key ignores the passage, since another verifier may prefer another of the document's. A sheet that people
    hold may still name a row by its passage, and that key is then used.
    """
    meaning = F.xxhash64("subject", "relation", "object", "question").alias("key")
    of_passage, of_document = (
        F.hex(F.xxhash64("key", "item_id", "shard", "row", each)) for each in ("passage", "doc_hash")
    )
    is_marked = of_passage.isin(study.store.read("marks", ["key"])["key"].to_pylist())
    keyed = passages.join(study.frames.read("items").select("item_id", meaning), "item_id", "left")
    return keyed.withColumn("key", F.when(is_marked, of_passage).otherwise(of_document))


def sample_of(frames: Frames, shards: Sequence[str], size: int, best: int) -> DataFrame:
    """Returns the passages to verify in these shards: each question's `best`, and a sample of `size` from each band.

    Only draws below every shard's `kept_below` are sampled, since above that some shard has dropped its passages.
    """
    # Where a band's distinct passages were not counted, its sample has `size` documents, whether copies or not.
    goes_by_text = (F.count("passages") == F.count("*")).alias("goes_by_text")
    limits = (
        band_counts(frames, shards)
        .groupBy("item_id", F.col("band").alias("own_band"))
        .agg(F.min("kept_below").alias("limit"), F.sum("documents").alias("documents"), goes_by_text)
    )
    all_kept = F.count("*").over(Window.partitionBy("item_id", "own_band")) == F.col("documents")
    is_best = F.coalesce("is_best", F.lit(False))
    usable = (
        frames.read("shard_candidates")
        .where(F.col("shard").isin(list(shards)))
        .drop("item_set")
        .withColumn("own_band", band_of_a_passage())
        .join(limits, ["item_id", "own_band"], "inner")
        # All the windows below then share this one shuffle.
        .repartition("item_id")
        .withColumn("is_best", is_best)
        .withColumn("usable", all_kept | (F.col("draw") < F.col("limit")))
        .withColumn("is_best", F.col("is_best") & (rank_by("precedence", "item_id", "is_best") <= best))
        .where(F.col("usable") | F.col("is_best"))
        .withColumn("text", F.when(F.col("goes_by_text"), text_of_a_passage()).otherwise(F.xxhash64("shard", "row")))
    )
    return (
        with_the_sample_marked(usable, size, "item_id", "own_band", "is_best")
        .where(F.col("is_best") | F.col("is_sampled"))
        .withColumn("order", F.coalesce("precedence", F.col("draw") - F.coalesce("band", F.lit(0))))
        .withColumn("rank", rank_by("order", "item_id"))
        .drop("limit", "documents", "goes_by_text", "usable", "text", "is_first", "is_sampled", "order", "own_band")
    )


def with_the_sample_marked(passages: DataFrame, size: int, *cell: str) -> DataFrame:
    """Adds `is_sampled` within each group of the columns `cell`, and `is_first` for each `text`'s smallest draw.

    The sample is the smallest draws up to `size` distinct texts, which is the rule of `SampleOfPassages`.
    """
    earlier = Window.partitionBy(*cell).orderBy("draw", "shard", "row").rowsBetween(Window.unboundedPreceding, -1)
    has_room = (F.count_if("is_first").over(earlier) < size) & (
        F.count("*").over(earlier) < size * MOST_COPIES_PER_PASSAGE
    )
    return passages.withColumn("is_first", rank_by("draw", *cell, "text") == 1).withColumn("is_sampled", has_room)


def rank_by(by: str, *within: str) -> Column:
    return F.row_number().over(Window.partitionBy(*within).orderBy(by, "shard", "row"))
