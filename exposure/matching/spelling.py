"""Decides whether a stretch of text that matched when folded is really a spelling of the name."""

import re
import unicodedata
from functools import lru_cache

from exposure.facts.people import may_precede_a_name
from exposure.facts.resources import words
from exposure.matching.folding import DROPPED, SPACE, fold_character, unescaped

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
_LAST_WORD = re.compile(r"[A-Z][a-z0-9]*$")
_MAY_BE_LOWER_CASE = frozenset(("the", "a", "an"))


def split_signs(name: str) -> tuple[str, str, str]:
    """Splits a name into its leading signs, its words and its trailing signs. C++ gives ("", "C", "++")."""
    name = unescaped(name)
    if name[0].isalpha() and name[-1].isalpha():
        return "", name, ""
    signs = (SPACE, DROPPED, ord("_"))
    letters = [index for index, each in enumerate(name) if fold_character(ord(each)) not in signs]
    start, end = letters[0], letters[-1] + 1
    while end < len(name) and fold_character(ord(name[end])) == DROPPED:
        end += 1
    # A final full stop is optional, so that "Apple Inc" matches "Apple Inc."
    return name[:start], name[start:end], name[end:].removesuffix(".")


def normalise(text: str) -> str:
    return _AFTER_AN_INITIAL.sub("", " ".join(unicodedata.normalize("NFC", text).translate(_SAME_SIGN).split()))


def last_capital(name: str) -> int:
    """Returns how far from the name's end the capital of its last word lies, or 0 if there is none.

    Every spelling must keep that capital, so one look at it rules out most false hits.
    """
    last = _LAST_WORD.search(name)
    return len(last[0]) if last else 0


@lru_cache(maxsize=1 << 16)
def spells(text: str, name: str) -> bool:
    """Tells whether the text spells the name.

    The text may have more capitals than the name, as headlines do. It may have fewer only in minor words such as "the".
    """
    if _BLANK_LINE.search(text):
        return False
    text, name = normalise(unescaped(text)), normalise(name)
    if text.casefold() != name.casefold():
        return False
    pairs = list(zip(text.split(), name.split(), strict=True))
    for index, (written, expected) in enumerate(pairs):
        is_article = index == 0 and len(pairs) > 1 and expected.lower() in _MAY_BE_LOWER_CASE
        is_minor = 0 < index < len(pairs) - 1 and expected.lower() in words("function")
        loses_a_capital = any(e.isupper() and w.islower() for w, e in zip(written, expected, strict=False))
        if loses_a_capital and not (is_article or is_minor):
            return False
    return True


def has_signs(before: str, after: str, leading: str, trailing: str) -> bool:
    before, after, leading, trailing = (each.translate(_SAME_SIGN) for each in (before, after, leading, trailing))
    return before.endswith(leading) and after.startswith(trailing)


def stands_alone(before: str, after: str) -> bool:
    """Tells whether a surname between these texts stands alone, unlike in "Mary Lincoln" or "Lincoln Memorial"."""
    if before.endswith("-") or (after[:1] in " \xa0-" and after[1:2].isupper()):
        return False
    word = _NAME_BEFORE.search(before)
    return word is None or not word[1][0].isupper() or may_precede_a_name(word[1])
