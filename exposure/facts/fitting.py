"""Fits a relation's wordings to one fact, since "born in" asks "where" of a town and "in what year" of 1809."""

import re
from typing import Any

from exposure.facts.catalogue import PROPERTY_ID, Catalogue, Relation, fill, in_own_words, plain_name
from exposure.facts.sorts import TIMES, Sort, sort_of, time_sort
from exposure.facts.types import NAMED
from exposure.facts.wording import indefinite, is_plural, listed, wording_of
from exposure.language import gazetteer
from exposure.language.packs import ENGLISH
from exposure.rows import FactItemRow

DATE = ("DATE",)
MISFIT, AMBIGUOUS = "object_does_not_fit_the_relation", "relation_is_ambiguous"


def fitted(item: FactItemRow, catalogue: Catalogue, subject: str | None = None) -> Relation:
    """Returns the item's relation with wordings that suit its two names. `subject` stands in for the item's own.

    Its types may differ from those that counting uses, which come from `Catalogue.describe`.
    """
    relation, object_ = _entry(item, catalogue), item["object"]
    is_listed = catalogue.find(item["relation"]) is not None
    if catalogue.can_reword and (_needs_own_words(item, catalogue) if is_listed else not item["templates"]):
        name = relation.name if PROPERTY_ID.fullmatch(item["relation"]) else item["relation"]
        wording = wording_of(name, sort_of(object_, catalogue.language), _number(subject or item["subject"]))
        return relation.model_copy(
            update=in_own_words(wording) | {"object": DATE if wording.takes_a_time else ("ANY",)}
        )
    if relation.object == DATE and (time := time_sort(object_, catalogue.language)):
        return relation.model_copy(update=_dated(relation, time, catalogue))
    if relation.name == "country of citizenship" and _is_a_people(object_):
        wording = wording_of("nationality")
        return relation.model_copy(update=in_own_words(wording)) if catalogue.can_reword else relation
    return relation


def why_unfit(item: FactItemRow, catalogue: Catalogue) -> str | None:
    """Gives the reason if no wording of the relation can fit the item, as with "place of birth" and 1809."""
    relation, can_reword = _entry(item, catalogue), catalogue.can_reword
    if not can_reword and catalogue.is_loose(item["relation"]):
        return AMBIGUOUS
    if catalogue.find(item["relation"]) is None:
        wants_a_time = can_reword and not item["templates"] and wording_of(item["relation"]).takes_a_time
        return MISFIT if wants_a_time and not _may_be_a_time(item["object"], catalogue) else None
    if not _mistakes_a_time(relation, item["object"], catalogue):
        return None
    return None if can_reword and _is_open(item["relation"]) else MISFIT


def has_another_type(item: FactItemRow, catalogue: Catalogue) -> bool:
    """Tells whether the object is plainly not of the type that the catalogue's entry expects."""
    relation, object_ = _entry(item, catalogue), item["object"]
    if "ANY" in relation.object:
        return False
    if _mistakes_a_time(relation, object_, catalogue):
        return why_unfit(item, catalogue) is not None
    if not catalogue.language.has("countries"):
        return False
    if relation.object == ("PERSON",):
        return object_ in gazetteer.countries()
    return (
        relation.name == "capital" and object_ in gazetteer.countries() and item["subject"] not in gazetteer.countries()
    )


def sentence(wording: str, subject: str, object_: str) -> str:
    """Fills a statement, and mends the English articles that come before a name: "an actor", and not "the The"."""
    for slot, name in (("{subject}", subject), ("{object}", object_)):
        wording = without_a_second_article(wording, slot, name)
    wording = re.sub(r"(?<=\b(?:is|as) )an?(?= \{object\})", indefinite(object_), wording)
    return fill(
        wording.removesuffix(".") if wording.endswith("{object}.") and object_.endswith(".") else wording,
        subject,
        object_,
    )


def statement_of(item: FactItemRow, catalogue: Catalogue) -> str:
    """The fact as a sentence for people to read."""
    return sentence(fitted(item, catalogue).hypotheses[0], item["subject"], item["object"])


def without_a_second_article(wording: str, slot: str, name: str) -> str:
    has_one = re.match(r"(?i:the) |an? ", name)
    return re.sub(rf"\b(?:the|(?<=is )an?) (?={re.escape(slot)})", "", wording) if has_one else wording


def _entry(item: FactItemRow, catalogue: Catalogue) -> Relation:
    """A verb such as "born in" names the entry for places, but means its twin if the object is a date."""
    relation = catalogue.describe(item["relation"], item["templates"])
    twins = next((pair for pair in ENGLISH.pack("wording")["twins"] if relation.name in pair), None)
    if twins and _is_open(item["relation"]) and _mistakes_a_time(relation, item["object"], catalogue):
        return catalogue.describe(twins[twins[0] == relation.name])
    return relation


def _is_open(name: str) -> bool:
    """The name "founded in" takes a town as well as a year, but "founding date" does not."""
    return plain_name(name).endswith((" in", " on"))


def _may_be_a_time(name: str, catalogue: Catalogue) -> bool:
    return bool(re.search(r"\d", name) or time_sort(name, catalogue.language))


def _mistakes_a_time(relation: Relation, object_: str, catalogue: Catalogue) -> bool:
    if relation.object == DATE:
        return not _may_be_a_time(object_, catalogue)
    # A book or a band may be called "1984", and a person "April".
    is_never_a_time = set(relation.object) <= {"PERSON", "PLACE", "COUNTRY", "WATER", "NATIONALITY"}
    return is_never_a_time and bool(re.search(r"\d", object_)) and time_sort(object_, catalogue.language) in TIMES


def _needs_own_words(item: FactItemRow, catalogue: Catalogue) -> bool:
    relation, object_ = _entry(item, catalogue), item["object"]
    if catalogue.is_loose(item["relation"]) or _mistakes_a_time(relation, object_, catalogue):
        return True
    if relation.name in listed("also_of_people") and sort_of(object_, catalogue.language) is Sort.PERSON:
        return True
    # "Insulin is produced by the pancreas" is not about a film's producer.
    is_a_verb = plain_name(item["relation"]).split()[-1] in listed("prepositions")
    return is_a_verb and object_.islower() and set(relation.object) <= set(NAMED)


def _is_a_people(name: str) -> bool:
    return name in gazetteer.nationalities() and name not in gazetteer.countries()


def _dated(relation: Relation, time: Sort, catalogue: Catalogue) -> dict[str, Any]:
    """A day takes "on" and a year takes "in", and a month or a century is no answer to "on what date"."""
    frames = (catalogue.language if catalogue.speaks(relation) else ENGLISH).pack("questions")

    def mended(texts: tuple[str, ...]) -> tuple[str, ...]:
        for old, new in frames.get("times", {}).get(time.name.lower(), ()):
            texts = tuple(re.sub(old, new, each) for each in texts)
        return texts

    questions = relation.year_questions if time is Sort.YEAR else ()
    return {"hypotheses": mended(relation.hypotheses), "questions": questions or mended(relation.questions)}


def _number(subject: str) -> bool | None:
    """Tells whether the subject is plural. "The Beatles" and "fish" may be either, and give None."""
    words = re.split(r" (?:of|in|for) ", subject)[0].split() or [""]
    if words[-1].islower():
        is_doubtful = words[-1].endswith(("ics", "measles", "mumps", "diabetes", "rabies", "shingles"))
        return True if is_plural(words[-1]) and not is_doubtful else None
    return None if subject.endswith("s") or " and " in subject else False
