"""Finds the places where a sentence matches the patterns of a relation."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from exposure.facts import literals
from exposure.facts.attachment import owner
from exposure.facts.catalogue import Relation
from exposure.facts.grammar import Pattern, compile_pattern
from exposure.facts.sentences import is_asserted
from exposure.facts.skeleton import Skeleton
from exposure.facts.terms import TermList
from exposure.facts.types import GIVEN, Entity, without_overlap

_MOST_TELLTALES = 16


class Match(NamedTuple):
    subject: Entity
    object: Entity
    is_asserted: bool


class Reading:
    """A sentence with its entities, ready for patterns to be matched.

    Entries of term lists, such as occupations, become entities only for the relations that use those lists.
    """

    def __init__(self, sentence: str, entities: Sequence[Entity], terms: Mapping[str, TermList]) -> None:
        self.sentence, self.entities, self._terms = sentence, entities, terms
        self._types = {each.type for each in entities}
        self._skeletons: dict[tuple[str, ...], Skeleton] = {}

    def skeleton(self, relation: Relation) -> Skeleton:
        kinds = relation.term_types
        if kinds not in self._skeletons:
            entities = self.entities
            if terms := [
                term for kind in kinds if kind in self._terms for term in self._terms[kind].find(self.sentence)
            ]:
                # The longer span wins, so "Christian" is a term by itself but not in "Christian Bale".
                ranked = sorted([*terms, *entities], key=lambda each: (each.type != GIVEN, each.start - each.end))
                entities = without_overlap(ranked)
            self._skeletons[kinds] = Skeleton.of(self.sentence, entities)
        return self._skeletons[kinds]

    def matches(self, relation: Relation, patterns: Sequence[str] | None = None) -> Iterator[Match]:
        present = self._types.union(relation.term_types)
        for text in relation.patterns if patterns is None else patterns:
            pattern = compile_pattern(text, relation.subject, relation.object)
            if present.isdisjoint(pattern.fits["subject"]) or present.isdisjoint(pattern.fits["object"]):
                continue
            whole, telltales = self.skeleton(relation), _telltales(pattern.expression.pattern)
            bare = whole.without_brackets
            if any(map(bare.text.__contains__, telltales)):
                yield from _matches(bare, pattern, only_in_brackets=False)
            if bare is not whole and any(map(whole.text.__contains__, telltales)):
                yield from _matches(whole, pattern, only_in_brackets=pattern.attached is not None)


@cache
def _telltales(expression: str) -> tuple[str, ...]:
    """Returns a few strings of which every match holds one. To look for them is quicker than to try the expression."""
    return next((tuple(each) for each in literals.needed(expression) if len(each) <= _MOST_TELLTALES), ("",))


def _matches(skeleton: Skeleton, pattern: Pattern, only_in_brackets: bool) -> Iterator[Match]:
    position = 0
    while match := pattern.expression.search(skeleton.text, position):
        position = match.start() + 1
        if only_in_brackets and not skeleton.is_in_brackets(match.start()):
            continue
        sides = {role: skeleton.within(*match.span(role), pattern.fits[role]) for role in match.groupdict()}
        if pattern.attached:
            found = owner(skeleton, match, pattern.fits[pattern.attached])
            sides[pattern.attached] = [found] if found else []
        for subject in sides["subject"]:
            for object_ in sides["object"]:
                if subject != object_:
                    yield Match(subject, object_, is_asserted(skeleton.text, *match.span()))
