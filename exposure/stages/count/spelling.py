"""Decides whether a stretch of text that matched when folded is really a spelling of the name, or a bare surname.

The traits `strict_spelling` and `strict_surnames` each choose between two sets of rules.
"""

import re
import unicodedata
from functools import cache, lru_cache

import regex

from exposure.language import gazetteer, names, scripts
from exposure.language.packs import Language
from exposure.language.scripts import DROPPED, SPACE, UNDERSCORE, UNSPACED, unescaped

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
_LONGEST_ENDING = 12

_DOTS = "·・•‧∙･゠"
_SAME_QUOTE_OR_DOT = str.maketrans(
    dict.fromkeys("«»‹›‟「」『』《》〈〉", '"') | dict.fromkeys("‚ʼ", "'") | dict.fromkeys(_DOTS, "·")
)
# Where words have no spaces, the parts of a name are written with a dot, a space or nothing between them.
_OPTIONAL_GAP = regex.compile(rf"(?<=[{UNSPACED}]\p{{M}}*)[ ·=]+|[ ·=]+(?=[{UNSPACED}])|(?<=\") | (?=\")")
_NAME_PARTS = re.compile(f"[ {_DOTS}]")
_NO_SURNAME = re.compile(r"[IVX]+\.?|[JS]r\.?|.\.?|.[世代]")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"(?<![\w'’-])(\w[\w'’-]+|\w\.)[ \xa0]$"), re.compile(r"[ \xa0](\w+)")
_GOES_ON_WITHOUT_A_SPACE = regex.compile(rf"[{_DOTS}][{UNSPACED}]")
_ENDS_WITHOUT_A_SPACE = regex.compile(rf"[{UNSPACED}A-Z.][{_DOTS}]$")


def split_signs(name: str) -> tuple[str, str, str]:
    """Splits a name into its leading signs, its words and its trailing signs. C++ gives ("", "C", "++")."""
    name = unescaped(name)
    if name[0].isalpha() and name[-1].isalpha() and name.isascii():
        return "", name, ""
    kinds = [scripts.fold(each).kind for each in name]
    inside = [index for index, kind in enumerate(kinds) if kind not in (SPACE, DROPPED, UNDERSCORE)]
    start, end = inside[0], inside[-1] + 1
    while end < len(name) and kinds[end] == DROPPED:
        end += 1
    # A final full stop is optional, so that "Apple Inc" matches "Apple Inc."
    return name[:start], name[start:end], name[end:].removesuffix(".")


def normalise(text: str, language: Language) -> str:
    """Gives signs and spaces one form. Unless spelling is strict, it also takes out what writers may leave out."""
    text = unicodedata.normalize("NFC", text).translate(_SAME_SIGN)
    if language.traits.strict_spelling:
        return _AFTER_AN_INITIAL.sub("", " ".join(text.split()))
    text = _AFTER_AN_INITIAL.sub("", " ".join(_with_plain_signs(text).translate(_SAME_SIGN).split()))
    text = _OPTIONAL_GAP.sub("", text).translate(str.maketrans(language.traits.letters))
    return re.sub(f"[{marks}]", "", text) if (marks := language.traits.optional_marks) else text


@lru_cache(maxsize=1 << 16)
def spells(text: str, name: str, language: Language) -> bool:
    """Tells whether the text spells the name.

    The text may have more capitals than the name, as headlines do. It may have fewer only in minor words such as "the".
    """
    if _BLANK_LINE.search(text):
        return False
    text, name = normalise(unescaped(text), language), normalise(name, language)
    is_strict = language.traits.strict_spelling
    # A strict spelling does not take "ss" for "ß", nor "fi" for its ligature.
    if (is_strict and len(text) != len(name)) or not _has_the_same_letters(text, name, language):
        return False
    pairs = list(zip(text.split(), name.split(), strict=True))
    for index, (written, expected) in enumerate(pairs):
        may_open = not is_strict or expected.lower() in language.words("articles")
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


def has_signs(before: str, after: str, leading: str, trailing: str, language: Language) -> bool:
    texts = (each.translate(_SAME_SIGN) for each in (before, after, leading, trailing))
    if not language.traits.strict_spelling:
        texts = (_with_plain_signs(each).replace(" ", "") for each in texts)
    before, after, leading, trailing = texts
    return before.endswith(leading) and after.startswith(trailing)


def _with_plain_signs(text: str) -> str:
    """Writes wide forms and ligatures as plain ones, and gives all quotation marks one form."""
    return unicodedata.normalize("NFKC", text.translate(_SAME_QUOTE_OR_DOT))


def _has_the_same_letters(text: str, name: str, language: Language) -> bool:
    if language.casefold(text) == language.casefold(name):
        return True
    # French and Greek often write a capital without its accent, as in "Etats-Unis" and "ΑΘΗΝΑ".
    return (
        language.traits.has_bare_capitals
        and len(text) == len(name)
        and all(
            one.casefold() == other.casefold()
            or (one.isupper() and one == unicodedata.normalize("NFD", other)[0].upper())
            for one, other in zip(text, name, strict=True)
        )
    )


def surname(name: str, language: Language) -> str | None:
    """Returns the last part of a person's name. In a script without capitals, a dot must set it apart."""
    if language.traits.strict_surnames:
        return names.surname(name)
    *given, last = _NAME_PARTS.split(name)
    if not given or not given[0] or not language.traits.has_surname_last or _NO_SURNAME.fullmatch(last):
        return None
    is_capitalised = last[:1].isupper() and given[0][0].isupper() and not language.is_function_word(last)
    is_set_apart = last.isalpha() and name[-len(last) - 1] in _DOTS
    return last if (is_capitalised and last.replace("-", "").isalpha()) or is_set_apart else None


def stands_alone(before: str, after: str, language: Language) -> bool:
    """Tells whether a surname between these texts stands alone, unlike in "Mary Lincoln" or "Lincoln Memorial"."""
    if before.endswith("-") or (after[:1] == "-" and after[1:2].isupper()):
        return False
    if language.traits.strict_surnames:
        word = _NAME_BEFORE.search(before)
        follows_a_name = word and word[1][0].isupper() and not names.may_precede_a_name(word[1])
        return not follows_a_name and not (after[:1] in " \xa0" and after[1:2].isupper())
    if _ENDS_WITHOUT_A_SPACE.search(before) or _GOES_ON_WITHOUT_A_SPACE.match(after):
        return False
    beside = _WORD_BEFORE.search(before), _WORD_AFTER.match(after)
    return not any(word and _may_be_a_name(word[1], language) for word in beside)


@lru_cache(maxsize=1 << 16)
def _may_be_a_name(word: str, language: Language) -> bool:
    """German gives every noun a capital, so there the "Physiker" of "der Physiker Einstein" is no given name."""
    if not word[0].isupper() or word in gazetteer.given_names() or word.endswith("."):
        return word[0].isupper()
    plain = language.casefold(word)
    is_a_noun = language.traits.capitalises_nouns and plain in language.frequencies
    return not (is_a_noun or plain in language.stop_words or plain in language.words("titles"))
