"""Entities, their types, and the character that stands for each type where patterns are matched."""

import re
import zlib
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

SUBTYPES = {
    "PERSON": (),
    "PLACE": ("COUNTRY", "WATER"),
    "ORGANISATION": ("BAND", "TEAM", "PARTY", "SCHOOL"),
    "WORK": ("FILM", "BOOK", "MUSIC", "SOFTWARE"),
}
UNKNOWN = "NAME"
"""A name whose type nothing shows. It fits wherever a person, place, organisation or work does."""
GIVEN = "GIVEN"
"""A name of a fact that is being verified. It fits anywhere."""
PARENT = {kind: parent for parent, kinds in SUBTYPES.items() for kind in (parent, *kinds)}
NAMED = (*PARENT, "AWARD", "EVENT", UNKNOWN)
BUILT_IN = (*NAMED, "DATE", "NATIONALITY", "TERM", GIVEN)

ANY_MARK = re.compile("[\ue000-\uf8ff]")
_FIRST_MARK, _FIRST_TERM_MARK, _TERM_MARKS = 0xE010, 0xE100, 0x1700
TERM_MARKS = f"{chr(_FIRST_TERM_MARK)}-{chr(_FIRST_TERM_MARK + _TERM_MARKS)}"


class Entity(NamedTuple):
    start: int
    end: int
    type: str
    score: float
    name: str | None = None
    """What the text stands for, where that is not the text itself: for "he", "U.S." or "German"."""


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
    """A private-use character. That of a term list comes from its name, so every process agrees on it."""
    if kind in BUILT_IN:
        return chr(_FIRST_MARK + BUILT_IN.index(kind))
    return chr(_FIRST_TERM_MARK + zlib.crc32(kind.encode()) % _TERM_MARKS)


@cache
def accepted(kinds: tuple[str, ...]) -> frozenset[str]:
    """The types that fit a slot. WORK takes all works, but beside BOOK only those of unknown kind."""
    found = {GIVEN, *kinds}
    for kind in kinds:
        if kind == "ANY":
            found.update(NAMED)
        elif kind in SUBTYPES:
            found.add(UNKNOWN)
            if not set(SUBTYPES[kind]) & set(kinds):
                found.update(SUBTYPES[kind])
    return frozenset(found - {"ANY"})
