"""Each extractor votes on candidates: a relation, and two entities of one sentence."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple, TypeVar

from exposure.facts.catalogue import Relation, fill
from exposure.facts.types import PARENT, POSSESSIVES, UNKNOWN, Entity, accepted
from exposure.stages.extract.patterns import Reading
from exposure.stages.extract.ranker import Ranker
from exposure.stages.extract.sentences import is_asserted

# A list of n names has n² pairs for each relation. A model is asked only about the closest or likeliest.
_MOST_PAIRS = 32
_Pair = TypeVar("_Pair")


class Candidate(NamedTuple):
    relation: str
    subject: Entity
    object: Entity


class Proposal(NamedTuple):
    """A candidate that is put to an extractor. The offsets of its entities are within `sentence`."""

    sentence: str
    candidate: Candidate
    relation: Relation
    odds: float = 0.0
    """The ranker's log-odds that the relation holds."""
    is_matched: bool = False
    """Whether a pattern of the relation matches."""
    number: int = 0
    """The place of its sentence in the batch. One text can be there twice, with other names for its pronouns."""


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
    return at_most(sorted(pairs, key=lambda pair: abs(pair.subject.start - pair.object.start)), tally)


def by_ranker(ranker: Ranker, reading: Reading, names: Sequence[str]) -> dict[Candidate, float]:
    """The log-odds of each pair whose types fit one of these relations, with the likeliest first."""
    found: dict[Candidate, float] = {}
    for relation, subject, object_, odds in sorted(ranker.ranked(reading, names, -inf), key=lambda each: -each.odds):
        found.setdefault(_candidate(relation, subject, object_), odds)
    return found


def likely_pairs(
    reading: Reading, odds: Mapping[Candidate, float], least: float, tally: Counter[str]
) -> list[Candidate]:
    likely = [
        each
        for each, value in odds.items()
        if value >= least
        and is_asserted(reading.sentence, min(each.subject, each.object).start, max(each.subject, each.object).end)
    ]
    return at_most(likely, tally)


def at_most(pairs: list[_Pair], tally: Counter[str]) -> list[_Pair]:
    if len(pairs) > _MOST_PAIRS:
        tally["dropped_too_many_pairs"] += len(pairs) - _MOST_PAIRS
    return pairs[:_MOST_PAIRS]


def question(proposal: Proposal) -> tuple[str, str]:
    """The sentence with the two names in place of any pronoun, and the fact as a statement."""
    sentence, candidate, relation = proposal[:3]
    names = {each: each.name or sentence[each.start : each.end] for each in (candidate.subject, candidate.object)}
    for entity in sorted(names, reverse=True):
        if entity.type in PARENT or entity.type == UNKNOWN:
            possessive = "'s" * (sentence[entity.start : entity.end].lower() in POSSESSIVES)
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
