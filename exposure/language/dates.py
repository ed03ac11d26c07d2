"""Recognises and writes dates.

English and ISO spellings are read in every language, since files of facts have them. A language's own spellings come
from the month names and patterns of Unicode's CLDR.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from exposure.language.packs import Language

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_MONTH = rf"(?:{'|'.join(MONTHS)}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.?)"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d{3}|20\d{2})"
_WRITTEN = rf"(?:{_DAY}\s(?:of\s)?{_MONTH}|{_MONTH}\s{_DAY}),?\s{_YEAR}"

DATE = re.compile(rf"\b(?:{_WRITTEN}|{_YEAR}-\d\d-\d\d|(?:{_MONTH},?\s)?{_YEAR})\b(?!\s?(?:BCE?|B\.C\.)|[,./]\d)")
YEAR = re.compile(r"[12]\d{3}")
"""Every date holds this, which is much quicker to find."""
_LONGEST_BEFORE_THE_YEAR = len("22nd of September, ")
AMBIGUOUS = re.compile(r"\d\d?([-/.])\d\d?\1\d{4}")

_FIELD = re.compile(r"'[^']*'|y+|[ML]+|d+|G+|\s+|.")
_YEAR_ALONE = r"(?<![\d.,/])(?P<year>1\d{3}|20\d\d)(?![\d]|[.,/]\d)"

# Common Crawl names a crawl by its year and week. Its first ones have a year or two years, as in CC-MAIN-2009-2010.
_CRAWL = re.compile(r"(?:CC-MAIN-)?(?P<year>20\d\d)(?:-(?P<week>\d\d)|-20\d\d)?", re.IGNORECASE)
_PERIOD = re.compile(r"(?P<year>[12]\d{3})(?:[-/]?(?P<month>\d\d)(?:[-/]?(?P<day>\d\d)(?:[T ]?\d.*)?)?)?")


def find_dates(text: str) -> Iterable[re.Match[str]]:
    year = YEAR.search(text)
    return DATE.finditer(text, max(year.start() - _LONGEST_BEFORE_THE_YEAR, 0)) if year else ()


def parse_english(text: str) -> date | None:
    """Returns the day that `text` names. A year alone, a month and the ambiguous 01/02/1900 give None."""
    try:
        if iso := re.fullmatch(r"\+?(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]00:00:00Z?)?", text):
            return date(*map(int, iso.groups()))
        if re.fullmatch(_WRITTEN, text):
            day, year = re.findall(r"\d+", text)
            month = next(number for number, name in enumerate(MONTHS, 1) if name[:3] in text)
            return date(int(year), month, int(day))
    except ValueError:
        pass
    return None


def canonical(text: str) -> str:
    """Returns the spelling of a date that facts use: "12 February 1809", or only the year if no day is given."""
    if day := parse_english(text):
        return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
    return re.findall(r"\d{4}", text)[0]


def english_spellings(text: str) -> list[str]:
    """Returns every usual way to write the day that `text` names, or nothing if it names no day."""
    day = parse_english(text) if re.search(r"\d{4}", text) else None
    if day is None:
        return []
    month = MONTHS[day.month - 1]
    short = {"May": [], "September": ["Sep", "Sept"]}.get(month, [month[:3]])
    suffix = "th" if 11 <= day.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    forms = [day.isoformat()]
    for name in (month, *short, *(f"{each}." for each in short)):
        for number in (str(day.day), f"{day.day:02}", f"{day.day}{suffix}"):
            for stem in (f"{number} {name}", f"{name} {number}", f"{number} of {name}"):
                forms += [f"{stem} {day.year}", f"{stem}, {day.year}"]
    return list(dict.fromkeys(forms))


class FoundDate(NamedTuple):
    start: int
    end: int
    day: date | None
    """None for a year or a month alone."""


def parse(text: str, language: Language) -> date | None:
    """Reads the language's own spellings, and the English and ISO ones."""
    if (day := parse_english(text)) or not language.traits.has_cldr_dates:
        return day
    return next((each.day for each in find(text, language) if each.start == 0 and each.end >= len(text) - 3), None)


def spellings(text: str, language: Language) -> list[str]:
    """Returns the usual ways to write the day that `text` names, or nothing if it names no day."""
    if not language.traits.has_cldr_dates:
        return english_spellings(text)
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


def as_usually_written(text: str, language: Language) -> str:
    """Rewrites a day in CLDR's first spelling, since a file may give it in English. Any other text stays as it is."""
    written = spellings(text, language) if language.traits.has_cldr_dates else []
    return written[0] if written else text


def find(text: str, language: Language) -> Iterator[FoundDate]:
    """Yields each day and each year that stands alone, in the order of the text."""
    if not language.traits.has_cldr_dates:
        return (FoundDate(*each.span(), parse_english(each[0])) for each in find_dates(text))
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
    return [re.compile(each, re.IGNORECASE) for each in (*whole, _YEAR_ALONE)]


def first_days(values: Iterable[str]) -> dict[str, date]:
    """The first day of each year, month, day or crawl. It is empty unless all the values that are not empty are such.

    2023-06 is a month, unless another value, such as 2023-50, shows that the numbers are weeks.
    """
    named = [value for value in values if value]
    for read in (_of_a_date, _of_a_crawl):
        try:
            return {value: read(value) for value in named}
        except ValueError:
            continue
    return {}


def _of_a_date(value: str) -> date:
    if not (found := _PERIOD.fullmatch(value)):
        raise ValueError(value)
    return date(int(found["year"]), int(found["month"] or 1), int(found["day"] or 1))


def _of_a_crawl(value: str) -> date:
    if not (found := _CRAWL.fullmatch(value)):
        raise ValueError(value)
    year = int(found["year"])
    return date.fromisocalendar(year, int(found["week"]), 1) if found["week"] else date(year, 1, 1)
