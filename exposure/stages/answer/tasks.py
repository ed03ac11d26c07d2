"""A task is one question under one protocol and run, with the examples that it shows or the options that it ranks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from exposure.models.examiner import FEW_SHOT, RANKING
from exposure.progress import say
from exposure.quiz.examples import Examples
from exposure.quiz.options import Options
from exposure.rows import Choice, ItemRow, QuestionRow, TaskRow
from exposure.settings import Settings
from exposure.store.scratch import DiskDict, views
from exposure.study.study import Study

Items = Callable[[], Sequence[ItemRow]]


def stored_items(study: Study) -> Items:
    """Only examples and options come from the items, so these are read when they are first needed."""
    return cache(lambda: views(DiskDict((item["item_id"], item) for item in study.store.rows("items"))))


class Tasks:
    """The tasks of one protocol. What they add to their questions is chosen once, and waits on disk."""

    def __init__(
        self, study: Study, questions: Mapping[str, QuestionRow], protocol: str, items: Items, settings: Settings
    ) -> None:
        self._questions, self._protocol, answer = questions, protocol, settings.answer
        # Ranking draws nothing at random, so a second run would be the same.
        self.runs = 1 if protocol == RANKING else answer.runs
        self._examples, self.choices = DiskDict[str, list[tuple[str, str]]](), DiskDict[str, Choice | str]()
        if protocol == FEW_SHOT:
            examples, shots = Examples(items(), study.catalogue, settings.seed), answer.shots
            self._examples.update((name, examples.of(question, shots)) for name, question in questions.items())
            if lacking := sum(len(each) < shots for each in self._examples.values()):
                say(
                    f"answer: {lacking:,} questions have under {shots} examples; "
                    "too few items share no entity with them"
                )
        elif protocol == RANKING:
            options = Options(items(), study.catalogue, answer.template, answer.most_options, settings.seed)
            self.choices.update((name, options.of(question)) for name, question in questions.items())

    def of(self, question_id: str, run: int) -> TaskRow:
        examples = self._examples[question_id] if self._protocol == FEW_SHOT else []
        task: TaskRow = {**self._questions[question_id], "protocol": self._protocol, "run": run, "examples": examples}
        if self._protocol == RANKING:
            task["choice"] = self.choices[question_id]
        return task


def tasks_of(
    study: Study,
    questions: Sequence[QuestionRow],
    rounds: Sequence[tuple[str, int]],
    items: Sequence[ItemRow] | None = None,
    settings: Settings | None = None,
) -> list[TaskRow]:
    """Each question under each protocol and run. Ranking has only one run, since it draws nothing at random."""
    by_id = {question["question_id"]: question for question in questions}
    source = (lambda: items) if items else stored_items(study)
    tasks = {name: Tasks(study, by_id, name, source, settings or study.settings) for name in dict(rounds)}
    return [
        tasks[protocol].of(question["question_id"], run)
        for protocol, run in rounds
        for question in questions
        if protocol != RANKING or run == 0
    ]


def in_reading_order(tasks: Iterable[TaskRow]) -> Iterator[TaskRow]:
    """Gives the order of its namesake in `exposure.models.ranking`, but sorts on disk."""

    def key(task: TaskRow) -> str:
        choice = task["choice"]
        opening = [] if isinstance(choice, str) else [choice["frame"][0], *choice["options"]]
        # These two marks sort before any text, so the key sorts as the lists would.
        lists = ("".join(f"{text}\x02" for text in texts) for texts in (task["passages"], opening))
        return "\x01".join([*lists, task["question_id"]])

    yield from DiskDict((key(task), task) for task in tasks).values()
