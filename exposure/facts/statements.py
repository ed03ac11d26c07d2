"""Typed patterns over a tagged sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from exposure.facts import dates, grammar
from exposure.facts.catalogue import Relation
from exposure.facts.entities import Entity, complete
from exposure.facts.people import may_precede_a_name, without_titles
from exposure.facts.sentences import is_asserted
from exposure.identity import fingerprint

_MIN_ENTITY_SCORE = 0.6
_WORD_BEFORE = re.compile(r"(\S+) $")
_NAME_GOES_ON = re.compile(r" [A-Z]|[\w-]| of (?:the )?[A-Z]")
# Postal codes, and what a text calls a thing once it has named it, make no fair question or answer.
_SHORTHAND = re.compile(
    r"(?!US$|UK$)[A-Z]{1,2}|(?:[A-Z]\.){1,2}(?<!U\.[SK]\.)"
    r"|University|College|School|Academy|Institute|Company|Society|Association|Church|Museum|City|River|Party"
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
    score: float


class _Unusable(Exception):
    """A match that gives no fact. Its message is the reason, for the tally."""


def statements(
    sentence: str,
    tagged: Sequence[Entity],
    full_names: Sequence[str],
    relations: Sequence[Relation],
    tally: Counter[str],
) -> list[Statement]:
    skeleton, entity_at = _skeleton(sentence, complete(sentence, tagged))
    found: dict[str, Statement] = {}
    for relation in relations:
        for (subject, object_), match in _matches(skeleton, entity_at, relation).items():
            try:
                if not is_asserted(skeleton, *match.span()):
                    raise _Unusable("not_asserted")
                statement = _statement(sentence, subject, relation, object_, full_names)
                found.setdefault(statement.fact_id, statement)
            except _Unusable as reason:
                tally[f"dropped_{reason}"] += 1
    return list(found.values())


def _skeleton(sentence: str, entities: Sequence[Entity]) -> tuple[str, dict[int, Entity]]:
    plain = grammar.ANY_MARK.sub("\ufffd", sentence).replace("\xa0", " ")
    skeleton, entity_at, position = "", {}, 0
    for entity in entities:
        skeleton += plain[position : entity.start]
        entity_at[len(skeleton)] = entity
        skeleton += grammar.MARKS[entity.type]
        position = entity.end
    return skeleton + plain[position:], entity_at


def _matches(
    skeleton: str, entity_at: dict[int, Entity], relation: Relation
) -> dict[tuple[Entity, Entity], re.Match[str]]:
    return {
        (entity_at[match.start("subject")], entity_at[match.start("object")]): match
        for pattern in relation.patterns
        for match in _overlapping(grammar.typed(pattern, relation.subject, relation.object), skeleton)
        if match["subject"] and match["object"]
    }


def _overlapping(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(text) and (match := pattern.search(text, position)):
        yield match
        position = match.start() + 1


def _statement(
    sentence: str, subject: Entity, relation: Relation, object_: Entity, full_names: Sequence[str]
) -> Statement:
    score = min(subject.score, object_.score)
    if score < _MIN_ENTITY_SCORE:
        raise _Unusable("unsure_entity")
    # "Shakespeare" is a fair answer about a play; "Mary" is neither a fair subject nor a fair wife.
    sides = [
        _name(sentence, subject, full_names, needs_full_name=True),
        _name(sentence, object_, full_names, needs_full_name=subject.type == "PERSON"),
    ]
    if relation.symmetric:
        sides.sort(key=lambda side: side[0].casefold())
    (subject_name, subject_text), (object_name, object_text) = sides
    if subject_name.casefold() == object_name.casefold():
        raise _Unusable("same_name")
    fact_id = fingerprint(subject_name.casefold(), relation.name, object_name.casefold())
    return Statement(
        fact_id, subject_name, relation.name, relation.property, object_name, subject_text, object_text, score
    )


def _name(sentence: str, entity: Entity, full_names: Sequence[str], needs_full_name: bool) -> tuple[str, str]:
    """The entity's name in the fact, and its text in the sentence."""
    text = sentence[entity.start : entity.end]
    if entity.type == "DATE":
        return dates.canonical(text), text
    if text[0] in '"“':
        text = text[1:-1].rstrip(",.")
    elif _is_part_of_a_name(sentence, entity):
        raise _Unusable("partial_name")
    name = " ".join(text.split())
    if entity.type == "PERSON":
        return _person(name, full_names, needs_full_name), text
    if name[0].islower() or _SHORTHAND.fullmatch(name):
        raise _Unusable("partial_name")
    return name, text


def _person(name: str, full_names: Sequence[str], needs_full_name: bool) -> str:
    name = without_titles(name)
    if " " in name:
        return name
    meant = next((full for full in full_names if full.split()[-1] == name), None)
    if meant is None and needs_full_name:
        raise _Unusable("person_not_named_in_full")
    return meant or name


def _is_part_of_a_name(sentence: str, entity: Entity) -> bool:
    before = _WORD_BEFORE.search(sentence, 0, entity.start)
    starts_earlier = (
        before is not None
        and before[1][0].isupper()
        and before[1][-1].isalpha()
        and not may_precede_a_name(before[1])
    )
    is_attached = entity.start > 0 and sentence[entity.start - 1] == "-"
    return starts_earlier or is_attached or bool(_NAME_GOES_ON.match(sentence, entity.end))
