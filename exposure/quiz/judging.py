"""Judges by rules, with no model, whether the answer that a reply gives means an accepted answer."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from exposure.quiz import figures, names, places
from exposure.quiz.asked import Asked, read_question
from exposure.quiz.phrases import Phrase, phrases_of
from exposure.quiz.replies import response_in
from exposure.quiz.spans import find_answer
from exposure.quiz.vocabulary import pattern
from exposure.quiz.words import Kind, Word, content, is_listed, keys, keys_of, without_articles, words_of

_MOST_WORDS_OF_A_TERM = 3


def means_the_same(question: str, output: str, answers: Sequence[str]) -> bool:
    """A list of guesses is right only if all of them are, as two names of one person may be."""
    asked, found = read_question(question), find_answer(question, output)
    golds = [form for answer in answers for form in _forms(answer, asked) if words_of(form)]
    if any(_is_spelt_out(answer, response_in(output, question)) for answer in golds):
        return True
    if found.guesses:
        return all(any(_gives([each], found.words, answer, asked) for answer in golds) for each in found.guesses)
    return bool(found.said) and any(_gives(found.said, found.words, answer, asked) for answer in golds)


def are_equivalent(question: str, one: str, other: str) -> bool:
    """Tells whether two replies agree, for self-consistency: either one's span must be a right answer for the other."""
    spans = [find_answer(question, text).span for text in (one, other)]
    if not spans[0] or not spans[1]:
        first, second = (keys(words_of(response_in(text, question))) for text in (one, other))
        return first == second != ()
    first_span, second_span = one[slice(*spans[0])], other[slice(*spans[1])]
    return means_the_same(question, first_span, [second_span]) or means_the_same(question, second_span, [first_span])


def meaning(text: str) -> tuple[str, ...]:
    """Reduces a text to its content words, without plural endings, with numbers as digits and months in full."""
    return keys_of(text)


def _forms(answer: str, asked: Asked) -> list[str]:
    """A remark in brackets, as in "gold (Au)", need not be given. Nor need both parts of "Fenway Park in Boston"."""
    forms = [answer, answer.partition(" (")[0]]
    if asked.wants("where") and len(parts := pattern("lies_in").split(answer)) == 2:
        forms += [each for each in parts if each[:1].isupper() and not places.is_a_region(keys_of(each))]
    return list(dict.fromkeys(forms))


def _is_spelt_out(answer: str, response: str) -> bool:
    """Accepts the answer itself. One that reads like a denial or a list, such as "not guilty", need only be there."""
    gold, said = (keys(without_articles(words_of(text)) or words_of(text)) for text in (answer, response))
    if gold == said:
        return True
    misleads = pattern("denial", "exception", "final_answer", "hearsay", "looks_like_a_list").search(answer)
    return bool(misleads) and len(gold) > 1 and any(said[n : n + len(gold)] == gold for n in range(len(said)))


def _gives(said: Sequence[Phrase], around: Sequence[Word], answer: str, asked: Asked) -> bool:
    gold = content(words_of(answer)) or list(words_of(answer))
    parts = phrases_of(words_of(answer))
    numbers = [each for each in parts if each.kind is Kind.NUMBER and not all(map(asked.has, each.keys))]
    given_numbers = [each for each in said if each.kind is Kind.NUMBER]
    if numbers and given_numbers:
        agreeing = [each for each in numbers if any(figures.agree(one, each, asked) for one in given_numbers)]
        is_all_figures = all(each in numbers or all(map(asked.has, each.keys)) for each in parts)
        if not agreeing or is_all_figures or agreeing[0].is_a_date or asked.wants("a_number") or asked.wants("a_date"):
            return bool(agreeing)
    if pattern("denial").match(answer) and gold[0].kind is Kind.PLAIN:
        return False
    if numbers and len(numbers) == len(parts):
        return any(keys(gold) == each.keys[-len(gold) :] for each in said)
    if _is_the_country(said, keys(gold), asked):
        return True
    words = sorted({word for each in said for word in each.words}, key=lambda word: word.start)
    if answer.isupper():
        # In a sentence, "aids" is not AIDS.
        words = [word for word in words if not word.text.islower() or word in said[0].words]
    wanted = [word for word in gold if not asked.has(word.key)] or gold
    if answer.isupper() and any(
        _initials(each) == answer.replace(".", "").lower() for each in said if len(each.keys) > 2
    ):
        return True
    if (is_whole := _holds(words, around, wanted, keys(gold), asked)) is not None:
        return is_whole
    if len(parts) == 1 and parts[0].kind is Kind.NAME and all(word.kind is not Kind.PLAIN for word in gold):
        return any(names.is_a_form_of(each.keys, keys(gold), asked) for each in said)
    return _overlaps(words, gold, wanted, asked) or any("".join(each.keys) == "".join(keys(gold)) for each in said)


def _initials(name: Phrase) -> str:
    """Gives "dmv" for the Department of Motor Vehicles."""
    return "".join(key[0] for key in name.keys) if name.kind is Kind.NAME else ""


def _is_the_country(said: Sequence[Phrase], gold: tuple[str, ...], asked: Asked) -> bool:
    """Only the first country counts, since "a Belgian with Dutch patrons" is not Dutch."""
    named = [each.keys for each in said if places.country_of(each.keys)]
    first = [each for each in named if not places.is_a_nationality(each)][:1] or named[:1]
    if asked.wants("a_language"):
        return False
    return any(names.is_the_same_place(each, gold) for each in (*first, said[0].keys) if each in first or not named)


def _holds(
    words: Sequence[Word], around: Sequence[Word], wanted: Sequence[Word], gold: tuple[str, ...], asked: Asked
) -> bool | None:
    """Tells whether the words hold the whole answer as a name of its own, or gives None if they lack a part of it."""
    places_of = [[word for word in words if names.same_word(word.key, each.key)] for each in wanted]
    if not all(places_of):
        return None
    for anchor in places_of[0]:
        matched = [min(each, key=lambda word: abs(word.start - anchor.start)) for each in places_of]
        first, last = min(map(around.index, matched)), max(map(around.index, matched))
        while first and around[first].is_joined and around[first - 1].key in gold:
            first -= 1
        rest_of_the_name = takewhile(
            lambda word: word.is_joined and word.kind is not Kind.FUNCTION, around[last + 1 : last + 3]
        )
        last += max((n for n, word in enumerate(rest_of_the_name, 1) if word.key in gold), default=0)
        is_scattered = (
            last - first > len(gold) + 2 and all(word.kind is Kind.NAME for word in wanted) and len(gold) == 2
        )
        if not is_scattered and not names.is_another_name(around, first, last, gold, asked):
            return True
    return False


def _overlaps(words: Sequence[Word], gold: Sequence[Word], wanted: Sequence[Word], asked: Asked) -> bool:
    """Judges a description, or a name with one: half of its words will do, unless one that matters was replaced."""
    new = [word for word in content(words) if not asked.has(word.key)]
    shared = [word for word in wanted if any(names.akin(word.key, each.key) for each in new)]
    missing = [word for word in wanted if word not in shared]
    extra = [word for word in new if not any(names.akin(word.key, each.key) for each in gold)]
    if not shared or all(is_listed(word.key, "descriptors") for word in shared):
        return False
    if len(gold) <= _MOST_WORDS_OF_A_TERM and missing:
        if any(len(word.key) == 1 or is_listed(word.key, "other_name_after") for word in missing):
            return False
        beside = [
            pair for pair in pairwise(words) if pair[1].gap.strip() in ("", "-") and pair[1].start - pair[0].end < 2
        ]
        is_replaced = any((one in extra) != (other in extra) for one, other in beside)
        if is_replaced and (len(shared) == 1 or gold[-1] in shared):
            return False
    return 2 * len(shared) >= len(wanted) or not extra
