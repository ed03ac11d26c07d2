"""Surnames, and the full names that they stand for in a document."""

import re

from exposure.facts.resources import words

_WORD = r"(?:[A-ZÀ-ÖØ-ÞČŁŠŽ](?:\.|['’]?[^\W\d_]+(?:-[^\W\d_]+)*))"
_PARTICLE = r"(?:van|von|de|der|da|di|del|du|la|le)"
_CAPITALISED_RUN = re.compile(rf"\b{_WORD}(?: (?:{_PARTICLE} )*{_WORD}){{1,5}}")
_NOT_A_SURNAME = re.compile(r"[IVX]+|[JS]r\.?|.\.?")
_OPENING_CHARACTERS = 200


def surname(name: str) -> str | None:
    """The word by which a text goes on to call this person, if there is one."""
    parts = name.split()
    if len(parts) < 2 or not _CAPITALISED_RUN.fullmatch(name) or _NOT_A_SURNAME.fullmatch(parts[-1]):
        return None
    return None if parts[-1].lower() in words("function") else parts[-1]


def may_precede_a_name(word: str) -> bool:
    """Whether a capitalised `word` is a title or merely starts a sentence, rather than a first name."""
    plain = word.lower().rstrip(".")
    return plain in words("titles") or (plain in words("function") and not word.endswith("."))


def without_titles(name: str) -> str:
    parts = name.split(" ")
    while len(parts) > 1 and may_precede_a_name(parts[0]):
        del parts[0]
    return " ".join(parts)


class FullNames:
    """The people that one document names in full."""

    def __init__(self, text: str) -> None:
        self._title = text[:_OPENING_CHARACTERS].partition("\n")[0].strip()
        self._first: dict[str, tuple[int, str]] = {}
        self._shared: set[str] = set()
        for run in _CAPITALISED_RUN.finditer(text):
            name = without_titles(run[0])
            if (last := surname(name)) and self._first.setdefault(last, (run.start(), name))[1] != name:
                self._shared.add(last)

    def meant_by(self, sentence: str, offset: int) -> list[str]:
        """The full names behind the single words of the sentence that starts at `offset`."""
        names = []
        for word in dict.fromkeys(re.findall(_WORD, sentence)):
            position, name = self._first.get(word, (offset, ""))
            if word == self._title:
                names.append(word)
            # In a family, a bare surname is the person that the document opens with, or nobody certain.
            elif position < offset and (word not in self._shared or position < _OPENING_CHARACTERS):
                names.append(name)
        return names
