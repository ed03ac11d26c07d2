"""Judges by rules, with no model, whether an output means an accepted answer.

The rules read dates and numbers in any spelling, accept partial names, and ignore what the output denies.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from exposure.facts.dates import MONTHS
from exposure.facts.resources import words
from exposure.quiz.scoring import tokens

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_NUMBERS = {
    **{word: value for text in (_UNITS, _ORDINALS) for value, word in enumerate(text.split())},
    **{"seventeen": 17, "eighteen": 18, "nineteen": 19, "twentieth": 20, "once": 1, "twice": 2, **_TENS},
}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_MONTH = {form.lower(): month.lower() for month in MONTHS for form in (month, month[:3])} | {"sept": "september"}
_YEAR = re.compile(r"1\d{3}|20\d\d")
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b")
_RANGE = re.compile(r"(?<![\d-])(\d+(?:\.\d+)?) ?(?:–|-|to) ?(\d+(?:\.\d+)?)(?![\d-])")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")
# "Not Paris but Lyon" and "Lyon, not Paris" both say Lyon.
_DENIED = re.compile(
    r"(?:\bnot(?! only)|n['’]t|\bnever|\brather than|\binstead of|\bneither)\b(?:(?!\bbut\b)[^,;.])*", re.I
)


def means_the_same(question: str, output: str, answers: Sequence[str]) -> bool:
    asked = set(meaning(question))
    for answer in answers:
        said = output if _DENIED.search(answer) or _DENIED.search(question) else _DENIED.sub(" ", output)
        if _matches(meaning(said), meaning(answer), asked) or _is_within(said, answer):
            return True
    return False


def are_equivalent(question: str, one: str, other: str) -> bool:
    """Tells whether two answers agree, for self-consistency.

    Words that only echo the question are ignored. They agree if the remaining words of one are all in the other.
    """
    asked = set(meaning(question))
    first, second = (set(meaning(_DENIED.sub(" ", text))) - asked for text in (one, other))
    return (first <= second or second <= first) if first and second else tokens(one) == tokens(other) != []


@lru_cache(maxsize=1 << 16)
def meaning(text: str) -> tuple[str, ...]:
    """Reduces a text to its content words, without plural endings, with numbers as digits and months in full."""
    text = _ISO_DATE.sub(lambda date: f"{date[3]} {MONTHS[int(date[2]) - 1]} {date[1]}", text)
    found: list[str] = []
    for token in tokens(_DECIMAL_POINT.sub("point", text)):
        token = re.sub(r"^0*(\d+)(?:st|nd|rd|th)?$", r"\1", token)
        if token in _SCALES and found and re.fullmatch(r"\d+(?:point\d+)?", found[-1]):
            found[-1] = str(round(float(found[-1].replace("point", ".")) * _SCALES[token]))
        elif 0 < _NUMBERS.get(token, 0) < 10 and found and found[-1] in map(str, _TENS.values()):
            found[-1] = str(int(found[-1]) + _NUMBERS[token])
        else:
            found.append(_MONTH.get(token) or str(_NUMBERS.get(token, token)))
    content = [word for word in found if word not in words("function") or word == "us"] or found
    return tuple(re.sub(r"(?<=[a-z]{3})(?<!s)s$", "", word) for word in content)


def _matches(given: Sequence[str], gold: Sequence[str], asked: set[str]) -> bool:
    if not given or not gold:
        return False
    wanted = set(gold) - asked or set(gold)
    if wanted <= set(given):
        return True
    new = set(given) - asked
    if _conflicts(new, wanted):
        return False
    if years := set(filter(_YEAR.fullmatch, wanted)):
        return bool(years & new)
    shared = {word for word in wanted if word in new or (len(word) > 4 and any(_akin(word, each) for each in new))}
    if _is_another_name(given, gold, shared):
        return False
    initials = "".join(word[0] for word in gold)
    is_abbreviated = (len(initials) > 2 and initials in new) or (
        bool(shared) and gold[-1] in shared and all(word in initials for word in new - shared)
    )
    return 2 * len(shared) >= len(wanted) or (bool(shared) and new <= wanted) or is_abbreviated


def _is_within(output: str, answer: str) -> bool:
    """Tells whether the output has just one number, and it lies in the answer's range, as 11 does in "10–12 years"."""
    span, figures = _RANGE.search(answer.replace(",", "")), re.findall(r"\d+(?:\.\d+)?", output.replace(",", ""))
    return bool(span and len(figures) == 1 and float(span[1]) <= float(figures[0]) <= float(span[2]))


def _akin(one: str, other: str) -> bool:
    return len(other) > 4 and (one.startswith(other) or other.startswith(one) or one[:6] == other[:6])


def _is_another_name(given: Sequence[str], gold: Sequence[str], shared: set[str]) -> bool:
    """Tells two-word names apart that share one word: neither John Adams nor Mary Smith is John Smith."""
    return len(gold) == len(given) == 2 and len(shared) == 1 and gold[0][0] + gold[1] != given[0][0] + given[1]


def _conflicts(given: set[str], gold: set[str]) -> bool:
    """Tells whether both sides name a year and the years differ, and likewise for months and for other numbers."""
    sorts = (_YEAR.fullmatch, _MONTH.__contains__, lambda word: word[0].isdigit() and not _YEAR.fullmatch(word))
    pairs = ((set(filter(sort, given)), set(filter(sort, gold))) for sort in sorts)
    return any(ours and theirs and not ours & theirs for ours, theirs in pairs)
