"""Gives each of Spark's tasks an engine and its GPUs, and keeps the engines loaded for a whole stage."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyspark import SparkFiles, TaskContext
from pyspark.sql import SparkSession

from exposure.errors import ExposureError
from exposure.models.engines.resident import SEATS, stop_engines
from exposure.models.hardware import visible_gpus
from exposure.settings import GpuModelSettings, LoadedModelSettings, ModelSettings

_ALL_GPUS = "EXPOSURE_VISIBLE_GPUS"
_KEEPS_ENGINES = "exposure.keepsEngines"


def engine_count(spark: SparkSession, model: ModelSettings) -> int:
    """How many tasks, each with one engine, to run at once."""
    if not isinstance(model, LoadedModelSettings):
        return 1  # so that model.concurrency bounds the load on the server
    if not isinstance(model, GpuModelSettings):
        return spark.sparkContext.defaultParallelism
    if str(spark.sparkContext.master).startswith("local"):
        most = max(len(visible_gpus()) // model.tensor_parallel_size, 1)
        return min(model.engines or most, most)
    if spark.conf.get("spark.task.resource.gpu.amount", None) != str(model.tensor_parallel_size):
        raise ExposureError(
            f"vLLM on a cluster needs --conf spark.task.resource.gpu.amount={model.tensor_parallel_size}, "
            "or two engines could land on one GPU"
        )
    per_executor = int(spark.conf.get("spark.executor.resource.gpu.amount") or 1) // model.tensor_parallel_size
    executors = spark.conf.get("spark.executor.instances", None)
    if not (model.engines or executors):
        raise ExposureError("set model.engines to the number of vLLM engines that the cluster has GPUs for")
    return model.engines or per_executor * int(executors or 1)


@contextmanager
def engines_kept(spark: SparkSession, model: ModelSettings | None) -> Iterator[None]:
    """The engines that tasks load stay loaded until the outermost of these blocks ends."""
    context = spark.sparkContext
    if not isinstance(model, LoadedModelSettings) or context.getLocalProperty(_KEEPS_ENGINES):
        yield
        return
    context.setLocalProperty(_KEEPS_ENGINES, "true")
    try:
        yield
    finally:
        # If Spark has failed, that error is the one to show, and the engines end with their executors.
        with suppress(Exception):
            context.setLocalProperty(_KEEPS_ENGINES, "")
            # Spark deals tasks out to its executors in turn. An engine that is missed makes way for the next model.
            tasks = context.defaultParallelism
            context.range(tasks, numSlices=tasks).foreach(lambda _: stop_engines(_seats()))


def _seats() -> Path:
    """The folder in which this executor notes its running engines. Spark removes it in the end."""
    return Path(SparkFiles.getRootDirectory(), "exposure-engines").absolute()


def claim_gpus(model: ModelSettings) -> None:
    """Hides all GPUs but this task's from the engine that it is about to borrow, and says where engines are kept."""
    if (task := TaskContext.get()) is None:
        return
    os.environ[SEATS] = str(_seats()) if task.getLocalProperty(_KEEPS_ENGINES) else ""
    if not isinstance(model, GpuModelSettings):
        return
    if "gpu" in task.resources():
        mine = task.resources()["gpu"].addresses
    else:
        # Spark reuses workers, so remember what was visible before the first claim.
        everything = os.environ.setdefault(_ALL_GPUS, " ".join(visible_gpus())).split()
        first = task.partitionId() * model.tensor_parallel_size
        mine = everything[first : first + model.tensor_parallel_size]
    if mine:
        os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(mine)
