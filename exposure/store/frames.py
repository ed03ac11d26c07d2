"""The store's tables as Spark DataFrames."""

import re
import shutil
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from exposure.store.schemas import SCHEMAS
from exposure.store.tables import Mode, Store

# Delta's readers ignore a folder whose name starts with an underscore. Spark empties this one, so its name is unusual.
_STAGING = "_exposure_staging"


def commits_in_python(store: Store, master: str) -> bool:
    """Whether Spark writes plain parquet that delta-rs then commits, as it does on one machine with a local store.

    Delta's own writer costs several seconds at its start and with each commit. It is needed on a cluster and on S3,
    where moving a finished file into the table would be a slow copy.
    """
    return store.folder is not None and master.startswith("local")


class Frames:
    def __init__(self, spark: SparkSession, store: Store) -> None:
        self.spark, self._store = spark, store

    def read(self, name: str) -> DataFrame:
        # delta-rs replays the log in milliseconds, where Spark takes a job of its own for each new version.
        files = self._store.open(name).get_add_actions()["path"].to_pylist()
        folder = self._path(name)
        return self.spark.read.schema(from_arrow_schema(SCHEMAS[name])).parquet(*(f"{folder}/{file}" for file in files))

    def append(self, name: str, frame: DataFrame) -> None:
        self._write(name, frame, "append")

    def replace(self, name: str, frame: DataFrame, rows_of_a_file: int = 0) -> None:
        self._write(name, frame, "overwrite", rows_of_a_file)

    def _write(self, name: str, frame: DataFrame, mode: Mode, rows_of_a_file: int = 0) -> None:
        columns = [F.col(field.name).cast(field.dataType) for field in from_arrow_schema(SCHEMAS[name])]
        self._store.open_for_writing(name)
        writer, path = frame.select(columns).write.option("maxRecordsPerFile", rows_of_a_file), self._path(name)
        if not commits_in_python(self._store, str(self.spark.sparkContext.master)):
            writer.format("delta").mode(mode).save(path)
            return
        writer.mode("overwrite").parquet(f"{path}/{_STAGING}")
        staging = Path(self._store.path(name), _STAGING)
        self._store.commit_files(name, sorted(staging.glob("*.parquet")), mode)
        shutil.rmtree(staging)

    def _path(self, name: str) -> str:
        # On a cluster, a path with no scheme would mean HDFS to Spark and a local folder to delta-rs.
        path = self._store.path(name)
        return f"file:{path}" if self._store.folder else re.sub("^s3://", "s3a://", path)
