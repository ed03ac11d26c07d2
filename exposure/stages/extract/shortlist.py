"""Rules out patterns by the words of a sentence, before its entities are known. Finding those is what costs time."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal

from ahocorasick_rs import AhoCorasick, Implementation

from exposure.facts.catalogue import Relation
from exposure.facts.grammar import compile_pattern
from exposure.facts.terms import TermList
from exposure.facts.types import ANY_MARK, BUILT_IN, GIVEN, mark
from exposure.language import gazetteer
from exposure.language.dates import YEAR
from exposure.stages.extract import literals

Shortlisted = list[tuple[Relation, Sequence[str]]]
"""Relations, each with those of its patterns that may match."""

_FREQUENT = 0.003
# Without a tagger, an entity has one of these types only if a word list has its name, or a noun near it.
_LISTED = ("COUNTRY", "NATIONALITY", "AWARD", "PARTY", "SCHOOL", "BAND", "TEAM", "WATER", "BOOK", "MUSIC", "SOFTWARE")
_NAME_LISTS: tuple[Literal["names", "heads", "openers"], ...] = ("names", "heads", "openers")
# A skeleton has "'s" where the sentence has "his", "her" or "its".
_POSSESSIVE = re.compile(r"^'?s?")
# Without its brackets, a skeleton has words side by side that the sentence has apart. It also has plainer characters.
_IS_REWRITTEN = re.compile("[(\ue000-\uf8ff]")


class Shortlist:
    """Each choice of strings that some pattern needs has a bit, so a pattern is tested with one operation."""

    def __init__(self, relations: Sequence[Relation], terms: Mapping[str, TermList]) -> None:
        self._terms = terms
        bits: dict[literals.Choice, int] = {}
        self._needs = {
            relation.name: [
                (text, sum(bits.setdefault(each, 1 << len(bits)) for each in _choices(text, relation)))
                for text in relation.patterns
            ]
            for relation in relations
        }
        fulfils: dict[str, int] = defaultdict(int)
        for choice, bit in bits.items():
            for text in choice:
                fulfils[text] |= bit
        self._of_a_date, self._of_a_pronoun = fulfils.pop(mark("DATE"), 0), fulfils.pop(mark(GIVEN), 0)
        self._of_a_noun: dict[str, int] = defaultdict(int)
        for kind in _LISTED:
            of_the_kind = fulfils.pop(mark(kind), 0)
            for text in _signs_of(kind):
                fulfils[text] |= of_the_kind
            for noun, its_kind in gazetteer.kinds("nouns").items():
                if its_kind == kind:
                    self._of_a_noun[noun.split()[-1].lower()] |= of_the_kind
        self._of_any_words = sum(bit for choice, bit in bits.items() if not all(map(ANY_MARK.match, choice)))
        self._automaton = AhoCorasick(list(fulfils), implementation=Implementation.DFA)
        self._fulfils = list(fulfils.values())
        self._nouns = AhoCorasick(list(self._of_a_noun), implementation=Implementation.DFA)

    def of(self, sentence: str, relations: Sequence[Relation], has_a_stand_in: bool) -> Shortlisted:
        """With `has_a_stand_in`, the sentence has a pronoun that may fill any slot."""
        held = self._of_a_pronoun if has_a_stand_in else 0
        held |= self._of_a_date if YEAR.search(sentence) else 0
        held |= self._of_any_words if _IS_REWRITTEN.search(sentence) else 0
        plain = sentence.replace("\xa0", " ").replace("’", "'")
        for number, _, _ in self._automaton.find_matches_as_indexes(plain, overlapping=True):
            held |= self._fulfils[number]
        for noun in self._nouns.find_matches_as_strings(plain.lower(), overlapping=True):
            held |= self._of_a_noun[noun]
        return [
            (each, patterns)
            for each in relations
            if (patterns := [text for text, needs in self._needs[each.name] if needs & held == needs])
            and (has_a_stand_in or not each.object_is_a_term or self._may_have_its_term(sentence, each))
        ]

    def _may_have_its_term(self, sentence: str, relation: Relation) -> bool:
        if any(_accepts_a_name(text, relation.subject, relation.object) for text in relation.patterns):
            return True
        return any(self._terms[kind].may_be_in(sentence) for kind in relation.term_types if kind in self._terms)


@cache
def _accepts_a_name(pattern: str, subject: tuple[str, ...], object_: tuple[str, ...]) -> bool:
    """A pattern may name types of its own for the object."""
    return not compile_pattern(pattern, subject, object_).fits["object"].isdisjoint(set(BUILT_IN) - {GIVEN})


def _signs_of(kind: str) -> list[str]:
    """Returns the strings by which `capitals.known_type` gives a name this type."""
    signs = [text for section in _NAME_LISTS for text, each in gazetteer.kinds(section).items() if each == kind]
    own = {"COUNTRY": gazetteer.countries(), "NATIONALITY": gazetteer.nationalities(), "SCHOOL": ["University"]}
    return [*signs, *own.get(kind, ())]


def _choices(pattern: str, relation: Relation) -> frozenset[literals.Choice]:
    return _visible_choices(compile_pattern(pattern, relation.subject, relation.object).expression.pattern)


@cache
def _visible_choices(expression: str) -> frozenset[literals.Choice]:
    """Keeps the choices that a sentence shows by its words. Of the entities, only dates and the listed types do."""
    visible = set(map(mark, ("DATE", GIVEN, *_LISTED)))
    choices = (frozenset(_POSSESSIVE.sub("", text) for text in each) for each in literals.needed(expression))
    return frozenset(
        each
        for each in choices
        if all(text in visible for text in each if ANY_MARK.match(text))
        and literals.frequency(each - visible) < _FREQUENT
    )
