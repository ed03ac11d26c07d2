"""Finds the two names in a labelled passage that comes without their places."""

from collections.abc import Sequence
from itertools import product

import regex

from exposure.language.scripts import UNSPACED, UNSPACED_LETTER
from exposure.models.relation.query import Span


def locate_pair(text: str, subject_names: Sequence[str], object_names: Sequence[str]) -> tuple[Span, Span] | None:
    """The closest mentions of the two, which are those that `count` would have kept."""
    subjects, objects = (
        [span for name in names for span in _find(name, text)] for names in (subject_names, object_names)
    )
    return closest(subjects, objects)


def closest(subjects: Sequence[Span], objects: Sequence[Span]) -> tuple[Span, Span] | None:
    return min((each for each in product(subjects, objects) if gap(each) >= 0), key=gap, default=None)


def gap(spans: tuple[Span, Span]) -> int:
    return max(spans)[0] - min(spans)[1]


def _find(name: str, text: str) -> list[Span]:
    """A letter of a script without spaces ends a name, and any letter may stand beside one."""
    letter = rf"[^\W{UNSPACED}]"
    before, after = (
        "" if UNSPACED_LETTER.match(edge) else guard
        for edge, guard in ((name[:1], f"(?<!{letter})"), (name[-1:], f"(?!{letter})"))
    )
    whole = before + r"\s+".join(map(regex.escape, name.split())) + after
    return [each.span() for each in list(regex.finditer(whole, text)) or regex.finditer(whole, text, regex.IGNORECASE)]
