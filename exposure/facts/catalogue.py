"""Relations, as extraction, counting, verification and asking all see them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pyarrow as pa
import pyarrow.compute as pc
import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from exposure.errors import ExposureError
from exposure.facts import grammar
from exposure.facts.resources import CONF, words

EntityTypes = Annotated[
    tuple[Literal["PERSON", "PLACE", "ORGANISATION", "WORK", "DATE", "TERM", "ANY"], ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]
Wordings = Annotated[tuple[str, ...], Field(min_length=1)]

PROPERTY_ID = re.compile(r"P\d+")


class Relation(BaseModel):
    """One catalogue entry. docs/relations.md describes the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    property: str | None = None
    names: tuple[str, ...] = ()
    subject: EntityTypes = ("ANY",)
    object: EntityTypes = ("ANY",)
    several: bool = False
    symmetric: bool = False
    cues: tuple[str, ...]
    gate: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    hypotheses: Wordings
    questions: Wordings
    year_questions: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _has_its_slots(self) -> Self:
        for text in (*self.patterns, *self.phrases, *self.hypotheses):
            if "{object}" not in text or not re.search(r"\{(subject|who)\}", text):
                raise ValueError(f"{text!r} needs both {{subject}} and {{object}}")
        for text in (*self.questions, *self.year_questions):
            if "{subject}" not in text or "{object}" in text:
                raise ValueError(f"{text!r} needs {{subject}} and no {{object}}")
        try:
            for pattern in (*self.patterns, *self.phrases):
                grammar.typed(pattern, self.subject, self.object)
            for trigger in self.gate:
                pc.match_substring_regex(pa.array([""]), trigger)
        except (re.error, pa.ArrowInvalid) as error:
            raise ValueError(f"bad regular expression: {error}") from error
        return self

    def triggers(self) -> tuple[str, ...]:
        """RE2 expressions, one of which any sentence that states the relation must match."""
        return self.gate or tuple(rf"(?i:\b{re.escape(cue)}\b)" for cue in self.cues)


def fill(wording: str, subject: str, object_: str = "") -> str:
    """Unlike `str.format`, leaves other braces in the wording and in the names alone."""
    return re.sub(r"\{(subject|object)\}", lambda slot: subject if slot[1] == "subject" else object_, wording)


class Catalogue:
    def __init__(self, relations: Iterable[Relation]) -> None:
        self.relations = {relation.name: relation for relation in relations}
        self._by_name = {
            _plain(name): relation
            for relation in self.relations.values()
            for name in (*relation.names, relation.property or relation.name)
        } | {_plain(name): relation for name, relation in self.relations.items()}
        self._described: dict[tuple[str, tuple[str, ...]], Relation] = {}

    @classmethod
    def load(cls, extra_files: Sequence[str] = ()) -> Self:
        """The built-in relations, then the user's, which replace those of the same name."""
        built_in = sorted((CONF / "catalogue").iterdir(), key=lambda file: file.name)
        return cls(relation for file in (*built_in, *map(Path, extra_files)) for relation in _read(file))

    def find(self, name: str) -> Relation | None:
        return self._by_name.get(_plain(name))

    def describe(self, name: str, templates: Sequence[str] = ()) -> Relation:
        """The entry for `name`, or one made from that name or from templates with [X] and [Y]."""
        key = name, tuple(templates)
        if key not in self._described:
            self._described[key] = self.find(name) or _improvise(name, templates)
        return self._described[key]


def _plain(name: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower().split())


def _read(file: Any) -> list[Relation]:
    try:
        entries = yaml.safe_load(file.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError, yaml.YAMLError) as error:
        raise ExposureError(
            f"relations file {file} cannot be read: {' '.join(str(error).split())}"
        ) from error
    if not isinstance(entries, dict) or not all(isinstance(entry, dict) for entry in entries.values()):
        raise ExposureError(f"relations file {file} must map the name of each relation to its fields")
    relations = []
    for name, entry in entries.items():
        try:
            relations.append(Relation.model_validate({**entry, "name": name}))
        except ValidationError as error:
            problem = error.errors()[0]
            place = ": ".join(map(str, (name, *problem["loc"])))
            raise ExposureError(f"relations file {file}: {place}: {problem['msg']}") from error
    return relations


def _improvise(name: str, templates: Sequence[str]) -> Relation:
    statements = [
        re.sub(r" ([.,])", r"\1", template).replace("[X]", "{subject}").replace("[Y]", "{object}")
        for template in templates
        if "[X]" in template and "[Y]" in template
    ]
    label = "" if PROPERTY_ID.fullmatch(name) else _plain(name)
    if not statements and not label:
        raise ExposureError(
            f"relation {name!r} is not in the catalogue and has no template; "
            "give it a name in words, or describe it in a file named by `relations`"
        )
    questions = [f"Fill in the blank: {text.replace('{object}', '____')}" for text in statements]
    if not statements:
        parts = label.split()
        # "owned by", "is part of" and "treats" read as verbs; "official language" as a noun.
        is_verb = bool({parts[0], parts[-1]} & words("function") or re.fullmatch(r"\w+(ed|[^sui]s)", label))
        if is_verb:
            needs_be = parts[0] not in words("function") and not parts[0].endswith("s") and len(parts) > 1
            verb = f"is {label}" if needs_be else label
            statements, questions = [f"{{subject}} {verb} {{object}}."], [f"{{subject}} {verb} what?"]
        else:
            statements = [f"The {label} of {{subject}} is {{object}}."]
            questions = [f"What is the {label} of {{subject}}?"]
    found = re.findall(r"[^\W\d_]{2,}", re.sub(r"\{\w+\}", " ", " ".join([label, *statements])).lower())
    return Relation(
        name=name,
        property=name if PROPERTY_ID.fullmatch(name) else None,
        several=True,
        cues=tuple(word for word in dict.fromkeys(found) if word not in words("function")),
        hypotheses=tuple(statements),
        questions=tuple(questions),
    )
