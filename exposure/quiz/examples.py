"""Chooses the examples of a few-shot prompt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from exposure.facts.capitals import find_names
from exposure.facts.catalogue import Catalogue
from exposure.identity import key
from exposure.quiz.questions import write_question
from exposure.quiz.scoring import contains
from exposure.rows import ItemRow, QuestionRow

_MOST_TRIES = 200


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
