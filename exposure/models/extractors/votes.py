"""Each extractor votes on candidates: a relation, and two entities of one sentence."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from exposure.facts.catalogue import Relation, fill
from exposure.facts.patterns import Reading
from exposure.facts.sentences import is_asserted
from exposure.facts.types import PARENT, UNKNOWN, Entity, accepted

# A list of n names has n² pairs for each relation. A model is asked only about the pairs that lie closest together.
_MOST_PAIRS = 32


class Candidate(NamedTuple):
    relation: str
    subject: Entity
    object: Entity


class Proposal(NamedTuple):
    """A candidate that is put to an extractor. The offsets of its entities are within `sentence`."""

    sentence: str
    candidate: Candidate
    relation: Relation


Judge = Callable[[Sequence[Proposal]], Sequence[float | None]]
"""Gives for each proposal the probability that its sentence states the fact, or None if it cannot say."""


def by_patterns(reading: Reading, relations: Sequence[Relation], tally: Counter[str]) -> list[Candidate]:
    found: dict[Candidate, bool] = {}
    for relation in relations:
        for subject, object_, asserted in reading.matches(relation):
            candidate = _candidate(relation, subject, object_)
            found[candidate] = found.get(candidate, True) and asserted
    if denied := len(found) - sum(found.values()):
        tally["dropped_not_asserted"] += denied
    return [candidate for candidate, asserted in found.items() if asserted]


def typed_pairs(reading: Reading, relations: Sequence[Relation], tally: Counter[str]) -> list[Candidate]:
    pairs = dict.fromkeys(pair for relation in relations for pair in _pairs(reading, relation))
    closest = sorted(pairs, key=lambda pair: abs(pair.subject.start - pair.object.start))
    if len(closest) > _MOST_PAIRS:
        tally["dropped_too_many_pairs"] += len(closest) - _MOST_PAIRS
    return closest[:_MOST_PAIRS]


def question(sentence: str, candidate: Candidate, relation: Relation) -> tuple[str, str]:
    """The sentence with the two names in place of any pronoun, and the fact as a statement."""
    names = {each: each.name or sentence[each.start : each.end] for each in (candidate.subject, candidate.object)}
    for entity in sorted(names, reverse=True):
        if entity.type in PARENT or entity.type == UNKNOWN:
            possessive = "'s" * (sentence[entity.start : entity.end].lower() in ("his", "her", "its"))
            sentence = sentence[: entity.start] + names[entity] + possessive + sentence[entity.end :]
    return sentence, fill(relation.hypotheses[0], names[candidate.subject], names[candidate.object])


def _pairs(reading: Reading, relation: Relation) -> Iterator[Candidate]:
    skeleton = reading.skeleton(relation)
    subjects, objects = (
        [(at, each) for at, each in skeleton.entity_at.items() if each.type in accepted(kinds)]
        for kinds in (relation.subject, relation.object)
    )
    for one, subject in subjects:
        for other, object_ in objects:
            if one != other and is_asserted(skeleton.text, min(one, other), max(one, other) + 1):
                yield _candidate(relation, subject, object_)


def _candidate(relation: Relation, subject: Entity, object_: Entity) -> Candidate:
    return Candidate(relation.name, *(sorted((subject, object_)) if relation.symmetric else (subject, object_)))
