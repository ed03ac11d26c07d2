"""Turns the three queries about answers into the inputs of the network: a text, and then what is asked of it.

A token's role says whether its word also occurs on the other side. The network would need many more examples to find
that out for itself, above all in Chinese.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from exposure.language.passages import word_end, word_start
from exposure.language.scripts import UNSPACED, characters_of_a_word
from exposure.models.relation import named_encoding
from exposure.models.relation.named_encoding import LONGEST_ROW, OBJECT, OTHER, RELATION, SUBJECT, Piece, plain
from exposure.models.relation.query import AnswerQuery, PassageQuery, ReplyQuery, SpanQuery

network_inputs, AXES = named_encoding.network_inputs, named_encoding.AXES

# So many characters of a passage are read before and after the answer. A script without spaces needs fewer.
_MARGINS = {False: (280, 170), True: (90, 50)}
_LONGEST_QUESTION, _LONGEST_ANSWERS, _MOST_ANSWERS = 56, 48, 6
_WORD = regex.compile(rf"(?V1)([{UNSPACED}]|\d+|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+)")
_LINE_BREAKS = re.compile(r"(?<=\S)[^\S\n]*\n\s*(?=\S)")
_STEM = 5


class Encoded(NamedTuple):
    tokens: NDArray[np.int64]
    roles: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    """Where each token lies in the text. Both are 0 for the tokens of what is asked."""


class Encoder(named_encoding.Tokenizer):
    def encode(self, query: AnswerQuery) -> Encoded:
        text, question, answers = _of_a_passage(query) if isinstance(query, PassageQuery) else _of_a_reply(query)
        asked = [*self.tokens(question)[:_LONGEST_QUESTION], *self.tokens(answers)[:_LONGEST_ANSWERS]]
        own = self.tokens(text)
        # Of a long text, the start, the end and the surroundings of the answers are read.
        anchors = [0, len(own) - 1, *(at for at, token in enumerate(own) if token.role == OBJECT)]
        own = named_encoding.nearest(own, anchors, LONGEST_ROW - len(asked) - 3)
        asked = [token._replace(start=0, end=0) for token in asked]
        return Encoded(*np.array([self.start, *own, self.end, *asked, self.end], np.int64).T)


def _of_a_passage(query: PassageQuery) -> tuple[list[Piece], list[Piece], list[Piece]]:
    text, (start, end) = query.passage, query.answer
    before, after = _MARGINS[bool(characters_of_a_word(text[max(start - 40, 0) : end + 40]))]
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
