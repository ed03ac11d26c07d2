"""Names: the parts of a person's name, which aliases can be searched for, and invented names.

`count` searches for these names too, so that a question uses only those that the corpus is known to lack.
"""

import random
import re
from collections.abc import Iterable, Iterator

from exposure.identity import key
from exposure.language.packs import ENGLISH, Language
from exposure.language.scripts import has_letters

_WORD = r"(?:[A-ZÀ-ÖØ-ÞČŁŠŽ](?:\.|['’]?[^\W\d_]+(?:-[^\W\d_]+)*))"
_PARTICLE = r"(?:van|von|de|der|da|di|del|du|la|le)"
_CAPITALISED_RUN = re.compile(rf"\b{_WORD}(?: (?:{_PARTICLE} )*{_WORD}){{1,5}}")
_NOT_A_SURNAME = re.compile(r"[IVX]+|[JS]r\.?|.\.?")

_COUNT = 128
_ONSETS = ("Br", "D", "Dr", "F", "Gr", "H", "K", "L", "M", "P", "Qu", "S", "T", "Th", "V", "Z")
_MIDDLES = ("alv", "ern", "olm", "urv", "ask", "ild", "ozz", "ymb", "eph", "orv")
_ENDINGS = ("ath", "enok", "irra", "odan", "ulet", "awin", "essa", "umar")


def surname(name: str) -> str | None:
    """Returns the surname by which a text may refer to this person after naming them, if the name has one."""
    parts = name.split()
    if len(parts) < 2 or not _CAPITALISED_RUN.fullmatch(name) or _NOT_A_SURNAME.fullmatch(parts[-1]):
        return None
    return None if parts[-1].lower() in ENGLISH.words("function") else parts[-1]


def may_precede_a_name(word: str) -> bool:
    """Tells whether a capitalised word is a title or just the first word of a sentence, and no given name."""
    plain = word.lower().rstrip(".")
    return plain in ENGLISH.words("titles") or (plain in ENGLISH.words("function") and not word.endswith("."))


def without_titles(name: str) -> str:
    parts = name.split(" ")
    while len(parts) > 1 and may_precede_a_name(parts[0]):
        del parts[0]
    return " ".join(parts)


def invented_names(seed: int) -> list[str]:
    chance = random.Random(seed)

    def word() -> str:
        return "".join(parts[int(chance.random() * len(parts))] for parts in (_ONSETS, _MIDDLES, _ENDINGS))

    return sorted({f"{word()} {word()}" for _ in range(_COUNT)})


def key_of_entity_named(names: Iterable[str], is_person: bool) -> int:
    """The key under which `hits.entities` lists an entity."""
    return key("\0".join((*names, str(is_person))))


def key_of_name(name: str) -> int:
    """The key of an invented name, which has no aliases."""
    return key_of_entity_named([name], is_person=False)


def is_usable_alias(alias: str, name: str, language: Language) -> bool:
    """Rejects aliases that would match noise. Wikidata lists "at" and "AT" for Austria, and flags for countries."""
    is_code = len(alias) <= 2 and alias.islower() and not name.islower()
    is_function_word = alias.lower() in ENGLISH.words("function") and alias not in ("US", "WHO")
    # "USA" is a name in Spanish too, although "usa" is a verb.
    is_function_word |= not alias.isupper() and language.is_function_word(alias)
    return len(alias) > 1 and not is_code and not is_function_word and has_letters(alias)


def searched_aliases(name: str, aliases: Iterable[str], other_name: str, language: Language) -> Iterator[str]:
    """`other_name` is that of the fact's other entity."""
    aliases = without_alias(other_name, aliases)
    return (alias for alias in dict.fromkeys(aliases) if alias != name and is_usable_alias(alias, name, language))


def without_alias(other_name: str, aliases: Iterable[str]) -> tuple[str, ...]:
    """With "Mexico" as an alias of Mexico City, any page that says "Mexico" twice would hold both names of its fact."""
    other_name = other_name.casefold()
    return tuple(alias for alias in aliases if alias.casefold() != other_name)
