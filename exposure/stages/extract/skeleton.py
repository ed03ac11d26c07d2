"""The skeleton of a sentence has one character for each entity, so that a regular expression can match its type."""

import re
from collections.abc import Sequence
from functools import cached_property

from exposure.facts import grammar
from exposure.facts.types import ANY_MARK, Entity, mark

_POSSESSIVES = frozenset(("his", "her", "its"))
_BRACKETS = re.compile(r" ?\([^()]*\)")
_EMPTY_BRACKETS = re.compile(r" \([ ;,]*\)")


def _plain(sentence: str) -> str:
    return ANY_MARK.sub("\ufffd", sentence).replace("\xa0", " ").replace("’", "'")


class Skeleton:
    def __init__(self, text: str, entity_at: dict[int, Entity]) -> None:
        self.text, self.entity_at = text, entity_at

    @classmethod
    def of(cls, sentence: str, entities: Sequence[Entity]) -> "Skeleton":
        plain = sentence if sentence.isascii() else _plain(sentence)
        text, entity_at, position = "", {}, 0
        has_brackets = "(" in plain
        for entity in entities:
            start, end, kind, _, _ = entity
            text += _EMPTY_BRACKETS.sub("", plain[position:start]) if has_brackets else plain[position:start]
            entity_at[len(text)] = entity
            text += mark(kind)
            if end - start == 3 and plain[start:end].lower() in _POSSESSIVES:
                text += "'s"
            position = end
        return cls(text + plain[position:], entity_at)

    @property
    def without_brackets(self) -> "Skeleton":
        return self._unbracketed if "(" in self.text else self

    @cached_property
    def _unbracketed(self) -> "Skeleton":
        text, position = "", 0
        entity_at: dict[int, Entity] = {}
        for start, end in (*(each.span() for each in _BRACKETS.finditer(self.text)), (len(self.text), 0)):
            shift = len(text) - position
            entity_at |= {at + shift: each for at, each in self.entity_at.items() if position <= at < start}
            text, position = text + self.text[position:start], end
        return Skeleton(text, entity_at)

    @cached_property
    def clause_subjects(self) -> list[re.Match[str]]:
        return list(grammar.expression("{clause}").finditer(self.text))

    def within(self, start: int, end: int, fits: frozenset[str]) -> list[Entity]:
        return [each for at, each in self.entity_at.items() if start <= at < end and each.type in fits]

    def is_in_brackets(self, position: int) -> bool:
        return self.text.rfind("(", 0, position) > self.text.rfind(")", 0, position)
