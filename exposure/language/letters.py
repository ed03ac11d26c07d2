"""What each character folds to, and whether it goes on with the word before it."""

import html
import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from exposure.language.scripts import UNSPACED_LETTER

REFERENCE = re.compile(r"&#?[0-9A-Za-z]{2,8};")
MOST_LETTERS = 3

# A Thai or Lao vowel that is written before its consonant opens a word, and one that is written after it closes one.
SPACE, DROPPED, UNDERSCORE, LETTER, KATAKANA, HANGUL, ALONE, OPENS, CLOSES = _KINDS = range(1, 10)
JOINS = np.zeros((len(_KINDS) + 1,) * 2, bool)
"""Whether a character of the second kind goes on with a word that ends in one of the first."""
JOINS[np.ix_((LETTER, UNDERSCORE), (LETTER, UNDERSCORE))] = True
JOINS[(KATAKANA, HANGUL, OPENS, ALONE, CLOSES), (KATAKANA, HANGUL, ALONE, CLOSES, CLOSES)] = True

_KIND_OF_SCRIPT = (
    (regex.compile(r"[\p{Katakana}ー]"), KATAKANA),
    (regex.compile(r"\p{Hangul}"), HANGUL),
    (regex.compile("[เ-ไເ-ໄ]"), OPENS),
    (regex.compile("[ะาๅະາ]"), CLOSES),
    (UNSPACED_LETTER, ALONE),
)
# Unicode keeps these apart, and some language takes each pair for one letter.
_SAME_LETTER = str.maketrans("ıىیک", "iييك")
_STRETCHES_ARABIC = "\u0640"

_ASCII_WORD = re.compile(r"[a-z0-9]+(?:_+[a-z0-9]+)*")


class Folded(NamedTuple):
    kind: int
    letters: str


@cache
def fold(character: str) -> Folded:
    category = unicodedata.category(character)
    if category[0] == "M" or (category == "Cf" and character != "\u200b") or character == _STRETCHES_ARABIC:
        return Folded(DROPPED, "")
    if character == "_":
        return Folded(UNDERSCORE, "_")
    if category == "Nd":
        return Folded(LETTER, str(unicodedata.digit(character)))
    # A Roman numeral such as Ⅱ, and the Chinese zero, are letters that Unicode files under numbers.
    if category[0] != "L" and category != "Nl":
        return Folded(SPACE, "")
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    found = "".join(each for each in parts if each.isalnum()).translate(_SAME_LETTER)
    if not found:
        return Folded(DROPPED, "")
    kind = next((kind for script, kind in _KIND_OF_SCRIPT if script.match(found)), LETTER)
    return Folded(kind, found[: min(MOST_LETTERS, len(character.encode()))])


def has_letters(text: str) -> bool:
    """Tells whether the text has a letter or a digit, without which it cannot be searched for."""
    return any(fold(each).kind > UNDERSCORE for each in unescaped(text))


def unescaped(text: str) -> str:
    """Replaces each HTML character reference, such as "&nbsp;", with its character."""
    return REFERENCE.sub(lambda found: character_of(found[0]) or found[0], text) if "&" in text else text


@lru_cache(maxsize=4096)
def character_of(reference: str) -> str | None:
    character = html.unescape(reference)
    return character if len(character) == 1 else None


def folded_words(text: str) -> list[str]:
    """The words that a `FoldedBatch` finds in this text. This is slower, and gives them as strings."""
    text = unescaped(text)
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    folded = [each for each in map(fold, text) if each.kind != DROPPED]
    pieces = (
        now.letters if JOINS[before.kind, now.kind] else f" {now.letters}"
        for before, now in pairwise([fold(" "), *folded])
    )
    return [bare for word in "".join(pieces).split() if (bare := word.strip("_"))]


def fold_name(name: str) -> bytes:
    """Returns the name's folded words between spaces. It is empty if the name has no letter or digit."""
    found = folded_words(name)
    return f" {' '.join(found)} ".encode() if found else b""
