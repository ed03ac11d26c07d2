"""Where the engines run: in this process, or in Spark's executors. Either way, each is loaded once for the stage."""

import pickle
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from itertools import islice
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from exposure.models.engines import engine_class, open_engine
from exposure.models.engines.base import UNAVAILABLE, Engine, is_outage
from exposure.models.engines.resident import borrow_engine
from exposure.progress import progress
from exposure.rows import TaskRow
from exposure.settings import GpuModelSettings
from exposure.stages.answer.examiner import Examiner
from exposure.store.schemas import SCHEMAS
from exposure.store.scratch import batched
from exposure.store.study import Study

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_ANSWERS = SCHEMAS["answers"]


class Lot(NamedTuple):
    """A batch of answers to commit together. It can be read or committed only until the next one is asked for."""

    commit: Callable[[], None]
    texts: Callable[[], list[str | None]]
    outages: Counter[str]
    """The number of prompts that failed because the server was unavailable, by error."""


Runner = Callable[[Iterable[TaskRow], int], Generator[Lot, None, None]]
"""Takes tasks and their number, and yields their answers in lots that are to be committed one by one."""


@contextmanager
def open_runner(study: Study, examiner: Examiner) -> Iterator[Runner]:
    """Yields a runner. Its engines start with the first task, and serve every call until the block ends."""
    runner = study.settings.answer.runner
    needs_gpus = isinstance(examiner.model, GpuModelSettings)
    in_spark = runner == "spark" or (runner == "auto" and needs_gpus and _has_cluster(study))
    with ExitStack() as stack:
        start = cache(lambda: stack.enter_context((_in_spark if in_spark else _here)(study, examiner)))

        def answer(tasks: Iterable[TaskRow], total: int) -> Generator[Lot, None, None]:
            if total:
                yield from start()(tasks, total)

        yield answer


def _has_cluster(study: Study) -> bool:
    return study.is_submitted or study.settings.spark.master is not None


def _step(examiner: Examiner) -> int:
    return min(engine_class(examiner.model).step, examiner.model.commit_every)


def _answers(examiner: Examiner, engine: Engine, tasks: list[TaskRow]) -> pa.RecordBatch:
    return pa.RecordBatch.from_pylist(examiner.examine(engine, tasks), _ANSWERS)


def _outages(answers: pa.RecordBatch | pa.Table) -> Counter[str]:
    return Counter(filter(is_outage, answers["error"].to_pylist()))


@contextmanager
def _here(study: Study, examiner: Examiner) -> Iterator[Runner]:
    study.release_spark()
    with open_engine(examiner.model, examiner.revision) as engine:
        yield partial(_lots_here, study, examiner, engine)


def _lots_here(
    study: Study, examiner: Examiner, engine: Engine, tasks: Iterable[TaskRow], total: int
) -> Generator[Lot, None, None]:
    batches, done = list[pa.RecordBatch](), 0

    def lot() -> Lot:
        rows = pa.Table.from_batches(batches)
        batches.clear()
        return Lot(partial(study.store.append, "answers", rows), rows["answer"].to_pylist, _outages(rows))

    with progress("answer", total, "questions") as update:
        for some in batched(tasks, _step(examiner)):
            try:
                batches.append(_answers(examiner, engine, some))
            except Exception:
                # The answers so far are committed before the error ends the run.
                if batches:
                    yield lot()
                raise
            update(done := done + len(some))
            is_full = sum(map(len, batches)) >= examiner.model.commit_every
            if is_full or done == total or is_outage(batches[-1]["error"][-1].as_py()):
                yield lot()


@contextmanager
def _in_spark(study: Study, examiner: Examiner) -> Iterator[Runner]:
    from exposure.cluster.gpus import engines_kept

    with engines_kept(study.spark, examiner.model):
        yield partial(_lots_in_spark, study, examiner)


def _lots_in_spark(
    study: Study, examiner: Examiner, tasks: Iterable[TaskRow], total: int
) -> Generator[Lot, None, None]:
    """Runs one Spark task on each engine for each lot. The answers stay on the executors, which also write them."""
    from exposure.cluster.gpus import engine_count
    from exposure.cluster.tasks import computed_once, map_arrow

    spark, remaining = study.spark, iter(tasks)
    engines = engine_count(spark, examiner.model)
    per_lot = engines * examiner.model.commit_every
    with progress("answer", total, "questions") as update:
        for first in range(0, total, per_lot):
            size = min(per_lot, total - first)
            each = ceil(size / engines)
            shares = [_packed(islice(remaining, min(each, size - at)), _step(examiner)) for at in range(0, size, each)]
            steps = spark.sparkContext.parallelize(shares, len(shares)).flatMap(lambda share: share)
            given = spark.createDataFrame(steps, "tasks binary")
            with computed_once(map_arrow(given, partial(_answer_share, examiner), _ANSWERS)) as rows:
                lost = rows.where(rows["error"].startswith(UNAVAILABLE)).groupBy("error").count().collect()
                outages = Counter({row["error"]: row["count"] for row in lost})
                yield Lot(partial(study.frames.append, "answers", rows), partial(_texts, rows), outages)
            update(first + size)


def _packed(tasks: Iterable[TaskRow], step: int) -> list[tuple[bytes]]:
    """Compresses tasks in batches of `step`, since the driver holds all the tasks of a lot at once."""
    return [(zlib.compress(pickle.dumps(some), 1),) for some in batched(tasks, step)]


def _answer_share(examiner: Examiner, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    from exposure.cluster.gpus import claim_gpus

    claim_gpus(examiner.model)
    with borrow_engine(examiner.model, examiner.revision) as engine:
        for batch in batches:
            for packed in batch["tasks"]:
                yield _answers(examiner, engine, pickle.loads(zlib.decompress(packed.as_py())))


def _texts(rows: "DataFrame") -> list[str | None]:
    return [row["answer"] for row in rows.select("answer").collect()]
