"""Scans shards on Spark. Each task reads its own text, and sends back only what it found."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from math import ceil

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Accumulator
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from exposure.cluster.tasks import Batches, computed_once, map_arrow
from exposure.corpus.inspection import unpacked_once
from exposure.corpus.reader import read_split
from exposure.corpus.shards import Documents, Shard, Split, split_shards
from exposure.progress import say
from exposure.settings import CorpusSettings

MB = 1_000_000
TALLY = pa.schema([("shard", pa.string()), ("name", pa.string()), ("amount", pa.int64())])

_MAX_SPLIT_BYTES = 128 * MB
_MIN_SPLIT_BYTES = 2 * MB
_TASKS_PER_CORE = 4

Found = Iterator[tuple[str, pa.Table]]
"""What a task yields: tables of rows, each with the name of the output that it belongs to."""
Visitor = Callable[[Iterator[Documents], Counter[str]], Found]


def megabytes(shards: Sequence[Shard]) -> float:
    return sum(sum(shard.group_bytes) for shard in shards) / MB


def checked(spark: SparkSession, shards: Sequence[Shard], corpus: CorpusSettings) -> list[Shard]:
    """Finds the archives that are cut short, before hours are spent on the files ahead of them."""
    if not (archives := [shard for shard in shards if shard.is_archive]):
        return list(shards)
    say(f"corpus: checking that {len(archives):,} compressed files are complete")
    tasks = min(len(archives), _TASKS_PER_CORE * spark.sparkContext.defaultParallelism)
    found = spark.sparkContext.parallelize(archives, tasks).map(partial(unpacked_once, corpus=corpus)).collect()
    if damaged := {shard.name: shard for shard in found if shard.skipped_bytes is not None}:
        say(f"corpus: leaving out {len(damaged):,} damaged files: {', '.join(list(damaged)[:10])}")
    return [damaged.get(shard.name, shard) for shard in shards]


def commit_groups(spark: SparkSession, shards: Sequence[Shard], mb_per_core: float) -> Iterator[list[Shard]]:
    """Groups the shards for committing. A group fills the cluster, but is small enough that a kill loses little."""
    group: list[Shard] = []
    size = 0.0
    for shard in shards:
        group.append(shard)
        size += megabytes([shard])
        if size >= mb_per_core * spark.sparkContext.defaultParallelism:
            yield group
            group, size = [], 0.0
    if group:
        yield group


@contextmanager
def scan(
    spark: SparkSession,
    shards: Sequence[Shard],
    visit: Visitor,
    outputs: Mapping[str, pa.Schema],
    done: Accumulator[float],
) -> Iterator[dict[str, DataFrame]]:
    """Calls `visit` once per split, and yields a frame for each output and one named "tally"."""
    cores, total = spark.sparkContext.defaultParallelism, megabytes(shards) * MB
    per_task = int(min(max(total / (_TASKS_PER_CORE * cores), _MIN_SPLIT_BYTES), _MAX_SPLIT_BYTES))
    splits = split_shards(shards, per_task, most_bytes=2 * max(total / (_TASKS_PER_CORE * cores), _MIN_SPLIT_BYTES))
    shared = spark.sparkContext.broadcast(splits)

    def run(numbers: Batches) -> Found:
        for batch in numbers:
            for number in batch.column(0).to_pylist():
                split: Split = shared.value[number]
                tally: Counter[str] = Counter()
                yield from visit(_tallied(read_split(split), tally), tally)
                yield "tally", tally_rows(split.shard.name, tally)
                done.add(split.size / MB)

    # Small files share a task.
    partitions = min(len(splits), max(2 * ceil(total / per_task), _TASKS_PER_CORE * cores))
    tasks = spark.range(len(splits), numPartitions=max(partitions, 1))
    with fan_out(tasks, run, {**outputs, "tally": TALLY}) as frames:
        yield frames
    shared.destroy()


@contextmanager
def fan_out(
    frame: DataFrame, function: Callable[[Batches], Found], outputs: Mapping[str, pa.Schema]
) -> Iterator[dict[str, DataFrame]]:
    """Runs a function with several outputs once. A Spark task has only one output, so each becomes a column of it."""
    union = pa.schema([(name, pa.struct(schema)) for name, schema in outputs.items()])

    def pack(batches: Batches) -> Batches:
        for name, table in function(batches):
            for batch in table.select(outputs[name].names).cast(outputs[name]).to_batches():
                columns = [
                    batch.to_struct_array() if field.name == name else pa.nulls(len(batch), field.type)
                    for field in union
                ]
                yield pa.RecordBatch.from_arrays(columns, schema=union)

    with computed_once(map_arrow(frame, pack, union)) as packed:
        yield {name: packed.where(F.col(name).isNotNull()).select(f"{name}.*") for name in outputs}


def tally_rows(shard: str, tally: Mapping[str, int]) -> pa.Table:
    return pa.table([[shard] * len(tally), list(tally), list(tally.values())], schema=TALLY)


def collect_tallies(tally: DataFrame, shards: Sequence[Shard]) -> dict[str, dict[str, int]]:
    tallies: dict[str, dict[str, int]] = {
        shard.name: {} if shard.skipped_bytes is None else {"skipped_files": 1, "skipped_bytes": shard.skipped_bytes}
        for shard in shards
    }
    for shard, name, amount in sorted(tally.groupBy("shard", "name").sum("amount").collect()):
        tallies[shard][name] = amount
    return tallies


def _tallied(batches: Iterator[Documents], tally: Counter[str]) -> Iterator[Documents]:
    for documents in batches:
        tally["documents"] += len(documents.texts) - documents.filtered_out
        if documents.filtered_out:
            tally["documents_filtered_out"] += documents.filtered_out
        tally["bytes"] += pc.sum(pc.binary_length(documents.texts)).as_py()
        if empty := documents.count_without_text():
            tally["documents_without_text"] += empty
        yield documents
