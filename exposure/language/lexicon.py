"""The forms and parts of speech of English words."""

import re
from functools import cache

from exposure.language.packs import ENGLISH
from exposure.resources import load

_PREFIX = re.compile(r"(?:co|re|ex)-")
# From this ratio on, a word such as "feed" is likelier a verb than a noun. "Resort" is far below it.
_MOSTLY_A_VERB = 0.25


@cache
def listed(name: str) -> frozenset[str]:
    """Returns a list of conf/wording.yaml."""
    entries = load("wording.yaml")[name]
    return frozenset(entries.split() if isinstance(entries, str) else entries)


def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllLemmas

    return getAllLemmas(_PREFIX.sub("", word)) if word.islower() else {}


def can_be(word: str, part_of_speech: str) -> bool:
    return part_of_speech in _lemmas(word)


def singular(noun: str) -> str:
    lemmas = _lemmas(noun).get("NOUN", (noun,))
    return lemmas[0] if noun not in lemmas or noun in listed("nouns") else noun


def is_plural(noun: str) -> bool:
    return singular(noun) not in (noun, _PREFIX.sub("", noun))


@cache
def verb(word: str) -> tuple[str, frozenset[str]]:
    """Returns the verb's base form, and the Penn tags that `word` can have. They are none if it is no verb."""
    from lemminflect import getAllLemmasOOV, getInflection

    bare, lemmas = _PREFIX.sub("", word), _lemmas(word).get("VERB", ())
    if not lemmas and re.fullmatch(r"[a-z]{3,}[^e]ed", bare):
        lemma = getAllLemmasOOV(bare, "VERB").get("VERB", (bare,))[0]
        return word.removesuffix(bare) + lemma, frozenset(("VBD", "VBN"))
    if not _lemmas(word) and re.fullmatch(r"[a-z]{3,}(?:at|i[sz]|ifi)es", bare):
        return re.sub("ifie$", "ify", word[:-1]), frozenset(("VBZ",))
    # "Found" and "fell" are far more often past forms than verbs of their own, but "feed" is not that of "fee".
    for lemma in [bare] if bare.endswith("eed") and bare in lemmas else sorted(lemmas, key=bare.__eq__):
        if tags := {tag for tag in ("VB", "VBZ", "VBD", "VBN", "VBG") if bare in getInflection(lemma, tag)}:
            return word.removesuffix(bare) + lemma, frozenset(tags)
        if bare.endswith("ed"):
            return word.removesuffix(bare) + lemma, frozenset(("VBD", "VBN"))
    return word, frozenset()


def inflected(lemma: str, tag: str) -> str:
    from lemminflect import getInflection

    return str(getInflection(lemma, tag)[0])


def is_mostly_a_verb(lemma: str) -> bool:
    """Compares how common the forms are that only the verb has with those that a noun shares."""
    past, going, third = (ENGLISH.frequencies.get(inflected(lemma, tag), 0) for tag in ("VBD", "VBG", "VBZ"))
    return not can_be(lemma, "NOUN") or past + going > _MOSTLY_A_VERB * (ENGLISH.frequencies.get(lemma, 0) + third)


def indefinite(phrase: str) -> str:
    """Returns "a" or "an", by the sound that the phrase starts with."""
    is_spelled = re.match(r"[AEFHILMNORSX](?:[A-Z.]|\b)", phrase)
    has_a_vowel = re.match(r"(?i)(?!uni[^nm]|u[bcrst][aeiou]|uk|u\.?s\b|eu|one\b)[aeiou]|h(?:eir|onou?r|our)", phrase)
    return "an" if is_spelled or has_a_vowel else "a"
