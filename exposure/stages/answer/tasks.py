"""A task is one question under one protocol and run, with the examples that its prompt shows."""

from collections.abc import Sequence

from exposure.models.examiner import FEW_SHOT
from exposure.progress import say
from exposure.quiz.examples import Examples
from exposure.rows import ItemRow, QuestionRow, TaskRow
from exposure.settings import Settings
from exposure.study.items import read_sorted
from exposure.study.study import Study


def tasks_of(
    study: Study,
    questions: Sequence[QuestionRow],
    rounds: Sequence[tuple[str, int]],
    items: Sequence[ItemRow] | None = None,
    settings: Settings | None = None,
) -> list[TaskRow]:
    """Each question under each protocol and run."""
    shown: dict[str, list[tuple[str, str]]] = {}
    if any(protocol == FEW_SHOT for protocol, _ in rounds):
        settings = settings or study.settings
        shots = settings.answer.shots
        examples = Examples(items or read_sorted(study).to_pylist(), study.catalogue, settings.seed)
        shown = {question["question_id"]: examples.of(question, shots) for question in questions}
        if lacking := sum(len(each) < shots for each in shown.values()):
            say(f"answer: {lacking:,} questions have under {shots} examples; too few items share no entity with them")
    return [
        {
            **question,
            "protocol": protocol,
            "run": run,
            "examples": shown[question["question_id"]] if protocol == FEW_SHOT else [],
        }
        for protocol, run in rounds
        for question in questions
    ]
