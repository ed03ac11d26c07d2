"""Splits a response into statements, and keeps of each only the phrases that it asserts and that are no echo."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, permutations

from exposure.quiz.asked import Asked
from exposure.quiz.phrases import Phrase, phrases_of
from exposure.quiz.replies import without
from exposure.quiz.vocabulary import listed, pattern, section
from exposure.quiz.words import Kind, Word, is_listed, keys, stem, words_of

_BREAK = re.compile(r"[,;:()—]|\s[-–]\s")


@dataclass(frozen=True, eq=False)
class Statement:
    words: Sequence[Word]
    new: list[Phrase]
    """What it asserts beyond the question's own words."""
    echoes: list[Phrase]
    asides: frozenset[Phrase]
    """Those of `new` that are in a remark, such as "near Paris" or "a friend of Melville"."""
    is_hearsay: bool

    @property
    def main(self) -> list[Phrase]:
        return [phrase for phrase in self.new if phrase not in self.asides] or self.new


def statements_of(text: str, asked: Asked) -> list[Statement]:
    """A statement is a sentence, or its part on one side of a semicolon or a word such as "but"."""
    words = words_of(text)
    denied, asides = _denied(text, words, asked), set[Word]()
    for position in _positions(pattern("aside").finditer(text), words):
        asides.update(words[position : _clause_end(words, position)])
    found = []
    for part in _parts(words):
        asserted = [
            each
            for is_denied, run in groupby(part, denied.__contains__)
            if not is_denied
            for each in phrases_of(list(run))
        ]
        new, echoes = _new_and_echoed(asserted, asked)
        is_hearsay = bool(pattern("hearsay").search(text, part[0].start, part[-1].end))
        found.append(
            Statement(part, new, echoes, frozenset(each for each in new if each.words[0] in asides), is_hearsay)
        )
    return found


def _parts(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    starts = [n for n, word in enumerate(words) if word.opens or ";" in word.gap or word.key in listed("contrasts")]
    return (words[start:end] for start, end in zip(starts, [*starts[1:], len(words)], strict=False))


def _new_and_echoed(phrases: Sequence[Phrase], asked: Asked) -> tuple[list[Phrase], list[Phrase]]:
    """A name that comes more often than in the question is new, as in "Panama City is in Panama"."""
    unused, new, echoes = asked.stems.copy(), list[Phrase](), list[Phrase]()
    for phrase in sorted(phrases, key=lambda each: each.keys not in asked.names):
        stems = [stem(key) for key in phrase.keys]
        is_echo = all(asked.stems[each] if phrase.kind is Kind.PLAIN else unused[each] > 0 for each in stems)
        if is_echo:
            unused.subtract(stems)
        if is_echo and (asked.choices.isdisjoint(stems)):
            echoes.append(phrase)
        elif phrase.kind is Kind.PLAIN and not is_echo and len(phrases) > 1:
            for is_asked, run in groupby(phrase.words, lambda word: asked.has(word.key)):
                (echoes if is_asked else new).append(Phrase(tuple(run), Kind.PLAIN))
        else:
            new.append(phrase)
    return sorted(new, key=lambda each: each.start), sorted(echoes, key=lambda each: each.start)


def _denied(text: str, words: Sequence[Word], asked: Asked) -> set[Word]:
    """The words that the text denies, excepts or rejects, or that only name the loser of a comparison."""
    plain, denied = without(text, "no_denial"), set[Word]()
    for name in ("denial", "exception", "rejection", *["comparison"] * bool(asked.choices)):
        for found in pattern(name).finditer(plain):
            first = next((n for n, word in enumerate(words) if word.end > found.start()), None)
            if first is None or _is_in_a_title(words[first : first + 3], asked):
                continue
            last = max(n for n, word in enumerate(words) if word.start < found.end())
            before, after = words[_clause_start(words, first) : first], words[first : _list_end(words, last)]
            has_a_subject = any(not asked.has(word.key) for each in phrases_of(before) for word in each.words)
            if name == "denial" and pattern("denial").search(asked.text) and (has_a_subject or asked.choices):
                continue
            if name == "comparison" and _reverses_the_question(words[max(first - 1, 0) : first + 1], asked):
                denied.update([*before, words[first]])
                continue
            denied.update(after)
            if name == "rejection" or (
                name == "denial" and _denies_its_subject(words[last + 1 : first + len(after)], asked)
            ):
                denied.update(before)
    return denied


def _reverses_the_question(comparison: Sequence[Word], asked: Asked) -> bool:
    """Recognises "smaller than" in a reply to "Which is bigger?"."""
    said, wanted = set(keys(comparison)), set(keys(words_of(asked.text)))
    pairs = [[set(each.split()) for each in pair] for pair in section("opposites")]
    return any(
        said & one and wanted & other and not wanted & one for pair in pairs for one, other in permutations(pair)
    )


def _denies_its_subject(predicate: Sequence[Word], asked: Asked) -> bool:
    """Tells "Rome is not the capital", which gives Rome up, from "Rome is not large" and "Rome not Milan"."""
    phrases = phrases_of(predicate)
    return not phrases or any(asked.has(key) or is_listed(key, "the_answer") for key in phrases[0].keys)


def _is_in_a_title(words: Sequence[Word], asked: Asked) -> bool:
    """Recognises the first word of "Never Let Me Go"."""
    if not words[0].text.istitle() and not re.fullmatch(r"[A-Z][a-z]+['’]t", words[0].text):
        return False
    is_quoted = len(words) > 1 and f"{words[0].text} {words[1].text}".lower() in asked.text.lower()
    goes_on = len(words) > 1 and all(word.text.istitle() for word in words[1:]) and words[1].is_joined
    is_usual = words[0].opens and words[0].key in listed("usual_denials")
    return is_quoted or (goes_on and not is_usual and ":" not in words[0].gap)


def _starts_a_clause(word: Word) -> bool:
    return word.opens or bool(_BREAK.search(word.gap)) or word.key in listed("new_clause")


def _clause_start(words: Sequence[Word], position: int) -> int:
    return next((n for n in range(position, 0, -1) if _starts_a_clause(words[n])), 0)


def _clause_end(words: Sequence[Word], position: int) -> int:
    """The comma in a date ends nothing, and "and it" starts a clause."""
    for n in range(position + 1, len(words)):
        is_in_a_date = words[n].is_a_year and len(words[n - 1].key) < 3 and words[n - 1].kind is Kind.NUMBER
        goes_on = words[n].key in listed("and") and any(each.key in listed("subjects") for each in words[n + 1 : n + 2])
        if goes_on or (_starts_a_clause(words[n]) and not is_in_a_date):
            return n
    return len(words)


def _list_end(words: Sequence[Word], position: int) -> int:
    """Goes on to the end of a list, so that "not Venus, Mars or Earth" denies all three."""
    first_end = end = _clause_end(words, position)
    while end < len(words) and words[end].gap.strip() == ",":
        start, end = end, _clause_end(words, end)
        others = {word.key for word in words[start:end] if word.kind is Kind.FUNCTION} - listed("articles")
        if others:
            return end if others <= listed("or") | listed("and") else first_end
    return first_end


def _positions(matches: Iterator[re.Match[str]], words: Sequence[Word]) -> list[int]:
    starts = {found.start() for found in matches}
    return [n for n, word in enumerate(words) if word.start in starts]
