"""Finds the documents that hold an answer in a passage relevant to its question. docs/method.md has the formula."""

from typing import NamedTuple

import numpy as np

from exposure.arrays import Ints, run_starts
from exposure.language.passages import PASSAGE_WORDS
from exposure.stages.count.queries import Queries
from exposure.stages.count.splitting import Words, compiled

REACH = PASSAGE_WORDS // 2
_HALF_WEIGHT_AT = 30


class Relevant(NamedTuple):
    """One row for each question and document, with the most relevant occurrence of an answer. Spans count words."""

    item: Ints
    document: Ints
    start: Ints
    end: Ints
    relevance: np.ndarray


def find_relevant(queries: Queries, words: Words) -> Relevant:
    form, position, _ = queries.forms.find(words)
    answer, start, end = queries.answers.find(words)
    document = np.searchsorted(words.edges, start, side="right") - 1
    # A script without spaces has several pieces where English has one word.
    pieces = queries.language.traits.pieces
    reach, total = round(REACH * pieces), queries.weights.sum(axis=1)
    low, high = np.maximum(start - reach, words.edges[document]), np.minimum(end + reach, words.edges[document + 1])
    places = np.array([answer, start, end, position.searchsorted(low), position.searchsorted(high)])
    asked = queries.answer_bounds, queries.questions_by_answer, queries.answer_weights, queries.terms, queries.weights
    limits = *map(np.float32, queries.least), _HALF_WEIGHT_AT * pieces
    terms, count, room = queries.term_of_form[form], 1, 0
    while count > room:
        room = max(count, len(answer))
        found, close = np.empty((2, room), np.int64), np.empty(room)
        nearby, distances = np.zeros((2, queries.term_count + 1), np.int32)
        count = _weigh(places, terms, position.copy(), *asked, total, *limits, nearby, distances, found, close)
    place, item = found[:, :count]
    document, start, end = document[place], start[place], end[place]
    relevance = np.round(close[:count] / total[item], 6)
    order = np.lexsort((-end, start, -relevance, document, item))
    best = order[run_starts((item * len(words.edges) + document)[order])]
    return Relevant(item[best], document[best], start[best], end[best], relevance[best])


@compiled
def _weigh(
    places: np.ndarray,
    terms: Ints,
    positions: Ints,
    answer_bounds: Ints,
    questions: Ints,
    answer_weights: np.ndarray,
    terms_of: np.ndarray,
    weights_of: np.ndarray,
    totals: np.ndarray,
    least_share: np.float32,
    least_weight: np.float32,
    half_weight_at: float,
    nearby: np.ndarray,
    distances: np.ndarray,
    found: np.ndarray,
    close: np.ndarray,
) -> int:
    """Notes each place of an answer and each of its questions that has enough weight there, and counts them.

    `places` has the answer, its span of words, and the span of the `terms` within its reach.
    """
    count = left = right = 0
    for place in range(places.shape[1]):
        answer, start, end = places[0, place], places[1, place], places[2, place]
        # `nearby` counts each term in a window that slides along the text. Most questions fail on that alone.
        while right < places[4, place]:
            nearby[terms[right]] += 1
            right += 1
        while left < places[3, place]:
            nearby[terms[left]] -= 1
            left += 1
        is_measured = False
        for row in range(answer_bounds[answer], answer_bounds[answer + 1]):
            item = questions[row]
            needed = max(least_share * totals[item], least_weight - answer_weights[answer])
            needed = min(needed, totals[item] - np.float32(1e-3))
            spare, column = totals[item] - needed + 1e-2, 0
            while spare >= 0 and column < terms_of.shape[1] and weights_of[item, column] > 0:
                spare -= weights_of[item, column] * (nearby[terms_of[item, column]] == 0)
                column += 1
            if spare < 0:
                continue
            # A term inside the answer itself does not count. The distance 0 stands for a term that is not there.
            for near in range(places[3, place], places[3, place] if is_measured else places[4, place]):
                distance = max(start - positions[near], positions[near] - end + 1)
                if distance > 0 and (not distances[terms[near]] or distance < distances[terms[near]]):
                    distances[terms[near]] = distance
            is_measured = True
            present = weighted = 0.0
            for column in range(terms_of.shape[1]):
                weight, distance = np.float64(weights_of[item, column]), distances[terms_of[item, column]]
                if weight == 0:
                    break
                if distance:
                    present += weight
                    weighted += weight * (1 + half_weight_at / (half_weight_at + distance)) / 2
            if present >= needed:
                if count < len(close):
                    found[0, count], found[1, count], close[count] = place, item, weighted
                count += 1
        for near in range(places[3, place], places[4, place] if is_measured else places[3, place]):
            distances[terms[near]] = 0
    return count
