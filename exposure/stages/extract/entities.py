"""Completes a tagger's entities with what its four tags cannot express: dates, titles and finer types."""

import re
from collections.abc import Iterator, Sequence

from exposure.facts.capitals import DOUBTFUL, LIKELY, SURE, find_names, known_type
from exposure.facts.types import BUILT_IN, PARENT, UNKNOWN, Entity, overlaps, without_overlap
from exposure.language import gazetteer
from exposure.language.dates import find_dates
from exposure.stages.extract.titles import find_titles, kind_described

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
_SHORTEST_LIKELY_LIFE = 25
_SURE_OF_A_TYPE = 0.97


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
