"""Finds names by their capital letters and gives them a type from word lists. The fast tagger is nothing more."""

import re
from collections.abc import Iterator
from functools import lru_cache

from exposure.facts.types import UNKNOWN, Entity
from exposure.language import gazetteer
from exposure.language.dates import MONTHS
from exposure.language.packs import ENGLISH

SURE, LIKELY, UNTYPED, DOUBTFUL = 0.98, 0.88, 0.75, 0.65

CAPITAL = f"[{''.join(each for each in map(chr, (*range(0x250), *range(0x1E00, 0x1F00))) if each.isupper())}]"
WORD = (
    rf"(?:(?:{CAPITAL}\.)+(?!\w)|(?:St|Mt|Ft|Jr|Sr|Inc|Co|Ltd|Bros|Corp|Dr|Mrs?|Ms|Prof|Rev|Gen|Sen)\."
    rf"|(?:al-|el-|d['’])?{CAPITAL}[\w\u0300-\u036f]*"
    r"(?:[-'’&](?!(?:s|t|ll|ve|re|d|m|born|led|era|style|language|made|built|run|[a-z]+ed|[a-z]+ing)\b)\w+)*)"
)
_PARTICLE = r"(?:van|von|de|der|den|da|di|del|della|du|dos|do|la|le|y|bin|ibn|af|upon|&)"
_RUN = re.compile(rf"(?<![\w.-]){WORD}(?: (?:{_PARTICLE} )*(?:[\"“]{WORD}[\"”] )?{WORD}){{0,9}}")
# An expression that starts with a class of characters skips to the next of them in native code. This one then steps
# back to match the run. It misses the runs that start in lower case, as "al-Kindi" and "d'Alembert" do.
_RUN_AT_A_CAPITAL = re.compile(rf"{CAPITAL}(?<=(?=({_RUN.pattern})).)")
_ANY_RUN = re.compile(f"({_RUN.pattern})")
_LOWER_CASE_START = re.compile(rf"[-'’](?<=al-|el-|.d['’]){CAPITAL}", re.DOTALL)
_SMALL_WORD = re.compile(rf"{_PARTICLE}|of|for|the")
_LAST_NUMERAL = re.compile(r" [IVX]\.$")
_BEFORE_A_TAIL = re.compile(" (?:of|for) ")
_INITIALS = re.compile(r"\w\.(?:\w\.)?")
_TAIL = re.compile(rf" (?:of|for) (?:the )?{WORD}(?: {WORD}){{0,5}}")
_OPENS_A_SENTENCE = re.compile(r"(?:^|[:.!?] )[\W_]{0,3}$")
_NOT_A_NAME = re.compile(r"[a-z]{3}(?:ing|ed|ly|tion|ment|ness|ity|ous|ful)s?$")
_ADVERB = re.compile(r"(?:ally|ously|ently|antly|arly|tely|edly|ngly|vely|stly|ctly)$")
_NUMBERED = re.compile(r"[IVX]+\.?|[JS]r\.?")
_CALENDAR = frozenset(
    (*MONTHS, "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday", "BC", "AD", "CE")
)


def find_names(sentence: str) -> list[Entity]:
    plain = sentence.replace("\xa0", " ")
    found: list[Entity] = []
    position = 0
    search = (_ANY_RUN if _LOWER_CASE_START.search(f" {plain}") else _RUN_AT_A_CAPITAL).search
    heads = gazetteer.kinds("heads")
    while run := search(plain, position):
        start, position = run.span(1)
        text = run[1]
        if text.rpartition(" ")[2] in heads and (tail := _TAIL.match(plain, position)):
            position = tail.end()
            text = plain[start:position]
        if position == len(plain) and _LAST_NUMERAL.search(text):
            text = text[:-1]
        # Most runs follow a word and a space, and those open no sentence.
        opens = start == 0 or not (
            (start > 1 and plain[start - 2].isalnum())
            or _OPENS_A_SENTENCE.search(plain, max(start - 5, 0), start) is None
        )
        for first, after, kind, score, name in _names_in(text, opens):
            found.append(Entity(start + first, start + after, kind, score, name))
    return found


def may_be_in_a_longer_name(text: str, position: int) -> bool:
    """Returns False only if `find_names` has no name of several words at `position`. It is much quicker than that."""
    plain = text.replace("\xa0", " ")
    *before, start = plain[:position].rsplit(" ", 2)
    end, *after = plain[position:].split(" ", 2)
    # A name goes on over a space only if both sides have a capital or are small words such as "van" and "of".
    is_joined_before = (
        before and not start.startswith("(") and before[-1][-1:] not in ",;:)" and _may_be_in_a_name(before[-1])
    )
    return bool(is_joined_before or (after and end[-1:] not in (",", ";", ":", ")") and _may_be_in_a_name(after[0])))


def _may_be_in_a_name(word: str) -> bool:
    return not word.islower() or bool(_SMALL_WORD.fullmatch(word))


def known_type(name: str) -> tuple[str, str | None] | None:
    """Returns the type of a name whose words leave no doubt about it, and its usual form if it has one."""
    name = name.replace("’", "'")
    if country := gazetteer.countries().get(name):
        return "COUNTRY", country
    if country := gazetteer.nationalities().get(name):
        return "NATIONALITY", country
    if name in gazetteer.kinds("names"):
        return gazetteer.kinds("names")[name], None
    if " " in name and (parts := _BEFORE_A_TAIL.split(name, maxsplit=1)[0].split()):
        kind = gazetteer.kinds("heads").get(parts[-1]) or gazetteer.kinds("openers").get(parts[0])
        kind = "SCHOOL" if not kind and "University" in parts else kind
        return (kind, None) if kind else None
    return None


@lru_cache(maxsize=1 << 16)
def _names_in(run: str, opens: bool) -> tuple[tuple[int, int, str, float, str | None], ...]:
    """Splits a run of capitalised words into its names. "When American President Barack Obama" holds two.

    The names are plain tuples, because the garbage collector need not visit those again and again.
    """
    parts, found = run.split(" "), []
    for first, after, is_titled in _stretches(parts, opens):
        name = " ".join(parts[first:after])
        if typed := _type_of(name, opens and first == 0, is_titled):
            start = sum(map(len, parts[:first])) + first
            found.append((start, start + len(name), *typed))
    return tuple(found)


def _stretches(parts: list[str], opens: bool) -> Iterator[tuple[int, int, bool]]:
    """Yields the first word of each name in a run, the word after its last, and whether a title precedes it."""
    first, after = 0, len(parts)
    while first < after and _starts_no_name(parts, first, opens):
        first += 1
    while first < after and (parts[after - 1] in _CALENDAR or parts[after - 1].islower()):
        after -= 1
    if first == after:
        return
    if after - first == 1 and parts[first].lower().rstrip(".") not in ENGLISH.words("titles"):
        yield first, after, False
        return
    whole = " ".join(parts[first:after])
    if known_type(whole) or whole in gazetteer.places():
        yield first, after, False
        return
    titles = [
        index
        for index in range(first, after)
        if parts[index].lower().rstrip(".") in ENGLISH.words("titles")
        and (index == first or parts[first] not in gazetteer.given_names())
        and not (index + 1 < after and _NUMBERED.fullmatch(parts[index + 1]))
    ]
    if titles:
        if titles[0] > first:
            yield first, titles[0], False
        if titles[-1] + 1 < after:
            yield titles[-1] + 1, after, True
        return
    for split in (first + 2, first + 1):
        is_a_person_next = split + 1 < after and parts[split] in gazetteer.given_names()
        if is_a_person_next and " ".join(parts[first:split]) in gazetteer.nationalities():
            yield first, split, False
            first = split
            break
    yield first, after, False


def _starts_no_name(parts: list[str], index: int, opens: bool) -> bool:
    word = parts[index]
    if word in _CALENDAR:
        return index + 1 == len(parts) or word not in gazetteer.given_names()
    is_a_function_word = word.lower() in ENGLISH.words("function") and not (word.isupper() and word[1:])
    if word.islower() or word == "&" or is_a_function_word or (opens and not index and _ADVERB.search(word)):
        return True
    rest = " ".join(parts[1:])
    # In "Composer Jean Sibelius" and "Visiting France", the first word has a capital only because it opens a sentence.
    return (
        opens
        and index == 0
        and (
            gazetteer.kinds("nouns").get(word.lower()) == "PERSON"
            or (rest in gazetteer.countries() and not known_type(" ".join(parts)))
        )
    )


def _type_of(name: str, opens: bool, is_titled: bool) -> tuple[str, float, str | None] | None:
    """Returns a name's type, the confidence in it and its usual form, or None if it is no name after all."""
    if known := known_type(name):
        return known[0], SURE, known[1]
    parts = name.split(" ")
    if is_titled:
        return "PERSON", LIKELY, None
    adjectives, nationalities = gazetteer.other_adjectives(), gazetteer.nationalities()
    if "-" in name and all(each in nationalities for each in name.split("-")):
        return "NATIONALITY", LIKELY, nationalities[name.rpartition("-")[2]]
    for each in parts:
        if each not in adjectives and each not in nationalities:
            break
    else:
        return None
    is_given = parts[0] in gazetteer.given_names()
    if name in gazetteer.places() and (gazetteer.places()[name] or not is_given):
        return "PLACE", SURE if gazetteer.places()[name] and not is_given else LIKELY, None
    if len(parts) > 1:
        is_a_person = is_given or ("." in name and any(map(_INITIALS.fullmatch, parts[:-1])))
        return ("PERSON", LIKELY, None) if is_a_person and parts[0] != "U.S." else (UNKNOWN, UNTYPED, None)
    if is_given:
        return "PERSON", UNTYPED, None
    is_a_word = name.lower() in ENGLISH.words("common") or name.lower() in gazetteer.kinds("nouns")
    if len(name.rstrip(".")) < 2 or (opens and (is_a_word or _NOT_A_NAME.search(name))):
        return None
    return UNKNOWN, DOUBTFUL if opens else UNTYPED, None
