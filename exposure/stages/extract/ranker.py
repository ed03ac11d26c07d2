"""A linear ranker that picks the few pairs of entities in a sentence that are worth the relation model's time.

`benchmarks/fit_ranker.py` fits its weights, which are in conf/ranker.yaml.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from exposure.facts.catalogue import Relation
from exposure.facts.types import Entity
from exposure.resources import load
from exposure.stages.extract.pairs import Pairing, needs_terms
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


class Ranked(NamedTuple):
    relation: Relation
    subject: Entity
    object: Entity
    odds: float
    """The log-odds that the relation holds."""


class Ranker:
    def __init__(self, relations: Sequence[Relation]) -> None:
        fitted: dict[str | None, dict[str, float]] = load("ranker.yaml")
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
