"""What `verify` reads from `hits`: how many documents, distinct texts and sites each name and item has.

Numbers of documents are always exact. In a large corpus, the texts of a frequent name or item are sampled by their
hashes, so that what is shuffled follows the number of items. All copies of a text are in such a sample or none is.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from exposure.cluster.frames import Frames, computed_once
from exposure.matching.ranking import UNRANKED
from exposure.study.candidates import band_counts

MOST_EXACT_HITS = 100_000
"""With no more rows in `hits` than this, nothing is sampled."""
_OF_A_NAME, _OF_A_BAND = 256, 1024
_HASHES = 2.0**63
_ERROR_OF_SITES = 0.02


@dataclass(frozen=True)
class Documents:
    """The documents of a set of shards in which something was found."""

    frames: Frames
    shards: Sequence[str]
    is_sampled: bool
    frequencies: DataFrame
    """The exact number of `documents` for the `key` of each name."""
    named: DataFrame
    """The sampled texts of each name: `key`, `doc_hash` and their `copies`."""

    @property
    def hits(self) -> DataFrame:
        return _hits(self.frames, self.shards)

    def of_names(self) -> DataFrame:
        """Each `key` with its `documents` and `texts`, and the `weight` of a document in its sample."""
        sample = self.named.groupBy("key").agg(F.count("*").alias("texts"), F.sum("copies").alias("sampled"))
        weight = F.col("documents") / F.col("sampled")
        # A sample is empty only if a few texts have nearly all the copies.
        texts = F.coalesce(F.round(F.col("texts") * weight), F.lit(1)).cast("long")
        return self.frequencies.join(sample, "key", "left").select(
            "key", "documents", texts.alias("texts"), weight.alias("weight")
        )

    def of_items(self) -> DataFrame:
        """Each `item_key` with its lexical counts and their distinct ones, and its distinct `texts` in each band."""
        keys = self.frames.read("item_keys").select("item_id", "item_key")
        counts = self.frames.read("counts").where(F.col("shard").isin(list(self.shards))).join(keys, "item_id", "inner")
        totals = counts.groupBy("item_key").agg(*(F.sum(each).alias(each) for each in ("lexical_so", "lexical_sro")))
        cell = ["item_key", "band"]
        bands = band_counts(self.frames, self.shards).join(keys, "item_id", "inner")
        bands = bands.groupBy(cell).agg(F.sum("documents").alias("documents"))
        pairs = self._pairs()
        if self.is_sampled:
            pairs = _sample(pairs, bands, cell, _OF_A_BAND)
        # All the sums below then share this one shuffle.
        texts = (
            pairs.repartition("item_key")
            .groupBy(*cell, "doc_hash")
            .agg(F.count("*").alias("copies"), F.max("has_cue").alias("has_cue"))
        )
        # A text that is also in a shard of version 0.1.0 lies in two bands, and is still one text.
        texts = texts.withColumn("part", 1 / F.count("*").over(Window.partitionBy("item_key", "doc_hash")))
        sample = texts.groupBy(cell).agg(
            F.count("*").alias("texts"),
            F.sum("copies").alias("sampled"),
            F.sum("part").alias("parts"),
            F.sum(F.when(F.col("has_cue"), F.col("part"))).alias("cued_texts"),
            F.sum(F.when(F.col("has_cue"), F.col("copies"))).alias("cued"),
        )
        weight = F.col("documents") / F.col("sampled")
        total = F.coalesce(F.round(F.col("texts") * weight), F.lit(1)).cast("long")
        distinct = (
            bands.join(sample, cell, "left")
            .groupBy("item_key")
            .agg(
                F.collect_list(F.struct("band", total.alias("total"))).alias("texts"),
                F.round(F.sum(F.coalesce(F.col("parts") * weight, F.lit(1)))).cast("long").alias("distinct_lexical_so"),
                F.try_divide(F.sum(F.col("cued_texts") * weight), F.sum(F.col("cued") * weight)).alias("share"),
            )
        )
        of_cued = F.round(F.col("lexical_sro") * F.coalesce("share", F.lit(1.0))).cast("long")
        return totals.join(distinct, "item_key", "inner").withColumn("distinct_lexical_sro", of_cued).drop("share")

    def sites(self) -> DataFrame:
        sites = F.approx_count_distinct("site", _ERROR_OF_SITES) if self.is_sampled else F.count_distinct("site")
        return self._pairs().where(F.col("site").isNotNull()).groupBy("item_key").agg(sites.alias("sites"))

    def has_sites(self) -> bool:
        return not self.hits.where(F.col("site").isNotNull()).isEmpty()

    def with_copies(self, passages: DataFrame) -> DataFrame:
        """Adds the exact number of `copies` of each passage's document."""
        wanted = passages.select("doc_hash")
        found = self.hits.where(F.size("so") > 0).join(wanted, "doc_hash", "left_semi")
        copies = found.groupBy("doc_hash").agg(F.count_distinct("shard", "row").alias("copies"))
        return passages.join(copies, "doc_hash", "inner")

    def _pairs(self) -> DataFrame:
        """One row for each item and document that holds it."""
        bands = F.coalesce("bands", F.array_repeat(F.lit(UNRANKED).cast("long"), F.size("so")))
        banded = F.zip_with("so", bands, lambda item, band: F.struct(item.alias("item_key"), band.alias("band")))
        pairs = self.hits.where(F.size("so") > 0).select("doc_hash", "site", "sro", F.inline(banded))
        return pairs.withColumn("has_cue", F.array_contains("sro", F.col("item_key"))).drop("sro")


@contextmanager
def documents_in(frames: Frames, shards: Sequence[str], is_sampled: bool) -> Iterator[Documents]:
    names = _hits(frames, shards).select("shard", "item_set", "doc_hash", F.explode("entities").alias("key"))
    with computed_once(_once_for_each_shard(names, ["key"], "documents")) as frequencies:
        sample = _sample(names, frequencies, ["key"], _OF_A_NAME) if is_sampled else names
        with computed_once(_once_for_each_shard(sample, ["key", "doc_hash"], "copies")) as named:
            yield Documents(frames, shards, is_sampled, frequencies, named)


def _hits(frames: Frames, shards: Sequence[str]) -> DataFrame:
    return frames.read("hits").where(F.col("shard").isin(list(shards)))


def _once_for_each_shard(rows: DataFrame, keys: list[str], name: str) -> DataFrame:
    """Counts rows. A shard that was scanned again for added items lists a name that they share in each scan."""
    scans = rows.groupBy(*keys, "shard", "item_set").count().repartition(keys[0])
    return scans.groupBy(*keys, "shard").agg(F.max("count").alias(name)).groupBy(keys).agg(F.sum(name).alias(name))


def _sample(rows: DataFrame, totals: DataFrame, keys: list[str], size: int) -> DataFrame:
    """Keeps about `size` of the rows of each key that has more `documents` than that."""
    limit: Column = F.lit(_HASHES * size) / F.col("documents")
    limits = totals.where(F.col("documents") > size).select(*keys, limit.alias("limit"))
    kept = rows.join(F.broadcast(limits), keys, "left")
    return kept.where(F.col("limit").isNull() | (F.col("doc_hash") < F.col("limit"))).drop("limit")
