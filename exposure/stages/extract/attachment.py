"""Finds the entity that a predicate is about. In "A, the son of B, was born in C and died in D", it is A who died."""

import re

from exposure.facts.grammar import expression
from exposure.facts.types import PARENT, UNKNOWN, Entity
from exposure.stages.extract.skeleton import Skeleton

_LOOK_BACK = 90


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
