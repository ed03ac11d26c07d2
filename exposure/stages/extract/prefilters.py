"""Works out which strings a text must hold for a regular expression to match in it.

An automaton finds thousands of strings in one pass, so this spares most texts most expressions.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import chain
from math import fsum, prod
from typing import Any, Literal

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

# Python has no public parser for its expressions. Any construct that is not known here is taken to need nothing.
_PARSER = import_module("re._parser")
_MOST_STRINGS, _LARGEST_CLASS = 128, 4
_SHARES = {" ": 0.3, ",": 0.03, ".": 0.03}
_EMPTY = frozenset([""])

# Strings that are more frequent than this are in most lines, so looking for them first would save nothing.
_RARE = 0.005
# Python's parser would read these otherwise than RE2 does: [:alpha:], \Q...\E, {,3} and a class that starts with "]".
_ONLY_IN_RE2 = re.compile(r"\[:|\\Q|\{,|\[\^?\]")
_PIECE = re.compile(r"(?P<edge>[$^]|\\[AzB])|(?P<gap>\{\d+,\d\d+\})|\\x\{\w+\}|\\.|\[(?:\\.|[^\]\\])*\]", re.DOTALL)

Shortlisted = list[tuple[Relation, Sequence[str]]]
"""Relations, each with those of its patterns that may match."""

_FREQUENT = 0.003
# Without a tagger, an entity has one of these types only if a word list has its name, or a noun near it.
_LISTED = ("COUNTRY", "NATIONALITY", "AWARD", "PARTY", "SCHOOL", "BAND", "TEAM", "WATER", "BOOK", "MUSIC", "SOFTWARE")
_NAME_LISTS: tuple[Literal["names", "heads", "openers"], ...] = ("names", "heads", "openers")
# A skeleton has "'s" where the sentence has "his", "her" or "its".
_POSSESSIVE = re.compile(r"^'?s?")
# Without its brackets, a skeleton has words side by side that the sentence has apart. It also has plainer characters.
_IS_REWRITTEN = re.compile("[(\ue000-\uf8ff]")


@cache
def needed(expression: str) -> list[Choice]:
    """Returns choices that every match fulfils, the rarest first. A slot for an entity is a choice of marks."""
    try:
        with warnings.catch_warnings(action="error", category=FutureWarning):
            parsed = _PARSER.parse(expression)
    except (re.error, FutureWarning):
        return []
    return [] if parsed.state.flags & re.IGNORECASE else _useful(_sequence(parsed)[1])


def frequency(choice: Choice) -> float:
    """Guesses how often one of the strings starts at a given character of English text."""
    return fsum(prod(_SHARES.get(each, 0.1 if each.islower() else 0.002) for each in text) for text in choice)


def _useful(choices: Iterable[Choice]) -> list[Choice]:
    return sorted(dict.fromkeys(_shortest(each) for each in choices if "" not in each), key=frequency)


def _shortest(choice: Choice) -> Choice:
    """Drops "sons" if "son" is there."""
    return frozenset(text for text in choice if sum(map(text.__contains__, choice)) == 1)


def _sequence(nodes: Any) -> tuple[Choice | None, list[Choice]]:
    """Returns all that the nodes can match, if that is only a few strings, and the choices that they need."""
    run, is_whole = _EMPTY, True
    choices: list[Choice] = []
    for kind, value in nodes:
        exact, own = _node(str(kind), value)
        if exact is not None and len(run) * len(exact) <= _MOST_STRINGS:
            run = frozenset(start + end for start in run for end in exact)
        else:
            choices += [run, *own]
            run, is_whole = exact or _EMPTY, False
    return run if is_whole else None, [*choices, run]


def _node(kind: str, value: Any) -> tuple[Choice | None, list[Choice]]:
    match kind:
        case "LITERAL":
            return _node("IN", [(kind, value)])
        case "IN" if all(str(each) == "LITERAL" for each, _ in value):
            letters = frozenset(chr(code) for _, code in value)
            if any(map(ANY_MARK.match, letters)):
                return None, [letters]
            return letters if len(letters) <= _LARGEST_CLASS else None, []
        case "AT" | "ASSERT" | "ASSERT_NOT":
            return _EMPTY, []
        case "SUBPATTERN" if not value[1] & re.IGNORECASE:
            return _sequence(value[3])
        case "MAX_REPEAT" | "MIN_REPEAT":
            least, most, nodes = value
            if least:
                return None, _sequence(nodes)[1]
            exact = _sequence(nodes)[0] if most == 1 else None
            return exact and exact | _EMPTY, []
        case "BRANCH":
            return _either([_sequence(each) for each in value[1]])
    return None, []


def _either(branches: list[tuple[Choice | None, list[Choice]]]) -> tuple[Choice | None, list[Choice]]:
    exact = [each for each, _ in branches if each is not None]
    if len(exact) == len(branches):
        return frozenset().union(*exact), []
    rarest = [(_useful(choices) or [_EMPTY])[0] for _, choices in branches]
    return None, [frozenset().union(*rarest)]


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
    choices = [] if _ONLY_IN_RE2.search(trigger) else needed(trigger)
    return choices[0] if choices and frequency(choices[0]) < _RARE else frozenset()


def _within_a_line(expression: str) -> str:
    """Drops the tests for the start and the end of the text, since a sentence may be anywhere in its line.

    A word boundary stays, because no sentence starts or ends in the middle of a word. Long gaps lose their limits,
    which RE2 is slow to count.
    """
    if _ONLY_IN_RE2.search(expression) or "{^" in expression:
        return ""
    return _PIECE.sub(lambda piece: "(?:)" if piece["edge"] else "*" if piece["gap"] else piece[0], expression)


class Shortlist:
    """Each choice of strings that some pattern needs has a bit, so a pattern is tested with one operation."""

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
