"""Splits a text into words that keep their offsets, and gives all spellings of a word, number or date one key."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache

from exposure.facts.dates import MONTHS
from exposure.facts.resources import words as word_list
from exposure.quiz import numbers
from exposure.quiz.vocabulary import listed, pattern, section

MONTH_KEYS = tuple(month.lower() for month in MONTHS)
_SHORT_MONTHS = {month[:3]: month for month in MONTH_KEYS} | {"sept": "september"}
_LETTER = r"[^\W\d_]"
_TOKEN = re.compile(
    r"(?P<date>\b\d{4}[-/.]\d\d?[-/.]\d\d?(?:T[\d:]+Z?)?(?!\d)|\b\d\d?[-/.]\d\d?[-/.]\d{4}\b)"
    r"|(?P<code>\d+0['’]?s\b|\d+(?:\.\d\d?){2}[.\d]*\b)"
    rf"|(?P<numeral>{numbers.NUMERAL})(?:(?:st|nd|rd|th)\b)?"
    rf"|(?:{_LETTER}\.)+{_LETTER}\b|{_LETTER}-\d+\b|{_LETTER}[\w\u0300-\u036f]*(?:['’]\w+)*[+#]*"
)
_CLITIC = re.compile(r"['’](?:s|ll|d|m|ve|re)$", re.IGNORECASE)
_LONGEST_NUMBER = 12


class Kind(Enum):
    FUNCTION = auto()
    PLAIN = auto()
    NAME = auto()
    """A word with a capital, which at the start of a sentence may well be no name."""
    NUMBER = auto()
    """A number or a month."""


@dataclass(eq=False, slots=True)
class Word:
    key: str
    text: str
    start: int
    end: int
    gap: str
    """The text between the word before and this one."""
    kind: Kind = Kind.PLAIN
    opens: bool = False
    """Whether it is the first word of a sentence."""

    @property
    def is_joined(self) -> bool:
        """Tells whether it could continue a name: only a space, a hyphen or an initial's full stop comes before it."""
        return not self.opens and self.gap.strip() in ("", "-", ".", "&") and self.gap != " - "

    @property
    def is_a_year(self) -> bool:
        return bool(re.fullmatch(r"1\d{3}|20\d\d", self.key))


@lru_cache(maxsize=1 << 14)
def words_of(text: str) -> tuple[Word, ...]:
    found = list(_with_numbers_read(text, list(_tokens(text))))
    for before, word, after in neighbours(found):
        word.opens = before is None or _ends_a_sentence(before, word)
        if word.kind is not Kind.NUMBER:
            marks = ". " if word.key in _SHORT_MONTHS else " \"“'‘*"
            _classify(before, word, after if after and not after.gap.strip(marks) else None)
    return tuple(found)


def content(words: Sequence[Word]) -> list[Word]:
    """Leaves out function words, unless there are no others, as in "The Who"."""
    return [word for word in words if word.kind is not Kind.FUNCTION] or without_articles(words)


def without_articles(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.kind is not Kind.FUNCTION or word.key not in listed("articles")]


def keys(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(word.key for word in words)


def keys_of(text: str) -> tuple[str, ...]:
    return keys(content(words_of(text)))


def neighbours(words: Sequence[Word]) -> Iterator[tuple[Word | None, Word, Word | None]]:
    return zip([None, *words], words, [*words[1:], None], strict=False)


def unaccented(text: str) -> str:
    """Writes a text in lower case and plain letters, so that Łódź is lodz."""
    if text.isascii():
        return text.lower()
    letters = section("letters")
    parts = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letters.get(each, each) for each in parts if not unicodedata.combining(each))


@lru_cache(maxsize=1 << 16)
def stem(key: str) -> str:
    """Cuts off an ending, so that "founder" and "founded" are one word."""
    endings = (each for each in section("endings").split() if key.endswith(each) and len(key) - len(each) > 2)
    return key.removesuffix(next(endings, ""))


@cache
def is_listed(key: str, name: str) -> bool:
    """Looks a key up in a word list, whose entries are spelt as people write them."""
    return key in _keys_of_list(name)


@cache
def _keys_of_list(name: str) -> frozenset[str]:
    return frozenset(map(_singular, listed(name)))


def _tokens(text: str) -> Iterator[Word]:
    end = 0
    for token in _TOKEN.finditer(text):
        gap, end = text[end : token.start()], token.end()
        if token["date"]:
            for number, key in enumerate(_date_keys(token[0])):
                yield Word(key, token[0], token.start(), end, "" if number else gap, Kind.NUMBER)
        elif token["numeral"] or token["code"]:
            key = re.sub("['’]", "", token["code"] or "") or numbers.written(numbers.value_of(token["numeral"]))
            yield Word(key, token[0], token.start(), end, gap, Kind.NUMBER)
        else:
            bare = _CLITIC.sub("", token[0])
            end = token.start() + len(bare)
            yield Word(re.sub(r"[-.'’]", "", unaccented(bare)), bare, token.start(), end, gap)


def _date_keys(text: str) -> list[str]:
    """A date such as 02/03/1900 can be read in two ways, and gets the keys of both."""
    first, second, third = map(int, re.findall(r"\d+", text)[:3])
    year, readings = (first, [(third, second)]) if first > 99 else (third, [(first, second), (second, first)])
    days = [key for day, month in readings if 1 <= month <= 12 for key in (str(day), MONTH_KEYS[month - 1])]
    return [*days, str(year)] if days else [text]


def _with_numbers_read(text: str, tokens: list[Word]) -> Iterator[Word]:
    """Makes one word of each number, such as "minus twenty-five" or "2.5 million"."""
    position = 0
    while position < len(tokens):
        word, length = tokens[position], 1
        if numbers.leading_number([word.key])[1] or word.key in listed("minus"):
            row = [word.key]
            for each in tokens[position + 1 : position + _LONGEST_NUMBER]:
                if each.gap not in (" ", "-", "\xa0"):
                    break
                row.append(each.key)
            value, count = numbers.leading_number(row)
            if count:
                end, length = tokens[position + count - 1].end, count
                if below := pattern("below_zero").match(text, end):
                    value, end = -abs(value), below.end()
                    length = sum(each.start < end for each in tokens[position:])
                word = Word(numbers.written(value), text[word.start : end], word.start, end, word.gap, Kind.NUMBER)
        yield word
        position += length


def _ends_a_sentence(before: Word, word: Word) -> bool:
    if "\n" in word.gap or ".." in word.gap or "…" in word.gap:
        return True
    if re.search("[!?]", word.gap):
        return not (before.text[0].isupper() and word.text[0].islower())
    is_shortened = (
        bool(re.fullmatch(rf"(?:{_LETTER}\.)*{_LETTER}", before.text))
        or before.text.lower() in listed("shortened") | _SHORT_MONTHS.keys()
    )
    starts_anew = word.text.istitle() and word.key in word_list("function") and len(word.key) > 1
    return bool(re.search(r"\.\W*\s", word.gap)) and "," not in word.gap and (not is_shortened or starts_anew)


def _classify(before: Word | None, word: Word, after: Word | None) -> None:
    """Sets the kind and the final key of a word. `after` is None if punctuation follows the word."""
    follows_content = bool(before and word.is_joined and before.kind in (Kind.NAME, Kind.PLAIN))
    is_beside_a_number = any(each and each.kind is Kind.NUMBER for each in (before, after))
    is_capitalised = word.text[0].isupper()
    is_the_pronoun = word.key == "i" and bool(
        after and after.key not in listed("copulas") | listed("and") | listed("of")
    )
    if word.key in _SHORT_MONTHS and is_beside_a_number:
        word.key, word.kind = _SHORT_MONTHS[word.key], Kind.NUMBER
    elif word.key in MONTH_KEYS and (word.key not in listed("hedges") or (is_capitalised and not after)):
        word.kind = Kind.NUMBER
    elif follows_content and (value := numbers.roman(word.key)) and not is_the_pronoun:
        word.key, word.kind = str(value), Kind.NUMBER
    elif word.key in word_list("function") or re.search("n['’]t$", word.text):
        word.kind = Kind.NAME if _only_looks_like_a_function_word(before, word, after) else Kind.FUNCTION
    else:
        word.key, word.kind = _singular(word.key), Kind.NAME if is_capitalised else Kind.PLAIN


def _only_looks_like_a_function_word(before: Word | None, word: Word, after: Word | None) -> bool:
    """Recognises the A of "vitamin A", "the US", and the novel "It"."""
    starts_a_clause = word.opens or bool(re.search("[:;]", word.gap))
    beside = [each for each in (before if word.is_joined else None, after) if each]
    if word.key == "a":
        if after is None:
            return word.text == "A" or not beside or beside[0].kind is not Kind.FUNCTION
        is_no_article = after.key in listed("copulas") | listed("and") | listed("or")
        could_be_a_letter = after.key in listed("after_a_letter") or (not starts_a_clause and after.text.islower())
        return is_no_article or (word.text == "A" and could_be_a_letter)
    if len(word.key) > 1 and word.text.isupper():
        return word.key not in listed("articles") and not any(each.text.isupper() for each in beside)
    if before and word.is_joined and before.key == "the" and after is None:
        return True
    is_in_a_title = any(each.text[0].isupper() and each.key not in listed("articles") for each in beside)
    return word.text.istitle() and len(word.key) > 1 and not starts_a_clause and not is_in_a_title


@lru_cache(maxsize=1 << 16)
def _singular(key: str) -> str:
    singular = re.sub(r"(?<=[a-z]{3})(?<!s)s$", "", key)
    return _spellings().get(key) or _spellings().get(singular, singular)


@cache
def _spellings() -> dict[str, str]:
    return {
        other: usual.removesuffix("s")
        for usual, others in section("spellings").items()
        for other in (usual, *others.split())
    }
