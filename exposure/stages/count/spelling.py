"""Decides whether a stretch of text that matched when folded is really a spelling of the name."""

import re
import unicodedata
from functools import cache, lru_cache

from exposure.language import letters, names
from exposure.language.letters import DROPPED, SPACE, UNDERSCORE, unescaped
from exposure.language.packs import ENGLISH, Language
from exposure.stages.count import local_spelling

_SAME_SIGN = str.maketrans(
    dict.fromkeys("‘’‛`´′", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\xad\u200c\u200d\u200e\u200f\u2060\ufeff", "")
    | {"\u200b": " "}
)
_BLANK_LINE = re.compile(r"\n\s*\n")
_AFTER_AN_INITIAL = re.compile(r"(?<=\b\w\.) ")
_NAME_BEFORE = re.compile(r"(?<![\w'’])(\w[\w'’-]+|\w\.)[ \xa0]$")
_MAY_BE_LOWER_CASE = frozenset(("the", "a", "an"))
_LONGEST_ENDING = 12


def split_signs(name: str) -> tuple[str, str, str]:
    """Splits a name into its leading signs, its words and its trailing signs. C++ gives ("", "C", "++")."""
    name = unescaped(name)
    if name[0].isalpha() and name[-1].isalpha() and name.isascii():
        return "", name, ""
    kinds = [letters.fold(each).kind for each in name]
    inside = [index for index, kind in enumerate(kinds) if kind not in (SPACE, DROPPED, UNDERSCORE)]
    start, end = inside[0], inside[-1] + 1
    while end < len(name) and kinds[end] == DROPPED:
        end += 1
    # A final full stop is optional, so that "Apple Inc" matches "Apple Inc."
    return name[:start], name[start:end], name[end:].removesuffix(".")


def normalise(text: str, language: Language = ENGLISH) -> str:
    text = unicodedata.normalize("NFC", text).translate(_SAME_SIGN)
    if not language.is_english:
        text = local_spelling.with_plain_signs(text).translate(_SAME_SIGN)
    text = _AFTER_AN_INITIAL.sub("", " ".join(text.split()))
    return text if language.is_english else local_spelling.comparable(text, language)


@lru_cache(maxsize=1 << 16)
def spells(text: str, name: str, language: Language = ENGLISH) -> bool:
    """Tells whether the text spells the name.

    The text may have more capitals than the name, as headlines do. It may have fewer only in minor words such as "the".
    """
    if _BLANK_LINE.search(text):
        return False
    text, name = normalise(unescaped(text), language), normalise(name, language)
    # English does not take "ss" for "ß", nor "fi" for its ligature.
    if (language.is_english and len(text) != len(name)) or not local_spelling.same_letters(text, name, language):
        return False
    pairs = list(zip(text.split(), name.split(), strict=True))
    for index, (written, expected) in enumerate(pairs):
        may_open = not language.is_english or expected.lower() in _MAY_BE_LOWER_CASE
        is_minor = index < len(pairs) - 1 and (index > 0 or may_open) and language.is_function_word(expected)
        loses_a_capital = any(e.isupper() and w.islower() for w, e in zip(written, expected, strict=False))
        if loses_a_capital and not is_minor:
            return False
    return True


@lru_cache(maxsize=1 << 16)
def ending_of(text: str, base: str, language: Language) -> str | None:
    """Returns the ending, as it is written, if the text spells the base and one of the language's endings."""
    for length in range(1, min(len(text), _LONGEST_ENDING + 1)):
        head, ending = text[:-length], text[-length:]
        # "UNS" is not the genitive of "UN", but "QUILLS" is that of "Quill".
        fits = ending == ending.lower() or (text.isupper() and not base.isupper())
        if (
            fits
            and language.casefold(normalise(ending, language)) in _endings(language)
            and spells(head, base, language)
        ):
            return ending
    return None


@cache
def _endings(language: Language) -> frozenset[str]:
    return frozenset(language.casefold(normalise(each, language)) for each in language.traits.endings)


def has_signs(before: str, after: str, leading: str, trailing: str, language: Language = ENGLISH) -> bool:
    texts = (each.translate(_SAME_SIGN) for each in (before, after, leading, trailing))
    if not language.is_english:
        texts = (local_spelling.with_plain_signs(each).replace(" ", "") for each in texts)
    before, after, leading, trailing = texts
    return before.endswith(leading) and after.startswith(trailing)


def surname(name: str, language: Language) -> str | None:
    return names.surname(name) if language.is_english else local_spelling.surname(name, language)


def stands_alone(before: str, after: str, language: Language = ENGLISH) -> bool:
    """Tells whether a surname between these texts stands alone, unlike in "Mary Lincoln" or "Lincoln Memorial"."""
    if not language.is_english:
        return local_spelling.stands_alone(before, after, language)
    if before.endswith("-") or (after[:1] in " \xa0-" and after[1:2].isupper()):
        return False
    word = _NAME_BEFORE.search(before)
    return word is None or not word[1][0].isupper() or names.may_precede_a_name(word[1])
