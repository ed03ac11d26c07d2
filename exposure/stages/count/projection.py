"""Counts the documents that may answer each question, and keeps the best passages and a sample of each band.

Such a document holds an answer in a passage that is relevant to the question. docs/method.md has the formula.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from exposure.arrays import Flags, Ints, lists_by_owner, run_starts
from exposure.corpus.shards import Documents
from exposure.language.passages import LONGEST_MEAN_WORD, PASSAGE_WORDS, window
from exposure.stages.count.folding import FoldedBatch, Words, compiled
from exposure.stages.count.queries import Queries
from exposure.stages.count.sampling import BandedSample, Smallest, document_keys, draws
from exposure.store.bands import RELEVANCE_EDGES

# Relevance has six decimals, so a draw this small breaks only its ties.
_TIE_BREAK = 1e-7

REACH = PASSAGE_WORDS // 2
_HALF_WEIGHT_AT = 30

_IS_SPACE = np.array([chr(byte).isspace() and byte < 0x80 for byte in range(256)])
# With fewer words around the answer, the text that shows a script without spaces might not be read.
_FEWEST_SPARE = 150


class Relevant(NamedTuple):
    """One row for each question and document, with the most relevant occurrence of an answer. Spans count words."""

    item: Ints
    document: Ints
    start: Ints
    end: Ints
    relevance: np.ndarray


class Bars(NamedTuple):
    """For each question, the limits that earlier shards have set.

    A passage is not kept for the sample if its draw reaches `draw`, nor among the best if its precedence reaches
    `precedence`, because earlier shards already hold enough passages with smaller values.
    """

    draw: np.ndarray
    """It has a column for each band."""
    precedence: np.ndarray


class Projection:
    def __init__(self, queries: Queries, best: int, sample_size: int, seed: int, bars: Bars | None = None) -> None:
        self._queries, self._seed = queries, seed
        self.sample = BandedSample(queries.item_ids, sample_size, bars.draw if bars else 1.0)
        self._best = Smallest(best, bars.precedence if bars else np.ones(len(queries.item_keys)))
        self._documents = np.zeros(len(queries.item_keys), np.int64)
        self._passages: list[pa.Table] = []

    def add(self, documents: Documents) -> pa.Table:
        """Counts a batch, and returns its rows for the `hits` table."""
        batch, words = self._queries.fold(documents.texts)
        found = find_relevant(self._queries, words)
        np.add.at(self._documents, found.item, 1)
        hashes = np.array(documents.hashes(), np.int64)
        band = np.searchsorted(RELEVANCE_EDGES, found.relevance, side="right")
        self._keep(documents, hashes, found, band, batch, words)
        nothing = lists_by_owner(found.item[:0], found.item[:0], len(hashes))
        items = lists_by_owner(found.document, self._queries.item_keys[found.item], len(hashes))
        columns = {"site": documents.sites(), "doc_hash": hashes, "entities": nothing, "so": items, "sro": nothing}
        columns["bands"] = lists_by_owner(found.document, band, len(hashes))
        columns["row"] = documents.first_row + np.arange(len(hashes))
        return pa.table(columns).take(np.unique(found.document))

    def counts(self) -> pa.Table:
        found = np.flatnonzero(self._documents)
        documents = self._documents[found]
        return pa.table(
            {"item_id": self._queries.item_ids.take(found), "lexical_so": documents, "co_mentions": documents}
        )

    def passages(self) -> list[pa.Table]:
        tables = []
        for table in self._passages:
            is_best = self._best.holds(table["item"].to_numpy(), table["precedence"].to_numpy())
            tables.append(table.filter(is_best | self.sample.holds(table)))
        return tables

    def _keep(
        self, documents: Documents, hashes: Ints, found: Relevant, band: Ints, batch: FoldedBatch, words: Words
    ) -> None:
        doc_ids = documents.doc_ids()
        item_keys, keys = (
            self._queries.item_keys[found.item],
            document_keys(self._seed, doc_ids, hashes)[found.document],
        )
        draw = draws(item_keys, keys)
        # Ties are broken by a second draw, so that being among the best is independent of being in the sample.
        precedence = 1 - found.relevance + _TIE_BREAK * draws(~item_keys, keys)
        rows = np.flatnonzero(self.sample.add(found.item, band, draw) | self._best.admit(found.item, precedence))
        if not len(rows):
            return
        document = found.document[rows]
        answers = words.start[found.start[rows]].astype(np.int64), words.end[found.end[rows] - 1].astype(np.int64)
        cuts = windows(batch, document, *answers)
        start, end, first, last = batch.code_points(np.array([*answers, *cuts])) - batch.edges[document] - 1
        passages = [batch.raw[a:b] for a, b in zip(*(each.tolist() for each in cuts), strict=True)]
        columns = {
            "item": found.item[rows],
            "item_id": self._queries.item_ids.take(found.item[rows]),
            "doc_id": pa.array(doc_ids).take(document),
            "row": documents.first_row + document,
            "doc_hash": hashes[document],
            "passage": pa.array(passages, pa.string()),
            "start": first,
            "end": last,
            "object_start": start - first,
            "object_end": end - first,
            "draw": draw[rows],
            "band": band[rows],
            "relevance": found.relevance[rows],
            "precedence": precedence[rows],
        }
        self._passages.append(pa.table(columns))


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


def windows(batch: FoldedBatch, document: Ints, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Cuts the passages around many answers at once. It takes and returns positions in the bytes of the batch.

    `passages.window` is the definition, and takes the unusual cases.
    """
    low, high = batch.raw_edges[document] + 1, batch.raw_edges[document + 1] - 1
    first, last, is_plain = start.copy(), end.copy(), np.ones(len(start), bool)
    _widen(batch.bytes, _IS_SPACE, low, high, first, last, is_plain)
    others = np.flatnonzero(~is_plain)
    texts = {a: batch.raw[a:b].decode() for a, b in set(zip(low[others].tolist(), high[others].tolist(), strict=True))}
    offsets = batch.code_points(low[others])
    spans = (batch.code_points(each[others]) - offsets for each in (start, end))
    found = list(map(window, map(texts.__getitem__, low[others].tolist()), *(each.tolist() for each in spans)))
    first[others], last[others] = batch.byte_positions(np.array(found, np.int64).reshape(-1, 2).T + offsets)
    return first, last


@compiled
def _widen(text: np.ndarray, is_space: Flags, low: Ints, high: Ints, first: Ints, last: Ints, is_plain: Flags) -> None:
    def walk(position: int, limit: int, step: int, wanted: int, reach: int) -> tuple[int, int]:
        """Returns how many words lie from `position` on, at most `wanted`, and where the last one ends.

        The number is -1 if the text is not plain: it has a wide space or another script, or its words are too long.
        """
        words, origin, edge, in_a_word = 0, position, position, False
        while position != limit:
            place = position if step > 0 else position - 1
            byte = text[place]
            if byte >= 0xC2:
                is_dash_or_quote = byte == 0xE2 and text[place + 1] == 0x80 and 0x90 <= text[place + 2] <= 0xA7
                if (byte >= 0xE0 and not is_dash_or_quote) or (byte == 0xC2 and text[place + 1] <= 0xA0):
                    return -1, origin
            if abs(position - origin) >= reach:
                return -1, origin
            position += step
            if is_space[byte]:
                if in_a_word and words == wanted:
                    break
                in_a_word = False
            else:
                words, in_a_word, edge = words + (not in_a_word), True, position
        return words, edge

    for row in range(len(first)):
        inside, _ = walk(first[row], last[row], 1, PASSAGE_WORDS, len(text))
        spare = PASSAGE_WORDS - inside
        reach = spare * LONGEST_MEAN_WORD
        if inside < 0 or spare < _FEWEST_SPARE:
            is_plain[row] = False
            continue
        after, end = walk(last[row], high[row], 1, spare - spare // 2, reach)
        before, start = walk(first[row], low[row], -1, spare - after, reach)
        if after >= 0 and 0 <= before < spare - after:
            after, end = walk(last[row], high[row], 1, spare - before, reach)
        is_plain[row] = after >= 0 and before >= 0
        first[row], last[row] = start, end
