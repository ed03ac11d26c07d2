"""Compiles the patterns of relations, which are regular expressions with {slots}."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from exposure.facts import types
from exposure.language.packs import ENGLISH

_SLOT = re.compile(r"\{([A-Za-z][A-Za-z_]*)(?::([A-Z_|]+)(!)?)?\}")
_ATTACHED = re.compile(r"\{(subject|object)(?::[A-Z_|]+!?)?\}\.\.\. ")
_ROLES = {
    "subject": "subject",
    "subjects": "subject",
    "object": "object",
    "objects": "object",
    "regions": "object",
}


class Pattern(NamedTuple):
    expression: re.Pattern[str]
    fits: dict[str, frozenset[str]]
    """The types that may be the subject, and those that may be the object."""
    attached: str | None
    """The role that is not in the expression, and is found from the syntax around the match."""


@cache
def compile_pattern(pattern: str, subject_types: tuple[str, ...], object_types: tuple[str, ...]) -> Pattern:
    kinds = {"subject": subject_types, "object": object_types}
    slots = [slot for slot in _SLOT.finditer(_shared(pattern)) if slot[1] in _ROLES]
    if sorted(_ROLES[slot[1]] for slot in slots) != ["object", "subject"]:
        raise ValueError(f"{pattern!r} needs {{subject}} and {{object}}, once each")
    fits = {
        _ROLES[slot[1]]: types.accepted(tuple(slot[2].split("|")) if slot[2] else kinds[_ROLES[slot[1]]])
        - ({types.UNKNOWN} if slot[3] else set())
        for slot in slots
    }
    attached = _ATTACHED.match(pattern)
    text = rf"(?<!\w){pattern[attached.end() :]}" if attached else pattern

    def expand(slot: re.Match[str]) -> str:
        if slot[1] not in _ROLES:
            return _class_of_type(slot[1])
        role = _ROLES[slot[1]]
        own = _class_of(fits[role])
        body = own if slot[1] == role else _expanded("{chain}" if slot[1] == "regions" else "{list}")
        return f"(?P<{role}>{body.replace('<item>', own)})"

    return Pattern(re.compile(_SLOT.sub(expand, _shared(text))), fits, attached and attached[1])


def types_named(pattern: str) -> set[str]:
    found = _SLOT.finditer(pattern)
    return {kind for slot in found for kind in (slot[2] or slot[1]).split("|") if kind.isupper()}


@cache
def expression(text: str) -> re.Pattern[str]:
    """Compiles a pattern that may use entity types and the pieces of grammar.yaml, but no subject or object."""
    return re.compile(_expanded(text))


def _expanded(text: str) -> str:
    return _SLOT.sub(lambda slot: _class_of_type(slot[1]), _shared(text))


def _shared(text: str) -> str:
    """Replaces each slot that names a piece of grammar.yaml by that piece."""
    pieces = ENGLISH.pack("grammar")

    def expand(slot: re.Match[str]) -> str:
        if slot[1] in _ROLES or slot[1].isupper():
            return slot[0]
        if slot[1] not in pieces:
            raise ValueError(f"unknown slot {slot[0]}")
        return _SLOT.sub(expand, pieces[slot[1]])

    return _SLOT.sub(expand, text)


def _class_of(kinds: Iterable[str]) -> str:
    return f"[{''.join(sorted(map(types.mark, kinds)))}]"


def _class_of_type(kind: str) -> str:
    marks = _class_of(types.accepted((kind,)))
    return f"{marks[:-1]}{types.TERM_MARKS}]" if kind == "ANY" else marks
