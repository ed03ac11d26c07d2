"""answer: questions, support -> answers."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from exposure.errors import ExposureError
from exposure.models.engines import open_engine, resolve_revision
from exposure.models.engines.base import UNAVAILABLE
from exposure.models.examiner import FEW_SHOT, Examiner, Row
from exposure.progress import progress, say
from exposure.quiz.examples import Examples
from exposure.quiz.questions import exposure_of
from exposure.stages.verify import measures_in
from exposure.store.tables import one_of
from exposure.study.exposures import chosen_shards, restate_support, shards_of_models, support_by_item
from exposure.study.items import current_items, read_sorted
from exposure.study.records import Record
from exposure.study.study import Study

# How many questions an engine gets between two updates of the progress bar.
_STEP = {"transformers": 128, "openai": 256, "vllm": 4096}
_ASKED = ["question_id", "item_id", "second_item_id", "kind", "question", "answers", "passages"]


def run(study: Study) -> None:
    settings, name = study.settings, str(study.settings.model.name)
    current_items(study)
    counted = study.records.require("count")
    shards = chosen_shards(study, counted) if settings.corpus.is_narrowed else shards_of_models(study).get(name)
    support = support_by_item(measures_in(study, shards))
    asked = study.records.require("ask")
    examiner = Examiner(settings.model, resolve_revision(settings.model), settings.answer, settings.seed)
    mine = one_of("model", [name])
    questions = study.store.read("questions", _ASKED).sort_by("question_id").to_pylist()
    stored = study.store.read("answers", where=mine).to_pylist()
    kept = _still_valid(stored, questions, examiner)
    answered = {(row["question_id"], row["protocol"], row["run"]) for row in kept}
    rounds = [
        (str(protocol), run)
        for protocol in dict.fromkeys(settings.answer.protocols)
        for run in range(settings.answer.runs)
    ]
    pending = [
        task | {"support": (seen := exposure_of(task, support)), "stratum": study.strata.of(seen)}
        for task in tasks_of(study, questions, rounds)
        if (task["question_id"], task["protocol"], task["run"]) not in answered
    ]
    record = Record.plan("answer", [asked], [examiner.unit(protocol) for protocol, _ in rounds], shards)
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
        _note_model(study, examiner, shards)
        if kept:
            restate_support(study, support, name)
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
    say(f"answer: {name} was asked {len(questions):,} questions{failures}")


def tasks_of(
    study: Study, questions: Sequence[Row], rounds: Sequence[tuple[str, int]], items: Sequence[Row] | None = None
) -> list[Row]:
    """Each question under each protocol and run."""
    shown: dict[str, list[tuple[str, str]]] = {}
    if any(protocol == FEW_SHOT for protocol, _ in rounds):
        shots = study.settings.answer.shots
        examples = Examples(items or read_sorted(study).to_pylist(), study.catalogue, study.settings.seed)
        shown = {question["question_id"]: examples.of(question, shots) for question in questions}
        if lacking := sum(len(each) < shots for each in shown.values()):
            say(f"answer: {lacking:,} questions have under {shots} examples; too few items share no entity with them")
    return [
        question
        | {"protocol": protocol, "run": run, "examples": shown[question["question_id"]] if protocol == FEW_SHOT else []}
        for protocol, run in rounds
        for question in questions
    ]


def _still_valid(stored: Sequence[Row], questions: Sequence[Row], examiner: Examiner) -> list[Row]:
    """Answers by a protocol that is not asked for now stay, if they are the same model's."""
    wanted, engine_unit = {question["question_id"] for question in questions}, examiner.engine_unit
    units = {str(protocol): examiner.unit(protocol) for protocol in examiner.settings.protocols}
    return [
        row
        for row in stored
        if row["question_id"] in wanted
        and row["error"] != UNAVAILABLE
        and row["unit"].startswith(units.get(row["protocol"], engine_unit))
        and (row["run"] < examiner.settings.runs or row["protocol"] not in units)
    ]


def _note_model(study: Study, examiner: Examiner, shards: list[str] | None) -> None:
    name = str(examiner.model.name)
    earlier = {row["model"]: row for row in study.store.read("models").to_pylist()}
    used = json.loads(earlier[name]["settings"]) if name in earlier else {}
    own = examiner.settings.model_dump(exclude={"protocols", "runner"}) | {"seed": examiner.seed}
    used |= dict.fromkeys(examiner.settings.protocols, own)
    row = {"model": name, "number": earlier[name]["number"] if name in earlier else len(earlier), "shards": shards}
    study.store.replace("models", [row | {"settings": json.dumps(used)}], one_of("model", [name]))


def _has_cluster(study: Study) -> bool:
    return study.is_submitted or study.settings.spark.master is not None


def _here(study: Study, examiner: Examiner, pending: list[Row]) -> Iterator[list[Row]]:
    study.release_spark()
    model = examiner.model
    step = min(_STEP[model.engine], model.commit_every)
    rows: list[Row] = []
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


def _in_spark(study: Study, examiner: Examiner, pending: list[Row]) -> Iterator[list[Row]]:
    """One task for each engine. It ends with its task, since Spark may give the next task another worker."""
    from exposure.cluster.gpus import claim_gpus, engine_count

    engines = engine_count(study.spark, examiner.model)

    def task(questions: Iterable[Row]) -> list[Row]:
        claim_gpus(examiner.model)
        with open_engine(examiner.model, examiner.revision) as engine:
            return examiner.examine(engine, list(questions))

    per_round = engines * examiner.model.commit_every
    with progress("answer", len(pending), "questions") as update:
        for first in range(0, len(pending), per_round):
            share = pending[first : first + per_round]
            yield (study.spark.sparkContext.parallelize(share, min(engines, len(share))).mapPartitions(task).collect())
            update(first + per_round)
