"""Finds the two names in a labelled passage that comes without their places."""

import re
from collections.abc import Sequence
from itertools import product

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
    whole = r"(?<!\w){}(?!\w)".format(r"\s+".join(map(re.escape, name.split())))
    return [each.span() for each in list(re.finditer(whole, text)) or re.finditer(whole, text, re.IGNORECASE)]
