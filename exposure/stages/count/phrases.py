"""Finds thousands of phrases among the words of a batch, with one table of hashes."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.arrays import Flags, Ints, bounds
from exposure.language.packs import Language
from exposure.language.scripts import folded_words
from exposure.stages.count.folding import EMPTY, ODD, FoldedBatch, Hashes, Words, compiled

_OPEN = np.uint64(0xD6E8FEB86659FD93)
_SHIFT, _EIGHTHS, _SEVEN = np.uint64(29), np.uint64(3), np.uint64(7)
_LONGEST_OPEN_WORD = 48


def without_articles(words: Words, language: Language) -> Words:
    """Leaves out the letters of the words too."""
    is_kept = np.ones(len(words.hash), bool)
    for article in _articles(language):
        is_kept &= words.hash != article
    kept = np.flatnonzero(is_kept)
    hashes, start, end, is_capital = words.hash[kept], words.start[kept], words.end[kept], words.is_capital[kept]
    edges = np.searchsorted(kept, words.edges)
    return Words(hashes, start, end, is_capital, edges, words.letters[:0], words.letter_edges[:0])


def words_of_texts(texts: Sequence[str]) -> Words:
    return FoldedBatch(pa.array(texts, pa.large_string())).words


@cache
def _articles(language: Language) -> Hashes:
    return words_of_texts(sorted(language.words("articles"))).hash


def longest_of(endings: Sequence[str]) -> int:
    """The number of folded letters in the longest of these."""
    return max((len("".join(folded_words(each))) for each in endings), default=0)


def index_in(hashes: Hashes, known: Hashes) -> Ints:
    """Returns the index of each hash in `known`, or -1 where it is not there."""
    return pc.index_in(hashes, value_set=pa.array(known)).fill_null(-1).to_numpy().astype(np.int64)


class FoundPhrases(NamedTuple):
    """One row for each occurrence, in the order of the text. It has the words `start:end`."""

    phrase: Ints
    start: Ints
    end: Ints
    ending: Hashes
    ending_letters: Ints
    """The hash and the length of what follows an open phrase in its last word."""


class Phrases:
    """Each document of `words` is a phrase. No phrase is found across two documents.

    A phrase with a `longest_ending` is open: its last word is found at the start of longer words, and not by itself.
    The last word of a phrase that `needs_a_capital` must start with one.
    """

    def __init__(self, words: Words, longest_ending: Ints | None = None, needs_a_capital: Flags | None = None) -> None:
        lengths = np.diff(words.edges)
        self._longest_ending = np.zeros(len(lengths), np.int64) if longest_ending is None else longest_ending
        is_open = self._longest_ending > 0
        self._needs_a_capital = np.zeros(len(lengths), bool) if needs_a_capital is None else needs_a_capital
        self._longest = int(self._longest_ending.max(initial=0))
        self.has_open = self._longest > 0
        # A state is the hash of a phrase's first words.
        states, alive = np.zeros(len(words.hash), np.uint64), np.flatnonzero(lengths)
        phrases, last, step = alive, words.edges[alive + 1] - 1, 0
        while len(alive):
            at = words.edges[alive] + step
            before = states[at - 1] if step else np.zeros(len(at), np.uint64)
            states[at] = ((before ^ (before >> _SHIFT)) * ODD + words.hash[at]) * ODD
            step += 1
            alive = alive[lengths[alive] > step]
        states[last[is_open[phrases]]] ^= _OPEN
        self._states, node = np.unique(states, return_inverse=True)
        self._goes_on = np.isin(np.arange(len(self._states)), np.delete(node, last))
        order = np.argsort(node[last], kind="stable")
        self._phrases, self._bounds = phrases[order], bounds(node[last][order], len(self._states))

    @cached_property
    def _table(self) -> tuple[Hashes, np.ndarray, np.uint64, np.ndarray]:
        """An open-addressed table of the states, at most a quarter full. Each worker builds its own.

        Beside it lies one bit for each eighth of a slot. Those fit the processor's cache, and rule out most words.
        """
        bits = max((4 * len(self._states)).bit_length(), 8)
        keys, nodes, shift = np.zeros(1 << bits, np.uint64), np.zeros(1 << bits, np.int32), np.uint64(64 - bits)
        taken = np.zeros(1 << bits, np.uint8)
        _fill(self._states, keys, nodes, shift, taken)
        return keys, nodes, shift, taken

    def find(self, words: Words) -> FoundPhrases:
        letter_edges = words.letter_edges if self.has_open else words.letter_edges[:0]
        if self.has_open and not len(letter_edges):
            raise ValueError("open phrases need the letters of the words")
        own = *self._table, self._goes_on, self._bounds, self._phrases, self._needs_a_capital, self._longest_ending
        count, room = 1, 0
        while count > room:
            found = np.empty((len(FoundPhrases._fields), room := max(count, len(words.hash))), np.int64)
            count = _find(
                words.hash, words.is_capital, words.edges, words.letters, letter_edges, *own, self._longest, found
            )
        phrase, start, end, ending, ending_letters = found[:, :count]
        return FoundPhrases(phrase, start, end, ending.view(np.uint64), ending_letters)


@compiled
def _fill(states: np.ndarray, keys: np.ndarray, nodes: np.ndarray, shift: np.uint64, taken: np.ndarray) -> None:
    for node in range(len(states)):
        slot = np.int64(states[node] >> shift)
        taken[slot] |= 1 << np.int64(states[node] >> (shift - _EIGHTHS) & _SEVEN)
        while keys[slot]:
            slot = (slot + 1) & (len(keys) - 1)
        keys[slot], nodes[slot] = states[node], node


@compiled
def _find(
    hashes: np.ndarray,
    is_capital: np.ndarray,
    edges: np.ndarray,
    letters: np.ndarray,
    letter_edges: np.ndarray,
    keys: np.ndarray,
    nodes: np.ndarray,
    shift: np.uint64,
    taken: np.ndarray,
    goes_on: np.ndarray,
    node_bounds: np.ndarray,
    phrases: np.ndarray,
    needs_a_capital: np.ndarray,
    longest_ending: np.ndarray,
    longest: int,
    found: np.ndarray,
) -> int:
    """Returns the number of occurrences. If `found` has no room for all of them, the rest are only counted."""

    def may_be_known(state: np.uint64) -> bool:
        return taken[state >> shift] >> (state >> (shift - _EIGHTHS) & _SEVEN) & 1

    def node_of(state: np.uint64) -> int:
        slot = np.int64(state >> shift)
        while keys[slot] and keys[slot] != state:
            slot = (slot + 1) & (len(keys) - 1)
        return nodes[slot] if keys[slot] else -1

    def note(count: int, node: int, first: int, last: int, ending: np.uint64, length: int) -> int:
        for row in range(node_bounds[node], node_bounds[node + 1]):
            if (is_capital[last] or not needs_a_capital[phrases[row]]) and length <= longest_ending[phrases[row]]:
                if count < found.shape[1]:
                    found[0, count], found[1, count], found[2, count] = phrases[row], first, last + 1
                    found[3, count], found[4, count] = np.int64(ending), length
                count += 1
        return count

    count = 0
    for document in range(len(edges) - 1):
        for first in range(edges[document], edges[document + 1]):
            if not len(letter_edges) and not may_be_known(hashes[np.uint64(first)] * ODD):
                continue
            before = np.uint64(0)
            for last in range(first, edges[document + 1]):
                if len(letter_edges):
                    value, end = EMPTY, letter_edges[last + 1]
                    for place in range(letter_edges[last], min(end - 1, letter_edges[last] + _LONGEST_OPEN_WORD)):
                        value = (value ^ np.uint64(letters[np.uint64(place)])) * ODD
                        if end - place - 1 > longest:
                            continue
                        state = ((before + value) * ODD) ^ _OPEN
                        node = node_of(state) if may_be_known(state) else -1
                        if node >= 0:
                            ending = EMPTY
                            for rest in range(place + 1, min(end, place + _LONGEST_OPEN_WORD)):
                                ending = (ending ^ np.uint64(letters[rest])) * ODD
                            count = note(count, node, first, last, ending, end - place - 1)
                state = (before + hashes[last]) * ODD
                node = node_of(state) if may_be_known(state) else -1
                if node < 0:
                    break
                count = note(count, node, first, last, EMPTY, 0)
                if not goes_on[node]:
                    break
                before = (state ^ (state >> _SHIFT)) * ODD
    return count
