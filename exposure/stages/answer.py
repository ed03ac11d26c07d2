"""answer: questions, support -> answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.models.engines import engine_identity, open_engine, resolve_revision
from exposure.models.engines.base import UNAVAILABLE, Engine
from exposure.progress import progress, say
from exposure.quiz.prompts import make_prompt, template
from exposure.quiz.questions import CLOSED_BOOK
from exposure.settings import ModelSettings
from exposure.stages.exposures import current_support
from exposure.stages.study import Study
from exposure.store.records import Record
from exposure.store.tables import one_of

ZERO_SHOT = "zero_shot"
# How many prompts an engine gets between two updates of the progress bar.
_STEP = {"transformers": 64, "openai": 256, "vllm": 4096}

Row = dict[str, Any]


@dataclass(frozen=True)
class Examiner:
    """All that it takes to turn questions into rows of `answers`, here or inside a Spark task."""

    model: ModelSettings
    revision: str
    max_tokens: int

    @property
    def unit(self) -> str:
        return fingerprint(engine_identity(self.model, self.revision), self.max_tokens, template(CLOSED_BOOK))

    def examine(self, engine: Engine, questions: Sequence[Row]) -> list[Row]:
        prompts = [make_prompt(row["condition"], question=row["question"]) for row in questions]
        shared = {"model": self.model.name, "protocol": ZERO_SHOT, "run": 0}
        shared |= {"engine": self.model.engine, "revision": self.revision, "unit": self.unit}
        return [
            row | shared | vars(completion) | {"answer": completion.text}
            for row, completion in zip(questions, engine.generate(prompts, self.max_tokens), strict=True)
        ]


def run(study: Study) -> None:
    settings = study.settings
    support = current_support(study)
    asked = study.records.require("ask")
    examiner = Examiner(settings.model, resolve_revision(settings.model), settings.answer.max_tokens)
    mine = one_of("model", [str(settings.model.name)])
    questions = study.store.read("questions", ["question_id", "item_id", "condition", "question"])
    stored = study.store.read("answers", where=mine).to_pylist()
    wanted, unit = set(questions["question_id"].to_pylist()), examiner.unit
    kept = [
        row for row in stored if row["unit"] == unit and row["question_id"] in wanted and row["error"] != UNAVAILABLE
    ]
    answered = {row["question_id"] for row in kept}
    pending = [
        row | {"support": support[row["item_id"]], "stratum": study.strata.of(support[row["item_id"]])}
        for row in questions.sort_by("question_id").to_pylist()
        if row["question_id"] not in answered
    ]
    record = Record.plan("answer", [asked], unit)
    if not pending and len(kept) == len(stored) and study.is_done(record):
        return

    runner = settings.answer.runner
    in_spark = runner == "spark" or (runner == "auto" and settings.model.engine == "vllm" and _has_cluster(study))
    lots = (_in_spark if in_spark else _here)(study, examiner, pending) if pending else iter(())
    # Old answers go only once the engine has given new ones, so that a mistyped setting loses nothing.
    first = next(lots, [])
    with study.records.writing(record):
        if len(kept) < len(stored):
            study.store.replace("answers", kept, mine)
        for rows in chain([first], lots):
            if rows:
                study.store.append("answers", rows)
            if lost := sum(row["error"] == UNAVAILABLE for row in rows):
                raise ExposureError(
                    f"the server failed on {lost:,} prompts even after retries. "
                    "The answers so far are stored; run the same command to resume"
                )
    errors = Counter(filter(None, study.store.read("answers", ["error"], mine)["error"].to_pylist()))
    failures = "".join(f"; {count:,} failed: {error}" for error, count in errors.most_common(3))
    say(f"answer: {settings.model.name} was asked {len(wanted):,} questions{failures}")


def _has_cluster(study: Study) -> bool:
    return study.is_submitted or study.settings.spark.master is not None


def _here(study: Study, examiner: Examiner, pending: list[Row]) -> Iterator[list[Row]]:
    study.release_spark()
    model = examiner.model
    step = min(_STEP[model.engine], model.commit_every)
    rows: list[Row] = []
    with (
        open_engine(model, examiner.revision) as engine,
        progress("answer", len(pending), "prompts") as update,
    ):
        for first in range(0, len(pending), step):
            rows += examiner.examine(engine, pending[first : first + step])
            update(first + step)
            is_last = first + step >= len(pending)
            if is_last or len(rows) >= model.commit_every or rows[-1]["error"] == UNAVAILABLE:
                yield rows
                rows = []


def _in_spark(study: Study, examiner: Examiner, pending: list[Row]) -> Iterator[list[Row]]:
    """One task for each engine. It ends with its task, since Spark may give the next task another worker."""
    from exposure.cluster.gpus import claim_gpus, engine_count

    engines = engine_count(study.spark, examiner.model)

    def task(questions: Iterable[Row]) -> list[Row]:
        claim_gpus(examiner.model)
        with open_engine(examiner.model, examiner.revision) as engine:
            return examiner.examine(engine, list(questions))

    per_round = engines * examiner.model.commit_every
    with progress("answer", len(pending), "prompts") as update:
        for first in range(0, len(pending), per_round):
            share = pending[first : first + per_round]
            yield (study.spark.sparkContext.parallelize(share, min(engines, len(share))).mapPartitions(task).collect())
            update(first + per_round)
