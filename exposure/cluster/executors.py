"""Runs a task on each executor, and compares what is installed there with the driver's installation.

PySpark can neither list the executors nor aim a task at one. Spark's event log lists them, and tells where each task
ran. A task is aimed by reading a cached partition, since Spark sends such a task to the executor that holds the cache.
"""

import json
import platform
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from importlib.metadata import PackageNotFoundError, requires, version
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pyspark import RDD, SparkContext

from exposure.errors import ExposureError
from exposure.identity import fingerprint

_QUIET_SECONDS = 5

Result = TypeVar("Result")


class Executor(NamedTuple):
    host: str
    id: str
    cores: int


def pinning(event_folder: Path) -> dict[str, str]:
    """The settings that a session needs for `Executors`. `event_folder` must exist and be empty."""
    return {
        # Without these, Spark may move a task to another executor, or start no executors at all.
        "spark.locality.wait": "24h",
        "spark.locality.wait.process": "24h",
        "spark.task.maxFailures": "1",
        "spark.speculation": "false",
        "spark.excludeOnFailure.enabled": "false",
        "spark.dynamicAllocation.enabled": "false",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": f"file://{event_folder}",
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }


class Executors:
    """The executors of a new session that was started with `pinning(event_folder)`."""

    def __init__(self, context: SparkContext, event_folder: Path) -> None:
        self._context, self._folder = context, event_folder
        self._is_local = str(context.master).partition("[")[0] == "local"
        self._pinned: dict[Executor, RDD[int]] = {}
        if not self._is_local and not any(event_folder.iterdir()):
            raise ExposureError("the executors can be checked only in a new Spark session; stop the one that runs")

    def alive(self) -> list[Executor]:
        if self._is_local:
            return [Executor(self._context.getConf().get("spark.driver.host") or "localhost", "driver", 1)]
        lost = {event["Executor ID"] for event in self._events("ExecutorRemoved")}
        added = {event["Executor ID"]: event["Executor Info"] for event in self._events("ExecutorAdded")}
        return sorted(
            Executor(each["Host"], id_, each["Total Cores"]) for id_, each in added.items() if id_ not in lost
        )

    def started(self, seconds: float) -> list[Executor]:
        """Waits for the executors. A standalone cluster does not say how many will come, so also until no more do."""
        deadline, changed = time.monotonic() + seconds, time.monotonic()
        executors: list[Executor] = []
        while time.monotonic() < deadline:
            if (now := self.alive()) != executors:
                executors, changed = now, time.monotonic()
            is_settled = self._is_local or time.monotonic() - changed > _QUIET_SECONDS
            if executors and is_settled and not shortfall(self._context, executors):
                break
            time.sleep(0.5)
        return executors

    def on_each(
        self, executors: Sequence[Executor], job: Callable[[RDD[int]], Result], seconds: float
    ) -> Iterator[tuple[Executor, Result | BaseException]]:
        """Calls `job` for each executor with an RDD of one element that lies there. Yields the result or the error.

        Each call is a Spark job of its own, so that a failure belongs to one host.
        """
        if executors and not self._pinned and (failures := self._pin(executors, seconds)):
            yield from failures.items()
            return
        futures = self._within(seconds, job, [self._pinned[each] for each in executors])
        alive = self.alive()
        for executor, future in zip(executors, futures, strict=True):
            if executor not in alive:
                # Spark has then run the task on another executor, so its result says nothing about this one.
                yield executor, ExposureError("the executor was lost")
            elif future is None:
                yield executor, ExposureError(f"no answer within {seconds:,.0f} s")
            else:
                yield executor, future.exception() or future.result()

    def _pin(self, executors: Sequence[Executor], seconds: float) -> dict[Executor, ExposureError]:
        """Caches an RDD on each executor, in one job that starts no Python. Returns the executors that fail in it."""
        if self._is_local:
            self._pinned = {executors[0]: self._context.parallelize([0], 1)}
            return {}
        # Spark deals tasks out to idle executors in turn. The spare tasks are for executors that have joined since.
        rdds = [self._context.parallelize([0], 1).cache() for _ in range(2 * len(executors))]
        self._within(seconds, RDD.collect, [self._context.union(rdds)])
        deadline = time.monotonic() + seconds
        # The log is written a little after the events, and in their order.
        while not self._events("JobEnd") and time.monotonic() < deadline:
            time.sleep(0.1)
        cached, errors = {}, {}
        for event in self._events("TaskEnd"):
            task, ending = event["Task Info"], event["Task End Reason"]
            if ending["Reason"] == "Success":
                cached[task["Executor ID"]] = rdds[task["Index"]]
            elif ending["Reason"] != "TaskKilled":
                errors[task["Executor ID"]] = ending.get("Description") or ending["Reason"]
        # Spark ends the whole job at its first failure, which is then no fault of the executors that had not finished.
        causes = {each: errors[each.id] for each in executors if each.id in errors}
        causes = causes or {each: f"it ran none within {seconds:,.0f} s" for each in executors if each.id not in cached}
        if not causes:
            self._pinned = {each: cached[each.id] for each in executors}
        advice = "it failed in Spark's first tasks, so no executor was checked further"
        return {each: ExposureError(f"{advice}: {cause}") for each, cause in causes.items()}

    def _within(
        self, seconds: float, job: Callable[[RDD[int]], Result], rdds: Sequence[RDD[int]]
    ) -> list[Future[Result] | None]:
        """Runs the job on all RDDs at once. One that has not ended in time is cancelled, and gives None."""
        with ThreadPoolExecutor(len(rdds) or 1) as pool:
            futures = [pool.submit(job, each) for each in rdds]
            if late := wait(futures, seconds).not_done:
                self._context.cancelAllJobs()
        return [None if each in late else each for each in futures]

    def _events(self, kind: str) -> list[dict[str, Any]]:
        """The events of one kind so far. The log's last line may be only half written."""
        lines = (line for log in self._folder.glob("[!.]*") for line in log.read_bytes().split(b"\n")[:-1])
        return [event for event in map(json.loads, lines) if event["Event"] == f"SparkListener{kind}"]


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


def installation() -> dict[str, str]:
    """The versions of Exposure and of the libraries that it always needs. Extras may differ between hosts."""
    needed = (re.split(r"[^\w.-]", each)[0] for each in requires("exposure") or () if ";" not in each)
    return {"exposure": f"{version('exposure')} with code {_code()[:8]}"} | {name: _version(name) for name in needed}


def require_the_same(drivers: Mapping[str, str]) -> str:
    """Compares this host's installation with what `installation` gave on the driver, and says what it found."""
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
