"""Rules out patterns by the words of a sentence, before its entities are known. Finding those is what costs time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from ahocorasick_rs import AhoCorasick, Implementation

from exposure.facts import gazetteer, literals
from exposure.facts.catalogue import Relation
from exposure.facts.dates import YEAR
from exposure.facts.grammar import compile_pattern
from exposure.facts.types import ANY_MARK, GIVEN, mark

Shortlisted = list[tuple[Relation, Sequence[str]]]
"""Relations, each with those of its patterns that may match."""

_FREQUENT = 0.003
# A skeleton has "'s" where the sentence has "his", "her" or "its".
_POSSESSIVE = re.compile(r"^'?s?")
# Without its brackets, a skeleton has words side by side that the sentence has apart. It also has plainer characters.
_IS_REWRITTEN = re.compile("[(\ue000-\uf8ff]")


class Shortlist:
    """Each choice of strings that some pattern needs has a bit, so a pattern is tested with one operation."""

    def __init__(self, relations: Sequence[Relation]) -> None:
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
        of_a_nationality = fulfils.pop(mark("NATIONALITY"), 0)
        for adjective in gazetteer.nationalities():
            fulfils[adjective] |= of_a_nationality
        self._of_any_words = sum(bit for choice, bit in bits.items() if not all(map(ANY_MARK.match, choice)))
        self._automaton = AhoCorasick(list(fulfils), implementation=Implementation.DFA)
        self._fulfils = list(fulfils.values())

    def of(self, sentence: str, relations: Sequence[Relation], has_a_stand_in: bool) -> Shortlisted:
        """With `has_a_stand_in`, the sentence has a pronoun that may fill any slot."""
        held = self._of_a_pronoun if has_a_stand_in else 0
        held |= self._of_a_date if YEAR.search(sentence) else 0
        held |= self._of_any_words if _IS_REWRITTEN.search(sentence) else 0
        plain = sentence.replace("\xa0", " ").replace("’", "'")
        for number, _, _ in self._automaton.find_matches_as_indexes(plain, overlapping=True):
            held |= self._fulfils[number]
        return [
            (each, patterns)
            for each in relations
            if (patterns := [text for text, needs in self._needs[each.name] if needs & held == needs])
        ]


def _choices(pattern: str, relation: Relation) -> frozenset[literals.Choice]:
    return _visible_choices(compile_pattern(pattern, relation.subject, relation.object).expression.pattern)


@cache
def _visible_choices(expression: str) -> frozenset[literals.Choice]:
    """Keeps the choices that a sentence shows by its words. Of the entities, only dates and nationalities do."""
    visible = set(map(mark, ("DATE", "NATIONALITY", GIVEN)))
    choices = (frozenset(_POSSESSIVE.sub("", text) for text in each) for each in literals.needed(expression))
    return frozenset(
        each
        for each in choices
        if all(text in visible for text in each if ANY_MARK.match(text))
        and literals.frequency(each - visible) < _FREQUENT
    )
