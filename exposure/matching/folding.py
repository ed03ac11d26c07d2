"""Folds text into the form that is searched: one byte for each letter, no case or accents, one space between words.

Folding only makes more strings equal, so a name that occurs in a text also occurs, between spaces, in the folded text.
`spelling` then decides which of those hits are real.
"""

import html
import re
import unicodedata
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.matching.arrays import Flags, Ints, expand

SPACE, DROPPED, CAPITALISED = 0x20, 0, 1
_REFERENCE = re.compile(r"&#?[0-9A-Za-z]{2,8};")
_REFERENCE_IN_BYTES, _UNDERSCORES = re.compile(_REFERENCE.pattern.encode()), re.compile(rb"__*")


@cache
def fold_character(code_point: int) -> int:
    character = chr(code_point)
    category = unicodedata.category(character)
    is_invisible = category == "Cf" and character != "\u200b"
    # The vowels and finals of decomposed Hangul combine just as accents do.
    if category[0] == "M" or is_invisible or "\u1160" <= character <= "\u11ff":
        return DROPPED
    if category[0] != "L" and category != "Nd" and character != "_":
        return SPACE
    base = ord(unicodedata.normalize("NFD", character.casefold())[0])
    return base if base < 0x80 else 0x80 + base % 0x80


class _Table(dict[int, int | None]):
    def __missing__(self, code_point: int) -> int | None:
        return self.setdefault(code_point, fold_character(code_point) or None)


_CHARACTERS = _Table()
# ASCII capitals stay until the last step, so that a batch can still tell where they were.
_BYTES = bytes(byte if chr(byte).isupper() else fold_character(byte) for byte in range(0x80)) + bytes(0x80)


def unescaped(text: str) -> str:
    """Replaces each HTML character reference, such as "&nbsp;", with its character."""
    return _REFERENCE.sub(lambda found: _character_of(found[0]) or found[0], text) if "&" in text else text


@lru_cache(maxsize=4096)
def _character_of(reference: str) -> str | None:
    character = html.unescape(reference)
    return character if len(character) == 1 else None


def fold_name(name: str) -> bytes:
    """Returns the pattern that is searched for `name`. It is empty if the name has no letter or digit."""
    words = unescaped(name).translate(_CHARACTERS).encode("latin-1").split()
    found = [bare for word in words if (bare := word.strip(b"_"))]
    return b" " + b" ".join(found) + b" " if found else b""


def _is_capital(letters: np.ndarray) -> Flags:
    return (letters >= ord("A")) & (letters <= ord("Z"))


class FoldedBatch:
    """The documents of a batch in one buffer, each between two NULs, so that one search covers them all.

    Positions count from the start of the batch. They come in three kinds: bytes of the raw text, bytes of the folded
    text, and code points.
    """

    def __init__(self, texts: pa.Array) -> None:
        nul, nothing = (pa.scalar(text, pa.large_string()) for text in ("\0", ""))
        joined = pc.binary_join_element_wise(nul, texts.cast(pa.large_string()), nul, nothing)
        edges = np.frombuffer(joined.buffers()[1], np.int64, len(texts) + 1)
        self.raw = bytearray(memoryview(joined.buffers()[2])[: edges[-1]])
        self.bytes = np.frombuffer(self.raw, np.uint8)

        buffer = self.raw.translate(_BYTES)
        folded = np.frombuffer(buffer, np.uint8)
        self._continuations = self._fold_beyond_ascii(folded)
        self._fold_markup(buffer)
        is_space = folded == SPACE
        folded[1:][is_space[1:] & is_space[:-1]] = DROPPED
        dropped = np.flatnonzero(folded == DROPPED)
        self._kept_before_dropped = dropped - np.arange(len(dropped))
        with_capitals = bytes(buffer.replace(b"\0", b""))
        self._with_capitals, self.folded = np.frombuffer(with_capitals, np.uint8), with_capitals.lower()
        self._dropped, self.raw_edges = dropped, edges
        self.edges = self.code_points(edges)
        """Document `d` starts at code point `edges[d] + 1` and ends before `edges[d + 1] - 1`."""

    def raw_positions(self, folded_positions: Ints) -> Ints:
        return folded_positions + np.searchsorted(self._kept_before_dropped, folded_positions, side="right")

    def folded_positions(self, raw_positions: Ints) -> Ints:
        return raw_positions - np.searchsorted(self._dropped, raw_positions)

    def code_points(self, raw_positions: Ints) -> Ints:
        return raw_positions - np.searchsorted(self._continuations, raw_positions)

    def byte_positions(self, code_points: Ints) -> Ints:
        """The inverse of `code_points`."""
        starts_before = self._continuations - np.arange(len(self._continuations))
        return code_points + np.searchsorted(starts_before, code_points, side="right")

    def is_capital(self, folded_positions: Ints) -> Flags:
        """Tells whether the letter at each position was a capital. Only ASCII capitals are recognised."""
        return _is_capital(self._with_capitals[folded_positions])

    def capitalised_words(self) -> tuple[bytes, Ints]:
        """Returns a text of only the capitalised words, and the position in `folded` of each of its bytes.

        Each word stands between two CAPITALISED bytes, so that only the patterns of surnames match in it.
        """
        spaces = np.flatnonzero(self._with_capitals == SPACE)
        before = np.flatnonzero(self.is_capital(spaces[:-1] + 1))
        _, positions = expand(spaces[before], spaces[before + 1] + 1)
        letters = np.frombuffer(self.folded, np.uint8)[positions]
        letters[letters == SPACE] = CAPITALISED
        return letters.tobytes(), positions

    def sentence_breaks(self) -> Ints:
        """Estimates where sentences end: at a line end, or at a full stop and a space that follow no initial."""
        stops = np.flatnonzero(self.bytes == ord("."))
        stops = stops[(self.bytes[stops + 1] == SPACE) & ~_is_capital(self.bytes[stops - 1])]
        return self.code_points(np.sort(np.concatenate([stops, np.flatnonzero(self.bytes == ord("\n"))])))

    def _fold_markup(self, folded: bytearray) -> None:
        """Folds a character reference as its character, and the underscores of Markdown's emphasis as spaces."""
        for found in _REFERENCE_IN_BYTES.finditer(self.raw):
            if character := _character_of(found[0].decode()):
                value = _BYTES[ord(character)] if character.isascii() else fold_character(ord(character))
                rest = bytes([SPACE if value == SPACE else DROPPED]) * (len(found[0]) - 1)
                folded[found.start() : found.end()] = bytes([value]) + rest
        # Underscores inside a word stay, so that "Paris" is not found in the address of "Paris_Hilton".
        for start, end in [found.span() for found in _UNDERSCORES.finditer(folded)]:
            if SPACE in (folded[start - 1], folded[end]):
                folded[start:end] = b" " * (end - start)

    def _fold_beyond_ascii(self, folded: np.ndarray) -> Ints:
        """Folds the characters that take several bytes, and returns the positions of their continuation bytes."""
        high = np.flatnonzero(self.bytes >= 0x80)
        is_lead = self.bytes[high] >= 0xC0
        leads = high[is_lead]
        first = self.bytes[leads].astype(np.int64)
        following = 1 + (first >= 0xE0) + (first >= 0xF0)
        code_points = first & (0x3F >> following)
        for step in (1, 2, 3):
            more = following >= step
            code_points[more] = code_points[more] << 6 | self.bytes[leads[more] + step] & 0x3F
        distinct, inverse = np.unique(code_points, return_inverse=True)
        values = np.array([fold_character(each) for each in distinct.tolist()], np.uint8)[inverse]
        # All bytes of a separator become spaces, so that it merges with the spaces around it.
        folded[high] = np.repeat(np.where(values == SPACE, SPACE, DROPPED), following + 1)
        folded[leads] = values
        return high[~is_lead]
