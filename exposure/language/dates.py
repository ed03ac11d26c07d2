"""Recognises and writes dates in their usual English spellings."""

import re
from collections.abc import Iterable
from datetime import date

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


def find_dates(text: str) -> Iterable[re.Match[str]]:
    year = YEAR.search(text)
    return DATE.finditer(text, max(year.start() - _LONGEST_BEFORE_THE_YEAR, 0)) if year else ()


def parse(text: str) -> date | None:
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
    if day := parse(text):
        return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
    return re.findall(r"\d{4}", text)[0]


def spellings(text: str) -> list[str]:
    """Returns every usual way to write the day that `text` names, or nothing if it names no day."""
    day = parse(text) if re.search(r"\d{4}", text) else None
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
