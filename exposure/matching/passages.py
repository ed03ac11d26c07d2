"""Cuts out the passage that is stored as evidence of a co-occurrence."""

import re
from collections.abc import Sequence
from typing import NamedTuple

ELLIPSIS = " […] "

_CONTEXT = 250
_MAX_GAP = 1200
PASSAGE_WORDS = 200
# Text with no spaces is cut as if its words were this long.
_LONGEST_MEAN_WORD = 12

Span = tuple[int, int]


class Passage(NamedTuple):
    passage: str
    start: int
    end: int
    """The passage is `start:end` of the document. If the names lie very far apart, its middle is left out."""
    subject_start: int
    subject_end: int
    object_start: int
    object_end: int
    """Where the names lie in `passage`."""
    gap: int
    context: str
    """About 200 words around the object, and around the subject too if it is that near."""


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
        text[slice(*window(text, *((left[0], right[1]) if gap <= _MAX_GAP else object_)))],
    )


def window(text: str, start: int, end: int, words: int = PASSAGE_WORDS) -> Span:
    """Returns a span of `words` words with `start:end` in its middle, or as near to it as the text's ends allow."""
    spare = max(words - len(text[start:end].split()), 0)
    reach = spare * _LONGEST_MEAN_WORD
    before, after = text[max(start - reach, 0) : start], text[end : end + reach]
    on_the_left = max(spare // 2, spare - len(after.split(None, spare)))
    left = before.rsplit(None, on_the_left)
    on_the_right = spare - min(len(left), on_the_left)
    right = after.split(None, on_the_right)
    before = before[len(left[0]) :] if len(left) > on_the_left else before
    after = after[: len(after) - len(right[-1])] if len(right) > on_the_right else after
    return start - len(before.lstrip()), end + len(after.rstrip())


def locate(text: str, answers: Sequence[str]) -> Span | None:
    """Finds the first of the answers that occurs as whole words, ignoring case, articles and punctuation."""
    for answer in answers:
        found = re.findall(r"[^\W_]+", answer)
        words = [word for word in found if word.lower() not in ("a", "an", "the")] or found
        pattern = r"[\W_]+(?:(?:an?|the)[\W_]+)*".join(words)
        if words and (match := re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", text, re.IGNORECASE)):
            return match.span()
    return None


def _word_start(text: str, name_start: int) -> int:
    start = name_start - _CONTEXT
    return 0 if start <= 0 else max(text.find(" ", start, name_start) + 1, start)


def _word_end(text: str, name_end: int) -> int:
    end = name_end + _CONTEXT
    if end >= len(text):
        return len(text)
    space = text.rfind(" ", name_end, end)
    return end if space < 0 else space
