"""Turns a pair of entities into a fact, with one name for each entity and one id for each fact.

`extract.aliases` is the user's table of names that stand for the same entity.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from exposure.errors import ExposureError
from exposure.facts.catalogue import Relation
from exposure.facts.types import Entity
from exposure.identity import fingerprint
from exposure.items.limits import CONTROL_CHARACTER
from exposure.items.readers import read_file_rows
from exposure.items.rows import ColumnCheck
from exposure.language import dates
from exposure.language.gazetteer import given_names
from exposure.language.names import without_titles

# Abbreviations such as "CA" and short forms such as "the University" are too vague to ask about or to be an answer.
_SHORTHAND = re.compile(
    r"[A-Z]{1,2}|(?:[A-Z]\.){1,2}|(?:The )?(?:University|College|School|Academy|Institute|Company|Society|Association"
    r"|Church|Museum|City|River|Party|Earth|State|States|Union|House|North|South|East|West|God|Award|Prize)"
)


class Statement(TypedDict):
    fact_id: str
    subject: str
    relation: str
    property: str | None
    object: str
    subject_text: str
    object_text: str


class Unusable(Exception):
    """Is raised for a pair that gives no fact. The message is the reason under which the pair is counted as dropped."""


def alias_key(name: str) -> str:
    return re.sub(r"^the ", "", " ".join(unicodedata.normalize("NFC", name).casefold().replace("’", "'").split()))


def statement(
    sentence: str, subject: Entity, relation: Relation, object_: Entity, aliases: Mapping[str, str]
) -> Statement:
    """Makes the fact that a sentence states. `aliases` maps each `alias_key` to the name that the user gave for it."""
    sides = [
        _side(sentence, subject, relation.subject, aliases),
        _side(sentence, object_, relation.object, aliases),
    ]
    # A single word may be an object, as "Shakespeare" is for a play. As a subject, "Mary" identifies nobody, so it
    # is accepted only in a fact about two people of whom one can be identified.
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
        fact_id=fingerprint(*triple),
        subject=sides[0].name,
        relation=relation.name,
        property=relation.property,
        object=sides[1].name,
        subject_text=sides[0].text,
        object_text=sides[1].text,
    )


@dataclass(frozen=True)
class _Side:
    name: str
    text: str
    is_complete: bool


def _side(sentence: str, entity: Entity, kinds: tuple[str, ...], aliases: Mapping[str, str]) -> _Side:
    text = sentence[entity.start : entity.end]
    if entity.type == "DATE":
        return _Side(entity.name or dates.canonical(text), text, True)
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


@dataclass(frozen=True)
class Aliases:
    names: dict[str, str] = field(default_factory=dict)
    """The user's name for the `alias_key` of each name and alias."""
    spellings: dict[str, list[str]] = field(default_factory=dict)
    """The aliases of each name, as written."""


def read_aliases(path: str | None) -> Aliases:
    if path is None:
        return Aliases()
    names: dict[str, str] = {}
    spellings: dict[str, list[str]] = defaultdict(list)
    columns = ColumnCheck()
    for row in read_file_rows("extract.aliases", path, frozenset(("name", "alias")), frozenset(("name", "aliases"))):
        columns.check(row, ("name", "alias", "aliases"))
        name, aliases = " ".join(row.required("name").split()), row.texts("alias") + row.texts("aliases")
        if not aliases:
            raise row.error("alias is missing or empty")
        spellings[name] += aliases
        for each in (name, *aliases):
            if CONTROL_CHARACTER.search(each):
                raise row.error(f"the name {each[:60]!r} has a control character, and would be found nowhere")
            if (other := names.setdefault(alias_key(each), name)) != name:
                raise row.error(f"{each} stands for both {other} and {name}")
    if not names:
        raise ExposureError(f"extract.aliases {path} holds no aliases")
    return Aliases(names, dict(spellings))
