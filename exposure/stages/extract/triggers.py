"""Finds the sentences of a batch in which each relation's triggers match, without splitting most lines at all."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from ahocorasick_rs import BytesAhoCorasick, Implementation

from exposure.stages.extract import literals

# Strings that are more frequent than this are in most lines, so looking for them first would save nothing.
_RARE = 0.005
# Python's parser would read these otherwise than RE2 does: [:alpha:], \Q...\E, {,3} and a class that starts with "]".
_ONLY_IN_RE2 = re.compile(r"\[:|\\Q|\{,|\[\^?\]")
_PIECE = re.compile(r"(?P<edge>[$^]|\\[AzB])|(?P<gap>\{\d+,\d\d+\})|\\x\{\w+\}|\\.|\[(?:\\.|[^\]\\])*\]", re.DOTALL)


class Triggers:
    """Takes RE2 expressions for each relation. They are tried on lines first, and then on those lines' sentences.

    Each relation has its own expression, because one for all would be too large for RE2's fast engine.
    """

    def __init__(self, triggers: Sequence[Sequence[str]]) -> None:
        self._exact = ["|".join(f"(?:{each})" for each in own) for own in triggers]
        self._in_a_line = list(map(_within_a_line, self._exact))
        self._is_everywhere = np.zeros(len(triggers), bool)
        columns: dict[str, list[int]] = defaultdict(list)
        for column, own in enumerate(triggers):
            choices = list(map(_rarest, own))
            self._is_everywhere[column] = not all(choices)
            for text in frozenset().union(*choices) if all(choices) else ():
                columns[text].append(column)
        self._automaton = BytesAhoCorasick([each.encode() for each in columns], implementation=Implementation.DFA)
        self._columns_of = np.zeros((len(columns), len(triggers)), bool)
        for row, own_columns in enumerate(columns.values()):
            self._columns_of[row, own_columns] = True

    def in_lines(self, lines: Sequence[str]) -> np.ndarray:
        """Tells for each line and relation whether a sentence of the line may match."""
        texts = pa.array(lines, pa.large_string())
        possible = np.tile(self._is_everywhere, (len(lines), 1))
        _, offsets, data = texts.buffers()
        found = self._automaton.find_matches_as_indexes(data.to_pybytes(), overlapping=True)
        strings, starts, _ = np.fromiter(chain.from_iterable(found), np.int64, 3 * len(found)).reshape(-1, 3).T
        rows = np.frombuffer(offsets, np.int64, len(lines) + 1).searchsorted(starts, "right") - 1
        hits, columns = self._columns_of[strings].nonzero()
        possible[rows[hits], columns] = True
        return _narrowed(texts, self._in_a_line, possible)

    def in_sentences(self, sentences: pa.Array, possible: np.ndarray) -> np.ndarray:
        """Tells for each sentence and relation whether it matches. `possible` has the row of each sentence's line."""
        return _narrowed(sentences, self._exact, possible)


def _narrowed(texts: pa.Array, expressions: Sequence[str], possible: np.ndarray) -> np.ndarray:
    found = np.zeros_like(possible)
    for column, expression in enumerate(expressions):
        if len(rows := np.flatnonzero(possible[:, column])):
            chosen = texts if len(rows) == len(texts) else texts.take(rows)
            found[rows, column] = pc.match_substring_regex(chosen, expression).to_numpy(zero_copy_only=False)
    return found


def _rarest(trigger: str) -> literals.Choice:
    choices = [] if _ONLY_IN_RE2.search(trigger) else literals.needed(trigger)
    return choices[0] if choices and literals.frequency(choices[0]) < _RARE else frozenset()


def _within_a_line(expression: str) -> str:
    """Drops the tests for the start and the end of the text, since a sentence may be anywhere in its line.

    A word boundary stays, because no sentence starts or ends in the middle of a word. Long gaps lose their limits,
    which RE2 is slow to count.
    """
    if _ONLY_IN_RE2.search(expression) or "{^" in expression:
        return ""
    return _PIECE.sub(lambda piece: "(?:)" if piece["edge"] else "*" if piece["gap"] else piece[0], expression)
