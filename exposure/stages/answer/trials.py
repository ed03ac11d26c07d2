"""Chooses the stored answers that a server is asked for again, to find out whether it has the model that gave them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nsmallest
from typing import Any, cast

from exposure.identity import fingerprint
from exposure.models.engines import engine_identity, open_engine, released_engine_identity
from exposure.models.engines.base import Completion
from exposure.models.engines.likeness import TRIAL_SIZE, Trial
from exposure.models.prompts import Prompt
from exposure.rows import AnswerRow, QuestionRow, TaskRow
from exposure.settings import ModelSettings
from exposure.stages.answer.examiner import RANKING, Examiner, answer_identity
from exposure.stages.answer.ranking import Ranked, rank
from exposure.stages.answer.tasks import Tasks, stored_items
from exposure.store.set_aside import SetAside
from exposure.store.study import Study
from exposure.store.tables import one_of

_SAMPLING = ("max_tokens", "temperature", "top_p")


def trial_of(study: Study, questions: Mapping[str, QuestionRow], model: ModelSettings) -> Trial | None:
    examiner = Examiner(model, model.revision or "", study.settings.answer, study.settings.seed)
    # A unit decides how its answers were decoded, so the trial stays within one.
    first = nsmallest(TRIAL_SIZE, _answers(study, examiner), lambda row: (row["protocol"] == RANKING, *_order(row)))
    if not first:
        return None
    if first[0]["protocol"] == RANKING:
        return _of_ranked(study, examiner, questions)
    return _of_written(study, examiner, [row for row in first if _order(row)[0] == _order(first[0])[0]])


def _order(row: AnswerRow) -> tuple[str, str]:
    return "-".join(row["unit"].split("-")[:2]), fingerprint(row["question_id"], row["protocol"], row["run"])


def _answers(study: Study, examiner: Examiner) -> Iterator[AnswerRow]:
    model, name = examiner.model, str(examiner.model.name)
    units = tuple(fingerprint(each(model, examiner.revision)) for each in (engine_identity, released_engine_identity))
    parcels = [each.store for each in SetAside(study.store).parcels("answer") if each.details["may_return"]]
    for store in (study.store, *parcels):
        for row in store.rows("answers", where=f"{one_of('engine', [model.engine])} AND answer IS NOT NULL"):
            is_mine = row["model"] == examiner.label or (not model.label and row["model"].startswith(f"{name}@"))
            if is_mine and row["unit"].startswith(units):
                yield row


def _of_written(study: Study, examiner: Examiner, rows: Sequence[AnswerRow]) -> Trial:
    then: Mapping[str, Any] = study.identities.described("answer").get(_order(rows[0])[0], {})
    used = {name: then[f"answer.{name}"] for name in _SAMPLING if f"answer.{name}" in then}
    settings = examiner.settings.model_copy(update=used)
    examiner = replace(examiner, settings=settings, seed=then.get("seed", examiner.seed))

    def ask(number: int) -> list[Completion]:
        tasks = [cast(TaskRow, {**row, "sample": number or None}) for row in rows]
        prompts = [Prompt(text, text) for row in rows for text in [row["prompt"] or ""]]
        with open_engine(examiner.model, examiner.revision) as engine:
            return engine.generate(
                prompts, settings.max_tokens, examiner.sampling(tasks, settings.temperature, "answer")
            )

    return Trial([Completion("", row["answer"], row["token_logprobs"]) for row in rows], ask)


def _of_ranked(study: Study, examiner: Examiner, questions: Mapping[str, QuestionRow]) -> Trial:
    """A ranked answer does not keep its statements, so only those to today's questions can be asked again."""
    tasks, unit = Tasks(study, questions, RANKING, stored_items(study), study.settings), examiner.unit(RANKING)
    current = (row for row in _answers(study, examiner) if row["question_id"] in questions)
    fitting = (row for row in current if row["unit"] == answer_identity(unit, tasks.of(row["question_id"], 0)))
    rows = nsmallest(TRIAL_SIZE, fitting, _order)

    def ask(_: int) -> list[Completion]:
        with open_engine(examiner.model, examiner.revision) as engine:
            ranked = rank(engine, [tasks.of(row["question_id"], 0) for row in rows], examiner.settings.prompts)
        return [_chosen(each.text, each.option_probability) if isinstance(each, Ranked) else each for each in ranked]

    return Trial([_chosen(row["answer"], row["option_probability"]) for row in rows], ask)


def _chosen(option: str | None, probability: float | None) -> Completion:
    return Completion("", option, [math.log(probability)] if probability else None)
