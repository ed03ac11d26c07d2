"""Finds the span of a reply that is its answer. The accepted answers play no part, so they cannot bend a confidence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from exposure.quiz import places
from exposure.quiz.asked import Asked, read_question
from exposure.quiz.guesses import Link, are_guesses, list_around
from exposure.quiz.phrases import Phrase
from exposure.quiz.replies import blanked, response_in, without, without_list_numbers
from exposure.quiz.statements import Statement, statements_of
from exposure.quiz.vocabulary import listed, pattern
from exposure.quiz.words import Kind, Word, is_listed, stem, without_articles, words_of

_MOST_WORDS_OF_A_BARE_ANSWER = 7
_MOST_SECOND_THOUGHTS = 8
_QUOTED = re.compile(r'"[^"\n]{1,80}"|“[^”\n]{1,80}”')


@dataclass(frozen=True)
class Found:
    span: tuple[int, int] | None = None
    """None for a reply that is empty, declines, only echoes or denies, or lists guesses."""
    said: Sequence[Phrase] = ()
    """The span's phrases, and then those that the reply asserts along with them, such as the rest of an address."""
    guesses: Sequence[Phrase] = ()
    words: Sequence[Word] = field(default=(), repr=False)
    """All the words around those phrases."""


@lru_cache(maxsize=1 << 12)
def find_answer(question: str, reply: str) -> Found:
    asked = read_question(question)
    text = without_list_numbers(without(response_in(reply, question), "abstention"), asked.wants("a_number"))
    for start, name in _second_thoughts(text):
        rest = blanked(text, 0, start)
        if name == "retraction" and not asked.wants("yes_or_no"):
            return _answer_in(rest, asked)
        statements = [each for each in statements_of(rest, asked) if each.new or each.echoes][:1]
        is_plain = any(_is_bare(each, asked) and not each.is_hearsay for each in statements)
        if name == "final_answer" or is_plain:
            found = _answer_in(rest, asked, is_final=name == "final_answer")
            if found.span or found.guesses:
                return found
    return _answer_in(text, asked)


def _second_thoughts(text: str) -> list[tuple[int, str]]:
    """The places after which the reply may give its real answer, last first."""
    names = ("final_answer", "retraction", "correction")
    found = [(match.end(), name) for name in names for match in pattern(name).finditer(text)]
    return sorted(found, reverse=True)[:_MOST_SECOND_THOUGHTS]


def _answer_in(text: str, asked: Asked, is_final: bool = False) -> Found:
    words = words_of(text)
    if asked.wants("yes_or_no") and (verdicts := [word for word in words if word.key in listed("yes_or_no")]):
        return _only(verdicts[:1], words)
    statements = statements_of(text, asked)
    own = [each for each in statements if not each.is_hearsay]
    if not any(each.new for each in own) and not any(_echoed_answer(each) for each in own):
        own = statements
    telling = [each for each in own if each.new]
    if not telling or (own[0] is not telling[0] and len(own[0].words) == 1 and _echoed_answer(own[0])):
        return _without_new_words(own, words)
    fitting = [each for each in telling if any(map(asked.fits, each.main))] or telling
    chosen, is_decisive = (fitting[0], True) if is_final else _choose(fitting, asked)
    phrase = max(chosen.main, key=lambda each: _likeness_to_an_answer(each, chosen, text, asked))
    entries, links = list_around(phrase, [each for statement in telling for each in statement.new], text)
    if are_guesses(entries, links, text, asked):
        return Found(guesses=entries, words=words)
    read = [chosen] if is_decisive and not asked.wants("several") else [chosen, *telling]
    said = [each for statement in read for each in (statement.main if asked.fits(phrase) else statement.new)]
    if is_decisive and _stands_alone(phrase, chosen, asked):
        said = [each for each in said if each in entries or each.kind is not phrase.kind or _is_in_brackets(each, text)]
    if asked.wants("several"):
        said += [each for statement in read for each in statement.new]
    inner = entries if links and (Link.AND in links or asked.wants("several")) else _widened(phrase, chosen, asked)
    return Found(_offsets(inner, text), list(dict.fromkeys([phrase, *inner, *said])), words=words)


def _stands_alone(phrase: Phrase, statement: Statement, asked: Asked) -> bool:
    """A place may lie in the next one that is named, but a second person or date is not the answer too."""
    before = _before(phrase, statement)
    if asked.wants("a_date"):
        return phrase.is_a_date and any(asked.has(word.key) for word in before if word.kind is Kind.PLAIN)
    return (
        asked.wants("a_person")
        and len(phrase.words) > 1
        and (not before or before[-1].key in listed("before_an_answer"))
    )


def _is_in_brackets(phrase: Phrase, text: str) -> bool:
    return text.rfind("(", 0, phrase.start) > text.rfind(")", 0, phrase.start)


def _choose(statements: Sequence[Statement], asked: Asked) -> tuple[Statement, bool]:
    """Picks the statement that answers, and says whether it does so plainly enough to outweigh all the others."""

    def restated(statement: Statement) -> int:
        return len(asked.plain & {stem(key) for phrase in statement.echoes for key in phrase.keys})

    def follows_a_copula(statement: Statement) -> bool:
        before = [word.key for word in _before(statement.main[0], statement) if not is_listed(word.key, "filler")]
        return bool(before) and before[-1] in listed("copulas") | listed("subjects")

    def concludes(statement: Statement) -> bool:
        leads = statement.words[0].key in listed("contrasts") or not _before(statement.main[0], statement)
        return _is_bare(statement, asked) and (leads or follows_a_copula(statement))

    first = statements[0]
    for each in statements[1:]:
        is_a_rival = each.words[0].key in listed("contrasts") and each.main[0].kind is first.main[0].kind
        if is_a_rival and follows_a_copula(each) and _is_bare(each, asked) and restated(each) >= restated(first):
            return each, True
    if _is_bare(first, asked):
        return first, True
    best = max(statements, key=lambda each: (restated(each) + concludes(each), concludes(each)))
    return best, concludes(best) or 2 * restated(best) > len(asked.plain) > 0


def _is_bare(statement: Statement, asked: Asked) -> bool:
    """Tells whether the statement adds just one thing to the question's words."""
    main = [each for each in statement.main if not all(is_listed(key, "the_answer") for key in each.keys)]
    if len(main) == 2 and main[0].words[0].opens and main[1].kind is Kind.PLAIN:
        return main[1].words[0].is_joined and len(statement.words) == len(main[0].words) + len(main[1].words)
    return len(main) == 1 and asked.fits(main[0])


def _likeness_to_an_answer(phrase: Phrase, statement: Statement, text: str, asked: Asked) -> float:
    before = _before(phrase, statement)
    after = [word for word in statement.words if word.start >= phrase.end][:1]
    earlier = [word for word in before if word.kind is not Kind.FUNCTION][-1:]
    is_an_adjective = any(word.is_joined and word.kind is Kind.PLAIN for word in after) and bool(before)
    return (
        8 * asked.fits(phrase)
        + 4 * (asked.wants("a_date") and phrase.is_a_date)
        + 3 * (phrase.kind is not Kind.PLAIN and not is_an_adjective)
        + 2 * text[: phrase.start].endswith(("**", '"', "“"))
        + 2 * (not before or before[-1].key in listed("before_an_answer"))
        + 1.5 * any(stem(word.key) in asked.plain for word in earlier)
        + 1.5 * (not before and any(word.key in listed("copulas") or asked.has(word.key) for word in after))
        + 1 * (not after or not after[0].is_joined)
        - 2 * (is_an_adjective and places.is_a_nationality(phrase.keys) and not asked.wants("a_region"))
        - 2 * (phrase.is_a_date and not asked.wants("a_date"))
    )


def _widened(phrase: Phrase, statement: Statement, asked: Asked) -> list[Phrase]:
    """Takes all of a short reply that is no sentence, such as "Gone with the Wind", and all of a description."""
    if asked.wants("a_description"):
        return statement.main
    words = statement.words
    length = next((n for n, word in enumerate(words) if n and not word.is_joined and "'" not in word.gap), len(words))
    clause = without_articles(words[:length])
    inside = [each for each in statement.new if each.words[0] in clause]
    is_a_sentence = any(word.key in listed("copulas") | listed("subjects") or asked.has(word.key) for word in clause)
    is_bare = phrase in inside and inside[0].words[0] is clause[0] and not is_a_sentence
    return inside if is_bare and length <= _MOST_WORDS_OF_A_BARE_ANSWER else [phrase]


def _offsets(phrases: Sequence[Phrase], text: str) -> tuple[int, int]:
    """A title in quotation marks is taken whole."""
    start, end = phrases[0].start, max(each.end for each in phrases)
    for quoted in _QUOTED.finditer(text):
        if quoted.start() < start and end < quoted.end() and (words := words_of(quoted[0])):
            is_a_title = len(words) <= _MOST_WORDS_OF_A_BARE_ANSWER and words[-1].text[0].isupper()
            if is_a_title:
                return quoted.start() + words[0].start, quoted.start() + words[-1].end
    return start, end


def _without_new_words(statements: Sequence[Statement], words: Sequence[Word]) -> Found:
    """The answer may still be a word of the question, or a function word or filler that stands alone, such as "It"."""
    for statement in statements:
        if phrase := _echoed_answer(statement):
            return Found((phrase.start, phrase.end), [phrase], words=words)
    rest = without_articles(words) or words
    is_alone = len(rest) == 1 and not pattern("denial").fullmatch(rest[0].text)
    return _only(rest, words) if is_alone else Found()


def _echoed_answer(statement: Statement) -> Phrase | None:
    """Finds Djibouti in "Djibouti" and in "The capital is Djibouti", but not in "The capital of Djibouti is"."""
    if statement.new or not statement.echoes or statement.echoes[-1].words[-1] is not statement.words[-1]:
        return None
    phrase = statement.echoes[-1]
    before = _before(phrase, statement)
    is_a_question = any(word.key in listed("question_words") for word in before)
    is_the_predicate = bool(before) and before[-1].key in listed("copulas")
    return phrase if not is_a_question and (len(statement.echoes) == 1 or is_the_predicate) else None


def _before(phrase: Phrase, statement: Statement) -> list[Word]:
    return [word for word in without_articles(statement.words) if word.end <= phrase.start]


def _only(chosen: Sequence[Word], words: Sequence[Word]) -> Found:
    phrase = Phrase(tuple(chosen), Kind.PLAIN)
    return Found((phrase.start, phrase.end), [phrase], words=words)
