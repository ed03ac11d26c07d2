"""The scripts that put no spaces between words."""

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
