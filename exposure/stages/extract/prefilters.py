"""Cheap tests that spare most text the costly regular expressions of mining, and never lose a match.

`needed` works out which strings a text must hold for an expression to match in it, and an automaton finds thousands of
such strings in one pass. With that, `Triggers` picks the sentences in which a relation's triggers match, without
splitting most lines at all. `Shortlist` then rules out patterns by a sentence's words, before its entities are known,
since finding those is what costs time.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from math import fsum, prod
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation

from exposure.facts.catalogue import Relation
from exposure.facts.grammar import compile_pattern
from exposure.facts.types import ANY_MARK, BUILT_IN, GIVEN, TermList, mark
from exposure.language import gazetteer
from exposure.language.dates import YEAR

Choice = frozenset[str]
"""Strings of which a text must hold at least one."""

# The syntax that Python and RE2 read alike. An expression with anything else is taken to need nothing.
_TOKEN = re.compile(
    r"""(?P<group>\((?!\?)|\(\?:|\(\?P<\w+>) | (?P<lookaround>\(\?<?[=!]) | (?P<flagged_group>\(\?[a-zA-Z-]+:)
    | (?P<flags>\(\?[a-zA-Z-]+\)) | (?P<close>\)) | (?P<bar>\|)
    | (?P<repeat>(?:[?*+]|\{\d+(?:,\d*)?\})\??)
    | (?P<edge>[$^]|\\[ABZz]) | (?P<word_edge>\\b)
    | (?P<listed>\[(?!\^)-?(?:\\\W|[^][\\-])+-?\])
    | (?P<any>\[\^?+(?:\\.|[^][\\])+\]|\\[pPx]\{\^?\w+\}|\\[dDsSwWnrt]|\.)
    | (?P<letter>\\\W|[^\\[({])
    | (?P<unknown>.)""",
    re.VERBOSE | re.DOTALL,
)
_MOST_STRINGS, _LARGEST_CLASS = 128, 4
_SHARES = {" ": 0.3, ",": 0.03, ".": 0.03}
_EMPTY = frozenset([""])

# Strings that are more frequent than this are in most lines, so looking for them first would save nothing.
_RARE = 0.005
_LONG_GAP = re.compile(r"\{\d+,\d\d+\}")

Shortlisted = list[tuple[Relation, Sequence[str]]]
"""Relations, each with those of its patterns that may match."""

# A choice that is more frequent than this rules out too few sentences to be worth a bit in the shortlist.
_FREQUENT = 0.003
# Without a tagger, an entity has one of these types only if a word list has its name, or a noun near it.
_LISTED = ("COUNTRY", "NATIONALITY", "AWARD", "PARTY", "SCHOOL", "BAND", "TEAM", "WATER", "BOOK", "MUSIC", "SOFTWARE")
_NAME_LISTS: tuple[Literal["names", "heads", "openers"], ...] = ("names", "heads", "openers")
# A skeleton has "'s" where the sentence has "his", "her" or "its".
_POSSESSIVE = re.compile(r"^'?s?")
# Without its brackets, a skeleton has words side by side that the sentence has apart. It also has plainer characters.
_IS_REWRITTEN = re.compile("[(\ue000-\uf8ff]")


class _Part(NamedTuple):
    """What is known of a part of an expression."""

    exact: Choice | None = None
    """All that it can match, if that is only a few strings."""
    choices: Sequence[Choice] = ()
    """The choices that each of its matches fulfils."""


@cache
def needed(expression: str) -> list[Choice]:
    """Returns choices that every match fulfils, the rarest first. A slot for an entity is a choice of marks."""
    tokens = list(_TOKEN.finditer(expression))
    if any(each.lastgroup in ("unknown", "flags") for each in tokens):
        return []
    return _useful(_group(iter(tokens)).choices)


def frequency(choice: Choice) -> float:
    """Guesses how often one of the strings starts at a given character of English text."""
    return fsum(prod(_SHARES.get(each, 0.1 if each.islower() else 0.002) for each in text) for text in choice)


def _useful(choices: Iterable[Choice]) -> list[Choice]:
    return sorted(dict.fromkeys(_shortest(each) for each in choices if "" not in each), key=frequency)


def _shortest(choice: Choice) -> Choice:
    """Drops "sons" if "son" is there."""
    return frozenset(text for text in choice if sum(map(text.__contains__, choice)) == 1)


def _group(tokens: Iterator[re.Match[str]]) -> _Part:
    """Reads up to the bracket that closes a group, or to the end of the expression."""
    branches: list[list[_Part]] = [[]]
    for token in tokens:
        parts = branches[-1]
        match token.lastgroup:
            case "close":
                break
            case "bar":
                branches.append([])
            case "group":
                parts.append(_group(tokens))
            case "lookaround" | "flagged_group":
                _group(tokens)
                parts.append(_Part(_EMPTY if token["lookaround"] else None))
            case "edge" | "word_edge":
                parts.append(_Part(_EMPTY))
            case "letter":
                parts.append(_one_of(token[0][-1]))
            case "listed":
                parts.append(_one_of(re.sub(r"\\(\W)", r"\1", token[0][1:-1])))
            case "repeat":
                parts.append(_repeated(parts.pop(), token[0]))
            case _:
                parts.append(_Part())
    return _either(list(map(_sequence, branches)))


def _one_of(letters: str) -> _Part:
    # A mark is kept apart from the words beside it, since a sentence has a name in its place.
    if ANY_MARK.search(letters):
        return _Part(None, [frozenset(letters)])
    return _Part(frozenset(letters) if len(letters) <= _LARGEST_CLASS else None)


def _repeated(part: _Part, repeat: str) -> _Part:
    if re.match(r"\+|\{[1-9]", repeat):
        return _Part(None, _sequence([part]).choices)
    return _Part(part.exact | _EMPTY if part.exact and repeat[0] == "?" else None)


def _sequence(parts: list[_Part]) -> _Part:
    run, is_whole = _EMPTY, True
    choices: list[Choice] = []
    for exact, own in parts:
        if exact is not None and len(run) * len(exact) <= _MOST_STRINGS:
            run = frozenset(start + end for start in run for end in exact)
        else:
            choices += [run, *own]
            run, is_whole = exact or _EMPTY, False
    return _Part(run if is_whole else None, [*choices, run])


def _either(branches: list[_Part]) -> _Part:
    if len(branches) == 1:
        return branches[0]
    exact = [each.exact for each in branches if each.exact is not None]
    if len(exact) == len(branches):
        return _Part(whole := frozenset().union(*exact), [whole])
    rarest = [(_useful(each.choices) or [_EMPTY])[0] for each in branches]
    return _Part(None, [frozenset().union(*rarest)])


class Triggers:
    """Takes RE2 expressions for each relation. They are tried on lines first, and then on those lines' sentences.

    Each relation has its own expression, because one for all would be too large for RE2's fast engine.
    """

    def __init__(self, triggers: Sequence[Sequence[str]]) -> None:
        self._exact = ["|".join(f"(?:{each})" for each in own) for own in triggers]
        self._in_a_line = list(map(_within_a_line, self._exact))
        self._is_everywhere = np.zeros(len(triggers), bool)
        columns: dict[str, list[int]] = defaultdict(list)
        for column, own in enumerate(triggers):
            choices = list(map(_rarest, own))
            self._is_everywhere[column] = not all(choices)
            for text in frozenset().union(*choices) if all(choices) else ():
                columns[text].append(column)
        self._automaton = BytesAhoCorasick([each.encode() for each in columns], implementation=Implementation.DFA)
        self._columns_of = np.zeros((len(columns), len(triggers)), bool)
        for row, own_columns in enumerate(columns.values()):
            self._columns_of[row, own_columns] = True

    def in_lines(self, lines: Sequence[str]) -> np.ndarray:
        """Tells for each line and relation whether a sentence of the line may match."""
        texts = pa.array(lines, pa.large_string())
        possible = np.tile(self._is_everywhere, (len(lines), 1))
        _, offsets, data = texts.buffers()
        found = self._automaton.find_matches_as_indexes(data.to_pybytes(), overlapping=True)
        strings, starts, _ = np.fromiter(chain.from_iterable(found), np.int64, 3 * len(found)).reshape(-1, 3).T
        rows = np.frombuffer(offsets, np.int64, len(lines) + 1).searchsorted(starts, "right") - 1
        hits, columns = self._columns_of[strings].nonzero()
        possible[rows[hits], columns] = True
        return _narrowed(texts, self._in_a_line, possible)

    def in_sentences(self, sentences: pa.Array, possible: np.ndarray) -> np.ndarray:
        """Tells for each sentence and relation whether it matches. `possible` has the row of each sentence's line."""
        return _narrowed(sentences, self._exact, possible)


def _narrowed(texts: pa.Array, expressions: Sequence[str], possible: np.ndarray) -> np.ndarray:
    found = np.zeros_like(possible)
    for column, expression in enumerate(expressions):
        if len(rows := np.flatnonzero(possible[:, column])):
            chosen = texts if len(rows) == len(texts) else texts.take(rows)
            found[rows, column] = pc.match_substring_regex(chosen, expression).to_numpy(zero_copy_only=False)
    return found


def _rarest(trigger: str) -> Choice:
    choices = needed(trigger)
    return choices[0] if choices and frequency(choices[0]) < _RARE else frozenset()


def _within_a_line(expression: str) -> str:
    """Drops the tests for the start and the end of the text, since a sentence may be anywhere in its line.

    A word boundary stays, because no sentence starts or ends in the middle of a word. Long gaps lose their limits,
    which RE2 is slow to count.
    """
    tokens = list(_TOKEN.finditer(expression))
    if any(each["unknown"] for each in tokens):
        return ""
    return "".join("(?:)" if each["edge"] else "*" if _LONG_GAP.match(each[0]) else each[0] for each in tokens)


class Shortlist:
    """Gives a bit to each choice of strings that some pattern needs, so a pattern is tested with one operation."""

    def __init__(self, relations: Sequence[Relation], terms: Mapping[str, TermList]) -> None:
        self._terms = terms
        bits: dict[Choice, int] = {}
        self._needs = {
            relation.name: [
                (text, sum(bits.setdefault(each, 1 << len(bits)) for each in _choices(text, relation)))
                for text in relation.patterns
            ]
            for relation in relations
        }
        fulfils: dict[str, int] = defaultdict(int)
        for choice, bit in bits.items():
            for text in choice:
                fulfils[text] |= bit
        self._of_a_date, self._of_a_pronoun = fulfils.pop(mark("DATE"), 0), fulfils.pop(mark(GIVEN), 0)
        self._of_a_noun: dict[str, int] = defaultdict(int)
        for kind in _LISTED:
            of_the_kind = fulfils.pop(mark(kind), 0)
            for text in _signs_of(kind):
                fulfils[text] |= of_the_kind
            for noun, its_kind in gazetteer.kinds("nouns").items():
                if its_kind == kind:
                    self._of_a_noun[noun.split()[-1].lower()] |= of_the_kind
        self._of_any_words = sum(bit for choice, bit in bits.items() if not all(map(ANY_MARK.match, choice)))
        self._automaton = AhoCorasick(list(fulfils), implementation=Implementation.DFA)
        self._fulfils = list(fulfils.values())
        self._nouns = AhoCorasick(list(self._of_a_noun), implementation=Implementation.DFA)

    def of(self, sentence: str, relations: Sequence[Relation], has_a_stand_in: bool) -> Shortlisted:
        """With `has_a_stand_in`, the sentence has a pronoun that may fill any slot."""
        held = self._of_a_pronoun if has_a_stand_in else 0
        held |= self._of_a_date if YEAR.search(sentence) else 0
        held |= self._of_any_words if _IS_REWRITTEN.search(sentence) else 0
        plain = sentence.replace("\xa0", " ").replace("’", "'")
        for number, _, _ in self._automaton.find_matches_as_indexes(plain, overlapping=True):
            held |= self._fulfils[number]
        for noun in self._nouns.find_matches_as_strings(plain.lower(), overlapping=True):
            held |= self._of_a_noun[noun]
        return [
            (each, patterns)
            for each in relations
            if (patterns := [text for text, needs in self._needs[each.name] if needs & held == needs])
            and (has_a_stand_in or not each.object_is_a_term or self._may_have_its_term(sentence, each))
        ]

    def _may_have_its_term(self, sentence: str, relation: Relation) -> bool:
        if any(_accepts_a_name(text, relation.subject, relation.object) for text in relation.patterns):
            return True
        return any(self._terms[kind].may_be_in(sentence) for kind in relation.term_types if kind in self._terms)


@cache
def _accepts_a_name(pattern: str, subject: tuple[str, ...], object_: tuple[str, ...]) -> bool:
    """A pattern may name types of its own for the object."""
    return not compile_pattern(pattern, subject, object_).fits["object"].isdisjoint(set(BUILT_IN) - {GIVEN})


def _signs_of(kind: str) -> list[str]:
    """Returns the strings by which `capitals.known_type` gives a name this type."""
    signs = [text for section in _NAME_LISTS for text, each in gazetteer.kinds(section).items() if each == kind]
    own = {"COUNTRY": gazetteer.countries(), "NATIONALITY": gazetteer.nationalities(), "SCHOOL": ["University"]}
    return [*signs, *own.get(kind, ())]


def _choices(pattern: str, relation: Relation) -> frozenset[Choice]:
    return _visible_choices(compile_pattern(pattern, relation.subject, relation.object).expression.pattern)


@cache
def _visible_choices(expression: str) -> frozenset[Choice]:
    """Keeps the choices that a sentence shows by its words. Of the entities, only dates and the listed types do."""
    visible = set(map(mark, ("DATE", GIVEN, *_LISTED)))
    choices = (frozenset(_POSSESSIVE.sub("", text) for text in each) for each in needed(expression))
    return frozenset(
        each
        for each in choices
        if all(text in visible for text in each if ANY_MARK.match(text)) and frequency(each - visible) < _FREQUENT
    )
