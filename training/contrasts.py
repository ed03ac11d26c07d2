"""Passages built from contrasts.yaml. They teach the model to follow grammar, and not merely to notice a cue word."""

import re
from pathlib import Path

import yaml

from exposure.models.relation.query import Example
from training.relations import RELATIONS, Relation, reverse, unstated
from training.written import OF_PERSONS, Writer

PARTS = yaml.safe_load(Path(__file__).with_name("contrasts.yaml").read_text(encoding="utf-8"))
_VERB = re.compile(r"X ([a-z ]+) Y")
_PREPOSITIONS = ("in", "at", "by", "on", "for", "to", "from")


class ContrastWriter(Writer):
    def example(self) -> Example:
        while True:
            stated, by_a_noun = self._chance.random() < 0.52, self._chance.random() < 0.33
            nouns = [*PARTS["noun of"], *3 * ["P22", "P25", "P40"]]
            relation = RELATIONS[self._chance.choice(nouns)] if by_a_noun else self._chance.choice(self._relations)
            if text := self._sentence(relation, stated, by_a_noun):
                break
        if self._chance.random() < 0.2:
            text = f"{self._chance.choice(PARTS['asides'])} {text}"
        if self._chance.random() < 0.2:
            text = f"{text} {self._chance.choice(PARTS['asides'])}"
        query, labels = self._example(relation, text, stated)
        if stated and (inverse := RELATIONS.get(PARTS["inverse"].get(relation.id))):
            more = reverse(self._wording(inverse)), self._wording(inverse)
            return Example(query._replace(wordings=query.wordings[:2] + more), (*labels[:2], True, False))
        return Example(query, labels)

    def _sentence(self, relation: Relation, stated: bool, by_a_noun: bool) -> str | None:
        """A filled template, or None if the relation lacks a part that the template needs."""
        of_a_person = relation.group in OF_PERSONS
        kind = "nouns" if by_a_noun else "verbs of persons" if of_a_person and self._chance.random() < 0.3 else "verbs"
        template = self._chance.choice(PARTS[kind]["stated" if stated else "not stated"])
        verb, other = self._verb(relation), unstated(relation, "", self._chance, near=True)
        else_ = self._verb(other) if other and relation.cues else None
        is_named = relation.group not in ("date", "trait", "language")
        parts = {key: self._chance.choice(words) for key, words in PARTS["fillers"].items()} | {
            "VERB": verb,
            "PREP": verb.split()[-1] if verb and verb.split()[-1] in _PREPOSITIONS else None,
            "ELSE": None if else_ and relation.cues and relation.cues.search(else_) else else_,
            "THING": self._pair_like(other).object if other else None,
            "NOUN": self._chance.choice(PARTS["noun of"].get(relation.id, [None])),
            "WHO": "who" if of_a_person else "which",
            "PEER": self._pair_like(relation).subject,
            "RIVAL": self._pair_like(relation).object,
        }
        slots = re.compile(rf"\b(?:{'|'.join(parts)})\b")
        if not all(parts[slot] for slot in slots.findall(template)) or ("LONGER" in template and not is_named):
            return None
        return slots.sub(lambda slot: str(parts[slot[0]]), template)

    def _verb(self, relation: Relation) -> str | None:
        verbs = [found[1] for each in relation.wordings if (found := _VERB.fullmatch(each)) and " or " not in each]
        return self._chance.choice(verbs) if verbs else None
