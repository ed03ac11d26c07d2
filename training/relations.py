"""The wordings of the training relations, and which relations a passage can be assumed not to state."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

# These are never trained on, not even as negatives, so they show how a user's own relation fares.
HELD_OUT = frozenset(("P84", "P931", "P59", "P1411", "P750", "P991", "P1001"))
# Relations with no cues cannot hold between relatives, or between a thing and a date.
_CLOSED_GROUPS = ("family", "date")
_MISTAKEN_FOR = {"person and place": "language", "geography": "language", "language": "person and place"}


@dataclass(frozen=True)
class Relation:
    id: str
    group: str
    cues: re.Pattern[str] | None
    wordings: tuple[str, ...]
    symmetric: bool


def with_slots(wording: str) -> str:
    """From "X was born in Y", or "[X] was born in [Y].", to the form that the model takes."""
    return re.sub(r"\[?\bY\b\]?", "{object}", re.sub(r"\[?\bX\b\]?", "{subject}", wording))


def reverse(wording: str) -> str:
    return re.sub(r"\{(subject|object)\}", lambda slot: "{object}" if slot[1] == "subject" else "{subject}", wording)


def _load() -> dict[str, Relation]:
    table = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return {
        key: Relation(key, group, cues and re.compile(cues, re.I), tuple(wordings), key in table["symmetric"])
        for group, entries in table["groups"].items()
        for key, (cues, *wordings) in entries.items()
    }


RELATIONS = _load()
TRAINED = [relation for relation in RELATIONS.values() if relation.id not in HELD_OUT]


def unstated(relation: Relation, text: str, chance: random.Random, near: bool) -> Relation | None:
    """Another relation that `text`, which states `relation`, very probably does not state. A near one is similar."""
    groups = (relation.group, _MISTAKEN_FOR.get(relation.group))
    others = [other for other in TRAINED if other is not relation and (other.group in groups) == near]
    for other in chance.sample(others, min(len(others), 12)):
        if set(other.wordings) & set(relation.wordings):
            continue
        if other.cues is None:
            if other.group != relation.group and (relation.group in _CLOSED_GROUPS or other.group == "date"):
                return other
        elif not other.cues.search(text):
            return other
    return None
