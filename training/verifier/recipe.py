"""Which examples the shipped verifier is trained on.

It has three rounds. The first reads the real passages that were labelled at random. The second reads mostly those that
were chosen to be hard: passages of false facts that a smaller model nearly accepted, and passages with one relation
that they state and one that they do not. The third reads a part of each again, and statements about namesakes.
"""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from faker import Faker
from faker.providers.person.en import Provider as EnglishNames

from exposure.facts.catalogue import Catalogue
from exposure.language import gazetteer
from exposure.language.packs import ENGLISH
from exposure.models.relation.folder import Design
from exposure.models.relation.query import Example, Query, as_typed, gap
from training import recipe as of_the_masked_model
from training.sources import Sources
from training.verifier.labels import labelled, written

DESIGN = Design(
    base="cross-encoder/nli-deberta-v3-base", revision="6c749ce3425cd33b46d187e45b92bbf96ee12ec7", layers=12
)
SEED, STEP_SIZE = 22, 32
# A fact that is never stated has many passages, and one wrong verdict gives it support. The calibrated odds are
# therefore divided by this number, which was chosen on the tuning half of the census.
CAUTION = 10
LEARNING_RATES = (7e-5, 5e-5, 2.5e-5)
# The share of each table of labels that a round reads. Most of the easy rows are left out first.
_OWN = (
    {"english": 1, "languages": 1, "doubtful": 1},
    {"english": 0.3, "languages": 1, "doubtful": 0.7, "false_facts": 1, "contrasts": 1},
    {"english": 0.4, "languages": 0.5, "doubtful": 0.5, "false_facts": 0.6, "contrasts": 0.5},
)
_WRITTEN = (0.3, 1, 0.5)
# How many examples each round takes from the sources of the masked model, which have few relations and exact names.
_BORROWED = (
    {"passages": 700, "templates": 500, "contrasts": 600, "co-mentions": 700, "web": 400, "dropped in": 400},
    {"passages": 900, "templates": 700, "contrasts": 600, "co-mentions": 1600, "web": 600, "dropped in": 600}
    | {"knowledgenet": 400, "fewrel": 400, "fewrel_de": 200},
    {"passages": 600, "templates": 500, "contrasts": 400, "co-mentions": 1200, "web": 500, "dropped in": 400},
)
_REVERSED, _SWAPPED, _NAMESAKES = (300, 300, 300), (0, 0, 300), (0, 0, 400)
_TITLES = [
    *("Mr.", "Mrs.", "Ms.", "Mr", "Miss", "Dr.", "Dr", "Professor", "Prof.", "President", "Captain", "General"),
    *("Senator", "Judge", "Lord", "Lady", "Rev.", "Governor", "Colonel", "the young", "the late", "old"),
]
# Relations between two things of one kind that hold in one direction only, so that the reverse of a statement is none.
_ONE_WAY = re.compile(
    r"parent|father|mother|child|\bson\b|daughter|\bown|subsidiar|acquir|bought|student|teacher|taught|succe|preced"
    r"|follow|replac|defeat|kill|murder|assassin|invad|conquer|cause|effect|part of|has part|contains|subclass|kind of"
    r"|type of|orbit|tributary|flows into|based on|influenc|named after|eats|produces|secretes|made (from|of)"
)
_SHARE_DERIVED, _SHARE_AS_CELLS, _SHARE_INVENTED, _SHARE_AS_ALIAS, _SHARE_OF_EASY = 0.25, 0.6, 0.2, 0.03, 0.2
_STAND_IN = re.compile(r"\b(?:Xxxx|Yyyy|yyyy|Xenna|Yorvil|1900)\b")
_AS_A_NOUN = re.compile(r"(?:The|An?) (.+) of \{subject\} is \{object\}\.?")
_AS_A_VERB = re.compile(r"\{subject\} (.+) \{object\}\.?")


def examples(sources: Sources, round_: int) -> list[Example]:
    chance, catalogue = random.Random(f"{SEED} {round_}"), Catalogue.load(language=ENGLISH)
    names, own = InventedNames(chance), _own(sources, round_, chance)
    one_way = [each for each in own if each.stated[0] and _ONE_WAY.search(each.query.wordings[0])]
    of_people = [each for each in own if each.stated[0] and names.of_a_person(each.query) is not None]
    own += map(_reversed, chance.sample(one_way, _REVERSED[round_]))
    own += map(_with_mentions_swapped, chance.sample(one_way, _SWAPPED[round_]))
    for each in chance.sample(of_people, _NAMESAKES[round_]):
        own += [names.of_a_namesake(each), names.with_a_title(each)]
    found = [each for each in written() if chance.random() < _WRITTEN[round_]]
    found += _borrowed(sources, round_, names, chance)
    for each in own:
        each = names.in_place_of_real_ones(each) if chance.random() < _SHARE_INVENTED else each
        found.append(names.with_an_alias(each) if chance.random() < _SHARE_AS_ALIAS else each)
    return [_perhaps_as_a_sentence(each, catalogue, chance) for each in chance.sample(found, len(found))]


def _own(sources: Sources, round_: int, chance: random.Random) -> list[Example]:
    """Real passages, with the facts as users type them."""
    found = list(sources.webred_as_typed("train"))
    for table, share in _OWN[round_].items():
        rows = labelled(sources, table, "train")
        found += (each for each in rows if chance.random() < share * (_SHARE_OF_EASY if _is_easy(each, table) else 1))
    return found


def _borrowed(sources: Sources, round_: int, names: "InventedNames", chance: random.Random) -> Iterator[Example]:
    streams = of_the_masked_model.streams(sources)
    for source, count in _BORROWED[round_].items():
        used = sum(each.get(source, 0) for each in _BORROWED[:round_])
        for each in islice(streams[source], used, used + count):
            each = _with_one_wording(names.in_place_of_stand_ins(each), chance)
            yield names.in_place_of_mentions(each) if source in ("co-mentions", "web") else each


def _perhaps_as_a_sentence(example: Example, catalogue: Catalogue, chance: random.Random) -> Example:
    """A relation that is given by its Wikidata id reaches the model as the catalogue's sentence."""
    cells = example.query.wordings[0].split(" | ")
    if len(cells) != 3 or cells[1] not in catalogue.relations or chance.random() < 0.5:
        return example
    return example._replace(query=example.query._replace(wordings=catalogue.relations[cells[1]].hypotheses[:1]))


def _reversed(example: Example) -> Example:
    query = example.query
    names = query.names and (query.names[1], query.names[0])
    return Example(query._replace(subject=query.object, object=query.subject, names=names), (False,))


def _with_mentions_swapped(example: Example) -> Example:
    """The fact stays true in the world, and the passage now says the reverse."""
    query = example.query
    (a, b), (c, d) = sorted((query.subject, query.object))
    text = query.passage[:a] + query.passage[c:d] + query.passage[b:c] + query.passage[a:b] + query.passage[d:]
    spans = [(d - (b - a), d), (a, a + d - c)]
    subject, object_ = spans if query.subject < query.object else spans[::-1]
    return Example(query._replace(passage=text, subject=subject, object=object_), (False,))


def _is_easy(example: Example, table: str) -> bool:
    """Names that lie far apart seldom make a statement. In the other languages, six rows in seven make none."""
    is_far = gap((example.query.subject, example.query.object)) > 150
    return not example.stated[0] and (table == "languages" or (table == "english" and is_far))


def _with_one_wording(example: Example, chance: random.Random) -> Example:
    """Takes the example's own wording or a derived one, and often turns it into the cell that a user would type."""
    number = chance.randrange(len(example.stated)) if chance.random() < _SHARE_DERIVED * len(example.stated[:2]) else 0
    wording = example.query.wordings[number]
    if (cell := _AS_A_NOUN.fullmatch(wording) or _AS_A_VERB.fullmatch(wording)) and chance.random() < _SHARE_AS_CELLS:
        wording = as_typed(
            re.sub("^(is|was) ", "", cell[1]) if chance.random() < 0.5 and cell[1].count(" ") > 1 else cell[1]
        )
    return Example(example.query._replace(wordings=(wording,)), (example.stated[number],))


class InventedNames:
    """The verifier sees the names. Invented ones teach it to judge the passage, and not what it knows of the world."""

    def __init__(self, chance: random.Random) -> None:
        self._chance, self._faker = chance, Faker(["en_US", "en_GB", "de_DE", "it_IT", "en_IN"])
        self._faker.seed_instance(chance.randrange(2**32))
        self._first_names = frozenset(EnglishNames.first_names)

    def word(self) -> str:
        """Joins the halves of two surnames."""
        first, second = (self._faker.last_name().split()[-1] for _ in range(2))
        return (first[: len(first) // 2 + 1] + second[len(second) // 2 :]).capitalize()

    def in_place_of_stand_ins(self, example: Example) -> Example:
        def name() -> str:
            return f"{self._faker.first_name()} {self.word()}" if self._chance.random() < 0.5 else self.word()

        names = {each: name() for each in ("Xxxx", "Yyyy", "Xenna", "Yorvil")}
        names |= {"yyyy": self._faker["en_US"].job().split(",")[0].split()[-1].lower()}
        names |= {"1900": str(self._chance.randint(1700, 2020))}
        return example._replace(query=_replaced(example.query, _STAND_IN, names))

    def in_place_of_mentions(self, example: Example) -> Example:
        """Leaves the model nothing but the words around the names, even where one was a demonym."""
        query = example.query
        mentions = sorted(
            (query.passage[slice(*each)] for each in (query.subject, query.object)), key=len, reverse=True
        )
        names = {
            each: " ".join(self.word() for _ in range(self._chance.randint(1, 2)))
            for each in mentions
            if each[0].isupper()
        }
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
        is_clear = {query.subject, query.object} <= {each.span() for each in pattern.finditer(query.passage)}
        return example._replace(query=_replaced(query, pattern, names)) if is_clear else example

    def in_place_of_real_ones(self, example: Example) -> Example:
        """Replaces the words that a name shares with its mention. Others, such as a demonym, keep their link to it."""
        query = example.query
        names: dict[str, str] = {}
        for name, span in zip(query.names or (), (query.subject, query.object), strict=False):
            words, mentioned = (re.findall(r"\w+", each) for each in (name, query.passage[slice(*span)]))
            if set(mentioned) <= set(words) and name not in gazetteer.countries():
                names |= {each: self.word() for each in _distinctive(words)}
        if not names:
            return example
        return example._replace(query=_replaced(query, re.compile(rf"\b(?:{'|'.join(names)})\b"), names))

    def of_a_person(self, query: Query) -> int | None:
        """Which of the two mentions is a person's first name and surname, just as the fact has them."""
        for role, (name, span) in enumerate(zip(query.names or (), (query.subject, query.object), strict=False)):
            words = name.split(" ")
            is_whole = len(words) == 2 and name == query.passage[slice(*span)] and query.passage.count(name) == 1
            if is_whole and words[0] in self._first_names and words[1].istitle():
                return role
        return None

    def of_a_namesake(self, example: Example) -> Example:
        """The passage is now about someone with another first name, whom the search finds by the surname."""
        initials = {each[0] for each in example.query.names or ()}
        other = self._chance.choice(sorted(each for each in self._first_names if each[0] not in initials))
        return Example(self._in_place_of_the_first_name(example.query, other), (False,))

    def with_a_title(self, example: Example) -> Example:
        """Without these beside the namesakes, the model would distrust any word before a surname."""
        return example._replace(query=self._in_place_of_the_first_name(example.query, self._chance.choice(_TITLES)))

    def _in_place_of_the_first_name(self, query: Query, word: str) -> Query:
        role = self.of_a_person(query)
        assert query.names and role is not None
        name, surname = query.names[role], query.names[role].split(" ")[1]
        changed = _replaced(query, re.compile(re.escape(name)), {name: f"{word} {surname}"})
        spans = [changed.subject, changed.object]
        spans[role] = spans[role][1] - len(surname), spans[role][1]
        return changed._replace(subject=spans[0], object=spans[1], names=query.names)

    def with_an_alias(self, example: Example) -> Example:
        """Where a passage uses an alias that the user gave, the model gets the name and then that alias in brackets."""
        query, role = example.query, self._chance.randrange(2)
        cells = list(query.names or ())
        if not cells or cells[role] != query.passage[slice(*(query.subject, query.object)[role])]:
            return example
        cells[role] = f"{self.word()} {self.word()} ({cells[role]})"
        return example._replace(query=query._replace(names=(cells[0], cells[1])))


def _distinctive(words: Iterable[str]) -> list[str]:
    """Words such as "University" and "River" say what kind of thing is named, which a reader may use."""
    kinds = gazetteer.kinds("heads") | gazetteer.kinds("openers")
    return [
        each for each in words if each.istitle() and len(each) > 3 and each not in kinds and each.lower() not in kinds
    ]


def _replaced(query: Query, pattern: re.Pattern[str], names: dict[str, str]) -> Query:
    def replaced(text: str) -> str:
        return pattern.sub(lambda found: names[found[0]], text)

    def moved(place: int) -> int:
        return place + sum(
            len(names[each[0]]) - len(each[0]) for each in pattern.finditer(query.passage) if each.end() <= place
        )

    subject, object_ = ((moved(start), moved(end)) for start, end in (query.subject, query.object))
    cells = query.names and (replaced(query.names[0]), replaced(query.names[1]))
    return Query(replaced(query.passage), subject, object_, query.wordings, cells)
