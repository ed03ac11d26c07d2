"""Whether a passage is worded like a statement of its relation."""

import re
from functools import cache, lru_cache
from typing import Literal

from exposure.facts.catalogue import Relation
from exposure.facts.entities import complete
from exposure.facts.patterns import Reading
from exposure.facts.references import pronouns
from exposure.facts.types import ANY_MARK, GIVEN, Entity, without_overlap
from exposure.models.verifiers.claim import OBJECT_MARK, SUBJECT_MARK, Claim


@lru_cache(maxsize=4096)
def phrasing(claim: Claim) -> Literal["stated", "reversed", "another"] | None:
    """Says whether the relation's patterns find the fact, its reverse, or one of its names paired with a third."""
    first, last = claim.sentences[0], claim.sentences[-1]
    earlier = ANY_MARK.findall(first)[0] if first != last else None
    pairs = _pairs(first, claim.relation, None) | (_pairs(last, claim.relation, earlier) if earlier else set())
    if claim.relation.symmetric:
        pairs |= {pair[::-1] for pair in pairs}
    if (SUBJECT_MARK, OBJECT_MARK) in pairs:
        return "stated"
    if (OBJECT_MARK, SUBJECT_MARK) in pairs:
        return "reversed"
    return "another" if any(subject == SUBJECT_MARK or object_ == OBJECT_MARK for subject, object_ in pairs) else None


def _pairs(sentence: str, relation: Relation, earlier: str | None) -> set[tuple[str | None, ...]]:
    """The subjects and objects that the patterns find, as marks or None. A pronoun stands for the mark `earlier`."""
    given = [Entity(*each.span(), GIVEN, 1, each[0]) for each in ANY_MARK.finditer(sentence)]
    given += [each._replace(type=GIVEN, name=earlier) for each in pronouns(sentence) if earlier]
    reading = Reading(sentence, without_overlap([*given, *complete(sentence)]), {})
    return {
        tuple(each.name if each.type == GIVEN else None for each in match[:2])
        for match in reading.matches(relation, _patterns(relation))
    }


@cache
def _patterns(relation: Relation) -> list[str]:
    """The relation's patterns, and its hypotheses as patterns. A relation outside the catalogue has only those."""
    literal = [
        re.sub(r"\\\{(subject|object)\\\}", r"{\1}", re.escape(text.rstrip(".").replace("’", "'")))
        for text in relation.hypotheses
        if text.count("{subject}") == text.count("{object}") == 1
    ]
    return [
        *relation.patterns,
        *relation.phrases,
        *(re.sub(r"\b(?:is|was)\b|^The\b", _either, text) for text in literal),
    ]


def _either(word: re.Match[str]) -> str:
    return "[Tt]he" if word[0] == "The" else "{be}"
