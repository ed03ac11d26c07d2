"""Mines in a language whose pack has no grammar.

A relation's cues take the place of its patterns, and the tagger and the relation model decide the rest.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version
from itertools import permutations

import pyarrow as pa
import regex

from exposure.facts.catalogue import Catalogue, Relation
from exposure.facts.types import PARENT, Entity, accepted, without_overlap
from exposure.identity import fingerprint, short_fingerprint
from exposure.language import dates
from exposure.language.packs import Language
from exposure.language.scripts import UNSPACED_LETTER
from exposure.stages.extract.entities import TYPE_OF_TAG
from exposure.stages.extract.gate import MAX_SENTENCE_CHARACTERS, Sentence
from exposure.stages.extract.prose import Prose
from exposure.stages.extract.sentences import sentence_spans
from exposure.stages.extract.votes import Candidate, Proposal, at_most

_TITLE = re.compile(r"(?<=《)[^《》]{1,40}(?=》)")
# A page's title often runs into its first sentence, and a tagger then takes the doubled name for one.
_NAME_PROPER = regex.compile(r"(?:(.{4,}) (?=\1\W*$)\K)?[\p{L}\d].*[\p{L}\p{M}\d]")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_ASKS = re.compile(r"[?？]\W*$")
# In English characters: how far apart two names may be, and how near to them their cue must lie.
_FARTHEST, _CUE_REACH = 140, 30
_MOST_ENTITIES = 16
# These stand in for the ranker's log-odds. A name between the two that could be the subject makes a pair less likely.
_ODDS, _OF_A_NAME_BETWEEN = -1.1, -2.0
_PLACE_COMES_FIRST = ("P112", "P571", "P131")
# Of two dates or places in brackets after a name, only the first is that of the birth.
_OF_A_BIRTH = ("P19", "P569")
# Mined shards are recognised by these traits. A trait that is added here makes users mine them again.
_TRAITS = {
    *("length", "pieces", "inflects", "endings", "finals", "prefixes", "article", "letters", "optional_marks"),
    *("has_dotless_i", "has_bare_capitals", "has_surname_last", "capitalises_nouns", "frequencies"),
    *("dates", "first_day", "years_ahead"),
}
_LIBRARIES = ("babel", "icu4py", "opencc", "stopwordsiso", "wordfreq")


class CueGate:
    """Passes the sentences that have a cue of a relation."""

    def __init__(self, catalogue: Catalogue, is_open: bool = False) -> None:
        self._language, self._relations, self._is_open = catalogue.language, catalogue.mined(), is_open

    def sentences(self, texts: pa.Array, tally: Counter[str]) -> Iterator[Sentence]:
        language = self._language
        triggers = {each.name: cues_of(each, language) for each in self._relations}
        for number, original in enumerate(texts.to_pylist()):
            prose = Prose(original)
            for start, end in sentence_spans(prose.text, language):
                text = prose.text[start:end]
                names = [name for name, cues in triggers.items() if self._is_open or cues.search(text)]
                if names and len(text) > language.scaled(MAX_SENTENCE_CHARACTERS):
                    tally["dropped_sentence_too_long"] += 1
                elif names and _ASKS.search(text):
                    tally["dropped_not_asserted"] += 1
                elif names:
                    tally.update(sentences_tagged=1, characters_tagged=len(text))
                    first, after = prose.span(start, end)
                    written = original[first:after]
                    yield Sentence(number, first, text, names, [], None if written == text else written)


def proposals(
    sentence: Sentence, tagged: Sequence[Entity], catalogue: Catalogue, tally: Counter[str]
) -> list[Proposal]:
    """The pairs that are put to the extractors, with the likeliest first."""
    text, language = sentence.text, catalogue.language
    entities = entities_of(text, tagged, language)
    found = [
        Proposal(text, Candidate(relation.name, subject, object_), relation, _ODDS + _OF_A_NAME_BETWEEN * between)
        for relation in map(catalogue.relations.__getitem__, sentence.relations)
        for subject, object_, between in cued_pairs(text, entities, relation, language)
    ]
    return at_most(sorted(found, key=lambda each: -each.odds), tally)


def identity(catalogue: Catalogue) -> dict[str, object]:
    """What mining by cues adds to the identity of mined shards."""
    language, words = catalogue.language, catalogue.language.pack("words")
    rules = fingerprint(language.traits.model_dump(include=_TRAITS), words.get("titles"), [*map(version, _LIBRARIES)])
    pack = [[language.code, rules], words.get("kinds"), [each.english for each in catalogue.mined()]]
    return {"language": language.code, "language pack": short_fingerprint(pack)}


@cache
def cues_of(relation: Relation, language: Language) -> re.Pattern[str]:
    cues = (re.escape(variant) for cue in relation.cues for variant in language.variants_of(cue))
    words = (each if UNSPACED_LETTER.match(each) else rf"\b{each}s?\b" for each in cues)
    return re.compile("|".join([*words, *relation.gate]), re.IGNORECASE)


def entities_of(sentence: str, tagged: Sequence[Entity], language: Language) -> list[Entity]:
    """Adds dates and marked titles to a tagger's names, and gives finer types to those that show one."""
    days = [
        Entity(
            start, end, "DATE", 1.0, dates.as_usually_written(day.isoformat(), language) if day else sentence[start:end]
        )
        for start, end, day in dates.find(sentence, language)
    ]
    titles = [Entity(*each.span(), "WORK", 1.0, each[0]) for each in _TITLE.finditer(sentence)]
    names = [
        _refined(each._replace(start=inner.start(), end=inner.end(), type=TYPE_OF_TAG[each.type]), inner[0], language)
        for each in tagged
        if each.type in TYPE_OF_TAG and (inner := _NAME_PROPER.search(sentence, each.start, each.end))
    ]
    return without_overlap([*titles, *days, *names])[:_MOST_ENTITIES]


def cued_pairs(
    sentence: str, entities: Sequence[Entity], relation: Relation, language: Language
) -> Iterator[tuple[Entity, Entity, int]]:
    """Yields each subject and object that have a cue beside them, with the number of rivals between them."""
    subjects, objects = accepted(relation.subject), accepted(relation.object)
    cues = [each.span() for each in cues_of(relation, language).finditer(sentence)]
    reach = language.scaled(_CUE_REACH)
    for subject, object_ in permutations(entities, 2):
        left, right = sorted((subject, object_))
        if subject.type not in subjects or object_.type not in objects or (relation.symmetric and left != subject):
            continue
        # A place after other names mostly says where something else was founded or lies.
        is_a_place = PARENT.get(subject.type) == "PLACE"
        if is_a_place and relation.property in _PLACE_COMES_FIRST and subject != entities[0]:
            continue
        is_near = len(_ASIDE.sub("", sentence[left.end : right.start])) <= language.scaled(_FARTHEST)
        if is_near and any(left.start - reach < end and start < right.end + reach for start, end in cues):
            rivals = {subject.type, *[object_.type] * (relation.property in _OF_A_BIRTH)}
            yield subject, object_, sum(each.type in rivals for each in entities if left < each < right)


def _refined(entity: Entity, text: str, language: Language) -> Entity:
    # Chinese has no spaces by which to tell a full name from a part of one.
    name = language.plain_script(text) if UNSPACED_LETTER.match(text) else None
    if language.plain_script(text) in _countries(language) and entity.type != "PERSON":
        return entity._replace(type="COUNTRY", name=name or text)
    kinds = language.pack("words").get("kinds", {}) if entity.type != "PERSON" else {}
    kind = next((kind for kind, sign in kinds.items() if re.search(sign, text, re.IGNORECASE)), entity.type)
    return entity._replace(type=kind, name=name)


@cache
def _countries(language: Language) -> frozenset[str]:
    from babel import Locale

    return frozenset(name for code, name in Locale.parse(language.code).territories.items() if code.isalpha())
