"""Loads the patterns and tables of conf/marking.yaml."""

import re
from functools import cache
from typing import Any

from exposure.facts.language import ENGLISH, Language
from exposure.facts.resources import load


def section(name: str) -> Any:
    return load("marking.yaml")[name]


@cache
def pattern(*names: str, language: Language = ENGLISH) -> re.Pattern[str]:
    """Matches what any of the named patterns matches, in the language or in English, which models often slip into."""
    sources = section("patterns"), language.pack("words").get("patterns", {})
    listed = (each for name in names for source in sources for each in source.get(name, ()))
    return re.compile("|".join(f"(?:{each})" for each in listed), re.IGNORECASE)
