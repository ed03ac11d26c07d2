"""Completes a tagger's entities with what its four tags cannot express: dates, titles of works and finer types."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from exposure.facts.capitals import DOUBTFUL, LIKELY, SURE, WORD, find_names, known_type
from exposure.facts.types import BUILT_IN, PARENT, UNKNOWN, Entity, overlaps, without_overlap
from exposure.language import gazetteer
from exposure.language.dates import MONTHS, find_dates
from exposure.language.packs import ENGLISH
from exposure.stages.extract.sentences import BEFORE_A_PLACE

TYPE_OF_TAG = {
    **{kind: kind for kind in BUILT_IN},
    "PER": "PERSON",
    **dict.fromkeys(("LOC", "GPE", "FAC"), "PLACE"),
    "ORG": "ORGANISATION",
    **dict.fromkeys(("MISC", "WORK_OF_ART", "PRODUCT"), "WORK"),
}
# Matches a name without the article, dash or "-based" that a model may have included in its span.
_NAME_PROPER = re.compile(r"(?!The\b|of\b|the\b)\b\w.*?(?=(?:-[a-z]+ed|-born|[\s,/–—-]*)$)")
_DESCRIBED = re.compile(r"[\"”]?(?: ?\([^()]*\))*(?P<link>,| is| was| are| were) ")
_BETWEEN_LISTED = re.compile(r"(?: \([^()]*\))?(?:,? and|,)? ")
_TWO_YEARS = re.compile(r"\((\d{4}) ?[–—-] ?(\d{4})\)(?!,? was (?:an?|the|one)\b)")
_RULER = re.compile(r"(?:\b(?:King|Queen|Pope|Emperor|Sultan|Tsar)(?: [A-Z]\w+)+| [IVX]+) $")
_MAY_BE_RETYPED = frozenset((UNKNOWN, *PARENT)) - {"COUNTRY"}
_HAVE_OF_BEFORE_A_NAME = frozenset(("city", "town", "village", "province", "state"))
_SHORT_PLACE = re.compile(rf"\b(?:{BEFORE_A_PLACE})\. $")
_SHORT_PLACE_ANYWHERE = re.compile(rf"(?:{BEFORE_A_PLACE})\. ")
_SHORTEST_LIKELY_LIFE = 25
_SURE_OF_A_TYPE = 0.97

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


def complete(sentence: str, tagged: Sequence[Entity] | None = None) -> list[Entity]:
    """Returns a sentence's entities, in order and without overlap. With no tagger, capitals show the names."""
    sentence = sentence.replace("\xa0", " ")
    names = find_names(sentence)
    if tagged is not None:
        names = _reconciled(sentence, tagged, names)
    others = list(find_titles(sentence, names))
    if "(" in sentence:
        others += _terms_of_office(sentence)
    for date in find_dates(sentence):
        others.append(Entity(*date.span(), "DATE", 1.0))
    # The names that capitals show are in order already, and never overlap each other.
    entities = without_overlap(others + names) if others or tagged is not None else names
    previous: Entity | None = None
    for index, entity in enumerate(entities):
        previous = entities[index] = _retyped(sentence, entity, previous) if entity.type in _MAY_BE_RETYPED else entity
    return [_with_its_article(sentence, each) for each in entities] if " The " in sentence else entities


def with_whole_places(sentence: str, entities: Sequence[Entity]) -> list[Entity]:
    """Joins an abbreviation and the name after it, as in "Pt. Pleasant", where they were taken for two names."""
    if not _SHORT_PLACE_ANYWHERE.search(sentence):
        return list(entities)
    joined: list[Entity] = []
    for entity in entities:
        if short := _SHORT_PLACE.search(sentence, max(entity.start - 5, 0), entity.start):
            joined = [each for each in joined if each.end <= short.start()]
            entity = Entity(short.start(), entity.end, "PLACE", LIKELY)
        joined.append(entity)
    return joined


def _terms_of_office(sentence: str) -> Iterator[Entity]:
    """Marks years in brackets that are a reign or a term, so that they are not mined as birth and death.

    Two years are taken for a term if they are close together or follow a ruler's name. A description after them, as in
    "(1901-1920) was a poet", shows that they are a life after all.
    """
    for years in _TWO_YEARS.finditer(sentence):
        is_short = int(years[2]) - int(years[1]) < _SHORTEST_LIKELY_LIFE
        if is_short or _RULER.search(sentence, max(years.start() - 50, 0), years.start()):
            yield Entity(years.start(1), years.end(2), "EVENT", SURE)


def _reconciled(sentence: str, tagged: Sequence[Entity], by_rule: list[Entity]) -> list[Entity]:
    """Merges a model's entities with those found by capitals.

    The model is better at types. The capitals show where it has cut a name short or missed one.
    """
    typed = [
        Entity(*inner.span(), TYPE_OF_TAG[each.type], each.score)
        for each in tagged
        if each.type in TYPE_OF_TAG and (inner := _NAME_PROPER.search(sentence, each.start, each.end))
    ]
    widened = []
    for name in by_rule:
        inside = [each for each in typed if overlaps(each, name)]
        if not inside:
            if name.score > DOUBTFUL:
                widened.append(name._replace(score=min(name.score, LIKELY if name.name else DOUBTFUL)))
        elif name.start <= inside[0].start and inside[-1].end <= name.end:
            longest = max(inside, key=lambda each: each.end - each.start)
            is_split = len(inside) > 1 and inside[-1].type == "PERSON" != inside[0].type
            if not is_split or " " not in sentence[inside[-1].start : inside[-1].end]:
                widened.append(_agreed(name, longest))
    return [_refined(sentence, each) for each in without_overlap([*widened, *typed])]


def _agreed(by_rule: Entity, by_model: Entity) -> Entity:
    """Takes the model's type for a name, unless the model is unsure and the word lists know nothing either.

    Models take many titles and bands for people, so such a name stays untyped until the words around it decide.
    """
    is_unsure = by_rule.type == UNKNOWN and by_model.score < _SURE_OF_A_TYPE
    return (
        by_rule
        if is_unsure
        else by_rule._replace(type=by_model.type, score=max(by_model.score, by_rule.score), name=None)
    )


def _refined(sentence: str, entity: Entity) -> Entity:
    """Corrects an entity's type where the name itself shows a better one, as with a country or a university."""
    text = sentence[entity.start : entity.end]
    if text in gazetteer.other_adjectives():
        return entity._replace(type="EVENT")
    known = known_type(text) or known_type(f"{text}.") or known_type(text.rpartition("-")[2])
    if known is None and entity.type == "WORK" and len(parts := text.split()) == 2:
        known = known_type(parts[1]) if parts[0] in gazetteer.other_adjectives() else None
    if known is None or (entity.type == "PERSON" and entity.score > LIKELY and known[0] != "AWARD"):
        return entity
    is_contradicted = entity.type == "ORGANISATION" and known[0] in ("PLACE", "WATER")
    return entity if is_contradicted else entity._replace(type=known[0], name=known[1])


def _with_its_article(sentence: str, entity: Entity) -> Entity:
    is_a_title = PARENT.get(entity.type) == "WORK" and sentence.endswith(" The ", 0, entity.start)
    return entity._replace(start=entity.start - len("The ")) if is_a_title else entity


def _retyped(sentence: str, entity: Entity, previous: Entity | None) -> Entity:
    """Refines an entity's type by the noun before it, the description after it, or the list that it is in."""
    start = entity.start
    before = sentence[start - 40 if start > 40 else 0 : start].removesuffix("such as ").removesuffix("of ")
    last = before.replace(",", " ").rsplit(None, 2)
    earlier, noun = last[-2] if len(last) > 1 else "", last[-1] if last else ""
    nouns = gazetteer.kinds("nouns")
    kinds = [nouns.get(f"{earlier} {noun}") or nouns.get(noun) or nouns.get(noun.removesuffix("s"))]
    if noun not in _HAVE_OF_BEFORE_A_NAME and sentence.endswith("of ", 0, start):
        kinds.clear()
    described = _DESCRIBED.match(sentence, entity.end)
    if described and (previous is None or described["link"] == ","):
        kinds.append(kind_described(sentence, described.end()))
    if previous and PARENT.get(previous.type) == "WORK" and _BETWEEN_LISTED.fullmatch(sentence, previous.end, start):
        kinds.append(previous.type)
    for kind in filter(None, kinds):
        is_unclear = entity.type == UNKNOWN or (entity.type == "WORK" and sentence[entity.start] not in '"“')
        is_mistaken = kind == kinds[0] and kind in ("BAND", "TEAM", "PARTY") and noun in nouns
        if is_unclear or is_mistaken or entity.type == PARENT[kind]:
            return entity._replace(type=kind, score=max(entity.score, LIKELY))
    return entity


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
        if first.lower() not in ENGLISH.words("function") or (rest and (first == "The" or is_a_work)):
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
    """Finds a title that opens a sentence, as in "Death in Venice, a novella", but not "In Venice, a novella"."""
    if not (opening := _APPOSED.match(sentence)) or " " not in opening[1]:
        return None
    first = opening[1].partition(" ")[0]
    kind = "FILM" if opening["film"] else kind_described(sentence, opening.end())
    is_a_title = kind and PARENT[kind] == "WORK" and (first == "The" or first.lower() not in ENGLISH.words("function"))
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
