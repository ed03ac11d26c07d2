"""Entities, their types, and the lists of terms, such as drugs or occupations, that give further types.

One character stands for each type in a sentence's skeleton, which is the text that patterns match.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

SUBTYPES = {
    "PERSON": (),
    "PLACE": ("COUNTRY", "WATER"),
    "ORGANISATION": ("BAND", "TEAM", "PARTY", "SCHOOL"),
    "WORK": ("FILM", "BOOK", "MUSIC", "SOFTWARE"),
}
UNKNOWN = "NAME"
"""The type of a name that nothing has classified. It fits wherever a person, place, organisation or work does."""
GIVEN = "GIVEN"
"""The type of the subject and the object of a fact that is being verified. It fits any slot."""
PARENT = {kind: parent for parent, kinds in SUBTYPES.items() for kind in (parent, *kinds)}
NAMED = (*PARENT, "AWARD", "EVENT", UNKNOWN)
BUILT_IN = (*NAMED, "DATE", "NATIONALITY", "TERM", GIVEN)

POSSESSIVES = ("his", "her", "its")
"""An entity that is one of these pronouns stands for a name with "'s" after it."""

ANY_MARK = re.compile("[\ue000-\uf8ff]")
_FIRST_MARK, _FIRST_TERM_MARK, _TERM_MARKS = 0xE010, 0xE100, 0x1700
TERM_MARKS = f"{chr(_FIRST_TERM_MARK)}-{chr(_FIRST_TERM_MARK + _TERM_MARKS)}"

_TOKEN = re.compile(r"\w+(?:[-&'’]\w+)*")
_TERM_SCORE = 0.95


class Entity(NamedTuple):
    start: int
    end: int
    type: str
    score: float
    name: str | None = None
    """The name that the text stands for, if that differs from the text, as with "he", "U.S." or "German"."""


def overlaps(one: Entity, other: Entity) -> bool:
    return one.start < other.end and other.start < one.end


def without_overlap(by_priority: Iterable[Entity]) -> list[Entity]:
    kept: list[Entity] = []
    for entity in by_priority:
        start, end = entity[:2]
        for other in kept:
            if start < other[1] and other[0] < end:
                break
        else:
            kept.append(entity)
    return sorted(kept)


@cache
def mark(kind: str) -> str:
    """Returns the private-use character that stands for a type.

    For a term list it is a hash of the list's name, so that every process chooses the same one.
    """
    if kind in BUILT_IN:
        return chr(_FIRST_MARK + BUILT_IN.index(kind))
    return chr(_FIRST_TERM_MARK + zlib.crc32(kind.encode()) % _TERM_MARKS)


@cache
def accepted(kinds: tuple[str, ...]) -> frozenset[str]:
    """Returns the entity types that fit a slot with these types.

    WORK alone accepts every kind of work. Listed together with BOOK, it adds only the works of unknown kind.
    """
    found = {GIVEN, *kinds}
    for kind in kinds:
        if kind == "ANY":
            found.update(NAMED)
        elif kind in SUBTYPES:
            found.add(UNKNOWN)
            if not set(SUBTYPES[kind]) & set(kinds):
                found.update(SUBTYPES[kind])
    return frozenset(found - {"ANY"})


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
