"""Finds every document of some items, and not only a sample. Only row numbers and short passages leave the tasks."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import RDD, Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.cluster.frames import Batches, computed_once, map_arrow
from exposure.cluster.meter import meter
from exposure.corpus.fetch import documents_at
from exposure.corpus.inspection import Shard
from exposure.corpus.reader import Documents
from exposure.identity import fingerprint, key
from exposure.progress import say
from exposure.settings import Settings, VerifySettings, WhichDocuments
from exposure.stages.count.search import COLUMNS, OUTPUTS, Sought, digests_of, search, sought_in
from exposure.stages.verify.judges import Judges
from exposure.stages.verify.verdicts import claims_of, with_verdicts
from exposure.study.items import read_sorted
from exposure.study.qrels import QRELS, is_counted_in_a_corpus
from exposure.study.scan_changes import unchanged_since_count
from exposure.study.study import Study

_HITS = pa.schema([OUTPUTS["hits"].field(name) for name in ("shard", "row", "so")])

ShardRows = tuple[int, tuple[list[int], list[Any]]]


class Finder:
    """Searches and judges with the study's own code and settings, so that a new count agrees with it."""

    def __init__(self, study: Study, item_ids: Collection[str], which: WhichDocuments) -> None:
        self._study, self._which = study, which
        self.items = read_sorted(study, COLUMNS)
        self._chosen = self.items.filter(pc.is_in(self.items["item_id"], pa.array(item_ids, pa.string())))
        self._counted = study.records.require("count").details if is_counted_in_a_corpus(study) else {}
        self.window: int | None = self._counted.get("window", study.settings.count.window)
        self._sought, self._keys = sought_in(study, self._chosen)

    @property
    def unsearchable(self) -> list[str]:
        """The chosen items with a name such as "!!!", whose documents cannot be found."""
        rows = self._keys.to_pylist()
        return [row["item_id"] for row in rows if row["subject_key"] is None or row["object_key"] is None]

    @property
    def has_questions(self) -> bool:
        return self._sought.questions is not None

    @property
    def identity(self) -> str:
        verifier = self._judges.method if self._which == "statements" else None
        return fingerprint(digests_of(self._study, self._chosen).tolist(), self.window, verifier)

    @contextmanager
    def co_mentions(self, shards: Sequence[Shard], of_all_items: bool) -> Iterator[DataFrame]:
        """Yields `shard`, `row` and `item_key` for each document and each item that it mentions.

        The table `hits` serves where it is current. Any other shard is searched now.
        """
        spark = self._study.spark
        known = unchanged_since_count(self._study, shards) & set(self._counted.get("counted", ()))
        known = known if self._counted.get("hits", True) else set()
        # A cropped scan has missed the co-mentions late in a document.
        known = set() if self._counted.get("crop") else known
        with ExitStack() as stack:
            hits = [self._study.frames.read("hits").where(F.col("shard").isin(sorted(known))).select(_HITS.names)]
            if others := [shard for shard in shards if shard.name not in known]:
                say(f"searching {len(others):,} shards that were not counted or have changed, such as {others[0].name}")
                sought = sought_in(self._study, self.items)[0] if of_all_items else self._sought
                shared = spark.sparkContext.broadcast(replace(sought, sample_size=1))
                with meter(spark, "search", scan.megabytes(others), "MB") as done:
                    visit = partial(_hits, shared, self._settings)
                    hits.append(stack.enter_context(scan.scan(spark, others, visit, {"hits": _HITS}, done))["hits"])
            yield reduce(DataFrame.unionByName, hits).select("shard", "row", F.explode("so").alias("item_key"))

    @contextmanager
    def documents(self, co_mentions: DataFrame, chosen: DataFrame, shards: Sequence[Shard]) -> Iterator[DataFrame]:
        """Yields the co-mentions of the chosen items, with the columns of `chosen` and one named `is_its`.

        That tells whether the document counts as the item's. It is null where the verifier gave no verdict.
        """
        pairs = co_mentions.join(F.broadcast(chosen), "item_key", "inner")
        if self._which == "co_mentions":
            yield pairs.withColumn("is_its", F.lit(True))
            return
        shared = self._study.spark.sparkContext.broadcast((self._sought, {each.name: each for each in shards}))
        rows = pairs.groupBy("shard").agg(F.collect_set("row").alias("rows")).repartition(len(shards))
        cut = map_arrow(rows, partial(_passages, shared, self._settings), OUTPUTS["shard_candidates"])
        with computed_once(cut) as passages:
            is_stated = F.col("score") >= self._judges.panel.settings.threshold
            judged = with_verdicts(self._study, claims_of(self._study, passages, self._judges), self._judges)
            verdicts = judged.select("item_id", "shard", "row", is_stated.alias("is_its"))
            yield pairs.join(verdicts, ["item_id", "shard", "row"], "left")

    def frame_of(self, numbers: dict[str, int]) -> DataFrame:
        """The `chosen` frame for `documents`, in which each item has a number of `copies`."""
        rows = [(key(item_id), item_id, number) for item_id, number in numbers.items()]
        spark = self._study.spark
        return spark.createDataFrame(
            spark.sparkContext.parallelize(rows, 1), "item_key long, item_id string, copies long"
        )

    @property
    def _settings(self) -> Settings:
        settings = self._study.settings
        return settings.model_copy(update={"count": settings.count.model_copy(update={"window": self.window})})

    @cached_property
    def _judges(self) -> Judges:
        verified = self._study.records.stored().get("verify")
        if verified is None or verified.details["method"] == QRELS:
            return Judges.of(self._study, self._study.settings.verify)
        return Judges.of(self._study, VerifySettings(**verified.details["settings"]))


def by_shard(documents: DataFrame, column: str, shards: Sequence[Shard]) -> RDD[ShardRows]:
    """Gives each shard a task, and in it the shard's number, its rows in rising order and their values in `column`."""
    numbers = {shard.name: number for number, shard in enumerate(shards)}
    entries = documents.groupBy("shard").agg(F.sort_array(F.collect_list(F.struct("row", column))).alias("entries"))
    lists = entries.select("shard", "entries.row", f"entries.{column}").rdd
    return lists.map(lambda each: (numbers[each[0]], (each[1], each[2]))).partitionBy(len(shards), int)


def _hits(shared: Broadcast[Sought], settings: Settings, batches: Iterator[Documents], _: Counter[str]) -> scan.Found:
    for name, table in search(shared.value, settings, None, batches):
        if name == "hits":
            yield name, table.filter(pc.greater(pc.list_value_length(table["so"]), 0))


def _passages(shared: Broadcast[tuple[Sought, dict[str, Shard]]], settings: Settings, batches: Batches) -> Batches:
    sought, shards = shared.value
    for wanted in (row for batch in batches for row in batch.to_pylist()):
        for documents in documents_at(shards[wanted["shard"]], wanted["rows"]):
            # A sample as large as the batch keeps every passage.
            everything = replace(sought, sample_size=len(documents.texts))
            for name, table in search(everything, settings, None, iter([documents])):
                if name == "shard_candidates":
                    yield from table.to_batches()
