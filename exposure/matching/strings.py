"""Finds any strings, names or regular expressions in batches of documents, for `grep`."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from ahocorasick_rs import BytesAhoCorasick

from exposure.errors import ExposureError, first_line
from exposure.facts.language import ENGLISH, Language
from exposure.matching.arrays import Ints, run_starts
from exposure.matching.letters import has_letters
from exposure.matching.names import Named, NameIndex

# Regular expressions are first tried in groups. A larger group would outgrow the memory that RE2 gives its automaton.
_EXPRESSIONS_AT_ONCE = 32
_PRIVATE_USE = 0xF0000

Span = tuple[int, int]


class Matches(NamedTuple):
    """One row for each string and document that holds it. Occurrences that overlap count as one."""

    string: Ints
    document: Ints
    occurrences: Ints


class Searcher(Protocol):
    def find(self, texts: pa.Array) -> Matches: ...

    def first_span(self, string: int, text: pa.Array) -> Span:
        """Where the string first occurs, in code points of the one text in `text`."""


def searcher_for(strings: Sequence[str], match: str, ignore_case: bool, language: Language = ENGLISH) -> Searcher:
    if match == "name":
        return Names(strings, language)
    return (Expressions if match == "regex" else Texts)(strings, ignore_case)


class Texts:
    def __init__(self, strings: Sequence[str], ignore_case: bool) -> None:
        self._ignore_case = ignore_case
        self._strings: list[str] = self._folded(pa.array(strings, pa.large_string())).to_pylist()

    def _folded(self, texts: pa.Array) -> pa.Array:
        # Arrow maps letter to letter, so offsets hold. Capitals are used because Greek has two small sigmas.
        return pc.utf8_upper(texts) if self._ignore_case else texts

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        return BytesAhoCorasick(string.encode() for string in self._strings)

    def find(self, texts: pa.Array) -> Matches:
        texts = self._folded(texts)
        edges = np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1, 8 * texts.offset)
        content = texts.buffers()[2].slice(0, edges[-1]).to_pybytes() if edges[-1] else b""
        found = self._automaton.find_matches_as_indexes(content, overlapping=True)
        string, start, end = np.fromiter(chain.from_iterable(found), np.int64, 3 * len(found)).reshape(-1, 3).T
        document = edges.searchsorted(start, side="right") - 1
        inside = (document >= 0) & (end <= edges[document + 1])
        return _counted(string[inside], document[inside], start[inside], end[inside])

    def first_span(self, string: int, text: pa.Array) -> Span:
        start = self._folded(text)[0].as_py().index(self._strings[string])
        return start, start + len(self._strings[string])


class Names:
    """Finds names as `count` does: as whole words, and with its rules for capitals, accents and punctuation."""

    def __init__(self, strings: Sequence[str], language: Language = ENGLISH) -> None:
        if wordless := next((each for each in strings if not has_letters(each)), None):
            raise ExposureError(f"{wordless!r} has no letter or digit, so it is no name; use grep.match=text")
        self._index = NameIndex([Named((each,)) for each in strings], language)

    def find(self, texts: pa.Array) -> Matches:
        hits = self._index.find(self._index.fold(texts))
        return _counted(hits.entity, hits.document, hits.start, hits.end)

    def first_span(self, string: int, text: pa.Array) -> Span:
        hits = self._index.find(self._index.fold(text))
        first = hits.entity.searchsorted(string)
        return int(hits.start[first]) - 1, int(hits.end[first]) - 1


class Expressions:
    """Uses RE2, whose time is linear in the text, so that no pattern can stall a pass."""

    def __init__(self, strings: Sequence[str], ignore_case: bool) -> None:
        self._patterns = [f"(?{'i' * ignore_case}:{each})" for each in strings]
        for given, pattern in zip(strings, self._patterns, strict=True):
            try:
                fits_nothing = [pc.match_substring_regex("", each).as_py() for each in (given, pattern)]
            except pa.ArrowInvalid as error:
                raise ExposureError(f"{given!r} is not a regular expression of RE2: {first_line(error)}") from None
            if any(fits_nothing):
                raise ExposureError(f"{given!r} matches the empty text, so it would be found everywhere")

    def find(self, texts: pa.Array) -> Matches:
        found = [np.zeros((3, 0), np.int64)]
        for first in range(0, len(self._patterns), _EXPRESSIONS_AT_ONCE):
            group = self._patterns[first : first + _EXPRESSIONS_AT_ONCE]
            likely = _matching(texts, "|".join(group))
            fewer = texts.take(likely)
            for number, pattern in enumerate(group if len(likely) else (), first):
                rows = _matching(fewer, pattern) if len(group) > 1 else np.arange(len(fewer))
                # Arrow's own count forgets the text before each match, and so gets ^ and \b wrong.
                marked = pc.replace_substring_regex(own := fewer.take(rows), pattern, r"\0 ")
                occurrences = pc.subtract(pc.binary_length(marked), pc.binary_length(own)).to_numpy()
                found.append(np.array([np.full(len(rows), number), likely[rows], occurrences], np.int64))
        return Matches(*np.concatenate(found, axis=1))

    def first_span(self, string: int, text: pa.Array) -> Span:
        plain = text[0].as_py()
        mark = next(chr(code) for code in count(_PRIVATE_USE) if chr(code) not in plain)
        marked = pc.replace_substring_regex(text, self._patterns[string], rf"{mark}\0{mark}")[0].as_py()
        start = marked.index(mark)
        return start, marked.index(mark, start + 1) - 1


def _matching(texts: pa.Array, pattern: str) -> Ints:
    return np.flatnonzero(pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False))


def _counted(string: Ints, document: Ints, start: Ints, end: Ints) -> Matches:
    """Counts from left to right, as `str.count` does. Each string's occurrences must come in the order of the text."""
    order = np.argsort(string, kind="stable")
    string, document, start, end = string[order], document[order], start[order], end[order]
    counts = np.ones(len(string), np.int64)
    for later in (np.flatnonzero((string[1:] == string[:-1]) & (start[1:] < end[:-1])) + 1).tolist():
        if start[later] < end[later - 1]:
            counts[later], end[later] = 0, end[later - 1]
    first = run_starts(string * (document.max(initial=0) + 1) + document)
    return Matches(string[first], document[first], np.add.reduceat(counts, first))
