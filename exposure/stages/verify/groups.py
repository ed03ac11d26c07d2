"""The tables `groups` and `group_support`: each item's documents and support in each group of `corpus.group_by`."""

from collections.abc import Sequence

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from exposure.progress import say
from exposure.stages.verify.group_summary import group_findings, summarise_groups
from exposure.store.frames import Frames
from exposure.store.records import Record
from exposure.store.study import Study

_GROUP = ["group_by", "value"]


def measure(study: Study, counted: Record, shards: Sequence[str]) -> None:
    """Must be called once `evidence` and `support` are written."""
    if not (entries := counted.details.get("group_by")):
        for table in filter(study.store.exists, ("groups", "group_support")):
            study.store.delete(table)
        return
    frames = study.frames
    frames.replace("groups", _sizes(frames, shards))
    frames.replace("group_support", _with_support(_by_band(frames, shards, entries), frames.read("support")))
    for summary in summarise_groups(study.store, entries):
        for sentence in group_findings(summary):
            say(f"verify: by {summary['group_by']}: {sentence}")


def _sizes(frames: Frames, shards: Sequence[str]) -> DataFrame:
    # A shard that was scanned again for added items has its sizes once for each scan.
    once = frames.read("shard_groups").where(F.col("shard").isin(list(shards))).drop("item_set").distinct()
    return once.groupBy(_GROUP).agg(F.sum("documents").alias("documents"), F.sum("bytes").alias("bytes"))


def _by_band(frames: Frames, shards: Sequence[str], entries: Sequence[str]) -> DataFrame:
    """A question's best passages are no random sample, so `sampled` and `accepted` leave them out."""
    hits = frames.read("hits").where(F.col("shard").isin(list(shards)))
    pairs = hits.select("shard", "row", "groups", "loose", F.inline(F.arrays_zip("so", "bands")))
    items = frames.read("item_keys").select("item_id", F.col("item_key").alias("so"))
    verdicts = frames.read("evidence").select("item_id", "shard", "row", "supported", "is_best")
    groups = F.map_from_arrays(F.array(*map(F.lit, entries)), "groups")
    in_sample = F.when(~F.coalesce("is_best", F.lit(False)), F.col("supported"))
    return (
        pairs.join(items, "so", "inner")
        .join(verdicts, ["item_id", "shard", "row"], "left")
        .select("*", F.explode(groups).alias(*_GROUP))
        .groupBy("item_id", *_GROUP, F.col("bands").alias("band"))
        .agg(
            F.count("*").alias("co_mentions"),
            F.count_if(~F.coalesce(F.array_contains("loose", F.col("so")), F.lit(False))).alias("lexical_so"),
            F.count("supported").alias("verified"),
            F.count_if("supported").alias("supported"),
            F.count(in_sample).alias("sampled"),
            F.count_if(in_sample).alias("accepted"),
        )
    )


def _with_support(cells: DataFrame, support: DataFrame) -> DataFrame:
    """Shares each item's support out among its groups, so that the parts add up to it.

    A document counts by its verdict. One with no verdict counts by the share of statements in its band's sample, or
    in the item's poorest band if its own has no sample.
    """
    item = Window.partitionBy("item_id", "group_by")
    band = Window.partitionBy("item_id", "group_by", "band")
    rate = F.try_divide(F.sum("accepted").over(band), F.sum("sampled").over(band))
    unread = F.col("co_mentions") - F.col("verified")
    expected = F.col("supported") + unread * F.coalesce("rate", F.min("rate").over(item), F.lit(0.0))
    sums = (F.sum(name).alias(name) for name in ("lexical_so", "co_mentions", "verified", "supported", "expected"))
    groups = (
        # All the windows and sums below then share this one shuffle.
        cells.repartition("item_id")
        .withColumn("rate", rate)
        .withColumn("expected", expected)
        .groupBy("item_id", *_GROUP)
        .agg(*sums)
    )
    # The correction for the verifier's errors can give support to an item that has no accepted passage.
    shares = (F.try_divide(part, F.sum(part).over(item)) for part in ("expected", unread, "co_mentions"))
    groups = groups.withColumn("share", F.coalesce(*shares)).join(support.select("item_id", "support"), "item_id")
    return groups.withColumn("support", F.round(F.col("support") * F.col("share"), 6))
