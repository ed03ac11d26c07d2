"""Corrects the splitter's sentence ends for mining: after abbreviations, and inside quotation marks.

`sentences.sentence_spans` itself stays as it is, because stored verdicts depend on it.
"""

import re
from collections.abc import Iterator, Sequence

from exposure.facts.capitals import LIKELY
from exposure.facts.types import Entity
from exposure.language.sentences import sentence_spans
from exposure.resources import words

_BEFORE_A_PLACE = "Ft|Mt|Pt|Ste|Sta"
_BEFORE_A_PERSON = "Adm|Capt|Cmdr|Col|Dr|Fr|Gen|Gov|Hon|Lt|Maj|Mlle|Mme|Mrs?|Ms|Pres|Prof|Rep|Rev|Sen|Sgt|St"
_ABBREVIATED = re.compile(rf"\b(?:{_BEFORE_A_PLACE}|{_BEFORE_A_PERSON}|[A-HJ-UWYZ])\.$")
_SHORT_PLACE = re.compile(rf"\b(?:{_BEFORE_A_PLACE})\. $")
_SHORT_PLACE_ANYWHERE = re.compile(rf"(?:{_BEFORE_A_PLACE})\. ")
_NEXT_WORD = re.compile(r" ([A-Z]\w*\.?)")
# The words before an end are in lower case, which tells a quoted sentence from a title such as "Oh! Susanna".
_HIDDEN_END = re.compile(r"[.!?](?<=[a-z\d]{2}.)[\"”’]? +(?=[\"“‘]?[A-Z])")
_QUOTATION_MARK = re.compile("[\"“”‘«»'](?<!\\w')")
_NO_QUOTES = str.maketrans("\"“”‘’'«»", " " * 8)
_LONGEST_TITLE = 25


def statement_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yields the span of each sentence, without the space around it."""
    held = None
    for start, end in sentence_spans(text):
        start = start if held is None else held
        held = start if _goes_on(text, end) else None
        if held is None:
            yield from _quoted_sentences(text, start, end)


def _goes_on(text: str, end: int) -> bool:
    """Tells "Ft. Worth" from "on Main St. The house"."""
    following = _ABBREVIATED.search(text, max(end - 6, 0), end) and _NEXT_WORD.match(text, end)
    return bool(following and following[1].lower() not in words("function"))


def _quoted_sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The splitter ends no sentence inside quotation marks, so it is asked again without them."""
    if _HIDDEN_END.search(text, start, end) and _QUOTATION_MARK.search(text, start, end):
        first, unquoted = start, text[start:end].translate(_NO_QUOTES)
        ends = {first + each for _, each in sentence_spans(unquoted)}
        for hidden in _HIDDEN_END.finditer(text, first, end):
            stop = hidden.start() + 1
            if stop in ends and not _goes_on(text, stop) and not _ends_a_title(text, start, stop):
                yield start, hidden.start() + len(hidden[0].rstrip())
                start = hidden.end()
    yield start, end


def _ends_a_title(text: str, start: int, stop: int) -> bool:
    """Tells whether the mark before `stop` belongs to a short quoted title, such as "Hello! Goodbye"."""
    return bool(re.search(r"[\"“](?:[A-Z][\w']* ?)+[.!?]$", text[max(start, stop - _LONGEST_TITLE) : stop]))


def with_whole_places(sentence: str, entities: Sequence[Entity]) -> list[Entity]:
    """Joins an abbreviation and the name after it, as in "Pt. Pleasant", where they were taken for two names."""
    if not _SHORT_PLACE_ANYWHERE.search(sentence):
        return list(entities)
    joined: list[Entity] = []
    for entity in entities:
        if short := _SHORT_PLACE.search(sentence, max(entity.start - 5, 0), entity.start):
            joined = [each for each in joined if each.end <= short.start()]
            entity = Entity(short.start(), entity.end, "PLACE", LIKELY)
        joined.append(entity)
    return joined
