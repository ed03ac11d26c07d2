"""Which passages are kept for each shard, and the uniform sample that they give for any set of shards."""

from collections.abc import Sequence
from math import sqrt

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from exposure.cluster.frames import Frames


def with_limits(new_counts: DataFrame, earlier_counts: DataFrame, size: int, thin: bool) -> DataFrame:
    """Adds `kept_below`: the draw from which a shard's passages are not worth keeping.

    After n documents, about `enough` of them lie below enough / n, and the chance that fewer than `size`
    do is negligible. So every run of first shards has its full sample, while storage grows only with log n.
    """
    if not thin:
        return new_counts.withColumn("kept_below", F.lit(1.0))
    enough = size + 8 * sqrt(size) + 20
    so_far = F.sum("lexical_so").over(Window.partitionBy("item_id").orderBy("shard"))
    return (
        new_counts.unionByName(earlier_counts, allowMissingColumns=True)
        .withColumn("so_far", so_far)
        .where(F.col("kept_below").isNull())
        .withColumn("kept_below", F.least(F.lit(1.0), enough / F.col("so_far")))
    )


def worth_keeping(passages: DataFrame, counts: DataFrame, size: int) -> DataFrame:
    return (
        passages.join(counts.select("item_id", "shard", "kept_below"), ["item_id", "shard"], "inner")
        .where(F.col("draw") < F.col("kept_below"))
        .withColumn("rank", _rank("item_id", "shard"))
        .where(F.col("rank") <= size)
    )


def sample_of(frames: Frames, shards: Sequence[str], size: int) -> DataFrame:
    """Each item's smallest draws in these shards, among those of which none can have been thinned out."""
    chosen = F.col("shard").isin(list(shards))
    limits = (
        frames.read("counts")
        .where(chosen)
        .groupBy("item_id")
        .agg(F.min("kept_below").alias("limit"), F.sum("lexical_so").alias("documents"))
    )
    all_kept = F.count("*").over(Window.partitionBy("item_id")) == F.col("documents")
    return (
        frames.read("shard_candidates")
        .where(chosen)
        .join(limits, "item_id", "inner")
        .withColumn("usable", all_kept | (F.col("draw") < F.col("limit")))
        .where("usable")
        .withColumn("rank", _rank("item_id"))
        .where(F.col("rank") <= size)
        .drop("limit", "documents", "usable")
    )


def _rank(*within: str) -> Column:
    return F.row_number().over(Window.partitionBy(*within).orderBy("draw", "shard", "row"))
