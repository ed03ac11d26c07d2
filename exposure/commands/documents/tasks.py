"""Shares the shards out among Spark's tasks. A task costs far more than a small shard, so small ones share a task."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from pyspark import RDD
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from exposure.cluster import scan
from exposure.corpus.shards import Shard

ShardRows = tuple[int, tuple[list[int], list[Any]]]

_TASKS_PER_CORE = 4
# Progress shows only when a task ends, so none may be long.
_MOST_MEGABYTES, _MOST_SHARDS = 128, 100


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
