"""Chooses the passages that a prompt shows under each condition, such as `corpus_passage` or `irrelevant`."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from exposure.identity import key
from exposure.items.questions import CLOSED_BOOK, RETRIEVED, Unaskable, with_id
from exposure.language.answers import contains
from exposure.language.passages import locate, window
from exposure.language.scripts import word_count
from exposure.rows import EvidenceRow, ItemRow, QuestionRow

POSITIONS = ("first", "middle", "last", "absent")
_MOST_TRIES = 200


class Passage(NamedTuple):
    doc_id: str | None
    text: str


def condition_names(groups: Sequence[str], distractors: Sequence[int]) -> list[str]:
    """Expands the groups that `ask.conditions` names into single conditions.

    With one distractor the prompt has two passages, so the true one has no middle position.
    """
    parts = {
        "co_mention": ["lexical_so", "lexical_sro"],
        "distractors": [
            f"distractors_{n}_{place}" for n in distractors for place in POSITIONS if (n, place) != (1, "middle")
        ],
    }
    return list(dict.fromkeys(name for group in groups for name in parts.get(group, [group])))


def shortened(text: str, answers: Sequence[str], words: int) -> str:
    """Cuts the text to at most `words` words, and keeps those around the answer if the text holds it."""
    if word_count(text) <= words:
        return text
    return text[slice(*window(text, *(locate(text, answers) or (0, 0)), words))]


def kept_when_cut(question: QuestionRow) -> Sequence[str]:
    """The answers to keep when a passage is cut. A retrieved passage has none, or the cut would help the retriever."""
    return () if question.get("condition") == RETRIEVED else question["answers"]


class Library:
    """Holds the verified, given and retrieved passages of a study, from which prompts take theirs."""

    def __init__(
        self,
        items: Sequence[ItemRow],
        evidence: Sequence[EvidenceRow],
        words: int,
        seed: int,
        retrieved: Mapping[str, list[Passage]] | None = None,
    ) -> None:
        self._words, self._seed, self._retrieved = words, seed, retrieved or {}
        self._items = {item["item_id"]: item for item in items}
        self._evidence: dict[str, list[EvidenceRow]] = defaultdict(list)
        for row in sorted(evidence, key=lambda row: (-(row["score"] or 0), row["rank"])):
            if row["passage"] and row["supported"] is not None:
                self._evidence[row["item_id"]].append(row)
        pool: dict[str, str | None] = {_text(row): row["doc_id"] for rows in self._evidence.values() for row in rows}
        pool |= {item["context"]: None for item in items if item["context"]}
        self._pool = [Passage(pool[text], text) for text in sorted(pool)]

    def under(self, question: QuestionRow, condition: str) -> QuestionRow:
        """Returns the question with the passages of this condition, or raises `Unaskable` if there are none."""
        if condition == CLOSED_BOOK:
            return question
        if not question["answers"] or question["second_item_id"]:
            raise Unaskable("no_one_passage_answers_it")
        passages = self._passages(self._items[question["item_id"]], condition)
        question = question | {"condition": condition, "doc_ids": [each.doc_id for each in passages]}
        texts = [shortened(each.text, kept_when_cut(question), self._words) for each in passages]
        return with_id(question | {"passages": texts})

    def _passages(self, item: ItemRow, condition: str) -> list[Passage]:
        if condition == RETRIEVED:
            if item["item_id"] not in self._retrieved:
                raise Unaskable("nothing_was_retrieved")
            return self._retrieved[item["item_id"]]
        evidence = self._evidence.get(item["item_id"], [])
        stating = [Passage(row["doc_id"], _text(row)) for row in evidence if row["supported"]]
        original = [Passage(None, item["context"])] if item["context"] else []
        if condition == "corpus_passage":
            return _first(stating, "no_verified_passage")
        if condition == "original_context":
            return _first(original, "no_original_context")
        if condition == "irrelevant":
            return self._irrelevant(item, 1)
        if condition.startswith("lexical_"):
            is_cued = condition == "lexical_sro"
            rows = [row for row in evidence if not row["supported"] and bool(row["has_cue"]) == is_cued]
            # These conditions show both names as they were given, which another form may not even mean.
            rows = [row for row in rows if not row.get("looseness")]
            return _first([Passage(row["doc_id"], _text(row)) for row in reversed(rows)], "no_passage_only_co_mentions")
        # "Absent" also requires a true passage, so that all four positions are measured on the same items.
        true = _first(stating or original, "no_verified_passage")
        _, number, position = condition.split("_")
        others = self._irrelevant(item, int(number))
        place = {"first": 0, "middle": len(others) // 2}.get(position, len(others))
        return others if position == "absent" else [*others[:place], *true, *others[place:]]

    def _irrelevant(self, item: ItemRow, count: int) -> list[Passage]:
        """Draws passages of other items that hold no answer and do not name the subject.

        The order is fixed for each item, so a prompt with more distractors only adds to one with fewer.
        """
        found = list(islice(self._harmless(item), count))
        if len(found) < count:
            raise Unaskable("too_few_passages_without_the_answer")
        return found

    def _harmless(self, item: ItemRow) -> Iterator[Passage]:
        names = [*item["answers"], *filter(None, [item["subject"]]), *item["subject_aliases"]]
        own = {row["doc_id"] for row in self._evidence.get(item["item_id"], ())}
        chance = random.Random(key(f"{self._seed} {item['item_id']}"))
        tried: set[int] = set()
        for _ in range(_MOST_TRIES if self._pool else 0):
            if (number := int(chance.random() * len(self._pool))) not in tried:
                tried.add(number)
                passage = self._pool[number]
                holds_a_name = any(name in passage.text or contains(passage.text, name) for name in names)
                if not holds_a_name and passage.doc_id not in own and passage.text != item["context"]:
                    yield passage


def _text(row: EvidenceRow) -> str:
    return row["context"] or row["passage"] or ""


def _first(passages: list[Passage], reason: str) -> list[Passage]:
    if not passages:
        raise Unaskable(reason)
    return passages[:1]
