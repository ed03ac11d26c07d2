"""A task is one question under one protocol and run, with the examples that it shows or the options that it ranks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from exposure.facts.capitals import find_names
from exposure.facts.catalogue import Catalogue
from exposure.identity import key
from exposure.items.questions import write_question
from exposure.language.answers import contains
from exposure.progress import say
from exposure.rows import Choice, ItemRow, QuestionRow, TaskRow
from exposure.settings import Settings
from exposure.stages.answer.options import Options
from exposure.store.answers import FEW_SHOT, RANKING
from exposure.store.scratch import DiskDict, views
from exposure.store.study import Study

Items = Callable[[], Sequence[ItemRow]]

_MOST_TRIES = 200


def stored_items(study: Study) -> Items:
    """Returns a function that reads the items on its first call, since only examples and options need them."""
    return cache(lambda: views(DiskDict((item["item_id"], item) for item in study.store.rows("items"))))


class Tasks:
    """The tasks of one protocol. Their examples or options are chosen once, and are kept on disk."""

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
    """Returns a task for each question and each (protocol, run) in `rounds`. Ranking is not random, so it runs once."""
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
    """Puts ranking tasks whose statements start alike side by side, so that an engine can share their openings."""

    def key(task: TaskRow) -> str:
        choice = task["choice"]
        opening = [] if isinstance(choice, str) else [choice["frame"][0], *choice["options"]]
        # These two marks sort before any text, so the key sorts as the lists would.
        lists = ("".join(f"{text}\x02" for text in texts) for texts in (task["passages"], opening))
        return "\x01".join([*lists, task["question_id"]])

    yield from DiskDict((key(task), task) for task in tasks).values()


class Examples:
    """Takes examples from the study's other items, and prefers those of the question's own relation.

    No example names what the question names, since another fact about that thing could give the answer away. The
    answer plays no part: if it were the one answer that is never shown, that would tilt relations with few objects.
    """

    def __init__(self, items: Sequence[ItemRow], catalogue: Catalogue, seed: int) -> None:
        self._items, self._catalogue, self._seed = {item["item_id"]: item for item in items}, catalogue, seed
        self._all = sorted(items, key=lambda item: key(f"{seed} {item['item_id']}"))
        self._by_relation: dict[str | None, list[ItemRow]] = defaultdict(list)
        for item in self._all:
            self._by_relation[item["relation"]].append(item)

    def of(self, question: QuestionRow, count: int) -> list[tuple[str, str]]:
        """Returns `count` pairs of a question and its answer, or fewer if too few items are suitable."""
        return list(islice(self._unrelated(question), count))

    def _unrelated(self, question: QuestionRow) -> Iterator[tuple[str, str]]:
        own = [self._items[each] for each in (question["item_id"], question["second_item_id"]) if each]
        names = _named_in(question["question"] or "", own[0])
        text = " | ".join([question["question"] or "", *names])
        seen = {item["item_id"] for item in own}
        for pool in (self._by_relation[own[-1]["relation"]], self._all):
            turn = key(f"{self._seed} {question['item_id']}")
            for item in (pool[(turn + step) % len(pool)] for step in range(min(len(pool), _MOST_TRIES))):
                example = None if item["item_id"] in seen else write_question(item, self._catalogue)
                seen.add(item["item_id"])
                if example and not any(contains(text, name) for name in (*_names(item), example["question"] or "")):
                    answer = item["object"] or item["answers"][0]
                    if not any(contains(f"{example['question']} | {answer}", name) for name in names):
                        yield example["question"] or "", answer


def _named_in(question: str, item: ItemRow) -> list[str]:
    """The names of the thing that a question is about. That is its fact's subject, or the object if it is reversed."""
    if item["subject"] is None:
        return [question[each.start : each.end] for each in find_names(question)]
    if contains(question, item["object"]) and not contains(question, item["subject"]):
        return [item["object"], *item["answers"]]
    return [item["subject"], *item["subject_aliases"]]


def _names(item: ItemRow) -> list[str]:
    if item["subject"] is not None:
        return [item["subject"], item["object"], *item["subject_aliases"], *item["answers"]]
    return [*_named_in(item["question"], item), *item["answers"]]
