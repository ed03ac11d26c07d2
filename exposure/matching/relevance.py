"""Finds the documents that hold an answer in a passage relevant to its question. docs/method.md has the formula."""

from typing import NamedTuple

import numpy as np

from exposure.matching.arrays import Ints, expand, run_starts
from exposure.matching.passages import PASSAGE_WORDS
from exposure.matching.queries import Queries
from exposure.matching.words import Words, index_in

REACH = PASSAGE_WORDS // 2
# The terms near an answer must have this share of the question's weight. Together with the answer they must also
# reach this weight, unless every term of the question is there.
LEAST_SHARE, LEAST_WEIGHT = 0.2, 12.0
_HALF_WEIGHT_AT = 30
_BLOCK_BITS = 6
_BLOCKS_IN_REACH = -(-REACH >> _BLOCK_BITS)


class Relevant(NamedTuple):
    """One row for each question and document, with the most relevant occurrence of an answer. Spans count words."""

    item: Ints
    document: Ints
    start: Ints
    end: Ints
    relevance: np.ndarray


def find_relevant(queries: Queries, words: Words) -> Relevant:
    form = index_in(words.hash, queries.forms)
    position = np.flatnonzero(form >= 0)
    term = queries.term_of_form[form[position]]
    answer, start, end = queries.answers.find(words)
    place, row = expand(queries.answer_bounds[answer], queries.answer_bounds[answer + 1])
    item = queries.questions_by_answer[row]
    total = queries.weights.sum(axis=1)
    needed = np.maximum(LEAST_SHARE * total[item], LEAST_WEIGHT - queries.answer_weights[answer[place]])
    needed = np.minimum(needed, total[item] - 1e-3)
    near = _Nearby(queries, term, position, len(words.hash))
    kept = near.may_reach(item, start[place], needed)
    item, needed, start, end = item[kept], needed[kept], start[place[kept]], end[place[kept]]

    document = np.searchsorted(words.edges, start, side="right") - 1
    owner, column = np.nonzero(near.holds(queries.terms[item], start[:, None]))
    distance = _distances(
        term, position, words, queries.terms[item[owner], column], *(each[owner] for each in (start, end, document))
    )
    weight = queries.weights[item[owner], column] * (distance <= REACH)
    found = np.bincount(owner, weight, len(item))
    close = np.bincount(owner, weight * (1 + _HALF_WEIGHT_AT / (_HALF_WEIGHT_AT + distance)) / 2, len(item))
    rows = np.flatnonzero(found >= needed)
    relevance = np.round(close[rows] / total[item[rows]], 6)
    order = np.lexsort((-end[rows], start[rows], -relevance, document[rows], item[rows]))
    best = order[run_starts((item[rows] * len(words.edges) + document[rows])[order])]
    rows = rows[best]
    return Relevant(item[rows], document[rows], start[rows], end[rows], relevance[best])


class _Nearby:
    """A quick filter that rules out most occurrences of answers before exact distances are computed.

    It has one bit for each term and block of words, which is set if the term may be within reach of that block.
    """

    def __init__(self, queries: Queries, term: Ints, position: Ints, words: int) -> None:
        self._queries = queries
        self._width = (words >> _BLOCK_BITS + 6) + 2
        bits = np.zeros((queries.term_count + 1) * self._width, np.uint64)
        block = position >> _BLOCK_BITS
        np.bitwise_or.at(bits, term * self._width + (block >> 6), np.uint64(1) << (block & 63).astype(np.uint64))
        for _ in range(_BLOCKS_IN_REACH + 1):
            spread = bits | bits << np.uint64(1) | bits >> np.uint64(1)
            spread[1:] |= bits[:-1] >> np.uint64(63)
            spread[:-1] |= bits[1:] << np.uint64(63)
            bits = spread
        self._bytes = bits.view(np.uint8)

    def holds(self, term: Ints, position: Ints) -> np.ndarray:
        block = position >> _BLOCK_BITS
        return self._bytes[term * (8 * self._width) + (block >> 3)] >> (block & 7).astype(np.uint8) & 1

    def may_reach(self, item: Ints, position: Ints, needed: np.ndarray) -> Ints:
        """Returns the rows whose nearby terms may add up to the weight that is needed.

        Terms are tried rarest first, because most rows then fail on the first two.
        """
        terms, weights = self._queries.terms.T.copy(), self._queries.weights.T.copy()
        spare = self._queries.weights.sum(axis=1)[item] - needed + 1e-3
        rows = np.arange(len(item))
        for column in range(len(terms)):
            spare -= weights[column][item] * (1 - self.holds(terms[column][item], position))
            alive = np.flatnonzero(spare >= 0)
            rows, item, position, spare = rows[alive], item[alive], position[alive], spare[alive]
        return rows


def _distances(term: Ints, position: Ints, words: Words, wanted: Ints, start: Ints, end: Ints, document: Ints) -> Ints:
    """Returns the distance in words from each answer to the nearest occurrence of a term in the same document.

    An occurrence inside the answer itself does not count.
    """
    size = len(words.hash) + 1
    keys = np.concatenate([[-size], np.sort(term * size + position), [np.iinfo(np.int64).max // 2]])
    base = wanted * size
    before = keys[np.searchsorted(keys, base + start) - 1] - base
    after = keys[np.searchsorted(keys, base + end)] - base
    far = REACH + 1
    return np.minimum(
        np.where(before >= words.edges[document], start - before, far),
        np.where(after < words.edges[document + 1], after - end + 1, far),
    )
