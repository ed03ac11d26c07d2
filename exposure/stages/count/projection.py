"""Counts the documents that may answer each question, and keeps the best passages and a sample of each band."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from exposure.arrays import Ints, lists_by_owner
from exposure.stages.count.counter import Batch
from exposure.stages.count.folding import FoldedBatch
from exposure.stages.count.queries import Queries
from exposure.stages.count.relevance import Relevant, find_relevant
from exposure.stages.count.sampling import BandedSample, Smallest, document_keys, draws
from exposure.stages.count.splitting import Words
from exposure.stages.count.windows import windows
from exposure.store.bands import RELEVANCE_EDGES

# Relevance has six decimals, so a draw this small breaks only its ties.
_TIE_BREAK = 1e-7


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

    def add(self, documents: Batch) -> pa.Table:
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
        self, documents: Batch, hashes: Ints, found: Relevant, band: Ints, batch: FoldedBatch, words: Words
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
