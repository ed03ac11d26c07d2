"""Tells from a name alone what sort of thing it is, as far as a question about it must know."""

import re
from enum import Enum, auto

from exposure.language import dates, gazetteer
from exposure.language.packs import Language


class Sort(Enum):
    YEAR = auto()
    DAY = auto()
    PERIOD = auto()
    """A month, a decade or a century."""
    NUMBER = auto()
    COMMON_NOUN = auto()
    PERSON = auto()
    COUNTRY = auto()
    NATIONALITY = auto()
    PLACE = auto()
    THING = auto()
    """A name whose own words show that it is no person and no place, such as "Battle of Hastings"."""
    NAME = auto()


TIMES = (Sort.YEAR, Sort.DAY, Sort.PERIOD)
PLACES = (Sort.COUNTRY, Sort.PLACE)
_ERA = r"(?:BCE?|CE|AD|B\.C\.|A\.D\.|[vn]\. ?Chr\.|[ad]\. ?C\.|(?:av|apr)\. J\.-C\.)"
_YEAR = re.compile(rf"(?:c\. ?|circa )?(?:-?\d{{3,4}}|\d{{1,4}} ?{_ERA}|AD \d{{1,4}})|(?:公元前?)?\d{{1,4}}年")
_MONTH = rf"(?:{'|'.join(dates.MONTHS)})"
_DAY = re.compile(
    rf"(?:\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?)(?:,? \d{{1,4}}(?: {_ERA})?)?"
)
_PERIOD = re.compile(
    rf"(?:the )?(?:(?:early|mid|late)[ -])?(?:\d{{3}}0s|\w+(?:st|nd|rd|th)[ -]century(?: {_ERA})?)"
    rf"|{_MONTH}(?:,? \d{{4}})?|\d{{4}} ?[-–] ?\d{{2,4}}|\d{{4}}年\d\d?月"
)


def time_sort(name: str, language: Language) -> Sort | None:
    if _YEAR.fullmatch(name):
        return Sort.YEAR
    if _DAY.fullmatch(name) or dates.parse(name, language):
        return Sort.DAY
    return Sort.PERIOD if _PERIOD.fullmatch(name) else None


def sort_of(name: str, language: Language) -> Sort:
    """Only times and numbers are recognised in a language whose pack lists no kinds of names."""
    if time := time_sort(name, language):
        return time
    if re.fullmatch(r"[-+$€£]?\d[\d.,]*(?: ?[%°]\w?| [a-z/ ]+| degrees \w+)?", name):
        return Sort.NUMBER
    if not language.has("kinds") or not name.strip():
        return Sort.NAME
    if name.islower():
        return Sort.COMMON_NOUN
    bare = name.removeprefix("the ")
    if bare in gazetteer.countries():
        return Sort.COUNTRY
    if bare in gazetteer.nationalities():
        return Sort.NATIONALITY
    if gazetteer.places().get(bare):
        return Sort.PLACE
    parts = re.split(r" of |, | \(", bare)[0].split() or [name]
    if kind := gazetteer.kinds("heads").get(parts[-1]) or gazetteer.kinds("openers").get(parts[0]):
        return {"PLACE": Sort.PLACE, "WATER": Sort.PLACE, "PERSON": Sort.PERSON}.get(kind, Sort.THING)
    is_given = parts[0] in gazetteer.given_names() or re.fullmatch(r"(?:[A-Z]\.)+", parts[0])
    is_a_person = is_given and " " in bare and bare[-1].isalpha() and bare not in gazetteer.places()
    return Sort.PERSON if is_a_person and bare.split()[-1][0].isupper() else Sort.NAME
