"""Turns a query into the network's inputs.

One row of tokens holds the passage and all of its wordings. The passage attends only to itself, and each wording to
itself and the passage, so wordings do not affect each other and the passage is read once.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exposure.errors import ExposureError
from exposure.models.relation.masking import MARK, OBJECT, OBJECT_AGAIN, SUBJECT, SUBJECT_AGAIN, masked
from exposure.models.relation.query import Query
from exposure.models.relation.tokenizer import open_tokenizer

ROLE_OF_MARK = {SUBJECT: 1, SUBJECT_AGAIN: 1, OBJECT: 2, OBJECT_AGAIN: 2}
PASSAGE, PADDING = 0, -1

# How many tokens are read before the first name, after the second, and at each end of the text between them.
_BEFORE, _AFTER, _BETWEEN = 20, 16, 26
# The base model was trained with a short query before its passage, so the passage's positions leave room for one.
_FIRST_POSITION, _PASSAGE_POSITION = 2, 16
_LONGEST_WORDING = 64
_BEFORE_A_DIGIT = re.compile(rf"{MARK.pattern}(?=\d{{1,4}}[年년])")
_NUMBER = re.compile(r"\d{3}|^[\d\W]+$")

Integers = NDArray[np.int64]
Token = tuple[int, int]
"""An id in the vocabulary, and a role: 1 for the subject, 2 for the object, and 0 for any other word."""


class Encoded(NamedTuple):
    tokens: Integers
    roles: Integers
    positions: Integers
    parts: Integers
    """For each token, `PASSAGE` or the number of its wording, from 1."""
    names: tuple[int, int]
    """Where the given mentions of the subject and the object are."""


class Encoder:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = open_tokenizer(tokenizer_file)
        self._start, self._end = ((token, 0) for token in self._tokenizer.encode("").ids)
        self._ellipsis = [(token, 0) for token in self._tokenizer.encode("...", add_special_tokens=False).ids]
        self._wording = lru_cache(maxsize=4096)(self._tokens_of_wording)

    def encode(self, query: Query) -> Encoded:
        tokens, places = self._tokens(masked(query), _stand_in(query.passage[slice(*query.object)]))
        first, second = sorted((places[SUBJECT], places[OBJECT]))
        between = tokens[first + 1 : second]
        if len(between) > 2 * _BETWEEN + len(self._ellipsis):
            between = between[:_BETWEEN] + self._ellipsis + between[-_BETWEEN:]
        head = [self._start, self._end, *tokens[max(first - _BEFORE, 0) : first]]
        row = [*head, tokens[first], *between, *tokens[second : second + 1 + _AFTER], self._end]
        names = len(head), len(head) + len(between) + 1
        positions = [_FIRST_POSITION, *range(_PASSAGE_POSITION, _PASSAGE_POSITION + len(row) - 1)]
        parts = [PASSAGE] * len(row)
        for number, wording in enumerate(map(self._wording, query.wordings), 1):
            row += wording
            positions += range(_FIRST_POSITION + 1, _FIRST_POSITION + 1 + len(wording))
            parts += [number] * len(wording)
        ids, roles = np.array(row, dtype=np.int64).T
        in_order = names if first == places[SUBJECT] else (names[1], names[0])
        return Encoded(ids, roles, np.array(positions, dtype=np.int64), np.array(parts, dtype=np.int64), in_order)

    def _tokens_of_wording(self, wording: str) -> list[Token]:
        text = MARK.sub(" ", wording).replace("{subject}", SUBJECT).replace("{object}", OBJECT).replace("’", "'")
        tokens, _ = self._tokens(text.rstrip(".。 "), "Y")
        if len(tokens) > _LONGEST_WORDING:
            raise ExposureError(f"the wording {wording!r} has over {_LONGEST_WORDING} tokens; give one short sentence")
        return tokens

    def _tokens(self, marked: str, object_: str) -> tuple[list[Token], dict[str, int]]:
        """The tokens of a text with a stand-in for each mark, and the token at which each kind of mark last stood."""
        text, starts = "", []
        # In Chinese a year may follow a name directly, and would melt into one token with its stand-in.
        pieces = MARK.split(_BEFORE_A_DIGIT.sub(r"\g<0> ", marked))
        for piece, mark in zip(pieces, MARK.findall(marked), strict=False):
            # Without a space, a stand-in could melt into one token with the letters beside it.
            text += piece + (" " if (text + piece)[-1:].isalnum() else "")
            starts.append((len(text), mark))
            text += "X" if ROLE_OF_MARK[mark] == 1 else object_
        encoding = self._tokenizer.encode(text + pieces[-1], add_special_tokens=False)
        tokens, places = [(token, 0) for token in encoding.ids], {}
        ends = [end for _, end in encoding.offsets]
        for start, mark in starts:
            places[mark] = place = min(int(np.searchsorted(ends, start, side="right")), len(tokens) - 1)
            tokens[place] = tokens[place][0], ROLE_OF_MARK[mark]
        return tokens, places


def _stand_in(name: str) -> str:
    """Of the object, the model learns only whether it is a number or date, a common noun, or a name."""
    return "1950" if _NUMBER.search(name) else "type" if name.islower() else "Y"


def network_inputs(rows: Sequence[Encoded], word_vectors: NDArray[np.floating]) -> dict[str, NDArray[np.generic]]:
    """The rows padded to one length, under the names that the network takes."""
    length = max(len(row.tokens) for row in rows)

    def stacked(field: str, padding: int = 0) -> Integers:
        table = np.full((len(rows), length), padding, dtype=np.int64)
        for line, row in zip(table, rows, strict=True):
            line[: len(row.tokens)] = getattr(row, field)
        return table

    parts = stacked("parts", PADDING)
    visible = (parts[:, None, :] == PASSAGE) | (parts[:, None, :] == parts[:, :, None])
    in_wording = parts[:, None, :] == np.arange(1, parts.max() + 1)[:, None]
    return {
        "words": np.asarray(word_vectors[stacked("tokens")], dtype=np.float32),
        "roles": stacked("roles"),
        "sides": (parts > PASSAGE).astype(np.int64),
        "positions": stacked("positions"),
        "attention": np.where(visible, 0, -1e4).astype(np.float32)[:, None],
        "names": (np.array([row.names for row in rows])[:, :, None] == np.arange(length)).astype(np.float32),
        "wordings": (in_wording / in_wording.sum(-1, keepdims=True).clip(1)).astype(np.float32),
    }


AXES = {name: {1: "tokens"} for name in ("words", "roles", "sides", "positions")} | {
    "attention": {2: "tokens", 3: "tokens"},
    "names": {2: "tokens"},
    "wordings": {1: "wordings", 2: "tokens"},
    "log_odds": {1: "wordings"},
}
"""The axes that vary from query to query."""
