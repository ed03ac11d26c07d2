"""Finds the places where a sentence matches the patterns of a relation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from exposure.facts.catalogue import Relation
from exposure.facts.grammar import Pattern, compile_pattern
from exposure.facts.terms import TermList
from exposure.facts.types import GIVEN, Entity, without_overlap
from exposure.language.sentences import is_asserted
from exposure.stages.extract import literals
from exposure.stages.extract.attachment import owner
from exposure.stages.extract.skeleton import Skeleton

_MOST_TELLTALES = 16
_Found = tuple[Entity, Entity, re.Match[str]]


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
        for subject, object_, found in self._found(relation, relation.patterns if patterns is None else patterns):
            yield Match(subject, object_, is_asserted(found.string, *found.span()))

    def has_a_match(self, relation: Relation, patterns: Sequence[str]) -> bool:
        return any(self._found(relation, patterns))

    def _found(self, relation: Relation, patterns: Sequence[str]) -> Iterator[_Found]:
        present = self._types.union(relation.term_types)
        subject, object_ = relation.subject, relation.object
        whole = bare = None
        for text in patterns:
            pattern = compile_pattern(text, subject, object_)
            if present.isdisjoint(pattern.fits["object"]) or present.isdisjoint(pattern.fits["subject"]):
                continue
            if whole is None or bare is None:
                whole = self.skeleton(relation)
                bare = whole.without_brackets
            telltales = _telltales(pattern.expression.pattern)
            if _holds_one(bare.text, telltales):
                yield from _matches(bare, pattern, only_in_brackets=False)
            if bare is not whole and _holds_one(whole.text, telltales):
                yield from _matches(whole, pattern, only_in_brackets=pattern.attached is not None)


def _holds_one(text: str, strings: tuple[str, ...]) -> bool:
    return any(map(text.__contains__, strings))


@cache
def _telltales(expression: str) -> tuple[str, ...]:
    """Returns a few strings of which every match holds one. To look for them is quicker than to try the expression."""
    return next((tuple(each) for each in literals.needed(expression) if len(each) <= _MOST_TELLTALES), ("",))


def _matches(skeleton: Skeleton, pattern: Pattern, only_in_brackets: bool) -> Iterator[_Found]:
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
                    yield subject, object_, match
