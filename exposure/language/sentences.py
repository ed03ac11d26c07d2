"""Splits text into sentences, and tells whether a sentence asserts what it says."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

import sentencex

_LONGEST_LINE, _WINDOW = 20_000, 4_000
_DENIAL = re.compile(r"\b(?:not(?! only| just| until)|never|neither|nor|cannot|no longer)\b|n['’]t\b")
_DOUBT = re.compile(
    r"\b(?:Had|Were|[Ii]f|[Ww]hether|[Uu]nless|[Ss]uppose|[Ii]magine|[Pp]erhaps|[Mm]aybe|[Aa]llegedly|supposedly"
    r"|falsely|wrongly|mistakenly|incorrectly|erroneously|myth|misconception|untrue|false that"
    r"|[Nn]o (?:evidence|proof|record|sign)s? (?:that|to)|[Nn]o(?:body| one) (?:believe|think|claim)s? that"
    r"|[Cc]ontrary to (?:[a-z]+ ){1,3}that|doubtful that"
    r"|den(?:y|ies|ied)|rumou?r(?:s|ed)?|(?:might|may|could|would) (?:have|be))\b"
)
_CLAUSE_BREAK = re.compile(r"[;:]|\bbut\b")
_ASIDE = re.compile(r"\([^()]*\)|, (?:who|which|whose|although|though)\b[^,]*,")
_RETRACTED = re.compile(r"[^;:]{0,40}\b(?:is|was) (?:simply |just )?(?:false|untrue|wrong|not true|a myth)\b")
_ASKS = re.compile(r"\?[\"”’')\s]*$")


def sentence_spans(text: str, language: str = "en") -> Iterator[tuple[int, int]]:
    """Yields the span of each sentence, without the space around it.

    A line break always ends a sentence, so that a heading is not joined to the text below it.
    """
    for line in re.finditer(r"[^\n]+", text):
        for first, after in pairwise([0, *_ends(whole := line[0], language)]):
            if stripped := (sentence := whole[first:after]).strip():
                start = line.start() + first + sentence.index(stripped)
                yield start, start + len(stripped)


def _ends(line: str, language: str) -> Iterator[int]:
    """Yields the end of each sentence in a line.

    A long line is split in windows. Given all of it, the splitter is slow, and one stray quotation mark hides every end
    after it.
    """
    position = 0
    while len(line) - position > _LONGEST_LINE:
        ends = _ends_in(line[position : position + _WINDOW], language)[:-1]
        yield from (position + end for end in ends)
        position += ends[-1] if ends else _WINDOW // 2
    yield from (position + end for end in _ends_in(line[position:], language))


def _ends_in(text: str, language: str) -> list[int]:
    # The splitter gives the sentences twice as fast as their boundaries, which are needed only if it left text out.
    ends = list(accumulate(map(len, sentencex.segment(language, text))))
    if ends and ends[-1] == len(text):
        return ends
    return [boundary["end_index"] for boundary in sentencex.get_sentence_boundaries(language, text)]


def is_asserted(sentence: str, start: int, end: int) -> bool:
    """Returns False if the statement at `start:end` is asked, denied or only supposed."""
    if _ASKS.search(sentence) or _RETRACTED.match(sentence, end):
        return False
    before = _CLAUSE_BREAK.split(sentence[:start])[-1]
    # In "not in Bonn but in Ulm" and in "who never married," the denial is about something else.
    within = _CLAUSE_BREAK.split(_ASIDE.sub("", sentence[start:end]))[-1]
    return not (_DENIAL.search(before.rpartition(",")[2] + within) or _DOUBT.search(before + within))
