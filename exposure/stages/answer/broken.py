"""Warns of answers that look broken, and finds out whether their cause has been mended since."""

from collections.abc import Iterable, Mapping
from itertools import islice

from exposure.progress import say
from exposure.rows import AnswerRow, QuestionRow
from exposure.settings import LoadedModelSettings
from exposure.stages.answer.breakage import Symptom, symptom_of, warning_about
from exposure.stages.answer.examiner import RANKING, Examiner
from exposure.stages.answer.runners import Runner
from exposure.stages.answer.stored import StoredAnswers
from exposure.store.scratch import views
from exposure.store.study import Study
from exposure.store.tables import one_of

_TRIAL_SIZE = 24


def is_mended(examiner: Examiner, stored: StoredAnswers, questions: Mapping[str, QuestionRow], answer: Runner) -> bool:
    """If the stored answers look broken, asks a few again. An upgrade or a repaired server shows in no setting."""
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
