"""Knows the scripts that put no spaces between words, and the script of each language."""

from functools import cache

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
_SEVERAL_SCRIPTS = {"zh": "Han", "ja": "Han Hiragana Katakana", "ko": "Hangul Han", "sr": "Cyrillic Latin"}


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


def is_in_script(text: str, code: str) -> bool:
    """Tells whether the text has a letter of a script in which this language is written."""
    return bool(_script_of(code).search(text))


@cache
def _script_of(code: str) -> regex.Pattern[str]:
    if code == "en":
        return regex.compile(r"\p{Latin}")
    from babel.core import get_global

    usual = get_global("likely_subtags").get(code, "und_Zyyy").split("_")[1]
    scripts = _SEVERAL_SCRIPTS.get(code, usual).split()
    return regex.compile(r"\p{L}" if usual == "Zyyy" else "|".join(rf"\p{{Script={each}}}" for each in scripts))


def segments(text: str, code: str) -> list[str]:
    """Splits text into words, spaces and signs with ICU, which has dictionaries for the scripts without spaces."""
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(text, code))
