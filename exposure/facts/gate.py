"""The cheap test that decides which sentences a tagger reads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from exposure.facts import grammar
from exposure.facts.catalogue import Relation
from exposure.facts.people import FullNames
from exposure.facts.sentences import sentence_spans

# Longer runs are lists and tables rather than prose, and this many characters fit any tagger's input.
MAX_SENTENCE_CHARACTERS = 500


@dataclass(frozen=True)
class Sentence:
    document: int
    start: int
    text: str
    full_names: list[str]


class Gate:
    """Native code picks lines by their triggers; Python then sees only those, sentence by sentence."""

    def __init__(self, relations: Sequence[Relation]) -> None:
        self._relations = [relation for relation in relations if relation.patterns]

    def sentences(self, texts: pa.Array, tally: Counter[str]) -> Iterator[Sentence]:
        found = list(self._sentences_on_triggered_lines(texts))
        for document, group in groupby(self._shaped_like_a_pattern(found, tally), lambda each: each[0]):
            full_names = FullNames(texts[document].as_py())
            for _, start, text in group:
                tally["sentences_tagged"] += 1
                tally["characters_tagged"] += len(text)
                yield Sentence(document, start, text, full_names.meant_by(text, start))

    def _sentences_on_triggered_lines(self, texts: pa.Array) -> Iterator[tuple[int, int, str]]:
        by_document = pc.split_pattern(texts, "\n")
        lines, documents = by_document.flatten(), pc.list_parent_indices(by_document).to_numpy()
        starts = np.concatenate([[0], np.cumsum(pc.utf8_length(lines).to_numpy() + 1)])
        starts = starts[:-1] - starts[by_document.offsets.to_numpy()[documents]]
        for index in np.flatnonzero(_triggered(lines, self._relations)):
            line = lines[index].as_py()
            for start, end in sentence_spans(line):
                yield int(documents[index]), int(starts[index]) + start, line[start:end]

    def _shaped_like_a_pattern(
        self, found: list[tuple[int, int, str]], tally: Counter[str]
    ) -> Iterator[tuple[int, int, str]]:
        texts = pa.array([text for _, _, text in found], pa.large_string())
        triggered = np.array([_triggered(texts, [relation]) for relation in self._relations])
        for index in np.flatnonzero(triggered.any(axis=0)):
            text = found[index][2]
            if len(text) > MAX_SENTENCE_CHARACTERS:
                tally["dropped_sentence_too_long"] += 1
                continue
            relations = (self._relations[number] for number in np.flatnonzero(triggered[:, index]))
            plain = text.replace("\xa0", " ")
            if any(grammar.loose(pattern).search(plain) for each in relations for pattern in each.patterns):
                yield found[index]


def _triggered(texts: pa.Array, relations: Sequence[Relation]) -> np.ndarray:
    expression = "|".join(f"(?:{trigger})" for relation in relations for trigger in relation.triggers())
    return pc.match_substring_regex(texts, expression).to_numpy(zero_copy_only=False)
