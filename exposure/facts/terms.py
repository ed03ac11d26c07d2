"""Finds entities that come from a list of terms, such as drugs or occupations."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from exposure.facts.types import Entity

_TOKEN = re.compile(r"\w+(?:[-&'’]\w+)*")
_TERM_SCORE = 0.95


class TermList:
    """Finds the longest term at each place in a sentence. A capitalised term needs its capital in the text too."""

    def __init__(self, kind: str, entries: Iterable[str]) -> None:
        self.kind = kind
        self.entries = [[name.strip() for name in entry.split("|") if name.strip()] for entry in entries]
        self._names: dict[tuple[str, ...], tuple[str, bool]] = {}
        self._longest: dict[str, int] = {}
        for names in self.entries:
            for name in names:
                if key := _key(name):
                    self._names.setdefault(key, (names[0], name[0].isupper()))
                    self._longest[key[0]] = max(self._longest.get(key[0], 0), len(key))

    def may_be_in(self, sentence: str) -> bool:
        return not self._longest.keys().isdisjoint(_words(sentence))

    def find(self, sentence: str) -> Iterator[Entity]:
        plain = _words(sentence)
        if self._longest.keys().isdisjoint(plain):
            return
        tokens, after = list(_TOKEN.finditer(sentence)), 0
        for first, word in enumerate(plain):
            if first < after or word not in self._longest:
                continue
            for length in range(min(self._longest[word], len(plain) - first), 0, -1):
                name, needs_a_capital = self._names.get(tuple(plain[first : first + length]), (None, False))
                start, end = tokens[first].start(), tokens[first + length - 1].end()
                if name and not (needs_a_capital and sentence[start].islower()) and "," not in sentence[start:end]:
                    yield Entity(start, end, self.kind, _TERM_SCORE, name)
                    after = first + length
                    break


def _plain(word: str) -> str:
    return word.casefold().replace("’", "'")


@lru_cache(maxsize=16)
def _words(sentence: str) -> list[str]:
    return _plain(" ".join(_TOKEN.findall(sentence))).split(" ")


def _key(name: str) -> tuple[str, ...]:
    return tuple(map(_plain, _TOKEN.findall(name)))
