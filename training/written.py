"""Passages built from sentences.yaml, for the kinds of text that the public data sets hardly have."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import yaml

from exposure.models.relation.query import Example, Query
from training.relations import RELATIONS, TRAINED, Relation, reverse, unstated, with_slots
from training.sources import Pair

PARTS = yaml.safe_load(Path(__file__).with_name("sentences.yaml").read_text(encoding="utf-8"))
_VERB = re.compile(rf"(?<!\bwho) (is|was|were|are|{'|'.join(PARTS['verbs'])}) ")
OF_PERSONS = ("person and place", "family", "person and organisation")
# The relations that studies ask about most are written about more often.
_COMMON = "P19 P20 P26 P22 P25 P40 P69 P108 P112 P159 P36 P50 P57 P569 P570 P571 P131 P17 P27 P106 P86 P403"
_SUBJECT, _OBJECT = "Xxxx", "Yyyy"


class Writer:
    """Names and neighbouring sentences come from `pairs`, which must be stated pairs of the training split."""

    def __init__(self, pairs: Sequence[Pair], chance: random.Random) -> None:
        self._chance = chance
        self._pairs = [pair for pair in pairs if not re.search(r"\b[XY]\b", pair.text)]
        self._like: dict[str, list[Pair]] = defaultdict(list)
        for pair in self._pairs:
            self._like[pair.relation].append(pair)
            self._like[RELATIONS[pair.relation].group].append(pair)
        self._short = [pair for pair in self._pairs if len(pair.text) < 110 and pair.text.endswith(".")]
        self._relations = TRAINED + 5 * [RELATIONS[key] for key in _COMMON.split()]

    def example(self) -> Example:
        kinds: dict[Callable[[Relation], tuple[str, bool] | None], int] = {
            self._framed: 50,
            self._near_miss: 12,
            self._crossed: 14,
            self._third_person: 8,
            self._namesake: 7,
            self._pronoun: 14,
        }
        while True:
            (write,) = self._chance.choices(list(kinds), list(kinds.values()))
            relation, real = self._chance.choice(self._relations), None
            if write == self._framed and self._chance.random() < 0.3:
                real = self._chance.choice(self._short)
                relation = RELATIONS[real.relation]
            if written := self._framed(relation, _as_statement(real)) if real else write(relation):
                return self._example(relation, *written)

    def _example(self, relation: Relation, text: str, stated: bool) -> Example:
        wordings = [self._wording(relation)]
        if stated and not relation.symmetric:
            wordings.append(reverse(self._wording(relation)))
        if other := unstated(relation, text, self._chance, near=True):
            wordings.append(self._wording(other))
        like = self._pair_like(relation)
        text = re.sub(r"\bNAME\b", lambda _: self._pair_like(RELATIONS["P26"]).subject, text)
        text = re.sub(r"\bPLACE\b", lambda _: self._pair_like(RELATIONS["P19"]).object, text)
        text = text[0].upper() + text[1:]
        if self._chance.random() < 0.3:
            text = self._chance.choice(self._short).text + self._chance.choice(" \n") + text
        if self._chance.random() < 0.3:
            text += self._chance.choice(" \n") + self._chance.choice(self._short).text
        # The model never sees the names. All that reaches it is whether the object is a date or a common noun.
        object_ = "1900" if relation.group == "date" else _OBJECT.lower() if like.object.islower() else _OBJECT
        subject = _SUBJECT
        text = re.sub(r"\bY\b", "\0", re.sub(r"\bX\b", subject, text))
        start = text.index("\0")
        text = text.replace("\0", object_)
        subject_start = min((each.start() for each in re.finditer(subject, text)), key=lambda at: abs(at - start))
        spans = (subject_start, subject_start + len(subject)), (start, start + len(object_))
        return Example(Query(text, *spans, tuple(wordings)), (stated, *[False] * (len(wordings) - 1)))

    def _wording(self, relation: Relation) -> str:
        return with_slots(self._chance.choice(relation.wordings))

    def _statement(self, relation: Relation) -> str:
        natural = [wording for wording in relation.wordings if " or " not in wording] or relation.wordings
        return re.sub("^(The|An) ", lambda word: word[0].lower(), self._chance.choice(natural))

    def _pair_like(self, relation: Relation) -> Pair:
        return self._chance.choice(self._like[relation.id] or self._like[relation.group] or self._pairs)

    def _about_others(self, relation: Relation, slots: str = "XY") -> str:
        pair = self._pair_like(relation)
        names = {"X": pair.subject, "Y": pair.object}
        return re.sub(rf"\b[{slots}]\b", lambda slot: names[slot[0]], self._statement(relation))

    def _framed(self, relation: Relation, statement: str | None = None) -> tuple[str, bool] | None:
        stated = self._chance.random() < 0.36
        kinds = PARTS["frames"]["stated" if stated else "not stated"]
        frame = self._chance.choice([frame for frames in kinds.values() for frame in frames] + kinds.get("denial", []))
        forms = _forms(statement or self._statement(relation), self._chance)
        needed = re.findall(r"\b(?:DENIAL|QUESTION|UNREAL|CONDITION|BLANK|WH|STATEMENT)\b", frame)
        if not set(needed) <= forms.keys():
            return None
        frame = frame.replace("OTHER", self._about_others(relation))
        frame = re.sub("RIVAL", lambda _: self._pair_like(relation).object, frame)
        return frame.replace(needed[0], forms[needed[0]]), stated

    def _near_miss(self, relation: Relation) -> tuple[str, bool]:
        misses = PARTS["near misses"]
        return self._chance.choice(misses["any"] + 2 * misses.get(relation.group, [])), False

    def _crossed(self, relation: Relation) -> tuple[str, bool] | None:
        """Two statements side by side, in which the relation's words may belong to another pair of names."""
        other = unstated(relation, "", self._chance, near=True)
        stated = self._chance.random() < 0.4
        if stated:
            halves = [
                self._statement(relation),
                self._about_others(other or relation, self._chance.choice(["Y", "XY"])),
            ]
        elif other and relation.cues and not relation.cues.search(own := self._statement(other)):
            halves = [own, self._about_others(relation, "Y")]
            if self._chance.random() < 0.4:
                halves = [self._about_others(relation, "Y"), self._about_others(relation, "X")]
        else:
            halves = [self._about_others(relation, "Y"), self._about_others(relation, "X")]
        first, second = self._chance.sample(halves, 2)
        if first.startswith("X ") and second.startswith("X "):
            return f"{first} {self._chance.choice(['and', 'but'])} {second[2:]}.", stated
        joint = self._chance.choice([", and ", ", while ", "; ", ". "])
        return f"{first}{joint}{second[0].upper() + second[1:] if joint == '. ' else second}.", stated

    def _third_person(self, relation: Relation) -> tuple[str, bool] | None:
        if relation.group not in (*OF_PERSONS, "date") or relation.group == "family":
            return None
        if self._chance.random() < 0.3:
            near = ["X, a cousin of NAME,", "NAME's daughter X", "X, who never met NAME,", "NAME's teacher, X,"]
            return re.sub(r"\bX\b", self._chance.choice(near), self._statement(relation)) + ".", True
        return re.sub(r"\bX\b", self._chance.choice(PARTS["third persons"]), self._statement(relation)) + ".", False

    def _namesake(self, relation: Relation) -> tuple[str, bool] | None:
        if relation.group in ("date", "trait", "language"):
            return None
        slot = self._chance.choice("XY")
        longer = re.sub(r"\bX\b", slot, self._chance.choice(PARTS["namesakes"]))
        return re.sub(rf"\b{slot}\b", longer, self._statement(relation)).rstrip(".") + ".", False

    def _pronoun(self, relation: Relation) -> tuple[str, bool] | None:
        statement = self._statement(relation)
        if relation.group not in (*OF_PERSONS, "trait") or not statement.startswith("X "):
            return None
        opening = self._chance.choice(PARTS["introductions"])
        if self._chance.random() < 0.65:
            return f"{opening} {self._chance.choice(['He', 'She'])}{statement[1:]}.", True
        somebody = self._chance.choice(["His sister", "Her father", "NAME", "Her successor, NAME,", "His assistant"])
        return f"{opening} {somebody}{statement[1:]}.", False


def _as_statement(pair: Pair) -> str:
    text = pair.text
    for (start, end), slot in sorted([(pair.subject_span, "X"), (pair.object_span, "Y")], reverse=True):
        text = f"{text[:start]}{slot}{' ' if text[end : end + 1].isalnum() else ''}{text[end:]}"
    return re.sub(r"^(The|An?|In|He|She|It|His|Her|On)\b", lambda word: word[0].lower(), text).rstrip(".")


def _forms(statement: str, chance: random.Random) -> dict[str, str]:
    """The statement denied, asked and supposed, as far as its verb allows."""
    slots = [each.start() for each in re.finditer(r"\b[XY]\b", statement)]
    if len(slots) < 2:
        return {}
    forms = {"STATEMENT": statement}
    verb = _VERB.search(statement)
    # In a longer sentence, a denial of the main verb may leave the fact standing, as in "X, of Y, was not there".
    if not verb or len(statement.split()) > 10 or re.search(r"[,(]|'s", statement) or verb.start() < slots[0]:
        return forms
    if verb.start() > slots[-1]:
        return forms
    before, word, after = statement[: verb.start()], verb[1], statement[verb.end() :]
    if word in PARTS["verbs"]:
        helper, rest = "does" if word.endswith("s") else "did", f"{PARTS['verbs'][word]} {after}"
        never, unreal = f"never {word} {after}", f"{chance.choice(['might', 'would', 'hoped to', 'planned to'])} {rest}"
        condition = f"had {before} {word} {after}" if word.endswith("ed") else f"if {statement}"
    else:
        helper, rest = word, after
        never, unreal = f"{word} never {after}", f"{chance.choice(['might', 'would', 'could'])} have been {after}"
        condition = chance.choice([f"had {before} been {after}", f"if {before} had been {after}"])
    denial = chance.choice([f"{helper} not {rest}", f"{helper} not {rest}", f"{helper}n't {rest}", never])
    forms |= {
        "DENIAL": f"{before} {denial}",
        "QUESTION": f"{helper.capitalize()} {before} {rest}",
        "UNREAL": f"{before} {unreal}",
        "CONDITION": condition,
    }
    if statement.endswith(" Y"):
        which = chance.choice(["Where", "Who", "What", "Which"])
        gap = re.sub(r"(?:^| )(?:in |at |the )?Y$", "", rest)
        forms |= {"BLANK": statement[:-1] + "...", "WH": f"{which} {helper} {before} {gap}".rstrip()}
    return forms
