"""Measures how the relation model scores held-out passages in each band of the ranker."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from exposure.analysis.error_rates import Curve, ErrorRates, grades_of
from exposure.analysis.support import Reals
from exposure.facts.catalogue import Catalogue
from exposure.matching.arrays import Ints
from exposure.matching.ranking import BANDS, Weights
from exposure.models.relation.runtime import RelationModel
from training.bands.passages import chance_pairs, pages_of, web_pairs
from training.bands.ranker import model_scores, ranker_scores
from training.sources import Pair, Sources

THRESHOLD = 0.5
_RELATIONS, _CHANCE_ROWS, _READ_IN_A_BAND = 20, 20_000, 10


class Scored(NamedTuple):
    pairs: list[Pair]
    bands: Ints
    scores: Reals


def scored_passages(sources: Sources, weights: Weights, model: RelationModel) -> dict[str, Scored]:
    """The `dev` subjects' statements and decoys, and chance co-mentions from every band, by their curve's name."""
    chance, catalogue = random.Random(0), Catalogue.load()

    def bands_of(pairs: Sequence[Pair]) -> Ints:
        return np.searchsorted(weights.edges, ranker_scores(pairs, catalogue, weights), side="right")

    def scored(pairs: list[Pair]) -> Scored:
        return Scored(pairs, bands_of(pairs), np.array(model_scores(pairs, catalogue, model)))

    web = web_pairs(sources, "dev")
    stated = [pair for pair in web if pair.stated]

    examples, strangers = {pair.relation: pair for pair in stated}, []
    excerpts = list(chance_pairs(pages_of(sources, "dev"), stated, _CHANCE_ROWS, chance))
    for relation, _ in Counter(pair.relation for pair in stated).most_common(_RELATIONS):
        pairs = [pair._replace(relation=relation, wording=examples[relation].wording) for pair in excerpts]
        chance.shuffle(pairs)
        bands = bands_of(pairs)
        strangers += [pairs[row] for band in range(BANDS) for row in np.flatnonzero(bands == band)[:_READ_IN_A_BAND]]
    decoys = [pair for pair in web if not pair.stated]
    return {"statements": scored(stated), "decoys": scored(decoys), "strangers": scored(strangers)}


def rates_of(passages: dict[str, Scored]) -> ErrorRates:
    counts = np.bincount(passages["statements"].bands, minlength=BANDS) + 1
    start = ErrorRates.unmeasured((counts / counts.sum()).round(4).tolist())

    def fitted(name: str) -> Curve:
        _, bands, scores = passages[name]
        curve: Curve = getattr(start, name)
        return curve.refitted(bands, grades_of(scores, THRESHOLD), np.ones(len(bands)), firmness=1)

    return start.model_copy(update={"source": "shipped"} | {name: fitted(name) for name in passages})
