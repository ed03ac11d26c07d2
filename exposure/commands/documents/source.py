"""The corpus that a command takes its documents from, and how its shards are shared out among Spark's tasks.

A task costs far more than a small shard, so small shards go together.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pyspark import RDD
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.corpus.listing import list_shards
from exposure.corpus.shards import Documents, Shard, choose
from exposure.corpus.target import Target
from exposure.errors import ExposureError
from exposure.progress import say
from exposure.settings import CorpusSettings, Settings
from exposure.stages.other_languages import store_of
from exposure.store.scan_identities import corpus_of_count
from exposure.store.study import Study

ShardRows = tuple[int, tuple[list[int], list[Any]]]

_TASKS_PER_CORE = 4
# Progress shows only when a task ends, so none may be long.
_MOST_MEGABYTES, _MOST_SHARDS = 128, 100


class Source(NamedTuple):
    corpus: CorpusSettings
    shards: list[Shard]

    @property
    def path(self) -> str:
        return self.corpus.location or ""

    def refuse_inside(self, target: Target) -> None:
        if self.corpus.path:
            target.require_outside(self.corpus.path, self.shards)
        for name, path in self.corpus.paths_by_name.items():
            target.require_outside(path, [shard for shard in self.shards if shard.corpus == name])


def source_of(study: Study) -> Source:
    """The chosen shards of `corpus.path`. If that is not given, it is the corpus that `count` read."""
    typed, corpus = study.given_settings.typed, study.settings.corpus
    if any(key.startswith("other_languages") for key in typed) and (others := study.settings.other_languages):
        raise ExposureError(
            "this command reads one corpus, and not those of other_languages; leave that key out, and for such a "
            f"corpus give store={store_of(study.settings, min(others))}"
        )
    counted = corpus_of_count(study)
    if counted and corpus.location in (None, counted.get("path")):
        if corpus.location is None:
            say(f"corpus: reading {corpus.model_copy(update=counted).location}, as count did")
        given = {name for name in ("text_column", "skip_damaged") if f"corpus.{name}" in typed}
        corpus = corpus.model_copy(update={name: counted[name] for name in counted.keys() - given})
    corpus = corpus.model_copy(update={"group_by": []})
    shards = list_shards(corpus)
    chosen = set(choose([shard.name for shard in shards], corpus))
    return Source(corpus, [shard for shard in shards if shard.name in chosen])


def up_to_the_crop(batches: Iterator[Documents], settings: Settings) -> Iterator[Documents]:
    crop = settings.count.crop
    return (each.cropped(crop) for each in batches) if crop else batches


class Runs:
    """Each task has a run of neighbouring shards, which are named by their numbers."""

    def __init__(self, shards: Sequence[Shard], fewest: int) -> None:
        sizes = [scan.megabytes([shard]) for shard in shards]
        most, size = min(sum(sizes) / fewest, _MOST_MEGABYTES), 0.0
        self._edges = [0]
        for end, each in enumerate(sizes, 1):
            size += each
            if size >= most or end - self._edges[-1] == _MOST_SHARDS or end == len(sizes):
                self._edges.append(end)
                size = 0.0

    def __len__(self) -> int:
        return len(self._edges) - 1

    def task_of(self, shard: int) -> int:
        return bisect_right(self._edges, shard) - 1

    def shards_of(self, task: int) -> range:
        return range(*self._edges[task : task + 2])


def enough_tasks(spark: SparkSession, shards: Sequence[Shard]) -> int:
    """As many as keep the cluster busy."""
    return min(len(shards), _TASKS_PER_CORE * spark.sparkContext.defaultParallelism)


def by_shard(documents: DataFrame, column: str, shards: Sequence[Shard]) -> RDD[ShardRows]:
    """For each shard that has documents: its number, their rows in rising order and their values in `column`."""
    numbers = {shard.name: number for number, shard in enumerate(shards)}
    entries = documents.groupBy("shard").agg(F.sort_array(F.collect_list(F.struct("row", column))).alias("entries"))
    lists = entries.select("shard", "entries.row", f"entries.{column}").rdd
    return lists.map(lambda each: (numbers[each[0]], (each[1], each[2])))
