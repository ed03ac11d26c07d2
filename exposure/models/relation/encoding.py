"""Turns queries into the inputs of the networks that see the names: the verifier's and the answer model's."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

from exposure.language.passages import LINE_BREAK_IN_A_WORD, word_end, word_start
from exposure.language.scripts import UNSPACED, UNSPACED_LETTER, characters_of_a_word
from exposure.models.relation.query import AnswerQuery, PassageQuery, Query, ReplyQuery, Span, SpanQuery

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

# So many characters of a passage are read before and after the answer. A script without spaces needs fewer.
_ANSWER_MARGINS = {False: (280, 170), True: (90, 50)}
_LONGEST_QUESTION, _LONGEST_ANSWERS, _MOST_ANSWERS = 56, 48, 6
_WORD = regex.compile(rf"(?V1)([{UNSPACED}]|\d+|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+)")
_LINE_BREAKS = re.compile(r"(?<=\S)[^\S\n]*\n\s*(?=\S)")
_STEM = 5


def open_tokenizer(file: Path) -> Tokenizer:
    """The encoders cut and pad their rows themselves, so the tokenizer does neither."""
    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # A page may well contain "<s>" or "[SEP]", and there it is text.
    tokenizer.encode_special_tokens = True
    return tokenizer


class NamedRow(NamedTuple):
    tokens: NDArray[np.int64]
    roles: NDArray[np.int64]


class Token(NamedTuple):
    id: int
    role: int
    start: int = 0
    end: int = 0


class Encoder:
    """What the encoders of the relation model that sees the names and of the answer model share."""

    AXES: ClassVar[dict[str, dict[int, str]]] = {"words": {1: "tokens"}, "roles": {1: "tokens"}}
    """The axes that vary from query to query."""

    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = open_tokenizer(tokenizer_file)
        self.start, self.end = (Token(each, OTHER) for each in self._tokenizer.encode("").ids)

    def tokens(self, pieces: Sequence[Piece]) -> list[Token]:
        encoding = self._tokenizer.encode("".join(text for text, _ in pieces), add_special_tokens=False)
        piece_ends = np.cumsum([len(text) for text, _ in pieces])
        owners = np.searchsorted(piece_ends, [end for _, end in encoding.offsets]).clip(max=len(pieces) - 1)
        found = zip(encoding.ids, owners.tolist(), encoding.offsets, strict=True)
        return [Token(each, pieces[owner][1], *span) for each, owner, span in found]

    @staticmethod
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


class NamedEncoder(Encoder):
    """A row is an excerpt of the passage, and then the claim."""

    def encode(self, query: Query) -> NamedRow:
        """The query must have one wording."""
        query.check()
        (wording,) = query.wordings
        claim, passage = self.tokens(_claim(query, wording))[:_LONGEST_CLAIM], self.tokens(_excerpt(query))
        named = [at for at, token in enumerate(passage) if token.role != OTHER] or [0]
        passage = nearest(passage, named, LONGEST_ROW - len(claim) - 3)
        return NamedRow(*np.array([self.start, *passage, self.end, *claim, self.end], np.int64).T[:2])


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


class AnswerRow(NamedTuple):
    tokens: NDArray[np.int64]
    roles: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    """Where each token lies in the text. Both are 0 for the tokens of what is asked."""


class AnswerEncoder(Encoder):
    """A row is a text, and then what is asked of it.

    A token's role says whether its word also occurs on the other side. The network would need many more examples to
    find that out for itself, above all in Chinese.
    """

    def encode(self, query: AnswerQuery) -> AnswerRow:
        text, question, answers = _of_a_passage(query) if isinstance(query, PassageQuery) else _of_a_reply(query)
        asked = [*self.tokens(question)[:_LONGEST_QUESTION], *self.tokens(answers)[:_LONGEST_ANSWERS]]
        own = self.tokens(text)
        # Of a long text, the start, the end and the surroundings of the answers are read.
        anchors = [0, len(own) - 1, *(at for at, token in enumerate(own) if token.role == OBJECT)]
        own = nearest(own, anchors, LONGEST_ROW - len(asked) - 3)
        asked = [token._replace(start=0, end=0) for token in asked]
        return AnswerRow(*np.array([self.start, *own, self.end, *asked, self.end], np.int64).T)


def _of_a_passage(query: PassageQuery) -> tuple[list[Piece], list[Piece], list[Piece]]:
    text, (start, end) = query.passage, query.answer
    before, after = _ANSWER_MARGINS[bool(characters_of_a_word(text[max(start - 40, 0) : end + 40]))]
    spans = (word_start(text, start, before), start), (start, end), (end, word_end(text, end, after))
    head, answer, tail = (plain(text[slice(*span)]) for span in spans)
    asked, found = _stems(query.question), _stems(f"{head} {answer} {tail}")

    def in_the_passage(word: str) -> int:
        return SUBJECT if word[:_STEM] in asked else OTHER

    return (
        [*_marked(head, in_the_passage), (answer, OBJECT), *_marked(tail, in_the_passage)],
        _marked(_as_a_question(query.question), lambda word: SUBJECT if word[:_STEM] in found else RELATION),
        [(answer, OBJECT)],
    )


def _of_a_reply(query: ReplyQuery | SpanQuery) -> tuple[list[Piece], list[Piece], list[Piece]]:
    # The tokenizer takes line breaks for spaces. The mark for them has their length, so that offsets stay the same.
    reply = _LINE_BREAKS.sub(lambda found: "¶".ljust(len(found[0])), query.reply)
    said, asked = _words(reply), _stems(query.question)
    answers = query.answers if isinstance(query, ReplyQuery) else ()
    # Some benchmarks have dozens of aliases. Those of which the reply has most are read.
    answers = tuple(sorted(answers, key=lambda each: -len(_words(each) & said) / max(len(_words(each)), 1)))
    shown = " ; ".join(answers[:_MOST_ANSWERS])
    accepted = _words(shown)
    return (
        _marked(reply, lambda word: OBJECT if word in accepted else SUBJECT if word[:_STEM] in asked else OTHER),
        [("Judge: " if answers else "Find: ", RELATION), (_as_a_question(query.question), OTHER)],
        _marked(f"Accepted: {shown}" if answers else "", lambda word: OBJECT if word in said else RELATION),
    )


def _as_a_question(text: str) -> str:
    return text.strip().rstrip("?？ ") + "?"


def _marked(text: str, role_of: Callable[[str], int]) -> list[Piece]:
    pieces = _WORD.split(text)
    return [(piece, role_of(_folded(piece)) if number % 2 else OTHER) for number, piece in enumerate(pieces)]


def _words(text: str) -> set[str]:
    return set(map(_folded, _WORD.findall(text)))


def _stems(text: str) -> set[str]:
    """Words of one or two letters are in most texts, and are left out."""
    return {word[:_STEM] for word in _words(text) if len(word) > 2 or not (word.isascii() and word.isalpha())}


def _folded(word: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(each))
