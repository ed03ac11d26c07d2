"""Arrow functions over Spark DataFrames."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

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
