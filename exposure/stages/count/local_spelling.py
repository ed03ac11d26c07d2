"""The spelling rules of languages other than English: their case, signs, wide forms, endings and surnames."""

import re
import unicodedata
from functools import cache, lru_cache

import regex

from exposure.language import gazetteer
from exposure.language.packs import Language
from exposure.language.scripts import UNSPACED

_DOTS = "·・•‧∙･゠"
_SAME_SIGN = str.maketrans(
    dict.fromkeys("«»‹›‟「」『』《》〈〉", '"') | dict.fromkeys("‚ʼ", "'") | dict.fromkeys(_DOTS, "·")
)
# Where words have no spaces, the parts of a name are written with a dot, a space or nothing between them.
_OPTIONAL_GAP = regex.compile(rf"(?<=[{UNSPACED}]\p{{M}}*)[ ·=]+|[ ·=]+(?=[{UNSPACED}])|(?<=\") | (?=\")")
_NAME_PARTS = re.compile(f"[ {_DOTS}]")
_NO_SURNAME = re.compile(r"[IVX]+\.?|[JS]r\.?|.\.?|.[世代]")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"(?<![\w'’-])(\w[\w'’-]+|\w\.)[ \xa0]$"), re.compile(r"[ \xa0](\w+)")
_GOES_ON_WITHOUT_A_SPACE = regex.compile(rf"[{_DOTS}][{UNSPACED}]")
_ENDS_WITHOUT_A_SPACE = regex.compile(rf"[{UNSPACED}A-Z.][{_DOTS}]$")


def with_plain_signs(text: str) -> str:
    """Writes wide forms and ligatures as plain ones, and gives all quotation marks one form."""
    return unicodedata.normalize("NFKC", text.translate(_SAME_SIGN))


def comparable(text: str, language: Language) -> str:
    """Takes out what the language's writers may leave out. The text has its plain signs and single spaces already."""
    text = _OPTIONAL_GAP.sub("", text).translate(_same_letters(language))
    return re.sub(f"[{marks}]", "", text) if (marks := language.traits.optional_marks) else text


def same_letters(text: str, name: str, language: Language) -> bool:
    if language.casefold(text) == language.casefold(name):
        return True
    # French and Greek often write a capital without its accent, as in "Etats-Unis" and "ΑΘΗΝΑ".
    return (
        language.traits.has_bare_capitals
        and len(text) == len(name)
        and all(
            one.casefold() == other.casefold() or (one.isupper() and one == _bare(other).upper())
            for one, other in zip(text, name, strict=True)
        )
    )


def surname(name: str, language: Language) -> str | None:
    """Returns the last part of a person's name. In a script without capitals, a dot must set it apart."""
    *given, last = _NAME_PARTS.split(name)
    if not given or not given[0] or not language.traits.has_surname_last or _NO_SURNAME.fullmatch(last):
        return None
    is_capitalised = last[:1].isupper() and given[0][0].isupper() and not language.is_function_word(last)
    is_set_apart = last.isalpha() and name[-len(last) - 1] in _DOTS
    return last if (is_capitalised and last.replace("-", "").isalpha()) or is_set_apart else None


def stands_alone(before: str, after: str, language: Language) -> bool:
    """Tells whether a surname between these texts is no part of another name."""
    if before.endswith("-") or (after[:1] == "-" and after[1:2].isupper()):
        return False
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
    return not (is_a_noun or plain in language.stop_words or plain in language.pack("words").get("titles", "").split())


def _bare(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]


@cache
def _same_letters(language: Language) -> dict[int, str]:
    return {ord(letter): same for letter, same in language.traits.letters.items()}
