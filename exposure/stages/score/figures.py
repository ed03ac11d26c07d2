"""Compares numbers, units and dates by their values, which a trained model does only roughly."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from babel import Locale, UnknownLocaleError
from babel.numbers import parse_decimal
from babel.units import format_unit
from unicode_rbnf import RbnfEngine

from exposure.language import dates
from exposure.language.packs import Language
from exposure.language.scripts import segments

# A hyphen after a word or a figure is a dash, as in "10-12", and not a sign. LaTeX puts a comma in braces.
_SIGN = r"(?<![A-Za-z\d)])(?<!\d )(?:[-−–负]|零下|(?:[Mm]inus|[Nn]egative|[Mm]enos|[Mm]oins) )"
NUMERAL = re.compile(rf"(?:{_SIGN})?(?<![\d.,])\d+(?:(?:[.,]|\{{,\}})\d+|[ \xa0\u202f]\d{{3}}(?!\d))*")
_ENDS_A_WORD = r"(?![a-zà-ÿа-я\d])"
_IN_A_NUMBER_WORD = r"-a-zà-ÿа-я\d〇一二两三四五六七八九十百千万"
_LARGEST_IN_WORDS = 10**6
_VAGUE_UNITS = {"temperature-generic", "mass-ton"}
_LENGTHS: tuple[Literal["long", "short", "narrow"], ...] = ("long", "short", "narrow")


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
    """Decides where the span and the answers are figures with comparable units, and gives None anywhere else."""
    if not (given := _only_figure(span, language)):
        return None
    units, values = _units(span, given, language), {each.value for each in figures_in(response, language)}

    def of_one(answer: str) -> bool | None:
        if not (figure := _only_figure(answer, language)) or type(figure.value) is not type(given.value):
            return None
        own = _units(answer, figure, language)
        if figure.value == given.value:
            return True if own & units else False if _quantities(own) & _quantities(units) else None
        # Another unit may make it the same amount. If the right value stands elsewhere, the span may be the wrong one.
        return False if own & units and figure.value not in values else None

    verdicts = set(map(of_one, answers))
    return True if True in verdicts else None if None in verdicts else False


def is_a_figure(text: str, language: Language) -> bool:
    """Tells whether the text is nothing but a number or a date."""
    return bool((figure := _only_figure(text, language)) and not _beside(text, figure)) or bool(
        dates.DATE.fullmatch(text)
    )


def has_a_figure(text: str, language: Language) -> bool:
    words = segments(text.casefold(), language.code)
    return any(map(str.isnumeric, text)) or not small_numbers(language).keys().isdisjoint(words)


def figures_in(text: str, language: Language) -> Iterator[Figure]:
    """Yields each whole date, and then each numeral with any word such as "million" after it."""
    yield from (Figure(day, start, end) for start, end, day in dates.find(text, language) if day)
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


def _beside(text: str, figure: Figure) -> str:
    return _compact(text[: figure.start] + text[figure.end :])


def _compact(text: str) -> str:
    return re.sub(r"[\s.。]", "", text).casefold()


def _units(text: str, figure: Figure, language: Language) -> set[str]:
    """The units that the words beside the figure may mean. Words that are no known unit stand for themselves."""
    return _known_units(language).get(words := _beside(text, figure), {words.replace("-", "")})


def _quantities(units: set[str]) -> set[str]:
    """CLDR names a unit by what it measures, as in "length-meter". A vague unit counts as unknown."""
    return set() if units & _VAGUE_UNITS else {each.partition("-")[0] for each in units if "-" in each}


@cache
def _known_units(language: Language) -> dict[str, set[str]]:
    """The names and signs of units and eras, from Unicode's CLDR. "m" may be a metre or a minute."""
    found = defaultdict(set)
    for code in {language.code, "en", "en_GB"}:
        with suppress(UnknownLocaleError):
            locale = Locale.parse(code)
            for unit, length, amount in product(locale.unit_display_names, _LENGTHS, (1, 7)):
                with suppress(ValueError):
                    found[_compact(format_unit(amount, unit, length, locale=locale).replace(str(amount), "", 1))].add(
                        unit
                    )
            for era, name in (each for width in ("wide", "abbreviated") for each in locale.eras[width].items()):
                found[_compact(name)].add(f"era-{era}")
    return {name: units for name, units in found.items() if name}


def _value(numeral: str, language: Language) -> Decimal | None:
    """Files and models often write 3.5 in a language whose own sign is the comma."""
    digits = re.sub(r"^\D+", "-", re.sub("[ {}]", "", unicodedata.normalize("NFKC", numeral)))
    # The strict reading refuses a misplaced separator, but also zeros at either end.
    plain = re.sub(r"^(-?)0+(?=\d)", r"\1", re.sub(r"(?<=[.,]\d)0$", "", digits))
    for locale in (language.code, "en"):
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
