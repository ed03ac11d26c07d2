"""Tells whether two names are those of one thing, where one is longer or spelt in another way."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from exposure.facts.resources import words as word_list
from exposure.quiz import places
from exposure.quiz.asked import Asked
from exposure.quiz.places import Keys
from exposure.quiz.vocabulary import listed, section
from exposure.quiz.words import Kind, Word, is_listed, keys, stem

_SHORTEST_STEM = 6
# Longer stems are of everyday words, such as "Sharecropping". Shorter ones may be two names, as Niger and Nigeria are.
_LONGEST_ROOT = 8
# difflib's ratio is 0.93 for Evgenia and Yevgenia, and 0.83 for Ronald and Donald.
_ALIKE_IN_SPELLING = 0.88


def same_word(one: str, other: str) -> bool:
    """Gödel may be Godel or Goedel."""
    return one == other or (len(one) + len(other) > 8 and _without_umlauts(one) == _without_umlauts(other))


def akin(one: str, other: str) -> bool:
    """Tells whether two everyday words are forms of one word."""
    shorter, longer = sorted((one, other), key=len)
    if one[0].isdigit() or other[0].isdigit():
        return one == other
    return stem(one) == stem(other) or (len(shorter) >= _SHORTEST_STEM and longer.startswith(shorter[:7]))


def is_another_name(around: Sequence[Word], first: int, last: int, gold: Keys, asked: Asked) -> bool:
    """Tells whether `around[first : last + 1]`, which is the accepted answer, is only part of another thing's name."""
    before, after = _joined_before(around, first), _joined_after(around, last)
    if before and is_listed(before[-1].key, "other_name_before") and before[-1].key not in gold:
        is_a_side = around[first - 1].key in listed("of") and before[-1].kind is Kind.PLAIN
        if before[-1].kind is around[first].kind or not (is_a_side or before[-1].kind is Kind.PLAIN):
            return True
    if after and is_listed(after[0].key, "other_name_after"):
        return True
    leading, trailing = ([word for word in each if word.kind is not Kind.PLAIN] for each in (before, after))
    if around[first].kind is Kind.PLAIN or not (leading or trailing):
        return False
    whole = (*keys(leading), *keys(around[first : last + 1]), *keys(trailing))
    if is_the_same_place(whole, gold) or places.is_a_region(keys(trailing)):
        return any(word.gap == "-" for word in trailing) or (
            asked.wants("a_state") and not places.is_a_region(keys(trailing))
        )
    if whole in asked.names or places.is_a_region(whole):
        return True
    if not asked.wants("a_person") and (asked.wants("a_place") or places.is_a_region(gold)):
        if trailing and is_listed(trailing[-1].key, "towns"):
            return asked.wants("a_region") or (not asked.wants("a_town") and not places.is_a_city(gold))
        if leading and leading[-1].key in word_list("titles"):
            return True
        strangers = [word for word in (*leading, *trailing) if not _only_describes(word, asked)]
        is_in_its_name = any(word.key in listed("of") for word in around[max(first - 1, 0) : first])
        return bool(strangers) and not is_in_its_name
    is_a_full_name = len(gold) > 1 and around[last + 1 : last + 2] == tuple(trailing[:1])
    return is_a_full_name and any(not _only_describes(word, asked) for word in trailing[:1])


def is_the_same_place(given: Keys, gold: Keys) -> bool:
    same = places.same_places()
    country = places.country_of(given)
    return (
        given in same.get(gold, ())
        or gold in same.get(given, ())
        or (country is not None and country == places.country_of(gold))
    )


def is_a_form_of(given: Keys, gold: Keys, asked: Asked) -> bool:
    """Accepts a surname, initials or a nickname for a name, but not another member of the family."""
    if "".join(given) == "".join(gold):
        return True
    given, gold = _core(given), _core(gold)
    if len(given) == len(gold) == 1 and stem(given[0]) == stem(gold[0]) and len(stem(gold[0])) > _LONGEST_ROOT:
        return True
    if len(given) == 1 and len(given[0]) > 2 and given[0] == "".join(key[0] for key in gold):
        return True
    if len(given) == 1 and given[0].isdigit():
        return given[0] == gold[-1]
    shared = [key for key in gold if any(same_word(key, each) for each in given)]
    if not any(not asked.has(key) and not is_listed(key, "descriptors") and not key[0].isdigit() for key in shared):
        return False
    missing = [key for key in gold if key not in shared]
    extra = [key for key in given if not any(same_word(key, each) for each in gold)]
    if any(is_listed(key, "other_name_before") or is_listed(key, "other_name_after") for key in (*missing, *extra)):
        return False
    if any(key[0].isdigit() for key in missing) or (len(gold[-1]) == 1 and gold[-1] in missing):
        return False
    missing, extra = ([key for key in each if not is_listed(key, "descriptors")] for each in (missing, extra))
    if not extra:
        return not (
            places.is_a_region(given)
            and given != gold
            and not asked.wants("a_person")
            and gold[0] != given[0]
            and missing
        )
    if not missing:
        return False
    return gold[-1] in shared and any(_is_short_for(one, other) for one in extra[:1] for other in missing)


def _core(name: Keys) -> Keys:
    return tuple(key for key in name if key not in word_list("titles") | listed("particles")) or name


def _is_short_for(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    nicknames = section("nicknames")
    is_a_nickname = any(short in nicknames.get(full, "").split() for short, full in ((one, other), (other, one)))
    are_initials = len(shorter) <= 2 and shorter[0] == longer[0]
    is_respelt = SequenceMatcher(None, one, other).ratio() >= _ALIKE_IN_SPELLING
    return is_a_nickname or are_initials or is_respelt or longer.startswith(shorter[:4])


def _only_describes(word: Word, asked: Asked) -> bool:
    is_listed_word = is_listed(word.key, "descriptors") or is_listed(word.key, "filler")
    return is_listed_word or word.kind is Kind.NUMBER or stem(word.key) in asked.plain


def _joined_before(words: Sequence[Word], position: int) -> list[Word]:
    """The word before, and any name that this ends. It may be linked by "of", as in "Gulf of Mexico"."""
    found: list[Word] = []
    while position and words[position].is_joined:
        position -= 1
        word = words[position]
        if not found and word.key in listed("of"):
            continue
        if word.kind is Kind.NAME or (word.kind is Kind.PLAIN and not found):
            found.insert(0, word)
        if word.kind is not Kind.NAME:
            break
    return found


def _joined_after(words: Sequence[Word], position: int) -> list[Word]:
    found: list[Word] = []
    for word in words[position + 1 :]:
        if word.is_joined and (word.kind is Kind.NAME or (word.kind is Kind.PLAIN and not found)):
            found.append(word)
        if not word.is_joined or word.kind is not Kind.NAME:
            break
    return found


def _without_umlauts(key: str) -> str:
    return re.sub(r"(?<=[aou])e(?=[^aeiou])|(?<=a)a|(?<=d)j", "", key)
