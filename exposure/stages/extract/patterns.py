"""Finds the places where a sentence matches the patterns of a relation.

Patterns read a sentence's *skeleton*, which has one character for each entity, so that a regular expression can match
the entity's type. A pattern that starts with "{subject}... " matches only a predicate, and `owner` finds what that is
about: in "A, the son of B, was born in C and died in D", it is A who died.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from exposure.facts import grammar
from exposure.facts.catalogue import Relation
from exposure.facts.grammar import Pattern, compile_pattern, expression
from exposure.facts.types import ANY_MARK, GIVEN, PARENT, POSSESSIVES, UNKNOWN, Entity, TermList, mark, without_overlap
from exposure.stages.extract import prefilters
from exposure.stages.extract.sentences import is_asserted

_BRACKETS = re.compile(r" ?\([^()]*\)")
_EMPTY_BRACKETS = re.compile(r" \([ ;,]*\)")

_MOST_TELLTALES = 16
_Found = tuple[Entity, Entity, re.Match[str]]

_LOOK_BACK = 90


def _plain(sentence: str) -> str:
    return ANY_MARK.sub("\ufffd", sentence).replace("\xa0", " ").replace("’", "'")


class Skeleton:
    def __init__(self, text: str, entity_at: dict[int, Entity]) -> None:
        self.text, self.entity_at = text, entity_at

    @classmethod
    def of(cls, sentence: str, entities: Sequence[Entity]) -> "Skeleton":
        plain = sentence if sentence.isascii() else _plain(sentence)
        text, entity_at, position = "", {}, 0
        has_brackets = "(" in plain
        for entity in entities:
            start, end, kind, _, _ = entity
            text += _EMPTY_BRACKETS.sub("", plain[position:start]) if has_brackets else plain[position:start]
            entity_at[len(text)] = entity
            text += mark(kind)
            if end - start == 3 and plain[start:end].lower() in POSSESSIVES:
                text += "'s"
            position = end
        return cls(text + plain[position:], entity_at)

    @property
    def without_brackets(self) -> "Skeleton":
        return self._unbracketed if "(" in self.text else self

    @cached_property
    def _unbracketed(self) -> "Skeleton":
        text, position = "", 0
        entity_at: dict[int, Entity] = {}
        for start, end in (*(each.span() for each in _BRACKETS.finditer(self.text)), (len(self.text), 0)):
            shift = len(text) - position
            entity_at |= {at + shift: each for at, each in self.entity_at.items() if position <= at < start}
            text, position = text + self.text[position:start], end
        return Skeleton(text, entity_at)

    @cached_property
    def clause_subjects(self) -> list[re.Match[str]]:
        return list(grammar.expression("{clause}").finditer(self.text))

    def within(self, start: int, end: int, fits: frozenset[str]) -> list[Entity]:
        return [each for at, each in self.entity_at.items() if start <= at < end and each.type in fits]

    def is_in_brackets(self, position: int) -> bool:
        return self.text.rfind("(", 0, position) > self.text.rfind(")", 0, position)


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
    return next((tuple(each) for each in prefilters.needed(expression) if len(each) <= _MOST_TELLTALES), ("",))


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


def owner(skeleton: Skeleton, predicate: re.Match[str], fits: frozenset[str]) -> Entity | None:
    """Returns the entity that the matched predicate is said of, provided that its type is one of `fits`."""
    found = _owner(skeleton, predicate, fits)
    return found if found is not None and found.type in fits else None


def _owner(skeleton: Skeleton, predicate: re.Match[str], fits: frozenset[str]) -> Entity | None:
    text, position = skeleton.text, predicate.start()
    if skeleton.is_in_brackets(position):
        before = _ending(r"(?P<name>{ANY})(?: ?\([^()]*\))*,? ?", text, text.rfind("(", 0, position))
        return before and skeleton.entity_at[before.start("name")]
    helpers = _ending(r"(?<![\w-])(?:{helper})*", text, position)
    stem = helpers.start() if helpers else position
    is_modifier = bool(expression("{modifier}").match(predicate[0])) and not expression(r"\b{auxiliary}\b").search(
        text, stem, position
    )
    if adjacent := _ending(r"(?P<name>{ANY})(?P<link>,? (?:who|which|that) |, | )", text, stem):
        return _adjacent_or_subject(skeleton, adjacent, is_modifier, fits)
    if stem == 0 or (is_modifier and not any(each.start() < position for each in skeleton.clause_subjects)):
        later = [each for each in skeleton.clause_subjects if each.start() > position and each[0][0] == ","]
        is_fronted = stem == 0 or _ending("{coordination}", text, stem)
        return skeleton.entity_at[later[0].start("name")] if later and is_fronted else None
    if _ending("{coordination}", text, stem) or (
        (described := _ending("{description}", text, stem)) and (is_modifier or described["relative"])
    ):
        return _subject(skeleton, position, fits)
    if apposed := _ending("(?P<name>{ANY}), (?:an?|the) {describing}(?P<relative>(?:who|which|that) )?", text, stem):
        return skeleton.entity_at[apposed.start("name")] if is_modifier or apposed["relative"] else None
    return None


def _adjacent_or_subject(
    skeleton: Skeleton, adjacent: re.Match[str], is_modifier: bool, fits: frozenset[str]
) -> Entity | None:
    """Chooses between the name just before a predicate and the subject of the clause."""
    position = adjacent.start("name")
    nearest, link = skeleton.entity_at[position], adjacent["link"]
    is_a_location = _ending(r"\b(?:in|at|near) {the}(?:{ANY}, )*", skeleton.text, position)
    is_likely = nearest.type in fits and not (is_a_location and nearest.type == UNKNOWN)
    if len(link) > 2:
        # In "a poet from Peru who", the name before "who" is not what it refers to.
        is_further_back = is_a_location or ("who" in link and PARENT.get(nearest.type, "PERSON") != "PERSON")
        return nearest if is_likely else _subject(skeleton, position, fits) if is_further_back else None
    if is_modifier:
        return nearest if is_likely and not is_a_location else _subject(skeleton, position, fits)
    if link == ", ":
        return _subject(skeleton, position + 1, fits)
    # In "the son of A was born" the predicate is not about A, but in "A of England was born" it is.
    if titled := _ending("{start}(?P<name>{PERSON}) of ", skeleton.text, position):
        return skeleton.entity_at[titled.start("name")] if nearest.type in ("PLACE", "COUNTRY") else None
    return None if _ending(r"\b{preposition} {the}{role}", skeleton.text, position) else nearest


def _subject(skeleton: Skeleton, position: int, fits: frozenset[str]) -> Entity | None:
    """Returns the subject of the clause that contains `position`, if that subject is a name."""
    for clause in reversed(skeleton.clause_subjects):
        if (at := clause.start("name")) >= position:
            continue
        entity = skeleton.entity_at[at]
        if entity.type in fits or clause["auxiliary"]:
            is_over = expression("{other_clause}").search(skeleton.text, clause.end(), position)
            return None if is_over else entity
    return None


def _ending(pattern: str, text: str, end: int) -> re.Match[str] | None:
    """Matches `pattern` against the text that ends at `end`."""
    return expression(f"(?:{pattern})$").search(text, max(end - _LOOK_BACK, 0), end)
