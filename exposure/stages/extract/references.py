"""Resolves references such as "he", "Einstein" and "the film" to a name that occurs earlier in the document."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from exposure.facts.capitals import DOUBTFUL, LIKELY, WORD, find_names, may_be_in_a_longer_name
from exposure.facts.types import PARENT, SUBTYPES, UNKNOWN, Entity, overlaps, without_overlap
from exposure.language import gazetteer
from exposure.language.names import surname
from exposure.language.packs import ENGLISH
from exposure.stages.extract.entities import complete
from exposure.stages.extract.sentences import sentence_spans

_PRONOUN_HERE = (
    r"(?:(?P<he>[Hh]e|[Hh]is)|(?P<she>[Ss]he|[Hh]er(?= (?!(?:to|in|a|an|the|and|as|at|with|on|for)\b)\w))"
    r"|(?P<it>Its?|(?<=, )its?|(?<=and )its?)"
    r"|(?:[Tt]he|This) (?P<noun>[a-z]+)(?= (?:[a-z]+(?:s|ed)|won|had)\b|['’]s))\b"
)
# Starting with a class of characters lets the expression skip ahead in native code. It then steps back to match.
_PRONOUN = re.compile(rf"[HhSsIiTt](?<!\w.)(?<=(?=(?P<whole>{_PRONOUN_HERE})).)")
_FRONTED = re.compile(
    r"(?:(?:In|On|At|After|Before|During|From|Since|Born|Following|As|While|When|Although|However|Later|By|With|An?"
    r"|Upon|Between|Today|Originally|Educated|Founded|Released)\b(?:[^,]{0,120},){1,4}? |In \d{4} )?(?:[Tt]he )?"
)
_BEFORE_A_VERB = re.compile(r"(?: of [A-Z]\w+)?(?:['’]s| ?\(|,| (?!and\b|of\b|in\b)[a-z])")
_AFTER_A_PREPOSITION = re.compile(r"\b(?:[Oo]f|by|to|[Ww]ith|for|[Ff]rom|[Ii]n|[Aa]t|near|under|and) (?:the )?$")
_A_RELATIVE = re.compile(r"\w*(?:['’]s)? (?:\w+ )?(father|son|brother|husband|uncle|mother|daughter|sister|wife)\b")
_MALE_RELATIVES = ("father", "son", "brother", "husband", "uncle")
_DEFINING_VERB = re.compile(r" (?:is|was|are|were) (?:an?|the|one of) ")
_DEFINITION = re.compile(rf"(?: ?\([^()]*\)|,[^,]*,|,){{0,4}}{_DEFINING_VERB.pattern}")
_TITLES_BEFORE = re.compile(r"(?:[A-Z][a-z]+\.? )+$")
_AND = re.compile(r"(?: \([^()]*\))?,? (?:and|as well as|along with) ")
_SHORT_NAME = re.compile(rf"(?:(?:van|von|de) )?{WORD}")
_REACH, _REACH_OF_A_NAME, _OPENING = 2500, 20_000, 300
_MOST_SENTENCES_BETWEEN, _MOST_EARLIER_USES = 3, 30
_RESOLVED = 0.9


@lru_cache(maxsize=256)
def pronouns(sentence: str) -> list[Entity]:
    """Finds the words that may stand for a name, with the type that each implies. Their `name` is not yet set."""
    found, position = [], 0
    while match := _PRONOUN.search(sentence, position):
        start, position = match.span("whole")
        kind = "PERSON" if match["he"] or match["she"] else UNKNOWN
        if match["noun"]:
            kind = gazetteer.kinds("nouns").get(match["noun"], "PERSON")
            if kind == "PERSON":
                continue
        found.append(Entity(start, position, kind, _RESOLVED))
    return found


def with_references(entities: Sequence[Entity], references: Sequence[Entity], sentence: str) -> list[Entity]:
    """Adds resolved references to a sentence's entities, in place of the entities that they overlap.

    A short name is not taken for a person where it is part of a longer name, or where the tagger sees a place or an
    organisation after a preposition, as in "in Washington".
    """
    found = list(entities)
    for reference in references:
        rivals = [each for each in found if overlaps(each, reference)]
        is_ruled_out = reference.type in ("PERSON", UNKNOWN) and any(
            each[:2] != reference[:2]
            or (PARENT.get(each.type) in ("PLACE", "ORGANISATION") and _follows_a_preposition(sentence, each))
            for each in rivals
        )
        if not is_ruled_out:
            found = [*(each for each in found if each not in rivals), reference]
    return sorted(found)


class Document:
    def __init__(self, text: str) -> None:
        self._text = text
        self._title = text[:_OPENING].partition("\n")[0].strip()

    def references(self, sentence: str, offset: int, entities: Sequence[Entity]) -> list[Entity]:
        """Returns each pronoun and short name that can be resolved in the sentence at `offset`."""
        short = [found for each in entities if (found := self._short_name(sentence, offset, each))]
        short = without_overlap([*self._topic_in(sentence, entities), *short])
        named = with_references(entities, short, sentence)
        resolved = []
        for pronoun in pronouns(sentence):
            word = _word_of(sentence, pronoun)
            likely, possible = _candidates(sentence, named, pronoun, word)
            meant = _named(sentence, likely[0]) if likely else self._in_earlier_sentences(offset, pronoun, word)
            if meant is None and possible and not likely:
                meant = _named(sentence, possible[0])
            if meant:
                kind = pronoun.type if meant.type in (UNKNOWN, "WORK") else meant.type
                resolved.append(pronoun._replace(type=kind, name=meant.name))
        return sorted([*short, *resolved])

    @cached_property
    def _topic(self) -> Entity | None:
        """The entity that the document defines in its opening, as in "Alien is a 1979 film"."""
        opening = self._text[: 2 * _OPENING]
        for start, end in islice(sentence_spans(opening, ENGLISH), 2):
            sentence = opening[start:end]
            subject = _subject_of(sentence) if _DEFINING_VERB.search(sentence) else None
            if subject and subject not in pronouns(sentence) and _DEFINITION.match(sentence, subject.end):
                return subject._replace(name=_name_of(sentence, subject))
        return None

    def _topic_in(self, sentence: str, entities: Sequence[Entity]) -> Iterator[Entity]:
        """Finds the document's topic in a sentence, because a title is often hard to recognise out of context."""
        topic = self._topic
        if topic and topic.name and topic.type in PARENT and topic.type != "PERSON" and topic.name in sentence:
            for found in re.finditer(rf"[\"“]?(?<!\w){re.escape(topic.name)}(?!\w)(?:[,.]?[\"”])?", sentence):
                again = topic._replace(start=found.start(), end=found.end())
                if all(
                    again.start <= each.start and each.end <= again.end for each in entities if overlaps(each, again)
                ):
                    yield again

    def _short_name(self, sentence: str, offset: int, entity: Entity) -> Entity | None:
        word = sentence[entity.start : entity.end]
        if entity.type not in ("PERSON", "PLACE", UNKNOWN) or not _SHORT_NAME.fullmatch(word):
            return None
        if word == self._title:
            return entity._replace(name=word, score=max(entity.score, LIKELY))
        full = self._full_name(word, offset + entity.start)
        return full and entity._replace(type=full.type, score=_RESOLVED, name=full.name)

    def _full_name(self, word: str, before: int) -> Entity | None:
        """Returns the full name that `word` is short for.

        If several people have that surname, it stands for the one that the document opens with, and otherwise for
        nobody.
        """
        found: dict[str, Entity] = {}
        for position in self._uses(word, before):
            start = max(position - 80, self._text.rfind("\n", max(position - 80, 0), position) + 1, 0)
            around = self._text[start : position + len(word) + 40].partition("\n")[0]
            for name in _names(around) if may_be_in_a_longer_name(around, position - start) else ():
                text = around[name.start : name.end].replace("\xa0", " ")
                if name.start <= position - start < name.end and _is_short_for(word, text, name.type):
                    if position < _OPENING and word in (surname(text), text.rpartition(" ")[2]):
                        return name._replace(name=text)
                    found.setdefault(text, name._replace(name=text))
        return next(iter(found.values())) if len(found) == 1 else None

    def _uses(self, word: str, before: int) -> Iterator[int]:
        """Yields earlier positions of `word`: first those in the document's opening, then the nearest ones."""
        position, left = -1, _MOST_EARLIER_USES
        while left and (position := self._text.find(word, position + 1, min(before, _OPENING))) >= 0:
            yield position
            left -= 1
        position, low = before, max(before - _REACH_OF_A_NAME, _OPENING - len(word) + 1)
        while left and (position := self._text.rfind(word, low, position)) >= 0:
            yield position
            left -= 1

    def _in_earlier_sentences(self, offset: int, pronoun: Entity, word: str) -> Entity | None:
        """Resolves a pronoun to the subject of the nearest earlier sentence that fits it, or else to the topic.

        For "it", the search stops at the first sentence that is about something else.
        """
        passed = 0
        for start, sentence in self._sentences_before(offset):
            subject = _subject_of(sentence)
            if subject is not None and subject in pronouns(sentence):
                other = _word_of(sentence, subject)
                # After "His father was a smith", "he" may be either man.
                relative = other == word and _A_RELATIVE.match(sentence, subject.start)
                if relative and (relative[1] in _MALE_RELATIVES) == (word == "he"):
                    return None
                if other == word or (pronoun.type != "PERSON" and subject.type != "PERSON"):
                    if word == "it" and other != "it":
                        pronoun = subject
                    continue
            elif subject is not None:
                known = [*self._topic_in(sentence, [subject]), self._short_name(sentence, start, subject)]
                subject = next((each for each in known if each and overlaps(each, subject)), subject)
                if _fits(sentence, subject, pronoun, word):
                    return _named(sentence, subject)
            passed += 1
            if passed > (0 if word == "it" else _MOST_SENTENCES_BETWEEN):
                break
        is_near_the_top = offset < (_REACH if word != "it" else _REACH // 3)
        return self._topic if self._topic and is_near_the_top and _fits("", self._topic, pronoun, word) else None

    def _sentences_before(self, offset: int) -> Iterator[tuple[int, str]]:
        end, low = offset, max(offset - _REACH, 0)
        while end > low:
            start = max(self._text.rfind("\n", low, end) + 1, low)
            spans = list(sentence_spans(self._text[start:end], ENGLISH))
            for a, b in reversed(spans[1:] if start == low > 0 else spans):
                if self._text[start + b - 1] in '.!?"”)' or start == 0:
                    yield start + a, self._text[start + a : start + b]
            end = start - 1


def _candidates(
    sentence: str, entities: Sequence[Entity], pronoun: Entity, word: str
) -> tuple[list[Entity], list[Entity]]:
    """Returns the names earlier in the sentence that a pronoun may stand for, in two lists.

    The first list is preferred to the subjects of earlier sentences. The second is used only if none of those fits.
    """
    fitting = [each for each in entities if each.end <= pronoun.start and _fits(sentence, each, pronoun, word)]
    coupled = [each for each in fitting if word != "it" and _AND.fullmatch(sentence, each.end, pronoun.start)]
    same = [other.start for other in pronouns(sentence) if _word_of(sentence, other) == word]
    fitting = [each for each in fitting if each.start < same[0]]
    subjects = [
        each
        for each in fitting
        if not _follows_a_preposition(sentence, each)
        and (each.type == "PERSON" or not sentence.endswith(", ", 0, each.start))
    ]
    return coupled or subjects, [each for each in reversed(fitting) if each.type == "PERSON"]


def _fits(sentence: str, entity: Entity, pronoun: Entity, word: str) -> bool:
    if pronoun.type == "PERSON":
        name = _name_of(sentence, entity)
        gender = gazetteer.given_names().get(name.partition(" ")[0]) or word
        is_a_thing = name.endswith("s") or sentence[: entity.start].lower().endswith("the ")
        return gender == word and (
            entity.type == "PERSON" or (entity.type == UNKNOWN and " " in name and not is_a_thing)
        )
    if pronoun.type == UNKNOWN:
        return entity.type in PARENT and entity.type != "PERSON"
    is_general = pronoun.type in SUBTYPES or entity.type in SUBTYPES
    is_akin = is_general and PARENT.get(entity.type) == PARENT[pronoun.type]
    return entity.type == pronoun.type or (is_akin and entity.type != "COUNTRY")


def _named(sentence: str, entity: Entity) -> Entity | None:
    """Fills in an entity's name. Returns None for a person of whom only one word of the name is known."""
    name = _name_of(sentence, entity)
    return entity._replace(name=name) if entity.type != "PERSON" or entity.name or " " in name else None


def _name_of(sentence: str, entity: Entity) -> str:
    return entity.name or sentence[entity.start : entity.end].strip('"“”,')


def _is_short_for(word: str, name: str, kind: str) -> bool:
    if kind not in ("PERSON", UNKNOWN) or " " not in name or name == word:
        return False
    return name.endswith(f" {word}") or surname(name) == word or (kind == "PERSON" and name.startswith(f"{word} "))


def _follows_a_preposition(sentence: str, entity: Entity) -> bool:
    return bool(_AFTER_A_PREPOSITION.search(sentence, max(entity.start - 10, 0), entity.start))


def _word_of(sentence: str, pronoun: Entity) -> str:
    text = sentence[pronoun.start : pronoun.end].lower()
    return {"his": "he", "her": "she", "its": "it"}.get(text, text)


@lru_cache(maxsize=256)
def _names(text: str) -> list[Entity]:
    return find_names(text)


@lru_cache(maxsize=256)
def _subject_of(sentence: str) -> Entity | None:
    """Returns the name or pronoun that opens the main clause."""
    opening = sentence[:_OPENING]
    candidates = sorted([*pronouns(opening), *complete(opening)])
    for each in candidates[:8]:
        before = _TITLES_BEFORE.sub("", opening[: each.start]) if each.type == "PERSON" else None
        is_first = any(_FRONTED.fullmatch(text) for text in (opening[: each.start], before) if text is not None)
        if is_first and each.type in (UNKNOWN, *PARENT) and _BEFORE_A_VERB.match(opening, each.end):
            if each.start > len("The ") and opening[each.end] == "," and each.type != "PERSON":
                continue
            return each._replace(score=max(each.score, DOUBTFUL))
    return None
