"""A linear ranker that picks the few pairs of entities in a sentence that are worth the relation model's time.

Its features are the entities' types and the words around them, and never the names. `benchmarks/fit_ranker.py` fits its
weights, which are in the pack's `ranker.yaml`.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from exposure.facts.catalogue import Relation
from exposure.facts.types import PARENT, POSSESSIVES, UNKNOWN, Entity, accepted
from exposure.language.packs import ENGLISH
from exposure.stages.extract.patterns import Reading

LEAST_ODDS = -1.6
"""A pair with lower log-odds is not put to the model."""
CUED_ODDS = -0.4
"""The log-odds of a pair with a cue beside it, for a relation that has no weights, such as a user's own."""
_WITHOUT_A_CUE = -6.0
# DocRED labels a country or a region wherever the text implies one, so its odds are too high for what is stated.
_OFTEN_IMPLIED = {"P17": -2.6, "P131": -1.7, "P27": -1.7}
# What stands before and after the date of a birth or a death where no word says which it is.
_LIFE_DATES = {
    "P569": re.compile(r"\b[Bb]\. ?DATE|DATE[^()–—-]{0,50}[–—-]"),
    "P570": re.compile(r"(?:\b[Dd]\.|[–—-]) ?(?:c\. ?)?DATE"),
}

_TOKEN = re.compile(r"\w+|[^\w\s]")
_MOST_ENTITIES, _MOST_WORDS_BETWEEN, _CUE_REACH = 24, 40, 3
_REACH_WITHOUT_A_CUE, _REACH_OF_AN_UNTYPED_NAME = 11, 4


class Ranked(NamedTuple):
    relation: Relation
    subject: Entity
    object: Entity
    odds: float
    """The log-odds that the relation holds."""


class Ranker:
    def __init__(self, relations: Sequence[Relation]) -> None:
        fitted: dict[Any, dict[str, float]] = ENGLISH.pack("ranker")
        self._of_names = Pairing([each for each in relations if not needs_terms(each)], is_sparing=True)
        self._of_terms = [(each, Pairing([each])) for each in relations if needs_terms(each)]
        self.weighted = [each for each in relations if each.property in fitted and not needs_terms(each)]
        self._weights = {each.name: (column, fitted[each.property]) for column, each in enumerate(self.weighted)}
        # One row of this table has a feature's weight for every relation, so a pair is scored for all of them at once.
        features = dict.fromkeys(feature for weights in fitted.values() for feature in weights)
        self._rows = {feature: row for row, feature in enumerate(features)}
        self._table = np.zeros((len(features), len(self.weighted)))
        for each in self.weighted:
            column, weights = self._weights[each.name]
            self._table[[self._rows[feature] for feature in weights], column] = list(weights.values())
            self._table[self._rows["always"], column] += _OFTEN_IMPLIED.get(str(each.property), 0)

    def ranked(self, reading: Reading, names: Collection[str], least: float) -> Iterator[Ranked]:
        """Yields each pair that has log-odds of at least `least` for one of the relations in `names`."""
        pairs = list(self._of_names.pairs(reading.sentence, reading.entities)) if len(reading.entities) > 1 else []
        for relation, pairing in self._of_terms:
            if relation.name in names:
                pairs += pairing.pairs(reading.sentence, list(reading.skeleton(relation).entity_at.values()))
        for subject, object_, features, relations in pairs:
            shared = self._table[[self._rows[each] for each in features if each in self._rows]].sum(0).tolist()
            for relation, cues in relations:
                if fitted := self._weights.get(relation.name):
                    odds = shared[fitted[0]] + (sum(fitted[1].get(each, 0) for each in cues) if cues else 0)
                else:
                    odds = CUED_ODDS if "cue beside" in cues and "entities between: 0" in features else _WITHOUT_A_CUE
                if (
                    odds >= least
                    and relation.name in names
                    and (cues or _may_do_without_a_cue(relation, reading, object_))
                ):
                    yield Ranked(relation, subject, object_, odds)


def _may_do_without_a_cue(relation: Relation, reading: Reading, object_: Entity) -> bool:
    """In DocRED's biographies a year after a name is a birth. On the web, "Ada Quill (2011)" is a citation."""
    expected = _LIFE_DATES.get(str(relation.property))
    return not expected or bool(
        expected.search(f"{reading.sentence[: object_.start]}DATE{reading.sentence[object_.end :]}")
    )


class Pair(NamedTuple):
    subject: Entity
    object: Entity
    features: list[str]
    relations: list[tuple[Relation, list[str]]]
    """Each relation that fits, with the features that say where its cues are."""


class Pairing:
    """With `is_sparing`, a distant pair needs a cue in its sentence. The others are seldom stated, and costly."""

    def __init__(self, relations: Sequence[Relation], is_sparing: bool = False) -> None:
        self._relations, self._is_sparing = relations, is_sparing
        self._cues = {
            each.name: frozenset(max(cue.lower().split() or [""], key=len) for cue in each.cues) for each in relations
        }
        self._fitting = cache(self._relations_that_fit)

    def pairs(self, sentence: str, entities: Sequence[Entity]) -> Iterator[Pair]:
        entities = entities[:_MOST_ENTITIES]
        tokens, places = _tokens(sentence, entities)
        present = frozenset(tokens)
        cued = {name for name, cues in self._cues.items() if not cues.isdisjoint(present)}
        for first, second in combinations(range(len(entities)), 2):
            left, right = places[first], places[second]
            if right - left > _MOST_WORDS_BETWEEN:
                continue
            for order, one, other in ((">", first, second), ("<", second, first)):
                subject, object_ = entities[one], entities[other]
                fitting = self._fitting(subject.type, object_.type)
                reach = _REACH_OF_AN_UNTYPED_NAME if UNKNOWN in (subject.type, object_.type) else _REACH_WITHOUT_A_CUE
                if self._is_sparing and right - left > reach:
                    fitting = [each for each in fitting if each.name in cued]
                if not fitting:
                    continue
                features = _context(tokens, left, right, order) + _of_entities(sentence, entities, one, other)
                relations = [
                    (each, _of_cues(self._cues[each.name], tokens, left, right, order) if each.name in cued else [])
                    for each in fitting
                ]
                yield Pair(subject, object_, features, relations)

    def _relations_that_fit(self, subject: str, object_: str) -> list[Relation]:
        return [
            each for each in self._relations if subject in _accepted(each.subject) and object_ in _accepted(each.object)
        ]


def needs_terms(relation: Relation) -> bool:
    """Whether the subject or the object comes from a term list, as an occupation does."""
    return any(kind in relation.term_types for kind in (*relation.subject, *relation.object))


def _accepted(kinds: tuple[str, ...]) -> frozenset[str]:
    """Wider than for patterns: a tagger seldom knows that an organisation is a party, or that a work is a song."""
    wider = {PARENT[kind] for kind in kinds if PARENT.get(kind) in ("ORGANISATION", "WORK")}
    wider |= {UNKNOWN} if wider else set()
    # In "French painter" the adjective stands for the country. It is never the subject of a fact about France.
    return accepted(kinds) | wider | ({"NATIONALITY"} if kinds == ("COUNTRY",) else set())


def _tokens(sentence: str, entities: Sequence[Entity]) -> tuple[list[str], list[int]]:
    """The sentence's words in lower case with each entity as its type, and the place of each entity among them."""
    tokens, places, position = ["^", "^"], [], 0
    for entity in entities:
        tokens += _TOKEN.findall(sentence[position : entity.start].lower().replace("’", "'"))
        places.append(len(tokens))
        tokens.append(PARENT.get(entity.type, entity.type))
        tokens += ["'", "s"] * (sentence[entity.start : entity.end].lower() in POSSESSIVES)
        position = entity.end
    return [*tokens, *_TOKEN.findall(sentence[position:].lower().replace("’", "'")), "$", "$"], places


def _context(tokens: list[str], left: int, right: int, order: str) -> list[str]:
    between = tokens[left + 1 : right]
    long_words = [each for each in between if len(each) > 3 and each.islower()] or [""]
    return [
        "always",
        order,
        f"{order} distance: {len(between).bit_length()}",
        f"{order} open brackets: {between.count('(') - between.count(')')}",
        f"{order} before the first: {tokens[left - 1]}",
        f"{order} two before the first: {tokens[left - 2]}",
        f"{order} after the first: {tokens[left + 1]}",
        f"{order} before the second: {tokens[right - 1]}",
        f"{order} before the second: {tokens[right - 2]} {tokens[right - 1]}",
        f"{order} after the second: {tokens[right + 1]}",
        f"{order} first word: {long_words[0]}",
        f"{order} last word: {long_words[-1]}",
        f"{order} only: {' '.join(between) if len(between) <= 3 else '...'}",
        *dict.fromkeys(between),
    ]


def _of_entities(sentence: str, entities: Sequence[Entity], one: int, other: int) -> list[str]:
    subject, object_, order = entities[one], entities[other], ">" if one < other else "<"
    between = [PARENT.get(each.type, each.type) for each in entities[min(one, other) + 1 : max(one, other)]]
    features = [f"entities between: {min(len(between), 4)}", f"{order} entities before: {min(one, other, 2)}"]
    for role, entity in (("subject", subject), ("object", object_)):
        shape = "reference" if entity.name is not None else " " in sentence[entity.start : entity.end]
        features += [f"{role}: {entity.type}", f"{role}: {entity.type}, {shape}"]
        features += [f"{order} another {role} between"] * (PARENT.get(entity.type, entity.type) in between)
    return [*features, f"types: {subject.type} {object_.type}"]


def _of_cues(cues: frozenset[str], tokens: list[str], left: int, right: int, order: str) -> list[str]:
    reaches = {
        "cue beside": tokens[max(left, right - 2 * _CUE_REACH) : right + 2] + tokens[left - 2 : left + _CUE_REACH],
        f"{order} cue just before the second": tokens[max(left, right - _CUE_REACH) : right],
        "cue between": tokens[left:right],
    }
    return ["cue anywhere", *(name for name, words in reaches.items() if not cues.isdisjoint(words))]
