"""Finds the derived forms of all entities' names, and joins them to the occurrences of the names themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from exposure.arrays import Flags
from exposure.language.packs import Language
from exposure.language.passages import LINE_BREAK_IN_A_WORD
from exposure.models.verifiers.claim import Looseness
from exposure.stages.count.folding import FoldedBatch
from exposure.stages.count.forms import Capitals, forms_of
from exposure.stages.count.names import Hits, Named
from exposure.stages.count.words import Phrases, words_of_texts


class LooseForms:
    """It holds only arrays, which are cheap to send to the workers."""

    def __init__(self, entities: Sequence[Named], language: Language) -> None:
        texts, traits = [], []
        for number, entity in enumerate(entities):
            for form in forms_of(entity.names, entity.is_person, language):
                texts.append(form.text)
                traits.append((number, form.looseness, form.capitals))
        self.texts = pa.array(texts, pa.large_string())
        self._entity, self._looseness, self._capitals = np.array(traits, np.int64).reshape(-1, 3).T
        self._phrases = Phrases(words_of_texts(texts), needs_a_capital=self._capitals > Capitals.ANY)

    def added_to(self, exact: Hits, batch: FoldedBatch) -> Hits:
        """Keeps every exact hit, and adds each form that is not within one, or within a longer form of its entity."""
        found = exact, self._found_in(batch), *self._with_words_mended(batch)
        both = Hits(*map(np.concatenate, zip(*(vars(each).values() for each in found), strict=True)))
        shift = both.entity * int(batch.edges[-1])
        start, end = both.start + shift, both.end + shift
        order = np.lexsort((both.looseness, -end, start))
        is_inside = end[order] <= np.maximum.accumulate(np.append(0, end[order]))[:-1]
        kept = order[~is_inside | (both.looseness[order] == Looseness.EXACT)]
        kept = kept[np.lexsort((end[kept], start[kept]))]
        return Hits(*(column[kept] for column in vars(both).values()))

    def _found_in(self, batch: FoldedBatch) -> Hits:
        form, first, after, *_ = self._phrases.find(batch.words)
        start, end = batch.words.start[first].astype(np.int64), batch.words.end[after - 1].astype(np.int64)
        following = batch.bytes.take(end + 1, mode="clip")
        goes_on = (batch.bytes[end] == ord(" ")) & (following >= ord("A")) & (following <= ord("Z"))
        is_real = ~np.where(
            self._capitals[form] == Capitals.ALL,
            _is_lower_case(batch.bytes[start + 1]),
            (self._capitals[form] == Capitals.ALONE) & goes_on,
        )
        form, start, end = form[is_real], start[is_real], end[is_real]
        document = np.searchsorted(batch.raw_edges, start, side="right") - 1
        spans = batch.code_points(start), batch.code_points(end)
        return Hits(self._entity[form], document, *spans, np.zeros(len(form), bool), form, self._looseness[form])

    def _with_words_mended(self, batch: FoldedBatch) -> Iterator[Hits]:
        """Searches again in the few documents in which a hyphen at the end of a line cuts a word in two."""
        hyphens = np.flatnonzero(batch.bytes == ord("-"))
        hyphens = hyphens[np.isin(batch.bytes[hyphens + 1], list(b"\r\n")) & (batch.bytes[hyphens - 1] >= ord("A"))]
        if len(documents := np.unique(np.searchsorted(batch.raw_edges, hyphens, side="right") - 1)):
            texts = (
                batch.raw[batch.raw_edges[each] + 1 : batch.raw_edges[each + 1] - 1].decode() for each in documents
            )
            # Folding drops soft hyphens, and as many of them leave every position as it was.
            mended = FoldedBatch(
                pa.array(LINE_BREAK_IN_A_WORD.sub(lambda cut: "\xad" * len(cut[0]), each) for each in texts)
            )
            found = self._found_in(mended)
            shift = batch.edges[documents[found.document]] - mended.edges[found.document]
            yield replace(found, document=documents[found.document], start=found.start + shift, end=found.end + shift)


def _is_lower_case(text: np.ndarray) -> Flags:
    return (text >= ord("a")) & (text <= ord("z"))
