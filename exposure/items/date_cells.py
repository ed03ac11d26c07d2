"""Rewrites dates as databases and spreadsheets export them, so that they match the dates in running text."""

import re
from collections.abc import Sequence
from datetime import date

from exposure.items.rows import Row
from exposure.language import dates
from exposure.progress import say

_MONTHS = {name.lower()[:size]: number for number, name in enumerate(dates.MONTHS, 1) for size in (3, 9)} | {"sept": 9}
_TIME = r"(?:[T ](?P<time>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?) ?(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"\+?(?P<year>\d{4})(?P<sign>[-/])(?P<month>\d\d?)(?P=sign)(?P<day>\d\d?)",
        r"(?P<year>\d{4})(?P<sign>\.)(?P<month>\d\d)\.(?P<day>\d\d)",
        r"(?P<year>\d{4})(?P<sign>[-/])(?P<month>[a-z]{3,9})(?P=sign)(?P<day>\d\d?)",
        r"(?P<day>\d\d?)(?P<sign>[-/.]?)(?P<month>[a-z]{3,9})(?P=sign)(?P<year>\d{4}|\d\d)",
        r"(?P<month>[a-z]{3,9})(?P<sign>[-/])(?P<day>\d\d?)(?P=sign)(?P<year>\d{4}|\d\d)",
        r"(?P<day>\d\d?)(?P<sign>[-/.])(?P<month>\d\d?)(?P=sign)(?P<year>\d{4}|\d\d)",
    )
]
_ADVICE = "write dates as 1841-09-08 or 8 September 1841"


class _Ambiguous(ValueError):
    pass


def object_of(row: Row, column: str) -> str:
    """Returns a fact's object. A date that could be two different days is refused."""
    text = row.required(column)
    try:
        return _rewritten(text)
    except _Ambiguous as error:
        raise row.error(f"{column} is ambiguous: in {text}, {error}; {_ADVICE}") from None


def period_of(row: Row, column: str) -> str | None:
    """Returns the year, month or day in an optional column as 1841, 1841-09 or 1841-09-08, which sort by time."""
    if row.optional(column) is None:
        return None
    text = object_of(row, column)
    if day := dates.parse_english(text):
        return day.isoformat()
    if (named := re.fullmatch(r"([A-Za-z]+)\.?,? (\d{4})", text)) and named[1].lower() in _MONTHS:
        text = f"{named[2]}-{_MONTHS[named[1].lower()]:02}"
    if re.fullmatch(r"(?!0000)\d{4}(?:-(?:0[1-9]|1[0-2]))?", text):
        return text
    raise row.error(f"{column} is {text!r}, which is no date with a four-digit year, as in 1841, 1841-09 or 1841-09-08")


def with_dates(names: Sequence[str]) -> list[str]:
    """Rewrites the dates among aliases. An ambiguous one stays, since 9/11/01 may be just what the text says."""
    found = []
    for name in names:
        try:
            found.append(_rewritten(name))
        except _Ambiguous:
            found.append(name)
    return list(dict.fromkeys(found))


def answers_with_dates(row: Row, answers: Sequence[str], spell_out: bool = False, only_warn: bool = False) -> list[str]:
    """Rewrites the dates among answers, and refuses a row whose only answers are ambiguous dates.

    A question is counted by its answers as they are written, so `spell_out` adds the usual spellings of a date that
    is in ISO form. An answer that is already written in words, as in NQ-Open, stays as it is.
    """
    problems = list(map(_ambiguity, answers))
    if answers and all(problems) and not any(each in (row.optional("context") or "") for each in answers):
        error = row.error(f"the answer is ambiguous: in {answers[0]}, {problems[0]}; {_ADVICE}")
        if not only_warn:
            raise error
        say(str(error))
    found = []
    for answer in with_dates(answers):
        is_iso = spell_out and answer[0] in "+0123456789" and _FORMS[0].fullmatch(answer)
        found += (dates.english_spellings(answer) if is_iso else None) or [answer]
    return list(dict.fromkeys(found))


def _ambiguity(text: str) -> str | None:
    try:
        _rewritten(text)
    except _Ambiguous as error:
        return str(error)
    return None


def _rewritten(text: str) -> str:
    """Returns a date in ISO form if the matcher would not understand it as it is, and any other text unchanged."""
    if not text[-1].isdigit() and ":" not in text:
        return text
    form = next(filter(None, (each.fullmatch(text) for each in _FORMS)), None)
    if form is None or dates.parse_english(text):
        return text
    year, day = int(form["year"]), int(form["day"])
    month = int(form["month"]) if form["month"].isdigit() else _MONTHS.get(form["month"].lower())
    if month is None:
        return text
    if text.startswith("+") and day == 0 and month <= 12:  # Wikidata writes a year or a month with zeros
        return f"{dates.MONTHS[month - 1]} {year}" if month else str(year)
    may_be_swapped = form.re is _FORMS[-1]
    readings = {_day(year, month, day), _day(year, day, month) if may_be_swapped else None} - {None}
    if not readings:
        return text
    if len(form["year"]) == 2:
        # 10.4.11 and 4-3-12 are more often versions and scores than dates.
        if may_be_swapped and form["sign"] != "/" and not re.search(r"\b0\d", text):
            return text
        order = "day and month cannot be told apart, and " if len(readings) > 1 else ""
        raise _Ambiguous(f"{order}the year has no century")
    if len(readings) > 1:
        raise _Ambiguous("day and month cannot be told apart")
    if form["zone"] and form["time"].strip("0:.,"):
        raise _Ambiguous("the day depends on the time zone")
    return str(readings.pop())


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year or 2000, month, day)  # the year 00 has no century, and is refused for that
    except ValueError:
        return None
