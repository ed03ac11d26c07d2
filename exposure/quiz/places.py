"""Looks up countries, their peoples, regions and cities by the keys of their words."""

from functools import cache

from exposure.facts import gazetteer
from exposure.quiz.vocabulary import section
from exposure.quiz.words import keys_of

Keys = tuple[str, ...]


def country_of(name: Keys) -> str | None:
    """Gives France for "France" and for "French"."""
    return _countries().get(name)


def is_a_nationality(name: Keys) -> bool:
    return name in _nationalities()


def is_a_region(name: Keys) -> bool:
    """Tells whether it is a country, a state or a continent, any of which may follow a town in an address."""
    return name in _regions() or (name in _countries() and not is_a_nationality(name))


def is_a_city(name: Keys) -> bool:
    return not is_a_region(name) and name in _places()


@cache
def same_places() -> dict[Keys, set[Keys]]:
    return {keys_of(name): set(map(keys_of, others.split("|"))) for name, others in section("same_places").items()}


@cache
def _countries() -> dict[Keys, str]:
    more = {name: country for country, names in section("countries").items() for name in names.split("|")}
    names = {country: country for country in gazetteer.nationalities().values()}
    names |= gazetteer.countries() | gazetteer.nationalities() | more
    return {keys_of(name): country.removeprefix("The ") for name, country in names.items()}


@cache
def _nationalities() -> frozenset[Keys]:
    return frozenset(map(keys_of, gazetteer.nationalities()))


@cache
def _regions() -> frozenset[Keys]:
    return frozenset(map(keys_of, gazetteer.regions()))


@cache
def _places() -> frozenset[Keys]:
    """Only well-known cities are taken, since small towns share their names with people and things."""
    return frozenset(keys_of(name) for name, is_well_known in gazetteer.places().items() if is_well_known)
