"""Turns a query into the inputs of the network that sees the names: an excerpt of the passage, and then the claim."""

import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exposure.language.passages import LINE_BREAK_IN_A_WORD, word_end, word_start
from exposure.language.scripts import UNSPACED_LETTER
from exposure.models.relation.query import Query, Span
from exposure.models.relation.tokenizer import open_tokenizer

OTHER, SUBJECT, OBJECT, RELATION, PADDING = ROLES = range(5)
LONGEST_ROW = 256
_LONGEST_CLAIM = 64
# So many characters are read before the first name and after the second. Of a long stretch between them, only the head
# and the tail are read. A script without spaces says as much in fewer characters.
_MARGINS = {False: (100, 70, 110, 170), True: (40, 28, 44, 68)}
_SLOT = re.compile(r"(\{subject\}|\{object\})")
_PLAIN = str.maketrans("’‘“”\xa0", "''\"\" ", "\r\xad\u200b")
# The tokenizer takes line breaks and tabs for spaces, and the layout of lists and tables would be lost.
_MARKUP = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (LINE_BREAK_IN_A_WORD.pattern, ""),
        (r"</t[dh]>|\t+", " | "),
        (r"</?(?:p|div|br|li|tr|h[1-6])\b[^<>]{0,300}>", "\n"),
        (
            r"</?[A-Za-z][A-Za-z0-9]*(?:\s[^<>]{0,300})?/?>|\[\d{1,3}\]|\]\(\S{1,300}\)|\*\*|__|(?:\|\s*:?-+:?\s*)+\|",
            "",
        ),
        (r"\s*\n\s*", " ¶ "),
    )
]

Piece = tuple[str, int]
"""Text, and the role of its tokens."""


class Encoded(NamedTuple):
    tokens: NDArray[np.int64]
    roles: NDArray[np.int64]


class Token(NamedTuple):
    id: int
    role: int
    start: int = 0
    end: int = 0


class Tokenizer:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = open_tokenizer(tokenizer_file)
        self.start, self.end = (Token(each, OTHER) for each in self._tokenizer.encode("").ids)

    def tokens(self, pieces: Sequence[Piece]) -> list[Token]:
        encoding = self._tokenizer.encode("".join(text for text, _ in pieces), add_special_tokens=False)
        piece_ends = np.cumsum([len(text) for text, _ in pieces])
        owners = np.searchsorted(piece_ends, [end for _, end in encoding.offsets]).clip(max=len(pieces) - 1)
        found = zip(encoding.ids, owners.tolist(), encoding.offsets, strict=True)
        return [Token(each, pieces[owner][1], *span) for each, owner, span in found]


class Encoder(Tokenizer):
    def encode(self, query: Query) -> Encoded:
        """The query must have one wording."""
        query.check()
        (wording,) = query.wordings
        claim, passage = self.tokens(_claim(query, wording))[:_LONGEST_CLAIM], self.tokens(_excerpt(query))
        named = [at for at, token in enumerate(passage) if token.role != OTHER] or [0]
        passage = nearest(passage, named, LONGEST_ROW - len(claim) - 3)
        return Encoded(*np.array([self.start, *passage, self.end, *claim, self.end], np.int64).T[:2])


def nearest(tokens: list[Token], anchors: Sequence[int], room: int) -> list[Token]:
    """Leaves out the tokens that lie furthest from any anchor, until the rest fit into `room`."""
    if len(tokens) <= room:
        return tokens
    distance = np.abs(np.arange(len(tokens))[:, None] - anchors).min(axis=1)
    return [tokens[at] for at in np.sort(np.argsort(distance, kind="stable")[:room])]


def excerpt_of(text: str, subject: Span, object_: Span) -> list[Span]:
    """The part of a text that the model reads. It has two spans if the names lie far apart."""
    left, right = sorted((subject, object_))
    around = text[max(left[0] - 20, 0) : left[1] + 20]
    before, after, head, tail = _MARGINS[len(UNSPACED_LETTER.findall(around)) > len(around) / 3]
    start, end = word_start(text, left[0], before), word_end(text, right[1], after)
    if right[0] - left[1] <= head + tail + before // 2:
        return [(start, end)]
    return [(start, word_end(text, left[1], head)), (word_start(text, right[0], tail), end)]


def _excerpt(query: Query) -> list[Piece]:
    text, spans = query.passage, excerpt_of(query.passage, query.subject, query.object)
    (first, first_role), (second, second_role) = sorted([(query.subject, SUBJECT), (query.object, OBJECT)])
    between = text[first[1] : second[0]]
    if len(spans) > 1:
        between = f"{text[first[1] : spans[0][1]]} ... {text[spans[1][0] : second[0]]}"
    texts = text[spans[0][0] : first[0]], text[slice(*first)], between, text[slice(*second)]
    roles = OTHER, first_role, OTHER, second_role, OTHER
    return list(zip(map(plain, (*texts, text[second[1] : spans[-1][1]])), roles, strict=True))


def _claim(query: Query, wording: str) -> list[Piece]:
    subject, object_ = query.names or (query.passage[slice(*query.subject)], query.passage[slice(*query.object)])
    names = {"{subject}": (plain(subject), SUBJECT), "{object}": (plain(object_), OBJECT)}
    return [names.get(part) or (plain(part), RELATION) for part in _SLOT.split(wording.rstrip(". "))]


def plain(text: str) -> str:
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    return html.unescape(text).translate(_PLAIN)


def network_inputs(
    rows: Sequence[Sequence[NDArray[np.int64]]], word_vectors: NDArray[np.floating]
) -> dict[str, NDArray[np.generic]]:
    """The rows padded to one length, under the names that the network takes."""
    length = max(len(row[0]) for row in rows)
    # A CPU compiles its products anew for each shape, so batches come in few lengths.
    length += -length % 8 * (len(rows) > 1)
    tokens, roles = np.zeros((len(rows), length), np.int64), np.full((len(rows), length), PADDING)
    for number, (own_tokens, own_roles, *_) in enumerate(rows):
        tokens[number, : len(own_tokens)], roles[number, : len(own_roles)] = own_tokens, own_roles
    return {"words": np.asarray(word_vectors[tokens], np.float32), "roles": roles}


AXES = {"words": {1: "tokens"}, "roles": {1: "tokens"}}
"""The axes that vary from query to query."""
