"""Trials: asks a few stored prompts again, to find out whether a server has the same model or a fault is mended."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import islice
from typing import Any, cast

from exposure.identity import fingerprint
from exposure.models.engines import engine_identity, open_engine
from exposure.models.engines.base import Completion
from exposure.models.engines.likeness import TRIAL_SIZE, Trial
from exposure.models.prompts import Prompt
from exposure.progress import say
from exposure.rows import AnswerRow, QuestionRow, TaskRow
from exposure.settings import LoadedModelSettings, ModelSettings
from exposure.stages.answer.breakage import Symptom, symptom_of, warning_about
from exposure.stages.answer.examiner import Examiner
from exposure.stages.answer.options import Ranked, rank
from exposure.stages.answer.runners import Runner
from exposure.stages.answer.stored import StoredAnswers
from exposure.stages.answer.tasks import Tasks, stored_items
from exposure.store.answers import RANKING, answer_identity, unit_of
from exposure.store.scratch import views
from exposure.store.set_aside import SetAside
from exposure.store.study import Study
from exposure.store.tables import one_of

_SAMPLING = ("max_tokens", "temperature", "top_p")

_TRIAL_SIZE = 24


def trial_of(study: Study, questions: Mapping[str, QuestionRow], model: ModelSettings) -> Trial | None:
    examiner = Examiner(model, model.revision or "", study.settings.answer, study.settings.seed)
    # A trial is decoded in one way, so it takes only answers that were made with the same settings.
    first = nsmallest(TRIAL_SIZE, _answers(study, examiner), lambda row: (row["protocol"] == RANKING, *_order(row)))
    if not first:
        return None
    if first[0]["protocol"] == RANKING:
        return _of_ranked(study, examiner, questions)
    return _of_written(study, examiner, [row for row in first if _order(row)[0] == _order(first[0])[0]])


def _order(row: AnswerRow) -> tuple[str, str]:
    return unit_of(row["unit"]), fingerprint(row["question_id"], row["protocol"], row["run"])


def _answers(study: Study, examiner: Examiner) -> Iterator[AnswerRow]:
    model, name = examiner.model, str(examiner.model.name)
    engine = engine_identity("model", model, examiner.revision).key
    parcels = [each.store for each in SetAside(study.store).parcels("answer") if each.details["may_return"]]
    for store in (study.store, *parcels):
        for row in store.rows("answers", where=f"{one_of('engine', [model.engine])} AND answer IS NOT NULL"):
            is_mine = row["model"] == examiner.label or (not model.label and row["model"].startswith(f"{name}@"))
            if is_mine and row["unit"].startswith(engine):
                yield row


def _of_written(study: Study, examiner: Examiner, rows: Sequence[AnswerRow]) -> Trial:
    then: Mapping[str, Any] = study.identities.noted("answer").get(_order(rows[0])[0], {})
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
    """Makes a trial of ranked answers. Their statements are not stored, so only current questions can be used."""
    tasks, unit = Tasks(study, questions, RANKING, stored_items(study), study.settings), examiner.unit(RANKING).key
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


def is_mended(examiner: Examiner, stored: StoredAnswers, questions: Mapping[str, QuestionRow], answer: Runner) -> bool:
    """Whether stored answers that look broken come out healthy when a few are asked again.

    An upgrade or a repaired server changes no setting, so nothing else would show it.
    """
    symptom = _symptom(stored.asked_now(), questions)
    # A working model can give one stock reply to everything, and a server's replies may cost money.
    if symptom is None or (symptom.kind == "identical" and not isinstance(examiner.model, LoadedModelSettings)):
        return False
    before = list(islice(stored.asked_now(), _TRIAL_SIZE))
    tasks = list(map(stored.task_of, before))
    say(f"answer: the stored answers of {examiner.label} look broken, so {len(tasks)} are asked again as a trial")
    now = [text for lot in answer(tasks, len(tasks)) for text in lot.texts()]
    changed = sum(new not in (None, old["answer"]) for new, old in zip(now, before, strict=True))
    if has_recovered := 2 * changed > len(now) and symptom_of(now, tasks) is None:
        say("answer: the trial looks healthy, so the stored answers are set aside and all are asked again")
    return has_recovered


def warn_if_broken(study: Study, label: str, questions: Mapping[str, QuestionRow]) -> None:
    # A weak model that works may well rank the same option first every time.
    written = f"{one_of('model', [label])} AND NOT {one_of('protocol', [RANKING])}"
    if symptom := _symptom(study.store.rows("answers", ["question_id", "answer"], written), questions):
        warning = warning_about(label, symptom)
        say(f"warning: {warning['message']} {warning['advice']}")


def _symptom(answers: Iterable[AnswerRow], questions: Mapping[str, QuestionRow]) -> Symptom | None:
    replies, asked = [], []
    for row in answers:
        replies.append(row["answer"])
        asked.append(row["question_id"])
    return symptom_of(replies, views(questions, asked))
