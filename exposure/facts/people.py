"""Tells the parts of a person's name apart: titles, given names and the surname."""

import re

from exposure.facts.resources import words

_WORD = r"(?:[A-ZÀ-ÖØ-ÞČŁŠŽ](?:\.|['’]?[^\W\d_]+(?:-[^\W\d_]+)*))"
_PARTICLE = r"(?:van|von|de|der|da|di|del|du|la|le)"
_CAPITALISED_RUN = re.compile(rf"\b{_WORD}(?: (?:{_PARTICLE} )*{_WORD}){{1,5}}")
_NOT_A_SURNAME = re.compile(r"[IVX]+|[JS]r\.?|.\.?")


def surname(name: str) -> str | None:
    """Returns the surname by which a text may refer to this person after naming them, if the name has one."""
    parts = name.split()
    if len(parts) < 2 or not _CAPITALISED_RUN.fullmatch(name) or _NOT_A_SURNAME.fullmatch(parts[-1]):
        return None
    return None if parts[-1].lower() in words("function") else parts[-1]


def may_precede_a_name(word: str) -> bool:
    """Tells whether a capitalised word is a title or just the first word of a sentence, and no given name."""
    plain = word.lower().rstrip(".")
    return plain in words("titles") or (plain in words("function") and not word.endswith("."))


def without_titles(name: str) -> str:
    parts = name.split(" ")
    while len(parts) > 1 and may_precede_a_name(parts[0]):
        del parts[0]
    return " ".join(parts)
