"""Splits a batch of UTF-8 into folded words in one pass. A word is known by a 64-bit hash of its letters.

Folded words have no case, accents or wide forms. Folding only makes more strings equal, so a name that occurs in a text
also occurs among the text's folded words. `spelling` then decides which of those hits are real. In a script without
spaces, each character is a word.
"""

import re
import sys
from collections.abc import Callable, Iterable
from functools import cache, cached_property, wraps
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from exposure.arrays import Flags, Ints, expand
from exposure.caches import avoid_an_unwritable_home
from exposure.language import scripts
from exposure.language.packs import Language
from exposure.language.scripts import DROPPED, LETTER, MOST_LETTERS, REFERENCE, SPACE, UNDERSCORE, character_of

Hashes = NDArray[np.uint64]
ODD, EMPTY = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xCBF29CE484222325)
"""A word's hash starts as `EMPTY`. Each letter is joined to it by exclusive or, and it is then multiplied by `ODD`."""

_UNKNOWN, _WANTED = 0, 255
_HIGH_BITS = np.uint64(0x8080808080808080)
# Folding all of Unicode would take seconds, so a character is folded when a text first has it.
_KINDS, _IS_CAPITAL = np.zeros(sys.maxunicode + 1, np.uint8), np.zeros(sys.maxunicode + 1, bool)
_LETTERS = np.zeros((sys.maxunicode + 1, MOST_LETTERS), np.uint32)

_REFERENCE_IN_BYTES = re.compile(REFERENCE.pattern.encode())
# The UTF-8 of the marks that end a sentence in Chinese, Japanese, Hindi, Burmese and Khmer.
_OTHER_STOPS = [int.from_bytes(each.encode(), "big") for each in "。！？।။។"]


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiles on the first call, so that commands which search no text do not wait for Numba's import.

    Indices are not checked, so a compiled function must keep within its arrays by construction. A test runs the
    loops with NUMBA_BOUNDSCHECK=1.
    """

    @cache
    def native() -> Any:
        avoid_an_unwritable_home()
        import numba

        try:
            return numba.njit(function, cache=True)
        except RuntimeError:  # No folder can be written, so each process compiles for itself.
            return numba.njit(function)

    return wraps(function)(lambda *arguments: native()(*arguments))


class Words(NamedTuple):
    """The words of a batch. Each lies at the bytes `start:end`."""

    hash: Hashes
    start: NDArray[np.int32]
    end: NDArray[np.int32]
    is_capital: Flags
    edges: Ints
    """Document `d` has the words `edges[d]:edges[d + 1]`."""
    letters: NDArray[np.uint32]
    letter_edges: NDArray[np.int32]
    """Word `w` has `letters[letter_edges[w]:letter_edges[w + 1]]`. Both are empty unless they were asked for."""


def split(text: np.ndarray, edges: Ints, references: Ints, with_letters: bool) -> tuple[Words, NDArray[np.int32]]:
    """Returns the words, and the position of each byte that continues a character. The text must end in a NUL."""
    size = len(text)
    hashes, is_capital = np.empty(size // 2 + 2, np.uint64), np.empty(size // 2 + 2, bool)
    start, end, letter_edges = np.empty((3, size // 2 + 2), np.int32)
    continuations, found = np.empty(size, np.int32), np.empty(size * with_letters, np.uint32)
    continued, wanted = _survey(text, text[: size // 8 * 8].view(np.uint64), _KINDS, continuations)
    _learn([*range(0x80 * (not _KINDS[0])), *references[:, 2].tolist()])
    if wanted:
        _learn(np.flatnonzero(_KINDS == _WANTED).tolist())
    tables = _KINDS, _LETTERS, _IS_CAPITAL, scripts.JOINS
    count, kept = _split(text, references, *tables, hashes, start, end, is_capital, found, letter_edges)
    start, word_edges = start[:count], np.searchsorted(start[:count], edges.astype(np.int32))
    own_letters = found[:kept], letter_edges[: (count + 1) * with_letters]
    words = Words(hashes[:count], start, end[:count], is_capital[:count], word_edges, *own_letters)
    return words, continuations[:continued]


def _learn(code_points: Iterable[int]) -> None:
    """Enters what these characters fold to in the tables that the compiled loop reads."""
    for code_point in set(code_points):
        folded = scripts.fold(chr(code_point))
        _LETTERS[code_point, : len(folded.letters)] = list(map(ord, folded.letters))
        _IS_CAPITAL[code_point], _KINDS[code_point] = chr(code_point).isupper(), folded.kind


@compiled
def _survey(text: np.ndarray, eights: np.ndarray, kinds: np.ndarray, continuations: np.ndarray) -> tuple[int, bool]:
    """Notes the continuation bytes, and marks the characters that have not been folded yet."""
    continued, position, is_wanted = 0, 0, False
    while position < len(text):
        if position >> 3 < len(eights) and not eights[position >> 3] & _HIGH_BITS:
            position = (position | 7) + 1
            continue
        code_point = np.int64(text[position])
        position += 1
        if code_point >= 0x80:
            following = 1 + (code_point >= 0xE0) + (code_point >= 0xF0)
            code_point &= 0x3F >> following
            for _ in range(following):
                code_point = code_point << 6 | text[position] & 0x3F
                continuations[continued] = position
                continued, position = continued + 1, position + 1
            if kinds[code_point] == _UNKNOWN:
                kinds[code_point], is_wanted = _WANTED, True
    return continued, is_wanted


@compiled
def _split(
    text: np.ndarray,
    references: np.ndarray,
    kinds: np.ndarray,
    letters_of: np.ndarray,
    capitals: np.ndarray,
    joins: np.ndarray,
    hashes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    is_capital: np.ndarray,
    found: np.ndarray,
    letter_edges: np.ndarray,
) -> tuple[int, int]:
    count = kept = position = reference = underscores = first_underscore = 0
    previous, value, keeps_letters = SPACE, EMPTY, len(found) > 0
    letter_edges[0] = 0
    while position < len(text):
        start, code_point = position, np.int64(text[position])
        position += 1
        if code_point >= 0x80:
            following = 1 + (code_point >= 0xE0) + (code_point >= 0xF0)
            code_point &= 0x3F >> following
            for _ in range(following):
                code_point = code_point << 6 | text[position] & 0x3F
                position += 1
        elif code_point == 0x26 and reference < len(references) and references[reference, 0] == start:
            position, code_point = references[reference, 1], references[reference, 2]
            reference += 1
        kind = kinds[code_point]
        if kind == DROPPED:
            continue
        if previous != SPACE and not joins[previous, kind]:
            hashes[count], ends[count] = value, first_underscore if underscores else start
            count, previous, underscores = count + 1, SPACE, 0
            if keeps_letters:
                letter_edges[count] = kept
        if kind == SPACE:
            continue
        # Underscores inside a word stay, so that "Paris" is not found in the address of "Paris_Hilton". Those at its
        # ends are Markdown's emphasis.
        if kind == UNDERSCORE:
            if previous != SPACE:
                first_underscore, underscores = first_underscore if underscores else start, underscores + 1
            continue
        if previous == SPACE:
            starts[count], is_capital[count], value = start, capitals[code_point], EMPTY
        previous = kind
        for place in range(-underscores, MOST_LETTERS):
            letter = letters_of[code_point, place] if place >= 0 else np.uint32(0x5F)
            if not letter:
                break
            value = (value ^ np.uint64(letter)) * ODD
            if keeps_letters:
                found[kept] = letter
                kept += 1
        underscores = 0
        # Most text is ASCII, and the rest of such a word needs none of the tests above.
        if kind == LETTER:
            byte = text[position]
            while np.uint8((byte | 0x20) - 0x61) < 26:
                value = (value ^ np.uint64(byte | 0x20)) * ODD
                if keeps_letters:
                    found[kept] = byte | 0x20
                    kept += 1
                position += 1
                byte = text[position]
    return count, kept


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

    def sentence_breaks(self, starts: Ints, ends: Ints, language: Language) -> Ints:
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
        if not language.traits.has_only_ascii_stops:
            wide = places[text >= 0xE0]
            encoded = sum(self.bytes[wide + step].astype(np.int64) << 16 - 8 * step for step in range(3))
            breaks = np.union1d(breaks, wide[np.isin(encoded, _OTHER_STOPS)])
        return np.searchsorted(breaks, ends) - np.searchsorted(breaks, starts)

    def _references(self) -> Ints:
        """Returns a row for each HTML character reference, with its start, its end and its code point."""
        found = ((each.span(), character_of(each[0].decode())) for each in _REFERENCE_IN_BYTES.finditer(self.raw))
        return np.array([(*span, ord(character)) for span, character in found if character], np.int64).reshape(-1, 3)
