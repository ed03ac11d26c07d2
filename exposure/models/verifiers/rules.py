"""Rules that reject a passage before any model reads it: a denial, a question, reversed roles or a namesake."""

import re

from exposure.facts.people import may_precede_a_name, surname
from exposure.facts.references import pronouns
from exposure.facts.resources import words
from exposure.facts.sentences import is_asserted
from exposure.facts.types import ANY_MARK
from exposure.matching.plan import is_too_common
from exposure.models.verifiers.claim import OBJECT_MARK, SUBJECT_MARK, Claim, Mention
from exposure.models.verifiers.phrasing import phrasing

# The River Thames is the Thames, whereas Paris Hilton is not Paris.
_SAME_THING = frozenset(("River", "Mount", "Lake", "Inc", "Corp", "Corporation", "Ltd", "Company", "Province"))
_WORD_AFTER = re.compile(r" ([A-Z][a-z]+)")
_WORD_BEFORE = re.compile(r"[a-z,] ([A-Z][a-z]+) $")
_ANOTHER_PLACE = re.compile(r"\b(?:New|Port|Fort|Upper|Lower|Little|North|South|East|West) $")
_SEQUEL = re.compile(r" (?:II|III|IV|[2-9])\b(?![.,]?\d)")


def objection(claim: Claim) -> str | None:
    sentence = claim.sentences[-1]
    marks = [mark.start() for mark in ANY_MARK.finditer(sentence)]
    if not is_asserted(sentence, marks[0] if len(marks) > 1 else 0, marks[-1] + 1):
        return "not_asserted"
    if phrasing(claim) == "reversed":
        return "reversed_roles"
    if _is_namesake(claim, claim.subject, SUBJECT_MARK) or _is_namesake(claim, claim.object, OBJECT_MARK):
        return "namesake"
    return None


def hidden_name_objection(claim: Claim) -> str | None:
    """Finds a relative or a sequel that takes the subject's place. A model that cannot see the names would miss it."""
    written = claim.passage[claim.subject.start : claim.subject.end]
    was_named_before = written in claim.marked.partition(SUBJECT_MARK)[0]
    may_be_replaced = was_named_before or SUBJECT_MARK not in claim.sentences[-1]
    return "namesake" if may_be_replaced and _is_namesake(claim, claim.subject, SUBJECT_MARK) else None


def _is_namesake(claim: Claim, mention: Mention, mark: str) -> bool:
    """Whether the name is here only a part of a longer one, or the text goes on about such a name."""
    sentence = next(sentence for sentence in claim.sentences if mark in sentence)
    written = claim.passage[mention.start : mention.end]
    if not written[0].isupper() or mention.name.islower():
        return False
    before, _, after = sentence.partition(mark)
    if _is_part_of_a_name(before, written, after, written in claim.marked.partition(mark)[0]):
        return True
    last = claim.sentences[-1]
    return mark not in last and phrasing(claim) != "stated" and _names_another(last, written)


def _names_another(sentence: str, name: str) -> bool:
    """Whether the sentence is about a namesake, such as "Rocky II" for "Rocky" or "Mary Lincoln" for "Abraham Lincoln".

    A pronoun in it is taken to point back at the name itself.
    """
    if pronouns(sentence):
        return False
    if whole := re.search(rf"\b{re.escape(name)}\b", sentence):
        return _is_part_of_a_name(sentence[: whole.start()], name, sentence[whole.end() :], True)
    if not (family := surname(name)) or name.split()[0] in sentence:
        return False
    relative = re.search(rf"\b([A-Z][a-z]+) {re.escape(family)}\b", sentence)
    return bool(relative and not may_precede_a_name(relative[1]) and not is_too_common(relative[1]))


def _is_part_of_a_name(before: str, name: str, after: str, after_the_plain_name: bool) -> bool:
    """Whether the words around the name make it part of a longer name.

    A sequel's number, or a further word after a name of several words, counts only if the plain name came earlier.
    """
    if not re.search(r"\b[a-z]{4}", before + after) and not after.endswith("."):
        return False  # a headline
    if after_the_plain_name and _SEQUEL.match(after):
        return True
    if " " in name and not after_the_plain_name:
        return False
    following = _WORD_AFTER.match(after)
    if " " in name and following and following[1] in ("City", "State", "Jr", "Sr"):
        return False
    preceding = None if " " in name else _WORD_BEFORE.search(before)
    if following and following[1] not in _SAME_THING and following[1].lower() not in words("function"):
        return True
    if _ANOTHER_PLACE.search(before):
        return True
    return bool(preceding and preceding[1] not in _SAME_THING and not may_precede_a_name(preceding[1]))
