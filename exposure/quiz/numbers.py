"""Reads numbers, in digits or in words, as values."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from exposure.quiz.vocabulary import listed, section

# A hyphen after a word or a figure is a dash, as in "10-12", and not a sign.
_SIGN = r"(?:(?<![\w)])(?<!\d )[-−–][$€£]?)?"
_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d{3})+|(?:[ \xa0\u2009\u202f]\d{3})+|(?:\.\d{3}){2,})(?!\d)"
NUMERAL = rf"{_SIGN}(?:{_GROUPED}(?:\.\d+)?|[1-9]/[2-9]\d?(?![\d/])|\d+(?:\.\d+|,\d\d?(?![\d,]))?|(?<![\w.])\.\d+)"
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {"x" * (n // 10) + _ROMAN_UNITS[n % 10]: n for n in range(1, 40)}


def value_of(numeral: str) -> Decimal:
    """Reads a match of `NUMERAL`. A comma before one or two digits is a decimal comma."""
    if "/" in numeral:
        above, below = numeral.split("/")
        return round(value_of(above) / value_of(below), 6)
    digits = re.sub(r"[^\d.]", "", re.sub(r",(?=\d\d?$)", ".", numeral))
    value = Decimal(digits.replace(".", "") if digits.count(".") > 1 else digits)
    return -value if numeral[0] in "-−–" else value


def written(value: Decimal) -> str:
    """Gives equal values one spelling, so that 3.50 is 3.5."""
    return f"{value.normalize() + 0:f}"


def roman(word: str) -> int | None:
    return _ROMAN.get(word)


def is_a_value(word: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(?:\.\d+)?", word))


@cache
def _values(kind: str) -> dict[str, Decimal]:
    entries = section("numbers")[kind]
    if isinstance(entries, str):
        entries = dict(zip(entries.split(), (*range(21), *range(30, 100, 10)), strict=True))
    return {word: Decimal(str(value)) for word, value in entries.items()}


def leading_number(words: Sequence[str]) -> tuple[Decimal, int]:
    """Reads the number that these words start with, and says how many words it has, which may be none.

    Only the first word may be in digits, as in "2.5 million".
    """
    cardinals, ordinals, scales = _values("cardinals"), _values("ordinals"), _values("scales")
    if words and words[0] in listed("minus"):
        value, length = leading_number(words[1:])
        return -value, length and length + 1
    if words and words[0] in _values("others"):
        return _values("others")[words[0]], 1
    # The next word must be worth less than `room`: "twenty" leaves room for "five", and "five" for nothing.
    total, group, room, length = Decimal(0), Decimal(0), Decimal(100), 0
    while length < len(words):
        word, following = words[length], "".join(words[length + 1 : length + 2])
        small = cardinals.get(word, ordinals.get(word))
        is_a_year = length == 1 and words[0] in cardinals and 10 < group <= 20 and cardinals.get(word, 0) >= 10
        if not length and is_a_value(word):
            group, room = Decimal(word), Decimal(0)
        elif small is not None and (small < room or is_a_year):
            group, room = group * (100 if is_a_year else 1) + small, Decimal(10 if small >= 20 else 0)
        elif word in scales:
            group, room = (group or 1) * scales[word], scales[word]
            if room > 100:
                total, group = total + group, Decimal(0)
        elif length and word in listed("point") and cardinals.get(following, 10) < 10:
            place, room = Decimal(1), Decimal(0)
            while length + 1 < len(words) and cardinals.get(words[length + 1], 10) < 10:
                place, length = place / 10, length + 1
                group += place * cardinals[words[length]]
        elif not (length and word in listed("and") and room >= 100 and following in cardinals | ordinals):
            break
        length += 1
        if word in ordinals:
            break
    return total + group, length
