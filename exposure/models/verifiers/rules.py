"""What rules a passage out whatever a model thinks: denial, a question, reversed roles, a namesake."""

import re

from exposure.facts.people import may_precede_a_name
from exposure.facts.resources import words
from exposure.facts.sentences import is_asserted
from exposure.facts.types import ANY_MARK
from exposure.models.verifiers.claim import OBJECT_MARK, SUBJECT_MARK, Claim, Mention
from exposure.models.verifiers.phrasing import phrasing

# The River Thames is the Thames, whereas Paris Hilton is not Paris.
_SAME_THING = frozenset(("River", "Mount", "Lake", "Inc", "Corp", "Corporation", "Ltd", "Company", "Province"))
_WORD_AFTER = re.compile(r" ([A-Z][a-z]+)")
_WORD_BEFORE = re.compile(r"[a-z,] ([A-Z][a-z]+) $")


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


def _is_namesake(claim: Claim, mention: Mention, mark: str) -> bool:
    """Whether a name of one word is here only a part of a longer name."""
    sentence = next(sentence for sentence in claim.sentences if mark in sentence)
    is_headline = not re.search(r"\b[a-z]{4}", sentence) and not sentence.endswith(".")
    written = claim.passage[mention.start : mention.end]
    if " " in written or not written[0].isupper() or mention.name.islower() or is_headline:
        return False
    before, _, after = sentence.partition(mark)
    following, preceding = _WORD_AFTER.match(after), _WORD_BEFORE.search(before)
    if following and following[1] not in _SAME_THING and following[1].lower() not in words("function"):
        return True
    return bool(preceding and preceding[1] not in _SAME_THING and not may_precede_a_name(preceding[1]))
