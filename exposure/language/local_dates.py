"""Recognises and writes dates in languages other than English, with the month names and patterns of Unicode's CLDR."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from exposure.language import dates
from exposure.language.packs import Language

_FIELD = re.compile(r"'[^']*'|y+|[ML]+|d+|G+|\s+|.")
_YEAR = r"(?<![\d.,/])(?P<year>1\d{3}|20\d\d)(?![\d]|[.,/]\d)"


class FoundDate(NamedTuple):
    start: int
    end: int
    day: date | None
    """None for a year alone."""


def parse(text: str, language: Language) -> date | None:
    """Reads the language's own spellings, and the English and ISO ones."""
    if (day := dates.parse(text)) or language.is_english:
        return day
    return next((each.day for each in find(text, language) if each.start == 0 and each.end >= len(text) - 3), None)


def spellings(text: str, language: Language) -> list[str]:
    """Returns the usual ways to write the day that `text` names, with the commonest first, or nothing."""
    if language.is_english:
        return dates.spellings(text)
    if not re.search(r"\d{4}", text) or not (day := parse(text, language)):
        return []
    traits, found = language.traits, []
    days = [str(day.day), f"{day.day:02}", *([traits.first_day] if day.day == 1 and traits.first_day else [])]
    for parts in _patterns(language):
        is_named = any(part.startswith(("MMM", "LLL")) for part in parts)
        for year in dict.fromkeys((day.year, day.year + traits.years_ahead)):
            for number in days:
                padded = f"{day.month:0{len(number) if number[0] == '0' else 1}}"
                months = _months(language)[day.month] if is_named else [padded, f"{day.month:02}"]
                for month in months:
                    values = {"y": str(year), "M": month, "L": month, "d": number}
                    found.append("".join(values.get(part[0]) or part.strip("'") for part in parts))
    return list(dict.fromkeys([*found, day.isoformat()]))


def find(text: str, language: Language) -> Iterator[FoundDate]:
    """Yields each day and each year that stands alone, in the order of the text."""
    found: list[FoundDate] = []
    for expression in _expressions(language) if re.search(r"\d{4}", text) else ():
        for match in expression.finditer(text):
            if not any(each.start < match.end() and match.start() < each.end for each in found):
                with suppress(ValueError):
                    found.append(FoundDate(*match.span(), _day_of(match, language)))
    return iter(sorted(found))


def _day_of(match: re.Match[str], language: Language) -> date | None:
    if "day" not in match.groupdict():
        return None
    month = _month_numbers(language).get(match["month"].lower()) or int(match["month"])
    day = 1 if match["day"].lower() == language.traits.first_day else int(match["day"])
    return date(int(match["year"]), month, day)


@cache
def _locale(language: Language) -> Any:
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language.code)
    except UnknownLocaleError:
        return None


@cache
def _patterns(language: Language) -> list[list[str]]:
    """Each pattern as its fields and literals. An era, and a word such as "г." after the year, are left out."""
    if (locale := _locale(language)) is None:
        return []
    patterns = [locale.date_formats["long"].pattern, *language.traits.dates, locale.date_formats["medium"].pattern]
    patterns += [str(locale.datetime_skeletons["yMd"]), "y-MM-dd"]
    plain = (re.sub(r"(?<=y)\s?'[^']*'\.?$|(?<=y)\.$|G+\s?|[\u200e\u200f]", "", each) for each in patterns)
    return [[" " if part.isspace() else part for part in _FIELD.findall(each)] for each in dict.fromkeys(plain)]


@cache
def _months(language: Language) -> dict[int, list[str]]:
    names = [_locale(language).months["format"][width] for width in ("wide", "abbreviated")]
    return {number: list(dict.fromkeys(each[number] for each in names)) for number in range(1, 13)}


@cache
def _month_numbers(language: Language) -> dict[str, int]:
    if _locale(language) is None:
        return {}
    return {name.lower(): number for number, names in _months(language).items() for name in names}


@cache
def _expressions(language: Language) -> list[re.Pattern[str]]:
    names = "|".join(map(re.escape, sorted(_month_numbers(language), key=len, reverse=True)))
    first = f"{language.traits.first_day}|" if language.traits.first_day else ""

    def expression(part: str) -> str:
        if part[0] in "ML":
            return f"(?P<month>{names})" if len(part) > 2 else r"(?P<month>\d\d?)"
        fields = {"y": r"(?P<year>\d{4})", "d": rf"(?P<day>{first}\d\d?)", " ": r"\s*"}
        return fields.get(part[0]) or r"\s?" * (not part.isascii()) + re.escape(part.strip("'"))

    whole = [rf"(?<!\d){''.join(map(expression, parts))}(?!\d)" for parts in _patterns(language)]
    return [re.compile(each, re.IGNORECASE) for each in (*whole, _YEAR)]
