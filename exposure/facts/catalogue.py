"""The catalogue of relations. Extraction, counting, verification and asking all read the same entries."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import pyarrow as pa
import pyarrow.compute as pc
import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from exposure.errors import ExposureError
from exposure.facts import grammar, types
from exposure.facts.types import TermList
from exposure.facts.wording import Wording, gap_question, listed, wording_of
from exposure.language.packs import ENGLISH, Language
from exposure.language.scripts import segments
from exposure.resources import CONF

EntityTypes = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Wordings = Annotated[tuple[str, ...], Field(min_length=1)]

PROPERTY_ID = re.compile(r"P\d+")
IN_ENGLISH = "@en"
"""Ends a template that is in English although the study is not, as Wikidata marks the language of a text."""
_LISTS = ("hypotheses", "questions", "year_questions")
_WORDINGS = {*_LISTS, "cues", "noun", "language"}
_NO_PATTERNS: dict[str, Any] = {"gate": (), "patterns": (), "phrases": ()}


class Relation(BaseModel):
    """One catalogue entry. docs/inputs.md describes the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    property: str | None = None
    names: tuple[str, ...] = ()
    noun: str | None = None
    subject: EntityTypes = ("ANY",)
    object: EntityTypes = ("ANY",)
    several: bool = False
    symmetric: bool = False
    inverse: str | None = None
    cues: tuple[str, ...]
    gate: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    """No verifier matches these, but they are a part of the fingerprint under which verdicts are stored."""
    hypotheses: Wordings
    questions: Wordings
    year_questions: tuple[str, ...] = ()
    language: str
    """The language of its cues and wordings."""
    english: str | None = None
    """The first hypothesis in English, for an entry of a language pack."""

    @model_validator(mode="after")
    def _has_its_slots(self) -> Self:
        for text in self.hypotheses:
            if "{object}" not in text or "{subject}" not in text:
                raise ValueError(f"{text!r} needs both {{subject}} and {{object}}")
        for text in (*self.questions, *self.year_questions):
            if "{subject}" not in text or "{object}" in text:
                raise ValueError(f"{text!r} needs {{subject}} and no {{object}}")
        try:
            for pattern in (*self.patterns, *self.phrases):
                grammar.compile_pattern(pattern, self.subject, self.object)
            for trigger in self.gate:
                pc.match_substring_regex(pa.array([""]), trigger)
        except (re.error, pa.ArrowInvalid) as error:
            raise ValueError(f"bad regular expression: {error}") from error
        return self

    @cached_property
    def term_types(self) -> tuple[str, ...]:
        """The types in this relation that come from term lists, such as OCCUPATION."""
        named = {*self.subject, *self.object}.union(*map(grammar.types_named, self.patterns))
        return tuple(sorted(named - {*types.BUILT_IN, "ANY"}))

    @cached_property
    def object_is_a_term(self) -> bool:
        return all(kind == "TERM" or kind in self.term_types for kind in self.object)

    def triggers(self, with_cues: bool = False) -> tuple[str, ...]:
        """Returns RE2 expressions. A sentence that matches none of them is not searched for this relation."""
        cues = rf"(?i:\b(?:{'|'.join(map(re.escape, self.cues))})\b)"
        return (*self.gate, cues) if with_cues or not self.gate else self.gate


def fill(wording: str, subject: str, object_: str = "") -> str:
    """Puts the names into a wording. Unlike `str.format`, it leaves all other braces alone."""
    return re.sub(r"\{(subject|object)\}", lambda slot: subject if slot[1] == "subject" else object_, wording)


def in_own_words(wording: Wording) -> dict[str, Any]:
    """The fields that take the place of an entry's own, where the entry means something else than the user did."""
    said = {"hypotheses": (wording.statement,), "questions": (wording.question,), "noun": wording.noun}
    return said | {"year_questions": (), "several": True}


class Catalogue:
    def __init__(self, relations: Iterable[Relation], terms: Iterable[TermList], language: Language) -> None:
        self.language = language
        self.terms = {each.kind: each for each in terms}
        self.relations = {relation.name: relation for relation in relations}
        self._by_name = {
            plain_name(name): relation
            for relation in self.relations.values()
            for name in (*relation.names, relation.property or relation.name)
        } | {plain_name(name): relation for name, relation in self.relations.items()}
        self._described: dict[tuple[str, tuple[str, ...]], Relation] = {}
        self._check()

    @classmethod
    def load(cls, extra_files: Sequence[str] = (), *, language: Language) -> Self:
        """Loads the built-in relations and then the user's, which replace built-in ones of the same name.

        `extra_files` are the user's files, which are taken to be in the study's language, or the names of the English
        pack's extra relations, such as "medical".
        """
        folder = CONF / "languages" / ENGLISH.code
        built_in = [_read(file, ENGLISH) for file in sorted((folder / "catalogue").iterdir(), key=str)]
        relations = _translated([each for own, _ in built_in for each in own], language)
        terms = [each for _, own in built_in for each in own]
        extras = {file.name.removesuffix(".yaml"): file for file in (folder / "extra").iterdir()}
        for name in extra_files:
            own_relations, own_terms = _read(extras[name], ENGLISH) if name in extras else _read(Path(name), language)
            relations += own_relations
            terms += own_terms
        return cls(relations, terms, language)

    @property
    def can_reword(self) -> bool:
        """Whether a statement and a question can be written from the user's own words for a relation."""
        return self.language.has("wording")

    def mined(self) -> list[Relation]:
        """In a language without a grammar, cues take the place of patterns, and the tagger must know both types."""
        if self.language.has("grammar"):
            return [relation for relation in self.relations.values() if relation.patterns]
        typed = (each for each in self.relations.values() if "ANY" not in (*each.subject, *each.object))
        return [each for each in typed if self.speaks(each) and each.cues and not each.term_types]

    def find(self, name: str) -> Relation | None:
        return self._by_name.get(plain_name(name))

    def is_loose(self, name: str) -> bool:
        """Tells whether a built-in entry is only one of the things that the name may mean, as with "artist"."""
        found = self.find(name)
        is_built_in = found is not None and found.property is not None and plain_name(found.name) != plain_name(name)
        return is_built_in and plain_name(name) in listed("loose_names")

    def speaks(self, relation: Relation) -> bool:
        """Tells whether the relation is worded in the study's language."""
        return relation.language == self.language.code

    def describe(self, name: str, templates: Sequence[str] = ()) -> Relation:
        """Returns the entry for `name`. For an unknown relation, one is made from its templates or its name.

        Templates in the study's language also take the place of an entry that is not in it.
        """
        key = name, tuple(templates)
        if key not in self._described:
            found, own = self.find(name), [each for each in templates if not each.endswith(IN_ENGLISH)]
            if found and not self.speaks(found) and own:
                wordings = _improvise(name, own, self.language).model_dump(include=_WORDINGS)
                found = found.model_copy(update=_NO_PATTERNS | wordings | {"english": found.hypotheses[0]})
            elif found and self.can_reword and self.is_loose(name):
                found = found.model_copy(update=in_own_words(wording_of(name)))
            language = self.language if own or not templates else ENGLISH
            self._described[key] = found or _improvise(
                name, [each.removesuffix(IN_ENGLISH) for each in templates], language
            )
        return self._described[key]

    def _check(self) -> None:
        for name, relation in self.relations.items():
            if unknown := set(relation.term_types) - set(self.terms):
                known = ", ".join((*types.NAMED, "DATE", "NATIONALITY", *self.terms))
                raise ExposureError(f"relation {name}: there is no type {min(unknown)}; there are {known}")
            other = self.relations.get(relation.inverse or "")
            if relation.inverse and (other is None or other.inverse):
                raise ExposureError(f"relation {name}: its inverse must be a relation that names no inverse of its own")
        if len(set(map(types.mark, self.terms))) < len(self.terms):
            raise ExposureError(f"two of the term lists {', '.join(self.terms)} clash; rename one of yours")


def plain_name(name: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower().split())


def _translated(relations: Sequence[Relation], language: Language) -> list[Relation]:
    """Gives each relation the wordings of the language's pack, and adds those that only the pack has."""
    known = {each.name: each for each in relations}
    for name, entry in language.pack("relations").items():
        if name in known:
            base = known[name].model_dump() | _NO_PATTERNS | {"english": known[name].hypotheses[0]}
        else:
            base = {"name": name, "several": True} | ENGLISH.pack("more_relations").get(name, {})
        wordings = {"noun": "", "year_questions": (), "language": language.code} | entry
        wordings |= {field: [entry[field]] for field in _LISTS if isinstance(entry.get(field), str)}
        wordings["names"] = [*base.get("names", ()), *entry.get("names", ())]
        try:
            known[name] = Relation.model_validate(base | wordings)
        except ValidationError as error:
            raise _faulty(f"of the pack {language.code}", name, error) from error
    return list(known.values())


def _faulty(file: object, name: str, error: ValidationError) -> ExposureError:
    problem = error.errors()[0]
    return ExposureError(f"relations file {file}: {': '.join(map(str, (name, *problem['loc'])))}: {problem['msg']}")


def _read(file: Any, language: Language) -> tuple[list[Relation], list[TermList]]:
    entries = _parse(file)
    if not isinstance(entries, dict) or not all(isinstance(entry, dict) for entry in entries.values()):
        raise ExposureError(f"relations file {file} must map the name of each relation to its fields")
    terms = [_term_list(file, kind, names) for kind, names in entries.pop("terms", {}).items()]
    relations = []
    for name, entry in entries.items():
        try:
            relations.append(Relation.model_validate({"language": language.code, **entry, "name": name}))
        except ValidationError as error:
            raise _faulty(file, name, error) from error
    return relations, terms


def _text_of(file: Any) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ExposureError(f"relations file {file} cannot be read: {error}") from error


def _parse(file: Any) -> Any:
    try:
        # All values are read as text, so that the cue "no" and the term "1984" stay as they are.
        return yaml.load(_text_of(file), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ExposureError(f"relations file {file} cannot be read: {' '.join(str(error).split())}") from error


def _term_list(file: Any, kind: str, names: Any) -> TermList:
    if not re.fullmatch("[A-Z][A-Z_]*", kind) or kind in (*types.BUILT_IN, "ANY"):
        raise ExposureError(f"relations file {file}: terms: {kind} must be a new type, in capitals")
    if isinstance(names, str):
        names = _text_of(file.parent / names).splitlines()
    if not isinstance(names, list) or not all(isinstance(entry, str) for entry in names):
        raise ExposureError(f"relations file {file}: terms: {kind} must be a list, or the name of a file")
    return TermList(kind, filter(str.strip, names))


def _improvise(name: str, templates: Sequence[str], language: Language) -> Relation:
    """Makes an entry for a relation outside the catalogue, from templates with [X] and [Y] or else from its name."""
    statements = [
        re.sub(r" ([.,])", r"\1", template).replace("[X]", "{subject}").replace("[Y]", "{object}")
        for template in templates
        if "[X]" in template and "[Y]" in template
    ]
    label = "" if PROPERTY_ID.fullmatch(name) else plain_name(name)
    if not statements and not label:
        raise ExposureError(
            f"relation {name!r} is not in the catalogue and has no template; "
            "give it a name in words, or describe it in a file named by `relations`"
        )
    if not language.has("wording") and (statements or language.has_pack):
        return _with_gaps(language, name, statements)
    found = re.findall(r"[^\W\d_]{2,}", re.sub(r"\{\w+\}", " ", " ".join([label, *statements])).lower())
    noun, questions = "", list(map(gap_question, statements))
    if not statements:
        wording = wording_of(name)
        noun, statements, questions = wording.noun, [wording.statement], [wording.question]
    return Relation(
        name=name,
        property=name if PROPERTY_ID.fullmatch(name) else None,
        noun=noun,
        several=True,
        cues=tuple(word for word in dict.fromkeys(found) if word not in ENGLISH.words("function")),
        hypotheses=tuple(statements),
        questions=tuple(questions),
        language=ENGLISH.code,
    )


def _with_gaps(language: Language, name: str, statements: Sequence[str]) -> Relation:
    """Always asks for a gap to be filled, since a question would need the gender of a noun and the forms of a verb."""
    frames = language.pack("questions")
    texts = [re.sub(r"\{\w+\}", " ", each) for each in statements] or [name]
    if not statements:
        label = re.sub(r"(?<=[a-z]{2})[A-Z]", lambda capital: f" {capital[0].lower()}", name).replace("_", " ")
        frame = next(frame for shape, frame in frames["named"] if re.search(shape, label))
        statements = [frame.replace("{name}", label)]
    questions = [frames.get("gap", "{blank}").format(blank=fill(each, "{subject}", "____")) for each in statements]
    found = (language.casefold(word) for text in texts for word in segments(text, language.code) if word[0].isalpha())
    return Relation(
        name=name,
        property=name if PROPERTY_ID.fullmatch(name) else None,
        noun="",
        several=True,
        cues=tuple(word for word in dict.fromkeys(found) if len(word) > 1 and word not in language.stop_words),
        hypotheses=tuple(statements),
        questions=tuple(questions),
        language=language.code,
    )
