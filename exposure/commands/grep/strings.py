"""Finds any strings, names or regular expressions in batches of documents, for `grep`."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, count
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from ahocorasick_rs import BytesAhoCorasick

from exposure.arrays import Ints, run_starts
from exposure.commands.grep.expressions import PADDED_LENGTH, Expression, caseless, padded, translated
from exposure.errors import ExposureError, first_line
from exposure.language.packs import Language
from exposure.language.passages import Span
from exposure.language.scripts import has_letters
from exposure.stages.count.names import Named, NameIndex

# Regular expressions are first tried in groups. A larger group would outgrow the memory that RE2 gives its automaton.
_EXPRESSIONS_AT_ONCE, _GROUP_LENGTH = 32, 60_000
_PRIVATE_USE = 0xF0000


class Matches(NamedTuple):
    """One row for each string and document that holds it. Occurrences that overlap count as one."""

    string: Ints
    document: Ints
    occurrences: Ints


class Searcher(Protocol):
    def find(self, texts: pa.Array) -> Matches: ...

    def first_span(self, string: int, text: pa.Array) -> Span:
        """Where the string first occurs, in code points of the one text in `text`."""


def searcher_for(strings: Sequence[str], match: str, ignore_case: bool, language: Language) -> Searcher:
    if match == "regex":
        return Expressions(strings, ignore_case)
    sought = list(map(caseless, strings)) if ignore_case else strings
    searcher = Names(sought, language) if match == "name" else Texts(sought)
    return Caseless(searcher) if ignore_case else searcher


class Caseless:
    """Lets a searcher for folded strings read folded texts."""

    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher

    def find(self, texts: pa.Array) -> Matches:
        return self._searcher.find(_each(caseless, texts))

    def first_span(self, string: int, text: pa.Array) -> Span:
        start, end = self._searcher.first_span(string, _each(caseless, text))
        plain = text[0].as_py()

        # Folding may change a text's length, as from "ß" to "ss".
        def folded_place(place: int) -> int:
            return len(caseless(plain[:place]))

        places = range(len(plain) + 1)
        return bisect_right(places, start, key=folded_place) - 1, bisect_left(places, end, key=folded_place)


class Texts:
    def __init__(self, strings: Sequence[str]) -> None:
        self._strings = strings

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        return BytesAhoCorasick(string.encode() for string in self._strings)

    def find(self, texts: pa.Array) -> Matches:
        edges = np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1, 8 * texts.offset)
        content = texts.buffers()[2].slice(0, edges[-1]).to_pybytes() if edges[-1] else b""
        found = self._automaton.find_matches_as_indexes(content, overlapping=True)
        string, start, end = np.fromiter(chain.from_iterable(found), np.int64, 3 * len(found)).reshape(-1, 3).T
        document = edges.searchsorted(start, side="right") - 1
        inside = (document >= 0) & (end <= edges[document + 1])
        return _counted(string[inside], document[inside], start[inside], end[inside])

    def first_span(self, string: int, text: pa.Array) -> Span:
        start = text[0].as_py().index(self._strings[string])
        return start, start + len(self._strings[string])


class Names:
    """Finds names as `count` does: as whole words, and with its rules for capitals, accents and punctuation."""

    def __init__(self, strings: Sequence[str], language: Language) -> None:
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
        self._expressions = [_checked(each, ignore_case) for each in strings]
        self._groups: list[list[int]] = []
        length = _GROUP_LENGTH
        for number, each in enumerate(self._expressions):
            length += len(each.loose)
            if length > _GROUP_LENGTH or len(self._groups[-1]) == _EXPRESSIONS_AT_ONCE:
                self._groups.append([])
                length = len(each.loose)
            self._groups[-1].append(number)

    def find(self, texts: pa.Array) -> Matches:
        found = [np.zeros((3, 0), np.int64)]
        for group in self._groups:
            likely = _matching(texts, "|".join(self._expressions[number].loose for number in group))
            fewer = texts.take(likely)
            for number in group if len(likely) else ():
                loose, whole = self._expressions[number]
                rows = _matching(fewer, loose) if len(group) > 1 else np.arange(len(fewer))
                own = _each(padded, fewer.take(rows)) if whole else fewer.take(rows)
                # Arrow's own count forgets the text before each match, and so gets ^ and \b wrong.
                marked = pc.replace_substring_regex(own, whole or loose, r"\0 ")
                occurrences = pc.subtract(pc.binary_length(marked), pc.binary_length(own)).to_numpy()
                columns = np.array([np.full(len(rows), number), likely[rows], occurrences], np.int64)
                found.append(columns[:, occurrences > 0])
        return Matches(*np.concatenate(found, axis=1))

    def first_span(self, string: int, text: pa.Array) -> Span:
        plain, (loose, whole) = text[0].as_py(), self._expressions[string]
        mark = next(chr(code) for code in count(_PRIVATE_USE) if chr(code) not in plain)
        own, width = (_each(padded, text), PADDED_LENGTH) if whole else (text, 1)
        marked = pc.replace_substring_regex(own, whole or loose, rf"{mark}\0{mark}")[0].as_py()
        start = marked.index(mark)
        return start // width, (marked.index(mark, start + 1) - 1) // width


def _checked(given: str, ignore_case: bool) -> Expression:
    try:
        pc.match_substring_regex("", given)
        expression = translated(given, ignore_case)
        fits_nothing = [pc.match_substring_regex("", each).as_py() for each in filter(None, expression)]
    except pa.ArrowInvalid as error:
        raise ExposureError(f"{given!r} is not a regular expression of RE2: {first_line(error)[:200]}") from None
    if any(fits_nothing):
        raise ExposureError(f"{given!r} matches the empty text, so it would be found everywhere")
    return expression


def _each(change: Callable[[str], str], texts: pa.Array) -> pa.Array:
    return pa.array(map(change, texts.to_pylist()), pa.large_string())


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
