"""Splits UTF-8 into folded words in one pass. A word is known by a 64-bit hash of its letters."""

import sys
from collections.abc import Callable, Iterable
from functools import cache, wraps
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exposure.arrays import Flags, Ints
from exposure.language import letters
from exposure.language.letters import DROPPED, LETTER, MOST_LETTERS, SPACE, UNDERSCORE

Hashes = NDArray[np.uint64]
ODD, EMPTY = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xCBF29CE484222325)
"""A word's hash starts as `EMPTY`. Each letter is joined to it by exclusive or, and it is then multiplied by `ODD`."""

_UNKNOWN, _WANTED = 0, 255
_HIGH_BITS = np.uint64(0x8080808080808080)
# Folding all of Unicode would take seconds, so a character is folded when a text first has it.
_KINDS, _IS_CAPITAL = np.zeros(sys.maxunicode + 1, np.uint8), np.zeros(sys.maxunicode + 1, bool)
_LETTERS = np.zeros((sys.maxunicode + 1, MOST_LETTERS), np.uint32)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiles on the first call, so that commands which search no text do not wait for Numba's import.

    Indices are not checked, so a compiled function must keep within its arrays by construction. A test runs the
    loops with NUMBA_BOUNDSCHECK=1.
    """

    @cache
    def native() -> Any:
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
    tables = _KINDS, _LETTERS, _IS_CAPITAL, letters.JOINS
    count, kept = _split(text, references, *tables, hashes, start, end, is_capital, found, letter_edges)
    start, word_edges = start[:count], np.searchsorted(start[:count], edges.astype(np.int32))
    own_letters = found[:kept], letter_edges[: (count + 1) * with_letters]
    words = Words(hashes[:count], start, end[:count], is_capital[:count], word_edges, *own_letters)
    return words, continuations[:continued]


def _learn(code_points: Iterable[int]) -> None:
    for code_point in set(code_points):
        folded = letters.fold(chr(code_point))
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
