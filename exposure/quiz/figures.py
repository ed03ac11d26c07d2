"""Compares numbers and dates by their values, which a trained model does only roughly."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.numbers import parse_decimal
from unicode_rbnf import RbnfEngine

from exposure.facts import dates, local_dates
from exposure.facts.language import Language
from exposure.facts.scripts import segments

# A hyphen after a word or a figure is a dash, as in "10-12", and not a sign. LaTeX puts a comma in braces.
_SIGN = r"(?<![A-Za-z\d)])(?<!\d )(?:[-−–负]|零下|(?:[Mm]inus|[Nn]egative|[Mm]enos|[Mm]oins) )"
NUMERAL = re.compile(rf"(?:{_SIGN})?(?<![\d.,])\d+(?:(?:[.,]|\{{,\}})\d+|[ \xa0\u202f]\d{{3}}(?!\d))*")
_ENDS_A_WORD = r"(?![a-zà-ÿа-я\d])"
_IN_A_NUMBER_WORD = r"-a-zà-ÿа-я\d〇一二两三四五六七八九十百千万"
_LARGEST_IN_WORDS = 10**6


class Figure(NamedTuple):
    value: Decimal | date
    start: int
    end: int


def respelt(answer: str, response: str, language: Language) -> str:
    """Writes the answer's one number or date as the response does, if that has the same value in another spelling."""
    if not (figure := _only_figure(answer, language)) or answer[figure.start : figure.end] in response:
        return answer
    spans = [each[1:] for each in figures_in(response, language) if each.value == figure.value]
    if isinstance(figure.value, Decimal):
        found = (re.search(_as_a_word(each), response, re.IGNORECASE) for each in in_words(figure.value, language))
        spans += [each.span() for each in found if each]
    return answer[: figure.start] + response[slice(*spans[0])] + answer[figure.end :] if spans else answer


def verdict(span: str, response: str, answers: Sequence[str], language: Language) -> bool | None:
    """Decides where the span and the answers are figures with the same unit, and gives None anywhere else.

    A response that has the right value outside its span is left to the model too, in case the span is the wrong one.
    """
    if not (given := _only_figure(span, language)):
        return None
    unit, values = _unit(span, given), []
    for answer in answers:
        figure = _only_figure(answer, language)
        is_alike = figure and type(figure.value) is type(given.value) and _unit(answer, figure) == unit
        values.append(figure.value if figure and is_alike else None)
    if given.value in values:
        return True
    return None if None in values or any(each.value in values for each in figures_in(response, language)) else False


def is_a_figure(text: str, language: Language) -> bool:
    """Tells whether the text is nothing but a number or a date."""
    return bool((figure := _only_figure(text, language)) and _unit(text, figure) == "#") or bool(
        dates.DATE.fullmatch(text)
    )


def has_a_figure(text: str, language: Language) -> bool:
    words = segments(text.casefold(), language.code)
    return any(map(str.isnumeric, text)) or not small_numbers(language).keys().isdisjoint(words)


def figures_in(text: str, language: Language) -> Iterator[Figure]:
    """Yields each whole date, and then each numeral with any word such as "million" after it."""
    if language.is_english:
        days = [(dates.parse(each[0]), *each.span()) for each in dates.find_dates(text)]
    else:
        days = [(each.day, each.start, each.end) for each in local_dates.find(text, language)]
    yield from (Figure(day, start, end) for day, start, end in days if day)
    scales, scale_word = _scales(language)
    for found in NUMERAL.finditer(text):
        if (value := _value(found[0], language)) is not None:
            scale = scale_word.match(text, found.end())
            yield Figure(
                value * scales.get(scale[1].lower(), 1) if scale else value, found.start(), (scale or found).end()
            )


@lru_cache(maxsize=1 << 14)
def _only_figure(text: str, language: Language) -> Figure | None:
    """The text's date, its one numeral, or the small number that it spells out."""
    found = list(figures_in(text, language))
    if found and all(found[0].start <= each.start < found[0].end for each in found):
        return found[0] if len(found) == 1 or isinstance(found[0].value, date) else None
    value = small_numbers(language).get(text.strip(" .。").casefold())
    return None if value is None else Figure(value, 0, len(text))


def _unit(text: str, figure: Figure) -> str:
    return re.sub(r"[\s.。]", "", text[: figure.start] + "#" + text[figure.end :]).casefold()


def _value(numeral: str, language: Language) -> Decimal | None:
    """Files and models often write 3.5 in a language whose own sign is the comma."""
    digits = re.sub(r"^\D+", "-", re.sub("[ {}]", "", unicodedata.normalize("NFKC", numeral)))
    for locale in (language.code, "en"):
        # The strict reading refuses a misplaced separator, but also zeros at either end.
        plain = re.sub(r"^(-?)0+(?=\d)", r"\1", re.sub(r"(?<=[.,]\d)0$", "", digits))
        with suppress(ValueError, ArithmeticError, UnknownLocaleError):
            return parse_decimal(plain, locale, strict=True)
    return None


@cache
def _scales(language: Language) -> tuple[dict[str, int], re.Pattern[str]]:
    """The language's words for thousands, millions and so on, from Unicode's CLDR."""
    scales: dict[str, int] = {}
    with suppress(UnknownLocaleError):
        for formats in Locale.parse(language.code).compact_decimal_formats["long"].values():
            for size, form in formats.items():
                if (word := form.pattern.strip("0 \xa0").lower()) and "0" in form.pattern:
                    scales[word] = int(size) // 10 ** (form.pattern.count("0") - 1)
    words = "|".join(map(re.escape, sorted(scales, key=len, reverse=True))) or "(?!)"
    return scales, re.compile(rf"\s?({words}){_ENDS_A_WORD}", re.IGNORECASE)


@cache
def small_numbers(language: Language) -> dict[str, Decimal]:
    """The words for the numbers up to 100."""
    return {words: Decimal(value) for value in range(101) for words in in_words(Decimal(value), language)}


@lru_cache(maxsize=1 << 12)
def in_words(value: Decimal, language: Language) -> list[str]:
    if not 0 <= value <= _LARGEST_IN_WORDS or value % 1 or (speller := _speller(language)) is None:
        return []
    spelt = speller.format_number(int(value)).text_by_ruleset.values()
    return sorted({each.replace("\xad", "").casefold() for each in spelt})


def _as_a_word(words: str) -> str:
    """Seven is not in seventy-seven, in any script."""
    return rf"(?<![{_IN_A_NUMBER_WORD}]){re.escape(words)}(?![{_IN_A_NUMBER_WORD}])"


@cache
def _speller(language: Language) -> RbnfEngine | None:
    is_known = language.code in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language.code) if is_known else None
