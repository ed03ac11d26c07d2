"""Folds text into the words that are searched, which have no case, accents or wide forms.

Folding only makes more strings equal, so a name that occurs in a text also occurs among the text's folded words.
`spelling` then decides which of those hits are real. In a script without spaces, each character is a word.
"""

import re
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.arrays import Flags, Ints, expand
from exposure.language.letters import REFERENCE, character_of
from exposure.language.letters import unescaped as unescaped
from exposure.stages.count.splitting import Words, split

_REFERENCE_IN_BYTES = re.compile(REFERENCE.pattern.encode())
# The UTF-8 of the marks that end a sentence in Chinese, Japanese, Hindi, Burmese and Khmer.
_OTHER_STOPS = [int.from_bytes(each.encode(), "big") for each in "。！？।။។"]


def _is_capital(text: np.ndarray) -> Flags:
    return (text >= ord("A")) & (text <= ord("Z"))


class FoldedBatch:
    """The documents of a batch in one buffer, each between two NULs, and their words.

    Positions count from the start of the batch, either in bytes or in code points.
    """

    def __init__(self, texts: pa.Array, with_letters: bool = False) -> None:
        """`with_letters` keeps the letters of each word, which a search for the start of a word needs."""
        nul, nothing = (pa.scalar(text, pa.large_string()) for text in ("\0", ""))
        joined = pc.binary_join_element_wise(nul, texts.cast(pa.large_string()), nul, nothing)
        self.raw_edges = np.frombuffer(joined.buffers()[1], np.int64, len(texts) + 1)
        self.raw = joined.buffers()[2].slice(0, self.raw_edges[-1]).to_pybytes() if len(texts) else b""
        self.bytes = np.frombuffer(self.raw, np.uint8)
        self.words: Words
        self.words, self._continuations = split(self.bytes, self.raw_edges, self._references(), with_letters)
        self.edges = self.code_points(self.raw_edges)
        """Document `d` starts at code point `edges[d] + 1` and ends before `edges[d + 1] - 1`."""

    def code_points(self, raw_positions: Ints) -> Ints:
        return raw_positions - np.searchsorted(self._continuations, raw_positions.astype(np.int32))

    def byte_positions(self, code_points: Ints) -> Ints:
        """The inverse of `code_points`."""
        return code_points + np.searchsorted(self._starts_before, code_points.astype(np.int32), side="right")

    @cached_property
    def _starts_before(self) -> np.ndarray:
        return self._continuations - np.arange(len(self._continuations), dtype=np.int32)

    def sentence_breaks(self, starts: Ints, ends: Ints, in_any_script: bool = False) -> Ints:
        """Estimates how many sentences end in each span of bytes: at a line end, or at ". " after no initial.

        Only the text in the spans is read, and that once, however many of them overlap.
        """
        order = np.argsort(starts)
        reach = np.maximum.accumulate(np.append(0, ends[order]))
        _, places = expand(np.maximum(starts[order], reach[:-1]), reach[1:])
        text = self.bytes[places]
        stops = places[(text == ord(".")) | (text == ord("\n"))]
        is_stop = (self.bytes[stops + 1] == ord(" ")) & ~_is_capital(self.bytes[stops - 1])
        breaks = stops[is_stop | (self.bytes[stops] == ord("\n"))]
        if in_any_script:
            wide = places[text >= 0xE0]
            encoded = sum(self.bytes[wide + step].astype(np.int64) << 16 - 8 * step for step in range(3))
            breaks = np.union1d(breaks, wide[np.isin(encoded, _OTHER_STOPS)])
        return np.searchsorted(breaks, ends) - np.searchsorted(breaks, starts)

    def _references(self) -> Ints:
        """Returns a row for each HTML character reference, with its start, its end and its code point."""
        found = ((each.span(), character_of(each[0].decode())) for each in _REFERENCE_IN_BYTES.finditer(self.raw))
        return np.array([(*span, ord(character)) for span, character in found if character], np.int64).reshape(-1, 3)
