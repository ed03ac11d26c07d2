"""Finds the documents that hold both names of an item, and in each the pair of occurrences that ranks highest."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exposure.facts.language import Language
from exposure.matching.arrays import Flags, Ints, expand, run_starts
from exposure.matching.folding import FoldedBatch
from exposure.matching.names import Hits
from exposure.matching.plan import Plan
from exposure.matching.ranking import CoMentions

CUE_MARGIN = 150
"""A cue counts for S-R-O if it starts between the names or within this many characters of them."""

# A page that repeats both names thousands of times must not cost far more, so only its closest pairs are scored.
_MOST_SCORED = 32


@dataclass(frozen=True)
class Pairs:
    """One row for each item and document in which both of the item's names occur."""

    item: Ints
    document: Ints
    has_cue: Flags
    subject_hit: Ints
    object_hit: Ints
    number: Ints
    """The place of each among the pairs of `Occurrences`."""
    band: Ints


class Reach(NamedTuple):
    """`count.window` and `CUE_MARGIN`, which count English characters, in the characters of a language."""

    window: int | None
    margin: int

    @classmethod
    def of(cls, window: int | None, language: Language) -> "Reach":
        return cls(window and language.scaled(window), language.scaled(CUE_MARGIN))


class Side(NamedTuple):
    """The occurrences of the subject, the object or the cues, for every pair of an item and a document.

    Each pair's positions are shifted into a range of their own, so that one sorted search serves all pairs.
    """

    pair: Ints
    hit: Ints
    start: Ints
    end: Ints

    def where(self, keep: Flags) -> "Side":
        return Side(*(column[keep] for column in self))


class Occurrences(NamedTuple):
    """The pairs of an item and a document that holds both of its entities, at any distance, and what occurs in each."""

    item: Ints
    document: Ints
    subjects: Side
    objects: Side
    cues: Side
    size: int
    """The length of the batch, which is also that of each pair's range of positions."""


class _Meetings(NamedTuple):
    """One row for each occurrence of a name that the pair's other name follows within the window."""

    pair: Ints
    left: Ints
    right: Ints
    is_subject_first: Flags
    has_cue: Flags


def find_occurrences(plan: Plan, hits: Hits, batch: FoldedBatch) -> Occurrences:
    size, documents = int(batch.edges[-1]), len(batch.edges)
    keys = hits.entity * documents + hits.document
    item, document = _in_one_document(plan, hits, keys, documents)

    def side(entities: Ints) -> Side:
        wanted = entities[item] * documents + document
        pair, hit = expand(np.searchsorted(keys, wanted), np.searchsorted(keys, wanted, side="right"))
        return Side(pair, hit, pair * size + hits.start[hit], pair * size + hits.end[hit])

    return Occurrences(item, document, side(plan.subject), side(plan.object), side(plan.cues), size)


def find_pairs(plan: Plan, found: Occurrences, hits: Hits, batch: FoldedBatch, window: int | None) -> Pairs:
    met = _meetings(found.subjects, found.objects, found.cues, hits, found.size, Reach.of(window, plan.language))
    closest = np.lexsort((hits.start[met.left], hits.start[met.right] - hits.end[met.left], met.pair))
    closest = closest[~_is_named_again(met, hits, batch, plan.language)[closest]]
    place = np.arange(len(closest)) - np.searchsorted(met.pair[closest], met.pair[closest])
    pair, left, right, is_subject_first, _ = (column[closest[place < _MOST_SCORED]] for column in met)
    spans = np.array([hits.start[left], hits.end[left], hits.start[right], hits.end[right]])
    scores = plan.ranker.scores(batch, CoMentions(spans, is_subject_first, plan.relation[found.item[pair]]))
    order = np.lexsort((-scores, pair))
    best = order[run_starts(pair[order])]
    return Pairs(
        found.item[pair[best]],
        found.document[pair[best]],
        np.isin(pair[best], met.pair[met.has_cue]),
        np.where(is_subject_first, left, right)[best],
        np.where(is_subject_first, right, left)[best],
        pair[best],
        plan.ranker.bands(scores[best]),
    )


def counted(subjects: Side, objects: Side, cues: Side, hits: Hits, size: int, reach: Reach, pairs: int) -> Flags:
    """Returns two rows, which tell for each pair whether it counts for S-O and for S-R-O."""
    met, flags = _meetings(subjects, objects, cues, hits, size, reach), np.zeros((2, pairs), bool)
    flags[0, met.pair] = flags[1, met.pair[met.has_cue]] = True
    return flags


def _meetings(subjects: Side, objects: Side, cues: Side, hits: Hits, size: int, reach: Reach) -> _Meetings:
    # A cue inside one of the names does not count, such as "City" in "Kansas City".
    cues = cues.where(np.maximum(_reach_of(subjects, cues.start), _reach_of(objects, cues.start)) < cues.end)
    subjects, objects = _outside(subjects, objects, hits), _outside(objects, subjects, hits)

    window, margin = (size, size) if reach.window is None else (min(reach.window, size), reach.margin)
    orders = _followed(subjects, objects, window, size), _followed(objects, subjects, window, size)
    pair, left, right, furthest_end = map(np.concatenate, zip(*orders, strict=True))
    low, high = (hits.start[left] - margin).clip(min=0), (furthest_end + margin).clip(max=size)
    has_cue = np.searchsorted(cues.start, pair * size + low) < np.searchsorted(cues.start, pair * size + high)
    return _Meetings(pair, left, right, np.arange(len(pair)) < len(orders[0][0]), has_cue)


def _is_named_again(met: _Meetings, hits: Hits, batch: FoldedBatch, language: Language) -> Flags:
    """Tells of each meeting whether its first name comes again before its second, in a later sentence.

    The later one is then the meeting to judge. The ranker reads the words of both, and cannot tell them apart.
    """
    rows = np.flatnonzero((met.pair[:-1] == met.pair[1:]) & (met.right[:-1] == met.right[1:]))
    starts = batch.byte_positions(hits.start[met.left[[rows, rows + 1]]])
    return np.isin(
        np.arange(len(met.pair)), rows[batch.sentence_breaks(starts[0], starts[1], not language.is_english) > 0]
    )


def _in_one_document(plan: Plan, hits: Hits, keys: Ints, documents: int) -> tuple[Ints, Ints]:
    """Returns each item and document in which both of the item's entities occur, at any distance."""
    first = run_starts(keys)
    present, entity, document = keys[first], hits.entity[first], hits.document[first]
    group, row = expand(plan.anchor_bounds[entity], plan.anchor_bounds[entity + 1])
    item = plan.items_by_anchor[row]
    partner = plan.subject[item] + plan.object[item] - entity[group]
    wanted = partner * documents + document[group]
    found = present.take(np.searchsorted(present, wanted), mode="clip") == wanted
    return item[found], document[group][found]


def _reach_of(side: Side, positions: Ints) -> Ints:
    """For each position, returns the furthest end of the occurrences that start at or before it."""
    ends = np.concatenate([[-1], np.maximum.accumulate(side.end)])
    return ends[np.searchsorted(side.start, positions, side="right")]


def _outside(side: Side, other: Side, hits: Hits) -> Side:
    """Drops occurrences that are only a part of the other name: "Kansas" in "Kansas City", or a shared surname."""
    reach = _reach_of(other, side.start)
    is_part = (_reach_of(other, side.start - 1) >= side.end) | (reach > side.end)
    return side.where(~is_part & (hits.in_full[side.hit] | (reach < side.end)))


def _followed(first: Side, second: Side, reach: int, size: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Finds each occurrence in `first` that one in `second` follows within `reach` characters.

    Returns its pair, its hit, the nearest hit that follows it, and the end of the furthest one in reach.
    """
    nearest = np.searchsorted(second.start, first.end)
    limit = np.minimum(first.end + reach, (first.pair + 1) * size - 1)
    furthest = np.searchsorted(second.start, limit, side="right") - 1
    found = nearest <= furthest
    pair = first.pair[found]
    furthest_end = np.maximum.accumulate(second.end)[furthest[found]] - pair * size
    return pair, first.hit[found], second.hit[nearest[found]], furthest_end
