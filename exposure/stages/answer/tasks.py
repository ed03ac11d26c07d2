"""A task is one question under one protocol and run, with the examples that it shows or the options that it ranks."""

from collections.abc import Sequence

from exposure.models.examiner import FEW_SHOT, RANKING
from exposure.progress import say
from exposure.quiz.examples import Examples
from exposure.quiz.options import Options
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
    """Each question under each protocol and run. Ranking has only one run, since it draws nothing at random."""
    settings = settings or study.settings
    shown: dict[str, list[tuple[str, str]]] = {}
    if any(protocol == FEW_SHOT for protocol, _ in rounds):
        shots = settings.answer.shots
        examples = Examples(items or read_sorted(study).to_pylist(), study.catalogue, settings.seed)
        shown = {question["question_id"]: examples.of(question, shots) for question in questions}
        if lacking := sum(len(each) < shots for each in shown.values()):
            say(f"answer: {lacking:,} questions have under {shots} examples; too few items share no entity with them")
    tasks: list[TaskRow] = [
        {
            **question,
            "protocol": protocol,
            "run": run,
            "examples": shown[question["question_id"]] if protocol == FEW_SHOT else [],
        }
        for protocol, run in rounds
        for question in questions
        if protocol != RANKING or run == 0
    ]
    if to_rank := [task for task in tasks if task["protocol"] == RANKING]:
        answer, items = settings.answer, items or read_sorted(study).to_pylist()
        options = Options(items, study.catalogue, answer.template, answer.most_options, settings.seed)
        for task in to_rank:
            task["choice"] = options.of(task)
    return tasks
