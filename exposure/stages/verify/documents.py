"""The distinct texts behind the rows of `hits`, from which `verify` takes its counts.

In a large corpus, the texts of a frequent name or item are sampled by their hashes, so that what is regrouped follows
the number of items. All copies of a text are in such a sample or none is, and numbers of documents stay exact.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.arrays import Flags, Ints, lists_by_owner
from exposure.cluster.tasks import Batches, computed_once, map_arrow
from exposure.store.bands import UNRANKED
from exposure.store.candidates import band_counts
from exposure.store.frames import Frames
from exposure.store.schemas import SCHEMAS

MOST_EXACT_HITS = 100_000
"""With no more rows in `hits` than this, nothing is sampled."""
_OF_A_NAME, _OF_A_BAND = 128, 1024
_HASHES = 2.0**63
_ERROR_OF_SITES = 0.02
_READ = ("shard", "row", "doc_hash", "of_questions", "entities", "so", "sro", "bands", "exact")
_SAMPLED = pa.schema(
    [*map(SCHEMAS["hits"].field, _READ[:-1]), *map(SCHEMAS["hits"].field("so").with_name, ("exact", "named"))]
)
# The lists of items that a document counts for, with their columns in `counts`.
_LEXICAL = {"exact": "lexical_so", "sro": "lexical_sro"}


class Exact(NamedTuple):
    """The exact totals that a sample of texts is scaled up to."""

    names: DataFrame
    """The `documents` of each name's `key`."""
    bands: DataFrame
    """The `documents` of each `item_key` and `band`."""
    lexical: DataFrame
    """The lexical counts of each item's `key`."""
    hits: DataFrame


class Documents(NamedTuple):
    texts: DataFrame
    """One row for each distinct text and kind of item found in it, with its `copies`.

    `entities` has all its names. The other lists have the names and items for which the text is in the sample:
    `so` has every item that it mentions, and `exact` those whose names are written as they were given.
    """
    exact: Exact | None
    """None if `texts` has every text, and so is no sample."""

    def totals(self, column: str) -> DataFrame:
        """Each `key` in a column of lists, with its `documents`, its distinct `texts` and its sample's `weight`."""
        found = self.texts.select(F.explode(column).alias("key"), "copies").groupBy("key")
        sample = found.agg(F.sum("copies").alias("documents"), F.count("*").alias("texts"))
        if self.exact is None:
            return sample.withColumn("weight", F.lit(1))
        if column == "so":
            sums = (F.sum(name).alias(name) for name in ("documents", "texts"))
            return self.by_band().groupBy(F.col("item_key").alias("key")).agg(*sums)
        if column == "named":
            return _scaled(sample, self.exact.names, ["key"])
        counts = self.exact.lexical.select("key", F.col(_LEXICAL[column]).alias("documents"))
        return _scaled(sample, counts.where("documents > 0"), ["key"])

    def by_band(self) -> DataFrame:
        found = self.texts.select(F.inline("banded"), "copies").groupBy("item_key", "band")
        sample = found.agg(F.sum("copies").alias("documents"), F.count("*").alias("texts"))
        return sample if self.exact is None else _scaled(sample, self.exact.bands, ["item_key", "band"])

    def sites(self) -> DataFrame | None:
        """The number of `sites` of each `item_key`, or None if the corpus has no addresses."""
        if self.exact is None:
            rows, count = self.texts.withColumn("site", F.explode("sites")), F.count_distinct("site")
        else:
            rows = self.exact.hits.where(F.col("site").isNotNull())
            count = F.approx_count_distinct("site", _ERROR_OF_SITES)
        if rows.isEmpty():
            return None
        return rows.select(F.explode("exact").alias("item_key"), "site").groupBy("item_key").agg(count.alias("sites"))

    def with_copies(self, passages: DataFrame) -> DataFrame:
        """Adds the exact number of `copies` of each passage's document."""
        keys, copies = ["doc_hash", "of_questions"], self.texts
        if self.exact:
            found = self.exact.hits.where(F.size("so") > 0).join(passages, keys, "left_semi")
            copies = found.groupBy(keys).agg(F.count_distinct("shard", "row").alias("copies"))
        return passages.join(copies.select(*keys, "copies"), keys, "inner")


@contextmanager
def documents_in(frames: Frames, shards: Sequence[str], is_sampled: bool) -> Iterator[Documents]:
    hits = frames.read("hits").where(F.col("shard").isin(list(shards)))
    hits = hits.withColumn("bands", F.coalesce("bands", F.array_repeat(F.lit(UNRANKED).cast("long"), F.size("so"))))
    hits = hits.withColumn("exact", F.coalesce(F.array_except("so", "loose"), "so"))
    if not is_sampled:
        with computed_once(_distinct(hits, ["entities"]).withColumn("named", F.col("entities"))) as texts:
            yield Documents(texts, None)
        return
    keys = frames.read("item_keys").select("item_id", "item_key")
    bands = band_counts(frames, shards).join(keys, "item_id", "inner").groupBy("item_key", "band")
    lexical = frames.read("counts").where(F.col("shard").isin(list(shards))).join(keys, "item_id", "inner")
    lexical = lexical.groupBy(F.col("item_key").alias("key")).agg(
        *(F.sum(each).alias(each) for each in _LEXICAL.values())
    )
    # A shard that was scanned again for added items lists a name that they share in each scan.
    scans = hits.select("shard", "item_set", F.explode("entities").alias("key")).groupBy("key", "shard", "item_set")
    names = scans.count().repartition("key").groupBy("key", "shard").agg(F.max("count").alias("documents"))
    total = F.sum("documents").alias("documents")
    with computed_once(names.groupBy("key").agg(total)) as frequencies:
        exact = Exact(frequencies, bands.agg(total), lexical, hits)
        cells = exact.bands.withColumn("key", F.col("item_key").bitwiseXOR(F.col("band")))
        limits = frames.spark.sparkContext.broadcast((_limits(frequencies, _OF_A_NAME), _limits(cells, _OF_A_BAND)))
        sample = map_arrow(hits.select(*_READ), partial(_sample, limits), _SAMPLED)
        with computed_once(
            _distinct(sample.withColumn("site", F.lit(None).cast("string")), ["entities", "named"])
        ) as texts:
            yield Documents(texts, exact)


def _distinct(hits: DataFrame, names: list[str]) -> DataFrame:
    """Merges `hits` into one row for each text and kind of item. Each scan of a document may have left a row."""
    banded = F.zip_with("so", "bands", lambda item, band: F.struct(item.alias("item_key"), band.alias("band")))
    lists = (*names, "so", *_LEXICAL, "banded")
    return (
        hits.withColumn("banded", banded)
        .groupBy("doc_hash", "of_questions")
        .agg(
            F.count_distinct("shard", "row").alias("copies"),
            F.collect_set("site").alias("sites"),
            *(F.array_distinct(F.flatten(F.collect_set(column))).alias(column) for column in lists),
        )
    )


def _scaled(sample: DataFrame, exact: DataFrame, keys: list[str]) -> DataFrame:
    """Scales a sample up to the exact totals. An empty one counts as one text, since a few then have all the copies."""
    joined = exact.join(sample.withColumnRenamed("documents", "sampled"), keys, "left")
    weight = F.col("documents") / F.col("sampled")
    return joined.withColumns(
        {"texts": F.coalesce(F.round(F.col("texts") * weight), F.lit(1)).cast("long"), "weight": weight}
    )


class _Limits(NamedTuple):
    """The frequent keys in rising order, each with the hash below which a text is in its sample."""

    keys: Ints
    below: np.ndarray

    def admit(self, keys: Ints, hashes: Ints) -> Flags:
        if not len(self.keys):
            return np.ones(len(keys), bool)
        place = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return (self.keys[place] != keys) | (hashes < self.below[place])


def _limits(totals: DataFrame, size: int) -> _Limits:
    rows = sorted(totals.where(F.col("documents") > size).select("key", "documents").collect())
    keys, documents = np.array(rows, np.int64).reshape(-1, 2).T
    return _Limits(keys.copy(), _HASHES * size / documents)


def _sample(limits: Broadcast[tuple[_Limits, _Limits]], batches: Batches) -> Batches:
    of_names, of_bands = limits.value
    for batch in batches:
        hashes, size = batch["doc_hash"].to_numpy(), len(batch)
        (named_in, names), (paired_in, items), (_, bands) = (_flat(batch[name]) for name in ("entities", "so", "bands"))
        is_named, is_paired = of_names.admit(names, hashes[named_in]), of_bands.admit(items ^ bands, hashes[paired_in])
        columns = {name: batch[name] for name in _READ} | {
            "named": lists_by_owner(named_in[is_named], names[is_named], size),
            "so": lists_by_owner(paired_in[is_paired], items[is_paired], size),
            "bands": lists_by_owner(paired_in[is_paired], bands[is_paired], size),
        }
        for name in _LEXICAL:
            row, item = _flat(batch[name])
            is_kept = np.isin(item ^ hashes[row], (items ^ hashes[paired_in])[is_paired])
            columns[name] = lists_by_owner(row[is_kept], item[is_kept], size)
        yield pa.record_batch(columns).take(np.union1d(named_in[is_named], paired_in[is_paired])).cast(_SAMPLED)


def _flat(lists: pa.Array) -> tuple[Ints, Ints]:
    """Every value of the lists, beside the number of its list."""
    return pc.list_parent_indices(lists).to_numpy(), pc.list_flatten(lists).to_numpy()
