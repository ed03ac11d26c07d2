"""Compares dates and figures by their values."""

from collections.abc import Sequence
from decimal import Decimal

from exposure.quiz.asked import Asked
from exposure.quiz.numbers import is_a_value
from exposure.quiz.phrases import Phrase
from exposure.quiz.vocabulary import listed
from exposure.quiz.words import MONTH_KEYS, Kind, is_listed


def agree(given: Phrase, gold: Phrase, asked: Asked) -> bool:
    eras = [{key for key in each.keys if key in listed("before_our_era")} for each in (given, gold)]
    units = [{key for key in each.keys if is_listed(key, "units")} for each in (given, gold)]
    if (eras[0] and not eras[1] and gold.is_a_date) or (all(units) and units[0].isdisjoint(units[1])):
        return False
    if any(key in MONTH_KEYS for each in (given, gold) for key in each.keys):
        return _are_one_date(given, gold, asked)
    ours, theirs = _figures(given), _figures(gold)
    if len(ours) == 1 and len(theirs) == 2 and all(map(is_a_value, [*ours, *theirs])):
        return ours[0] in theirs or Decimal(theirs[0]) <= Decimal(ours[0]) <= Decimal(theirs[1])
    if len(ours) == 2 and len(theirs) == 1:
        # A season such as 2001–02 stands for its years, but "10 to 20" is no answer of 10.
        return gold.is_a_date and theirs[0] in ours
    return ours == theirs


def _figures(phrase: Phrase) -> Sequence[str]:
    """The second year of "1939–45" is written out."""
    found = [word.key for word in phrase.words if word.kind is Kind.NUMBER]
    if len(found) == 2 and phrase.words[0].is_a_year and len(found[1]) <= 2:
        return [found[0], found[0][:2] + found[1].zfill(2)]
    return found


def _are_one_date(given: Phrase, gold: Phrase, asked: Asked) -> bool:
    """One may be less exact than the other, unless the day is asked for. No part may differ."""
    ours, theirs = _parts(given), _parts(gold)
    if any(one and other and one.isdisjoint(other) for one, other in zip(ours, theirs, strict=True)):
        return False
    years, months, days = (bool(one & other) for one, other in zip(ours, theirs, strict=True))
    if days and months and _days_of(given) and _days_of(gold) and _days_of(given).isdisjoint(_days_of(gold)):
        return False
    if asked.wants("a_day") and theirs[2] and not days:
        return False
    return years or (months and (days or not (theirs[0] or theirs[2]) or asked.wants("a_month")))


def _parts(phrase: Phrase) -> tuple[set[str], set[str], set[str]]:
    figures = {word.key for word in phrase.words if word.kind is Kind.NUMBER}
    months = figures & set(MONTH_KEYS)
    years = {key for key in figures - months if len(key) > 2}
    return years, months, figures - months - years


def _days_of(phrase: Phrase) -> set[tuple[str, str]]:
    """The readings of a date in figures, each a day and a month. A date in words has just one."""
    _, months, days = _parts(phrase)
    if len(months) > 1 and len({word.start for word in phrase.words}) == 1:
        return set(zip(phrase.keys[0:-1:2], phrase.keys[1::2], strict=True))
    return {(day, month) for day in days for month in months}
