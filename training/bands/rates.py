"""Measures how the shipped verifier scores real, labelled passages that it was not trained on, in each band."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from exposure.arrays import Ints, Reals
from exposure.facts.catalogue import Catalogue
from exposure.language.packs import ENGLISH
from exposure.models.relation.query import Example, gap
from exposure.models.relation.runtime import RelationModel
from exposure.stages.count.ranking import BandRanker, Weights
from exposure.stages.verify.error_rates import Curve, ErrorRates, grades_of
from exposure.store.bands import BANDS
from training.bands.passages import as_batch
from training.sources import Pair, Sources
from training.verifier.labels import labelled

THRESHOLD = 0.5
# Names that lie further apart than this, in a passage that does not state their fact, are left out. The
# verifier rejects nearly all of those, and the few that it accepts would make its curve flat.
_FAR = 80
# The random passages alone hold too few wrong verdicts for a curve, and one wrong verdict in a crowd would then count
# as dozens of statements. For the same reason each curve starts from a few passages in every grade.
_TABLES, _FIRMNESS = ("english", "false_facts"), 8


class Scored(NamedTuple):
    bands: Ints
    scores: Reals


def scored_passages(sources: Sources, weights: Weights, model: RelationModel) -> dict[str, Scored]:
    """The passages of the `dev` subjects, by the name of their curve."""
    catalogue, rows = (
        Catalogue.load(language=ENGLISH),
        [row for table in _TABLES for row in labelled(sources, table, "dev")],
    )

    def scored(own: list[Example]) -> Scored:
        queries = [each.query for each in own]
        pairs = [Pair("", "", each.passage, each.subject, each.object, False) for each in queries]
        typed = [catalogue.describe(each.wordings[0].split(" | ")[1]) for each in queries]
        relations, batch, found = as_batch(pairs, typed)
        ranker = BandRanker(relations, weights, ENGLISH)
        return Scored(ranker.bands(ranker.scores(batch, found)), np.array(model.scores(queries))[:, 0])

    near = [each for each in rows if gap((each.query.subject, each.query.object)) <= _FAR]
    return {
        "statements": scored([each for each in rows if each.stated[0]]),
        "decoys": scored([each for each in near if not each.stated[0]]),
    }


def rates_of(passages: dict[str, Scored], statement_bands: Sequence[float] = ()) -> ErrorRates:
    """Without `statement_bands`, the share of statements in each band is measured too."""
    counts = np.bincount(passages["statements"].bands, minlength=BANDS) + 1
    start = ErrorRates.unmeasured(statement_bands or (counts / counts.sum()).round(4).tolist())

    def fitted(name: str) -> Curve:
        bands, scores = passages[name]
        curve: Curve = getattr(start, name)
        return curve.refitted(bands, grades_of(scores, THRESHOLD), np.ones(len(bands)), _FIRMNESS)

    curves = {name: fitted(name) for name in passages}
    # The labels do not tell denials and chance meetings from other decoys, so one curve serves all three.
    curves |= {"lookalikes": curves["decoys"].of_band(0), "strangers": curves["decoys"]}
    return start.model_copy(update={"source": "shipped"} | curves)
