"""Where the engines run: in this process, or in Spark's executors."""

from collections.abc import Iterable, Iterator

from exposure.models.engines import engine_class, open_engine
from exposure.models.engines.base import UNAVAILABLE
from exposure.models.examiner import Examiner
from exposure.progress import progress
from exposure.rows import AnswerRow, TaskRow
from exposure.settings import GpuModelSettings
from exposure.study.study import Study


def answer_in_lots(study: Study, examiner: Examiner, pending: list[TaskRow]) -> Iterator[list[AnswerRow]]:
    """Yields the rows of `answers` for these tasks, in lots that are to be committed one by one."""
    if pending:
        runner = study.settings.answer.runner
        needs_gpus = isinstance(examiner.model, GpuModelSettings)
        in_spark = runner == "spark" or (runner == "auto" and needs_gpus and _has_cluster(study))
        yield from (_in_spark if in_spark else _here)(study, examiner, pending)


def _has_cluster(study: Study) -> bool:
    return study.is_submitted or study.settings.spark.master is not None


def _here(study: Study, examiner: Examiner, pending: list[TaskRow]) -> Iterator[list[AnswerRow]]:
    study.release_spark()
    model = examiner.model
    step = min(engine_class(model).step, model.commit_every)
    rows: list[AnswerRow] = []
    with (
        open_engine(model, examiner.revision) as engine,
        progress("answer", len(pending), "questions") as update,
    ):
        for first in range(0, len(pending), step):
            rows += examiner.examine(engine, pending[first : first + step])
            update(first + step)
            is_last = first + step >= len(pending)
            if is_last or len(rows) >= model.commit_every or rows[-1]["error"] == UNAVAILABLE:
                yield rows
                rows = []


def _in_spark(study: Study, examiner: Examiner, pending: list[TaskRow]) -> Iterator[list[AnswerRow]]:
    """Runs one task for each engine. The engine ends with its task, since the next may get another worker."""
    from exposure.cluster.gpus import claim_gpus, engine_count

    engines = engine_count(study.spark, examiner.model)

    def task(questions: Iterable[TaskRow]) -> list[AnswerRow]:
        claim_gpus(examiner.model)
        with open_engine(examiner.model, examiner.revision) as engine:
            return examiner.examine(engine, list(questions))

    per_round = engines * examiner.model.commit_every
    with progress("answer", len(pending), "questions") as update:
        for first in range(0, len(pending), per_round):
            share = pending[first : first + per_round]
            yield (study.spark.sparkContext.parallelize(share, min(engines, len(share))).mapPartitions(task).collect())
            update(first + per_round)
