"""Tells the type of a fact's object, and lists other things of that type, which may serve as wrong options."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from exposure.facts.catalogue import Catalogue, plain_name
from exposure.facts.fitting import fitted
from exposure.facts.sorts import TIMES, Sort, sort_of
from exposure.facts.wording import indefinite
from exposure.language import dates, gazetteer, name_lists
from exposure.language.name_lists import about_as_rare
from exposure.language.nearby import Nearby, numbers_near, times_near
from exposure.language.packs import ENGLISH, Language
from exposure.rows import FactItemRow

Entries = Sequence[Sequence[str]]
"""A list of things, each with all its names."""

# A surname that is this frequent, although few people bear it, is that of somebody well known.
_SHARE_OF_A_FAMOUS_SURNAME = 5e-7
# A word that is rarer than this is known to few, so a made-up name is its equal.
_SHARE_OF_AN_OBSCURE_NAME = 1e-7
_ENOUGH_COLLEAGUES = 12
_PARENT = {"RIVER": "WATER", "SEA": "WATER", "COMPANY": "ORGANISATION", "BAND": "ORGANISATION"}
_PARENT |= dict.fromkeys(("CONTINENT", "STATE", "COUNTRY", "MOUNTAIN"), "PLACE")
# A bare number outside these years is a date only if its relation says so.
_LIKELY_YEARS = range(1000, 2101)


class Peers(NamedTuple):
    type: str
    """Objects of one relation are fair rivals if they have the same type."""
    lists: Sequence[Nearby] = ()
    """Peers on each side of the object, by value or by rarity. The list of the most similar ones comes first."""
    subtype: str | None = ""
    """Objects of different relations must share this too. With None, they are never fair rivals."""
    also_right: Iterable[str] = ()
    """Other names of the object, and things that may hold it or be a part of it."""


class _Object(NamedTuple):
    name: str
    subject: str
    relation: str
    types: frozenset[str]
    """What the relation takes, by the catalogue or by a word in its name. It is empty if neither tells."""
    catalogue: Catalogue

    @property
    def language(self) -> Language:
        return self.catalogue.language

    def may_be(self, type_: str) -> bool:
        return not self.types or not self.types.isdisjoint((type_, _PARENT.get(type_)))

    def among(self, *lists: Iterable[str], is_listed: bool = False) -> list[Nearby]:
        return [about_as_rare(self.name, tuple(names), self.language, is_listed) for names in lists]


def peers_of(item: FactItemRow, catalogue: Catalogue) -> Peers | None:
    """Returns None if the type of the object cannot be told."""
    relation = fitted(item, catalogue)
    words = {*plain_name(relation.name).split(), *plain_name(item["relation"]).split()}
    hinted = {type_ for type_, text in _pack()["relations"].items() if words & set(text.split())}
    listed = set(relation.object) - {"ANY"}
    types = listed | hinted | ({"PLACE"} if "TOWN" in hinted else set())
    types |= {"PERSON"} if hinted & {"RELATIVE", *_pack()["people"]} else set()
    object_ = _Object(item["object"], item["subject"], relation.name, frozenset(types), catalogue)
    # A book may be called "1984".
    found = _of_a_time_or_number(object_) if listed <= {"DATE"} else None
    for find in (_of_a_listed_thing, _of_a_town, _of_a_person, _of_a_name_with_a_noun, _of_an_unlisted_thing):
        found = found or (find(object_) if "DATE" not in listed else None)
    return found or (Peers(relation.object[0]) if listed - {"DATE"} and "PLACE" not in listed else None)


def may_be_right_too(item: FactItemRow, language: Language) -> set[str]:
    """Names that the lists know to be, or to overlap with, a right answer."""
    known = gazetteer.countries() | gazetteer.nationalities()
    own = {item["object"], known.get(item["object"].removeprefix("the "), item["object"])}
    return {*own, *_overlapping(own), *name_lists.known_of_a_country(item["subject"], language)}


def _pack() -> dict[str, Any]:
    return ENGLISH.pack("peers")


def _share_of(word: str, language: Language) -> float:
    return name_lists.shares_of_words(language).get(word.casefold(), 0)


def _overlapping(names: Iterable[str]) -> set[str]:
    wanted = set(map(str.casefold, names))
    lines = (line.split(", ") for line in _pack()["overlapping"])
    return {name for line in lines if not wanted.isdisjoint(map(str.casefold, line)) for name in line}


def _of_a_time_or_number(object_: _Object) -> Peers | None:
    name, sort = object_.name, sort_of(object_.name, object_.language)
    is_a_count = name.isdecimal() and len(name) <= 4 and int(name) not in _LIKELY_YEARS and "DATE" not in object_.types
    if sort in TIMES and not is_a_count:
        # "May" and "June" differ, but 4 May 1900 and 12 June 1901 are written alike.
        is_a_day = dates.parse(name, object_.language) is not None
        form = re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", name) if is_a_day or name in dates.MONTHS else name)
        return Peers(f"TIME {form}", [times_near(name)], None)
    if sort is Sort.NUMBER or is_a_count:
        return Peers(f"NUMBER {re.sub(r'[0-9][0-9.,]*', '0', name)}", [numbers_near(name)], None)
    return None


@cache
def _lists_in(language: Language) -> dict[str, Entries]:
    cldr = {
        type_: [[name] for name in name_lists.names_by_code(what, language).values()]
        for type_, what in (("COUNTRY", "countries"), ("LANGUAGE", "languages"), ("CURRENCY NAME", "currencies"))
    }
    if language is not ENGLISH:
        return dict(cldr)
    countries = ENGLISH.pack("countries")
    return {
        **cldr,
        **{type_: [each.split("|") for each in text.split(", ")] for type_, text in _pack()["things"].items()},
        "COUNTRY": [[name] for name in countries["adjectives"]],
        "NATIONALITY": [text.split("|") for text in countries["adjectives"].values()],
        "STATE": [[name] for name in name_lists.american_states()],
    }


def _lists_for(object_: _Object) -> dict[str, Entries]:
    """The catalogue's terms are English, unless they come from the user's file for a relation in another language."""
    catalogue, lists = object_.catalogue, _lists_in(object_.language)
    # The catalogue's genres mix music and stories, which the pack keeps apart.
    left_out = ("GENRE",) if object_.language is ENGLISH else ENGLISH.pack("catalogue/terms")["terms"]
    for type_, terms in catalogue.terms.items():
        if type_ not in left_out:
            lists = lists | {type_: [*terms.entries, *lists.get(type_, ())]}
    return lists


def _of_a_listed_thing(object_: _Object) -> Peers | None:
    """A name that is in several lists, as "Amazon" and "Georgia" are, needs a relation that decides between them."""
    bare = re.sub(r"^[Tt]he ", "", object_.name)
    usual = gazetteer.countries().get(bare, bare).casefold()
    found: dict[str, tuple[Entries, Sequence[str], int]] = {}
    for type_, entries in _lists_for(object_).items():
        is_possible = object_.may_be(type_.split()[0]) and (type_ != "SYMBOL" or type_ in object_.types)
        for entry in entries if is_possible else ():
            if usual in (names := [each.casefold().removeprefix("the ") for each in entry]):
                found.setdefault(type_, (entries, entry, names.index(usual)))
    if found.keys() == {"LANGUAGE", "NATIONALITY"}:
        del found["LANGUAGE"]
    types = [each for each in found if each in object_.types] or list(found)
    if len(types) != 1 or (not object_.types and types[0] in ("SCHOOL", "TEAM") and name_lists.towns_called(bare)):
        return None
    return _from_a_list(object_, types[0], *found[types[0]])


def _of_an_unlisted_thing(object_: _Object) -> Peers | None:
    """Serves companies and terms. An unlisted country, school or prize may be a listed one under another name."""
    lists = _lists_for(object_)
    if "COMPANY" in object_.types & lists.keys() and " " not in object_.name:
        if _share_of(object_.name, object_.language) < _SHARE_OF_AN_OBSCURE_NAME:
            return Peers("COMPANY", object_.among(name_lists.surnames()), None)
        return Peers("COMPANY", object_.among([names[0] for names in lists["COMPANY"]], is_listed=True))
    types = sorted(object_.types & lists.keys() & object_.catalogue.terms.keys())
    return _from_a_list(object_, types[0], lists[types[0]], [], 0) if len(types) == 1 else None


def _from_a_list(object_: _Object, type_: str, entries: Entries, own: Sequence[str], spelling: int) -> Peers:
    """`own` is the object's entry, and `spelling` the place of its name there. Its peers are written like it."""
    too_broad, name = _pack()["too_broad"].split(", "), object_.name
    article = name[:4] if re.match(r"[Tt]he ", name) and type_ not in ("COUNTRY", "BAND") else ""
    overlapping = {*own[:1], *_overlapping(own or [name])}
    also_right = [each for entry in entries if entry[0] in overlapping for each in entry]
    names = [entry[min(spelling, len(entry) - 1)] for entry in entries if entry[0] not in too_broad]
    if name.removeprefix(article) not in own and type_ != "COUNTRY":
        names = [_in_the_case_of(name.removeprefix(article), each) for each in names]
    subtype = ""
    if type_ == "OCCUPATION":
        # The statement has "a" before every option, and "a actor" would stand out.
        subtype = indefinite(name)
        names = [each for each in names if indefinite(each) == subtype]
    return Peers(type_, object_.among([article + each for each in names], is_listed=bool(own)), subtype, also_right)


def _in_the_case_of(model: str, name: str) -> str:
    """Writes a name in capitals, as a title, as a sentence or in lower case, whichever the model is."""
    if model.isupper() or model.islower():
        return name.upper() if model.isupper() else name.lower()
    if model.istitle():
        return name.title()
    # This gives "Japanese yen" the peer "New Zealand dollar".
    start, space, last = name.rpartition(" ")
    return start[:1].upper() + start[1:] + space + last.lower() if space else name.capitalize()


def _of_a_town(object_: _Object) -> Peers | None:
    name, language = object_.name, object_.language
    if not object_.may_be("PLACE") or name in gazetteer.regions() or name in gazetteer.countries():
        return None
    if not (towns := name_lists.towns_called(name)):
        is_a_village = "TOWN" in object_.types and "," not in name and sort_of(name, language) is Sort.NAME
        return Peers("TOWN", object_.among(name_lists.towns(language)), None) if is_a_village else None
    # Many small towns are named after a person or a thing.
    if not object_.types and not gazetteer.places().get(towns[0]["name"]):
        return None
    same_place = name_lists.names_of_the_same_place(name)
    if "capital" in object_.relation and name_lists.is_a_capital(towns[0]):
        return Peers("TOWN", object_.among(name_lists.capitals(language), is_listed=True), "capital", same_place)
    return Peers("TOWN", object_.among(*name_lists.towns_like(towns[0], language)), towns[0]["countrycode"], same_place)


def _of_a_person(object_: _Object) -> Peers | None:
    name, language = object_.name, object_.language
    if not object_.may_be("PERSON") or not name.split() or name.islower() or "," in name:
        return None
    surname, people = name.split()[-1], {field: text.split(", ") for field, text in _pack()["people"].items()}
    is_alone = name == surname
    written = {field: [each.split()[-1] if is_alone else each for each in names] for field, names in people.items()}
    own = [field for field, names in written.items() if name in names]
    is_certain = "PERSON" in object_.types and object_.types.isdisjoint(("BAND", "ORGANISATION", "PLACE"))
    sort = sort_of(name, language)
    if not ((own and not is_alone) or sort is Sort.PERSON or (is_certain and sort is not Sort.THING)):
        return None
    gender = gazetteer.given_names().get(name.split()[0]) or ""
    # A model would guess that John Smith's father is the one option who is called Smith.
    is_a_namesake = not is_alone and surname in object_.subject.split()
    is_frequent = _share_of(surname, language) >= _SHARE_OF_A_FAMOUS_SURNAME
    has_a_field = not object_.types.isdisjoint(people) and ENGLISH.is_in_script(name)
    is_famous = own or (is_frequent and (has_a_field or surname not in name_lists.surnames()))
    if is_famous and not ENGLISH.is_in_script(name):
        return Peers("PERSON", subtype=None)
    if is_a_namesake or not is_famous:
        lists = name_lists.made_up_like(name, is_a_namesake, language)
        return Peers("PERSON", object_.among(*lists), None if is_a_namesake else gender)
    fields = own or sorted(object_.types & people.keys()) or list(people)
    everyone = [each for names in written.values() for each in names]
    if "RELATIVE" in object_.types:
        alike = [each for each in everyone if gazetteer.given_names().get(each.split()[0]) == gender or not gender]
        return Peers("PERSON", object_.among(alike, is_listed=bool(own)), None)
    colleagues = [each for field in fields for each in written[field]]
    as_long = [each for each in colleagues if each.count(" ") == name.count(" ")]
    rivals = as_long if len(as_long) > _ENOUGH_COLLEAGUES else colleagues
    return Peers("PERSON", object_.among(rivals, is_listed=True), fields[0] if len(fields) == 1 else None)


def _of_a_name_with_a_noun(object_: _Object) -> Peers | None:
    """Keeps the noun of "Ulm University" or "Lake Orm", and puts other towns or surnames beside it."""
    found = re.fullmatch(r"((?:[Tt]he )?)(\w+)( of | )(\w+)", object_.name)
    if not found or object_.language is not ENGLISH:
        return None
    article, first, between, last = found.groups()
    heads, openers = gazetteer.kinds("heads"), gazetteer.kinds("openers")
    if type_ := (heads if between == " of " else openers).get(first):
        word, before, after = last, article + first + between, ""
    elif between == " " and (type_ := heads.get(last)):
        word, before, after = first, article, f" {last}"
    else:
        return None
    # A made-up lake or prize is no rival for a famous one, but most towns do have a university and a team.
    if type_ in ("SCHOOL", "TEAM") and (towns := name_lists.towns_called(word)):
        lists = name_lists.towns_like(towns[0], ENGLISH)
    else:
        is_obscure = _share_of(word, ENGLISH) < _SHARE_OF_AN_OBSCURE_NAME
        lists = [name_lists.surnames()] if is_obscure else []
    nearby = (about_as_rare(word, names, ENGLISH) for names in lists)
    whole = [Nearby(*([before + each + after for each in side if " " not in each] for side in own)) for own in nearby]
    return Peers(type_, whole, before + after)
