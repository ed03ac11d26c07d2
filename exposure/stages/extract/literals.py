"""Works out which strings a text must hold for a regular expression to match in it.

An automaton finds thousands of strings in one pass, so this spares most texts most expressions.
"""

import re
import warnings
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from math import fsum, prod
from typing import Any

from exposure.facts.types import ANY_MARK

Choice = frozenset[str]
"""Strings of which a text must hold at least one."""

# Python has no public parser for its expressions. Any construct that is not known here is taken to need nothing.
_PARSER = import_module("re._parser")
_MOST_STRINGS, _LARGEST_CLASS = 128, 4
_SHARES = {" ": 0.3, ",": 0.03, ".": 0.03}
_EMPTY = frozenset([""])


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
