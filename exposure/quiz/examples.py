"""The examples of a few-shot prompt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from exposure.facts.capitals import find_names
from exposure.facts.catalogue import Catalogue
from exposure.identity import key
from exposure.quiz.questions import Row, write_question
from exposure.quiz.scoring import contains

_MOST_TRIES = 200


class Examples:
    """Other items of the study, those of the same relation first. None shares an entity with the question."""

    def __init__(self, items: Sequence[Row], catalogue: Catalogue, seed: int) -> None:
        self._items, self._catalogue, self._seed = {item["item_id"]: item for item in items}, catalogue, seed
        self._all = sorted(items, key=lambda item: key(f"{seed} {item['item_id']}"))
        self._by_relation: dict[str | None, list[Row]] = defaultdict(list)
        for item in self._all:
            self._by_relation[item["relation"]].append(item)

    def of(self, question: Row, count: int) -> list[tuple[str, str]]:
        """Questions with their answers; fewer than `count` if the study has no more."""
        return list(islice(self._unrelated(question), count))

    def _unrelated(self, question: Row) -> Iterator[tuple[str, str]]:
        own = [self._items[each] for each in (question["item_id"], question["second_item_id"]) if each]
        names = [*(name for item in own for name in _names(item)), *question["answers"]]
        text = " | ".join([question["question"], *names])
        seen = {item["item_id"] for item in own}
        for pool in (self._by_relation[own[-1]["relation"]], self._all):
            turn = key(f"{self._seed} {question['item_id']}")
            for item in (pool[(turn + step) % len(pool)] for step in range(min(len(pool), _MOST_TRIES))):
                example = None if item["item_id"] in seen else write_question(item, self._catalogue)
                seen.add(item["item_id"])
                if example and not any(contains(text, name) for name in _names(item)):
                    answer = item["object"] or item["answers"][0]
                    if not any(contains(f"{example['question']} | {answer}", name) for name in names):
                        yield example["question"], answer


def _names(item: Row) -> list[str]:
    if item["subject"] is not None:
        return [item["subject"], item["object"], *item["subject_aliases"], *item["answers"]]
    found = find_names(item["question"])
    return [*(item["question"][each.start : each.end] for each in found), *item["answers"]]
