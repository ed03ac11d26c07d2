"""Decides which passages each shard keeps, so that any set of shards has its full sample and storage stays small."""

import heapq
from collections.abc import Sequence
from functools import partial
from math import sqrt

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from exposure.cluster.tasks import Batches, map_arrow
from exposure.settings import CountSettings
from exposure.stages.count.projection import Bars
from exposure.store.bands import BANDS, MOST_COPIES_PER_PASSAGE
from exposure.store.candidates import band_counts, rank_by, with_the_sample_marked
from exposure.store.frames import Frames
from exposure.store.schemas import SCHEMAS

_KEY = pa.schema([SCHEMAS["candidates"].field(name) for name in ("item_id", "shard", "row")])
_CELL = ["item_id", "shard", "band"]
_MOST_BROADCAST = 1_000_000


def with_distinct_passages(new_counts: DataFrame, of_facts: DataFrame | None, size: int) -> DataFrame:
    """Adds `passages`, the number of distinct ones in a band, as the shard's sample estimates it."""
    if of_facts is None:
        return new_counts.withColumn("passages", F.col("documents"))
    drawn = of_facts.where(F.col("subject_start").isNotNull())
    sample = with_the_sample_marked(
        drawn.select(*_CELL, "row", "draw", "text").repartition(*_CELL), size, *_CELL
    ).where("is_sampled")
    share = F.greatest(F.count_if("is_first") / F.count("*"), F.lit(1 / MOST_COPIES_PER_PASSAGE)).alias("share")
    counts = new_counts.join(sample.groupBy(_CELL).agg(share), _CELL, "left")
    return counts.withColumn("passages", F.ceil(F.col("documents") * F.coalesce("share", F.lit(1.0)))).drop("share")


def with_limits(new_counts: DataFrame, earlier_counts: DataFrame, size: int, thin: bool) -> DataFrame:
    """Adds `kept_below`. Each passage has a random draw, and a shard keeps only those whose draw is below this limit.

    After n distinct passages of a band, the limit is `_enough(size) / n`. The chance that fewer than `size` draws lie
    below it is negligible, so the first k shards have a full sample for any k, while storage grows only with log n.
    """
    if not thin:
        return new_counts.withColumn("kept_below", F.lit(1.0))
    return (
        new_counts.unionByName(earlier_counts, allowMissingColumns=True)
        .withColumn("so_far", _passages_so_far())
        .where(F.col("kept_below").isNull())
        .withColumn("kept_below", F.least(F.lit(1.0), _enough(size) / F.col("so_far")))
    )


def thinned_too_far(frames: Frames, shards: Sequence[str], size: int) -> list[str]:
    """Shards that kept few passages because of earlier ones which have since gone or changed."""
    counts = band_counts(frames, shards).withColumn("expected", F.col("kept_below") * _passages_so_far())
    short = counts.where((F.col("kept_below") < 1) & (F.col("expected") < (size + _enough(size)) / 2))
    return [row.shard for row in short.select("shard").distinct().collect()]


def worth_keeping(passages: DataFrame, counts: DataFrame, size: int) -> DataFrame:
    """Keeps the passages that may enter their band's sample, and those marked `is_best`. Each must have its `text`."""
    limited = with_the_sample_marked(passages.repartition(*_CELL), size, *_CELL).join(
        counts.select(*_CELL, "kept_below"), _CELL, "inner"
    )
    return limited.where(((F.col("draw") < F.col("kept_below")) & F.col("is_sampled")) | F.col("is_best"))


def of_questions_worth_keeping(frames: Frames, passages: DataFrame, size: int, settings: CountSettings) -> DataFrame:
    """Does what `worth_keeping` does for questions. Their many passages are ranked without shuffling their text."""
    ranks = passages.select(*_KEY.names, "band", "draw", "precedence", "text")
    marked = with_the_best_marked(ranks, frames.read("shard_candidates"), settings.best, settings.thin)
    kept = worth_keeping(marked, frames.read("band_counts"), size).select(*_KEY.names, "is_best").localCheckpoint()
    fits_in_memory = kept.count() <= _MOST_BROADCAST
    return passages.drop("is_best").join(F.broadcast(kept) if fits_in_memory else kept, _KEY.names, "inner")


def with_the_best_marked(passages: DataFrame, earlier: DataFrame, best: int, thin: bool) -> DataFrame:
    """Sets `is_best` on a question's `best` passages of each shard or, with `thin`, of all the shards up to it."""
    columns = [*_KEY.names, "precedence"]
    ranked = passages.where(F.col("precedence").isNotNull()).select(columns)
    if thin:
        ranked = ranked.union(earlier.where("is_best").select(columns))
        in_order = ranked.repartition("item_id").sortWithinPartitions("item_id", "precedence")
        keys = map_arrow(in_order, partial(_best_so_far, best), _KEY)
    else:
        keys = ranked.withColumn("rank", rank_by("precedence", "item_id", "shard")).where(F.col("rank") <= best)
    marks = keys.select(*_KEY.names, F.lit(True).alias("is_best"))
    return passages.drop("is_best").join(marks, _KEY.names, "left")


def bars_before(frames: Frames, shard: str, item_ids: Sequence[str], size: int, best: int) -> Bars:
    """The limits that earlier shards set on a question's passages, so that tasks can drop worse ones at once."""
    earlier = F.col("shard") < shard
    sums = frames.read("band_counts").where(earlier).groupBy("item_id", "band").sum("documents").collect()
    totals = {(item_id, band): documents for item_id, band, documents in sums}
    ranked = frames.read("shard_candidates").where(earlier & F.col("is_best"))
    last = ranked.withColumn("rank", rank_by("precedence", "item_id")).where(F.col("rank") == best)
    precedences: dict[str, float] = dict(last.select("item_id", "precedence").collect())
    return Bars(
        np.array(
            [[min(1.0, _enough(size) / totals.get((each, band), 1)) for band in range(BANDS)] for each in item_ids]
        ),
        np.array([precedences.get(each, 1.0) for each in item_ids]),
    )


def _passages_so_far() -> Column:
    return F.sum(F.coalesce("passages", "documents")).over(Window.partitionBy("item_id", "band").orderBy("shard"))


def _enough(size: int) -> float:
    return size + 8 * sqrt(size) + 20


def _best_so_far(best: int, batches: Batches) -> Batches:
    """Keeps a row unless `best` better rows lie in its shard or earlier ones. Rows must come best first."""
    current, earliest = None, list[str]()
    for batch in batches:
        kept = []
        for item_id, shard in zip(batch["item_id"].to_pylist(), batch["shard"].to_pylist(), strict=True):
            if item_id != current:
                current, earliest = item_id, []
            kept.append(len(earliest) < best or shard < earliest[-1])
            if kept[-1]:
                earliest = heapq.nsmallest(best, [*earliest, shard])
        yield batch.select(_KEY.names).filter(pa.array(kept, pa.bool_()))
