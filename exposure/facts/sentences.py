"""Sentence boundaries, and whether a sentence asserts what it says."""

import re
from collections.abc import Iterator

import sentencex

_DENIAL = re.compile(r"\b(?:not(?! only| just| until)|never|neither|nor|cannot|no longer)\b|n['’]t\b")
_DOUBT = re.compile(
    r"\b(?:Had|Were|[Ii]f|[Ww]hether|[Uu]nless|[Ss]uppose|[Ii]magine|[Pp]erhaps|[Mm]aybe|[Aa]llegedly|supposedly"
    r"|falsely|wrongly|mistakenly|incorrectly|erroneously|myth|misconception|untrue|false that"
    r"|den(?:y|ies|ied)|rumou?r(?:s|ed)?|(?:might|may|could|would) (?:have|be))\b"
)
_CLAUSE_BREAK = re.compile(r"[;:]|\bbut\b")
_ASIDE = re.compile(r"\([^()]*\)|, (?:who|which|whose|although|though)\b[^,]*,")
_RETRACTED = re.compile(r"[^;:]{0,40}\b(?:is|was) (?:simply |just )?(?:false|untrue|wrong|not true|a myth)\b")
_ASKS = re.compile(r"\?[\"”’')\s]*$")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Spans with no space at either end. A line break always ends a sentence, as after a heading."""
    for line in re.finditer(r"[^\n]+", text):
        for boundary in sentencex.get_sentence_boundaries("en", line[0]):
            sentence = line[0][boundary["start_index"] : boundary["end_index"]]
            if stripped := sentence.strip():
                start = line.start() + boundary["start_index"] + sentence.index(stripped)
                yield start, start + len(stripped)


def is_asserted(sentence: str, start: int, end: int) -> bool:
    """False where the statement at `start:end` is asked, denied or only supposed."""
    if _ASKS.search(sentence) or _RETRACTED.match(sentence, end):
        return False
    before = _CLAUSE_BREAK.split(sentence[:start])[-1]
    # In "not in Bonn but in Ulm" and in "who never married," the denial is about something else.
    within = _CLAUSE_BREAK.split(_ASIDE.sub("", sentence[start:end]))[-1]
    return not (_DENIAL.search(before.rpartition(",")[2] + within) or _DOUBT.search(before + within))
