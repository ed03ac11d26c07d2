"""answer: puts the questions to a model, and writes its `answers`."""

from collections import Counter
from itertools import chain

from exposure.errors import ExposureError
from exposure.identity import fingerprint
from exposure.models.engines import resolve_revision
from exposure.models.engines.base import ONLY_THOUGHT, UNAVAILABLE
from exposure.models.examiner import Examiner
from exposure.progress import say
from exposure.quiz.options import require_choices
from exposure.quiz.questions import exposure_of
from exposure.stages.answer.broken import is_mended, warn_if_broken
from exposure.stages.answer.labels import label_of
from exposure.stages.answer.runners import answer_in_lots
from exposure.stages.answer.stored import StoredAnswers
from exposure.stages.answer.tasks import tasks_of
from exposure.stages.verify import measures_of, write_exposures
from exposure.store.tables import one_of
from exposure.study.exposures import chosen_shards, note_model, reads_of_models, restate_support, support_by_item
from exposure.study.items import current_items
from exposure.study.mixture import mixed
from exposure.study.questions import require_questions
from exposure.study.reading import Read, Reading
from exposure.study.records import Record
from exposure.study.study import Study
from exposure.study.training import given_reading

__all__ = ["run", "tasks_of"]

_ASKED = ["question_id", "item_id", "second_item_id", "kind", "condition", "question", "answers", "passages"]


def run(study: Study) -> None:
    settings = study.settings
    current_items(study)
    counted = study.records.require("count")
    study.records.require("verify")
    asked = require_questions(study)
    revision = resolve_revision(settings.model)
    label = label_of(settings.model, revision, study.store)
    examiner = Examiner(settings.model.model_copy(update={"label": label}), revision, settings.answer, settings.seed)
    own = chosen_shards(study, counted) if settings.corpus.is_narrowed else reads_of_models(study).get(label)
    read = given_reading(study) or mixed(study, own)
    measures = measures_of(study, read)
    support = support_by_item(measures)

    questions = study.store.read("questions", _ASKED).sort_by("question_id").to_pylist()
    stored = StoredAnswers(study, examiner, questions)
    ranking = stored.ranking_tasks()
    require_choices([task["choice"] for task in ranking])
    if settings.answer.again or is_mended(study, examiner, stored.asked_now()):
        stored.discard()
    pending = stored.pending()
    for task in pending:
        task["support"] = exposure_of(task, support)
        task["stratum"] = study.strata.of(task["support"])
    units = [examiner.unit(protocol) for protocol in dict.fromkeys(settings.answer.protocols)]
    # An item's options and templates can change while its question stays the same.
    units += [fingerprint([task["choice"] for task in ranking])] if ranking else []
    exposure = read.as_json() if isinstance(read, Reading) else read
    record = Record.plan("answer", [asked], label, units, settings.answer.runs, exposure)
    if not pending and stored.is_unchanged and study.is_done(record):
        write_exposures(study, label, measures)
        warn_if_broken(study, label, questions)
        return

    stored.announce()
    lots = answer_in_lots(study, examiner, pending)
    # The tables change only once the engine has given answers, so that a mistyped model leaves them as they are.
    first = next(lots, [])
    with study.records.writing(record):
        stored.rearrange()
        _note_model(study, examiner, read)
        write_exposures(study, label, measures)
        if stored.kept:
            restate_support(study, support, label)
        for rows in chain([first], lots):
            if rows:
                study.store.append("answers", rows)
            if lost := sum(row["error"] == UNAVAILABLE for row in rows):
                raise ExposureError(
                    f"the server failed on {lost:,} prompts even after retries. "
                    "The answers so far are stored; run the same command to resume"
                )
    errors = Counter(
        filter(None, study.store.read("answers", ["error"], one_of("model", [label]))["error"].to_pylist())
    )
    failures = "".join(f"; {count:,} failed: {error}" for error, count in errors.most_common(3))
    say(f"answer: {label} was asked {len(questions):,} questions{failures}")
    if errors[ONLY_THOUGHT]:
        say(
            f"warning: {errors[ONLY_THOUGHT]:,} replies were all thought and no answer, and are left out of accuracy; "
            f"model.thinking_tokens is {settings.model.thinking_tokens:,}, and more may help"
        )
    warn_if_broken(study, label, questions)


def _note_model(study: Study, examiner: Examiner, read: Read) -> None:
    used = examiner.settings.model_dump(exclude={"protocols", "runner", "again"}) | {"seed": examiner.seed}
    note_model(study, examiner.label, read, dict.fromkeys(examiner.settings.protocols, used))
