"""Progress of work that happens inside Spark tasks."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from pyspark import Accumulator
from pyspark.sql import SparkSession

from exposure.progress import progress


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
