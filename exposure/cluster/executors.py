"""Runs a task on each executor, and compares what is installed there with the driver's installation."""

import platform
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from importlib.metadata import PackageNotFoundError, requires, version
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pyspark import RDD, SparkContext
from pyspark.serializers import UTF8Deserializer

from exposure.errors import ExposureError
from exposure.identity import fingerprint

# A session needs these, or Spark may move a task to another executor, or start no executors at all.
PINNING = {
    "spark.locality.wait": "24h",
    "spark.locality.wait.process": "24h",
    "spark.task.maxFailures": "1",
    "spark.speculation": "false",
    "spark.excludeOnFailure.enabled": "false",
    "spark.dynamicAllocation.enabled": "false",
}
_QUIET_SECONDS = 5

Result = TypeVar("Result")


class Executor(NamedTuple):
    host: str
    id: str
    cores: int

    def __str__(self) -> str:
        return f"{self.host} (executor {self.id})"


def executors_of(context: SparkContext) -> list[Executor]:
    listed = context._jsc.sc().statusStore().executorList(True)
    summaries = (listed.apply(index) for index in range(listed.size()))
    found = (Executor(each.hostPort().rpartition(":")[0], each.id(), each.totalCores()) for each in summaries)
    is_local = str(context.master).partition("[")[0] == "local"
    return sorted(each for each in found if is_local or each.id != "driver")


def shortfall(context: SparkContext, executors: Sequence[Executor]) -> str | None:
    """Says so if these executors are fewer than Spark's settings ask for."""
    if str(context.master).startswith("local"):
        return None
    conf, cores = context.getConf(), sum(each.cores for each in executors)
    if not executors:
        return "none started"
    if len(executors) < int(wanted := conf.get("spark.executor.instances") or 0):
        return f"only {len(executors):,} of {wanted} started"
    # Spark leaves the cores unused that are too few for one more executor.
    if cores + int(conf.get("spark.executor.cores") or 1) <= int(wanted := conf.get("spark.cores.max") or 0):
        return f"only {cores:,} of {wanted} cores started"
    return None


def await_executors(context: SparkContext, seconds: float) -> list[Executor]:
    """A standalone cluster does not say how many executors will come, so this also waits until no more do."""
    deadline, changed = time.monotonic() + seconds, time.monotonic()
    executors: list[Executor] = []
    while time.monotonic() < deadline:
        if (now := executors_of(context)) != executors:
            executors, changed = now, time.monotonic()
        if executors and not shortfall(context, executors) and time.monotonic() - changed > _QUIET_SECONDS:
            break
        time.sleep(0.5)
    return executors


def on_each(
    context: SparkContext, executors: Sequence[Executor], job: Callable[[RDD[str]], Result], seconds: float
) -> Iterator[tuple[Executor, Result | BaseException]]:
    """Calls `job` with an RDD that lies on each executor and holds its id. Yields the result, or else the error."""
    with ThreadPoolExecutor(len(executors) or 1) as pool:
        futures = {each: pool.submit(job, _pinned(context, each)) for each in executors}
        if late := wait(futures.values(), seconds).not_done:
            context.cancelAllJobs()
    alive = executors_of(context)
    for executor, future in futures.items():
        if executor not in alive:
            # Spark has then run the task on another executor, so its result says nothing about this one.
            yield executor, ExposureError("the executor was lost")
        elif future in late:
            yield executor, ExposureError(f"no answer within {seconds:,.0f} s")
        else:
            yield executor, future.exception() or future.result()


def _pinned(context: SparkContext, executor: Executor) -> RDD[str]:
    """Only Scala's `makeRDD` takes a preferred place for each element."""
    jvm: Any = context._jvm
    places = jvm.PythonUtils.toSeq([f"executor_{executor.host}_{executor.id}"])
    elements = jvm.PythonUtils.toSeq([jvm.scala.Tuple2(executor.id, places)])
    tag = jvm.scala.reflect.ClassTag.apply(jvm.java.lang.Class.forName("java.lang.String"))
    return RDD(context._jsc.sc().makeRDD(elements, tag).toJavaRDD(), context, UTF8Deserializer())


def installation() -> dict[str, str]:
    """The versions of Exposure and of the libraries that it always needs. Extras may differ between hosts."""
    needed = (re.split(r"[^\w.-]", each)[0] for each in requires("exposure") or () if ";" not in each)
    return {"exposure": f"{version('exposure')} with code {_code()[:8]}"} | {name: _version(name) for name in needed}


def require_the_same(drivers: Mapping[str, str]) -> str:
    own = installation()
    if others := [name for name in drivers if own.get(name) != drivers[name]]:
        raise ExposureError(
            "; ".join(f"{name} is {own.get(name, 'missing')} here and {drivers[name]} on the driver" for name in others)
        )
    return f"Python {platform.python_version()}; Exposure and {len(own) - 1} libraries are the driver's"


def _version(library: str) -> str:
    try:
        # The builds of one release for CPUs and for GPUs differ after the plus sign.
        return version(library).partition("+")[0]
    except PackageNotFoundError:
        return "missing"


def _code() -> str:
    """Two checkouts of different commits have the same version number, so the files themselves are compared."""
    package, conf = Path(str(files("exposure"))), Path(str(files("exposure.conf")))
    sources = {file.relative_to(package): file for file in package.rglob("*.py")}
    # `conf` lies inside the package only when it was installed from a wheel.
    sources = {name: file for name, file in sources.items() if name.parts[0] != "conf"}
    sources |= {file.relative_to(conf): file for file in conf.rglob("*.yaml")}
    return fingerprint({name.as_posix(): file.read_text("utf-8") for name, file in sources.items()})
