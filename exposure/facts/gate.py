"""The gate: cheap tests that decide which sentences are worth a tagger's time."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, groupby
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.facts import ranker
from exposure.facts.boundaries import statement_spans, with_whole_places
from exposure.facts.capitals import SURE
from exposure.facts.catalogue import Catalogue, Relation
from exposure.facts.entities import complete
from exposure.facts.framing import is_vouched_for
from exposure.facts.patterns import Reading
from exposure.facts.prose import Prose
from exposure.facts.references import Document, pronouns, with_references
from exposure.facts.types import GIVEN, SUBTYPES, UNKNOWN, Entity, without_overlap

# Longer sentences are lists and tables rather than prose. They are dropped, and counted as dropped.
MAX_SENTENCE_CHARACTERS = 3000

# A name after the first word, or a year. No pair of entities can do without one.
_MAY_HOLD_A_PAIR = r".[ (\"“][A-ZÀ-Þ]|\d{4}"

Level = Literal["patterns", "ranker", "cues", "none"]


@dataclass(frozen=True)
class Sentence:
    document: int
    start: int
    text: str
    """The sentence as plain prose. The offsets of entities are within this."""
    relations: list[str]
    """The relations that the sentence may state."""
    references: list[Entity]
    marked_up: str | None = None
    """The sentence as the document has it, if that differs from `text`."""

    @property
    def written(self) -> str:
        """What the document has from `start` on."""
        return self.marked_up or self.text

    def as_written(self, words: str) -> str:
        """Gives a name the line break that the document has in it. Markup inside a name is left out."""
        found = self.marked_up and re.search(r"\s+".join(map(re.escape, words.split())), self.marked_up)
        return found[0] if found else words


class Gate:
    """Picks sentences by their relations' triggers in native code, so that Python sees only a small share of the text.

    At the level "cues", a sentence also needs two names. At the level "patterns", a pattern must match with the names
    that capitals show. Uncertain types are ignored for that, because a tagger may still change them. At the level
    "ranker", a sentence passes if a pattern matches or if the ranker finds a likely pair in it.
    """

    def __init__(self, catalogue: Catalogue, level: Level = "patterns") -> None:
        self._relations, self._terms, self._level = catalogue.mined(), catalogue.terms, level
        self._ranker = ranker.Ranker(self._relations) if level == "ranker" else None
        self._weighted = {each.name for each in self._ranker.weighted} if self._ranker else set()

    def sentences(self, texts: pa.Array, tally: Counter[str]) -> Iterator[Sentence]:
        originals = texts.to_pylist()
        plain = list(map(Prose, originals))
        found = [
            (number, start, prose.text[start:end])
            for number, prose in enumerate(plain)
            for start, end in statement_spans(prose.text)
        ]
        sentences = pa.array([text for _, _, text in found], pa.large_string())
        # Each relation has its own expression, because one for all would be too large for RE2's fast engine.
        triggered = np.array([self._triggered(sentences, each) for each in self._relations]).T
        is_read = triggered.any(axis=1)
        if self._weighted:
            is_read |= pc.match_substring_regex(sentences, _MAY_HOLD_A_PAIR).to_numpy(zero_copy_only=False)
        rows = ((found[index], triggered[index]) for index in np.flatnonzero(is_read))
        for number, group in groupby(rows, lambda row: row[0][0]):
            prose = plain[number]
            document = Document(prose.text)
            for (_, start, text), flags in group:
                if len(text) > MAX_SENTENCE_CHARACTERS:
                    tally["dropped_sentence_too_long"] += 1
                    continue
                relations, references = self._read(document, start, text, list(compress(self._relations, flags)))
                if relations and not is_vouched_for(prose.text, start, start + len(text)):
                    tally["dropped_not_asserted"] += 1
                elif relations:
                    tally["sentences_tagged"] += 1
                    tally["characters_tagged"] += len(text)
                    first, after = prose.span(start, start + len(text))
                    written, names = originals[number][first:after], [each.name for each in relations]
                    yield Sentence(number, first, text, names, references, None if written == text else written)

    def _read(
        self, document: Document, start: int, text: str, triggered: list[Relation]
    ) -> tuple[list[Relation], list[Entity]]:
        """Returns the relations that a sentence may state, and its references.

        References are costly, so they are resolved only if the sentence would pass with its pronouns as names.
        """
        entities, unresolved = with_whole_places(text, complete(text)), pronouns(text)
        stand_ins = [each._replace(type=GIVEN) if each.type == UNKNOWN else each for each in unresolved]
        matched = self._possible(text, without_overlap([*entities, *stand_ins]), triggered)
        ranked = self._weighted | {each.name for each in triggered}
        ranked = self._likely(
            text, without_overlap([*entities, *(each._replace(name="") for each in unresolved)]), ranked
        )
        if not matched and not ranked:
            return [], []
        references = document.references(text, start, entities)
        if unresolved:
            entities = with_references(entities, references, text)
            matched, ranked = self._possible(text, entities, matched), self._likely(text, entities, ranked)
        names = ranked | {each.name for each in matched}
        return [each for each in self._relations if each.name in names], references

    def _likely(self, text: str, entities: list[Entity], names: set[str]) -> set[str]:
        if not (self._ranker and entities and names):
            return set()
        found = self._ranker.ranked(Reading(text, entities, self._terms), names, ranker.LEAST_ODDS)
        return {each.relation.name for each in found}

    def _triggered(self, texts: pa.Array, relation: Relation) -> np.ndarray:
        if self._level == "none":
            return np.ones(len(texts), bool)
        with_cues = self._level == "cues" or (self._level == "ranker" and relation.name not in self._weighted)
        expression = "|".join(f"(?:{each})" for each in relation.triggers(with_cues))
        return pc.match_substring_regex(texts, expression).to_numpy(zero_copy_only=False)

    def _possible(self, text: str, entities: list[Entity], relations: list[Relation]) -> list[Relation]:
        if self._level == "none" or not relations:
            return relations
        if len(entities) < 2:
            relations = [each for each in relations if len(entities) + len(each.term_types) * 2 >= 2]
        if self._level == "cues":
            return relations
        unsure = [
            each._replace(type=UNKNOWN) if each.score < SURE and each.type in SUBTYPES else each for each in entities
        ]
        reading = Reading(text, unsure, self._terms)
        return [each for each in relations if next(reading.matches(each), None)]
