"""The gate: cheap tests that decide which sentences are worth a tagger's time."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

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

Level = Literal["patterns", "cues", "none"]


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
    that capitals show. Uncertain types are ignored for that, because a tagger may still change them.
    """

    def __init__(self, catalogue: Catalogue, level: Level = "patterns") -> None:
        self._relations, self._terms, self._level = catalogue.mined(), catalogue.terms, level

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
        rows = ((found[index], triggered[index]) for index in np.flatnonzero(triggered.any(axis=1)))
        for number, group in groupby(rows, lambda row: row[0][0]):
            prose, document = plain[number], None
            for (_, start, text), flags in group:
                if len(text) > MAX_SENTENCE_CHARACTERS:
                    tally["dropped_sentence_too_long"] += 1
                    continue
                entities = with_whole_places(text, complete(text))
                relations = [self._relations[index] for index in np.flatnonzero(flags)]
                candidates = [each._replace(type=GIVEN) if each.type == UNKNOWN else each for each in pronouns(text)]
                if not (relations := self._possible(text, without_overlap([*entities, *candidates]), relations)):
                    continue
                document = document or Document(prose.text)
                references = document.references(text, start, entities)
                if candidates:
                    relations = self._possible(text, with_references(entities, references, text), relations)
                if relations and not is_vouched_for(prose.text, start, start + len(text)):
                    tally["dropped_not_asserted"] += 1
                elif relations:
                    tally["sentences_tagged"] += 1
                    tally["characters_tagged"] += len(text)
                    first, after = prose.span(start, start + len(text))
                    written, names = originals[number][first:after], [each.name for each in relations]
                    yield Sentence(number, first, text, names, references, None if written == text else written)

    def _triggered(self, texts: pa.Array, relation: Relation) -> np.ndarray:
        if self._level == "none":
            return np.ones(len(texts), bool)
        expression = "|".join(f"(?:{each})" for each in relation.triggers(self._level == "cues"))
        return pc.match_substring_regex(texts, expression).to_numpy(zero_copy_only=False)

    def _possible(self, text: str, entities: list[Entity], relations: list[Relation]) -> list[Relation]:
        if self._level == "none":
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
