"""From a pair of entities to a fact, with one name for each entity and one id for each fact."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from exposure.facts import dates
from exposure.facts.catalogue import Relation
from exposure.facts.gazetteer import given_names
from exposure.facts.people import without_titles
from exposure.facts.types import Entity
from exposure.identity import fingerprint

# Postal codes, and what a text calls a thing once it has named it, make no fair question or answer.
_SHORTHAND = re.compile(
    r"[A-Z]{1,2}|(?:[A-Z]\.){1,2}|(?:The )?(?:University|College|School|Academy|Institute|Company|Society|Association"
    r"|Church|Museum|City|River|Party|Earth|State|States|Union|House|North|South|East|West|God|Award|Prize)"
)


@dataclass(frozen=True)
class Statement:
    fact_id: str
    subject: str
    relation: str
    property: str | None
    object: str
    subject_text: str
    object_text: str


class Unusable(Exception):
    """A pair that gives no fact. Its message is the reason, for the tally."""


def alias_key(name: str) -> str:
    return re.sub(r"^the ", "", " ".join(unicodedata.normalize("NFC", name).casefold().replace("’", "'").split()))


def statement(
    sentence: str, subject: Entity, relation: Relation, object_: Entity, aliases: Mapping[str, str]
) -> Statement:
    """`aliases` gives the user's name for each `alias_key`."""
    sides = [
        _side(sentence, subject, relation.subject, aliases),
        _side(sentence, object_, relation.object, aliases),
    ]
    # "Shakespeare" is a fair answer about a play, but a fact about "Mary" is about nobody.
    is_about_kin = relation.object == ("PERSON",) and any(
        side.is_complete or side.name not in given_names() for side in sides
    )
    if relation.subject == ("PERSON",) and not (sides[0].is_complete or is_about_kin):
        raise Unusable("person_not_named_in_full")
    if relation.symmetric:
        sides.sort(key=lambda side: (" " not in side.name, alias_key(side.name)))
    first, second = (alias_key(side.name) for side in sides)
    if first == second:
        raise Unusable("same_name")
    triple = (second, relation.inverse, first) if relation.inverse else (first, relation.name, second)
    return Statement(
        fingerprint(*triple),
        sides[0].name,
        relation.name,
        relation.property,
        sides[1].name,
        sides[0].text,
        sides[1].text,
    )


@dataclass(frozen=True)
class _Side:
    name: str
    text: str
    is_complete: bool


def _side(sentence: str, entity: Entity, kinds: tuple[str, ...], aliases: Mapping[str, str]) -> _Side:
    text = sentence[entity.start : entity.end]
    if entity.type == "DATE":
        return _Side(dates.canonical(text), text, True)
    if text[0] in '"“':
        text = text[1:-1].rstrip(",.")
    name = " ".join((entity.name or text).replace("’", "'").split())
    if kinds == ("PERSON",) or entity.type == "PERSON":
        name = without_titles(name)
    if given := aliases.get(alias_key(name)) or aliases.get(alias_key(text)):
        return _Side(given, text, True)
    if entity.name is None and (not re.search(r"[^\W_a-z]", name) or _SHORTHAND.fullmatch(name)):
        raise Unusable("partial_name")
    return _Side(name, text, " " in name or entity.name is not None)
