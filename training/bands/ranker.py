"""Fits the band ranker on the relation model's training rows, and on its scores for hard chance co-mentions."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from exposure.arrays import Ints
from exposure.facts.catalogue import Catalogue, Relation, fill
from exposure.language.packs import ENGLISH
from exposure.models.relation.query import Query
from exposure.models.relation.runtime import RelationModel
from exposure.models.verifiers.relation import wording_of
from exposure.stages.count.ranking import BandRanker, Weights, is_general
from training.bands.passages import as_batch, by_chance, chance_pairs, pages_of, relation_of, web_pairs
from training.passages import written_pairs
from training.relations import HELD_OUT, RELATIONS, with_slots
from training.sources import Pair, Sources, split_of

_CHANCE_ROWS, _ROWS_FOR_THE_MODEL, _MOST_OF_A_RELATION = 240_000, 1000, 500
_WEIGHT_OF_THE_WEB, _LEAST_ROWS, _LEAST_WEIGHT = 8, 6, 0.06
_WEIGHT_OF_A_STATEMENT, _SHARE_AS_A_USERS_OWN = 0.3, 0.25
_CHANCE_ABOVE_EACH_EDGE = (0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003)
_UNFITTED = Weights(np.zeros(0, np.uint64), np.zeros(0, np.int64), np.zeros(0, np.int64))


def fit_ranker(sources: Sources, model: RelationModel) -> Weights:
    chance, catalogue = random.Random(0), Catalogue.load(language=ENGLISH)
    pages, dev_pages = pages_of(sources, "train"), pages_of(sources, "dev")
    pairs, weights = _labelled(sources, pages, catalogue, chance)
    # Each relation gets chance co-mentions in proportion to the weight of its statements.
    stated = chance.choices(pairs, (weights * [pair.stated for pair in pairs]).tolist(), k=_CHANCE_ROWS)
    first_by_chance = len(pairs)
    pairs += chance_pairs(pages, stated, _CHANCE_ROWS, chance)
    weights = np.append(weights, np.ones(_CHANCE_ROWS))
    features, table = _table(pairs, catalogue, chance)
    targets = np.array([pair.stated for pair in pairs], float)

    # Names that are dropped into a page sometimes do make a statement. The relation model says which.
    hardest = first_by_chance + np.argsort(-(table[first_by_chance:] @ _fit(table, targets, weights)))
    hardest = hardest[:_ROWS_FOR_THE_MODEL]
    targets[hardest] = model_scores([pairs[row] for row in hardest], catalogue, model)
    found = _fit(table, targets, weights)

    kept = np.abs(found) >= _LEAST_WEIGHT
    fitted = Weights(features[kept], np.round(1000 * found[kept]).astype(np.int64), _UNFITTED.edges)
    scores = ranker_scores(list(chance_pairs(dev_pages, stated, _CHANCE_ROWS // 3, chance)), catalogue, fitted)
    return fitted._replace(edges=np.quantile(scores, 1 - np.array(_CHANCE_ABOVE_EACH_EDGE)).astype(np.int64))


def ranker_scores(pairs: Sequence[Pair], catalogue: Catalogue, weights: Weights) -> Ints:
    relations, batch, found = as_batch(pairs, [relation_of(pair, catalogue) for pair in pairs])
    return BandRanker(relations, weights, ENGLISH).scores(batch, found)


def model_scores(pairs: Sequence[Pair], catalogue: Catalogue, model: RelationModel) -> list[float]:
    wordings = (wording_of(relation_of(pair, catalogue)) for pair in pairs)
    queries = [
        Query(pair.text, pair.subject_span, pair.object_span, (wording,))
        for pair, wording in zip(pairs, wordings, strict=True)
    ]
    return [each[0] for each in model.scores(queries)]


def _labelled(
    sources: Sources, pages: Sequence[str], catalogue: Catalogue, chance: random.Random
) -> tuple[list[Pair], np.ndarray]:
    """The labelled rows and their weights. Web passages are few, so each counts several times."""

    def trainable(pairs: Sequence[Pair]) -> list[Pair]:
        return [pair for pair in pairs if split_of(pair.subject) == "train" and pair.relation not in HELD_OUT]

    web = trainable(web_pairs(sources, "train"))
    others: list[Pair] = []
    for source in (sources.sentences("fewrel"), sources.sentences("knowledgenet"), sources.docred(chance)):
        alike = defaultdict(list)
        for pair in trainable(list(source)):
            alike[pair.relation, pair.stated].append(pair)
        others += [pair for each in alike.values() for pair in chance.sample(each, min(len(each), _MOST_OF_A_RELATION))]
    others += _plain_statements(pages, catalogue, chance)
    neighbours = [pair.text for pair in others if pair.text.endswith(".") and not re.search(r"\b[XY]\b", pair.text)]
    others += [pair for pair in written_pairs(neighbours, chance) if pair.relation not in HELD_OUT]
    weights = [_WEIGHT_OF_THE_WEB] * len(web) + [1] * len(others)
    pairs = web + others
    # Two related names that do not state this fact cost one verdict, whereas a statement in a low band is missed.
    return pairs, np.array(
        [weight if pair.stated else weight / 10 for pair, weight in zip(pairs, weights, strict=True)]
    )


def _plain_statements(pages: Sequence[str], catalogue: Catalogue, chance: random.Random) -> list[Pair]:
    """Each relation's own wordings, since the labelled rows lack many relations."""
    wordings = [(each.id, with_slots(text)) for each in RELATIONS.values() for text in each.wordings]
    wordings += [
        (each.property or name, text) for name, each in catalogue.relations.items() for text in each.hypotheses
    ]
    pairs = []
    for relation, wording in wordings * 8:
        before = by_chance(pages, "words", "it", "this", chance)[0].rpartition(". ")[0] + ". "
        text = before[-80:] * chance.randint(0, 1) + fill(wording.rstrip("."), "Xenna", "Yorvil") + "."
        spans = [(text.rindex(name), text.rindex(name) + len(name)) for name in ("Xenna", "Yorvil")]
        if relation not in HELD_OUT:
            pairs.append(Pair("Xenna", relation, text, spans[0], spans[1], True, wording))
    return pairs


def _table(pairs: Sequence[Pair], catalogue: Catalogue, chance: random.Random) -> tuple[np.ndarray, sparse.csr_array]:
    """The features that enough rows have, and each row's count of them.

    Some rows are read as if their relation were a user's own, so that the general weights can stand alone.
    """
    is_own = np.array([chance.random() < _SHARE_AS_A_USERS_OWN for _ in pairs])
    known: list[Relation] = [
        relation_of(
            pair._replace(relation="P0", wording=pair.wording or RELATIONS[pair.relation].wordings[0]), catalogue
        )
        if own
        else relation_of(pair, catalogue)
        for pair, own in zip(pairs, is_own, strict=True)
    ]
    relations, batch, found = as_batch(pairs, known)
    rows, features = BandRanker(relations, _UNFITTED, ENGLISH).features(batch, found)
    kept = is_general(features) | ~is_own[rows]
    distinct, columns = np.unique(features[kept], return_inverse=True)
    places = rows[kept].astype(np.int32), columns.astype(np.int32)
    table = sparse.csr_array((np.ones(len(columns)), places), (len(pairs), len(distinct)))
    is_frequent = np.bincount(columns) >= _LEAST_ROWS
    return distinct[is_frequent], table[:, is_frequent]


def _fit(table: sparse.csr_array, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A row whose target lies between 0 and 1 counts in part as each."""
    yes, no = np.flatnonzero(targets > 0), np.flatnonzero(targets < 1)
    labels = np.arange(len(yes) + len(no)) < len(yes)
    shares = np.concatenate([(_WEIGHT_OF_A_STATEMENT * weights * targets)[yes], (weights * (1 - targets))[no]])
    return (
        LogisticRegression(C=0.12, max_iter=300, tol=1e-4)
        .fit(table[np.concatenate([yes, no])], labels, shares)
        .coef_[0]
    )
