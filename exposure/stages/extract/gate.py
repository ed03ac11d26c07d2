"""The gate: cheap tests that decide which sentences are worth a tagger's time."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Literal

import numpy as np
import pyarrow as pa

from exposure.facts.capitals import SURE
from exposure.facts.catalogue import Catalogue, Relation
from exposure.facts.types import GIVEN, SUBTYPES, UNKNOWN, Entity, without_overlap
from exposure.stages.extract import ranker
from exposure.stages.extract.entities import complete, with_whole_places
from exposure.stages.extract.patterns import Reading
from exposure.stages.extract.prefilters import Shortlist, Shortlisted, Triggers
from exposure.stages.extract.prose import Prose
from exposure.stages.extract.references import Document, pronouns, with_references
from exposure.stages.extract.sentences import is_vouched_for, statement_spans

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
        # The last column belongs to no relation. It picks the sentences that the ranker reads.
        self._triggers = Triggers(
            [*map(self._triggers_of, self._relations), *[[_MAY_HOLD_A_PAIR]] * bool(self._weighted)]
        )
        self._shortlist = Shortlist(self._relations, self._terms) if level in ("patterns", "ranker") else None

    def sentences(self, texts: pa.Array, tally: Counter[str]) -> Iterator[Sentence]:
        originals = texts.to_pylist()
        plain = list(map(Prose, originals))
        for number, group in groupby(self._triggered([each.text for each in plain]), itemgetter(0)):
            prose = plain[number]
            document = Document(prose.text)
            for _, start, text, triggered in group:
                if len(text) > MAX_SENTENCE_CHARACTERS:
                    tally["dropped_sentence_too_long"] += 1
                    continue
                relations, references = self._read(document, start, text, triggered)
                if relations and not is_vouched_for(prose.text, start, start + len(text)):
                    tally["dropped_not_asserted"] += 1
                elif relations:
                    tally["sentences_tagged"] += 1
                    tally["characters_tagged"] += len(text)
                    first, after = prose.span(start, start + len(text))
                    written, names = originals[number][first:after], [each.name for each in relations]
                    yield Sentence(number, first, text, names, references, None if written == text else written)

    def _triggered(self, documents: list[str]) -> Iterator[tuple[int, int, str, list[Relation]]]:
        """Yields the document, the start, the text and the relations of each sentence in which a trigger matches.

        A line break always ends a sentence, so only the lines in which a trigger may match are split.
        """
        lines = [line for document in documents for line in document.split("\n")]
        possible = self._triggers.in_lines(lines)
        rows = np.flatnonzero(possible.any(axis=1))
        line_starts, document_starts = _starts(lines)[rows], _starts(documents)
        numbers = document_starts.searchsorted(line_starts, "right") - 1
        offsets = line_starts - document_starts[numbers]
        found = [
            (row, number, offset + start, lines[row][start:end])
            for row, number, offset in zip(rows.tolist(), numbers.tolist(), offsets.tolist(), strict=True)
            for start, end in statement_spans(lines[row])
        ]
        sentences = pa.array([each[3] for each in found], pa.large_string())
        flags = self._triggers.in_sentences(sentences, possible[[each[0] for each in found]])
        triggered: dict[int, list[Relation]] = {index: [] for index in np.flatnonzero(flags.any(axis=1)).tolist()}
        for index, column in np.argwhere(flags[:, : len(self._relations)]).tolist():
            triggered[index].append(self._relations[column])
        for index, relations in triggered.items():
            yield *found[index][1:], relations

    def _read(
        self, document: Document, start: int, text: str, triggered: list[Relation]
    ) -> tuple[list[Relation], list[Entity]]:
        """Returns the relations that a sentence may state, and its references.

        References are costly, so they are resolved only if the sentence would pass with its pronouns as names.
        """
        unresolved = pronouns(text)
        if self._shortlist:
            matched = self._shortlist.of(text, triggered, any(each.type == UNKNOWN for each in unresolved))
        else:
            matched = [(each, each.patterns) for each in triggered]
        if not matched and not self._ranker:
            return [], []
        entities = with_whole_places(text, complete(text))
        stand_ins = [each._replace(type=GIVEN) if each.type == UNKNOWN else each for each in unresolved]
        matched = self._possible(text, without_overlap([*entities, *stand_ins]), matched)
        ranked: set[str] = set()
        if self._ranker:
            unnamed = without_overlap([*entities, *(each._replace(name="") for each in unresolved)])
            ranked = self._likely(text, unnamed, self._weighted | {each.name for each in triggered})
        if not matched and not ranked:
            return [], []
        references = document.references(text, start, entities)
        if unresolved:
            entities = with_references(entities, references, text)
            # A resolved pronoun has a type of its own, which the shortlist did not foresee.
            matched = self._possible(text, entities, [(each, each.patterns) for each, _ in matched])
            ranked = self._likely(text, entities, ranked)
        names = ranked | {each.name for each, _ in matched}
        return [each for each in self._relations if each.name in names], references

    def _likely(self, text: str, entities: list[Entity], names: set[str]) -> set[str]:
        if not (self._ranker and entities and names):
            return set()
        found = self._ranker.ranked(Reading(text, entities, self._terms), names, ranker.LEAST_ODDS)
        return {each.relation.name for each in found}

    def _triggers_of(self, relation: Relation) -> tuple[str, ...]:
        if self._level == "none":
            return ("",)
        with_cues = self._level == "cues" or (self._level == "ranker" and relation.name not in self._weighted)
        return relation.triggers(with_cues)

    def _possible(self, text: str, entities: list[Entity], listed: Shortlisted) -> Shortlisted:
        if self._level == "none" or not listed:
            return listed
        if len(entities) < 2:
            listed = [(each, patterns) for each, patterns in listed if each.term_types]
        if self._level == "cues" or not listed:
            return listed
        unsure = [
            Entity(each.start, each.end, UNKNOWN, each.score, each.name)
            if each.score < SURE and each.type in SUBTYPES
            else each
            for each in entities
        ]
        reading = Reading(text, unsure, self._terms)
        return [(each, patterns) for each, patterns in listed if reading.has_a_match(each, patterns)]


def _starts(parts: list[str]) -> np.ndarray:
    """Returns where each part starts once they are joined by line breaks."""
    lengths = np.fromiter(map(len, parts), np.int64, len(parts)) + 1
    return lengths.cumsum() - lengths
