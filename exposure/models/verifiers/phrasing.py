"""Whether a passage is worded like a statement of its relation."""

import re
from functools import cache

from exposure.facts import grammar
from exposure.facts.catalogue import Relation
from exposure.facts.grammar import OBJECT_MARK, SUBJECT_MARK
from exposure.models.verifiers.claim import Claim


def is_phrased(claim: Claim, subject: str = SUBJECT_MARK, object_: str = OBJECT_MARK) -> bool:
    """Whether a pattern of the relation matches with these in its two slots."""
    slots = [(subject, object_), (object_, subject)] if claim.relation.symmetric else [(subject, object_)]
    return any(
        grammar.anchored(pattern, *each).search(sentence)
        for sentence in {claim.sentences[0], claim.sentences[-1]}
        for each in slots
        if all(len(slot) > 1 or slot in sentence for slot in each)
        for pattern in _patterns(claim.relation)
    )


@cache
def _patterns(relation: Relation) -> list[str]:
    """A hypothesis serves as a pattern too, which is all that a relation outside the catalogue has."""
    literal = [
        re.sub(r"\\\{(subject|object)\\\}", r"{\1}", re.escape(text.rstrip(".")))
        for text in relation.hypotheses
    ]
    return [
        *relation.patterns,
        *relation.phrases,
        *(re.sub(r"\b(?:is|was)\b|^The\b", _either, text) for text in literal),
    ]


def _either(word: re.Match[str]) -> str:
    return "[Tt]he" if word[0] == "The" else "{be}"
