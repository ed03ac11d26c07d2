"""Groups words into the phrases that could be an answer: names, dates, figures and runs of plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

from exposure.facts.resources import words as word_list
from exposure.quiz.vocabulary import listed, pattern
from exposure.quiz.words import MONTH_KEYS, Kind, Word, is_listed, keys

_LONGEST_LINK = 2


@dataclass(eq=False, frozen=True)
class Phrase:
    words: tuple[Word, ...]
    kind: Kind

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def keys(self) -> tuple[str, ...]:
        return keys([word for word in self.words if word.kind is not Kind.FUNCTION] or self.words)

    @property
    def is_a_date(self) -> bool:
        return any(word.is_a_year or word.key in MONTH_KEYS or word.key in listed("eras") for word in self.words)


def phrases_of(words: Sequence[Word]) -> list[Phrase]:
    """`words` follow each other in their text. Function words and fillers are in no phrase, unless inside a name."""
    found, position = [], 0
    while position < len(words):
        kind, end = _kind_of(words, position), position + 1
        if kind is not Kind.FUNCTION:
            while length := _continuation(words, end, kind):
                end += length
            found.append(Phrase(tuple(words[position:end]), kind))
        position = end
    return found


def _kind_of(words: Sequence[Word], position: int) -> Kind:
    """The capital at the start of a sentence makes a name only of a word that does not look like an everyday one."""
    word, following = words[position], words[position + 1 : position + 2]
    is_filler = is_listed(word.key, "filler") and (word.opens or not word.text.isupper())
    if word.key in listed("eras") and any(each.kind is Kind.NUMBER for each in following):
        return Kind.NUMBER
    if word.kind is not Kind.NAME:
        return Kind.FUNCTION if is_filler and word.kind is Kind.PLAIN else word.kind
    if not word.opens:
        is_a_label = bool(following) and ":" in following[0].gap
        return Kind.FUNCTION if is_filler and (is_a_label or words[position - 1].opens) else Kind.NAME
    starts_a_name = any(each.is_joined and each.kind is Kind.NAME for each in following)
    if is_filler:
        return Kind.NAME if starts_a_name and is_listed(word.key, "also_names") else Kind.FUNCTION
    is_everyday = word.text.lower() in word_list("common") or bool(pattern("no_name").fullmatch(word.text))
    return Kind.PLAIN if is_everyday and not starts_a_name and any(each.is_joined for each in following) else Kind.NAME


def _continuation(words: Sequence[Word], position: int, kind: Kind) -> int:
    """Says how many words, from this position on, belong to the phrase that ends before it."""
    if position == len(words) or words[position].opens:
        return 0
    last, word = words[position - 1], words[position]
    if kind is Kind.NUMBER:
        return _rest_of_a_figure(last, words[position : position + _LONGEST_LINK + 1])
    if not word.is_joined:
        return 0
    if kind is Kind.PLAIN:
        return int(_kind_of(words, position) is Kind.PLAIN and word.key not in listed("particles"))
    if word.kind is Kind.NUMBER:
        return int(not word.is_a_year and word.key not in MONTH_KEYS and last.kind is Kind.NAME)
    for length, each in enumerate(words[position : position + _LONGEST_LINK + 1], 1):
        if not each.is_joined:
            break
        if each.kind is Kind.NAME or (each.kind is Kind.NUMBER and each.text.istitle()):
            return length
        if each.key not in listed("connectors") | listed("particles"):
            break
    return int(word.gap == "-" or is_listed(word.key, "other_name_after"))


def _rest_of_a_figure(last: Word, following: Sequence[Word]) -> int:
    """Joins the parts of a date or a range, and a figure's unit."""
    word = following[0]
    if word.is_joined and (
        is_listed(word.key, "units")
        if last.kind is Kind.NUMBER
        else last.key in listed("eras") and word.kind is Kind.NUMBER
    ):
        return 1
    for length, each in enumerate(following, 1):
        if each.kind is Kind.NUMBER:
            has_a_month = last.key in MONTH_KEYS or each.key in MONTH_KEYS
            is_a_date = (has_a_month or (each.is_a_year and len(last.key) < 3)) and not (
                last.is_a_year and "," in each.gap
            )
            link = " ".join([*keys(following[: length - 1]), each.gap]).strip()
            is_a_range = link != "and" and bool(pattern("up_to").fullmatch(link)) and link not in listed("or")
            return length * (is_a_range or (is_a_date and not each.opens and "/" not in each.gap))
        if each.key not in listed("in_a_date"):
            break
    return 0
