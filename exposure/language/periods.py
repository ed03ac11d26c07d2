"""Reads the values of a group, such as the names of crawls, as dates."""

import re
from collections.abc import Iterable
from datetime import date

# Common Crawl names a crawl by its year and week. Its first ones have a year or two years, as in CC-MAIN-2009-2010.
_CRAWL = re.compile(r"(?:CC-MAIN-)?(?P<year>20\d\d)(?:-(?P<week>\d\d)|-20\d\d)?", re.IGNORECASE)
_DATE = re.compile(r"(?P<year>[12]\d{3})(?:[-/]?(?P<month>\d\d)(?:[-/]?(?P<day>\d\d)(?:[T ]?\d.*)?)?)?")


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
    if not (found := _DATE.fullmatch(value)):
        raise ValueError(value)
    return date(int(found["year"]), int(found["month"] or 1), int(found["day"] or 1))


def _of_a_crawl(value: str) -> date:
    if not (found := _CRAWL.fullmatch(value)):
        raise ValueError(value)
    year = int(found["year"])
    return date.fromisocalendar(year, int(found["week"]), 1) if found["week"] else date(year, 1, 1)
