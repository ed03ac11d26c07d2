"""Tells a list of guesses from a list that is one answer, such as an address or the members of a duo."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from exposure.quiz import places
from exposure.quiz.asked import Asked
from exposure.quiz.phrases import Phrase
from exposure.quiz.vocabulary import listed, pattern, section
from exposure.quiz.words import Kind, words_of

_SHORTEST_LIST = 3


class Link(Enum):
    OR = auto()
    AND = auto()
    COMMA = auto()
    LINE = auto()


def list_around(phrase: Phrase, phrases: Sequence[Phrase], text: str) -> tuple[list[Phrase], list[Link]]:
    """Finds the entries of the list that holds the phrase, which may be that phrase alone, and what links them."""
    links = [_link(before, after, text) for before, after in pairwise(phrases)]
    first = last = phrases.index(phrase)
    while first and links[first - 1]:
        first -= 1
    while last < len(links) and links[last]:
        last += 1
    return list(phrases[first : last + 1]), [link for link in links[first:last] if link]


def are_guesses(entries: Sequence[Phrase], links: Sequence[Link], text: str, asked: Asked) -> bool:
    names = {entry.keys for entry in entries}
    if len(names) < 2:
        return False
    if asked.choices and len(entries) == 2:
        return links[0] in (Link.OR, Link.AND)
    if asked.wants("several"):
        return False
    sentence_end = entries[-1].end + len(text[entries[-1].end :].partition(".")[0])
    if Link.OR in links or pattern("offers_guesses").search(text, 0, sentence_end):
        return Link.OR in links or not _is_an_address(entries)
    if Link.LINE in links and Link.COMMA not in links:
        return len(names) >= _SHORTEST_LIST or bool(pattern("list_mark").search(text))
    if Link.AND in links:
        return len(names) >= _SHORTEST_LIST and asked.wants("one_thing")
    if all(entry.kind is Kind.NUMBER for entry in entries):
        return len(names) >= _SHORTEST_LIST or all(len(entry.words) == 1 and entry.is_a_date for entry in entries)
    if len(names) < _SHORTEST_LIST:
        return _countries_among(entries) > 1
    return not _is_an_address(entries) if all(entry.kind is Kind.NAME for entry in entries) else True


def _is_an_address(entries: Sequence[Phrase]) -> bool:
    """An address goes from the small to the large, so it has one country at most and does not end in its cities."""
    names = [entry.keys for entry in entries]
    cities = sum(map(places.is_a_city, names))
    countries = _countries_among(entries)
    if countries > 1 or cities > 2:
        return False
    if any(map(places.is_a_region, names[-2:])):
        return not places.is_a_region(names[0]) or bool(countries)
    return cities == 1 and not places.is_a_city(names[0])


def _countries_among(entries: Sequence[Phrase]) -> int:
    """A country that holds others, as in "Wales, UK" or "Georgia, USA", is not counted beside them."""
    countries = {places.country_of(entry.keys) for entry in entries if places.is_a_region(entry.keys)} - {None}
    ends_an_address = len(countries) > 1 and places.country_of(entries[-1].keys) in section("unions")
    return len(countries) - ends_an_address


def _link(before: Phrase, after: Phrase, text: str) -> Link | None:
    if (before.kind is Kind.NUMBER) != (after.kind is Kind.NUMBER) or before.is_a_date != after.is_a_date:
        return None
    between = text[before.end : after.start]
    said = {word.key for word in words_of(between)} - listed("articles")
    rest = text[after.end :].partition(".")[0]
    if "(" in between or pattern("another_name_follows").search(between) or pattern("was_another_name").match(rest):
        return None
    if before.kind is Kind.NUMBER and before.keys[1:] != after.keys[1:] and not before.is_a_date and before.keys[1:]:
        return None
    if said & (listed("or") | listed("hedges")):
        return Link.OR if said <= listed("or") | listed("hedges") | listed("between_guesses") else None
    if said:
        return Link.AND if said <= listed("and") else None
    if any(mark in between for mark in "?/|"):
        return Link.OR
    if "\n" in between or pattern("list_mark").search(between):
        return Link.LINE
    return Link.COMMA if "," in between or ";" in between else None
