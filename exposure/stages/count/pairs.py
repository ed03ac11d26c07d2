"""Finds the documents in which the two things of an item meet, and in each the meetings that rank highest."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exposure.arrays import Flags, Ints, expand, run_starts
from exposure.language.packs import Language
from exposure.models.verifiers.claim import Looseness
from exposure.stages.count.folding import FoldedBatch
from exposure.stages.count.names import Hits
from exposure.stages.count.plan import Plan
from exposure.stages.count.ranking import CoMentions

CUE_MARGIN = 150
"""A cue counts for S-R-O if it starts between the names or within this many characters of them."""

MOST_PASSAGES = 3
"""So many meetings of a document are kept. A later one is verified only if the earlier ones were rejected."""

# A page that repeats both names thousands of times must not cost far more, so only its closest meetings are scored,
# and its first few.
_CLOSEST_SCORED, _FIRST_SCORED = 32, 8
# A shortened form says little by itself, so it must stand nearer to the other name. The keys are how many of the two
# names are shortened.
_REACH_OF_SHORTENED = {1: 300, 2: 150}
# A name that starts within so many characters of a page's start is its topic, and meets the other name at any distance.
_TITLE = 12
# A user who sets a window below this wants the names near each other, so topics then play no part.
_LEAST_WINDOW_FOR_TOPICS = 1000
# Meetings that lie this close are read in one passage.
_SAME_PASSAGE = 40


@dataclass(frozen=True)
class Pairs:
    """One row for each item and document in which the item's two things meet, by any form of their names."""

    item: Ints
    document: Ints
    is_exact: Flags
    """Whether the names themselves meet, so that the document counts for `lexical_so`."""
    has_cue: Flags
    subject_hits: Ints
    object_hits: Ints
    """The hits of the best meetings, in `MOST_PASSAGES` columns. Where there are fewer, the rest is -1."""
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

    def exact(self, hits: Hits) -> "Occurrences":
        """Leaves out the derived forms."""
        subjects, objects = (each.where(hits.looseness[each.hit] == 0) for each in (self.subjects, self.objects))
        return self._replace(subjects=subjects, objects=objects)


class _Meetings(NamedTuple):
    """One row for each occurrence of a name that the pair's other name follows within the window."""

    pair: Ints
    left: Ints
    right: Ints
    is_subject_first: Flags
    has_cue: Flags

    def where(self, keep: Flags | Ints) -> "_Meetings":
        pair, left, right, is_subject_first, has_cue = self
        return _Meetings(pair[keep], left[keep], right[keep], is_subject_first[keep], has_cue[keep])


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
    reach, exact = Reach.of(window, plan.language), found.exact(hits)
    of_names = _meetings(exact.subjects, exact.objects, exact.cues, hits, found.size, reach)
    met = _worth_scoring(_with_loose_meetings(of_names, found, hits, batch, reach, plan.language), hits, batch, plan)
    spans = np.array([hits.start[met.left], hits.end[met.left], hits.start[met.right], hits.end[met.right]])
    relation = plan.relation[found.item[met.pair]]
    scores = plan.ranker.scores(batch, CoMentions(spans, met.is_subject_first, relation, _shortened(met, hits)))
    best = _best_meetings(met.pair, spans, scores, plan.language.scaled(_SAME_PASSAGE))
    pair = met.pair[best[:, 0]]
    subjects, objects = (
        np.where(best < 0, -1, np.where(met.is_subject_first, *ends)[best])
        for ends in ((met.left, met.right), (met.right, met.left))
    )
    flags = np.isin(pair, of_names.pair), np.isin(pair, of_names.pair[of_names.has_cue])
    bands = plan.ranker.bands(scores[best[:, 0]])
    return Pairs(found.item[pair], found.document[pair], *flags, subjects, objects, pair, bands)


def _with_loose_meetings(
    of_names: _Meetings, found: Occurrences, hits: Hits, batch: FoldedBatch, reach: Reach, language: Language
) -> _Meetings:
    """Adds the meetings of derived forms, and those with a page's topic. Each meeting comes once, in text order."""
    met = _meetings(found.subjects, found.objects, found.cues, hits, found.size, reach)
    gap = hits.start[met.right] - hits.end[met.left]
    window = found.size if reach.window is None else reach.window
    limits = np.minimum([window, *map(language.scaled, _REACH_OF_SHORTENED.values())], window)
    parts = [of_names, met.where(gap <= limits[_shortened(met, hits)])]
    roles = (found.subjects, found.objects, True), (found.objects, found.subjects, False)
    for topic, other, is_subject in roles if window >= language.scaled(_LEAST_WINDOW_FOR_TOPICS) else ():
        opens = hits.start[topic.hit] - batch.edges[hits.document[topic.hit]] <= _TITLE
        topic = topic.where(opens & (hits.looseness[topic.hit] < Looseness.SHORTENED))
        other = other.where(np.isin(other.pair, topic.pair) & (hits.looseness[other.hit] < Looseness.SHORTENED))
        own = np.searchsorted(topic.pair, other.pair)
        is_subject_first, has_cue = np.full(len(own), is_subject), np.zeros(len(own), bool)
        of_topic = _Meetings(other.pair, topic.hit[own], other.hit, is_subject_first, has_cue)
        parts.append(of_topic.where(topic.end[own] <= other.start))
    met = _Meetings(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.lexsort((met.left, met.right, met.pair))
    return met.where(order[np.diff(np.array(met[:3])[:, order], prepend=-1).any(axis=0)])


def _shortened(met: _Meetings, hits: Hits) -> Ints:
    return (hits.looseness[np.array([met.left, met.right])] == Looseness.SHORTENED).sum(axis=0)


def _worth_scoring(met: _Meetings, hits: Hits, batch: FoldedBatch, plan: Plan) -> _Meetings:
    met = met.where(~_is_named_again(met, hits, batch, plan.language))
    gap, is_chosen = hits.start[met.right] - hits.end[met.left], np.zeros(len(met.pair), bool)
    for key, most in ((gap, _CLOSEST_SCORED), (hits.start[met.right], _FIRST_SCORED)):
        order = np.lexsort((hits.start[met.left], key, met.pair))
        is_chosen[order[np.arange(len(order)) - np.searchsorted(met.pair, met.pair) < most]] = True
    return met.where(is_chosen)


def _best_meetings(pair: Ints, spans: Ints, scores: Ints, near: int) -> Ints:
    """For each pair, the rows of its best meetings, or -1. None of them repeats the place or the look of a better one.

    Meetings with the same score and distance are taken to be the same words again, as in the captions of a gallery.
    """
    left = np.lexsort((spans[0], spans[2] - spans[1], -scores, pair))
    pairs = pair[left[run_starts(pair[left])]]
    best, gap = np.full((len(pairs), MOST_PASSAGES), -1), spans[2] - spans[1]
    for column in best.T:
        first = left[run_starts(pair[left])]
        column[np.searchsorted(pairs, pair[first])] = first
        taken = column[np.searchsorted(pairs, pair[left])]
        is_covered = (spans[0, left] >= spans[0, taken] - near) & (spans[3, left] <= spans[3, taken] + near)
        left = left[~is_covered & ((scores[left] != scores[taken]) | (gap[left] != gap[taken]))]
    return best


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

    The later one is then the meeting to judge. The ranker reads the words of both, and cannot tell them apart. A later
    shortened form does not count, since it may mean something else.
    """
    is_named = hits.looseness[met.left[1:]] <= np.maximum(hits.looseness[met.left[:-1]], Looseness.RESPELLED)
    rows = np.flatnonzero((met.pair[:-1] == met.pair[1:]) & (met.right[:-1] == met.right[1:]) & is_named)
    starts = batch.byte_positions(hits.start[met.left[[rows, rows + 1]]])
    return np.isin(np.arange(len(met.pair)), rows[batch.sentence_breaks(starts[0], starts[1], language) > 0])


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
