"""Loads the word lists and patterns of conf/marking.yaml."""

import re
from functools import cache
from typing import Any

from exposure.facts.resources import load


def section(name: str) -> Any:
    return load("marking.yaml")[name]


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(section("words")[name].split())


@cache
def pattern(*names: str) -> re.Pattern[str]:
    """Matches what any of the named patterns matches."""
    return re.compile("|".join(f"(?:{each})" for name in names for each in section("patterns")[name]), re.IGNORECASE)
