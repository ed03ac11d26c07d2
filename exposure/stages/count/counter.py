"""Counts the documents in which a fact's two things meet, and keeps a sample of each band's passages, for one task."""

import json
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from exposure.arrays import Ints, lists_by_owner, run_starts
from exposure.corpus.shards import Documents
from exposure.language.passages import cut_passage
from exposure.models.verifiers.claim import Looseness
from exposure.stages.count.alias_counts import AliasCounts
from exposure.stages.count.names import Hits
from exposure.stages.count.pairs import Pairs, find_occurrences, find_pairs
from exposure.stages.count.plan import Plan
from exposure.stages.count.sampling import SampleOfPassages, document_keys, draws


class CoOccurrences:
    """`add` takes each batch of a task. The other methods then give the rows of its tables."""

    def __init__(self, plan: Plan, window: int | None, sample_size: int, seed: int) -> None:
        self._plan, self._window, self._seed = plan, window, seed
        self._met, self._so, self._sro = np.zeros((3, len(plan.item_keys)), np.int64)
        self.sample = SampleOfPassages(plan.item_ids, sample_size)
        self._passages: list[pa.Table] = []
        self.aliases = AliasCounts(plan, window)

    def add(self, documents: Documents) -> pa.Table:
        """Counts a batch of documents, and returns its rows for the `hits` table."""
        batch = self._plan.index.fold(documents.texts)
        hits = self._plan.forms.added_to(self._plan.index.find(batch), batch)
        found = find_occurrences(self._plan, hits, batch)
        pairs = find_pairs(self._plan, found, hits, batch, self._window)
        self.aliases.add(hits, found.exact(hits), pairs)
        np.add.at(self._met, pairs.item, 1)
        np.add.at(self._so, pairs.item[pairs.is_exact], 1)
        np.add.at(self._sro, pairs.item[pairs.has_cue], 1)
        hashes = np.array(documents.hashes(), np.int64)
        self._sample(documents, hashes, batch.edges, hits, pairs)
        return self._by_document(documents, hashes, hits, pairs)

    def counts(self) -> pa.Table:
        found = np.flatnonzero(self._met)
        item_ids = self._plan.item_ids.take(found)
        sro = pa.array(self._sro[found], mask=self._plan.lacks_cues[found])
        counts = {"lexical_so": self._so[found], "lexical_sro": sro, "co_mentions": self._met[found]}
        return pa.table({"item_id": item_ids} | counts)

    def passages(self) -> list[pa.Table]:
        """Returns the sample: for each item and band, the passages of the documents with the smallest draws."""
        return [table.filter(self.sample.holds(table)) for table in self._passages]

    def _sample(self, documents: Documents, hashes: Ints, edges: Ints, hits: Hits, pairs: Pairs) -> None:
        doc_ids = documents.doc_ids()
        drawn = draws(self._plan.item_keys[pairs.item], document_keys(self._seed, doc_ids, hashes)[pairs.document])
        admitted = np.flatnonzero(self.sample.add(pairs.item, pairs.band, drawn))
        text_of = cache(lambda number: documents.texts[number].as_py())
        rows, best, others = [], [], []
        # The smallest draws come first, since they may leave no room for the others.
        for row in admitted[np.argsort(drawn[admitted], kind="stable")].tolist():
            if not self.sample.has_room(*(place := (int(pairs.item[row]), int(pairs.band[row]), float(drawn[row])))):
                continue
            number = int(pairs.document[row])
            first, *rest = (
                self._cut(text_of(number), int(edges[number]) + 1, hits, *each)
                for each in zip(pairs.subject_hits[row], pairs.object_hits[row], strict=True)
                if each[0] >= 0
            )
            rows.append(row)
            best.append(first)
            others.append(json.dumps(rest, ensure_ascii=False) if rest else None)
            self.sample.note(*place, hash((first["passage"], others[-1])))
        if not rows:
            return
        item, document = pairs.item[rows], pairs.document[rows]
        columns = {name: [each[name] for each in best] for name in best[0]}
        columns |= {
            "looseness": pa.array(columns["looseness"], pa.int64()),
            "other_passages": pa.array(others, pa.string()),
        }
        self._passages.append(
            pa.table(
                columns
                | {
                    "item": item,
                    "item_id": self._plan.item_ids.take(item),
                    "doc_id": pa.array(doc_ids).take(document),
                    "row": documents.first_row + document,
                    "doc_hash": hashes[document],
                    "has_cue": pairs.has_cue[rows],
                    "draw": drawn[rows],
                    "band": pairs.band[rows],
                }
            )
        )

    def _cut(self, text: str, offset: int, hits: Hits, subject: int, object_: int) -> dict[str, Any]:
        """One meeting's passage, as columns of `candidates`."""
        spans = [(int(hits.start[each]) - offset, int(hits.end[each]) - offset) for each in (subject, object_)]
        return cut_passage(text, spans[0], spans[1], self._plan.language)._asdict() | {
            "subject_in_full": bool(hits.in_full[subject]),
            "object_in_full": bool(hits.in_full[object_]),
            "looseness": int(max(hits.looseness[subject], hits.looseness[object_])) or None,
        }

    def _by_document(self, documents: Documents, hashes: Ints, hits: Hits, pairs: Pairs) -> pa.Table:
        exact = np.flatnonzero(hits.looseness == Looseness.EXACT)
        first = exact[run_starts((hits.entity * len(hashes) + hits.document)[exact])]
        first = first[self._plan.key_of_entity[hits.entity[first]] >= 0]
        item_keys = self._plan.item_keys[pairs.item]
        table = pa.table(
            {
                "site": documents.sites(),
                "row": documents.first_row + np.arange(len(hashes)),
                "doc_hash": hashes,
                "entities": lists_by_owner(
                    hits.document[first], self._plan.key_of_entity[hits.entity[first]], len(hashes)
                ),
                "so": lists_by_owner(pairs.document, item_keys, len(hashes)),
                "loose": lists_by_owner(pairs.document[~pairs.is_exact], item_keys[~pairs.is_exact], len(hashes)),
                "bands": lists_by_owner(pairs.document, pairs.band, len(hashes)),
                "sro": lists_by_owner(pairs.document[pairs.has_cue], item_keys[pairs.has_cue], len(hashes)),
            }
        )
        return table.take(np.union1d(hits.document[first], pairs.document))
