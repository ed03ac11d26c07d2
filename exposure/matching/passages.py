"""The text that is kept to show a co-occurrence."""

from typing import NamedTuple

ELLIPSIS = " […] "

_CONTEXT = 250
_MAX_GAP = 1200

Span = tuple[int, int]


class Passage(NamedTuple):
    passage: str
    start: int
    end: int
    """The passage is the document's `start:end`, less its middle if the names lie very far apart."""
    subject_start: int
    subject_end: int
    object_start: int
    object_end: int
    """Where the names lie in `passage`."""
    gap: int


def cut_passage(text: str, subject: Span, object_: Span) -> Passage:
    left, right = sorted((subject, object_))
    gap = right[0] - left[1]
    start, end = _word_start(text, left[0]), _word_end(text, right[1])
    passage = text[start:end]
    if gap > _MAX_GAP:
        passage = text[start : _word_end(text, left[1])] + ELLIPSIS + text[_word_start(text, right[0]) : end]
    right_shift = end - len(passage)
    subject_shift, object_shift = (start, right_shift) if subject == left else (right_shift, start)
    return Passage(
        passage,
        start,
        end,
        subject[0] - subject_shift,
        subject[1] - subject_shift,
        object_[0] - object_shift,
        object_[1] - object_shift,
        gap,
    )


def _word_start(text: str, name_start: int) -> int:
    start = name_start - _CONTEXT
    return 0 if start <= 0 else max(text.find(" ", start, name_start) + 1, start)


def _word_end(text: str, name_end: int) -> int:
    end = name_end + _CONTEXT
    if end >= len(text):
        return len(text)
    space = text.rfind(" ", name_end, end)
    return end if space < 0 else space
