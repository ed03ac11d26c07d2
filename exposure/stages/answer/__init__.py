"""answer: puts the questions to a model, and writes its `answers`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import cast

from exposure.errors import ExposureError
from exposure.identity import fingerprint_of_list
from exposure.items.questions import exposure_of
from exposure.models.engines import resolve_revision
from exposure.models.engines.base import ONLY_THOUGHT, can_be_retried, cause_of
from exposure.progress import say
from exposure.rows import Choice, QuestionRow, TaskRow
from exposure.settings import LoadedModelSettings
from exposure.stages.answer.breakage import Asked, ModelWarning, symptom_of, warning_about
from exposure.stages.answer.examiner import Examiner
from exposure.stages.answer.labels import label_of, note_weights, twins
from exposure.stages.answer.options import require_choices
from exposure.stages.answer.runners import Lot, open_runner
from exposure.stages.answer.stored import StoredAnswers
from exposure.stages.answer.tasks import tasks_of
from exposure.stages.answer.trials import is_mended, trial_of, warn_if_broken
from exposure.stages.verify import given_reading, measure_corpora, measures_of, mixed, write_exposures
from exposure.store.items import current_items
from exposure.store.readings import (
    Read,
    Reading,
    Support,
    chosen_shards,
    note_model,
    reads_of_models,
    restate_support,
    support_by_item,
)
from exposure.store.records import AnswerRecord, AskRecord, CountRecord, VerifyRecord
from exposure.store.scratch import DiskDict
from exposure.store.servers import recognised
from exposure.store.study import Study
from exposure.store.tables import one_of

# What later stages may use, beside this one's tables.
__all__ = ["Asked", "ModelWarning", "run", "symptom_of", "tasks_of", "twins", "warning_about"]

_ASKED = ["question_id", "item_id", "second_item_id", "kind", "condition", "question", "answers", "passages"]


def run(study: Study) -> None:
    settings = study.settings
    current_items(study)
    counted = study.records.require(CountRecord)
    study.records.require(VerifyRecord)
    asked = study.records.require(AskRecord)
    questions = DiskDict[str, QuestionRow]((row["question_id"], row) for row in study.store.rows("questions", _ASKED))
    model = recognised(study.store, "model", settings.model, partial(trial_of, study, questions))
    revision = resolve_revision(model)
    label = label_of(model, revision, study.store)
    examiner = Examiner(model.model_copy(update={"label": label}), revision, settings.answer, settings.seed)
    own = chosen_shards(study, counted) if settings.corpus.is_narrowed else reads_of_models(study).get(label)
    read = given_reading(study) or mixed(study, own)
    measures = measures_of(study, read)
    measure_corpora(study, read)
    support = support_by_item(measures)

    stored = StoredAnswers(study, examiner, questions)
    choices = stored.choices().values()
    require_choices(cast(Sequence[Choice | str], choices))
    units = [examiner.unit(protocol).key for protocol in dict.fromkeys(settings.answer.protocols)]
    # An item's options and templates can change while its question stays the same.
    units += [fingerprint_of_list(choices)] if choices else []
    exposure = read.as_json() if isinstance(read, Reading) else read
    work = AnswerRecord.plan([asked], label, units, settings.answer.runs, exposure)
    with open_runner(study, examiner) as answer:
        if settings.answer.again or is_mended(examiner, stored, questions, answer):
            stored.discard()
        pending = stored.count_pending()
        if is_done := not pending and stored.is_unchanged and study.is_done(work):
            write_exposures(study, label, measures)
        else:
            stored.announce()
            with closing(answer(_with_support(study, stored.pending(), support), pending)) as lots:
                # The tables change only once the engine has given answers, so a mistyped model leaves them as they are.
                first = list(islice(lots, 1))
                study.records.start(work)
                stored.rearrange()
                _note_model(study, examiner, read)
                write_exposures(study, label, measures)
                if stored.kept:
                    restate_support(study, support, label)
                _commit(chain(first, lots))
                study.records.finish(work, AnswerRecord())
    if not is_done:
        _say_what_failed(study, label, len(questions))
    warn_if_broken(study, label, questions)
    _warn_of_twins(study, examiner, read)


def _with_support(study: Study, tasks: Iterable[TaskRow], support: Support) -> Iterator[TaskRow]:
    for task in tasks:
        task["support"] = exposure_of(task, support)
        task["stratum"] = study.strata.of(task["support"])
        yield task


def _commit(lots: Iterable[Lot]) -> None:
    for lot in lots:
        lot.commit()
        if lost := lot.outages.total():
            raise ExposureError(
                f"the server failed on {lost:,} prompts even after retries{cause_of(lot.outages)}. "
                "The answers so far are stored; run the same command to resume"
            )


def _warn_of_twins(study: Study, examiner: Examiner, read: Read) -> None:
    """Warns if another label has the same weights, unless the two share a revision only to compare settings."""
    if not isinstance(examiner.model, LoadedModelSettings):
        return
    note_weights(study.store, examiner.model.name, examiner.revision)
    revisions = {row["model"]: row["revision"] for row in study.store.rows("answers", ["model", "revision"])}
    same = twins(study.store, revisions).get(examiner.label, [])
    if others := [each for each in same if revisions[each] != examiner.revision or isinstance(read, Reading)]:
        say(
            f"warning: {examiner.label} has the same weights as {' and '.join(others)}, "
            "so a comparison of them shows no learning"
        )


def _say_what_failed(study: Study, label: str, questions: int) -> None:
    failed = study.store.rows("answers", ["error"], f"{one_of('model', [label])} AND error IS NOT NULL")
    errors = Counter(row["error"] for row in failed)
    failures = "".join(f"; {count:,} failed: {error}" for error, count in errors.most_common(3))
    say(f"answer: {label} was asked {questions:,} questions{failures}")
    if again := sum(count for error, count in errors.items() if can_be_retried(error)):
        say(f"answer: the server failed on {again:,} questions; run the same command to ask only those again")
    if errors[ONLY_THOUGHT]:
        say(
            f"warning: {errors[ONLY_THOUGHT]:,} replies were all thought and no answer, and are left out of accuracy; "
            f"model.thinking_tokens is {study.settings.model.thinking_tokens:,}, and more may help"
        )


def _note_model(study: Study, examiner: Examiner, read: Read) -> None:
    used = examiner.settings.model_dump(exclude={"protocols", "runner", "again"}) | {"seed": examiner.seed}
    note_model(study, examiner.label, read, dict.fromkeys(examiner.settings.protocols, used))
