"""Which items have both their names in which documents, and the place that best shows it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exposure.matching.arrays import Flags, Ints, expand, run_starts
from exposure.matching.names import Hits
from exposure.matching.plan import Plan

CUE_MARGIN = 150
"""A cue counts for S-R-O if it starts between the names or within this many characters of them."""

# In choosing a document's passage, a cue close by is worth this many characters of distance.
_CLOSE_CUE_MARGIN, _CLOSE_CUE_WORTH = 40, 150


@dataclass(frozen=True)
class Pairs:
    """One row per item and document."""

    item: Ints
    document: Ints
    has_cue: Flags
    subject_hit: Ints
    object_hit: Ints


class _Side(NamedTuple):
    """The occurrences of one role. Each pair has its own stretch of positions, so one search serves all."""

    pair: Ints
    hit: Ints
    start: Ints
    end: Ints

    def where(self, keep: Flags) -> "_Side":
        return _Side(*(column[keep] for column in self))


def find_pairs(plan: Plan, hits: Hits, edges: Ints, window: int | None) -> Pairs:
    size = int(edges[-1])
    item, document, subject_rows, object_rows = _in_one_document(plan, hits, len(edges))

    def side(rows: tuple[Ints, Ints]) -> _Side:
        pair, hit = expand(*rows)
        return _Side(pair, hit, pair * size + hits.start[hit], pair * size + hits.end[hit])

    subjects, objects = side(subject_rows), side(object_rows)
    subjects, objects = _outside(subjects, objects, hits), _outside(objects, subjects, hits)

    reach = size if window is None else min(window, size)
    subject_first, object_first = (
        _followed(subjects, objects, reach, size),
        _followed(objects, subjects, reach, size),
    )
    pair, left, right, furthest_end = map(np.concatenate, zip(subject_first, object_first, strict=True))
    is_subject_first = np.arange(len(pair)) < len(subject_first[0])

    hit_keys = hits.entity * size + hits.start

    def has_cue(start: Ints, end: Ints, margin: int) -> Flags:
        base = plan.cues[item[pair]] * size
        low = np.maximum(start - margin, edges[document[pair]])
        high = np.minimum(end + margin, edges[document[pair] + 1])
        return np.searchsorted(hit_keys, base + low) < np.searchsorted(hit_keys, base + high)

    cued = has_cue(hits.start[left], furthest_end, size if window is None else CUE_MARGIN)
    closely_cued = has_cue(hits.start[left], hits.end[right], _CLOSE_CUE_MARGIN)
    cost = hits.start[right] - hits.end[left] - _CLOSE_CUE_WORTH * closely_cued
    order = np.lexsort((hits.start[left], cost, pair))
    best = order[run_starts(pair[order])]
    return Pairs(
        item[pair[best]],
        document[pair[best]],
        np.isin(pair[best], pair[cued]),
        np.where(is_subject_first, left, right)[best],
        np.where(is_subject_first, right, left)[best],
    )


def _in_one_document(
    plan: Plan, hits: Hits, documents: int
) -> tuple[Ints, Ints, tuple[Ints, Ints], tuple[Ints, Ints]]:
    """Item, document, and the ranges of hits for the subject and for the object."""
    keys = hits.entity * documents + hits.document
    first = run_starts(keys)
    group_keys, group_bounds = keys[first], np.append(first, len(keys))
    group, row = expand(plan.anchor_bounds[hits.entity[first]], plan.anchor_bounds[hits.entity[first] + 1])
    item, anchor, document = plan.items_by_anchor[row], hits.entity[first][group], hits.document[first][group]
    anchor_is_subject = plan.subject[item] == anchor
    wanted = np.where(anchor_is_subject, plan.object[item], plan.subject[item]) * documents + document
    partner = np.searchsorted(group_keys, wanted).clip(max=len(first) - 1)
    found = group_keys[partner] == wanted
    subject, object_ = np.where(anchor_is_subject, [group, partner], [partner, group])[:, found]
    return (
        item[found],
        document[found],
        (group_bounds[subject], group_bounds[subject + 1]),
        (group_bounds[object_], group_bounds[object_ + 1]),
    )


def _outside(side: _Side, other: _Side, hits: Hits) -> _Side:
    """Drops a mere part of the other name: "Kansas" in "Kansas City", or a surname that both share."""
    ends = np.concatenate([[-1], np.maximum.accumulate(other.end)])
    end_of_earlier = ends[np.searchsorted(other.start, side.start, side="left")]
    end_of_any = ends[np.searchsorted(other.start, side.start, side="right")]
    is_part = (end_of_earlier >= side.end) | (end_of_any > side.end)
    return side.where(~is_part & (hits.in_full[side.hit] | (end_of_any < side.end)))


def _followed(first: _Side, second: _Side, reach: int, size: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Each `first` with a `second` in reach after it: pair, hit, nearest hit, and end of the furthest."""
    nearest = np.searchsorted(second.start, first.end)
    limit = np.minimum(first.end + reach, (first.pair + 1) * size - 1)
    furthest = np.searchsorted(second.start, limit, side="right") - 1
    found = nearest <= furthest
    pair = first.pair[found]
    furthest_end = np.maximum.accumulate(second.end)[furthest[found]] - pair * size
    return pair, first.hit[found], second.hit[nearest[found]], furthest_end
