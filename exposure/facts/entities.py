"""A tagger's entities, completed with the dates and quoted titles that CoNLL's four tags lack."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from exposure.facts.dates import DATE

_TYPE_OF_TAG = {
    **dict.fromkeys(("PER", "PERSON"), "PERSON"),
    **dict.fromkeys(("LOC", "GPE", "FAC"), "PLACE"),
    "ORG": "ORGANISATION",
    **dict.fromkeys(("MISC", "WORK_OF_ART"), "WORK"),
}
_QUOTED = re.compile(r"(?<!\w)[\"“]([A-Z0-9][^\"“”]{0,68}?[\w!?])[,.]?[\"”]")
_LONG_LOWER_CASE_WORD = re.compile(r"(?<![\w'’-])(?!from|with|into|upon|over)[a-z]{4,}")
_QUOTED_TITLE_SCORE = 0.9


class Entity(NamedTuple):
    start: int
    end: int
    type: str
    score: float


def complete(sentence: str, tagged: Iterable[Entity]) -> list[Entity]:
    """Entities in order and without overlap. A quoted title wins over all that is inside it."""
    titles = [
        Entity(*quoted.span(), "WORK", _QUOTED_TITLE_SCORE)
        for quoted in _QUOTED.finditer(sentence)
        if not _LONG_LOWER_CASE_WORD.search(quoted[1])
    ]
    names = [each._replace(type=_TYPE_OF_TAG[each.type]) for each in tagged if each.type in _TYPE_OF_TAG]
    dates = [Entity(*match.span(), "DATE", 1.0) for match in DATE.finditer(sentence)]
    kept: list[Entity] = []
    for entity in (*titles, *dates, *names):
        if all(entity.end <= other.start or other.end <= entity.start for other in kept):
            kept.append(entity)
    return sorted(kept)
