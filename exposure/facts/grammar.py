"""Relation patterns are regular expressions with {slots}. This compiles them for each of their uses."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from exposure.facts.resources import load

# In a skeleton, each entity of a sentence is replaced by one private-use character for its type.
MARKS = {
    "PERSON": "\ue000",
    "PLACE": "\ue001",
    "ORGANISATION": "\ue002",
    "WORK": "\ue003",
    "DATE": "\ue004",
    "TERM": "\ue005",
}
SUBJECT_MARK, OBJECT_MARK = "\ue006", "\ue007"
ANY_MARK = re.compile("[\ue000-\ue007]")
ANOTHER_NAME = r"(?<!\w)(?!(?:He|She|It|They|The|This)\b)[A-Z0-9]\w*(?: [A-Z0-9]\w*){0,3}"

_SLOT = re.compile(r"\{([A-Za-z]+)\}")
_LIKE_A_NAME = r"(?:(?<!\w)[\"“]?[^\W_a-z][^;()]{0,70}?)"


@cache
def typed(pattern: str, subject_types: tuple[str, ...], object_types: tuple[str, ...]) -> re.Pattern[str]:
    """For the skeleton of a tagged sentence."""
    slots = {name: _class_of([name]) for name in (*MARKS, "ANY")}
    slots["subject"] = f"(?P<subject>{_class_of(subject_types)})"
    slots["object"] = f"(?P<object>{_class_of(object_types)})"
    return _compile(pattern, slots)


@cache
def loose(pattern: str) -> re.Pattern[str]:
    """For plain text: matches wherever the typed pattern could, once a tagger has run."""
    return _compile(pattern, dict.fromkeys((*MARKS, "ANY", "subject", "object"), _LIKE_A_NAME))


@cache
def anchored(pattern: str, subject: str = SUBJECT_MARK, object_: str = OBJECT_MARK) -> re.Pattern[str]:
    """For text in which only a known subject and object are marked. Either may be `ANOTHER_NAME`."""
    slots = dict.fromkeys((*MARKS, "ANY"), _LIKE_A_NAME)
    slots["subject"] = f'(?:["“]?{subject}["”]?)'
    slots["object"] = f'(?:["“]?{object_}["”]?)'
    return _compile(pattern, slots)


def _class_of(types: Sequence[str]) -> str:
    return ANY_MARK.pattern if "ANY" in types else f"[{''.join(MARKS[name] for name in types)}]"


def _compile(pattern: str, slots: Mapping[str, str]) -> re.Pattern[str]:
    pieces = load("grammar.yaml")

    def expand(slot: re.Match[str]) -> str:
        if slot[1] in slots:
            return slots[slot[1]]
        if slot[1] not in pieces:
            raise ValueError(f"unknown slot {slot[0]}")
        return _SLOT.sub(expand, pieces[slot[1]])

    return re.compile(_SLOT.sub(expand, pattern))
