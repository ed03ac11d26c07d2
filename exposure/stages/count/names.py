"""Finds the names of all entities in one search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from exposure.arrays import Flags, Ints, expand, run_starts
from exposure.language.packs import Language
from exposure.language.scripts import has_letters, unescaped
from exposure.stages.count import spelling
from exposure.stages.count.folding import FoldedBatch, compiled
from exposure.stages.count.phrases import Phrases, longest_of, words_of_texts

_CONTEXT_BYTES = 40
# Hits that start at one place are sorted by their lengths, up to this many bytes.
_LONGEST = 1024


class Named(NamedTuple):
    """The names of one entity. For a person, the surname is taken from the first name in the list."""

    names: tuple[str, ...]
    is_person: bool = False


@dataclass(frozen=True)
class Hits:
    """The occurrences of names, sorted by entity and then by start. Positions are code points of the batch."""

    entity: Ints
    document: Ints
    start: Ints
    end: Ints
    in_full: Flags
    name: Ints
    """The place of the name that was found among its entity's `names`. It means nothing for a bare surname.

    For a loose form, it is the form's place in `LooseForms.texts`.
    """
    looseness: Ints


class _Form(NamedTuple):
    """One text that is searched for on account of a name."""

    text: str
    entity: int
    place: int
    takes_an_ending: bool = False
    is_whole: bool = True
    """False if its last letters were cut off, so that the ending takes their place and is a part of the name."""


class NameIndex:
    """The names to search for. It holds only arrays, which are cheap to send to the workers."""

    def __init__(self, entities: Sequence[Named], language: Language) -> None:
        self.entity_count, self.language = len(entities), language
        # A surname is found as an entity of its own, numbered after the real ones.
        surnames: dict[str, int] = {}
        self._surname_of = np.full(len(entities), -1)
        for number, entity in enumerate(entities):
            if entity.is_person and entity.names and (last := spelling.surname(entity.names[0], language)):
                self._surname_of[number] = surnames.setdefault(last, len(entities) + len(surnames))
        forms = [
            form
            for number, entity in enumerate([*entities, *(Named((name,)) for name in surnames)])
            for form in _forms(entity.names, number, language)
        ]
        cores: list[str] = []
        self._signs: dict[int, tuple[str, str]] = {}
        for form in forms:
            leading, core, trailing = spelling.split_signs(form.text)
            if leading or trailing:
                self._signs[len(cores)] = leading, trailing
            cores.append(core)
        self._entity_of, self._place_of = (np.array([each[n] for each in forms], np.int64) for n in (1, 2))
        self._takes_an_ending, self._is_whole = (np.array([each[n] for each in forms], bool) for n in (3, 4))
        self._cores = pa.array(cores, pa.large_string())
        self._has_signs = np.isin(np.arange(len(cores)), list(self._signs))
        touching = [number for number, (a, b) in self._signs.items() if a[-1:].strip() or b[:1].strip()]
        self._touches_its_signs = np.isin(np.arange(len(cores)), touching if language.traits.strict_spelling else [])
        words = words_of_texts(cores)
        # Most matches would be everyday words in lower case. Every spelling keeps the capital of the last word.
        longest_ending = self._takes_an_ending * longest_of(language.traits.endings)
        self._phrases = Phrases(words, longest_ending, words.is_capital[words.edges[1:] - 1])
        self._endings = words_of_texts(language.traits.endings).hash

    def fold(self, texts: pa.Array) -> FoldedBatch:
        return FoldedBatch(texts, with_letters=self._phrases.has_open)

    def find(self, batch: FoldedBatch) -> Hits:
        form, start, end = self._spelled(batch)
        # The hits come in the order of the text, in which these searches are quickest.
        document = np.searchsorted(batch.raw_edges, start, side="right") - 1
        spans = np.array([batch.code_points(start), batch.code_points(end)])
        order = np.argsort(self._entity_of[form] * len(form) + np.arange(len(form)))
        form, start, end, document, spans = form[order], start[order], end[order], document[order], spans[:, order]
        entity = self._entity_of[form]

        named = np.arange(np.searchsorted(entity, self.entity_count))
        owners, bare = self._bare_surnames(batch, entity, document, start, end)
        rows = np.concatenate([named, bare])
        entity = np.concatenate([entity[named], owners])
        lengths = (end - start)[rows].clip(max=_LONGEST - 1)
        order = np.argsort((entity * len(batch.raw) + start[rows]) * _LONGEST + lengths, kind="stable")
        rows = rows[order]
        return Hits(
            entity[order],
            document[rows],
            spans[0, rows],
            spans[1, rows],
            order < len(named),
            self._place_of[form[rows]],
            np.zeros(len(rows), np.int64),
        )

    def _spelled(self, batch: FoldedBatch) -> tuple[Ints, Ints, Ints]:
        """Returns the form and the byte span of each hit among the folded words that really spells a name."""
        form, first, after, ending, letters = self._phrases.find(batch.words)
        if self._phrases.has_open:
            form, first, after = (
                each[(letters == 0) | np.isin(ending, self._endings)] for each in (form, first, after)
            )
        start, end = batch.words.start[first].astype(np.int64), batch.words.end[after - 1].astype(np.int64)

        # Nearly every hit is the name letter for letter. Python judges only the rest.
        real = np.zeros(len(form), bool)
        if len(form):
            offsets, cores = (
                np.frombuffer(self._cores.buffers()[n], kind) for n, kind in ((1, np.int64), (2, np.uint8))
            )
            _mark_identical(batch.bytes, start, end, cores, offsets[form], offsets[form + 1], real)
        inflected = self._takes_an_ending[form]
        others = np.flatnonzero(~real & ~inflected)
        real[others] = [spelling.spells(*pair, self.language) for pair in self._texts(batch, form, start, end, others)]
        others = np.flatnonzero(inflected)
        endings = [spelling.ending_of(*pair, self.language) for pair in self._texts(batch, form, start, end, others)]
        real[others] = [each is not None for each in endings]
        end[others] -= np.array([len((each or "").encode()) for each in endings], int) * self._is_whole[form[others]]
        # A name such as "C#" needs a sign beside it, and most of its hits stand between two spaces.
        is_bare = (batch.bytes[start - 1] == ord(" ")) & (batch.bytes[end] == ord(" "))
        real &= ~(is_bare & self._touches_its_signs[form])
        for index in np.flatnonzero(real & self._has_signs[form]):
            around = _context(batch, start[index], end[index])
            real[index] = spelling.has_signs(*around, *self._signs[form[index]], self.language)
        return form[real], start[real], end[real]

    def _texts(self, batch: FoldedBatch, form: Ints, start: Ints, end: Ints, rows: Ints) -> Iterator[tuple[str, str]]:
        """Yields the text and the form of each of these hits."""
        texts = (batch.raw[a:b].decode() for a, b in zip(start[rows].tolist(), end[rows].tolist(), strict=True))
        return zip(texts, self._cores.take(form[rows]).to_pylist(), strict=True)

    def _bare_surnames(
        self, batch: FoldedBatch, entity: Ints, document: Ints, start: Ints, end: Ints
    ) -> tuple[Ints, Ints]:
        """Finds the surnames that stand alone after a document has named the person in full.

        Returns the person for each, and its row in the given arrays.
        """
        size, documents = len(batch.raw), len(batch.edges)
        in_document = entity * documents + document
        first = run_starts(in_document)
        first = first[entity[first] < self.entity_count]
        first = first[self._surname_of[entity[first]] >= 0]
        last_name = self._surname_of[entity[first]]
        low = np.searchsorted(entity * size + start, last_name * size + end[first])
        high = np.searchsorted(in_document, last_name * documents + document[first], side="right")
        owner, rows = expand(low, high)
        distinct, inverse = np.unique(rows, return_inverse=True)
        # An ending is no part of a hit, and the word that follows the name comes after it.
        word_ends = batch.words.end[np.searchsorted(batch.words.end, end[distinct].astype(np.int32))]
        spans = zip(start[distinct].tolist(), word_ends.tolist(), strict=True)
        is_bare = np.array([spelling.stands_alone(*_context(batch, *each), self.language) for each in spans], bool)
        is_bare = is_bare[inverse]
        return entity[first][owner][is_bare], rows[is_bare]


def _forms(names: Sequence[str], entity: int, language: Language) -> Iterator[_Form]:
    seen: set[tuple[str, bool]] = set()
    for place, name in enumerate(names):
        for text in language.variants_of(name) if has_letters(name) else ():
            inflected = [_Form(base, entity, place, True, base == text) for base in language.bases_of(text)]
            # A variant of one name may be another name of the same entity, and must not be found twice.
            for form in (_Form(text, entity, place), *inflected):
                if (form.text, form.takes_an_ending) not in seen:
                    seen.add((form.text, form.takes_an_ending))
                    yield form


@compiled
def _mark_identical(
    text: np.ndarray, start: Ints, end: Ints, cores: np.ndarray, core_start: Ints, core_end: Ints, same: Flags
) -> None:
    """Marks the hits that differ from their form at most by more ASCII capitals."""
    for row in range(len(start)):
        if end[row] - start[row] == core_end[row] - core_start[row]:
            place = start[row]
            while place < end[row]:
                written, expected = text[place], cores[core_start[row] + place - start[row]]
                # Turkish has another capital for i.
                if written != expected and not (
                    0x61 <= expected <= 0x7A and expected != 0x69 and written == expected - 32
                ):
                    break
                place += 1
            same[row] = place == end[row]


def _context(batch: FoldedBatch, start: int, end: int) -> tuple[str, str]:
    before, after = batch.raw[max(start - _CONTEXT_BYTES, 0) : start], batch.raw[end : end + _CONTEXT_BYTES]
    return unescaped(before.decode(errors="ignore")), unescaped(after.decode(errors="ignore"))
