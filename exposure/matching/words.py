"""Represents words as 64-bit hashes, so that thousands of them can be looked up with array operations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from exposure.matching.arrays import Ints, bounds, expand
from exposure.matching.folding import SPACE, FoldedBatch

Hashes = NDArray[np.uint64]
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_ARTICLES = [np.uint64(int.from_bytes(word, "little")) for word in (b"a", b"an", b"the")]


class Words(NamedTuple):
    """The words of a batch without its articles. Positions are those of the folded text."""

    hash: Hashes
    start: Ints
    end: Ints
    edges: Ints
    """Document `d` has the words `edges[d]:edges[d + 1]`."""


def words_of(batch: FoldedBatch) -> Words:
    padded = batch.folded + bytes(8)
    spaces = np.flatnonzero(np.frombuffer(padded, np.uint8) == SPACE)
    start, end = spaces[:-1] + 1, spaces[1:]
    eight_bytes = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    hashes = eight_bytes[start] & _MASKS[np.minimum(end - start, 8)]
    longer, offset = np.flatnonzero(end - start > 8), 8
    # Only the first 64 bytes are hashed. No real word is longer, and a run of a million letters must not stall us.
    while len(longer) and offset < 64:
        left = end[longer] - start[longer] - offset
        hashes[longer] = extend(hashes[longer], eight_bytes[start[longer] + offset] & _MASKS[np.minimum(left, 8)])
        longer, offset = longer[left > 8], offset + 8
    kept = np.flatnonzero(
        (end > start) & (hashes != _ARTICLES[0]) & (hashes != _ARTICLES[1]) & (hashes != _ARTICLES[2])
    )
    start = start[kept]
    return Words(hashes[kept], start, end[kept], np.searchsorted(start, batch.folded_positions(batch.raw_edges)))


def words_of_texts(texts: Sequence[str]) -> Words:
    return words_of(FoldedBatch(pa.array(texts, pa.large_string())))


def extend(hashes: Hashes, more: Hashes) -> Hashes:
    mixed = hashes * _ODD
    return (mixed ^ (mixed >> np.uint64(29))) * _ODD + more


def index_in(hashes: Hashes, known: Hashes) -> Ints:
    """Returns the index of each hash in `known`, or -1 where it is not there."""
    return pc.index_in(hashes, value_set=pa.array(known)).fill_null(-1).to_numpy().astype(np.int64)


class Phrases:
    """Finds phrases one word at a time. Each step keeps only the places at which some phrase can still continue."""

    def __init__(self, phrases: Sequence[str]) -> None:
        words = words_of_texts(phrases)
        lengths = np.diff(words.edges)
        self._steps: list[tuple[Hashes, Ints, Ints]] = []
        alive = np.flatnonzero(lengths)
        state = words.hash[words.edges[alive]]
        while len(alive):
            known, node = np.unique(state, return_inverse=True)
            ends = lengths[alive] == len(self._steps) + 1
            order = np.argsort(node[ends], kind="stable")
            self._steps.append((known, bounds(node[ends][order], len(known)), alive[ends][order]))
            alive = alive[~ends]
            state = extend(state[~ends], words.hash[words.edges[alive] + len(self._steps)])

    def find(self, words: Words) -> tuple[Ints, Ints, Ints]:
        """Returns each phrase found, its first word, and the word after its last. No phrase spans two documents."""
        found = [np.zeros((3, 0), np.int64)]
        first, state = np.arange(len(words.hash)), words.hash
        for length, (known, node_bounds, phrases) in enumerate(self._steps, 1):
            node = index_in(state, known)
            alive = np.flatnonzero(node >= 0)
            first, state, node = first[alive], state[alive], node[alive]
            place, row = expand(node_bounds[node], node_bounds[node + 1])
            found.append(np.array([phrases[row], first[place], first[place] + length]))
            goes_on = np.flatnonzero(~np.isin(first + length, words.edges, kind="table"))
            if not len(goes_on):
                break
            first = first[goes_on]
            state = extend(state[goes_on], words.hash[first + length])
        phrase, start, end = np.concatenate(found, axis=1)
        return phrase, start, end
