"""What Unicode says of characters: which scripts put no spaces between words, and what each character folds to.

Folded words have no case, accents or wide forms. They are what `count` searches.
"""

import html
import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""Their letters, as the inside of a character class of the module `regex`."""
UNSPACED_LETTER = regex.compile(f"[{UNSPACED}]")
HAN = regex.compile(r"\p{Han}")

# How many characters say as much as one English word does.
_CHARACTERS_OF_A_WORD = (
    (HAN, 1.6),
    (regex.compile(r"[\p{Hiragana}\p{Katakana}]"), 3.0),
    (regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"), 5.5),
)
_LEAST_SHARE = 0.3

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


def characters_of_a_word(text: str) -> float | None:
    """Returns the length of a word in a text that is mostly without spaces, and None for any other text."""
    if text.isascii() or not UNSPACED_LETTER.search(text):
        return None
    found = [(len(script.findall(text)), length) for script, length in _CHARACTERS_OF_A_WORD]
    total = sum(count for count, _ in found)
    return total / sum(count / length for count, length in found) if total > _LEAST_SHARE * len(text) else None


def word_count(text: str) -> int:
    length = characters_of_a_word(text)
    return round(len(text) / length) if length else len(text.split())


def segments(text: str, code: str) -> list[str]:
    """Splits text into words, spaces and signs with ICU, which has dictionaries for the scripts without spaces."""
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(text, code))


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
