"""Exact counts and a uniform sample of passages, over the documents of one task."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa

from exposure.identity import key
from exposure.matching.arrays import Ints, bounds, run_starts
from exposure.matching.folding import FoldedBatch
from exposure.matching.names import Hits
from exposure.matching.pairs import Pairs, find_pairs
from exposure.matching.passages import Passage, cut_passage
from exposure.matching.plan import Plan


class Batch(Protocol):
    @property
    def texts(self) -> pa.Array: ...
    @property
    def first_row(self) -> int: ...
    def doc_ids(self) -> list[str]: ...
    def hashes(self) -> list[int]: ...
    def sites(self) -> pa.Array: ...


class CoOccurrences:
    def __init__(self, plan: Plan, window: int | None, sample_size: int, seed: int) -> None:
        self._plan, self._window, self._sample_size, self._seed = plan, window, sample_size, seed
        self._so, self._sro = np.zeros((2, len(plan.item_keys)), np.int64)
        self._draw_to_beat = np.ones(len(plan.item_keys))
        self._kept_items, self._kept_draws = np.zeros(0, np.int64), np.zeros(0)
        self._passages: list[pa.Table] = []

    def add(self, documents: Batch) -> pa.Table:
        """Counts a batch, and returns what each of its documents holds: rows for the `hits` table."""
        batch = FoldedBatch(documents.texts)
        hits = self._plan.index.find(batch)
        pairs = find_pairs(self._plan, hits, batch, self._window)
        np.add.at(self._so, pairs.item, 1)
        np.add.at(self._sro, pairs.item[pairs.has_cue], 1)
        hashes = np.array(documents.hashes(), np.int64)
        self._sample(documents, hashes, batch.edges, hits, pairs)
        return self._by_document(documents, hashes, hits, pairs)

    def counts(self) -> pa.Table:
        found = np.flatnonzero(self._so)
        item_ids = self._plan.item_ids.take(found)
        return pa.table({"item_id": item_ids, "lexical_so": self._so[found], "lexical_sro": self._sro[found]})

    def passages(self) -> list[pa.Table]:
        """For each item, the passages of the documents with the smallest draws."""
        return [
            table.filter(table["draw"].to_numpy() <= self._draw_to_beat[table["item"].to_numpy()])
            for table in self._passages
        ]

    def _sample(self, documents: Batch, hashes: Ints, edges: Ints, hits: Hits, pairs: Pairs) -> None:
        doc_ids = documents.doc_ids()
        document_keys = np.array([key(f"{self._seed} {doc_id}") for doc_id in doc_ids], np.int64) ^ hashes
        draws = _draws(self._plan.item_keys[pairs.item], document_keys[pairs.document])
        rows = np.flatnonzero(draws < self._draw_to_beat[pairs.item])
        self._admit(pairs.item[rows], draws[rows])
        rows = rows[draws[rows] <= self._draw_to_beat[pairs.item[rows]]]
        if not len(rows):
            return
        item, document = pairs.item[rows], pairs.document[rows]
        subject, object_ = pairs.subject_hit[rows], pairs.object_hit[rows]
        spans = np.array([hits.start[subject], hits.end[subject], hits.start[object_], hits.end[object_]])
        texts = {number: documents.texts[number].as_py() for number in np.unique(document).tolist()}
        passages = [
            cut_passage(texts[number], (a, b), (c, d))
            for number, (a, b, c, d) in zip(document.tolist(), (spans - edges[document] - 1).T.tolist(), strict=True)
        ]
        columns = dict(zip(Passage._fields, map(list, zip(*passages, strict=True)), strict=True))
        self._passages.append(
            pa.table(
                columns
                | {
                    "item": item,
                    "item_id": self._plan.item_ids.take(item),
                    "doc_id": pa.array(doc_ids).take(document),
                    "row": documents.first_row + document,
                    "doc_hash": hashes[document],
                    "subject_in_full": hits.in_full[subject],
                    "object_in_full": hits.in_full[object_],
                    "draw": draws[rows],
                }
            )
        )

    def _admit(self, items: Ints, draws: np.ndarray) -> None:
        """Merges new draws into the smallest so far, and lowers the bar of each item whose sample is full."""
        touched = np.isin(self._kept_items, items)
        items = np.concatenate([self._kept_items[touched], items])
        draws = np.concatenate([self._kept_draws[touched], draws])
        order = np.lexsort((draws, items))
        items, draws = items[order], draws[order]
        rank = np.arange(len(items)) - np.searchsorted(items, items) + 1
        self._draw_to_beat[items[rank == self._sample_size]] = draws[rank == self._sample_size]
        kept = rank <= self._sample_size
        self._kept_items = np.concatenate([self._kept_items[~touched], items[kept]])
        self._kept_draws = np.concatenate([self._kept_draws[~touched], draws[kept]])

    def _by_document(self, documents: Batch, hashes: Ints, hits: Hits, pairs: Pairs) -> pa.Table:
        first = run_starts(hits.entity * len(hashes) + hits.document)
        first = first[self._plan.key_of_entity[hits.entity[first]] >= 0]
        item_keys = self._plan.item_keys[pairs.item]
        table = pa.table(
            {
                "site": documents.sites(),
                "doc_hash": hashes,
                "entities": _lists(hits.document[first], self._plan.key_of_entity[hits.entity[first]], hashes),
                "so": _lists(pairs.document, item_keys, hashes),
                "sro": _lists(pairs.document[pairs.has_cue], item_keys[pairs.has_cue], hashes),
            }
        )
        return table.take(np.unique(hits.document[first]))


def _lists(owners: Ints, values: Ints, rows: Sequence[int] | Ints) -> pa.Array:
    order = np.argsort(owners, kind="stable")
    return pa.ListArray.from_arrays(bounds(owners[order], len(rows)).astype(np.int32), values[order])


def _draws(item_keys: Ints, document_keys: Ints) -> np.ndarray:
    """A number in [0, 1) that depends on the item and the document alone (SplitMix64's finaliser)."""
    mixed = item_keys.astype(np.uint64) + document_keys.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return ((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) / 2.0**53
