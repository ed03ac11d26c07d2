"""Turns a query into the inputs of the masked network, which reads a passage with no names and no markup.

Hiding the names keeps the model from answering out of its own knowledge, which would favour famous facts.
"""

import html
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exposure.errors import ExposureError
from exposure.models.relation.encoding import open_tokenizer
from exposure.models.relation.query import Query, Span

# Characters for private use stand for the two given mentions, and for other mentions of the same names.
SUBJECT, OBJECT, SUBJECT_AGAIN, OBJECT_AGAIN = "\ue010", "\ue011", "\ue012", "\ue013"
MARK = re.compile("[\ue010-\ue013]")

_BLOCK_TAG = r"</?(?:p|div|br|hr|li|[uod]l|d[td]|h[1-6]|table|t[rdh]|blockquote)\b[^<>]{0,300}>"
_MARKUP = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"<sup\b[^<>]{0,300}>.{0,200}?</sup>|<ref\b[^<>]{0,300}>.{0,300}?</ref>", ""),
        (_BLOCK_TAG, "\n\n"),
        (r"</?[A-Za-z][A-Za-z0-9]*(?:\s[^<>]{0,300})?/?>", ""),
        (r"\[(?:\^?\d[\d,– -]{0,10}|[a-z]|(?:note|nb) \d+|[a-z ]{1,20} needed|edit)\]|[¹²³⁰⁴-⁹†‡]", ""),
        (r"!?\[([^\[\]]{0,200})\]\((?:[^()\s]|\([^()\s]*\)){1,300}(?: \"[^\"]{0,100}\")?\)", r"\1"),
        (r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]|]{1,200})\]\]", r"\1"),
        (r"^ *#{1,6} +(.*)$", r"\1\n"),
        (r"^ *> ?", ""),
        (r"^ *[*+•] +", "- "),
        (r"[*`]+|(?<!\w)_+|_+(?!\w)", ""),
    )
]
_PLAIN = str.maketrans("’‘“”\xa0\t", "''\"\"  ", "\r\xad\u200b")
# A line this long that ends in mid-sentence was wrapped. A shorter one is a heading or an entry in a list.
_WRAPPED_LINE = 30
_SENTENCE_END = re.compile(r"[.!?:;。！？][\"')]?$")
_LIST_ENTRY = re.compile(r"[-|]|\w[.)] |[\w ]{1,20}: ")
_OPEN_ENDED = re.compile(r"(?:,|\b(?:in|of|at|on|by|to|for|from|the|an?|and|was|is))$")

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


def masked(query: Query) -> str:
    """The passage on one line, with a mark for each mention of the two names."""
    text = _marked(query)
    for pattern, replacement in _MARKUP:
        text = _without(pattern, replacement, text)
    text = _on_one_line(_unescaped(text).translate(_PLAIN))
    names = {mark: _name(query.passage, span) for mark, span in _roles(query, SUBJECT_AGAIN, OBJECT_AGAIN)}
    return _with_other_mentions_marked(text, names)


def _roles(query: Query, of_subject: str, of_object: str) -> list[tuple[str, Span]]:
    return [(of_subject, query.subject), (of_object, query.object)]


def _name(passage: str, span: Span) -> str:
    return " ".join(MARK.sub(" ", passage[span[0] : span[1]]).translate(_PLAIN).split())


def _marked(query: Query) -> str:
    (first, (start, end)), (second, (next_start, next_end)) = sorted(
        _roles(query, SUBJECT, OBJECT), key=lambda role: role[1]
    )
    query.check()
    text = MARK.sub(" ", query.passage)
    return text[:start] + first + text[end:next_start] + second + text[next_end:]


def _without(markup: re.Pattern[str], replacement: str, text: str) -> str:
    def replace(match: re.Match[str]) -> str:
        # Markup stays where a name would go with it, as with a name in the address of a link.
        plain = match.expand(replacement)
        return plain if MARK.findall(plain) == MARK.findall(match[0]) else match[0]

    return markup.sub(replace, text)


def _unescaped(text: str) -> str:
    return re.sub(r"&#?\w{1,10};", lambda entity: MARK.sub(" ", html.unescape(entity[0])), text)


def _on_one_line(text: str) -> str:
    """The tokenizer drops line breaks, so those that are layout become a bar."""
    parts, previous, after_a_blank = [], "", False
    for line in (" ".join(line.split()) for line in text.split("\n")):
        if line:
            runs_on = not previous or _SENTENCE_END.search(previous) or (not after_a_blank and _wraps(previous, line))
            parts += [line] if runs_on else ["|", line]
            previous = line
        after_a_blank = not line
    return " ".join(parts)


def _wraps(line: str, following: str) -> bool:
    if _LIST_ENTRY.match(following):
        return False
    return following[0].islower() or len(line) >= _WRAPPED_LINE or bool(_OPEN_ENDED.search(line))


def _with_other_mentions_marked(text: str, names: dict[str, str]) -> str:
    for mark, name in sorted(names.items(), key=lambda each: -len(each[1])):
        if name:
            # Scripts without spaces have no word boundaries, so only alphabets end a name.
            text = re.sub(rf"(?<![0-9A-Za-zÀ-ԯ]){re.escape(name)}(?![0-9A-Za-zÀ-ԯ])", mark, text)
    surnames = {mark: _surname(name) for mark, name in names.items()}
    if len(set(surnames.values())) > 1:
        for mark, surname in surnames.items():
            if surname:
                # Beside another capitalised word, the surname is part of somebody else's name.
                alone = rf"(\b[A-Z][\w.]*\w |\b[A-Z]\. )?\b{re.escape(surname)}\b(?! [A-Z])"
                text = re.sub(alone, lambda found, mark=mark: _marked_unless_named(found, mark), text)  # type: ignore[misc]
    return text


def _surname(name: str) -> str:
    words = name.split()
    return words[-1] if 2 <= len(words) <= 3 and all(word[0].isupper() for word in words) else ""


def _marked_unless_named(found: re.Match[str], mark: str) -> str:
    return found[0] if found[1] else mark


class MaskedRow(NamedTuple):
    tokens: Integers
    roles: Integers
    positions: Integers
    parts: Integers
    """For each token, `PASSAGE` or the number of its wording, from 1."""
    names: tuple[int, int]
    """Where the given mentions of the subject and the object are."""


class MaskedEncoder:
    """One row of tokens holds the masked passage and all of its wordings.

    The passage attends only to itself, and each wording to itself and the passage. So wordings do not affect each
    other, and the passage is read once.
    """

    AXES: ClassVar[dict[str, dict[int, str]]] = {
        name: {1: "tokens"} for name in ("words", "roles", "sides", "positions")
    } | {
        "attention": {2: "tokens", 3: "tokens"},
        "names": {2: "tokens"},
        "wordings": {1: "wordings", 2: "tokens"},
        "log_odds": {1: "wordings"},
    }
    """The axes that vary from query to query."""

    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = open_tokenizer(tokenizer_file)
        self._start, self._end = ((token, 0) for token in self._tokenizer.encode("").ids)
        self._ellipsis = [(token, 0) for token in self._tokenizer.encode("...", add_special_tokens=False).ids]
        self._wording = lru_cache(maxsize=4096)(self._tokens_of_wording)

    def encode(self, query: Query) -> MaskedRow:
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
        return MaskedRow(ids, roles, np.array(positions, dtype=np.int64), np.array(parts, dtype=np.int64), in_order)

    @staticmethod
    def network_inputs(rows: Sequence[MaskedRow], word_vectors: NDArray[np.floating]) -> dict[str, NDArray[np.generic]]:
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
