"""Tells why a mined fact would make a question that no person could fairly answer.

No test looks at how often a fact was found. One that did would drop more rare facts than frequent ones of the same
kind, and so make an exposure effect of its own.
"""

import re
from typing import NamedTuple

from wordfreq import zipf_frequency

from exposure.facts.capitals import CAPITAL, find_names, known_type
from exposure.facts.catalogue import Relation
from exposure.language import gazetteer
from exposure.language.names import may_precede_a_name
from exposure.language.packs import ENGLISH, language_of
from exposure.stages.extract.prose import Prose

# On the Zipf scale, a word at 4 occurs ten times in a million words, as "bureau" does.
_EVERYDAY, _KNOWN_WORD = 4.0, 3.3
_FARTHEST = 120
_SURE_WITHOUT_A_PATTERN, _SURE_WITH_A_PATTERN = 0.9, 0.76
_PRONOUNS = frozenset(("he", "his", "she", "her", "it", "its"))
_CONTINENTS = frozenset(("Africa", "America", "Asia", "Caribbean", "Europe", "Middle East", "Oceania"))
_WORD = re.compile(r"[^\W\d_]+")
_STRAY = re.compile(
    r"[\[\]{}<>|=*_@#\\/]|^\W|[,:;(–-]$|^[A-Z][a-z]{2,}ly [A-Z]\w+$|\bPDF\b"
    r"| (?:of|[Tt]he|and|in|for|de|van|von|an?)$"
    r"|^(?:Monsieur|Deacon(?:ess)?|Chief|Brother|Sister|Uncle|Aunt|Coach|Officer|Pastor|Patriarch|Author|Poet) \w"
    # A rank or a maiden name was taken for a part of the name.
    r"|^(?:Monk|Friar) \w| n[eé]e |^\w+ (?:Duchess|Countess|Baroness|Marquess|Viscount)$"
    # A surname is missing after an initial, or the text was decoded wrongly.
    r"|^[A-Z][a-z]+ [A-HJ-UWYZ]\.$| [A-Z]{2} Jr|\ufffd|[ÂÃÅâ][^\x00-\x7fÀ-ÿ]"
)
_STRAY_SIGN = re.compile(r"[\[\]{}<>|=*_@#\\/()（）,，、:：;；«»“”„\ufffd]")
_SHORT_STATE = re.compile(
    r"Ala|Ariz|Calif|Colo|Conn|Fla|Ga|Ill|Ind|Kan|Ky|Mass|Md|Mich|Minn|Miss|Neb|Nev|Okla|Ore|Pa|Tenn|Va|Vt|Wash|Wisc?"
)
_GOES_ON = re.compile(
    rf" (?:of|de|du|von|van|the|and (?:the|its|his|her|their)|for|on) (?:the )?{CAPITAL}| {CAPITAL}|-\w"
)
_BEGAN_EARLIER = re.compile(rf"({CAPITAL}\w+)(?:s['’])? $")
_TITLE_BEGAN_EARLIER = re.compile(rf"({CAPITAL}\w+ (?:(?:of|in|the|on|to|for) ){{1,2}}|\b\d\d?: )$")
_TITLE_GOES_ON = re.compile(rf"[,:] {CAPITAL}|,? and {CAPITAL}| \d")
_BARE_INITIALS = re.compile(r"[A-Z]{1,2} \w+")
_DEPARTMENT = re.compile(
    r"(?:Bureau|Cent(?:er|re)|College|Department|Division|Institute|Ministry|Office|School) (?:of|for) (.+)"
)
_COMMON_NAME = re.compile(
    r"(?:Central|(?:North|South|East|West)\w*) (?:District|Province|Region)|St\.? \S+ (?:Church|Hospital|School)"
)
_NO_SEAT_OF_GOVERNMENT = re.compile(
    r"\b(?:an?|commercial|cultural|economic|fashion|financial|industrial|unofficial) capital\b"
)
_BRACKETS = re.compile(r"\([^()]*(?:\)|$)")


class MinedFact(NamedTuple):
    """A fact with the sentence in which it was found most surely, and the words there for its two sides."""

    subject: str
    object: str
    sentence: str
    subject_text: str
    object_text: str
    score: float
    extractors: list[str]


def unsound_because(fact: MinedFact, relation: Relation) -> str | None:
    """Returns the reason under which the fact is counted as dropped, or None if it makes a sound question."""
    if not language_of(relation.language).has("grammar"):
        return _unsound_in_any_language(fact)
    texts = (" ".join(Prose(each).text.split()) for each in (fact.sentence, fact.subject_text, fact.object_text))
    fact = fact._replace(sentence=next(texts), subject_text=next(texts), object_text=next(texts))
    sides = (fact.subject, fact.subject_text, relation.subject), (fact.object, fact.object_text, relation.object)
    named = [side for side in sides if not side[0].islower() and "DATE" not in side[2]]
    if any(_is_broken(name, text, kinds, fact.sentence) for name, text, kinds in named):
        return "broken_name"
    if any(kinds == ("PERSON",) and _is_part_of_a_persons_name(name, relation) for name, _, kinds in named):
        return "person_not_named_in_full"
    if _is_local(fact, relation):
        return "subject_unclear_outside_its_page"
    if _gives_away(fact, relation):
        return "subject_gives_the_answer_away"
    if any(not _fits(name, kinds) for name, _, kinds in named) or _is_unsure(fact) or _is_doubtful(fact, relation):
        return "doubtful"
    return None


def _unsound_in_any_language(fact: MinedFact) -> str | None:
    """The other tests rest on English words."""
    return "broken_name" if any(map(_STRAY_SIGN.search, (fact.subject, fact.object))) else None


def _is_broken(name: str, text: str, kinds: tuple[str, ...], sentence: str) -> bool:
    """Tells whether a name has stray parts, or is only a piece of the name that the sentence has."""
    if name in gazetteer.countries():
        return False
    is_shouted = name.isupper() and (" " in name or (_frequency(name) >= _KNOWN_WORD and "WORK" in kinds))
    has_a_place = "ORGANISATION" in kinds and " in " in name
    if is_shouted or has_a_place or _STRAY.search(name) or _SHORT_STATE.fullmatch(name.rstrip(".")):
        return True
    if kinds == ("PERSON",) or text.replace("’", "'") != name or (start := sentence.find(text)) < 0:
        return False
    earlier = _BEGAN_EARLIER.search(sentence, 1, start)
    goes_on = _GOES_ON.match(sentence, start + len(text))
    if "WORK" in kinds and kinds[0] != "PERSON":
        earlier = earlier or _TITLE_BEGAN_EARLIER.search(sentence, 0, start)
        if _TITLE_GOES_ON.match(sentence, start + len(text)):
            return True
    return bool(earlier and not may_precede_a_name(earlier[1].split()[0])) or bool(
        goes_on and name not in gazetteer.places()
    )


def _is_part_of_a_persons_name(name: str, relation: Relation) -> bool:
    """A surname alone will do for the maker of a work, as "Shakespeare" does. It will not for a relative."""
    parts = [each for each in name.split() if each.lower() not in ("de", "van", "von", "la", "le", "st", "st.")]
    if len(parts) > 1:
        return bool(_BARE_INITIALS.fullmatch(name))
    return name in gazetteer.given_names() or "WORK" not in relation.subject or _frequency(name) >= _EVERYDAY + 0.5


def _is_local(fact: MinedFact, relation: Relation) -> bool:
    """Finds subjects such as "the Center" and "Information Bureau", a private "Mr. Noel", and the page's own author."""
    if fact.subject.islower() or fact.subject in gazetteer.countries() or gazetteer.places().get(fact.subject):
        return False
    if re.search(rf"\b(?:[Oo]ur|[Mm]y|[Yy]our|Mrs?\.?|Miss) {re.escape(fact.subject_text)}", fact.sentence):
        return True
    if _is_one_of_many(fact.subject) or ("PERSON" in relation.subject and fact.subject in gazetteer.given_names()):
        return True
    if relation.subject[0] == "PERSON":
        is_a_byline = re.search(
            rf"{re.escape(fact.subject_text)} is (?:an?|the|currently) (?:[a-z]|\S+-based)", fact.sentence
        )
        return bool(is_a_byline) or (len(fact.subject.split()) == 1 and _frequency(fact.subject) >= _EVERYDAY + 1)
    parts = _WORD.findall(fact.subject.removeprefix("The "))
    if fact.subject.isupper() and len(fact.subject) <= 5:
        # Short acronyms have many meanings, unless one of them is as well known as NASA.
        return len(fact.subject) <= 3 or _frequency(fact.subject) < _EVERYDAY
    if not parts or _is_defined(fact) or any(_frequency(each) < _EVERYDAY or _is_a_proper_name(each) for each in parts):
        return False
    if "WORK" in relation.subject:
        return len(parts) == 1
    kind = gazetteer.kinds("heads").get(parts[-1]) or gazetteer.kinds("nouns").get(parts[-1].lower())
    return kind is not None if len(parts) == 1 else len(parts) == 2 and kind in ("ORGANISATION", "SCHOOL")


def _is_one_of_many(name: str) -> bool:
    """Finds names that many bodies or regions have, such as "Department of Physics" and "Western Province"."""
    if department := _DEPARTMENT.fullmatch(name):
        return not any(_is_a_proper_name(each) or _frequency(each) < _KNOWN_WORD for each in department[1].split())
    return bool(_COMMON_NAME.fullmatch(name))


def _is_defined(fact: MinedFact) -> bool:
    """Tells whether the sentence introduces its subject, as "Alien is a 1979 film" and "the film Alien" do."""
    name = re.escape(fact.subject)
    return bool(
        re.search(rf"^{name} (?:is|was) an? |\b(?:film|novel|album|song|opera|play|band) [\"“]?{name}", fact.sentence)
    )


def _gives_away(fact: MinedFact, relation: Relation) -> bool:
    """Finds "Who founded Quill Industries?" and "In which country is the French Academy?".

    A subject that holds the whole answer, as "Kansas City" does, is left to `ask`, which drops and counts it.
    """
    if relation.subject == ("PERSON",) or fact.object in fact.subject:
        return False
    own = _WORD.findall(fact.subject)
    if any(gazetteer.nationalities().get(each) == fact.object for each in own):
        return True
    common = ENGLISH.words("function") | gazetteer.kinds("nouns").keys()
    telling = {each for each in _WORD.findall(fact.object) if len(each) > 2 and each.lower() not in common}
    return not (telling - gazetteer.kinds("heads").keys()).isdisjoint(own)


def _fits(name: str, kinds: tuple[str, ...]) -> bool:
    """Tells whether a name can be of its type, since a tagger takes many a title or a thing for a person."""
    parts = _WORD.findall(name)
    if "PERSON" not in kinds or "WORK" in kinds or "BAND" in kinds or name in gazetteer.countries() or not parts:
        return True
    if parts[0] in gazetteer.given_names():
        return True
    is_a_thing = known_type(name) or any(each in gazetteer.kinds("heads") for each in parts)
    is_a_phrase = len(parts) > 1 and all(_frequency(each) >= _EVERYDAY and len(each) > 2 for each in parts)
    return not (is_a_thing or is_a_phrase or parts[0] in gazetteer.nationalities())


def _is_unsure(fact: MinedFact) -> bool:
    """Only the relation model's scores say how clear a sentence is."""
    if fact.extractors == ["relation"]:
        return fact.score < _SURE_WITHOUT_A_PATTERN
    # The capital that opens a sentence lowers the tagger's confidence by itself.
    is_low = fact.score < _SURE_WITH_A_PATTERN and not fact.sentence.startswith(fact.subject)
    return is_low and fact.extractors == ["patterns", "relation"]


def _is_doubtful(fact: MinedFact, relation: Relation) -> bool:
    (start, first), (end, _) = sorted(
        (_position(each, fact.sentence), each) for each in (fact.subject_text, fact.object_text)
    )
    between = _BRACKETS.sub("", fact.sentence[start + len(first) : end])
    sides = (fact.subject_text, fact.subject), (fact.object_text, fact.object)
    if len(between) > _FARTHEST or any(_is_an_unclear_pronoun(text, name, fact.sentence) for text, name in sides):
        return True
    if relation.subject[0] == "PERSON" and _has_a_third_person(f"he{between}"):
        return True
    # In "an article by Ada Quill, More was born in 1478", the first name is a source that is cited.
    if relation.subject[0] == "PERSON" and re.search(rf"\bby {re.escape(fact.subject_text)}, {CAPITAL}", fact.sentence):
        return True
    match relation.property:
        case "P577":
            # "Young (1958)" is more often a citation of an author than a work.
            is_short = len([each for each in fact.subject.split() if each not in ("and", "&")]) <= 2
            return is_short and f"{fact.subject_text} ({fact.object_text})" in fact.sentence
        case "P26":
            # Two people with a child need not have married.
            return not any(cue in fact.sentence.lower() for cue in relation.cues)
        case "P571" | "P112":
            # The sentence is mostly about something that was founded in the country.
            return fact.subject in gazetteer.countries() and fact.extractors == ["relation"]
        case "P108" if _is_one_of_many(fact.object):
            return True
        case "P108":
            # In "Animal Science professor Ada Quill", the name is a field and no employer.
            return (
                f"{fact.object_text} professor" in fact.sentence and " " in fact.object and not known_type(fact.object)
            )
        case "P36":
            return bool(_NO_SEAT_OF_GOVERNMENT.search(fact.sentence))
        case "P131" | "P17":
            return _is_a_list_of_places(fact)
    return False


def _has_a_third_person(between: str) -> bool:
    """In "Ada married Tom Noel, a son of Ben", the son is not Ada. Someone listed beside the object does no harm."""
    people = [each for each in find_names(between) if each.type == "PERSON"]
    return bool(people) and not re.fullmatch(r",? (?:and )?", between[people[-1].end :])


def _is_an_unclear_pronoun(text: str, name: str, sentence: str) -> bool:
    """A pronoun is unclear if another name that it may stand for comes before it in the sentence."""
    if text.lower() not in _PRONOUNS:
        return False
    before = sentence[: _position(text, sentence)]
    rivals = [each for each in find_names(before) if text.lower().startswith("it") or each.type in ("PERSON", "NAME")]
    return any(set(before[each.start : each.end].split()).isdisjoint(name.split()) for each in rivals)


def _is_a_list_of_places(fact: MinedFact) -> bool:
    """Finds "Venice, Vienna", in which the second place is too small to hold the first."""
    regions = gazetteer.regions()
    if fact.subject in _CONTINENTS or fact.subject in gazetteer.countries():
        return True
    if fact.subject in regions and fact.object not in gazetteer.countries():
        return True
    is_a_town = fact.object in gazetteer.places() and fact.object not in regions | gazetteer.countries().keys()
    return is_a_town and fact.subject in gazetteer.places()


def _is_a_proper_name(word: str) -> bool:
    lists = gazetteer.places(), gazetteer.countries(), gazetteer.nationalities(), gazetteer.given_names()
    return any(word in each for each in lists)


def _position(text: str, sentence: str) -> int:
    found = re.search(rf"(?<!\w){re.escape(text)}(?!\w)", sentence)
    return found.start() if found else 0


def _frequency(word: str) -> float:
    return zipf_frequency(word, "en")
