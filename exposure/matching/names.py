"""Finds the names of all entities in one search, with an Aho-Corasick automaton."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from ahocorasick_rs import BytesAhoCorasick, Implementation

from exposure.facts.people import surname
from exposure.matching import spelling
from exposure.matching.arrays import Flags, Ints, bounds, expand, run_starts
from exposure.matching.folding import CAPITALISED, FoldedBatch, fold_name, unescaped

_CONTEXT_BYTES = 40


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
    """The place of the name that was found among its entity's `names`. It means nothing for a bare surname."""


class NameIndex:
    """The names to search for. It holds only arrays, which are cheap to send, and each worker builds the automaton."""

    def __init__(self, entities: Sequence[Named]) -> None:
        self.entity_count = len(entities)
        # A surname is found as an entity of its own, numbered after the real ones.
        surnames: dict[str, int] = {}
        self._surname_of = np.full(len(entities), -1)
        for number, entity in enumerate(entities):
            if entity.is_person and entity.names and (last := surname(entity.names[0])):
                self._surname_of[number] = surnames.setdefault(last, len(entities) + len(surnames))
        forms = chain(
            (
                (name, number, place)
                for number, entity in enumerate(entities)
                for place, name in enumerate(entity.names)
            ),
            ((name, number, 0) for name, number in surnames.items()),
        )

        patterns: dict[bytes, int] = {}
        pattern_of, entity_of, place_of = [], [], []
        cores: list[str] = []
        self._signs: dict[int, tuple[str, str]] = {}
        for name, number, place in forms:
            if pattern := fold_name(name):
                # Almost any word is somebody's surname, so look for them among capitalised words only.
                if number >= len(entities) and name.isascii() and name.isalpha():
                    pattern = pattern.replace(b" ", bytes([CAPITALISED]))
                leading, core, trailing = spelling.split_signs(name)
                if leading or trailing:
                    self._signs[len(cores)] = leading, trailing
                pattern_of.append(patterns.setdefault(pattern, len(patterns)))
                entity_of.append(number)
                place_of.append(place)
                cores.append(core)
        self._patterns = pa.array(list(patterns), pa.large_binary())
        self._entity_of, self._place_of = np.array([entity_of, place_of], np.int64)
        self._cores = pa.array(cores, pa.large_string())
        self._has_signs = np.isin(np.arange(len(cores)), list(self._signs))
        self._forms_by_pattern = np.argsort(pattern_of, kind="stable")
        self._pattern_bounds = bounds(np.array(pattern_of, np.int64)[self._forms_by_pattern], len(patterns))
        capitals = np.array([spelling.last_capital(core) for core in cores], np.int32)[self._forms_by_pattern]
        least, most = (each.reduceat(capitals, self._pattern_bounds[:-1]) for each in (np.minimum, np.maximum))
        self._last_capital = np.where(least == most, least, 0)

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        # With this many names a DFA no longer fits the processor's cache, and was measured to be slower than an NFA.
        patterns = (pattern.as_py() for pattern in self._patterns)
        return BytesAhoCorasick(patterns, implementation=Implementation.ContiguousNFA)

    def find(self, batch: FoldedBatch) -> Hits:
        form, start, end = self._spelled(batch)
        order = np.lexsort((end, start, self._entity_of[form]))
        form, start, end = form[order], start[order], end[order]
        entity = self._entity_of[form]
        document = np.searchsorted(batch.edges, batch.code_points(start), side="right") - 1

        named = np.arange(np.searchsorted(entity, self.entity_count))
        owners, bare = self._bare_surnames(batch, entity, document, start, end)
        rows = np.concatenate([named, bare])
        entity = np.concatenate([entity[named], owners])
        order = np.lexsort((end[rows], start[rows], entity))
        rows = rows[order]
        return Hits(
            entity[order],
            document[rows],
            batch.code_points(start[rows]),
            batch.code_points(end[rows]),
            order < len(named),
            self._place_of[form[rows]],
        )

    def _spelled(self, batch: FoldedBatch) -> tuple[Ints, Ints, Ints]:
        """Returns the name's number and the byte span of each hit in the folded text that really spells a name."""
        pattern, start, end = self._matches(batch.folded)
        words, positions = batch.capitalised_words()
        last_name, first, after = self._matches(words)
        pattern = np.concatenate([pattern, last_name])
        start, end = (
            np.concatenate([start, positions[first]]),
            np.concatenate([end, positions[after - 1] + 1]),
        )

        # Most matches are everyday words in lower case. A look at one capital removes them cheaply.
        capital = self._last_capital[pattern]
        possible = (capital == 0) | batch.is_capital(end - 1 - capital)
        pattern, start, end = pattern[possible], start[possible], end[possible]

        start, end = batch.raw_positions(start + 1), batch.raw_positions(end - 1)
        match, row = expand(self._pattern_bounds[pattern], self._pattern_bounds[pattern + 1])
        form, start, end = self._forms_by_pattern[row], start[match], end[match]

        # Nearly every hit that is left is the name letter for letter. Python judges only the rest.
        real = self._identical(batch, form, start, end)
        others = np.flatnonzero(~real)
        spans = zip(
            start[others].tolist(),
            end[others].tolist(),
            self._cores.take(form[others]).to_pylist(),
            strict=True,
        )
        real[others] = [spelling.spells(batch.raw[a:b].decode(), core) for a, b, core in spans]
        for index in np.flatnonzero(real & self._has_signs[form]):
            real[index] = spelling.has_signs(*_context(batch, start[index], end[index]), *self._signs[form[index]])
        return form[real], start[real], end[real]

    def _matches(self, text: bytes) -> Ints:
        """Runs the automaton, and returns three rows: the pattern, the start and the end of each match."""
        matches = self._automaton.find_matches_as_indexes(text, overlapping=True)
        return np.fromiter(chain.from_iterable(matches), np.int64, 3 * len(matches)).reshape(-1, 3).T

    def _identical(self, batch: FoldedBatch, form: Ints, start: Ints, end: Ints) -> Flags:
        offsets = np.frombuffer(self._cores.buffers()[1], np.int64)
        letters = np.frombuffer(self._cores.buffers()[2], np.uint8)
        same = offsets[form + 1] - offsets[form] == end - start
        rows = np.flatnonzero(same)
        owner, position = expand(start[rows], end[rows])
        differs = batch.bytes[position] != letters[position + (offsets[form[rows]] - start[rows])[owner]]
        same[rows[owner[differs]]] = False
        return same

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
        spans = zip(start[distinct].tolist(), end[distinct].tolist(), strict=True)
        is_bare = np.array([spelling.stands_alone(*_context(batch, a, b)) for a, b in spans], bool)[inverse]
        return entity[first][owner][is_bare], rows[is_bare]


def _context(batch: FoldedBatch, start: int, end: int) -> tuple[str, str]:
    before, after = batch.raw[max(start - _CONTEXT_BYTES, 0) : start], batch.raw[end : end + _CONTEXT_BYTES]
    return unescaped(before.decode(errors="ignore")), unescaped(after.decode(errors="ignore"))
