"""Runs Python functions over Spark's DataFrames, and shows the progress of their tasks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

import pyarrow as pa
from pyspark import Accumulator, StorageLevel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from exposure.progress import progress

Batches = Iterator[pa.RecordBatch]


def map_arrow(frame: DataFrame, function: Callable[[Batches], Batches], schema: pa.Schema) -> DataFrame:
    untyped: Any = function
    return frame.mapInArrow(untyped, from_arrow_schema(schema))


@contextmanager
def computed_once(frame: DataFrame) -> Iterator[DataFrame]:
    """Holds a costly result on the executors' disks while several tables are made from it."""
    frame.persist(StorageLevel.DISK_ONLY)
    try:
        frame.count()
        yield frame
    finally:
        frame.unpersist()


@contextmanager
def meter(spark: SparkSession, label: str, total: float, unit: str) -> Iterator[Accumulator[float]]:
    """Tasks add to the accumulator. It is for show only: a task that is retried adds twice."""
    done = spark.sparkContext.accumulator(0.0)
    finished = Event()
    with progress(label, total, unit) as update:

        def watch() -> None:
            while not finished.wait(0.5):
                update(done.value)

        watcher = Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield done
        finally:
            finished.set()
            watcher.join()
        update(total)
