"""Cuts out the passage that is stored as evidence of a co-occurrence."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from exposure.language.packs import Language
from exposure.language.scripts import UNSPACED_LETTER, characters_of_a_word

ELLIPSIS = " […] "
LINE_BREAK_IN_A_WORD = re.compile(r"(?<=[^\W\d])-\r?\n *(?=[a-zß-ÿа-я])")

_CONTEXT = 250
_MAX_GAP = 1200
PASSAGE_WORDS = 200
# Addresses and other long runs with no spaces are cut as if their words were this long.
LONGEST_MEAN_WORD = 12
# So many characters on each side of a place show whether its script has spaces.
_PROBE = 100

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


def cut_passage(text: str, subject: Span, object_: Span, language: Language) -> Passage:
    left, right = sorted((subject, object_))
    gap = right[0] - left[1]
    context, is_far = language.scaled(_CONTEXT), gap > language.scaled(_MAX_GAP)
    start, end = word_start(text, left[0], context), word_end(text, right[1], context)
    passage = text[start:end]
    if is_far:
        head, tail = text[start : word_end(text, left[1], context)], text[word_start(text, right[0], context) : end]
        passage = head + ELLIPSIS + tail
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
        text[slice(*window(text, *(object_ if is_far else (left[0], right[1]))))],
    )


def window(text: str, start: int, end: int, words: int = PASSAGE_WORDS) -> Span:
    """Returns a span of `words` words with `start:end` in its middle, or as near to it as the text's ends allow."""
    if length := characters_of_a_word(text[max(start - _PROBE, 0) : start + _PROBE]):
        spare = max(round(words * length) - (end - start), 0)
        first = max(min(start - spare // 2, len(text) - spare - (end - start)), 0)
        return first, min(first + spare + end - start, len(text))
    spare = max(words - len(text[start:end].split()), 0)
    reach = spare * LONGEST_MEAN_WORD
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
        if (
            answer
            and (at := text.find(answer)) >= 0
            and UNSPACED_LETTER.search(text, max(at - 1, 0), at + len(answer) + 1)
        ):
            return at, at + len(answer)
    return None


def word_start(text: str, name_start: int, context: int) -> int:
    start = name_start - context
    if start <= 0 or UNSPACED_LETTER.match(text, start):
        return max(start, 0)
    return max(text.find(" ", start, name_start) + 1, start)


def word_end(text: str, name_end: int, context: int) -> int:
    end = name_end + context
    if end >= len(text) or UNSPACED_LETTER.match(text, end):
        return min(end, len(text))
    space = text.rfind(" ", name_end, end)
    return end if space < 0 else space
