"""Finds the titles of works, and other names, by the words around them."""

import re
from collections.abc import Iterator
from functools import cache

from exposure.facts.capitals import LIKELY, SURE, WORD, known_type
from exposure.facts.types import PARENT, UNKNOWN, Entity
from exposure.language import gazetteer
from exposure.language.dates import MONTHS
from exposure.resources import words

_QUOTED = re.compile(r"(?<!\w)[\"“]([A-Z0-9][^\"“”]{0,68}?[\w!?)])[,.]?[\"”]")
_LONG_LOWER_CASE_WORD = re.compile(r"(?<![\w'’-])(?!from|with|into|upon|over)[a-z]{4,}")
_MINOR = r"(?:of|the|a|an|in|on|and|to|for|with|from|at|de|et|la|le|los|las|der|von|du|des|del|di|y|&)"
_TITLE_WORD = rf"{WORD}(?:['’]s)?"
_NOT_A_MONTH = rf"(?!(?:{'|'.join(MONTHS)})\b)"
_TITLE = rf"{_TITLE_WORD}(?:[:!]? (?:{_MINOR} ){{0,2}}{_NOT_A_MONTH}(?:{_TITLE_WORD}|\d{{1,2}}\b)){{0,11}}"
_DEFINED = re.compile(
    rf"({_TITLE})(?: ?\([^()]*\))*(?:, (?:also|or|formerly|officially|better) [^,]*,|,)? (?:is|was|are|were) "
)
_APPOSED = re.compile(rf"(?![A-Z][a-z]+(?:ed|ing) )({_TITLE}), (?:(?=an? )|(?P<film>directed by ))")
_NOUN_PHRASE = re.compile(r"(?:an?|the) ((?:[\w./&-]+,? ){0,11}[\w/-]+)")
_ENDS_A_NOUN_PHRASE = re.compile(
    r" (?:of|in|on|to|for|by|from|with|at|that|which|who|about|near|as|known|written|born|starring|featuring"
    r"|was|is|has|had|based|located|situated)\b|(?<=[a-z]) [a-z]{3,}ed (?:by|in|on|and|as|to|for|at|from)\b"
)
_AFTER_THE_NOUN = re.compile(r"(?: (?:[a-z]{3,}(?:ly|ed)|first|best))+$")
_BEFORE_A_YEAR = re.compile(rf"(?<![\w'’])({_TITLE}) \((?:19|20|18)\d\d\)")
_YEAR_IN_BRACKETS = re.compile(r"\((?:19|20|18)\d\d\)")
_IS_A = re.compile(r" (?:is|was|are|were) (?:an?|the) ")
_ANOTHER_PHRASE = re.compile(r" (?:in|on|at|for|with|from|to|and) (?:the )?")


def find_titles(sentence: str, names: list[Entity]) -> Iterator[Entity]:
    """Yields names that taggers cut into pieces, because they contain everyday words or other names."""
    # Most sentences lack the plain words that each of these expressions needs, and those are much quicker to look for.
    for quoted in _QUOTED.finditer(sentence) if '"' in sentence or "“" in sentence else ():
        is_a_nickname = any(name.start < quoted.start() and quoted.end() < name.end for name in names)
        if not is_a_nickname and not _LONG_LOWER_CASE_WORD.search(quoted[1]):
            yield Entity(*quoted.span(), "WORK", LIKELY)
    defined = _IS_A.search(sentence) and _DEFINED.match(sentence)
    if defined and (kind := kind_described(sentence, defined.end())):
        first, *rest = defined[1].split(" ")
        is_a_work = PARENT[kind] == "WORK"
        if first.lower() not in words("function") or (rest and (first == "The" or is_a_work)):
            start = len("The ") if first == "The" and not is_a_work else 0
            known = known_type(sentence[start : defined.end(1)])
            if is_a_work or (not known and (kind != "PERSON" or " and " not in defined[1])):
                whole = any(name.start <= start and defined.end(1) <= name.end for name in names)
                if is_a_work or whole or kind != "PERSON":
                    yield Entity(start, defined.end(1), kind, SURE if rest or is_a_work else LIKELY)
    if (", a" in sentence or ", directed by " in sentence) and (apposed := _apposed(sentence)):
        yield apposed
    for introduced in _introduced_title().finditer(sentence):
        start, end = introduced.span(2)
        # In "In his book, Darwin argued", the name is no title.
        if sentence[introduced.end(1)] == "," and re.match(r" (?!(?:in|on|and|was|is)\b)[a-z]", sentence[end:]):
            continue
        yield Entity(start, _title_end(sentence, start, end, names), gazetteer.kinds("nouns")[introduced[1]], LIKELY)
    if "(" in sentence and _YEAR_IN_BRACKETS.search(sentence):
        for dated in _BEFORE_A_YEAR.finditer(sentence):
            inside = [name for name in names if dated.start() <= name.start < dated.end(1)]
            if dated.start() and inside and _may_be_a_title(dated, inside):
                yield Entity(*dated.span(1), "WORK", LIKELY)


def _apposed(sentence: str) -> Entity | None:
    """Finds a title at the start of a sentence, as in "Death in Venice, a novella by", but not in "In Venice, a novella
    by".
    """
    if not (opening := _APPOSED.match(sentence)) or " " not in opening[1]:
        return None
    first = opening[1].partition(" ")[0]
    kind = "FILM" if opening["film"] else kind_described(sentence, opening.end())
    is_a_title = kind and PARENT[kind] == "WORK" and (first == "The" or first.lower() not in words("function"))
    return Entity(*opening.span(1), kind, LIKELY) if kind and is_a_title else None


def _may_be_a_title(dated: re.Match[str], inside: list[Entity]) -> bool:
    """Tells a title with its year from a citation such as "Smith (1990)" or "Smith and Jones (1990)"."""
    if re.fullmatch(r"\S+(?: (?:and|&) \S+)?", dated[1]):
        return all(name.type == "WORK" for name in inside)
    is_a_person = dated[1].partition(" ")[0] in gazetteer.given_names() or re.search(r"\b[B-HJ-Z]\b", dated[1])
    return not is_a_person and not known_type(dated[1]) and "'s " not in dated[1].replace("’", "'")


@cache
def _introduced_title() -> re.Pattern[str]:
    nouns = [noun for noun, kind in gazetteer.kinds("nouns").items() if PARENT[kind] == "WORK"]
    nouns = [noun for noun in nouns if noun not in ("play", "hit", "track", "story", "application", "software")]
    return re.compile(rf" ({'|'.join(nouns)}),? (?:called |titled |entitled )?(?!I\b)({_TITLE})")


def _title_end(sentence: str, start: int, end: int, names: list[Entity]) -> int:
    """Ends a title before a phrase that names something else, as in "the film Alien in London"."""
    for phrase in _ANOTHER_PHRASE.finditer(sentence, start, end):
        if any(name.start == phrase.end() and name.type not in (UNKNOWN, "WORK") for name in names):
            return phrase.start()
    return end


def kind_described(sentence: str, position: int) -> str | None:
    """Returns the type that the main noun of the phrase at `position` implies: "a film director" is a person."""
    if not (phrase := _NOUN_PHRASE.match(sentence, position)):
        return None
    nouns = gazetteer.kinds("nouns")
    kept = _ENDS_A_NOUN_PHRASE.split(f" {phrase[1]}", maxsplit=1)[0].replace(". ", ", ")
    for part in re.split(",? and |, ", kept.lower()):
        last = _AFTER_THE_NOUN.sub("", part).split()[-2:]
        if last and (kind := nouns.get(" ".join(last)) or nouns.get(last[-1])):
            return kind
    return None
