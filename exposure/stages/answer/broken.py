"""Warns of answers that look broken, and finds out whether their cause has been mended since."""

from collections.abc import Sequence

from exposure.models.examiner import RANKING, Examiner
from exposure.progress import say
from exposure.quiz.breakage import symptom_of
from exposure.report.broken_models import warning_about
from exposure.rows import AnswerRow, QuestionRow, TaskRow
from exposure.settings import LoadedModelSettings
from exposure.stages.answer.runners import answer_in_lots
from exposure.store.tables import one_of
from exposure.study.study import Study

_TRIAL_SIZE = 24


def is_mended(study: Study, examiner: Examiner, stored: Sequence[tuple[TaskRow, AnswerRow]]) -> bool:
    """If the stored answers look broken, asks a few again. An upgrade or a repaired server shows in no setting."""
    symptom = symptom_of([row["answer"] for _, row in stored], [task for task, _ in stored])
    # A working model can give one stock reply to everything, and a server's replies may cost money.
    if symptom is None or (symptom.kind == "identical" and not isinstance(examiner.model, LoadedModelSettings)):
        return False
    tasks, before = zip(*stored[:_TRIAL_SIZE], strict=True)
    say(f"answer: the stored answers of {examiner.label} look broken, so {len(tasks)} are asked again as a trial")
    now = [row["answer"] for lot in answer_in_lots(study, examiner, list(tasks)) for row in lot]
    changed = sum(new not in (None, old["answer"]) for new, old in zip(now, before, strict=True))
    if has_recovered := 2 * changed > len(now) and symptom_of(now, tasks) is None:
        say("answer: the trial looks healthy, so the stored answers are set aside and all are asked again")
    return has_recovered


def warn_if_broken(study: Study, label: str, questions: Sequence[QuestionRow]) -> None:
    by_id = {question["question_id"]: question for question in questions}
    # A weak model that works may well rank the same option first every time.
    written = f"{one_of('model', [label])} AND NOT {one_of('protocol', [RANKING])}"
    rows = study.store.read("answers", ["question_id", "answer"], written).to_pylist()
    if symptom := symptom_of([row["answer"] for row in rows], [by_id[row["question_id"]] for row in rows]):
        warning = warning_about(label, symptom)
        say(f"warning: {warning['message']} {warning['advice']}")
