"""Dates and numbers that are near a given one, and are written just like it."""

import math
import re
from calendar import isleap
from collections.abc import Callable, Iterable
from typing import NamedTuple

from exposure.language.dates import MONTHS

# A model finds later years unlikely in any statement. It is a constant, since options must not change with the day.
_LATEST_YEAR = 2024
_STEPS = 20
# A number that differs by less than this share may be another measurement of the same thing.
_LEAST_DIFFERENCE = 0.05
_MOST_DIGITS = 30


class Nearby(NamedTuple):
    """What lies on each side of something, with the nearest first."""

    below: list[str]
    above: list[str]


def times_near(text: str) -> Nearby:
    """Changes the year, or else the one number or the month. A span of years gives none, since another may overlap."""
    numbers = list(re.finditer(r"\d+", text))
    years = [each for each in numbers if len(each[0]) > 2]
    if not numbers and text in MONTHS:
        return _around(MONTHS.index(text), range(len(MONTHS)), MONTHS.__getitem__)
    if len(years or numbers) != 1 or re.fullmatch(r"\d{4} ?[-–] ?\d{2,4}", text):
        return Nearby([], [])
    (number,) = years or numbers
    value, before, after = int(number[0]), text[: number.start()], text[number.end() :]
    is_a_leap_day = "29" in (each[0] for each in numbers) and bool(years)
    step = 10 if after.startswith("s") and not after.startswith("st") else 4 if is_a_leap_day else 1
    highest = _LATEST_YEAR if years else 21 if "century" in text else 28
    steps = range(value - _STEPS * step, value + _STEPS * step + 1, step)
    values = [each for each in steps if each > 0 and (each <= highest or value > highest)]
    values = [each for each in values if isleap(each) or not is_a_leap_day]
    if not years and any(month in text for month in MONTHS):
        values = list(range(1, highest + 1))
    return _around(value, values, lambda each: before + str(each) + re.sub(r"^(st|nd|rd|th)\b", _ordinal(each), after))


def numbers_near(text: str) -> Nearby:
    """Keeps the unit, the separators and the outer zeros and a final 5, so that the number looks no rounder."""
    found = re.search(r"[1-9](?:[\d.,]*[1-9])?", text)
    if not found or len(found[0]) > _MOST_DIGITS:
        return Nearby([], [])
    digits = re.sub(r"\D", "", found[0])
    value, before, after = int(digits), text[: found.start()], text[found.end() :]
    step = max(1, round(value * _LEAST_DIFFERENCE))
    if value > 10 and value % 10 == 5:
        step = 10 * math.ceil(step / 10)
    steps = range(value - _STEPS * step, value + _STEPS * step + 1, step)
    values = [each + (each % 10 == 0 and step > 1) for each in steps]
    values = [each for each in values if each > 0 and len(str(each)) == len(digits) and each % 10]
    if not re.search(r"\d", before + after) and found[0] == digits and value < 100:
        # Small counts are not rounded, and nine digits alone would be too few.
        return _around(value, [each for each in steps if each > 0], lambda each: f"{before}{each}{after}")

    def written(number: int) -> str:
        own = iter(str(number))
        return before + re.sub(r"\d", lambda _: next(own), found[0]) + after

    return _around(value, values, written)


def _around(value: int, values: Iterable[int], written: Callable[[int], str]) -> Nearby:
    ordered = sorted(set(values))
    below, above = [each for each in reversed(ordered) if each < value], [each for each in ordered if each > value]
    return Nearby(list(map(written, below)), list(map(written, above)))


def _ordinal(number: int) -> str:
    return "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
